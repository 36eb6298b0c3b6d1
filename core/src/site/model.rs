//! A site as a model.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Prop, Site, palette};
use crate::model::Solid;
use crate::model::{Instance, Marker, Material, Mesh, Model};
use crate::plane::{at_height, yaw_towards};
use crate::{Job, JobError};

impl Site {
    /// The terrain in chunks, its water, each prop's parts as instances named after it, and the
    /// markers `spawn` and `landmark`. The spawn's −Z points at the landmark.
    pub fn to_model(&self, job: Job) -> Result<Model, JobError> {
        let mut options = self.ground_colours;
        let (terrain, texture_size) = self.material("terrain");
        options.texture_size = texture_size;
        let mut model = job.part(0.0, 0.6, |job| self.terrain.to_model(&options, job))?;
        if self.materials.contains_key("terrain") {
            model.meshes.iter_mut().for_each(|mesh| mesh.colours.clear());
            model.materials[0] = terrain;
        } else if let Some(level) = self.water_level {
            crate::terrain::add_beaches(&mut model, level);
        }
        model.append(self.terrain.scenery(self.water_level, |own| self.material(&own.name)));

        let mut writer = Writer {
            site: self,
            model,
            materials: <_>::default(),
            solids: <_>::default(),
            details: <_>::default(),
        };
        for (index, prop) in self.props.iter().enumerate() {
            writer.add_prop(prop);
            job.part(0.6, 1.0, |job| job.passing(index, self.props.len()))?;
        }
        let (mut model, landmark) = (writer.model, self.landmark());
        // A swapped model is scaled by one factor, so each of its meshes has only a few sizes.
        if !writer.details.is_empty() {
            model.bake_extreme_scales(|_| Ok(()))?;
        }
        let view = landmark.map_or(DVec3::ZERO, |prop| prop.position) - self.spawn;
        model.markers.push(Marker::new("spawn", self.spawn, yaw_towards(-view.xz())));
        model.markers.extend(landmark.map(|prop| Marker::new("landmark", prop.position, prop.yaw)));
        job.reached(1, 1)?;
        Ok(model)
    }

    /// A name that is neither in the palette nor swapped in is plain grey.
    pub(super) fn material(&self, name: &str) -> (Material, f64) {
        self.materials.get(name).cloned().unwrap_or_else(|| {
            let material = palette::material(name).unwrap_or_else(|| Material::new(name, [0.5; 3]));
            (material, self.ground_colours.texture_size)
        })
    }
}

struct Writer<'a> {
    site: &'a Site,
    model: Model,
    /// Each one's index, and its texture's size if it has one.
    materials: FxHashMap<&'a str, (usize, Option<f64>)>,
    /// Meshes by solid, material and size.
    solids: FxHashMap<(Solid, usize, [u64; 3]), usize>,
    /// The first mesh of each model that was swapped in.
    details: FxHashMap<*const super::prop::Detail, usize>,
}

impl<'a> Writer<'a> {
    fn material(&mut self, name: &'a str) -> (usize, Option<f64>) {
        *self.materials.entry(name).or_insert_with(|| {
            let (material, texture_size) = self.site.material(name);
            let texture_size = material.texture.as_ref().map(|_| texture_size);
            self.model.materials.push(material);
            (self.model.materials.len() - 1, texture_size)
        })
    }

    fn add_prop(&mut self, prop: &'a Prop) {
        if let Some(detail) = &prop.detail {
            return self.add_detail(prop, detail);
        }
        for part in prop.parts() {
            let (material, texture_size) = self.material(part.material);
            // Scaling would stretch a texture, so a textured solid is built at its size.
            let built = if texture_size.is_some() { part.size } else { DVec3::ONE };
            let key = (part.solid, material, built.to_array().map(f64::to_bits));
            let mesh = *self.solids.entry(key).or_insert_with(|| {
                self.model.meshes.push(Mesh { material, ..part.solid.mesh(built, texture_size) });
                self.model.meshes.len() - 1
            });
            let name = if part.name.is_empty() {
                prop.id.clone()
            } else {
                format!("{}.{}", prop.id, part.name)
            };
            self.place(
                prop,
                Instance::new(name, mesh, part.position),
                part.rotation,
                part.size / built,
            );
        }
    }

    fn add_detail(&mut self, prop: &Prop, detail: &Arc<super::prop::Detail>) {
        let first_mesh = *self.details.entry(Arc::as_ptr(detail)).or_insert_with(|| {
            let (first_mesh, first_material) =
                (self.model.meshes.len(), self.model.materials.len());
            self.model.materials.extend_from_slice(&detail.model.materials);
            let meshes = detail.model.meshes.iter().cloned();
            self.model.meshes.extend(
                meshes.map(|mesh| Mesh { material: mesh.material + first_material, ..mesh }),
            );
            first_mesh
        });
        let [min, max] = detail.bounds;
        let factor = prop.size.max_element() / (max - min).max_element();
        let foot = at_height(DVec2::midpoint(min.xz(), max.xz()), min.y);
        for (index, each) in detail.model.instances.iter().enumerate() {
            let name = if index == 0 { prop.id.clone() } else { format!("{}.{index}", prop.id) };
            let instance =
                Instance::new(name, first_mesh + each.mesh, (each.position - foot) * factor);
            self.place(
                prop,
                Instance { solid: each.solid, ..instance },
                each.rotation,
                each.scale * factor,
            );
        }
    }

    /// Takes an instance from a prop's frame to the world's.
    fn place(&mut self, prop: &Prop, instance: Instance, rotation: DQuat, scale: DVec3) {
        let position = prop.frame().transform_point3(instance.position);
        let rotation = (prop.rotation() * rotation).normalize();
        self.model.instances.push(Instance { position, rotation, scale, ..instance });
    }
}
