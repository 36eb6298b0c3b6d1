//! The world's limits, roads and spawn.

use glam::DVec3;

use super::{Answer, Ground, RayCaster, Settings};
use crate::InvalidValue;

/// The limits of the world: `bounds` across, and the span of a ray in height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The least corner.
    pub min: DVec3,
    /// The greatest corner.
    pub max: DVec3,
}

/// Where the player starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// The position of the feet.
    pub position: DVec3,
    /// The turn about the vertical.
    pub yaw: f64,
}

/// What the hook was shown in this scene, and what it made of it.
#[derive(Clone, Copy)]
pub(super) struct HookedSpawn {
    shown: Spawn,
    chosen: Spawn,
}

impl Ground {
    /// The limits of the world.
    pub fn bounds(&self) -> Bounds {
        let area = self.settings.bounds;
        let [bottom, top] = self.settings.height_range();
        Bounds {
            min: DVec3::new(area.min_x, bottom, area.min_z),
            max: DVec3::new(area.max_x, top, area.max_z),
        }
    }

    /// The longer side of `bounds`.
    pub fn extent(&self) -> f64 {
        let area = self.settings.bounds;
        (area.max_x - area.min_x).max(area.max_z - area.min_z)
    }

    /// Whether a point lies over `bounds`, at any height.
    pub fn inside(&self, point: DVec3) -> bool {
        self.settings.bounds.contains(point.x, point.z)
    }

    /// The nearest point on a road that [`set_roads`](Self::set_roads) gave. Colliders name no roads,
    /// so without any it is the ground under the point, or the point itself where none is known.
    pub fn nearest_road_point(
        &mut self,
        point: DVec3,
        caster: &mut (impl RayCaster + ?Sized),
    ) -> DVec3 {
        self.roads.nearest_to(point).unwrap_or_else(|| {
            point.with_y(self.ground_y(point.x, point.z, caster).ground().unwrap_or(point.y))
        })
    }

    /// Where the player starts, or `None` while the ground there is not known.
    ///
    /// A position that the spawn hook left alone keeps following the ground.
    pub fn default_spawn(&mut self, caster: &mut (impl RayCaster + ?Sized)) -> Option<Spawn> {
        match self.spawn {
            Some(HookedSpawn { shown, chosen }) if chosen.position != shown.position => {
                Some(chosen)
            }
            Some(HookedSpawn { chosen, .. }) => {
                Some(Spawn { yaw: chosen.yaw, ..self.placed_spawn(caster)? })
            }
            None => self.placed_spawn(caster),
        }
    }

    /// The spawn to show a host's hook, already on the ground. It is offered once per scene.
    ///
    /// The hook runs between this and [`choose_spawn`](Self::choose_spawn), so it is free to query.
    pub fn offer_spawn(&mut self, caster: &mut (impl RayCaster + ?Sized)) -> Option<Spawn> {
        if self.spawn.is_some() {
            return None;
        }
        let shown = self.placed_spawn(caster)?;
        self.spawn = Some(HookedSpawn { shown, chosen: shown });
        Some(shown)
    }

    /// Keeps what the hook made of the spawn that was offered, until the scene changes.
    pub fn choose_spawn(&mut self, spawn: Spawn) -> Result<(), InvalidValue> {
        if !(spawn.position.is_finite() && spawn.yaw.is_finite()) {
            return Err(InvalidValue::new(
                "spawn",
                format!("{} facing {}", spawn.position, spawn.yaw),
                "finite",
            ));
        }
        if let Some(hooked) = &mut self.spawn {
            hooked.chosen = spawn;
        }
        Ok(())
    }

    fn placed_spawn(&mut self, caster: &mut (impl RayCaster + ?Sized)) -> Option<Spawn> {
        let Settings { spawn: mut position, spawn_yaw: yaw, spawn_on_ground, .. } = self.settings;
        if spawn_on_ground {
            match self.ground_y(position.x, position.z, caster) {
                Answer::Ground(y) => position.y = y,
                Answer::NoGround => {}
                Answer::Unknown => return None,
            }
        }
        Some(Spawn { position, yaw })
    }
}
