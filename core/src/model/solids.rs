//! The convex solids that greybox props are built from. Each fills a box of size 1 that stands on the origin.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::geometry::plane::{at_height, sides};
use crate::model::Mesh;

pub(crate) const ROUND_SIDES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Solid {
    Box,
    Cylinder,
    Taper,
    Cone,
    Pyramid,
    /// A roof whose ridge runs along x.
    Gable,
    Rock,
    Ball,
    /// A broad tree's crown and a pine's, with few enough faces to fill a forest.
    Crown,
    Spire,
}

/// A regular polygon of diameter 1.
pub(crate) fn rim(count: usize) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |side| DVec2::from_angle(TAU * side as f64 / count as f64) / 2.0)
}

impl Solid {
    pub(crate) fn is_round(self) -> bool {
        !matches!(self, Self::Box | Self::Pyramid | Self::Gable)
    }

    /// Its outline at each height where its side bends, from the base up.
    fn rings(self) -> Vec<Vec<DVec3>> {
        let profile: &[(f64, f64)] = match self {
            Self::Box | Self::Cylinder => &[(0.0, 1.0), (1.0, 1.0)],
            Self::Taper => &[(0.0, 1.0), (1.0, 0.62)],
            Self::Crown => &[(0.0, 0.3), (0.3, 1.0), (0.72, 0.82), (1.0, 0.0)],
            Self::Cone | Self::Pyramid | Self::Gable | Self::Spire => &[(0.0, 1.0), (1.0, 0.0)],
            Self::Rock => &[(0.0, 0.92), (0.35, 1.0), (0.8, 0.68), (1.0, 0.3)],
            Self::Ball => &[(0.0, 0.45), (0.28, 1.0), (0.68, 0.9), (1.0, 0.35)],
        };
        let outline: Vec<_> = match self {
            Self::Rock | Self::Ball | Self::Spire => rim(ROUND_SIDES / 2).collect(),
            Self::Crown => rim(5).collect(),
            _ if self.is_round() => rim(ROUND_SIDES).collect(),
            _ => [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(DVec2::from).into(),
        };
        let ring = |&(y, scale): &(f64, f64)| {
            let scale = DVec2::new(if self == Self::Gable { 1.0 } else { scale }, scale);
            // A rock leans, so that it looks different from each side.
            let lean = if self == Self::Rock { 0.3 * (1.0 - scale.x) * y } else { 0.0 };
            outline.iter().map(|&point| at_height(point * scale + lean * DVec2::X, y)).collect()
        };
        profile.iter().map(ring).collect()
    }

    /// Flat-shaded at `size`. With a `texture_size`, it has UVs that repeat over so many metres.
    pub(crate) fn mesh(self, size: DVec3, texture_size: Option<f64>) -> Mesh {
        let rings = self.rings();
        let mut faces =
            vec![rings[0].clone(), rings[rings.len() - 1].iter().rev().copied().collect()];
        for pair in rings.windows(2) {
            let walls = sides(&pair[0]).zip(sides(&pair[1]));
            faces.extend(walls.map(|((a, b), (above_a, above_b))| vec![a, above_a, above_b, b]));
        }
        let mut mesh = Mesh { convex: true, ..Mesh::default() };
        for mut face in faces {
            face.dedup();
            face.iter_mut().for_each(|point| *point *= size);
            add_face(&mut mesh, &face, texture_size);
        }
        mesh
    }
}

/// Adds a flat convex polygon, unless it has no area.
pub(crate) fn add_face(mesh: &mut Mesh, face: &[DVec3], texture_size: Option<f64>) {
    let area: DVec3 = sides(face).map(|(from, to)| (from - face[0]).cross(to - face[0])).sum();
    let Some(normal) = area.try_normalize() else { return };
    let across = DVec3::Y.cross(normal).normalize_or(DVec3::X);
    let first = mesh.positions.len() as u32;
    for point in face {
        mesh.positions.push(point.as_vec3().into());
        mesh.normals.push(normal.as_vec3().into());
        let on_face = DVec2::new(point.dot(across), point.dot(across.cross(normal)));
        mesh.uvs.extend(texture_size.map(|metres| (on_face / metres).as_vec2().to_array()));
    }
    let fan = (2..face.len() as u32).map(|corner| [first, first + corner - 1, first + corner]);
    mesh.triangles.extend(fan);
}
