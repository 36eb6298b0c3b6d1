//! Media surfaces in their two forms, and the plane that both describe.

use glam::{DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Position;

/// How near a hand must be to a legacy surface, which cannot say.
const LEGACY_REACH: f64 = 0.06;

/// A screen or board. A manifest's are all of one form.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MediaSurface {
    /// The form to write.
    Current(CurrentSurface),
    /// The older form.
    Legacy(LegacySurface),
}

object! {
    /// An upright media surface. One in the manifest has the id `debug-main`.
    CurrentSurface {
        /// Its name, unlike any other surface's.
        surface_id: String,
        /// `platform-runtime-plane`
        representation: String,
        /// Its centre.
        position: Position,
        /// The turn about +Y.
        yaw: f64,
        /// Its width in metres.
        width_m: f64,
        /// Its height in metres.
        height_m: f64,
        /// Its resolution.
        pixel_dimensions: PixelDimensions,
        /// `local-positive-z`
        front_face: String,
        /// How it is touched.
        input: SurfaceInput,
    }
}

object! {
    /// A resolution: at most 8,192 a side and 2²⁵ in all.
    PixelDimensions {
        /// Columns.
        width: u32,
        /// Rows.
        height: u32,
    }
}

object! {
    /// How a surface is touched.
    SurfaceInput {
        /// Whether it takes input.
        enabled: bool,
        /// From how far, in metres.
        max_distance_m: f64,
    }
}

object! {
    /// A media surface in the older form.
    LegacySurface {
        /// Its name, unlike any other surface's.
        surface_id: String,
        /// A name for people.
        label?: String,
        /// `wall`, `table`, `laptop`, `floating` or `custom`
        kind?: String,
        /// Its width in metres.
        width_m: f64,
        /// Its height in metres.
        height_m: f64,
        /// Columns of pixels.
        width_px?: u32,
        /// Rows of pixels.
        height_px?: u32,
        /// Where it is.
        transform: LegacyTransform,
        /// Whether it is drawn, as it is unless given.
        visible?: bool,
        /// What may be shown on it.
        allowed_object_types?: Vec<String>,
    }
}

object! {
    /// The centre and turn of a legacy surface.
    LegacyTransform {
        /// To the right.
        x: f64,
        /// Up.
        y: f64,
        /// Backwards.
        z: f64,
        /// The turn about +Y.
        yaw?: f64,
        /// The turn about +X.
        pitch?: f64,
        /// The turn about +Z.
        roll?: f64,
    }
}

/// A media surface of either form, as a rectangle in its own XY plane that faces +Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plane {
    /// The surface's id.
    pub id: String,
    /// Its centre.
    pub position: DVec3,
    /// Its turn.
    pub rotation: DQuat,
    /// Its width and height in metres.
    pub size: [f64; 2],
    /// Its width and height in pixels, if given.
    pub pixels: Option<[u32; 2]>,
    /// Whether it is drawn.
    pub visible: bool,
    /// Whether it takes input.
    pub input_enabled: bool,
    /// From how far, in metres.
    pub input_distance: f64,
}

impl MediaSurface {
    /// What a host needs in order to place it.
    pub fn plane(&self) -> Plane {
        match self {
            Self::Current(surface) => Plane {
                id: surface.surface_id.clone(),
                position: (&surface.position).into(),
                rotation: DQuat::from_rotation_y(surface.yaw),
                size: [surface.width_m, surface.height_m],
                pixels: Some([surface.pixel_dimensions.width, surface.pixel_dimensions.height]),
                visible: true,
                input_enabled: surface.input.enabled,
                input_distance: surface.input.max_distance_m,
            },
            Self::Legacy(surface) => {
                let LegacyTransform { x, y, z, yaw, pitch, roll, .. } = surface.transform;
                let [pitch, yaw, roll] = [pitch, yaw, roll].map(Option::unwrap_or_default);
                Plane {
                    id: surface.surface_id.clone(),
                    position: DVec3::new(x, y, z),
                    rotation: DQuat::from_euler(EulerRot::XYZ, pitch, yaw, roll),
                    size: [surface.width_m, surface.height_m],
                    pixels: surface.width_px.zip(surface.height_px).map(Into::into),
                    visible: surface.visible.unwrap_or(true),
                    input_enabled: true,
                    input_distance: LEGACY_REACH,
                }
            }
        }
    }

    pub(super) fn normalized(&self) -> Value {
        let plane = self.plane();
        let mut json = json!(self);
        if let Self::Legacy(_) = self {
            json["position"] = json!(Position::from(plane.position));
            json["input"] =
                json!({ "enabled": plane.input_enabled, "maxDistanceM": plane.input_distance });
            if let Some([width, height]) = plane.pixels {
                json["pixelDimensions"] = json!({ "width": width, "height": height });
            }
        }
        let [x, y, z, w] = plane.rotation.to_array();
        json["rotation"] = json!({ "x": x, "y": y, "z": z, "w": w });
        json["visible"] = plane.visible.into();
        json
    }
}

pub(super) fn is_current(surface: &Value) -> bool {
    let keys = ["representation", "position", "pixelDimensions", "frontFace", "input"];
    keys.iter().any(|key| surface.get(key).is_some())
}

pub(super) fn make_pixels_whole(surface: &mut Value) {
    let pointers = if is_current(surface) {
        ["/pixelDimensions/width", "/pixelDimensions/height"]
    } else {
        ["/widthPx", "/heightPx"]
    };
    for pointer in pointers {
        if let Some(side) = surface.pointer_mut(pointer) {
            *side = side.as_f64().map(|side| side as u32).into();
        }
    }
}
