//! Sites, through their public API.

mod check;
mod detail;
mod limits;
mod placing;
mod recipes;
#[path = "../common/sweep.rs"]
mod sweep;
mod templates;

use groundwork_core::site::{Earthworks, Form, Prop, Recipe, Site, Stage};
use groundwork_core::terrain::Heightfield;
use groundwork_core::{DVec3, Folder, Job};

/// 100 m square about the origin.
fn ground(height: impl Fn(f64, f64) -> f64) -> Earthworks {
    let sample = |at: u32| height(f64::from(at % 101) - 50.0, f64::from(at / 101) - 50.0) as f32;
    let field = Heightfield::new(101, 1.0, (0..101 * 101).map(sample).collect()).unwrap();
    Earthworks::new(field.with_origin([-50.0, -50.0]).unwrap(), 7).unwrap()
}

fn flat() -> Stage {
    ground(|_, _| 0.0).settle()
}

fn prop(id: &str, form: Form, position: [f64; 3], size: [f64; 3]) -> Prop {
    Prop::new(id, form, DVec3::from(position), DVec3::from(size))
}

fn build(recipe: &Recipe) -> Site {
    recipe.build(&Folder::default(), Job::default()).unwrap()
}

fn codes(site: &Site) -> Vec<&'static str> {
    site.check().iter().map(|problem| problem.code).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}
