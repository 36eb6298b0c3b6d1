//! `SceneBundle`, and the writing of a generator's model as a bundle.
//!
//! ```text
//! worker: source ─► the core's Bundle ─► colliders, import ─► Loaded     main thread: arrival ─► node
//! ```

mod arrival;
mod import;
mod lightmap;
mod loaded;
mod mover;
mod node;
mod report;
mod source;
mod standing;
mod write;

pub use source::files_of;
pub use write::write;
