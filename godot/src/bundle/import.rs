//! Has Godot's glTF loader make nodes of a checked GLB.

use std::ops::Range;

use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::ArrayType;
use godot::classes::{
    BaseMaterial3D, GltfDocument, GltfState, ImageTexture, ImporterMesh, Material, MeshInstance3D,
    RenderingServer,
};
use godot::global::Error;
use godot::prelude::*;
use groundwork_core::bundle::BundleMaterial;
use groundwork_core::finalize::{self, Role};
use groundwork_core::model::{MovingNode, Texture};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::lightmap::Shaders;
use crate::display::is_headless;
use crate::finalize::Nodes;
use crate::model;
use crate::worker::Outcome;

/// `EditorSceneFormatImporter`'s flags, which a game has no names for.
const GENERATE_TANGENTS: u32 = 8;
/// Compressed vertices would be millimetres off their colliders.
const KEEP_PRECISION: u32 = 64;

/// In a GLB, in bytes.
const FILE_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Renderer {
    /// Only the main thread may make resources.
    Headless,
    Compatibility,
    Device,
}

impl Renderer {
    pub fn current() -> Self {
        if is_headless() {
            Self::Headless
        } else if RenderingServer::singleton().get_rendering_device().is_none() {
            Self::Compatibility
        } else {
            Self::Device
        }
    }
}

pub struct Import {
    pub glb: Vec<u8>,
    pub json: Value,
    pub materials: Vec<BundleMaterial>,
    /// The file's nodes that need a body of their own.
    pub movers: Vec<MovingNode>,
}

/// Nodes outside the tree, which are freed with this unless they have been given a parent.
pub struct Imported {
    pub root: Gd<Node>,
    pub movers: Vec<(Gd<MeshInstance3D>, MovingNode)>,
}

// SAFETY: this holds the only references to its nodes. Godot lets nodes outside the tree be made on
// one thread and used on another, as long as no two use them at once.
unsafe impl Send for Imported {}

impl Drop for Imported {
    fn drop(&mut self) {
        if self.root.is_instance_valid() && self.root.get_parent().is_none() {
            self.root.clone().free();
        }
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// The first chunk of a GLB that the core has written.
pub fn json_of(glb: &[u8]) -> Option<Value> {
    serde_json::from_slice(glb.get(json_range(glb)?)?).ok()
}

fn json_range(glb: &[u8]) -> Option<Range<usize>> {
    let length = u32::from_le_bytes(*glb.get(FILE_HEADER..)?.first_chunk()?);
    let start = FILE_HEADER + CHUNK_HEADER;
    Some(start..start + length as usize)
}

impl Import {
    pub fn run(&self, renderer: Renderer) -> Outcome<Imported> {
        let mut document = GltfDocument::new_gd();
        let mut state = GltfState::new_gd();
        state.set_handle_binary_image(GltfState::HANDLE_BINARY_EMBED_AS_UNCOMPRESSED);
        let bytes = PackedByteArray::from(&self.glb[..]);
        let flags = GENERATE_TANGENTS | KEEP_PRECISION;
        let status = document.append_from_buffer_ex(&bytes, "", &state).flags(flags).done();
        if status != Error::OK {
            return Err(format!("Godot cannot read the model: {status:?}"));
        }

        let meshes = state.get_meshes();
        let meshes = Vec::from_iter(meshes.iter_shared().filter_map(|mesh| mesh.get_mesh()));
        meshes.iter().for_each(|mesh| show_colours(mesh.clone(), renderer));
        self.apply_lightmaps(&state, meshes);
        if renderer != Renderer::Headless {
            self.add_mipmaps(&state)?;
        }

        let root = document.generate_scene(&state).ok_or("Godot made no scene of the model")?;
        let movers = meshes_of(&self.movers, &state, &root);
        Ok(Imported { root, movers })
    }

    /// At run time the loader makes none. Decoding again is cheaper for the main thread than reading
    /// a texture back.
    fn add_mipmaps(&self, state: &Gd<GltfState>) -> Outcome<()> {
        let pictures = items(&self.json["images"]).iter().map(|image| self.picture(image));
        for (texture, picture) in state.get_images().iter_shared().zip(pictures) {
            if let (Ok(mut texture), Some(picture)) = (texture.try_cast::<ImageTexture>(), picture)
            {
                texture.set_image(&model::decode(&picture)?);
            }
        }
        Ok(())
    }

    fn picture(&self, image: &Value) -> Option<Texture> {
        let view = &self.json["bufferViews"][index(&image["bufferView"])?];
        let start = json_range(&self.glb)?.end + CHUNK_HEADER + index(&view["byteOffset"])?;
        let bytes = self.glb.get(start..start + index(&view["byteLength"])?)?;
        Texture::new(image["name"].as_str()?, bytes).ok()
    }

    fn apply_lightmaps(&self, state: &Gd<GltfState>, meshes: Vec<Gd<ImporterMesh>>) {
        let mut shaders = Shaders::default();
        let mut lit = FxHashMap::default();
        let plain = state.get_materials();
        for (index, (plain, material)) in plain.iter_shared().zip(&self.materials).enumerate() {
            if let (Ok(plain), Some(lightmap)) = (plain.try_cast(), &material.lightmap) {
                let made = shaders.lit(&plain, lightmap, &self.json["materials"][index]);
                lit.insert(plain.instance_id(), made);
            }
        }
        for mut mesh in meshes {
            for surface in 0..mesh.get_surface_count() {
                let plain = mesh.get_surface_material(surface);
                if let Some(lit) = plain.and_then(|plain| lit.get(&plain.instance_id())) {
                    mesh.set_surface_material(surface, lit);
                }
            }
        }
    }
}

/// By the unique names that the loader gave. `get_scene_node` would return meshes that it has freed.
fn meshes_of(
    nodes: &[MovingNode],
    state: &Gd<GltfState>,
    root: &Gd<Node>,
) -> Vec<(Gd<MeshInstance3D>, MovingNode)> {
    let all = state.get_nodes();
    let named =
        |moving: &MovingNode| Some((all.get(moving.node)?.get_name().to_string(), moving.clone()));
    let mut by_name: FxHashMap<_, _> = nodes.iter().filter_map(named).collect();
    let meshes = finalize::inventory(&mut Nodes::default(), root, Role::Mesh).unwrap_or_default();
    let with_node = |mesh: Gd<Node>| {
        let node = by_name.remove(&mesh.get_name().to_string())?;
        Some((mesh.cast(), node))
    };
    meshes.into_iter().filter_map(with_node).collect()
}

fn colours(arrays: &VarArray) -> Option<PackedColorArray> {
    // `try_to` makes an empty packed array of a null.
    arrays.get(ArrayType::COLOR.ord() as usize).filter(|colours| !colours.is_nil())?.try_to().ok()
}

/// glTF's vertex colours are linear, and the Compatibility renderer takes any as sRGB.
fn show_colours(mut mesh: Gd<ImporterMesh>, renderer: Renderer) {
    let mut has_colours = false;
    for surface in 0..mesh.get_surface_count() {
        if colours(&mesh.get_surface_arrays(surface)).is_some() {
            has_colours = true;
            let material =
                mesh.get_surface_material(surface).map(Gd::<Material>::try_cast::<BaseMaterial3D>);
            if let Some(Ok(mut material)) = material {
                material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
            }
        }
    }
    if has_colours && renderer == Renderer::Compatibility {
        encode_colours(&mut mesh);
    }
}

/// A surface cannot be edited, so all are taken out and put back.
fn encode_colours(mesh: &mut Gd<ImporterMesh>) {
    let morphs = 0..mesh.get_blend_shape_count();
    let names = Vec::from_iter(morphs.clone().map(|morph| mesh.get_blend_shape_name(morph)));
    let surfaces = Vec::from_iter((0..mesh.get_surface_count()).map(|surface| {
        let mut arrays = mesh.get_surface_arrays(surface);
        if let Some(linear) = colours(&arrays) {
            let encoded = linear.as_slice().iter().map(|colour| colour.linear_to_srgb());
            arrays.set(
                ArrayType::COLOR.ord() as usize,
                &PackedColorArray::from_iter(encoded).to_variant(),
            );
        }
        let shapes: Array<AnyArray> = morphs
            .clone()
            .map(|morph| mesh.get_surface_blend_shape_arrays(surface, morph).upcast_any_array())
            .collect();
        let look = (mesh.get_surface_material(surface), mesh.get_surface_name(surface));
        (
            mesh.get_surface_primitive_type(surface),
            arrays,
            shapes,
            look,
            mesh.get_surface_format(surface),
        )
    }));
    mesh.clear();
    names.iter().for_each(|name| mesh.add_blend_shape(name));
    for (primitive, arrays, shapes, (material, name), format) in surfaces {
        let surface = mesh.add_surface_ex(primitive, &arrays).blend_shapes(&shapes);
        surface.material(material.as_ref()).name(&name).flags(format).done();
    }
}
