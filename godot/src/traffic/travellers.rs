//! `GroundworkTravellers`: many cars or people, moved on in one call.

use godot::prelude::*;
use groundwork_core::traffic::{MAX_TRAVELLERS, Progress, Status, StreetMap, Travellers};

use super::streets::{id_of, number_of};

/// A wanderer's ways have no end.
const MOST_WAYS_AHEAD: i64 = 10_000;

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct GroundworkTravellers {
    #[init(val = Travellers::new(StreetMap::default(), 0))]
    all: Travellers,
}

/// A negative index is as far out of range as any.
fn index_of(index: i64) -> usize {
    index.try_into().unwrap_or(usize::MAX)
}

#[godot_api]
impl GroundworkTravellers {
    #[constant]
    const UNPLACED: i64 = Status::Unplaced as i64;
    #[constant]
    const TRAVELLING: i64 = Status::Travelling as i64;
    #[constant]
    const ARRIVED: i64 = Status::Arrived as i64;
    #[constant]
    const BLOCKED: i64 = Status::Blocked as i64;
    #[constant]
    const LOST: i64 = Status::Lost as i64;

    #[func]
    fn count(&self) -> i64 {
        self.all.count() as i64
    }

    #[func]
    fn place(&mut self, index: i64, way: i64, along: f64) -> bool {
        self.all.place(index_of(index), id_of(way), along)
    }

    #[func]
    fn follow(&mut self, index: i64, route: VarDictionary) -> bool {
        let ways = route
            .get("ways")
            .and_then(|ways| ways.try_to::<PackedInt64Array>().ok())
            .unwrap_or_default();
        let ways = Vec::from_iter(ways.as_slice().iter().copied().map(id_of));
        let number =
            |key: &str| route.get(key).and_then(|value| value.try_to_relaxed::<f64>().ok());
        self.all.follow_ways(
            index_of(index),
            &ways,
            [number("start").unwrap_or(0.0), number("end").unwrap_or(f64::MAX)],
        )
    }

    #[func]
    fn keep_aside(&mut self, index: i64, metres: f32) {
        self.all.keep_aside(index_of(index), metres);
    }

    #[func]
    fn advance(&mut self, speeds: PackedFloat32Array, delta: f32) -> PackedFloat32Array {
        let mut poses = PackedFloat32Array::new();
        poses.resize(12 * self.all.count());
        if speeds.len() == self.all.count() {
            self.all.advance(speeds.as_slice(), delta, poses.as_mut_slice().as_chunks_mut().0);
        } else {
            godot_error!(
                "GroundworkTravellers: there are {} speeds for {} travellers",
                speeds.len(),
                self.all.count()
            );
            poses.fill(0.0);
        }
        poses
    }

    #[func]
    fn gaps(&self, most: f32) -> PackedFloat32Array {
        self.all.gaps(most).into()
    }

    #[func]
    fn status(&self, index: i64) -> i64 {
        self.progress(index).status as i64
    }

    #[func]
    fn way(&self, index: i64) -> i64 {
        number_of(self.progress(index).way)
    }

    #[func]
    fn next_way(&self, index: i64) -> i64 {
        self.progress(index).next.map_or(0, number_of)
    }

    #[func]
    fn ways_ahead(&self, index: i64, count: i64) -> PackedInt64Array {
        let count = count.clamp(0, MOST_WAYS_AHEAD) as usize;
        self.all.ways_ahead(index_of(index)).take(count).map(number_of).collect()
    }

    #[func]
    fn along(&self, index: i64) -> f64 {
        self.progress(index).along
    }

    #[func]
    fn left(&self, index: i64) -> f64 {
        self.progress(index).left
    }
}

impl GroundworkTravellers {
    pub(super) fn on(map: StreetMap, count: i64) -> Option<Gd<Self>> {
        if index_of(count) > MAX_TRAVELLERS {
            godot_error!(
                "GroundworkStreets: the number of travellers is {count}, and must be from 0 to {MAX_TRAVELLERS}"
            );
            return None;
        }
        Some(Gd::from_object(Self { all: Travellers::new(map, index_of(count)) }))
    }

    fn progress(&self, index: i64) -> Progress {
        self.all.progress(index_of(index))
    }
}
