//! Routes along lanes and footways.

use std::sync::Arc;

use groundwork_core::traffic::{Route, StreetMap};

use super::map::read_mode;
use crate::handles::{self, Kind};
use crate::pointers::{Buffer, input, output};
use crate::status::{GwStatus, guard};
use crate::{GwStreetMap, GwTravelMode, GwVec3, GwWayId};

/// Ways that lead into one another, as they were when it was found. Zero is the null handle.
pub type GwRoute = u64;

impl Kind for Route {
    const NAME: &str = "GwRoute";
}

/// Where a route starts and ends.
#[repr(C)]
pub struct GwRouteEnds {
    /// How far along its first way it starts.
    pub start: f64,
    /// How far along its last way it ends.
    pub end: f64,
}

/// Finds the quickest route between the places nearest to two points. It has no ways if none joins them.
/// The caller owns it until `gw_route_destroy`.
///
/// Any thread. The first route after the map changes takes time in proportion to its ways.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_route(
    map: GwStreetMap,
    mode: GwTravelMode,
    from: *const GwVec3,
    to: *const GwVec3,
    route: *mut GwRoute,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (&from, &to, route) =
            unsafe { (input("from", from)?, input("to", to)?, output("route", route)?) };
        let found = handles::get::<StreetMap>(map)?.route(read_mode(mode)?, from.into(), to.into());
        route.write(handles::share(Arc::new(found.unwrap_or_default())));
        Ok(())
    })
}

/// Lists a route's ways, in order.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_route_ways(
    route: GwRoute,
    ways: *mut GwWayId,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let ways = unsafe { Buffer::new("ways", ways, capacity, count) };
    handles::list(route, ways, |route: &Route, ways| {
        ways.fill(route.ways.iter().map(|way| way.bits()));
    })
}

/// Lists a route's whole line.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_route_points(
    route: GwRoute,
    points: *mut GwVec3,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let points = unsafe { Buffer::new("points", points, capacity, count) };
    handles::list(route, points, |route: &Route, points| {
        points.fill(route.points.iter().map(|&point| point.into()));
    })
}

/// Gets where a route starts and ends.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_route_ends(route: GwRoute, ends: *mut GwRouteEnds) -> GwStatus {
    // SAFETY: by the header's contract.
    let ends = unsafe { output("ends", ends) };
    handles::give(route, ends, |route: &Route| GwRouteEnds { start: route.start, end: route.end })
}

/// Destroys a route. Travellers who follow it go on.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_route_destroy(route: GwRoute) -> GwStatus {
    handles::destroy::<Route>(route)
}
