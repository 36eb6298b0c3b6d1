//! Sun and sky. Each is a set of distant lamps, with a depth map for what each lamp reaches.

use glam::{DVec2, DVec3, Vec3};

use super::lens::Lens;
use super::raster::Raster;
use super::scene::Scene;
use crate::threads::Pool;
use crate::{Job, JobError};

/// Low and from the left of the default view, so that relief shows and adjacent walls differ.
const SUN: DVec3 = DVec3::new(-0.66, 0.62, 0.424);
const SUNLIGHT: Vec3 = Vec3::new(1.16, 1.06, 0.88);
const SKYLIGHT: Vec3 = Vec3::new(0.29, 0.35, 0.46);
/// Stands for light off the ground and walls, which nothing blocks.
const BOUNCE: Vec3 = Vec3::new(0.13, 0.12, 0.1);

const SKY_LAMPS: u32 = 12;
const SUN_MAP_SIDE: usize = 3072;
const SKY_MAP_SIDE: usize = 640;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Half the side of the box in front of an eye that gets maps of its own, in metres.
const CLOSE_UP: f64 = 40.0;

struct Lamp {
    direction: DVec3,
    map: Raster,
}

/// The lamps for one box. The sun is the first.
struct Zone {
    bounds: [DVec3; 2],
    lamps: Vec<Lamp>,
}

/// The finest zone comes first, and the last covers the scene.
pub(super) struct Daylight(Vec<Zone>);

impl Daylight {
    /// `close_up` is an eye and its target.
    pub fn new(
        scene: &Scene,
        close_up: Option<(DVec3, DVec3)>,
        pool: &Pool,
        job: Job,
    ) -> Result<Self, JobError> {
        let close = close_up.filter(|_| scene.span() > 4.0 * CLOSE_UP).map(|(eye, target)| {
            let centre = eye + (target - eye).normalize() * CLOSE_UP * 0.75;
            [centre - CLOSE_UP, centre + CLOSE_UP]
        });
        let mut zones: Vec<_> = close.into_iter().chain([scene.bounds]).map(Zone::new).collect();
        let lamps: Vec<_> = zones.iter_mut().flat_map(|zone| &mut zone.lamps).collect();
        pool.for_each(lamps.into_iter(), job, |lamp| lamp.map.draw(scene, job))??;
        Ok(Self(zones))
    }

    /// The light on a point. `facet` is its triangle's normal and `normal` the smoothed one.
    pub fn on(&self, point: DVec3, facet: DVec3, normal: DVec3) -> Vec3 {
        let holds =
            |zone: &&Zone| point.cmpge(zone.bounds[0]).all() && point.cmple(zone.bounds[1]).all();
        let lamps = &self.0.iter().find(holds).unwrap_or(&self.0[self.0.len() - 1]).lamps;
        let facing = |lamp: &Lamp| normal.dot(lamp.direction).max(0.0) as f32;
        let sun = facing(&lamps[0]) * lamps[0].reach::<3>(point, facet);
        let mut open = 1e-3;
        let mut whole = 1e-3;
        for lamp in lamps[1..].iter().filter(|lamp| facing(lamp) > 0.0) {
            open += facing(lamp) * lamp.reach::<2>(point, facet);
            whole += facing(lamp);
        }
        let open = open / whole;
        let upward = normal.y as f32;
        SUNLIGHT * sun
            + SKYLIGHT * open * (0.6 + 0.4 * upward)
            + BOUNCE * (0.6 + 0.4 * open) * (1.0 - 0.4 * upward)
    }
}

impl Zone {
    fn new(bounds: [DVec3; 2]) -> Self {
        let sky = (0..SKY_LAMPS).map(f64::from).map(|index| {
            let up = 0.25 + 0.75 * (index + 0.5) / f64::from(SKY_LAMPS);
            let (sin, cos) = libm::sincos(index * GOLDEN_ANGLE);
            let level = (1.0 - up * up).sqrt();
            (DVec3::new(level * cos, up, level * sin), SKY_MAP_SIDE)
        });
        let lamps = [(SUN, SUN_MAP_SIDE)].into_iter().chain(sky);
        let lamps = lamps.map(|(direction, side)| Lamp {
            direction,
            map: Raster::for_light(Lens::light(direction, bounds, side)),
        });
        Self { bounds, lamps: lamps.collect() }
    }
}

impl Lamp {
    /// The share of the lamp that a point sees, filtered over `TAPS`² texels.
    fn reach<const TAPS: usize>(&self, point: DVec3, facet: DVec3) -> f32 {
        let Raster { lens, nearness, .. } = &self.map;
        // Lifted by the filter's radius, a plane cannot shadow itself at any slope.
        let lifted = point + facet * (0.72 * TAPS as f64 / lens.zoom);
        let seen = lens.project(lens.from_world.transform_point3(lifted));
        let corner = seen.truncate() - (TAPS - 1) as f64 / 2.0;
        let last = (lens.size[0] - TAPS) as f64;
        let corner = corner.clamp(DVec2::ZERO, DVec2::splat(last));
        let first = corner.as_uvec2();
        let past = (corner - first.as_dvec2()).as_vec2();
        let weight = |tap, past: f32| match tap {
            0 => 1.0 - past,
            _ if tap == TAPS - 1 => past,
            _ => 1.0,
        };
        let mut lit = 0.0;
        for row in 0..TAPS {
            let texels =
                &nearness[(first.y as usize + row) * lens.size[0] + first.x as usize..][..TAPS];
            for (column, &texel) in texels.iter().enumerate() {
                lit += f32::from(texel <= seen.z as f32)
                    * weight(row, past.y)
                    * weight(column, past.x);
            }
        }
        lit / ((TAPS - 1) * (TAPS - 1)) as f32
    }
}
