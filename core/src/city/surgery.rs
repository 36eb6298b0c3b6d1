//! Changing a finished town near each of the designer's discs, pads, roads and edits, and nowhere else.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::edits::{Pending, edit_lots, edit_streets};
use super::{Disc, DrawnRoad, Edge, Lot, Roads, Settings, Town};
use crate::geometry::Grid;
use crate::geometry::plane::distance_to_segment;
use crate::placement::{Frontage, Zoning};
use crate::roads::{Clearances, Graft, RoadSettings};
use crate::terrain::Heightfield;
use crate::{Job, JobError};

// In metres.
/// A street that a disc cuts is taken back to its junction, if that is this near the disc.
const TAKEN_BACK_WITHIN: f64 = 90.0;
/// A building stays if its road has moved by no more than this.
const ROAD_MOVE: f64 = 0.4;

impl Town {
    /// `land` has its pads levelled.
    pub(super) fn changed(
        mut self,
        land: &Heightfield,
        settings: &Settings,
        rules: &RoadSettings,
        job: Job,
    ) -> Result<Self, JobError> {
        let discs = &rules.trace.keep_out;
        if discs.is_empty() && settings.drawn.is_empty() && settings.edits.is_empty() {
            return Ok(self);
        }
        let mut roads = cleared(&self.roads, discs, rules.design.turning_radius);
        let drawn =
            Vec::from_iter(settings.drawn.iter().filter(|road| !is_built(road, &roads)).cloned());
        if !drawn.is_empty() {
            let gives_way = |edge: &Edge| !edge.drawn && !rules.design.is_rural(edge);
            let graft = Graft::new(&roads, &drawn, gives_way, land, rules, job)?;
            roads = graft.applied_to(&roads);
            self.problems.extend(graft.problems);
        }
        for pad in &settings.pads {
            let road = pad.road_to(&roads, land, rules, &mut self.problems, job)?;
            roads = roads.with(road.segments());
        }
        let mut edits = Pending::from_iter(settings.edits.iter().copied().enumerate());
        let roads = edit_streets(&roads, &mut edits, &rules.design, |_| true).unwrap_or(roads);

        let frontage = Frontage {
            roads: &roads,
            land,
            settings: rules,
            rules: &settings.lots,
            zoning: Zoning {
                patches: &settings.zones,
                centrality: &|point| self.centres.centrality(point),
            },
            look: settings.look(),
            admits: &|_, edge| !rules.design.is_rural(edge),
        };
        self.lots.retain(|lot| {
            discs.iter().all(|disc| lot.frame().distance_to(disc.centre.into()) >= disc.radius)
        });
        let mut lots = refitted(self.lots, &self.roads, &frontage);
        edit_lots(&mut lots, &mut edits, settings.look());
        self.problems.extend(edits.iter().map(|(index, edit)| edit.target_gone(*index)));
        Ok(Self { roads, lots, ..self })
    }
}

/// Whether a base has the road already, since it was saved with it.
fn is_built(road: &DrawnRoad, roads: &Roads) -> bool {
    let drawn = roads.filtered(|edge| roads.edges()[edge].drawn);
    let edges = drawn.edge_grid();
    // A routed road only passes by its points, and any road's end may have been moved onto another.
    let reach = if road.routed { 7.0 } else { 0.5 };
    let is_on_one = |point: DVec2| {
        edges
            .near([point; 2], reach)
            .any(|edge| drawn.nearest_on(edge as usize, point).xz().distance(point) < reach)
    };
    let points = road.points.iter().copied().map(DVec2::from);
    let middles = road.points.windows(2).map(|pair| DVec2::from(pair[0]).midpoint(pair[1].into()));
    if road.routed { points.into_iter().all(is_on_one) } else { middles.into_iter().all(is_on_one) }
}

/// The roads without those that reach into a disc, or the stubs that this leaves. Drawn roads stay.
fn cleared(roads: &Roads, discs: &[Disc], turning_radius: f64) -> Roads {
    let edges = roads.edge_grid();
    let mut gaps = vec![f64::MAX; roads.edges().len()];
    for disc in discs {
        let centre = DVec2::from(disc.centre);
        for edge in
            edges.near([centre; 2], disc.radius + TAKEN_BACK_WITHIN).map(|edge| edge as usize)
        {
            let [from, to] = roads.outline(edge);
            let gap = distance_to_segment(centre, from, to)
                - disc.radius
                - turning_radius.max(roads.edges()[edge].width / 2.0);
            gaps[edge] = if roads.edges()[edge].drawn { f64::MAX } else { gaps[edge].min(gap) };
        }
    }
    let mut is_kept = Vec::from_iter(gaps.iter().map(|&gap| gap > 0.0));
    let cut = (0..gaps.len()).filter(|&edge| !is_kept[edge]);
    let mut tips =
        Vec::from_iter(cut.flat_map(|edge| [roads.edges()[edge].a, roads.edges()[edge].b]));
    while let Some(tip) = tips.pop() {
        let only_way = |node: usize, from: Option<usize>| {
            let mut ways = roads
                .fan(node)
                .iter()
                .copied()
                .filter(|&half| is_kept[half / 2] && Some(half ^ 1) != from);
            ways.next().filter(|_| ways.next().is_none())
        };
        let stub = Vec::from_iter(std::iter::successors(only_way(tip, None), |&half| {
            only_way(roads.end(half), Some(half))
        }));
        if stub.iter().all(|half| gaps[half / 2] < TAKEN_BACK_WITHIN) {
            stub.iter().for_each(|half| is_kept[half / 2] = false);
            tips.extend(stub.last().map(|&half| roads.end(half)));
        }
    }
    roads.filtered(|edge| is_kept[edge])
}

/// The lots that still fit once `old` has become the frontage's roads, and new ones along new edges.
pub(crate) fn refitted(mut lots: Vec<Lot>, old: &Roads, frontage: &Frontage) -> Vec<Lot> {
    let new = frontage.roads;
    let key = |(ends, edge): ([DVec3; 2], Edge)| {
        let [a, b] = ends.map(|end| end.to_array().map(f64::to_bits));
        (a.min(b), a.max(b), edge.class, edge.width.to_bits())
    };
    let [before, after] = [old, new].map(|roads| FxHashSet::from_iter(roads.segments().map(key)));
    let is_new = Vec::from_iter(new.segments().map(|segment| !before.contains(&key(segment))));
    let mut gone = Grid::new(old.bounds(), 32.0);
    for (edge, _) in
        old.segments().enumerate().filter(|&(_, segment)| !after.contains(&key(segment)))
    {
        gone.insert(old.outline(edge), edge);
    }
    let clearances = Clearances::new(new, &frontage.settings.design);
    // A corner or a turning circle appears where an edge comes or goes.
    let is_changed = |edge: usize| {
        let [from, to] = new.outline(edge);
        is_new[edge]
            || gone
                .near([from, to], 0.0)
                .any(|other| old.outline(other).iter().any(|end| [from, to].contains(end)))
    };
    lots.retain(|lot| {
        let entrance = DVec3::from(lot.entrance);
        let leads_to = |roads: &Roads, edge: usize| {
            roads.nearest_on(edge, entrance.xz()).distance(entrance) < ROAD_MOVE
        };
        let has_lost_road =
            gone.near([entrance.xz(); 2], ROAD_MOVE).any(|edge| leads_to(old, edge))
                && !clearances
                    .road_near(entrance.xz(), 0.0)
                    .is_some_and(|(edge, _)| leads_to(new, edge));
        !has_lost_road
            && !clearances.bars(&lot.frame(), lot.setback(frontage.rules), ROAD_MOVE, is_changed)
    });
    let more = frontage.more_lots(|edge| is_new[edge], &clearances, &lots);
    [lots, more].concat()
}
