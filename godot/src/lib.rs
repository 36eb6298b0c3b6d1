//! Groundwork as a Godot 4 extension. The classes are documented in `doc/`.

mod art;
mod bundle;
mod city;
mod convert;
mod display;
mod editor;
mod files;
mod finalize;
mod focus;
mod generator;
mod ground;
mod help;
mod model;
mod problems;
mod saved;
mod scan;
mod site;
mod traffic;
mod worker;
mod world;

use godot::init::{ExtensionLibrary, InitStage, gdextension};

struct Groundwork;

// SAFETY: workers reach the engine only through calls that Godot allows on any thread; the scene
// and the physics are touched on the main thread alone.
#[gdextension]
unsafe impl ExtensionLibrary for Groundwork {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => ground::register_fast_calls(),
            InitStage::Editor => help::register(),
            _ => {}
        }
    }
}

// gdext defines this function of glibc's for its own use. Exported, it could replace the real one
// in another library.
#[cfg(target_os = "linux")]
std::arch::global_asm!(".hidden __cxa_thread_atexit_impl");
