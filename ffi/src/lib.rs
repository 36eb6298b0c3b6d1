//! Groundwork's C ABI. It translates and decides nothing.
//!
//! The rules for pointers and threads, which every `unsafe` function here relies on, open the
//! header and are kept in `cbindgen.toml`.

#![expect(clippy::missing_safety_doc, reason = "the header states one contract for all")]

mod art;
mod bundle;
mod city;
mod finalize;
mod geometry;
mod ground;
mod growing;
mod handles;
mod level;
mod model;
mod pointers;
mod progress;
mod schedule;
mod site;
mod status;
mod terrain;
mod traffic;
mod world;

pub use art::*;
pub use bundle::*;
pub use city::*;
pub use finalize::*;
pub use geometry::*;
pub use ground::*;
pub use level::*;
pub use model::*;
pub use progress::*;
pub use schedule::*;
pub use site::*;
pub use status::*;
pub use terrain::*;
pub use traffic::*;
pub use world::*;

/// The version of the ABI that this header describes. It rises with each release that adds to it.
pub const GW_ABI_VERSION: u32 = 2;

/// Returns the library's `GW_ABI_VERSION`. It serves every header whose version is no higher, so
/// refuse only a library whose version is below your header's.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_abi_version() -> u32 {
    GW_ABI_VERSION
}
