//! `GroundworkStreets`: questions about lanes and footways, from any thread.

use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::city::Id;
use groundwork_core::traffic::{Mode, StreetMap, WayKind};

use super::travellers::GroundworkTravellers;
use crate::convert::Mirror;

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct GroundworkStreets {
    map: StreetMap,
}

pub(super) fn id_of(number: i64) -> Id {
    Id::from_bits(number as u64)
}

pub(super) fn number_of(id: Id) -> i64 {
    id.bits() as i64
}

fn numbers_of(ids: &[Id]) -> PackedInt64Array {
    ids.iter().copied().map(number_of).collect()
}

fn line_of(points: &[DVec3]) -> PackedVector3Array {
    points.iter().map(DVec3::mirrored).collect()
}

#[godot_api]
impl GroundworkStreets {
    #[func]
    fn lanes(&self) -> PackedInt64Array {
        numbers_of(&self.map.ids(Mode::Driving))
    }

    #[func]
    fn footways(&self) -> PackedInt64Array {
        numbers_of(&self.map.ids(Mode::Walking))
    }

    #[func]
    fn way(&self, id: i64) -> VarDictionary {
        let Some(way) = self.map.way(id_of(id)) else { return VarDictionary::new() };
        let kind = match way.kind {
            WayKind::Lane => "lane",
            WayKind::JunctionLane => "junction_lane",
            WayKind::Crossing => "crossing",
            WayKind::Path => "path",
            _ => "pavement",
        };
        vdict! {
            "id" => id,
            "kind" => kind,
            "points" => &line_of(&way.points),
            "length" => way.length,
            "width" => way.width,
            "speed" => way.speed,
            "next" => &numbers_of(&way.next),
            "crosses" => &numbers_of(&way.crosses),
            "gives_way" => &numbers_of(&way.gives_way),
            "crossings" => &numbers_of(&way.crossings),
            "cycle" => way.cycle.unwrap_or(0.0),
            "green_from" => way.green[0],
            "green_for" => way.green[1],
        }
    }

    #[func]
    fn is_green(&self, lane: i64, seconds: f64) -> bool {
        self.map.is_green(id_of(lane), seconds)
    }

    #[func]
    fn nearest_lane(
        &self,
        point: Vector3,
        #[opt(default = Vector3::ZERO)] heading: Vector3,
    ) -> VarDictionary {
        self.nearest(Mode::Driving, point, heading)
    }

    #[func]
    fn nearest_footway(&self, point: Vector3) -> VarDictionary {
        self.nearest(Mode::Walking, point, Vector3::ZERO)
    }

    #[func]
    fn driving_route(&self, from: Vector3, to: Vector3) -> VarDictionary {
        self.route(Mode::Driving, from, to)
    }

    #[func]
    fn walking_route(&self, from: Vector3, to: Vector3) -> VarDictionary {
        self.route(Mode::Walking, from, to)
    }

    #[func]
    fn travellers(&self, count: i64) -> Option<Gd<GroundworkTravellers>> {
        GroundworkTravellers::on(self.map.clone(), count)
    }
}

impl GroundworkStreets {
    pub fn of(map: &StreetMap) -> Gd<Self> {
        Gd::from_object(Self { map: map.clone() })
    }

    fn nearest(&self, mode: Mode, point: Vector3, heading: Vector3) -> VarDictionary {
        let found =
            self.map.nearest(mode, DVec3::from_mirror(&point), DVec3::from_mirror(&heading));
        found.map_or_else(VarDictionary::new, |spot| {
            let [point, heading]: [Vector3; 2] = [spot.point.mirrored(), spot.heading.mirrored()];
            vdict! { "way" => number_of(spot.way), "along" => spot.along, "point" => point, "heading" => heading }
        })
    }

    fn route(&self, mode: Mode, from: Vector3, to: Vector3) -> VarDictionary {
        let found = self.map.route(mode, DVec3::from_mirror(&from), DVec3::from_mirror(&to));
        found.map_or_else(VarDictionary::new, |route| {
            vdict! {
                "ways" => &numbers_of(&route.ways),
                "start" => route.start,
                "end" => route.end,
                "points" => &line_of(&route.points),
            }
        })
    }
}
