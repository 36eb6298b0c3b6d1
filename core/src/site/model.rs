//! A site as a model.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::prop::Detail;
use super::{Form, Prop, Site};
use crate::geometry::plane::yaw_towards;
use crate::geometry::random::Luck;
use crate::model::{Instance, Marker, Material, Model, Role, Solid};
use crate::placement::{Part, PartWriter, Zone, palette};
use crate::{Job, JobError};

impl Site {
    /// The terrain in chunks, its water, each prop's parts as instances named after it, and the
    /// markers `spawn` and `landmark`. The spawn's −Z points at the landmark.
    pub fn to_model(&self, job: Job) -> Result<Model, JobError> {
        let mut options = self.ground_colours;
        let (terrain, texture_size) = self.material("terrain");
        options.texture_size = texture_size.unwrap_or(1.0);
        let mut model = job.part(0.0, 0.6, |job| self.terrain.to_model(&options, job))?;
        if terrain != palette::material_or_grey("terrain") {
            model.meshes.iter_mut().for_each(|mesh| mesh.colours.clear());
            model.materials[0] = terrain;
        } else if let Some(level) = self.water_level {
            crate::terrain::add_beaches(&mut model, level);
        }
        model.append(self.terrain.scenery(self.water_level, |own| {
            let (material, texture_size) = self.material(&own.name);
            (material, texture_size.unwrap_or(1.0))
        }));

        let look_up = |name: &str| self.material(name);
        let mut writer = PartWriter::new(model, &look_up);
        // The first mesh of each model that was swapped in.
        let mut details = FxHashMap::default();
        for (index, prop) in self.props.iter().enumerate() {
            if let Some(detail) = &prop.detail {
                let add_meshes = || detail.add_meshes_to(&mut writer.model);
                let first_mesh = *details.entry(Arc::as_ptr(detail)).or_insert_with(add_meshes);
                writer.model.instances.extend(detail.instances_for(prop, first_mesh));
            } else if !self.add_from_kit(prop, &mut writer) {
                let turn = prop.rotation();
                for part in prop.parts() {
                    writer.add(&prop.id, prop.role(), part, prop.frame().translation, turn);
                }
            }
            job.part(0.6, 1.0, |job| job.passing(index, self.props.len()))?;
        }
        let mut model = writer.model;
        // A swapped model is scaled by one factor, so each of its meshes has only a few sizes.
        if !details.is_empty() {
            model.bake_extreme_scales(|_| Ok(()))?;
        }
        let landmark = self.landmark();
        let view = landmark.map_or(DVec3::ZERO, |prop| prop.position) - self.spawn;
        model.markers.push(Marker::new("spawn", self.spawn, yaw_towards(-view.xz())));
        model.markers.extend(landmark.map(|prop| Marker::new("landmark", prop.position, prop.yaw)));
        job.reached(1, 1)?;
        Ok(model)
    }

    /// A name that is neither in the palette nor swapped in is plain grey.
    pub(super) fn material(&self, name: &str) -> (Material, Option<f64>) {
        self.materials.get(name).cloned().unwrap_or_else(|| (palette::material_or_grey(name), None))
    }

    /// Adds a model of the kit that fits in a prop's footprint, and returns whether there was one. A
    /// building stands at the front of the prop's plinth.
    fn add_from_kit<'a>(&'a self, prop: &'a Prop, writer: &mut PartWriter<'a>) -> bool {
        let [buildings, _, plants] = &*self.kit;
        let luck = Luck::at(0, prop.position.xz()).share();
        let piece = match prop.form {
            Form::House => buildings.building(Zone::House, prop.size.xz(), luck),
            Form::Block | Form::Skyscraper => {
                buildings.building(Zone::Centre, prop.size.xz(), luck)
            }
            Form::Tree | Form::Pine => plants.choose(luck, |piece| piece.belongs_in(Zone::Country)),
            _ => None,
        };
        let Some(piece) = piece else { return false };
        let turn = prop.rotation();
        let mut base = prop.position;
        if prop.form.is_building() {
            base += turn * DVec3::Z * (prop.size.z - piece.size.z) / 2.0;
            let plinth = Part::new("plinth", Solid::Box, "plinth", piece.size.with_y(prop.plinth));
            (prop.plinth > 0.0).then(|| writer.add(&prop.id, Role::Building, plinth, base, turn));
            base.y += prop.plinth;
        }
        writer.place(&prop.id, prop.role(), piece, base, turn);
        true
    }
}

impl Prop {
    fn role(&self) -> Role {
        match self.form {
            _ if self.way => Role::Road,
            form if form.is_building() => Role::Building,
            _ => Role::Prop,
        }
    }
}

impl Detail {
    /// Returns the index of the first.
    fn add_meshes_to(&self, model: &mut Model) -> usize {
        let first_mesh = model.meshes.len();
        model.append(Model { instances: Vec::new(), markers: Vec::new(), ..self.model.clone() });
        first_mesh
    }

    fn instances_for(&self, prop: &Prop, first_mesh: usize) -> impl Iterator<Item = Instance> {
        let [min, max] = self.bounds;
        let factor = prop.size.max_element() / (max - min).max_element();
        let foot = min.midpoint(max).with_y(min.y);
        self.model.instances.iter().enumerate().map(move |(index, each)| Instance {
            name: if index == 0 { prop.id.clone() } else { format!("{}.{index}", prop.id) },
            mesh: first_mesh + each.mesh,
            position: prop.frame().transform_point3((each.position - foot) * factor),
            rotation: (prop.rotation() * each.rotation).normalize(),
            scale: each.scale * factor,
            solid: each.solid,
            role: prop.role(),
        })
    }
}
