//! The rays that a host lends, and how one point is followed down to its ground.

use super::{Answer, Settings, Surface};

/// A ray straight down from (`x`, `top`, `z`) to (`x`, `bottom`, `z`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it is cast.
    pub x: f64,
    /// Where it is cast.
    pub z: f64,
    /// The height it starts from.
    pub top: f64,
    /// The height it ends at.
    pub bottom: f64,
    /// How many colliders that are not ground it may still go through.
    pub skips_left: u32,
}

/// What a ray met.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Hit {
    /// The ray could not be cast now. It is asked for again.
    #[default]
    Unavailable,
    /// Nothing.
    Miss,
    /// A static collider that is not ignored.
    Ground(Surface),
    /// A character or moving body at this height. A new ray starts just beneath it.
    Moving(f64),
    /// An ignored collider at this height. A new ray starts just beneath it.
    Ignored(f64),
}

/// A host's answer to a [`Ray`].
///
/// The simplest host reports the first thing hit. One that can exclude colliders does better to go
/// through them itself and count them here: that also finds ground flush with a skipped collider.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RayResult {
    /// Where the ray ended.
    pub hit: Hit,
    /// Characters and moving bodies gone through before that.
    pub moving_skipped: u32,
    /// Ignored colliders gone through before that.
    pub ignored_skipped: u32,
}

impl RayResult {
    /// The result of a ray from everything that it crossed, in any order.
    pub fn from_all(hits: &[Hit]) -> Self {
        let surfaces = hits
            .iter()
            .filter_map(|hit| if let Hit::Ground(surface) = hit { Some(*surface) } else { None });
        let ground =
            surfaces.filter(|surface| surface.y.is_finite()).max_by(|a, b| a.y.total_cmp(&b.y));
        let is_above = |y: &f64| ground.is_none_or(|ground| *y > ground.y);
        let count =
            |skipped: &dyn Fn(&Hit) -> bool| hits.iter().filter(|hit| skipped(hit)).count() as u32;
        Self {
            hit: ground.map_or(Hit::Miss, Hit::Ground),
            moving_skipped: count(&|hit| matches!(hit, Hit::Moving(y) if is_above(y))),
            ignored_skipped: count(&|hit| matches!(hit, Hit::Ignored(y) if is_above(y))),
        }
    }
}

impl From<Hit> for RayResult {
    fn from(hit: Hit) -> Self {
        Self { hit, ..Self::default() }
    }
}

/// A host's physics. Any `FnMut(&Ray) -> Hit` is one.
///
/// A ray can be 22 km long. A host whose physics has single precision should cast again from near a
/// distant hit.
pub trait RayCaster {
    /// Answers each ray in the result at its index. Results start as [`Hit::Unavailable`].
    fn cast(&mut self, rays: &[Ray], results: &mut [RayResult]);
}

impl<F: FnMut(&Ray) -> Hit> RayCaster for F {
    fn cast(&mut self, rays: &[Ray], results: &mut [RayResult]) {
        for (ray, result) in rays.iter().zip(results) {
            *result = self(ray).into();
        }
    }
}

/// How a point's rays ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Ground(Surface),
    Nothing,
    /// More than `max_skips` colliders were in the way. They may move, so this is never cached.
    Blocked,
}

impl Finding {
    pub fn answer(self) -> Answer<Surface> {
        match self {
            Self::Ground(surface) => Answer::Ground(surface),
            Self::Nothing | Self::Blocked => Answer::NoGround,
        }
    }
}

pub(super) enum RayStep {
    Done(Finding),
    CastAgain,
    Unavailable,
}

/// Rays cast and moving bodies met.
#[derive(Default)]
pub(super) struct RayCounts {
    pub rays: u64,
    pub moving: u64,
}

/// A ray restarts this far beneath a skipped hit: past the rounding of a 20 km ray.
const SKIP_CLEARANCE: f64 = 0.002;

/// Engines lose rays that run exactly along an edge between triangles or chunks, so a miss is tried
/// again a hair away. The directions avoid the diagonals, which are edges too.
const NUDGES: [[f64; 2]; 4] = [[1.0, 0.6], [-1.0, -0.6], [-0.6, 1.0], [0.6, -1.0]];

/// One point on its way down, through skipped colliders and around cracks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    /// The next ray, before any nudge.
    start: Ray,
    /// The nudge in use, counting from 1.
    nudge: u8,
    nudges_allowed: u8,
}

impl Probe {
    /// Takes the engine's word for a miss.
    pub fn literal(x: f64, z: f64, top: f64, settings: &Settings) -> Self {
        let [bottom, _] = settings.height_range();
        let start = Ray { x, z, top, bottom, skips_left: settings.max_skips };
        Self { start, nudge: 0, nudges_allowed: 0 }
    }

    /// Believes a miss only after looking beside it.
    pub fn careful(x: f64, z: f64, top: f64, settings: &Settings) -> Self {
        Self { nudges_allowed: NUDGES.len() as u8, ..Self::literal(x, z, top, settings) }
    }

    /// Looks for ground between two heights other than the usual ones.
    pub fn ending_at(mut self, bottom: f64) -> Self {
        self.start.bottom = bottom;
        self
    }

    pub fn ray(&self) -> Ray {
        let Some(index) = self.nudge.checked_sub(1) else { return self.start };
        let Ray { x, z, .. } = self.start;
        // Large enough to survive the engine's rounding to single precision.
        let distance = (x.abs().max(z.abs()) * 4.0 * f64::from(f32::EPSILON)).max(0.0001);
        let [dx, dz] = NUDGES[usize::from(index)];
        Ray { x: x + dx * distance, z: z + dz * distance, ..self.start }
    }

    pub fn follow(&mut self, result: RayResult, counts: &mut RayCounts) -> RayStep {
        if result.hit == Hit::Unavailable {
            return RayStep::Unavailable;
        }
        counts.rays += 1;
        counts.moving +=
            u64::from(result.moving_skipped) + u64::from(matches!(result.hit, Hit::Moving(_)));

        let skipped = result.moving_skipped.saturating_add(result.ignored_skipped);
        let Some(skips_left) = self.start.skips_left.checked_sub(skipped) else {
            return RayStep::Done(Finding::Blocked);
        };
        match result.hit {
            Hit::Ground(surface) if (surface.y as f32).is_finite() => {
                let normal = surface.normal.normalize_or_zero();
                RayStep::Done(Finding::Ground(Surface { normal, ..surface }))
            }
            Hit::Moving(y) | Hit::Ignored(y) => self.skip(y, skips_left),
            _ if self.nudge < self.nudges_allowed => {
                self.nudge += 1;
                RayStep::CastAgain
            }
            _ => RayStep::Done(Finding::Nothing),
        }
    }

    fn skip(&mut self, y: f64, skips_left: u32) -> RayStep {
        if skips_left == 0 {
            return RayStep::Done(Finding::Blocked);
        }
        self.start.skips_left = skips_left - 1;
        self.start.top = y.min(self.start.top) - SKIP_CLEARANCE;
        if self.start.top > self.start.bottom {
            RayStep::CastAgain
        } else {
            RayStep::Done(Finding::Nothing)
        }
    }
}
