//! What a city's scene stores of a designer's work: edits, painted zones and a locked town.

use std::sync::Arc;

use godot::classes::Json;
use godot::classes::file_access::CompressionMode;
use godot::prelude::*;
use groundwork_core::city::{Base, Plan, Recipe};

use super::GroundworkCity;
use crate::generator::{Builds, Fallible, Fields};
use crate::worker::Outcome;

/// The most that a locked town may inflate to.
const MAX_TOWN_BYTES: usize = 1 << 30;

/// The changes as text, which may go to another thread.
#[derive(Clone, Default, PartialEq)]
pub struct Changes {
    edits: String,
    zones: String,
}

/// A locked town that has been read, and the bytes that it came from.
pub struct OpenTown(PackedByteArray, Outcome<Arc<Plan>>);

impl Changes {
    pub(super) fn new(edits: &Array<VarDictionary>, zones: &Array<VarDictionary>) -> Self {
        let text = |list: &Array<VarDictionary>| {
            Json::stringify_ex(&list.to_variant()).full_precision(true).done().to_string()
        };
        Self { edits: text(edits), zones: text(zones) }
    }

    pub(super) fn add_to(&self, recipe: &mut Recipe) -> Fallible<()> {
        let json = format!(
            r#"{{"version": 1, "city": {{"edits": {}, "zones": {}}}}}"#,
            self.edits, self.zones
        );
        let own = Recipe::from_json(json.as_bytes())?.city;
        recipe.city.edits.extend(own.edits);
        recipe.city.zones.extend(own.zones);
        Ok(())
    }
}

#[godot_api(secondary)]
impl GroundworkCity {
    #[func]
    fn lock(&mut self) -> bool {
        let Some(town) = self.town_to_lock() else {
            godot_error!("GroundworkCity: it cannot be locked until it is built");
            return false;
        };
        self.locked_town = town;
        self.request();
        true
    }

    #[func]
    fn unlock(&mut self) {
        self.locked_town = PackedByteArray::new();
        self.request();
    }
}

impl GroundworkCity {
    /// The town that stands, as it is before any change.
    pub fn town_to_lock(&self) -> Option<PackedByteArray> {
        let building = self.building();
        let plan =
            self.cache.plan().filter(|_| !building.is_at_work() && building.error().is_none())?;
        PackedByteArray::from(plan.to_short_json().as_bytes()).compress(CompressionMode::GZIP).ok()
    }

    pub(super) fn locked_base(&mut self) -> Option<Outcome<Base>> {
        let bytes = Some(&self.locked_town).filter(|bytes| !bytes.is_empty())?;
        let read = || {
            let json = bytes
                .decompress_dynamic(Some(MAX_TOWN_BYTES), CompressionMode::GZIP)
                .map_err(|()| "it is damaged")?;
            Ok::<_, Box<dyn std::error::Error>>(Plan::from_json(json.as_slice())?.into())
        };
        self.open_town.take_if(|open| open.0 != *bytes);
        let open = self.open_town.get_or_insert_with(|| {
            OpenTown(bytes.clone(), read().map_err(|error| format!("locked_town: {error}")))
        });
        Some(open.1.clone().map(|plan| Base::new("locked_town", plan)))
    }
}
