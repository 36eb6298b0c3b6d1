//! The streets and lots between four arterials, which no other district knows of.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3Swizzles};

use super::arterials::{Link, seed_at};
use super::land::Land;
use crate::geometry::plane::{bounds, distance_to_segment, flattened};
use crate::geometry::random::mix;
use crate::placement::{Lot, LotSettings, Surroundings, lots_in};
use crate::roads::{
    Block, EDGE_LENGTH, Freedom, Line, RoadClass, RoadSettings, Roads, Tracer, blocks, engineer,
};
use crate::{Job, JobError};

/// A street is traced this far past an arterial, to be sure of crossing it.
const OVERSHOOT: f64 = 8.0;

/// Streets start where the land is this built up.
const STREETS_FROM: f64 = 0.3;

/// The share of lots that open country has.
const FARMS: f64 = 0.025;

#[derive(Default)]
pub(super) struct District {
    /// Without the arterials.
    pub streets: Roads,
    pub blocks: Vec<Block>,
    pub lots: Vec<Lot>,
}

/// A district's outline, as segments that each have a road on them or do not.
struct Border(Vec<([DVec2; 2], bool)>);

impl Border {
    fn contains(&self, point: DVec2) -> bool {
        let crosses = |[from, to]: [DVec2; 2]| {
            (from.y > point.y) != (to.y > point.y)
                && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.0.iter().filter(|side| crosses(side.0)).count() % 2 == 1
    }

    fn is_near(&self, point: DVec2, built: bool, distance: f64) -> bool {
        self.0.iter().any(|&([from, to], has_road)| {
            has_road == built && distance_to_segment(point, from, to) < distance
        })
    }
}

impl District {
    pub(super) fn new(
        cell: IVec2,
        links: &[Arc<Link>; 4],
        land: &Land,
        settings: &RoadSettings,
        lot_settings: &LotSettings,
        width: f64,
        job: Job,
    ) -> Result<Self, JobError> {
        let built = || links.iter().filter(|link| link.bridges.is_some());
        let corners =
            bounds(&links.iter().flat_map(|link| flattened(&link.points)).collect::<Vec<_>>());
        let Some(field) = built().next().and_then(|_| land.around(corners, 40.0)) else {
            return Ok(Self::default());
        };
        let sides = links.iter().flat_map(|link| {
            link.points
                .windows(2)
                .map(|pair| ([pair[0].xz(), pair[1].xz()], link.bridges.is_some()))
        });
        let border = Border(sides.collect());
        let gap = width / 2.0 + settings.reach() + 2.0;

        // The outskirts have larger blocks.
        let mut settings = settings.clone();
        let sparse = 1.6 - 0.6 * land.density(corners[0].midpoint(corners[1]));
        settings.seed = seed_at(settings.seed, cell);
        settings.trace.major_spacing *= sparse;
        settings.trace.minor_spacing *= sparse;

        let within = |point: DVec2| {
            (border.contains(point) || border.is_near(point, true, OVERSHOOT))
                && !border.is_near(point, false, gap)
                && land.density(point) > STREETS_FROM
        };
        // Both sides of an arterial start streets from the same points, which makes crossroads.
        let every = (settings.trace.minor_spacing / sparse / EDGE_LENGTH).ceil() as usize;
        let ports = built().flat_map(|link| {
            link.points[..link.points.len().saturating_sub(every / 2 + 1)]
                .array_windows()
                .skip(every - 1)
                .step_by(every)
        });
        let seeds = ports.flat_map(|[before, port, after]| {
            [-1.0, 1.0].map(|side| {
                port.xz() + (after - before).xz().perp().normalize() * side * OVERSHOOT * 1.2
            })
        });
        let arterials = built().map(|link| Line {
            points: link.points.clone(),
            class: RoadClass::Major,
            width,
            freedom: Freedom::Pinned,
        });
        let lines = Tracer::new(&field, &settings, &within).trace(
            arterials.collect(),
            &seeds.collect::<Vec<_>>(),
            job,
        )?;
        let roads =
            engineer(lines.into_iter().map(|line| (line, [false; 2])), &field, &settings, job)?;

        // A street that is wider than the arterial it ends on reaches across it.
        let overhang = settings.major_width.max(settings.minor_width) / 2.0 + 1.0;
        let admits = |plot: [DVec2; 4]| {
            let luck = (mix(plot[0].x.to_bits() ^ mix(plot[0].y.to_bits())) >> 40) as f64
                / f64::from(1 << 24);
            luck < FARMS + 1.15 * land.density(plot[0])
                && plot.iter().all(|&corner| {
                    border.contains(corner)
                        && !border.is_near(corner, false, gap)
                        && !border.is_near(corner, true, overhang)
                })
        };
        let lots = lots_in(
            &roads,
            &field,
            &settings,
            lot_settings,
            &Surroundings { centrality: &|point| land.centrality(point), admits: &admits },
            job,
        )?;
        Ok(Self {
            streets: roads.filtered(|edge| !roads.edges()[edge].drawn),
            blocks: blocks(&roads),
            lots,
        })
    }
}
