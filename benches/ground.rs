//! Warm queries beside `parry3d`'s ray on the same triangles, and on a heightmap beside a bare array read.
//!
//! A glTF file may be named after `--`, to measure it as a third level.

#[path = "../core/tests/ground/terrain.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod terrain;

use std::alloc::System;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use groundwork_benches::fastest;
use groundwork_core::geometry::{Diagonal, Form, HeightGrid, Shape, TriangleMesh};
use groundwork_core::ground::{Answer, Area, Ground, Hit, Ray, Settings};
use groundwork_core::model::Model;
use groundwork_core::{DAffine3, DQuat, DVec3, Folder};
use parry3d::math::Vector;
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use self::terrain::Random;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const REACH: f64 = 100.0;
const POINTS: usize = 30_000;

/// The peer: one array of heights, with no tiles, threads, edges or eviction.
struct Bilinear {
    heights: Vec<f32>,
    side: usize,
    origin: f64,
    cells_per_metre: f64,
}

impl Bilinear {
    fn new() -> Self {
        let side = 2 * REACH as usize + 2;
        let height = |at| {
            terrain::vertex_height((at % side) as f64 - REACH, (at / side) as f64 - REACH) as f32
        };
        Self {
            heights: (0..side * side).map(height).collect(),
            side,
            origin: -REACH,
            cells_per_metre: 1.0,
        }
    }

    #[inline]
    fn height(&self, x: f64, z: f64) -> f64 {
        let [x, z] = [x, z].map(|axis| (axis - self.origin) * self.cells_per_metre);
        let (column, row) = (x as i32, z as i32);
        let (u, v) = (x - f64::from(column), z - f64::from(row));
        let first = row as usize * self.side + column as usize;
        let [a, b, c, d] =
            [0, 1, self.side, self.side + 1].map(|step| f64::from(self.heights[first + step]));
        let (near, far) = (a + (b - a) * u, c + (d - c) * u);
        near + (far - near) * v
    }
}

/// The best of many runs, in nanoseconds a point.
fn time(run: impl FnMut()) -> f64 {
    fastest(100, run) * 1e9 / POINTS as f64
}

fn time_each(positions: &[DVec3], out: &mut [f64], mut query: impl FnMut(DVec3) -> f64) -> f64 {
    time(|| {
        for (y, &position) in out.iter_mut().zip(black_box(positions)) {
            *y = query(position);
        }
        black_box(&mut *out);
    })
}

fn no_rays(_: &Ray) -> Hit {
    unreachable!("every point is warm")
}

fn height(answer: Answer) -> f64 {
    answer.ground().unwrap_or(f64::NAN)
}

fn filled_ground(shape: Shape, reach: f64) -> Ground {
    let start = Instant::now();
    let mut shapes = [shape];
    let mut ground = Ground::new(Settings::default()).unwrap();
    ground.prefetch(Area::new(-reach, -reach, reach, reach)).unwrap();
    while ground.stats().queued > 0 {
        ground.tick_with_shapes(&mut shapes[..], &mut no_rays);
    }
    let stats = ground.stats();
    let size = stats.bytes / stats.tiles;
    println!("{} tiles of {size} bytes, indexed in {:.1?}", stats.tiles, start.elapsed());
    ground
}

/// Four storeys 80 m wide: slabs with gaps between them, each with a thin rail and a tilted crate.
fn storeys() -> Vec<[f32; 3]> {
    const CUBE: &[u8; 36] = b"267273015054137175046062457476023031";
    let mut random = Random::new(2);
    let mut corners = Vec::new();
    for slab in 0..400 {
        let place = DVec3::from([slab % 10, slab / 100, slab / 10 % 10].map(f64::from));
        let centre = place * DVec3::new(8.0, 3.2, 8.0) - DVec3::new(36.0, 0.0, 36.0);
        if place.y > 0.0 && random.between(0.0, 1.0) < 0.15 {
            continue;
        }
        let turn = DQuat::from_rotation_y(random.between(0.0, 6.3));
        let tilt = DQuat::from_rotation_x(random.between(0.0, 1.0));
        let boxes = [
            (DVec3::new(7.85, 0.2, 7.85), DQuat::IDENTITY, DVec3::ZERO),
            (DVec3::new(6.0, 1.0, 0.08), turn, DVec3::Y * 0.6),
            (DVec3::ONE, turn * tilt, turn * DVec3::new(0.0, 0.8, 2.0)),
        ];
        for (size, turn, offset) in boxes {
            corners.extend(CUBE.map(|corner| {
                let own = DVec3::from([0, 1, 2].map(|axis| f64::from(corner >> axis & 1))) - 0.5;
                (centre + offset + turn * (own * size)).as_vec3().to_array()
            }));
        }
    }
    corners
}

fn corners_of(model: &Model) -> Vec<[f32; 3]> {
    let placed = model.instances.iter().flat_map(|instance| {
        let mesh = &model.meshes[instance.mesh];
        mesh.triangles.as_flattened().iter().map(|&index| {
            let own = DVec3::from(mesh.positions[index as usize].map(f64::from));
            instance.transform().transform_point3(own).as_vec3().to_array()
        })
    });
    placed.collect()
}

fn random_positions(reach: f64) -> Vec<DVec3> {
    let mut random = Random::new(1);
    let position = |_| {
        let [x, z] = random.point(reach);
        DVec3::new(x, random.between(0.0, 14.0), z)
    };
    (0..POINTS).map(position).collect()
}

/// The times of `ground_y` alone and in a batch, and then of `ground_y_below` in the same two ways.
fn time_queries(ground: &mut Ground, positions: &[DVec3]) -> [(&'static str, f64); 4] {
    let mut out = vec![0.0; POINTS];
    let points = Vec::from_iter(positions.iter().map(|at| [at.x, at.z]));
    let allocations = Region::new(ALLOCATOR);
    let top =
        time_each(positions, &mut out, |at| height(ground.ground_y(at.x, at.z, &mut no_rays)));
    let below =
        time_each(positions, &mut out, |at| height(ground.ground_y_below(at, &mut no_rays)));
    let many_tops = time(|| {
        let points = black_box(&points).iter().copied();
        ground.ground_y_many(points, &mut no_rays, |at, y| out[at] = height(y));
    });
    let many_below = time(|| {
        let positions = black_box(positions).iter().copied();
        ground.ground_y_below_many(positions, &mut no_rays, |at, y| out[at] = height(y));
    });
    let allocations = allocations.change().allocations;
    println!("allocations in warm queries: {allocations}");
    [
        ("ground_y", top),
        ("ground_y_many", many_tops),
        ("ground_y_below", below),
        ("ground_y_below_many", many_below),
    ]
}

fn measure_mesh(title: &str, corners: Vec<[f32; 3]>, reach: f64) {
    println!("-- {title}: {} triangles", corners.len() / 3);
    let indices = (0..corners.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    let peer =
        TriMesh::new(corners.iter().map(|&at| Vector::from(at)).collect(), indices.collect())
            .unwrap();
    let cast = |from: DVec3| {
        let ray = parry3d::query::Ray::new(from.as_vec3().to_array().into(), Vector::NEG_Y);
        peer.cast_local_ray(&ray, 120.0, false)
            .map_or(f64::NAN, |distance| from.y - f64::from(distance))
    };
    let positions = random_positions(reach);
    let mut out = vec![0.0; POINTS];
    let from_top = time_each(&positions, &mut out, |at| cast(at.with_y(60.0)));
    let from_within = time_each(&positions, &mut out, cast);
    println!("parry3d's ray: {from_top:.0} ns from the top, {from_within:.0} ns from within");

    let mesh = Form::Mesh(Arc::new(TriangleMesh::from_corners(Arc::new(corners))));
    let mut ground = filled_ground(Shape::new(1, DAffine3::IDENTITY, mesh), reach);
    let peers = [from_top, from_top, from_within, from_within];
    for ((name, cost), peer) in time_queries(&mut ground, &positions).into_iter().zip(peers) {
        println!("{name:<22}{cost:6.1} ns  {:.1} times its speed", peer / cost);
    }
}

fn measure_heightmap() {
    println!("-- a heightmap");
    let bilinear = black_box(Bilinear::new());
    let positions = Vec::from_iter(random_positions(REACH).iter().map(|at| at.with_y(20.0)));
    let peer = time_each(&positions, &mut vec![0.0; POINTS], |at| bilinear.height(at.x, at.z));
    println!("a bare bilinear read: {peer:.1} ns");
    let grid = HeightGrid::new(bilinear.side, Arc::new(bilinear.heights), Diagonal::Anti).unwrap();
    let corner = DAffine3::from_translation(DVec3::new(-REACH, 0.0, -REACH));
    let mut ground = filled_ground(Shape::new(1, corner, Form::Heightmap(Arc::new(grid))), REACH);
    for (name, cost) in time_queries(&mut ground, &positions) {
        println!("{name:<22}{cost:6.1} ns  {:.2} times its cost", cost / peer);
    }
}

fn main() {
    measure_mesh("four storeys", storeys(), 40.0);
    measure_heightmap();
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        measure_mesh(&path, corners_of(&Model::read(&path, &Folder::default()).unwrap()), 60.0);
    }
}
