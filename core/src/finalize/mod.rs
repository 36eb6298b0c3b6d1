//! Turns a loaded animated scene into a prototype, or rejects it without leaking a node.
//!
//! The functions work on a host's own nodes through [`SceneHost`]. They keep no state, load nothing
//! and log nothing. [`Queue`] and [`PrototypeCache`] are the loader's side, and are optional.

mod cache;
mod candidate;
mod host;
mod materials;
mod queue;
mod walk;

pub use self::cache::{PrototypeCache, Remembered};
pub use self::candidate::{
    Accepted, Options, Rejection, finalize_candidate, finalize_scene, instantiate_candidate,
    repair_and_finalize,
};
pub use self::host::{Clips, Role, SceneHost};
pub use self::materials::{MatchedBy, SurfaceMatch, repair_materials};
pub use self::queue::Queue;
pub use self::walk::{MAX_NODES, inventory};
