//! What a check reports.

use std::fmt;

use glam::DVec2;

/// Something that a check found.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Its kind, which stays the same in later releases.
    pub code: &'static str,
    /// What is wrong and where, for people.
    pub message: String,
    /// The ids of the props concerned. A city has none.
    pub props: Vec<String>,
    /// Where to look, as `[x, z]`. A problem of the whole level has no place.
    pub place: Option<[f64; 2]>,
    /// Whether the level is sound all the same, since the cause is in what the user supplied.
    pub is_warning: bool,
}

impl Problem {
    pub(crate) fn new(code: &'static str, message: String) -> Self {
        Self { code, message, props: Vec::new(), place: None, is_warning: false }
    }

    /// The message names the place too, since some hosts show nothing else.
    pub(crate) fn near(self, place: DVec2) -> Self {
        // Adding zero turns -0 into 0.
        let DVec2 { x, y: z } = place.round() + 0.0;
        let message = format!("{}, near ({x}, {z})", self.message);
        Self { message, place: Some(place.into()), ..self }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.code, self.message)
    }
}
