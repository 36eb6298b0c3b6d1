//! Swapping a proven greybox's blocks and colours for art.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use super::limits::{self, MAX_DETAIL_PARTS};
use super::prop::{Detail, check_name, check_size};
use super::{Prop, Site};
use crate::error::check_range;
use crate::model::{Material, Model};
use crate::{Inputs, InvalidValue, Outputs};

impl Site {
    /// Puts a model in place of the prop named `id`, or of all whose ids start alike if it ends in
    /// `*`. One factor scales it: to `height` if there is one, and otherwise to fit the prop's box.
    /// The check then sees the model's own box.
    pub fn swap_mesh(
        &mut self,
        id: &str,
        model: &Model,
        height: Option<f64>,
    ) -> Result<(), InvalidValue> {
        model.validate()?;
        let bounds = model.bounds().filter(|[min, max]| max.y > min.y);
        let bounds =
            bounds.ok_or_else(|| InvalidValue::new("the model", "flat or empty", "a solid"))?;
        let extent = bounds[1] - bounds[0];
        let detail = Arc::new(Detail { model: model.clone(), bounds });
        let named = |other: &str| {
            id.strip_suffix('*').map_or(other == id, |start| other.starts_with(start))
        };

        let parts = |prop: &Prop| {
            let detail = if named(&prop.id) { Some(&detail) } else { prop.detail.as_ref() };
            detail.map_or(0, |detail| detail.model.instances.len())
        };
        let parts = self.props.iter().map(parts).sum();
        check_range("the number of parts in swapped props", parts, 0..=MAX_DETAIL_PARTS)?;

        let mut swapped = Vec::new();
        let mut cover = self.cover;
        for (index, prop) in self.props.iter().enumerate().filter(|(_, prop)| named(&prop.id)) {
            let factor =
                height.map_or((prop.size / extent).min_element(), |height| height / extent.y);
            check_range("height", factor * extent.y, 0.001..=2000.0)?;
            let resting = prop.position.y == self.terrain.range_under(&prop.footprint())[0];
            cover -= limits::cover(&prop.footprint(), &self.terrain);
            let mut prop = prop.clone();
            prop.size = (extent * factor).max(DVec3::splat(0.001));
            check_size(prop.size.into())?;
            prop.detail = Some(detail.clone());
            cover += limits::cover(&prop.footprint(), &self.terrain);
            limits::check_cover(cover, &self.terrain)?;
            let prop = if resting { prop.rested_on(&self.terrain) } else { prop };
            swapped.push((index, prop.measured_on(&self.terrain)));
        }
        if swapped.is_empty() {
            return Err(InvalidValue::new("id", format!("\"{id}\""), "that of a prop"));
        }
        self.cover = cover;
        swapped.into_iter().for_each(|(index, prop)| self.props[index] = prop);
        Ok(())
    }

    /// Replaces the material of the same name. Its texture repeats every `texture_size` metres.
    pub fn swap_material(
        &mut self,
        material: Material,
        texture_size: f64,
    ) -> Result<(), InvalidValue> {
        check_range("texture_size", texture_size, 0.01..=100_000.0)?;
        let texture_size = material.texture.as_ref().map(|_| texture_size);
        self.swap_material_with(material, texture_size)
    }

    /// Solids get UVs only if there is a `texture_size`.
    pub(super) fn swap_material_with(
        &mut self,
        material: Material,
        texture_size: Option<f64>,
    ) -> Result<(), InvalidValue> {
        check_name("a material's name", &material.name)?;
        material.colour.iter().try_for_each(|&part| check_range("colour", part, 0.0..=1.0))?;
        let name = &material.name;
        if crate::placement::palette::material(name).is_none()
            && self.props.iter().all(|prop| prop.material != *name)
        {
            let allowed =
                format!("one that a prop uses, or one of {}", crate::placement::palette::names());
            return Err(InvalidValue::new("the material", format!("\"{name}\""), allowed));
        }
        self.materials.insert(name.clone(), (material, texture_size));
        Ok(())
    }

    /// Writes each swapped material's texture into a project's folder, named after the material, and
    /// returns the files. It replaces only what [`Outputs::write`] does.
    pub fn stage_textures(&self, folder: &Path) -> std::io::Result<Vec<PathBuf>> {
        let mut outputs = Outputs::default();
        self.add_textures(folder, &mut outputs);
        outputs.write(&Inputs::default()).map_err(std::io::Error::other)
    }

    /// Adds the same files to others, with which they are then written.
    pub fn add_textures(&self, folder: &Path, outputs: &mut Outputs) {
        for (name, (material, _)) in &self.materials {
            let Some(texture) = &material.texture else { continue };
            // Any name makes a safe file, distinct even where case does not count.
            let safe = |byte: u8| match byte {
                b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' => char::from(byte).to_string(),
                _ => format!("~{byte:02x}"),
            };
            let stem: String = name.bytes().map(safe).collect();
            let path = folder.join(stem).with_extension(texture.format.extension());
            outputs.add(path, &texture.bytes[..]);
        }
    }
}
