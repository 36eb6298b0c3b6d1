//! Scanned rooms: depth frames or a point cloud, fused into a level that a player can walk.
//!
//! Both kinds of input are fused into a `volume`, whose `surface` is then tidied, stood upright, checked
//! and simplified.
//!
//! ```no_run
//! use groundwork_core::level::Generator;
//! use groundwork_core::{Folder, Job, scan};
//!
//! let level = scan::Recipe::new("capture/transforms.json").level(&Folder::default(), Job::default())?;
//! let glb = level.model.to_glb()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cloud;
mod floor;
mod frames;
mod model;
mod planes;
mod recipe;
mod simplify;
mod surface;
mod tidy;
mod up;
mod volume;

use glam::{DQuat, DVec3, Vec3};

use self::floor::Floor;
pub use self::recipe::{Recipe, Up};
use self::surface::Surface;
use self::volume::Volume;
use crate::level::{Generator, Level};
use crate::model::Marker;
use crate::threads::Threads;
use crate::{Files, Job, Problem, RecipeError};

/// A scan is worked on round the nearest point of a grid this wide, in metres, so that a survey's large
/// coordinates keep their precision.
const ORIGIN_SPACING: f64 = 1000.0;
/// No camera or point may be further from that origin than this, in metres.
const MAX_REACH: f64 = 2000.0;

/// What either kind of input becomes.
struct Fused {
    volume: Volume,
    /// Where the volume's own origin lies in the input's coordinates.
    origin: DVec3,
    /// The mean of the directions in which the tops of the pictures point. A cloud has none.
    camera_up: Option<Vec3>,
    problems: Vec<Problem>,
}

fn origin_near(point: DVec3) -> DVec3 {
    (point / ORIGIN_SPACING).round() * ORIGIN_SPACING + 0.0
}

impl Generator for Recipe {
    const NOUN: &str = "scan";

    fn parse(json: &[u8]) -> Result<Self, RecipeError> {
        Self::from_json(json)
    }

    fn level(&self, files: &dyn Files, job: Job) -> Result<Level, RecipeError> {
        self.validate()?;
        let threads = Threads::new(self.threads as usize)?;
        let fuse = if self.is_cloud() { cloud::fuse } else { frames::fuse };
        let Fused { volume, origin, camera_up, mut problems } =
            job.part(0.0, 0.6, |job| fuse(self, files, &threads, job))?;

        let voxel_size = volume.voxel_size();
        let mut surface = Surface::of(volume, &threads);
        job.reached(65, 100)?;
        tidy::drop_crumbs(&mut surface, voxel_size);
        if surface.triangles.is_empty() {
            return Err(RecipeError::file(&self.input, "it shows no surface"));
        }
        tidy::close_pinholes(&mut surface, voxel_size);
        job.reached(70, 100)?;
        let planes = planes::flatten(&mut surface, voxel_size);
        job.reached(75, 100)?;

        let up = self.up.map(Up::direction).or_else(|| up::find(&surface, &planes, camera_up));
        let no_floor = "it has no flat floor to tell which way is up: set up to y or z";
        let up = up.ok_or_else(|| RecipeError::file(&self.input, no_floor))?;
        let turn = DQuat::from_rotation_arc(up, DVec3::Y);
        surface.turn(turn);
        let floor = Floor::of(&surface, voxel_size);
        let mut origin = turn * origin;
        if self.up.is_none() {
            origin.y = -f64::from(floor.level);
        }
        let spawn = floor.check(origin, &mut problems);

        let budget = self.triangle_budget(surface.area());
        let surface = job
            .part(0.8, 1.0, |job| simplify::within(&surface, budget, voxel_size, &threads, job))?;
        if surface.triangles.len() > budget {
            let count = surface.triangles.len();
            let message = format!("the scan needs {count} triangles, and its budget is {budget}");
            problems.push(Problem::new("over_triangle_budget", message).into_warning());
        }
        let mut model = surface.to_model(origin);
        model.markers.extend(spawn.map(|(position, yaw)| Marker::new("spawn", position, yaw)));
        Ok(Level { model, terrain: None, plan: None, road_mask: Vec::new(), problems })
    }
}
