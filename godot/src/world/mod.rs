//! `GroundworkWorld`: an endless world, streamed in tiles within a budget for each frame.

mod heights;
mod methods;
mod node;
mod running;
