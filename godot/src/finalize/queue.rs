//! The `AnimatedSceneQueue` class.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use godot::classes::resource_loader::ThreadLoadStatus;
use godot::classes::{RenderingServer, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use groundwork_core::finalize::{self, Options, Queue, Rejection};

use super::finalizer::{AnimatedSceneFinalizer, Verdict, explanation, with_report};
use super::nodes::{Nodes, live_node, material_source, release};
use crate::convert::{OrNull, count};
use crate::display::is_headless;

/// Godot 4.6 leaks a load's token if the result is taken while its thread is still finishing.
const LOADER_GRACE: Duration = Duration::from_millis(8);

enum Input {
    /// `ResourceLoader` is loading the key. It holds when the load was first seen to have ended.
    Loading(OnceCell<Instant>),
    /// The key is loaded when its turn comes, on the main thread.
    Unloaded,
    /// A resource, or a detached node that the queue owns.
    Given(Variant),
}

struct Job {
    key: GString,
    input: Input,
    material_source: Variant,
}

#[derive(GodotClass)]
#[class(init, tool)]
pub struct AnimatedSceneQueue {
    #[var]
    #[init(val = Some(AnimatedSceneFinalizer::new_gd()))]
    finalizer: Option<Gd<AnimatedSceneFinalizer>>,
    #[var(get, set)]
    per_tick: PhantomVar<i64>,
    jobs: Queue<Job>,
}

#[godot_api]
impl AnimatedSceneQueue {
    #[func]
    fn request(
        &mut self,
        path: GString,
        #[opt(default = OrNull::default())] material_source_root: OrNull,
    ) {
        let mut loader = ResourceLoader::singleton();
        let input = if !loader.exists(&path) {
            Input::Given(Variant::nil())
        } else if !is_headless() && loader.load_threaded_request(&path) == Error::OK {
            Input::Loading(OnceCell::new())
        } else {
            Input::Unloaded
        };
        self.jobs.push(Job { key: path, input, material_source: material_source_root.0 });
    }

    #[func]
    fn add(
        &mut self,
        key: GString,
        scene: Variant,
        #[opt(default = OrNull::default())] material_source_root: OrNull,
    ) {
        self.jobs.push(Job {
            key,
            input: Input::Given(scene),
            material_source: material_source_root.0,
        });
    }

    #[func(gd_self)]
    fn tick(mut this: Gd<Self>) -> Array<VarDictionary> {
        let jobs = this.bind_mut().jobs.tick(Job::is_ready);
        let options = this.bind().finalizer.as_ref().map(|finalizer| finalizer.bind().options());
        let finish = |job: Job| {
            let mut result = match job.finalize(options.unwrap_or_default()) {
                Ok(accepted) => with_report(&accepted),
                Err(rejection) => explanation(rejection),
            };
            result.set("key", &job.key);
            result
        };
        jobs.into_iter().map(finish).collect()
    }

    #[func]
    fn has(&self, key: GString) -> bool {
        self.jobs.iter().any(|job| job.key == key)
    }

    #[func]
    fn size(&self) -> i64 {
        self.jobs.len() as i64
    }

    #[func]
    fn get_per_tick(&self) -> i64 {
        self.jobs.per_tick().into()
    }

    #[func]
    fn set_per_tick(&mut self, value: i64) {
        if let Err(error) = count("per_tick", value).and_then(|value| self.jobs.set_per_tick(value))
        {
            godot_error!("AnimatedSceneQueue: {error}");
        }
    }
}

impl Drop for AnimatedSceneQueue {
    fn drop(&mut self) {
        while !self.jobs.iter().all(Job::is_ready) {
            // A load may be waiting for the renderer, which waits for this thread.
            RenderingServer::singleton().force_sync();
            std::thread::sleep(Duration::from_millis(1));
        }
        // A threaded load is released only by taking its result.
        let begun = self.jobs.drain().filter(|job| !matches!(job.input, Input::Unloaded));
        begun.filter_map(|job| live_node(&job.take_input())).for_each(release);
    }
}

impl Job {
    fn is_ready(&self) -> bool {
        let Input::Loading(ended) = &self.input else { return true };
        ResourceLoader::singleton().load_threaded_get_status(&self.key)
            != ThreadLoadStatus::IN_PROGRESS
            && ended.get_or_init(Instant::now).elapsed() >= LOADER_GRACE
    }

    fn take_input(&self) -> Variant {
        match &self.input {
            Input::Loading(_) => {
                ResourceLoader::singleton().load_threaded_get(&self.key).to_variant()
            }
            Input::Unloaded => ResourceLoader::singleton().load(&self.key).to_variant(),
            Input::Given(given) => given.clone(),
        }
    }

    fn finalize(&self, options: Options) -> Verdict {
        let input = self.take_input();
        let source = material_source(&self.material_source);
        if input.is_nil() || input.try_to::<Gd<Resource>>().is_ok() {
            return finalize::finalize_scene(
                &mut Nodes::default(),
                &input,
                source.as_ref(),
                options,
            );
        }
        let candidate = live_node(&input).ok_or(Rejection::NoNode)?;
        finalize::repair_and_finalize(&mut Nodes::default(), candidate, source.as_ref(), options)
    }
}
