//! Many cars or people, each at a place on a way, moved on in one call.

use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::snapshot::{Place, Snapshot};
use super::{Route, StreetMap, WayKind};
use crate::geometry::Id;
use crate::geometry::random::mix;

/// The most that a host may ask for at once.
pub const MAX_TRAVELLERS: usize = 1_000_000;

/// One call moves a traveller no further than this many metres.
const LONGEST_MOVE: f32 = 1000.0;

/// The three rows of a 3 × 4 transform. −Z points along the way, and the last column is the position.
/// It is all zeros for a traveller who is on no way.
pub type Pose = [f32; 12];

/// How a traveller stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has not been put on a way.
    #[default]
    Unplaced,
    /// It is on its way.
    Travelling,
    /// It stands at the end of its route.
    Arrived,
    /// It stands at the end of a way that leads to none that is loaded. It goes on when one is.
    Blocked,
    /// Its way is gone, with its tile or its city. It stays so until it is placed again.
    Lost,
}

/// Where a traveller is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How it stands.
    pub status: Status,
    /// The way that it is on, or was last on.
    pub way: Id,
    /// The way that it will take next, if there is one.
    pub next: Option<Id>,
    /// How far along its way it is.
    pub along: f64,
    /// How far it is from the end of that way, or of its route if that ends there.
    pub left: f64,
}

/// The straight piece that a traveller is on. It holds all that a move along that piece needs.
#[derive(Clone, Copy, Default)]
struct Leg {
    /// In the plan's metres. The first is how far along the piece it is.
    along: f32,
    length: f32,
    start: Vec3,
    per_metre: Vec3,
    /// The x and z of its heading, and the cosine and sine of its pitch. They turn smoothly along the piece.
    facing: Vec4,
    turning: Vec4,
}

#[derive(Clone, Default)]
struct Traveller {
    status: Status,
    id: Id,
    place: Place,
    next: Option<Place>,
    /// The index of its piece, and the way's length before that.
    piece: usize,
    before: f64,
    /// The ways still to come, and where on the last it stops. Without one it wanders.
    route: Option<(VecDeque<Id>, f64)>,
    luck: u64,
    aside: f32,
}

/// A fixed number of travellers on one map. How fast each goes is the game's business.
pub struct Travellers {
    map: StreetMap,
    now: Arc<Snapshot>,
    legs: Vec<Leg>,
    travellers: Vec<Traveller>,
}

impl Travellers {
    /// They start unplaced.
    pub fn new(map: StreetMap, count: usize) -> Self {
        let travellers = (0..count as u64).map(|luck| Traveller { luck, ..Traveller::default() });
        Self {
            now: map.now(),
            map,
            legs: vec![Leg::default(); count],
            travellers: travellers.collect(),
        }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.legs.len()
    }

    /// Puts one on a way, from which it takes each turn at random. It returns whether the traveller
    /// and the way exist.
    pub fn place(&mut self, index: usize, way: Id, along: f64) -> bool {
        self.start(index, way, along, None)
    }

    /// Puts one at the start of a route, which it follows to the end.
    pub fn follow(&mut self, index: usize, route: &Route) -> bool {
        self.follow_ways(index, &route.ways, [route.start, route.end])
    }

    /// The same with a route's ways, its start and its end.
    pub fn follow_ways(&mut self, index: usize, ways: &[Id], [start, end]: [f64; 2]) -> bool {
        let Some((&first, rest)) = ways.split_first() else { return false };
        self.start(index, first, start, Some((rest.iter().copied().collect(), end.max(0.0))))
    }

    /// Keeps one so many metres to the right of its way, so that people can pass.
    pub fn keep_aside(&mut self, index: usize, metres: f32) {
        if let Some(traveller) = self.travellers.get_mut(index).filter(|_| metres.is_finite()) {
            traveller.aside = metres;
            self.legs[index] =
                traveller.move_to(traveller.before + f64::from(self.legs[index].along), &self.now);
        }
    }

    fn start(
        &mut self,
        index: usize,
        id: Id,
        along: f64,
        route: Option<(VecDeque<Id>, f64)>,
    ) -> bool {
        self.catch_up();
        let (Some(traveller), Some(place)) = (self.travellers.get_mut(index), self.now.find(id))
        else {
            return false;
        };
        traveller.route = route;
        traveller.enter(place, &self.now);
        self.legs[index] =
            traveller.move_to(along.max(0.0).min(self.now.way(place).length), &self.now);
        true
    }

    /// Moves each on at its speed, and writes its pose. A traveller with no speed or no pose is left out.
    /// None goes backwards.
    pub fn advance(&mut self, speeds: &[f32], seconds: f32, poses: &mut [Pose]) {
        self.catch_up();
        let mut past_their_leg = Vec::new();
        let moving = self.legs.iter_mut().zip(speeds).zip(poses.iter_mut());
        for (index, ((leg, speed), pose)) in moving.enumerate() {
            #[expect(clippy::manual_clamp, reason = "unlike `clamp`, these turn NaN into 0")]
            let step = (speed * seconds).max(0.0).min(LONGEST_MOVE);
            leg.along += step;
            if leg.along > leg.length {
                past_their_leg.push(index);
            }
            *pose = leg.pose();
        }
        self.read_ahead(&past_their_leg);
        for index in past_their_leg {
            let (traveller, leg) = (&mut self.travellers[index], &mut self.legs[index]);
            *leg = traveller.move_to(traveller.before + f64::from(leg.along), &self.now);
            poses[index] = leg.pose();
        }
    }

    /// Brings what some travellers are about to need into the processor's cache. Ways lie all over
    /// memory, and in such short loops it fetches many at once.
    fn read_ahead(&self, indices: &[usize]) {
        let travellers = indices.iter().map(|&index| &self.travellers[index]);
        let placed = travellers.filter(|each| each.is_on_a_way());
        let ways = Vec::from_iter(placed.map(|each| (each, self.now.way(each.place))));
        let mut entered = Vec::with_capacity(ways.len());
        for (traveller, way) in ways {
            let last = way.points.len() - 1;
            black_box(way.points[traveller.piece].x);
            black_box(way.points[last.min(traveller.piece + 3)].x);
            black_box(way.length);
            entered.extend(traveller.next.filter(|_| traveller.piece + 1 == last));
        }
        for &place in &entered {
            let way = self.now.way(place);
            black_box((way.points[0].x, way.last_point().x, way.next.first().copied()));
        }
        for place in entered {
            for &index in &self.now.way(place).next {
                let onward = self.now.way(Place { index, ..place });
                black_box((onward.id, onward.kind));
            }
        }
    }

    /// Where one is, as of the last call that could move it.
    pub fn progress(&self, index: usize) -> Progress {
        let Some(traveller) = self.travellers.get(index) else { return Progress::default() };
        let Traveller { status, id, before, .. } = *traveller;
        if !traveller.is_on_a_way() {
            return Progress { status, way: id, ..Progress::default() };
        }
        let along = before + f64::from(self.legs[index].along);
        let next = traveller.next.map(|next| self.now.way(next).id);
        Progress {
            status,
            way: id,
            next,
            along,
            left: (traveller.stop(&self.now) - along).max(0.0),
        }
    }

    /// The ways that one will take after its own, as far as they are loaded. A wanderer's may never end.
    /// Placing it again gives it other turns.
    pub fn ways_ahead(&self, index: usize) -> impl Iterator<Item = Id> {
        let traveller = self.travellers.get(index).filter(|each| each.is_on_a_way());
        let places = traveller.into_iter().flat_map(|each| each.ways_ahead(&self.now));
        places.map(|place| self.now.way(place).id)
    }

    /// For each, how far ahead the next traveller is, up to `most`. It looks along its own way and those
    /// that it will take. Ways that leave one point count as one.
    pub fn gaps(&self, most: f32) -> Vec<f32> {
        let now = &*self.now;
        let along =
            |index: usize| self.travellers[index].before + f64::from(self.legs[index].along);
        let placed = || (0..self.count()).filter(|&index| self.travellers[index].is_on_a_way());
        let mut queues = FxHashMap::<_, Vec<(f64, usize)>>::default();
        placed().for_each(|index| {
            queues
                .entry(now.way(self.travellers[index].place).start())
                .or_default()
                .push((along(index), index))
        });
        queues.values_mut().for_each(|queue| queue.sort_by(|a, b| a.0.total_cmp(&b.0)));

        let mut gaps = vec![most; self.count()];
        for index in placed() {
            let traveller = &self.travellers[index];
            let ways = [traveller.place].into_iter().chain(traveller.ways_ahead(now));
            // How far ahead the way that is being looked at starts.
            let mut offset = -along(index);
            for (step, place) in ways.enumerate() {
                let queue = queues.get(&now.way(place).start()).map_or(&[][..], Vec::as_slice);
                let first = if step == 0 {
                    queue.partition_point(|&other| other <= (along(index), index))
                } else {
                    0
                };
                if let Some((ahead, _)) = queue[first..].iter().find(|other| other.1 != index) {
                    gaps[index] = gaps[index].min((offset + ahead) as f32);
                }
                offset += now.way(place).length;
                if offset >= gaps[index].min(LONGEST_MOVE).into() {
                    break;
                }
            }
        }
        gaps
    }

    /// Finds each traveller's way again if the map has changed.
    fn catch_up(&mut self) {
        let now = self.map.now();
        if Arc::ptr_eq(&now, &self.now) {
            return;
        }
        let kept = Vec::from_iter(
            self.now.plans.iter().map(|old| now.plans.iter().position(|new| Arc::ptr_eq(old, new))),
        );
        let moved = |place: Place| match kept[place.plan as usize] {
            Some(plan) => Some(Place { plan: plan as u32, ..place }),
            None => now.find(self.now.way(place).id),
        };
        for (traveller, leg) in
            self.travellers.iter_mut().zip(&mut self.legs).filter(|each| each.0.is_on_a_way())
        {
            let along = traveller.before + f64::from(leg.along);
            match moved(traveller.place) {
                Some(place) => {
                    (traveller.place, traveller.piece, traveller.before) = (place, 0, 0.0)
                }
                None => traveller.status = Status::Lost,
            }
            traveller.next = traveller.next.and_then(moved);
            if traveller.next.is_none() && traveller.is_on_a_way() {
                traveller.choose_next(&now);
            }
            *leg = traveller.move_to(along, &now);
        }
        self.now = now;
    }
}

impl Traveller {
    fn is_on_a_way(&self) -> bool {
        !matches!(self.status, Status::Unplaced | Status::Lost)
    }

    /// How far along its way it can go.
    fn stop(&self, now: &Snapshot) -> f64 {
        let length = now.way(self.place).length;
        self.route
            .as_ref()
            .filter(|(ways, _)| ways.is_empty())
            .map_or(length, |(_, end)| end.min(length))
    }

    fn enter(&mut self, place: Place, now: &Snapshot) {
        self.status = Status::Travelling;
        self.id = now.way(place).id;
        self.place = place;
        self.piece = 0;
        self.before = 0.0;
        self.choose_next(now);
    }

    fn choose_next(&mut self, now: &Snapshot) {
        self.next = match &self.route {
            Some((ways, _)) => ways.front().and_then(|&id| planned_turn(self.place, id, now)),
            None => random_turn(self.place, &mut self.luck, now),
        };
    }

    /// What [`choose_next`](Self::choose_next) has given, and then what it will give.
    fn ways_ahead(&self, now: &Snapshot) -> impl Iterator<Item = Place> {
        let mut luck = self.luck;
        let mut planned = self.route.as_ref().map(|(ways, _)| ways.iter().skip(1));
        std::iter::successors(self.next, move |&place| match &mut planned {
            Some(ways) => planned_turn(place, *ways.next()?, now),
            None => random_turn(place, &mut luck, now),
        })
    }

    /// Goes to a distance along its way, and on into the next ways if that is past the end.
    fn move_to(&mut self, mut along: f64, now: &Snapshot) -> Leg {
        if !self.is_on_a_way() {
            return Leg { length: f32::MAX, ..Leg::default() };
        }
        self.status = Status::Travelling;
        while along >= self.stop(now) {
            let Some(next) = self.next else {
                let has_arrived = self.route.as_ref().is_some_and(|(ways, _)| ways.is_empty());
                self.status = if has_arrived { Status::Arrived } else { Status::Blocked };
                along = self.stop(now);
                break;
            };
            along -= self.stop(now);
            self.route.iter_mut().for_each(|(ways, _)| _ = ways.pop_front());
            self.enter(next, now);
        }
        let points = &now.way(self.place).points;
        let mut length = points[self.piece].distance(points[self.piece + 1]);
        while along > self.before + length && self.piece + 2 < points.len() {
            self.before += length;
            self.piece += 1;
            length = points[self.piece].distance(points[self.piece + 1]);
        }

        // Its heading at a point is that from the point before to the point after.
        let facing_at = |at: usize| {
            let chord = points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)];
            let heading = now.to_host.transform_vector3(chord).as_vec3().normalize_or(Vec3::NEG_Z);
            let (flat, cosine) = heading.xz().normalize_and_length();
            Vec4::new(flat.x, flat.y, cosine, heading.y)
        };
        let facing = facing_at(self.piece);
        let last_facing = facing_at(self.piece + 1);
        let placed = |point: DVec3, facing: Vec4| {
            now.to_host.transform_point3(point).as_vec3()
                + Vec3::new(-facing.y, 0.0, facing.x) * self.aside
        };
        let start = placed(points[self.piece], facing);
        let share = length.recip() as f32;
        Leg {
            along: (along - self.before) as f32,
            length: length.min(self.stop(now) - self.before) as f32,
            start,
            per_metre: (placed(points[self.piece + 1], last_facing) - start) * share,
            facing,
            turning: (last_facing - facing) * share,
        }
    }
}

fn planned_turn(from: Place, onto: Id, now: &Snapshot) -> Option<Place> {
    now.next(from).find(|&next| now.way(next).id == onto)
}

/// A wanderer keeps out of other people's gardens, and turns back only at a dead end.
fn random_turn(from: Place, luck: &mut u64, now: &Snapshot) -> Option<Place> {
    *luck = mix(luck.wrapping_add(1));
    let open = now.next(from).filter(|&next| now.way(next).kind != WayKind::Path);
    // The choice depends on ids, and not on the order in which tiles were loaded.
    let chosen = open.max_by_key(|&next| mix(*luck ^ now.way(next).id.bits()));
    chosen.or_else(|| now.reverse_of(from))
}

impl Leg {
    #[inline]
    fn pose(&self) -> Pose {
        let facing = self.facing + self.turning * self.along;
        // Both pairs are brought back to length 1. The tiny term keeps an unplaced traveller's zeros.
        let squares = facing * facing;
        let squares = squares + squares.yxwz() + f32::MIN_POSITIVE;
        // Unlike glam's own, these four roots become one instruction.
        let facing = facing / Vec4::from_array(squares.to_array().map(f32::sqrt));
        let Vec2 { x, y: z } = facing.xy();
        let Vec2 { x: cosine, y: sine } = facing.zw();
        let at = self.start + self.per_metre * self.along;
        [
            -z,
            -x * sine,
            -x * cosine,
            at.x,
            0.0,
            cosine,
            -sine,
            at.y,
            x,
            -z * sine,
            -z * cosine,
            at.z,
        ]
    }
}
