//! The `GroundworkCity` class: its properties, and the recipe that they make.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use groundwork_core::city::{DrawnRoad, Recipe, Settings, TownCache};

use super::changes::{Changes, OpenTown};
use super::{drawn, town_class, town_members};
use crate::convert::Mirror;
use crate::generator::{
    Answers, Building, Builds, Fallible, Fields, Generator, generator_members, lock_if_among,
};

town_class! {
    pub struct GroundworkCity {
        /// The roads that the children drew at the newest request.
        drawn: Vec<DrawnRoad>,
        /// Copies of `edits` and `zones` as they were then.
        requested: [Array<VarDictionary>; 2],
        pub(super) cache: TownCache,
        pub(super) open_town: Option<OpenTown>,
        building: Building,

        #[export_group(name = "Changes")]
        #[export]
        #[var(set)]
        pub edits: Array<VarDictionary>,
        #[export]
        #[var(set)]
        pub zones: Array<VarDictionary>,
        #[var(set, usage_flags = [STORAGE])]
        pub locked_town: PackedByteArray,

        #[export_group(name = "Land")]
        #[export]
        #[var(set, hint = NONE, hint_string = "suffix:m")]
        #[init(val = Vector2::splat(1024.0))]
        size: Vector2,
    }
}

#[godot_api]
impl INode3D for GroundworkCity {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.notified(what);
        let may_have_new_paths = matches!(
            what,
            Node3DNotification::ENTER_TREE | Node3DNotification::CHILD_ORDER_CHANGED
        );
        if may_have_new_paths && self.base().is_inside_tree() && self.is_outdated() {
            self.request();
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        lock_if_among(property, &self.locked());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().mirrored()
    }
}

town_members! {
    generator_members! { GroundworkCity, }
    in_recipe: { size, set_size: Vector2; }
    beside_recipe: {
        edits, set_edits: Array<VarDictionary>;
        zones, set_zones: Array<VarDictionary>;
        locked_town, set_locked_town: PackedByteArray;
    }
}

impl Generator for GroundworkCity {
    type Recipe = Recipe;

    fn own_recipe(&self) -> Fallible<Recipe> {
        let mut recipe = Recipe::default();
        self.apply_town(&mut recipe.terrain, &mut recipe.city)?;
        [recipe.land.width, recipe.land.depth] = self.size.to_array().map(f64::from);
        recipe.land.cell_size = self.noise_cell_size();
        Ok(recipe)
    }

    fn amendment(&mut self) -> impl FnOnce(&mut Recipe) -> Fallible<()> + Send + 'static {
        let roads = drawn::roads_under(&self.base());
        self.drawn.clone_from(&roads);
        self.requested = [&self.edits, &self.zones].map(Array::duplicate_deep);
        let changes = Changes::new(&self.edits, &self.zones);
        let base = self.locked_base();
        let cache = self.cache.clone();
        move |recipe: &mut Recipe| {
            recipe.city.drawn.extend(roads);
            recipe.city.base = base.transpose()?.or(recipe.city.base.take());
            recipe.cache = Some(cache);
            changes.add_to(recipe)
        }
    }

    fn has_navigation(&self) -> bool {
        self.navigation
    }

    fn is_outdated(&self) -> bool {
        drawn::roads_under(&self.base()) != self.drawn
            || self.requested.each_ref() != [&self.edits, &self.zones]
    }
}
