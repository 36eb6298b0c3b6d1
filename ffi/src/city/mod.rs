//! Cities.

mod names;
mod plan;

use std::ffi::{c_char, c_void};

use groundwork_core::InvalidValue;
use groundwork_core::city::{DrawnRoad, Recipe, RoadClass};
use groundwork_core::level::Generator;

pub use self::names::*;
pub use self::plan::*;
use crate::handles;
use crate::level::{LevelState, build, if_made_by};
use crate::pointers::{Buffer, inputs, output};
use crate::progress::Progress;
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwHeightfield, GwModel, GwPoint, GwProblem, GwProgress};
use crate::{gw_level_destroy, gw_level_model, gw_level_problems, gw_level_terrain};

/// A city that has been built and checked. It never changes. Zero is the null handle.
pub type GwCity = u64;

/// A road's rank.
pub type GwRoadClass = u32;

/// A through road.
pub const GW_ROAD_MAJOR: GwRoadClass = 0;
/// A side street.
pub const GW_ROAD_MINOR: GwRoadClass = 1;
/// A road between towns, with shoulders and no buildings.
pub const GW_ROAD_COUNTRY: GwRoadClass = 2;
/// A main road of four lanes.
pub const GW_ROAD_AVENUE: GwRoadClass = 3;

/// A road that is kept as it is drawn. It is joined to the streets that it meets.
#[repr(C)]
pub struct GwDrawnRoad {
    /// Its middle line, which must lie on the land.
    pub points: *const GwPoint,
    /// How many points there are.
    pub count: usize,
    /// From kerb to kerb: 1 to 40, or 0 for its class's.
    pub width: f64,
    /// Its rank.
    pub road_class: GwRoadClass,
}

fn if_city(city: GwCity, call: impl FnOnce() -> GwStatus) -> GwStatus {
    if_made_by::<Recipe>(city, "GwCity", call)
}

unsafe fn read_road(given: &GwDrawnRoad) -> Outcome<DrawnRoad> {
    // SAFETY: by the header's contract.
    let points = unsafe { inputs("points", given.points, given.count) }?;
    let class = match given.road_class {
        GW_ROAD_MAJOR => RoadClass::Major,
        GW_ROAD_MINOR => RoadClass::Minor,
        GW_ROAD_COUNTRY => RoadClass::Country,
        GW_ROAD_AVENUE => RoadClass::Avenue,
        other => return Err(InvalidValue::new("road_class", other, "a GW_ROAD_ value").into()),
    };
    let mut road = DrawnRoad::new(points.iter().map(|&point| point.into()).collect::<Vec<_>>());
    road.class = class;
    road.width = (given.width != 0.0).then_some(given.width);
    Ok(road)
}

/// Builds, checks and meshes a city. `recipe`, `length`, `folder`, `progress` and `user` are as for
/// `gw_level_build`. Unless `land` is 0, it takes the place of the recipe's terrain, and is not changed.
/// The `drawn` roads are added to the recipe's. A city with problems is still a city. The caller owns
/// it until `gw_city_destroy`.
///
/// Any thread. It returns when the work is done, so keep it off the one that draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_city_build(
    recipe: *const c_char,
    length: usize,
    folder: *const c_char,
    land: GwHeightfield,
    drawn: *const GwDrawnRoad,
    drawn_count: usize,
    progress: GwProgress,
    user: *mut c_void,
    city: *mut GwCity,
) -> GwStatus {
    // SAFETY: by the header's contract.
    guard(|| unsafe {
        let progress = Progress::new(progress, user);
        build((recipe, length, folder), progress, city, |mut recipe: Recipe, files, job| {
            for road in inputs("drawn", drawn, drawn_count)? {
                recipe.city.drawn.push(read_road(road)?);
            }
            Ok(match land {
                0 => recipe.level(files, job)?,
                land => recipe.level_on(&*handles::get(land)?, files, job)?,
            })
        })
    })
}

/// Gives a new handle to the city's model: terrain chunks, roads, a `building-N` on lot N, and the
/// marker `spawn` if there is a road. The caller owns it until `gw_model_destroy`, and it may outlive
/// the city.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_city_model(city: GwCity, model: *mut GwModel) -> GwStatus {
    // SAFETY: by the header's contract.
    if_city(city, || unsafe { gw_level_model(city, model) })
}

/// Gives a new handle to the carved terrain. The caller owns it until `gw_heightfield_destroy`, and it
/// may outlive the city.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_city_terrain(city: GwCity, field: *mut GwHeightfield) -> GwStatus {
    // SAFETY: by the header's contract.
    if_city(city, || unsafe { gw_level_terrain(city, field) })
}

/// Gives a new handle to the city's roads and lots. The caller owns it until `gw_plan_destroy`, and it
/// may outlive the city.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_city_plan(city: GwCity, plan: *mut GwPlan) -> GwStatus {
    // SAFETY: by the header's contract.
    let plan = unsafe { output("plan", plan) };
    if_city(city, || {
        handles::give(city, plan, |city: &LevelState| PlanState::share(city.plan.clone()))
    })
}

/// Lists, for each of the terrain's samples, 1 if a road or its pavement lies on it and otherwise 0.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_city_road_mask(
    city: GwCity,
    mask: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let mask = unsafe { Buffer::new("mask", mask, capacity, count) };
    let fill = |city: &LevelState, mask: Buffer<u8>| {
        mask.fill(city.road_mask.iter().map(|&paved| paved.into()))
    };
    if_city(city, || handles::list(city, mask, fill))
}

/// Lists what the check found. A sound city has only warnings, which `gw_level_problem_infos` tells apart.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_city_problems(
    city: GwCity,
    problems: *mut GwProblem,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    if_city(city, || unsafe { gw_level_problems(city, problems, capacity, count) })
}

/// Destroys a city. Calls on other threads finish safely, but the text of its problems is gone.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_city_destroy(city: GwCity) -> GwStatus {
    if_city(city, || gw_level_destroy(city))
}
