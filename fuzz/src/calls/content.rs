//! The calls that make and read terrain, models, sites, cities, worlds and bundles.

use std::ffi::{CStr, c_char};
use std::time::{Duration, Instant};

use groundwork::*;

use super::arguments::defaults;
use super::handles::Kind::*;
use super::{Call, Caller, callbacks, steps};
use crate::recipe::{CITY, WORLD};

/// Paths are never taken from the input.
macro_rules! path {
    ($name:literal) => {
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_MANIFEST_DIR"), $name, "\0").as_bytes())
        {
            Ok(path) => path,
            Err(_) => panic!("a path holds a zero"),
        }
    };
}

pub(super) const FOLDER: &CStr = path!("/../tests/files");
pub(super) const HALL: &CStr = path!("/../tests/files/hall");
const FILES: &[&CStr] = &[
    HALL,
    path!("/../tests/files/wedges.gltf"),
    path!("/../tests/files/slope.asc"),
    path!("/../tests/files/levels.r16"),
    path!("/../tests/files/escaping"),
    path!("/../tests/files/absent.zip"),
];
const WRITTEN: &CStr = path!("/../target/fuzz/written.zip");

pub(super) const SITE: &str = r#"{ "version": 1, "landform": "plains", "size": 60 }"#;
const PLAN: &str = r#"{ "version": 1, "nodes": [], "edges": [], "blocks": [], "lots": [] }"#;

steps! {
    c;
    create_world(c),
    gw_world_set_focus(c.handle(World), c.many(Call::point), c.count()),
    wait_for_tile(c),
    gw_world_set_origin(c.handle(World), c.number(), c.number()),
    gw_world_origin(c.handle(World), c.out()),
    gw_world_update_ground(c.handle(World), c.handle(Ground)),
    gw_world_leave_ground(c.handle(World), c.handle(Ground)),
    gw_world_destroy(c.doomed(World)),
    gw_world_refresh_ground(c.handle(World), c.handle(Ground), c.whole() as i32, c.whole() as i32),
    gw_world_is_solid_at(c.handle(World), c.number(), c.number(), c.many(tile), c.count(), c.out()),
    gw_world_route_reaches(c.handle(World), c.number(), c.number(), c.out()),
    gw_world_problems(c.handle(World), c.outs(), c.count(), c.out()),
    gw_world_height_at(c.handle(World), c.number(), c.number(), c.out()),
    gw_world_nearest_road_point(c.handle(World), c.number(), c.number(), c.out()),
    gw_world_route(c.handle(World), c.one(c.point()), c.one(c.point()), c.outs(), c.count(), c.out()),
    gw_world_stats(c.handle(World), c.out(), c.size::<GwWorldStats>()),
    gw_world_tiles(c.handle(World), c.outs(), c.count(), c.out()),
    gw_world_tile_at(c.handle(World), c.number(), c.number(), c.out()),
    gw_world_tile_terrain(c.handle(World), c.whole() as i32, c.whole() as i32, c.result(Field)),
    gw_world_tile_plan(c.handle(World), c.whole() as i32, c.whole() as i32, c.result(Plan)),
    gw_world_lot_at(c.handle(World), c.number(), c.number(), c.out(), c.out()),
    gw_world_lot_info_at(c.handle(World), c.number(), c.number(), c.out(), c.out()),
    gw_world_problem_infos(c.handle(World), c.outs(), c.count(), c.out()),
    gw_world_evict(c.handle(World), c.whole() as i32, c.whole() as i32),
    gw_heightfield_create(c.many(|c| c.number() as f32), c.count(), c.whole() as usize, c.number(), c.result(Field)),
    gw_heightfield_translated(c.handle(Field), c.one(c.vector()), c.result(Field)),
    gw_heightfield_info(c.handle(Field), c.out(), c.size::<GwHeightfieldInfo>()),
    gw_heightfield_heights(c.handle(Field), c.outs(), c.count(), c.out()),
    gw_heightfield_resample_beneath(c.handle(Field), side(c), side(c), c.outs(), c.count(), c.out()),
    gw_heightfield_resample(c.handle(Field), side(c), side(c), c.outs(), c.count(), c.out()),
    gw_heightfield_height_at(c.handle(Field), c.number(), c.number(), c.out()),
    gw_heightfield_to_model(c.handle(Field), c.progress(), c.user(), c.result(Model)),
    gw_heightfield_destroy(c.doomed(Field)),
    gw_heightmap_options_default(c.out(), c.size::<GwHeightmapOptions>()),
    gw_heightfield_read(c.text(FILES), heightmap_options(c), c.out(), c.result(Field)),
    gw_model_read(c.text(FILES), c.result(Model)),
    gw_model_to_glb(c.handle(Model), c.outs(), c.count(), c.out()),
    gw_model_destroy(c.doomed(Model)),
    gw_model_meshes(c.handle(Model), c.outs(), c.count(), c.out()),
    gw_model_vertices(c.handle(Model), c.whole() as usize, c.whole(), c.outs(), c.count(), c.out()),
    gw_model_indices(c.handle(Model), c.whole() as usize, c.outs(), c.count(), c.out()),
    gw_model_materials(c.handle(Model), c.outs(), c.count(), c.out()),
    gw_model_texture(c.handle(Model), c.whole() as usize, c.outs(), c.count(), c.out()),
    gw_model_instances(c.handle(Model), c.outs(), c.count(), c.out()),
    gw_model_markers(c.handle(Model), c.outs(), c.count(), c.out()),
    gw_model_material_slots(c.handle(Model), c.outs(), c.count(), c.out()),
    gw_model_texture_size(c.handle(Model), c.whole() as usize, c.out()),
    gw_model_texture_pixels(c.handle(Model), c.whole() as usize, c.outs(), c.count(), c.out()),
    gw_model_texture_mean(c.handle(Model), c.whole() as usize, c.out()),
    slow(c, || build_site(c)),
    slow(c, || gw_site_model(c.handle(Site), c.result(Model))),
    gw_site_terrain(c.handle(Site), c.result(Field)),
    gw_site_problems(c.handle(Site), c.outs(), c.count(), c.out()),
    gw_site_destroy(c.doomed(Site)),
    slow(c, || build_city(c)),
    gw_city_model(c.handle(City), c.result(Model)),
    gw_city_terrain(c.handle(City), c.result(Field)),
    gw_city_plan(c.handle(City), c.result(Plan)),
    gw_city_road_mask(c.handle(City), c.outs(), c.count(), c.out()),
    gw_city_problems(c.handle(City), c.outs(), c.count(), c.out()),
    gw_city_destroy(c.doomed(City)),
    gw_level_problem_infos(level(c), c.outs(), c.count(), c.out()),
    add_art(c),
    gw_plan_from_json(PLAN.as_ptr().cast(), recipe(c, PLAN).1, c.result(Plan)),
    gw_plan_to_json(c.handle(Plan), c.outs(), c.count(), c.out()),
    gw_plan_lots(c.handle(Plan), c.outs(), c.count(), c.out()),
    gw_plan_lot_infos(c.handle(Plan), c.outs(), c.count(), c.out()),
    gw_plan_streets(c.handle(Plan), c.outs(), c.count(), c.out()),
    gw_plan_lot_at(c.handle(Plan), c.number(), c.number(), c.out()),
    gw_plan_nearest_road_point(c.handle(Plan), c.number(), c.number(), c.out()),
    gw_plan_route(c.handle(Plan), c.one(c.point()), c.one(c.point()), c.outs(), c.count(), c.out()),
    gw_plan_destroy(c.doomed(Plan)),
    gw_bundle_settings_default(c.out(), c.size::<GwBundleSettings>()),
    gw_bundle_validate(input(c), budgets(c), c.progress(), c.user(), c.result(Report)),
    gw_bundle_load(input(c), budgets(c), c.progress(), c.user(), c.result(Report), c.result(Bundle)),
    slow(c, || write_bundle(c)),
    gw_bundle_model(c.handle(Bundle), c.result(Model)),
    gw_bundle_info(c.handle(Bundle), c.out(), c.size::<GwBundleInfo>()),
    gw_bundle_spawns(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_seats(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_media_surfaces(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_attributions(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_manifest_json(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_glb(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_preview(c.handle(Bundle), c.outs(), c.count(), c.out()),
    gw_bundle_destroy(c.doomed(Bundle)),
    gw_bundle_report_stats(c.handle(Report), c.out(), c.size::<GwBundleStats>()),
    gw_bundle_report_issues(c.handle(Report), c.outs(), c.count(), c.out()),
    gw_bundle_report_to_json(c.handle(Report), c.outs(), c.count(), c.out()),
    gw_bundle_report_destroy(c.doomed(Report)),
}

/// Makes a slow call only now and then, which leaves time for the others.
fn slow(c: &Call, call: impl FnOnce() -> GwStatus) -> GwStatus {
    if c.byte() == 77 && c.depth.get() == 0 { call() } else { GW_OK }
}

/// A recipe, perhaps cut short.
fn recipe(c: &Call, text: &'static str) -> (*const c_char, usize) {
    (text.as_ptr().cast(), c.pick(&[text.len(), text.len() / 2, 0]))
}

/// Small or refused, since a large grid is only slow.
fn side(c: &Call) -> usize {
    c.pick(&[3, 0, 1, 2, 65, 1 << 30, usize::MAX])
}

unsafe fn create_world(c: &Call) -> GwStatus {
    let ((text, length), folder) = (recipe(c, WORLD), c.text(&[FOLDER]));
    let height = std::ptr::without_provenance_mut((c.number() as f32).to_bits() as usize);
    let heights = c.maybe(callbacks::heights as _);
    // SAFETY: as for every step.
    unsafe { gw_world_create(text, length, folder, heights, height, c.result(World)) }
}

unsafe fn wait_for_tile(c: &Call) -> GwStatus {
    let (world, start) = (c.handle(World), Instant::now());
    loop {
        // SAFETY: zeros are an empty event and empty stats, and both outlive the calls.
        let (status, event, stats) = unsafe {
            let (mut event, mut stats) = std::mem::zeroed();
            gw_world_stats(world, &mut stats, size_of::<GwWorldStats>());
            (gw_world_poll_event(world, &mut event), event, stats)
        };
        c.handles.borrow_mut().add(Model, event.model);
        let is_late = start.elapsed() > Duration::from_millis(200);
        if event.kind != GW_TILE_NONE || stats.waiting == 0 || is_late {
            return status;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

unsafe fn build_site(c: &Call) -> GwStatus {
    let ((text, length), folder) = (recipe(c, SITE), c.text(&[FOLDER]));
    // SAFETY: as for every step.
    unsafe { gw_site_build(text, length, folder, c.progress(), c.user(), c.result(Site)) }
}

unsafe fn build_city(c: &Call) -> GwStatus {
    let ((text, length), folder, land) = (recipe(c, CITY), c.text(&[FOLDER]), c.handle(Field));
    let (points, count) = (c.many(Call::point), c.count());
    let road = c.one(GwDrawnRoad { points, count, width: c.number(), road_class: c.whole() });
    let (roads, city) = (usize::from(c.byte() % 2), c.result(City));
    // SAFETY: as for every step.
    unsafe { gw_city_build(text, length, folder, land, road, roads, c.progress(), c.user(), city) }
}

/// A site or a city. Either is a level, so neither is dead for being of the other kind.
fn level(c: &Call) -> GwLevel {
    c.handles.borrow().choose(c.pick(&[City, Site]), c.byte())
}

unsafe fn add_art(c: &Call) -> GwStatus {
    let generator = c.text(&[c"city", c"site", c"world", c"moon"]);
    let (text, length) = recipe(c, c.pick(&[CITY, SITE, WORLD]));
    let entries = c.many(kit_entry);
    let names = c.many(|c| c.text(&[c"brick", c"", c"\"quoted\""]));
    let count = c.count();
    let json = c.outs();
    // SAFETY: as for every step.
    unsafe {
        gw_recipe_add_art(
            generator,
            text,
            length,
            entries,
            count,
            names,
            count,
            json,
            count,
            c.out(),
        )
    }
}

fn kit_entry(c: &Call) -> GwKitEntry {
    GwKitEntry {
        name: c.text(&[c"house", c""]),
        min: c.vector(),
        max: c.vector(),
        scale: c.number(),
        weight: c.number(),
        yaw: c.number(),
        key: c.whole(),
        list: c.whole(),
        zones: c.whole(),
        kit_use: c.whole(),
    }
}

unsafe fn write_bundle(c: &Call) -> GwStatus {
    let [id, label] = [(); 2].map(|()| c.text(&[c"", c"Not Kebab", c"hall"]));
    let (model, path, report) = (c.handle(Model), WRITTEN.as_ptr(), c.result(Report));
    // SAFETY: as for every step.
    unsafe { gw_bundle_write(model, path, id, label, budgets(c), c.progress(), c.user(), report) }
}

fn heightmap_options(c: &Call) -> *const GwHeightmapOptions {
    let mut it = defaults(gw_heightmap_options_default);
    (it.width, it.big_endian) = (c.pick(&[0, 1, 2, u32::MAX]), c.pick(&[0, -1, 1, i32::MIN]));
    let numbers =
        [&mut it.cell_size, &mut it.height_range_low, &mut it.height_range_high, &mut it.no_data];
    c.upset(numbers, Caller::number);
    let centre = [&mut it.window_east, &mut it.window_north, &mut it.window_latitude];
    c.upset(centre, Caller::number);
    c.upset([&mut it.window_width, &mut it.window_depth, &mut it.height_unit], Caller::number);
    c.upset([&mut it.epsg], Caller::whole);
    it.pixel_format = c.pick(&[std::ptr::null(), c"rgb8".as_ptr(), c"beige".as_ptr()]);
    c.one(it)
}

fn tile(c: &Call) -> GwTile {
    GwTile { column: c.whole() as i32, row: c.whole() as i32, ..GwTile::default() }
}

fn input(c: &Call) -> *const GwBundleInput {
    let zip_length = c.pick(&[0, c.count()]);
    c.one(GwBundleInput { path: c.text(FILES), zip: c.many(|c| c.byte()), zip_length })
}

fn budgets(c: &Call) -> *const GwBundleSettings {
    let mut it = defaults(gw_bundle_settings_default);
    c.upset([&mut it.max_entries, &mut it.strict], Caller::whole);
    let sizes = [&mut it.max_model_bytes, &mut it.max_bundle_bytes, &mut it.max_pixels];
    c.upset(sizes, |caller| caller.whole().into());
    c.one(it)
}
