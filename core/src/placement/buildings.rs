//! A greybox building on each lot.

use glam::DQuat;

use super::forms::{Building, DOOR_PART};
use super::lots::STOREY_HEIGHT;
use super::{Form, Lot, PartWriter, palette};
use crate::geometry::plane::{at_height, yaw_towards};
use crate::geometry::random::mix;
use crate::model::{Model, Role};
use crate::terrain::Heightfield;

/// Taller buildings have flat roofs. Like the lengths below, it is in metres.
const PITCHED_UP_TO: f64 = 7.0;
/// How far walls reach under the lowest ground.
const FOOTING: f64 = 0.2;

/// From a cottage's to a tower's. A building takes one of three in a row, and the three move up by
/// one for each `HEIGHT_PER_MATERIAL`.
const WALL_MATERIALS: [&str; 6] = ["plaster", "clay", "brick", "stone", "concrete", "glass"];
const HEIGHT_PER_MATERIAL: f64 = 9.0;

/// "building-7" is the walls on lot 7, which reach down to the lowest ground under them.
pub(crate) fn buildings(lots: &[Lot], terrain: &Heightfield, has_openings: bool) -> Model {
    let look_up = |name: &str| (palette::material_or_grey(name), 1.0);
    let mut writer = PartWriter::new(Model::default(), &look_up);
    for (index, lot) in lots.iter().enumerate() {
        let id = format!("building-{index}");
        let frame = lot.frame();
        let turn = DQuat::from_rotation_y(yaw_towards(-frame.along.perp()));
        let foot = terrain.range_under(&lot.corners())[0].min(lot.y) - FOOTING;
        for part in building_on(lot, lot.y - foot, has_openings).parts() {
            if has_openings || part.name != DOOR_PART {
                writer.add(&id, Role::Building, part, at_height(frame.centre, foot), turn);
            }
        }
    }
    writer.model
}

fn building_on(lot: &Lot, floor: f64, has_windows: bool) -> Building<'static> {
    let luck = mix(lot.y.to_bits() ^ lot.footprint[0][0].to_bits()) as u32 as usize;
    let walls = 2.0 * lot.frame().half;
    let is_slated = (luck / 3).is_multiple_of(4);
    let (form, roof_height, overhang) = match lot.height > PITCHED_UP_TO {
        true => (Form::Block, 0.4, 0.3),
        false => (Form::House, walls.y * if is_slated { 0.3 } else { 0.26 }, 0.7),
    };
    let eaves = floor + lot.height;
    let storeys = (lot.height / STOREY_HEIGHT).round().max(1.0) as u32;
    Building {
        form,
        size: at_height(walls + overhang, eaves + roof_height),
        walls,
        floor,
        eaves,
        has_plinth: false,
        storeys_with_windows: if has_windows { storeys } else { 0 },
        wall_material: WALL_MATERIALS
            [luck % 3 + (lot.height / HEIGHT_PER_MATERIAL).min(3.0) as usize],
        roof_material: is_slated.then_some("slate"),
    }
}
