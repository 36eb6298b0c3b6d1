//! The building on a lot: a kit's model on a foundation, or a greybox.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::forms::{Building, DOOR_PART};
use super::{Form, Look, Lot, Part, PartWriter, Zone};
use crate::geometry::plane::{at_height, yaw_towards};
use crate::geometry::random::Luck;
use crate::model::{Role, Solid};
use crate::terrain::Heightfield;

// In metres.
/// Houses up to this height have pitched roofs, and so do some other buildings up to the second.
const PITCHED_UP_TO: [f64; 2] = [10.0, 17.0];
/// How far walls and foundations reach under the lowest ground.
const FOOTING: f64 = 0.2;
const FLAT_ROOF: f64 = 0.4;
/// How much wider than its walls a pitched roof is, and a flat one.
const OVERHANGS: [f64; 2] = [0.8, 0.3];
/// Taller buildings are of concrete or glass.
const MASONRY_UP_TO: f64 = 20.0;

/// A pitched roof's height as a share of its depth.
const PITCH: f64 = 0.27;

/// "building-7" is what stands on lot 7, and it reaches down to the lowest ground under it.
pub(super) fn add<'a>(
    writer: &mut PartWriter<'a>,
    (index, lot): (usize, &Lot),
    terrain: &Heightfield,
    look: &'a Look,
    has_door: bool,
) {
    let id = format!("building-{index}");
    let frame = lot.frame();
    let turn = DQuat::from_rotation_y(yaw_towards(-frame.along.perp()));
    let foot = terrain.range_under(&lot.corners())[0].min(lot.y) - FOOTING;
    if let Some(piece) = look.building_on(lot) {
        let middle = frame.centre + frame.along.perp() * (piece.size.z / 2.0 - frame.half.y);
        writer.place(&id, Role::Building, piece, at_height(middle, lot.y), turn);
        let foundation =
            Part::new("foundation", Solid::Box, "plinth", at_height(piece.size.xz(), lot.y - foot));
        return writer.add(&id, Role::Building, foundation, at_height(middle, foot), turn);
    }
    for part in greybox_on(lot, lot.y - foot).parts() {
        if has_door || part.name != DOOR_PART {
            writer.add(&id, Role::Building, part, at_height(frame.centre, foot), turn);
        }
    }
}

fn greybox_on(lot: &Lot, floor: f64) -> Building<'static> {
    let mut luck = Luck::at(0, lot.frame().centre);
    let walls = 2.0 * lot.frame().half;
    let is_pitched = match lot.zone {
        Zone::House => lot.height < PITCHED_UP_TO[0] || lot.terraced,
        Zone::Works => false,
        _ => lot.height < PITCHED_UP_TO[1] && luck.share() < 0.6,
    };
    let materials: &[&str] = match lot.zone {
        Zone::Works => &["concrete", "brick"],
        _ if lot.height > MASONRY_UP_TO => &["stone", "concrete", "plaster"],
        Zone::House => &["plaster", "plaster", "clay", "brick"],
        _ => &["plaster", "clay", "brick", "stone"],
    };
    let overhang = OVERHANGS[usize::from(!is_pitched)];
    // Buildings that stand wall to wall have no eaves over one another.
    let roof = walls + DVec2::new(if lot.zone == Zone::Centre { 0.0 } else { overhang }, overhang);
    let eaves = floor + lot.height;
    Building {
        form: if is_pitched { Form::House } else { Form::Block },
        size: DVec3::new(
            roof.x,
            eaves + if is_pitched { PITCH * roof.y } else { FLAT_ROOF },
            roof.y,
        ),
        walls,
        floor,
        eaves,
        has_plinth: false,
        wall_material: materials[(luck.share() * materials.len() as f64) as usize],
        roof_material: (luck.share() < 0.3).then_some("slate"),
    }
}
