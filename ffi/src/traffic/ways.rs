//! Finding a lane or a footway, and reading it.

use groundwork_core::city::Id;
use groundwork_core::traffic::{StreetMap, WayInfo, WayKind};
use groundwork_core::{DVec3, InvalidValue};

use super::map::read_mode;
use crate::growing::{Prefix, grows_after};
use crate::handles;
use crate::pointers::{Buffer, input, output};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwStreetMap, GwTravelMode, GwVec3};

/// Names a way, which is a lane or one direction of a footway, for as long as it does not move. It is the
/// same when its tile is loaded again, and is less than 2^63. Zero is no way.
pub type GwWayId = u64;

/// What a way is: one of the `GW_WAY_` values.
pub type GwWayKind = u32;

/// The map has no such way now.
pub const GW_WAY_NONE: GwWayKind = 0;
/// A lane along a street.
pub const GW_WAY_LANE: GwWayKind = 1;
/// A lane through a junction, round a corner or round a turning circle.
pub const GW_WAY_JUNCTION_LANE: GwWayKind = 2;
/// A footway along a pavement or a shoulder.
pub const GW_WAY_PAVEMENT: GwWayKind = 3;
/// A footway across a road.
pub const GW_WAY_CROSSING: GwWayKind = 4;
/// A footway between a pavement and a door.
pub const GW_WAY_PATH: GwWayKind = 5;

/// How other ways bear on one: one of the `GW_LINK_` values.
pub type GwWayLink = u32;

/// It leads into them. In a world, only those in loaded tiles are known.
pub const GW_LINK_NEXT: GwWayLink = 0;
/// They are junction lanes that cross it or merge with it.
pub const GW_LINK_CROSSES: GwWayLink = 1;
/// They cross it or merge with it, and go first when both may go.
pub const GW_LINK_GIVES_WAY: GwWayLink = 2;

/// A lane, or one direction of a footway. It may grow.
#[repr(C)]
#[derive(Default)]
pub struct GwWay {
    /// Along its middle line.
    pub length: f64,
    /// From side to side.
    pub width: f64,
    /// Its limit or, if that is less, what its bend allows, in metres a second.
    pub speed: f64,
    /// The seconds in the cycle of its lights, or 0 if it has none.
    pub cycle: f64,
    /// Its green light starts this many seconds into the cycle.
    pub green_from: f64,
    /// And lasts this many.
    pub green_for: f64,
    /// What it is.
    pub kind: GwWayKind,
    /// 1 if lights control it.
    pub has_lights: u32,
}

grows_after!(GwWay.has_lights: u32);

impl From<WayInfo> for GwWay {
    fn from(way: WayInfo) -> Self {
        Self {
            length: way.length,
            width: way.width,
            speed: way.speed,
            cycle: way.cycle.unwrap_or(0.0),
            green_from: way.green[0],
            green_for: way.green[1],
            kind: match way.kind {
                WayKind::Lane => GW_WAY_LANE,
                WayKind::JunctionLane => GW_WAY_JUNCTION_LANE,
                WayKind::Crossing => GW_WAY_CROSSING,
                WayKind::Path => GW_WAY_PATH,
                _ => GW_WAY_PAVEMENT,
            },
            has_lights: way.cycle.is_some().into(),
        }
    }
}

/// A place on a way.
#[repr(C)]
pub struct GwSpot {
    /// The way, or 0 if none was found. The rest is then NaN.
    pub way: GwWayId,
    /// How far along it the place is.
    pub along: f64,
    /// The place, on the surface.
    pub point: GwVec3,
    /// The direction of travel there.
    pub heading: GwVec3,
}

fn find(map: GwStreetMap, id: GwWayId) -> Outcome<Option<WayInfo>> {
    Ok(handles::get::<StreetMap>(map)?.way(Id::from_bits(id)))
}

/// Finds the nearest place on a lane or a footway, seen from above. Unless `heading` is null or zero, a way
/// that runs against it counts as 8 m further off.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_nearest(
    map: GwStreetMap,
    mode: GwTravelMode,
    point: *const GwVec3,
    heading: *const GwVec3,
    spot: *mut GwSpot,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (&point, heading, spot) =
            unsafe { (input("point", point)?, heading.as_ref(), output("spot", spot)?) };
        let heading = heading.map_or(DVec3::ZERO, |&heading| heading.into());
        let found =
            handles::get::<StreetMap>(map)?.nearest(read_mode(mode)?, point.into(), heading);
        let none = GwSpot { way: 0, along: f64::NAN, point: GwVec3::NONE, heading: GwVec3::NONE };
        spot.write(found.map_or(none, |found| GwSpot {
            way: found.way.bits(),
            along: found.along,
            point: found.point.into(),
            heading: found.heading.into(),
        }));
        Ok(())
    })
}

/// Lists every lane, or every footway in both directions.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_ways(
    map: GwStreetMap,
    mode: GwTravelMode,
    ways: *mut GwWayId,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let ways = unsafe { Buffer::new("ways", ways, capacity, count) }?;
        ways.fill(handles::get::<StreetMap>(map)?.ids(read_mode(mode)?).into_iter().map(Id::bits));
        Ok(())
    })
}

/// Describes a way. One that the map lacks is all zeros. `struct_size` is `sizeof *way`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_way(
    map: GwStreetMap,
    id: GwWayId,
    way: *mut GwWay,
    struct_size: usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let way = unsafe { Prefix::new("way", way, struct_size) }?;
        way.write(find(map, id)?.map(GwWay::from).unwrap_or_default());
        Ok(())
    })
}

/// Lists a way's middle line on the surface, in the direction of travel. One that the map lacks has none.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_way_points(
    map: GwStreetMap,
    id: GwWayId,
    points: *mut GwVec3,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let points = unsafe { Buffer::new("points", points, capacity, count) }?;
        let line = find(map, id)?.map(|way| way.points).unwrap_or_default();
        points.fill(line.into_iter().map(Into::into));
        Ok(())
    })
}

/// Lists the ways that a way leads into, crosses or gives way to. One that the map lacks has none.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_way_links(
    map: GwStreetMap,
    id: GwWayId,
    link: GwWayLink,
    ways: *mut GwWayId,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let ways = unsafe { Buffer::new("ways", ways, capacity, count) }?;
        let way = find(map, id)?;
        let linked = match link {
            GW_LINK_NEXT => way.map(|way| way.next),
            GW_LINK_CROSSES => way.map(|way| way.crosses),
            GW_LINK_GIVES_WAY => way.map(|way| way.gives_way),
            other => Err(InvalidValue::new("link", other, "a GW_LINK_ value"))?,
        };
        ways.fill(linked.unwrap_or_default().into_iter().map(Id::bits));
        Ok(())
    })
}

/// Gets 1 if a lane may be entered at a time on the caller's clock, and otherwise 0. One without lights
/// always may.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_street_map_is_green(
    map: GwStreetMap,
    lane: GwWayId,
    seconds: f64,
    is_green: *mut u32,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let is_green = unsafe { output("is_green", is_green) };
    handles::give(map, is_green, |map: &StreetMap| {
        map.is_green(Id::from_bits(lane), seconds).into()
    })
}
