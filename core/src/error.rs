//! The error for input that Groundwork refuses.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting or argument outside what is allowed. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} is {value}, but must be {allowed}")]
pub struct InvalidValue {
    field: &'static str,
    value: String,
    allowed: String,
}

impl InvalidValue {
    /// Describes a refused value; hosts use it for input that does not fit the core's types.
    pub fn new(field: &'static str, value: impl Display, allowed: impl Display) -> Self {
        Self { field, value: value.to_string(), allowed: allowed.to_string() }
    }

    /// The name of the setting or argument.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

/// Refuses a value outside `range`, NaN included.
#[inline]
pub(crate) fn check_range<T: PartialOrd + Display>(
    field: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), InvalidValue> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(InvalidValue::new(field, value, format_args!("from {} to {}", range.start(), range.end())))
}
