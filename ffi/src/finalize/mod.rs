//! Animated-scene finalization.

mod cache;
mod candidate;
mod nodes;
mod queue;

pub use self::cache::*;
pub use self::candidate::*;
pub use self::nodes::*;
pub use self::queue::*;
