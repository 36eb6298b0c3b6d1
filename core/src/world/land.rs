//! A world's heights and how built up it is, anywhere.

use std::sync::Arc;

use glam::DVec2;

use super::sampler::Sampler;
use super::{Recipe, TileError};
use crate::city::{CITY_RADIUS, LevelPad};
use crate::error::check_range;
use crate::geometry::plane::smoothstep;
use crate::roads::{Disc, Pad, RoadClass, parts_for_roads};
use crate::terrain::{GridSize, Heightfield, Noise, Shape, Source};
use crate::{Files, InvalidValue, Job, Problem, RecipeError};

/// Land that is more built up than this is in a town.
pub(super) const IN_TOWN: f64 = 0.12;
const AVENUES_FROM: f64 = 0.7;
/// The width of the rim over which a place thins out, in metres.
const PLACE_FRINGE: f64 = 60.0;

/// Heights from the host. It is called on worker threads, and must always give a point the same height.
pub trait HeightSource: Send + Sync {
    /// Fills `heights` row by row. Sample (i, j) lies at `origin` + (i, j) × `cell_size`.
    fn heights(
        &self,
        origin: [f64; 2],
        cell_size: f64,
        columns: usize,
        heights: &mut [f32],
    ) -> Result<(), String>;
}

/// Heights as a function of x and z.
struct Formula<F>(F);

impl<F: Fn(DVec2) -> f64 + Send + Sync> HeightSource for Formula<F> {
    fn heights(
        &self,
        origin: [f64; 2],
        cell_size: f64,
        columns: usize,
        heights: &mut [f32],
    ) -> Result<(), String> {
        let first = (DVec2::from(origin) / cell_size).round();
        for (row, line) in heights.chunks_mut(columns).enumerate() {
            let point = |column: usize| (first + DVec2::new(column as f64, row as f64)) * cell_size;
            line.iter_mut().enumerate().for_each(|(column, y)| *y = self.0(point(column)) as f32);
        }
        Ok(())
    }
}

pub(super) struct Land {
    pub sampler: Sampler,
    pub cell_size: f64,
    /// A heightmap's corners.
    pub bounds: Option<[DVec2; 2]>,
    pub heightmap: Option<Arc<Heightfield>>,
    pub colour_range: [f64; 2],
    towns: f64,
    places: Vec<Disc>,
    pads: Vec<LevelPad>,
    town_noise: Box<dyn Fn(f64, f64) -> f64 + Send + Sync>,
}

fn check_cell_size(cell_size: f64) -> Result<(), InvalidValue> {
    check_range("cell_size", cell_size, 0.5..=1000.0)
}

impl Land {
    pub(super) fn new(
        recipe: &Recipe,
        files: &dyn Files,
        host: Option<Arc<dyn HeightSource>>,
    ) -> Result<Self, RecipeError> {
        Ok(match (host, &recipe.terrain) {
            (Some(host), _) => Self::endless(recipe, host, recipe.land.cell_size, [-20.0, 40.0])?,
            (None, &Source::Shape(Shape::Noise { noise, amplitude })) => {
                check_range("amplitude", amplitude, 0.0..=10_000.0)?;
                let sample = noise.sampler(recipe.city.seed)?;
                let source = Arc::new(Formula(move |at: DVec2| amplitude * sample(at.x, at.y)));
                let range = [-0.5 * amplitude, 0.6 * amplitude];
                Self::endless(recipe, source, recipe.land.cell_size, range)?
            }
            (None, Source::Shape(_)) => {
                Err(InvalidValue::new("a world's shape", "one with a size", "noise"))?
            }
            (None, heightmap) => {
                let admit = |size: GridSize| check_cell_size(size.cell_size);
                let field =
                    heightmap.heightfield([0.0; 2], 1.0, 0, files, admit, Job::default())?;
                Self::over(recipe, field)?
            }
        })
    }

    pub(super) fn over(recipe: &Recipe, field: Heightfield) -> Result<Self, InvalidValue> {
        let field = Arc::new(field.with_origin([0.0; 2])?);
        let cell_size = field.cell_size();
        let corners = field.corners();
        let range = field.height_range();
        check_cell_size(cell_size)?;
        let heightmap = Some(field.clone());
        let source = Arc::new(Formula(move |at| field.height_near(at)));
        Ok(Self {
            bounds: Some(corners),
            heightmap,
            ..Self::endless(recipe, source, cell_size, range)?
        })
    }

    fn endless(
        recipe: &Recipe,
        source: Arc<dyn HeightSource>,
        cell_size: f64,
        range: [f64; 2],
    ) -> Result<Self, InvalidValue> {
        let cell_size = cell_size / parts_for_roads(cell_size) as f64;
        let towns =
            Noise { wavelength: 0.6 * recipe.land.town_spacing, octaves: 2, ..Noise::default() };
        Ok(Self {
            sampler: Sampler::new(source, cell_size, recipe.land.tile_size),
            cell_size,
            bounds: None,
            heightmap: None,
            colour_range: recipe.land.colour_range.unwrap_or(range),
            towns: recipe.land.towns,
            places: recipe.city.places.iter().copied().filter(|place| place.radius > 0.0).collect(),
            pads: recipe.city.pads.clone(),
            town_noise: Box::new(towns.sampler(!recipe.city.seed)?),
        })
    }

    pub(super) fn gap_warning(&self) -> Option<Problem> {
        self.heightmap.as_ref()?.gap_warning()
    }

    /// 0 in open country, about ½ where streets start, and 1 well inside a town.
    pub(super) fn density(&self, point: DVec2) -> f64 {
        let by_chance = match self.towns {
            0.0 | 1.0 => self.towns,
            _ => smoothstep(0.5 + self.urbanity(point) / 0.3),
        };
        self.places
            .iter()
            .map(|place| smoothstep(0.5 - place.distance_to(point) / PLACE_FRINGE))
            .fold(by_chance, f64::max)
    }

    /// From 0 at a town's edge to 1 downtown.
    pub(super) fn centrality(&self, point: DVec2) -> f64 {
        let edge = self.threshold().max(-0.15);
        let by_chance = (self.urbanity(point) + self.threshold() - edge) / (0.6 - edge).max(0.2);
        let in_places = self
            .places
            .iter()
            .map(|place| -place.distance_to(point) / place.radius.max(CITY_RADIUS));
        in_places.fold(by_chance, f64::max).clamp(0.0, 1.0)
    }

    /// The class of a through road at a point.
    pub(super) fn class_at(&self, point: DVec2) -> RoadClass {
        match self.density(point) {
            ..=IN_TOWN => RoadClass::Country,
            ..=AVENUES_FROM => RoadClass::Major,
            _ => RoadClass::Avenue,
        }
    }

    /// Positive in a town. The origin is always in one, so that a new world has something to see.
    fn urbanity(&self, point: DVec2) -> f64 {
        let first_town = 0.4 * (1.0 - point.length() / 450.0);
        let elsewhere = (self.town_noise)(point.x, point.y) - self.threshold();
        if self.bounds.is_none() { elsewhere.max(first_town) } else { elsewhere }
    }

    /// The noise is spread much as a logistic distribution of this scale is.
    fn threshold(&self) -> f64 {
        let share = self.towns.clamp(0.01, 0.99);
        0.135 * libm::log((1.0 - share) / share)
    }

    /// The land within `margin` of a box, if there is any and its heights can be had. Roads and streets
    /// are left out where they cannot, so that a fault fails only the tile that it lies in.
    pub(super) fn around(&self, [min, max]: [DVec2; 2], margin: f64) -> Option<Heightfield> {
        let mut cells =
            [((min - margin) / self.cell_size).floor(), ((max + margin) / self.cell_size).ceil()];
        if let Some([_, far]) = self.bounds {
            cells = cells.map(|corner| corner.clamp(DVec2::ZERO, (far / self.cell_size).round()));
        }
        cells[0].cmplt(cells[1]).all().then(|| self.samples(cells).ok())?
    }

    /// The samples of a box, as counts of cells from the origin, with the pads level.
    pub(super) fn samples(&self, cells: [DVec2; 2]) -> Result<Heightfield, TileError> {
        let mut field = self.sampler.samples(cells)?;
        for pad in self.pads_near(field.corners()) {
            pad.level(&mut field, self.height_of(pad)?)?;
        }
        Ok(field)
    }

    pub(super) fn carved_pads(&self, area: [DVec2; 2]) -> Result<Vec<Pad>, TileError> {
        self.pads_near(area).map(|pad| Ok(pad.carved(self.height_of(pad)?))).collect()
    }

    fn pads_near(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = &LevelPad> {
        self.pads.iter().filter(move |pad| {
            pad.disc().distance_to(DVec2::from(pad.centre).clamp(min, max))
                < pad.bank + 2.0 * self.cell_size
        })
    }

    fn height_of(&self, pad: &LevelPad) -> Result<f64, TileError> {
        let first = (DVec2::from(pad.centre) / self.cell_size).floor();
        pad.y.map_or_else(
            || Ok(self.sampler.samples([first, first + 1.0])?.height_near(pad.centre.into())),
            Ok,
        )
    }
}
