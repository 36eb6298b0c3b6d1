//! Setups that will not do what was meant.

use godot::prelude::*;
use groundwork_core::InvalidValue;

use super::node::SceneGround;
use super::readers;

/// The warning for a node that shares its world with another `SceneGround`.
pub fn rival(this: &Gd<SceneGround>) -> Option<String> {
    let world_of = |node: &Gd<SceneGround>| node.get_viewport()?.find_world_3d();
    let others = readers::nodes().into_iter().filter(|&id| id != this.instance_id());
    let rival = others
        .filter_map(|id| Gd::try_from_instance_id(id).ok())
        .find(|other| world_of(other) == world_of(this))?;
    Some(format!(
        "\"{}\" and \"{}\" are two providers of the same ground, and each keeps its own cache: remove one",
        this.get_name(),
        rival.get_name()
    ))
}

/// The warning for a collider whose shapes cannot be read.
pub fn unreadable(collider: u64, cause: &str) -> String {
    let owner = InstanceId::try_from_i64(collider as i64)
        .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
    let path =
        owner.filter(|node| node.is_inside_tree()).map(|node| format!("\"{}\"", node.get_path()));
    let name = path.unwrap_or_else(|| "a body with no node".into());
    format!("queries over {name} cast rays, which is slower, because {cause}")
}

pub fn for_editor(node: &SceneGround) -> PackedStringArray {
    let this = node.to_gd();
    let settings = node.ground.lock().settings().clone();
    let mut warnings = Vec::from_iter(rival(&this));
    if settings.collision_mask == 0 {
        warnings.push("collision_mask is empty, so nothing can be ground".into());
    }
    if !node.ground.lock().inside(settings.spawn) {
        warnings.push("spawn lies outside bounds".into());
    }
    for path in node.focus.lost(&this) {
        warnings.push(format!("the focus \"{path}\" is not a Node3D in this scene"));
    }
    warnings.iter().map(GString::from).collect()
}

pub fn report<T>(result: Result<T, InvalidValue>) -> Option<T> {
    result.inspect_err(|error| godot_error!("SceneGround: {error}")).ok()
}
