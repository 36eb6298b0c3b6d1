//! Notices ground above `ray_top`, which would otherwise just read as none.

use super::rays::Probe;
use super::{Event, Settings};

const TICKS_BETWEEN_LOOKS: u64 = 30;
const LOOK_HEIGHT: f64 = 20_000.0;

#[derive(Default)]
pub(super) struct Overhead {
    /// The last point found to have no ground.
    empty_at: Option<[f64; 2]>,
    next_look: u64,
    warned: bool,
}

impl Overhead {
    pub fn note_empty(&mut self, x: f64, z: f64) {
        self.empty_at = Some([x, z]);
    }

    /// A ray that ends where the others start, if one is due.
    pub fn look(&mut self, now: u64, settings: &Settings) -> Option<Probe> {
        let is_due = settings.has_ray_top() && !self.warned && now >= self.next_look;
        let [x, z] = self.empty_at.take_if(|_| is_due)?;
        self.next_look = now + TICKS_BETWEEN_LOOKS;
        Some(
            Probe::literal(x, z, settings.ray_top + LOOK_HEIGHT, settings)
                .ending_at(settings.ray_top),
        )
    }

    /// The warning for a collider that reaches `y`, the first time one is too high.
    pub fn warning(&mut self, y: f64, settings: &Settings) -> Option<Event> {
        let top = settings.ray_top;
        (y > top && !std::mem::replace(&mut self.warned, true)).then(|| {
            Event::Warning(format!(
                "a static collider reaches y = {y:.1}, above ray_top ({top}), where it cannot be \
                 ground: raise ray_top, and ray_length with it"
            ))
        })
    }
}
