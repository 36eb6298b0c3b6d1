//! Laying drawn roads over roads that are there already, and changing nothing that is not near them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::network::{Freedom, Line, join_ends};
use super::rationalize::{build, straightened};
use super::router::{End, Router};
use super::{DrawnRoad, Edge, HalfEdge, RoadSettings, Roads, Welder};
use crate::geometry::Grid;
use crate::geometry::plane::{at_height, crossing, gap_between, resampled};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// A street that a drawn road meets is made again within this many metres of that road.
const REMADE_WITHIN: f64 = 50.0;
/// Other roads this much further off are taken along as they are, so that nothing runs into them.
const SEEN_BEYOND: f64 = 30.0;
/// A drawn road that stops this many metres short of a street's pavement is run on to meet it.
const RUN_ON: f64 = 8.0;

/// What drawn roads change.
#[derive(Default)]
pub(crate) struct Graft {
    /// The drawn roads, and the parts of streets that were made again.
    pub added: Roads,
    /// For each of the old edges.
    pub is_removed: Vec<bool>,
    pub problems: Vec<Problem>,
}

impl Graft {
    /// An edge that `gives_way` is joined to a drawn road, regraded or left out. A drawn road instead
    /// comes to any other edge's height and nearest node.
    pub(crate) fn new(
        old: &Roads,
        drawn: &[DrawnRoad],
        gives_way: impl Fn(&Edge) -> bool,
        land: &Heightfield,
        settings: &RoadSettings,
        job: Job,
    ) -> Result<Self, JobError> {
        let mut problems = Vec::new();
        let mut lines = Vec::new();
        let old_edges = old.edge_grid();
        for road in drawn {
            let line = line_of(road, land, settings, job)?;
            problems.extend(line.is_none().then(|| no_course(road)));
            lines.extend(line);
        }
        join_ends(&mut lines, settings.trace.snap);
        lines.iter_mut().for_each(|line| run_on(line, old, &old_edges, settings));

        let gaps = gaps_from(&lines, old, &old_edges);
        let mut is_removed = vec![false; old.edges().len()];
        let section = |half: HalfEdge| {
            let edge = &old.edges()[half / 2];
            (edge.class, edge.width, gives_way(edge))
        };
        let onward = |half| old.only_way_on(half).filter(|&next| section(next) == section(half));
        for street in old.chains(onward) {
            let (_, width, gives_way) = section(street[0]);
            let clearance = width / 2.0 + 2.0 * settings.pavement;
            let is_met = gives_way && street.iter().any(|half| gaps[half / 2] < clearance);
            let freedom = |half: &HalfEdge| match gaps[half / 2] {
                ..REMADE_WITHIN if is_met => Some(Freedom::Traced),
                gap => (gap < REMADE_WITHIN + SEEN_BEYOND).then_some(Freedom::Pinned),
            };
            for run in street.chunk_by(|a, b| freedom(a) == freedom(b)) {
                let Some(freedom) = freedom(&run[0]) else { continue };
                run.iter().for_each(|half| is_removed[half / 2] = freedom == Freedom::Traced);
                lines.push(Line::along(old, run, freedom));
            }
        }
        let given = Vec::from_iter(drawn.iter().flat_map(DrawnRoad::given_points));
        let added = build(&lines, &given, land, settings, job)?;
        Ok(Self { added, is_removed, problems })
    }

    pub(crate) fn applied_to(&self, old: &Roads) -> Roads {
        let mut welder = Welder::default();
        let kept = old.segments().zip(&self.is_removed).filter(|(_, is_removed)| !**is_removed);
        welder.extend(kept.map(|(segment, _)| segment).chain(self.added.segments()));
        welder.finish()
    }
}

fn no_course(road: &DrawnRoad) -> Problem {
    let message = "no road within the limits passes a drawn road's points, so it is left out";
    Problem::new("no_route", message.into()).near(road.points[0].into()).into_warning()
}

/// A point's height is NaN where the road has no wish of its own.
fn line_of(
    road: &DrawnRoad,
    land: &Heightfield,
    settings: &RoadSettings,
    job: Job,
) -> Result<Option<Line>, JobError> {
    let width = road.width.unwrap_or(settings.width(road.class));
    let line = |points| Line {
        points,
        class: road.class,
        width,
        one_way: road.one_way,
        freedom: Freedom::Drawn,
    };
    let path = road.path();
    if !road.routed {
        return Ok(Some(straightened(line(path), [false; 2], settings)));
    }
    let mut ends =
        Vec::from_iter(path.iter().map(|at| End::at(at.xz(), at.is_finite().then_some(at.y))));
    let last = ends.len() - 1;
    for end in [0, last] {
        let ground = land.height_near(ends[end].point);
        ends[end].y = ends[end].y.or((ground > settings.water() + 1.0).then_some(ground));
    }
    let is_open = |point: DVec2| !settings.keeps_out(point, width);
    let router = Router { land, settings, width, is_wanted: true, is_open: &is_open };
    let course = router.route(ends[0], &ends[1..last], &ends[last..], job)?;
    Ok(course.map(|course| line(course.points)))
}

fn run_on(line: &mut Line, old: &Roads, old_edges: &Grid<u32>, settings: &RoadSettings) {
    for _each_end in 0..2 {
        line.points.reverse();
        let [.., before, end] = line.points[..] else { return };
        let heading = (end - before).xz().normalize_or_zero();
        let reach = settings.reach() + RUN_ON;
        // It starts a little behind, so that an end which has just met a road is left there.
        let ray = [end.xz() - heading, end.xz() + heading * reach];
        let hits =
            old_edges.near(ray, 0.0).filter_map(|edge| crossing(ray, old.outline(edge as usize)));
        let ahead = hits.map(|[share, _]| share * (reach + 1.0) - 1.0).min_by(f64::total_cmp);
        if let Some(ahead) = ahead.filter(|&ahead| ahead > 0.0) {
            line.points.push(at_height(end.xz() + heading * ahead, f64::NAN));
        }
    }
}

/// How far the middle of each old edge is from the nearest drawn kerb, where that matters.
fn gaps_from(lines: &[Line], old: &Roads, old_edges: &Grid<u32>) -> Vec<f64> {
    let mut gaps = vec![f64::MAX; old.edges().len()];
    for line in lines.iter().filter(|_| !old.edges().is_empty()) {
        for &piece in resampled(&line.outline(), 4.0).array_windows() {
            for edge in old_edges.near(piece, REMADE_WITHIN + SEEN_BEYOND + line.width) {
                let gap = gap_between(piece, old.outline(edge as usize)) - line.width / 2.0;
                gaps[edge as usize] = gaps[edge as usize].min(gap);
            }
        }
    }
    gaps
}

impl Line {
    /// The line along some half-edges that follow one another.
    pub(crate) fn along(roads: &Roads, halves: &[HalfEdge], freedom: Freedom) -> Self {
        let Edge { class, width, one_way, .. } = roads.edges()[halves[0] / 2];
        let mut points: Vec<DVec3> = vec![roads.ends(halves[0])[0]];
        points.extend(halves.iter().map(|&half| roads.ends(half)[1]));
        if !roads.allows(halves[0]) {
            points.reverse();
        }
        Self { points, class, width, one_way, freedom }
    }
}

impl Roads {
    /// Each stretch between junctions, as a line that nothing may change.
    pub(crate) fn pinned_lines(&self) -> Vec<Line> {
        let streets = self.chains(|half| self.way_on_alike(half));
        streets.iter().map(|street| Line::along(self, street, Freedom::Pinned)).collect()
    }
}
