//! One placed thing.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};

use super::Form;
use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::plane::{at_height, range};
use crate::model::Model;
use crate::model::{ROUND_SIDES, rim};
use crate::placement::Part;
use crate::terrain::{Heightfield, check_coordinate};

/// A building's floor lies this far above the highest ground under it.
const DOORSTEP: f64 = 0.25;

/// A form in a box. Its front is +Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// Its name, which no other prop may have.
    pub id: String,
    /// What it looks like.
    pub form: Form,
    /// The middle of its base.
    pub position: DVec3,
    /// Its width, height and depth, with its plinth and roof.
    pub size: DVec3,
    /// Its turn about +Y.
    pub yaw: f64,
    /// How far its front is tilted up.
    pub pitch: f64,
    /// The name of its material.
    pub material: String,
    /// Props of one group are meant to touch.
    pub group: Option<String>,
    /// How much of a building's height is plinth.
    pub(super) plinth: f64,
    /// How much of its height is under all the ground around it.
    pub(super) sunk: f64,
    /// Whether it is there to be walked on.
    pub(super) way: bool,
    /// What it was swapped for.
    pub(super) detail: Option<Arc<Detail>>,
}

/// A model that stands in for a form.
#[derive(Debug, PartialEq)]
pub(super) struct Detail {
    pub model: Model,
    pub bounds: [DVec3; 2],
}

impl Prop {
    /// An unturned prop in its form's own material.
    pub fn new(id: impl Into<String>, form: Form, position: DVec3, size: DVec3) -> Self {
        Self {
            id: id.into(),
            form,
            position,
            size,
            yaw: 0.0,
            pitch: 0.0,
            material: form.material().into(),
            group: None,
            plinth: 0.0,
            sunk: 0.0,
            way: false,
            detail: None,
        }
    }

    pub(super) fn standing(id: &str, form: Form, at: DVec2, size: DVec3, yaw: f64) -> Self {
        Self { yaw, ..Self::new(id, form, at_height(at, 0.0), size) }
    }

    pub(super) fn made_of(self, material: &str) -> Self {
        Self { material: material.into(), ..self }
    }

    pub(super) fn in_group(self, group: &str) -> Self {
        Self { group: Some(group.into()), ..self }
    }

    /// Its solids. A model that stands in for its form counts as the box around it.
    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let form = if self.detail.is_some() { Form::Box } else { self.form };
        form.parts(self.size, self.plinth, &self.material)
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        check_name("id", &self.id)?;
        self.position.to_array().into_iter().try_for_each(|at| check_coordinate("position", at))?;
        check_size(self.size.into())?;
        check_coordinate("yaw", self.yaw)?;
        check_range("pitch", self.pitch, -1.5..=1.5)
    }

    pub(super) fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    /// From its own metres to the world's. The check and the model both go through this.
    pub(super) fn frame(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation(), self.position)
    }

    fn corners(&self) -> [DVec3; 8] {
        let frame = self.frame();
        std::array::from_fn(|corner| {
            let [x, y, z] = [1, 2, 4].map(|bit| f64::from(corner & bit != 0));
            frame.transform_point3(DVec3::new(x - 0.5, y, z - 0.5) * self.size)
        })
    }

    /// Its lowest and highest points.
    pub(super) fn heights(&self) -> [f64; 2] {
        range(self.corners().map(|corner| corner.y))
    }

    /// Its turned outline, seen from above.
    pub(super) fn footprint(&self) -> Vec<DVec2> {
        if self.form.is_round() && self.pitch == 0.0 && self.detail.is_none() {
            let frame = self.frame();
            let place = |point| frame.transform_point3(at_height(point, 0.0) * self.size).xz();
            return rim(ROUND_SIDES).map(place).collect();
        }
        // Tilted up, the top leans back and the base reaches furthest forward.
        let outer = if self.pitch >= 0.0 { [2, 3, 5, 4] } else { [0, 1, 7, 6] };
        let corners = self.corners();
        outer.map(|corner| corners[corner].xz()).into()
    }

    /// Rests it on the lowest ground under it. A building grows a plinth up past the highest.
    pub(super) fn rested_on(mut self, terrain: &Heightfield) -> Self {
        let [low, high] = terrain.range_under(&self.footprint());
        self.position.y = low;
        if self.form.is_building() && self.detail.is_none() {
            self.size.y -= self.plinth;
            self.plinth = high - low + DOORSTEP;
            self.size.y += self.plinth;
        }
        self
    }

    /// Notes how deep it is sunk, once it has its place.
    pub(super) fn measured_on(self, terrain: &Heightfield) -> Self {
        let [low, _] = terrain.range_under(&self.footprint());
        Self { sunk: (low - self.position.y).clamp(0.0, self.size.y), ..self }
    }

    /// The height that shows.
    pub(super) fn stature(&self) -> f64 {
        self.size.y - self.sunk
    }

    pub(super) fn shares_group_with(&self, other: &Self) -> bool {
        self.group.is_some() && self.group == other.group
    }
}

pub(super) fn check_size(size: [f64; 3]) -> Result<(), InvalidValue> {
    size.into_iter().try_for_each(|side| check_range("size", side, 0.001..=2000.0))
}

pub(super) fn check_name(field: &'static str, name: &str) -> Result<(), InvalidValue> {
    if (1..=200).contains(&name.len()) {
        return Ok(());
    }
    Err(InvalidValue::new(field, format!("{} bytes long", name.len()), "from 1 to 200"))
}
