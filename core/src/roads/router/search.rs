//! The A* search. Positions and headings stay exact, and only the cheapest tip in each cell goes on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::estimate::Estimate;
use super::steps::{BENDS, Bend, STEP, Tip};
use super::{Course, End, Meeting, Router};
use crate::geometry::Grid;
use crate::geometry::plane::at_height;
use crate::roads::graph::pseudo_angle;
use crate::roads::{LANDING_GRADE_SHARE, heights_along};
use crate::{Job, JobError};

/// Tips are alike if they share a cell of this side, in metres, and one of this many headings.
const CELL: f64 = 5.0;
const HEADINGS: u8 = 16;

/// The estimate counts for more than the cost so far, which trades a little length for much time.
const GREED: f64 = 1.5;
/// The search gives up after this many tips, which bounds its time and memory.
const MAX_TIPS: usize = 1_500_000;

/// A course could come back on itself only to gain height, which a loop of this many pieces has done.
const LOOP_PIECES: usize = 28;

/// Cosines: of the sharpest turn onto the last straight, and the narrowest angle with the road it meets.
const LAST_TURN: f64 = 0.93;
const NARROWEST_MEETING: f64 = 0.4;
/// The share of the steepest grade that a road has as it nears another.
const APPROACH_GRADE_SHARE: f64 = 0.6;
/// The shortest last straight, in metres.
const LEAST_STRAIGHT: f64 = 3.0;

/// A course passes within this many metres of a waypoint. Several tips go on from there, since the
/// first may face a cliff.
const WAYPOINT_RADIUS: f64 = 6.0;
const TIPS_FROM_A_WAYPOINT: usize = 24;

/// A piece that bends more than this share of the sharpest is built as two edges.
const SPLIT_BEND: f32 = 0.3;

const NO_PARENT: u32 = u32::MAX;

/// A thorough search tells tips apart whose heights differ by this many metres.
const HEIGHT_BAND: f64 = 1.5;

/// A quick search keeps one tip in each cell, and so may lose the dearer one that could have gone on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    Quick,
    Thorough,
}

/// What makes tips alike: a cell, a heading and a band of heights.
type State = (u64, i32);

pub(super) struct Search<'a> {
    router: &'a Router<'a>,
    care: Care,
    bends: [Bend; BENDS.len()],
    /// Every tip that has gone on, and the index of the one that it came from.
    tips: Vec<(Tip, u32)>,
    /// The tips from which the next leg sets out.
    firsts: Vec<u32>,
}

impl<'a> Search<'a> {
    pub(super) fn new(router: &'a Router<'a>, start: End, care: Care) -> Self {
        let heading = |index: u8| DVec2::from_angle(TAU * f64::from(index) / f64::from(HEADINGS));
        let headings = match start.meeting {
            Meeting::Along(road) => vec![-road],
            _ => (0..HEADINGS).map(heading).collect(),
        };
        let tips = headings.iter().map(|&heading| (router.start(start, heading), NO_PARENT));
        let firsts = (0..headings.len() as u32).collect();
        Self { router, care, bends: router.bends(), tips: tips.collect(), firsts }
    }

    pub(super) fn pass(
        &mut self,
        waypoint: End,
        estimate: &Estimate,
        job: Job,
    ) -> Result<(), JobError> {
        let mut arrived = Vec::new();
        self.explore(estimate, job, |tip, index| {
            let is_there =
                tip.point.distance(waypoint.point) < WAYPOINT_RADIUS && can_be_at(tip, waypoint.y);
            arrived.extend(is_there.then_some(index));
            arrived.len() == TIPS_FROM_A_WAYPOINT
        })?;
        for &index in &arrived {
            let tip = &mut self.tips[index as usize].0;
            tip.heights = waypoint.y.map_or(tip.heights, |y| [y; 2]);
        }
        self.firsts = arrived;
        Ok(())
    }

    pub(super) fn finish(
        mut self,
        goals: &[End],
        estimate: &Estimate,
        job: Job,
    ) -> Result<Option<Course>, JobError> {
        let router = self.router;
        let reach = router.clearance() + 1.5 * STEP;
        let mut grid = Grid::new(estimate.area, 2.0 * reach);
        goals.iter().for_each(|goal| grid.insert([goal.point; 2], goal));
        let mut found = None;
        self.explore(estimate, job, |tip, index| {
            let mut near = grid.near([tip.point; 2], reach);
            found = near
                .find_map(|goal| router.last_straight(tip, goal, reach))
                .map(|last| (index, last));
            found.is_some()
        })?;
        Ok(found.map(|(index, last)| {
            let mut tips = Vec::from_iter(self.trail(index).copied());
            tips.reverse();
            router.course(&[tips, last].concat())
        }))
    }

    /// Visits tips from the most promising on, until `visit` returns true or none is left.
    fn explore(
        &mut self,
        estimate: &Estimate,
        job: Job,
        mut visit: impl FnMut(&Tip, u32) -> bool,
    ) -> Result<(), JobError> {
        let router = self.router;
        let margin = router.reach();
        let [min, max] = router.land.corners();
        let area = [estimate.area[0].max(min + margin), estimate.area[1].min(max - margin)];
        let mut least_costs = FxHashMap::default();
        let mut visited = FxHashSet::default();
        // Each entry is a tip and a bend. Its own tip is made again when its turn comes, to save memory.
        let mut waiting = BinaryHeap::new();
        let mut firsts = std::mem::take(&mut self.firsts).into_iter();
        while let Some(index) = firsts.next().or_else(|| self.next_tip(&mut waiting, &mut visited))
        {
            let tip = self.tips[index as usize].0;
            if visit(&tip, index) || self.tips.len() > MAX_TIPS {
                break;
            }
            job.quiet().passing(index as usize, 1)?;
            for bend in 0..BENDS.len() as u8 {
                let Some(next) = self.step(index, bend) else { continue };
                let least = least_costs.entry(state_of(&next, self.care)).or_insert(f32::MAX);
                if next.cost < *least
                    && next.point.cmpge(area[0]).all()
                    && next.point.cmple(area[1]).all()
                {
                    *least = next.cost;
                    // A road deep in a cutting has that height still to make up.
                    let owed = f64::from(next.earthwork) / router.settings.rationalize.max_grade;
                    let promise = next.cost + (GREED * estimate.at(next.point) + owed) as f32;
                    // The bits of positive floats sort as the floats do.
                    waiting.push(Reverse((promise.to_bits(), index, bend)));
                }
            }
        }
        Ok(())
    }

    fn next_tip(
        &mut self,
        waiting: &mut BinaryHeap<Reverse<(u32, u32, u8)>>,
        visited: &mut FxHashSet<State>,
    ) -> Option<u32> {
        loop {
            let Reverse((_, parent, bend)) = waiting.pop()?;
            let tip = self.step(parent, bend)?;
            let state = state_of(&tip, self.care);
            if !visited.contains(&state)
                && (self.router.is_open)(tip.point)
                && !self.comes_back(&tip, parent)
            {
                visited.insert(state);
                self.tips.push((tip, parent));
                return Some(self.tips.len() as u32 - 1);
            }
        }
    }

    fn step(&self, index: u32, bend: u8) -> Option<Tip> {
        let (tip, parent) = &self.tips[index as usize];
        let grade = if *parent == NO_PARENT { LANDING_GRADE_SHARE } else { 1.0 };
        self.router.step(tip, self.bends[usize::from(bend)], grade)
    }

    /// Whether a tip is too near an earlier stretch of its own course.
    fn comes_back(&self, tip: &Tip, parent: u32) -> bool {
        let clearance =
            self.router.clearance().min(1.9 * self.router.settings.rationalize.min_radius);
        // The pieces of a half circle that wide are its own bend.
        let own_bend = (clearance * TAU / 4.0 / STEP) as usize;
        let mut earlier = self.trail(parent).skip(own_bend).take(LOOP_PIECES);
        earlier.any(|other| other.point.distance_squared(tip.point) < clearance * clearance)
    }

    /// From a tip back to the start.
    fn trail(&self, index: u32) -> impl Iterator<Item = &Tip> {
        let entry = |index: u32| self.tips.get(index as usize);
        std::iter::successors(entry(index), move |(_, parent)| entry(*parent)).map(|(tip, _)| tip)
    }
}

fn state_of(tip: &Tip, care: Care) -> State {
    let cell = (tip.point / CELL).floor().as_ivec2();
    let heading = (pseudo_angle(tip.heading) * f64::from(HEADINGS) / 4.0 + 0.5) as u8 % HEADINGS;
    let place =
        u64::from(cell.x as u32) << 32 | u64::from((cell.y as u32) << 4 | u32::from(heading));
    let height = tip.heights[0].midpoint(tip.heights[1]);
    (place, if care == Care::Thorough { (height / HEIGHT_BAND).floor() as i32 } else { 0 })
}

fn can_be_at(tip: &Tip, y: Option<f64>) -> bool {
    y.is_none_or(|y| (tip.heights[0]..=tip.heights[1]).contains(&y))
}

impl Router<'_> {
    /// The tips of a straight from `tip` to a goal, if one can be built.
    fn last_straight(&self, tip: &Tip, goal: &End, reach: f64) -> Option<Vec<Tip>> {
        let (heading, length) = (goal.point - tip.point).normalize_and_length();
        let (reach, is_aligned) = match goal.meeting {
            Meeting::Freely => (2.0 * STEP, true),
            Meeting::Across { road, inside } => {
                (reach, road.dot(heading).abs() < NARROWEST_MEETING && inside.dot(heading) >= 0.0)
            }
            Meeting::Along(road) => (reach, road.dot(heading) > LAST_TURN),
        };
        if !(LEAST_STRAIGHT..reach).contains(&length)
            || heading.dot(tip.heading) < LAST_TURN
            || !is_aligned
        {
            return None;
        }
        let pieces = (length / STEP).round().max(1.0);
        let mut tips = vec![*tip];
        for piece in 1..pieces as u32 {
            let point = tip.point.lerp(goal.point, f64::from(piece) / pieces);
            let grade = if matches!(goal.meeting, Meeting::Across { .. }) {
                APPROACH_GRADE_SHARE
            } else {
                1.0
            };
            tips.push(self.advance(tips.last()?, point, heading, grade)?);
        }
        let before = *tips.last()?;
        let mut last = self.advance(&before, goal.point, heading, LANDING_GRADE_SHARE)?;
        if let Some(y) = goal.y {
            // Whatever stands there has had its earthwork done.
            last.heights = [before.heights[0] - last.rise, before.heights[1] + last.rise];
            last.span = 0.0;
            can_be_at(&last, goal.y).then_some(())?;
            last.heights = [y; 2];
        }
        tips.push(last);
        (last.span == 0.0).then(|| tips.split_off(1))
    }

    /// Gives tips the smoothest heights that they allow.
    fn course(&self, tips: &[Tip]) -> Course {
        let limits = Vec::from_iter(tips.iter().map(|tip| tip.heights));
        let rises = Vec::from_iter(tips[1..].iter().map(|tip| tip.rise));
        let wish =
            |tip: &Tip| if tip.span > 0.0 { tip.y } else { self.land.height_near(tip.point) };
        let passes = 2 * self.settings.rationalize.smoothing_passes;
        let heights = heights_along(&limits, tips.iter().map(wish).collect(), &rises, passes);
        let exact = |at: usize| heights[at].clamp(limits[at][0], limits[at][1]);

        let mut course =
            Course { points: vec![at_height(tips[0].point, exact(0))], bridges: Vec::new() };
        for (at, [from, to]) in tips.array_windows().enumerate() {
            let is_bridge = from.span > 0.0 || to.span > 0.0;
            let end = at_height(to.point, exact(at + 1));
            if to.bend.abs() > SPLIT_BEND {
                // The middle of an arc lies this far off its chord's.
                let bulge = (from.heading - to.heading) * STEP / 8.0;
                let middle = course.points[course.points.len() - 1].midpoint(end);
                course.points.push(at_height(middle.xz() + bulge, middle.y));
                course.bridges.push(is_bridge);
            }
            course.points.push(end);
            course.bridges.push(is_bridge);
        }
        course
    }
}
