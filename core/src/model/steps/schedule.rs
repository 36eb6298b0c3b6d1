//! Which group of objects a host makes, shows or destroys next.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::DVec3;

use super::pace::{Pace, Work};

/// The `tile` of the group that draws a world's far land. Users are not told of it.
pub const HORIZON: [i32; 2] = [i32::MAX; 2];

/// The objects of one level or one tile, under one parent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// No other group of the schedule ever has it.
    pub id: u64,
    /// Its tile's coordinates, or zeros for a level.
    pub tile: [i32; 2],
    /// Where its parent stands.
    pub position: DVec3,
    /// Whether it has colliders. A far tile has none.
    pub is_solid: bool,
}

/// What a host must do to a [`Group`]. `S` is a [`Step`](super::Step), or the host's own form of one.
#[derive(Clone, Debug, PartialEq)]
pub enum Action<S> {
    /// Take this step.
    Build(S),
    /// It is whole: draw it, and tell the user.
    Show,
    /// Put its parent at its new position.
    Move,
    /// Stop drawing it. If `is_gone`, nothing takes its place, so tell the user.
    Hide {
        /// Whether its tile stood and now does not.
        is_gone: bool,
    },
    /// Destroy its newest object, if it has one left.
    DestroyOne,
    /// Destroy all that is left of it, with its parent.
    Close,
    /// Its tile could not be made, for this reason. It has no objects.
    Fail(String),
}

/// A group that has been opened, and the steps taken in it.
#[derive(Clone, Copy)]
struct Made {
    group: Group,
    steps: usize,
}

struct Unfinished<S> {
    made: Made,
    steps: VecDeque<S>,
    is_level: bool,
}

/// Hands a host its work, a frame's worth at a time. What stands stays until its successor is whole.
pub struct Schedule<S> {
    /// The next to work on comes first.
    unfinished: VecDeque<Unfinished<S>>,
    standing: BTreeMap<[i32; 2], Made>,
    unwanted: VecDeque<Made>,
    /// Given out first, whatever the budget.
    urgent: VecDeque<(Group, Action<S>)>,
    origin: DVec3,
    last_id: u64,
    pace: Pace,
}

impl<S> Default for Schedule<S> {
    fn default() -> Self {
        Self {
            unfinished: VecDeque::new(),
            standing: BTreeMap::new(),
            unwanted: VecDeque::new(),
            urgent: VecDeque::new(),
            origin: DVec3::ZERO,
            last_id: 0,
            pace: Pace::default(),
        }
    }
}

impl<S> Schedule<S> {
    /// Starts on a level, in place of any that is unfinished. The old level is closed in the frame in
    /// which this one is whole, since its colliders would otherwise stand in the new one.
    /// Returns the new group's id.
    pub fn show(&mut self, steps: Vec<S>) -> u64 {
        self.cancel();
        self.add(Group { is_solid: true, ..Group::default() }, steps, true);
        self.last_id
    }

    /// Closes every group that is unfinished.
    pub fn cancel(&mut self) {
        let opened = self.unfinished.drain(..).filter(|each| each.made.steps > 0);
        self.urgent.extend(opened.map(|each| (each.made.group, Action::Close)));
    }

    /// Lets every group go, object by object.
    pub fn clear(&mut self) {
        let unfinished = self.unfinished.iter().map(|each| each.made.group.tile);
        let tiles = Vec::from_iter(self.standing.keys().copied().chain(unfinished));
        tiles.into_iter().for_each(|tile| self.remove(tile));
    }

    /// Lets one tile's groups go, object by object.
    pub fn remove(&mut self, tile: [i32; 2]) {
        self.abandon_unfinished(tile);
        if let Some(old) = self.standing.remove(&tile) {
            self.discard(old, true);
        }
    }

    /// Says which point lies at the host's zero. If that has changed, every group is moved.
    pub fn set_origin(&mut self, origin: DVec3) {
        if std::mem::replace(&mut self.origin, origin) != origin {
            let opened =
                self.unfinished.iter().map(|each| &each.made).filter(|made| made.steps > 0);
            let all = self.standing.values().chain(opened).chain(&self.unwanted);
            all.for_each(|made| self.urgent.push_front((made.group, Action::Move)));
        }
    }

    /// Starts a frame that may spend `budget` on its actions.
    pub fn begin_frame(&mut self, budget: Duration) {
        self.pace.begin_frame(budget);
    }

    /// The next thing to do, or `None` when the frame's time or the work has run out. Between frames it
    /// gives only what cannot wait.
    pub fn next_action(&mut self) -> Option<(Group, Action<S>)> {
        if self.urgent.is_empty() {
            match self.pace.choose(!self.unfinished.is_empty(), !self.unwanted.is_empty())? {
                Work::Making => self.make(),
                Work::Destroying => self.destroy(),
            };
        }
        self.urgent.pop_front().map(|(group, action)| (self.placed(group), action))
    }

    /// The next [`Action::Move`] alone, for a host that may be in the middle of another action.
    pub fn next_move(&mut self) -> Option<Group> {
        let (group, _) = self.urgent.pop_front_if(|(_, action)| matches!(action, Action::Move))?;
        Some(self.placed(group))
    }

    /// Whether it has nothing left to give.
    pub fn is_idle(&self) -> bool {
        self.urgent.is_empty() && self.unfinished.is_empty() && self.unwanted.is_empty()
    }

    /// Whether a tile is whole and solid, and nothing is on its way to replace it.
    pub fn stands_solid(&self, tile: [i32; 2]) -> bool {
        self.standing(tile).is_some_and(|group| group.is_solid)
            && self.unfinished.iter().all(|each| each.made.group.tile != tile)
    }

    /// The group of a tile that is whole.
    pub fn standing(&self, tile: [i32; 2]) -> Option<Group> {
        self.standing.get(&tile).map(|made| self.placed(made.group))
    }

    /// The tiles that are whole.
    pub fn standing_tiles(&self) -> impl Iterator<Item = [i32; 2]> {
        self.standing.keys().copied().filter(|&tile| tile != HORIZON)
    }

    /// How many groups are not whole yet.
    pub fn unfinished_count(&self) -> usize {
        self.unfinished.len()
    }

    /// How many groups are being destroyed.
    pub fn unwanted_count(&self) -> usize {
        self.unwanted.len()
    }

    /// The share of the steps that have been taken, in the next group to be whole.
    pub fn progress(&self) -> Option<f64> {
        let Unfinished { made, steps, .. } = self.unfinished.front()?;
        Some(made.steps as f64 / (made.steps + steps.len()).max(1) as f64)
    }

    pub(crate) fn add_tile(
        &mut self,
        tile: [i32; 2],
        position: DVec3,
        is_solid: bool,
        steps: Vec<S>,
    ) {
        self.abandon_unfinished(tile);
        self.add(Group { id: 0, tile, position, is_solid }, steps, false);
    }

    pub(crate) fn fail(&mut self, tile: [i32; 2], message: String) {
        self.urgent.push_back((Group { tile, ..Group::default() }, Action::Fail(message)));
    }

    /// Orders the unfinished groups by the distance of their positions.
    pub(crate) fn prefer(&mut self, distance: impl Fn(DVec3) -> f64) {
        let rank = |each: &Unfinished<S>| distance(each.made.group.position);
        self.unfinished.make_contiguous().sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    }

    fn add(&mut self, group: Group, steps: Vec<S>, is_level: bool) {
        self.last_id += 1;
        let made = Made { group: Group { id: self.last_id, ..group }, steps: 0 };
        self.unfinished.push_back(Unfinished { made, steps: steps.into(), is_level });
    }

    fn placed(&self, group: Group) -> Group {
        Group { position: group.position - self.origin, ..group }
    }

    fn abandon_unfinished(&mut self, tile: [i32; 2]) {
        let at = self.unfinished.iter().position(|each| each.made.group.tile == tile);
        let old = at.and_then(|at| self.unfinished.remove(at));
        self.unwanted.extend(old.map(|old| old.made).filter(|made| made.steps > 0));
    }

    fn discard(&mut self, old: Made, is_gone: bool) {
        self.urgent.push_back((old.group, Action::Hide { is_gone }));
        self.unwanted.push_back(old);
    }

    fn make(&mut self) -> Option<()> {
        let next = self.unfinished.front_mut()?;
        if let Some(step) = next.steps.pop_front() {
            next.made.steps += 1;
            self.urgent.push_back((next.made.group, Action::Build(step)));
            return Some(());
        }
        let Unfinished { made, is_level, .. } = self.unfinished.pop_front()?;
        match self.standing.insert(made.group.tile, made) {
            Some(old) if is_level => self.urgent.push_back((old.group, Action::Close)),
            Some(old) => self.discard(old, false),
            None => {}
        }
        self.urgent.push_back((made.group, Action::Show));
        Some(())
    }

    fn destroy(&mut self) -> Option<()> {
        let next = self.unwanted.front_mut()?;
        let action = if next.steps > 0 { Action::DestroyOne } else { Action::Close };
        self.urgent.push_back((next.group, action));
        match next.steps.checked_sub(1) {
            Some(left) => next.steps = left,
            None => _ = self.unwanted.pop_front(),
        }
        Some(())
    }
}
