//! Names for things that are known by where they are.

use std::fmt;
use std::str::FromStr;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;

const STEPS_IN_A_METRE: f64 = 4.0;

/// Names a lot, a street, a lane or a footway. It is made from the thing's place, so nothing that changes elsewhere can
/// change it. In JSON it is a string of hexadecimal digits.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
pub struct Id(#[schemars(with = "String")] u64);

impl Id {
    /// The bits of x and z alternate, with the signs last, so that ids near the origin are short.
    pub(crate) fn at(point: DVec2) -> Self {
        let steps = (point * STEPS_IN_A_METRE).round().as_ivec2().to_array();
        let [x, z] = steps.map(|steps| u64::from((steps << 1 ^ steps >> 31) as u32));
        Self((0..32).map(|bit| (x >> bit & 1) << (2 * bit) | (z >> bit & 1) << (2 * bit + 1)).sum())
    }

    /// The id that [`bits`](Self::bits) gave.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// As a number. A lane's or a footway's is never 0, and is less than 2⁶³.
    pub fn bits(self) -> u64 {
        self.0
    }

    /// The point that it was made from, to within 20 cm.
    pub(crate) fn place(self) -> DVec2 {
        let axis = |first: u32| {
            let bits = (0..32).map(|bit| (self.0 >> (2 * bit + first) & 1) << bit).sum::<u64>();
            f64::from((bits >> 1) as i32 ^ -((bits & 1) as i32))
        };
        DVec2::new(axis(0), axis(1)) / STEPS_IN_A_METRE
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:08x}", self.0)
    }
}

impl FromStr for Id {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let refusal =
            |_| InvalidValue::new("an id", format!("{text:?}"), "up to 16 hexadecimal digits");
        u64::from_str_radix(text, 16).map(Self).map_err(refusal)
    }
}

impl TryFrom<String> for Id {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        text.parse()
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}
