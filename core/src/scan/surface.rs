//! The triangles where a volume's distance is zero (Gibson 1998, "Constrained Elastic Surface Nets").

use glam::{DQuat, IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::volume::{SIDE, Volume, Voxel, index_in_block, offsets};
use crate::threads::Threads;

/// Neighbours whose distances differ by more voxels than this measured different surfaces.
const MAX_DISTANCE_STEP: f32 = 2.5;
/// The share of its way to its cube's centre that a vertex goes, so that no two coincide.
const NUDGE: f32 = 0.01;

/// A mesh that is being worked on.
#[derive(Default)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    /// In sRGB, from 0 to 255.
    pub colours: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// Where the surface cuts the edge from a voxel to the next along an axis.
struct Crossing {
    voxel: IVec3,
    axis: usize,
    faces_forward: bool,
    /// In voxels.
    point: Vec3,
    colour: Vec3,
}

/// A list of numbers for each vertex, all in one array.
pub struct VertexLists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl VertexLists {
    pub fn of(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.items[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}

impl Surface {
    /// Each crossing gives a square, whose corners lie in the four cubes round its edge.
    pub fn of(volume: Volume, threads: &Threads) -> Self {
        let crossings = threads.map(volume.corners(), |corner| crossings_in(&volume, corner));
        let voxel_size = volume.voxel_size();
        drop(volume);

        let mut surface = Self::default();
        let mut vertices = FxHashMap::<IVec3, u32>::default();
        vertices.reserve(crossings.iter().map(Vec::len).sum());
        let mut counts = Vec::new();
        for crossing in crossings.into_iter().flatten() {
            let [u, v] = [1, 2].map(|step| IVec3::AXES[(crossing.axis + step) % 3]);
            let [a, b, c, d] = [u + v, v, IVec3::ZERO, u].map(|back| {
                let cube = crossing.voxel - back;
                let vertex = *vertices.entry(cube).or_insert_with(|| {
                    surface.positions.push(Vec3::ZERO);
                    surface.colours.push(Vec3::ZERO);
                    counts.push(0.0);
                    counts.len() as u32 - 1
                });
                let at = vertex as usize;
                surface.positions[at] += crossing.point.lerp(cube.as_vec3() + 0.5, NUDGE);
                surface.colours[at] += crossing.colour;
                counts[at] += 1.0;
                vertex
            });
            let [b, d] = if crossing.faces_forward { [b, d] } else { [d, b] };
            surface.triangles.extend([[a, b, c], [a, c, d]]);
        }
        for (at, count) in counts.into_iter().enumerate() {
            surface.positions[at] *= voxel_size / count;
            surface.colours[at] /= count;
        }
        surface
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// A triangle's normal, as long as its area is large.
    pub fn area_vector(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a) / 2.0
    }

    pub fn area(&self) -> f32 {
        let area = |&triangle: &[u32; 3]| f64::from(self.area_vector(triangle).length());
        self.triangles.iter().map(area).sum::<f64>() as f32
    }

    /// Each vertex's normal, as long as its share of the area is large.
    pub fn vertex_areas(&self) -> Vec<Vec3> {
        let mut areas = vec![Vec3::ZERO; self.positions.len()];
        for &triangle in &self.triangles {
            let third = self.area_vector(triangle) / 3.0;
            triangle.iter().for_each(|&vertex| areas[vertex as usize] += third);
        }
        areas
    }

    /// For each vertex, the one that follows it in each of its triangles.
    pub fn followers(&self) -> VertexLists {
        self.for_each_corner(|index, corner| self.triangles[index][(corner + 1) % 3])
    }

    /// For each vertex, the indices of its triangles.
    pub fn fans(&self) -> VertexLists {
        self.for_each_corner(|index, _| index as u32)
    }

    fn for_each_corner(&self, item: impl Fn(usize, usize) -> u32) -> VertexLists {
        let mut starts = vec![0; self.positions.len() + 1];
        self.triangles.as_flattened().iter().for_each(|&vertex| starts[vertex as usize] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        // Each list is filled from its end, which leaves `starts` at its start.
        let mut items = vec![0; 3 * self.triangles.len()];
        for (at, &vertex) in self.triangles.as_flattened().iter().enumerate() {
            starts[vertex as usize] -= 1;
            items[starts[vertex as usize] as usize] = item(at / 3, at % 3);
        }
        VertexLists { starts, items }
    }

    /// Some triangles with only their own vertices, and the number that each of those had here.
    pub fn part(&self, triangles: &[[u32; 3]]) -> (Self, Vec<u32>) {
        let mut numbers = FxHashMap::default();
        let mut originals = Vec::new();
        let mut renumber = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                originals.push(vertex);
                originals.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
        let pick = |all: &[Vec3]| originals.iter().map(|&vertex| all[vertex as usize]).collect();
        (
            Self { positions: pick(&self.positions), colours: pick(&self.colours), triangles },
            originals,
        )
    }

    /// The triangles by the cube, of a grid with this side, that each starts in.
    pub fn by_cube(&self, side: f32) -> Vec<Vec<[u32; 3]>> {
        let cube_of = |position: &Vec3| (*position / side).floor().as_ivec3().to_array();
        let cubes = Vec::from_iter(self.positions.iter().map(cube_of));
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for &triangle in &self.triangles {
            groups.entry(cubes[triangle[0] as usize]).or_default().push(triangle);
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable_by_key(|(cube, _)| *cube);
        groups.into_iter().map(|(_, triangles)| triangles).collect()
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        let widen = |[min, max]: [Vec3; 2], &point: &Vec3| [min.min(point), max.max(point)];
        self.positions.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen)
    }

    pub fn turn(&mut self, turn: DQuat) {
        self.positions.iter_mut().for_each(|point| *point = (turn * point.as_dvec3()).as_vec3());
    }
}

fn crossings_in(volume: &Volume, corner: IVec3) -> Vec<Crossing> {
    let block = volume.block(corner).unwrap_or_default();
    let next_blocks = IVec3::AXES.map(|axis| volume.block(corner + SIDE * axis));
    let next_voxel = |offset: IVec3, axis: usize| -> Option<&Voxel> {
        let next = offset + IVec3::AXES[axis];
        let holder = if next[axis] < SIDE { block } else { next_blocks[axis]? };
        Some(&holder[index_in_block(next & (SIDE - 1))])
    };
    let max_step = MAX_DISTANCE_STEP * volume.voxel_size();
    let mut crossings = Vec::new();
    for (offset, here) in offsets(IVec3::ZERO, IVec3::splat(SIDE - 1)).zip(block) {
        let from = here.distance();
        if from.is_nan() {
            continue;
        }
        for axis in 0..3 {
            let Some(next) = next_voxel(offset, axis) else { continue };
            let to = next.distance();
            if (from < 0.0) != (to < 0.0) && (from - to).abs() < max_step {
                let share = from / (from - to);
                let voxel = corner + offset;
                crossings.push(Crossing {
                    voxel,
                    axis,
                    faces_forward: from < 0.0,
                    point: voxel.as_vec3() + share * Vec3::AXES[axis],
                    colour: here.colour().lerp(next.colour(), share),
                });
            }
        }
    }
    crossings
}
