//! The members that every generator has, all for the main thread.

use std::time::Duration;

use godot::prelude::*;
use groundwork_core::level::Generator as _;
use groundwork_core::model::Model;
use groundwork_core::{Job, Problem};

use super::Generator;
use crate::convert::{to_local, to_world};
use crate::model::{self, ABILITIES, ScheduledNodes, marker_transform, navigation, steps_of};
use crate::problems;
use crate::worker::Outcome;

/// Like `recipe_members!`, with a generator's signals and methods. The class has a field `building`.
macro_rules! generator_members {
    ($class:ident, in_recipe: $properties:tt $(beside_recipe: $others:tt)?) => {
        $crate::generator::recipe_members! {
            impl $class {
                #[signal]
                fn built();

                #[func(gd_self)]
                fn build(this: Gd<Self>) -> bool {
                    Self::build_now(this)
                }

                #[func]
                fn build_in_background(&mut self) {
                    self.request();
                }

                #[func]
                fn is_building(&self) -> bool {
                    self.building().is_at_work()
                }

                #[func]
                fn progress(&self) -> f64 {
                    self.building().progress()
                }

                #[func]
                fn last_error(&self) -> GString {
                    self.building().error().unwrap_or_default().into()
                }

                #[func]
                fn problems(&self) -> Array<VarDictionary> {
                    $crate::problems::describe(self.found_problems())
                }

                #[func]
                fn generated(&self) -> Option<Gd<Node3D>> {
                    self.building().root()
                }

                #[func]
                fn spawn_transform(&self) -> Transform3D {
                    self.spawn()
                }

                #[func]
                fn height_at(&self, x: f32, z: f32) -> Variant {
                    $crate::convert::variant_or_nil(self.height(x, z))
                }

                #[func]
                fn bake(&self) -> Option<Gd<Node3D>> {
                    self.baked()
                }

                #[func]
                fn to_glb(&self) -> PackedByteArray {
                    self.glb().unwrap_or_default().into()
                }

                #[func]
                fn write_bundle(
                    &self,
                    path: GString,
                    #[opt(default = $crate::convert::OrNull::default())] manifest: $crate::convert::OrNull,
                    #[opt(default = $crate::convert::OrNull::default())] budgets: $crate::convert::OrNull,
                ) -> VarDictionary {
                    $crate::bundle::write(self.model(), Self::noun(), &path.to_string(), &manifest.0, &budgets.0)
                }
            }
            on_change: request,
            in_recipe: $properties
            $(beside_recipe: $others)?
        }

        impl $crate::generator::Fields for $class {
            fn building(&self) -> &Building {
                &self.building
            }

            fn building_mut(&mut self) -> &mut Building {
                &mut self.building
            }

            fn layer(&self) -> u32 {
                self.collision_layer
            }

            fn recipe(&self) -> $crate::generator::RecipeProperties<'_> {
                self.recipe_properties()
            }

            fn art(&self) -> $crate::art::Art {
                self.current_art()
            }

            fn mark_format(&mut self) {
                self.format_version = $crate::saved::FORMAT_VERSION;
            }
        }
    };
}
pub(crate) use generator_members;

pub trait Answers: Generator {
    fn noun() -> &'static str {
        Self::Recipe::NOUN
    }

    fn model(&self) -> Outcome<&Model> {
        let missing = || format!("no {} stands yet: call build(), or await built", Self::noun());
        self.building().level().map(|level| &level.model).ok_or_else(missing)
    }

    fn to_world(&self) -> Transform3D {
        to_world(&self.base())
    }

    fn warnings(&self) -> Vec<String> {
        let building = self.building();
        let mut warnings = Vec::from_iter(building.error().map(String::from));
        warnings.extend(self.recipe().warning());
        warnings.extend(building.files.export_warnings());
        warnings.extend(problems::lines(self.found_problems()));
        warnings
    }

    fn found_problems(&self) -> &[Problem] {
        self.building().level().map_or(&[], |level| &level.problems)
    }

    fn spawn(&self) -> Transform3D {
        let spawn = self.building().level().and_then(|level| level.spawn());
        (self.to_world() * spawn.map_or(Transform3D::IDENTITY, marker_transform)).orthonormalized()
    }

    fn height(&self, x: f32, z: f32) -> Option<f32> {
        let to_world = self.to_world();
        let up = to_world.basis.col_b();
        let level = self.building().level().filter(|_| up.x.hypot(up.z) < 1e-6 * up.y)?;
        let [x, z] = to_local(to_world, Vector3::new(x, 0.0, z))?;
        let y = level.terrain.as_ref()?.height(x, z)?;
        Some((to_world * Vector3::new(x as f32, y as f32, z as f32)).y)
    }

    fn baked(&self) -> Option<Gd<Node3D>> {
        let nodes = ScheduledNodes::default();
        nodes.set_collision_layer(self.layer());
        let mut steps = with_model(self, |model| steps_of(model, ABILITIES, Job::default()))?;
        let plan = self.building().level()?.plan.as_ref();
        if let Some(plan) = plan.filter(|_| self.has_navigation()) {
            steps.extend(navigation::of_city(plan, Job::default()).ok()?);
        }
        nodes.style.borrow_mut().art = self.building().art();
        nodes.show(steps, ());
        let ((), mut root) = nodes.advance_level(None, Duration::MAX)?;
        model::hand_over(&root);
        plan.inspect(|plan| {
            root.set_meta(crate::city::PLAN_METADATA, &plan.to_short_json().to_variant())
        });
        let name = self.base().get_name().to_string();
        root.set_name(&if name.is_empty() {
            GString::from(Self::noun()).capitalize().to_string()
        } else {
            name
        });
        root.set_transform(self.base().get_transform());
        Some(root)
    }

    fn glb(&self) -> Option<Vec<u8>> {
        with_model(self, |model| model.to_glb().map_err(|error| error.to_string()))
    }
}

impl<G: Generator> Answers for G {}

fn with_model<G: Generator, T>(node: &G, work: impl FnOnce(&Model) -> Outcome<T>) -> Option<T> {
    node.model().and_then(work).inspect_err(|error| godot_error!("{}: {error}", G::class_id())).ok()
}
