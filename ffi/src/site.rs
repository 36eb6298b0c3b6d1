//! Greybox sites.

use std::ffi::{c_char, c_void};

use groundwork_core::site::Recipe;

use crate::level::if_made_by;
use crate::status::GwStatus;
use crate::{GwHeightfield, GwModel, GwProblem, GwProgress};
use crate::{
    gw_level_build, gw_level_destroy, gw_level_model, gw_level_problems, gw_level_terrain,
};

/// A site that has been built and checked. It never changes. Zero is the null handle.
pub type GwSite = u64;

fn if_site(site: GwSite, call: impl FnOnce() -> GwStatus) -> GwStatus {
    if_made_by::<Recipe>(site, "GwSite", call)
}

/// `gw_level_build` for a site. The caller owns it until `gw_site_destroy`.
///
/// Any thread. It returns when the work is done, so keep it off the one that draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_site_build(
    recipe: *const c_char,
    length: usize,
    folder: *const c_char,
    progress: GwProgress,
    user: *mut c_void,
    site: *mut GwSite,
) -> GwStatus {
    // SAFETY: by the header's contract.
    unsafe { gw_level_build(c"site".as_ptr(), recipe, length, folder, progress, user, site) }
}

/// Gives a new handle to the site's model: terrain chunks named `terrain_i_j`, props named by their
/// ids, and the markers `spawn` and `landmark`. The caller owns it until `gw_model_destroy`, and it
/// may outlive the site.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_site_model(site: GwSite, model: *mut GwModel) -> GwStatus {
    // SAFETY: by the header's contract.
    if_site(site, || unsafe { gw_level_model(site, model) })
}

/// Gives a new handle to the site's terrain. The caller owns it until `gw_heightfield_destroy`, and it
/// may outlive the site.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_site_terrain(site: GwSite, field: *mut GwHeightfield) -> GwStatus {
    // SAFETY: by the header's contract.
    if_site(site, || unsafe { gw_level_terrain(site, field) })
}

/// Lists what the scene check found. A sound site has nothing.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_site_problems(
    site: GwSite,
    problems: *mut GwProblem,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    if_site(site, || unsafe { gw_level_problems(site, problems, capacity, count) })
}

/// Destroys a site. Calls on other threads finish safely, but the text of its problems is gone.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_site_destroy(site: GwSite) -> GwStatus {
    if_site(site, || gw_level_destroy(site))
}
