//! The host's own models and materials, which take the place of the greybox.

use std::collections::BTreeMap;
use std::ffi::c_char;

use groundwork_core::level::{Generator, HostModel, Kit, KitEntry, MaterialSwap, Zone};
use groundwork_core::{DVec3, InvalidValue, city, site, world};

use crate::handles;
use crate::model::ModelState;
use crate::pointers::{Buffer, inputs, text, texts};
use crate::status::{Failure, GW_ERROR_RECIPE, GwStatus, Outcome, guard};
use crate::{GW_KIT_MESHES, GW_KIT_WHOLE, GwKitUse, GwModel, GwVec3};

/// What land is for. A sum of the `GW_ZONE_` values.
pub type GwZones = u32;

/// A kit's entry that names no zone belongs in every one.
pub const GW_ZONE_ANY: GwZones = 0;
/// Tall buildings that stand wall to wall, on paved ground.
pub const GW_ZONE_CENTRE: GwZones = 1;
/// Low buildings at the back of the pavement.
pub const GW_ZONE_SHOP: GwZones = 2;
/// Houses with gardens.
pub const GW_ZONE_HOUSE: GwZones = 4;
/// Wide, low sheds.
pub const GW_ZONE_WORKS: GwZones = 8;
/// Grass and trees.
pub const GW_ZONE_PARK: GwZones = 16;
/// Paved ground with no buildings.
pub const GW_ZONE_SQUARE: GwZones = 32;
/// The land outside a town.
pub const GW_ZONE_COUNTRY: GwZones = 64;

pub(crate) fn bit_of(zone: Zone) -> GwZones {
    match zone {
        Zone::Centre => GW_ZONE_CENTRE,
        Zone::Shop => GW_ZONE_SHOP,
        Zone::House => GW_ZONE_HOUSE,
        Zone::Works => GW_ZONE_WORKS,
        Zone::Park => GW_ZONE_PARK,
        Zone::Square => GW_ZONE_SQUARE,
        _ => GW_ZONE_COUNTRY,
    }
}

/// One of a kit's lists: one of the `GW_KIT_LIST_` values.
pub type GwKitList = u32;

/// Lots are cut to fit these.
pub const GW_KIT_LIST_BUILDINGS: GwKitList = 0;
/// These line the streets, in place of lamps.
pub const GW_KIT_LIST_FURNITURE: GwKitList = 1;
/// These are for streets, gardens, parks and the country.
pub const GW_KIT_LIST_PLANTS: GwKitList = 2;

/// One of the host's own models. It stands on its lowest point, and its +Z faces the street.
#[repr(C)]
pub struct GwKitEntry {
    /// What messages and lots call it.
    pub name: *const c_char,
    /// The least corner of the box round it, in its own space.
    pub min: GwVec3,
    /// The greatest.
    pub max: GwVec3,
    /// It is scaled evenly by this: 0.0001 to 10,000.
    pub scale: f64,
    /// How often it is chosen beside the others: 0 to 1,000,000.
    pub weight: f64,
    /// A turn about +Y that brings its front to +Z.
    pub yaw: f64,
    /// The `kit_key` by which steps will ask for it.
    pub key: u32,
    /// What it is.
    pub list: GwKitList,
    /// Where it belongs.
    pub zones: GwZones,
    /// `GW_KIT_MESHES` or `GW_KIT_WHOLE`.
    pub kit_use: GwKitUse,
}

impl GwKitEntry {
    unsafe fn add_to(&self, kit: &mut Kit) -> Outcome {
        // SAFETY: by the header's contract.
        let name = unsafe { text("name", self.name) }?;
        let list = match self.list {
            GW_KIT_LIST_BUILDINGS => &mut kit.buildings,
            GW_KIT_LIST_FURNITURE => &mut kit.furniture,
            GW_KIT_LIST_PLANTS => &mut kit.plants,
            other => Err(InvalidValue::new("list", other, "a GW_KIT_LIST_ value"))?,
        };
        if ![GW_KIT_MESHES, GW_KIT_WHOLE].contains(&self.kit_use) {
            Err(InvalidValue::new("kit_use", self.kit_use, "GW_KIT_MESHES or GW_KIT_WHOLE"))?;
        }
        if self.zones >= 2 * GW_ZONE_COUNTRY {
            Err(InvalidValue::new("zones", self.zones, "a sum of GW_ZONE_ values"))?;
        }
        let [min, max] = [self.min, self.max].map(DVec3::from);
        // JSON cannot carry such a number to the core's own check.
        if ![min, max, DVec3::new(self.scale, self.weight, self.yaw)]
            .iter()
            .all(|it| it.is_finite())
        {
            let message = format!("the kit's entry {name:?} has a number that is not finite");
            return Err(Failure::new(GW_ERROR_RECIPE, message));
        }
        let mut entry = KitEntry::default();
        entry.host = Some(HostModel {
            key: self.key,
            name: name.into(),
            min: min.into(),
            max: max.into(),
            whole: self.kit_use == GW_KIT_WHOLE,
        });
        entry.scale = self.scale;
        entry.weight = self.weight;
        entry.yaw = self.yaw;
        entry.zones.extend(Zone::ALL.into_iter().filter(|&zone| self.zones & bit_of(zone) != 0));
        list.push(entry);
        Ok(())
    }
}

/// Lists the bytes of a recipe with the host's own art added, with no zero at the end. `generator` is
/// "site", "city" or "world", and `recipe` and `length` are as for `gw_level_build`. The `entries` follow
/// those of the recipe's own kit, and the build checks them. `materials` names those that the host will
/// replace, which gives walls and roofs of them UVs in metres. The recipe of any other generator stays as it
/// is, and takes no entries.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_recipe_add_art(
    generator: *const c_char,
    recipe: *const c_char,
    length: usize,
    entries: *const GwKitEntry,
    entry_count: usize,
    materials: *const *const c_char,
    material_count: usize,
    json: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    guard(|| unsafe {
        let recipe = inputs("recipe", recipe.cast::<u8>(), length)?;
        let entries = inputs("entries", entries, entry_count)?;
        let names = texts("materials", materials, material_count)?;
        let json = Buffer::new("json", json.cast::<u8>(), capacity, count)?;
        let add = |(kit, swaps): (&mut Kit, &mut BTreeMap<String, MaterialSwap>)| {
            for name in names {
                swaps.entry(name).or_default().texture_size.get_or_insert(1.0);
            }
            entries.iter().try_for_each(|entry| entry.add_to(kit))
        };
        match text("generator", generator)? {
            site::Recipe::NOUN => {
                let mut recipe = site::Recipe::from_json(recipe)?;
                recipe.art_mut().map(add).transpose()?;
                json.copy(recipe.to_json().as_bytes());
            }
            city::Recipe::NOUN => {
                let mut recipe = city::Recipe::from_json(recipe)?;
                recipe.art_mut().map(add).transpose()?;
                json.copy(recipe.to_json().as_bytes());
            }
            "world" => {
                let mut recipe = world::Recipe::from_json(recipe)?;
                add((&mut recipe.kit, &mut recipe.materials))?;
                json.copy(recipe.to_json().as_bytes());
            }
            _ if entries.is_empty() => json.copy(recipe),
            other => Err(InvalidValue::new("generator", other, "one that takes a kit"))?,
        }
        Ok(())
    })
}

/// A family of materials that a host lets its user replace with one: one of the `GW_SLOT_` values.
pub type GwMaterialSlot = u32;

/// It is in none of these.
pub const GW_SLOT_NONE: GwMaterialSlot = 0;
/// The land.
pub const GW_SLOT_TERRAIN: GwMaterialSlot = 1;
/// Carriageways and tracks, without their markings.
pub const GW_SLOT_ROAD: GwMaterialSlot = 2;
/// Pavements and paved ground.
pub const GW_SLOT_PAVEMENT: GwMaterialSlot = 3;

/// Lists the slot of each of a model's materials.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_material_slots(
    model: GwModel,
    slots: *mut GwMaterialSlot,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let slots = unsafe { Buffer::new("slots", slots, capacity, count) };
    handles::list(model, slots, |state: &ModelState, slots| {
        slots.fill(state.model.materials.iter().map(|material| match &*material.name {
            "terrain" => GW_SLOT_TERRAIN,
            "road_major" | "road_minor" | "junction" | "asphalt" | "track" => GW_SLOT_ROAD,
            "pavement" | "paving" => GW_SLOT_PAVEMENT,
            _ => GW_SLOT_NONE,
        }));
    })
}
