//! The calls on street maps, routes and travellers.

use groundwork::*;

use super::handles::Kind::*;
use super::{Call, steps};

steps! {
    c;
    gw_street_map_create(c.handle(Plan), c.result(Map)),
    gw_travellers_create(c.handle(Map), c.pick(&[c.count(), 0, usize::MAX]), c.result(Travellers)),
    gw_street_map_set_plan(c.handle(Map), c.handle(Plan)),
    gw_street_map_place(c.handle(Map), c.one(c.vector()), c.one(turn(c)), c.one(c.vector())),
    gw_world_set_street_map(c.handle(World), c.handle(Map)),
    gw_street_map_nearest(c.handle(Map), c.pick(MODES), c.one(c.vector()), c.one(c.vector()), c.out()),
    gw_street_map_ways(c.handle(Map), c.pick(MODES), c.outs(), c.count(), c.out()),
    gw_street_map_way(c.handle(Map), way(c), c.out(), c.size::<GwWay>()),
    gw_street_map_way_points(c.handle(Map), way(c), c.outs(), c.count(), c.out()),
    gw_street_map_way_links(c.handle(Map), way(c), c.whole(), c.outs(), c.count(), c.out()),
    gw_street_map_is_green(c.handle(Map), way(c), c.number(), c.out()),
    gw_street_map_route(c.handle(Map), c.pick(MODES), c.one(c.vector()), c.one(c.vector()), c.result(Route)),
    gw_street_map_destroy(c.doomed(Map)),
    gw_route_ways(c.handle(Route), c.outs(), c.count(), c.out()),
    gw_route_points(c.handle(Route), c.outs(), c.count(), c.out()),
    gw_route_ends(c.handle(Route), c.out()),
    gw_route_destroy(c.doomed(Route)),
    gw_travellers_place(c.handle(Travellers), c.whole() as usize, way(c), c.number(), c.out()),
    gw_travellers_follow(c.handle(Travellers), c.whole() as usize, c.many(way), c.count(), c.one(ends(c)), c.out()),
    gw_travellers_keep_aside(c.handle(Travellers), c.whole() as usize, c.number() as f32),
    gw_travellers_advance(c.handle(Travellers), c.many(|c| c.number() as f32), c.count(), c.number() as f32, c.outs::<[f32; 12]>().cast()),
    gw_travellers_state(c.handle(Travellers), c.whole() as usize, c.out()),
    gw_travellers_gaps(c.handle(Travellers), c.number() as f32, c.outs(), c.count(), c.out()),
    gw_travellers_destroy(c.doomed(Travellers)),
}

const MODES: &[GwTravelMode] = &[GW_TRAVEL_DRIVING, GW_TRAVEL_WALKING, 2];

/// Mostly one that the newest map has, since no number from the input would be.
fn way(c: &Call) -> GwWayId {
    let map = c.handles.borrow().choose(Map, 0);
    let mut ways = [0; 256];
    let mut count = 0;
    // SAFETY: both pointers are to locals, and the capacity is the array's.
    unsafe { gw_street_map_ways(map, c.pick(MODES), ways.as_mut_ptr(), ways.len(), &mut count) };
    ways[usize::from(c.byte())]
}

fn turn(c: &Call) -> GwQuat {
    GwQuat { x: c.number(), y: c.number(), z: c.number(), w: c.number() }
}

fn ends(c: &Call) -> GwRouteEnds {
    GwRouteEnds { start: c.number(), end: c.number() }
}
