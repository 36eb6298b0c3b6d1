//! Replacing a kerb's corners with arcs, and the caps of its dead ends with turning circles.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Side;
use crate::geometry::curves::{Ray, arc_between, loop_round};
use crate::geometry::plane::{at_height, distance_to_segment, flattened, length, nearest_share};
use crate::roads::{Design, Roads};

/// The cosine of 26°. A road that bends more at one node has a corner there.
pub(crate) const SHARP_COSINE: f64 = 0.9;
/// At a narrow fork, an arc starts no further from the corner than this many radii.
const MAX_LEAD_RADII: f64 = 1.8;
/// The most that one piece of a curve turns, in radians.
const PIECE_TURN: f64 = 0.28;
/// Where a road bends into a turning circle, its neck starts up to so many times as far back.
const NECK_LEADS: [f64; 6] = [1.0, 1.1, 1.2, 1.3, 1.45, 1.6];

// In metres.
/// The radius of the curves that lead into a turning circle.
const NECK_RADIUS: f64 = 4.0;
/// A car needs a turning circle of about this radius.
const LEAST_USEFUL_CIRCLE: f64 = 6.0;
/// The straight kerb that is left between two curves.
const LEAST_STRAIGHT: f64 = 0.4;
/// A curve that would be shorter is left out.
const LEAST_LEAD: f64 = 0.3;

/// How far before and after a corner that turns so many radians its arc starts and ends.
pub(crate) fn corner_lead(turn: f64, design: &Design) -> f64 {
    design.kerb_radius * libm::tan(turn / 2.0).min(MAX_LEAD_RADII)
}

/// What lies between two straight sides, and the length of kerb that its curve wants on each.
struct Feature {
    before: usize,
    after: usize,
    wishes: [f64; 2],
    /// At a dead end, the radius of its circle.
    circle: Option<f64>,
}

/// The part of a kerb that a curve replaces.
struct Span {
    /// The side that it starts in.
    first: usize,
    /// Where it starts, the start of each later side, and where it ends.
    points: Vec<DVec3>,
    rays: [Ray; 2],
}

struct Rounder<'a> {
    ring: &'a [Side],
    roads: &'a Roads,
    design: &'a Design,
}

pub(super) fn rounded(ring: Vec<Side>, roads: &Roads, design: &Design) -> Vec<Side> {
    let rounder = Rounder { ring: &ring, roads, design };
    let features = rounder.features();
    // Each side's new first point, and the points after it. The flag says whether a curve leads on.
    let mut outlines = vec![Vec::new(); ring.len()];
    let mut starts = Vec::from_iter(ring.iter().map(|side| (side.outer[0], false)));
    let mut is_changed = vec![false; ring.len()];
    for (index, feature) in features.iter().enumerate().filter(|(_, each)| each.wishes[0] > 0.0) {
        let earlier = &features[(index + features.len() - 1) % features.len()];
        let later = &features[(index + 1) % features.len()];
        let share = rounder.room(earlier, feature).min(rounder.room(feature, later));
        let leads = feature.wishes.map(|wish| wish * share);
        let span = rounder.span(feature, leads);
        let Some(curve) = rounder.curve(feature, &span).filter(|_| leads[0] > LEAST_LEAD) else {
            continue;
        };

        // Each old vertex goes to the nearest point of the curve, and the other points go between.
        let point = |at: usize| (curve[at], at + 1 < curve.len());
        let mut taken = None;
        let mut side = span.first;
        for old in &span.points[1..span.points.len() - 1] {
            let distance = |at: &usize| curve[*at].xz().distance_squared(old.xz());
            let nearest = (taken.unwrap_or(0)..curve.len())
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .unwrap_or(0);
            outlines[side].extend((taken.map_or(0, |at| at + 1)..nearest).map(point));
            is_changed[side] = true;
            side = (side + 1) % ring.len();
            starts[side] = point(nearest);
            taken = Some(nearest);
        }
        // The first feature's span may start in the side where the last one's ends.
        outlines[side].splice(..0, (taken.map_or(0, |at| at + 1)..curve.len()).map(point));
        is_changed[side] = true;
    }

    let mut kerb = Vec::with_capacity(2 * ring.len());
    for (index, (side, between)) in ring.iter().zip(outlines).enumerate() {
        if !is_changed[index] {
            kerb.push(*side);
            continue;
        }
        let ends = [starts[index], starts[(index + 1) % ring.len()]];
        let (points, curves): (Vec<_>, Vec<_>) =
            [ends[0]].into_iter().chain(between).chain([ends[1]]).unzip();
        let pieces = side.along(&points).zip(curves);
        kerb.extend(
            pieces.map(|(piece, is_curve)| Side { is_fan: piece.is_fan || is_curve, ..piece }),
        );
    }
    kerb
}

impl Rounder<'_> {
    fn side(&self, index: usize) -> &Side {
        &self.ring[index % self.ring.len()]
    }

    fn length(&self, index: usize) -> f64 {
        length(&self.side(index).outline())
    }

    fn features(&self) -> Vec<Feature> {
        let count = self.ring.len();
        let feature = |before: usize| {
            let after = (before + 1..before + count).find(|&at| !self.side(at).is_fan)?;
            let [first, second] = [before, after].map(|at| self.side(at));
            let has_cap = (before + 1..after).any(|at| !self.side(at).is_gone());
            let mut feature =
                Feature { before, after: after % count, wishes: [0.0; 2], circle: None };
            if has_cap && second.half == first.half ^ 1 {
                let radius = self.circle_radius(before, after);
                let half_width = self.roads.edge_of(first.half).width / 2.0;
                let [slant, height] = [radius, half_width].map(|each| each + NECK_RADIUS);
                feature.circle = Some(radius).filter(|&radius| radius > half_width + LEAST_LEAD);
                if feature.circle.is_some() {
                    let straight_lead = (slant * slant - height * height).sqrt() + 1.0;
                    feature.wishes = self.neck_leads(&feature, straight_lead, radius);
                }
            } else if !has_cap {
                let is_corner = first.heading.perp_dot(second.heading) > 0.0
                    && first.heading.dot(second.heading) < SHARP_COSINE;
                let turn = is_corner.then(|| first.heading.angle_to(second.heading))?;
                feature.wishes = [corner_lead(turn, self.design); 2];
            }
            Some(feature)
        };
        (0..count).filter(|&at| !self.ring[at].is_fan).filter_map(feature).collect()
    }

    /// How far back the neck of a turning circle starts on each side. It is further on the inside of a
    /// bend, where the circle would otherwise be too small to turn in.
    fn neck_leads(&self, feature: &Feature, straight_lead: f64, radius: f64) -> [f64; 2] {
        [0, 1].map(|side| {
            let serves = |&lead: &f64| {
                let radii = self.circles_within(feature, &self.span(feature, [lead; 2]));
                radii[side] >= radius.min(LEAST_USEFUL_CIRCLE)
            };
            let mut leads = NECK_LEADS.into_iter().map(|times| times * straight_lead);
            leads.find(serves).unwrap_or(straight_lead)
        })
    }

    /// The design's, unless another part of the kerb is in the way.
    fn circle_radius(&self, before: usize, after: usize) -> f64 {
        let centre = self.side(before).inner[1].xz();
        let pavements = 2.0 * self.design.widest_pavement();
        let wanted = self.design.turning_radius;
        let reach = 2.0 * wanted + pavements;
        let distance = |at: usize| {
            let [from, to] = self.side(at).outline();
            distance_to_segment(centre, from, to)
        };
        let is_own_street = |&at: &usize| distance(at) < reach;
        let mut others =
            (after..before + self.ring.len()).skip_while(is_own_street).collect::<Vec<_>>();
        others.truncate(others.iter().rposition(|at| !is_own_street(at)).unwrap_or(0));
        // A cap may become a circle too, so the two share the room between them.
        let room = |at: usize| match self.side(at).inner {
            [node, same] if node == same => (node.xz().distance(centre) - pavements) / 2.0,
            _ => distance(at) - pavements,
        };
        others.into_iter().map(room).fold(wanted, f64::min)
    }

    /// The share of their wishes that two features in a row can have.
    fn room(&self, first: &Feature, second: &Feature) -> f64 {
        let wishes = first.wishes[1] + second.wishes[0];
        let sides = (second.before + self.ring.len() - first.after) % self.ring.len() + 1;
        let mut room = -LEAST_STRAIGHT;
        for at in first.after..first.after + sides {
            room += self.length(at);
            if room >= wishes {
                return 1.0;
            }
        }
        room.max(0.0) / wishes
    }

    fn span(&self, feature: &Feature, leads: [f64; 2]) -> Span {
        let count = self.ring.len();
        // Walks from one end of a side, and gives the last side and the point in it.
        let walk = |mut at: usize, step: usize, from: usize| {
            let mut left = leads[1 - from];
            while left > self.length(at) {
                left -= self.length(at);
                at = (at + step) % count;
            }
            let outer = self.ring[at].outer;
            let point = outer[from].lerp(outer[1 - from], left / self.length(at).max(1e-9));
            (
                at,
                point,
                Ray { point: point.xz(), heading: (outer[1] - outer[0]).xz().normalize_or_zero() },
            )
        };
        let (first, start, start_ray) = walk(feature.before, count - 1, 1);
        let (last, end, end_ray) = walk(feature.after, 1, 0);
        let later =
            (first + 1..=first + (last + count - first) % count).map(|at| self.side(at).outer[0]);
        let points = [start].into_iter().chain(later).chain([end]).collect();
        Span { first, points, rays: [start_ray, end_ray] }
    }

    /// For each side, the radius of the largest turning circle that leaves room for its neck.
    fn circles_within(&self, feature: &Feature, span: &Span) -> [f64; 2] {
        let centre = self.side(feature.before).inner[1].xz();
        let neck_centres = span.rays.map(|ray| ray.point + ray.heading.perp() * NECK_RADIUS);
        neck_centres.map(|neck| neck.distance(centre) - NECK_RADIUS)
    }

    fn curve(&self, feature: &Feature, span: &Span) -> Option<Vec<DVec3>> {
        let Some(wanted) = feature.circle else {
            let arc = arc_between(span.rays, PIECE_TURN)?;
            let step = length(&flattened(&span.points)) / (arc.len() - 1) as f64;
            let lifted =
                |(at, &point)| at_height(point, height_after(&span.points, step * at as f64));
            return Some(arc.iter().enumerate().map(lifted).collect());
        };
        let centre = self.side(feature.before).inner[1].xz();
        let radius = self.circles_within(feature, span).into_iter().fold(wanted, f64::min);
        let circle = loop_round(centre, radius, span.rays, PIECE_TURN)?;
        Some(
            circle
                .into_iter()
                .map(|point| at_height(point, height_beside(&span.points, point)))
                .collect(),
        )
    }
}

/// The height of a path so far along it.
fn height_after(path: &[DVec3], mut distance: f64) -> f64 {
    for [from, to] in path.array_windows() {
        let length = from.xz().distance(to.xz());
        if distance < length {
            return from.lerp(*to, distance / length).y;
        }
        distance -= length;
    }
    path[path.len() - 1].y
}

/// The height of a path where it is nearest to a point.
fn height_beside(path: &[DVec3], point: DVec2) -> f64 {
    let nearest = path
        .array_windows()
        .map(|[from, to]| from.lerp(*to, nearest_share(point, from.xz(), to.xz())));
    let distance = |found: &DVec3| found.xz().distance_squared(point);
    nearest.min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(path[0].y, |found| found.y)
}
