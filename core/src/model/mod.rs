//! What every generator returns: meshes, materials, instances and markers.

mod check;
mod chunks;
mod credits;
mod glb;
mod lod;
mod pixels;
mod ply;
pub(crate) mod read;
mod scales;
mod shapes;
mod solids;
pub(crate) mod srgb;
pub mod steps;
mod texture;

use glam::{DAffine3, DQuat, DVec3, Vec3};

pub(crate) use self::chunks::{Chunk, Chunks, Surface, uv_origin};
pub use self::lod::Lod;
pub use self::pixels::Pixels;
pub use self::read::{ModelError, MovingNode};
pub(crate) use self::solids::{ROUND_SIDES, Solid, add_face, rim};
pub use self::texture::{Texture, TextureFormat};
pub use crate::preview::{Camera, View};

/// A scene as plain data. Hosts turn it into their own nodes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The geometry, each piece stored once however often it is placed.
    pub meshes: Vec<Mesh>,
    /// The materials that meshes name by index.
    pub materials: Vec<Material>,
    /// Where meshes are drawn.
    pub instances: Vec<Instance>,
    /// Named places with no geometry, such as the spawn.
    pub markers: Vec<Marker>,
    /// The works that it was made from, as a bundle's `attributions` lists them.
    pub(crate) credits: Vec<serde_json::Value>,
}

/// Triangles around a local origin, with counter-clockwise fronts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// A position for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// A unit normal for each vertex.
    pub normals: Vec<[f32; 3]>,
    /// A texture coordinate for each vertex, or none.
    pub uvs: Vec<[f32; 2]>,
    /// A linear RGB colour for each vertex, or none. It multiplies the material's.
    pub colours: Vec<[f32; 3]>,
    /// For each vertex of a terrain, how much of it is grass, rock, sand and earth. They add up to 255.
    pub blend: Vec<[u8; 4]>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
    /// An index into the model's materials.
    pub material: usize,
    /// Whether it is a closed convex solid, so that the hull of its vertices can be its collider.
    pub convex: bool,
    /// A simpler form, for when it is far away.
    pub lod: Option<Lod>,
    /// If it is only the box round one of the host's own models, which one.
    pub key: Option<KitKey>,
}

/// Names a model in a host's kit. The host puts that model where the box is, with the same transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct KitKey {
    /// The number that the host gave it.
    pub key: u32,
    /// Whether each place gets a whole copy, with its scripts and colliders, and not only its meshes.
    pub is_whole: bool,
}

/// A matte surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name.
    pub name: String,
    /// Linear RGB.
    pub colour: [f32; 3],
    /// A picture that multiplies the colour, and repeats.
    pub texture: Option<Texture>,
    /// From further away than this, what is made of it need not be drawn. It may be infinite.
    pub visible_within: f32,
    /// Whether what is made of it needs to cast a shadow.
    pub casts_shadow: bool,
}

/// A mesh placed in the world: scaled, then rotated, then moved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Its name.
    pub name: String,
    /// An index into the model's meshes.
    pub mesh: usize,
    /// Where the mesh's origin goes.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: DQuat,
    /// Along the mesh's own axes.
    pub scale: DVec3,
    /// Whether its triangles are also its collider.
    pub solid: bool,
    /// What it is.
    pub role: Role,
}

/// What an instance is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// A chunk of a heightfield.
    Terrain,
    /// Water, or the sides of a terrain.
    Scenery,
    /// A road, pavement, verge, bridge or path.
    Road,
    /// A part of a building.
    Building,
    /// Anything else, such as all that is read from a file.
    Prop,
}

/// A named place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// Its name.
    pub name: String,
    /// Where it is.
    pub position: DVec3,
    /// The turn about +Y.
    pub yaw: f64,
}

impl Model {
    /// The least and greatest corners of the box around every placed vertex, if there is one.
    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        let mut corners = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        for instance in &self.instances {
            let transform = instance.transform();
            for &position in self.meshes.get(instance.mesh).iter().flat_map(|mesh| &mesh.positions)
            {
                let point = transform.transform_point3(Vec3::from(position).as_dvec3());
                corners = [corners[0].min(point), corners[1].max(point)];
            }
        }
        corners[0].cmple(corners[1]).all().then_some(corners)
    }

    /// Moves every instance and marker.
    pub fn translate(&mut self, offset: DVec3) {
        self.instances.iter_mut().for_each(|instance| instance.position += offset);
        self.markers.iter_mut().for_each(|marker| marker.position += offset);
    }

    /// Adds everything in another model after what is here, and renumbers its indices.
    pub fn append(&mut self, other: Self) {
        let meshes = self.meshes.len();
        let materials = self.materials.len();
        self.meshes.extend(
            other
                .meshes
                .into_iter()
                .map(|mesh| Mesh { material: mesh.material.saturating_add(materials), ..mesh }),
        );
        self.instances.extend(
            other
                .instances
                .into_iter()
                .map(|each| Instance { mesh: each.mesh.saturating_add(meshes), ..each }),
        );
        self.materials.extend(other.materials);
        self.markers.extend(other.markers);
        self.add_credits(other.credits);
    }
}

impl Material {
    /// A material of one linear RGB colour.
    pub fn new(name: impl Into<String>, colour: [f32; 3]) -> Self {
        Self {
            name: name.into(),
            colour,
            texture: None,
            visible_within: f32::INFINITY,
            casts_shadow: true,
        }
    }
}

impl Instance {
    /// A solid prop that is neither turned nor scaled.
    pub fn new(name: impl Into<String>, mesh: usize, position: DVec3) -> Self {
        Self {
            name: name.into(),
            mesh,
            position,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            solid: true,
            role: Role::Prop,
        }
    }

    pub(crate) fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// From the mesh's space to the world's.
    pub fn transform(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

impl Marker {
    /// A marker.
    pub fn new(name: impl Into<String>, position: DVec3, yaw: f64) -> Self {
        Self { name: name.into(), position, yaw }
    }
}
