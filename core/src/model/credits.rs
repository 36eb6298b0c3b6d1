//! Who made a model, and under what licence. Credits go wherever the model goes.

use serde_json::{Value, json};

use super::Model;
use crate::Files;
use crate::recipe::decode;

/// The member that lists credits, in a bundle's manifest and in the extras of a glTF's `asset`.
pub(super) const LIST: &str = "attributions";
const MAX_MANIFEST_BYTES: u64 = 4 << 20;
/// A bundle's model may lie this many folders below its manifest.
const MAX_DEPTH: usize = 3;

impl Model {
    /// Adds those that it lacks.
    pub(crate) fn add_credits(&mut self, credits: impl IntoIterator<Item = Value>) {
        for credit in credits {
            let is_same = |known: &Value| {
                ["title", "source", "license"].iter().all(|key| known[key] == credit[key])
            };
            if !self.credits.iter().any(is_same) {
                self.credits.push(credit);
            }
        }
    }
}

/// Those in the extras of a glTF's `asset`, as Groundwork or Sketchfab writes them.
pub(super) fn in_extras(extras: &Value) -> Vec<Value> {
    let mut credits = listed_in(extras);
    credits.extend(from_sketchfab(extras));
    credits
}

fn listed_in(holder: &Value) -> Vec<Value> {
    holder[LIST].as_array().cloned().unwrap_or_default()
}

/// Its author and licence are each written as "name (address)".
fn from_sketchfab(extras: &Value) -> Option<Value> {
    let source = extras["source"].as_str().filter(|source| is_address(source))?;
    let mut credit = json!({ "title": extras["title"].as_str()?, "source": source });
    for key in ["author", "license"] {
        let text = extras[key].as_str()?;
        let parts = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
        match parts.filter(|(_, address)| is_address(address)) {
            Some((name, address)) => {
                credit[key] = name.into();
                credit[format!("{key}Url")] = address.into();
            }
            None => credit[key] = text.into(),
        }
    }
    Some(credit)
}

fn is_address(text: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme))
}

/// Those of the bundle whose model this file is, if it is in one.
pub(super) fn of_bundle_around(path: &str, files: &dyn Files) -> Vec<Value> {
    let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let manifest = (0..=MAX_DEPTH).find_map(|depth| {
        let above = format!("{folder}{}scene.json", "../".repeat(depth));
        let bytes = files.read(&above, MAX_MANIFEST_BYTES).ok()?;
        let manifest: Value = serde_json::from_str(&decode(&bytes).ok()?).ok()?;
        let steps = Vec::from_iter(manifest["glbPath"].as_str()?.split('/'));
        let is_this_model = steps.get(depth..) == Some(&[name]);
        is_this_model.then_some(manifest)
    });
    manifest.as_ref().map(listed_in).unwrap_or_default()
}
