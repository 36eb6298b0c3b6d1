//! The `AnimatedSceneCache` class.

use godot::prelude::*;
use groundwork_core::finalize::{PrototypeCache, Remembered};

use super::nodes::{is_detached, live_node, release};
use crate::convert::count;

/// By id, since a user may free a prototype behind the cache's back.
type Prototypes = PrototypeCache<String, InstanceId>;

#[derive(GodotClass)]
#[class(init, tool)]
pub struct AnimatedSceneCache {
    #[var(get, set)]
    capacity: PhantomVar<i64>,
    prototypes: Prototypes,
    base: Base<RefCounted>,
}

#[godot_api]
impl AnimatedSceneCache {
    #[func]
    fn store(&mut self, key: GString, prototype: Variant) {
        let root =
            live_node(&prototype).filter(|root| root.is_class("Node3D") && is_detached(root));
        if root.is_none() && !prototype.is_nil() {
            return godot_error!(
                "AnimatedSceneCache: a prototype must be null or a live Node3D with no parent"
            );
        }
        self.evicting(|cache, free| {
            cache.store(key.to_string(), root.map(|root| root.instance_id()), free)
        });
    }

    #[func]
    fn prototype(&mut self, key: GString) -> Option<Gd<Node3D>> {
        match self.prototypes.get(&key.to_string()) {
            Remembered::Animated(&id) => Gd::try_from_instance_id(id).ok(),
            Remembered::Static | Remembered::Unknown => None,
        }
    }

    #[func]
    fn is_static(&mut self, key: GString) -> bool {
        self.prototypes.get(&key.to_string()) == Remembered::Static
    }

    #[func]
    fn size(&self) -> i64 {
        self.prototypes.prototype_count() as i64
    }

    #[func]
    fn clear(&mut self) {
        self.evicting(|cache, free| cache.clear(free));
    }

    #[func]
    fn get_capacity(&self) -> i64 {
        self.prototypes.capacity().into()
    }

    #[func]
    fn set_capacity(&mut self, value: i64) {
        if let Err(error) = count("capacity", value)
            .and_then(|value| self.evicting(|cache, free| cache.set_capacity(value, free)))
        {
            godot_error!("AnimatedSceneCache: {error}");
        }
    }
}

impl AnimatedSceneCache {
    /// Frees what `change` lets go of afterwards, so that a prototype's script may call the cache.
    fn evicting<T>(
        &mut self,
        change: impl FnOnce(&mut Prototypes, &mut dyn FnMut(InstanceId)) -> T,
    ) -> T {
        let mut evicted = Vec::new();
        let result = change(&mut self.prototypes, &mut |prototype| evicted.push(prototype));
        let _unborrowed = self.base_mut();
        evicted.into_iter().for_each(free);
        result
    }
}

impl Drop for AnimatedSceneCache {
    fn drop(&mut self) {
        self.prototypes.clear(free);
    }
}

fn free(prototype: InstanceId) {
    if let Ok(root) = Gd::try_from_instance_id(prototype) {
        release(root);
    }
}
