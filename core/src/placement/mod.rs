//! What stands on the ground: zones, lots along streets, the user's kit, the greybox form of every prop
//! and building, and the dressing round them.

mod buildings;
mod dressing;
mod fitter;
mod forms;
mod frontage;
mod kit;
mod look;
mod lots;
pub(crate) mod palette;
mod parts;
mod settings;
mod windows;
mod zones;

pub(crate) use self::dressing::{Dresser, Forests};
pub use self::dressing::{DressingSettings, Mask, ScatterSettings};
pub use self::forms::Form;
pub(crate) use self::forms::Part;
pub(crate) use self::frontage::Frontage;
pub use self::kit::{HostModel, Kit, KitEntry};
pub(crate) use self::kit::{Piece, Pieces};
pub(crate) use self::look::Look;
pub use self::look::MaterialSwap;
pub use self::lots::Lot;
pub(crate) use self::parts::PartWriter;
pub use self::settings::{ByWater, LotSettings};
pub(crate) use self::zones::{BlockMap, Zoning};
pub use self::zones::{Zone, ZonePatch};
