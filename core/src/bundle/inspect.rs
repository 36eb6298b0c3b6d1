//! The one pass over a bundle that validating and loading share.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use glam::DVec3;
use serde_json::Value;

use super::floor::Floors;
use super::lightmap::{self, Lightmap};
use super::manifest::{rules, text};
use super::report::items;
use super::store::{Escape, Store};
use super::{Input, MANIFEST, Report, Settings, Severity, paths};
use crate::ground::Answer;
use crate::model::read::Asset;
use crate::model::{Model, ModelError, Texture};
use crate::{Files, Job, JobError};

pub(super) const NO_FLOOR: &str = "spawn_point_without_floor";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Validate,
    /// What an engine must not be given is an error, strict or not.
    Load,
}

/// The report, and whatever could be read on the way to it.
#[derive(Default)]
pub(super) struct Inspection {
    pub report: Report,
    pub manifest: Option<Value>,
    pub scene: Option<Scene>,
    /// By the material's index.
    pub lightmaps: BTreeMap<usize, Lightmap>,
    pub maps: BTreeMap<String, Texture>,
    pub preview: Option<Texture>,
}

pub(super) struct Scene {
    pub asset: Asset,
    pub model: Model,
    /// The file's node that each of the model's instances came from.
    pub nodes: Vec<usize>,
}

struct Inspector<'a> {
    store: Store<'a>,
    settings: &'a Settings,
    /// Of a finding that an engine can live with.
    flaw: Severity,
    /// Of one that it must be kept from.
    danger: Severity,
    found: Inspection,
}

/// The files that the manifest names and the bundle has.
struct Named<'a> {
    model: Option<&'a str>,
    preview: Option<&'a str>,
    maps: Vec<&'a str>,
}

impl Inspection {
    pub fn of(
        input: Input,
        settings: &Settings,
        purpose: Purpose,
        job: Job,
    ) -> Result<Self, JobError> {
        settings.validate()?;
        let mut found = Self::default();
        let store =
            job.part(0.0, 0.3, |job| Store::open(input, settings, &mut found.report, job))?;
        let Some(store) = store else { return Ok(found) };
        let flaw = if settings.strict { Severity::Error } else { Severity::Warning };
        let danger = if purpose == Purpose::Load { Severity::Error } else { flaw };
        let mut inspector = Inspector { store, settings, flaw, danger, found };

        let manifest = inspector.read_manifest();
        if let Some(manifest) = &manifest {
            let named = inspector.find_files(manifest);
            if inspector.store.bytes() <= settings.max_bundle_bytes {
                job.part(0.3, 1.0, |job| inspector.look_inside(manifest, &named, job))?;
            }
        }
        inspector.weigh();
        job.reached(1, 1)?;
        Ok(Self { manifest, ..inspector.found })
    }
}

fn safe_path(value: &Value) -> Option<&str> {
    value.as_str().filter(|path| paths::is_safe(path))
}

impl Inspector<'_> {
    fn read_manifest(&mut self) -> Option<Value> {
        let report = &mut self.found.report;
        let bytes = self.store.read(MANIFEST, text::MAX_BYTES).inspect_err(|cause| {
            let code = match cause.kind() {
                ErrorKind::NotFound => "missing_scene_json",
                _ if Escape::caused(cause) => "unsafe_scene_bundle_asset_path",
                _ => "invalid_scene_json",
            };
            report.error(code, MANIFEST, cause);
        });
        text::parse(&bytes.ok()?, report).inspect(|json| rules::check(json, report))
    }

    fn find_files<'a>(&mut self, manifest: &'a Value) -> Named<'a> {
        let store = &self.store;
        let report = &mut self.found.report;
        let mut size = |path: &str, missing, escaping| {
            let size = store.size(path).inspect_err(|cause| {
                report.error(if Escape::caused(cause) { escaping } else { missing }, path, cause);
            });
            size.ok()
        };
        let model = safe_path(&manifest["glbPath"]);
        let bytes = model
            .and_then(|path| size(path, "missing_scene_asset", "unsafe_scene_bundle_asset_path"));
        let preview = safe_path(&manifest["preview"]).filter(|path| {
            size(path, "missing_scene_preview", "unsafe_scene_bundle_preview_path").is_some()
        });
        let maps = items(&manifest["materialOverrides"])
            .filter_map(|(_, entry)| safe_path(&entry["mapPath"]));
        let mut maps = Vec::from_iter(BTreeSet::from_iter(maps));
        maps.retain(|path| {
            size(path, "missing_scene_material_map", "unsafe_scene_bundle_material_map_path")
                .is_some()
        });

        let budget = self.settings.max_model_bytes;
        let model = model.zip(bytes).and_then(|(path, bytes)| {
            report.stats.main_asset_bytes = bytes;
            if bytes > budget {
                report.error("scene_asset_too_large", path, over_budget(bytes, budget));
            }
            (bytes <= budget).then_some(path)
        });
        Named { model, preview, maps }
    }

    fn weigh(&mut self) {
        let report = &mut self.found.report;
        let bytes = self.store.bytes();
        let budget = self.settings.max_bundle_bytes;
        (report.stats.file_count, report.stats.bundle_bytes) = self.store.totals();
        if bytes > budget {
            report.error("scene_bundle_too_large", &self.store.name, over_budget(bytes, budget));
        }
    }

    fn look_inside(&mut self, manifest: &Value, named: &Named, job: Job) -> Result<(), JobError> {
        job.reached(0, 1)?;
        let scene = named.model.and_then(|path| Some((path, self.read_model(path)?)));
        job.part(0.4, 0.8, |job| {
            let inner = scene
                .iter()
                .flat_map(|(path, scene)| scene.asset.pictures().map(|picture| (*path, picture)));
            self.check_pictures(named, inner.collect(), job)
        })?;
        let Some((path, scene)) = scene else { return Ok(()) };
        if manifest["renderProfile"] == "baked-pbr-v1" {
            self.found.lightmaps = lightmap::read(&scene.asset, &mut |code, place, message| {
                self.found.report.add(self.flaw, code, format_args!("{path}#{place}"), message);
            });
        }
        job.part(0.8, 1.0, |job| self.check_spawns(&manifest["spawnPoints"], &scene.model, job))?;
        self.found.scene = Some(scene);
        Ok(())
    }

    fn read_model(&mut self, path: &str) -> Option<Scene> {
        let report = &mut self.found.report;
        if paths::has_extension(path, &["fbx"]) {
            let message = "an FBX file can be neither checked nor loaded: export the scene as GLB";
            report.add(self.danger, "unsupported_scene_model", path, message);
        }
        if !paths::has_extension(path, &["glb", "gltf"]) {
            return None;
        }
        let read = Asset::open(path, &self.store).and_then(|asset| {
            let (model, nodes) = asset.to_model_with_nodes()?;
            Ok(Scene { asset, model, nodes })
        });
        let read = read.inspect_err(|error| {
            let code = match error {
                ModelError::ForeignUri(_) => "unsafe_scene_model_uri",
                ModelError::Io { cause, .. } if Escape::caused(cause) => "unsafe_scene_model_uri",
                ModelError::Unsupported(_) => "unsupported_scene_model",
                _ => "invalid_scene_model",
            };
            report.add(self.danger, code, path, error);
        });
        read.ok()
    }

    /// Decodes the model's pictures, the maps and the preview, while their pixels fit the budget.
    fn check_pictures(
        &mut self,
        named: &Named,
        inner: Vec<(&str, &Texture)>,
        job: Job,
    ) -> Result<(), JobError> {
        let budget = self.settings.max_pixels;
        let mut pixels = 0;
        let mut check = |picture: &Texture| -> Result<(), String> {
            let [width, height] = picture.size().map_err(|cause| cause.to_string())?;
            pixels += u64::from(width) * u64::from(height);
            if pixels > budget {
                return Ok(());
            }
            let decoded = picture.check_pixels();
            decoded.map_err(|cause| {
                format!("the picture {:?} is damaged: {}", picture.name, cause.to_string().trim())
            })
        };
        let report = &mut self.found.report;
        let count = inner.len() + named.maps.len() + 1;
        for (done, (path, picture)) in inner.iter().enumerate() {
            job.reached(done, count)?;
            if let Err(cause) = check(picture) {
                report.add(self.danger, "invalid_scene_model", path, cause);
            }
        }
        let mut read = |path: &str| {
            let bytes = self
                .store
                .read(path, self.settings.max_bundle_bytes)
                .map_err(|cause| cause.to_string());
            let picture = bytes
                .and_then(|bytes| Texture::new(path, bytes).map_err(|cause| cause.to_string()));
            let picture = picture.and_then(|picture| check(&picture).map(|()| picture));
            picture
                .inspect_err(|cause| report.add(self.flaw, "invalid_scene_image", path, cause))
                .ok()
        };
        for (done, &path) in named.maps.iter().enumerate() {
            job.reached(inner.len() + done, count)?;
            self.found.maps.extend(read(path).map(|map| (path.into(), map)));
        }
        self.found.preview = named.preview.and_then(read);
        if pixels > budget {
            let message = format!("its pictures have {pixels} pixels, over the budget of {budget}");
            report.add(self.danger, "scene_images_too_large", &self.store.name, message);
        }
        Ok(())
    }

    fn check_spawns(&mut self, spawns: &Value, model: &Model, job: Job) -> Result<(), JobError> {
        let mut floors = Floors::new(model)?;
        let count = items(spawns).count();
        for (index, spawn) in items(spawns) {
            job.reached(index, count)?;
            let [Some(x), Some(y), Some(z)] =
                ["x", "y", "z"].map(|axis| spawn["position"][axis].as_f64())
            else {
                continue;
            };
            let message = match floors.below(DVec3::new(x, y, z)) {
                Answer::Ground(_) => continue,
                Answer::NoGround => format!("the model has no floor under ({x}, {y}, {z})"),
                Answer::Unknown => {
                    "there are too many spawn points and triangles to look for its floor".into()
                }
            };
            let path = format!("{MANIFEST}#/spawnPoints/{index}/position");
            self.found.report.add(self.flaw, NO_FLOOR, path, message);
        }
        Ok(())
    }
}

pub(super) fn over_budget(bytes: u64, budget: u64) -> String {
    let size = |bytes: u64| format!("{bytes} bytes ({:.1} MiB)", bytes as f64 / f64::from(1 << 20));
    format!("it is {}, over the budget of {}", size(bytes), size(budget))
}
