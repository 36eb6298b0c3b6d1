//! A heightfield as chunks of mesh.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec3};

use super::Heightfield;
use crate::error::check_range;
use crate::geometry::plane::smoothstep;
use crate::model::{Instance, Material, Mesh, Model, Role, uv_origin};
use crate::{Job, JobError};

/// Positions are whole multiples of this, so that adding a chunk's origin in single precision gives
/// both sides of a seam the same bits, whatever the cell size.
const POSITION_STEP: f64 = 1.0 / 8192.0;

/// Rock shows between these slopes, as rise over run.
const ROCKY: [f64; 2] = [0.55, 0.95];

/// Grass gives way to earth between these.
const BARE: [f64; 2] = [0.35, 0.7];

/// A field with less relief than this does not reach the colour of high ground.
const FULL_RELIEF: f64 = 10.0;

/// How terrain is meshed. Start from `default()` and set fields. Colours are linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// Cells along a chunk's edge: 1 to 1,024.
    pub chunk_cells: u32,
    /// The metres over which a texture repeats: 0.01 to 100,000.
    pub texture_size: f64,
    /// The colour of the lowest ground.
    pub low: [f32; 3],
    /// The colour of the highest ground.
    pub high: [f32; 3],
    /// The colour of steep ground at any height.
    pub rock: [f32; 3],
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self {
            chunk_cells: 64,
            texture_size: 4.0,
            low: [0.11, 0.24, 0.07],
            high: [0.36, 0.38, 0.15],
            rock: [0.27, 0.23, 0.19],
        }
    }
}

impl Heightfield {
    /// The field as solid chunks, whose triangles are the ones that [`height`](Self::height) reads.
    pub fn to_model(&self, options: &MeshOptions, job: Job) -> Result<Model, JobError> {
        check_range("chunk_cells", options.chunk_cells, 1..=1024)?;
        check_range("texture_size", options.texture_size, 0.01..=100_000.0)?;
        let mesher = Mesher { field: self, options, height_range: self.height_range() };
        let step = options.chunk_cells as usize;
        let spans = |samples: usize| {
            (0..samples - 1).step_by(step).map(move |first| first..=(first + step).min(samples - 1))
        };

        let mut model = Model::default();
        model.materials.push(Material::new("terrain", [1.0; 3]));
        for (down, rows) in spans(self.rows()).enumerate() {
            for (across, columns) in spans(self.columns).enumerate() {
                let (origin, mesh) = mesher.chunk(columns, rows.clone());
                let position = DVec3::new(origin.x, 0.0, origin.y);
                let chunk =
                    Instance::new(format!("terrain_{across}_{down}"), model.meshes.len(), position);
                model.instances.push(chunk.in_role(Role::Terrain));
                model.meshes.push(mesh);
            }
            job.reached(*rows.end(), self.rows() - 1)?;
        }
        Ok(model)
    }
}

fn share_within([least, most]: [f64; 2], steepness: f64) -> f64 {
    smoothstep((steepness - least) / (most - least))
}

/// Grass, rock, sand and earth.
fn blend_on(steepness: f64) -> [u8; 4] {
    let rock = (255.0 * share_within(ROCKY, steepness)) as u8;
    let earth = (f64::from(255 - rock) * share_within(BARE, steepness)) as u8;
    [255 - rock - earth, rock, 0, earth]
}

impl MeshOptions {
    /// With UVs in metres.
    pub(crate) fn in_metres() -> Self {
        Self { texture_size: 1.0, ..Self::default() }
    }
}

pub(super) struct Mesher<'a> {
    pub field: &'a Heightfield,
    pub options: &'a MeshOptions,
    pub height_range: [f64; 2],
}

impl Mesher<'_> {
    pub(super) fn chunk(
        &self,
        columns: RangeInclusive<usize>,
        rows: RangeInclusive<usize>,
    ) -> (DVec2, Mesh) {
        let field = self.field;
        let texture_size = self.options.texture_size;
        let origin = field.point(rows.start() * field.columns + columns.start()).floor();
        let uv_origin = uv_origin(origin, texture_size);
        let mut mesh = Mesh::default();
        for index in rows
            .clone()
            .flat_map(|row| columns.clone().map(move |column| row * field.columns + column))
        {
            let point = field.point(index);
            let y = field.heights[index];
            let slope = self.slope(index);
            let local = ((point / POSITION_STEP).round() * POSITION_STEP - origin).as_vec2();
            mesh.positions.push([local.x, y, local.y]);
            mesh.normals.push(DVec3::new(-slope.x, 1.0, -slope.y).normalize().as_vec3().into());
            mesh.uvs.push(((point - uv_origin) / texture_size).as_vec2().into());
            mesh.colours.push(self.colour(y.into(), slope.length()));
            mesh.blend.push(blend_on(slope.length()));
        }
        let [width, depth] = [columns, rows].map(|span| span.count() as u32);
        for first in
            (0..depth - 1).flat_map(|row| (0..width - 1).map(move |column| row * width + column))
        {
            mesh.triangles.extend([
                [first, first + width, first + 1],
                [first + 1, first + width, first + width + 1],
            ]);
        }
        (origin, mesh)
    }

    /// From the whole field and not the chunk, so that shading agrees across a seam.
    fn slope(&self, index: usize) -> DVec2 {
        let field = self.field;
        let along = |at: usize, count: usize, stride: usize| {
            let back = usize::from(at > 0);
            let on = usize::from(at + 1 < count);
            let rise = field.heights[index + on * stride] - field.heights[index - back * stride];
            f64::from(rise) / ((back + on) as f64 * field.cell_size)
        };
        DVec2::new(
            along(index % field.columns, field.columns, 1),
            along(index / field.columns, field.rows(), field.columns),
        )
    }

    fn colour(&self, y: f64, steepness: f64) -> [f32; 3] {
        let [lowest, highest] = self.height_range;
        let MeshOptions { low, high, rock, .. } = *self.options;
        let height = ((y - lowest) / (highest - lowest).max(FULL_RELIEF)) as f32;
        let rockiness = share_within(ROCKY, steepness) as f32;
        Vec3::from(low)
            .lerp(high.into(), height)
            .lerp(rock.into(), rockiness)
            .clamp(Vec3::ZERO, Vec3::ONE)
            .into()
    }
}
