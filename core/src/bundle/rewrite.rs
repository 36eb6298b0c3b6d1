//! Keeps what a user added to a manifest when its bundle is written again.

use glam::DVec2;
use serde_json::{Map, Value};

/// The member by which the entries of each list are told apart.
const IDENTITIES: [(&str, &str); 5] = [
    ("spawnPoints", "id"),
    ("seatAnchors", "id"),
    ("mediaSurfaces", "surfaceId"),
    ("materialOverrides", "match"),
    ("attributions", "title"),
];

/// Every member and list entry of both. Where both have a value, the new one is taken, except under
/// the members for which `prefers_old` is true.
pub(super) fn merge(
    mut old: Map<String, Value>,
    new: Map<String, Value>,
    prefers_old: &dyn Fn(&str) -> bool,
) -> Map<String, Value> {
    for (name, value) in new {
        let merged = match old.remove(&name) {
            Some(earlier) => merge_member(&name, earlier, value, prefers_old(&name)),
            None => value,
        };
        old.insert(name, merged);
    }
    old
}

fn merge_member(name: &str, old: Value, new: Value, prefers_old: bool) -> Value {
    let identity = IDENTITIES.iter().find(|(list, _)| *list == name).map(|(_, member)| *member);
    match (old, new, identity) {
        (Value::Object(old), Value::Object(new), _) => merge(old, new, &|_| prefers_old).into(),
        (Value::Array(mut entries), Value::Array(new), Some(identity)) => {
            let mut added = Vec::new();
            for entry in new {
                match entries.iter_mut().find(|old| old[identity] == entry[identity]) {
                    Some(old) => *old = merge_member("", old.take(), entry, prefers_old),
                    None => added.push(entry),
                }
            }
            // The first spawn and the first matching override are the ones that count.
            let lists = if prefers_old { [entries, added] } else { [added, entries] };
            lists.concat().into()
        }
        (old, _, _) if prefers_old => old,
        (_, new, _) => new,
    }
}

/// How far a bundle's model lies from where it was made, along x and z.
pub(super) fn model_offset(manifest: &Map<String, Value>) -> DVec2 {
    let along = |axis: &str| manifest.get("modelOffset").and_then(|offset| offset[axis].as_f64());
    DVec2::new(along("x").unwrap_or(0.0), along("z").unwrap_or(0.0))
}

/// Moves every spawn, seat and media surface.
pub(super) fn move_places(manifest: &mut Map<String, Value>, by: DVec2) {
    let lists = manifest.iter_mut().filter_map(|(name, value)| match &**name {
        "spawnPoints" | "mediaSurfaces" => value.as_array_mut(),
        "anchors" => value.get_mut("seatAnchors")?.as_array_mut(),
        _ => None,
    });
    let members = lists.flatten().filter_map(Value::as_object_mut).flatten();
    for (_, place) in members.filter(|(name, _)| ["position", "transform"].contains(&name.as_str()))
    {
        for (axis, step) in [("x", by.x), ("z", by.y)] {
            if let Some(coordinate) = place[axis].as_f64().filter(|_| step != 0.0) {
                place[axis] = (coordinate + step).into();
            }
        }
    }
}

/// Whether it holds places that Groundwork did not measure.
pub(super) fn has_own_places(manifest: &Map<String, Value>) -> bool {
    let count = |list: Option<&Value>| list.and_then(Value::as_array).map_or(0, Vec::len);
    count(manifest.get("spawnPoints")) > 1
        || count(manifest.get("mediaSurfaces")) > 0
        || count(manifest.get("anchors").map(|anchors| &anchors["seatAnchors"])) > 0
}
