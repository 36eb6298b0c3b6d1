//! Counters.

use super::lookup::{Lookup, Miss};
use super::{Answer, Surface};

/// What a [`Ground`](super::Ground) holds now and has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Tiles in the cache now.
    pub tiles: u64,
    /// Tiles filled so far.
    pub filled: u64,
    /// Tiles waiting or being filled now.
    pub queued: u64,
    /// Rays that await an answer now, and deferred points that await a ray.
    pub in_flight: u64,
    /// The memory that the tiles in the cache take.
    pub bytes: u64,
    /// Points queried so far.
    pub calls: u64,
    /// Of those, the ones answered from the cache.
    pub cached: u64,
    /// Of those, the ones answered by a ray of their own.
    pub exact: u64,
    /// Rays cast so far, for any purpose.
    pub rays: u64,
    /// Tiles evicted or invalidated so far.
    pub dropped: u64,
    /// Times that a ray has met a character or a moving body.
    pub moving: u64,
    /// Colliders watched now.
    pub colliders: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct QueryCounts {
    pub cached: u64,
    pub exact: u64,
    /// Unknown or out of range.
    pub unanswered: u64,
}

impl QueryCounts {
    /// Counts and returns the answer of a lookup that needs no ray.
    pub fn settle<T>(&mut self, lookup: Lookup<T>) -> Result<Answer<T>, Miss> {
        match lookup {
            Lookup::Cached(answer) => {
                self.cached += 1;
                Ok(answer)
            }
            Lookup::OutOfRange => {
                self.unanswered += 1;
                Ok(Answer::NoGround)
            }
            Lookup::Miss(miss) => Err(miss),
        }
    }

    pub fn count_cast(&mut self, answer: Answer<Surface>) -> Answer<Surface> {
        *if answer == Answer::Unknown { &mut self.unanswered } else { &mut self.exact } += 1;
        answer
    }
}
