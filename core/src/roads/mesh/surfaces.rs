//! What roads are made of.

use crate::model::Surface;

const ASPHALT: [f32; 3] = [0.068, 0.072, 0.082];

pub(super) static MAJOR: Surface = Surface::paved("road_major", ASPHALT);
pub(super) static MINOR: Surface = Surface::paved("road_minor", ASPHALT);
pub(super) static JUNCTION: Surface = Surface::paved("junction", ASPHALT);
pub(super) static PAVEMENT: Surface = Surface::paved("pavement", [0.42, 0.41, 0.38]);
pub(super) static SHOULDER: Surface = Surface::paved("shoulder", [0.3, 0.27, 0.21]);
pub(super) static VERGE: Surface =
    Surface { visible_within: 120.0, ..Surface::paved("verge", [0.15, 0.27, 0.08]) };
pub(super) static BRIDGE: Surface =
    Surface { casts_shadow: true, ..Surface::paved("bridge", [0.5, 0.48, 0.44]) };
pub(super) static WALL: Surface =
    Surface { casts_shadow: true, ..Surface::paved("retaining_wall", [0.36, 0.34, 0.3]) };
pub(super) static MARKING: Surface = Surface {
    is_solid: false,
    visible_within: 200.0,
    ..Surface::paved("marking", [0.8, 0.78, 0.7])
};
/// The ground of a town's centre.
pub(crate) static PAVING: Surface = Surface::paved("paving", [0.36, 0.33, 0.28]);

pub(crate) static ALL: [&Surface; 10] =
    [&MAJOR, &MINOR, &JUNCTION, &PAVEMENT, &SHOULDER, &VERGE, &BRIDGE, &WALL, &MARKING, &PAVING];
