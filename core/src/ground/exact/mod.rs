//! Exact heights from a host's shapes.
//!
//! `source` is what a host implements. `blocks` remembers what it has read, and `reading` spends each
//! tick's time on it. An `order` has a worker thread index a tile: `pieces` cuts the shapes down
//! to what can be a floor there, `index` sorts those into a list for each part of each cell, and
//! `top` finds the cells whose highest floor is simple. `floors` is the lists' format and their reader.

mod blocks;
mod candidates;
mod face;
mod floors;
mod frame;
mod index;
mod order;
mod pieces;
mod reading;
mod round;
mod source;
mod spot_check;
mod top;
mod window;

pub(super) use self::blocks::Blocks;
pub(super) use self::floors::{Floors, fine_top};
pub(crate) use self::index::floors_at;
pub(super) use self::order::Indexed;
pub use self::source::{Body, Progress, ShapeSource};
pub use self::spot_check::spot_to_test;

/// A surface reaches this far past its rim, as a share of a tile's side. That covers the rounding
/// of single precision, so the rim itself is ground.
const RIM: f64 = 1e-6;

/// Two surfaces this close in height are taken as one, in metres.
const SAME_HEIGHT: f64 = 0.0002;
