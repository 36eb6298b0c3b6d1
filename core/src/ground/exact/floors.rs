//! The words that hold a tile's floors, and the search of them.
//!
//! Each cell links to a table of 1, 4, 16 or more squares, and each square to a list of entries from
//! the highest down. An entry names the record of one piece, which starts with its collider's id.
//!
//! A cell whose top is not simple may have a patch for each of its 4 × 4 squares, just before its table.
//!
//! The words may be reused while a reader is in them. The directory then voids what it read, so it is
//! enough that no value here can make it panic or run on for ever.

use std::sync::atomic::AtomicU64;

use glam::{DVec3, Vec2, Vec4, Vec4Swizzles};

use super::candidates::{Candidate, Cover};
use super::pieces::{Kind, Piece};
use super::round::PlacedRound;
use super::window::Window;
use crate::ground::Surface;
use crate::ground::cache::{Location, Offset, Patch, Reading, load, load_half};

/// Links and entries have 24 bits for a place in the words.
pub const MAX_WORDS: usize = 1 << 24;

/// Given terrain ranks this much lower than it is, in metres, so that its own collider wins.
const YIELD: f32 = 1.0 / 512.0;

const FACE: u32 = 0;
/// A face whose edges need no test in this square.
const PLANE: u32 = 1;
const WINDOW: u32 = 2;
const YIELDING_WINDOW: u32 = 3;
const ROUND: u32 = 4;
const UNREADABLE: u32 = 5;

/// An entry's five bits of depth count powers of two up from this exponent of an `f32`: 2⁻¹⁴ m.
const LEAST_DEPTH_EXPONENT: u32 = 113;

/// From the top bit down: the piece's greatest height in the square as an `f32`, 5 bits that bound
/// its depth below that, 3 bits of kind, and the place of its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(pub u64);

impl Entry {
    /// Ends a list.
    pub const END: Self = Self((f32::NEG_INFINITY.to_bits() as u64) << 32);

    pub fn new(candidate: &Candidate, record: u32) -> Self {
        let kind = match candidate.piece.kind {
            Kind::Face(_) if candidate.cover == Cover::Whole => PLANE,
            Kind::Face(_) => FACE,
            Kind::Window { yields: false, .. } => WINDOW,
            Kind::Window { yields: true, .. } => YIELDING_WINDOW,
            Kind::Round(_) => ROUND,
            Kind::Unreadable => UNREADABLE,
        };
        let high = candidate.high as f32;
        let depth = (high - candidate.low as f32).max(0.0);
        let exponent =
            depth.to_bits().div_ceil(1 << 23).saturating_sub(LEAST_DEPTH_EXPONENT).min(31);
        Self(u64::from(high.to_bits()) << 32 | u64::from(exponent << 27 | kind << 24 | record))
    }

    #[inline(always)]
    fn high(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn low(self) -> f32 {
        self.high() - f32::from_bits(((self.0 as u32 >> 27) + LEAST_DEPTH_EXPONENT) << 23)
    }

    #[inline(always)]
    fn kind(self) -> u32 {
        self.0 as u32 >> 24 & 7
    }

    #[inline(always)]
    fn record(self) -> usize {
        self.0 as usize % MAX_WORDS
    }
}

pub fn write_record(piece: &Piece, words: &mut Vec<u64>) {
    words.push(piece.collider);
    match &piece.kind {
        Kind::Face(face) => {
            // Four planes side by side, so that one vector sum gives the edges and the height.
            let planes = [face.edges[0], face.edges[1], face.edges[2], face.height];
            let rows = [
                planes.map(|plane| plane.rise.x as f32),
                planes.map(|plane| plane.rise.y as f32),
                planes.map(|plane| plane.at_origin as f32),
            ];
            words.extend(bytemuck::cast::<_, [u64; 6]>(rows));
        }
        Kind::Round(round) => words.extend(round.to_words()),
        Kind::Window { window, .. } => window.write(words),
        Kind::Unreadable => {
            let [min, max] = piece.corners.map(|corner| corner.as_vec2());
            let low = piece.height_range[0] as f32;
            words.extend(bytemuck::cast::<_, [u64; 3]>([min.x, min.y, max.x, max.y, low, 0.0]));
        }
    }
}

/// A cell's link to its table, which is `2^halvings` squares wide.
pub fn link(table: usize, halvings: u32) -> u32 {
    halvings << 24 | table as u32
}

/// The bit of a link that says its cell has patches for its squares.
pub const HAS_FINE_TOPS: u32 = 1 << 27;

/// The patch of the square that holds a point, if its cell has those, and the point's place in it.
#[inline(always)]
pub fn fine_top(words: &[AtomicU64], link: u32, at: Offset) -> (Patch, Offset) {
    let square = (at.v >> 30 << 2 | at.u >> 30) as usize;
    let start = (link as usize % MAX_WORDS + 2 * square).wrapping_sub(32);
    let start = std::hint::select_unpredictable(link & HAS_FINE_TOPS != 0, start, 0);
    let patch = load::<2>(words, start).map_or(Patch::NONE, |words| Patch(bytemuck::cast(words)));
    (patch, Offset { u: at.u << 2, v: at.v << 2 })
}

/// The floors over and under one point.
#[derive(Clone, Copy)]
pub struct Floors<'a> {
    words: &'a [AtomicU64],
    list: usize,
    /// In the tile's space.
    point: Vec2,
}

impl<'a> Floors<'a> {
    pub const NONE: Self = Self { words: &[], list: 0, point: Vec2::ZERO };

    #[inline(always)]
    pub fn at(words: &'a [AtomicU64], link: u32, at: &Location) -> Option<Self> {
        let halvings = link >> 24 & 7;
        let [column, row] =
            [at.offset.u, at.offset.v].map(|axis| u64::from(axis) >> (32 - halvings));
        let square = (row << halvings | column) as usize;
        let list = load_half(words, 2 * (link as usize % MAX_WORDS) + square)? as usize;
        Some(Self { words, list, point: at.in_tile() })
    }

    /// The highest floor between two heights.
    #[inline(always)]
    pub fn height(&self, bottom: f32, top: f32) -> Option<Reading> {
        let (y, entry) = self.highest(bottom, top)?;
        Some(match entry.kind() {
            _ if entry == Entry::END => Reading::Empty,
            UNREADABLE => Reading::Casts,
            kind => Reading::Found(unranked(y, kind)),
        })
    }

    /// The same, with its normal and collider. `side` is the tile's.
    pub fn surface(&self, bottom: f32, top: f32, side: f64) -> Option<Reading<Surface>> {
        let (y, entry) = self.highest(bottom, top)?;
        Some(match entry.kind() {
            _ if entry == Entry::END => Reading::Empty,
            UNREADABLE => Reading::Casts,
            _ => Reading::Found(self.describe(entry, y, side)?),
        })
    }

    /// Every floor that is readable, in no set order.
    pub fn all(self, side: f64) -> impl Iterator<Item = Surface> + use<'a> {
        let entries = (self.list..).map_while(move |at| Some(Entry(load::<1>(self.words, at)?[0])));
        let entries = entries.take_while(|&entry| entry != Entry::END);
        entries.filter_map(move |entry| {
            let y = self.crossing(entry, f32::INFINITY).filter(|y| !y.is_nan())?;
            self.describe(entry, y, side)
        })
    }

    #[inline(always)]
    fn highest(&self, bottom: f32, top: f32) -> Option<(f32, Entry)> {
        let mut best = (bottom, Entry::END);
        for word in self.words.get(self.list..)? {
            let entry = Entry(word.load(std::sync::atomic::Ordering::Relaxed));
            if entry.high() <= best.0 {
                return Some(best);
            }
            if entry.low() > top {
                continue;
            }
            let y = self.crossing(entry, top)?;
            best = std::hint::select_unpredictable((y <= top) & (y > best.0), (y, entry), best);
        }
        None
    }

    /// The height at which a piece ranks here, or NaN beside it.
    #[inline(always)]
    fn crossing(&self, entry: Entry, top: f32) -> Option<f32> {
        if entry.kind() > PLANE {
            return Some(self.uneven_crossing(entry, top).unwrap_or(f32::NAN));
        }
        let [along_x, along_z, at_origin] = self.planes(entry)?;
        let values = along_x * self.point.x + along_z * self.point.y + at_origin;
        let is_inside = (values.cmplt(Vec4::ZERO).bitmask() & 0b111 == 0) | (entry.kind() == PLANE);
        // A steep face must not rise past its own top within its rim.
        let y = if values.w < entry.high() { values.w } else { entry.high() };
        Some(std::hint::select_unpredictable(is_inside, y, f32::NAN))
    }

    #[inline(never)]
    fn uneven_crossing(&self, entry: Entry, top: f32) -> Option<f32> {
        let record = self.words.get(entry.record() + 1..)?;
        match entry.kind() {
            WINDOW => Some(Window::read(record, self.point)?.0),
            YIELDING_WINDOW => {
                Some(Window::read(record, self.point)?.0).filter(|&y| y <= top).map(|y| y - YIELD)
            }
            ROUND => {
                Some(PlacedRound::from_words(load(record, 0)?).top_at(self.point.into())?.0 as f32)
            }
            _ => {
                let [min, max, low] = bytemuck::cast::<_, [[f32; 2]; 3]>(load::<3>(record, 0)?);
                let is_inside =
                    self.point.cmpge(min.into()).all() && self.point.cmple(max.into()).all();
                // It may be as high as the search allows, so only a floor above that rules it out.
                (is_inside && low[0] <= top).then_some(entry.high().min(top))
            }
        }
    }

    #[inline(always)]
    fn planes(&self, entry: Entry) -> Option<[Vec4; 3]> {
        let words = load::<6>(self.words, entry.record() + 1)?;
        Some(bytemuck::cast::<_, [[f32; 4]; 3]>(words).map(Vec4::from_array))
    }

    fn describe(&self, entry: Entry, ranked_y: f32, side: f64) -> Option<Surface> {
        let [collider] = load(self.words, entry.record())?;
        let record = self.words.get(entry.record() + 1..)?;
        let from_slope = |slope: Vec2| DVec3::new((-slope.x).into(), 1.0, (-slope.y).into());
        let in_tile = match entry.kind() {
            FACE | PLANE => {
                let [along_x, along_z, _] = self.planes(entry)?;
                from_slope(along_x.ww().with_y(along_z.w))
            }
            WINDOW | YIELDING_WINDOW => from_slope(Window::read(record, self.point)?.1),
            ROUND => PlacedRound::from_words(load(record, 0)?).top_at(self.point.into())?.1,
            _ => return None,
        };
        let normal = (in_tile / DVec3::new(side, 1.0, side)).normalize_or(DVec3::Y);
        Some(Surface { y: unranked(ranked_y, entry.kind()).into(), normal, collider })
    }
}

#[inline(always)]
fn unranked(y: f32, kind: u32) -> f32 {
    if kind == YIELDING_WINDOW { y + YIELD } else { y }
}
