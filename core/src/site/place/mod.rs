//! Placing many props at once: where, which of those places, and how large.

mod filter;
mod layout;
mod run;
mod sizes;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::filter::Filter;
pub use self::layout::Layout;
pub use self::run::{Course, Run};
pub use self::sizes::Sizes;
use super::prop::check_name;
use super::{Form, Prop, Stage};
use crate::InvalidValue;
use crate::geometry::random::Random;

/// Props of one form, at those of a layout's spots that pass every filter.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Placement {
    /// The ids' first part: "house" gives "house-00", "house-01" and so on.
    pub name: String,
    /// Their shape.
    pub form: Form,
    /// Where they may stand.
    pub layout: Layout,
    /// How large they are.
    pub sizes: Sizes,
    /// What each must pass.
    #[serde(default)]
    pub filters: Vec<Filter>,
    /// Their material, if not the form's own.
    pub material: Option<String>,
    /// Props of one group are meant to touch.
    pub group: Option<String>,
    /// The most to place.
    #[serde(default, deserialize_with = "crate::recipe::whole")]
    pub limit: Option<u32>,
}

impl Placement {
    /// A placement with no filter.
    pub fn new(name: impl Into<String>, form: Form, layout: Layout, sizes: Sizes) -> Self {
        Self {
            name: name.into(),
            form,
            layout,
            sizes,
            filters: Vec::new(),
            material: None,
            group: None,
            limit: None,
        }
    }

    pub(super) fn filtered(self, filters: impl Into<Vec<Filter>>) -> Self {
        Self { filters: filters.into(), ..self }
    }

    pub(super) fn made_of(self, material: &str) -> Self {
        Self { material: Some(material.into()), ..self }
    }

    pub(super) fn at_most(self, limit: u32) -> Self {
        Self { limit: Some(limit), ..self }
    }
}

impl Stage {
    /// Rests a placement's props on the ground, and returns how many there are.
    pub fn place(&mut self, placement: &Placement) -> Result<usize, InvalidValue> {
        let Placement { name, form, layout, sizes, filters, material, group, limit } = placement;
        check_name("name", name)?;
        sizes.validate()?;
        filters.iter().try_for_each(Filter::validate)?;
        let mut random = self.random_for(name);
        let spots = layout.spots(&self.survey, &mut random)?;
        let mut placed = 0;
        for (index, &(at, yaw)) in spots.iter().enumerate() {
            if limit.is_some_and(|limit| placed >= limit as usize) {
                break;
            }
            let size = sizes.pick(at, index as f64 / (spots.len() - 1).max(1) as f64, &mut random);
            let prop = Prop::standing(name, *form, at, size, yaw);
            let prop = Prop {
                group: group.clone(),
                ..prop.made_of(material.as_deref().unwrap_or(form.material()))
            };
            placed += usize::from(self.rest_if(prop, filters)?);
        }
        Ok(placed)
    }

    /// Rests and numbers a prop if it passes every filter.
    pub(super) fn rest_if(&mut self, prop: Prop, filters: &[Filter]) -> Result<bool, InvalidValue> {
        let passes = self.admits(&prop, filters)?;
        if passes {
            self.rest_numbered(prop)?;
        }
        Ok(passes)
    }

    /// A stream that depends only on the seed, the name, and how often the name has been used.
    pub(super) fn random_for(&mut self, name: &str) -> Random {
        Random::new(self.seed, &self.next_id(&format!("{name}\0stream")))
    }
}
