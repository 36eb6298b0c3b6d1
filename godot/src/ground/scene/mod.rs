//! The static shapes of a scene, as the core's [`ShapeSource`].
//!
//! Everything is read from the physics server, so it does not matter which node or script made a
//! body. `search` finds the bodies over an area, `body` follows one of them, `geometry` reads the data of
//! one shape, and `jolt` knows where that engine departs from what it was given.

mod body;
mod geometry;
mod jolt;
mod search;

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Instant;

use godot::classes::{PhysicsDirectSpaceState3D, PhysicsServer3D, World3D};
use godot::prelude::*;
use groundwork_core::geometry::Shape;
use groundwork_core::ground::{Area, Body, Progress, ShapeSource};
use rustc_hash::FxHashMap;

use self::body::KnownBody;
use self::geometry::Geometry;
use self::search::{Probes, Search};
use super::rays::Rays;

/// Things by their `Rid`, each for as long as something else holds it.
struct Registry<T> {
    all: FxHashMap<Rid, Weak<RefCell<T>>>,
    prune_at: usize,
}

impl<T> Registry<T> {
    fn new() -> Self {
        Self { all: FxHashMap::default(), prune_at: 0 }
    }

    fn get(&self, rid: Rid) -> Option<Rc<RefCell<T>>> {
        self.all.get(&rid)?.upgrade()
    }

    fn get_or_add(&mut self, rid: Rid, make: impl FnOnce() -> T) -> Rc<RefCell<T>> {
        self.get(rid).unwrap_or_else(|| {
            if self.all.len() >= self.prune_at {
                self.all.retain(|_, held| held.strong_count() > 0);
                self.prune_at = 2 * self.all.len() + 64;
            }
            let made = Rc::new(RefCell::new(make()));
            self.all.insert(rid, Rc::downgrade(&made));
            made
        })
    }
}

/// One world's physics, and what is known of it.
pub struct Physics {
    server: Gd<PhysicsServer3D>,
    space: Rid,
    state: Gd<PhysicsDirectSpaceState3D>,
    is_jolt: bool,
    probes: Probes,
    /// Its own, because the core holds the ground's while it reads.
    rays: Rays,
    bodies: Registry<KnownBody>,
    geometries: Registry<Geometry>,
    /// The number of this tick. Nothing is looked at twice in one.
    now: u64,
    /// Nothing that was seen before this tick is trusted.
    distrusted_at: u64,
    revisions: u64,
    /// Why each unreadable collider is so, until the user has been told.
    complaints: FxHashMap<u64, &'static str>,
}

impl Physics {
    /// Whether what was seen on a tick still stands, if it may rest for so many ticks.
    fn is_resting(&self, seen_at: u64, rest: u32) -> bool {
        seen_at >= self.distrusted_at && self.now < seen_at + u64::from(rest)
    }

    fn next_revision(&mut self) -> u64 {
        self.revisions += 1;
        self.revisions
    }
}

pub struct Scene {
    physics: Physics,
    /// The searches that together cover each of the core's blocks, by its least corner.
    blocks: FxHashMap<[u64; 2], Vec<Search>>,
}

impl Scene {
    /// `None` while the physics cannot be asked.
    pub fn new(world: &Gd<World3D>, rays: &Rays) -> Option<Self> {
        let state = rays.are_available().then(|| world.get_direct_space_state())??;
        let physics = Physics {
            server: PhysicsServer3D::singleton(),
            space: world.get_space(),
            is_jolt: jolt::runs(&state),
            state,
            probes: Probes::new(),
            rays: rays.clone(),
            bodies: Registry::new(),
            geometries: Registry::new(),
            now: 1,
            distrusted_at: 0,
            revisions: 0,
            complaints: FxHashMap::default(),
        };
        Some(Self { physics, blocks: FxHashMap::default() })
    }

    /// Lets everything be looked at again.
    pub fn tick(&mut self, rays: &Rays) {
        self.physics.now += 1;
        self.physics.rays.settings = rays.settings.clone();
    }

    /// Where a body that has just entered the tree lies, if it can be ground.
    pub fn area_of_new(&mut self, rid: Rid, deadline: Instant) -> Option<Area> {
        let mut body = KnownBody::new(rid);
        body.look(deadline, &mut self.physics);
        body.area()
    }

    /// Where a body lay when it was last read.
    pub fn area_of_known(&self, rid: Rid) -> Option<Area> {
        self.physics.bodies.get(rid)?.borrow().area()
    }

    /// The same for all the bodies of a node that makes its own.
    pub fn area_owned_by(&self, owner: InstanceId) -> Option<Area> {
        let known = self.physics.bodies.all.values().filter_map(Weak::upgrade);
        let owned = known.filter(|body| body.borrow().owner == Some(owner));
        owned.filter_map(|body| body.borrow().area()).reduce(Area::union)
    }

    /// Why a collider could not be read, and what the user can do about it.
    pub fn take_complaint(&mut self, collider: u64) -> Option<&'static str> {
        self.physics.complaints.remove(&collider)
    }
}

impl ShapeSource for Scene {
    fn list(&mut self, area: &Area, deadline: Instant, bodies: &mut Vec<Body>) -> Progress {
        let searches = self.blocks.entry(key_of(area)).or_insert_with(|| vec![Search::new(*area)]);
        let mut at = 0;
        while let Some(search) = searches.get_mut(at) {
            if search.survey(deadline, &mut self.physics) == Progress::Later {
                return Progress::Later;
            }
            if search.is_crowded() {
                let quarters = searches.swap_remove(at).quarters();
                searches.extend(quarters);
            } else {
                at += 1;
            }
        }
        bodies.extend(searches.iter_mut().flat_map(Search::end_survey));
        bodies.sort_unstable_by_key(|body| body.id);
        bodies.dedup();
        Progress::Done
    }

    fn read(&mut self, body: u64, area: &Area, shapes: &mut Vec<Shape>) -> Progress {
        if let Some(body) = self.physics.bodies.get(Rid::new(body)) {
            shapes.extend(body.borrow().shapes_over(area, &self.physics));
        }
        Progress::Done
    }

    fn has_changed(&mut self, area: &Area) -> bool {
        let Some(searches) = self.blocks.get_mut(&key_of(area)) else { return true };
        searches.iter_mut().any(|search| search.has_changed(&mut self.physics))
    }

    fn distrust(&mut self) {
        self.physics.distrusted_at = self.physics.now;
        self.blocks.values_mut().flatten().for_each(Search::restart_survey);
    }

    fn release(&mut self, area: &Area) {
        self.blocks.remove(&key_of(area));
    }
}

fn key_of(area: &Area) -> [u64; 2] {
    [area.min_x, area.min_z].map(f64::to_bits)
}
