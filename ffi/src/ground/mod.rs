//! The ground service.

mod changes;
mod fields;
mod inspect;
mod lifecycle;
mod queries;
mod rays;
mod shapes;
mod ticking;
mod values;
mod world;

use std::ffi::CString;

use groundwork_core::ground::{Ground, Reader};
use parking_lot::Mutex;

pub use self::changes::*;
pub use self::fields::*;
pub use self::inspect::*;
pub use self::lifecycle::*;
pub use self::queries::*;
pub use self::rays::*;
pub use self::shapes::*;
pub use self::ticking::*;
pub use self::values::*;
pub use self::world::*;
use crate::handles::{self, Kind};
use crate::status::Outcome;

/// A ground service. Zero is the null handle.
pub type GwGround = u64;

pub(crate) struct GroundState {
    ground: Ground,
    /// The text of the last event polled.
    event_text: CString,
}

impl Kind for Mutex<GroundState> {
    const NAME: &str = "GwGround";
}

#[inline(always)]
fn with_reader<T>(handle: GwGround, read: impl FnOnce(&Reader) -> T) -> Outcome<T> {
    handles::find(handle, "GwGround", |object| object.reader.as_ref().map(read))
}

fn with_state<T>(
    handle: GwGround,
    work: impl FnOnce(&mut GroundState) -> Outcome<T>,
) -> Outcome<T> {
    let state = handles::get::<Mutex<GroundState>>(handle)?;
    work(&mut *handles::claim(&state)?)
}

pub(crate) fn with_ground<T>(
    handle: GwGround,
    work: impl FnOnce(&mut Ground) -> Outcome<T>,
) -> Outcome<T> {
    with_state(handle, |state| work(&mut state.ground))
}
