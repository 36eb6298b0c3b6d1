//! What a [`Ground`](super::Ground) reports, for the host to drain after a call.

use std::collections::VecDeque;

use super::Area;
use super::world::Bounds;

/// Events kept for a host that does not drain them. The oldest make way.
const MAX_EVENTS: usize = 1024;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The service has started. It is the first event, and comes once.
    Ready(Bounds),
    /// Cached heights were dropped.
    Changed {
        /// Why.
        reason: ChangeReason,
        /// Where, or `None` for everywhere.
        area: Option<Area>,
        /// How many tiles went.
        tiles: usize,
    },
    /// The settings do not suit the scene. The text says what to change.
    Warning(String),
}

/// Why cached heights were dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeReason {
    /// A watched collider came, went or moved.
    Colliders,
    /// The scene changed.
    SceneEntered,
    /// `invalidate` was called.
    Invalidate,
    /// A setting that heights depend on changed.
    Settings,
    /// One of the `invalidate_on` topics was published.
    Topic(String),
}

impl ChangeReason {
    /// The reason as every host spells it.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Colliders => "colliders",
            Self::SceneEntered => "engine.scene.entered",
            Self::Invalidate => "invalidate",
            Self::Settings => "settings",
            Self::Topic(topic) => topic,
        }
    }
}

#[derive(Default)]
pub(super) struct Events(VecDeque<Event>);

impl Events {
    pub fn push(&mut self, event: Event) {
        if self.0.len() == MAX_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    /// Reports a collider change. Those that follow one another undrained become one event.
    pub fn push_collider_change(&mut self, changed: Area, dropped: usize) {
        if let Some(Event::Changed { reason: ChangeReason::Colliders, area: Some(area), tiles }) =
            self.0.back_mut()
        {
            *area = area.union(changed);
            *tiles += dropped;
        } else {
            self.push(Event::Changed {
                reason: ChangeReason::Colliders,
                area: Some(changed),
                tiles: dropped,
            });
        }
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.0.pop_front()
    }
}
