//! The designer's roads in a world: those that are drawn, and those to places and to pads' gates.
//!
//! Each is made whole, against the arterials and the designer's earlier roads near it. Its points and
//! heights are then final, and districts grow their streets round it.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::TileMaker;
use super::tile::cached;
use crate::city::{LevelPad, SERVED_WITHIN, Settings, spur};
use crate::error::check_range;
use crate::geometry::plane::{bounds, resampled};
use crate::roads::{DrawnRoad, Edge, End, Graft, RoadClass, Roads, Router, Welder};
use crate::{InvalidValue, Job, JobError, Problem};

const MAX_OWN_ROADS: usize = 256;
/// The land round one of them is held whole, so it has at most this many samples along a side.
const MAX_SAMPLES: usize = 4096;
/// A trunk road passes within this many times the arterials' spacing of any point.
const TRUNK_WITHIN: f64 = 2.2;
/// How far round a drawn road its land is taken, in metres.
const MARGIN: f64 = 100.0;

enum Kind {
    Drawn(DrawnRoad),
    ToPlace(DVec2),
    ToGate(LevelPad),
}

/// A road that is asked for.
pub(super) struct Request {
    kind: Kind,
    /// It stays within `reach` of these points.
    points: Vec<DVec2>,
    reach: f64,
}

#[derive(Default)]
pub(super) struct OwnRoad {
    pub roads: Roads,
    pub problems: Vec<Problem>,
}

impl Request {
    pub(super) fn all(
        settings: &Settings,
        arterial_spacing: f64,
        cell_size: f64,
    ) -> Result<Vec<Self>, InvalidValue> {
        let drawn = settings.drawn.iter().map(|road| {
            let points = Vec::from_iter(road.points.iter().copied().map(DVec2::from));
            let detours = points
                .windows(2)
                .filter(|_| road.routed)
                .map(|pair| Router::detour(pair[0], pair[1]) + pair[0].distance(pair[1]) / 2.0);
            Self {
                reach: detours.fold(0.0, f64::max) + MARGIN,
                points: resampled(&points, MARGIN),
                kind: Kind::Drawn(road.clone()),
            }
        });
        let spur = |kind, point: [f64; 2]| Self {
            kind,
            points: vec![point.into()],
            reach: TRUNK_WITHIN * arterial_spacing,
        };
        let to_places = settings
            .places
            .iter()
            .map(|place| spur(Kind::ToPlace(place.centre.into()), place.centre));
        let to_gates =
            settings.pads.iter().filter_map(|pad| Some(spur(Kind::ToGate(*pad), pad.gate?)));
        let requests = Vec::from_iter(drawn.chain(to_places).chain(to_gates));
        check_range("a world's drawn roads, places and gates", requests.len(), 0..=MAX_OWN_ROADS)?;
        for [min, max] in requests.iter().map(Self::area) {
            let cells = ((max - min).max_element() / cell_size) as usize;
            check_range(
                "the cells along the land round a road that is drawn in a world",
                cells,
                0..=MAX_SAMPLES,
            )?;
        }
        Ok(requests)
    }

    fn area(&self) -> [DVec2; 2] {
        let [min, max] = bounds(&self.points);
        [min - self.reach, max + self.reach]
    }

    fn may_reach(&self, [min, max]: [DVec2; 2]) -> bool {
        self.points
            .iter()
            .any(|&point| (point - point.clamp(min, max)).abs().max_element() < self.reach)
    }
}

impl TileMaker {
    /// Those of the first `count` of the designer's roads that may reach into an area.
    pub(super) fn own_roads(
        &self,
        area: [DVec2; 2],
        count: usize,
        job: Job,
    ) -> Result<Vec<Arc<OwnRoad>>, JobError> {
        let near = (0..count).filter(|&index| self.requests[index].may_reach(area));
        near.map(|index| {
            cached(&self.made_requests, index, || self.make_own_road(index, job.quiet()))
        })
        .collect()
    }

    fn make_own_road(&self, index: usize, job: Job) -> Result<OwnRoad, JobError> {
        let request = &self.requests[index];
        let area = request.area();
        let Some(land) = self.land.around(area, 0.0) else { return Ok(OwnRoad::default()) };
        let mut welder = Welder::default();
        for id in self
            .arterial_grid
            .links_near(area)
            .filter(|&id| request.may_reach(self.arterial_grid.area_of(id)))
        {
            welder.extend(self.link(id, job)?.roads.segments());
        }
        self.own_roads(area, index, job)?
            .iter()
            .for_each(|earlier| welder.extend(earlier.roads.segments()));
        let there = welder.finish();

        let rules = &self.rules;
        let mut problems = Vec::new();
        let roads = match &request.kind {
            Kind::Drawn(road) => {
                let graft =
                    Graft::new(&there, std::slice::from_ref(road), |_| false, &land, rules, job)?;
                problems = graft.problems;
                graft.added
            }
            &Kind::ToPlace(centre)
                if there
                    .nearest(centre)
                    .is_some_and(|(_, point)| point.xz().distance(centre) < SERVED_WITHIN) =>
            {
                Roads::default()
            }
            &Kind::ToPlace(centre) => {
                let is_open = |point| !rules.keeps_out(point, rules.reach());
                let road = spur(
                    End::at(centre, None),
                    &is_open,
                    &there,
                    &land,
                    rules,
                    &mut problems,
                    job,
                )?;
                let classed = |([from, to], edge): ([DVec3; 2], Edge)| {
                    // It was routed at a country road's width, so it is never an avenue.
                    let class = self.land.class_at(from.midpoint(to).xz()).max(RoadClass::Major);
                    Edge { class, width: rules.width(class), ..edge }
                };
                road.with_edges(road.segments().map(classed).collect())
            }
            Kind::ToGate(pad) => pad.road_to(&there, &land, rules, &mut problems, job)?,
        };
        Ok(OwnRoad { roads, problems })
    }
}
