//! The questions that a city answers, in global coordinates.

use godot::prelude::*;
use groundwork_core::DAffine3;

use super::{GroundworkCity, GroundworkPlan};
use crate::convert::Mirror;
use crate::generator::{Answers, Fields};
use crate::traffic::GroundworkStreets;

#[godot_api(secondary)]
impl GroundworkCity {
    #[func]
    fn nearest_road_point(&self, point: Vector3) -> Variant {
        self.placed_plan().nearest_road_point(point)
    }

    #[func]
    fn route(&self, from: Vector3, to: Vector3) -> PackedVector3Array {
        self.placed_plan().route(from, to)
    }

    #[func]
    fn lot_at(&self, point: Vector3) -> VarDictionary {
        self.placed_plan().lot_at(point)
    }

    #[func]
    fn lots(&self) -> Array<VarDictionary> {
        self.placed_plan().lots()
    }

    #[func]
    fn to_json(&self) -> GString {
        let plan = self.building().level().and_then(|level| level.plan.as_ref());
        plan.map(|plan| plan.to_json()).as_deref().unwrap_or_default().into()
    }

    #[func]
    fn plan(&self) -> Gd<GroundworkPlan> {
        Gd::from_object(self.placed_plan())
    }

    #[func]
    fn street_map(&self) -> Gd<GroundworkStreets> {
        self.building().street_map.place(DAffine3::from_mirror(&self.to_world()));
        GroundworkStreets::of(&self.building().street_map)
    }
}

impl GroundworkCity {
    /// It is empty until a city stands.
    pub fn placed_plan(&self) -> GroundworkPlan {
        let plan = self.building().level().and_then(|level| level.plan.clone());
        GroundworkPlan::new(plan.unwrap_or_default(), DAffine3::from_mirror(&self.to_world()))
    }
}
