//! Points that were asked for where no ray could be cast, and their answers once a tick has cast.

use std::collections::{BTreeMap, VecDeque};

use super::lookup::Miss;
use super::rays::Finding;
use super::{Answer, Region, Settings, Surface};

/// Points remembered at once, waiting or answered. The oldest answers make way.
const MAX_POINTS: usize = 16_384;

/// A point and the height its ray starts from, compared exactly and ordered by x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PointKey([i64; 3]);

/// Turns a float's bits into an integer in the same order, and back.
fn flip_if_negative(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl PointKey {
    fn new(x_z_top: [f64; 3]) -> Self {
        // Adding zero makes the two zeros one.
        Self(x_z_top.map(|value| flip_if_negative((value + 0.0).to_bits() as i64)))
    }

    pub fn x_z_top(self) -> [f64; 3] {
        self.0.map(|value| f64::from_bits(flip_if_negative(value) as u64))
    }

    pub fn lies_in(self, region: &Region) -> bool {
        let [x, z, _] = self.x_z_top();
        region.contains(x, z)
    }
}

#[derive(Clone, Copy)]
enum State {
    Waiting,
    Answered {
        finding: Finding,
        at: u64,
    },
    /// The last answer is still given while the point is cast again.
    Renewing(Finding),
}

#[derive(Default)]
pub(super) struct DeferredPoints {
    findings: BTreeMap<PointKey, State>,
    waiting: VecDeque<PointKey>,
    answered: VecDeque<PointKey>,
    pub now: u64,
}

impl DeferredPoints {
    /// Returns the point's answer, or notes the point for the next tick.
    pub fn ask(&mut self, miss: &Miss, settings: &Settings) -> Answer<Surface> {
        let key = PointKey::new([miss.x, miss.z, miss.top]);
        match self.findings.get(&key).copied() {
            Some(State::Answered { finding, at }) => {
                if !settings.cache || finding == Finding::Blocked {
                    self.wait_for(key);
                } else if self.now >= at + u64::from(settings.watch_every) {
                    // What cannot be read can change without being seen to.
                    self.waiting.push_back(key);
                    self.findings.insert(key, State::Renewing(finding));
                }
                return finding.answer();
            }
            Some(State::Renewing(finding)) => return finding.answer(),
            Some(State::Waiting) => {}
            None => {
                if self.make_room() {
                    self.wait_for(key);
                }
            }
        }
        Answer::Unknown
    }

    pub fn next_waiting(&mut self) -> Option<PointKey> {
        self.waiting.pop_front()
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Queues a point to be cast, first or again.
    pub fn wait_for(&mut self, key: PointKey) {
        self.findings.insert(key, State::Waiting);
        self.waiting.push_back(key);
    }

    pub fn answer(&mut self, key: PointKey, finding: Finding) {
        self.findings.insert(key, State::Answered { finding, at: self.now });
        self.answered.push_back(key);
        if self.answered.len() > MAX_POINTS {
            self.forget_oldest_answer();
        }
    }

    pub fn forget_answers_in(&mut self, region: &Region) {
        let (from, to) =
            region.area().map_or((f64::MIN, f64::MAX), |area| (area.min_x, area.max_x));
        let strip = PointKey::new([from, f64::MIN, 0.0])..=PointKey::new([to, f64::MAX, 0.0]);
        let is_forgotten = |key: &PointKey, state: &mut State| match state {
            _ if !key.lies_in(region) => false,
            State::Answered { .. } => true,
            _ => {
                *state = State::Waiting;
                false
            }
        };
        self.findings.extract_if(strip, is_forgotten).for_each(drop);
    }

    fn make_room(&mut self) -> bool {
        while self.findings.len() >= MAX_POINTS && !self.answered.is_empty() {
            self.forget_oldest_answer();
        }
        self.findings.len() < MAX_POINTS
    }

    fn forget_oldest_answer(&mut self) {
        if let Some(key) = self.answered.pop_front()
            && matches!(self.findings.get(&key), Some(State::Answered { .. }))
        {
            self.findings.remove(&key);
        }
    }
}
