//! From world coordinates to tiles and cells.

use glam::Vec2;

use crate::ground::{Area, Settings};

/// Adding this to a number under 2¹⁹ leaves it in the sum's bits as 32.32 fixed point. That is one
/// instruction where `floor` is a call, and NaN or a huge number gives a key that no tile has.
const FIXED_POINT_BIAS: f64 = (3 << 19) as f64;
const ORIGIN_TILE: i64 = (FIXED_POINT_BIAS.to_bits() >> 32) as i64;
const MAX_TILE_INDEX: f64 = ((1 << 19) - 2) as f64;

/// A tile's two indices in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey(pub u64);

impl TileKey {
    fn new(column: i64, row: i64) -> Self {
        Self(((column + ORIGIN_TILE) << 32 | (row + ORIGIN_TILE)) as u64)
    }

    /// The square of tiles that holds this one, when the world is cut into squares `side` tiles wide.
    pub fn block(self, side: i64) -> TileRange {
        let first = self.indices().map(|index| index - index.rem_euclid(side));
        TileRange { first, last: first.map(|index| index + side - 1) }
    }

    fn indices(self) -> [i64; 2] {
        [self.0 >> 32, self.0 & 0xffff_ffff].map(|half| half as i64 - ORIGIN_TILE)
    }
}

/// A position inside a cell, each axis from 0 up to 2³².
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub u: u32,
    pub v: u32,
}

impl Offset {
    pub const ONE: f64 = (1u64 << 32) as f64;
}

#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub tile: TileKey,
    /// Counting row by row.
    pub cell: usize,
    pub offset: Offset,
    /// The position inside the tile, measured as `offset` is in the cell.
    in_tile: Offset,
}

impl Location {
    /// The least corner of a tile.
    pub const FIRST_CORNER: Self = {
        let zero = Offset { u: 0, v: 0 };
        Self { tile: TileKey(0), cell: 0, offset: zero, in_tile: zero }
    };

    /// The position inside the tile, each axis from 0 to 1.
    #[inline(always)]
    pub fn in_tile(&self) -> Vec2 {
        Vec2::new(self.in_tile.u as f32, self.in_tile.v as f32) * (1.0 / Offset::ONE) as f32
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TileGrid {
    pub cell_size: f64,
    pub tile_cells: usize,
    tiles_per_metre: f64,
}

impl TileGrid {
    pub fn new(settings: &Settings) -> Self {
        let Settings { cell_size, tile_cells, .. } = *settings;
        let tiles_per_metre = 1.0 / (cell_size * f64::from(tile_cells));
        Self { cell_size, tile_cells: tile_cells as usize, tiles_per_metre }
    }

    pub fn tile_size(&self) -> f64 {
        self.cell_size * self.tile_cells as f64
    }

    #[inline(always)]
    pub fn locate(&self, x: f64, z: f64) -> Location {
        let [x, z] = [x, z].map(|axis| (axis * self.tiles_per_metre + FIXED_POINT_BIAS).to_bits());
        let [across, down] =
            [x, z].map(|axis| (axis & 0xffff_ffff) * u64::from(self.tile_cells as u32));
        Location {
            tile: TileKey(x & !0xffff_ffff | z >> 32),
            cell: ((down >> 32) * u64::from(self.tile_cells as u32) + (across >> 32)) as usize,
            offset: Offset { u: across as u32, v: down as u32 },
            in_tile: Offset { u: x as u32, v: z as u32 },
        }
    }

    /// The tile over a point, unless the point is too far out to be cached.
    pub fn tile_at(&self, x: f64, z: f64) -> Option<TileKey> {
        let reach = MAX_TILE_INDEX * self.tile_size();
        (x.abs() <= reach && z.abs() <= reach).then(|| self.locate(x, z).tile)
    }

    pub fn area_of(&self, tile: TileKey) -> Area {
        let [x, z] = tile.indices().map(|index| index as f64 * self.tile_size());
        Area::new(x, z, x + self.tile_size(), z + self.tile_size())
    }

    pub fn area_of_range(&self, range: &TileRange) -> Area {
        self.area_of(range.first()).union(self.area_of(TileKey::new(range.last[0], range.last[1])))
    }

    pub fn tiles_over(&self, area: &Area) -> TileRange {
        let reach = MAX_TILE_INDEX * self.tile_size();
        let indices = |x: f64, z: f64| {
            self.locate(x.clamp(-reach, reach), z.clamp(-reach, reach)).tile.indices()
        };
        TileRange { first: indices(area.min_x, area.min_z), last: indices(area.max_x, area.max_z) }
    }
}

/// A block of tiles, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct TileRange {
    first: [i64; 2],
    last: [i64; 2],
}

impl TileRange {
    fn side(&self, axis: usize) -> i64 {
        self.last[axis] - self.first[axis] + 1
    }

    pub fn first(&self) -> TileKey {
        TileKey::new(self.first[0], self.first[1])
    }

    pub fn count(&self) -> u64 {
        (self.side(0) * self.side(1)) as u64
    }

    pub fn contains(&self, tile: TileKey) -> bool {
        let indices = tile.indices();
        (0..2).all(|axis| (self.first[axis]..=self.last[axis]).contains(&indices[axis]))
    }

    /// The middle of the block: a few times `count` tiles, among them the `count` most central.
    pub fn middle(mut self, count: usize) -> Self {
        let square_side = 2 * (count as i64).isqrt() + 2;
        let shorter_side = self.side(0).min(self.side(1)).min(square_side);
        let longest = square_side.max(count as i64 / shorter_side + 2);
        for axis in 0..2 {
            let excess = (self.side(axis) - longest).max(0) / 2;
            self.first[axis] += excess;
            self.last[axis] -= excess;
        }
        self
    }

    pub fn tiles(self) -> impl Iterator<Item = TileKey> {
        (self.first[1]..=self.last[1]).flat_map(move |row| {
            (self.first[0]..=self.last[0]).map(move |column| TileKey::new(column, row))
        })
    }
}
