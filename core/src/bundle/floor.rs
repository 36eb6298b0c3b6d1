//! Where a player can stand on a model.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::InvalidValue;
use crate::geometry::plane::at_height;
use crate::geometry::{Shape, ShapeSet, Sides};
use crate::ground::{Answer, floors_at};
use crate::model::Model;

/// The shapes and triangles that all searches together may look at: a few seconds' work.
const MAX_WORK: usize = 1 << 25;
/// A surface that is found is kept and sorted, which costs as much as looking at this many.
const WORK_PER_CROSSING: usize = 8;
/// Set in a shape's collider for the side of an instance that looks down.
const UNDERSIDE: u64 = 1 << 63;
const STEP_HEIGHT: f64 = 0.25;
const HEADROOM: f64 = 2.0;
const ELBOW_ROOM: f64 = 0.5;
/// The upward part of the normal of a 25° slope.
const LEAST_FLATNESS: f64 = 0.9;
/// Open ground is sought on a grid this many steps each way from the middle.
const SEARCH_STEPS: i32 = 24;

/// Where a vertical line meets a triangle.
struct Crossing {
    y: f64,
    normal: DVec3,
    solid: bool,
}

/// The surfaces of a model, found as the ground finds them.
pub(super) struct Floors<'a> {
    model: &'a Model,
    shapes: ShapeSet,
    /// Heights are most precise near this one, which is the model's own.
    level: f64,
    work_left: usize,
}

impl<'a> Floors<'a> {
    pub fn new(model: &'a Model) -> Result<Self, InvalidValue> {
        let both_sides = |top: Shape| {
            [Shape { collider: top.collider | UNDERSIDE, sides: Sides::Back, ..top.clone() }, top]
        };
        let shapes = ShapeSet::new(model.shapes_of_all()?.into_iter().flat_map(both_sides));
        let level = model.instances.first().map_or(0.0, |instance| instance.position.y);
        Ok(Self { model, shapes, level, work_left: MAX_WORK })
    }

    /// The floor that the ground query finds under a position, on either side of a solid triangle.
    pub fn below(&mut self, position: DVec3) -> Answer {
        let Some(column) = self.column(position.xz()) else { return Answer::Unknown };
        let floor = column.iter().rfind(|each| each.solid && each.y <= position.y + STEP_HEIGHT);
        floor.map_or(Answer::NoGround, |floor| Answer::Ground(floor.y))
    }

    /// Level ground with room to stand, as near the middle of a box as there is any.
    pub fn open_ground(&mut self, [min, max]: [DVec3; 2]) -> Option<DVec3> {
        let steps = || -SEARCH_STEPS..=SEARCH_STEPS;
        let mut cells: Vec<_> =
            steps().flat_map(|row| steps().map(move |column| [column, row])).collect();
        cells.sort_by_key(|[column, row]| column * column + row * row);
        let step = (max - min).xz() / f64::from(2 * SEARCH_STEPS + 1);
        cells.into_iter().find_map(|cell| {
            let point = min.midpoint(max).xz() + step * DVec2::from(cell.map(f64::from));
            let y = self.standing_height(point)?;
            let has_room =
                [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().all(|side| {
                    let beside = self.standing_height(point + side * ELBOW_ROOM);
                    beside.is_some_and(|beside| (beside - y).abs() <= STEP_HEIGHT)
                });
            has_room.then_some(DVec3::new(point.x, y, point.y))
        })
    }

    /// Where a player would stand at a point: on the lowest floor with headroom, or else on the highest.
    pub fn height_to_stand(&mut self, point: DVec2) -> Option<f64> {
        self.standing_height(point).or_else(|| {
            self.column(point)?.iter().rfind(|crossing| crossing.solid).map(|top| top.y)
        })
    }

    /// The lowest floor at a point, which is never a roof, unless it is steep or covered.
    fn standing_height(&mut self, point: DVec2) -> Option<f64> {
        let column = self.column(point)?;
        let mut floors = column.iter().filter(|crossing| crossing.solid && crossing.normal.y > 0.0);
        let lowest = floors.next()?;
        let floor = floors.rfind(|paving| paving.y <= lowest.y + STEP_HEIGHT).unwrap_or(lowest);
        // Under a face that looks up is the inside of something, or water.
        let is_clear = column
            .iter()
            .find(|above| above.y > floor.y + 0.01)
            .is_none_or(|above| above.normal.y < 0.0 && above.y >= floor.y + HEADROOM);
        (is_clear && floor.normal.y >= LEAST_FLATNESS).then_some(floor.y)
    }

    /// Everything over and under a point, from the bottom up. `None` once the work allowed is done.
    fn column(&mut self, point: DVec2) -> Option<Vec<Crossing>> {
        self.work_left = self.work_left.checked_sub(1)?;
        let found = floors_at(at_height(point, self.level), |area| self.shapes.over(area));
        let work = found.as_ref().map(|(floors, work)| work + WORK_PER_CROSSING * floors.len());
        self.work_left = self.work_left.saturating_sub(work.unwrap_or(MAX_WORK));
        let crossings = found?.0.into_iter().rev().map(|floor| Crossing {
            y: floor.y,
            normal: if floor.collider & UNDERSIDE == 0 { floor.normal } else { -floor.normal },
            solid: self.model.instances[(floor.collider & !UNDERSIDE) as usize].solid,
        });
        Some(crossings.collect())
    }
}
