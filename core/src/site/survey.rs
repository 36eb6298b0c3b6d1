//! What a landform reports about itself, measured once so that no foreground has a second answer.

use glam::DVec2;

use crate::geometry::plane::{resampled, smooth};
use crate::terrain::Heightfield;

/// Points along each side of the lattice that is measured.
const LATTICE: usize = 49;

#[derive(Clone, Debug)]
pub(super) struct LandFeatures {
    pub centre: DVec2,
    /// Half the width and depth.
    pub half: DVec2,
    /// The shorter side.
    pub size: f64,
    /// Tops, from the highest down, well apart and clear of the rim.
    pub peaks: Vec<DVec2>,
    /// Hollows, from the lowest up, likewise.
    pub hollows: Vec<DVec2>,
    /// The lowest way from the near side to the far one.
    pub floor: Vec<DVec2>,
    /// The height to level the middle of the site to.
    pub level: f64,
    sorted_heights: Vec<f64>,
}

impl LandFeatures {
    pub(super) fn of(terrain: &Heightfield) -> Self {
        let [min, max] = terrain.corners();
        let centre = min.midpoint(max);
        let half = (max - min) / 2.0;
        let size = 2.0 * half.min_element();
        let place = |at: usize| {
            min + (max - min) * DVec2::new((at % LATTICE) as f64, (at / LATTICE) as f64)
                / (LATTICE - 1) as f64
        };
        let lattice: Vec<_> =
            (0..LATTICE * LATTICE).map(place).map(|at| (at, terrain.height_near(at))).collect();
        let mut rising = lattice.clone();
        rising.sort_by(|a, b| a.1.total_cmp(&b.1));

        let inner = half - (0.12 * size).max(12.0).min(0.3 * size);
        let inland = || {
            rising.iter().map(|each| each.0).filter(|&at| (at - centre).abs().cmple(inner).all())
        };
        let apart = (0.2 * size).clamp(24.0, 90.0);
        let middle: Vec<_> =
            rising.iter().filter(|each| each.0.distance(centre) <= 0.3 * size).collect();
        Self {
            centre,
            half,
            size,
            peaks: spread(inland().rev(), apart),
            hollows: spread(inland(), apart),
            floor: lowest_way(&lattice),
            level: middle.get(middle.len() / 2).map_or(0.0, |each| each.1),
            sorted_heights: rising.iter().map(|each| each.1).collect(),
        }
    }

    /// The height that this share of the ground lies under.
    pub(super) fn height_over(&self, share: f64) -> f64 {
        self.sorted_heights[(share * (self.sorted_heights.len() - 1) as f64) as usize]
    }

    pub(super) fn area(&self) -> f64 {
        4.0 * self.half.x * self.half.y
    }

    /// The nearest point that is `margin` inside the rim.
    pub(super) fn inside(&self, point: DVec2, margin: f64) -> DVec2 {
        let room = (self.half - margin).max(DVec2::ZERO);
        point.clamp(self.centre - room, self.centre + room)
    }
}

/// Takes points in order, skipping those too near one already taken.
fn spread(points: impl Iterator<Item = DVec2>, apart: f64) -> Vec<DVec2> {
    let mut taken = Vec::<DVec2>::new();
    for point in points {
        if taken.iter().all(|other| other.distance(point) >= apart) {
            taken.push(point);
        }
    }
    taken
}

fn lowest_way(lattice: &[(DVec2, f64)]) -> Vec<DVec2> {
    let inner = 7..LATTICE - 7;
    let around = |column: usize| (column - 1).max(inner.start)..(column + 2).min(inner.end);
    let mut costs = vec![0.0; lattice.len()];
    for row in (0..lattice.len()).step_by(LATTICE) {
        for column in inner.clone() {
            let before = row.checked_sub(LATTICE).map_or(0.0, |above| {
                around(column).map(|from| costs[above + from]).fold(f64::MAX, f64::min)
            });
            // Counting the ground to each side keeps the way to the middle of a level floor.
            let across =
                (-4..=4_isize).map(|side| lattice[(row + column).wrapping_add_signed(side)].1);
            costs[row + column] = before + across.sum::<f64>();
        }
    }
    let mut way = Vec::new();
    let mut columns = inner.clone();
    for row in (0..lattice.len()).step_by(LATTICE).rev() {
        let best =
            columns.min_by(|a, b| costs[row + a].total_cmp(&costs[row + b])).unwrap_or(inner.start);
        way.push(lattice[row + best].0);
        columns = around(best);
    }
    way.reverse();
    smooth(&mut way, 12);
    resampled(&way, 2.0)
}
