//! The properties and setters of every node that follows a recipe: a site, a city or a world.

use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// Declares the class, with the shared properties after the fields given.
macro_rules! recipe_class {
    (pub struct $class:ident { $($fields:tt)* }) => {
        #[derive(GodotClass)]
        #[class(tool, init, base = Node3D)]
        pub struct $class {
            $($fields)*

            #[export_group(name = "Art")]
            #[export]
            #[var(set)]
            kit: Option<Gd<$crate::art::GroundworkKit>>,
            #[export]
            #[var(set)]
            terrain_material: Option<Gd<godot::classes::Material>>,
            #[export]
            #[var(set)]
            road_material: Option<Gd<godot::classes::Material>>,
            #[export]
            #[var(set)]
            pavement_material: Option<Gd<godot::classes::Material>>,
            #[export]
            #[var(set)]
            materials: VarDictionary,

            #[export_group(name = "Recipe", prefix = "recipe_")]
            #[export(file = "*.json")]
            #[var(set)]
            recipe_file: GString,
            #[export(multiline)]
            #[var(set)]
            recipe_json: GString,

            #[export_group(name = "Collision", prefix = "collision_")]
            #[export(flags_3d_physics)]
            #[var(set)]
            #[init(val = 1)]
            pub(super) collision_layer: u32,

            #[var(set, usage_flags = [STORAGE])]
            format_version: i64,
            base: Base<Node3D>,
        }

        impl $class {
            pub(super) fn current_art(&self) -> $crate::art::Art {
                let slots = [&self.terrain_material, &self.road_material, &self.pavement_material];
                $crate::art::Art::new(self.kit.as_ref(), slots, &self.materials)
            }

            pub(super) fn recipe_properties(&self) -> $crate::generator::RecipeProperties<'_> {
                $crate::generator::RecipeProperties {
                    json: &self.recipe_json,
                    file: &self.recipe_file,
                }
            }
        }
    };
}
pub(crate) use recipe_class;

/// Declares the class's primary block, where all its accessors and signals must stand: the members
/// given, and a setter that calls `on_change` for each listed property and for the recipe.
///
/// `in_recipe` lists the properties whose place a recipe takes. The class has the methods
/// `apply_collision_layer`; `unused`, which names those that others leave without effect; and
/// `has_changed_in_place`, since a script may change a kit or an array and then assign it again.
macro_rules! recipe_members {
    (
        impl $class:ident { $($members:tt)* }
        on_change: $changed:ident,
        in_recipe: { $($field:ident, $set:ident: $type:ty;)* }
        $(beside_recipe: { $($other:tt)* })?
    ) => {
        $crate::generator::recipe_members! {
            @block $class, $changed, { $($members)* }
            $($field, $set: $type;)*
            $($($other)*)?
            kit, set_kit: Option<Gd<$crate::art::GroundworkKit>>;
            terrain_material, set_terrain_material: Option<Gd<godot::classes::Material>>;
            road_material, set_road_material: Option<Gd<godot::classes::Material>>;
            pavement_material, set_pavement_material: Option<Gd<godot::classes::Material>>;
            materials, set_materials: VarDictionary;
            recipe_file, set_recipe_file: GString;
            recipe_json, set_recipe_json: GString;
        }

        impl $class {
            /// The properties that the inspector greys out.
            fn locked(&self) -> Vec<&'static str> {
                if self.recipe_properties().are_set() {
                    vec![$(stringify!($field)),*]
                } else {
                    self.unused()
                }
            }
        }
    };
    (@block $class:ident, $changed:ident, { $($members:tt)* } $($field:ident, $set:ident: $type:ty;)*) => {
        #[godot_api]
        impl $class {
            $($members)*

            #[signal]
            fn failed(message: GString);

            #[func]
            fn set_collision_layer(&mut self, value: u32) {
                self.collision_layer = value;
                self.apply_collision_layer();
            }

            #[func]
            fn set_format_version(&mut self, value: i64) {
                self.format_version = $crate::saved::loaded::<Self>(value);
            }

            $(
            #[func]
            fn $set(&mut self, value: $type) {
                if self.$field != value || self.has_changed_in_place() {
                    let locked = self.locked();
                    self.$field = value;
                    self.$changed();
                    // Not on every change: it would take the caret from a field being typed in.
                    if self.locked() != locked {
                        self.base_mut().notify_property_list_changed();
                    }
                }
            }
            )*
        }
    };
}
pub(crate) use recipe_members;

pub fn lock_if_among(property: &mut PropertyInfo, locked: &[&str]) {
    if locked.contains(&&*property.property_name.to_string()) {
        property.usage |= PropertyUsageFlags::READ_ONLY;
    }
}
