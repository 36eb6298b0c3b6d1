//! Streamlines through the field, kept apart as in Jobard and Lefer, "Creating Evenly-Spaced
//! Streamlines of Arbitrary Density", 1997.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};

use super::field::Field;
use super::network::{Freedom, Line, Network};
use super::{RoadClass, RoadSettings, Roads};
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
    let mut drawn: Vec<_> = settings.drawn.iter().map(|road| Line::drawn(road, settings)).collect();
    super::network::join_ends(&mut drawn, settings.trace.snap);
    let lines = Tracer::new(land, settings, &|_| true).trace(drawn, &[], job)?;
    let mut network = Network::planarize(&lines, settings);
    let points = network.streets.iter_mut().flat_map(|street| &mut street.line.points);
    points.for_each(|point| point.y = land.height_near(point.xz()));
    Ok(network.to_roads())
}

/// A point of a finished line.
#[derive(Clone, Copy)]
struct Mark {
    point: DVec2,
    heading: DVec2,
    /// `None` for a road that was there before.
    class: Option<RoadClass>,
    line: u32,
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

pub(crate) struct Tracer<'a> {
    land: &'a Heightfield,
    settings: &'a RoadSettings,
    /// Where lines may go, besides the land's own limits.
    within: &'a dyn Fn(DVec2) -> bool,
    field: Field,
    marks: Grid<Mark>,
    bridges: Grid<DVec2>,
    lines: Vec<Line>,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(
        land: &'a Heightfield,
        settings: &'a RoadSettings,
        within: &'a dyn Fn(DVec2) -> bool,
    ) -> Self {
        let field = Field::new(land, &settings.field);
        let spacing = settings.trace.minor_spacing.min(settings.trace.major_spacing);
        let marks = Grid::new(land.corners(), 0.8 * spacing);
        let bridges = Grid::new(land.corners(), 200.0);
        Self { land, settings, within, field, marks, bridges, lines: Vec::new() }
    }

    /// Adds lines round those that are `fixed`, starting first from any `seeds` that suit.
    pub(crate) fn trace(
        mut self,
        fixed: Vec<Line>,
        seeds: &[DVec2],
        job: Job,
    ) -> Result<Vec<Line>, JobError> {
        let outlines: Vec<_> =
            fixed.iter().map(|line| resampled(&line.outline(), 3.0 * STRIDE)).collect();
        self.field.align_with(outlines.iter().flat_map(|outline| outline.array_windows().copied()));
        for line in fixed {
            self.mark(&resampled(&line.outline(), STRIDE), None);
            self.lines.push(line);
        }
        let [min, max] = self.land.corners();
        let mut random = Random::new(self.settings.seed, "trace");
        for (pass, class) in [RoadClass::Major, RoadClass::Minor].into_iter().enumerate() {
            let pitch = 0.5 * self.full_spacing(class);
            let first = min + random.in_box([DVec2::ZERO, DVec2::splat(pitch)]);
            let count = ((max - min) / pitch).ceil().as_uvec2();
            let lattice = (0..count.x * count.y)
                .map(|at| first + DVec2::new((at % count.x).into(), (at / count.x).into()) * pitch);
            let mut waiting: VecDeque<_> = seeds
                .iter()
                .copied()
                .chain([min.midpoint(max) + random.in_disc(2.0 * pitch)])
                .collect();
            for (index, fallback) in lattice.enumerate() {
                waiting.push_back(fallback);
                while let Some(seed) = waiting.pop_front() {
                    if self.grow(seed, class, &mut waiting) {
                        let total = (count.x * count.y) as usize;
                        job.reached(pass * total + index, 2 * total)?;
                    }
                }
            }
        }
        Ok(self.lines)
    }

    /// Traces both ways from a seed if there is room, and queues seeds for the line's neighbours.
    fn grow(&mut self, seed: DVec2, class: RoadClass, waiting: &mut VecDeque<DVec2>) -> bool {
        let heading = self.heading(seed, class, DVec2::X);
        if !self.is_open(seed)
            || self.is_wet(seed)
            || self.runs_along_ravine(seed, heading)
            || self.is_crowded(seed, heading, class, START_GAP * self.spacing(seed, class), false)
        {
            return false;
        }
        let ahead = self.follow(seed, heading, class);
        self.mark(&ahead, Some(class));
        let closed = ahead.len() > 1 && ahead.last() == Some(&seed);
        let mut points = if closed { vec![seed] } else { self.follow(seed, -heading, class) };
        self.mark(&points, Some(class));
        points.reverse();
        points.extend(&ahead[1..]);
        for pair in points.windows(2).step_by(3) {
            let aside =
                (pair[1] - pair[0]).perp().normalize_or_zero() * self.spacing(pair[0], class);
            waiting.extend([pair[0] + aside, pair[0] - aside]);
        }
        for pair in points
            .windows(2)
            .filter(|pair| self.is_wet(pair[0].midpoint(pair[1])))
            .collect::<Vec<_>>()
        {
            self.bridges.insert([pair[0]; 2], pair[0]);
        }
        let points = points.into_iter().map(|point| at_height(point, 0.0)).collect();
        self.lines.push(Line {
            points,
            class,
            width: self.settings.width(class),
            freedom: Freedom::Traced,
        });
        true
    }

    fn follow(&self, seed: DVec2, heading: DVec2, class: RoadClass) -> Vec<DVec2> {
        let mut tip = Tip { point: seed, heading, y: self.land.height_near(seed), turned: 0.0 };
        let mut points = vec![seed];
        // Once it is too near a neighbour, a line goes on only in the hope of ending on a crossing.
        let mut overstayed: Option<usize> = None;
        let [min, max] = self.land.corners();
        while tip.turned.abs() < TAU + 1.0
            && (points.len() as f64) * STRIDE < 4.0 * (max - min).element_sum()
        {
            self.stride(&mut tip, class);
            if self.is_wet(tip.point) {
                let Some(far_bank) = self.far_bank(&tip) else { break };
                points.push(tip.point);
                (tip.point, tip.y) = (far_bank, self.land.height_near(far_bank));
            }
            if !self.is_open(tip.point) || self.runs_along_ravine(tip.point, tip.heading) {
                break;
            }
            let gap = END_GAP * self.spacing(tip.point, class);
            let to_seed = seed - tip.point;
            if tip.turned.abs() > 4.5
                && to_seed.length() < 1.5 * gap
                && to_seed.normalize_or_zero().dot(tip.heading) > 0.75
            {
                points.extend([tip.point, seed]);
                return points;
            }
            let near_start = (points.len() as f64) * STRIDE < 2.0 * gap;
            let gap = if overstayed.is_some() {
                (0.55 * gap).max(3.0 * self.settings.reach()).min(gap)
            } else {
                gap
            };
            if self.is_crowded(tip.point, tip.heading, class, gap, !near_start)
                && overstayed.replace(overstayed.unwrap_or(points.len())).is_some()
            {
                break;
            }
            points.push(tip.point);
            if overstayed.is_some() && self.has_just_crossed(&tip, class) {
                return points;
            }
        }
        points.truncate(overstayed.unwrap_or(points.len()));
        points
    }

    /// Midpoint steps. Each reads the field further ahead by the lag that inertia brings.
    fn stride(&self, tip: &mut Tip, class: RoadClass) {
        let step = self.settings.trace.step;
        let inertia = self.settings.trace.inertia;
        let steps = (STRIDE / step).round().max(1.0);
        let lead = step * (0.5 + inertia / (1.0 - inertia));
        let swerve = self.swerve(tip);
        let before = tip.heading;
        let unswerve = swerve.with_y(-swerve.y);
        for _ in 0..steps as usize {
            let wanted = swerve.rotate(self.heading(
                tip.point + tip.heading * lead,
                class,
                unswerve.rotate(tip.heading),
            ));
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
    fn heading(&self, point: DVec2, class: RoadClass, like: DVec2) -> DVec2 {
        let major = self.field.major(point);
        let heading = if class == RoadClass::Major { major } else { major.perp() };
        if heading.dot(like) < 0.0 { -heading } else { heading }
    }

    fn full_spacing(&self, class: RoadClass) -> f64 {
        if class == RoadClass::Major {
            self.settings.trace.major_spacing
        } else {
            self.settings.trace.minor_spacing
        }
    }

    /// Major roads draw together on a slope, so that a street can still climb from one to the next.
    fn spacing(&self, point: DVec2, class: RoadClass) -> f64 {
        let full = self.full_spacing(class);
        if class == RoadClass::Minor {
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
        let apart = (1.5 * self.settings.trace.major_spacing).max(120.0);
        if self.bridges.near([tip.point; 2], apart).any(|other| other.distance(tip.point) < apart) {
            return None;
        }
        let span = (1..(self.settings.trace.max_bridge / 4.0) as u32)
            .map(|step| tip.point + tip.heading * 4.0 * f64::from(step));
        let mut span = span.take_while(|&point| self.is_open(point));
        span.find(|&point| !self.is_wet(point) && !self.is_wet(point + tip.heading * STRIDE))
    }

    /// Whether a road of the same class, or an older one that runs the same way, is within `gap`.
    fn is_crowded(
        &self,
        point: DVec2,
        heading: DVec2,
        class: RoadClass,
        gap: f64,
        by_itself: bool,
    ) -> bool {
        let beside_old = gap.min(START_GAP * self.settings.trace.minor_spacing);
        self.marks.near([point; 2], gap).any(|mark| match mark.class {
            Some(other) => {
                other == class
                    && mark.point.distance_squared(point) < gap * gap
                    && (by_itself || mark.line as usize != self.lines.len())
            }
            None => {
                mark.heading.dot(heading).abs() > 0.8
                    && mark.point.distance_squared(point) < beside_old * beside_old
            }
        })
    }

    fn has_just_crossed(&self, tip: &Tip, class: RoadClass) -> bool {
        let behind = tip.point - tip.heading * STRIDE;
        self.marks
            .near([behind; 2], STRIDE)
            .any(|mark| mark.class != Some(class) && mark.point.distance(behind) < 0.75 * STRIDE)
    }

    fn mark(&mut self, points: &[DVec2], class: Option<RoadClass>) {
        for (at, &point) in points.iter().enumerate() {
            let heading = (points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)])
                .normalize_or_zero();
            self.marks
                .insert([point; 2], Mark { point, heading, class, line: self.lines.len() as u32 });
        }
    }
}
