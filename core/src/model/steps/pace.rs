//! The time that one frame may spend on making and destroying objects.

use std::time::{Duration, Instant};

/// A frame's first share goes to destroying, so that neither kind of work starves the other.
const DESTROYING_SHARE: f64 = 0.25;
/// Long steps alternate with short ones, so each step forgets only a little of the longest.
const MEMORY: f64 = 0.75;
/// The usual time of other work is an average over about so many frames.
const FRAMES_AVERAGED: u32 = 32;
/// Other work is busier than usual if it passes that time by one part in so many of the budget.
const NOTABLE_PART: u32 = 16;

/// Shares each frame between steps, which can wait, and work that cannot, such as a ground's watching.
#[derive(Default)]
pub struct FrameShare {
    usual: Duration,
}

impl FrameShare {
    /// What is left of a budget in a frame where the other work has `spent` some time, which takes
    /// up to half of it. `None` means that it was busier than usual, so the steps sit this frame out.
    pub fn left_of(&mut self, budget: Duration, spent: Duration) -> Option<Duration> {
        let is_usual = spent <= self.usual + budget / NOTABLE_PART;
        self.usual = (self.usual * (FRAMES_AVERAGED - 1) + spent) / FRAMES_AVERAGED;
        is_usual.then(|| budget - spent.min(budget / 2))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Making,
    Destroying,
}

struct Frame {
    start: Instant,
    budget: Duration,
    has_made: bool,
    has_destroyed: bool,
    /// When the host was given the step that it is taking.
    step_start: Instant,
}

#[derive(Default)]
pub struct Pace {
    frame: Option<Frame>,
    /// What the longer of the last few steps took.
    long_step: Duration,
}

impl Pace {
    pub fn begin_frame(&mut self, budget: Duration) {
        let start = Instant::now();
        self.frame =
            Some(Frame { start, budget, has_made: false, has_destroyed: false, step_start: start });
    }

    /// What to do next, of the work that there is. `None` ends the frame. A frame takes at least one
    /// step of each kind, and more while another is likely to fit.
    pub fn choose(&mut self, can_make: bool, can_destroy: bool) -> Option<Work> {
        let mut frame = self.frame.take()?;
        let now = Instant::now();
        self.long_step = (now - frame.step_start).max(self.long_step.mul_f64(MEMORY));
        frame.step_start = now;
        let spent = now - frame.start;
        let has_time = spent + self.long_step < frame.budget;
        let is_early = spent.as_secs_f64() < DESTROYING_SHARE * frame.budget.as_secs_f64();
        let work = if can_destroy && (!frame.has_destroyed || is_early || has_time && !can_make) {
            frame.has_destroyed = true;
            Work::Destroying
        } else if can_make && (!frame.has_made || has_time) {
            frame.has_made = true;
            Work::Making
        } else {
            return None;
        };
        self.frame = Some(frame);
        Some(work)
    }
}
