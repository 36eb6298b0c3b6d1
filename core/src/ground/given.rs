//! Terrain and shapes that are ground whether or not the host has a collider for them.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::exact::floors_at;
use super::{Area, Ground, Hit, Ray, Surface};
use crate::InvalidValue;
use crate::geometry::{Diagonal, Form, HeightGrid, Shape, ShapeSet};
use crate::terrain::Heightfield;

/// A collider this close under something given, in metres, is its own, and is the better answer.
const SAME_SURFACE: f64 = 0.002;

struct Terrain {
    id: u64,
    area: Area,
    field: Arc<Heightfield>,
}

impl Terrain {
    fn shape(&self) -> Option<Shape> {
        let grid =
            HeightGrid::new(self.field.columns(), self.field.clone(), Diagonal::Anti).ok()?;
        let scale = DVec3::new(self.field.cell_size(), 1.0, self.field.cell_size());
        let origin = DVec3::new(self.area.min_x, 0.0, self.area.min_z);
        let transform = DAffine3::from_translation(origin) * DAffine3::from_scale(scale);
        Some(Shape::new(self.id, transform, Form::Heightmap(Arc::new(grid))))
    }

    fn surface(&self, x: f64, z: f64) -> Option<Surface> {
        let field = self.area.contains(x, z).then_some(&self.field)?;
        Some(Surface { y: field.height(x, z)?, normal: field.normal(x, z)?, collider: self.id })
    }
}

#[derive(Default)]
pub(super) struct Given {
    terrain: Vec<Terrain>,
    shapes: Vec<(u64, ShapeSet)>,
}

impl Given {
    pub fn terrain_over(&self, area: &Area) -> Vec<Shape> {
        let over = self.terrain.iter().filter(|terrain| terrain.area.touches(area));
        over.filter_map(Terrain::shape).collect()
    }

    pub fn shapes_over(&self, area: &Area) -> impl Iterator<Item = &Shape> + use<'_> {
        let area = *area;
        self.shapes.iter().flat_map(move |(_, set)| set.over(&area))
    }

    /// What a ray would have met had all this been colliders.
    pub fn intercept(&self, ray: &Ray, hit: Hit) -> Hit {
        let to_beat = match hit {
            Hit::Unavailable => return hit,
            Hit::Ground(Surface { y, .. }) | Hit::Moving(y) | Hit::Ignored(y) if y.is_finite() => {
                y + SAME_SURFACE
            }
            _ => ray.bottom,
        };
        let terrain = self.terrain.iter().filter_map(|terrain| terrain.surface(ray.x, ray.z));
        let floors = terrain.chain(self.floors_of_shapes(ray));
        let within = floors.filter(|floor| (to_beat..=ray.top).contains(&floor.y));
        within.max_by(|a, b| a.y.total_cmp(&b.y)).map_or(hit, Hit::Ground)
    }

    fn floors_of_shapes(&self, ray: &Ray) -> Vec<Surface> {
        let search = || floors_at(DVec3::new(ray.x, 0.0, ray.z), |area| self.shapes_over(area));
        (!self.shapes.is_empty()).then(search).flatten().map_or(Vec::new(), |(floors, _)| floors)
    }
}

impl Ground {
    pub(crate) fn heightfield(&self, id: u64) -> Option<&Heightfield> {
        self.given.terrain.iter().find(|terrain| terrain.id == id).map(|terrain| &*terrain.field)
    }

    /// Makes a heightfield ground where no collider is loaded, replaces it, or with `None` takes it
    /// away. Static colliders above it still win. Queries give `id` as its collider.
    pub fn set_heightfield(&mut self, id: u64, field: Option<Arc<Heightfield>>) {
        self.set_heightfields(id, field.as_slice());
    }

    /// The same for any number. Those that it has already under this id are left alone.
    pub(crate) fn set_heightfields(&mut self, id: u64, fields: &[Arc<Heightfield>]) {
        let mut new = FxHashSet::from_iter(fields.iter().map(Arc::as_ptr));
        let is_gone = |old: &mut Terrain| old.id == id && !new.remove(&Arc::as_ptr(&old.field));
        let mut changed =
            Vec::from_iter(self.given.terrain.extract_if(.., is_gone).map(|old| old.area));
        for field in fields.iter().filter(|field| new.contains(&Arc::as_ptr(field))) {
            let [min, max] = field.corners();
            let area = Area::new(min.x, min.y, max.x, max.y);
            changed.push(area);
            self.given.terrain.push(Terrain { id, area, field: field.clone() });
        }
        self.refill_under(&changed);
    }

    /// Takes away the terrain and roads that a level or a world gave under `id`.
    pub fn remove_land(&mut self, id: u64) {
        self.set_heightfield(id, None);
        self.set_roads(id, None, DVec3::ZERO);
    }

    /// Makes shapes ground although the host has no collider for them, in place of those last given
    /// under this id. An empty list takes them away. [`Model::shapes`](crate::model::Model::shapes)
    /// gives those of a generated level.
    pub fn set_shapes(&mut self, id: u64, shapes: Vec<Shape>) -> Result<(), InvalidValue> {
        shapes.iter().try_for_each(Shape::validate)?;
        let old = self.given.shapes.extract_if(.., |set| set.0 == id);
        let mut changed = Vec::from_iter(old.filter_map(|(_, set)| set.area()));
        let set = ShapeSet::new(shapes);
        if let Some(area) = set.area() {
            changed.push(area);
            self.given.shapes.push((id, set));
        }
        self.refill_under(&changed);
        Ok(())
    }
}
