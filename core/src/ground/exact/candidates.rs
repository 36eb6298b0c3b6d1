//! Which pieces can be a floor in one square, with those that add nothing taken out.

use super::face::{Face, MAX_COVERING_FACES, Square};
use super::pieces::{Kind, Piece};
use super::{RIM, SAME_HEIGHT};
use crate::ground::cache::Plane;

/// Comparing faces takes time in the square of their number, so a longer list is only split.
const MAX_COMPARED: usize = 64;

/// A face that reaches no further than this into a square only touches it.
const TOUCH: f64 = 3.0 * RIM;

/// A piece, as it is within one square.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub piece: &'a Piece,
    /// The piece's place among the tile's.
    pub number: u32,
    pub low: f64,
    pub high: f64,
    pub cover: Cover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// A face's plane is a floor in all of the square, even past the face's own edges.
    Whole,
    Part,
    /// A face meets only the square's border.
    Border,
}

impl<'a> Candidate<'a> {
    pub fn new(piece: &'a Piece, number: usize) -> Self {
        let [low, high] = piece.height_range;
        Self { piece, number: number as u32, low, high, cover: Cover::Part }
    }

    pub fn face(&self) -> Option<&'a Face> {
        if let Kind::Face(face) = &self.piece.kind { Some(face) } else { None }
    }

    /// Whether a smaller square could be without it, or have it whole.
    pub fn gains_by_splitting(&self) -> bool {
        self.cover == Cover::Part && !matches!(self.piece.kind, Kind::Window { .. })
    }

    /// The same piece within a smaller square, if it reaches there.
    pub fn within(&self, square: &Square) -> Option<Self> {
        if self.cover != Cover::Whole && !square.touches(self.piece.corners) {
            return None;
        }
        let (cover, [low, high]) = match &self.piece.kind {
            Kind::Face(face) => (self.cover_of(face, square)?, square.range_of(&face.height)),
            Kind::Window { window, .. } => (Cover::Part, window.range_in(square)?),
            Kind::Round(_) | Kind::Unreadable => return Some(*self),
        };
        Some(match cover {
            Cover::Whole => Self { cover, low, high, ..*self },
            _ => Self { cover, low: low.max(self.low), high: high.min(self.high), ..*self },
        })
    }

    fn cover_of(&self, face: &Face, square: &Square) -> Option<Cover> {
        if self.cover == Cover::Whole {
            return Some(Cover::Whole);
        }
        let depths = face.edges.map(|edge| square.range_of(&edge));
        let least = depths.iter().map(|depth| depth[0]).fold(f64::MAX, f64::min);
        let reach = depths.iter().map(|depth| depth[1]).fold(f64::MAX, f64::min);
        if least >= 0.0 {
            Some(Cover::Whole)
        } else if reach > TOUCH && square.shrunk(TOUCH).touches(self.piece.corners) {
            Some(Cover::Part)
        } else {
            (reach >= 0.0).then_some(Cover::Border)
        }
    }
}

/// Joins faces that make one plane across the square, drops those that repeat another, and sorts
/// the rest from the highest down.
pub fn simplify(candidates: &mut Vec<Candidate>, square: &Square) {
    if (2..=MAX_COMPARED).contains(&candidates.len()) {
        join_coplanar(candidates, square);
        let mut at = 0;
        while let Some(candidate) = candidates.get(at) {
            if candidates.iter().any(|other| repeats(candidate, other, square)) {
                candidates.swap_remove(at);
            } else {
                at += 1;
            }
        }
    }
    // Of two at one height, the whole one ends a search sooner.
    let rank = |candidate: &Candidate| (candidate.cover as u8, candidate.number);
    candidates.sort_unstable_by(|a, b| b.high.total_cmp(&a.high).then(rank(a).cmp(&rank(b))));
}

pub fn is_same_plane(first: &Plane, second: &Plane, square: &Square) -> bool {
    let [least, greatest] = square.range_of(&first.minus(second));
    -SAME_HEIGHT <= least && greatest <= SAME_HEIGHT
}

fn join_coplanar(candidates: &mut [Candidate], square: &Square) {
    // One bit for each candidate that has been tried as part of a plane.
    let mut tried = 0u64;
    for at in 0..candidates.len() {
        let first = candidates[at];
        let is_new = first.cover == Cover::Part && tried >> at & 1 == 0;
        let Some(plane) = first.face().filter(|_| is_new).map(|face| face.height) else { continue };
        let mut faces = arrayvec::ArrayVec::<_, MAX_COVERING_FACES>::new();
        for (index, other) in candidates.iter().enumerate().skip(at) {
            if let Some(face) = other.face()
                && other.cover == Cover::Part
                && other.piece.collider == first.piece.collider
                && is_same_plane(&face.height, &plane, square)
            {
                tried |= 1 << index;
                // Leaving a face out can only make the square seem bare.
                _ = faces.try_push(face);
            }
        }
        if faces.len() > 1 && square.is_covered_by(&faces) {
            let [low, high] = square.range_of(&plane);
            candidates[at] = Candidate { cover: Cover::Whole, low, high, ..first };
        }
    }
}

/// Whether `other` is the same floor wherever `candidate` is one.
fn repeats(candidate: &Candidate, other: &Candidate, square: &Square) -> bool {
    let could_hold = other.cover == Cover::Whole
        || other.cover == Cover::Part && candidate.cover == Cover::Border;
    let is_near =
        candidate.low <= other.high + SAME_HEIGHT && other.low <= candidate.high + SAME_HEIGHT;
    if !(could_hold && is_near) || candidate.number == other.number {
        return false;
    }
    let Some((face, holder)) = candidate.face().zip(other.face()) else { return false };
    if candidate.cover != Cover::Border {
        return is_same_plane(&face.height, &holder.height, square);
    }
    // Neighbours in a mesh meet on the border, though their planes differ.
    face.outline_in(square).0.iter().all(|&corner| {
        (other.cover == Cover::Whole || holder.holds(corner, 0.0))
            && (face.height.at(corner) - holder.height.at(corner)).abs() <= SAME_HEIGHT
    })
}
