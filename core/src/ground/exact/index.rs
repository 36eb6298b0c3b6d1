//! Sorts a tile's pieces into a list for each part of each cell.

use std::sync::atomic::AtomicU64;

use glam::{DVec2, DVec3};

use super::candidates::{Candidate, simplify};
use super::face::Square;
use super::floors::{Entry, Floors, HAS_FINE_TOPS, MAX_WORDS, link, write_record};
use super::frame::Frame;
use super::pieces::{Kind, Piece, Pieces, WHOLE_TILE};
use super::top::{fine_tops, simple_top};
use crate::geometry::{Area, Shape};
use crate::ground::Surface;
use crate::ground::cache::{Location, Patch, Tile, paired};

/// A square with no more partial pieces than this is not split.
const FEW_PIECES: usize = 2;
/// A cell with more pieces than this has no simple squares to speak of.
const MAX_FOR_FINE_TOPS: usize = 64;
const MAX_HALVINGS: u32 = 6;
/// The most times that a tile's pieces may lie in its cells: each is compared with the others there.
const MAX_CANDIDATES: usize = 1 << 22;
/// The side of the tile in which a single point is looked up, in metres.
const POINT_TILE_SIDE: f64 = 1.0 / 64.0;

/// Indexes the floors between two heights. `None` if they are too many for one tile.
pub fn index(pieces: &Pieces, cells: usize, heights: [f64; 2]) -> Option<Tile> {
    if pieces.overflows() {
        return None;
    }
    let mut writer = Writer::new(pieces.all.len());
    let mut patches = Vec::with_capacity(cells * cells);
    let mut links = Vec::with_capacity(cells * cells);
    let is_one_heightmap = matches!(pieces.all[..], [Piece { kind: Kind::Window { .. }, .. }]);
    for (number, mut candidates) in by_cell(&pieces.all, cells, heights)?.into_iter().enumerate() {
        let cell = cell_square(number % cells, number / cells, cells);
        simplify(&mut candidates, &cell);
        let top = simple_top(&candidates, &cell, heights);
        let may_be_fine = top.is_none() && (1..=MAX_FOR_FINE_TOPS).contains(&candidates.len());
        let fine = may_be_fine.then(|| fine_tops(&candidates, &cell, heights)).flatten();
        patches.push(top.unwrap_or(Patch::NONE));
        if is_one_heightmap {
            // There is nothing to sort it among, so every cell shares one list.
            candidates = vec![Candidate::new(&pieces.all[0], 0)];
        }
        links.push(writer.write_cell(&candidates, &cell, fine)?);
    }
    Some(Tile { patches, links, words: writer.words })
}

/// A tile in which every query casts.
pub fn unreadable_tile(frame: Frame, cells: usize, heights: [f64; 2]) -> Option<Tile> {
    let Area { min_x, min_z, max_x, max_z } = frame.area();
    let corners = [DVec3::new(min_x, heights[0], min_z), DVec3::new(max_x, heights[1], max_z)];
    let mut pieces = Pieces::new(frame);
    pieces.add(&Shape::unreadable(0, corners), false);
    index(&pieces, cells, heights)
}

/// Every floor over and under a point, from the highest down, and the number of shapes and triangles
/// looked at. `shapes_over` gives the shapes over an area. Heights are most precise near the point's.
pub(crate) fn floors_at<'a, I: IntoIterator<Item = &'a Shape>>(
    point: DVec3,
    shapes_over: impl FnOnce(&Area) -> I,
) -> Option<(Vec<Surface>, usize)> {
    let frame = Frame { origin: point, side: POINT_TILE_SIDE };
    let mut pieces = Pieces::new(frame);
    shapes_over(&frame.area()).into_iter().for_each(|shape| pieces.add(shape, false));
    if pieces.overflows() {
        return None;
    }
    // Not simplified, so that floors at one height are all found.
    let all = pieces.all.iter().enumerate().map(|(number, piece)| Candidate::new(piece, number));
    let candidates = Vec::from_iter(all.filter_map(|candidate| candidate.within(&WHOLE_TILE)));
    let mut writer = Writer::new(pieces.all.len());
    let list = writer.write_list(&candidates)?;
    let link = writer.write_table(&[list], 0)?;
    let words = Vec::from_iter(writer.words.into_iter().map(AtomicU64::new));
    let found = Floors::at(&words, link, &Location::FIRST_CORNER)?.all(frame.side);
    let mut floors = Vec::from_iter(found.map(|floor| Surface { y: floor.y + point.y, ..floor }));
    floors.sort_by(|a, b| b.y.total_cmp(&a.y));
    Some((floors, pieces.work))
}

fn cell_square(column: usize, row: usize, cells: usize) -> Square {
    let side = 1.0 / cells as f64;
    Square { centre: (DVec2::new(column as f64, row as f64) + 0.5) * side, half_side: side / 2.0 }
}

fn by_cell(
    pieces: &[Piece],
    cells: usize,
    [bottom, top]: [f64; 2],
) -> Option<Vec<Vec<Candidate<'_>>>> {
    let mut lists = vec![Vec::new(); cells * cells];
    let mut count = 0;
    for (number, piece) in pieces.iter().enumerate() {
        let candidate = Candidate::new(piece, number);
        let cell_at =
            |at: DVec2| (at * cells as f64).to_array().map(|at| (at as usize).min(cells - 1));
        let [first, last] = piece.corners.map(cell_at);
        for row in first[1]..=last[1] {
            for column in first[0]..=last[0] {
                let here = candidate.within(&cell_square(column, row, cells));
                let here = here.filter(|here| here.high >= bottom && here.low <= top);
                count += usize::from(here.is_some());
                lists[row * cells + column].extend(here);
            }
        }
        if count > MAX_CANDIDATES {
            return None;
        }
    }
    Some(lists)
}

/// A square of a cell that is not split further.
struct Leaf {
    column: usize,
    row: usize,
    halvings: u32,
}

struct Writer {
    words: Vec<u64>,
    /// Where each piece's record is, once a list has needed it.
    records: Vec<Option<u32>>,
    entries: Vec<u64>,
    /// Neighbouring squares often hold the same, so the last list and table are offered again.
    last_list: usize,
    last_table: Option<(u32, u32)>,
}

impl Writer {
    fn new(pieces: usize) -> Self {
        // The first two words read as no patch, for the cells that have none.
        let words = vec![0, 0, Entry::END.0];
        Self {
            words,
            records: vec![None; pieces],
            entries: Vec::new(),
            last_list: 2,
            last_table: None,
        }
    }

    fn write_cell(
        &mut self,
        candidates: &[Candidate],
        cell: &Square,
        fine: Option<[Patch; 16]>,
    ) -> Option<u32> {
        // About one square for each piece, so that memory follows the number of pieces.
        let most_halvings = (partial(candidates).max(1).ilog2().div_ceil(2)).min(MAX_HALVINGS);
        let mut leaves = Vec::new();
        let whole = Leaf { column: 0, row: 0, halvings: 0 };
        self.split(candidates, cell, whole, most_halvings, &mut leaves)?;

        let halvings = leaves.iter().map(|(leaf, _)| leaf.halvings).max()?;
        let mut table = vec![0; 1 << (2 * halvings)];
        for (leaf, list) in leaves {
            let side = 1 << (halvings - leaf.halvings);
            for row in leaf.row * side..(leaf.row + 1) * side {
                table[(row << halvings) + leaf.column * side..][..side].fill(list);
            }
        }
        let Some(fine) = fine else { return self.write_table(&table, halvings) };
        // They lie just before a table, which no other cell may share.
        self.last_table = None;
        self.words.extend(bytemuck::cast::<_, [u64; 32]>(fine.map(|patch| patch.0)));
        Some(self.write_table(&table, halvings)? | HAS_FINE_TOPS)
    }

    fn split(
        &mut self,
        candidates: &[Candidate],
        square: &Square,
        leaf: Leaf,
        most_halvings: u32,
        leaves: &mut Vec<(Leaf, u32)>,
    ) -> Option<()> {
        // Long thin pieces stay in every list however it is split, so splitting stops at half full.
        let has_room = self.words.len() < MAX_WORDS / 2;
        if partial(candidates) <= FEW_PIECES || leaf.halvings == most_halvings || !has_room {
            leaves.push((leaf, self.write_list(candidates)?));
            return Some(());
        }
        let mut inner = Vec::with_capacity(candidates.len());
        for index in 0..4 {
            let quarter = square.quarter(index);
            inner.clear();
            inner.extend(candidates.iter().filter_map(|candidate| candidate.within(&quarter)));
            simplify(&mut inner, &quarter);
            let place = Leaf {
                column: 2 * leaf.column + index % 2,
                row: 2 * leaf.row + index / 2,
                halvings: leaf.halvings + 1,
            };
            self.split(&inner, &quarter, place, most_halvings, leaves)?;
        }
        Some(())
    }

    fn write_list(&mut self, candidates: &[Candidate]) -> Option<u32> {
        self.entries.clear();
        for candidate in candidates {
            let record = *self.records[candidate.number as usize].get_or_insert_with(|| {
                let record = self.words.len() as u32;
                write_record(candidate.piece, &mut self.words);
                record
            });
            self.entries.push(Entry::new(candidate, record).0);
        }
        self.entries.push(Entry::END.0);
        if !self.words[self.last_list..].starts_with(&self.entries) {
            self.last_list = self.words.len();
            self.words.extend(&self.entries);
        }
        (self.words.len() < MAX_WORDS).then_some(self.last_list as u32)
    }

    fn write_table(&mut self, lists: &[u32], halvings: u32) -> Option<u32> {
        if let Some((list, link)) = self.last_table
            && lists == [list]
        {
            return Some(link);
        }
        let link = link(self.words.len(), halvings);
        self.words.extend(paired(lists.iter().copied()));
        self.last_table = (halvings == 0).then_some((lists[0], link));
        (self.words.len() < MAX_WORDS).then_some(link)
    }
}

fn partial(candidates: &[Candidate]) -> usize {
    candidates.iter().filter(|candidate| candidate.gains_by_splitting()).count()
}
