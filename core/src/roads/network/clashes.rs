//! Leaving out the streets that could not be paved: pinched, crossing, grazing or out of bounds.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Candidate, Network, tightest_bend};
use crate::geometry::Grid;
use crate::geometry::plane::{crossing, distance_to_segment, gap_between};
use crate::roads::RoadSettings;
use crate::terrain::Heightfield;

/// The cosine of 38°, the narrowest angle between two roads.
const PINCH_COSINE: f64 = 0.788;

/// A dead end stops this many points short of where its line did, which keeps it off its neighbours.
const DEAD_END_TRIM: usize = 1;

impl Candidate {
    pub(super) fn leaving(&self, end: usize) -> DVec2 {
        self.towards(end, 0.0)
    }

    /// The direction from one of its ends to its first point that is over `distance` away, or its last.
    pub(super) fn towards(&self, end: usize, distance: f64) -> DVec2 {
        let last = self.line.points.len() - 1;
        let point = |step: usize| self.line.points[if end == 0 { step } else { last - step }].xz();
        let step = (1..last).find(|&step| point(step).distance(point(0)) > distance);
        (point(step.unwrap_or(last)) - point(0)).normalize_or_zero()
    }

    /// Whether it bends too tightly for a car in its innermost lane.
    fn bends_tightly(&self) -> bool {
        // Arcs at both ends of an edge share its length, in proportion to these.
        let half_tangent = |before: DVec3, bend: DVec3, after: DVec3| {
            let [into, out] = [bend - before, after - bend].map(|leg| leg.xz().normalize_or_zero());
            into.perp_dot(out).abs() / (1.0 + into.dot(out))
        };
        self.line.points.array_windows().any(|&[a, b, c, d]| {
            let radius = b.xz().distance(c.xz()) / (half_tangent(a, b, c) + half_tangent(b, c, d));
            radius < tightest_bend(self.line.width)
        })
    }

    fn is_unfit(&self, land: &Heightfield, settings: &RoadSettings) -> bool {
        let points = &self.line.points;
        let half = self.line.width / 2.0;
        let [min, max] = land.corners();
        let out_of_bounds =
            |point: DVec2| point != point.clamp(min, max) || settings.keeps_out(point, half);
        points.len() < 2
            || points.iter().any(|point| out_of_bounds(point.xz()))
            || points
                .array_windows()
                .any(|[before, bend, after]| (bend - before).xz().dot((after - bend).xz()) <= 0.0)
            || self.bends_tightly()
    }
}

impl Network {
    pub(in crate::roads) fn remove_clashes(&mut self, land: &Heightfield, settings: &RoadSettings) {
        let arms = self.arms();
        for street in self.streets.iter_mut().filter(|street| !street.is_fixed()) {
            let points = &mut street.line.points;
            let [first, last] = street.ends.map(|end| arms[end].len() == 1);
            points.truncate(points.len() - DEAD_END_TRIM * usize::from(last));
            points.drain(..DEAD_END_TRIM * usize::from(first));
        }
        let is_barred = self.junctions_by_dead_ends(settings);
        self.streets.retain(|street| {
            let joins_barred = street.ends.iter().any(|&end| is_barred[end]);
            street.is_fixed() || !joins_barred && !street.is_unfit(land, settings)
        });

        // Streets are let in from the most useful down, so the lesser of two that clash is the one lost.
        let arms = self.arms();
        let mut order: Vec<_> = (0..self.streets.len()).collect();
        order.sort_by_key(|&index| {
            let Candidate { line, ends, .. } = &self.streets[index];
            (line.freedom, ends.iter().any(|&end| arms[end].len() == 1), line.class)
        });
        let mut grid = Grid::new(land.corners(), 16.0);
        for (index, street) in self.streets.iter().enumerate() {
            let segments = 0..street.line.points.len() - 1;
            segments.for_each(|at| grid.insert(street.line.segment(at), [index as u32, at as u32]));
        }
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &index)| ranks[index] = rank);
        let widest = self.streets.iter().map(|street| street.line.width).fold(0.0, f64::max);
        // The street itself, and those ahead of it in the order, with which it could not be paved.
        let rivals_of = |index: usize| {
            let street = &self.streets[index];
            let mut rivals = Vec::from_iter(street.grazes_itself(settings).then_some(index));
            for end in 0..2 {
                let pinches = |&&(other, at): &&(usize, usize)| {
                    (other, at) != (index, end)
                        && street.leaving(end).dot(self.streets[other].leaving(at)) > PINCH_COSINE
                };
                rivals.extend(arms[street.ends[end]].iter().filter(pinches).map(|arm| arm.0));
            }
            let margin = (street.line.width + widest) / 2.0 + 2.0 * settings.pavement;
            for at in 0..street.line.points.len() - 1 {
                let near = grid
                    .near(street.line.segment(at), margin)
                    .map(|found| found.map(|number| number as usize));
                let grazes = |&[other, other_at]: &[usize; 2]| {
                    ranks[other] < ranks[index]
                        && too_near([(street, at), (&self.streets[other], other_at)], settings)
                };
                rivals.extend(near.filter(grazes).map(|[other, _]| other));
            }
            rivals
        };
        let is_fixed = |index: usize| self.streets[index].is_fixed();
        let rivals = settings.threads.map(0..order.len(), |index| {
            if is_fixed(index) { Vec::new() } else { rivals_of(index) }
        });
        let mut kept = vec![false; self.streets.len()];
        for index in order {
            kept[index] = rivals[index].iter().all(|&other| other != index && !kept[other]);
        }
        self.keep(&kept);
    }

    /// For each junction, whether it is so near the dead end of a fixed road that a car could not turn there.
    fn junctions_by_dead_ends(&self, settings: &RoadSettings) -> Vec<bool> {
        let fixed = || self.streets.iter().filter(|street| street.is_fixed());
        let mut degrees = vec![0; self.junctions];
        fixed().flat_map(|street| street.ends).for_each(|end| degrees[end] += 1);
        let mut is_near = vec![false; self.junctions];
        for stub in fixed().filter(|street| street.line.length() < settings.room_to_turn()) {
            (0..2).for_each(|end| is_near[stub.ends[end]] |= degrees[stub.ends[1 - end]] == 1);
        }
        is_near
    }
}

impl Candidate {
    fn grazes_itself(&self, settings: &RoadSettings) -> bool {
        let count = self.line.points.len() - 1;
        let clearance = self.line.width + 2.0 * settings.pavement;
        let straight = self.line.points[0].xz().distance(self.line.points[count].xz())
            > 0.6 * self.line.length();
        let apart = |at: usize| {
            (at + 5..count)
                .filter(move |&other| self.ends[0] != self.ends[1] || count + at - other >= 5)
        };
        !straight
            && (0..count).any(|at| {
                apart(at).any(|other| {
                    gap_between(self.line.segment(at), self.line.segment(other)) < clearance
                })
            })
    }
}

/// Two streets may come together only at a junction that they share.
fn too_near(
    [(street, at), (other, other_at)]: [(&Candidate, usize); 2],
    settings: &RoadSettings,
) -> bool {
    let own = street.line.segment(at);
    let theirs = other.line.segment(other_at);
    let clearance = (street.line.width + other.line.width) / 2.0 + 2.0 * settings.pavement;
    let apart = (own[0].min(own[1]) - theirs[0].max(theirs[1]))
        .max(theirs[0].min(theirs[1]) - own[0].max(own[1]));
    if apart.max_element() > clearance || own.iter().any(|end| theirs.contains(end)) {
        return false;
    }
    let ends = [street.line.points[0], street.line.points[street.line.points.len() - 1]];
    let mut shared =
        (0..2).filter(|&end| other.ends.contains(&street.ends[end])).map(|end| ends[end].xz());
    let by_junction = shared.any(|junction| {
        [own, theirs]
            .iter()
            .any(|&[from, to]| distance_to_segment(junction, from, to) < 1.7 * clearance)
    });
    if by_junction { crossing(own, theirs).is_some() } else { gap_between(own, theirs) < clearance }
}
