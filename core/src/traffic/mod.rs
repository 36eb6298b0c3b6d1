//! Finding lanes and footways, routes along them, and travellers who follow them.
//!
//! ```
//! use groundwork_core::city::{City, Settings};
//! use groundwork_core::terrain::Heightfield;
//! use groundwork_core::traffic::{Mode, StreetMap, Travellers};
//! use groundwork_core::{DVec3, Job};
//!
//! let land = Heightfield::new(101, 4.0, vec![0.0; 101 * 101])?;
//! let city = City::generate(&land, &Settings::default(), Job::default())?;
//! let map = StreetMap::of(city.plan().clone());
//! let route = map.route(Mode::Driving, DVec3::new(90.0, 0.0, 90.0), DVec3::new(300.0, 0.0, 300.0)).unwrap();
//! let mut cars = Travellers::new(map, 1);
//! cars.follow(0, &route);
//! let mut poses = [[0.0; 12]];
//! cars.advance(&[8.0], 1.0 / 60.0, &mut poses);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod routes;
mod snapshot;
mod travellers;

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use parking_lot::RwLock;

pub use self::routes::Route;
use self::snapshot::Snapshot;
pub use self::travellers::{MAX_TRAVELLERS, Pose, Progress, Status, Travellers};
use crate::geometry::Id;
use crate::level::Plan;
pub use crate::roads::{Phase, Signal, WalkableSquare, Way, WayKind, Ways};

/// Which ways to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Lanes.
    Driving,
    /// Footways.
    Walking,
}

impl Mode {
    fn of(way: &Way) -> Self {
        if way.kind.is_lane() { Self::Driving } else { Self::Walking }
    }
}

/// A place on a way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The way.
    pub way: Id,
    /// How far along it the place is.
    pub along: f64,
    /// The place.
    pub point: DVec3,
    /// The direction of travel there.
    pub heading: DVec3,
}

/// A [`Way`] as a host sees it: in the host's space, and naming other ways by their ids.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`Way` describes the fields")]
pub struct WayInfo {
    pub kind: WayKind,
    pub points: Vec<DVec3>,
    pub length: f64,
    pub width: f64,
    pub speed: f64,
    /// Those in every loaded tile.
    pub next: Vec<Id>,
    pub crosses: Vec<Id>,
    pub gives_way: Vec<Id>,
    /// The pedestrian crossings that a junction lane passes over, in both their directions.
    pub crossings: Vec<Id>,
    /// If lights control it, the seconds in their cycle.
    pub cycle: Option<f64>,
    /// Its green light starts this many seconds into the cycle, and lasts this many.
    pub green: [f64; 2],
}

/// The ways of a city, or of a world's loaded tiles. Clones share one map, which follows its world as
/// tiles come and go. Any thread may use it, and every point is in the host's space.
#[derive(Clone, Default)]
pub struct StreetMap(Arc<RwLock<Arc<Snapshot>>>);

impl StreetMap {
    /// The map of one plan.
    pub fn of(plan: Arc<Plan>) -> Self {
        let map = Self::default();
        map.show(vec![plan]);
        map
    }

    /// Takes these plans in place of those that it had.
    pub fn show(&self, plans: Vec<Arc<Plan>>) {
        let mut now = self.0.write();
        *now = Arc::new(Snapshot::new(plans, now.to_host));
    }

    /// Says where the plans' space lies in the host's. Lengths and speeds stay in the plans' metres. A
    /// transform that cannot be inverted is ignored.
    pub fn place(&self, to_host: DAffine3) {
        let mut now = self.0.write();
        if now.to_host != to_host && to_host.inverse().is_finite() {
            *now = Arc::new(Snapshot::new(now.plans.clone(), to_host));
        }
    }

    fn now(&self) -> Arc<Snapshot> {
        self.0.read().clone()
    }

    /// The nearest place on a lane or footway, seen from above. Unless `heading` is zero, a way that
    /// runs against it counts as 8 m further off.
    pub fn nearest(&self, mode: Mode, point: DVec3, heading: DVec3) -> Option<Spot> {
        let now = self.now();
        now.nearest(mode, point, heading).map(|(_, spot)| spot)
    }

    /// The quickest way between the places nearest to two points, if they are joined.
    pub fn route(&self, mode: Mode, from: DVec3, to: DVec3) -> Option<Route> {
        self.now().route(mode, from, to)
    }

    /// The ids of every lane, or of every footway in both directions.
    pub fn ids(&self, mode: Mode) -> Vec<Id> {
        let now = self.now();
        let ways = now.plans.iter().flat_map(|plan| plan.ways().all());
        ways.filter(|way| Mode::of(way) == mode).map(|way| way.id).collect()
    }

    /// The way with an id, while its tile is loaded.
    pub fn way(&self, id: Id) -> Option<WayInfo> {
        let now = self.now();
        let place = now.find(id)?;
        let way @ &Way { kind, length, width, speed, .. } = now.way(place);
        let ways = now.plans[place.plan as usize].ways();
        let ids =
            |indices: &[u32]| indices.iter().map(|&index| ways.all()[index as usize].id).collect();
        let signal = way.signal.map(|signal| &ways.signals()[signal as usize]);
        Some(WayInfo {
            kind,
            points: way.points.iter().map(|&point| now.to_host.transform_point3(point)).collect(),
            length,
            width,
            speed,
            next: now.next(place).map(|next| now.way(next).id).collect(),
            crosses: ids(&way.crosses),
            gives_way: ids(&way.gives_way),
            crossings: now.crossings_under(way),
            cycle: signal.map(Signal::cycle),
            green: signal.map_or([0.0; 2], |signal| signal.green_of(place.index)),
        })
    }

    /// Whether a lane may be entered at a time in seconds. One without lights always may.
    pub fn is_green(&self, id: Id, seconds: f64) -> bool {
        let now = self.now();
        let is_green = |place: snapshot::Place| {
            let signals = now.plans[place.plan as usize].ways().signals();
            Some(signals[now.way(place).signal? as usize].is_green(place.index, seconds))
        };
        now.find(id).and_then(is_green).unwrap_or(true)
    }
}
