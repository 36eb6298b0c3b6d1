//! Remembers the outcome for each scene, within a bound.

use std::borrow::Borrow;
use std::hash::Hash;
use std::num::NonZeroUsize;

use lru::LruCache;

use crate::InvalidValue;
use crate::error::check_range;

/// A static scene costs only its key, so many more of them are remembered than prototypes.
const STATIC_SCENES: NonZeroUsize = NonZeroUsize::new(65_536).unwrap();

/// What is known of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remembered<N> {
    /// Nothing: load it.
    Unknown,
    /// It has no animation: do not load it again.
    Static,
    /// Its prototype, which the cache still owns.
    Animated(N),
}

/// Owns the most recently used prototypes. Each call that lets some go passes them to `free`; call
/// [`clear`](Self::clear) before dropping it.
pub struct PrototypeCache<K, N> {
    prototypes: LruCache<K, N>,
    statics: LruCache<K, ()>,
    capacity: u32,
}

impl<K: Hash + Eq, N> Default for PrototypeCache<K, N> {
    fn default() -> Self {
        Self {
            prototypes: LruCache::unbounded(),
            statics: LruCache::sparse(STATIC_SCENES),
            capacity: 64,
        }
    }
}

impl<K: Hash + Eq, N: PartialEq> PrototypeCache<K, N> {
    /// How many prototypes are kept. It starts at 64.
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// Sets how many prototypes are kept: 1 to 65,536.
    pub fn set_capacity(&mut self, capacity: u32, free: impl FnMut(N)) -> Result<(), InvalidValue> {
        check_range("capacity", capacity, 1..=65_536)?;
        self.capacity = capacity;
        self.trim(capacity, free);
        Ok(())
    }

    /// How many prototypes are held.
    pub fn prototype_count(&self) -> usize {
        self.prototypes.len()
    }

    /// Looks a scene up, which counts as using it.
    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Remembered<&N>
    where
        K: Borrow<Q>,
    {
        match self.prototypes.get(key) {
            Some(prototype) => Remembered::Animated(prototype),
            None if self.statics.promote(key) => Remembered::Static,
            None => Remembered::Unknown,
        }
    }

    /// Takes ownership of a scene's prototype, or with `None` remembers that the scene is static.
    /// A prototype that another key held moves to this one.
    pub fn store(&mut self, key: K, prototype: Option<N>, mut free: impl FnMut(N)) {
        self.statics.pop(&key);
        self.prototypes.retain(|_, held| Some(&*held) != prototype.as_ref());
        if let Some(before) = self.prototypes.pop(&key) {
            free(before);
        }
        match prototype {
            Some(prototype) => _ = self.prototypes.put(key, prototype),
            None => _ = self.statics.put(key, ()),
        }
        self.trim(self.capacity, free);
    }

    /// Forgets everything.
    pub fn clear(&mut self, free: impl FnMut(N)) {
        self.statics.clear();
        self.trim(0, free);
    }

    fn trim(&mut self, count: u32, mut free: impl FnMut(N)) {
        while self.prototypes.len() > count as usize
            && let Some((_, prototype)) = self.prototypes.pop_lru()
        {
            free(prototype);
        }
    }
}
