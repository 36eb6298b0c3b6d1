//! How a level gets from a request to standing.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use groundwork_core::level::{Generator as _, Level};
use groundwork_core::traffic::StreetMap;
use groundwork_core::{DAffine3, DVec3, Job};
use rustc_hash::FxHashSet;

use super::Generator;
use crate::art::Art;
use crate::convert::{Mirror, if_alive, to_world};
use crate::files::ProjectFiles;
use crate::ground::{LAND_WANTED, land_id, offer_land, set_awaited, withdraw_land};
use crate::model::{
    self, ABILITIES, OpenArt, ScheduledNodes, Step, changes_of, navigation, steps_of,
};
use crate::problems::report_failure;
use crate::worker::{Outcome, Worker};

const FRAME_BUDGET: Duration = Duration::from_millis(4);

/// How often the editor looks for changes to a recipe's files.
const CHECK_PERIOD: Duration = Duration::from_millis(300);

/// The share of the progress that belongs to the worker.
const WORKER_SHARE: f64 = 0.7;

struct Made {
    level: Level,
    steps: Vec<Step>,
    /// If the steps only add to the level that stands, the parts of that which stay.
    kept: Option<FxHashSet<u64>>,
}

#[derive(Default)]
pub struct Building {
    worker: Worker<Made>,
    /// The files of the newest request.
    pub(super) files: Arc<ProjectFiles>,
    /// When the files were last looked at. `None` before the first request.
    checked: Option<Instant>,
    nodes: Rc<ScheduledNodes<Level>>,
    standing: Option<(Level, Gd<Node3D>)>,
    error: Option<String>,
    /// That of the newest request.
    art: Art,
    standing_art: Art,
    standing_models: Rc<OpenArt>,
    /// It follows the level that stands.
    pub street_map: StreetMap,
}

impl Building {
    /// The one that stands.
    pub fn level(&self) -> Option<&Level> {
        self.standing.as_ref().map(|(level, _)| level)
    }

    pub fn root(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.standing.as_ref()?.1)
    }

    /// That of the level that stands.
    pub(super) fn art(&self) -> Rc<OpenArt> {
        self.standing_models.clone()
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    fn stand(&mut self, level: Level, root: Gd<Node3D>) {
        self.error = None;
        self.street_map.show(Vec::from_iter(level.plan.clone()));
        self.standing_art = self.art.clone();
        self.standing_models = self.nodes.style.borrow().art.clone();
        self.standing = Some((level, root));
    }

    pub fn is_at_work(&self) -> bool {
        self.worker.is_busy() || self.nodes.progress().is_some()
    }

    pub fn progress(&self) -> f64 {
        match self.nodes.progress() {
            Some(share) => WORKER_SHARE + (1.0 - WORKER_SHARE) * share,
            None if self.is_at_work() || self.checked.is_none() => {
                WORKER_SHARE * self.worker.progress()
            }
            None => 1.0,
        }
    }
}

impl Drop for Building {
    /// A script may keep the map, and its travellers must learn that their ways are gone.
    fn drop(&mut self) {
        self.street_map.show(Vec::new());
    }
}

pub trait Builds: Generator {
    /// A script that extends the class would replace `_process`, but not a notification.
    fn notified(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.mark_format();
                self.base_mut().set_notify_transform(true);
                if self.building().checked.is_none() {
                    self.request();
                }
                offer(self);
            }
            Node3DNotification::EXIT_TREE => withdraw_land(&self.base()),
            Node3DNotification::TRANSFORM_CHANGED
            | Node3DNotification::DISABLED
            | Node3DNotification::ENABLED
            | LAND_WANTED => offer(self),
            // Deferred, so that the node is not borrowed while handlers run.
            Node3DNotification::INTERNAL_PROCESS => self.run_deferred_gd(|mut this| {
                let outcome = poll(&mut *this.bind_mut());
                advance(this, outcome, FRAME_BUDGET);
            }),
            _ => {}
        }
    }

    fn request(&mut self) {
        let (source, files) = self.recipe().source(|| self.own_recipe());
        let files = Arc::new(files);
        let amend = self.amendment();
        let art = self.art();
        let (additions, models) = art.measure();
        let is_editor = Engine::singleton().is_editor_hint();
        let has_navigation = self.has_navigation() && !is_editor;
        let building = self.building_mut();
        building.files = files.clone();
        let is_same_art = art == building.standing_art;
        let parts = is_editor.then(|| {
            if is_same_art { building.nodes.standing_parts() } else { FxHashSet::default() }
        });
        building.nodes.style.borrow_mut().art =
            OpenArt { models, materials: art.materials.clone() }.into();
        building.art = art;
        building.worker.request(move |job| {
            source.follow(
                &files,
                |json| Ok(Self::Recipe::parse(json)?),
                |mut recipe| {
                    amend(&mut recipe)?;
                    if let Some((kit, materials)) = recipe.art_mut() {
                        additions.add_to(kit, materials);
                    }
                    let level = job.part(0.0, 0.8, |job| recipe.level(&*files, job))?;
                    Ok(job.part(0.8, 1.0, |job| Made::of(level, parts, has_navigation, job))?)
                },
            )
        });
        building.checked = Some(Instant::now());
        let nodes = building.nodes.clone();
        set_awaited(self.base().clone(), self.building().standing.is_none());
        let mut base = self.base_mut();
        base.set_process_internal(true);
        nodes.cancel();
    }

    /// Blocks, and returns whether a new level came to stand.
    fn build_now(mut this: Gd<Self>) -> bool {
        this.bind_mut().request();
        if !model::takes_children(this.clone().upcast()) {
            return false;
        }
        let outcome = this.bind_mut().building_mut().worker.wait();
        advance(this, outcome, Duration::MAX)
    }

    /// Whether something that the newest request read has changed with no call of a setter.
    fn has_changed_in_place(&self) -> bool {
        self.is_outdated() || self.art() != self.building().art
    }

    fn apply_collision_layer(&self) {
        self.building().nodes.set_collision_layer(self.layer());
        offer(self);
    }
}

impl<G: Generator> Builds for G {}

impl Made {
    /// In the editor a town is made in `parts`, so that an edit replaces only a few.
    fn of(
        level: Level,
        parts: Option<FxHashSet<u64>>,
        has_navigation: bool,
        job: Job,
    ) -> Outcome<Self> {
        if let Some(standing) = parts.filter(|_| level.plan.is_some()) {
            let (steps, kept) = changes_of(&level.model, &standing, job)?;
            return Ok(Self { level, steps, kept });
        }
        let mut steps = job.part(0.0, 0.5, |job| steps_of(&level.model, ABILITIES, job))?;
        if let Some(plan) = &level.plan {
            plan.prepare_queries();
            if has_navigation {
                steps.extend(job.part(0.5, 1.0, |job| navigation::of_city(plan, job))?);
            }
        }
        Ok(Self { level, steps, kept: None })
    }
}

fn poll(node: &mut impl Generator) -> Option<Outcome<Made>> {
    if !node.building().is_at_work() {
        if !Engine::singleton().is_editor_hint() {
            node.base_mut().set_process_internal(false);
        } else if node.has_changed_in_place() {
            node.request();
        } else if node.building().checked.is_some_and(|then| then.elapsed() >= CHECK_PERIOD) {
            node.building_mut().checked = Some(Instant::now());
            if node.building().files.have_changed() {
                node.request();
            }
        }
    }
    node.building_mut().worker.poll()
}

/// Takes what the worker gave and makes nodes. Returns whether a new level came to stand.
fn advance(mut this: Gd<impl Generator>, outcome: Option<Outcome<Made>>, budget: Duration) -> bool {
    let mut node = this.clone().upcast::<Node3D>();
    let nodes = this.bind().building().nodes.clone();
    nodes.set_collision_layer(this.bind().layer());
    let mut patched = None;
    match outcome {
        Some(Ok(Made { level, steps, kept: None })) => nodes.show(steps, level),
        Some(Ok(Made { level, steps, kept: Some(kept) })) => {
            patched = nodes.patch(steps, &kept).map(|root| (level, root));
            // A script has freed some of the nodes.
            patched.is_none().then(|| this.bind_mut().request());
        }
        Some(Err(message)) => {
            this.bind_mut().building_mut().error = Some(message.clone());
            set_awaited(node.clone(), false);
            node.update_configuration_warnings();
            report_failure(node, "failed", &[], &message);
            return false;
        }
        None => {}
    }
    let Some((level, mut root)) =
        patched.or_else(|| nodes.advance_level(Some(node.clone()), budget))
    else {
        return false;
    };
    this.bind_mut().building_mut().stand(level, root.clone());
    // The props may differ though the terrain does not.
    withdraw_land(&node);
    offer(&*this.bind());
    set_awaited(node.clone(), false);
    root.set_name("Generated");
    node.update_configuration_warnings();
    node.emit_signal("built", &[]);
    true
}

/// A heightfield cannot be turned or scaled, so such a node is ground by its colliders alone.
fn offer(node: &impl Generator) {
    let base = node.base();
    let place = base.is_inside_tree().then(|| base.get_global_transform());
    node.building().street_map.place(DAffine3::from_mirror(&to_world(&base)));
    match node.building().level().zip(place.filter(|place| place.basis == Basis::IDENTITY)) {
        Some((level, place)) => offer_land(base.clone(), node.layer(), |ground| {
            level.update_ground(ground, land_id(&base), DVec3::from_mirror(&place.origin));
        }),
        None => withdraw_land(&base),
    }
}
