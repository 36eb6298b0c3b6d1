//! The scene check: what would be wrong in the game, found before any art is made.

mod contact;
mod walk;

use std::fmt;

use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use self::walk::Walk;
pub(super) use self::walk::spawn_height;
use super::{Prop, Site};
use crate::{Job, JobError, Problem};

/// Heights outside this misread beside a person of 1.8 m.
const HEIGHTS: [f64; 2] = [0.09, 120.0];

/// A landmark is this many times as tall as anything else, and at least this tall.
const LANDMARK_LEAD: f64 = 1.25;
const LANDMARK_HEIGHT: f64 = 5.4;

/// Heights count as different sizes from this ratio on.
const SIZE_RATIO: f64 = 2.0;

/// The share of straight walks that something must stop.
const ENCLOSURE: f64 = 0.1;

impl Problem {
    fn with(prop: &Prop, code: &'static str, fault: impl fmt::Display) -> Self {
        let problem = Self::new(code, format!("{} {fault}", prop.id)).near(prop.position.xz());
        Self { props: vec![prop.id.clone()], ..problem }
    }
}

impl Site {
    /// Every problem. A sound site has none, or only warnings. The manual lists the codes.
    pub fn check(&self) -> Vec<Problem> {
        self.check_with(Job::default()).expect("nothing can cancel it")
    }

    /// The same as [`check`](Self::check), for a site so large that it should be followed or cancelled.
    pub fn check_with(&self, job: Job) -> Result<Vec<Problem>, JobError> {
        let mut problems = Vec::from_iter(self.terrain.gap_warning());
        problems.extend(job.part(0.0, 0.2, |job| contact::check(self, job))?);
        self.check_heights(&mut problems);
        self.check_ids(&mut problems);
        self.check_hierarchy(&mut problems);
        job.part(0.2, 1.0, |job| self.check_walking(&mut problems, job))?;
        job.reached(1, 1).map(|()| problems)
    }

    fn check_heights(&self, problems: &mut Vec<Problem>) {
        for prop in &self.props {
            let height = prop.size.y;
            if height < HEIGHTS[0] {
                problems.push(Problem::with(
                    prop,
                    "too_small",
                    format_args!("is {height:.3} m tall, under {} m", HEIGHTS[0]),
                ));
            } else if height > HEIGHTS[1] {
                problems.push(Problem::with(
                    prop,
                    "too_tall",
                    format_args!("is {height:.1} m tall, over {} m", HEIGHTS[1]),
                ));
            }
        }
    }

    fn check_ids(&self, problems: &mut Vec<Problem>) {
        let mut props = FxHashMap::default();
        for prop in &self.props {
            if props.insert(&*prop.id, prop).is_some() {
                problems.push(Problem::with(prop, "duplicate_id", "names more than one prop"));
            }
        }
        for prop in &self.props {
            if let Some((id, name)) = prop.id.rsplit_once('.').filter(|(_, name)| !name.is_empty())
                && props
                    .get(id)
                    .is_some_and(|whole| whole.parts().iter().any(|part| part.name == name))
            {
                problems.push(Problem::with(
                    prop,
                    "duplicate_id",
                    format_args!("also names a part of {id}"),
                ));
            }
        }
    }

    fn check_hierarchy(&self, problems: &mut Vec<Problem>) {
        let mut report = |code, message: String| problems.push(Problem::new(code, message));
        if self.landmark().is_none() {
            let need =
                format!("{LANDMARK_HEIGHT} m tall and {LANDMARK_LEAD} times as tall as the rest");
            report("no_landmark", format!("no prop is at least {need}"));
        }
        let sizes = count_sizes(&self.props);
        if sizes < 3 {
            report(
                "few_sizes",
                format!(
                    "props come in {sizes} of the 3 sizes needed, each twice as tall as the last"
                ),
            );
        }
    }

    fn check_walking(&self, problems: &mut Vec<Problem>, job: Job) -> Result<(), JobError> {
        let walk = Walk::over(self, job)?;
        let enclosure = walk.enclosure();
        if enclosure < ENCLOSURE {
            let [found, needed] = [enclosure, ENCLOSURE].map(|share| (share * 100.0).floor());
            problems.push(Problem::new(
                "no_enclosure",
                format!("walls, blocks and banks stop {found}% of straight walks, under {needed}%"),
            ));
        }
        let Some(missed) = self.unreachable(&walk) else {
            let blocked =
                Problem::new("spawn_blocked", "a person cannot stand at the spawn".into());
            problems.push(blocked.near(self.spawn.xz()));
            return Ok(());
        };
        let fault = "cannot be walked to from the spawn";
        problems.extend(
            missed.into_iter().map(|at| Problem::with(&self.props[at], "unreachable", fault)),
        );
        Ok(())
    }

    /// The buildings and the landmark that nobody could walk to, or `None` if the spawn is blocked.
    fn unreachable(&self, walk: &Walk) -> Option<Vec<usize>> {
        let landmark = landmark(&self.props);
        let goal = |&at: &usize| self.props[at].form.is_building() || Some(at) == landmark;
        let goals = (0..self.props.len()).filter(goal);
        walk.has_spawn().then(|| goals.filter(|&at| !walk.reaches(&self.props[at])).collect())
    }

    /// Those of them that a template can do without: not the landmark, nor part of a group.
    pub(super) fn stranded_buildings(&self, job: Job) -> Result<Vec<usize>, JobError> {
        let mut stranded = self.unreachable(&Walk::over(self, job)?).unwrap_or_default();
        let landmark = landmark(&self.props);
        stranded.retain(|&at| Some(at) != landmark && self.props[at].group.is_none());
        Ok(stranded)
    }
}

pub(super) fn landmark(props: &[Prop]) -> Option<usize> {
    let (index, tallest) =
        props.iter().enumerate().max_by(|a, b| a.1.stature().total_cmp(&b.1.stature()))?;
    let mut rivals = props
        .iter()
        .enumerate()
        .filter(|&(at, prop)| at != index && !prop.shares_group_with(tallest));
    let leads = rivals.all(|(_, prop)| prop.stature() * LANDMARK_LEAD <= tallest.stature());
    (leads && tallest.stature() >= LANDMARK_HEIGHT).then_some(index)
}

/// Counts no further than 3. Ways are floor, and do not count.
fn count_sizes(props: &[Prop]) -> usize {
    let heights = || props.iter().filter(|prop| !prop.way).map(Prop::stature);
    let least_from =
        |floor: f64| heights().filter(|&height| height >= floor).min_by(f64::total_cmp);
    std::iter::successors(least_from(f64::MIN_POSITIVE), |&last| least_from(last * SIZE_RATIO))
        .take(3)
        .count()
}
