//! Finds the cells whose highest floor is one plane, or two that meet at a crease.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::SAME_HEIGHT;
use super::candidates::{Candidate, Cover, is_same_plane};
use super::face::{Face, MAX_COVERING_FACES, Square};
use super::pieces::Kind;
use crate::ground::cache::{Fold, Patch, Plane};

/// The most that packing may move a height, in metres.
const PACKING_ERROR: f64 = 0.0006;
/// The planes are picked this share of a cell inside its corners.
const CORNER_INSET: f64 = 0.01;
/// A cell with more faces than this near its top is not simple.
const MAX_FACES: usize = 24;
const LEAST_FINE_TOPS: usize = 6;

/// The highest floor in a cell, if it is simple and lies between the two heights.
pub fn simple_top(candidates: &[Candidate], cell: &Square, heights: [f64; 2]) -> Option<Patch> {
    pack(&top_fold(candidates, cell)?, cell, heights)
}

/// The same for each of a cell's 4 × 4 squares, row by row. `None` if too few are simple to be worth
/// their memory.
pub fn fine_tops(
    candidates: &[Candidate],
    cell: &Square,
    heights: [f64; 2],
) -> Option<[Patch; 16]> {
    let mut patches = [Patch::NONE; 16];
    let [mut in_quarter, mut in_square] = [Vec::new(), Vec::new()];
    for outer in 0..4 {
        let quarter = cell.quarter(outer);
        narrow(candidates, &quarter, &mut in_quarter);
        let shared = top_fold(&in_quarter, &quarter);
        for inner in 0..4 {
            let square = quarter.quarter(inner);
            let fold = shared.or_else(|| {
                narrow(&in_quarter, &square, &mut in_square);
                top_fold(&in_square, &square)
            });
            let row = outer / 2 * 2 + inner / 2;
            let column = outer % 2 * 2 + inner % 2;
            patches[4 * row + column] =
                fold.and_then(|fold| pack(&fold, &square, heights)).unwrap_or(Patch::NONE);
        }
    }
    (patches.iter().filter(|patch| patch.is_some()).count() >= LEAST_FINE_TOPS).then_some(patches)
}

/// Leaves in `inner` the candidates that reach a square, from the highest down.
fn narrow<'a>(candidates: &[Candidate<'a>], square: &Square, inner: &mut Vec<Candidate<'a>>) {
    inner.clear();
    inner.extend(candidates.iter().filter_map(|candidate| candidate.within(square)));
    inner.sort_unstable_by(|a, b| b.high.total_cmp(&a.high));
}

fn top_fold(candidates: &[Candidate], cell: &Square) -> Option<Fold> {
    match candidates {
        [first, others @ ..] if first.cover == Cover::Whole && is_over(first, others) => {
            Some(Fold::flat(first.face()?.height))
        }
        _ => fold_over(candidates, cell),
    }
}

fn pack(fold: &Fold, cell: &Square, [bottom, top]: [f64; 2]) -> Option<Patch> {
    let ranges = fold.planes.map(|plane| cell.range_of(&plane));
    if !ranges.as_flattened().iter().all(|y| (bottom..=top).contains(y)) {
        return None;
    }
    let in_cell = |plane: Plane| Plane {
        at_origin: plane.at(cell.centre - cell.half_side),
        rise: plane.rise * 2.0 * cell.half_side,
    };
    Patch::pack(&Fold { planes: fold.planes.map(in_cell), ..*fold }, PACKING_ERROR)
}

fn is_over(first: &Candidate, others: &[Candidate]) -> bool {
    others.first().is_none_or(|next| next.high <= first.low + SAME_HEIGHT)
}

fn fold_over(candidates: &[Candidate], cell: &Square) -> Option<Fold> {
    let mut faces = ArrayVec::<Face, MAX_FACES>::new();
    // Something covers the cell at or above this height, so what is lower does not count.
    let mut covered_at = f64::NEG_INFINITY;
    // The greatest height of what cannot be compared face by face.
    let mut others_reach = f64::NEG_INFINITY;
    for candidate in candidates {
        if candidate.high < covered_at {
            break;
        }
        match &candidate.piece.kind {
            Kind::Face(face) if candidate.cover == Cover::Whole => {
                faces.try_push(Face::endless(face.height)).ok()?;
                covered_at = covered_at.max(candidate.low);
            }
            Kind::Face(face) => faces.try_push(*face).ok()?,
            Kind::Window { window, .. } if let Some(both) = window.faces_over(cell) => {
                faces.try_extend_from_slice(&both).ok()?;
                covered_at = covered_at.max(candidate.low);
            }
            _ => others_reach = others_reach.max(candidate.high),
        }
    }
    let fold = fold_at_corners(&faces, cell)?;
    let is_clear = fold.planes.iter().all(|plane| others_reach < cell.range_of(plane)[0]);
    (is_clear && is_top(&fold, &faces, cell)).then_some(fold)
}

/// The fold of the highest planes at the corners, if there are at most two.
fn fold_at_corners(faces: &[Face], cell: &Square) -> Option<Fold> {
    let mut found = ArrayVec::<(Plane, DVec2), 2>::new();
    for corner in cell.shrunk(CORNER_INSET * cell.half_side).corners() {
        let here = faces.iter().filter(|face| face.holds(corner, 0.0)).map(|face| face.height);
        let highest = here.max_by(|a, b| a.at(corner).total_cmp(&b.at(corner)))?;
        if !found.iter().any(|(plane, _)| is_same_plane(plane, &highest, cell)) {
            found.try_push((highest, corner)).ok()?;
        }
    }
    Some(match found[..] {
        [(first, _), (second, _)] => {
            // A corner may lie on the crease, so the middle of each plane's faces tells more.
            let lead = |plane: &Plane, other: &Plane| {
                let own = faces.iter().filter(|face| is_same_plane(&face.height, plane, cell));
                let corners = own.flat_map(|face| face.outline_in(cell).0);
                corners.map(|corner| plane.at(corner) - other.at(corner)).sum::<f64>()
            };
            let valley = lead(&first, &second) + lead(&second, &first) >= 0.0;
            Fold { planes: [first, second], valley }
        }
        _ => Fold::flat(found[0].0),
    })
}

/// Whether no face rises over the fold, and those that lie on it cover the cell.
fn is_top(fold: &Fold, faces: &[Face], cell: &Square) -> bool {
    let mut on_fold = ArrayVec::<_, MAX_COVERING_FACES>::new();
    for face in faces {
        let outline = face.outline_in(cell).0;
        let [first, second] = fold.planes.map(|plane| {
            let above = face.height.minus(&plane);
            crate::geometry::plane::range(outline.iter().map(|&corner| above.at(corner)))
        });
        let is_under = [first, second].map(|[_, greatest]| greatest <= SAME_HEIGHT);
        let is_over = [first, second].map(|[least, _]| least >= -SAME_HEIGHT);
        // A valley is the higher of its planes, and a ridge the lower.
        let (stays_under, reaches) = match fold.valley {
            true => (is_under.contains(&true), !is_over.contains(&false)),
            false => (!is_under.contains(&false), is_over.contains(&true)),
        };
        if !stays_under {
            return false;
        }
        if reaches {
            // Leaving a face out can only make the cell seem bare.
            _ = on_fold.try_push(face);
        }
    }
    cell.is_covered_by(&on_fold)
}
