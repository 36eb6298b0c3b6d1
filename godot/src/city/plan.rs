//! `GroundworkPlan`: the roads and lots of a city, a baked city or a tile, in global coordinates.

use std::sync::Arc;

use godot::prelude::*;
use groundwork_core::city::{Lot, Plan, Street};
use groundwork_core::traffic::StreetMap;
use groundwork_core::{DAffine3, DVec3};

use crate::convert::{Mirror, to_world, variant_or_nil};
use crate::traffic::GroundworkStreets;

/// Where a baked city keeps the text of its plan.
pub const PLAN_METADATA: &str = "city_json";

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct GroundworkPlan {
    plan: Arc<Plan>,
    to_world: DAffine3,
}

#[godot_api]
impl GroundworkPlan {
    #[func]
    fn of_baked(city: Gd<Node3D>) -> Option<Gd<Self>> {
        let json = city.has_meta(PLAN_METADATA).then(|| city.get_meta(PLAN_METADATA).to_string());
        let json = json.ok_or_else(|| {
            format!("it has no metadata {PLAN_METADATA}, so it is not a baked city")
        });
        let plan = json
            .and_then(|json| Plan::from_json(json.as_bytes()).map_err(|error| error.to_string()));
        let plan = plan
            .inspect_err(|error| godot_error!("GroundworkPlan: \"{}\": {error}", city.get_name()))
            .ok()?;
        Some(Gd::from_object(Self::new(plan.into(), DAffine3::from_mirror(&to_world(&city)))))
    }

    #[func]
    pub(super) fn nearest_road_point(&self, point: Vector3) -> Variant {
        variant_or_nil(
            self.plan.nearest_road_point(self.on_map(point)).map(|point| self.placed(point)),
        )
    }

    #[func]
    pub(super) fn route(&self, from: Vector3, to: Vector3) -> PackedVector3Array {
        let found = self.plan.route(self.on_map(from), self.on_map(to));
        found.into_iter().flatten().map(|point| self.placed(point)).collect()
    }

    #[func]
    pub fn lot_at(&self, point: Vector3) -> VarDictionary {
        self.plan
            .lot_at(self.on_map(point))
            .map(|index| self.describe_lot(index))
            .unwrap_or_default()
    }

    #[func]
    pub(super) fn lots(&self) -> Array<VarDictionary> {
        (0..self.plan.lots().len()).map(|index| self.describe_lot(index)).collect()
    }

    #[func]
    pub fn street_at(&self, point: Vector3) -> VarDictionary {
        let found = self.plan.street_at(self.on_map(point));
        found
            .map(|index| self.describe_street(&self.plan.streets().streets[index]))
            .unwrap_or_default()
    }

    #[func]
    fn streets(&self) -> Array<VarDictionary> {
        self.plan.streets().streets.iter().map(|street| self.describe_street(street)).collect()
    }

    #[func]
    fn street_map(&self) -> Gd<GroundworkStreets> {
        let map = StreetMap::of(self.plan.clone());
        map.place(self.to_world);
        GroundworkStreets::of(&map)
    }

    #[func]
    fn to_json(&self) -> GString {
        (&self.plan.to_json()).into()
    }
}

impl GroundworkPlan {
    pub fn new(plan: Arc<Plan>, to_world: DAffine3) -> Self {
        Self { plan, to_world }
    }

    /// It is not finite if the node is scaled flat, and the plan then finds nothing.
    pub fn on_map(&self, point: Vector3) -> [f64; 2] {
        let local = self.to_world.inverse().transform_point3(DVec3::from_mirror(&point));
        [local.x, local.z]
    }

    fn placed(&self, point: DVec3) -> Vector3 {
        self.to_world.transform_point3(point).mirrored()
    }

    pub fn describe_lot(&self, index: usize) -> VarDictionary {
        let lot: &Lot = &self.plan.lots()[index];
        let corners = lot.footprint.map(|[x, z]| self.placed(DVec3::new(x, lot.y, z)));
        vdict! {
            "index" => index as i64,
            "id" => lot.id.to_string(),
            "footprint" => &PackedVector3Array::from(corners),
            "height" => lot.height,
            "door" => corners[0].lerp(corners[1], 0.5),
            "entrance" => self.placed(lot.entrance.into()),
            "zone" => lot.zone.to_string(),
            "model" => lot.model.as_deref().unwrap_or_default(),
            "shoreline" => lot.shoreline,
        }
    }

    fn describe_street(&self, street: &Street) -> VarDictionary {
        let points = street.nodes.iter().map(|&node| self.placed(self.plan.roads().nodes()[node]));
        vdict! {
            "id" => street.id.to_string(),
            "points" => &PackedVector3Array::from_iter(points),
            "class" => street.class.to_string(),
            "width" => street.width,
        }
    }
}
