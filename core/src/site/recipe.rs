//! A site as JSON.

use std::collections::BTreeMap;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cut, Earthworks, Foreground, Form, Placement, Prop, Run, Site, Stage, Template};
use crate::error::check_range;
use crate::level::{Generator, Level};
use crate::model::Model;
use crate::placement::{Kit, MaterialSwap, palette};
use crate::recipe::Version;
use crate::recipe::json_methods;
use crate::terrain::{GridSize, Heightfield, Source};
use crate::{Files, InvalidValue, Job, RecipeError};

/// On a coarser grid a cut would spread far past its outline.
const MAX_CELL_SIZE: f64 = 2.0;

/// A site. It is built in this order: the landform, erosion, the foreground's cuts, `cuts`, the
/// foreground's props, `props`, and then the swaps.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Groundwork site")]
#[non_exhaustive]
pub struct Recipe {
    /// Where an editor finds the schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    version: Version,
    /// The ground and its colours.
    pub landform: Template,
    /// What stands on it.
    #[serde(default)]
    pub foreground: Foreground,
    /// The width, and the depth unless that is given: 60 to 2,000 m.
    #[serde(default = "default_size")]
    pub size: f64,
    /// The size along z.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// Picks one of the site's variations.
    #[serde(default)]
    #[serde(deserialize_with = "crate::recipe::whole")]
    pub seed: u64,
    /// Heights to use in place of the landform's. A heightmap is centred on the origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terrain: Option<Source>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    erosion: Vec<Erosion>,
    /// The height of the water, in place of the foreground's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub water_level: Option<f64>,
    /// Changes to the ground, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Cut>,
    /// What is added, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    props: Vec<Entry>,
    /// Where a player starts, as `[x, z]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spawn: Option<[f64; 2]>,
    /// Materials to replace or add, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[serde(deserialize_with = "crate::recipe::unique_keys")]
    materials: BTreeMap<String, MaterialSwap>,
    /// Props to replace with models.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<MeshSwap>,
    /// Models for the houses, blocks and trees that they fit in.
    #[serde(default, skip_serializing_if = "Kit::is_empty")]
    pub kit: Kit,
}

fn default_size() -> f64 {
    150.0
}

fn cell_size_for(longer_side: f64) -> f64 {
    match longer_side {
        ..=100.0 => 0.5,
        ..=800.0 => 1.0,
        _ => MAX_CELL_SIZE,
    }
}

fn unsuited(cause: InvalidValue) -> RecipeError {
    RecipeError::Malformed(format!("the foreground does not suit this ground: {cause}"))
}

/// Weathering of the landform.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Erosion {
    /// Raindrops cut gullies.
    Rain { drops_per_sample: f64 },
    /// Ground steeper than `talus`, a rise over run, slides down.
    Thermal {
        talus: f64,
        #[serde(deserialize_with = "crate::recipe::whole")]
        passes: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Entry {
    One(Single),
    Many(Placement),
    Run(Run),
}

/// One prop.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Single {
    id: String,
    form: Form,
    /// Its middle, as `[x, z]`.
    at: [f64; 2],
    /// The height of its base. Without one it rests on the ground.
    y: Option<f64>,
    /// `[width, height, depth]`.
    size: [f64; 3],
    /// Its turn about +Y, in radians.
    #[serde(default)]
    yaw: f64,
    material: Option<String>,
    /// Props of one group are meant to touch.
    group: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MeshSwap {
    /// A prop's id, or the start of several followed by `*`.
    id: String,
    /// A .glb or .gltf file, from the recipe's folder.
    file: String,
    /// The height to scale it to. Without one it is scaled to fit the prop's box.
    height: Option<f64>,
}

impl Recipe {
    /// A template at 150 m with seed 0.
    pub fn new(template: Template) -> Self {
        Self {
            schema: None,
            version: Version::default(),
            landform: template,
            foreground: Foreground::Own,
            size: default_size(),
            depth: None,
            seed: 0,
            terrain: None,
            erosion: Vec::new(),
            water_level: None,
            cuts: Vec::new(),
            props: Vec::new(),
            spawn: None,
            materials: BTreeMap::new(),
            meshes: Vec::new(),
            kit: Kit::default(),
        }
    }

    /// One template's foreground on another's landform.
    pub fn pair(landform: Template, foreground: Template) -> Self {
        Self { foreground: foreground.into(), ..Self::new(landform) }
    }

    json_methods!();

    /// Builds the site, taking the files that the recipe names from `files`.
    pub fn build(&self, files: &dyn Files, job: Job) -> Result<Site, RecipeError> {
        let mut works =
            Earthworks::new(job.part(0.0, 0.5, |job| self.ground(files, job))?, self.seed)?;
        self.water_level.map(|level| works.flood(level)).transpose()?;
        let foreground = self.foreground.on(self.landform);
        let furnish = foreground.map(|template| template.cut(&mut works)).transpose();
        let furnish = furnish.map_err(unsuited)?;
        for (index, cut) in self.cuts.iter().enumerate() {
            works.cut(cut).map_err(|cause| RecipeError::in_entry("cuts", index, cause))?;
            job.part(0.5, 0.6, |job| job.reached(index, self.cuts.len()))?;
        }
        job.reached(6, 10)?;

        let mut stage = works.settle();
        stage.site.ground_colours = self.landform.ground_colours();
        if let Some(point) = self.spawn {
            crate::terrain::check_points(&[point])?;
            stage.keep_clear_around(point.into(), 1.0);
        }
        if let Some(furnish) = furnish {
            furnish(&mut stage).map_err(unsuited)?;
            job.part(0.6, 0.7, |job| stage.drop_unreachable(job))?;
        }
        self.spawn.map(|point| stage.spawn_at(point)).transpose()?;
        for (index, entry) in self.props.iter().enumerate() {
            self.add(entry, &mut stage)
                .map_err(|cause| RecipeError::in_entry("props", index, cause))?;
            job.part(0.7, 0.9, |job| job.reached(index, self.props.len()))?;
        }
        let mut site = stage.finish();
        self.swap(&mut site, files)?;
        job.reached(1, 1)?;
        Ok(site)
    }

    fn ground(&self, files: &dyn Files, job: Job) -> Result<Heightfield, RecipeError> {
        let size = [self.size, self.depth.unwrap_or(self.size)];
        check_range("size", size[0], 60.0..=2000.0)?;
        check_range("depth", size[1], 60.0..=2000.0)?;
        let cell_size = cell_size_for(size[0].max(size[1]));
        let own = Source::Shape(self.landform.shape(size[0].min(size[1])));
        let steps = 1.0 + self.erosion.len() as f64;
        let source = self.terrain.as_ref().unwrap_or(&own);
        let admit = |size: GridSize| {
            size.extent().to_array().into_iter().try_for_each(|side| {
                check_range("the terrain's side", side, 60.0..=super::limits::MAX_SIDE)
            })
        };
        let field = job.part(0.0, 1.0 / steps, |job| {
            source.heightfield(size, cell_size, self.seed, files, admit, job)
        })?;
        let [min, max] = field.corners();
        let mut field = field.with_origin(((min - max) / 2.0).into())?;
        if field.cell_size() > MAX_CELL_SIZE {
            let wanted = cell_size_for((max - min).max_element());
            field = field.subdivided((field.cell_size() / wanted).ceil() as usize)?;
        }
        for (step, erosion) in (1..).map(f64::from).zip(&self.erosion) {
            field = job.part(step / steps, (step + 1.0) / steps, |job| match *erosion {
                Erosion::Rain { drops_per_sample } => {
                    field.eroded_by_rain(drops_per_sample, self.seed, job)
                }
                Erosion::Thermal { talus, passes } => field.eroded_thermally(talus, passes, job),
            })?;
        }
        Ok(field)
    }

    fn add(&self, entry: &Entry, stage: &mut Stage) -> Result<(), InvalidValue> {
        let (Entry::One(Single { material, .. })
        | Entry::Many(Placement { material, .. })
        | Entry::Run(Run { material, .. })) = entry;
        let unknown = |name: &&String| {
            palette::material(name).is_none() && !self.materials.contains_key(*name)
        };
        if let Some(name) = material.as_ref().filter(unknown) {
            let allowed = format!("in \"materials\", or one of {}", palette::names());
            return Err(InvalidValue::new("material", format!("\"{name}\""), allowed));
        }
        match entry {
            Entry::One(Single { id, form, at, y, size, yaw, material, group }) => {
                let prop = Prop::new(
                    id,
                    *form,
                    DVec3::new(at[0], y.unwrap_or(0.0), at[1]),
                    (*size).into(),
                );
                let prop = Prop {
                    yaw: *yaw,
                    group: group.clone(),
                    ..prop.made_of(material.as_deref().unwrap_or(form.material()))
                };
                if y.is_some() { stage.add(prop) } else { stage.rest(prop) }
            }
            Entry::Many(placement) => stage.place(placement).map(drop),
            Entry::Run(run) => stage.lay(run),
        }
    }

    fn swap(&self, site: &mut Site, files: &dyn Files) -> Result<(), RecipeError> {
        for (name, swap) in &self.materials {
            let (material, texture_size) = swap.apply(site.material(name).0, files)?;
            site.swap_material_with(material, texture_size)
                .map_err(|cause| RecipeError::Malformed(format!("materials.{name}: {cause}")))?;
        }
        for (index, MeshSwap { id, file, height }) in self.meshes.iter().enumerate() {
            let model = Model::read(file, files).map_err(|cause| RecipeError::file(file, cause))?;
            site.swap_mesh(id, &model, *height)
                .map_err(|cause| RecipeError::in_entry("meshes", index, cause))?;
        }
        site.kit = self.kit.read(files)?.into();
        Ok(())
    }
}

impl Generator for Recipe {
    const NOUN: &str = "site";

    fn parse(json: &[u8]) -> Result<Self, RecipeError> {
        Self::from_json(json)
    }

    fn art_mut(&mut self) -> Option<(&mut Kit, &mut BTreeMap<String, MaterialSwap>)> {
        Some((&mut self.kit, &mut self.materials))
    }

    fn level(&self, files: &dyn Files, job: Job) -> Result<Level, RecipeError> {
        let site = job.part(0.0, 0.6, |job| self.build(files, job))?;
        let problems = job.part(0.6, 0.75, |job| site.check_with(job))?;
        let model = job.part(0.75, 1.0, |job| site.to_model(job))?;
        Ok(Level {
            model,
            terrain: Some(site.terrain.into()),
            plan: None,
            road_mask: Vec::new(),
            problems,
        })
    }
}
