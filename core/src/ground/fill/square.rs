//! Where a square of ground is sampled.
//!
//! A square is sampled at its corners and at two inner points. Corners are shared with the
//! neighbours and lie a few millimetres off the lattice, where no edge of a grid-built level is.

use glam::{DVec2, IVec2};

/// A position in a tile, in [`CELL`]ths of a cell, so that a shared sample is recognised exactly.
pub type Spot = IVec2;
pub const CELL: i32 = 1 << 14;

/// One in each triangle of either diagonal, and in step with no likely stair or fence.
const INNER: [DVec2; 2] = [DVec2::new(0.293, 0.611), DVec2::new(0.677, 0.431)];
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

#[derive(Clone, Copy, Debug)]
pub struct Square {
    pub corner: Spot,
    pub side: i32,
    /// How far samples lie off the lattice.
    pub inset: IVec2,
}

impl Square {
    pub fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        CORNERS.map(|quarter| Self { corner: self.corner + quarter * side, side, ..self })
    }

    pub fn first_spots(self) -> impl Iterator<Item = Spot> {
        let corners = CORNERS.map(|corner| self.corner + corner * self.side + self.inset);
        INNER.map(|at| self.spot_at(at)).into_iter().chain(corners)
    }

    pub fn holds(&self, spot: Spot) -> bool {
        spot.cmpge(self.corner).all() && spot.cmplt(self.end()).all()
    }

    /// Whether a sample is the square's own, or borrowed from just past its far borders.
    pub fn can_use(&self, spot: Spot) -> bool {
        spot.cmpge(self.corner).all() && spot.cmple(self.end() + self.inset).all()
    }

    /// Whether a sample is clear of the borders, where its normal could be a neighbour's.
    pub fn holds_well(&self, spot: Spot) -> bool {
        (spot - self.corner).min(self.end() - spot).cmpgt(self.inset).all()
    }

    /// The spot on this side of the border that can stand in for a borrowed one.
    pub fn twin(&self, spot: Spot) -> Spot {
        IVec2::select(spot.cmpge(self.end()), self.end() - self.inset, spot)
    }

    /// The square's own spot nearest to a point of the unit square.
    pub fn spot_at(&self, at: DVec2) -> Spot {
        let spot = self.corner + (at * f64::from(self.side)).as_ivec2();
        spot.clamp(self.corner + self.inset, self.end() - self.inset)
    }

    pub fn unit_point(&self, spot: Spot) -> DVec2 {
        (spot - self.corner).as_dvec2() / f64::from(self.side)
    }

    fn end(&self) -> Spot {
        self.corner + self.side
    }
}
