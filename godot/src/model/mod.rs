//! The one path from a core `Model` to nodes.
//!
//! A worker makes a [`Plan`], which holds everything in the engine's own arrays. The main thread then
//! runs an [`Assembly`], as many steps at a time as its budget allows. A [`Demolition`] is
//! the reverse.
//!
//! ```text
//! root
//! ├ Meshes     a MeshInstance3D for a mesh placed once, MultiMeshInstance3Ds for a repeated one
//! ├ Colliders  StaticBody3Ds, each with a few neighbouring shapes named after their instances
//! └ Markers    Marker3Ds
//! ```

mod assembly;
mod colliders;
mod demolition;
mod drawing;
mod groups;
mod materials;
mod plan;

pub use assembly::{Assembly, hand_over, move_bodies_now, set_collision_layer, takes_children};
pub use colliders::Shape;
pub use demolition::Demolition;
pub use materials::{Palette, decode};
pub use plan::{Options, Plan};
