//! Greybox sites: a landform, what stands on it, and the check that it works as a level.
//!
//! ```
//! use groundwork_core::site::{Recipe, Template};
//! use groundwork_core::{Folder, Job};
//!
//! let mut recipe = Recipe::new(Template::Basin);
//! recipe.size = 70.0;
//! let site = recipe.build(&Folder::default(), Job::default())?;
//! assert_eq!(site.check(), []);
//! let glb = site.to_model(Job::default())?.to_glb()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod claims;
mod detail;
mod earthworks;
mod limits;
mod model;
mod place;
mod prop;
mod recipe;
mod stage;
mod survey;
mod templates;
mod track;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

pub use self::earthworks::{Cut, Earthworks};
pub use self::place::{Course, Filter, Layout, Placement, Run, Sizes};
pub use self::prop::Prop;
pub use self::recipe::Recipe;
pub use self::stage::Stage;
pub use self::templates::{Foreground, Template};
use crate::model::Material;
pub use crate::placement::Form;
use crate::placement::Pieces;
use crate::terrain::{Heightfield, MeshOptions};

/// Finished ground, and the props that stand on it.
#[derive(Clone, Debug)]
pub struct Site {
    terrain: Heightfield,
    ground_colours: MeshOptions,
    water_level: Option<f64>,
    props: Vec<Prop>,
    /// The square metres under them, summed.
    cover: f64,
    spawn: DVec3,
    /// Those that differ from the palette, each with the metres over which its texture repeats, if it has UVs.
    materials: BTreeMap<String, (Material, Option<f64>)>,
    /// Its buildings, furniture and plants.
    kit: Arc<[Pieces; 3]>,
}

impl Site {
    /// The ground, after every cut.
    pub fn terrain(&self) -> &Heightfield {
        &self.terrain
    }

    /// The height of the water, which covers all lower ground.
    pub fn water_level(&self) -> Option<f64> {
        self.water_level
    }

    /// What stands on the ground.
    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// Where a player's feet start.
    pub fn spawn(&self) -> DVec3 {
        self.spawn
    }

    /// The tallest prop, if it is clearly taller than all outside its group.
    pub fn landmark(&self) -> Option<&Prop> {
        check::landmark(&self.props).map(|index| &self.props[index])
    }
}
