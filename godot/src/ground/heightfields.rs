//! Heightfields that a script gives to a `SceneGround` by name.

use std::sync::Arc;

use godot::prelude::*;
use groundwork_core::terrain::{Heightfield, Heightmap, ReadOptions, Window};
use groundwork_core::{DVec3, InvalidValue};
use rustc_hash::FxHashMap;

use super::node::SceneGround;
use crate::convert::{Mirror, OrNull, count};
use crate::files::ProjectFiles;

/// The id that the core knows each name by.
#[derive(Default)]
pub struct Names {
    ids: FxHashMap<String, u64>,
    given: u64,
}

impl Names {
    fn id_for(&mut self, name: String) -> u64 {
        *self.ids.entry(name).or_insert_with(|| {
            self.given += 1;
            // Queries look the id up as an object. No object has these high bits, and Godot
            // complains unless the low 24 are a slot that it has.
            0b11 << 62 | self.given << 24
        })
    }
}

#[godot_api(secondary)]
impl SceneGround {
    #[func(gd_self)]
    fn set_heightfield(
        this: Gd<Self>,
        name: GString,
        heights: PackedFloat32Array,
        columns: i64,
        cell_size: f64,
        #[opt(default = Vector3::ZERO)] origin: Vector3,
    ) -> bool {
        let field = count("columns", columns)
            .and_then(|columns| Heightfield::new(columns as usize, cell_size, heights.to_vec()));
        Self::register(this, name, field.map_err(|error| error.to_string()), origin)
    }

    #[func(gd_self)]
    fn load_heightfield(
        this: Gd<Self>,
        name: GString,
        path: GString,
        #[opt(default = Vector3::ZERO)] origin: Vector3,
        #[opt(default = OrNull::default())] options: OrNull,
    ) -> bool {
        let field = load(&path.to_string(), &options.0).map_err(|error| format!("{path}: {error}"));
        Self::register(this, name, field, origin)
    }

    #[func(gd_self)]
    fn remove_heightfield(this: Gd<Self>, name: GString) -> bool {
        let Some(id) = this.bind().heightfields.lock().ids.remove(&name.to_string()) else {
            return false;
        };
        this.bind().ground.lock().set_heightfield(id, None);
        Self::emit_events(this);
        true
    }
}

impl SceneGround {
    fn register(
        this: Gd<Self>,
        name: GString,
        field: Result<Heightfield, String>,
        origin: Vector3,
    ) -> bool {
        let place = |field: Heightfield| {
            field.translated(DVec3::from_mirror(&origin)).map_err(|e| e.to_string())
        };
        match field.and_then(place) {
            Ok(field) => {
                let id = this.bind().heightfields.lock().id_for(name.to_string());
                this.bind().ground.lock().set_heightfield(id, Some(Arc::new(field)));
                Self::emit_events(this);
                true
            }
            Err(error) => {
                godot_error!("SceneGround: {error}");
                false
            }
        }
    }
}

fn load(path: &str, options: &Variant) -> Result<Heightfield, Box<dyn std::error::Error>> {
    let options = read_options(options)?;
    let files = ProjectFiles::default();
    let field = Heightmap::read_from(&files, &files.locate(path), &options)?.field;
    field.gap_warning().inspect(|warning| godot_warn!("SceneGround: {path}: {warning}"));
    Ok(field)
}

fn read<T: FromGodot>(field: &'static str, value: &Variant, kind: &str) -> Result<T, InvalidValue> {
    value.try_to_relaxed().map_err(|_| InvalidValue::new(field, value, kind))
}

/// A `Vector2` has too few digits for a place on a map, so an array will do too.
fn read_pair(field: &'static str, value: &Variant) -> Result<[f64; 2], InvalidValue> {
    let kind = "a Vector2 or an array of two numbers";
    if let Ok(pair) = value.try_to_relaxed::<Vector2>() {
        return Ok(pair.to_array().map(f64::from));
    }
    let numbers: PackedFloat64Array = read(field, value, kind)?;
    numbers.as_slice().try_into().map_err(|_| InvalidValue::new(field, value, kind))
}

fn unknown_key(owner: &'static str, key: &Variant, known: &str) -> InvalidValue {
    InvalidValue::new(owner, format!("\"{key}\""), known)
}

fn read_window(given: &Variant) -> Result<Window, InvalidValue> {
    let mut window = Window { centre: None, lat_lon: None, size: [0.0; 2] };
    for (key, value) in read::<AnyDictionary>("window", given, "a Dictionary")?.iter_shared() {
        match &*key.to_string() {
            "centre" => window.centre = Some(read_pair("centre", &value)?),
            "lat_lon" => window.lat_lon = Some(read_pair("lat_lon", &value)?),
            "size" => window.size = read_pair("size", &value)?,
            _ => return Err(unknown_key("a key of the window", &key, "centre, lat_lon or size")),
        }
    }
    Ok(window)
}

fn read_options(given: &Variant) -> Result<ReadOptions, InvalidValue> {
    let mut options = ReadOptions::default();
    if given.is_nil() {
        return Ok(options);
    }
    for (key, value) in read::<AnyDictionary>("options", given, "a Dictionary")?.iter_shared() {
        match &*key.to_string() {
            "cell_size" => options.cell_size = Some(read("cell_size", &value, "a number")?),
            "no_data" => options.no_data = Some(read("no_data", &value, "a number")?),
            "big_endian" => options.big_endian = Some(read("big_endian", &value, "a bool")?),
            "width" => {
                options.width = Some(count("width", read("width", &value, "a count")?)? as usize)
            }
            "height_range" => options.height_range = Some(read_pair("height_range", &value)?),
            "height_unit" => options.height_unit = Some(read("height_unit", &value, "a number")?),
            "epsg" => options.epsg = Some(read("epsg", &value, "an EPSG code")?),
            "pixel_format" => {
                let name: GString = read("pixel_format", &value, "a String")?;
                options.pixel_format = Some(name.to_string().parse()?);
            }
            "window" => options.window = Some(read_window(&value)?),
            _ => {
                let known = "cell_size, width, height_range, height_unit, big_endian, pixel_format, \
                             no_data, epsg or window";
                return Err(unknown_key("an option", &key, known));
            }
        }
    }
    Ok(options)
}
