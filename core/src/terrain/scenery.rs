//! What is drawn round a terrain: its water, beaches and sides.

use glam::{DVec3, Vec3};

use super::Heightfield;
use crate::geometry::plane::{at_height, smoothstep};
use crate::model::{Instance, Material, Mesh, Model, Role, add_face};

/// How far the terrain's sides reach under its lowest point.
const FLOOR_DEPTH: f64 = 2.0;

const SAND: Vec3 = Vec3::new(0.52, 0.43, 0.26);
pub(crate) const EARTH: [f32; 3] = [0.12, 0.08, 0.05];
pub(crate) const WATER: [f32; 3] = [0.04, 0.19, 0.32];

impl Heightfield {
    /// Its sides and its water, neither of them solid. `material` may swap each one's material, and
    /// gives the metres over which a texture repeats.
    pub(crate) fn scenery(
        &self,
        water_level: Option<f64>,
        material: impl Fn(Material) -> (Material, f64),
    ) -> Model {
        let mut model = self.sheet(
            "terrain_sides",
            material(Material::new("earth", EARTH)),
            &self.side_faces(),
        );
        if let Some(level) = water_level {
            let faces = [self.water_faces(level), self.water_rim(level)].concat();
            model.append(self.sheet("water", material(Material::new("water", WATER)), &faces));
        }
        model
    }

    /// Only the water's surface, for a tile that has neighbours.
    pub(crate) fn water(&self, level: f64) -> Model {
        self.sheet("water", (Material::new("water", WATER), 1.0), &self.water_faces(level))
    }

    fn sheet(
        &self,
        name: &str,
        (material, texture_size): (Material, f64),
        faces: &[[DVec3; 4]],
    ) -> Model {
        let mut mesh = Mesh::default();
        let origin = at_height(self.origin, 0.0);
        let texture_size = material.texture.as_ref().map(|_| texture_size);
        faces.iter().for_each(|face| {
            add_face(&mut mesh, &face.map(|corner| corner - origin), texture_size)
        });
        if mesh.triangles.is_empty() {
            return Model::default();
        }
        let instances =
            vec![Instance { solid: false, role: Role::Scenery, ..Instance::new(name, 0, origin) }];
        Model { meshes: vec![mesh], materials: vec![material], instances, ..Model::default() }
    }

    /// Pairs of neighbouring samples round the rim, with the outside on their left.
    fn rim(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let columns = self.columns();
        let count = self.heights().len();
        let near = (0..columns - 1).map(|at| [at, at + 1]);
        let far = (count - columns..count - 1).map(|at| [at + 1, at]);
        let rows = (0..count - columns).step_by(columns);
        let flanks =
            rows.flat_map(move |at| [[at + columns, at], [at + columns - 1, at + 2 * columns - 1]]);
        let sample = |at: usize| at_height(self.point(at), self.heights()[at].into());
        near.chain(far).chain(flanks).map(move |pair| pair.map(sample))
    }

    /// Walls from the rim down to a shared floor, so that the ground looks solid.
    fn side_faces(&self) -> Vec<[DVec3; 4]> {
        let floor = self.height_range()[0] - FLOOR_DEPTH;
        self.rim().map(|[from, to]| [from, to, to.with_y(floor), from.with_y(floor)]).collect()
    }

    /// A strip for each run of cells that dips under the water.
    fn water_faces(&self, level: f64) -> Vec<[DVec3; 4]> {
        let columns = self.columns();
        let heights = self.heights();
        let wet = |at: usize| {
            [at, at + 1, at + columns, at + columns + 1]
                .iter()
                .any(|&at| f64::from(heights[at]) < level)
        };
        let mut faces = Vec::new();
        for row in (0..heights.len() - columns).step_by(columns) {
            let cells: Vec<_> = (row..row + columns - 1).filter(|&at| wet(at)).collect();
            faces.extend(cells.chunk_by(|a, b| a + 1 == *b).map(|run| {
                let first = run[0];
                let end = run[run.len() - 1] + 1;
                [first, first + columns, end + columns, end]
                    .map(|at| at_height(self.point(at), level))
            }));
        }
        faces
    }

    fn water_rim(&self, level: f64) -> Vec<[DVec3; 4]> {
        let drowned = self.rim().filter(|pair| pair[0].y.max(pair[1].y) < level - 0.01);
        drowned.map(|[from, to]| [from.with_y(level), to.with_y(level), to, from]).collect()
    }
}

/// Colours a terrain's chunks with sand near and under the water.
pub(crate) fn add_beaches(chunks: &mut Model, level: f64) {
    for mesh in &mut chunks.meshes {
        for ((colour, blend), position) in
            mesh.colours.iter_mut().zip(&mut mesh.blend).zip(&mesh.positions)
        {
            let dry = smoothstep((f64::from(position[1]) - level - 0.35) / 0.5);
            *colour = SAND.lerp((*colour).into(), dry as f32).into();
            let [grass, rock, _, earth] = blend.map(|weight| (f64::from(weight) * dry) as u8);
            *blend = [grass, rock, 255 - grass - rock - earth, earth];
        }
    }
}
