use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use glam::{DVec3, Vec3Swizzles};
use groundwork_core::city::Settings;
use groundwork_core::terrain::{Noise, Shape, Terrain};
use groundwork_core::world::{self, Detail, Recipe, Tile, TileError, TileMaker};
use groundwork_core::{Folder, Job};

use crate::recipe;

fn maker(recipe: &Recipe) -> TileMaker {
    TileMaker::new(recipe, &Folder::default(), None).unwrap()
}

fn square([x, z]: [i32; 2], side: i32) -> Vec<[i32; 2]> {
    (0..side * side).map(|at| [x + at % side, z + at / side]).collect()
}

fn made(recipe: &Recipe, order: &[[i32; 2]], threads: usize) -> BTreeMap<[i32; 2], Tile> {
    let tiles = Mutex::new(BTreeMap::new());
    let keep = |tile: Tile| {
        tiles.lock().unwrap().insert(tile.coordinates, tile);
        Ok::<_, TileError>(())
    };
    maker(recipe).make_each(order, threads, Job::default(), keep).unwrap();
    tiles.into_inner().unwrap()
}

fn bytes(tile: &Tile) -> Vec<u8> {
    [tile.model().to_glb().unwrap(), tile.plan().to_json().into_bytes()].concat()
}

fn bits(point: DVec3) -> [u64; 3] {
    point.to_array().map(f64::to_bits)
}

/// About the origin, and 100 km from it.
const CORNERS: [[i32; 2]; 3] = [[-2, -2], [781, -790], [-3, -1]];

#[test]
fn a_tile_is_the_same_in_any_order_on_any_thread() {
    for (seed, corner) in (0..).zip(CORNERS) {
        let (recipe, mut order) = (recipe(seed), square(corner, 4));
        let first = made(&recipe, &order, 1);
        for (round, threads) in [(1, 1), (2, 2)] {
            order.sort_by_key(|[x, z]| {
                (x * 7919 + z * 104_729).wrapping_mul(1_640_531_527 - round * 987_654_321) as u32
            });
            assert!(
                made(&recipe, &order, threads).values().map(bytes).eq(first.values().map(bytes)),
                "seed {seed}"
            );
        }
        let alone = maker(&recipe).tile(order[0], Detail::Near, Job::default()).unwrap();
        assert!(bytes(&alone) == bytes(&first[&order[0]]));
    }
}

#[test]
fn tiles_are_the_same_on_every_platform() {
    let tile = maker(&recipe(3)).tile([0, -1], Detail::Near, Job::default()).unwrap();
    let bytes = tile
        .plan()
        .to_json()
        .into_bytes()
        .into_iter()
        .chain(tile.terrain().heights().iter().flat_map(|y| y.to_le_bytes()));
    assert_eq!(
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte))
            .wrapping_mul(0x100_0000_01b3)),
        12219286779323642639
    );
}

/// Its ends and its width.
type EdgeBits = ([[u64; 3]; 2], u64);

/// Every edge and every lot.
fn inventory<'a>(tiles: impl Iterator<Item = &'a Tile>) -> (Vec<EdgeBits>, Vec<[[u64; 2]; 4]>) {
    let (mut edges, mut lots) = (Vec::new(), Vec::new());
    for plan in tiles.map(Tile::plan) {
        let nodes = plan.roads().nodes();
        edges.extend(
            plan.roads()
                .edges()
                .iter()
                .map(|edge| ([bits(nodes[edge.a]), bits(nodes[edge.b])], edge.width.to_bits())),
        );
        lots.extend(
            plan.lots().iter().map(|lot| lot.footprint.map(|corner| corner.map(f64::to_bits))),
        );
    }
    edges.sort_unstable();
    lots.sort_unstable();
    (edges, lots)
}

#[test]
fn small_tiles_add_up_to_one_large_one() {
    // So every road end on a border has its partner, and every road and lot has one owner.
    for (seed, [x, z]) in (0..).zip([[0, 0], [195, -197], [-1, -1]]) {
        let (small, mut large) = (made(&recipe(seed), &square([4 * x, 4 * z], 4), 2), recipe(seed));
        large.land.tile_size = 512.0;
        let large = maker(&large).tile([x, z], Detail::Near, Job::default()).unwrap();
        let (edges, lots) = inventory(small.values());
        assert!(
            edges.len() > 50 && (edges, lots) == inventory([&large].into_iter()),
            "seed {seed}"
        );
        for field in small.values().map(Tile::terrain) {
            let place = |at: usize| {
                [0, 1].map(|axis| field.origin()[axis] + 4.0 * [at % 33, at / 33][axis] as f64)
            };
            assert!(
                field
                    .heights()
                    .iter()
                    .enumerate()
                    .all(|(at, &y)| large.terrain().height(place(at)[0], place(at)[1])
                        == Some(y.into())),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn every_road_end_on_a_border_has_its_partner() {
    let tiles = made(&recipe(5), &square([-2, -2], 4), 2);
    let nodes = |tile: &Tile| {
        tile.plan().roads().nodes().iter().copied().map(bits).collect::<BTreeSet<_>>()
    };
    let mut shared = 0;
    for tile in square([-1, -1], 2).iter().map(|coordinates| &tiles[coordinates]) {
        let (roads, others): (_, BTreeSet<_>) = (
            tile.plan().roads(),
            tiles
                .values()
                .filter(|other| other.coordinates != tile.coordinates)
                .flat_map(nodes)
                .collect(),
        );
        for (index, node) in roads.nodes().iter().enumerate() {
            let degree =
                roads.edges().iter().filter(|edge| edge.a == index || edge.b == index).count();
            let inside = tile.terrain().height(node.x, node.z).is_some();
            assert!(degree < 3 || inside, "the junction at {node} is in the wrong tile");
            if !inside && degree == 1 {
                assert!(others.contains(&bits(*node)), "{node} has no partner");
                shared += 1;
            }
        }
    }
    assert!(shared > 5);
}

/// The terrain's vertices on the line x = `x`, with their normals and colours.
fn seam(tile: &Tile, x: f64) -> BTreeSet<([u64; 3], [u32; 3], [u32; 3])> {
    let chunk = &tile.model().instances[0];
    let mesh = &tile.model().meshes[chunk.mesh];
    let place =
        |at: usize| tile.origin() + chunk.position + DVec3::from(mesh.positions[at].map(f64::from));
    let used =
        mesh.triangles.as_flattened().iter().map(|&at| at as usize).filter(|&at| place(at).x == x);
    used.map(|at| {
        (bits(place(at)), mesh.normals[at].map(f32::to_bits), mesh.colours[at].map(f32::to_bits))
    })
    .collect()
}

#[test]
fn near_and_far_terrain_meet_without_a_crack() {
    for (column, tile_size) in [(0, 128.0), (800, 128.0), (1, 100.0)] {
        let mut recipe = recipe(1);
        recipe.land.tile_size = tile_size;
        let maker = maker(&recipe);
        let [near, far] = [(column - 1, Detail::Near), (column, Detail::Far)]
            .map(|(x, detail)| maker.tile([x, 0], detail, Job::default()).unwrap());
        assert!(
            seam(&near, far.origin().x).len() > 25
                && seam(&near, far.origin().x) == seam(&far, far.origin().x)
        );
        let mesh = &far.model().meshes[0];
        assert!(mesh.triangles.len() * 4 < near.model().meshes[0].triangles.len());
        let areas = mesh.triangles.iter().map(|corners| {
            let [a, b, c] =
                corners.map(|at| DVec3::from(mesh.positions[at as usize].map(f64::from)).xz());
            (c - a).perp_dot(b - a) / 2.0
        });
        assert!(
            areas.clone().all(|area| area > 0.0) && areas.sum::<f64>() == tile_size * tile_size
        );
        assert!(far.model().instances.iter().all(|each| !each.solid));
    }
}

#[test]
fn towns_and_open_country_both_have_roads() {
    let mut recipe = Recipe::default();
    recipe.land.tile_size = 512.0;
    let tiles = made(&recipe, &(-8..8).map(|x| [x, 0]).collect::<Vec<_>>(), 2);
    let lots = |tile: &Tile| tile.plan().lots().len();
    assert!(tiles.values().any(|tile| lots(tile) > 300));
    assert!(tiles.values().any(|tile| lots(tile) < 20 && !tile.plan().roads().edges().is_empty()));
}

#[test]
fn a_city_merged_from_tiles_is_sound() {
    for seed in 0..6 {
        let mut noise = Noise::default();
        noise.wavelength = 450.0;
        let mut terrain = Terrain::new(Shape::Noise { noise, amplitude: 22.0 }, 1100.0, 800.0);
        (terrain.cell_size, terrain.seed) = (4.0, seed);
        let land = terrain.bake(Job::default()).unwrap();
        let city = world::city(&land, &Settings::default(), 300.0, 2, Job::default()).unwrap();
        assert_eq!(city.check(&land), [], "seed {seed}");
        assert!(city.plan().lots().len() > 1000, "seed {seed}");
    }
}

#[test]
fn what_a_world_cannot_be_is_refused() {
    for (json, expected) in [
        (r#""terrain": {"shape": {"bowl": {"depth": 3}}}"#, "must be noise"),
        (r#""land": {"tile_size": 4096, "cell_size": 0.5}"#, "the cells along a tile is 8192"),
        (r#""city": {"prune": true}"#, "prune is set"),
    ] {
        let recipe = Recipe::from_json(format!(r#"{{"version": 1, {json}}}"#).as_bytes()).unwrap();
        let message = TileMaker::new(&recipe, &Folder::default(), None).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let message = maker(&recipe(0))
        .tile([i32::MAX, 0], Detail::Near, Job::default())
        .unwrap_err()
        .to_string();
    assert!(message.contains("inside the world"), "{message}");
}
