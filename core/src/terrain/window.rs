//! Parts of a heightfield, for tiles that must agree with their neighbours.

use super::{Heightfield, MeshOptions};
use crate::geometry::plane::{at_height, sides};
use crate::model::{Instance, Material, Mesh, Model};

/// Cells along a chunk's edge.
const CHUNK: usize = 64;

impl Heightfield {
    /// `[columns, rows]` samples from a first one.
    pub(crate) fn window(&self, [column, row]: [usize; 2], [columns, rows]: [usize; 2]) -> Self {
        let lines =
            (row..row + rows).map(|row| &self.heights[row * self.columns + column..][..columns]);
        Self {
            origin: self.point(row * self.columns + column),
            columns,
            heights: lines.flatten().copied().collect(),
            ..*self
        }
    }

    /// Grown on every side by repeating its rim.
    pub(crate) fn padded(&self, margin: usize) -> Self {
        let nearest = |count: usize| {
            (0..count + 2 * margin).map(move |at| at.saturating_sub(margin).min(count - 1))
        };
        let heights = nearest(self.rows()).flat_map(|row| {
            nearest(self.columns).map(move |column| self.heights[row * self.columns + column])
        });
        Self {
            origin: self.origin - margin as f64 * self.cell_size,
            columns: self.columns + 2 * margin,
            heights: heights.collect(),
            ..*self
        }
    }

    /// All of it as one mesh, measured from its origin if that is whole metres.
    pub(crate) fn whole_mesh(&self, height_range: [f64; 2]) -> Mesh {
        let mesher =
            super::mesh::Mesher { field: self, options: &MeshOptions::in_metres(), height_range };
        mesher.chunk(0..=self.columns - 1, 0..=self.rows() - 1).1
    }

    /// Chunks of all but a margin, which only gives the rim its normals. With a `stride`, the inside of
    /// each chunk keeps one sample in so many, and stays under those that are `covered`.
    pub(crate) fn inner_model(
        &self,
        margin: usize,
        height_range: [f64; 2],
        stride: usize,
        covered: &[bool],
    ) -> Model {
        let options = MeshOptions::in_metres();
        let mesher = super::mesh::Mesher { field: self, options: &options, height_range };
        let spans = |samples: usize| {
            (margin..samples - margin - 1)
                .step_by(CHUNK)
                .map(move |first| first..=(first + CHUNK).min(samples - margin - 1))
        };
        let mut model =
            Model { materials: vec![Material::new("terrain", [1.0; 3])], ..Model::default() };
        for (down, rows) in spans(self.rows()).enumerate() {
            for (across, columns) in spans(self.columns).enumerate() {
                let (origin, mut mesh) = mesher.chunk(columns.clone(), rows.clone());
                if stride > 1 {
                    let covered: Vec<_> = rows
                        .clone()
                        .flat_map(|row| {
                            columns.clone().map(move |column| covered[row * self.columns + column])
                        })
                        .collect();
                    mesh = coarsened(mesh, columns.count(), stride, &covered);
                }
                model.instances.push(
                    Instance::new(
                        format!("terrain_{across}_{down}"),
                        model.meshes.len(),
                        at_height(origin, 0.0),
                    )
                    .in_role(crate::model::Role::Terrain),
                );
                model.meshes.push(mesh);
            }
        }
        model
    }
}

/// The rim keeps every vertex, so it meets a neighbour of any detail without a crack.
fn coarsened(mut fine: Mesh, columns: usize, stride: usize, covered: &[bool]) -> Mesh {
    let rows = fine.positions.len() / columns;
    let on_rim = |at: usize| {
        [0, columns - 1].contains(&(at % columns)) || [0, rows - 1].contains(&(at / columns))
    };
    let blocks = |count: usize| {
        (0..count - 1).step_by(stride).map(move |first| [first, (first + stride).min(count - 1)])
    };
    let mut triangles = Vec::new();
    let mut drops = vec![0.0_f32; fine.positions.len()];
    for ([top, bottom], [left, right]) in
        blocks(rows).flat_map(|rows| blocks(columns).map(move |columns| (rows, columns)))
    {
        let corners = [[left, top], [left, bottom], [right, bottom], [right, top]]
            .map(|[column, row]| row * columns + column);
        let outline: Vec<_> = sides(&corners)
            .flat_map(|(from, to)| {
                let step = if from / columns == to / columns { 1 } else { columns };
                let count = if on_rim(from) && on_rim(to) && on_rim(from.min(to) + step) {
                    from.abs_diff(to) / step
                } else {
                    1
                };
                (0..count)
                    .map(move |at| if to > from { from + at * step } else { from - at * step })
            })
            .collect();
        let middle = top.midpoint(bottom) * columns + left.midpoint(right);
        if outline.len() == 4 {
            triangles.extend([
                [corners[0], corners[1], corners[3]],
                [corners[3], corners[1], corners[2]],
            ]);
        } else if bottom - top > 1 && right - left > 1 {
            triangles.extend(sides(&outline).map(|(from, to)| [middle, from, to]));
        } else {
            // A strip one cell wide has no middle, and fans out from a corner that is off the rim.
            let hub = corners.into_iter().find(|&at| !on_rim(at)).unwrap_or(corners[0]);
            triangles.extend(
                sides(&outline)
                    .filter(|&(from, to)| from != hub && to != hub)
                    .map(|(from, to)| [hub, from, to]),
            );
        }

        let y = |at: usize| fine.positions[at][1];
        let samples =
            (top..=bottom).flat_map(|row| (left..=right).map(move |column| [column, row]));
        let above =
            samples.filter(|[column, row]| covered[row * columns + column]).map(|[column, row]| {
                let u = (column - left) as f32 / (right - left) as f32;
                let v = (row - top) as f32 / (bottom - top) as f32;
                let [a, c, d, b] = corners.map(y);
                let diagonal = u + v - 1.0;
                let coarse = if diagonal <= 0.0 {
                    a + (b - a) * u + (c - a) * v
                } else {
                    d + (c - d) * (1.0 - u) + (b - d) * (1.0 - v)
                };
                coarse - y(row * columns + column)
            });
        let excess = above.fold(0.0, f32::max);
        corners
            .into_iter()
            .chain([middle])
            .filter(|&at| !on_rim(at))
            .for_each(|at| drops[at] = drops[at].max(excess));
    }
    fine.positions.iter_mut().zip(drops).for_each(|(position, drop)| position[1] -= drop);

    fine.part(triangles.into_iter().map(|corners| corners.map(|at| at as u32)))
}
