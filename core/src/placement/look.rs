//! A recipe's kit, materials and mask, once their files have been read.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dressing::{self, MaskPicture};
use super::{Kit, Lot, LotSettings, Mask, Piece, Pieces, Zone, palette, windows};
use crate::error::check_range;
use crate::geometry::random::Luck;
use crate::model::{Material, Model, Texture};
use crate::roads::surfaces;
use crate::{Files, InvalidValue, Problem, RecipeError};

pub(super) const MAX_TEXTURE_BYTES: u64 = 256 << 20;
/// The metres over which a texture repeats unless that is given.
const USUAL_TEXTURE_SIZE: f64 = 4.0;
/// A model matches a footprint whose sides are within this many metres of its own.
const SAME_SIZE: f64 = 0.02;

/// A change to a material.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MaterialSwap {
    /// Linear RGB, from 0 to 1. It multiplies the texture.
    pub colour: Option<[f32; 3]>,
    /// A PNG, JPEG or WebP file, from the recipe's folder.
    pub texture: Option<String>,
    /// The metres over which the texture repeats; 4 unless given. With no texture, it still gives
    /// walls and roofs UVs, for a material of the engine's.
    pub texture_size: Option<f64>,
}

impl MaterialSwap {
    /// The changed material, and the metres in a unit of its UVs if it needs any.
    pub(crate) fn apply(
        &self,
        mut material: Material,
        files: &dyn Files,
    ) -> Result<(Material, Option<f64>), RecipeError> {
        if let Some(path) = &self.texture {
            let bytes = files
                .read(path, MAX_TEXTURE_BYTES)
                .map_err(|cause| RecipeError::file(path, cause))?;
            material.texture = Some(
                Texture::new(&material.name, bytes)
                    .map_err(|cause| RecipeError::file(path, cause))?,
            );
            material.colour = [1.0; 3];
        }
        material.colour = self.colour.unwrap_or(material.colour);
        let size = self.texture_size.or(self.texture.as_ref().map(|_| USUAL_TEXTURE_SIZE));
        let checked = || {
            material.colour.iter().try_for_each(|&part| check_range("colour", part, 0.0..=1.0))?;
            size.map_or(Ok(()), |size| check_range("texture_size", size, 0.01..=100_000.0))
        };
        checked().map_err(|cause| {
            RecipeError::Malformed(format!("materials.{}: {cause}", material.name))
        })?;
        Ok((material, size))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Look {
    pub buildings: Pieces,
    pub furniture: Pieces,
    pub plants: Pieces,
    /// Those that are swapped, as [`MaterialSwap::apply`] gives them.
    materials: BTreeMap<String, (Material, Option<f64>)>,
    pub(super) mask: Option<MaskPicture>,
}

/// Only what shapes lots counts.
impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        self.buildings.0.iter().map(Piece::measures).eq(other
            .buildings
            .0
            .iter()
            .map(Piece::measures))
    }
}

/// Every material that a city or a world may have, as it is unless it is swapped.
fn town_materials() -> impl Iterator<Item = Material> {
    let surfaces = surfaces::ALL.iter().chain(&dressing::SURFACES).chain(&windows::SURFACES);
    surfaces.map(|surface| surface.material()).chain(palette::all())
}

impl Look {
    pub(crate) fn read(
        kit: &Kit,
        swaps: &BTreeMap<String, MaterialSwap>,
        mask: Option<&Mask>,
        lots: &LotSettings,
        files: &dyn Files,
    ) -> Result<Self, RecipeError> {
        let [buildings, furniture, plants] = kit.read(files)?;
        buildings.0.iter().try_for_each(|piece| check_fits(piece, lots))?;
        let mut materials = BTreeMap::new();
        for (name, swap) in swaps {
            let Some(own) = town_materials().find(|material| material.name == *name) else {
                let names =
                    Vec::from_iter(town_materials().map(|material| material.name)).join(", ");
                Err(InvalidValue::new(
                    "a material",
                    format!("{name:?}"),
                    format!("one of {names}"),
                ))?
            };
            materials.insert(name.clone(), swap.apply(own, files)?);
        }
        let mask = mask.map(|mask| mask.read(files)).transpose()?;
        Ok(Self { buildings, furniture, plants, materials, mask })
    }

    /// A greybox material, and the metres in a unit of its UVs if it needs any.
    pub(super) fn material(&self, name: &str) -> (Material, Option<f64>) {
        self.materials.get(name).cloned().unwrap_or_else(|| (palette::town_material(name), None))
    }

    /// Swaps the materials of meshes whose UVs are in metres.
    pub(crate) fn repaint(&self, model: &mut Model) {
        let swaps = Vec::from_iter(
            model.materials.iter().map(|material| self.materials.get(&material.name)),
        );
        for mesh in &mut model.meshes {
            let Some((material, size)) = swaps[mesh.material] else { continue };
            if material.texture.is_some()
                || material.colour != model.materials[mesh.material].colour
            {
                mesh.colours.clear();
            }
            let size = size.unwrap_or(1.0) as f32;
            mesh.uvs.iter_mut().for_each(|uv| *uv = (Vec2::from(*uv) / size).into());
        }
        for (material, swap) in model.materials.iter_mut().zip(swaps) {
            swap.inspect(|(swapped, _)| material.clone_from(swapped));
        }
    }

    /// The kit's building that stands on a lot.
    pub(super) fn building_on(&self, lot: &Lot) -> Option<&Piece> {
        let room = 2.0 * lot.frame().half + SAME_SIZE;
        let named = self.buildings.0.iter().filter(|piece| Some(&piece.name) == lot.model.as_ref());
        named
            .filter(|piece| piece.size.xz().cmple(room).all())
            .max_by(|a, b| a.size.x.total_cmp(&b.size.x))
    }

    /// Gives a lot that was cut for another kit, or for none, a building that fits in it if there is one.
    pub(crate) fn suit(&self, lot: &mut Lot) {
        if self.building_on(lot).is_none() {
            let frame = lot.frame();
            let piece = self.buildings.building(
                lot.zone,
                2.0 * frame.half + SAME_SIZE,
                Luck::at(0, frame.centre).share(),
            );
            lot.model = piece.map(|piece| piece.name.clone());
            lot.height = piece.map_or(lot.height, |piece| piece.size.y);
        }
    }

    /// No building is longer than this from corner to corner.
    pub(crate) fn longest_diagonal(&self, lots: &LotSettings) -> f64 {
        let of_kit = self.buildings.0.iter().map(|piece| piece.size.xz().length());
        of_kit.fold(lots.longest_diagonal(), f64::max)
    }

    /// A warning for each zone of these lots for which the kit has no building.
    pub(crate) fn zones_unserved<'a>(
        &self,
        lots: impl Iterator<Item = &'a Lot> + Clone,
    ) -> Vec<Problem> {
        let unserved = Zone::ALL
            .into_iter()
            .filter(|&zone| !self.buildings.is_empty() && !self.buildings.has_any_for(zone));
        let warn = |zone: Zone| {
            lots.clone().find(|lot| lot.zone == zone)?;
            let first = &self.buildings.0[0];
            let message = format!(
                "no building of the kit belongs in the zone \"{zone}\", so any is used there: add it to the zones of {} ({}) or another",
                first.label, first.name
            );
            Some(Problem::new("kit_zone_empty", message).into_warning())
        };
        unserved.filter_map(warn).collect()
    }

    /// A warning for each building that belongs in these lots' zones, and found no room.
    pub(crate) fn buildings_unused(&self, lots: &[Lot]) -> Vec<Problem> {
        let is_unused = |piece: &&Piece| {
            let chances = lots.iter().filter(|lot| piece.belongs_in(lot.zone)).count() as f64
                * self.buildings.share_of(piece);
            chances > SURE_CHANCES && lots.iter().all(|lot| lot.model.as_ref() != Some(&piece.name))
        };
        let warn = |Piece { label, name, size, .. }: &Piece| {
            let message = format!(
                "{label} ({name}) is {:.1} × {:.1} m, and no lot had room for it",
                size.x, size.z
            );
            Problem::new("kit_entry_unused", message).into_warning()
        };
        self.buildings.0.iter().filter(is_unused).map(warn).collect()
    }

    /// Bytes that change if any of its files does.
    pub(crate) fn contents(&self) -> Vec<u8> {
        let pieces =
            [&self.buildings, &self.furniture, &self.plants].into_iter().flat_map(|list| &list.0);
        let mut bytes =
            Vec::from_iter(pieces.flat_map(|piece| piece.model.to_glb().unwrap_or_default()));
        self.materials
            .values()
            .filter_map(|(material, _)| material.texture.as_ref())
            .for_each(|texture| bytes.extend(&*texture.bytes));
        bytes.extend(self.mask.iter().flat_map(|mask| &mask.shades));
        bytes
    }
}

/// A building that would be chosen this many times by chance, and never was, cannot fit.
const SURE_CHANCES: f64 = 12.0;

fn check_fits(piece: &Piece, rules: &LotSettings) -> Result<(), RecipeError> {
    let yards = DVec2::new(2.0 * rules.side_setback, rules.front_setback + rules.rear_setback);
    let area = (piece.size.xz() + yards).element_product();
    if area <= rules.max_area {
        return Ok(());
    }
    let Piece { label, name, size, .. } = piece;
    Err(RecipeError::Malformed(format!(
        "{label} ({name}) is {:.1} × {:.1} m, which is too large for any lot: lower its scale, or raise lots.max_area from {} to {}",
        size.x,
        size.z,
        rules.max_area,
        area.ceil()
    )))
}
