//! What stands on the ground: lots along streets, and the greybox forms of every prop and building.

mod buildings;
mod forms;
mod frontage;
mod lots;
pub(crate) mod palette;
mod parts;
mod settings;

pub(crate) use self::buildings::buildings;
pub use self::forms::Form;
pub(crate) use self::forms::Part;
pub(crate) use self::frontage::Frontage;
pub use self::lots::Lot;
pub(crate) use self::parts::PartWriter;
pub use self::settings::{ByWater, LotSettings};
