//! Rays that have been asked for and not yet answered.

use std::collections::VecDeque;

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::Ray;
use super::cache::TileKey;
use super::deferred::PointKey;
use super::rays::Probe;

/// Ticks after which an unanswered ray counts as lost.
const TICKS_UNTIL_LOST: u64 = 30;
const UNSENT: u64 = u64::MAX;

/// Names a ray between [`take_rays`](super::Ground::take_rays) and [`submit`](super::Ground::submit).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u64);

#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    Fill {
        tile: TileKey,
        index: usize,
    },
    Point(PointKey),
    /// Looks for ground above `ray_top`, to warn of it.
    Overhead,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenRay {
    pub probe: Probe,
    pub purpose: Purpose,
}

struct Open {
    flight: OpenRay,
    /// The tick at which it is sent again.
    due: u64,
    /// Its place in the order of sending.
    number: u64,
}

#[derive(Default)]
pub(super) struct Tickets {
    open: SlotMap<DefaultKey, Open>,
    unsent: VecDeque<DefaultKey>,
    issued: u64,
}

impl Tickets {
    pub fn len(&self) -> usize {
        self.open.len()
    }

    pub fn send(&mut self, flight: OpenRay, now: u64) -> (Ticket, Ray) {
        (Ticket(self.insert(flight, now + TICKS_UNTIL_LOST).data().as_ffi()), flight.probe.ray())
    }

    /// Holds a flight for the next rays that the host takes.
    pub fn send_soon(&mut self, flight: OpenRay) {
        let key = self.insert(flight, UNSENT);
        self.unsent.push_back(key);
    }

    pub fn send_next_tick(&mut self, flight: OpenRay, now: u64) {
        self.insert(flight, now + 1);
    }

    pub fn send_unsent(&mut self, now: u64) -> Option<(Ticket, Ray)> {
        std::iter::from_fn(|| self.unsent.pop_front()).find_map(|key| {
            let open = self.open.get_mut(key)?;
            open.due = now + TICKS_UNTIL_LOST;
            Some((Ticket(key.data().as_ffi()), open.flight.probe.ray()))
        })
    }

    /// A lost ray keeps its ticket, so that a host slower than [`TICKS_UNTIL_LOST`] still makes progress.
    pub fn queue_overdue(&mut self, now: u64) {
        for key in self.oldest_first(|open| open.due <= now) {
            self.open[key].due = UNSENT;
            self.unsent.push_back(key);
        }
    }

    pub fn land(&mut self, ticket: Ticket) -> Option<OpenRay> {
        let key = Some(KeyData::from_ffi(ticket.0)).filter(|key| key.as_ffi() == ticket.0)?;
        self.open.remove(key.into()).map(|open| open.flight)
    }

    /// Voids the tickets of the chosen tickets, and returns their purposes in the order sent.
    pub fn cancel(&mut self, chosen: impl Fn(&Purpose) -> bool) -> Vec<Purpose> {
        let keys = self.oldest_first(|open| chosen(&open.flight.purpose)).into_iter();
        keys.filter_map(|key| self.open.remove(key)).map(|open| open.flight.purpose).collect()
    }

    fn oldest_first(&self, chosen: impl Fn(&Open) -> bool) -> Vec<DefaultKey> {
        // A host that casts at once has none open, and need not walk the empty slots.
        let open = self.open.iter().take(self.open.len());
        let mut keys = Vec::from_iter(open.filter(|each| chosen(each.1)).map(|each| each.0));
        keys.sort_unstable_by_key(|&key| self.open[key].number);
        keys
    }

    fn insert(&mut self, flight: OpenRay, due: u64) -> DefaultKey {
        self.issued += 1;
        self.open.insert(Open { flight, due, number: self.issued })
    }
}
