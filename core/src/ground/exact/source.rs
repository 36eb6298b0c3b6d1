//! The shapes that a host lends.

use std::time::Instant;

use glam::DVec3;

use crate::geometry::{Area, Shape};

/// Some shapes that a host reads together, such as those of one collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The host's id for it.
    pub id: u64,
    /// Any number that changes when its shapes do.
    pub revision: u64,
    /// The corners of a box that it lies in, if its shapes are to be checked against a few rays. If
    /// they disagree, queries in that box cast.
    pub checked_within: Option<[DVec3; 2]>,
}

/// Whether a host has finished what it was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has.
    Done,
    /// It cannot answer now, or ran out of time. What it gave is dropped, and it is asked again.
    Later,
}

/// A host's static colliders: those that its rays would report as [`Hit::Ground`](crate::ground::Hit).
///
/// It is asked about square blocks of the world, only where tiles are in use, and only during a tick.
pub trait ShapeSource {
    /// Adds every body that may lie over an area, at any height. It is called again every few ticks,
    /// to find what has changed. Work that would go on past the deadline should be left for later.
    fn list(&mut self, area: &Area, deadline: Instant, bodies: &mut Vec<Body>) -> Progress;

    /// Adds the shapes of a listed body. Those that do not lie over the area may be left out, and a
    /// body that has gone since it was listed has none.
    fn read(&mut self, body: u64, area: &Area, shapes: &mut Vec<Shape>) -> Progress;

    /// Whether a quick look shows that an area should be listed now. It is asked on every tick.
    fn has_changed(&mut self, _area: &Area) -> bool {
        false
    }

    /// Tells that the user has invalidated some ground, so the next listings must look at every body
    /// afresh, even one that was looked at a moment ago.
    fn distrust(&mut self) {}

    /// Tells that an area is no longer in use.
    fn release(&mut self, _area: &Area) {}
}

/// Shapes that change only when [`invalidate`](crate::ground::Ground::invalidate) says so.
impl ShapeSource for [Shape] {
    fn list(&mut self, _: &Area, _: Instant, bodies: &mut Vec<Body>) -> Progress {
        bodies.push(Body { id: 0, revision: 0, checked_within: None });
        Progress::Done
    }

    fn read(&mut self, _: u64, _: &Area, shapes: &mut Vec<Shape>) -> Progress {
        shapes.extend_from_slice(self);
        Progress::Done
    }
}
