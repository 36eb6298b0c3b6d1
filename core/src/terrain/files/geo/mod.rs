//! Georeferencing: where on Earth a file lies, and in which units.

pub mod companions;
mod crs;
mod frame;
pub mod geotiff;
mod prj;

pub use self::crs::Crs;
pub use self::frame::GroundFrame;
