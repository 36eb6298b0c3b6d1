//! Height queries over a host's shapes and rays.
//!
//! ```
//! use groundwork_core::geometry::{Form, Shape};
//! use groundwork_core::ground::{Answer, Ground, Hit, Ray, Settings, Surface};
//! use groundwork_core::{DAffine3, DVec3};
//!
//! // The host's physics: here, a floor at y = 2, as a shape and as what rays meet.
//! let mut shapes = [Shape::new(1, DAffine3::from_translation(2.0 * DVec3::Y), Form::Plane)];
//! let mut rays = |_: &Ray| Hit::Ground(Surface { y: 2.0, normal: DVec3::Y, collider: 1 });
//!
//! let mut ground = Ground::new(Settings::default())?;
//! assert_eq!(ground.ground_y(3.0, 4.0, &mut rays), Answer::Ground(2.0)); // from a ray
//! while ground.stats().queued > 0 {
//!     ground.tick_with_shapes(&mut shapes[..], &mut rays); // fills the tile
//! }
//! assert_eq!(ground.reader().ground_y(5.5, 6.5), Answer::Ground(2.0)); // from the cache
//! # Ok::<(), groundwork_core::InvalidValue>(())
//! ```

mod answer;
mod cache;
mod changes;
mod debug;
mod deferred;
mod events;
mod exact;
mod given;
mod lookup;
mod overhead;
mod queries;
mod queue;
mod rays;
mod reader;
mod region;
mod roads;
mod sampled;
mod service;
mod settings;
mod stats;
mod tickets;
mod ticking;
mod tiles;
mod world;

pub use self::answer::{Answer, Surface};
pub use self::debug::{DebugSquare, SquareState};
pub use self::events::{ChangeReason, Event};
pub(crate) use self::exact::floors_at;
pub use self::exact::{Body, Progress, ShapeSource, spot_to_test};
pub use self::rays::{Hit, Ray, RayCaster, RayResult};
pub use self::reader::Reader;
pub use self::region::Region;
pub use self::roads::RoadSource;
pub use self::sampled::ShapeBox;
pub use self::service::Ground;
pub use self::settings::{MAX_COORDINATE, Settings};
pub use self::stats::Stats;
pub use self::tickets::Ticket;
pub use self::ticking::MAX_FOCUS_POINTS;
pub use self::world::{Bounds, Spawn};
pub use crate::geometry::Area;
