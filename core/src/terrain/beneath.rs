//! Another grid that nowhere rises above a heightfield.
//!
//! A grid that misses the field's samples bridges its creases, and so can come up through a road that lies
//! in one. Both surfaces are flat between their edges, so the worst of a bridge is where two edges cross.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Heightfield;
use crate::InvalidValue;

/// The new grid's edges lie where a point's product with one of these is a whole number.
const EDGE_NORMALS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::ONE, DVec2::new(1.0, -1.0)];

struct Cells {
    columns: usize,
    rows: usize,
    heights: Vec<f32>,
    /// How far each sample must go down.
    excess: Vec<f32>,
}

impl Heightfield {
    /// Like [`resample`](Self::resample), but samples beside a crease are lowered until no triangle of the
    /// new grid is above the field, along whichever diagonal an engine splits its cells.
    pub fn resample_beneath(&self, columns: usize, rows: usize) -> Result<Vec<f32>, InvalidValue> {
        let heights = self.resample(columns, rows)?;
        let mut grid = Cells { columns, rows, excess: vec![0.0; heights.len()], heights };
        let cells = |columns: usize, rows: usize| DVec2::new(columns as f64, rows as f64) - 1.0;
        let scale = cells(columns, rows) / cells(self.columns, self.rows());
        // In the new grid's cells, with the height as z.
        let corner = |index: usize| {
            let place = DVec2::new((index % self.columns) as f64, (index / self.columns) as f64);
            (place * scale).extend(self.heights[index].into())
        };
        for row in 0..self.rows() - 1 {
            for column in 0..self.columns - 1 {
                let [a, b, c, d] = self.cell_corners(row * self.columns + column).map(corner);
                for (from, to) in [(a, b), (a, c), (b, c), (b, d), (c, d)] {
                    crossings(from, to).for_each(|point| grid.keep_under(point));
                }
            }
        }
        Ok(grid.heights.iter().zip(grid.excess).map(|(height, excess)| height - excess).collect())
    }
}

/// The ends of an edge, and where it crosses those of the new grid.
fn crossings(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let across = move |normal: DVec2| {
        let [start, end] = [from, to].map(|point| point.xy().dot(normal));
        let lines = start.min(end).floor() as i64 + 1..start.max(end).ceil() as i64;
        lines.map(move |line| from.lerp(to, (line as f64 - start) / (end - start)))
    };
    EDGE_NORMALS.into_iter().flat_map(across).chain([from, to])
}

impl Cells {
    fn keep_under(&mut self, point: DVec3) {
        let column = (point.x as usize).min(self.columns - 2);
        let row = (point.y as usize).min(self.rows - 2);
        let u = point.x - column as f64;
        let v = point.y - row as f64;
        let corners =
            [0, 1, self.columns, self.columns + 1].map(|step| row * self.columns + column + step);
        let [a, b, c, d] = corners.map(|corner| f64::from(self.heights[corner]));
        // The two ways of splitting the cell differ in the weight of its twist.
        let plane = a + (b - a) * u + (c - a) * v;
        let twist = a - b - c + d;
        let highest = plane + (twist * u.min(v)).max(twist * (u + v - 1.0).max(0.0));
        for corner in corners {
            self.excess[corner] = self.excess[corner].max((highest - point.z) as f32);
        }
    }
}
