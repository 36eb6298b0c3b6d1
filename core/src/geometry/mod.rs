//! The shapes that colliders are made of.

mod area;
pub(crate) mod curves;
mod grid;
mod height_grid;
mod hull;
mod id;
mod mesh;
pub(crate) mod plane;
pub(crate) mod random;
mod rectangle;
mod round;
mod shape;
mod shape_set;
mod slope;

use std::sync::Arc;

pub use self::area::Area;
pub(crate) use self::grid::Grid;
pub use self::height_grid::{Diagonal, HeightGrid};
pub use self::hull::{Hull, MAX_HULL_POINTS};
pub use self::id::Id;
pub use self::mesh::TriangleMesh;
pub(crate) use self::rectangle::Rectangle;
pub(crate) use self::round::Round;
pub(crate) use self::shape::placed_bounds;
pub use self::shape::{Form, Shape, Sides};
pub(crate) use self::shape_set::ShapeSet;
pub(crate) use self::slope::Slope;

/// Items in memory that a host may own, so that a large collider is read without being copied.
pub type Buffer<T> = Arc<dyn AsRef<[T]> + Send + Sync>;

/// The most vertices or heights that are measured on the caller's thread: a tenth of a millisecond.
const QUICK_TO_MEASURE: usize = 1 << 16;
