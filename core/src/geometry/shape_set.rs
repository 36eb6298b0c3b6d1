//! Many shapes, found by place.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Area, Shape};

/// A plane is filed as a rectangle that reaches this far, in metres.
const ENDLESS: f64 = 1e15;

/// Shapes that do not change.
pub(crate) struct ShapeSet(RTree<GeomWithData<Rectangle<[f64; 2]>, Shape>>);

impl ShapeSet {
    /// Leaves out a shape with no points.
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> Self {
        let filed = shapes.into_iter().filter_map(|shape| {
            let area = shape.bounds().map_or(Area::around(0.0, 0.0, ENDLESS), Area::under);
            area.validate("shape").ok()?;
            Some(GeomWithData::new(Rectangle::from_aabb(envelope(&area)), shape))
        });
        Self(RTree::bulk_load(filed.collect()))
    }

    /// The shapes that may lie over an area.
    pub fn over(&self, area: &Area) -> impl Iterator<Item = &Shape> + use<'_> {
        self.0.locate_in_envelope_intersecting(&envelope(area)).map(|filed| &filed.data)
    }

    /// The rectangle around all of them, if there are any.
    pub fn area(&self) -> Option<Area> {
        let whole = self.0.root().envelope();
        let [min, max] = [whole.lower(), whole.upper()];
        (self.0.size() > 0).then(|| Area::new(min[0], min[1], max[0], max[1]))
    }
}

fn envelope(area: &Area) -> AABB<[f64; 2]> {
    AABB::from_corners([area.min_x, area.min_z], [area.max_x, area.max_z])
}
