//! A city's settings. Start from `default()` and set fields.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RoadClass, parts_for_roads};
use crate::InvalidValue;
use crate::error::check_range;
use crate::plane::length;
use crate::terrain::{GridSize, Heightfield, check_coordinate, check_length, check_points};

const MAX_SIDE: f64 = 33_000.0;
const MAX_ROAD_KILOMETRES: f64 = 5000.0;

/// Declares a struct of settings, each with its default and, for a number, its range.
macro_rules! settings {
    ($(#[$about:meta])* $name:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(, $low:literal to $high:literal)?;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$doc])*
                $(#[doc = concat!("From ", $low, " to ", $high, ".")] #[schemars(range(min = $low, max = $high))])?
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl $name {
            fn check_ranges(&self) -> Result<(), crate::InvalidValue> {
                $($(crate::error::check_range(stringify!($field), self.$field, $low..=$high)?;)?)*
                Ok(())
            }
        }
    };
}
pub(crate) use settings;

settings! {
    /// Everything that shapes a city. Lengths are metres, and points are `[x, z]`.
    Settings {
        /// Picks one of the city's variations.
        seed: u64 = 0;
        /// Lower ground is under water.
        water_level: Option<f64> = None;
        /// The width of a major road, from kerb to kerb.
        major_width: f64 = 6.0, 1.0 to 40.0;
        /// The width of a minor road.
        minor_width: f64 = 4.0, 1.0 to 40.0;
        /// Roads that are kept as they are drawn. The city grows round them.
        drawn: Vec<DrawnRoad> = Vec::new();
        /// Whether to remove the roads that no lot needs.
        prune: bool = false;
        /// Which way roads run.
        field: FieldSettings = FieldSettings::default();
        /// How roads are traced.
        trace: TraceSettings = TraceSettings::default();
        /// How they are straightened and given heights.
        rationalize: RationalizeSettings = RationalizeSettings::default();
        /// Lots and buildings.
        lots: LotSettings = LotSettings::default();
        /// How the land is cut.
        carve: CarveSettings = CarveSettings::default();
        /// How roads are meshed.
        mesh: MeshSettings = MeshSettings::default();
    }
}

settings! {
    /// Which way roads run. Major roads follow the field, and minor roads cross it.
    FieldSettings {
        /// Hills smaller than this do not bend the streets.
        smoothing: f64 = 140.0, 0.0 to 1000.0;
        /// Ground with less rise over run than this gets a grid.
        flat_threshold: f64 = 0.01, 0.0 to 10.0;
        /// How strongly contours pull, beside a basis field's weight.
        terrain_weight: f64 = 1.0, 0.0 to 1000.0;
        /// Up to 256 patterns of your own.
        bases: Vec<BasisField> = Vec::new();
    }
}

settings! {
    /// How roads are traced through the field.
    TraceSettings {
        /// The length of a step.
        step: f64 = 2.0, 0.25 to 20.0;
        /// The distance between major roads. They draw closer on steep ground.
        major_spacing: f64 = 90.0, 10.0 to 2000.0;
        /// The distance between minor roads.
        minor_spacing: f64 = 48.0, 10.0 to 2000.0;
        /// Junctions closer than this, past half a road's width, become one.
        snap: f64 = 4.0, 0.0 to 20.0;
        /// How much of its heading a road keeps at each step.
        inertia: f64 = 0.8, 0.0 to 0.95;
        /// The longest span over water or a ravine.
        max_bridge: f64 = 90.0, 0.0 to 1000.0;
        /// Up to 1,024 places that get no street and no building.
        keep_out: Vec<Disc> = Vec::new();
    }
}

settings! {
    /// How traced roads are straightened and given heights.
    RationalizeSettings {
        /// Wobbles smaller than this are straightened.
        tolerance: f64 = 2.0, 0.0 to 20.0;
        /// How far before a bend a major road starts to turn.
        major_fillet: f64 = 20.0, 0.0 to 200.0;
        /// Likewise for a minor road.
        minor_fillet: f64 = 10.0, 0.0 to 200.0;
        /// How often heights are smoothed.
        smoothing_passes: u32 = 6, 0 to 200;
        /// The steepest rise over run.
        max_grade: f64 = 0.15, 0.01 to 1.0;
        /// The deepest cut or fill. A street that needs more is not built.
        max_earthwork: f64 = 5.0, 0.5 to 100.0;
    }
}

settings! {
    /// Lots, and the buildings on them.
    LotSettings {
        /// A lot's least area, setbacks included.
        min_area: f64 = 50.0, 1.0 to 100000.0;
        /// Its greatest.
        max_area: f64 = 400.0, 1.0 to 100000.0;
        /// From a building to the kerb of any road.
        front_setback: f64 = 3.0, 0.0 to 100.0;
        /// From a building to the side of its lot.
        side_setback: f64 = 1.5, 0.0 to 100.0;
        /// From a building to the back of its lot.
        rear_setback: f64 = 2.0, 0.0 to 100.0;
        /// A building's least width.
        min_width: f64 = 6.0, 2.0 to 200.0;
        /// Its least depth.
        min_depth: f64 = 6.0, 2.0 to 200.0;
        /// What becomes of a lot that reaches into water.
        by_water: ByWater = ByWater::Skip;
        /// The height of the tallest buildings.
        max_height: f64 = 45.0, 3.0 to 500.0;
        /// Where they stand, if not in the middle of the roads.
        centre: Option<[f64; 2]> = None;
    }
}

settings! {
    /// How the land is cut.
    CarveSettings {
        /// The width of a road's banks.
        road_blend: f64 = 6.0, 0.0 to 50.0;
        /// The width of a lot's.
        lot_blend: f64 = 4.0, 0.0 to 50.0;
        /// How far the ground lies under a road.
        depth_bias: f64 = 0.1, 0.0 to 1.0;
    }
}

settings! {
    /// How roads are meshed.
    MeshSettings {
        /// The width of the pavement on each side.
        pavement_width: f64 = 1.5, 0.0 to 10.0;
        /// Its height over the road.
        kerb_height: f64 = 0.14, 0.0 to 1.0;
        /// Roughly the length of road over which a texture repeats.
        texture_scale: f64 = 5.0, 0.1 to 1000.0;
        /// The sides of a dead end's round cap.
        cap_segments: u32 = 6, 2 to 64;
        /// The width of the verge that runs from the pavement into the ground.
        skirt_width: f64 = 3.0, 0.0 to 20.0;
        /// How far it drops.
        skirt_depth: f64 = 0.5, 0.0 to 20.0;
    }
}

/// A pattern that bends the streets near it. It fades smoothly to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum BasisField {
    /// Major roads circle the centre, and minor roads are spokes.
    Radial { centre: [f64; 2], radius: f64, weight: f64 },
    /// Major roads run at `angle`, from +x towards +z.
    Grid { centre: [f64; 2], radius: f64, weight: f64, angle: f64 },
}

/// A circle.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Disc {
    /// Its middle, as `[x, z]`.
    pub centre: [f64; 2],
    /// Its radius.
    pub radius: f64,
}

/// A road that the designer drew.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DrawnRoad {
    /// Its middle line, as `[x, z]` points on the map. Heights come from the land.
    pub points: Vec<[f64; 2]>,
    /// Major unless given.
    #[serde(default)]
    pub class: RoadClass,
    /// Its class's width unless given: 1 to 40.
    pub width: Option<f64>,
}

/// What becomes of a lot that reaches into water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ByWater {
    /// It is left out.
    Skip,
    /// It is kept and tagged, and the ground under it is left alone.
    Shoreline,
    /// The ground under it is filled.
    Raise,
}

impl DrawnRoad {
    /// A major road.
    pub fn new(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { points: points.into(), class: RoadClass::Major, width: None }
    }

    pub(super) fn path(&self) -> Vec<DVec2> {
        let mut path: Vec<_> = self.points.iter().copied().map(DVec2::from).collect();
        path.dedup_by(|a, b| a.distance(*b) < 0.05);
        path
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        let Self { field, trace, rationalize, lots, carve, mesh, .. } = self;
        let sections = [field.check_ranges(), trace.check_ranges(), rationalize.check_ranges()];
        let sections = sections.into_iter().chain([
            lots.check_ranges(),
            carve.check_ranges(),
            mesh.check_ranges(),
        ]);
        sections.chain([self.check_ranges()]).collect::<Result<(), _>>()?;
        self.water_level.map_or(Ok(()), |level| check_coordinate("water_level", level))?;
        let smallest = (lots.min_width + 2.0 * lots.side_setback)
            * (lots.min_depth + lots.front_setback + lots.rear_setback);
        check_range("max_area", lots.max_area, lots.min_area.max(smallest)..=100_000.0)?;
        check_points(lots.centre.as_slice())?;

        check_range("the number of keep_out discs", trace.keep_out.len(), 0..=1024)?;
        for disc in &trace.keep_out {
            check_points(&[disc.centre]).and(check_length("radius", disc.radius))?;
        }
        check_range("the number of bases", field.bases.len(), 0..=256)?;
        for basis in &field.bases {
            let (BasisField::Radial { centre, radius, weight }
            | BasisField::Grid { centre, radius, weight, .. }) = *basis;
            check_points(&[centre]).and(check_range("radius", radius, 1.0..=100_000.0))?;
            check_range("weight", weight, 0.0..=1000.0)?;
            if let BasisField::Grid { angle, .. } = *basis {
                check_coordinate("angle", angle)?;
            }
        }
        for road in &self.drawn {
            check_points(&road.points)?;
            check_range("a drawn road's length", length(&road.path()), 1.0..=1e6)?;
            road.width
                .map_or(Ok(()), |width| check_range("a drawn road's width", width, 1.0..=40.0))?;
        }
        check_range(
            "the number of drawn points",
            self.drawn.iter().map(|road| road.points.len()).sum(),
            0..=100_000,
        )
    }

    /// Refuses a city that would be too large, before its land is read or baked.
    pub(crate) fn check_size(&self, land: GridSize) -> Result<(), InvalidValue> {
        check_range("the map's side", land.extent().max_element(), 0.0..=MAX_SIDE)?;
        let traced = land.extent().element_product()
            * (1.0 / self.trace.major_spacing + 1.0 / self.trace.minor_spacing);
        let drawn: f64 = self.drawn.iter().map(|road| length(&road.path())).sum();
        let field = "the kilometres of road that this map and these spacings make";
        check_range(field, ((traced + drawn) / 1000.0).round(), 0.0..=MAX_ROAD_KILOMETRES)?;
        land.subdivided(parts_for_roads(land.cell_size)).check()
    }

    /// Also checks the city's size, and that the drawn roads are on the land.
    pub(crate) fn validate_for(&self, land: &Heightfield) -> Result<(), InvalidValue> {
        self.validate()?;
        self.check_size(land.size())?;
        let [min, max] = land.corners();
        match self
            .drawn
            .iter()
            .flat_map(|road| &road.points)
            .find(|[x, z]| land.height(*x, *z).is_none())
        {
            Some(point) => Err(InvalidValue::new(
                "a drawn road's point",
                format!("{point:?}"),
                format!("on the map, from {min} to {max}"),
            )),
            None => Ok(()),
        }
    }

    /// Moves the places that tracing knows of.
    pub(crate) fn translate(&mut self, by: DVec2) {
        let bases =
            self.field.bases.iter_mut().map(
                |(BasisField::Radial { centre, .. } | BasisField::Grid { centre, .. })| centre,
            );
        let discs = self.trace.keep_out.iter_mut().map(|disc| &mut disc.centre);
        bases.chain(discs).for_each(|centre| *centre = (DVec2::from(*centre) + by).into());
    }

    pub(crate) fn water(&self) -> f64 {
        self.water_level.unwrap_or(f64::MIN)
    }

    pub(crate) fn width(&self, class: RoadClass) -> f64 {
        match class {
            RoadClass::Major => self.major_width,
            RoadClass::Minor => self.minor_width,
        }
    }

    /// From the middle of the widest traced road to the back of its pavement.
    pub(crate) fn reach(&self) -> f64 {
        self.major_width.max(self.minor_width) / 2.0 + self.mesh.pavement_width
    }

    pub(crate) fn keeps_out(&self, point: DVec2, margin: f64) -> bool {
        let within = |disc: &Disc| {
            point.distance_squared(disc.centre.into())
                < (disc.radius + margin) * (disc.radius + margin)
        };
        self.trace.keep_out.iter().any(within)
    }
}
