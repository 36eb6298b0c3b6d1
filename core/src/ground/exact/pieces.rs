//! Cuts shapes down to the pieces that can be a floor in one tile.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::RIM;
use super::face::{Face, Square};
use super::frame::Frame;
use super::round::PlacedRound;
use super::window::Window;
use crate::geometry::{Area, Form, Shape};
use crate::ground::cache::Plane;

/// A surface whose unit normal rises less than this is a wall, which no ray lands on.
const LEAST_FLATNESS: f64 = 1e-5;

/// The most faces and heightmap samples in one tile.
pub const MAX_PIECES: usize = 1 << 20;

pub struct Piece {
    pub kind: Kind,
    pub collider: u64,
    /// The least and greatest corners, seen from above.
    pub corners: [DVec2; 2],
    pub height_range: [f64; 2],
}

pub enum Kind {
    Face(Face),
    Round(Box<PlacedRound>),
    /// `yields` marks given terrain, which loses to a collider at the same height.
    Window {
        window: Box<Window>,
        yields: bool,
    },
    Unreadable,
}

pub struct Pieces {
    frame: Frame,
    pub all: Vec<Piece>,
    samples: usize,
    /// Shapes and triangles looked at so far.
    pub work: usize,
}

impl Pieces {
    pub fn new(frame: Frame) -> Self {
        Self { frame, all: Vec::new(), samples: 0, work: 0 }
    }

    /// Whether there are too many, so that some have been left out.
    pub fn overflows(&self) -> bool {
        self.all.len() + self.samples > MAX_PIECES
    }

    pub fn add(&mut self, shape: &Shape, yields: bool) {
        self.work += 1;
        if let Form::Heightmap(grid) = &shape.form
            && let Some(window) = Window::new(shape, grid, &self.frame, MAX_PIECES)
        {
            return self.add_window(window, shape.collider, yields);
        }
        let Some(bounds) = shape.bounds() else { return self.add_plane(shape) };
        let area = self.frame.area();
        if !Area::under(bounds).touches(&area) {
            return;
        }
        let bounds = bounds.map(|corner| self.frame.to_tile(corner));
        if let Form::Unreadable { .. } = shape.form {
            self.push(Kind::Unreadable, shape.collider, bounds);
        } else if let Some(round) = PlacedRound::new(shape, &self.frame) {
            self.push(Kind::Round(Box::new(round)), shape.collider, bounds);
        } else {
            shape.for_triangles_over(&area, |corners| self.add_triangle(shape, corners));
        }
    }

    fn add_triangle(&mut self, shape: &Shape, corners: [DVec3; 3]) {
        self.work += 1;
        let Some([a, b, c]) = shape.as_floor(corners) else { return };
        if is_wall((b - a).cross(c - a)) {
            return;
        }
        let [a, b, c] = [a, b, c].map(|corner| self.frame.to_tile(corner));
        if let Some(face) = Face::new([a, b, c]) {
            self.push(Kind::Face(face), shape.collider, [a.min(b).min(c), a.max(b).max(c)]);
        }
    }

    fn add_plane(&mut self, shape: &Shape) {
        let axes = shape.transform.matrix3;
        let front = axes.z_axis.cross(axes.x_axis) * axes.determinant().signum();
        if is_wall(front) || !shape.stops_rays(front.y > 0.0) {
            return;
        }
        let through = self.frame.to_tile(shape.transform.translation);
        let height =
            Plane::through(through.xz(), through.y, -front.xz() / front.y * self.frame.side);
        let endless = [DVec3::NEG_INFINITY, DVec3::INFINITY];
        self.push(Kind::Face(Face::endless(height)), shape.collider, endless);
    }

    fn add_window(&mut self, window: Window, collider: u64, yields: bool) {
        self.samples += window.samples();
        if let Some([low, high]) = window.range_in(&WHOLE_TILE) {
            let bounds = [DVec3::new(0.0, low, 0.0), DVec3::new(1.0, high, 1.0)];
            self.push(Kind::Window { window: Box::new(window), yields }, collider, bounds);
        }
    }

    fn push(&mut self, kind: Kind, collider: u64, [min, max]: [DVec3; 2]) {
        let corners = [min.xz() - RIM, max.xz() + RIM];
        if WHOLE_TILE.touches(corners) && !self.overflows() {
            self.all.push(Piece { kind, collider, corners, height_range: [min.y, max.y] });
        }
    }
}

pub const WHOLE_TILE: Square = Square { centre: DVec2::splat(0.5), half_side: 0.5 };

fn is_wall(normal: DVec3) -> bool {
    normal.y.abs() <= LEAST_FLATNESS * normal.length()
}
