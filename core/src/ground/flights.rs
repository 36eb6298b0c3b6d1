//! Rays that have been asked for and not yet answered.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Ray;
use super::cache::TileKey;
use super::deferred::PointKey;
use super::rays::Probe;

/// Ticks after which an unanswered ray counts as lost.
const PATIENCE: u64 = 30;
const UNSENT: u64 = u64::MAX;

/// Names a ray between [`take_rays`](super::Ground::take_rays) and [`submit`](super::Ground::submit).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
pub(super) struct Flight {
    pub probe: Probe,
    pub purpose: Purpose,
}

#[derive(Default)]
pub(super) struct Flights {
    /// Each with the tick at which it is sent again.
    open: FxHashMap<Ticket, (Flight, u64)>,
    unsent: VecDeque<Ticket>,
    issued: u64,
}

impl Flights {
    pub fn len(&self) -> usize {
        self.open.len()
    }

    pub fn send(&mut self, flight: Flight, now: u64) -> (Ticket, Ray) {
        (self.open_ticket(flight, now + PATIENCE), flight.probe.ray())
    }

    /// Holds a flight for the next rays that the host takes.
    pub fn send_soon(&mut self, flight: Flight) {
        let ticket = self.open_ticket(flight, UNSENT);
        self.unsent.push_back(ticket);
    }

    pub fn send_next_tick(&mut self, flight: Flight, now: u64) {
        self.open_ticket(flight, now + 1);
    }

    pub fn send_unsent(&mut self, now: u64) -> Option<(Ticket, Ray)> {
        std::iter::from_fn(|| self.unsent.pop_front()).find_map(|ticket| {
            let (flight, due) = self.open.get_mut(&ticket)?;
            *due = now + PATIENCE;
            Some((ticket, flight.probe.ray()))
        })
    }

    /// A lost ray keeps its ticket, so that a host slower than [`PATIENCE`] still makes progress.
    pub fn queue_overdue(&mut self, now: u64) {
        let first_new = self.unsent.len();
        for (&ticket, (_, due)) in self.open.iter_mut().filter(|(_, (_, due))| *due <= now) {
            *due = UNSENT;
            self.unsent.push_back(ticket);
        }
        self.unsent.make_contiguous()[first_new..].sort_unstable();
    }

    pub fn land(&mut self, ticket: Ticket) -> Option<Flight> {
        self.open.remove(&ticket).map(|(flight, _)| flight)
    }

    /// Voids the tickets of the chosen flights, and returns their purposes in the order sent.
    pub fn cancel(&mut self, chosen: impl Fn(&Purpose) -> bool) -> Vec<Purpose> {
        let mut cancelled: Vec<_> =
            self.open.extract_if(|_, (flight, _)| chosen(&flight.purpose)).collect();
        cancelled.sort_unstable_by_key(|&(ticket, _)| ticket);
        cancelled.into_iter().map(|(_, (flight, _))| flight.purpose).collect()
    }

    fn open_ticket(&mut self, flight: Flight, due: u64) -> Ticket {
        self.issued += 1;
        self.open.insert(Ticket(self.issued), (flight, due));
        Ticket(self.issued)
    }
}
