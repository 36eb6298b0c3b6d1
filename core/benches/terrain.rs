//! Prints the milliseconds that a 1025² warped-noise bake takes, for `tests/godot/bench/noise.gd`.

use std::hint::black_box;
use std::time::Instant;

use groundwork_core::Job;
use groundwork_core::terrain::{Noise, Shape, Terrain};

fn main() {
    let terrain =
        Terrain::new(Shape::Noise { noise: Noise::default(), amplitude: 1.0 }, 1024.0, 1024.0);
    let once = |_| {
        let start = Instant::now();
        black_box(terrain.bake(Job::default()).unwrap());
        start.elapsed().as_secs_f64() * 1000.0
    };
    println!("{}", (0..9).map(once).fold(f64::INFINITY, f64::min));
}
