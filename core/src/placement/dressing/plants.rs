//! Greybox trees and bushes.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{FOOTING, TRUNK, add_post};
use crate::geometry::Rectangle;
use crate::geometry::random::Luck;
use crate::model::{Chunks, Role, Solid};
use crate::placement::{Part, PartWriter};

/// A trunk's width, as a share of its crown's.
const TRUNK_SHARE: f64 = 0.07;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Species {
    Broad,
    Young,
    Pine,
    Bush,
}

pub(super) struct Plant {
    species: Species,
    pub base: DVec3,
    /// Its crown's.
    pub width: f64,
    yaw: f64,
}

impl Species {
    /// The least and greatest width of its crown in metres, the crown's height as a share of that, and
    /// the height of its bare trunk.
    fn measures(self) -> ([f64; 2], f64, f64) {
        match self {
            Self::Broad => ([5.0, 8.5], 1.0, 2.2),
            Self::Young => ([3.4, 4.6], 1.0, 2.5),
            Self::Pine => ([3.8, 6.0], 2.0, 1.4),
            Self::Bush => ([1.4, 2.6], 1.0, -0.4),
        }
    }
}

impl Plant {
    pub(super) fn new(species: Species, luck: &mut Luck) -> Self {
        let [least, most] = species.measures().0;
        Self {
            species,
            base: DVec3::ZERO,
            width: luck.between(least, most),
            yaw: TAU * luck.share(),
        }
    }

    /// From far away a tree has no trunk, and its crown stands on the ground.
    pub(super) fn add(&self, has_detail: bool, writer: &mut PartWriter, chunks: &mut Chunks) {
        let (_, tallness, trunk) = self.species.measures();
        let trunk = if has_detail { trunk } else { trunk.min(0.5) };
        let (solid, material) = match self.species {
            Species::Pine => (Solid::Spire, "needles"),
            Species::Young => (Solid::Crown, "young_leaves"),
            Species::Broad | Species::Bush => (Solid::Crown, "leaves"),
        };
        let crown = Part::new("", solid, material, self.width * DVec3::new(1.0, tallness, 1.0));
        writer.add(
            "plant",
            Role::Prop,
            crown,
            self.base + DVec3::Y * trunk,
            DQuat::from_rotation_y(self.yaw),
        );
        if has_detail && trunk > 0.0 {
            let half = DVec2::splat(TRUNK_SHARE * self.width / 2.0);
            let outline =
                Rectangle { centre: self.base.xz(), along: DVec2::from_angle(self.yaw), half };
            add_post(
                &mut chunks.at(outline.centre),
                &TRUNK,
                outline,
                [self.base.y - FOOTING, self.base.y + trunk + FOOTING],
            );
        }
    }
}
