//! What a plan's lots and streets are called.

use std::ffi::{CString, c_char};

use groundwork_core::city::{Lot, Plan};

use super::PlanState;
use crate::art::bit_of;
use crate::handles;
use crate::pointers::{Buffer, c_string};
use crate::status::GwStatus;
use crate::{GwPlan, GwVec3, GwZones};

/// What a `GwLot` leaves out.
#[repr(C)]
pub struct GwLotInfo {
    /// It outlives edits elsewhere. A recipe's edits take it as hexadecimal text.
    pub id: u64,
    /// The file or name of the kit's building that stands on it, or empty. Never null.
    pub model: *const c_char,
    /// What it is for: one zone.
    pub zone: GwZones,
}

impl GwLotInfo {
    pub(crate) fn lending(lot: &Lot, model: &CString) -> Self {
        Self { id: lot.id.bits(), model: model.as_ptr(), zone: bit_of(lot.zone) }
    }
}

pub(crate) fn model_of(lot: &Lot) -> CString {
    c_string(lot.model.as_deref().unwrap_or_default())
}

/// A road from one junction to the next.
#[repr(C)]
pub struct GwStreet {
    /// It outlives edits elsewhere. A recipe's edits take it as hexadecimal text.
    pub id: u64,
    /// Its class as a recipe names it, such as "avenue". Never null.
    pub class_name: *const c_char,
    /// Its middle line.
    pub points: *const GwVec3,
    /// How many points there are.
    pub count: usize,
    /// From kerb to kerb.
    pub width: f64,
}

/// Each street's class and line, kept to be lent.
pub(super) type LentStreets = Vec<(CString, Vec<GwVec3>)>;

fn streets_to_lend(plan: &Plan) -> LentStreets {
    let nodes = plan.roads().nodes();
    let lent = plan.streets().streets.iter().map(|street| {
        let points = street.nodes.iter().map(|&node| nodes[node].into());
        (c_string(&street.class.to_string()), points.collect())
    });
    lent.collect()
}

/// Lists each lot's id, zone and model, in the order of `gw_plan_lots`. The handle owns the text.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_lot_infos(
    plan: GwPlan,
    infos: *mut GwLotInfo,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let infos = unsafe { Buffer::new("infos", infos, capacity, count) };
    handles::list(plan, infos, |state: &PlanState, infos| {
        let lots = state.plan.lots();
        let models = state.models.get_or_init(|| lots.iter().map(model_of).collect());
        infos.fill(lots.iter().zip(models).map(|(lot, model)| GwLotInfo::lending(lot, model)));
    })
}

/// Lists the streets. The handle owns their text and points.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_streets(
    plan: GwPlan,
    streets: *mut GwStreet,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let streets = unsafe { Buffer::new("streets", streets, capacity, count) };
    handles::list(plan, streets, |state: &PlanState, streets| {
        let lent = state.streets.get_or_init(|| streets_to_lend(&state.plan));
        let all = state.plan.streets().streets.iter().zip(lent);
        streets.fill(all.map(|(street, (class, points))| GwStreet {
            id: street.id.bits(),
            class_name: class.as_ptr(),
            points: points.as_ptr(),
            count: points.len(),
            width: street.width,
        }));
    })
}
