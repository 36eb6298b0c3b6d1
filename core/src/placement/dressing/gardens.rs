//! The path to each door, and the hedge or fence round a house.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{FENCE, FOOTING, Ground, HEDGE, PATH};
use crate::geometry::plane::at_height;
use crate::geometry::random::Luck;
use crate::model::{Chunk, Surface};
use crate::placement::{Lot, Zone};
use crate::roads::PATH_WIDTH;

// In metres.
/// A path runs this far under the pavement and the building, and lies this far under both.
const PATH_TUCK: f64 = 0.3;
const PATH_SUNK: f64 = 0.01;
/// From the pavement to the middle of a hedge.
const HEDGE_GAP: f64 = 0.75;
/// From the middle of a path to a gatepost.
const GATE: f64 = 1.5;
/// From a house's side to its hedge.
const SIDE_GAP: f64 = 1.4;
const LONGEST_PIECE: f64 = 6.0;
const LEAST_GARDEN: f64 = 2.5;
/// A piece of hedge whose ends differ more in height is on a bank, and is left out.
const MAX_STEP: f64 = 1.5;

/// The surface, the thickness and the height of each kind of boundary.
static BOUNDARIES: [(&Surface, f64, f64); 2] = [(&HEDGE, 0.6, 1.15), (&FENCE, 0.08, 0.9)];

impl Ground<'_> {
    pub(super) fn garden(&self, lot: &Lot, chunk: &mut Chunk) {
        let rules = self.dresser.rules;
        let layout = self.dresser.layout;
        let door = lot.door();
        let frame = lot.frame();
        let inwards = frame.along.perp();
        let Some((edge, _)) = self.clearances.road_near(door.road, 0.0) else { return };
        let edge = &layout.roads.edges()[edge];
        let depth = (door.sill.xz() - door.road).dot(inwards)
            - edge.width / 2.0
            - layout.design.pavement(edge);
        // In metres from the door: to its right, and into the lot.
        let place = |right: f64, back: f64| door.sill.xz() + frame.along * right + inwards * back;

        if rules.paths && depth > 0.0 {
            let kerb = if layout.design.is_rural(edge) { 0.0 } else { layout.design.kerb_height };
            let sides = [-PATH_WIDTH / 2.0, PATH_WIDTH / 2.0];
            let start = sides.map(|right| {
                let point = place(right, -depth - PATH_TUCK);
                let road = self
                    .clearances
                    .road_near(point, PATH_TUCK)
                    .map_or(lot.entrance[1], |(_, road)| road.y);
                at_height(point, road + kerb - PATH_SUNK)
            });
            let end = sides.map(|right| at_height(place(right, PATH_TUCK), lot.y - PATH_SUNK));
            chunk.floor(&PATH, start, end);
        }

        let mut luck = Luck::at(self.dresser.roads.seed, frame.centre.round());
        let is_garden =
            rules.gardens && lot.zone == Zone::House && depth > LEAST_GARDEN && !lot.shoreline;
        let Some(&boundary) = BOUNDARIES.get((luck.share() / 0.45) as usize).filter(|_| is_garden)
        else {
            return;
        };
        let front = HEDGE_GAP - depth;
        let side = frame.half.x + SIDE_GAP;
        let runs = [
            [[-side, front], [-GATE, front]],
            [[GATE, front], [side, front]],
            [[-side, 2.0 * frame.half.y], [-side, front]],
        ];
        for run in runs {
            self.boundary(run.map(|[right, back]| place(right, back)), boundary, chunk);
        }
    }

    /// As much of a straight hedge or fence as has free ground.
    fn boundary(
        &self,
        [from, to]: [DVec2; 2],
        (surface, thickness, height): (&'static Surface, f64, f64),
        chunk: &mut Chunk,
    ) {
        let pieces = (from.distance(to) / LONGEST_PIECE).ceil();
        let room = thickness / 2.0 + 0.1;
        let spot = |at: f64| self.free_spot(from.lerp(to, at / pieces), room, room);
        let aside = at_height((to - from).normalize_or_zero().perp() * thickness / 2.0, 0.0);
        for piece in (0..pieces as u32).map(f64::from) {
            let (Some(start), Some(_), Some(end)) =
                (spot(piece), spot(piece + 0.5), spot(piece + 1.0))
            else {
                continue;
            };
            if (start.y - end.y).abs() > MAX_STEP {
                continue;
            }
            let line =
                |side: f64, y: f64| [start, end].map(|point| point + aside * side + DVec3::Y * y);
            let section =
                [line(-1.0, -FOOTING), line(-1.0, height), line(1.0, height), line(1.0, -FOOTING)];
            section.array_windows().for_each(|&[first, second]| chunk.face(surface, first, second));
            let [a, b, c, d] = section;
            chunk.face(surface, [d[0], a[0]], [c[0], b[0]]);
            chunk.face(surface, [a[1], d[1]], [b[1], c[1]]);
        }
    }
}
