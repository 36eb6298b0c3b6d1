//! Roads as streets that run from junction to junction, which is how they are kept or left out.

mod clashes;
mod drawn;
mod heights;
mod planarize;
mod ravines;
mod small_blocks;
mod trim;

use glam::{DVec2, DVec3, Vec3Swizzles};

pub(super) use self::planarize::join_ends;
use super::{Edge, RoadClass, RoadSettings, Roads};
use crate::geometry::plane::flattened;

/// The longest edge, so that heights can follow the land.
pub(crate) const EDGE_LENGTH: f64 = 10.0;

/// The share of the steepest grade that a street has where it meets a junction.
pub(crate) const LANDING_GRADE_SHARE: f64 = 0.35;

/// The same at a junction whose widest road has this width. Roads are level from side to side, so the
/// twist between two of them grows with their widths.
pub(crate) fn landing_grade_share(widest: f64) -> f64 {
    const WIDEST_STREET: f64 = 8.0;
    LANDING_GRADE_SHARE * (WIDEST_STREET / widest).min(1.0)
}

/// The least radius of a road's middle at which a car can follow its innermost lane, in metres.
pub(super) fn tightest_bend(width: f64) -> f64 {
    const LEAST_KERB_RADIUS: f64 = 3.0;
    width / 2.0 + LEAST_KERB_RADIUS
}

/// A landing runs this many metres past the pavement of the road that it meets.
const LANDING_PAST_PAVEMENT: f64 = 3.0;

/// Points nearer together than this make edges too short to mesh well.
const SHORTEST_EDGE: f64 = 2.0;
const SHORTEST_DRAWN_EDGE: f64 = 0.7;

/// How freely a road may be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Freedom {
    /// Its points and heights are final, since another district shares it.
    Pinned,
    /// Its course is final.
    Drawn,
    Traced,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// A drawn line's heights are those that it would like, or NaN. A traced line's mean nothing.
    pub points: Vec<DVec3>,
    pub class: RoadClass,
    pub width: f64,
    /// Whether traffic goes only in the order of the points.
    pub one_way: bool,
    pub freedom: Freedom,
}

impl Line {
    pub(crate) fn outline(&self) -> Vec<DVec2> {
        flattened(&self.points)
    }

    fn segment(&self, at: usize) -> [DVec2; 2] {
        [self.points[at].xz(), self.points[at + 1].xz()]
    }

    fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
    }
}

/// A street that may yet be left out.
pub(super) struct Candidate {
    pub line: Line,
    /// The junctions at its first and last points.
    ends: [usize; 2],
    /// For each segment, or empty if none is.
    bridges: Vec<bool>,
}

impl Candidate {
    fn is_fixed(&self) -> bool {
        self.line.freedom != Freedom::Traced
    }
}

pub(super) struct Network {
    junctions: usize,
    pub streets: Vec<Candidate>,
}

impl Network {
    /// For each junction, its streets and which end of each is there.
    fn arms(&self) -> Vec<Vec<(usize, usize)>> {
        let mut arms = vec![Vec::new(); self.junctions];
        for (index, street) in self.streets.iter().enumerate() {
            (0..2).for_each(|end| arms[street.ends[end]].push((index, end)));
        }
        arms
    }

    /// Of some streets, the one to leave out: the longest of the lowest class that is not fixed.
    fn least_wanted(&self, streets: impl IntoIterator<Item = usize>) -> Option<usize> {
        let free = streets.into_iter().filter(|&index| !self.streets[index].is_fixed());
        free.max_by(|&a, &b| {
            let [a, b] = [a, b].map(|index| &self.streets[index].line);
            a.class.cmp(&b.class).then(a.length().total_cmp(&b.length()))
        })
    }

    fn keep(&mut self, kept: &[bool]) {
        let mut kept = kept.iter();
        self.streets.retain(|_| kept.next() == Some(&true));
    }

    /// Gives each street a straight landing at its junctions, and edges of even length between.
    pub(super) fn space_points(&mut self, settings: &RoadSettings) {
        let landing = settings.reach() + LANDING_PAST_PAVEMENT;
        let lines = self.streets.iter_mut().map(|street| &mut street.line);
        let lines = lines.filter(|line| line.freedom != Freedom::Pinned);
        settings.threads.map(lines, |line| line.space_points(landing));
    }

    pub(super) fn to_roads(&self) -> Roads {
        self.to_graph().0
    }

    /// Also the node of each street's every point.
    fn to_graph(&self) -> (Roads, Vec<Vec<usize>>) {
        let mut nodes = Vec::new();
        let mut edges = Vec::new();
        let mut junctions = vec![None; self.junctions];
        let numbered = self.streets.iter().map(|Candidate { line, ends, bridges }| {
            let number = |(at, &point): (usize, &DVec3)| {
                let junction = [0, line.points.len() - 1]
                    .iter()
                    .position(|&end| end == at)
                    .map(|end| ends[end]);
                let mut add = || {
                    nodes.push(point);
                    nodes.len() - 1
                };
                match junction {
                    Some(junction) => *junctions[junction].get_or_insert_with(add),
                    None => add(),
                }
            };
            let numbers: Vec<_> = line.points.iter().enumerate().map(number).collect();
            edges.extend(numbers.windows(2).enumerate().map(|(at, pair)| Edge {
                bridge: bridges.get(at) == Some(&true),
                drawn: line.freedom == Freedom::Drawn,
                one_way: line.one_way,
                ..Edge::new(pair[0], pair[1], line.class, line.width)
            }));
            numbers
        });
        let numbered = numbered.collect();
        (Roads::joined(nodes, edges), numbered)
    }
}

impl Line {
    fn space_points(&mut self, landing: f64) {
        let total = self.length();
        let has_landings = total > 2.0 * landing + SHORTEST_EDGE;
        let landings = [landing, total - landing].into_iter().filter(|_| has_landings);
        // A drawn road keeps its own points, and a traced one gives way to its landings.
        let (gap, kept) = match self.freedom {
            Freedom::Drawn => (SHORTEST_DRAWN_EDGE, 0.0..total),
            _ => (SHORTEST_EDGE, landing..total - landing),
        };
        let mut stations = Vec::<f64>::new();
        let mut walked = 0.0;
        for pair in self.points[..self.points.len() - 1].windows(2) {
            walked += pair[0].xz().distance(pair[1].xz());
            if (stations.last().unwrap_or(&kept.start) + gap..kept.end - gap).contains(&walked) {
                stations.push(walked);
            }
        }
        let is_free =
            |landing: &f64| stations.iter().all(|station| (station - landing).abs() >= gap);
        stations.extend(landings.filter(is_free).collect::<Vec<_>>());
        stations.sort_by(f64::total_cmp);
        self.points = subdivided(&points_at(&self.points, &stations), EDGE_LENGTH);
    }
}

/// Like `lerp`, but a height of NaN at the far end does not spoil the near one.
fn between(from: DVec3, to: DVec3, share: f64) -> DVec3 {
    if share == 0.0 { from } else { from.lerp(to, share) }
}

/// A path's ends, and its points at some rising distances along it.
fn points_at(path: &[DVec3], stations: &[f64]) -> Vec<DVec3> {
    let mut points = vec![path[0]];
    let mut stations = stations.iter().peekable();
    let mut walked = 0.0;
    for &[from, to] in path.array_windows() {
        let length = from.xz().distance(to.xz());
        while let Some(station) = stations.next_if(|&&station| station < walked + length) {
            points.push(between(from, to, (station - walked) / length));
        }
        walked += length;
    }
    points.push(path[path.len() - 1]);
    points
}

fn subdivided(path: &[DVec3], longest: f64) -> Vec<DVec3> {
    let mut points = Vec::new();
    for &[from, to] in path.array_windows() {
        let pieces = (from.xz().distance(to.xz()) / longest).ceil();
        points.extend((0..pieces as u32).map(|piece| between(from, to, f64::from(piece) / pieces)));
    }
    points.push(path[path.len() - 1]);
    points
}
