//! Gathering many small faces into one mesh for each surface in each square of the map.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Instance, Material, Mesh, Model, Role};
use crate::geometry::plane::at_height;
use crate::threads::Threads;

const CHUNK_SIDE: f64 = 256.0;

/// Positions are whole multiples of this, so that two chunks give a shared corner the same bits.
const POSITION_STEP: f64 = 1.0 / 1024.0;

/// UVs start again after this many units, which keeps them precise. Every number up to 10 divides it, so
/// a texture that is scaled up shows no seam there.
const UV_PERIOD: f64 = 2520.0;

/// The point at which the UVs of a mesh with this origin are zero.
pub(crate) fn uv_origin(origin: DVec2, metres_in_a_unit: f64) -> DVec2 {
    let period = UV_PERIOD * metres_in_a_unit;
    (origin / period).round() * period
}

/// A kind of face. Its meshes and its material have its name.
pub(crate) struct Surface {
    pub name: &'static str,
    pub colour: [f32; 3],
    pub role: Role,
    pub is_solid: bool,
    pub visible_within: f32,
    pub casts_shadow: bool,
}

impl Surface {
    /// Solid ground that is always drawn, and is too flat to cast a shadow.
    pub(crate) const fn paved(name: &'static str, colour: [f32; 3]) -> Self {
        Self {
            name,
            colour,
            role: Role::Road,
            is_solid: true,
            visible_within: f32::INFINITY,
            casts_shadow: false,
        }
    }

    pub(crate) fn material(&self) -> Material {
        let Self { visible_within, casts_shadow, .. } = *self;
        Material { visible_within, casts_shadow, ..Material::new(self.name, self.colour) }
    }
}

type Meshes = Vec<(&'static Surface, Mesh)>;

pub(crate) struct Chunks {
    squares: BTreeMap<[i32; 2], Meshes>,
    metres_in_a_uv: f64,
}

/// The meshes of one square.
pub(crate) struct Chunk<'a> {
    origin: DVec3,
    /// The UV at the origin.
    first_uv: Vec2,
    uvs_in_a_metre: f32,
    meshes: &'a mut Meshes,
}

impl Chunks {
    pub(crate) fn new(metres_in_a_uv: f64) -> Self {
        Self { squares: BTreeMap::new(), metres_in_a_uv }
    }

    pub(crate) fn at(&mut self, point: DVec2) -> Chunk<'_> {
        let square = (point / CHUNK_SIDE).floor();
        let origin = square * CHUNK_SIDE;
        Chunk {
            origin: at_height(origin, 0.0),
            first_uv: ((origin - uv_origin(origin, self.metres_in_a_uv)) / self.metres_in_a_uv)
                .as_vec2(),
            uvs_in_a_metre: self.metres_in_a_uv.recip() as f32,
            meshes: self.squares.entry(square.as_ivec2().into()).or_default(),
        }
    }

    /// Joins each square's meshes, in the order of the parts.
    pub(crate) fn into_model(parts: Vec<Self>, threads: &Threads) -> Model {
        let mut pieces = BTreeMap::<_, (&Surface, Vec<Mesh>)>::new();
        for (square, meshes) in parts.into_iter().flat_map(|part| part.squares) {
            for (surface, mesh) in meshes {
                pieces.entry((square, surface.name)).or_insert((surface, Vec::new())).1.push(mesh);
            }
        }
        let mut model = Model::default();
        let mut to_join = Vec::new();
        for (([x, z], name), (surface, meshes)) in pieces {
            let known = model.materials.iter().position(|material| material.name == name);
            model.materials.extend(known.is_none().then(|| surface.material()));
            let origin = at_height(IVec2::new(x, z).as_dvec2() * CHUNK_SIDE, 0.0);
            let instance = Instance::new(format!("{name}_{x}_{z}"), to_join.len(), origin);
            model.instances.push(Instance {
                solid: surface.is_solid,
                role: surface.role,
                ..instance
            });
            to_join.push((known.unwrap_or(model.materials.len() - 1), meshes));
        }
        let join = |(material, meshes): (_, Vec<Mesh>)| Mesh {
            material,
            ..meshes.into_iter().reduce(Mesh::with).unwrap_or_default()
        };
        model.meshes = threads.map(to_join, join);
        model
    }
}

impl Chunk<'_> {
    /// Ground between two lines that run the same way, with the second on the first's `perp` side.
    pub(crate) fn floor(
        &mut self,
        surface: &'static Surface,
        first: [DVec3; 2],
        second: [DVec3; 2],
    ) {
        self.quad(surface, [first[0], second[0], second[1], first[1]], |normal| normal.y > 1e-7);
    }

    /// Like a floor, but facing any way.
    pub(crate) fn face(
        &mut self,
        surface: &'static Surface,
        first: [DVec3; 2],
        second: [DVec3; 2],
    ) {
        self.quad(surface, [first[0], second[0], second[1], first[1]], |normal| {
            normal.length_squared() > 1e-14
        });
    }

    /// Triangles that are not `sound` are left out.
    fn quad(
        &mut self,
        surface: &'static Surface,
        corners: [DVec3; 4],
        sound: impl Fn(Vec3) -> bool,
    ) {
        // Adding this rounds to a whole number of steps.
        const ROUNDER: f64 = (3u64 << 51) as f64 * POSITION_STEP;
        let corners = corners.map(|corner| (corner + ROUNDER - ROUNDER - self.origin).as_vec3());
        let normal =
            |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
        let mut halves = [[0, 1, 2], [0, 2, 3]].map(|half| (half, normal(half)));
        if halves.iter().any(|half| half.1.dot(halves[0].1 + halves[1].1) < 0.0) {
            halves = [[0, 1, 3], [1, 2, 3]].map(|half| (half, normal(half)));
        }
        let halves = halves.into_iter().filter(|half| sound(half.1));
        let Some(facing) = halves.clone().map(|half| half.1).sum::<Vec3>().try_normalize() else {
            return;
        };
        let uvs = self.uvs(corners, facing);
        let known = self.meshes.iter().position(|(own, _)| std::ptr::eq(*own, surface));
        self.meshes.extend(known.is_none().then(|| (surface, Mesh::default())));
        let last = self.meshes.len() - 1;
        let mesh = &mut self.meshes[known.unwrap_or(last)].1;
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(corners.map(|corner| corner.to_array()));
        mesh.normals.extend([facing.to_array(); 4]);
        mesh.uvs.extend(uvs);
        mesh.triangles.extend(halves.map(|half| half.0.map(|corner| first + corner as u32)));
    }

    /// A floor's are its x and z. A wall's run along it and down it.
    fn uvs(&self, corners: [Vec3; 4], facing: Vec3) -> [[f32; 2]; 4] {
        let from_above = |corner: Vec3| self.first_uv + corner.xz() * self.uvs_in_a_metre;
        if facing.y.abs() > 0.5 {
            return corners.map(|corner| from_above(corner).into());
        }
        let along = -facing.xz().perp().normalize();
        corners.map(|corner| [from_above(corner).dot(along), -corner.y * self.uvs_in_a_metre])
    }
}
