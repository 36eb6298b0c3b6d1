//! Times city generation beside `symbios-tensor`, against the map's area and on two threads, and the router.
//!
//! It makes its own hills, unless given a 257² and a 513² `.r32` with 4 m cells.

use std::hint::black_box;

use groundwork_benches::fastest;
use groundwork_core::city::{City, Disc, Recipe, Settings};
use groundwork_core::terrain::{Heightfield, Heightmap, Noise, ReadOptions, Shape, Terrain};
use groundwork_core::{Folder, Job};
use symbios_tensor as peer;

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const CELL: f64 = 4.0;

/// The major and minor spacings, and the field's smoothing if it is not each one's default.
type Tuning = ([f64; 2], Option<f64>);

const PEER_DEFAULTS: Tuning = ([40.0, 15.0], None);
const TUNED: Tuning = ([120.0, 50.0], Some(40.0));

fn hills(side: f64) -> Heightfield {
    let mut noise = Noise::default();
    noise.wavelength = 320.0;
    let mut terrain = Terrain::new(Shape::Noise { noise, amplitude: 24.0 }, side, side);
    terrain.cell_size = CELL;
    terrain.bake(Job::default()).unwrap()
}

fn read(path: String) -> Heightfield {
    let mut options = ReadOptions::default();
    options.cell_size = Some(CELL);
    Heightmap::read(path.as_ref(), &options).unwrap().field
}

fn on_threads(threads: u32) -> Settings {
    let mut settings = Settings::default();
    settings.threads = threads;
    settings
}

fn ours(land: &Heightfield, settings: &Settings) {
    let city = City::generate(land, settings, Job::default()).unwrap();
    black_box(city.road_model(Job::default()).unwrap());
}

/// The stages of its own quick start, but for the optional pruning.
fn theirs(land: &Heightfield, ([major, minor], smoothing): Tuning) {
    let mut map = symbios_ground::HeightMap::new(land.columns(), land.rows(), CELL as f32);
    map.data_mut().copy_from_slice(land.heights());
    let mut config = peer::TensorConfig {
        major_road_dist: major as f32,
        minor_road_dist: minor as f32,
        ..Default::default()
    };
    config.field.smoothing = smoothing.map_or(config.field.smoothing, |metres| metres as f32);
    let mut graph = peer::generate_roads(&map, &config).unwrap();
    peer::rationalize_graph(&mut graph, &map, &Default::default());
    peer::extract_blocks(&mut graph);
    let lots = peer::extract_lots(&graph, &mut map, &Default::default());
    let mask = peer::carve_roads(&graph, &mut map, &Default::default(), 4.0);
    peer::carve_lots(&lots, &mut map, 2.0, Some(&mask));
    black_box(peer::generate_road_meshes(&graph, &map, &Default::default()));
}

fn compare(name: &str, land: &Heightfield, tuning: Tuning, peer_runs: u32) {
    let mut settings = on_threads(1);
    [settings.trace.major_spacing, settings.trace.minor_spacing] = tuning.0;
    settings.field.smoothing = tuning.1.unwrap_or(settings.field.smoothing);
    let (own, other) =
        (fastest(9, || ours(land, &settings)), fastest(peer_runs, || theirs(land, tuning)));
    println!(
        "{name}, spacings {:?}: {:.1} ms against {:.0} ms, {:.1} times as fast",
        tuning.0,
        own * 1e3,
        other * 1e3,
        other / own
    );
}

/// A whole city: its plan, terrain, lanes and dressed model.
fn two_threads(land: &Heightfield) {
    let [one, two] = [1, 2].map(|threads| {
        let mut recipe = Recipe::default();
        recipe.city.threads = threads;
        fastest(7, || _ = black_box(recipe.level_on(land, &Folder::default(), Job::default())))
    });
    let speed_up = one / two;
    println!("4 km²: {one:.3} s on one thread and {two:.3} s on two, {speed_up:.2} times as fast");
}

fn mountain_road() {
    let mut noise = Noise::default();
    noise.wavelength = 900.0;
    noise.crest = 1.0;
    let mut terrain = Terrain::new(Shape::Noise { noise, amplitude: 160.0 }, 3072.0, 3072.0);
    terrain.cell_size = CELL;
    let land = terrain.bake(Job::default()).unwrap();
    let ends = [[-1300.0, -1200.0], [1300.0, 1200.0]];
    let mut settings = on_threads(1);
    settings.places = ends.map(|centre| Disc { centre, radius: 0.0 }).into();
    let generate = || City::generate(&land, &settings, Job::default()).unwrap();
    let route = generate().plan().route(ends[0], ends[1]).unwrap();
    let metres: f64 = route.array_windows().map(|[from, to]| from.distance(*to)).sum();
    let seconds = fastest(3, || _ = black_box(generate()));
    println!("A mountain road of {:.1} km, carved: {seconds:.3} s", metres / 1000.0);
}

fn main() {
    let mut given = std::env::args().filter(|argument| argument.ends_with(".r32")).map(read);
    let [small, large] = [1024.0, 2048.0].map(|side| given.next().unwrap_or_else(|| hills(side)));
    two_threads(&large);
    mountain_road();
    let mut settings = on_threads(1);
    settings.prune = true;
    let [one, sixteen] = [1024.0, 4096.0].map(hills).map(|land| {
        let before = MEMORY.current_usage();
        MEMORY.reset_peak_usage();
        [fastest(5, || ours(&land, &settings)), (MEMORY.peak_usage() - before) as f64]
    });
    println!(
        "16 times the area, with pruning: {:.1} times the time, {:.1} times the memory",
        sixteen[0] / one[0],
        sixteen[1] / one[1]
    );
    compare("1 km²", &small, TUNED, 9);
    compare("1 km²", &small, PEER_DEFAULTS, 3);
    compare("4 km²", &large, PEER_DEFAULTS, 1);
}
