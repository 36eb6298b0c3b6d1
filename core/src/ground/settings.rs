//! What a developer can tune, with defaults and ranges.

use glam::DVec3;

use super::Area;
use crate::InvalidValue;
use crate::error::check_range;

/// Nothing is ground further than this from the origin on any axis, in metres.
pub const MAX_COORDINATE: f64 = 1e7;

/// Over the highest mountain, and under the deepest trench, in metres.
const MAX_RAY_HEIGHT: f64 = 10_000.0;
const LOWEST_ON_EARTH: f64 = -12_000.0;
/// No setting lets ground lie further under zero than this, in metres.
pub(super) const MAX_DEPTH: f64 = 3.0 * MAX_RAY_HEIGHT;
pub(super) const DEFAULT_RAY_LENGTH: f64 = 2000.0;
const MAX_CACHED_CELLS: u32 = 1 << 24;

/// The settings of a [`Ground`](super::Ground). Start from `default()` and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The limits of the world, for `bounds`, `extent` and `inside`. Queries answer outside too.
    pub bounds: Area,
    /// Nothing over this height is ground: −10,000 to 10,000. Infinity leaves it unset, and ground is
    /// then found from 12,000 m under zero to 10,000 m over it.
    pub ray_top: f64,
    /// How far under `ray_top` ground is found, if that is set: 0.01 to 20,000.
    pub ray_length: f64,
    /// Where the player starts.
    pub spawn: DVec3,
    /// The direction the player faces at the start.
    pub spawn_yaw: f64,
    /// Whether the spawn is put on the ground under it.
    pub spawn_on_ground: bool,
    /// Whether heights are cached. Without it every query casts.
    pub cache: bool,
    /// The side of a cell: 0.1 to 16. Match your terrain's resolution.
    pub cell_size: f64,
    /// Cells along a tile's edge: 2 to 64.
    pub tile_cells: u32,
    /// Tiles kept: 1 to 65,536, and at most 2²⁴ cells in all.
    pub max_tiles: u32,
    /// The time that one tick may spend on a host's shapes, in milliseconds: 0.01 to 1,000.
    pub shape_budget_ms: f64,
    /// Whether tiles are sampled with rays, and not made from shapes. Samples can miss narrow things,
    /// and know only the highest floor.
    pub sampling: bool,
    /// With `sampling`, how far a height may be from a ray's: 0 to 1. Zero selects a plain grid.
    pub accuracy: f64,
    /// On the plain grid, a cell whose corners differ by more than this casts: 0 to 20,000.
    pub edge_tolerance: f64,
    /// Rays that one tick may spend: 1 to 1,048,576.
    pub rays_per_tick: u32,
    /// How far around each focus point tiles are filled and kept: 0 (not at all) to 4,096.
    pub prefetch_radius: f64,
    /// Moving and ignored colliders that a ray goes through: 0 to 256.
    pub max_skips: u32,
    /// How far above a position `ground_y_below` still finds a floor: 0 to 10.
    pub step_height: f64,
    /// The physics layers that can be ground. The host applies it.
    pub collision_mask: u32,
    /// Prefixes of entity ids that are never ground. An empty prefix matches nothing.
    pub ignore: Vec<String>,
    /// Topics after which the whole cache is dropped.
    pub invalidate_on: Vec<String>,
    /// Whether a watched collider that comes, goes or moves drops the tiles under it.
    pub watch_colliders: bool,
    /// Ticks between two looks at a collider: 1 to 3,600.
    pub watch_every: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            bounds: Area::around(0.0, 0.0, 1024.0),
            ray_top: f64::INFINITY,
            ray_length: DEFAULT_RAY_LENGTH,
            spawn: DVec3::ZERO,
            spawn_yaw: 0.0,
            spawn_on_ground: true,
            cache: true,
            cell_size: 1.0,
            tile_cells: 16,
            max_tiles: 1024,
            shape_budget_ms: 2.0,
            sampling: false,
            accuracy: 0.01,
            edge_tolerance: 0.5,
            rays_per_tick: 1024,
            prefetch_radius: 32.0,
            max_skips: 64,
            step_height: 0.25,
            collision_mask: u32::MAX,
            ignore: Vec::new(),
            invalidate_on: Vec::new(),
            watch_colliders: true,
            watch_every: 10,
        }
    }
}

impl Settings {
    /// Checks every setting against its range.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        self.bounds.validate("bounds")?;
        if self.has_ray_top() {
            check_range("ray_top", self.ray_top, -MAX_RAY_HEIGHT..=MAX_RAY_HEIGHT)?;
        }
        check_range("ray_length", self.ray_length, 0.01..=2.0 * MAX_RAY_HEIGHT)?;
        for coordinate in self.spawn.to_array() {
            check_range("spawn", coordinate, -MAX_COORDINATE..=MAX_COORDINATE)?;
        }
        if !self.spawn_yaw.is_finite() {
            return Err(InvalidValue::new("spawn_yaw", self.spawn_yaw, "finite"));
        }
        check_range("cell_size", self.cell_size, 0.1..=16.0)?;
        check_range("tile_cells", self.tile_cells, 2..=64)?;
        check_range("max_tiles", self.max_tiles, 1..=65_536)?;
        let tiles_that_fit = MAX_CACHED_CELLS / self.tile_cells.pow(2);
        if self.max_tiles > tiles_that_fit {
            let allowed = format!("at most {tiles_that_fit} with tile_cells {}", self.tile_cells);
            return Err(InvalidValue::new("max_tiles", self.max_tiles, allowed));
        }
        check_range("shape_budget_ms", self.shape_budget_ms, 0.01..=1000.0)?;
        check_range("accuracy", self.accuracy, 0.0..=1.0)?;
        check_range("edge_tolerance", self.edge_tolerance, 0.0..=2.0 * MAX_RAY_HEIGHT)?;
        check_range("rays_per_tick", self.rays_per_tick, 1..=1 << 20)?;
        check_range("prefetch_radius", self.prefetch_radius, 0.0..=4096.0)?;
        check_range("max_skips", self.max_skips, 0..=256)?;
        check_range("step_height", self.step_height, 0.0..=10.0)?;
        check_range("watch_every", self.watch_every, 1..=3600)
    }

    /// Whether an entity id starts with one of the `ignore` prefixes. Case matters.
    pub fn ignores(&self, entity: &str) -> bool {
        self.ignore.iter().any(|prefix| !prefix.is_empty() && entity.starts_with(prefix.as_str()))
    }

    /// The least and the greatest height at which there can be ground.
    pub fn height_range(&self) -> [f64; 2] {
        if self.has_ray_top() {
            [self.ray_top - self.ray_length, self.ray_top]
        } else {
            [LOWEST_ON_EARTH, MAX_RAY_HEIGHT]
        }
    }

    pub(super) fn has_ray_top(&self) -> bool {
        self.ray_top != f64::INFINITY
    }

    /// Whether heights cached under `other` are still right under these settings.
    pub(super) fn keeps_cache_of(&self, other: &Self) -> bool {
        let with_harmless_changes = Self {
            bounds: self.bounds,
            spawn: self.spawn,
            spawn_yaw: self.spawn_yaw,
            spawn_on_ground: self.spawn_on_ground,
            shape_budget_ms: self.shape_budget_ms,
            rays_per_tick: self.rays_per_tick,
            prefetch_radius: self.prefetch_radius,
            invalidate_on: self.invalidate_on.clone(),
            watch_every: self.watch_every,
            ..other.clone()
        };
        *self == with_harmless_changes
    }
}

pub(super) fn in_world(x: f64, z: f64) -> bool {
    x.abs() <= MAX_COORDINATE && z.abs() <= MAX_COORDINATE
}
