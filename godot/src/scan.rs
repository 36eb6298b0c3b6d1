//! `GroundworkScan`: a scanned room that builds itself.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use groundwork_core::InvalidValue;
use groundwork_core::scan::{Recipe, Up};

use crate::convert::Mirror;
use crate::files::ProjectFiles;
use crate::generator::{
    Answers, Building, Builds, Fallible, Fields, Generator, generator_members, lock_if_among,
    recipe_class,
};

recipe_class! {
    pub struct GroundworkScan {
        #[export(file = "*.json,*.ply")]
        #[var(set)]
        scan_file: GString,
        #[export(enum = (Automatic, Y, Z))]
        #[var(set)]
        up: i64,
        #[export(range = (0.0, 500000.0, 100.0, or_greater))]
        #[var(set)]
        max_triangles: u32,

        building: Building,
    }
}

#[godot_api]
impl INode3D for GroundworkScan {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.notified(what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        lock_if_among(property, &self.locked());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().mirrored()
    }
}

generator_members! {
    GroundworkScan,
    in_recipe: {
        scan_file, set_scan_file: GString;
        up, set_up: i64;
        max_triangles, set_max_triangles: u32;
    }
}

impl GroundworkScan {
    fn unused(&self) -> Vec<&'static str> {
        vec!["kit", "terrain_material", "road_material", "pavement_material"]
    }
}

impl Generator for GroundworkScan {
    type Recipe = Recipe;

    fn own_recipe(&self) -> Fallible<Recipe> {
        if self.scan_file.is_empty() {
            Err("set scan_file to a transforms.json or a .ply point cloud")?;
        }
        let mut recipe = Recipe::new(ProjectFiles::default().locate(&self.scan_file.to_string()));
        recipe.up = match self.up {
            0 => None,
            1 => Some(Up::Y),
            2 => Some(Up::Z),
            other => Err(InvalidValue::new("up", other, "0 for automatic, 1 for Y or 2 for Z"))?,
        };
        recipe.max_triangles = self.max_triangles;
        Ok(recipe)
    }
}
