//! Turns a stranger's bundle into what an engine can be given.

use std::collections::BTreeMap;

use super::inspect::{Inspection, Purpose, Scene};
use super::manifest::MaterialOverride;
use super::report::items;
use super::{BundleError, Input, Lightmap, Manifest, Report, Settings};
use crate::Job;
use crate::model::{Model, MovingNode, Texture};

/// A bundle that has been checked and read whole. Nothing in it refers to a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// Its `scene.json`.
    pub manifest: Manifest,
    /// Its warnings and its size.
    pub report: Report,
    /// The whole model for an engine's glTF loader, with the material overrides applied and every
    /// buffer and image embedded. It is in the plainest form of glTF, and requires no extension.
    pub glb: Vec<u8>,
    /// The static geometry, with the material overrides applied.
    pub model: Model,
    /// For each of the model's instances, whether it is skinned or animated. A host that plays the
    /// animations must give these no static collider.
    pub is_moving: Vec<bool>,
    /// The nodes of `glb` that need a collider which follows them.
    pub moving_nodes: Vec<MovingNode>,
    /// The file's materials, which have the same indices in `glb` and in `model`.
    pub materials: Vec<BundleMaterial>,
    /// The preview, if there is one and it is not damaged.
    pub preview: Option<Texture>,
}

/// What a bundle adds to one of its model's materials.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BundleMaterial {
    /// Its name in the file, which may be empty.
    pub name: String,
    /// The index of the manifest's override that was applied to it.
    pub material_override: Option<usize>,
    /// Its baked light, if the profile is `baked-pbr-v1` and it has a lightmap that can be used.
    pub lightmap: Option<Lightmap>,
}

impl Bundle {
    /// Validates a bundle and reads it. A model that is broken, reaches outside the bundle or cannot be
    /// checked is [refused](BundleError::Refused) whether or not the settings are strict.
    pub fn load(input: Input, settings: &Settings, job: Job) -> Result<Self, BundleError> {
        let Inspection { mut report, manifest, scene, mut lightmaps, maps, preview } =
            job.part(0.0, 0.9, |job| Inspection::of(input, settings, Purpose::Load, job))?;
        let manifest = manifest.and_then(|json| Manifest::typed(json, &mut report));
        let (Some(manifest), Some(Scene { asset, mut model, nodes })) = (manifest, scene) else {
            return Err(BundleError::Refused(report));
        };
        let overrides = &manifest.material_overrides;
        let patterns = Patterns::new(overrides);
        let mut materials = Vec::new();
        for (index, material) in items(&asset.json["materials"]) {
            job.part(0.9, 0.9, |job| job.reached(0, 1))?;
            let name = material["name"].as_str().unwrap_or_default().to_owned();
            let material_override = patterns.first_match(&name);
            materials.push(BundleMaterial {
                name,
                material_override,
                lightmap: lightmaps.remove(&index),
            });
        }

        let (is_moving, moving_nodes) = asset.motion(&nodes);
        let mut packed = asset.simplified()?.pack();
        for (index, material) in materials.iter().enumerate() {
            let Some(entry) = material.material_override.map(|at| &overrides[at]) else { continue };
            let colour = entry
                .colour
                .as_ref()
                .map(|it| [it.r, it.g, it.b].map(|part| part.clamp(0.0, 1.0) as f32));
            let map = entry.map_path.as_ref().and_then(|path| maps.get(path));
            packed.repaint(index, colour, map);
            let plain = &mut model.materials[index];
            plain.colour = colour.unwrap_or(plain.colour);
            plain.texture = map.cloned().or(plain.texture.take());
        }
        let glb = packed.into_glb()?;
        job.reached(1, 1)?;
        Ok(Self { manifest, report, glb, model, is_moving, moving_nodes, materials, preview })
    }
}

/// The first override with each pattern, so that matching does not try every pair.
#[derive(Default)]
struct Patterns<'a> {
    names: BTreeMap<&'a str, usize>,
    /// By length, then by text.
    prefixes: BTreeMap<usize, BTreeMap<&'a str, usize>>,
}

impl<'a> Patterns<'a> {
    fn new(overrides: &'a [MaterialOverride]) -> Self {
        let mut patterns = Self::default();
        for (index, entry) in overrides.iter().enumerate().rev() {
            match entry.pattern.strip_suffix('*') {
                Some(start) => {
                    patterns.prefixes.entry(start.len()).or_default().insert(start, index)
                }
                None => patterns.names.insert(&entry.pattern, index),
            };
        }
        patterns
    }

    fn first_match(&self, name: &str) -> Option<usize> {
        let short_enough = self.prefixes.range(..=name.len());
        let by_prefix =
            short_enough.filter_map(|(&length, starts)| starts.get(name.get(..length)?));
        by_prefix.chain(self.names.get(name)).min().copied()
    }
}
