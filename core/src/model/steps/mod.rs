//! How a model becomes an engine's objects: a list of small steps, and the pace at which they are taken.
//!
//! [`Model::arrange`] decides the batches and the colliders, on any thread. A [`Schedule`] then hands
//! the steps to the host, a frame's worth at a time.
//!
//! ```
//! use std::time::Duration;
//! use groundwork_core::model::steps::{Abilities, Action, Schedule};
//! use groundwork_core::terrain::{Heightfield, MeshOptions};
//! use groundwork_core::Job;
//!
//! let land = Heightfield::new(2, 1.0, vec![0.0; 4])?;
//! let model = land.to_model(&MeshOptions::default(), Job::default())?;
//! let arranged = model.arrange(Abilities::default(), Job::default())?;
//! let mut schedule = Schedule::default();
//! schedule.show(arranged.steps);
//! while !schedule.is_idle() {
//!     schedule.begin_frame(Duration::from_millis(2));
//!     while let Some((_group, action)) = schedule.next_action() {
//!         if let Action::Build(step) = action {
//!             println!("{step:?}"); // its indices lead into `arranged.model`
//!         }
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batches;
mod bodies;
mod neighbours;
mod pace;
mod parts;
mod schedule;

use std::ops::Range;

use glam::DVec3;

pub use self::bodies::has_area;
pub use self::pace::FrameShare;
pub use self::schedule::{Action, Group, HORIZON, Schedule};
use super::{Instance, Mesh, Model};
use crate::{Job, JobError};

/// What a host's engine can do. The default suits any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// Whether one object can draw a mesh in many places. If not, the small repeated meshes of a large
    /// model are merged.
    pub has_instancing: bool,
    /// Whether its instancing lights an unevenly scaled mesh wrongly.
    pub skews_normals: bool,
    /// Whether colliders are objects of their own, each with several shapes. If not, what is drawn is
    /// also what collides.
    pub has_bodies: bool,
    /// Whether to leave out all that is drawn, for a host with bodies that draws the model itself.
    pub only_colliders: bool,
    /// Whether a step must take well under a millisecond, as for the tiles of a moving world.
    pub needs_short_steps: bool,
}

/// A model cut up for one host.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Arranged {
    /// What the steps' indices lead into. The meshes of shapes have only positions and triangles.
    pub model: Model,
    /// Each mesh and shape comes before its first use.
    pub steps: Vec<Step>,
    /// After [`Model::arrange_changes`], every part's fingerprint and the steps that make it. A part that
    /// stands already has none.
    pub parts: Vec<(u64, Range<usize>)>,
}

/// From where an object is drawn. Distances run from the camera to the middle of the box round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sight {
    /// It is not drawn from nearer than this, since a finer object is.
    pub from: f32,
    /// Nor from further than this, which may be infinite.
    pub to: f32,
    /// Whether it casts a shadow.
    pub casts_shadow: bool,
}

/// One small piece of a host's work.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Make the empty parent of all that follows, with nothing drawn yet.
    Open,
    /// Make the mesh with this index, and its material if that is not made yet.
    Mesh(usize),
    /// Make one object that draws these instances, which share a mesh and a role. Without
    /// `has_instancing` there is only one. With a collider, the object is solid too. If the mesh has a
    /// key, the host's own model is drawn in its place.
    Batch(Range<usize>, Option<Collider>, Sight),
    /// Make a collision shape of the mesh with this index.
    Shape(usize, Collider),
    /// Make one static body, with a shape for each of these instances. Their scales are even.
    Body(Range<usize>),
    /// Make the marker with this index.
    Marker(usize),
}

/// What a mesh collides as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collider {
    /// The box around its vertices, which it fills.
    Box {
        /// The box's middle.
        centre: DVec3,
        /// Its sides.
        size: DVec3,
    },
    /// The convex hull of its vertices.
    Hull,
    /// Its triangles.
    Triangles,
}

impl Model {
    /// Decides the objects that a host makes of it, and their order.
    pub fn arrange(&self, abilities: Abilities, job: Job) -> Result<Arranged, JobError> {
        self.validate()?;
        let mut arranged = Arranged { steps: vec![Step::Open], ..Arranged::default() };
        self.add_objects(&Vec::from_iter(&self.instances), abilities, &mut arranged, job)?;
        self.add_markers(abilities, &mut arranged);
        Ok(arranged)
    }

    fn add_objects(
        &self,
        instances: &[&Instance],
        abilities: Abilities,
        arranged: &mut Arranged,
        job: Job,
    ) -> Result<(), JobError> {
        // Colliders come first: ground that is late is worse than a picture that is.
        if abilities.has_bodies {
            job.part(0.0, 0.5, |job| bodies::add(self, instances, abilities, arranged, job))?;
        }
        if !abilities.only_colliders {
            job.part(0.5, 1.0, |job| batches::add(self, instances, abilities, arranged, job))?;
        }
        Ok(())
    }

    fn add_markers(&self, abilities: Abilities, arranged: &mut Arranged) {
        if !abilities.only_colliders {
            arranged.model.materials.clone_from(&self.materials);
            arranged.model.markers.clone_from(&self.markers);
            arranged.steps.extend((0..self.markers.len()).map(Step::Marker));
        }
    }
}

impl Arranged {
    fn add_mesh(&mut self, mesh: Mesh, step: impl FnOnce(usize) -> Step) -> usize {
        let index = self.model.meshes.len();
        self.model.meshes.push(mesh);
        self.steps.push(step(index));
        index
    }

    fn add_instances(
        &mut self,
        instances: impl IntoIterator<Item = Instance>,
        step: impl FnOnce(Range<usize>) -> Step,
    ) {
        let first = self.model.instances.len();
        self.model.instances.extend(instances);
        self.steps.push(step(first..self.model.instances.len()));
    }
}
