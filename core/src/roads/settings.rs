//! What shapes roads.

use glam::{DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Design, RoadClass};
use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::plane::{at_height, flattened, length};
use crate::recipe::{settings, whole};
use crate::terrain::{check_coordinate, check_length, check_points};
use crate::threads::Threads;

/// The settings of a town that its roads depend on.
#[derive(Clone)]
pub(crate) struct RoadSettings {
    pub seed: u64,
    pub water_level: Option<f64>,
    pub major_width: f64,
    pub minor_width: f64,
    /// The wider of their pavements.
    pub pavement: f64,
    pub design: Design,
    pub field: FieldSettings,
    pub trace: TraceSettings,
    pub rationalize: RationalizeSettings,
    pub carve: CarveSettings,
    pub mesh: MeshSettings,
    pub threads: Threads,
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
        /// One major road in so many is an avenue, if it is long. With 0 there are no avenues.
        #[serde(deserialize_with = "whole")]
        avenue_every: u32 = 7, 0 to 1000;
        /// Junctions closer than this, past a road's width, become one.
        snap: f64 = 4.0, 0.0 to 20.0;
        /// How much of its heading a road keeps at each step.
        inertia: f64 = 0.8, 0.0 to 0.95;
        /// Whether a town with no `places` reaches every rim of its map. If not, it thins out towards an
        /// uneven edge, unless the map is under 600 m across.
        fills_map: bool = false;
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
        /// How far before a bend a major road starts to turn, or further if a car needs that.
        major_fillet: f64 = 20.0, 0.0 to 200.0;
        /// Likewise for a minor road.
        minor_fillet: f64 = 10.0, 0.0 to 200.0;
        /// How often heights are smoothed.
        #[serde(deserialize_with = "whole")]
        smoothing_passes: u32 = 6, 0 to 200;
        /// The steepest rise over run.
        max_grade: f64 = 0.15, 0.01 to 1.0;
        /// The tightest bend of a road that is routed between places.
        min_radius: f64 = 10.0, 6.0 to 500.0;
        /// The deepest cut or fill. A street that needs more is not built.
        max_earthwork: f64 = 5.0, 0.5 to 100.0;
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
        /// The width of the pavement on each side, unless a class has its own.
        pavement_width: f64 = 2.0, 0.0 to 10.0;
        /// Its height over the road.
        kerb_height: f64 = 0.14, 0.0 to 1.0;
        /// The radius of a kerb at a corner.
        kerb_radius: f64 = 5.0, 0.0 to 15.0;
        /// The radius of the turning circle at a dead end.
        turning_radius: f64 = 7.0, 0.0 to 15.0;
        /// The metres in one unit of the roads' UVs.
        texture_scale: f64 = 1.0, 0.1 to 1000.0;
        /// The sides in half a turn of a kerb on the outside of a bend.
        #[serde(deserialize_with = "whole")]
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

impl Disc {
    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check_points(&[self.centre]).and(check_length("radius", self.radius))
    }

    /// How far outside it a point is. It is negative inside.
    pub(crate) fn distance_to(&self, point: DVec2) -> f64 {
        point.distance(self.centre.into()) - self.radius
    }
}

/// A road that the designer drew.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DrawnRoad {
    /// Its middle line, as `[x, z]` points on the map.
    pub points: Vec<[f64; 2]>,
    /// The road's height at each point, or null where it should follow the land. It may be left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heights: Vec<Option<f64>>,
    /// Whether the points are only waypoints, between which the road finds its own way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub routed: bool,
    /// Whether traffic goes only from the first point to the last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_way: bool,
    /// Major unless given.
    #[serde(default)]
    pub class: RoadClass,
    /// Its class's width unless given: 1 to 40.
    pub width: Option<f64>,
}

impl DrawnRoad {
    /// A major road.
    pub fn new(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self {
            points: points.into(),
            heights: Vec::new(),
            routed: false,
            one_way: false,
            class: RoadClass::Major,
            width: None,
        }
    }

    /// Its points, with NaN for a height that is not given.
    pub(crate) fn path(&self) -> Vec<DVec3> {
        let height = |at: usize| self.heights.get(at).copied().flatten().unwrap_or(f64::NAN);
        let placed =
            self.points.iter().enumerate().map(|(at, &point)| at_height(point.into(), height(at)));
        let mut path = Vec::from_iter(placed);
        path.dedup_by(|a, b| a.xz().distance(b.xz()) < 0.05);
        path
    }

    pub(crate) fn given_points(&self) -> impl Iterator<Item = DVec3> {
        self.path().into_iter().filter(|point| point.is_finite())
    }

    pub(crate) fn length(&self) -> f64 {
        length(&flattened(&self.path()))
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check_points(&self.points)?;
        check_range("a drawn road's length", self.length(), 1.0..=1e6)?;
        self.width
            .map_or(Ok(()), |width| check_range("a drawn road's width", width, 1.0..=40.0))?;
        if self.routed {
            check_range("the number of waypoints", self.points.len(), 2..=64)?;
        }
        if !self.heights.is_empty() && self.heights.len() != self.points.len() {
            let allowed = format!("{}, one for each point", self.points.len());
            return Err(InvalidValue::new(
                "the number of a drawn road's heights",
                self.heights.len(),
                allowed,
            ));
        }
        self.heights
            .iter()
            .flatten()
            .try_for_each(|&y| check_coordinate("a drawn road's height", y))
    }
}

impl RoadSettings {
    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        let Self { field, trace, .. } = self;
        field.check_ranges()?;
        trace.check_ranges()?;
        self.rationalize.check_ranges()?;
        self.carve.check_ranges()?;
        self.mesh.check_ranges()?;
        self.design.validate()?;
        self.water_level.map_or(Ok(()), |level| check_coordinate("water_level", level))?;
        check_range("the number of keep_out discs", trace.keep_out.len(), 0..=1024)?;
        trace.keep_out.iter().try_for_each(Disc::validate)?;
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
        Ok(())
    }

    pub(crate) fn water(&self) -> f64 {
        self.water_level.unwrap_or(f64::MIN)
    }

    pub(crate) fn width(&self, class: RoadClass) -> f64 {
        self.design.section(class).width
    }

    /// From the middle of a major or minor road to the back of its pavement.
    pub(crate) fn reach(&self) -> f64 {
        self.major_width.max(self.minor_width) / 2.0 + self.pavement
    }

    /// From a junction, past the curve of its kerb and the neck of a turning circle, to that circle's middle.
    pub(crate) fn room_to_turn(&self) -> f64 {
        const NECK_RADII: f64 = 1.5;
        self.reach() + self.design.kerb_radius + NECK_RADII * self.design.turning_radius
    }

    pub(crate) fn keeps_out(&self, point: DVec2, margin: f64) -> bool {
        let within = |disc: &Disc| {
            point.distance_squared(disc.centre.into())
                < (disc.radius + margin) * (disc.radius + margin)
        };
        self.trace.keep_out.iter().any(within)
    }
}
