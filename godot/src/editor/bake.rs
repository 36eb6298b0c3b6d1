//! Replaces the selected generators with plain nodes.

use godot::classes::{EditorInterface, EditorSelection, EditorUndoRedoManager};
use godot::prelude::*;

use crate::city::GroundworkCity;
use crate::generator::{Answers, Generator};
use crate::scan::GroundworkScan;
use crate::site::GroundworkSite;

pub const TITLE: &str = "Bake to Plain Nodes";
const CLASSES: [&str; 3] = ["GroundworkSite", "GroundworkCity", "GroundworkScan"];

/// Returns what could not be done.
pub fn run(
    mut selection: Gd<EditorSelection>,
    mut history: Gd<EditorUndoRedoManager>,
) -> Vec<String> {
    let selected = selection.get_selected_nodes();
    let is_generator = |node: &Gd<Node>| CLASSES.iter().any(|&class| node.is_class(class));
    let generators = Vec::from_iter(selected.iter_shared().filter(is_generator));
    let scene = EditorInterface::singleton().get_edited_scene_root();
    let Some(scene) = scene.filter(|_| !generators.is_empty()) else {
        return vec![
            "select a GroundworkSite, a GroundworkCity or a GroundworkScan to bake".into(),
        ];
    };
    selection.clear();
    let refusal = |node: Gd<Node>| {
        let replaced = match_class! { node.clone(),
            site @ GroundworkSite => replace(&site, &scene, &mut history, &selection),
            scan @ GroundworkScan => replace(&scan, &scene, &mut history, &selection),
            city => replace(&city.cast::<GroundworkCity>(), &scene, &mut history, &selection),
        };
        Some(format!("cannot bake \"{}\": {}", node.get_name(), replaced.err()?))
    };
    generators.into_iter().filter_map(refusal).collect()
}

fn replace(
    generator: &Gd<impl Generator>,
    scene: &Gd<Node>,
    history: &mut Gd<EditorUndoRedoManager>,
    selection: &Gd<EditorSelection>,
) -> Result<(), &'static str> {
    let old = generator.clone().upcast::<Node3D>().upcast::<Node>();
    let parent = old.get_parent().filter(|_| old != *scene);
    let parent = parent.ok_or("it is the scene's root; put it under a Node3D")?;
    if old.get_owner().as_ref() != Some(scene) || !old.get_scene_file_path().is_empty() {
        return Err("it belongs to another scene; bake it there");
    }
    if generator.bind().building().is_at_work() || generator.bind().building().error().is_some() {
        return Err("it has not been built");
    }
    let mut baked = generator.bind().baked().ok_or("it has not been built")?;
    baked.set_visible(generator.bind().base().is_visible());
    baked.set_unique_name_in_owner(old.is_unique_name_in_owner());
    for group in old.get_groups().iter_shared().filter(|group| !group.begins_with("_")) {
        baked.add_to_group_ex(&group).persistent(true).done();
    }
    let new = baked.upcast::<Node>();

    let descendants =
        |node: &Gd<Node>| Vec::from_iter(node.find_children_ex("*").done().iter_shared());
    // What lies inside a copy of a kit's scene belongs to that copy.
    let mut made = descendants(&new);
    made.retain(|node| node.get_owner().as_ref() == Some(&new));
    let mut users_nodes = descendants(&old);
    users_nodes.retain(|node| node.get_owner().as_ref() == Some(scene));
    let swap =
        Swap { parent, index: old.get_index(), children: old.get_children(), scene, selection };

    history.create_action_ex(TITLE).custom_context(scene).done();
    for (target, method, arguments) in swap.calls(&old, &new, &[made, users_nodes.clone()].concat())
    {
        history.add_do_method(&target, method, &arguments);
    }
    for (target, method, arguments) in swap.calls(&new, &old, &users_nodes) {
        history.add_undo_method(&target, method, &arguments);
    }
    history.add_do_reference(&new);
    history.add_undo_reference(&old);
    history.commit_action();
    Ok(())
}

type Call = (Gd<Object>, &'static str, Vec<Variant>);

/// Puts one node in another's place, and hands over the children that the user gave it.
struct Swap<'a> {
    parent: Gd<Node>,
    index: i32,
    children: Array<Gd<Node>>,
    scene: &'a Gd<Node>,
    selection: &'a Gd<EditorSelection>,
}

impl Swap<'_> {
    /// Leaving the tree costs nodes their owner, so those in `saved` are given it again.
    fn calls(&self, from: &Gd<Node>, to: &Gd<Node>, saved: &[Gd<Node>]) -> Vec<Call> {
        let call = |target: &Gd<Node>, method, node: &Gd<Node>| -> Call {
            (target.clone().upcast(), method, vec![node.to_variant()])
        };
        let mut calls = vec![call(&self.parent, "remove_child", from)];
        for child in self.children.iter_shared() {
            calls.extend([call(from, "remove_child", &child), call(to, "add_child", &child)]);
        }
        calls.push(call(&self.parent, "add_child", to));
        let place = vec![to.to_variant(), self.index.to_variant()];
        calls.push((self.parent.clone().upcast(), "move_child", place));
        calls.extend([to].into_iter().chain(saved).map(|node| call(node, "set_owner", self.scene)));
        calls.push((self.selection.clone().upcast(), "add_node", vec![to.to_variant()]));
        calls
    }
}
