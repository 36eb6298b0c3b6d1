//! Every handle that the library has given, and whether it should still work.

use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use groundwork::*;

use super::arguments::defaults;
use super::content::{FOLDER, HALL, SITE};
use super::{Call, Caller};
use crate::recipe::CITY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Bundle,
    Cache,
    City,
    Field,
    Geometry,
    Ground,
    Map,
    Model,
    Plan,
    Queue,
    Report,
    Route,
    Site,
    Travellers,
    World,
}

#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    handle: u64,
    is_live: bool,
}

#[derive(Clone, Default)]
pub(super) struct Handles(Vec<Entry>);

/// What is slow to make and cannot be changed is made once, for all inputs.
static SHARED: LazyLock<Handles> = LazyLock::new(|| {
    let [mut site, mut city, mut plan, mut field, mut model, mut report, mut bundle] = [0; 7];
    let (folder, user) = (FOLDER.as_ptr(), null_mut());
    let hall = GwBundleInput { path: HALL.as_ptr(), zip: null(), zip_length: 0 };
    let settings = defaults(gw_bundle_settings_default);
    // SAFETY: every pointer is to a constant or a local.
    let statuses = unsafe {
        [
            gw_site_build(SITE.as_ptr().cast(), SITE.len(), folder, None, user, &mut site),
            gw_city_build(
                CITY.as_ptr().cast(),
                CITY.len(),
                folder,
                0,
                null(),
                0,
                None,
                user,
                &mut city,
            ),
            gw_city_plan(city, &mut plan),
            gw_city_terrain(city, &mut field),
            gw_bundle_load(&hall, &settings, None, user, &mut report, &mut bundle),
            gw_bundle_model(bundle, &mut model),
        ]
    };
    assert_eq!(statuses, [GW_OK; 6]);
    let mut handles = Handles::default();
    use Kind::*;
    let kinds = [Site, City, Plan, Field, Model, Report, Bundle];
    for (kind, handle) in kinds.into_iter().zip([site, city, plan, field, model, report, bundle]) {
        handles.add(kind, handle);
    }
    handles
});

impl Handles {
    pub fn shared() -> Self {
        SHARED.clone()
    }

    pub fn is_shared(&self, handle: u64) -> bool {
        SHARED.0.iter().any(|entry| entry.handle == handle)
    }

    pub fn is_live(&self, kind: Kind, handle: u64) -> bool {
        self.0.iter().any(|entry| entry.is_live && (entry.kind, entry.handle) == (kind, handle))
    }

    pub fn add(&mut self, kind: Kind, handle: u64) {
        if handle != 0 {
            assert!(self.0.iter().all(|entry| entry.handle != handle), "a handle was given twice");
            self.0.push(Entry { kind, handle, is_live: true });
        }
    }

    pub fn bury(&mut self, handle: u64) {
        self.0.iter_mut().for_each(|entry| entry.is_live &= entry.handle != handle);
    }

    pub fn choose(&self, kind: Kind, byte: u8) -> u64 {
        let mut of_kind = self.0.iter().rev().filter(|entry| entry.kind == kind);
        let newest = of_kind.clone().find(|entry| entry.is_live).map_or(0, |entry| entry.handle);
        match byte {
            ..208 => newest,
            208..224 => of_kind.nth(usize::from(byte % 4)).map_or(0, |entry| entry.handle),
            224..248 => self.0[usize::from(byte) % self.0.len()].handle,
            248..252 => newest ^ 1 << [20, 31, 32, 63][usize::from(byte % 4)],
            252..255 => 0,
            255 => u64::MAX,
        }
    }
}

pub(super) fn destroy_all(caller: &Caller) {
    caller.input.take();
    let (handles, nodes) = (caller.handles.take(), Call::new(caller).nodes_table());
    for entry in handles.0.iter().filter(|entry| entry.is_live && !handles.is_shared(entry.handle))
    {
        let status = match entry.kind {
            Kind::Bundle => gw_bundle_destroy(entry.handle),
            // SAFETY: the table's callbacks take `caller`, which is alive.
            Kind::Cache => unsafe { gw_animated_scene_cache_destroy(entry.handle, &nodes) },
            Kind::City => gw_city_destroy(entry.handle),
            Kind::Field => gw_heightfield_destroy(entry.handle),
            Kind::Geometry => gw_geometry_destroy(entry.handle),
            Kind::Ground => gw_ground_destroy(entry.handle),
            Kind::Map => gw_street_map_destroy(entry.handle),
            Kind::Model => gw_model_destroy(entry.handle),
            Kind::Plan => gw_plan_destroy(entry.handle),
            Kind::Queue => gw_animated_scene_queue_destroy(entry.handle),
            Kind::Report => gw_bundle_report_destroy(entry.handle),
            Kind::Route => gw_route_destroy(entry.handle),
            Kind::Site => gw_site_destroy(entry.handle),
            Kind::Travellers => gw_travellers_destroy(entry.handle),
            Kind::World => gw_world_destroy(entry.handle),
        };
        assert_eq!(status, GW_OK, "a live {:?} was not destroyed", entry.kind);
    }
}
