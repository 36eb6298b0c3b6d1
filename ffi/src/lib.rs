//! Groundwork's C ABI. It translates and decides nothing.
//!
//! The rules for pointers and threads, which every `unsafe` function here relies on, open the
//! header and are kept in `cbindgen.toml`.

#![expect(clippy::missing_safety_doc, reason = "the header states one contract for all")]

mod finalize;
mod ground;
mod handles;
mod pointers;
mod status;

pub use finalize::*;
pub use ground::*;
pub use status::*;

/// The version of the ABI that this header describes. It rises when functions are added.
pub const GW_ABI_VERSION: u32 = 1;

/// Returns the library's `GW_ABI_VERSION`. Refuse a library whose version is below your header's.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_abi_version() -> u32 {
    GW_ABI_VERSION
}
