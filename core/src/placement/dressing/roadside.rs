//! Lamps and trees along streets, just behind their pavements.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::plants::{Plant, Species};
use super::{Dresser, FOOTING, Ground, Item, LANTERN, POST, add_post};
use crate::geometry::Rectangle;
use crate::geometry::plane::{at_height, lattice_crossings, yaw_towards};
use crate::geometry::random::Luck;
use crate::model::Chunk;
use crate::placement::Zone;
use crate::roads::{HalfEdge, RoadClass};

// In metres.
/// A street has a place on each side this far apart. Every fourth has a lamp, on one side and then the other.
const PITCH: f64 = 6.5;
/// How far behind a pavement a lamp stands, and a tree.
const LAMP_GAP: f64 = 0.35;
const TREE_GAP: f64 = 1.7;
const POST_WIDTH: f64 = 0.14;
const POST_HEIGHT: f64 = 5.5;
/// A lantern's length, width and height.
const LANTERN_SIZE: DVec3 = DVec3::new(1.3, 0.3, 0.14);
/// Ground that is further from the road's height is a bank or a cutting, and gets nothing.
const LEVEL_WITHIN: f64 = 1.2;

/// The share of their places that trees take along an avenue, and along any other street.
const TREE_SHARES: [f64; 2] = [1.0, 0.45];

impl<'a> Ground<'a> {
    pub(super) fn roadside(&self) -> Vec<Item<'a>> {
        let Dresser { layout, roads, .. } = *self.dresser;
        let is_street = |edge: &usize| {
            let edge = &layout.roads.edges()[*edge];
            !edge.bridge && !layout.design.is_rural(edge)
        };
        let runs = roads.threads.map_runs(layout.roads.edges().len(), |run| {
            let halves = run.filter(is_street).flat_map(|edge| [2 * edge, 2 * edge + 1]);
            Vec::from_iter(halves.flat_map(|half| self.beside(half)))
        });
        runs.into_iter().flatten().collect()
    }

    fn beside(&self, half: HalfEdge) -> impl Iterator<Item = Item<'a>> {
        let Dresser { layout, roads, rules, look, owns, has_detail, .. } = *self.dresser;
        let edge = layout.roads.edge_of(half);
        let [from, to] = layout.roads.ends(half);
        let heading = layout.roads.heading(half);
        let back = edge.width / 2.0 + layout.design.pavement(edge);
        let lamp_line = if heading[heading.abs().max_position()] > 0.0 { 0 } else { 4 };
        lattice_crossings([from.xz(), to.xz()], PITCH).filter_map(move |(share, line)| {
            let middle = from.lerp(to, share);
            let behind = |gap: f64| middle.xz() + heading.perp() * (back + gap);
            let spot = |gap: f64, from_roads: f64, from_lots: f64| {
                let spot = self.free_spot(
                    Some(behind(gap)).filter(|&point| owns(point))?,
                    0.9 * from_roads,
                    from_lots,
                )?;
                ((spot.y - middle.y).abs() < LEVEL_WITHIN).then_some(spot)
            };
            let mut luck = Luck::at(roads.seed, behind(0.0).round());
            let zone = || {
                Some(self.zone_at(behind(TREE_GAP)))
                    .filter(|&zone| zone != Zone::Country)
                    .unwrap_or(Zone::House)
            };
            let facing = yaw_towards(-heading.perp());
            if line.rem_euclid(8) == lamp_line && rules.furniture && has_detail {
                if look.furniture.is_empty() {
                    return Some(Item::Lamp {
                        base: spot(LAMP_GAP, LAMP_GAP, LAMP_GAP)?,
                        towards: -heading.perp(),
                    });
                }
                let zone = zone();
                let piece = look.furniture.choose(luck.share(), |piece| piece.belongs_in(zone))?;
                let gap = LAMP_GAP + piece.size.z / 2.0;
                let base = spot(gap, gap, piece.size.xz().max_element() / 2.0)?.with_y(middle.y);
                return Some(Item::Model { piece, name: "furniture", base, yaw: facing });
            }
            let tree_share = TREE_SHARES[usize::from(edge.class != RoadClass::Avenue)];
            if line.rem_euclid(2) == 0 || !rules.street_trees || luck.share() >= tree_share {
                return None;
            }
            if look.plants.is_empty() {
                let mut plant = Plant::new(Species::Young, &mut luck);
                plant.base = spot(TREE_GAP, TREE_GAP, 0.45 * plant.width)?;
                return Some(Item::Plant(plant));
            }
            let zone = zone();
            let piece = look.plants.choose(luck.share(), |piece| piece.belongs_in(zone))?;
            let radius = piece.size.xz().max_element() / 2.0;
            let gap = TREE_GAP.max(radius / 0.9);
            Some(self.standing_on(piece, "plant", spot(gap, gap, radius)?, facing))
        })
    }
}

/// A post, with a lantern that reaches `towards` the road.
pub(super) fn add_lamp(base: DVec3, towards: DVec2, chunk: &mut Chunk) {
    let top = base.y + POST_HEIGHT;
    let post =
        Rectangle { centre: base.xz(), along: towards, half: DVec2::splat(POST_WIDTH / 2.0) };
    add_post(chunk, &POST, post, [base.y - FOOTING, top]);
    let half = LANTERN_SIZE.xy() / 2.0;
    let lantern = Rectangle { centre: base.xz() + towards * (half.x - POST_WIDTH), half, ..post };
    add_post(chunk, &LANTERN, lantern, [top, top + LANTERN_SIZE.z]);
    let [a, b, c, d] = lantern.corners().map(|corner| at_height(corner, top));
    chunk.face(&LANTERN, [d, c], [a, b]);
    let [a, b, c, d] = [a, b, c, d].map(|corner| corner + DVec3::Y * LANTERN_SIZE.z);
    chunk.face(&LANTERN, [a, b], [d, c]);
}
