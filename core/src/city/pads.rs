//! Level ground for something that the designer has made by hand.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::places::no_route;
use super::{Disc, Edge, RoadClass, Roads};
use crate::error::check_range;
use crate::geometry::Rectangle;
use crate::roads::{End, Pad, RoadSettings, Router};
use crate::terrain::{Heightfield, check_coordinate, check_points};
use crate::{InvalidValue, Job, JobError, Problem};

/// A rectangle of level ground, with no street or building on it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelPad {
    /// Its middle, as `[x, z]`.
    pub centre: [f64; 2],
    /// Its width and depth, each from 1 to 2,000.
    pub size: [f64; 2],
    /// Its turn about +Y.
    #[serde(default)]
    pub yaw: f64,
    /// Its height, which is the land's at its middle unless given.
    pub y: Option<f64>,
    /// The width of the banks that ease back to the land, from 0 to 200.
    #[serde(default = "usual_bank")]
    pub bank: f64,
    /// A point on its rim, as `[x, z]`, from which a road leads to the others.
    pub gate: Option<[f64; 2]>,
}

fn usual_bank() -> f64 {
    24.0
}

impl LevelPad {
    /// An unturned pad at the land's height, with no gate.
    pub fn new(centre: [f64; 2], size: [f64; 2]) -> Self {
        Self { centre, size, yaw: 0.0, y: None, bank: usual_bank(), gate: None }
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        check_points(&[self.centre]).and(check_points(self.gate.as_slice()))?;
        self.size.iter().try_for_each(|&side| check_range("a pad's size", side, 1.0..=2000.0))?;
        check_range("a pad's bank", self.bank, 0.0..=200.0)?;
        check_coordinate("a pad's yaw", self.yaw)?;
        self.y.map_or(Ok(()), |y| check_coordinate("a pad's y", y))
    }

    fn outline(&self) -> Rectangle {
        Rectangle {
            centre: self.centre.into(),
            along: DVec2::from_angle(-self.yaw),
            half: DVec2::from(self.size) / 2.0,
        }
    }

    /// What streets and buildings keep out of: the pad, and the nearer half of its banks.
    pub(crate) fn disc(&self) -> Disc {
        Disc { centre: self.centre, radius: self.outline().half.length() + self.bank / 2.0 }
    }

    /// Levels it in some land, or in the part of it that the land has. `own_y` is the land's at its middle.
    pub(crate) fn level(&self, land: &mut Heightfield, own_y: f64) -> Result<(), InvalidValue> {
        land.flatten_pad(self.centre, self.size, self.yaw, self.y.unwrap_or(own_y), self.bank)
    }

    /// What holds it level while roads are carved beside it.
    pub(crate) fn carved(&self, y: f64) -> Pad {
        (self.outline(), y)
    }

    /// The road from its gate to some others, over land in which it is level.
    pub(crate) fn road_to(
        &self,
        roads: &Roads,
        land: &Heightfield,
        rules: &RoadSettings,
        problems: &mut Vec<Problem>,
        job: Job,
    ) -> Result<Roads, JobError> {
        let Some(gate) = self.gate.map(DVec2::from) else { return Ok(Roads::default()) };
        let outline = self.outline();
        // It may set out along the rim, but not across the pad.
        let is_open = |point: DVec2| {
            let is_other = |disc: &&Disc| disc.distance_to(gate) > 0.0;
            let is_by_gate = point.distance(gate) < outline.half.min_element()
                && outline.distance_to(gate) == 0.0;
            (outline.distance_to(point) > rules.reach().min(point.distance(gate) / 2.0)
                || is_by_gate && point.distance(outline.centre) > gate.distance(outline.centre))
                && rules
                    .trace
                    .keep_out
                    .iter()
                    .filter(is_other)
                    .all(|disc| disc.distance_to(point) > rules.reach())
        };
        spur(
            End::at(gate, Some(land.height_near(gate))),
            &is_open,
            roads,
            land,
            rules,
            problems,
            job,
        )
    }
}

/// A country road from `start` to some others, or none and a problem.
pub(crate) fn spur(
    start: End,
    is_open: &dyn Fn(DVec2) -> bool,
    roads: &Roads,
    land: &Heightfield,
    rules: &RoadSettings,
    problems: &mut Vec<Problem>,
    job: Job,
) -> Result<Roads, JobError> {
    let width = rules.width(RoadClass::Country);
    let router = Router { land, settings: rules, width, is_wanted: true, is_open };
    let course = router.join(start, roads, &[], job)?;
    problems.extend(course.is_none().then(|| no_route(start.point)));
    let edge = Edge { drawn: true, ..Edge::new(0, 0, RoadClass::Country, width) };
    Ok(Roads::default().with(course.iter().flat_map(|course| course.edges(edge))))
}
