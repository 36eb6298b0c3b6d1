//! Landforms, and baking one onto a grid.

use std::f64::consts::TAU;

use glam::DVec2;

use super::heightfield::GridSize;
use super::{Heightfield, Noise};
use crate::error::check_range;
use crate::geometry::plane::smoothstep;
use crate::geometry::random::mix;
use crate::{InvalidValue, Job, JobError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A landform. Heights and depths are from 0 to 10,000, and features scale with the terrain's size.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// Level ground at 0.
    Flat {
        /// How far it rises and falls at most.
        ripple: f64,
    },
    /// Rolling ground about 0.
    Hills {
        /// Roughly the height from a hollow to a top.
        relief: f64,
        /// The share that is ridged: 0 to 1.
        crest: f64,
    },
    /// Ground that climbs through 0 at the centre.
    Slope {
        /// The climb over the shorter side.
        rise: f64,
        /// The direction of the climb, from +x towards +z.
        heading: f64,
    },
    /// A dish with its rim near 0 and its low point off the centre.
    Bowl {
        /// How far the low point lies under the rim.
        depth: f64,
    },
    /// A rise from 0 to a level top.
    Mound {
        /// The height of the top.
        height: f64,
        /// The share of the mound's radius that is level: 0 to 0.9.
        top: f64,
    },
    /// A channel that winds along z through ground near 0.
    Canyon {
        /// How far the floor lies under the rim.
        depth: f64,
        /// The floor's share of the terrain's width: 0.01 to 0.5.
        floor: f64,
    },
    /// A noise at its own scale, whatever the terrain's size.
    Noise {
        /// The noise.
        noise: Noise,
        /// The height that a value of 1 stands for.
        amplitude: f64,
    },
}

/// A landform of some size, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// The landform.
    pub shape: Shape,
    /// The size along x: 1 to 1,000,000. It is rounded up to whole cells.
    pub width: f64,
    /// The size along z, likewise.
    pub depth: f64,
    /// The distance between samples: 0.01 to 1,000. It starts at 1.
    pub cell_size: f64,
    /// Picks one of the landform's variations. It starts at 0.
    pub seed: u64,
}

type Formula = Box<dyn Fn(DVec2) -> f64>;

impl Terrain {
    /// A terrain with 1 m cells and seed 0.
    pub fn new(shape: Shape, width: f64, depth: f64) -> Self {
        Self { shape, width, depth, cell_size: 1.0, seed: 0 }
    }

    /// Samples the landform once. Everything after reads the samples, never the formula.
    pub fn bake(&self, job: Job) -> Result<Heightfield, JobError> {
        let size @ GridSize { columns, rows, .. } = self.size()?;
        let formula = self.formula()?;
        let origin = size.extent() / -2.0;

        let mut heights = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            let point =
                |column: usize| origin + DVec2::new(column as f64, row as f64) * self.cell_size;
            heights.extend((0..columns).map(|column| formula(point(column)) as f32));
            job.reached(row + 1, rows)?;
        }
        Ok(Heightfield::new(columns, self.cell_size, heights)?.with_origin(origin.into())?)
    }

    pub(super) fn size(&self) -> Result<GridSize, InvalidValue> {
        check_range("width", self.width, 1.0..=1e6)?;
        check_range("depth", self.depth, 1.0..=1e6)?;
        let cells = (DVec2::new(self.width, self.depth) / self.cell_size - 1e-9).ceil();
        let [columns, rows] = (cells + 1.0).to_array().map(|samples| samples as usize);
        let size = GridSize { columns, rows, cell_size: self.cell_size };
        size.check().map(|()| size)
    }

    fn formula(&self) -> Result<Formula, InvalidValue> {
        let half = DVec2::new(self.width, self.depth) / 2.0;
        let size = self.width.min(self.depth);
        let length = |field, value| check_range(field, value, 0.0..=10_000.0);
        let outline = self.noise(1, 0.45 * size, 3, 0.0)?;
        let texture = self.noise(2, 0.2 * size, 4, 0.0)?;
        Ok(match self.shape {
            Shape::Flat { ripple } => {
                length("ripple", ripple)?;
                Box::new(move |at| ripple * texture(at))
            }
            Shape::Hills { relief, crest } => {
                length("relief", relief)?;
                let hills = self.noise(3, 0.55 * size, 4, crest)?;
                Box::new(move |at| relief * hills(at))
            }
            Shape::Slope { rise, heading } => {
                length("rise", rise)?;
                check_range("heading", heading, -TAU..=TAU)?;
                let uphill = DVec2::from_angle(heading) / size;
                Box::new(move |at| {
                    rise * (at.dot(uphill) + 0.12 * outline(at) + 0.03 * texture(at))
                })
            }
            Shape::Bowl { depth } => {
                length("depth", depth)?;
                let low_point =
                    DVec2::from_angle(TAU * (mix(!self.seed) >> 40) as f64 / 16_777_216.0) * 0.22;
                Box::new(move |at| {
                    let from_low = (at / half - low_point).length() * (1.0 + 0.3 * outline(at));
                    let climb = smoothstep(from_low / 1.05);
                    depth * (climb - 1.0 + 0.08 * climb * texture(at))
                })
            }
            Shape::Mound { height, top } => {
                length("height", height)?;
                check_range("top", top, 0.0..=0.9)?;
                Box::new(move |at| {
                    let out = ((at / half).length() / 0.9 - top) / (1.0 - top);
                    let fall = smoothstep(out * (1.0 + 0.6 * outline(at)));
                    height * (1.0 - fall + 0.08 * fall * texture(at))
                })
            }
            Shape::Canyon { depth, floor } => {
                length("depth", depth)?;
                check_range("floor", floor, 0.01..=0.5)?;
                let bends = self.noise(4, 0.7 * size, 1, 0.0)?;
                Box::new(move |at| {
                    let from_centre = (at.x / half.x - 0.5 * bends(DVec2::new(0.0, at.y))).abs();
                    let climb = smoothstep((from_centre - floor) / (0.22 + 0.2 * texture(at)));
                    depth * (climb - 1.0 + climb * (0.15 * outline(at) + 0.04 * texture(at)))
                })
            }
            Shape::Noise { noise, amplitude } => {
                length("amplitude", amplitude)?;
                let sample = noise.sampler(self.seed)?;
                Box::new(move |at| amplitude * sample(at.x, at.y))
            }
        })
    }

    fn noise(
        &self,
        layer: u64,
        wavelength: f64,
        octaves: u32,
        crest: f64,
    ) -> Result<impl Fn(DVec2) -> f64 + use<>, InvalidValue> {
        let sample = Noise { wavelength, octaves, crest, ..Noise::default() }
            .sampler(mix(self.seed) ^ layer)?;
        Ok(move |at: DVec2| sample(at.x, at.y))
    }
}
