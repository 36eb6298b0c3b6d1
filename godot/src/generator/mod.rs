//! What the nodes that build one model from a recipe share: a site, a city and a scan.

mod building;
mod class;
mod methods;
mod source;

use std::error::Error;

use godot::obj::WithBaseField;
use godot::prelude::*;
use groundwork_core::level;

pub use self::building::{Building, Builds};
pub use self::class::lock_if_among;
pub(crate) use self::class::{recipe_class, recipe_members};
pub use self::methods::Answers;
pub(crate) use self::methods::generator_members;
pub use self::source::{MAX_RECIPE_BYTES, RecipeProperties};

pub type Fallible<T> = Result<T, Box<dyn Error>>;

/// The fields of a generator, which [`generator_members!`] lends to the code that they share.
pub trait Fields: WithBaseField<Base = Node3D> + Inherits<Node3D> {
    fn building(&self) -> &Building;
    fn building_mut(&mut self) -> &mut Building;
    fn layer(&self) -> u32;
    fn recipe(&self) -> RecipeProperties<'_>;
    fn art(&self) -> crate::art::Art;
    fn mark_format(&mut self);
}

/// A node that builds a level. It gets the rest from [`Builds`] and [`Answers`].
pub trait Generator: Fields {
    type Recipe: level::Generator;

    /// The recipe that the other properties describe.
    fn own_recipe(&self) -> Fallible<Self::Recipe>;

    /// Called once for each request. Returns what to change in the recipe, wherever that came from.
    fn amendment(&mut self) -> impl FnOnce(&mut Self::Recipe) -> Fallible<()> + Send + 'static {
        |_: &mut _| Ok(())
    }

    /// Whether its footways get navigation regions.
    fn has_navigation(&self) -> bool {
        false
    }

    /// Whether the amendment would now differ from the last one.
    fn is_outdated(&self) -> bool {
        false
    }
}
