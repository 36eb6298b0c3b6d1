//! Lanes and footways, and those who travel along them.

mod map;
mod routes;
mod travellers;
mod ways;

pub use self::map::*;
pub use self::routes::*;
pub use self::travellers::*;
pub use self::ways::*;
