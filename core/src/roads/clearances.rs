//! The ground that roads take up, which buildings and trees must keep off.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::kerbs::{SHARP_COSINE, corner_lead};
use super::{Design, HalfEdge, Roads};
use crate::geometry::plane::{bounds, distance_to_segment};
use crate::geometry::{Grid, Rectangle};

/// How far back from a dead end its turning circle widens the road, as a share of the circle's radius.
const NECK_SHARE: f64 = 0.6;

/// The ground within some distance of a segment.
#[derive(Clone, Copy)]
struct Taken {
    line: [DVec2; 2],
    /// From the line to the kerb, and from there to the back of the pavement.
    half_width: f64,
    pavement: f64,
    /// Whether it is a corner or a turning circle, from which no setback is measured.
    is_widening: bool,
    edge: usize,
}

pub(crate) struct Clearances<'a> {
    roads: &'a Roads,
    taken: Vec<Taken>,
    /// Each is in every cell that its pavement reaches.
    grid: Grid<u32>,
}

impl<'a> Clearances<'a> {
    pub(crate) fn new(roads: &'a Roads, design: &Design) -> Self {
        let mut taken = Vec::new();
        for (index, edge) in roads.edges().iter().enumerate() {
            let own = Taken {
                line: roads.outline(index),
                half_width: edge.width / 2.0,
                pavement: design.pavement(edge),
                is_widening: false,
                edge: index,
            };
            taken.push(own);
            for (line, half_width) in [2 * index, 2 * index + 1]
                .into_iter()
                .filter_map(|half| widening(half, roads, design))
            {
                taken.push(Taken { line, half_width, is_widening: true, ..own });
            }
        }
        let mut grid = Grid::new(roads.bounds(), 20.0);
        for (index, each) in taken.iter().enumerate() {
            let [min, max] = bounds(&each.line);
            // A rectangle that has grown by a margin reaches further at its corners.
            let reach = std::f64::consts::SQRT_2 * (each.half_width + each.pavement);
            grid.insert([min - reach, max + reach], index as u32);
        }
        Self { roads, taken, grid }
    }

    fn near(&self, area: [DVec2; 2], margin: f64) -> impl Iterator<Item = &Taken> {
        self.grid.near(area, margin).map(|index| &self.taken[index as usize])
    }

    /// Whether a building reaches onto a pavement, or within `setback` of a kerb, by more than `slack`.
    /// Only the edges that `count` are looked at.
    pub(crate) fn bars(
        &self,
        building: &Rectangle,
        setback: f64,
        slack: f64,
        count: impl Fn(usize) -> bool,
    ) -> bool {
        let is_near = |taken: &Taken| {
            let gap = if taken.is_widening { taken.pavement } else { setback.max(taken.pavement) };
            building.is_near(taken.line, taken.half_width + gap - slack) && count(taken.edge)
        };
        self.near(bounds(&building.corners()), std::f64::consts::SQRT_2 * setback).any(is_near)
    }

    /// How far a point is from the back of the nearest pavement, up to `most`.
    pub(crate) fn distance(&self, point: DVec2, most: f64) -> f64 {
        let distance = |taken: &Taken| {
            distance_to_segment(point, taken.line[0], taken.line[1])
                - taken.half_width
                - taken.pavement
        };
        self.near([point; 2], most).map(distance).fold(most, f64::min)
    }

    /// The nearest edge whose pavement is `within` so far of a point, and the nearest point of its middle.
    pub(crate) fn road_near(&self, point: DVec2, within: f64) -> Option<(usize, DVec3)> {
        let found = self
            .near([point; 2], within)
            .map(|taken| (taken.edge, self.roads.nearest_on(taken.edge, point)));
        let distance = |(_, on_road): &(usize, DVec3)| on_road.xz().distance_squared(point);
        // Equals are told apart by place, since tiles number their edges differently.
        found.min_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.1.x.total_cmp(&b.1.x)))
    }
}

/// The turning circle or the rounded corner at the end of a half-edge, as a line and a distance from it.
fn widening(half: HalfEdge, roads: &Roads, design: &Design) -> Option<([DVec2; 2], f64)> {
    let next = roads.along_kerb(half);
    let node = roads.ends(half)[1].xz();
    let [heading, onward] = [half, next].map(|half| roads.heading(half));
    if next == half ^ 1 {
        let radius = design.turning_radius;
        return Some(([node, node - heading * NECK_SHARE * radius], radius));
    }
    let sine = heading.perp_dot(onward);
    if sine < 0.1 || heading.dot(onward) >= SHARP_COSINE {
        return None;
    }
    let [own, other] = [half, next].map(|half| roads.edge_of(half).width / 2.0);
    let corner = node + (onward * own - heading * other) / sine;
    let turn = heading.angle_to(onward);
    // The tangent at the middle of the arc cuts this much off each kerb.
    let cut = corner_lead(turn, design) * (1.0 - libm::tan(turn / 4.0) / libm::tan(turn / 2.0));
    Some(([corner - heading * cut, corner + onward * cut], 0.0))
}
