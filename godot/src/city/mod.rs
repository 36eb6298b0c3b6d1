//! `GroundworkCity`: roads, lots and buildings that follow the land.

mod changes;
mod drawn;
mod node;
mod plan;
mod queries;
mod town;

pub use node::GroundworkCity;
pub use plan::{GroundworkPlan, PLAN_METADATA};
pub(crate) use town::{town_class, town_members};
