//! What a town and its country are dressed with.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Texture;
use crate::placement::look::MAX_TEXTURE_BYTES;
use crate::recipe::settings;
use crate::terrain::{check_coordinate, check_points};
use crate::{Files, InvalidValue, RecipeError};

settings! {
    /// What stands on and between the lots.
    DressingSettings {
        /// Whether lots have buildings. Without them the lots are still cut and levelled.
        buildings: bool = true;
        /// Whether lamps, or a kit's furniture, line the streets.
        furniture: bool = true;
        /// Whether trees line the streets.
        street_trees: bool = true;
        /// Whether paths lead to doors.
        paths: bool = true;
        /// Whether houses have hedges and fences.
        gardens: bool = true;
        /// The plants in gardens, parks and the country.
        scatter: ScatterSettings = ScatterSettings::default();
    }
}

settings! {
    /// Where plants grow.
    ScatterSettings {
        /// Multiplies how many there are. With 0 there are none.
        density: f64 = 1.0, 0.0 to 10.0;
        /// Roughly the share of the country that is wooded.
        woods: f64 = 0.3, 0.0 to 1.0;
        /// The steepest rise over run on which they grow.
        max_slope: f64 = 0.9, 0.0 to 100.0;
        /// The lowest and highest ground on which they grow, if they should not grow at every height.
        height_range: Option<[f64; 2]> = None;
        /// How far above the water they start.
        above_water: f64 = 1.0, 0.0 to 1000.0;
        /// How far they keep from a pavement or a shoulder.
        road_distance: f64 = 2.5, 0.5 to 30.0;
        /// A picture that says where they may grow.
        mask: Option<Mask> = None;
    }
}

/// A picture laid over some land. White lets every plant grow, and black none. Outside it they all do.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mask {
    /// A PNG, JPEG or WebP file, from the recipe's folder.
    pub file: String,
    /// The `[x, z]` of its top left corner.
    pub min: [f64; 2],
    /// That of its bottom right corner.
    pub max: [f64; 2],
}

#[derive(Debug)]
pub(in crate::placement) struct MaskPicture {
    area: [DVec2; 2],
    size: [usize; 2],
    pub shades: Vec<u8>,
}

impl DressingSettings {
    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        self.check_ranges().and(self.scatter.check_ranges())?;
        self.scatter
            .height_range
            .iter()
            .flatten()
            .try_for_each(|&y| check_coordinate("height_range", y))?;
        let Some(Mask { min, max, .. }) = self.scatter.mask else { return Ok(()) };
        check_points(&[min, max])?;
        if DVec2::from(min).cmplt(max.into()).all() {
            return Ok(());
        }
        Err(InvalidValue::new("a mask's max", format!("{max:?}"), format!("over its min, {min:?}")))
    }
}

impl Mask {
    pub(in crate::placement) fn read(&self, files: &dyn Files) -> Result<MaskPicture, RecipeError> {
        let failed = |cause: &dyn std::fmt::Display| RecipeError::file(&self.file, cause);
        let bytes = files.read(&self.file, MAX_TEXTURE_BYTES).map_err(|cause| failed(&cause))?;
        let pixels = Texture::new("mask", bytes)
            .and_then(|picture| picture.pixels())
            .map_err(|cause| failed(&cause))?;
        let shade = |&[red, green, blue, alpha]: &[u8; 4]| {
            ((u32::from(red) + u32::from(green) + u32::from(blue)) * u32::from(alpha) / (3 * 255))
                as u8
        };
        let size = pixels.size.map(|side| side as usize);
        Ok(MaskPicture {
            area: [self.min.into(), self.max.into()],
            size,
            shades: pixels.rgba.iter().map(shade).collect(),
        })
    }
}

impl MaskPicture {
    /// From 0 to 1.
    pub(super) fn at(&self, point: DVec2) -> f64 {
        let share = (point - self.area[0]) / (self.area[1] - self.area[0]);
        if share.min_element() < 0.0 || share.max_element() >= 1.0 {
            return 1.0;
        }
        let [column, row] = [0, 1].map(|axis| (share[axis] * self.size[axis] as f64) as usize);
        f64::from(self.shades[row * self.size[0] + column]) / 255.0
    }
}
