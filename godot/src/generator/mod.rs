//! What the nodes that build one model from a recipe share: `GroundworkSite` and `GroundworkCity`.

mod building;
mod class;
mod methods;
mod source;

use std::error::Error;
use std::sync::Arc;

use godot::obj::WithBaseField;
use godot::prelude::*;
use groundwork_core::ground::RoadSource;
use groundwork_core::model::Model;
use groundwork_core::terrain::Heightfield;
use groundwork_core::{Job, JobError, Problem};

pub use self::building::{Building, Builds, report_failure};
pub use self::class::lock_if_among;
pub(crate) use self::class::{recipe_class, recipe_members};
pub(crate) use self::methods::generator_members;
pub use self::methods::{Answers, to_local, to_world};
pub use self::source::{MAX_RECIPE_BYTES, RecipeProperties};
use crate::files::ProjectFiles;

pub type Fallible<T> = Result<T, Box<dyn Error>>;

/// What a node keeps of its work, to answer questions about it.
pub trait Product: Sized + Send + Sync + 'static {
    type Recipe: Send + 'static;

    fn parse(json: &[u8]) -> Fallible<Self::Recipe>;
    fn make(recipe: Self::Recipe, files: &ProjectFiles, job: Job)
    -> Fallible<(Self, Vec<Problem>)>;
    fn model(&self, job: Job) -> Result<Model, JobError>;
    fn land(&self) -> &Heightfield;

    fn roads(&self) -> Option<Arc<dyn RoadSource>> {
        None
    }
}

/// The fields of a generator, which [`generator_members!`] lends to the code that they share.
pub trait Fields: WithBaseField<Base = Node3D> + Inherits<Node3D> {
    type Product: Product;

    fn building(&self) -> &Building<Self::Product>;
    fn building_mut(&mut self) -> &mut Building<Self::Product>;
    fn layer(&self) -> u32;
    fn recipe(&self) -> RecipeProperties<'_>;
    fn mark_format(&mut self);
}

/// A node that builds a product. It gets the rest from [`Builds`] and [`Answers`].
pub trait Generator: Fields {
    /// What messages call the product.
    const NOUN: &str;

    /// The recipe that the other properties describe.
    fn own_recipe(&self) -> Fallible<<Self::Product as Product>::Recipe>;

    /// Called once for each request. Returns what to change in the recipe, wherever that came from.
    fn amendment(
        &mut self,
    ) -> impl FnOnce(&mut <Self::Product as Product>::Recipe) + Send + 'static {
        |_: &mut _| ()
    }

    /// Whether the amendment would now differ from the last one.
    fn is_outdated(&self) -> bool {
        false
    }
}
