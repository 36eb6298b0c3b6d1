//! Plants in gardens, parks and the country: at most one in each cell of a lattice.

use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};

use super::plants::{Plant, Species};
use super::{Dresser, Ground, Item, ScatterSettings};
use crate::geometry::plane::smoothstep;
use crate::geometry::random::{Luck, mix};
use crate::placement::Zone;
use crate::terrain::Noise;
use crate::{InvalidValue, Job, JobError};

// In metres.
const PITCH: f64 = 8.0;
/// The size of a wood.
const WOOD_WAVELENGTH: f64 = 380.0;
/// Plants thin out over this much height at each end of their range.
const HEIGHT_FADE: f64 = 10.0;

/// A larger map has wider cells, which bounds its model.
const MAX_CELLS: f64 = 2e6;

// The share of the cells that have a plant.
const IN_WOODS: f64 = 0.6;
const IN_FIELDS: f64 = 0.012;
const IN_PARKS: f64 = 0.35;
const IN_GARDENS: f64 = 0.3;
const IN_SQUARES: f64 = 0.1;
const IN_YARDS: f64 = 0.05;

/// Ground this steep has only pines.
const PINE_SLOPE: f64 = 0.45;
const BUSH_SHARE: f64 = 0.15;

/// Where the country is wooded.
pub(crate) struct Forests {
    noise: Box<dyn Fn(f64, f64) -> f64 + Send + Sync>,
    threshold: f64,
}

impl Forests {
    pub(crate) fn new(seed: u64, rules: &ScatterSettings) -> Result<Self, InvalidValue> {
        let noise = Noise { wavelength: WOOD_WAVELENGTH, octaves: 3, crest: 0.0, warp: 0.0 };
        // The noise is spread much as a logistic distribution of this scale is.
        let threshold = 0.135 * libm::log((1.0 - rules.woods) / rules.woods);
        Ok(Self { noise: Box::new(noise.sampler(mix(seed).rotate_left(17))?), threshold })
    }

    /// 1 in a wood, and 0 in the open.
    pub(crate) fn cover(&self, point: DVec2) -> f64 {
        smoothstep(0.5 + ((self.noise)(point.x, point.y) - self.threshold) / 0.1)
    }

    /// 1 where pines grow, and 0 where broad trees do.
    fn pines(&self, point: DVec2) -> f64 {
        smoothstep(0.5 + (self.noise)(-point.y, point.x + 1e4) / 0.3)
    }
}

impl<'a> Ground<'a> {
    pub(super) fn scatter(&self, job: Job) -> Result<Vec<Item<'a>>, JobError> {
        let Dresser { area: [min, max], rules, roads, .. } = *self.dresser;
        if rules.scatter.density == 0.0 {
            return Ok(Vec::new());
        }
        let forests = Forests::new(roads.seed, &rules.scatter)?;
        let pitch = PITCH.max(((max - min).element_product() / MAX_CELLS).sqrt());
        let [first, last] = [min, max].map(|corner| (corner / pitch).floor().as_ivec2());
        let rows = roads.threads.map(first.y..=last.y, |z| {
            let cells = (first.x..=last.x).map(|x| DVec2::new(x.into(), z.into()));
            job.go_on().map(|()| {
                Vec::from_iter(cells.filter_map(|cell| self.plant_in(cell, pitch, &forests)))
            })
        });
        Ok(rows.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn plant_in(&self, cell: DVec2, pitch: f64, forests: &Forests) -> Option<Item<'a>> {
        let Dresser { rules, roads, look, terrain, owns, has_detail, .. } = *self.dresser;
        let rules = &rules.scatter;
        let mut luck = Luck::at(roads.seed, cell);
        let point = (cell + DVec2::new(luck.between(0.1, 0.9), luck.between(0.1, 0.9))) * pitch;
        let needed = luck.share() / rules.density;
        if needed >= IN_WOODS || !owns(point) {
            return None;
        }
        let zone = self.zone_at(point);
        let share = match zone {
            Zone::Country => IN_FIELDS + (IN_WOODS - IN_FIELDS) * forests.cover(point),
            Zone::Park => IN_PARKS,
            Zone::House | Zone::Shop => IN_GARDENS,
            Zone::Square => IN_SQUARES,
            Zone::Centre | Zone::Works => IN_YARDS,
        };
        let (y, slope) = terrain.plane_near(point);
        let by_height = rules
            .height_range
            .map_or(1.0, |[low, high]| smoothstep((y - low).min(high - y) / HEIGHT_FADE));
        let by_mask = look.mask.as_ref().map_or(1.0, |mask| mask.at(point));
        let can_grow = slope.length() <= rules.max_slope && y >= roads.water() + rules.above_water;
        if !can_grow || needed >= share * by_height * by_mask {
            return None;
        }

        if !look.plants.is_empty() {
            let piece = look.plants.choose(luck.share(), |piece| piece.belongs_in(zone))?;
            let radius = piece.size.xz().length() / 2.0;
            let spot = self.free_spot(point, rules.road_distance.max(radius), radius)?;
            return Some(self.standing_on(piece, "plant", spot, TAU * luck.share()));
        }
        let species = match luck.share() {
            ..BUSH_SHARE => Species::Bush,
            _ if zone != Zone::Country => {
                if zone.is_paved() || luck.share() < 0.4 {
                    Species::Young
                } else {
                    Species::Broad
                }
            }
            _ if luck.share() < forests.pines(point) + slope.length() / PINE_SLOPE - 0.3 => {
                Species::Pine
            }
            _ => Species::Broad,
        };
        let mut plant = Plant::new(species, &mut luck);
        plant.base =
            self.free_spot(point, rules.road_distance.max(plant.width / 2.0), 0.45 * plant.width)?;
        let is_shown = species != Species::Bush || has_detail && !zone.is_paved();
        is_shown.then_some(Item::Plant(plant))
    }
}
