//! A street map, and what it shows.

use std::sync::Arc;

use groundwork_core::traffic::{Mode, StreetMap};
use groundwork_core::{DAffine3, DQuat, InvalidValue};

use crate::city::PlanState;
use crate::handles::{self, Kind};
use crate::pointers::{input, output};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwPlan, GwQuat, GwVec3};

/// The lanes and footways of a plan, or of a world's loaded tiles. Zero is the null handle.
pub type GwStreetMap = u64;

impl Kind for StreetMap {
    const NAME: &str = "GwStreetMap";
}

/// Which ways to use: one of the `GW_TRAVEL_` values.
pub type GwTravelMode = u32;

/// Lanes.
pub const GW_TRAVEL_DRIVING: GwTravelMode = 0;
/// Footways.
pub const GW_TRAVEL_WALKING: GwTravelMode = 1;

pub(super) fn read_mode(mode: GwTravelMode) -> Outcome<Mode> {
    match mode {
        GW_TRAVEL_DRIVING => Ok(Mode::Driving),
        GW_TRAVEL_WALKING => Ok(Mode::Walking),
        other => Err(InvalidValue::new("mode", other, "a GW_TRAVEL_ value").into()),
    }
}

fn show(map: &StreetMap, plan: GwPlan) -> Outcome {
    let shown = (plan != 0).then(|| handles::get::<PlanState>(plan)).transpose()?;
    map.show(Vec::from_iter(shown.map(|state| state.plan.clone())));
    Ok(())
}

/// Creates the map of a plan, which it keeps, or with 0 an empty one for `gw_world_set_street_map`. The
/// caller owns it until `gw_street_map_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_create(plan: GwPlan, map: *mut GwStreetMap) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let map = unsafe { output("map", map) }?;
        let made = StreetMap::default();
        show(&made, plan)?;
        map.write(handles::share(Arc::new(made)));
        Ok(())
    })
}

/// Shows a plan, or with 0 nothing, in place of what the map had. Travellers whose ways are in both go on.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_street_map_set_plan(map: GwStreetMap, plan: GwPlan) -> GwStatus {
    guard(|| show(&*handles::get(map)?, plan))
}

/// Says where the plan stands in the caller's space: scaled, then rotated, then moved. Points and poses
/// are then in that space, and lengths and speeds stay in the plan's metres. A placement that cannot be
/// inverted changes nothing. A world places its own map.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_place(
    map: GwStreetMap,
    position: *const GwVec3,
    rotation: *const GwQuat,
    scale: *const GwVec3,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (&position, turn, &scale) = unsafe {
            (input("position", position)?, input("rotation", rotation)?, input("scale", scale)?)
        };
        let turn = DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w).normalize();
        let to_host =
            DAffine3::from_scale_rotation_translation(scale.into(), turn, position.into());
        handles::get::<StreetMap>(map)?.place(to_host);
        Ok(())
    })
}

/// Destroys the handle. Its travellers and its world keep the map.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_street_map_destroy(map: GwStreetMap) -> GwStatus {
    handles::destroy::<StreetMap>(map)
}
