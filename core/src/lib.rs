//! Groundwork's logic, with no engine attached.
//!
//! Space is right-handed with Y up, in metres and radians.

#![forbid(unsafe_code)]

pub mod bundle;
pub mod city;
mod error;
mod files;
pub mod finalize;
pub mod geometry;
pub mod ground;
mod job;
pub mod level;
pub mod model;
mod output;
mod placement;
mod preview;
mod problem;
mod recipe;
mod roads;
pub mod scan;
pub mod site;
pub mod terrain;
mod threads;
pub mod traffic;
pub mod world;

pub use error::InvalidValue;
pub use files::{Files, Folder, Seekable};
pub use glam::{DAffine3, DQuat, DVec3};
pub use job::{Job, JobError};
pub use output::{Inputs, OutputError, Outputs};
pub use problem::Problem;
pub use recipe::RecipeError;
pub use threads::catching_panics;
