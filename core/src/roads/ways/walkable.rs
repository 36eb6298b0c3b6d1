//! The ground that people may walk on, in squares that an engine can bake into navigation meshes.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Ways;
use crate::geometry::plane::at_height;

// In metres.
/// How far outside its square a baker needs the ground, so as not to shrink it at the border.
const MARGIN: f64 = 2.0;
/// Each strip runs on past its ends, which closes the wedge at a bend.
const OVERLAP: f64 = 0.3;
/// A baker cuts across the corner between a crossing and a pavement, so this is left off each side.
const SIDE_MARGIN: f64 = 0.5;
/// A baker may break a strip that is narrowed further.
const NARROWEST: f64 = 1.6;
/// From a border to each end of a link across it.
const LINK_REACH: f64 = 0.2;

/// The footways in one square.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WalkableSquare {
    /// Its corner of least x and z, at height 0. The other points are measured from here.
    pub corner: DVec3,
    /// Its side.
    pub side: f64,
    /// The ground, to 2 m beyond the square. The triangles face up, and overlap.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// Where a footway crosses its borders of least x and z: a point inside it, and one outside.
    pub links: Vec<[[f32; 3]; 2]>,
}

impl Ways {
    /// The squares of a lattice with this side that have footways. In a tile, ask only for those `within`
    /// the tile's corners.
    pub fn walkable_squares(
        &self,
        side: f64,
        within: Option<[[f64; 2]; 2]>,
    ) -> Vec<WalkableSquare> {
        let mut squares = BTreeMap::new();
        let is_wanted = |corner: DVec2| {
            let middle = corner + side / 2.0;
            within.is_none_or(|[min, max]| middle == middle.clamp(min.into(), max.into()))
        };
        for way in self.footways().iter().step_by(2).chain(&self.fringe) {
            let width = (way.width - 2.0 * SIDE_MARGIN).max(way.width.min(NARROWEST));
            for &[from, to] in way.points.array_windows() {
                let reach = MARGIN + way.width;
                let [first, last] = [from.min(to).xz() - reach, from.max(to).xz() + reach]
                    .map(|corner| (corner / side).floor().as_ivec2());
                for cell in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| [x, z]))
                {
                    let corner = DVec2::from(cell.map(f64::from)) * side;
                    if is_wanted(corner) {
                        let empty = || WalkableSquare {
                            corner: at_height(corner, 0.0),
                            side,
                            ..Default::default()
                        };
                        squares.entry(cell).or_insert_with(empty).add([from, to], width);
                    }
                }
            }
        }
        squares.into_values().collect()
    }
}

impl WalkableSquare {
    fn add(&mut self, ends: [DVec3; 2], width: f64) {
        let [from, to] = ends.map(|end| end - self.corner);
        let heading = (to - from).normalize_or_zero();
        let aside = at_height(heading.xz().normalize_or_zero().perp() * width / 2.0, 0.0);
        let [start, end] = [from - heading * OVERLAP, to + heading * OVERLAP];
        let [a, b, c, d] = [start - aside, start + aside, end + aside, end - aside]
            .map(|point| point.as_vec3().to_array());
        self.triangles.extend([[a, b, c], [a, c, d]]);
        for (axis, other) in [(0, 2), (2, 0)] {
            let point = from.lerp(to, from[axis] / (from[axis] - to[axis]));
            if (from[axis] < 0.0) != (to[axis] < 0.0) && (0.0..self.side).contains(&point[other]) {
                let link = [LINK_REACH, -LINK_REACH].map(|reach| point + DVec3::AXES[axis] * reach);
                self.links.push(link.map(|end| end.as_vec3().to_array()));
            }
        }
    }
}
