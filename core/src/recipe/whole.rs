//! Reads `3.0` as the integer 3, since Godot writes every number so.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Number;

/// For `deserialize_with`, on a field that holds integers.
pub(crate) fn whole<'de, D: Deserializer<'de>, T: Integers>(reader: D) -> Result<T, D::Error> {
    T::from_numbers(Deserialize::deserialize(reader)?).map_err(D::Error::custom)
}

pub(crate) trait Integers: Sized {
    type Numbers: for<'de> Deserialize<'de>;

    fn from_numbers(numbers: Self::Numbers) -> Result<Self, String>;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integers for $type {
            type Numbers = Number;

            fn from_numbers(number: Number) -> Result<Self, String> {
                let float = number.as_f64().filter(|float| float.fract() == 0.0).map(|float| float as i128);
                let integer = number.as_i128().or(float).and_then(|integer| integer.try_into().ok());
                integer.ok_or_else(|| format!("found {number}, expected a whole number from 0 to {}", Self::MAX))
            }
        }
    )*};
}
integers!(u16, u32, u64, usize);

impl<T: Integers> Integers for Option<T> {
    type Numbers = Option<T::Numbers>;

    fn from_numbers(numbers: Self::Numbers) -> Result<Self, String> {
        numbers.map(T::from_numbers).transpose()
    }
}

impl<T: Integers> Integers for [T; 2] {
    type Numbers = [T::Numbers; 2];

    fn from_numbers([first, second]: Self::Numbers) -> Result<Self, String> {
        Ok([T::from_numbers(first)?, T::from_numbers(second)?])
    }
}
