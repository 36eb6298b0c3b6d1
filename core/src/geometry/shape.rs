//! One part of a collider, placed in the world.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::{Area, HeightGrid, Hull, Round, TriangleMesh};
use crate::InvalidValue;

/// No size or position of a shape is beyond this, in metres.
const MAX_REACH: f64 = 1e12;

/// The corners of a box's triangles, with a bit for each axis that is set on the positive side.
#[rustfmt::skip]
const BOX_TRIANGLES: [[u8; 3]; 12] = [
    [2, 6, 7], [2, 7, 3], [0, 1, 5], [0, 5, 4], [1, 3, 7], [1, 7, 5],
    [0, 4, 6], [0, 6, 2], [4, 5, 7], [4, 7, 6], [0, 2, 3], [0, 3, 1],
];

/// A form, placed in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The host's id for the collider that it belongs to. Queries give it back.
    pub collider: u64,
    /// From the form's space to the world. It may scale, shear and mirror.
    pub transform: DAffine3,
    /// What it is.
    pub form: Form,
    /// Which sides of a mesh, heightmap or plane stop a ray. A solid stops rays from outside.
    pub sides: Sides,
}

/// What a [`Shape`] is. Solids are centred on the origin, and round ones lie along y.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Triangles.
    Mesh(Arc<TriangleMesh>),
    /// A convex solid.
    Hull(Arc<Hull>),
    /// Heights on a grid.
    Heightmap(Arc<HeightGrid>),
    /// A box.
    Box {
        /// From the centre to a corner.
        half_size: DVec3,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// A cylinder with half a ball on each end.
    Capsule {
        /// Its radius.
        radius: f64,
        /// Half the length of the straight part.
        half_height: f64,
    },
    /// A cylinder with flat ends.
    Cylinder {
        /// Its radius.
        radius: f64,
        /// Half its length.
        half_height: f64,
    },
    /// The endless plane y = 0, whose front is the side toward +y.
    Plane,
    /// A box around something that the host cannot describe. Queries that reach it cast a ray.
    Unreadable {
        /// From the centre to a corner.
        half_size: DVec3,
    },
}

/// The sides of a surface that stop a ray. A mirrored shape keeps the same side as its front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sides {
    /// The side from which a triangle's corners go counter-clockwise, in the form's own space.
    #[default]
    Front,
    /// The other side.
    Back,
    /// Either.
    Both,
}

impl Shape {
    /// A shape whose front stops rays.
    pub fn new(collider: u64, transform: DAffine3, form: Form) -> Self {
        Self { collider, transform, form, sides: Sides::Front }
    }

    /// Stands for a collider that lies somewhere in a box, given by its least and greatest corners.
    pub fn unreadable(collider: u64, [min, max]: [DVec3; 2]) -> Self {
        let form = Form::Unreadable { half_size: (max - min) / 2.0 };
        Self::new(collider, DAffine3::from_translation(min.midpoint(max)), form)
    }

    /// Refuses a transform that is not finite, and a size that is negative or not finite.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        let numbers = self.transform.to_cols_array();
        if let Some(number) = numbers.iter().find(|n| !(-MAX_REACH..=MAX_REACH).contains(*n)) {
            let allowed = format!("within ±{MAX_REACH:e}");
            return Err(InvalidValue::new("a number in a shape's transform", number, allowed));
        }
        let sizes = match self.form {
            Form::Box { half_size } | Form::Unreadable { half_size } => half_size.to_array(),
            _ => self.round().map_or([0.0; 3], |round| [round.radius, round.half_height, 0.0]),
        };
        match sizes.iter().find(|size| !(0.0..=MAX_REACH).contains(*size)) {
            Some(size) => {
                Err(InvalidValue::new("a shape's size", size, format!("from 0 to {MAX_REACH:e}")))
            }
            None => Ok(()),
        }
    }

    /// The least and greatest corners of a box around it. `None` for a plane, which has no end, and
    /// for a mesh or heightmap that is too large to measure at once.
    pub fn quick_bounds(&self) -> Option<[DVec3; 2]> {
        match &self.form {
            Form::Mesh(mesh) if !mesh.is_quick_to_measure() => None,
            Form::Heightmap(grid) if !grid.is_quick_to_measure() => None,
            _ => self.bounds(),
        }
    }

    pub(crate) fn bounds(&self) -> Option<[DVec3; 2]> {
        let own = match &self.form {
            Form::Mesh(mesh) => mesh.bounds(),
            Form::Hull(hull) => hull.bounds(),
            Form::Heightmap(grid) => grid.bounds(),
            Form::Box { half_size } | Form::Unreadable { half_size } => [-*half_size, *half_size],
            _ => self.round().map(|round| [-round.half_size(), round.half_size()])?,
        };
        Some(placed_bounds(&self.transform, own))
    }

    pub(crate) fn round(&self) -> Option<Round> {
        let has_flat_ends = matches!(self.form, Form::Cylinder { .. });
        match self.form {
            Form::Sphere { radius } => Some(Round { radius, half_height: 0.0, has_flat_ends }),
            Form::Capsule { radius, half_height } | Form::Cylinder { radius, half_height } => {
                Some(Round { radius, half_height, has_flat_ends })
            }
            _ => None,
        }
    }

    /// Whether a ray from above stops at a surface whose front looks up, or else down.
    pub(crate) fn stops_rays(&self, front_looks_up: bool) -> bool {
        let is_solid = matches!(self.form, Form::Hull(_) | Form::Box { .. });
        match if is_solid { Sides::Front } else { self.sides } {
            Sides::Front => front_looks_up,
            Sides::Back => !front_looks_up,
            Sides::Both => true,
        }
    }

    /// A triangle of the form in the world, counter-clockwise from above, if it stops a ray from there.
    pub(crate) fn as_floor(&self, corners: [DVec3; 3]) -> Option<[DVec3; 3]> {
        let [a, b, c] = corners.map(|corner| self.transform.transform_point3(corner));
        let is_counter_clockwise = (b - a).cross(c - a).y > 0.0;
        let is_mirrored = self.transform.matrix3.determinant() < 0.0;
        let upwards = if is_counter_clockwise { [a, b, c] } else { [a, c, b] };
        self.stops_rays(is_counter_clockwise != is_mirrored).then_some(upwards)
    }

    /// Visits the form's triangles that lie over an area of the world, and a few beside them.
    pub(crate) fn for_triangles_over(&self, area: &Area, mut visit: impl FnMut([DVec3; 3])) {
        let is_wanted = |own| Area::under(placed_bounds(&self.transform, own)).touches(area);
        let mut visit_single = |corners: [Vec3; 3]| visit(corners.map(|at| at.as_dvec3()));
        match &self.form {
            Form::Mesh(mesh) => mesh.search(&is_wanted, &mut visit_single),
            Form::Hull(hull) => hull.surface().search(&is_wanted, &mut visit_single),
            Form::Heightmap(grid) => {
                let [min, max] = placed_bounds(&self.transform, grid.bounds());
                let column = [
                    DVec3::new(area.min_x, min.y, area.min_z),
                    DVec3::new(area.max_x, max.y, area.max_z),
                ];
                let [columns, rows] =
                    grid.cells_in(placed_bounds(&self.transform.inverse(), column));
                for row in rows {
                    columns
                        .clone()
                        .flat_map(|at| grid.triangles(at, row))
                        .for_each(&mut visit_single);
                }
            }
            Form::Box { .. } => {
                (0..BOX_TRIANGLES.len()).flat_map(|at| self.triangle(at)).for_each(visit)
            }
            _ => {}
        }
    }

    /// How many triangles the form has, holes included.
    pub(crate) fn triangle_count(&self) -> usize {
        match &self.form {
            Form::Mesh(mesh) => mesh.len(),
            Form::Hull(hull) => hull.surface().len(),
            Form::Heightmap(grid) => 2 * grid.cells()[0] * grid.cells()[1],
            Form::Box { .. } => BOX_TRIANGLES.len(),
            _ => 0,
        }
    }

    /// One of the form's triangles in its own space, or `None` for a hole.
    pub(crate) fn triangle(&self, index: usize) -> Option<[DVec3; 3]> {
        let corners = match &self.form {
            Form::Mesh(mesh) => mesh.triangle(index),
            Form::Hull(hull) => hull.surface().triangle(index),
            Form::Heightmap(grid) => {
                let [across, _] = grid.cells();
                grid.triangles(index / 2 % across, index / 2 / across).nth(index % 2)?
            }
            Form::Box { half_size } => {
                let signs =
                    |corner: u8| [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
                return Some(BOX_TRIANGLES[index].map(|at| DVec3::from(signs(at)) * *half_size));
            }
            _ => return None,
        };
        Some(corners.map(|corner| corner.as_dvec3()))
    }
}

/// The box along the world's axes around a transformed box.
pub(crate) fn placed_bounds(transform: &DAffine3, [min, max]: [DVec3; 2]) -> [DVec3; 2] {
    let centre = transform.transform_point3((min + max) / 2.0);
    let reach = transform.matrix3.abs() * ((max - min) / 2.0);
    [centre - reach, centre + reach]
}
