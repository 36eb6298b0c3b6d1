//! Rests the selected nodes on the lowest ground under their footprints, so that no corner hangs.

use godot::classes::{
    EditorSelection, EditorUndoRedoManager, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::footprint::Footprint;
use crate::ground::is_static;

pub const TITLE: &str = "Snap to Ground";

/// How far below or above a node the ground may be.
const REACH: f32 = 2000.0;

/// Rays start this far above a node, so that one with no height finds the ground that it lies on.
const CLEARANCE: f32 = 0.05;

/// Returns what could not be done.
pub fn run(selection: &Gd<EditorSelection>, mut history: Gd<EditorUndoRedoManager>) -> Vec<String> {
    let selected = selection.clone().get_transformable_selected_nodes();
    let nodes: Vec<Gd<Node3D>> =
        selected.iter_shared().filter_map(|node| node.try_cast().ok()).collect();
    let Some(mut probe) = StaticRay::among(&nodes) else {
        return vec!["select the 3D nodes to snap to the ground".into()];
    };
    let mut moves = Vec::new();
    let mut refusals = Vec::new();
    for node in nodes {
        let footprint = Footprint::of(&node);
        // From its own top first, so that it stays under a bridge; from the sky if it is buried.
        match [CLEARANCE, REACH].into_iter().find_map(|lift| probe.lowest(&footprint, lift)) {
            Some(y) => moves.push((node, y - footprint.bottom())),
            None => refusals.push(format!("there is no ground under \"{}\"", node.get_name())),
        }
    }
    if !moves.is_empty() {
        history.create_action(TITLE);
        for (node, rise) in moves {
            let rested = node.get_global_position() + Vector3::UP * rise;
            history.add_do_property(&node, "global_position", &rested.to_variant());
            history.add_undo_property(&node, "position", &node.get_position().to_variant());
        }
        history.commit_action();
    }
    refusals
}

/// Casts through whatever is selected or can move.
struct StaticRay {
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
    selected: FxHashSet<InstanceId>,
}

impl StaticRay {
    fn among(nodes: &[Gd<Node3D>]) -> Option<Self> {
        Some(Self {
            space: nodes.first()?.get_world_3d()?.get_direct_space_state()?,
            query: PhysicsRayQueryParameters3D::new_gd(),
            selected: nodes.iter().map(Gd::instance_id).collect(),
        })
    }

    fn lowest(&mut self, footprint: &Footprint, lift: f32) -> Option<f32> {
        let heights =
            footprint.samples().filter_map(|top| self.ground_under(top + Vector3::UP * lift));
        heights.reduce(f32::min)
    }

    fn ground_under(&mut self, from: Vector3) -> Option<f32> {
        self.query.set_from(from);
        self.query.set_to(from + Vector3::DOWN * REACH);
        self.query.set_hit_back_faces(false);
        loop {
            let hit = self.space.intersect_ray(&self.query);
            let body: Rid = hit.get("rid")?.to();
            let owner = hit.get("collider")?.try_to::<Gd<Node>>().ok();
            let is_soft = owner.as_ref().is_some_and(|owner| owner.is_class("SoftBody3D"));
            let is_selected = std::iter::successors(owner, |node| node.get_parent())
                .any(|node| self.selected.contains(&node.instance_id()));
            if !is_selected && !is_soft && is_static(body) {
                return Some(hit.get("position")?.to::<Vector3>().y);
            }
            let mut excluded = self.query.get_exclude();
            excluded.push(body);
            self.query.set_exclude(&excluded);
        }
    }
}
