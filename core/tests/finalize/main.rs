//! Finalization, through its public API.

mod candidates;
mod loader;
mod materials;
mod tree;
