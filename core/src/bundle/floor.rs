//! Where a player can stand on a model.

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::InvalidValue;
use crate::ground::{self, Answer, Ground, Hit, Ray, Surface};
use crate::model::{Mesh, Model};

/// The boxes and triangles that all rays together may test: a few seconds' work.
const MAX_TESTS: usize = 1 << 28;
const STEP_HEIGHT: f64 = 0.25;
const HEADROOM: f64 = 2.0;
const ELBOW_ROOM: f64 = 0.5;
/// The upward part of the normal of a 25° slope.
const LEAST_FLATNESS: f64 = 0.9;
/// Open ground is sought on a grid this many steps each way from the middle.
const SEARCH_STEPS: i32 = 24;

struct Placed<'a> {
    mesh: &'a Mesh,
    transform: DAffine3,
    /// The box around it, seen from above.
    corners: [DVec2; 2],
    solid: bool,
}

/// Where a vertical line meets a triangle.
struct Crossing {
    y: f64,
    normal: DVec3,
    solid: bool,
}

/// Casts rays at a model's triangles, as an engine's physics would.
pub(super) struct Floors<'a> {
    placed: Vec<Placed<'a>>,
    tests_left: usize,
}

impl<'a> Floors<'a> {
    pub fn new(model: &'a Model) -> Self {
        let boxes = model.meshes.iter().map(|mesh| {
            let points = mesh.positions.iter().map(|&point| Vec3::from(point).as_dvec3());
            points.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], point| {
                [min.min(point), max.max(point)]
            })
        });
        let boxes: Vec<_> = boxes.collect();
        let placed = model.instances.iter().map(|instance| {
            let ([min, max], transform) = (boxes[instance.mesh], instance.transform());
            let centre = transform.transform_point3(min.midpoint(max)).xz();
            let reach = (transform.matrix3.abs() * (max - min) / 2.0).xz() + 1e-6;
            let corners = [centre - reach, centre + reach];
            Placed { mesh: &model.meshes[instance.mesh], transform, corners, solid: instance.solid }
        });
        Self { placed: placed.collect(), tests_left: MAX_TESTS }
    }

    /// The floor that the ground query finds under a position, on either side of a solid triangle.
    pub fn below(&mut self, position: DVec3) -> Result<Answer, InvalidValue> {
        // The query is put at its own origin, so that no position is outside its range.
        let mut rays = |ray: &Ray| {
            let Some(column) = self.column(position.xz() + DVec2::new(ray.x, ray.z)) else {
                return Hit::Unavailable;
            };
            let solids = column.iter().rev().filter(|crossing| crossing.solid);
            let mut surfaces = solids.map(|each| Surface {
                y: each.y - position.y,
                normal: each.normal,
                collider: 0,
            });
            surfaces
                .find(|surface| (ray.bottom..=ray.top).contains(&surface.y))
                .map_or(Hit::Miss, Hit::Ground)
        };
        let settings = ground::Settings { cache: false, max_tiles: 1, ..Default::default() };
        Ok(Ground::new(settings)?.ground_y_below(DVec3::ZERO, &mut rays).map(|y| y + position.y))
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
        self.tests_left = self.tests_left.checked_sub(self.placed.len())?;
        let mut column = Vec::new();
        for Placed { mesh, transform, corners: [min, max], solid } in &self.placed {
            if !(min.cmple(point).all() && point.cmple(*max).all()) {
                continue;
            }
            self.tests_left = self.tests_left.checked_sub(mesh.triangles.len())?;
            let place = |index: u32| {
                transform.transform_point3(Vec3::from(mesh.positions[index as usize]).into())
            };
            for triangle in &mesh.triangles {
                if let Some((y, normal)) = cross(triangle.map(place), point) {
                    // Each is kept and sorted, so it costs far more than a miss.
                    self.tests_left = self.tests_left.checked_sub(256)?;
                    column.push(Crossing { y, normal, solid: *solid });
                }
            }
        }
        column.sort_by(|a, b| a.y.total_cmp(&b.y));
        Some(column)
    }
}

/// The height and normal of a triangle at a point, edges included.
fn cross([a, b, c]: [DVec3; 3], point: DVec2) -> Option<(f64, DVec3)> {
    let [p, q, r] = [a, b, c].map(|corner| corner.xz() - point);
    let areas = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
    let total = areas.element_sum();
    let is_inside = total != 0.0 && (areas.min_element() >= 0.0 || areas.max_element() <= 0.0);
    is_inside.then(|| {
        (areas.dot(DVec3::new(a.y, b.y, c.y)) / total, (b - a).cross(c - a).normalize_or_zero())
    })
}
