//! The members that every generator has, all for the main thread.

use std::time::Duration;

use godot::prelude::*;
use groundwork_core::model::Model;
use groundwork_core::{Job, Problem};

use super::{Generator, Product};
use crate::convert::Mirror;
use crate::model::{self, Assembly, Options, Plan};
use crate::problems;
use crate::worker::Outcome;

/// Like `recipe_members!`, with a generator's signals and methods. The class has a field `building`.
macro_rules! generator_members {
    ($class:ident builds $product:ty, in_recipe: $properties:tt) => {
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
                    $crate::bundle::write(self, &path.to_string(), &manifest.0, &budgets.0)
                }
            }
            on_change: request,
            in_recipe: $properties
        }

        impl $crate::generator::Fields for $class {
            type Product = $product;

            fn building(&self) -> &Building<$product> {
                &self.building
            }

            fn building_mut(&mut self) -> &mut Building<$product> {
                &mut self.building
            }

            fn layer(&self) -> u32 {
                self.collision_layer
            }

            fn recipe(&self) -> $crate::generator::RecipeProperties<'_> {
                self.recipe_properties()
            }

            fn mark_format(&mut self) {
                self.format_version = $crate::saved::FORMAT_VERSION;
            }
        }
    };
}
pub(crate) use generator_members;

pub trait Answers: Generator {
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
        self.building().facts().map_or(&[], |facts| &facts.problems)
    }

    fn spawn(&self) -> Transform3D {
        let Some(spawn) = self.building().facts().and_then(|facts| facts.spawn.as_ref()) else {
            return self.to_world().orthonormalized();
        };
        let turn = Basis::from_axis_angle(Vector3::UP, spawn.yaw as f32);
        (self.to_world() * Transform3D::new(turn, spawn.position.mirrored())).orthonormalized()
    }

    fn height(&self, x: f32, z: f32) -> Option<f32> {
        let to_world = self.to_world();
        let up = to_world.basis.col_b();
        let facts = self.building().facts().filter(|_| up.x.hypot(up.z) < 1e-6 * up.y)?;
        let [x, z] = to_local(to_world, Vector3::new(x, 0.0, z))?;
        let y = facts.product.land().height(x, z)?;
        Some((to_world * Vector3::new(x as f32, y as f32, z as f32)).y)
    }

    fn baked(&self) -> Option<Gd<Node3D>> {
        let plan = with_model(self, |model| Plan::new(model, Options::default(), Job::default()))?;
        let mut root = Node3D::new_alloc();
        Assembly::new(plan, root.clone(), self.layer()).advance(Duration::MAX);
        model::hand_over(&root);
        let name = self.base().get_name().to_string();
        root.set_name(&if name.is_empty() {
            GString::from(Self::NOUN).capitalize().to_string()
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

/// A node's global transform, which outside the tree is its own.
pub fn to_world(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}

/// A global point on a node's own map, unless the node is scaled flat.
pub fn to_local(to_world: Transform3D, point: Vector3) -> Option<[f64; 2]> {
    let local = (to_world.basis.determinant() != 0.0).then(|| to_world.affine_inverse() * point)?;
    Some([local.x.into(), local.z.into()])
}

/// Makes the model again, which is too large to keep for the few who need it.
fn with_model<G: Generator, T>(node: &G, work: impl FnOnce(&Model) -> Outcome<T>) -> Option<T> {
    let missing = || format!("no {} stands yet: call build(), or await built", G::NOUN);
    (node.building().facts().ok_or_else(missing))
        .and_then(|facts| facts.product.model(Job::default()).map_err(|error| error.to_string()))
        .and_then(|model| work(&model))
        .inspect_err(|error| godot_error!("{}: {error}", G::class_id()))
        .ok()
}
