//! The questions that a city's plan answers, in global coordinates.

use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::city::{Lot, Plan};

use super::GroundworkCity;
use crate::convert::{Mirror, to_local, variant_or_nil};
use crate::generator::{Answers, Fields};

#[godot_api(secondary)]
impl GroundworkCity {
    #[func]
    fn nearest_road_point(&self, point: Vector3) -> Variant {
        let found = || self.plan()?.nearest_road_point(self.on_map(point)?);
        variant_or_nil(found().map(|point| self.placed(point)))
    }

    #[func]
    fn route(&self, from: Vector3, to: Vector3) -> PackedVector3Array {
        let found = || self.plan()?.route(self.on_map(from)?, self.on_map(to)?);
        found().into_iter().flatten().map(|point| self.placed(point)).collect()
    }

    #[func]
    fn lot_at(&self, point: Vector3) -> VarDictionary {
        let found = || {
            let plan = self.plan()?;
            let index = plan.lot_at(self.on_map(point)?)?;
            Some(describe_lot(index, &plan.lots()[index], |point| self.placed(point)))
        };
        found().unwrap_or_default()
    }

    #[func]
    fn lots(&self) -> Array<VarDictionary> {
        let lots = self.plan().map_or(&[][..], Plan::lots).iter().enumerate();
        lots.map(|(index, lot)| describe_lot(index, lot, |point| self.placed(point))).collect()
    }

    #[func]
    fn to_json(&self) -> GString {
        self.plan().map(Plan::to_json).as_deref().unwrap_or_default().into()
    }
}

impl GroundworkCity {
    fn plan(&self) -> Option<&Plan> {
        self.building().level()?.plan.as_deref()
    }

    fn on_map(&self, point: Vector3) -> Option<[f64; 2]> {
        to_local(self.to_world(), point)
    }

    fn placed(&self, point: DVec3) -> Vector3 {
        self.to_world() * point.mirrored()
    }
}

pub fn describe_lot(index: usize, lot: &Lot, place: impl Fn(DVec3) -> Vector3) -> VarDictionary {
    let corners = lot.footprint.map(|[x, z]| place(DVec3::new(x, lot.y, z)));
    vdict! {
        "index" => index as i64,
        "footprint" => &PackedVector3Array::from(corners),
        "height" => lot.height,
        "entrance" => place(lot.entrance.into()),
        "shoreline" => lot.shoreline,
    }
}
