//! Streamlines through the field, kept apart as in Jobard and Lefer, "Creating Evenly-Spaced
//! Streamlines of Arbitrary Density", 1997.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};

use super::field::Field;
use super::network::{Freedom, Line, Network};
use super::rationalize::{build, straightened};
use super::{Outskirts, RoadClass, RoadSettings, Roads};
use crate::geometry::Grid;
use crate::geometry::plane::{at_height, resampled};
use crate::geometry::random::Random;
use crate::terrain::Heightfield;
use crate::{Job, JobError};

/// The distance between a line's recorded points.
const STRIDE: f64 = 6.0;

/// As shares of the spacing: a line starts only this far from its neighbours, and ends this near one.
const START_GAP: f64 = 0.9;
const END_GAP: f64 = 0.55;

/// Past its end, a line goes on in the hope of a crossing until it is this share of that gap from one.
const TAIL_GAP: f64 = 0.55;
/// A line ends once it has turned this many radians in all.
const MAX_TURN: f64 = TAU + 1.0;
/// Two roads run the same way if the cosine between them is over this.
const SAME_WAY: f64 = 0.8;

/// In metres.
const SHORTEST_AVENUE: f64 = 450.0;
/// An avenue needs its neighbours this many times its width away.
const AVENUE_ROOM: f64 = 3.5;

/// Ground must be this far above the water to carry a road.
const FREEBOARD: f64 = 0.3;

/// A line is traced with this share of the steepest grade, which leaves some for its junctions.
const GRADE_SHARE: f64 = 0.8;
/// How far ahead a line looks to see whether a slope lasts, in metres.
const LOOK_AHEAD: f64 = 24.0;
/// The sharpest turn away from the field, in radians.
const MAX_SWERVE: f64 = 0.7;
/// Shares of the deepest earthwork: where swerving starts, where it is sharpest, and how much less
/// there must be ahead for it to ease.
const SWERVE_FROM: f64 = 0.2;
const SWERVE_FULLY_AT: f64 = 0.7;
const RELIEF_AHEAD: f64 = 0.4;

/// A ramp from 0 to 1 over the earthwork that a road needs, as a share of the deepest allowed.
fn urgency(now: f64, ahead: f64) -> f64 {
    let lasting = now.min(ahead + RELIEF_AHEAD);
    ((lasting - SWERVE_FROM) / (SWERVE_FULLY_AT - SWERVE_FROM)).clamp(0.0, 1.0)
}

/// The stage `city::trace`, which describes it.
pub(crate) fn trace(
    land: &Heightfield,
    settings: &RoadSettings,
    job: Job,
) -> Result<Roads, JobError> {
    let outskirts = Outskirts::new(land, settings)?;
    let lines =
        trace_lines(land, settings, &|point| outskirts.fullness(point) > 0.0, &[], &[], job)?;
    let mut network = Network::planarize(&lines, settings);
    let points = network.streets.iter_mut().flat_map(|street| &mut street.line.points);
    points.for_each(|point| point.y = land.height_near(point.xz()));
    Ok(network.to_roads())
}

/// The streets that can be built round some roads, `within` an area. They start first from the `seeds`.
pub(crate) fn streets_round(
    roads: &Roads,
    within: &(dyn Fn(DVec2) -> bool + Sync),
    seeds: &[DVec2],
    land: &Heightfield,
    settings: &RoadSettings,
    job: Job,
) -> Result<Roads, JobError> {
    let mut lines = roads.pinned_lines();
    let traced = trace_lines(land, settings, within, &lines, seeds, job.quiet())?;
    lines.extend(settings.threads.map(traced, |line| straightened(line, [false; 2], settings)));
    build(&lines, &[], land, settings, job)
}

/// The two classes do not see one another as they are traced, so each can have a thread.
fn trace_lines(
    land: &Heightfield,
    settings: &RoadSettings,
    within: &(dyn Fn(DVec2) -> bool + Sync),
    older: &[Line],
    seeds: &[DVec2],
    job: Job,
) -> Result<Vec<Line>, JobError> {
    let mut field = Field::new(land, settings);
    let outlines =
        Vec::from_iter(older.iter().map(|line| resampled(&line.outline(), 3.0 * STRIDE)));
    field.align_with(outlines.iter().flat_map(|outline| outline.array_windows().copied()));
    let trace_class = |class: RoadClass| {
        let spacing = settings.trace.minor_spacing.min(settings.trace.major_spacing);
        let marks = Grid::new(land.corners(), 0.8 * spacing);
        let bridges = Grid::new(land.corners(), 200.0);
        let mut tracer = Tracer {
            land,
            settings,
            within,
            class,
            field: &field,
            marks,
            bridges,
            lines: Vec::new(),
        };
        older.iter().for_each(|line| tracer.mark(&resampled(&line.outline(), STRIDE), None));
        tracer.trace(seeds, job).map(|()| tracer)
    };
    let (major, minor) =
        settings.threads.join(|| trace_class(RoadClass::Major), || trace_class(RoadClass::Minor));
    let tracers = [major?, minor?];
    job.reached(1, 1)?;
    let ended = |own: usize| (0..tracers[own].lines.len()).map(move |index| (own, index));
    let end = |(own, index): (usize, usize)| {
        let line = tracers[own].line_of(&tracers[own].lines[index], &tracers[1 - own]);
        let is_long = line.points.len() as f64 * STRIDE > SHORTEST_AVENUE;
        match older.is_empty() && is_long && tracers[own].is_avenue(index) {
            true => {
                Line { class: RoadClass::Avenue, width: settings.width(RoadClass::Avenue), ..line }
            }
            false => line,
        }
    };
    Ok(settings.threads.map(ended(0).chain(ended(1)), end))
}

/// One way from a line's seed.
struct Half {
    points: Vec<DVec2>,
    /// The points after this many are too near a neighbour, and are kept only as far as a crossing.
    sure: usize,
}

type Halves = [Half; 2];

/// A point of a finished line.
#[derive(Clone, Copy)]
struct Mark {
    point: DVec2,
    heading: DVec2,
    /// `None` for a road that was there before.
    line: Option<u32>,
}

/// The moving end of a line.
struct Tip {
    point: DVec2,
    heading: DVec2,
    /// The height that a road would have here, climbing no faster than it may.
    y: f64,
    /// How far it has turned in all, by the sines.
    turned: f64,
}

/// Traces the lines of one class.
struct Tracer<'a> {
    land: &'a Heightfield,
    settings: &'a RoadSettings,
    /// Where lines may go, besides the land's own limits.
    within: &'a (dyn Fn(DVec2) -> bool + Sync),
    class: RoadClass,
    field: &'a Field,
    marks: Grid<Mark>,
    bridges: Grid<DVec2>,
    lines: Vec<Halves>,
}

impl Tracer<'_> {
    fn trace(&mut self, seeds: &[DVec2], job: Job) -> Result<(), JobError> {
        let [min, max] = self.land.corners();
        let mut random =
            Random::new(self.settings.seed, if self.is_major() { "major" } else { "minor" });
        let pitch = 0.5 * self.full_spacing();
        let first = min + random.in_box([DVec2::ZERO, DVec2::splat(pitch)]);
        let count = ((max - min) / pitch).ceil().as_uvec2();
        let mut waiting = VecDeque::from_iter(seeds.iter().copied());
        waiting.push_back(min.midpoint(max) + random.in_disc(2.0 * pitch));
        for at in 0..count.x * count.y {
            waiting.push_back(
                first + DVec2::new((at % count.x).into(), (at / count.x).into()) * pitch,
            );
            while let Some(seed) = waiting.pop_front() {
                self.grow(seed, &mut waiting);
            }
            job.go_on()?;
        }
        Ok(())
    }

    /// Traces both ways from a seed if there is room, and queues seeds for the line's neighbours.
    fn grow(&mut self, seed: DVec2, waiting: &mut VecDeque<DVec2>) {
        let heading = self.heading(seed, DVec2::X);
        if !self.is_open(seed)
            || self.is_crowded(seed, heading, START_GAP * self.spacing(seed), false)
            || self.is_wet(seed)
            || self.runs_along_ravine(seed, heading)
        {
            return;
        }
        let number = Some(self.lines.len() as u32);
        let ahead = self.follow(seed, heading);
        self.mark(&ahead.points[..ahead.sure], number);
        let is_closed = ahead.points.len() > 1 && ahead.points.last() == Some(&seed);
        let behind = if is_closed {
            Half { points: vec![seed], sure: 1 }
        } else {
            self.follow(seed, -heading)
        };
        self.mark(&behind.points[..behind.sure], number);
        for half in [&behind, &ahead] {
            for (at, &[from, to]) in half.points[..half.sure].array_windows().enumerate() {
                if at % 3 == 0 {
                    let aside = (to - from).perp().normalize_or_zero() * self.spacing(from);
                    waiting.extend([from + aside, from - aside]);
                }
                if self.is_wet(from.midpoint(to)) {
                    self.bridges.insert([from; 2], from);
                }
            }
        }
        self.lines.push([behind, ahead]);
    }

    /// Joins a line's halves, each ended just past the first of the `other` class's lines that its tail meets.
    fn line_of(&self, halves: &Halves, other: &Self) -> Line {
        let [behind, ahead] = halves.each_ref().map(|Half { points, sure }| {
            let crosses = |&at: &usize| other.passes(points[at - 1]);
            &points[..(*sure..points.len()).find(crosses).map_or(*sure, |at| at + 1)]
        });
        let points = behind.iter().rev().chain(&ahead[1..]).map(|&point| at_height(point, 0.0));
        let width = self.settings.width(self.class);
        Line {
            points: points.collect(),
            class: self.class,
            width,
            one_way: false,
            freedom: Freedom::Traced,
        }
    }

    /// The first line of each class passes near the middle, so two avenues cross there.
    fn is_avenue(&self, index: usize) -> bool {
        let every = self.settings.trace.avenue_every as usize;
        let has_room = self.full_spacing() > AVENUE_ROOM * self.settings.width(RoadClass::Avenue);
        every > 0 && has_room && (index == 0 || self.is_major() && index.is_multiple_of(every))
    }

    fn follow(&self, seed: DVec2, heading: DVec2) -> Half {
        let mut tip = Tip { point: seed, heading, y: self.land.height_near(seed), turned: 0.0 };
        let mut points = vec![seed];
        let mut sure: Option<usize> = None;
        let [min, max] = self.land.corners();
        let longest = 4.0 * (max - min).element_sum();
        while tip.turned.abs() < MAX_TURN && (points.len() as f64) * STRIDE < longest {
            self.stride(&mut tip);
            if self.is_wet(tip.point) {
                let Some(far_bank) = self.far_bank(&tip) else { break };
                points.push(tip.point);
                tip.point = far_bank;
                tip.y = self.land.height_near(far_bank);
            }
            if !self.is_open(tip.point) || self.runs_along_ravine(tip.point, tip.heading) {
                break;
            }
            let gap = END_GAP * self.spacing(tip.point);
            if sure.is_none() && closes_a_ring(&tip, seed, gap) {
                points.extend([tip.point, seed]);
                break;
            }
            let is_near_seed = (points.len() as f64) * STRIDE < 2.0 * gap;
            let tail_gap = (TAIL_GAP * gap).max(3.0 * self.settings.reach()).min(gap);
            let is_crowded = self.is_crowded(
                tip.point,
                tip.heading,
                sure.map_or(gap, |_| tail_gap),
                !is_near_seed,
            );
            let tail = sure.map_or(0.0, |sure| (points.len() - sure) as f64 * STRIDE);
            if is_crowded && sure.is_some() || tail > self.longest_tail() {
                break;
            }
            sure = sure.or(is_crowded.then_some(points.len()));
            points.push(tip.point);
        }
        Half { sure: sure.unwrap_or(points.len()), points }
    }

    /// By then it would have crossed a line of the other class, if there were any.
    fn longest_tail(&self) -> f64 {
        let trace = &self.settings.trace;
        1.3 * if self.is_major() { trace.minor_spacing } else { trace.major_spacing }
    }

    fn is_major(&self) -> bool {
        self.class == RoadClass::Major
    }

    /// Midpoint steps. Each reads the field further ahead by the lag that inertia brings.
    fn stride(&self, tip: &mut Tip) {
        let step = self.settings.trace.step;
        let inertia = self.settings.trace.inertia;
        let steps = (STRIDE / step).round().max(1.0);
        let lead = step * (0.5 + inertia / (1.0 - inertia));
        let swerve = self.swerve(tip);
        let before = tip.heading;
        let unswerve = swerve.with_y(-swerve.y);
        for _ in 0..steps as usize {
            let wanted = swerve
                .rotate(self.heading(tip.point + tip.heading * lead, unswerve.rotate(tip.heading)));
            tip.heading = wanted.lerp(tip.heading, inertia).normalize_or(tip.heading);
            tip.point += tip.heading * step;
        }
        tip.turned += before.perp_dot(tip.heading);
        let ground = self.land.height_near(tip.point);
        let rules = &self.settings.rationalize;
        let climb = GRADE_SHARE * rules.max_grade * steps * step;
        let slack = rules.max_earthwork;
        tip.y = ground.clamp(tip.y - climb, tip.y + climb).clamp(ground - slack, ground + slack);
    }

    /// The turn towards the contour that a slope too steep to climb asks for. A dip or a knoll that
    /// soon ends is left to a bridge or a cutting.
    fn swerve(&self, tip: &Tip) -> DVec2 {
        let ground = |ahead: DVec2| self.land.height_near(tip.point + ahead);
        let rules = &self.settings.rationalize;
        let here = ground(DVec2::ZERO) - tip.y;
        let earthwork_now = here.abs() / rules.max_earthwork;
        if earthwork_now < SWERVE_FROM {
            return DVec2::X;
        }
        let ahead = (ground(tip.heading * LOOK_AHEAD) - tip.y) * here.signum();
        let earthwork_ahead =
            (ahead - LOOK_AHEAD * GRADE_SHARE * rules.max_grade) / rules.max_earthwork;
        let aside = tip.heading.perp() * STRIDE;
        let to_contour = -((ground(aside) - ground(-aside)) * here).signum();
        DVec2::from_angle(MAX_SWERVE * urgency(earthwork_now, earthwork_ahead) * to_contour)
    }

    /// The field's direction for a class, whichever way round is nearer to `like`.
    fn heading(&self, point: DVec2, like: DVec2) -> DVec2 {
        let major = self.field.major(point);
        let heading = if self.is_major() { major } else { major.perp() };
        if heading.dot(like) < 0.0 { -heading } else { heading }
    }

    fn full_spacing(&self) -> f64 {
        if self.is_major() {
            self.settings.trace.major_spacing
        } else {
            self.settings.trace.minor_spacing
        }
    }

    /// Major roads draw together on a slope, so that a street can still climb from one to the next.
    fn spacing(&self, point: DVec2) -> f64 {
        let full = self.full_spacing();
        if !self.is_major() {
            return full;
        }
        let rules = &self.settings.rationalize;
        let excess = (self.field.slope(point).length() - 0.55 * rules.max_grade).max(1e-9);
        (0.8 * rules.max_earthwork / excess).max(0.45 * full).max(30.0).min(full)
    }

    fn is_open(&self, point: DVec2) -> bool {
        let [min, max] = self.land.corners();
        let margin = self.settings.reach() + self.settings.rationalize.tolerance + 2.0;
        point.cmpgt(min + margin).all()
            && point.cmplt(max - margin).all()
            && !self.settings.keeps_out(point, margin)
            && (self.within)(point)
    }

    fn is_wet(&self, point: DVec2) -> bool {
        self.settings
            .water_level
            .is_some_and(|level| self.land.height_near(point) < level + FREEBOARD)
    }

    /// Whether there is a steep bank to each side, with level land on top. A street down there would
    /// put a junction in the middle of every bridge.
    fn runs_along_ravine(&self, point: DVec2, heading: DVec2) -> bool {
        let rules = &self.settings.rationalize;
        let floor = self.land.height_near(point);
        let has_bank = |side: DVec2| {
            [12.0, 24.0, 40.0].into_iter().any(|out| {
                let top = self.land.height_near(point + side * out);
                top - floor > rules.max_earthwork + rules.max_grade * out
                    && (self.land.height_near(point + side * (out + 20.0)) - top).abs()
                        < 20.0 * rules.max_grade
            })
        };
        has_bank(heading.perp()) && has_bank(-heading.perp())
    }

    /// Firm ground straight ahead, if a bridge could reach it and there is none near.
    fn far_bank(&self, tip: &Tip) -> Option<DVec2> {
        let apart = (3.0 * self.settings.trace.major_spacing).max(240.0);
        if self.bridges.near([tip.point; 2], apart).any(|other| other.distance(tip.point) < apart) {
            return None;
        }
        let span = (1..(self.settings.trace.max_bridge / 4.0) as u32)
            .map(|step| tip.point + tip.heading * 4.0 * f64::from(step));
        let mut span = span.take_while(|&point| self.is_open(point));
        span.find(|&point| !self.is_wet(point) && !self.is_wet(point + tip.heading * STRIDE))
    }

    /// Whether another of its lines, or an older road that runs the same way, is within `gap`.
    fn is_crowded(&self, point: DVec2, heading: DVec2, gap: f64, by_itself: bool) -> bool {
        let beside_old = gap.min(START_GAP * self.settings.trace.minor_spacing);
        self.marks.near([point; 2], gap).any(|mark| match mark.line {
            Some(line) => {
                mark.point.distance_squared(point) < gap * gap
                    && (by_itself || line as usize != self.lines.len())
            }
            None => {
                mark.heading.dot(heading).abs() > SAME_WAY
                    && mark.point.distance_squared(point) < beside_old * beside_old
            }
        })
    }

    /// Whether one of its lines or an older road goes by a point.
    fn passes(&self, point: DVec2) -> bool {
        self.marks.near([point; 2], STRIDE).any(|mark| mark.point.distance(point) < 0.75 * STRIDE)
    }

    fn mark(&mut self, points: &[DVec2], line: Option<u32>) {
        for (at, &point) in points.iter().enumerate() {
            let along = points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)];
            self.marks.insert([point; 2], Mark { point, heading: along.normalize_or_zero(), line });
        }
    }
}

/// Whether a line has come most of the way round, and is heading for its seed.
fn closes_a_ring(tip: &Tip, seed: DVec2, gap: f64) -> bool {
    let (direction, distance) = (seed - tip.point).normalize_and_length();
    tip.turned.abs() > 0.7 * TAU && distance < 1.5 * gap && direction.dot(tip.heading) > 0.75
}
