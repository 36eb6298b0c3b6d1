//! Metres on the ground round one point of a file's map.

use glam::{DMat2, DVec2};
use proj4rs::Proj;

use super::crs::{Crs, EARTH_RADIUS, Map};
use crate::terrain::files::{FileError, ambiguous};

/// A map whose metres are within this share of the ground's is true to scale, as national grids are.
const SCALE_TOLERANCE: f64 = 0.005;

/// How far to step, in metres, to measure a map's scale.
const PROBE: f64 = 10.0;

/// From east and north to x and z, and back.
const NORTH_TO_Z: DVec2 = DVec2::new(1.0, -1.0);

/// Its points are `[x, z]` from its centre. The top of the map is towards −z.
pub struct GroundFrame<'a> {
    centre: DVec2,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// The map is true to scale, and its unit is so many metres.
    Flat(f64),
    /// The map is projected again, on a plane that touches the globe at the centre.
    Curved {
        map: &'a Map,
        plane: Box<Proj>,
        /// Turns the plane so that the top of the map stays at the top.
        turn: DVec2,
    },
}

impl<'a> GroundFrame<'a> {
    /// A file with no coordinate system is in metres.
    pub fn around(centre: DVec2, crs: Option<&'a Crs>) -> Result<Self, FileError> {
        let flat = |metres| Ok(Self { centre, kind: Kind::Flat(metres) });
        let map = match crs.map(|crs| &crs.map) {
            None => return flat(1.0),
            Some(Map::Local(metres)) => return flat(*metres),
            Some(Map::Unknown(cause)) => return Err(ambiguous(cause, "epsg or cell_size")),
            Some(map) => map,
        };
        let plane = tangent_plane(map, centre).ok_or_else(off_the_map)?;
        let mut turn = DVec2::X;
        // A map whose axes run west and south has north at the top.
        if let Map::Projected(projection) = map
            && projection.is_normalized_axis()
        {
            let metres = projection.to_meter();
            let step = |axis: DVec2| map.convert_to(&plane, centre + axis * PROBE / metres);
            let (across, up) = step(DVec2::X).zip(step(DVec2::Y)).ok_or_else(off_the_map)?;
            let stretch = [across, up].map(|step| step.length() / PROBE - 1.0);
            let shear = across.dot(up) / (PROBE * PROBE);
            if stretch.into_iter().chain([shear]).all(|error| error.abs() < SCALE_TOLERANCE) {
                return flat(metres);
            }
            turn = DVec2::new(up.y, up.x).normalize();
        }
        Ok(Self { centre, kind: Kind::Curved { map, plane: plane.into(), turn } })
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.kind, Kind::Flat(_))
    }

    /// Where a point of the map lies.
    pub fn measure(&self, point: DVec2) -> Result<DVec2, FileError> {
        let east_north = match &self.kind {
            Kind::Flat(metres) => (point - self.centre) * *metres,
            Kind::Curved { map, plane, turn } => {
                turn.rotate(map.convert_to(plane, point).ok_or_else(off_the_map)?)
            }
        };
        Ok(east_north * NORTH_TO_Z)
    }

    /// The reverse.
    pub fn locate(&self, ground: DVec2) -> Result<DVec2, FileError> {
        let east_north = ground * NORTH_TO_Z;
        match &self.kind {
            Kind::Flat(metres) => Ok(self.centre + east_north / *metres),
            Kind::Curved { map, plane, turn } => {
                let unturned = turn.with_y(-turn.y).rotate(east_north);
                map.convert_from(plane, unturned, self.centre).ok_or_else(off_the_map)
            }
        }
    }

    /// Measures two short steps on the map, at the centre.
    pub fn steps(&self, on_map: DMat2) -> Result<DMat2, FileError> {
        if let Kind::Flat(metres) = self.kind {
            return Ok(DMat2::from_diagonal(NORTH_TO_Z * metres) * on_map);
        }
        let step = |step: DVec2| -> Result<DVec2, FileError> {
            Ok(self.measure(self.centre + step / 2.0)? - self.measure(self.centre - step / 2.0)?)
        };
        Ok(DMat2::from_cols(step(on_map.x_axis)?, step(on_map.y_axis)?))
    }
}

fn off_the_map() -> FileError {
    let cause = "the file's coordinates lie outside its coordinate system";
    ambiguous(cause, "epsg or cell_size")
}

/// It names no datum, so that converting to it shifts nothing.
fn tangent_plane(map: &Map, centre: DVec2) -> Option<Proj> {
    let (major, minor) = map.projection()?.ellipse_parameters();
    // Web Mercator names a sphere, but its latitudes are those of the ellipsoid.
    let globe = if (major / EARTH_RADIUS - 1.0).abs() < 0.01 {
        "+ellps=WGS84".into()
    } else {
        format!("+a={major} +b={minor}")
    };
    let angles = Proj::from_proj_string(&format!("+proj=longlat {globe}")).ok()?;
    let radians = map.convert_to(&angles, centre)?;
    let [longitude, latitude] = radians.to_array().map(f64::to_degrees);
    if latitude.abs() > 90.0 || longitude.abs() > 361.0 {
        return None;
    }
    Proj::from_proj_string(&format!("+proj=laea +lat_0={latitude} +lon_0={longitude} {globe}")).ok()
}
