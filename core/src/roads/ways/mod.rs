//! Lanes and footways: the lines that cars and people follow.
//!
//! One way leads into another wherever it ends at the very point where that starts. Tiles make their
//! ways apart, and those points join them.

mod easing;
mod file;
mod footways;
mod lanes;
mod rules;
mod surroundings;
mod turns;
mod walkable;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

pub(crate) use self::file::WaysFile;
pub(crate) use self::footways::{Door, PATH_WIDTH};
pub use self::rules::{Phase, Signal};
pub(crate) use self::surroundings::Surroundings;
pub use self::walkable::WalkableSquare;
use super::layout::Layout;
use super::{Design, Roads};
use crate::geometry::plane::{bounds, flattened, nearest_share};
use crate::geometry::random::mix;
use crate::geometry::{Grid, Id};
use crate::threads::Threads;

/// Points are whole millimetres.
const STEPS_IN_A_METRE: f64 = 1000.0;
/// The side of a cell of the index, in metres.
const CELL: f64 = 32.0;

/// What a way is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WayKind {
    /// A lane along a street.
    Lane,
    /// A lane through a junction, round a corner or round a turning circle.
    JunctionLane,
    /// A footway along a pavement or a shoulder.
    Pavement,
    /// A footway across a road.
    Crossing,
    /// A footway between a pavement and a door.
    Path,
}

impl WayKind {
    /// Whether it is for cars.
    pub fn is_lane(self) -> bool {
        matches!(self, Self::Lane | Self::JunctionLane)
    }
}

/// A lane, or one direction of a footway. Its indices lead into [`Ways::all`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// Its name, which stays as long as it does not move.
    pub id: Id,
    /// What it is.
    pub kind: WayKind,
    /// Its middle line on the surface, in the direction of travel.
    pub points: Vec<DVec3>,
    /// Along those points.
    pub length: f64,
    /// From side to side.
    pub width: f64,
    /// Its limit or, if that is less, what its bend allows. It is in metres a second.
    pub speed: f64,
    /// The ways that it leads into. In a world, more may lie in the next tile.
    pub next: Vec<u32>,
    /// The junction lanes that cross it or merge with it.
    pub crosses: Vec<u32>,
    /// Those of them that go first, when both may go.
    pub gives_way: Vec<u32>,
    /// The index in [`Ways::signals`] of the lights that control it.
    pub signal: Option<u32>,
}

/// Names a point where ways meet, for cars or for people.
pub(crate) type Joint = u64;

fn joint_at(point: DVec3, kind: WayKind) -> Joint {
    let steps = (point.xz() * STEPS_IN_A_METRE).round().as_i64vec2();
    mix(mix(steps.x as u64 ^ u64::from(kind.is_lane()) << 62) ^ steps.y as u64)
}

impl Way {
    /// It is `None` if the points are all one.
    fn new(kind: WayKind, mut points: Vec<DVec3>, width: f64, speed: f64) -> Option<Self> {
        // Adding zero turns -0 into 0.
        points.iter_mut().for_each(|point| {
            *point = (*point * STEPS_IN_A_METRE).round() / STEPS_IN_A_METRE + 0.0
        });
        points.dedup_by(|a, b| a.xz() == b.xz());
        points.shrink_to_fit();
        let telling = [points[0], *points.get(1)?, points[points.len() - 1]];
        let hash = telling.into_iter().fold(0, |hash, point| mix(hash ^ joint_at(point, kind)));
        let length = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let (next, crosses, gives_way, signal) = Default::default();
        let id = Id::from_bits(hash >> 1 | 1);
        Some(Self { id, kind, points, length, width, speed, next, crosses, gives_way, signal })
    }

    pub(crate) fn start(&self) -> Joint {
        joint_at(self.points[0], self.kind)
    }

    pub(crate) fn end(&self) -> Joint {
        joint_at(self.last_point(), self.kind)
    }

    pub(crate) fn last_point(&self) -> DVec3 {
        self.points[self.points.len() - 1]
    }

    /// How far along it, seen from above, a point is nearest. Also gives that place and its heading.
    pub(crate) fn nearest(&self, point: DVec2) -> (f64, DVec3, DVec3) {
        let mut walked = 0.0;
        let on_segment = |&[from, to]: &[DVec3; 2]| {
            let share = nearest_share(point, from.xz(), to.xz());
            let (heading, length) = (to - from).normalize_and_length();
            walked += length;
            (walked - (1.0 - share) * length, from.lerp(to, share), heading)
        };
        let distance = |found: &(f64, DVec3, DVec3)| found.1.xz().distance_squared(point);
        let nearest = self
            .points
            .array_windows()
            .map(on_segment)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or_default()
    }
}

/// The lanes and footways of a city, or of one tile.
#[derive(Debug, Default)]
pub struct Ways {
    /// Lanes come first. Each footway is followed by itself in reverse.
    all: Vec<Way>,
    lane_count: usize,
    signals: Vec<Signal>,
    /// The footways that belong to other tiles and come near this one.
    fringe: Vec<Way>,
    by_id: FxHashMap<Id, u32>,
    /// Each way's start and its index, sorted.
    by_start: Vec<(Joint, u32)>,
    bounds: [DVec2; 2],
    grid: Grid<u32>,
}

/// Which part of a road graph to make ways for.
#[derive(Clone, Copy)]
pub(crate) struct Share<'a> {
    pub owns: &'a (dyn Fn(DVec2) -> bool + Sync),
    /// Whether a point is in that part or just outside it.
    pub is_near: &'a (dyn Fn(DVec2) -> bool + Sync),
}

impl Share<'_> {
    pub(crate) const ALL: Share<'static> = Share { owns: &|_| true, is_near: &|_| true };
}

impl Ways {
    pub(crate) fn of(roads: &Roads, design: &Design, doors: &[Door], share: Share) -> Self {
        let threads = &Threads::default();
        Self::new(&Layout::new(roads, design, threads), doors, share, threads)
    }

    pub(crate) fn new(layout: &Layout, doors: &[Door], share: Share, threads: &Threads) -> Self {
        let ((mut all, signals), (footways, fringe)) = threads.join(
            || lanes::all(layout, share.owns, threads),
            || footways::all(layout, doors, share),
        );
        let lane_count = all.len();
        all.extend(footways);
        all.shrink_to_fit();
        let mut by_start = Vec::from_iter(all.iter().map(Way::start).zip(0..));
        by_start.sort_unstable();
        let by_id = all.iter().map(|way| way.id).zip(0..).collect();
        let boxes = Vec::from_iter(all.iter().flat_map(|way| bounds(&flattened(&way.points))));
        let bounds = bounds(&boxes);
        let mut ways = Self {
            all,
            lane_count,
            signals,
            fringe,
            by_id,
            by_start,
            bounds,
            grid: Grid::new(bounds, CELL),
        };
        for index in 0..ways.all.len() {
            let way = &ways.all[index];
            let is_onward = |&next: &u32| !ways.all[next as usize].undoes(way);
            let next = ways.starting_at(way.end()).filter(is_onward).collect();
            // A few points at a time, so that a long way does not fill every cell of its box.
            for first in (0..way.points.len() - 1).step_by(8) {
                let run = &way.points[first..way.points.len().min(first + 9)];
                ways.grid.insert(self::bounds(&flattened(run)), index as u32);
            }
            ways.all[index].next = next;
        }
        ways
    }

    /// The lanes, and then each footway in both directions.
    pub fn all(&self) -> &[Way] {
        &self.all
    }

    /// The lanes alone.
    pub fn lanes(&self) -> &[Way] {
        &self.all[..self.lane_count]
    }

    /// The footways alone. Each is followed by itself in reverse.
    pub fn footways(&self) -> &[Way] {
        &self.all[self.lane_count..]
    }

    /// The traffic lights, one set for each of the larger junctions.
    pub fn signals(&self) -> &[Signal] {
        &self.signals
    }

    /// The index of the way with an id.
    pub fn index_of(&self, id: Id) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    pub(crate) fn starting_at(&self, joint: Joint) -> impl Iterator<Item = u32> {
        let first = self.by_start.partition_point(|each| each.0 < joint);
        self.by_start[first..].iter().take_while(move |each| each.0 == joint).map(|each| each.1)
    }

    /// How far a point is outside the box round all the ways.
    pub(crate) fn distance_to(&self, point: DVec2) -> f64 {
        let [min, max] = self.bounds;
        if self.all.is_empty() { f64::INFINITY } else { point.distance(point.clamp(min, max)) }
    }

    /// The ways within `margin` of a point, and some further off. One may come several times.
    pub(crate) fn near(&self, point: DVec2, margin: f64) -> impl Iterator<Item = u32> {
        self.grid.near([point; 2], margin)
    }

    /// From a point to the furthest corner of that box.
    pub(crate) fn reach_from(&self, point: DVec2) -> f64 {
        (self.bounds[0] - point).abs().max((self.bounds[1] - point).abs()).length()
    }

    /// Roughly the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        let each = |way: &Way| size_of::<Way>() + size_of_val(&way.points[..]) + 96;
        self.all.iter().chain(&self.fringe).map(each).sum()
    }
}

impl Way {
    /// Whether it is another's footway in reverse.
    fn undoes(&self, other: &Self) -> bool {
        !self.kind.is_lane() && self.points.iter().eq(other.points.iter().rev())
    }
}
