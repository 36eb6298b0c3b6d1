//! An exact model of a level, which stands in for an engine's physics.

use std::time::Instant;

use groundwork_core::geometry::{Form, Shape};
use groundwork_core::ground::{
    Area, Body, Ground, Hit, Progress, Ray, RayCaster, RayResult, Settings, ShapeBox, ShapeSource,
    Surface,
};
use groundwork_core::{DAffine3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Static,
    Moving,
    Ignored,
}

/// A rectangle of ground, turned about its centre and tilted.
#[derive(Clone, Copy, Debug)]
pub struct Slab {
    pub id: u64,
    pub area: Area,
    pub y: f64,
    pub slope: [f64; 2],
    pub yaw: f64,
    pub kind: Kind,
}

impl Slab {
    pub fn new(id: u64, [min_x, min_z, max_x, max_z]: [f64; 4], y: f64) -> Self {
        let area = Area::new(min_x, min_z, max_x, max_z);
        Self { id, area, y, slope: [0.0; 2], yaw: 0.0, kind: Kind::Static }
    }

    pub fn floor(y: f64) -> Self {
        Self::new(1, [-5000.0, -5000.0, 5000.0, 5000.0], y)
    }

    pub fn shape(&self) -> ShapeBox {
        let Area { min_x, min_z, max_x, max_z } = self.area;
        let (min, max) = (DVec3::new(min_x, self.y - 0.1, min_z), DVec3::new(max_x, self.y, max_z));
        let upright = ShapeBox::between(min, max);
        ShapeBox { half_axes: upright.half_axes.map(|axis| axis.rotate_y(self.yaw)), ..upright }
    }

    fn surface(&self, x: f64, z: f64) -> Option<Surface> {
        let centre = self.shape().centre;
        let from_centre = DVec3::new(x - centre.x, 0.0, z - centre.z);
        let local = centre + from_centre.rotate_y(-self.yaw);
        let [along_x, along_z] = self.slope;
        self.area.contains(local.x, local.z).then(|| Surface {
            y: self.y + along_x * from_centre.x + along_z * from_centre.z,
            normal: DVec3::new(-along_x, 1.0, -along_z).normalize(),
            collider: self.id,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Level(pub Vec<Slab>);

impl Level {
    pub fn first_hit(&self, ray: &Ray) -> Hit {
        match self.highest(ray.x, ray.z, ray.bottom, ray.top, |_| true) {
            None => Hit::Miss,
            Some((Kind::Static, surface)) => Hit::Ground(surface),
            Some((Kind::Moving, surface)) => Hit::Moving(surface.y),
            Some((Kind::Ignored, surface)) => Hit::Ignored(surface.y),
        }
    }

    pub fn truth(&self, x: f64, z: f64) -> Option<f64> {
        self.truth_below(x, 1000.0, z)
    }

    pub fn truth_below(&self, x: f64, top: f64, z: f64) -> Option<f64> {
        self.highest(x, z, -1000.0, top, |kind| kind == Kind::Static).map(|(_, surface)| surface.y)
    }

    pub fn watched_by(&self, ground: &mut Ground) {
        for slab in self.0.iter().filter(|slab| slab.kind == Kind::Static) {
            ground.watch_collider(slab.id, &[slab.shape()]).unwrap();
        }
    }

    fn highest(
        &self,
        x: f64,
        z: f64,
        bottom: f64,
        top: f64,
        counts: impl Fn(Kind) -> bool,
    ) -> Option<(Kind, Surface)> {
        (self.0.iter().filter(|slab| counts(slab.kind)))
            .filter_map(|slab| Some((slab.kind, slab.surface(x, z)?)))
            .filter(|(_, surface)| (bottom..=top).contains(&surface.y))
            .max_by(|a, b| a.1.y.total_cmp(&b.1.y))
    }
}

impl RayCaster for Level {
    fn cast(&mut self, rays: &[Ray], results: &mut [RayResult]) {
        (|ray: &Ray| self.first_hit(ray)).cast(rays, results);
    }
}

impl ShapeSource for Level {
    fn list(&mut self, _: &Area, _: Instant, bodies: &mut Vec<Body>) -> Progress {
        let solid = self.0.iter().filter(|slab| slab.kind == Kind::Static);
        bodies.extend(solid.map(|slab| Body { id: slab.id, revision: 0, checked_within: None }));
        Progress::Done
    }

    fn read(&mut self, body: u64, _: &Area, shapes: &mut Vec<Shape>) -> Progress {
        let slab = self.0.iter().find(|slab| slab.id == body).unwrap();
        let ShapeBox { centre, half_axes: [x, y, z], .. } = slab.shape();
        let tilt = |axis: DVec3| axis.with_y(slab.slope[0] * axis.x + slab.slope[1] * axis.z);
        let transform = DAffine3::from_cols(tilt(x), y, tilt(z), centre);
        shapes.push(Shape::new(body, transform, Form::Box { half_size: DVec3::ONE }));
        Progress::Done
    }
}

pub fn sampling_ground(change: impl FnOnce(&mut Settings)) -> Ground {
    ground_with(|settings| {
        settings.sampling = true;
        change(settings);
    })
}

/// Ticks until the workers have made every tile that is wanted.
pub fn fill(
    ground: &mut Ground,
    shapes: &mut (impl ShapeSource + ?Sized),
    rays: &mut impl RayCaster,
) {
    let start = Instant::now();
    loop {
        ground.tick_with_shapes(shapes, rays);
        let stats = ground.stats();
        if stats.queued == 0 && stats.in_flight == 0 {
            return;
        }
        assert!(start.elapsed().as_secs() < 120, "the queue never emptied: {stats:?}");
    }
}

pub fn unavailable(_: &Ray) -> Hit {
    Hit::Unavailable
}

pub fn ground_with(change: impl FnOnce(&mut Settings)) -> Ground {
    let mut settings = Settings::default();
    change(&mut settings);
    Ground::new(settings).unwrap()
}

/// Ticks until nothing is queued, and returns how many ticks that took.
pub fn settle(ground: &mut Ground, rays: &mut impl RayCaster) -> u32 {
    for ticks in 1..20_000 {
        ground.tick(rays);
        let stats = ground.stats();
        if stats.queued == 0 && stats.in_flight == 0 {
            return ticks;
        }
    }
    panic!("the queue never emptied: {:?}", ground.stats());
}

pub fn warm(ground: &mut Ground, rays: &mut impl RayCaster, reach: f64) {
    ground.prefetch(Area::new(-reach, -reach, reach, reach)).unwrap();
    settle(ground, rays);
}

pub fn is_cached(ground: &Ground, x: f64, z: f64) -> bool {
    ground.reader().cached_y(x, z).is_some()
}
