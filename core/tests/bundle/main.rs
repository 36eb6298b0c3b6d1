//! Scene bundles, through the public API.

mod codes;
mod containers;
mod findings;
#[allow(dead_code, reason = "it is shared with the model's tests")]
#[path = "../model/samples.rs"]
mod gltf;
mod loading;
mod manifest;
mod rewriting;
mod sample;
mod spawns;
mod syntax;
mod writing;
