//! Painted lines, stop lines and crossings, as faces that lie just over the road.

use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use super::Paver;
use super::surfaces::MARKING;
use crate::geometry::plane::lattice_crossings;
use crate::model::Chunks;
use crate::roads::layout::{CROSSING_WIDTH, Intersection, Stretch};

// In metres.
const LIFT: f64 = 0.015;
const LINE_WIDTH: f64 = 0.14;
const DASH: f64 = 3.0;
const DASH_PITCH: f64 = 8.0;
/// From the middle of a double line to each of its two, and from a shoulder to the line along it.
const DOUBLE_LINE_OFFSET: f64 = 0.15;
const EDGE_LINE_INSET: f64 = 0.2;
const STOP_LINE_WIDTH: f64 = 0.4;
/// The line that leads up to a stop line is solid for this far.
const APPROACH: f64 = 8.0;
/// A stripe of a crossing and the gap after it, roughly.
const STRIPE_PITCH: f64 = 1.0;
/// A narrower road has no line down its middle.
const LEAST_DIVIDED_WIDTH: f64 = 5.0;

impl Paver<'_> {
    pub(super) fn mark_stretch(&self, stretch: &Stretch, chunks: &mut Chunks) {
        let edge = self.roads.edge_of(stretch.halves[0]);
        let lanes = self.design.lanes(edge);
        let whole = if stretch.is_inner { 0.0..0.0 } else { stretch.span() };
        for between in (1..lanes).filter(|_| edge.width >= LEAST_DIVIDED_WIDTH) {
            let offset = edge.width * (f64::from(between) / f64::from(lanes) - 0.5);
            if 2 * between == lanes && lanes > 2 && !edge.one_way {
                self.paint_line(stretch, &whole, -DOUBLE_LINE_OFFSET, chunks);
                self.paint_line(stretch, &whole, DOUBLE_LINE_OFFSET, chunks);
            } else {
                self.dashes(stretch, &whole)
                    .for_each(|dash| self.paint_line(stretch, &dash, offset, chunks));
            }
        }
        if self.design.is_rural(edge) {
            let offset = edge.width / 2.0 - EDGE_LINE_INSET;
            self.paint_line(stretch, &whole, -offset, chunks);
            return self.paint_line(stretch, &whole, offset, chunks);
        }
        let stripes = (edge.width / STRIPE_PITCH).round().max(1.0);
        for (middle, _) in stretch.crossings() {
            let span = middle - CROSSING_WIDTH / 2.0..middle + CROSSING_WIDTH / 2.0;
            for stripe in (0..stripes as u32).map(f64::from) {
                let offsets =
                    [0.25, 0.75].map(|share| edge.width * ((stripe + share) / stripes - 0.5));
                self.paint(stretch, &span, offsets, chunks);
            }
        }
    }

    /// A stop line crosses the lanes that must wait for lights, or for the priority road.
    pub(super) fn mark_intersection(&self, intersection: &Intersection, chunks: &mut Chunks) {
        for arm in
            intersection.arms.iter().filter(|arm| intersection.has_lights || !arm.has_priority)
        {
            let stretch = &self.layout.stretches[arm.stretch];
            if !self.roads.allows(stretch.leaving(1 - arm.end)) {
                continue;
            }
            let whole = stretch.span();
            let last_metres = |metres: f64| match arm.end {
                0 => whole.start..whole.end.min(whole.start + metres),
                _ => whole.start.max(whole.end - metres)..whole.end,
            };
            let kerb =
                self.design.kept_side() * arm.edge.width * if arm.end == 0 { -0.5 } else { 0.5 };
            let other = if arm.edge.one_way { -kerb } else { 0.0 };
            self.paint(
                stretch,
                &last_metres(STOP_LINE_WIDTH),
                [kerb.min(other), kerb.max(other)],
                chunks,
            );
            if self.design.lanes(&arm.edge) == 2 && arm.edge.width >= LEAST_DIVIDED_WIDTH {
                self.paint_line(stretch, &last_metres(APPROACH), 0.0, chunks);
            }
        }
    }

    fn dashes(&self, stretch: &Stretch, whole: &Range<f64>) -> impl Iterator<Item = Range<f64>> {
        let of_edge = |(&half, &[start, end]): (&usize, &[f64; 2])| {
            let crossings = lattice_crossings(self.roads.ends(half).map(DVec3::xz), DASH_PITCH);
            crossings.map(move |(share, _)| start + (end - start) * share)
        };
        let middles = stretch.halves.iter().zip(stretch.stations.array_windows()).flat_map(of_edge);
        let dashes = middles.map(|middle| middle - DASH / 2.0..middle + DASH / 2.0);
        dashes.filter(|dash| whole.start <= dash.start && dash.end <= whole.end)
    }

    fn paint_line(&self, stretch: &Stretch, span: &Range<f64>, offset: f64, chunks: &mut Chunks) {
        self.paint(stretch, span, [offset - LINE_WIDTH / 2.0, offset + LINE_WIDTH / 2.0], chunks);
    }

    /// Paints between two stations and two offsets.
    fn paint(&self, stretch: &Stretch, span: &Range<f64>, offsets: [f64; 2], chunks: &mut Chunks) {
        if span.is_empty() {
            return;
        }
        // It breaks at every node, where the grade changes.
        let nodes = &stretch.stations[stretch.edge_at(span.start) + 1..=stretch.edge_at(span.end)];
        let mut start = span.start;
        for &end in nodes.iter().chain([&span.end]) {
            let (middle, heading) = stretch.at(start.midpoint(end), self.roads);
            let slope =
                (stretch.at(end, self.roads).0.y - middle.y) / ((end - start) / 2.0).max(1e-6);
            let along = DVec3::new(heading.x, slope, heading.y) * (end - start) / 2.0;
            start = end;
            if !(self.owns)(middle.xz()) {
                continue;
            }
            let [first, second] = offsets.map(|offset| {
                let beside = middle + DVec3::new(-heading.y, 0.0, heading.x) * offset;
                [beside - along, beside + along].map(|point| self.on_surface(point, offset))
            });
            chunks.at(middle.xz()).floor(&MARKING, first, second);
        }
    }

    /// Away from its middle line, a road may be warped by a bend or a corner.
    fn on_surface(&self, point: DVec3, offset: f64) -> DVec3 {
        let warped =
            (offset.abs() > 2.0 * DOUBLE_LINE_OFFSET).then(|| self.layout.height(point.xz()));
        point.with_y(warped.flatten().unwrap_or(point.y) + LIFT)
    }
}
