//! A map of an upright scan's floor, which gives the spawn, the holes, and whether the scene is closed.

use std::collections::{BTreeMap, VecDeque};
use std::f32::consts::TAU;

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::surface::Surface;
use crate::Problem;

// In metres.
const CELL_SIZE: f32 = 0.1;
const STEP_HEIGHT: f32 = 0.3;
const WALL_HEIGHT: f32 = 1.2;
const HEADROOM: f32 = 1.8;
const ELBOW_ROOM: f32 = 0.25;

const MAX_CELLS_ALONG_A_SIDE: f32 = 2048.0;
/// The upward part of the normal of a 37° slope.
const LEAST_FLATNESS: f32 = 0.8;
/// The floor is the lowest level with this share of the area of the largest.
const FLOOR_SHARE: f32 = 0.4;
/// A player's foot would go through a hole of this many square metres.
const LEAST_HOLE_AREA: f32 = 0.1;
const MAX_HOLES_LISTED: usize = 8;

const SIGHT_LINES: usize = 72;
/// A scene is open if fewer of its sight lines end at a wall: with a roof over the spawn, and without.
const LEAST_WALLED_SHARE: [f32; 2] = [0.4, 0.6];

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The top of what a player could stand on.
    ground: Option<f32>,
    is_blocked: bool,
    has_wall: bool,
    has_roof: bool,
}

impl Cell {
    fn is_walkable(self) -> bool {
        self.ground.is_some() && !self.is_blocked
    }

    fn is_void(self) -> bool {
        self.ground.is_none() && !self.is_blocked
    }
}

pub struct Floor {
    /// The height of the main floor.
    pub level: f32,
    corner: Vec2,
    cell_size: f32,
    size: IVec2,
    /// With a margin of void all round.
    cells: Vec<Cell>,
}

impl Floor {
    pub fn of(surface: &Surface, voxel_size: f32) -> Self {
        let areas = surface.vertex_areas();
        let level = main_level(surface, &areas);
        let [min, max] = surface.bounds().map(Vec3::xz);
        let cell_size =
            CELL_SIZE.max(2.0 * voxel_size).max((max - min).max_element() / MAX_CELLS_ALONG_A_SIDE);
        let size = ((max - min) / cell_size).as_ivec2() + 4;
        let cells = vec![Cell::default(); size.element_product() as usize];
        let mut floor = Self { level, corner: min - 1.5 * cell_size, cell_size, size, cells };
        for (&position, &area) in surface.positions.iter().zip(&areas) {
            let Some(index) = floor.index_at(position.xz()) else { continue };
            let cell = &mut floor.cells[index];
            let height = position.y - level;
            if height <= STEP_HEIGHT && faces_up(area) {
                cell.ground = Some(cell.ground.map_or(position.y, |top| top.max(position.y)));
            }
            cell.is_blocked |= (STEP_HEIGHT..HEADROOM).contains(&height);
            cell.has_wall |= (WALL_HEIGHT..HEADROOM).contains(&height);
            cell.has_roof |= height >= HEADROOM;
        }
        floor
    }

    /// Reports what is wrong, and returns the spawn and its yaw. The scan's own origin is at `origin`.
    pub fn check(&self, origin: DVec3, problems: &mut Vec<Problem>) -> Option<(DVec3, f64)> {
        let Some((index, spawn)) = self.roomiest_spot() else {
            let message =
                "the scan has no floor with room for a player to stand: check which way is up";
            problems.push(Problem::new("no_floor", message.into()));
            return None;
        };
        let sights =
            Vec::from_iter((0..SIGHT_LINES).map(|line| self.sight(spawn.xz(), yaw_of(line))));
        let walled = sights.iter().flatten().count() as f32 / SIGHT_LINES as f32;
        if walled < LEAST_WALLED_SHARE[usize::from(!self.cells[index].has_roof)] {
            let message = format!(
                "walls stand in only {:.0}% of directions, so the scene is open, and a scan suits closed \
                 ones: make it as a site, and place your models on that",
                100.0 * walled
            );
            problems.push(Problem::new("open_scene", message).into_warning());
        }
        let holes = self.holes();
        for (area, middle) in holes.iter().take(MAX_HOLES_LISTED) {
            let message = format!(
                "{area:.1} m² of the floor was not seen, and a player would fall through (holes in all: {})",
                holes.len()
            );
            let place = origin.xz() + middle.as_dvec2();
            problems.push(Problem::new("floor_hole", message).near(place).into_warning());
        }
        // The player looks down the longest view that ends at a wall.
        let views = sights.iter().map(|sight| sight.unwrap_or(0.0)).enumerate();
        let (line, _) = views.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((origin + spawn.as_dvec3(), yaw_of(line).into()))
    }

    /// The walkable cell that is furthest from any other kind, and the point on it.
    fn roomiest_spot(&self) -> Option<(usize, Vec3)> {
        let edge = |cell: &Cell| (!cell.is_walkable()).then_some(0);
        let mut steps = Vec::from_iter(self.cells.iter().map(edge));
        let mut queue =
            VecDeque::from_iter((0..steps.len()).filter(|&index| steps[index].is_some()));
        let mut last = 0;
        while let Some(index) = queue.pop_front() {
            last = index;
            for next in self.neighbours(index) {
                if steps[next].is_none() {
                    steps[next] = steps[index].map(|count: u32| count + 1);
                    queue.push_back(next);
                }
            }
        }
        let has_room = (steps[last]? as f32 - 0.5) * self.cell_size >= ELBOW_ROOM;
        let middle = self.middle_of(last);
        has_room.then_some((last, Vec3::new(middle.x, self.cells[last].ground?, middle.y)))
    }

    /// How far it is to a wall, if there is one that way.
    fn sight(&self, from: Vec2, yaw: f32) -> Option<f32> {
        let forward = -Vec2::new(libm::sinf(yaw), libm::cosf(yaw));
        let distances = (1..).map(|step| step as f32 * self.cell_size / 4.0);
        let mut cells =
            distances.map_while(|far| Some((far, self.index_at(from + far * forward)?)));
        cells.find(|&(_, index)| self.cells[index].has_wall).map(|(far, _)| far)
    }

    /// The area and middle of each void that a player can walk into, the largest first.
    fn holes(&self) -> Vec<(f32, Vec2)> {
        let mut is_seen = vec![false; self.cells.len()];
        let mut holes = Vec::new();
        for first in 0..self.cells.len() {
            if is_seen[first] || !self.cells[first].is_void() {
                continue;
            }
            is_seen[first] = true;
            let mut void = vec![first];
            let mut is_beside_floor = false;
            let mut done = 0;
            while let Some(&index) = void.get(done) {
                done += 1;
                for next in self.neighbours(index) {
                    is_beside_floor |= self.cells[next].is_walkable();
                    if self.cells[next].is_void() && !std::mem::replace(&mut is_seen[next], true) {
                        void.push(next);
                    }
                }
            }
            let area = void.len() as f32 * self.cell_size * self.cell_size;
            // The first cell is in the margin, so its void is the outside.
            if first != 0 && is_beside_floor && area >= LEAST_HOLE_AREA {
                let sum: Vec2 = void.iter().map(|&index| self.middle_of(index)).sum();
                holes.push((area, sum / void.len() as f32));
            }
        }
        holes.sort_by(|a, b| b.0.total_cmp(&a.0));
        holes
    }

    fn index_of(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.x + self.size.x * cell.y) as usize)
    }

    fn index_at(&self, point: Vec2) -> Option<usize> {
        self.index_of(((point - self.corner) / self.cell_size).floor().as_ivec2())
    }

    fn cell_of(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn middle_of(&self, index: usize) -> Vec2 {
        self.corner + (self.cell_of(index).as_vec2() + 0.5) * self.cell_size
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let cell = self.cell_of(index);
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        sides.into_iter().filter_map(move |side| self.index_of(cell + side))
    }
}

fn yaw_of(sight_line: usize) -> f32 {
    TAU * sight_line as f32 / SIGHT_LINES as f32
}

fn faces_up(area: Vec3) -> bool {
    area.y > LEAST_FLATNESS * area.length()
}

/// The mean height of what faces up, in the lowest layer that has much of it.
fn main_level(surface: &Surface, areas: &[Vec3]) -> f32 {
    let mut layers = BTreeMap::<i32, [f64; 2]>::new();
    for (position, area) in surface.positions.iter().zip(areas).filter(|(_, area)| faces_up(**area))
    {
        let [total, moment] = layers.entry((position.y / CELL_SIZE).round() as i32).or_default();
        *total += f64::from(area.y);
        *moment += f64::from(area.y * position.y);
    }
    let largest = layers.values().map(|[total, _]| *total).fold(0.0, f64::max);
    let floor = layers.values().find(|[total, _]| *total >= f64::from(FLOOR_SHARE) * largest);
    floor.map_or(0.0, |[total, moment]| (moment / total) as f32)
}
