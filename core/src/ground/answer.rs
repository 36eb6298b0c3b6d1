//! What a query returns.

use glam::DVec3;

/// The three results of a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer<T = f64> {
    /// There is ground.
    Ground(T),
    /// Nothing static lies under the point.
    NoGround,
    /// No ray could be cast now. The point has been noted: ask again after a tick.
    Unknown,
}

impl<T> Answer<T> {
    /// The ground, if it is known and there is any.
    pub fn ground(self) -> Option<T> {
        match self {
            Self::Ground(ground) => Some(ground),
            Self::NoGround | Self::Unknown => None,
        }
    }

    /// Converts the ground and keeps the other two results.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answer<U> {
        match self {
            Self::Ground(ground) => Answer::Ground(convert(ground)),
            Self::NoGround => Answer::NoGround,
            Self::Unknown => Answer::Unknown,
        }
    }
}

/// The ground at one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// Its height.
    pub y: f64,
    /// Its unit normal, or zero from a host that has none.
    pub normal: DVec3,
    /// The host's id for the collider.
    pub collider: u64,
}
