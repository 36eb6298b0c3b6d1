//! Makes a bundle from a model.

use std::borrow::Cow;
use std::path::Path;

use glam::{DVec2, DVec3};
use serde_json::{Map, Value, json};

use super::floor::Floors;
use super::inspect::NO_FLOOR;
use super::manifest::{Anchors, Bounds, RenderMode, RenderProfile, SpawnPoint};
use super::output::{CHECKSUMS, Contents, Destination, GENERATOR, MODEL, PREVIEW};
use super::report::items;
use super::store::Store;
use super::{BundleError, Input, MANIFEST, Manifest, Report, Settings, Severity};
use super::{rewrite, validate, vrata};
use crate::model::read::Asset;
use crate::model::{Model, View};
use crate::output::checksum;
use crate::{Files, Inputs, InvalidValue, Job};

/// Members for which a draft has only a default, so that an earlier bundle's value is the better one.
const DEFAULTED: [&str; 4] = ["label", "source", "renderMode", "preview"];

/// Members that are measured on the model. An earlier bundle's hold as long as its model is the same.
const MEASURED: [&str; 3] = ["spawnPoints", "anchors", "bounds"];

/// A bundle in memory. It is written only if it passes strict validation.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Its `scene.json`, for a label or credits to be added. Add places with [`amend`](Self::amend).
    pub manifest: Manifest,
    /// The files that it was made from, which [`write`](Self::write) refuses to replace.
    pub inputs: Inputs,
    /// The values that nobody has asked for, by member.
    defaults: Map<String, Value>,
    /// A spawn that the user chose need not have a floor, since Vrata's players do not fall.
    is_spawn_chosen: bool,
    glb: Vec<u8>,
    preview: Vec<u8>,
}

/// Where a player starts, in a model's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Spawn {
    /// At the marker `spawn`, or else on open ground near the middle.
    #[default]
    Automatic,
    /// On the floor at this `[x, z]`.
    Over([f64; 2]),
    /// With the feet exactly here.
    At(DVec3),
}

impl Draft {
    /// Measures a model and draws its preview. The spawn is its marker `spawn`, or else open ground
    /// near its middle. `scene_id` is in lower-kebab case, and is also the label.
    ///
    /// If the spawn is further from the origin than Vrata lets a player walk, the whole model is moved
    /// along x and z. The manifest's `modelOffset` then says how far.
    pub fn new(scene_id: &str, model: &Model, job: Job) -> Result<Self, BundleError> {
        let to_glb = |offset: DVec3| {
            let mut model = Cow::Borrowed(model);
            if offset != DVec3::ZERO {
                model.to_mut().translate(offset);
            }
            model.to_glb()
        };
        Self::with_glb(scene_id, model, Spawn::Automatic, to_glb, job)
    }

    /// Likewise from a `.glb` or `.gltf` file, which keeps the materials, skins and animations that a
    /// [`Model`] would lose. One with lightmaps gets the profile `baked-pbr-v1`.
    pub fn from_gltf(
        scene_id: &str,
        path: &str,
        files: &dyn Files,
        job: Job,
    ) -> Result<Self, BundleError> {
        Self::from_gltf_with_spawn(scene_id, path, files, Spawn::Automatic, job)
    }

    /// Likewise, with the spawn chosen.
    pub fn from_gltf_with_spawn(
        scene_id: &str,
        path: &str,
        files: &dyn Files,
        spawn: Spawn,
        job: Job,
    ) -> Result<Self, BundleError> {
        let asset = Asset::open(path, files)?;
        let is_baked = items(&asset.json["materials"])
            .any(|(_, material)| material["extras"]["vrataLightMap"] == true);
        let model = asset.to_credited_model(path, files)?;
        let to_glb = |offset: DVec3| {
            let mut packed = asset.pack();
            packed.credit(&model.credits);
            if offset != DVec3::ZERO {
                packed.translate(offset);
            }
            packed.into_glb()
        };
        let mut draft = Self::with_glb(scene_id, &model, spawn, to_glb, job)?;
        draft.manifest.render_profile = is_baked.then_some(RenderProfile::BakedPbrV1);
        Ok(draft)
    }

    fn with_glb(
        scene_id: &str,
        model: &Model,
        spawn: Spawn,
        to_glb: impl FnOnce(DVec3) -> Result<Vec<u8>, InvalidValue>,
        job: Job,
    ) -> Result<Self, BundleError> {
        model.validate()?;
        let corners =
            model.bounds().ok_or(InvalidValue::new("the model", "empty", "one with triangles"))?;
        let (position, yaw) = spawn.find(model, corners)?;
        let offset = vrata::offset_into_range(position, corners);
        // In whole centimetres, of which even a flat model has one.
        let size = ((corners[1] - corners[0]) * 100.0).ceil().max(DVec3::ONE) / 100.0;
        let manifest = Manifest {
            schema_version: 1,
            scene_id: scene_id.into(),
            label: scene_id.into(),
            source: "groundwork".into(),
            glb_path: MODEL.into(),
            spawn_points: vec![SpawnPoint {
                id: "main".into(),
                position: (position + offset).into(),
                yaw: Some(yaw),
                ..Default::default()
            }],
            // In the default mode, Vrata's fog hides all that is over 50 m away.
            render_mode: Some(RenderMode::Clean),
            anchors: Some(Anchors { teleport_floor_y: Some(position.y), ..Default::default() }),
            bounds: Some(Bounds {
                width: size.x,
                height: size.y,
                depth: size.z,
                ..Default::default()
            }),
            preview: Some(PREVIEW.into()),
            extra: Map::from_iter([
                ("generator".into(), GENERATOR.into()),
                ("modelOffset".into(), json!({ "x": offset.x + 0.0, "z": offset.z + 0.0 })),
            ]),
            ..Default::default()
        };
        let mut credited = members(&manifest);
        credited.insert("attributions".into(), model.credits.clone().into());
        let manifest = Manifest::from_json(Value::from(credited).to_string().as_bytes())?;
        let is_spawn_chosen = spawn != Spawn::Automatic;
        let mut defaults = members(&manifest);
        defaults.retain(|name, _| {
            DEFAULTED.contains(&&**name) || (MEASURED.contains(&&**name) && !is_spawn_chosen)
        });
        Ok(Self {
            manifest,
            inputs: Inputs::default(),
            defaults,
            is_spawn_chosen,
            glb: to_glb(offset)?,
            preview: model.preview(&View::default(), job)?,
        })
    }

    /// Replaces members of the manifest. Their places are in the coordinates of the model as it was given,
    /// and are moved if it has been.
    pub fn amend(&mut self, mut given: Map<String, Value>) -> Result<(), BundleError> {
        let mut all = members(&self.manifest);
        rewrite::move_places(&mut given, rewrite::model_offset(&all));
        self.defaults.retain(|name, _| !given.contains_key(name));
        // The floor for teleports stays, unless another is given, and so do the model's credits.
        let kept =
            ["anchors", "attributions"].into_iter().filter_map(|name| all.remove_entry(name));
        let kept = kept.collect();
        all.extend(rewrite::merge(kept, given, &|_| false));
        self.manifest = Manifest::from_json(Value::from(all).to_string().as_bytes())?;
        Ok(())
    }

    /// Says whether the present value of a member, such as `sceneId` or `label`, is only a default. If so,
    /// an earlier bundle keeps its own when it is written over.
    pub fn set_is_default(&mut self, member: &str, is_default: bool) {
        match members(&self.manifest).remove(member).filter(|_| is_default) {
            Some(value) => self.defaults.insert(member.into(), value),
            None => self.defaults.remove(member),
        };
    }

    /// The bundle as a zip. The same draft gives the same bytes.
    pub fn to_zip(&self, settings: &Settings, job: Job) -> Result<Vec<u8>, BundleError> {
        let manifest = self.signed_manifest().to_json();
        let contents = self.contents(&manifest, None);
        job.part(0.0, 0.3, |job| self.check(&contents, true, settings, job))?;
        job.part(0.3, 1.0, |job| contents.to_zip(job))
    }

    /// Writes a zip if the path ends in `.zip`, and otherwise a folder, whose other files stay.
    ///
    /// Only the files of a bundle that Groundwork wrote are replaced, and whatever was added to its
    /// manifest is kept. The report has the new bundle's size and any warnings.
    pub fn write(&self, path: &Path, settings: &Settings, job: Job) -> Result<Report, BundleError> {
        settings.validate()?;
        let destination =
            job.part(0.0, 0.1, |job| Destination::open(path, &self.inputs, settings, job))?;
        let own = self.signed_manifest();
        let mut manifest = own.to_json();
        let beside = destination.store.as_ref();
        let mut report = job.part(0.1, 0.3, |job| {
            self.check(&self.contents(&manifest, beside), true, settings, job)
        })?;
        if let Some(old) = &destination.manifest {
            let has_same_model = destination.checksum_of(MODEL) == Some(checksum(&self.glb));
            manifest = self.merged(old.clone(), &own, has_same_model)?.to_json();
            // What the user added is theirs to judge, so only an error in it stops the writing.
            report = job.part(0.3, 0.5, |job| {
                self.check(&self.contents(&manifest, beside), false, settings, job)
            })?;
            if !has_same_model && rewrite::has_own_places(old) {
                let message = "the model has changed, and the spawns, seats and surfaces that were \
                               added have been kept: check that they are still in place";
                report.warn("kept_places_in_new_model", MANIFEST, message);
            }
        }
        let contents = self.contents(&manifest, beside);
        job.part(0.5, 1.0, |job| destination.write(&contents, report, settings, job))
    }

    /// With the checksums by which a later write knows that the files are still these.
    fn signed_manifest(&self) -> Manifest {
        let mut manifest = self.manifest.clone();
        let checksums = json!({ MODEL: checksum(&self.glb), PREVIEW: checksum(&self.preview) });
        manifest.extra.insert(CHECKSUMS.into(), checksums);
        manifest
    }

    fn merged(
        &self,
        mut old: Map<String, Value>,
        new: &Manifest,
        has_same_model: bool,
    ) -> Result<Manifest, BundleError> {
        let new = members(new);
        // A model of the very same size is the same scene, in which a seat must stay on its bench.
        if old.get("bounds") == new.get("bounds") {
            let moved = rewrite::model_offset(&new) - rewrite::model_offset(&old);
            rewrite::move_places(&mut old, moved);
        }
        let prefers_old = |name: &str| {
            self.defaults.get(name).is_some_and(|default| new.get(name) == Some(default))
                && (has_same_model || !MEASURED.contains(&name))
        };
        let merged = rewrite::merge(old, new.clone(), &prefers_old);
        Manifest::from_json(Value::from(merged).to_string().as_bytes())
    }

    fn contents<'a>(&'a self, manifest: &'a str, beside: Option<&'a Store>) -> Contents<'a> {
        let files =
            [(MODEL, &*self.glb), (PREVIEW, &self.preview), (MANIFEST, manifest.as_bytes())];
        Contents { files, beside }
    }

    fn check(
        &self,
        contents: &Contents,
        strict: bool,
        settings: &Settings,
        job: Job,
    ) -> Result<Report, BundleError> {
        let mut report = validate(Input::Files(contents), &Settings { strict, ..*settings }, job)?;
        for issue in report.issues.iter_mut().filter(|_| self.is_spawn_chosen) {
            if issue.code == NO_FLOOR {
                issue.severity = Severity::Warning;
            }
        }
        if report.ok() { Ok(report) } else { Err(BundleError::Refused(report)) }
    }
}

fn members(manifest: &Manifest) -> Map<String, Value> {
    json!(manifest).as_object().cloned().unwrap_or_default()
}

impl Spawn {
    /// The place of the feet, and the yaw.
    fn find(self, model: &Model, corners: [DVec3; 2]) -> Result<(DVec3, f64), InvalidValue> {
        let marker = model.markers.iter().find(|marker| marker.name.eq_ignore_ascii_case("spawn"));
        let yaw = marker.map_or(0.0, |marker| marker.yaw);
        let position = match (self, marker) {
            (Self::At(position), _) => position,
            (Self::Over([x, z]), _) => {
                let y = Floors::new(model)?.height_to_stand(DVec2::new(x, z));
                let allowed = "over a floor, or given with a height";
                DVec3::new(x, y.ok_or(InvalidValue::new("spawn", format!("({x}, {z})"), allowed))?, z)
            }
            (Self::Automatic, Some(marker)) => marker.position,
            (Self::Automatic, None) => Floors::new(model)?.open_ground(corners).ok_or_else(|| {
                let allowed = "given, as the model has no marker named \"spawn\" and no level, open ground";
                InvalidValue::new("spawn", "missing", allowed)
            })?,
        };
        Ok((position, yaw))
    }
}
