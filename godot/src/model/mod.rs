//! Carries out the core's steps, which turn a `Model` into nodes.
//!
//! A worker converts the steps to the engine's own arrays in `steps`. On the main thread, `scheduled`
//! asks the core what to do next, and `group` makes the nodes.
//!
//! ```text
//! root
//! ├ Meshes     a MeshInstance3D for a mesh placed once, MultiMeshInstance3Ds for a repeated one
//! ├ Colliders  StaticBody3Ds, each with a few neighbouring shapes named after their instances
//! ├ Markers    Marker3Ds
//! └ Navigation NavigationRegion3Ds and their links, if they are asked for
//! ```

mod group;
mod materials;
pub mod navigation;
mod scheduled;
mod steps;

pub use group::{OpenArt, SHAPE_NAMES, hand_over, takes_children};
pub use materials::decode;
pub use scheduled::{Change, ScheduledNodes};
pub use steps::{ABILITIES, Shape, Step, changes_of, marker_transform, steps_from, steps_of};
