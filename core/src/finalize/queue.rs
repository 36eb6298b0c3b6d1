//! Spreads finalization over ticks.

use std::collections::VecDeque;

use crate::InvalidValue;
use crate::error::check_range;

/// Holds whatever a loader needs to finalize a scene, and lets a few through each tick.
#[derive(Clone, Debug)]
pub struct Queue<T> {
    waiting: VecDeque<T>,
    per_tick: u32,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), per_tick: 1 }
    }
}

impl<T> Queue<T> {
    /// How many items a tick lets through. It starts at 1.
    pub fn per_tick(&self) -> u32 {
        self.per_tick
    }

    /// Sets how many items a tick lets through: 1 to 65,536.
    pub fn set_per_tick(&mut self, per_tick: u32) -> Result<(), InvalidValue> {
        check_range("per_tick", per_tick, 1..=65_536)?;
        self.per_tick = per_tick;
        Ok(())
    }

    /// How many items wait.
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Whether none wait.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The items that wait, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.waiting.iter()
    }

    /// Adds an item at the back.
    pub fn push(&mut self, item: T) {
        self.waiting.push_back(item);
    }

    /// Takes the oldest items that are ready. One that is still loading holds nobody up.
    pub fn tick(&mut self, mut is_ready: impl FnMut(&T) -> bool) -> Vec<T> {
        let mut taken = Vec::new();
        let mut index = 0;
        while taken.len() < self.per_tick as usize && index < self.waiting.len() {
            if is_ready(&self.waiting[index]) {
                taken.extend(self.waiting.remove(index));
            } else {
                index += 1;
            }
        }
        taken
    }

    /// Takes every item, for a loader that is shutting down.
    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        self.waiting.drain(..)
    }
}
