//! A coordinate system as text, as a `.prj` file holds it.

use super::crs::{Crs, Map};
use crate::terrain::files::heights::metres_in;

/// The parser goes down once for each bracket, and no real system has this many.
const MAX_BRACKETS: usize = 256;

const LATITUDE_AND_LONGITUDE: u16 = 4326;

pub fn parse(text: &str) -> Crs {
    let text = text.trim_matches(|each: char| each.is_whitespace() || each.is_control());
    match text.matches(['[', '(']).count() {
        _ if !text.contains('[') => from_arc_info(text),
        ..=MAX_BRACKETS => from_wkt(text),
        _ => unknown("it is too long"),
    }
}

fn unknown(cause: impl std::fmt::Display) -> Crs {
    let map = Map::Unknown(format!("the file's coordinate system cannot be read ({cause:.200})"));
    Crs { map, height_unit: None }
}

/// Well-known text, as the OGC or ESRI writes it.
fn from_wkt(text: &str) -> Crs {
    let vertical_keys = ["VERT_CS[", "VERTCS[", "VERTCRS[", "VERTICALCRS["];
    let vertical_start = vertical_keys.iter().find_map(|key| text.find(key));
    let height_unit = vertical_start.and_then(|start| {
        let vertical = text[start..].to_lowercase().replace(char::is_whitespace, "");
        let is_depth = vertical.contains(",down") || vertical.contains("\"direction\",-1");
        first_unit(&text[start..]).map(|unit| if is_depth { -unit } else { unit })
    });
    // ESRI puts the vertical system after the other, and not with it inside a compound one.
    let horizontal = text.split("VERTCS[").next().unwrap_or(text).trim_end().trim_end_matches(',');
    let map = if horizontal.starts_with("LOCAL_CS") || horizontal.starts_with("ENGCRS") {
        Map::Local(first_unit(horizontal).unwrap_or(1.0))
    } else {
        match proj4wkt::wkt_to_projstring(horizontal) {
            Ok(definition) => {
                Map::from_proj_string(&definition).in_angles_of(angle_unit(horizontal))
            }
            Err(cause) => unknown(cause.to_string()).map,
        }
    };
    Crs { map, height_unit }
}

/// The factor in the first `UNIT["name", factor]`.
fn first_unit(wkt: &str) -> Option<f64> {
    let after_name = wkt.split_once("UNIT[")?.1.splitn(3, '"').nth(2)?;
    let factor = after_name.split([',', ']']).nth(1)?.trim().parse().ok();
    factor.filter(|factor: &f64| factor.is_normal() && *factor > 0.0)
}

fn angle_unit(wkt: &str) -> Option<f64> {
    match proj4wkt::Builder::new().parse(wkt).ok()? {
        proj4wkt::builder::Node::GEOGCRS(system) => Some(system.unit?.factor),
        _ => None,
    }
}

/// The older form: lines of a key and a value, such as `Projection UTM`.
fn from_arc_info(text: &str) -> Crs {
    let text = text.to_lowercase();
    let value = |key: &str| {
        text.lines().find_map(|line| Some(line.trim().strip_prefix(key)?.trim().to_owned()))
    };
    let unit = value("units").unwrap_or_default();
    let map = match (value("projection").as_deref(), metres_in(&unit)) {
        (Some("geographic"), _) if unit == "dd" => Crs::from_epsg(LATITUDE_AND_LONGITUDE).map,
        (Some("utm" | "stateplane" | "transverse" | "lambert"), Some(metres)) => Map::Local(metres),
        _ => unknown("it is not well-known text").map,
    };
    Crs { map, height_unit: value("zunits").and_then(|name| metres_in(&name)) }
}
