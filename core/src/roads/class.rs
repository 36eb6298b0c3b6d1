//! The classes of road, and the cross-section of each.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edge, MAX_WIDTH};
use crate::InvalidValue;
use crate::error::check_range;

const MAX_CLASSES: usize = 64;
const MAX_LANES: u32 = 8;
/// A road that is too narrow to give each lane this many metres has fewer lanes than its class.
const NARROWEST_LANE: f64 = 2.7;

/// A kind of road. In JSON it is its name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize,
)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum RoadClass {
    /// A main road of four lanes.
    Avenue,
    /// A through road, which follows the contours.
    #[default]
    Major,
    /// A side street.
    Minor,
    /// A road between towns. It has shoulders in place of kerbs and pavements, and no buildings.
    Country,
    /// One that a recipe adds in `classes`. Parse a name to get it.
    Own(ArrayString<15>),
}

const BUILT_IN: [(&str, RoadClass); 4] = [
    ("avenue", RoadClass::Avenue),
    ("major", RoadClass::Major),
    ("minor", RoadClass::Minor),
    ("country", RoadClass::Country),
];

impl RoadClass {
    pub(crate) fn is_main(self) -> bool {
        matches!(self, Self::Avenue | Self::Major)
    }
}

impl fmt::Display for RoadClass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Own(name) => name,
            _ => BUILT_IN.iter().find(|each| each.1 == *self).map_or("", |each| each.0),
        })
    }
}

impl FromStr for RoadClass {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        let own = || ArrayString::from(name).ok().filter(|_| !name.is_empty()).map(Self::Own);
        let built_in = BUILT_IN.iter().find(|each| each.0 == name).map(|each| each.1);
        built_in.or_else(own).ok_or_else(|| {
            InvalidValue::new("a road's class", format!("{name:.40?}"), "a name of 1 to 15 bytes")
        })
    }
}

impl TryFrom<String> for RoadClass {
    type Error = InvalidValue;

    fn try_from(name: String) -> Result<Self, InvalidValue> {
        name.parse()
    }
}

impl From<RoadClass> for String {
    fn from(class: RoadClass) -> Self {
        class.to_string()
    }
}

impl JsonSchema for RoadClass {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "RoadClass".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A kind of road: one of the examples, or a name in `classes`.",
            "type": "string",
            "examples": BUILT_IN.map(|each| each.0),
        })
    }
}

/// The side of the road that traffic keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DrivingSide {
    /// As in most countries.
    Right,
    /// As in Britain or Japan.
    Left,
}

/// Changes to a class of road. A new class starts as `minor` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ClassSettings {
    /// The lanes in both directions together: 1 to 8. A two-way road has at least one each way.
    pub lanes: Option<u32>,
    /// From kerb to kerb: 1 to 40.
    pub width: Option<f64>,
    /// The width of each pavement or shoulder: 0 to 10.
    pub pavement: Option<f64>,
    /// Whether it has shoulders in place of kerbs and pavements, and no lamps or buildings.
    pub rural: Option<bool>,
    /// Its speed limit in metres a second: 1 to 100.
    pub speed: Option<f64>,
}

/// A class's cross-section. [`ClassSettings`] describes the fields.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Section {
    pub lanes: u32,
    pub width: f64,
    pub pavement: f64,
    pub rural: bool,
    pub speed: f64,
}

impl Section {
    fn changed(self, by: &ClassSettings) -> Self {
        Self {
            lanes: by.lanes.unwrap_or(self.lanes),
            width: by.width.unwrap_or(self.width),
            pavement: by.pavement.unwrap_or(self.pavement),
            rural: by.rural.unwrap_or(self.rural),
            speed: by.speed.unwrap_or(self.speed),
        }
    }
}

/// All that decides the kerbs, lanes and footways of a road graph. It is saved in `city.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Design {
    pub classes: BTreeMap<RoadClass, Section>,
    pub driving_side: DrivingSide,
    pub kerb_height: f64,
    pub kerb_radius: f64,
    pub turning_radius: f64,
    pub cap_segments: u32,
}

impl Default for Design {
    fn default() -> Self {
        let widths = [Self::MAJOR_WIDTH, Self::MINOR_WIDTH];
        Self::new(widths, &BTreeMap::new(), DrivingSide::Right, &super::MeshSettings::default())
    }
}

impl Design {
    pub(crate) const MAJOR_WIDTH: f64 = 7.0;
    pub(crate) const MINOR_WIDTH: f64 = 6.0;

    pub(crate) fn new(
        [major_width, minor_width]: [f64; 2],
        changes: &BTreeMap<RoadClass, ClassSettings>,
        driving_side: DrivingSide,
        mesh: &super::MeshSettings,
    ) -> Self {
        let pavement = mesh.pavement_width;
        let street = Section { lanes: 2, width: minor_width, pavement, rural: false, speed: 8.5 };
        let shoulder = pavement.min(1.2);
        let mut classes = BTreeMap::from([
            (RoadClass::Avenue, Section { lanes: 4, width: 13.0, speed: 14.0, ..street }),
            (RoadClass::Major, Section { width: major_width, speed: 11.0, ..street }),
            (RoadClass::Minor, street),
            (
                RoadClass::Country,
                Section {
                    lanes: 2,
                    width: major_width,
                    pavement: shoulder,
                    rural: true,
                    speed: 20.0,
                },
            ),
        ]);
        for (&class, change) in changes {
            classes.insert(class, classes.get(&class).unwrap_or(&street).changed(change));
        }
        Self {
            classes,
            driving_side,
            kerb_height: mesh.kerb_height,
            kerb_radius: mesh.kerb_radius,
            turning_radius: mesh.turning_radius,
            cap_segments: mesh.cap_segments,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check_range("the number of classes", self.classes.len(), 0..=MAX_CLASSES)?;
        BUILT_IN.iter().try_for_each(|each| self.check_has(each.1))?;
        for section in self.classes.values() {
            check_range("a class's lanes", section.lanes, 1..=MAX_LANES)?;
            check_range("a class's width", section.width, 1.0..=MAX_WIDTH)?;
            check_range("a class's pavement", section.pavement, 0.0..=10.0)?;
            check_range("a class's speed", section.speed, 1.0..=100.0)?;
        }
        let Self { kerb_height, kerb_radius, turning_radius, cap_segments, .. } = *self;
        let usual = super::MeshSettings::default();
        super::MeshSettings { kerb_height, kerb_radius, turning_radius, cap_segments, ..usual }
            .check_ranges()
    }

    pub(crate) fn check_has(&self, class: RoadClass) -> Result<(), InvalidValue> {
        if self.classes.contains_key(&class) {
            return Ok(());
        }
        let names = Vec::from_iter(self.classes.keys().map(RoadClass::to_string)).join(", ");
        let allowed = format!("in \"classes\", or one of {names}");
        Err(InvalidValue::new("a road's class", format!("\"{class}\""), allowed))
    }

    /// A class that it lacks counts as `minor`.
    pub(crate) fn section(&self, class: RoadClass) -> &Section {
        self.classes.get(&class).unwrap_or_else(|| &self.classes[&RoadClass::Minor])
    }

    pub(crate) fn pavement(&self, edge: &Edge) -> f64 {
        self.section(edge.class).pavement
    }

    pub(crate) fn is_rural(&self, edge: &Edge) -> bool {
        self.section(edge.class).rural
    }

    pub(crate) fn widest_pavement(&self) -> f64 {
        self.classes.values().map(|section| section.pavement).fold(0.0, f64::max)
    }

    /// 1 if traffic keeps to the side that `perp` points to, and otherwise -1.
    pub(crate) fn kept_side(&self) -> f64 {
        if self.driving_side == DrivingSide::Right { 1.0 } else { -1.0 }
    }

    /// An edge's lanes in all.
    pub(crate) fn lanes(&self, edge: &Edge) -> u32 {
        let lanes = self.section(edge.class).lanes.min((edge.width / NARROWEST_LANE) as u32);
        if edge.one_way { lanes.max(1) } else { (lanes & !1).max(2) }
    }

    /// How far the middle of each lane of one direction is from the road's, towards the kept side.
    /// The lane by that kerb is the last.
    pub(crate) fn lane_offsets(&self, edge: &Edge) -> impl Iterator<Item = f64> + use<> {
        let lanes = self.lanes(edge);
        let first = if edge.one_way { 0 } else { lanes / 2 };
        let width = edge.width;
        (first..lanes).map(move |lane| width * ((f64::from(lane) + 0.5) / f64::from(lanes) - 0.5))
    }
}
