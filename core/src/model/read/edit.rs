//! Small changes to a glTF document's JSON. Each passes over a value of the wrong type.

use serde_json::Value;

pub(super) fn items<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

pub(super) fn remove(json: &mut Value, member: &str) -> Option<Value> {
    json.as_object_mut()?.remove(member)
}

/// Appends to a list, which need not exist yet, and returns the item's index.
pub(super) fn push(json: &mut Value, list: &str, item: Value) -> usize {
    let mut items = match json[list].take() {
        Value::Array(items) => items,
        _ => Vec::new(),
    };
    items.push(item);
    let index = items.len() - 1;
    json[list] = items.into();
    index
}

/// Filters a list, and removes one that is left empty, which glTF forbids.
pub(super) fn retain(json: &mut Value, list: &str, keep: impl FnMut(&Value) -> bool) {
    if let Some(Value::Array(mut items)) = remove(json, list) {
        items.retain(keep);
        if !items.is_empty() {
            json[list] = items.into();
        }
    }
}

/// Filters a list by the items' indices, and returns the new index of each.
pub(super) fn retain_indices(json: &mut Value, list: &str, kept: &[bool]) -> Vec<Option<usize>> {
    let mut flags = kept.iter();
    retain(json, list, |_| flags.next() == Some(&true));
    let mut new_indices = 0..;
    kept.iter().map(|&is_kept| if is_kept { new_indices.next() } else { None }).collect()
}

/// Makes a member follow the item that it pointed at, or removes it with that item.
pub(super) fn renumber(json: &mut Value, member: &str, new_indices: &[Option<usize>]) {
    let old = remove(json, member).and_then(|index| index.as_u64());
    if let Some(new) = old.and_then(|old| *new_indices.get(old as usize)?) {
        json[member] = new.into();
    }
}

/// Filters a material's texture slots, which in the core and in every extension are named `…Texture`.
pub(super) fn retain_slots(material: &mut Value, keep: &impl Fn(&mut Value) -> bool) {
    let Some(members) = material.as_object_mut() else { return };
    members.retain(|key, member| {
        if key.ends_with("Texture") {
            return keep(member);
        }
        if key != "extras" {
            retain_slots(member, keep);
        }
        true
    });
}
