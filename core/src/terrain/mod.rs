//! Heightfields: made from noise or read from files, then reshaped.
//!
//! ```
//! use groundwork_core::Job;
//! use groundwork_core::terrain::{Shape, Terrain};
//!
//! let mut land = Terrain::new(Shape::Hills { relief: 12.0, crest: 0.4 }, 150.0, 90.0).bake(Job::default())?;
//! land.level([10.0, 5.0], 8.0, 3.0, 6.0)?;
//! assert_eq!(land.height(12.5, 4.0), Some(3.0));
//! # Ok::<(), groundwork_core::JobError>(())
//! ```

mod beneath;
mod earthworks;
mod erosion;
mod files;
mod footing;
mod gaps;
mod heightfield;
mod mesh;
mod nearest;
mod noise;
mod resample;
mod reshape;
mod scenery;
mod shapes;
mod source;
mod window;

pub(crate) use self::earthworks::Levelling;
pub(crate) use self::files::GreyPicture;
pub use self::files::{FileError, Format, Heightmap, PixelFormat, ReadOptions, Window};
pub(crate) use self::heightfield::{GridSize, check_coordinate};
pub use self::heightfield::{Heightfield, MAX_SAMPLES};
pub use self::mesh::MeshOptions;
pub use self::noise::Noise;
pub(crate) use self::reshape::{check_length, check_points};
pub(crate) use self::scenery::{EARTH, WATER, add_beaches};
pub use self::shapes::{Shape, Terrain};
pub use self::source::Source;
pub(crate) use self::source::rolling_land;
