//! Cutting lines into streets wherever they meet.

use glam::{DVec2, DVec3, Vec3Swizzles};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::{Candidate, Freedom, Line, Network, between};
use crate::geometry::Grid;
use crate::geometry::plane::{at_height, bounds, crossing, distance_to_segment, nearest_share};
use crate::roads::RoadSettings;
use crate::threads::Threads;

/// Points this close are one.
const SAME_POINT: f64 = 0.02;

/// Segments by line and index.
fn segment_grid(lines: &[Line]) -> Grid<[u32; 2]> {
    let all: Vec<_> = lines.iter().flat_map(|line| bounds(&line.outline())).collect();
    let mut grid = Grid::new(bounds(&all), 20.0);
    for (index, line) in lines.iter().enumerate() {
        for at in 0..line.points.len().saturating_sub(1) {
            pieces(line.segment(at))
                .for_each(|piece| grid.insert(piece, [index as u32, at as u32]));
        }
    }
    grid
}

/// A long diagonal would otherwise fill every cell of its box.
fn pieces([from, to]: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> {
    let count = ((to - from).abs().min_element() / 20.0).ceil().max(1.0);
    (0..count as u32)
        .map(move |piece| [0, 1].map(|end| from.lerp(to, f64::from(piece + end) / count)))
}

/// Whether a segment is one of those that start from a line's end.
fn is_at_end(line: &Line, end: usize, segment: usize, within: f64) -> bool {
    let passed = if end == 0 { 0..segment } else { segment + 1..end };
    let mut walked = 0.0;
    passed.map(|at| line.points[at].xz().distance(line.points[at + 1].xz())).all(|stretch| {
        walked += stretch;
        walked <= 3.0 * within
    })
}

/// Moves each end of a drawn road onto another drawn road that it misses by less than `snap`.
pub(in crate::roads) fn join_ends(lines: &mut [Line], snap: f64) {
    if lines.iter().all(|line| line.freedom != Freedom::Drawn) {
        return;
    }
    let grid = segment_grid(lines);
    for index in 0..lines.len() {
        for end in [0, lines[index].points.len() - 1]
            .into_iter()
            .filter(|_| lines[index].freedom == Freedom::Drawn)
            .collect::<Vec<_>>()
        {
            let point = lines[index].points[end].xz();
            let others =
                grid.near([point; 2], 2.0 * snap).map(|found| found.map(|number| number as usize));
            let others = others.filter(|&[line, at]| {
                lines[line].freedom == Freedom::Drawn
                    && (line != index || !is_at_end(&lines[line], end, at, snap))
            });
            let landings = others
                .map(|[line, at]| lines[line].segment(at))
                .map(|[from, to]| from.lerp(to, nearest_share(point, from, to)));
            let nearest = landings.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            if let Some(landing) = nearest.filter(|landing| landing.distance(point) <= snap) {
                lines[index].points[end] = at_height(landing, lines[index].points[end].y);
            }
        }
    }
}

/// Where lines meet.
struct Junctions {
    points: Vec<DVec3>,
    /// How many fixed lines pass or end there, which decides the one that stays when two merge.
    firmness: Vec<u32>,
    grid: Grid<u32>,
}

impl Junctions {
    fn at(&mut self, point: DVec3) -> usize {
        let known = self
            .grid
            .near([point.xz(); 2], SAME_POINT)
            .find(|&known| self.points[known as usize].xz().distance(point.xz()) < SAME_POINT);
        known.map(|known| known as usize).unwrap_or_else(|| {
            self.grid.insert([point.xz(); 2], self.points.len() as u32);
            self.points.push(point);
            self.firmness.push(0);
            self.points.len() - 1
        })
    }
}

impl Network {
    /// Joins lines where they cross or touch, and merges junctions that are too close.
    pub(in crate::roads) fn planarize(lines: &[Line], settings: &RoadSettings) -> Self {
        let lines: Vec<_> = lines.iter().filter(|line| line.points.len() > 1).cloned().collect();
        let all: Vec<_> = lines.iter().flat_map(|line| bounds(&line.outline())).collect();
        let mut junctions = Junctions {
            points: Vec::new(),
            firmness: Vec::new(),
            grid: Grid::new(bounds(&all), 20.0),
        };
        let mut streets = Vec::new();
        for (line, cuts) in lines.iter().zip(find_cuts(&lines, &mut junctions, &settings.threads)) {
            if line.freedom != Freedom::Traced {
                cuts.iter().for_each(|&(_, junction)| junctions.firmness[junction] += 1);
                [cuts[0], cuts[cuts.len() - 1]]
                    .iter()
                    .for_each(|&(_, junction)| junctions.firmness[junction] += 1);
            }
            for &[(from, first), (to, last)] in cuts.array_windows() {
                let inner =
                    line.points.get(from as usize + 1..to.ceil() as usize).unwrap_or_default();
                let points =
                    [&[junctions.points[first]], inner, &[junctions.points[last]]].concat();
                streets.push(Candidate {
                    line: Line { points, ..*line },
                    ends: [first, last],
                    bridges: Vec::new(),
                });
            }
        }
        let mut network = Self { junctions: junctions.points.len(), streets };
        network.merge_close(&junctions, settings);
        network.remove_doubles();
        network
    }

    fn merge_close(&mut self, junctions: &Junctions, settings: &RoadSettings) {
        let near = settings.trace.snap + settings.major_width.max(settings.minor_width);
        let mut short: Vec<_> = self
            .streets
            .iter()
            .map(|street| (street.line.length(), street))
            .filter(|each| each.0 < near)
            .collect();
        short.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut degrees = vec![0; self.junctions];
        self.streets
            .iter()
            .flat_map(|street| street.ends)
            .for_each(|junction| degrees[junction] += 1);

        // Each group keeps the place of its firmest junction.
        let (mut groups, mut keeper): (_, Vec<_>) =
            (UnionFind::new(self.junctions), (0..self.junctions).collect());
        for (_, street) in
            short.into_iter().filter(|(_, street)| street.line.freedom != Freedom::Pinned)
        {
            let mut pair = street.ends.map(|end| keeper[groups.find_mut(end)]);
            pair.sort_by_key(|&junction| (junctions.firmness[junction], degrees[junction]));
            let may_move = junctions.firmness[pair[0]] <= u32::from(street.is_fixed());
            if may_move
                && junctions.points[pair[0]].xz().distance(junctions.points[pair[1]].xz()) < near
            {
                groups.union(pair[0], pair[1]);
                keeper[groups.find_mut(pair[0])] = pair[1];
            }
        }
        self.streets.retain_mut(|street| {
            let was_short = street.line.length() < 2.0 * near;
            let last = street.line.points.len() - 1;
            street.ends = street.ends.map(|end| keeper[groups.find_mut(end)]);
            [street.line.points[0], street.line.points[last]] =
                street.ends.map(|end| junctions.points[end]);
            street.line.points.dedup_by(|a, b| a.xz() == b.xz());
            let points = &mut street.line.points;
            let mut at = 0..;
            let ends = [points[0], points[points.len() - 1]];
            let last = points.len() - 1;
            points.retain(|point| {
                at.next().is_some_and(|at| at == 0 || at == last)
                    || ends.iter().all(|end| end.xz().distance(point.xz()) > SAME_POINT)
            });
            !(street.ends[0] == street.ends[1] && (was_short || points.len() < 4))
        });
    }

    /// Where drawn roads lie on one another, only the first is kept, or the pinned one.
    fn remove_doubles(&mut self) {
        let mut paths = FxHashMap::<[usize; 2], Vec<Vec<DVec2>>>::default();
        self.streets.sort_by_key(|street| street.line.freedom != Freedom::Pinned);
        self.streets.retain(|street| {
            if !street.is_fixed() {
                return true;
            }
            let path = street.line.outline();
            let [first, last] = street.ends;
            let probes = crate::geometry::plane::resampled(
                &path,
                (crate::geometry::plane::length(&path) / 32.0).max(1.0),
            );
            let lies_on = |other: &Vec<DVec2>| {
                probes.iter().all(|&probe| {
                    other.windows(2).any(|pair| distance_to_segment(probe, pair[0], pair[1]) < 0.5)
                })
            };
            let others = paths.entry([first.min(last), first.max(last)]).or_default();
            let is_new = !others.iter().any(lies_on);
            others.push(path);
            is_new
        });
    }
}

/// For each line in order, its junctions and how many segments along it each one is.
fn find_cuts(
    lines: &[Line],
    junctions: &mut Junctions,
    threads: &Threads,
) -> Vec<Vec<(f64, usize)>> {
    let grid = segment_grid(lines);
    let mut cuts = vec![Vec::new(); lines.len()];
    // A pinned line has no new points, so what meets it goes to the nearest that it has.
    let pinned_first =
        |meeting: &mut [(usize, f64); 2]| meeting.sort_by_key(|&(line, _)| lines[line].freedom);
    let mut meet = |mut meeting: [(usize, f64); 2]| {
        pinned_first(&mut meeting);
        for (_, along) in
            meeting.iter_mut().filter(|(line, _)| lines[*line].freedom == Freedom::Pinned)
        {
            *along = along.round();
        }
        let points = &lines[meeting[0].0].points;
        let along = meeting[0].1;
        let junction = junctions.at(between(
            points[along as usize],
            points[along.ceil() as usize],
            along.fract(),
        ));
        meeting.into_iter().for_each(|(line, along)| cuts[line].push((along, junction)));
    };
    let mut by_kind: Vec<_> = (0..lines.len()).collect();
    by_kind.sort_by_key(|&index| lines[index].freedom);
    let meetings = threads.map(by_kind, |index| meetings_of(index, lines, &grid));
    meetings.into_iter().flatten().for_each(&mut meet);
    for cuts in &mut cuts {
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        cuts.dedup_by(|a, b| a.1 == b.1 && a.0 - b.0 < 1.5);
    }
    cuts
}

/// Where a line ends, and where it meets itself or a later line. Each is two lines, and how many segments
/// along each it is.
fn meetings_of(index: usize, lines: &[Line], grid: &Grid<[u32; 2]>) -> Vec<[(usize, f64); 2]> {
    let line = &lines[index];
    let mut meetings = Vec::new();
    for end in [0, line.points.len() - 1] {
        let point = line.points[end].xz();
        let own = (index, end as f64);
        meetings.push([own; 2]);
        for [other, at] in
            grid.near([point; 2], SAME_POINT).map(|found| found.map(|number| number as usize))
        {
            let [from, to] = lines[other].segment(at);
            if (other != index || !is_at_end(line, end, at, SAME_POINT))
                && distance_to_segment(point, from, to) < SAME_POINT / 2.0
            {
                meetings.push([own, (other, at as f64 + nearest_share(point, from, to))]);
            }
        }
    }
    let mut near = Vec::new();
    for at in 0..line.points.len() - 1 {
        near.clear();
        let found = pieces(line.segment(at)).flat_map(|piece| grid.near(piece, 0.0));
        near.extend(found.filter(|&found| found > [index as u32, at as u32 + 1]));
        near.sort_unstable();
        near.dedup();
        for [other, other_at] in near.iter().map(|found| found.map(|number| number as usize)) {
            if let Some([share, other_share]) =
                crossing(line.segment(at), lines[other].segment(other_at))
            {
                meetings.push([(index, at as f64 + share), (other, other_at as f64 + other_share)]);
            }
        }
    }
    meetings
}
