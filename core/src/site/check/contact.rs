//! How props meet the ground and one another.

use glam::{DVec2, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::geometry::plane::{at_height, bounds, separation};
use crate::site::{Prop, Site};
use crate::{Job, JobError, Problem};

/// Nearer than this is touching, and no deeper than this is not inside.
const TOLERANCE: f64 = 0.01;

type Entry = GeomWithData<Rectangle<[f64; 3]>, usize>;

/// The space that a prop takes.
struct Volume {
    outline: Vec<DVec2>,
    heights: [f64; 2],
}

impl Volume {
    fn of(prop: &Prop) -> Self {
        Self { outline: prop.footprint(), heights: prop.heights() }
    }

    fn envelope(&self) -> AABB<[f64; 3]> {
        let [min, max] = bounds(&self.outline);
        let corners = [
            at_height(min, self.heights[0]) - TOLERANCE,
            at_height(max, self.heights[1]) + TOLERANCE,
        ];
        AABB::from_corners(corners[0].into(), corners[1].into())
    }

    /// Negative by the depth of an overlap.
    fn gap_to(&self, other: &Self) -> f64 {
        let vertical = (other.heights[0] - self.heights[1]).max(self.heights[0] - other.heights[1]);
        vertical.max(separation(&self.outline, &other.outline))
    }
}

fn index(volumes: &[Volume], which: impl Iterator<Item = usize>) -> RTree<Entry> {
    RTree::bulk_load(
        which.map(|at| Entry::new(Rectangle::from_aabb(volumes[at].envelope()), at)).collect(),
    )
}

pub(super) fn check(site: &Site, job: Job) -> Result<Vec<Problem>, JobError> {
    let volumes: Vec<_> = site.props.iter().map(Volume::of).collect();
    let mut problems = Vec::new();
    let mut grounded = vec![true; volumes.len()];
    for (at, (prop, volume)) in site.props.iter().zip(&volumes).enumerate() {
        job.passing(at, volumes.len())?;
        let [min, max] = site.terrain.corners();
        if volume.outline.iter().any(|point| point.distance(point.clamp(min, max)) > TOLERANCE) {
            problems.push(Problem::with(
                prop,
                "off_terrain",
                "reaches past the edge of the terrain",
            ));
            continue;
        }
        let [low, high] = site.terrain.range_under(&volume.outline);
        // A deck bears on any ground that it meets. Anything else must leave no corner in the air.
        grounded[at] = volume.heights[0] <= if prop.way { high } else { low } + TOLERANCE;
        if volume.heights[1] < low {
            problems.push(Problem::with(prop, "buried", "is wholly under the ground"));
        }
    }
    let hanging = unsupported(&volumes, &grounded).into_iter();
    problems.extend(hanging.map(|at| {
        Problem::with(&site.props[at], "hanging", "rests neither on the ground nor on another prop")
    }));
    problems.extend(overlaps(&site.props, &volumes).into_iter().map(|[first, second]| {
        let [first, second] = [&site.props[first], &site.props[second]];
        let problem = Problem::new("overlap", format!("{} is inside {}", second.id, first.id));
        Problem {
            props: vec![first.id.clone(), second.id.clone()],
            ..problem.near(second.position.xz())
        }
    }));
    Ok(problems)
}

/// Support spreads from the ground through whatever touches.
fn unsupported(volumes: &[Volume], grounded: &[bool]) -> Vec<usize> {
    let (mut bearing, aloft): (Vec<_>, Vec<_>) = (0..volumes.len()).partition(|&at| grounded[at]);
    let mut aloft = index(volumes, aloft.into_iter());
    while let Some(support) = bearing.pop().filter(|_| aloft.size() > 0) {
        let near = aloft.locate_in_envelope_intersecting(&volumes[support].envelope());
        let touching: Vec<_> = near
            .filter(|entry| volumes[support].gap_to(&volumes[entry.data]) <= TOLERANCE)
            .copied()
            .collect();
        bearing.extend(
            touching.iter().filter_map(|entry| aloft.remove(entry)).map(|entry| entry.data),
        );
    }
    let mut left: Vec<_> = aloft.iter().map(|entry| entry.data).collect();
    left.sort_unstable();
    left
}

/// One pair for each prop that is inside another, so that a heap gives no more problems than props.
fn overlaps(props: &[Prop], volumes: &[Volume]) -> Vec<[usize; 2]> {
    let all = index(volumes, 0..volumes.len());
    let inside = |entry: &Entry| {
        let at = entry.data;
        let mut near =
            all.locate_in_envelope_intersecting(&volumes[at].envelope()).map(|other| other.data);
        let other = near.find(|&other| {
            other != at
                && !props[at].shares_group_with(&props[other])
                && volumes[at].gap_to(&volumes[other]) < -TOLERANCE
        })?;
        Some([other.min(at), other.max(at)])
    };
    // In the tree's order, each search starts near the last.
    let mut pairs: Vec<_> = all.iter().filter_map(inside).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
