//! Gathering road triangles into one mesh for each surface in each square of the map.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::plane::at_height;
use crate::model::{Instance, Material, Mesh, Model, Role, Texture};
use crate::threads::Threads;

const CHUNK_SIDE: f64 = 256.0;

/// Positions are whole multiples of this, so that two chunks give a shared corner the same bits.
const POSITION_STEP: f64 = 1.0 / 1024.0;

const ASPHALT: [u8; 3] = [74, 76, 81];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Surface {
    Major,
    Minor,
    Junction,
    Pavement,
    Verge,
    Bridge,
    Shoulder,
    Wall,
}

impl Surface {
    const ALL: [Self; 8] = [
        Self::Major,
        Self::Minor,
        Self::Junction,
        Self::Pavement,
        Self::Verge,
        Self::Bridge,
        Self::Shoulder,
        Self::Wall,
    ];

    fn material(self) -> Material {
        let asphalt =
            ASPHALT.map(|byte| libm::powf((f32::from(byte) / 255.0 + 0.055) / 1.055, 2.4));
        match self {
            Self::Major => {
                Material { texture: markings(), ..Material::new("road_major", [1.0; 3]) }
            }
            Self::Minor => Material::new("road_minor", asphalt),
            Self::Junction => Material::new("junction", asphalt),
            Self::Pavement => Material::new("pavement", [0.42, 0.41, 0.38]),
            Self::Verge => Material::new("verge", [0.17, 0.28, 0.09]),
            Self::Bridge => Material::new("bridge", [0.5, 0.48, 0.44]),
            Self::Shoulder => Material::new("shoulder", [0.3, 0.27, 0.21]),
            Self::Wall => Material::new("retaining_wall", [0.36, 0.34, 0.3]),
        }
    }
}

/// Asphalt with a dash down its middle.
fn markings() -> Option<Texture> {
    let width = 64;
    let height = 16;
    let mut bytes = Vec::new();
    let painted = |at: u32| (31..33).contains(&(at % width)) && (4..12).contains(&(at / width));
    let pixels: Vec<_> = (0..width * height)
        .flat_map(|at| if painted(at) { [232, 228, 210] } else { ASPHALT })
        .collect();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).ok()?;
    Texture::new("road_major", bytes).ok()
}

#[derive(Default)]
pub(super) struct Chunks(BTreeMap<[i32; 2], [Mesh; Surface::ALL.len()]>);

/// The meshes of one square.
pub(super) struct Chunk<'a> {
    origin: DVec3,
    meshes: &'a mut [Mesh; Surface::ALL.len()],
}

impl Chunks {
    pub(super) fn at(&mut self, point: DVec3) -> Chunk<'_> {
        let square = (point.xz() / CHUNK_SIDE).floor();
        Chunk {
            origin: at_height(square * CHUNK_SIDE, 0.0),
            meshes: self.0.entry(square.as_ivec2().into()).or_default(),
        }
    }

    /// Joins each square's meshes, in the order of the parts.
    pub(super) fn into_model(parts: Vec<Self>, threads: &Threads) -> Model {
        let mut pieces = BTreeMap::<_, Vec<Mesh>>::new();
        for (square, meshes) in parts.into_iter().flat_map(|part| part.0) {
            for (material, mesh) in
                meshes.into_iter().enumerate().filter(|(_, mesh)| !mesh.triangles.is_empty())
            {
                pieces.entry((square, material)).or_default().push(mesh);
            }
        }
        let mut model =
            Model { materials: Surface::ALL.map(Surface::material).into(), ..Model::default() };
        for (index, &([x, z], material)) in pieces.keys().enumerate() {
            let name = format!("{}_{x}_{z}", model.materials[material].name);
            let origin = at_height(IVec2::new(x, z).as_dvec2() * CHUNK_SIDE, 0.0);
            model.instances.push(Instance::new(name, index, origin).in_role(Role::Road));
        }
        let join = |((_, material), meshes): (_, Vec<Mesh>)| Mesh {
            material,
            ..meshes.into_iter().reduce(Mesh::with).unwrap_or_default()
        };
        model.meshes = threads.map(pieces, join);
        model
    }
}

impl Chunk<'_> {
    /// Ground between two lines that run the same way, with the second on the first's `perp` side.
    pub(super) fn floor(
        &mut self,
        surface: Surface,
        first: [DVec3; 2],
        second: [DVec3; 2],
        uvs: [Vec2; 2],
    ) {
        self.quad(surface, [first[0], second[0], second[1], first[1]], uvs, |normal| {
            normal.y > 1e-7
        });
    }

    /// Like a floor, but facing any way.
    pub(super) fn face(
        &mut self,
        surface: Surface,
        first: [DVec3; 2],
        second: [DVec3; 2],
        uvs: [Vec2; 2],
    ) {
        self.quad(surface, [first[0], second[0], second[1], first[1]], uvs, |normal| {
            normal.length_squared() > 1e-14
        });
    }

    /// `uvs` are those of the first and third corners. Triangles that are not `sound` are left out.
    fn quad(
        &mut self,
        surface: Surface,
        corners: [DVec3; 4],
        [start, end]: [Vec2; 2],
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
        let mesh = &mut self.meshes[surface as usize];
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(corners.map(|corner| corner.to_array()));
        mesh.normals.extend([facing.to_array(); 4]);
        mesh.uvs.extend([[start.x, start.y], [end.x, start.y], [end.x, end.y], [start.x, end.y]]);
        mesh.triangles.extend(halves.map(|half| half.0.map(|corner| first + corner as u32)));
    }
}
