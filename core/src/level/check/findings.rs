//! Adds up a city's faults, and judges the totals.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::Problem;

/// A kind of fault, and how much of it a sound city may have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fault {
    /// Problems are listed in this order.
    order: u8,
    code: &'static str,
    /// What the amount is a percentage of, if it is not a plain count.
    share_of: Option<Whole>,
    allowed: u8,
    /// What follows the amount in a message.
    words: &'static str,
}

/// What a percentage is taken of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Whole {
    Length,
    Junctions,
    Surface,
}

const fn count(order: u8, code: &'static str, words: &'static str) -> Fault {
    Fault { order, code, share_of: None, allowed: 0, words }
}

impl Fault {
    const fn up_to_percent(self, allowed: u8, whole: Whole) -> Self {
        Self { share_of: Some(whole), allowed, ..self }
    }
}

pub(super) const CROSSING: Fault = count(0, "crossing", "roads cross with no junction");
pub(super) const DISCONNECTED: Fault =
    count(1, "disconnected", "% of the road is cut off from the rest")
        .up_to_percent(1, Whole::Length);
pub(super) const TOO_STEEP: Fault = count(2, "too_steep", "edges are over the grade limit");
pub(super) const PINCHED: Fault = count(3, "pinched", "nodes have roads under 25° apart");
pub(super) const DEAD_ENDS: Fault =
    count(4, "dead_ends", "dead ends for each 100 junctions").up_to_percent(20, Whole::Junctions);
pub(super) const UNDER_WATER: Fault =
    count(5, "under_water", "% of the road is under water").up_to_percent(0, Whole::Surface);
pub(super) const BURIED: Fault =
    count(6, "buried", "% of the road is under the ground").up_to_percent(0, Whole::Surface);
pub(super) const HANGING: Fault = count(7, "hanging", "% of the road is over 1 m above the ground")
    .up_to_percent(1, Whole::Surface);
pub(super) const EARTHWORK: Fault =
    count(8, "earthwork", "% of the road is cut or filled over 1 m past the limit")
        .up_to_percent(1, Whole::Surface);
pub(super) const BROKEN_BLOCK: Fault =
    count(9, "broken_block", "blocks cross themselves or are slivers");
pub(super) const LOTS_OVERLAP: Fault = count(10, "lots_overlap", "buildings overlap another");
pub(super) const LOT_ON_ROAD: Fault = count(11, "lot_on_road", "buildings stand on a road");
pub(super) const LOT_UNSERVED: Fault = count(12, "lot_unserved", "buildings are far from any road");

/// Who made the road at which a fault lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Maker {
    Generator,
    User,
}

/// Some cases of one fault.
#[derive(Clone, Copy)]
pub(super) struct Cases {
    pub amount: f64,
    /// Where the worst of them lies, and how bad it is.
    pub place: DVec2,
    pub badness: f64,
}

impl Cases {
    pub fn one(place: DVec2) -> Self {
        Self { amount: 1.0, place, badness: 0.0 }
    }

    /// The result does not depend on the order, so that threads may add in any.
    fn add(&mut self, other: Self) {
        let rank = |cases: &Self| [cases.badness, -cases.place.x, -cases.place.y];
        let worst = if rank(&other) > rank(self) { other } else { *self };
        *self = Self { amount: self.amount + other.amount, ..worst };
    }
}

/// What has been measured of a city, or of some of a world's tiles.
#[derive(Default)]
pub(crate) struct Findings {
    cases: BTreeMap<(Fault, Maker), Cases>,
    wholes: BTreeMap<Whole, f64>,
}

impl Findings {
    pub(super) fn note(&mut self, fault: Fault, maker: Maker, cases: Cases) {
        self.cases.entry((fault, maker)).and_modify(|known| known.add(cases)).or_insert(cases);
    }

    pub(super) fn measure(&mut self, whole: Whole, amount: f64) {
        *self.wholes.entry(whole).or_default() += amount;
    }

    pub(crate) fn with(mut self, other: Self) -> Self {
        other.cases.into_iter().for_each(|((fault, maker), cases)| self.note(fault, maker, cases));
        other.wholes.into_iter().for_each(|(whole, amount)| self.measure(whole, amount));
        self
    }

    /// A fault that passes its limit only because of the user's own roads and changes is a warning.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let mut faults = Vec::from_iter(self.cases.keys().map(|(fault, _)| *fault));
        faults.dedup();
        faults.into_iter().filter_map(|fault| self.problem(fault)).collect()
    }

    fn problem(&self, fault: Fault) -> Option<Problem> {
        let [generated, drawn] =
            [Maker::Generator, Maker::User].map(|maker| self.cases.get(&(fault, maker)));
        let figure = |cases: Option<&Cases>| {
            let amount = cases.map_or(0.0, |cases| cases.amount);
            let whole =
                fault.share_of.map(|whole| self.wholes.get(&whole).unwrap_or(&0.0).max(1.0));
            whole.map_or(amount, |whole| 100.0 * amount / whole)
        };
        let total = figure(generated) + figure(drawn);
        let message = format!("{} {}", (total * 1000.0).ceil() / 1000.0, fault.words);
        if figure(generated) > fault.allowed.into() {
            Some(Problem::new(fault.code, message).near(generated?.place))
        } else if total > fault.allowed.into() {
            let problem =
                Problem::new(fault.code, format!("{message}, where you drew or changed it"));
            Some(problem.near(drawn?.place).into_warning())
        } else {
            None
        }
    }
}
