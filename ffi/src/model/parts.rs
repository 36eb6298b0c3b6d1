//! A model's materials, instances and markers.

use std::ffi::c_char;

use groundwork_core::model::{Model, Role, TextureFormat};
use groundwork_core::{DQuat, DVec3};

use super::{GwModel, ModelState, part};
use crate::GwVec3;
use crate::handles;
use crate::pointers::Buffer;
use crate::status::{GwStatus, guard};

/// Linear RGB, from 0 to 1.
#[repr(C)]
pub struct GwColour {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
}

/// A unit quaternion.
#[repr(C)]
pub struct GwQuat {
    /// The axis's x, times the sine of half the angle.
    pub x: f64,
    /// The same for y.
    pub y: f64,
    /// The same for z.
    pub z: f64,
    /// The cosine of half the angle.
    pub w: f64,
}

/// One of the `GW_TEXTURE_` values.
pub type GwTextureFormat = u32;

/// The material has no texture.
pub const GW_TEXTURE_NONE: GwTextureFormat = 0;
/// A PNG file.
pub const GW_TEXTURE_PNG: GwTextureFormat = 1;
/// A JPEG file.
pub const GW_TEXTURE_JPEG: GwTextureFormat = 2;
/// A WebP file.
pub const GW_TEXTURE_WEBP: GwTextureFormat = 3;

/// A matte surface.
#[repr(C)]
pub struct GwModelMaterial {
    /// Never null. The model owns it.
    pub name: *const c_char,
    /// Its colour.
    pub colour: GwColour,
    /// `colour` times the mean of its meshes' vertex colours, for a shader that cannot read those.
    pub flat_colour: GwColour,
    /// How `gw_model_texture` is encoded.
    pub texture: GwTextureFormat,
}

/// A mesh placed in the world: scaled, then rotated, then moved.
#[repr(C)]
pub struct GwModelInstance {
    /// Never null. The model owns it.
    pub name: *const c_char,
    /// An index into the model's meshes.
    pub mesh: usize,
    /// Where the mesh's origin goes.
    pub position: GwVec3,
    /// Its turn.
    pub rotation: GwQuat,
    /// Along the mesh's own axes.
    pub scale: GwVec3,
    /// 1 if its triangles are also its collider, and otherwise 0.
    pub solid: u32,
    /// 1 for a chunk of a generator's heightfield, whose vertices are its samples row by row, and
    /// otherwise 0. A model that was read from a file has none.
    pub is_terrain: u32,
}

/// A named place, such as the spawn.
#[repr(C)]
pub struct GwMarker {
    /// Never null. The model owns it.
    pub name: *const c_char,
    /// Where it is.
    pub position: GwVec3,
    /// The turn about +Y. At 0 it faces -Z.
    pub yaw: f64,
}

impl From<[f32; 3]> for GwColour {
    fn from([r, g, b]: [f32; 3]) -> Self {
        Self { r, g, b }
    }
}

impl From<DQuat> for GwQuat {
    fn from(DQuat { x, y, z, w }: DQuat) -> Self {
        Self { x, y, z, w }
    }
}

fn flat_colours(model: &Model) -> impl ExactSizeIterator<Item = [f32; 3]> {
    let widen = |colour: &[f32; 3]| DVec3::from(colour.map(f64::from));
    let mut sums = vec![(DVec3::ZERO, 0); model.materials.len()];
    for mesh in &model.meshes {
        let (sum, vertices) = &mut sums[mesh.material];
        let uncoloured = mesh.positions.len() - mesh.colours.len();
        *sum += mesh.colours.iter().map(widen).sum::<DVec3>() + uncoloured as f64;
        *vertices += mesh.positions.len();
    }
    model.materials.iter().zip(sums).map(move |(material, (sum, vertices))| {
        let mean = if vertices > 0 { sum / vertices as f64 } else { DVec3::ONE };
        (widen(&material.colour) * mean).as_vec3().into()
    })
}

/// Lists a model's materials.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_materials(
    model: GwModel,
    materials: *mut GwModelMaterial,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let materials = unsafe { Buffer::new("materials", materials, capacity, count) };
    handles::list(model, materials, |model: &ModelState, materials| {
        let named = model.model.materials.iter().zip(&model.material_names);
        materials.fill(named.zip(flat_colours(&model.model)).map(|((material, name), flat)| {
            GwModelMaterial {
                name: name.as_ptr(),
                colour: material.colour.into(),
                flat_colour: flat.into(),
                texture: match material.texture.as_ref().map(|texture| texture.format) {
                    Some(TextureFormat::Png) => GW_TEXTURE_PNG,
                    Some(TextureFormat::Jpeg) => GW_TEXTURE_JPEG,
                    Some(TextureFormat::WebP) => GW_TEXTURE_WEBP,
                    _ => GW_TEXTURE_NONE,
                },
            }
        }));
    })
}

/// Lists the bytes of a material's texture: an sRGB picture file that multiplies its colour. A
/// material without one has none.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_texture(
    model: GwModel,
    material: usize,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let bytes = unsafe { Buffer::new("bytes", bytes, capacity, count) }?;
        let state = handles::get::<ModelState>(model)?;
        let texture = &part("material", &state.model.materials, material)?.texture;
        bytes.copy(texture.as_ref().map_or(&[], |texture| &texture.bytes));
        Ok(())
    })
}

/// Lists a model's instances.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_instances(
    model: GwModel,
    instances: *mut GwModelInstance,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let instances = unsafe { Buffer::new("instances", instances, capacity, count) };
    handles::list(model, instances, |model: &ModelState, instances| {
        let named = model.model.instances.iter().zip(&model.instance_names);
        instances.fill(named.map(|(instance, name)| GwModelInstance {
            name: name.as_ptr(),
            mesh: instance.mesh,
            position: instance.position.into(),
            rotation: instance.rotation.into(),
            scale: instance.scale.into(),
            solid: instance.solid.into(),
            is_terrain: (instance.role == Role::Terrain).into(),
        }));
    })
}

/// What an instance is: one of the `GW_INSTANCE_` values.
pub type GwInstanceRole = u32;

/// Anything that is none of the others, such as all that is read from a file.
pub const GW_INSTANCE_PROP: GwInstanceRole = 0;
/// A chunk of a heightfield.
pub const GW_INSTANCE_TERRAIN: GwInstanceRole = 1;
/// Water, or the sides of a terrain.
pub const GW_INSTANCE_SCENERY: GwInstanceRole = 2;
/// A road, pavement, verge, bridge or path.
pub const GW_INSTANCE_ROAD: GwInstanceRole = 3;
/// A part of a building.
pub const GW_INSTANCE_BUILDING: GwInstanceRole = 4;

/// Lists what each of a model's instances is.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_roles(
    model: GwModel,
    roles: *mut GwInstanceRole,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let roles = unsafe { Buffer::new("roles", roles, capacity, count) };
    handles::list(model, roles, |model: &ModelState, roles| {
        roles.fill(model.model.instances.iter().map(|instance| match instance.role {
            Role::Terrain => GW_INSTANCE_TERRAIN,
            Role::Scenery => GW_INSTANCE_SCENERY,
            Role::Road => GW_INSTANCE_ROAD,
            Role::Building => GW_INSTANCE_BUILDING,
            _ => GW_INSTANCE_PROP,
        }));
    })
}

/// Lists a model's markers.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_markers(
    model: GwModel,
    markers: *mut GwMarker,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let markers = unsafe { Buffer::new("markers", markers, capacity, count) };
    handles::list(model, markers, |model: &ModelState, markers| {
        let named = model.model.markers.iter().zip(&model.marker_names);
        markers.fill(named.map(|(marker, name)| GwMarker {
            name: name.as_ptr(),
            position: marker.position.into(),
            yaw: marker.yaw,
        }));
    })
}
