//! The ways that were loaded at one time.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::routes::Graph;
use super::{Mode, Spot, Way, WayKind};
use crate::geometry::Id;
use crate::geometry::plane::crossing;
use crate::level::Plan;

// In metres.
/// A search for the nearest way starts with this radius, and doubles it.
const FIRST_RADIUS: f64 = 12.0;
/// What running against the heading counts as.
const WRONG_WAY: f64 = 8.0;

/// A way, by its plan and its index there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub plan: u32,
    pub index: u32,
}

#[derive(Default)]
pub(super) struct Snapshot {
    pub plans: Vec<Arc<Plan>>,
    pub to_host: DAffine3,
    /// For driving and for walking. Each is built by the first route that needs it.
    pub graphs: [OnceLock<Graph>; 2],
}

impl Snapshot {
    pub(super) fn new(plans: Vec<Arc<Plan>>, to_host: DAffine3) -> Self {
        Self { plans, to_host, graphs: Default::default() }
    }

    pub(super) fn way(&self, place: Place) -> &Way {
        &self.plans[place.plan as usize].ways().all()[place.index as usize]
    }

    pub(super) fn find(&self, id: Id) -> Option<Place> {
        (0..)
            .zip(&self.plans)
            .find_map(|(plan, own)| Some(Place { plan, index: own.ways().index_of(id)? }))
    }

    /// The ways that one leads into, in its own plan and in the others.
    pub(super) fn next(&self, place: Place) -> impl Iterator<Item = Place> {
        let way = self.way(place);
        let own = way.next.iter().map(move |&index| Place { index, ..place });
        let end = way.last_point().xz();
        let others = (0..).zip(&self.plans).filter(move |&(plan, other)| {
            plan != place.plan && other.ways().distance_to(end) == 0.0
        });
        own.chain(others.flat_map(|(plan, other)| {
            other.ways().starting_at(way.end()).map(move |index| Place { plan, index })
        }))
    }

    /// The other direction of a footway.
    pub(super) fn reverse_of(&self, place: Place) -> Option<Place> {
        let lanes = self.plans[place.plan as usize].ways().lanes().len() as u32;
        Some(Place { index: lanes + (place.index.checked_sub(lanes)? ^ 1), ..place })
    }

    /// A crossing may belong to another tile than the junction does.
    pub(super) fn crossings_under(&self, lane: &Way) -> Vec<Id> {
        if lane.kind != WayKind::JunctionLane {
            return Vec::new();
        }
        let is_under = |way: &&Way| {
            let meets = |own| segments(way).any(|other| crossing(own, other).is_some());
            way.kind == WayKind::Crossing && segments(lane).any(meets)
        };
        let start = lane.points[0].xz();
        let plans = self.plans.iter().map(|plan| plan.ways());
        let near = plans.filter(|ways| ways.distance_to(start) <= lane.length).flat_map(|ways| {
            ways.near(start, lane.length).map(|index| &ways.all()[index as usize])
        });
        let mut found = Vec::from_iter(near.filter(is_under).map(|way| way.id));
        found.sort_unstable_by_key(|id| id.bits());
        found.dedup();
        found
    }

    pub(super) fn nearest(
        &self,
        mode: Mode,
        point: DVec3,
        heading: DVec3,
    ) -> Option<(Place, Spot)> {
        let from_host = self.to_host.inverse();
        let point =
            Some(from_host.transform_point3(point).xz()).filter(|point| point.is_finite())?;
        let heading = from_host.transform_vector3(heading).normalize_or_zero();
        let mut plans = Vec::from_iter(
            (0..)
                .zip(&self.plans)
                .map(|(plan, own)| (own.ways().distance_to(point), plan, own.ways())),
        );
        plans.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut best = None;
        let mut least = f64::MAX;
        for (outside, plan, ways) in plans.into_iter().filter(|each| each.0.is_finite()) {
            let mut searched = 0.0;
            while outside < least && searched < least.min(ways.reach_from(point)) {
                searched = (outside + FIRST_RADIUS).max(2.0 * searched);
                let mut near = Vec::from_iter(ways.near(point, searched));
                near.sort_unstable();
                near.dedup();
                for (index, way) in near
                    .into_iter()
                    .map(|index| (index, &ways.all()[index as usize]))
                    .filter(|(_, way)| Mode::of(way) == mode)
                {
                    let (along, on_way, direction) = way.nearest(point);
                    let against = (heading.length() - heading.dot(direction)) / 2.0;
                    let distance = on_way.xz().distance(point) + WRONG_WAY * against;
                    if distance < least {
                        least = distance;
                        best = Some((
                            Place { plan, index },
                            Spot { way: way.id, along, point: on_way, heading: direction },
                        ));
                    }
                }
            }
        }
        let (place, spot) = best?;
        let heading = self.to_host.transform_vector3(spot.heading).normalize_or_zero();
        Some((place, Spot { point: self.to_host.transform_point3(spot.point), heading, ..spot }))
    }
}

/// A way's straight pieces, seen from above.
fn segments(way: &Way) -> impl Iterator<Item = [DVec2; 2]> {
    way.points.array_windows().map(|ends| ends.map(DVec3::xz))
}
