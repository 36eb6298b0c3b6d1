//! The calls of the ground service.

use std::ffi::{CStr, c_void};

use groundwork::*;

use super::arguments::defaults;
use super::handles::Kind::*;
use super::{Call, Caller, callbacks, steps};

const NAMES: &[&CStr] = &[c"road", c"", c"*", c"a*b*", c"\u{e9}"];

steps! {
    c;
    gw_ground_create(settings(c), c.result(Ground)),
    gw_ground_set_focus(c.handle(Ground), c.many(Call::point), c.count()),
    gw_ground_settings_default(c.out(), c.size::<GwGroundSettings>()),
    gw_ground_configure(c.handle(Ground), settings(c)),
    gw_ground_destroy(c.doomed(Ground)),
    gw_ground_invalidate(c.handle(Ground), c.one(c.area()), c.out()),
    gw_ground_invalidate_circle(c.handle(Ground), c.number(), c.number(), c.number(), c.out()),
    gw_ground_publish(c.handle(Ground), c.text(NAMES), c.out()),
    gw_ground_enter_scene(c.handle(Ground), c.out()),
    gw_ground_watch_collider(c.handle(Ground), c.whole().into(), c.many(shape), c.count()),
    gw_ground_set_heightfield(c.handle(Ground), c.whole().into(), c.handle(Field)),
    gw_ground_remove_heightfield(c.handle(Ground), c.whole().into()),
    gw_ground_set_roads(c.handle(Ground), c.whole().into(), c.handle(Plan), c.one(c.vector())),
    gw_ground_remove_roads(c.handle(Ground), c.whole().into()),
    gw_ground_poll_event(c.handle(Ground), c.out()),
    gw_ground_stats(c.handle(Ground), c.out(), c.size::<GwGroundStats>()),
    gw_ground_debug_squares(c.handle(Ground), c.number(), c.number(), c.number(), c.outs(), c.count(), c.out()),
    gw_ground_y(c.handle(Ground), c.rays(), c.number(), c.number(), c.out()),
    gw_ground_y_many(c.handle(Ground), c.rays(), c.many(Call::point), c.count(), c.outs()),
    gw_ground_y_below(c.handle(Ground), c.rays(), c.one(c.vector()), c.out()),
    gw_ground_at(c.handle(Ground), c.rays(), c.number(), c.number(), c.out()),
    gw_ground_cast(c.handle(Ground), c.rays(), c.number(), c.number(), c.out()),
    gw_ground_ignores(c.handle(Ground), c.text(NAMES), c.out()),
    gw_resolve_hits(c.many(Call::hit), c.count(), c.out()),
    gw_ground_prefetch(c.handle(Ground), c.one(c.area()), c.out()),
    gw_ground_tick(c.handle(Ground), c.rays()),
    with_shapes(c, gw_ground_tick_with_shapes),
    with_shapes(c, gw_ground_read_shapes),
    gw_ground_list_again(c.handle(Ground)),
    gw_ground_next_unreadable(c.handle(Ground), c.out(), c.out()),
    gw_ground_y_below_many(c.handle(Ground), c.rays(), c.many(Call::vector), c.count(), c.outs()),
    gw_ground_set_model(c.handle(Ground), c.whole().into(), c.handle(Model), c.one(c.vector())),
    gw_ground_remove_model(c.handle(Ground), c.whole().into()),
    gw_model_geometry(c.handle(Model), c.whole() as usize, c.result(Geometry)),
    gw_geometry_create_mesh(c.many(corner).cast(), c.count(), c.many(triangle).cast(), c.count(), c.result(Geometry)),
    gw_geometry_create_hull(c.many(corner).cast(), c.count(), c.result(Geometry)),
    gw_geometry_create_heightmap(c.many(corner).cast(), 3, c.count(), c.whole(), c.array(160, || c.byte() / 250), c.result(Geometry)),
    gw_geometry_destroy(c.doomed(Geometry)),
    gw_ground_take_rays(c.handle(Ground), c.outs(), c.count(), c.out()),
    gw_ground_submit_rays(c.handle(Ground), c.many(ticket), c.many(Call::hit), c.count(), c.out()),
    take_and_submit(c),
    gw_ground_world_bounds(c.handle(Ground), c.out()),
    gw_ground_inside(c.handle(Ground), c.one(c.vector()), c.out()),
    gw_ground_nearest_road_point(c.handle(Ground), c.rays(), c.one(c.vector()), c.out()),
    gw_ground_default_spawn(c.handle(Ground), c.rays(), c.maybe(callbacks::spawn as _), c.user(), c.out()),
}

fn settings(c: &Call) -> *const GwGroundSettings {
    let mut it = defaults(gw_ground_settings_default);
    it.struct_size = c.size::<GwGroundSettings>() as u32;
    // Small tiles fill in few calls.
    (it.tile_cells, it.prefetch_radius) = (4, 4.0);
    it.bounds = c.pick(&[it.bounds, c.area()]);
    it.spawn = c.pick(&[it.spawn, c.vector()]);
    let lengths = [
        &mut it.spawn_yaw,
        &mut it.ray_top,
        &mut it.ray_length,
        &mut it.cell_size,
        &mut it.accuracy,
        &mut it.edge_tolerance,
        &mut it.prefetch_radius,
        &mut it.step_height,
        &mut it.shape_budget_ms,
    ];
    c.upset(lengths, Caller::number);
    let counts = [
        &mut it.collision_mask,
        &mut it.tile_cells,
        &mut it.max_tiles,
        &mut it.rays_per_tick,
        &mut it.max_skips,
        &mut it.watch_every,
        &mut it.watch_colliders,
        &mut it.spawn_on_ground,
        &mut it.cache,
        &mut it.sampling,
    ];
    c.upset(counts, Caller::whole);
    (it.ignore, it.ignore_count) = (c.array(2, || c.text(NAMES)), 2);
    (it.invalidate_on, it.invalidate_on_count) = (c.one(c.text(NAMES)), 1);
    c.one(it)
}

fn shape(c: &Call) -> GwShapeBox {
    let [centre, half_x, half_y, half_z] = [(); 4].map(|()| c.vector());
    GwShapeBox { centre, half_x, half_y, half_z, revision: c.whole().into() }
}

fn corner(c: &Call) -> [f32; 3] {
    [(); 3].map(|()| c.number() as f32)
}

fn triangle(c: &Call) -> [u32; 3] {
    [(); 3].map(|()| c.whole())
}

/// Lends one body of one shape.
unsafe fn with_shapes(
    c: &Call,
    work: unsafe extern "C" fn(GwGround, *const GwShapes, *const GwRays) -> GwStatus,
) -> GwStatus {
    type Lent = (GwBody, GwShape);
    unsafe extern "C" fn list(
        user: *mut c_void,
        _: *const GwArea,
        _: f64,
        first: *mut *const GwBody,
        count: *mut usize,
    ) -> i32 {
        // SAFETY: `user` is the `Lent` below, and the header promises the rest.
        unsafe { (*first, *count) = (&raw const (*user.cast::<Lent>()).0, 1) };
        0
    }
    unsafe extern "C" fn read(
        user: *mut c_void,
        _: u64,
        _: *const GwArea,
        first: *mut *const GwShape,
        count: *mut usize,
    ) -> i32 {
        // SAFETY: as above.
        unsafe { (*first, *count) = (&raw const (*user.cast::<Lent>()).1, 1) };
        0
    }
    let [min, max, origin, axis_x, axis_y, axis_z, half_size] = [(); 7].map(|()| c.vector());
    let [id, revision, collider] = [(); 3].map(|()| c.whole().into());
    let mut lent: Lent = (
        GwBody { id, revision, min, max, check: c.whole() },
        GwShape {
            collider,
            origin,
            axis_x,
            axis_y,
            axis_z,
            half_size,
            radius: c.number(),
            half_height: c.number(),
            // A dead handle is refused only if the shape is read.
            geometry: c.handles.borrow().choose(Geometry, c.byte()),
            kind: c.whole(),
            sides: c.whole(),
        },
    );
    let table = GwShapes {
        struct_size: c.size::<GwShapes>() as u32,
        user: (&raw mut lent).cast(),
        list: c.maybe(list as _),
        read: c.maybe(read as _),
    };
    // SAFETY: `lent` outlives the call.
    unsafe { work(c.handle(Ground), c.one(table), c.rays()) }
}

fn ticket(c: &Call) -> u64 {
    u64::from(c.whole()) << 32 | u64::from(c.whole())
}

/// Answers real tickets, some of them twice, and perhaps after another call has voided them.
unsafe fn take_and_submit(c: &Call) -> GwStatus {
    let (ground, mut rays, mut count) = (c.handle(Ground), Vec::<GwRay>::with_capacity(256), 0);
    // SAFETY: there is room for the capacity, and `count` rays are written.
    unsafe {
        let status = gw_ground_take_rays(ground, rays.as_mut_ptr(), rays.capacity(), &mut count);
        if status != GW_OK {
            return status;
        }
        rays.set_len(count);
    }
    c.interfere();
    let (tickets, hit) = (rays.iter().map(|ray| ray.ticket), c.hit());
    let tickets = Vec::from_iter(tickets.cycle().take(count + c.count()));
    let hits = vec![hit; tickets.len()];
    // SAFETY: both arrays have the same length.
    unsafe { gw_ground_submit_rays(ground, tickets.as_ptr(), hits.as_ptr(), hits.len(), c.out()) }
}
