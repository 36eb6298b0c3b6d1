//! `GroundworkSite`: a greybox site that builds itself.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use groundwork_core::site::{Recipe, Template};

use crate::convert::{Mirror, seed};
use crate::generator::{
    Answers, Building, Builds, Fallible, Fields, Generator, generator_members, lock_if_among,
    recipe_class,
};

/// The value of `foreground` that leaves a landform its own.
const OWN_FOREGROUND: &str = "own";

recipe_class! {
    pub struct GroundworkSite {
        #[export]
        #[var(set)]
        #[init(val = "plains".into())]
        template: GString,
        #[export]
        #[var(set)]
        #[init(val = OWN_FOREGROUND.into())]
        foreground: GString,
        #[export(range = (60.0, 2000.0, 0.1, exp, suffix = "m"))]
        #[var(set)]
        #[init(val = 150.0)]
        size: f64,
        #[export(range = (0.0, 9999.0, or_greater))]
        #[var(set)]
        seed: i64,

        building: Building,
    }
}

#[godot_api]
impl INode3D for GroundworkSite {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.notified(what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        let templates = || Template::ALL.map(|template| template.name()).join(",");
        let choices = match &*name {
            "template" => Some(templates()),
            "foreground" => Some(format!("{OWN_FOREGROUND},{}", templates())),
            _ => None,
        };
        if let Some(choices) = choices {
            property.hint_info.hint = PropertyHint::ENUM;
            property.hint_info.hint_string = (&choices).into();
        }
        lock_if_among(property, &self.locked());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().mirrored()
    }
}

generator_members! {
    GroundworkSite,
    in_recipe: {
        template, set_template: GString;
        foreground, set_foreground: GString;
        size, set_size: f64;
        seed, set_seed: i64;
    }
}

impl GroundworkSite {
    fn unused(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

impl Generator for GroundworkSite {
    type Recipe = Recipe;

    fn own_recipe(&self) -> Fallible<Recipe> {
        let landform: Template = self.template.to_string().parse()?;
        let mut recipe = match &*self.foreground.to_string() {
            OWN_FOREGROUND => Recipe::new(landform),
            other => Recipe::pair(landform, other.parse()?),
        };
        (recipe.size, recipe.seed) = (self.size, seed(self.seed)?);
        Ok(recipe)
    }
}
