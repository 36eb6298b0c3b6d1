//! What a loaded bundle holds.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use groundwork_core::DVec3;
use groundwork_core::bundle::manifest::{Attribution, MediaSurface, Plane, SeatAnchor};
use groundwork_core::bundle::{Bundle, Manifest};
use groundwork_core::model::Texture;

use crate::growing::{Prefix, grows_after};
use crate::handles::{self, Kind};
use crate::model::ModelState;
use crate::pointers::{Buffer, c_string, output};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwMarker, GwModel, GwQuat, GwVec3};

/// A bundle that has been checked and read whole. It never changes. It owns the text that it gives,
/// which is never null, and is empty where the manifest has none. Zero is the null handle.
pub type GwBundle = u64;

/// What a bundle says of itself. It may grow.
#[repr(C)]
pub struct GwBundleInfo {
    /// A stable name in lower-kebab case.
    pub scene_id: *const c_char,
    /// A name for people.
    pub label: *const c_char,
    /// The scene's size along each axis, or zero if it is not given.
    pub bounds: GwVec3,
    /// The height of the floor that is teleported to, or NaN.
    pub teleport_floor_y: f64,
}

grows_after!(GwBundleInfo.teleport_floor_y: f64);

/// A place to sit.
#[repr(C)]
pub struct GwBundleSeat {
    /// Its id, its position and the way it faces.
    pub place: GwMarker,
    /// A name for people.
    pub label: *const c_char,
    /// The seat's height.
    pub height: f64,
    /// Its reach.
    pub radius: f64,
}

/// A screen or board, of either form: a rectangle in its own XY plane that faces +Z.
#[repr(C)]
pub struct GwMediaSurface {
    /// Its name, unlike any other surface's.
    pub id: *const c_char,
    /// Its centre.
    pub position: GwVec3,
    /// Its turn.
    pub rotation: GwQuat,
    /// In metres.
    pub width: f64,
    /// In metres.
    pub height: f64,
    /// Its columns of pixels, or 0 if they are not given.
    pub pixel_width: u32,
    /// Its rows of pixels, or 0.
    pub pixel_height: u32,
    /// 1 if it is drawn, and otherwise 0.
    pub visible: u32,
    /// 1 if it takes input, and otherwise 0.
    pub input_enabled: u32,
    /// From how far it takes input.
    pub input_distance: f64,
}

/// Credit for a work that the scene uses. Addresses are HTTP or HTTPS.
#[repr(C)]
pub struct GwBundleAttribution {
    /// The work's name.
    pub title: *const c_char,
    /// Who made it.
    pub author: *const c_char,
    /// The author's address.
    pub author_url: *const c_char,
    /// The work's address.
    pub source: *const c_char,
    /// Its licence.
    pub license: *const c_char,
    /// The licence's address.
    pub license_url: *const c_char,
    /// What was changed.
    pub changes: *const c_char,
}

/// A bundle, and the text that its parts lend to C.
pub(crate) struct BundleState {
    manifest: Manifest,
    model: Arc<ModelState>,
    glb: Vec<u8>,
    preview: Option<Texture>,
    names: [CString; 2],
    spawn_ids: Vec<CString>,
    seats: Vec<(SeatAnchor, [CString; 2])>,
    surfaces: Vec<(CString, Plane)>,
    attributions: Vec<[CString; 7]>,
}

impl BundleState {
    pub(super) fn new(bundle: Bundle) -> Outcome<Self> {
        let Bundle { manifest, model, glb, preview, .. } = bundle;
        let optional = |text: &Option<String>| c_string(text.as_deref().unwrap_or_default());
        let seat = |seat: &SeatAnchor| (seat.clone(), [c_string(&seat.id), optional(&seat.label)]);
        let credit = |work: &Attribution| {
            [
                c_string(&work.title),
                c_string(&work.author),
                optional(&work.author_url),
                c_string(&work.source),
                c_string(&work.license),
                optional(&work.license_url),
                optional(&work.changes),
            ]
        };
        let planes = manifest.media_surfaces.iter().map(MediaSurface::plane);
        Ok(Self {
            model: ModelState::new(model)?,
            names: [c_string(&manifest.scene_id), c_string(&manifest.label)],
            spawn_ids: manifest.spawn_points.iter().map(|spawn| c_string(&spawn.id)).collect(),
            seats: manifest.anchors.iter().flat_map(|all| &all.seat_anchors).map(seat).collect(),
            surfaces: planes.map(|plane| (c_string(&plane.id), plane)).collect(),
            attributions: manifest.attributions.iter().map(credit).collect(),
            manifest,
            glb,
            preview,
        })
    }
}

impl Kind for BundleState {
    const NAME: &str = "GwBundle";
}

/// Gives a new handle to the static geometry, with the material overrides applied. The caller owns it
/// until `gw_model_destroy`, and it may outlive the bundle.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_model(bundle: GwBundle, model: *mut GwModel) -> GwStatus {
    // SAFETY: by the header's contract.
    let model = unsafe { output("model", model) };
    handles::give(bundle, model, |bundle: &BundleState| handles::share(bundle.model.clone()))
}

/// Gives a bundle's names and size. `struct_size` is `sizeof *info`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_info(
    bundle: GwBundle,
    info: *mut GwBundleInfo,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let info = unsafe { Prefix::new("info", info, struct_size) }?;
        let state = handles::get::<BundleState>(bundle)?;
        let bounds = state.manifest.bounds.as_ref();
        let anchors = state.manifest.anchors.as_ref();
        let size = bounds.map(|size| GwVec3 { x: size.width, y: size.height, z: size.depth });
        info.write(GwBundleInfo {
            scene_id: state.names[0].as_ptr(),
            label: state.names[1].as_ptr(),
            bounds: size.unwrap_or_default(),
            teleport_floor_y: anchors.and_then(|all| all.teleport_floor_y).unwrap_or(f64::NAN),
        });
        Ok(())
    })
}

/// Lists the spawn points, named by their ids. There is at least one, and the first is the one to use.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_spawns(
    bundle: GwBundle,
    spawns: *mut GwMarker,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let spawns = unsafe { Buffer::new("spawns", spawns, capacity, count) };
    handles::list(bundle, spawns, |bundle: &BundleState, spawns| {
        let named = bundle.manifest.spawn_points.iter().zip(&bundle.spawn_ids);
        spawns.fill(named.map(|(spawn, id)| GwMarker {
            name: id.as_ptr(),
            position: DVec3::from(&spawn.position).into(),
            yaw: spawn.yaw.unwrap_or_default(),
        }));
    })
}

/// Lists the seat anchors.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_seats(
    bundle: GwBundle,
    seats: *mut GwBundleSeat,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let seats = unsafe { Buffer::new("seats", seats, capacity, count) };
    handles::list(bundle, seats, |bundle: &BundleState, seats| {
        seats.fill(bundle.seats.iter().map(|(seat, [id, label])| GwBundleSeat {
            place: GwMarker {
                name: id.as_ptr(),
                position: DVec3::from(&seat.position).into(),
                yaw: seat.yaw,
            },
            label: label.as_ptr(),
            height: seat.seat_height,
            radius: seat.radius.unwrap_or(SeatAnchor::DEFAULT_RADIUS),
        }));
    })
}

/// Lists the media surfaces.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_media_surfaces(
    bundle: GwBundle,
    surfaces: *mut GwMediaSurface,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let surfaces = unsafe { Buffer::new("surfaces", surfaces, capacity, count) };
    handles::list(bundle, surfaces, |bundle: &BundleState, surfaces| {
        surfaces.fill(bundle.surfaces.iter().map(|(id, plane)| GwMediaSurface {
            id: id.as_ptr(),
            position: plane.position.into(),
            rotation: plane.rotation.into(),
            width: plane.size[0],
            height: plane.size[1],
            pixel_width: plane.pixels.unwrap_or_default()[0],
            pixel_height: plane.pixels.unwrap_or_default()[1],
            visible: plane.visible.into(),
            input_enabled: plane.input_enabled.into(),
            input_distance: plane.input_distance,
        }));
    })
}

/// Lists the credits to show.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_attributions(
    bundle: GwBundle,
    attributions: *mut GwBundleAttribution,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let attributions = unsafe { Buffer::new("attributions", attributions, capacity, count) };
    handles::list(bundle, attributions, |bundle: &BundleState, attributions| {
        attributions.fill(bundle.attributions.iter().map(|texts| {
            let [title, author, author_url, source, license, license_url, changes] =
                texts.each_ref().map(|text| text.as_ptr());
            GwBundleAttribution { title, author, author_url, source, license, license_url, changes }
        }));
    })
}

/// Lists the bytes of the whole manifest as JSON, with no final zero. Unknown members are kept, and
/// every list, `renderMode`, `yaw` and `radius` is filled in, so it is to be read and not saved.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_manifest_json(
    bundle: GwBundle,
    json: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let json = unsafe { Buffer::new("json", json.cast::<u8>(), capacity, count) };
    handles::list(bundle, json, |bundle: &BundleState, json| {
        json.copy(bundle.manifest.to_normalized_json().as_bytes());
    })
}

/// Lists the bytes of the checked model for your own glTF loader, with the skins, animations and
/// materials that a `GwModel` leaves out. The overrides are applied, and it names no other file.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_glb(
    bundle: GwBundle,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let bytes = unsafe { Buffer::new("bytes", bytes, capacity, count) };
    handles::list(bundle, bytes, |bundle: &BundleState, bytes| bytes.copy(&bundle.glb))
}

/// Lists the bytes of the preview: a PNG, JPEG or WebP file. One that is absent or damaged has none.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_bundle_preview(
    bundle: GwBundle,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let bytes = unsafe { Buffer::new("bytes", bytes, capacity, count) };
    handles::list(bundle, bytes, |bundle: &BundleState, bytes| {
        bytes.copy(bundle.preview.as_ref().map_or(&[], |preview| &preview.bytes));
    })
}

/// Destroys a bundle. Calls on other threads finish safely, but the text that it lent is gone.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_bundle_destroy(bundle: GwBundle) -> GwStatus {
    handles::destroy::<BundleState>(bundle)
}
