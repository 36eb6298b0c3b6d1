//! What props and buildings look like: each form is a few solids that stay inside one box.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geometry::plane::at_height;
use crate::model::Solid;

// Lengths are metres. The bare numbers below are a form's proportions, as shares of its box.
const LEAST_PLINTH: f64 = 0.25;
/// How much wider than the walls a plinth is, as a share of the box.
const PLINTH_SHARE: f64 = 0.04;
const DOOR: DVec2 = DVec2::new(1.1, 2.1);
pub(super) const DOOR_PART: &str = "door";
/// How far a door stands out from its wall, so that a depth buffer tells them apart.
const DOOR_RELIEF: f64 = 0.08;

/// A prop's shape. The last six are buildings, with a plinth and a roof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// A box.
    Box,
    /// An upright cylinder.
    Cylinder,
    /// A cone.
    Cone,
    /// A boulder.
    Rock,
    /// A trunk under a round crown.
    Tree,
    /// A trunk under a pointed crown.
    Pine,
    /// A wall with merlons, running from back to front.
    Battlement,
    /// A building with a pitched roof.
    House,
    /// A building with a flat roof.
    Block,
    /// A round building with a conical roof.
    Tower,
    /// A square tower with a pointed roof.
    Steeple,
    /// A tower with a setback and a mast.
    Skyscraper,
    /// A tapering tower with sails.
    Windmill,
}

/// A solid in a prop's own frame.
pub(crate) struct Part<'a> {
    /// Added to the prop's id. The main part has none.
    pub name: &'static str,
    pub solid: Solid,
    pub material: &'a str,
    pub position: DVec3,
    pub rotation: DQuat,
    pub size: DVec3,
}

impl<'a> Part<'a> {
    /// An unturned one on the origin.
    pub(crate) fn new(name: &'static str, solid: Solid, material: &'a str, size: DVec3) -> Self {
        Self { name, solid, material, position: DVec3::ZERO, rotation: DQuat::IDENTITY, size }
    }
}

impl Form {
    pub(crate) fn is_building(self) -> bool {
        matches!(
            self,
            Self::House
                | Self::Block
                | Self::Tower
                | Self::Steeple
                | Self::Skyscraper
                | Self::Windmill
        )
    }

    pub(crate) fn is_round(self) -> bool {
        matches!(
            self,
            Self::Cylinder | Self::Cone | Self::Rock | Self::Tree | Self::Pine | Self::Tower
        )
    }

    pub(crate) fn material(self) -> &'static str {
        match self {
            Self::Rock => "rock",
            Self::Tree => "leaves",
            Self::Pine => "needles",
            Self::House | Self::Block | Self::Windmill => "plaster",
            Self::Skyscraper => "glass",
            _ => "wall",
        }
    }
}

/// Piles solids up from the base of a box.
struct Stack<'a> {
    size: DVec3,
    top: f64,
    parts: Vec<Part<'a>>,
}

impl<'a> Stack<'a> {
    fn new(size: DVec3) -> Self {
        Self { size, top: 0.0, parts: Vec::new() }
    }

    /// Adds a solid that is `girth` of the box's width and depth, and reaches up to `top`.
    fn pile(&mut self, name: &'static str, solid: Solid, material: &'a str, girth: f64, top: f64) {
        self.pile_sized(name, solid, material, (self.size * girth).with_y(top));
    }

    /// The same, with the width, the top and the depth given.
    fn pile_sized(&mut self, name: &'static str, solid: Solid, material: &'a str, size: DVec3) {
        self.fix(name, solid, material, DVec3::Y * self.top, size.with_y(size.y - self.top));
        self.top = size.y;
    }

    fn fix(
        &mut self,
        name: &'static str,
        solid: Solid,
        material: &'a str,
        position: DVec3,
        size: DVec3,
    ) {
        if size.min_element() > 0.0 {
            self.parts.push(Part { position, ..Part::new(name, solid, material, size) });
        }
    }

    fn sails(&mut self, hub: f64, span: f64) {
        let size = DVec3::new(0.13 * span, span, 0.04 * self.size.z);
        for (name, roll, out) in [("sail-a", 0.7, 0.24), ("sail-b", 0.7 - FRAC_PI_2, 0.275)] {
            let rotation = DQuat::from_rotation_z(roll);
            let position =
                DVec3::new(0.0, hub, out * self.size.z) - rotation * DVec3::Y * span / 2.0;
            self.parts.push(Part {
                name,
                solid: Solid::Box,
                material: "timber",
                position,
                rotation,
                size,
            });
        }
    }
}

impl Form {
    /// Its solids in a box of `size`. `plinth` is how much of a building's height lies under its floor.
    pub(crate) fn parts(self, size: DVec3, plinth: f64, own: &str) -> Vec<Part<'_>> {
        let mut stack = Stack::new(size);
        match self {
            Self::Box => stack.pile("", Solid::Box, own, 1.0, size.y),
            Self::Cylinder => stack.pile("", Solid::Cylinder, own, 1.0, size.y),
            Self::Cone => stack.pile("", Solid::Cone, own, 1.0, size.y),
            Self::Rock => stack.pile("", Solid::Rock, own, 1.0, size.y),
            Self::Tree | Self::Pine => {
                let (crown, trunk) =
                    if self == Self::Tree { (Solid::Ball, 0.36) } else { (Solid::Cone, 0.22) };
                stack.pile("trunk", Solid::Cylinder, "timber", 0.13, trunk * size.y);
                stack.pile("", crown, own, 1.0, size.y);
            }
            Self::Battlement => {
                let merlon = DVec3::new(0.3 * size.x, (0.2 * size.y).min(0.8), 0.5 * size.z);
                stack.pile("", Solid::Box, own, 1.0, size.y - merlon.y);
                stack.fix(
                    "merlon",
                    Solid::Box,
                    own,
                    DVec3::new(0.35 * size.x, stack.top, 0.0),
                    merlon,
                );
            }
            _ => return Building::inside(self, size, plinth, own).parts(),
        }
        stack.parts
    }
}

/// The measures of a building. Heights are from the base of its box.
pub(super) struct Building<'a> {
    pub form: Form,
    /// The box, which the roof fills.
    pub size: DVec3,
    /// The width and depth of the walls.
    pub walls: DVec2,
    pub floor: f64,
    pub eaves: f64,
    /// Without one, the walls go down to the base.
    pub has_plinth: bool,
    pub wall_material: &'a str,
    /// In place of a house's own.
    pub roof_material: Option<&'a str>,
}

impl<'a> Building<'a> {
    fn inside(form: Form, size: DVec3, plinth: f64, wall_material: &'a str) -> Self {
        let floor = if plinth > 0.0 { plinth } else { LEAST_PLINTH }.min(0.9 * size.y);
        let height = size.y - floor;
        let narrow = size.x.min(size.z);
        let under_roof = |most: f64, share: f64| size.y - most.min(share * height);
        let (girth, eaves) = match form {
            Form::House => (0.88, under_roof(0.42 * size.z, 0.42)),
            Form::Block => (0.96, under_roof(0.35, 0.1)),
            Form::Tower => (0.84, under_roof(0.9 * narrow, 0.3)),
            Form::Steeple => (0.84, under_roof(1.3 * narrow, 0.3)),
            Form::Skyscraper => (0.96, floor + 0.6 * height),
            _ => (0.66, floor + 0.72 * height),
        };
        let walls = size.xz() * girth;
        Self {
            form,
            size,
            walls,
            floor,
            eaves,
            has_plinth: true,
            wall_material,
            roof_material: None,
        }
    }

    pub(super) fn parts(&self) -> Vec<Part<'a>> {
        let Self { form, size, floor, eaves, wall_material: own, .. } = *self;
        let height = size.y - floor;
        let walls = at_height(self.walls, eaves);
        let base =
            if matches!(form, Form::Tower | Form::Windmill) { Solid::Cylinder } else { Solid::Box };
        let mut stack = Stack::new(size);
        if self.has_plinth {
            stack.pile_sized("plinth", base, "plinth", (walls + PLINTH_SHARE * size).with_y(floor));
        }
        stack.pile_sized("", if form == Form::Windmill { Solid::Taper } else { base }, own, walls);
        match form {
            Form::House => {
                stack.pile("roof", Solid::Gable, self.roof_material.unwrap_or("roof"), 1.0, size.y)
            }
            Form::Block => stack.pile("roof", Solid::Box, "flat_roof", 1.0, size.y),
            Form::Tower => stack.pile("roof", Solid::Cone, "slate", 1.0, size.y),
            Form::Steeple => stack.pile("roof", Solid::Pyramid, "slate", 1.0, size.y),
            Form::Skyscraper => {
                stack.pile("setback", Solid::Box, own, 0.7, floor + 0.8 * height);
                stack.pile("roof", Solid::Box, "concrete", 0.42, floor + 0.87 * height);
                stack.pile("mast", Solid::Pyramid, "concrete", 0.14, size.y);
            }
            _ => {
                stack.pile("roof", Solid::Cone, "roof", 0.5, floor + 0.9 * height);
                let span = (1.15 * size.x).min(0.65 * height);
                stack.sails(size.y - 0.43 * span, span);
            }
        }
        self.add_door(&mut stack);
        stack.parts
    }

    /// A door gives the building a front, and the eye a scale.
    fn add_door(&self, stack: &mut Stack<'a>) {
        let Self { size, walls, floor, eaves, .. } = *self;
        let room = (size * 0.3).with_y(0.85 * (eaves - floor));
        let door = DOOR.extend(0.08 * size.z).min(room);
        let front = (walls.y / 2.0 + DOOR_RELIEF).min(size.z / 2.0) - door.z / 2.0;
        stack.fix(DOOR_PART, Solid::Box, "door", DVec3::new(0.0, floor, front), door);
    }
}
