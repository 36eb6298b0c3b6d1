//! The `SceneBundle` class as Godot sees it: properties, signals, methods and warnings.

use std::f64::consts::TAU;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimationPlayer, Engine, Image, Json, MeshInstance3D};
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::bundle::manifest::SpawnPoint;

use super::import::{Imported, Renderer};
use super::loaded::{self, BundleSummary, Loaded};
use super::mover::Mover;
use super::report::Report;
use super::source;
use super::standing::Standing;
use crate::convert::{Mirror, OrNull, if_alive, to_world};
use crate::model::ScheduledNodes;
use crate::problems::MOST_PROBLEMS_SHOWN;
use crate::worker::Worker;
use crate::{model, saved};

/// The share of the progress that belongs to the worker.
const WORKER_SHARE: f64 = 0.8;

#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct SceneBundle {
    #[export(file = "*.zip,scene.json")]
    #[var(set)]
    initial_path: GString,
    #[export]
    #[var(set)]
    strict: bool,
    #[export]
    #[var(set)]
    budgets: VarDictionary,
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    pub(super) collision_layer: u32,
    #[var(set, usage_flags = [STORAGE])]
    format_version: i64,

    pub(super) worker: Worker<Result<Loaded, Report>>,
    /// The path of the newest request, until it has loaded, failed or been given up.
    pub(super) wanted: Option<String>,
    /// Counts requests, so that nodes made for an old one are known.
    pub(super) requests: u64,
    pub(super) nodes: Rc<ScheduledNodes<(BundleSummary, Imported)>>,
    pub(super) standing: Option<Standing>,
    pub(super) report: Option<Report>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SceneBundle {
    /// A script that extends the class would replace `_process`, but not a notification.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.format_version = saved::FORMAT_VERSION;
                // A duplicate has the groups of its original, but not its load.
                self.update_awaited();
                let is_wanted = self.requests == 0 && !self.initial_path.is_empty();
                if is_wanted && !Engine::singleton().is_editor_hint() {
                    self.load_bundle(self.initial_path.clone());
                }
            }
            // Deferred, so that the node is not borrowed while handlers run.
            Node3DNotification::INTERNAL_PROCESS => self.run_deferred_gd(Self::advance),
            // Deferred, so that this tick's animations have moved their meshes.
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.run_deferred(Self::follow_movers),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let path = self.initial_path.to_string();
        // A game may well download what is not in the project.
        if path.is_empty() || path.starts_with("user://") {
            return PackedStringArray::new();
        }
        let report = source::validate(&path, self.strict, &self.budgets.to_variant());
        Vec::from_iter(report.lines().take(MOST_PROBLEMS_SHOWN)).mirrored()
    }
}

#[godot_api]
impl SceneBundle {
    #[signal]
    fn loaded();

    #[signal]
    fn failed(message: GString);

    #[func]
    fn validate(
        path: GString,
        #[opt(default = false)] strict: bool,
        #[opt(default = OrNull::default())] budgets: OrNull,
    ) -> VarDictionary {
        source::validate(&path.to_string(), strict, &budgets.0).to_dictionary()
    }

    #[func]
    fn load_bundle(&mut self, path: GString) {
        let path = path.to_string();
        let renderer = Renderer::current();
        let settings = source::settings(self.strict, &self.budgets.to_variant());
        self.wanted = Some(path.clone());
        self.worker.request(move |job| {
            let settings = settings.map_err(Report::from);
            Ok(settings.and_then(|settings| Loaded::read(&path, &settings, renderer, job)))
        });
        self.supersede();
    }

    #[func]
    fn unload(&mut self) {
        self.stop_work();
        self.report = None;
        self.standing = None;
        self.supersede();
        let nodes = self.nodes.clone();
        let _unborrowed = self.base_mut();
        nodes.clear();
    }

    #[func]
    fn is_loading(&self) -> bool {
        self.wanted.is_some()
    }

    #[func]
    fn progress(&self) -> f64 {
        match self.nodes.progress() {
            Some(share) => WORKER_SHARE + (1.0 - WORKER_SHARE) * share,
            None if self.is_loading() => WORKER_SHARE * self.worker.progress(),
            None => f64::from(self.report.is_some()),
        }
    }

    #[func]
    fn last_error(&self) -> GString {
        self.report.as_ref().map(Report::summary).as_deref().unwrap_or_default().into()
    }

    #[func]
    fn report(&self) -> VarDictionary {
        self.report.as_ref().map(Report::to_dictionary).unwrap_or_default()
    }

    #[func]
    fn model(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.standing.as_ref()?.model)?.try_cast().ok()
    }

    #[func]
    fn manifest(&self) -> VarDictionary {
        let text = self.facts().map(|facts| facts.manifest.to_normalized_json());
        text.and_then(|text| Json::parse_string(&text).try_to().ok()).unwrap_or_default()
    }

    #[func]
    fn anchors(&self) -> VarDictionary {
        self.manifest().get("anchors").and_then(|anchors| anchors.try_to().ok()).unwrap_or_default()
    }

    #[func]
    fn attributions(&self) -> Array<VarDictionary> {
        let list = self.manifest().get("attributions").and_then(|list| list.try_to().ok());
        let list: VarArray = list.unwrap_or_default();
        list.iter_shared().filter_map(|credit| credit.try_to::<VarDictionary>().ok()).collect()
    }

    #[func]
    fn spawn_transform(&self, #[opt(default = "")] id: GString) -> Transform3D {
        let id = id.to_string();
        let mut spawns = self.facts().into_iter().flat_map(|facts| &facts.manifest.spawn_points);
        let spawn = spawns.find(|spawn| id.is_empty() || spawn.id == id);
        if spawn.is_none() && !id.is_empty() {
            godot_error!("SceneBundle: there is no spawn point {id:?}");
        }
        (to_world(&self.base()) * spawn.map_or(Transform3D::IDENTITY, placement)).orthonormalized()
    }

    #[func]
    fn media_surface(&self, id: GString) -> Option<Gd<MeshInstance3D>> {
        if_alive(self.standing.as_ref()?.screens.get(&id.to_string())?)
    }

    #[func]
    fn animation_players(&self) -> Array<Gd<AnimationPlayer>> {
        self.model().map(|model| loaded::players(&model.upcast())).unwrap_or_default()
    }

    #[func]
    fn preview(&self) -> Option<Gd<Image>> {
        model::decode(self.facts()?.preview.as_ref()?).ok()
    }

    #[func]
    fn set_initial_path(&mut self, value: GString) {
        self.initial_path = value;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_strict(&mut self, value: bool) {
        self.strict = value;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_budgets(&mut self, value: VarDictionary) {
        self.budgets = value;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_format_version(&mut self, value: i64) {
        self.format_version = saved::loaded::<Self>(value);
    }

    #[func]
    pub(super) fn set_collision_layer(&mut self, value: u32) {
        self.collision_layer = value;
        self.nodes.set_collision_layer(value);
        let Some(standing) = self.standing.as_mut() else { return };
        standing.movers.retain(Mover::is_intact);
        standing.movers.iter_mut().for_each(|mover| mover.body.set_collision_layer(value));
    }
}

impl SceneBundle {
    fn facts(&self) -> Option<&BundleSummary> {
        self.standing.as_ref().map(|standing| &standing.facts)
    }
}

fn placement(spawn: &SpawnPoint) -> Transform3D {
    let turn = Basis::from_axis_angle(Vector3::UP, (spawn.yaw.unwrap_or(0.0) % TAU) as f32);
    Transform3D::new(turn, DVec3::from(&spawn.position).mirrored())
}
