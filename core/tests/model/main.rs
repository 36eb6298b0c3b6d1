//! Models: written, read and drawn.

mod damage;
mod exporters;
mod pixels;
mod preview;
mod reading;
mod samples;
mod steps;
#[path = "../common/sweep.rs"]
mod sweep;
mod writing;
