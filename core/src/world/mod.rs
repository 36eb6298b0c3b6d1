//! An endless world, made in tiles that meet without a seam.
//!
//! Arterial roads join the points of a jittered lattice, and each depends only on the land beside it.
//! They enclose districts, which are filled with streets and lots independently. A tile is a window on
//! the districts that it overlaps, so its borders are nothing to them.
//!
//! ```
//! use groundwork_core::Folder;
//! use groundwork_core::world::{Event, Recipe, World};
//!
//! let mut world = World::new(&Recipe::default(), &Folder::default(), None, |_, _| Ok(()))?;
//! world.set_focus(0, Some([100.0, 100.0]))?;
//! while world.height(100.0, 100.0).is_none() {
//!     if let Some(Event::Ready { tile, .. }) = world.next_event() {
//!         println!("{:?} has {} lots", tile.coordinates, tile.plan().lots().len());
//!     }
//! }
//! # Ok::<(), groundwork_core::RecipeError>(())
//! ```

mod arterials;
mod bake;
mod batch;
mod district;
mod horizon;
mod land;
mod loaded;
mod own_roads;
mod passes;
mod planning;
mod recipe;
mod sampler;
mod stream;
mod tile;
mod wants;

pub use self::bake::{Bake, BakeError, BakeReport};
pub use self::batch::city;
pub use self::land::HeightSource;
pub use self::recipe::{LandSettings, Recipe, StreamSettings};
pub use self::stream::{Event, Stats, World};
pub use self::tile::{Detail, Tile, TileError, TileMaker};
