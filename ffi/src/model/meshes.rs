//! A model's geometry.

use std::sync::Arc;

use groundwork_core::InvalidValue;
use groundwork_core::geometry::Form;

use super::{GwModel, ModelState, part};
use crate::geometry::{GwGeometry, create_geometry};
use crate::handles;
use crate::pointers::Buffer;
use crate::status::{GwStatus, guard};

/// Triangles around a local origin, with counter-clockwise fronts. Flags are 0 or 1.
#[repr(C)]
pub struct GwModelMesh {
    /// How many vertices it has.
    pub vertex_count: usize,
    /// How many triangles it has: at least 1.
    pub triangle_count: usize,
    /// An index into the model's materials.
    pub material: usize,
    /// Whether it has `GW_ATTRIBUTE_UV`.
    pub has_uvs: u32,
    /// Whether it has `GW_ATTRIBUTE_COLOUR`.
    pub has_colours: u32,
    /// Whether it is a closed convex solid, so that the hull of its vertices can be its collider.
    pub convex: u32,
}

/// One of the `GW_ATTRIBUTE_` values.
pub type GwVertexAttribute = u32;

/// Three floats: x, y and z.
pub const GW_ATTRIBUTE_POSITION: GwVertexAttribute = 0;
/// Three floats, of unit length.
pub const GW_ATTRIBUTE_NORMAL: GwVertexAttribute = 1;
/// Two floats. (0, 0) is the top left corner of a texture, which repeats.
pub const GW_ATTRIBUTE_UV: GwVertexAttribute = 2;
/// Three floats of linear RGB, which multiply the material's colour.
pub const GW_ATTRIBUTE_COLOUR: GwVertexAttribute = 3;

/// Four floats that add up to 1: how much of a terrain is grass, rock, sand and earth.
pub const GW_ATTRIBUTE_BLEND: GwVertexAttribute = 4;

/// Lists a model's meshes.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_meshes(
    model: GwModel,
    meshes: *mut GwModelMesh,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let meshes = unsafe { Buffer::new("meshes", meshes, capacity, count) };
    handles::list(model, meshes, |model: &ModelState, meshes| {
        meshes.fill(model.model.meshes.iter().map(|mesh| GwModelMesh {
            vertex_count: mesh.positions.len(),
            triangle_count: mesh.triangles.len(),
            material: mesh.material,
            has_uvs: (!mesh.uvs.is_empty()).into(),
            has_colours: (!mesh.colours.is_empty()).into(),
            convex: mesh.convex.into(),
        }));
    })
}

/// Lists one attribute of a mesh, vertex by vertex. `capacity` and `count` are in floats, and a mesh
/// without the attribute has none.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_vertices(
    model: GwModel,
    mesh: usize,
    attribute: GwVertexAttribute,
    values: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let values = unsafe { Buffer::new("values", values, capacity, count) }?;
        let state = handles::get::<ModelState>(model)?;
        let mesh = part("mesh", &state.model.meshes, mesh)?;
        if attribute == GW_ATTRIBUTE_BLEND {
            values.fill(mesh.blend.as_flattened().iter().map(|&weight| f32::from(weight) / 255.0));
            return Ok(());
        }
        values.copy(match attribute {
            GW_ATTRIBUTE_POSITION => mesh.positions.as_flattened(),
            GW_ATTRIBUTE_NORMAL => mesh.normals.as_flattened(),
            GW_ATTRIBUTE_UV => mesh.uvs.as_flattened(),
            GW_ATTRIBUTE_COLOUR => mesh.colours.as_flattened(),
            _ => Err(InvalidValue::new("attribute", attribute, "a GW_ATTRIBUTE_ value"))?,
        });
        Ok(())
    })
}

/// Lists a mesh's indices, three for each triangle.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_indices(
    model: GwModel,
    mesh: usize,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let indices = unsafe { Buffer::new("indices", indices, capacity, count) }?;
        indices.copy(
            part("mesh", &handles::get::<ModelState>(model)?.model.meshes, mesh)?
                .triangles
                .as_flattened(),
        );
        Ok(())
    })
}

/// Makes a geometry of one of a model's meshes, for the shapes of the colliders that a host has made
/// from it. The caller owns the geometry until `gw_geometry_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_geometry(
    model: GwModel,
    mesh: usize,
    geometry: *mut GwGeometry,
) -> GwStatus {
    let make = || {
        let state = handles::get::<ModelState>(model)?;
        Ok(Form::Mesh(Arc::new(part("mesh", &state.model.meshes, mesh)?.triangle_mesh()?)))
    };
    // SAFETY: by the header's contract.
    unsafe { create_geometry(geometry, make) }
}
