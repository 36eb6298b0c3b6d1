//! A city's roads and lots, and the questions that they answer.

use std::ffi::{CString, c_char};
use std::sync::{Arc, OnceLock};

use groundwork_core::DVec3;
use groundwork_core::city::{Lot, Plan};

use super::names::LentStreets;
use crate::handles::{self, Kind};
use crate::pointers::{Buffer, input, inputs_up_to, output};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwPoint, GwVec3};

/// Roads, blocks and lots, which never change. Zero is the null handle.
pub type GwPlan = u64;

/// A place for one building. Its four corners go round the building's footprint.
#[repr(C)]
pub struct GwLot {
    /// One end of the wall that faces the street.
    pub front_start: GwPoint,
    /// Its other end.
    pub front_end: GwPoint,
    /// Behind `front_end`.
    pub back_end: GwPoint,
    /// Behind `front_start`.
    pub back_start: GwPoint,
    /// The height of the floor.
    pub y: f64,
    /// From the floor to the eaves.
    pub height: f64,
    /// The point of the road that it faces.
    pub entrance: GwVec3,
    /// 1 if it reaches over water.
    pub shoreline: u32,
}

impl From<&Lot> for GwLot {
    fn from(lot: &Lot) -> Self {
        let [front_start, front_end, back_end, back_start] = lot.footprint.map(GwPoint::from);
        Self {
            front_start,
            front_end,
            back_end,
            back_start,
            y: lot.y,
            height: lot.height,
            entrance: DVec3::from(lot.entrance).into(),
            shoreline: lot.shoreline.into(),
        }
    }
}

/// The body of an export that lists a route.
pub(crate) unsafe fn list_route(
    from: *const GwPoint,
    to: *const GwPoint,
    points: *mut GwVec3,
    capacity: usize,
    count: *mut usize,
    route: impl FnOnce([f64; 2], [f64; 2]) -> Outcome<Option<Vec<DVec3>>>,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (&from, &to, points) = unsafe {
            let points = Buffer::new("points", points, capacity, count);
            (input("from", from)?, input("to", to)?, points?)
        };
        points.fill(route(from.into(), to.into())?.unwrap_or_default().into_iter().map(Into::into));
        Ok(())
    })
}

/// A plan, and what its handle has lent to C.
pub(crate) struct PlanState {
    pub plan: Arc<Plan>,
    pub(super) models: OnceLock<Vec<CString>>,
    pub(super) streets: OnceLock<LentStreets>,
}

impl PlanState {
    pub(crate) fn share(plan: Arc<Plan>) -> GwPlan {
        handles::share(Arc::new(Self { plan, models: OnceLock::new(), streets: OnceLock::new() }))
    }
}

impl Kind for PlanState {
    const NAME: &str = "GwPlan";
}

/// Reads the `length` bytes of a `city.json`, so that a baked city answers queries. A wrong one is
/// `GW_ERROR_RECIPE`. The caller owns the plan until `gw_plan_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_from_json(
    json: *const c_char,
    length: usize,
    plan: *mut GwPlan,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (json, plan) = unsafe {
            (inputs_up_to(1 << 30, "json", json.cast::<u8>(), length)?, output("plan", plan)?)
        };
        plan.write(PlanState::share(Arc::new(Plan::from_json(json)?)));
        Ok(())
    })
}

/// Lists the bytes of `city.json`, with no zero at the end. Each call writes it afresh.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_to_json(
    plan: GwPlan,
    json: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let json = unsafe { Buffer::new("json", json.cast::<u8>(), capacity, count) };
    handles::list(plan, json, |state: &PlanState, json| json.copy(state.plan.to_json().as_bytes()))
}

/// Lists the lots.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_lots(
    plan: GwPlan,
    lots: *mut GwLot,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let lots = unsafe { Buffer::new("lots", lots, capacity, count) };
    handles::list(plan, lots, |state: &PlanState, lots| {
        lots.fill(state.plan.lots().iter().map(GwLot::from))
    })
}

/// Gets the index of the lot whose building covers a point, or -1.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_lot_at(plan: GwPlan, x: f64, z: f64, index: *mut i32) -> GwStatus {
    // SAFETY: by the header's contract.
    let index = unsafe { output("index", index) };
    handles::give(plan, index, |state: &PlanState| {
        state.plan.lot_at([x, z]).map_or(-1, |found| found as i32)
    })
}

/// Finds the nearest point on a road's middle line. It is all NaN if there is no road, or if `x` or `z`
/// is not finite.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_nearest_road_point(
    plan: GwPlan,
    x: f64,
    z: f64,
    nearest: *mut GwVec3,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let nearest = unsafe { output("nearest", nearest) };
    handles::give(plan, nearest, |state: &PlanState| {
        state.plan.nearest_road_point([x, z]).map_or(GwVec3::NONE, Into::into)
    })
}

/// Lists the way along the roads between the road points nearest to two places. It favours major
/// roads, and is empty if no road joins them.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_plan_route(
    plan: GwPlan,
    from: *const GwPoint,
    to: *const GwPoint,
    points: *mut GwVec3,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe {
        list_route(from, to, points, capacity, count, |from, to| {
            Ok(handles::get::<PlanState>(plan)?.plan.route(from, to))
        })
    }
}

/// Destroys a plan. Calls on other threads finish safely, but what it lent is gone. A ground service or a
/// street map that was given it keeps it.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_plan_destroy(plan: GwPlan) -> GwStatus {
    handles::destroy::<PlanState>(plan)
}
