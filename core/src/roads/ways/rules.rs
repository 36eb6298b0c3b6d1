//! Which junction lanes conflict, which of two goes first, and the phases of traffic lights.

use glam::{DVec2, DVec3};
use serde::Serialize;

use super::Way;
use super::lanes::STRAIGHT_ON;
use crate::geometry::plane::{bounds, flattened, gap_between};
use crate::roads::layout::{Intersection, Layout};

/// Two cars on bends whose middles pass nearer than this many metres may touch.
const PASSING_ROOM: f64 = 2.5;
/// Two arms share a phase if the cosine between them is under this.
const OPPOSITE: f64 = -0.7;

// In seconds.
const GREEN_FOR_A_LANE: f64 = 4.0;
const LEAST_GREEN: f64 = 6.0;
const CLEARING: f64 = 3.0;

/// The lights of one junction. Its phases follow one another in a loop.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Signal {
    /// A point of the junction, as `[x, y, z]`.
    pub place: [f64; 3],
    /// In order.
    pub phases: Vec<Phase>,
}

/// A time in which some lanes may be entered.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// The indices of the junction lanes that are green. One that turns across another still gives way.
    pub lanes: Vec<u32>,
    /// How many seconds they are green.
    pub green: f64,
    /// How many seconds all are red afterwards.
    pub clearing: f64,
}

impl Signal {
    /// The seconds that all its phases take.
    pub fn cycle(&self) -> f64 {
        self.phases.iter().map(|phase| phase.green + phase.clearing).sum()
    }

    /// When in the cycle the lane with this index turns green, and for how long.
    pub fn green_of(&self, lane: u32) -> [f64; 2] {
        let at = self.phases.iter().position(|phase| phase.lanes.contains(&lane));
        let start =
            |at: usize| self.phases[..at].iter().map(|phase| phase.green + phase.clearing).sum();
        at.map_or([0.0; 2], |at| [start(at), self.phases[at].green])
    }

    /// Whether that lane is green, so many seconds after the first phase began.
    pub fn is_green(&self, lane: u32, seconds: f64) -> bool {
        let [start, green] = self.green_of(lane);
        (seconds - start).rem_euclid(self.cycle()) < green
    }

    pub(super) fn renumbered(mut self, first: u32) -> Self {
        self.phases.iter_mut().flat_map(|phase| &mut phase.lanes).for_each(|lane| *lane += first);
        self
    }
}

pub(super) struct Movement {
    pub way: Way,
    /// The arm that it enters by.
    pub arm: usize,
    /// In radians towards the side that traffic keeps to.
    pub turn: f64,
    pub has_priority: bool,
}

impl Movement {
    /// Of two that conflict, the one with the higher rank goes first. No two ranks are equal, so some car
    /// can always go.
    fn rank(&self) -> (bool, u8, u64) {
        let manoeuvre = match self.turn {
            turn if turn.abs() < STRAIGHT_ON => 2,
            0.0.. => 1,
            _ => 0,
        };
        (self.has_priority, manoeuvre, self.way.id.bits())
    }
}

/// Lanes that leave one point do not conflict: a car on one is simply ahead of a car on the other.
pub(super) fn with_conflicts(mut movements: Vec<Movement>) -> Vec<Way> {
    let lines = Vec::from_iter(movements.iter().map(|each| flattened(&each.way.points)));
    for (first, second) in
        (0..lines.len()).flat_map(|first| (0..first).map(move |second| (first, second)))
    {
        if lines[first][0] == lines[second][0] || !come_close(&lines[first], &lines[second]) {
            continue;
        }
        for (own, other) in [(first, second), (second, first)] {
            let gives_way = movements[own].rank() < movements[other].rank();
            movements[own].way.crosses.push(other as u32);
            movements[own].way.gives_way.extend(gives_way.then_some(other as u32));
        }
    }
    movements.into_iter().map(|each| each.way).collect()
}

fn come_close(first: &[DVec2], second: &[DVec2]) -> bool {
    let boxes_near = |[min, max]: [DVec2; 2], [from, to]: [DVec2; 2]| {
        (min - from.max(to)).max(from.min(to) - max).max_element() < PASSING_ROOM
    };
    let around = bounds(second);
    first.array_windows().filter(|&&own| boxes_near(around, own)).any(|&own| {
        let around = bounds(&own);
        second
            .array_windows()
            .any(|&other| boxes_near(around, other) && gap_between(own, other) < PASSING_ROOM)
    })
}

/// Each arm has a phase, which it shares with the arm opposite.
pub(super) fn signal(
    intersection: &Intersection,
    movements: &[Movement],
    layout: &Layout,
) -> Signal {
    let arms = &intersection.arms;
    let mut waiting = Vec::from_iter(0..arms.len());
    waiting.sort_by_key(|&arm| arms[arm].has_priority);
    let mut phases = Vec::new();
    while let Some(arm) = waiting.pop() {
        let opposite = waiting
            .iter()
            .rposition(|&other| arms[arm].heading.dot(arms[other].heading) < OPPOSITE);
        let group = [Some(arm), opposite.map(|at| waiting.remove(at))];
        let is_green = |&lane: &u32| group.contains(&Some(movements[lane as usize].arm));
        let lanes = Vec::from_iter((0..movements.len() as u32).filter(is_green));
        let green =
            LEAST_GREEN + GREEN_FOR_A_LANE * f64::from(layout.design.lanes(&arms[arm].edge)) / 2.0;
        phases.extend((!lanes.is_empty()).then_some(Phase { lanes, green, clearing: CLEARING }));
    }
    let y = layout.height(intersection.anchor).unwrap_or_default();
    let place = DVec3::new(intersection.anchor.x, y, intersection.anchor.y);
    Signal {
        place: ((place * super::STEPS_IN_A_METRE).round() / super::STEPS_IN_A_METRE).into(),
        phases,
    }
}
