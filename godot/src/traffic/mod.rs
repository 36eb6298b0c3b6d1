//! Lanes and footways, and those who travel along them.

mod streets;
mod travellers;

pub use streets::GroundworkStreets;
