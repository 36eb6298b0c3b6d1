//! Finds the plane or crease that a square's samples lie on, if there is one.

use glam::{DMat3, DVec2, DVec3};

use crate::ground::cache::{Fold, Plane};

/// A sample of ground, placed in the unit square.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: DVec2,
    pub y: f64,
    /// The rise across the square that its normal gives.
    pub rise: Option<DVec2>,
    /// Away from the border, where a normal could be the neighbour's.
    pub inner: bool,
}

impl Point {
    fn tangent(&self) -> Option<Plane> {
        self.rise.map(|rise| Plane::through(self.at, self.y, rise))
    }

    /// How far `fold` may be from the ground around this point. A normal that disagrees counts as
    /// the height it would add up to before the next sample: that is what tells a kerb from a ramp.
    pub fn error(&self, fold: &Fold, tolerance: f64) -> f64 {
        const REACH: f64 = 0.35;
        let height = fold.at(self.at);
        let Some(rise) = self.rise.filter(|_| self.inner) else { return (self.y - height).abs() };
        let tilt = (fold.planes.iter())
            .filter(|plane| (plane.at(self.at) - height).abs() <= tolerance)
            .map(|plane| (plane.rise - rise).length_squared())
            .fold(f64::INFINITY, f64::min);
        (self.y - height).abs() + REACH * tilt.sqrt()
    }
}

/// A share of the tolerance that is no more than the engine's rounding.
const EXACT: f64 = 0.15;
const MAX_CREASES_TRIED: usize = 6;

/// The fold that every point lies on. Exact surfaces are tried before an approximation.
pub fn fit(points: &[Point], tolerance: f64) -> Option<Fold> {
    let within =
        |limit: f64| move |fold: &Fold| points.iter().all(|p| p.error(fold, tolerance) <= limit);
    let inner_first =
        || points.iter().filter(|p| p.inner).chain(points.iter().filter(|p| !p.inner));

    if let Some(plane) = inner_first().find_map(Point::tangent) {
        let flat = Fold::flat(plane);
        if within(EXACT * tolerance)(&flat) {
            return Some(flat);
        }
        let crease = inner_first()
            .filter(|point| point.error(&flat, tolerance) > EXACT * tolerance)
            .filter_map(|point| {
                let valley = point.y > plane.at(point.at);
                Some(Fold { planes: [plane, point.tangent()?], valley })
            })
            .take(MAX_CREASES_TRIED)
            .find(within(tolerance));
        if crease.is_some() {
            return crease;
        }
    }
    split_along_a_diagonal(points, EXACT * tolerance)
        .or_else(|| least_squares(points).map(Fold::flat).filter(within(tolerance)))
}

/// A heightmap's two triangles, from heights alone, for hosts whose normals are smoothed or missing.
fn split_along_a_diagonal(points: &[Point], limit: f64) -> Option<Fold> {
    let corner = |at: DVec2| points.iter().find(|point| point.at.distance_squared(at) < 1e-3);
    let [a, b, c, d] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(corner);
    let (a, b, c, d) = (a?, b?, c?, d?);
    [[a, b, c, d], [b, c, d, a]].into_iter().find_map(|[start, left, end, right]| {
        let planes =
            [least_squares(&[*start, *left, *end])?, least_squares(&[*start, *right, *end])?];
        let fold = Fold { planes, valley: right.y > planes[0].at(right.at) };
        points.iter().all(|point| (point.y - fold.at(point.at)).abs() <= limit).then_some(fold)
    })
}

fn least_squares(points: &[Point]) -> Option<Plane> {
    let (mut moments, mut heights) = (DMat3::ZERO, DVec3::ZERO);
    for point in points {
        let row = point.at.extend(1.0);
        moments += DMat3::from_cols(row * row.x, row * row.y, row);
        heights += row * point.y;
    }
    (moments.determinant().abs() > 1e-6).then(|| {
        let solution = moments.inverse() * heights;
        Plane { at_origin: solution.z, rise: solution.truncate() }
    })
}

/// Points that prove a crease lies where its planes meet, and is no step or bevel: one at each end,
/// on opposite sides, as near as the planes can be told apart. An end that a sample sits on needs none.
pub fn crease_checks(fold: &Fold, points: &[Point], tolerance: f64) -> Vec<DVec2> {
    let [first, second] = fold.planes;
    let gap =
        Plane { at_origin: second.at_origin - first.at_origin, rise: second.rise - first.rise };
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO];
    let mut checks = Vec::new();
    for side in corners.windows(2) {
        let (from, to) = (gap.at(side[0]), gap.at(side[1]));
        if (from > 0.0) == (to > 0.0) {
            continue;
        }
        let along =
            |level: f64| side[0].lerp(side[1], ((level - from) / (to - from)).clamp(0.0, 1.0));
        if !points.iter().any(|point| point.at.distance_squared(along(0.0)) < 1e-3) {
            // The walk round the square crosses the crease once each way, so the sides alternate.
            checks.push(along(1.5 * tolerance.copysign(to)));
        }
    }
    checks
}
