//! Carries out what the core's schedule asks for.
//!
//! Each node that enters or leaves the tree runs scripts, which may call back in. So it is shared, and
//! nothing in it is borrowed while the tree changes.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use godot::classes::node::InternalMode;
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::model::steps::{Action, Group, Schedule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::group::{GroupNodes, Style};
use super::steps::Step;
use crate::convert::{Mirror, if_alive};

/// What a user is told of a group.
pub enum Change {
    Shown(Group, Gd<Node3D>),
    Gone(Group),
    Failed(Group, String),
}

/// `T` is what a node keeps of a level, until that stands.
pub struct ScheduledNodes<T = ()> {
    pub schedule: RefCell<Schedule<Step>>,
    pub style: RefCell<Style>,
    groups: RefCell<FxHashMap<u64, GroupNodes>>,
    arriving: RefCell<Option<(u64, T)>>,
    is_changing_tree: Cell<bool>,
    /// Roots that could not leave while the tree was changing.
    leaving: RefCell<Vec<Gd<Node3D>>>,
}

impl<T> Default for ScheduledNodes<T> {
    fn default() -> Self {
        let (schedule, style, groups, arriving, is_changing_tree, leaving) = Default::default();
        Self { schedule, style, groups, arriving, is_changing_tree, leaving }
    }
}

impl<T> ScheduledNodes<T> {
    /// Starts on a level, in place of any that is not whole yet.
    pub fn show(&self, steps: Vec<Step>, level: T) {
        let id = self.schedule.borrow_mut().show(steps);
        self.arriving.replace(Some((id, level)));
    }

    /// The fingerprints of the parts of the level that stands, unless a script has freed any of it.
    pub fn standing_parts(&self) -> FxHashSet<u64> {
        let parts = |nodes: &mut GroupNodes| nodes.is_intact().then(|| nodes.parts());
        let standing = self.schedule.borrow().standing([0; 2]);
        standing.and_then(|group| self.with_nodes(group, parts)).unwrap_or_default()
    }

    /// Changes the level that stands at once, and returns its root.
    pub fn patch(&self, steps: Vec<Step>, kept: &FxHashSet<u64>) -> Option<Gd<Node3D>> {
        let group = self.schedule.borrow().standing([0; 2])?;
        let old =
            self.with_nodes(group, |nodes| nodes.is_intact().then(|| nodes.keep_parts(kept)))?;
        old.into_iter()
            .filter(Gd::is_instance_valid)
            .for_each(|node| self.change_tree(|| node.free()));
        steps.into_iter().for_each(|step| _ = self.carry_out(group, Action::Build(step), None));
        self.with_nodes(group, |nodes| nodes.finish().and(if_alive(&nodes.root)))
    }

    /// Takes away a level that is not whole yet.
    pub fn cancel(&self) {
        if self.progress().is_some() {
            self.schedule.borrow_mut().cancel();
            self.arriving.take().into_iter().for_each(|(id, _)| self.close(id));
        }
    }

    /// Takes away every level.
    pub fn clear(&self) {
        self.arriving.take();
        self.schedule.take();
        let all = Vec::from_iter(self.groups.borrow().keys().copied());
        all.into_iter().for_each(|id| self.close(id));
    }

    /// How much of a level is made, until it is whole.
    pub fn progress(&self) -> Option<f64> {
        self.schedule.borrow().progress()
    }

    /// Does a frame's work on a level, and returns it with its root once it stands.
    pub fn advance_level(
        &self,
        parent: Option<Gd<Node3D>>,
        budget: Duration,
    ) -> Option<(T, Gd<Node3D>)> {
        self.advance(parent, budget).into_iter().find_map(|change| {
            let Change::Shown(group, root) = change else { return None };
            let (_, level) = self.arriving.borrow_mut().take_if(|(id, _)| *id == group.id)?;
            Some((level, if_alive(&root)?))
        })
    }

    /// Does a frame's work. New groups go under `parent`.
    pub fn advance(&self, parent: Option<Gd<Node3D>>, budget: Duration) -> Vec<Change> {
        self.remove_freed_tiles();
        self.schedule.borrow_mut().begin_frame(budget);
        let actions = std::iter::from_fn(|| self.schedule.borrow_mut().next_action());
        actions
            .filter_map(|(group, action)| self.carry_out(group, action, parent.as_ref()))
            .collect()
    }

    /// Moves every group at once.
    pub fn set_origin(&self, origin: DVec3) {
        self.schedule.borrow_mut().set_origin(origin);
        let moves = std::iter::from_fn(|| self.schedule.borrow_mut().next_move());
        moves.for_each(|group| _ = self.carry_out(group, Action::Move, None));
    }

    pub fn set_collision_layer(&self, layer: u32) {
        if std::mem::replace(&mut self.style.borrow_mut().collision_layer, layer) != layer {
            let bodies = Vec::from_iter(self.groups.borrow().values().flat_map(GroupNodes::bodies));
            bodies.into_iter().for_each(|mut body| body.set_collision_layer(layer));
        }
    }

    /// The root of a tile that stands.
    pub fn root_of(&self, tile: [i32; 2]) -> Option<Gd<Node3D>> {
        let group = self.schedule.borrow().standing(tile)?;
        self.with_nodes(group, |nodes| if_alive(&nodes.root))
    }

    /// A script should not free a tile's node. One that has is not given the tile again unasked,
    /// since it may free that too.
    fn remove_freed_tiles(&self) {
        let mut tiles = Vec::from_iter(self.schedule.borrow().standing_tiles());
        tiles.retain(|&tile| self.style.borrow().is_for_tiles && self.root_of(tile).is_none());
        tiles.into_iter().for_each(|tile| self.schedule.borrow_mut().remove(tile));
    }

    fn carry_out(
        &self,
        group: Group,
        action: Action<Step>,
        parent: Option<&Gd<Node3D>>,
    ) -> Option<Change> {
        match action {
            Action::Build(Step::Open) => {
                let nodes = GroupNodes::new(group.position.mirrored(), &self.style.borrow());
                let root = nodes.root.clone();
                self.groups.borrow_mut().insert(group.id, nodes);
                // Internal and without an owner, the nodes are neither saved nor duplicated.
                let mut parent = if_alive(parent?)?;
                self.change_tree(|| {
                    parent.add_child_ex(&root).internal(InternalMode::FRONT).done()
                });
            }
            Action::Build(step) => {
                if !self.with_nodes(group, |nodes| Some(nodes.is_intact()))? {
                    self.schedule.borrow_mut().remove(group.tile);
                    return None;
                }
                let [mut branch, node] = self
                    .with_nodes(group, |nodes| nodes.build(step, &mut self.style.borrow_mut()))?;
                self.change_tree(|| branch.add_child(&node));
            }
            Action::Show => {
                self.with_nodes(group, GroupNodes::finish)?.show();
                return self
                    .with_nodes(group, |nodes| Some(Change::Shown(group, nodes.root.clone())));
            }
            Action::Move => {
                self.with_nodes(group, |nodes| if_alive(&nodes.root))?
                    .set_position(group.position.mirrored());
                // Godot would not tell the physics until the frame ends.
                let bodies = self.with_nodes(group, |nodes| Some(nodes.bodies()))?.into_iter();
                bodies
                    .filter(|body| body.is_inside_tree())
                    .for_each(|mut body| body.force_update_transform());
            }
            Action::Hide { is_gone } => {
                self.with_nodes(group, GroupNodes::finish)
                    .iter_mut()
                    .for_each(|drawn| drawn.hide());
                return is_gone.then_some(Change::Gone(group));
            }
            Action::DestroyOne => {
                let node = self.with_nodes(group, |nodes| nodes.newest_node())?;
                self.change_tree(|| node.free());
            }
            Action::Close => self.close(group.id),
            Action::Fail(message) => return Some(Change::Failed(group, message)),
        }
        None
    }

    fn with_nodes<R>(
        &self,
        group: Group,
        work: impl FnOnce(&mut GroupNodes) -> Option<R>,
    ) -> Option<R> {
        work(self.groups.borrow_mut().get_mut(&group.id)?)
    }

    fn close(&self, id: u64) {
        self.leaving
            .borrow_mut()
            .extend(self.groups.borrow_mut().remove(&id).map(|nodes| nodes.root));
        self.change_tree(|| ());
    }

    /// Makes a change, and then takes out the roots that were closed meanwhile.
    fn change_tree(&self, change: impl FnOnce()) {
        let was_changing = self.is_changing_tree.replace(true);
        change();
        let leaving = std::iter::from_fn(|| self.leaving.borrow_mut().pop_if(|_| !was_changing));
        for mut root in leaving.filter(Gd::is_instance_valid) {
            root.queue_free();
            root.get_parent().iter_mut().for_each(|parent| parent.remove_child(&root));
        }
        self.is_changing_tree.set(was_changing);
    }
}
