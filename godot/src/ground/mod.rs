//! `SceneGround`: the ground service over a scene's own colliders.

mod awaited;
mod batch;
mod fast_call;
mod heightfields;
mod land;
mod methods;
mod mount;
mod node;
mod overlay;
mod rays;
mod readers;
mod region;
mod running;
mod scene;
mod warnings;

pub use awaited::set_awaited;
pub use fast_call::register_fast_calls;
pub use land::{LAND_WANTED, land_id, offer_land, withdraw_land};
pub use mount::time_spent_in_frame;
pub use rays::is_static;
