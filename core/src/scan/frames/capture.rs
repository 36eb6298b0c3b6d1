//! Reads a `transforms.json` as Nerfstudio writes it, and checks the pictures' headers.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, UVec2, Vec2};
use serde::Deserialize;

use super::lens::{Distortion, Pinhole, Pose};
use crate::error::check_range;
use crate::recipe::from_json;
use crate::scan::{MAX_REACH, Recipe, origin_near};
use crate::terrain::GreyPicture;
use crate::{Files, Job, RecipeError};

const MAX_LIST_BYTES: u64 = 16 << 20;
const MAX_FRAMES: usize = 10_000;
const MAX_SIDE: f64 = 16_384.0;
const MAX_DEPTH_PIXELS: usize = 4096 * 4096;
/// How far a pose's axes may be from unit length and from right angles.
const POSE_TOLERANCE: f64 = 0.02;
const MILLIMETRE: f64 = 0.001;
const LENS_MODELS: [&str; 6] =
    ["OPENCV", "OPENCV_FISHEYE", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL"];

/// The camera's members, which the file may have once for all frames and each frame for itself.
type Members = BTreeMap<String, serde_json::Value>;

#[derive(Deserialize)]
struct List {
    frames: Vec<Entry>,
    #[serde(flatten)]
    camera: Members,
}

#[derive(Deserialize)]
struct Entry {
    transform_matrix: Vec<[f64; 4]>,
    depth_file_path: String,
    file_path: Option<String>,
    mask_path: Option<String>,
    #[serde(flatten)]
    camera: Members,
}

pub struct Capture {
    pub frames: Vec<Frame>,
    /// The point that the poses are measured from.
    pub origin: DVec3,
}

pub struct Frame {
    pub depth: String,
    pub colour: Option<String>,
    pub mask: Option<String>,
    /// The metres in one step of its depth.
    pub unit: f32,
    pub pose: Pose,
    pub pinhole: Pinhole,
    pub distortion: Distortion,
}

type Refusal = Box<dyn std::error::Error>;

impl Capture {
    pub fn read(recipe: &Recipe, files: &dyn Files) -> Result<Self, RecipeError> {
        let read = || -> Result<Self, Refusal> {
            let list: List = from_json(&files.read(&recipe.input, MAX_LIST_BYTES)?)?;
            check_range("the number of frames", list.frames.len(), 1..=MAX_FRAMES)?;
            let origin = origin_near(list.frames[0].position().unwrap_or_default());
            let frames = list.frames.iter().enumerate().map(|(index, entry)| {
                let frame = entry.to_frame(&list.camera, origin, recipe);
                frame.map_err(|cause| {
                    format!("frames[{index}] ({}): {cause}", entry.depth_file_path)
                })
            });
            Ok(Self { frames: frames.collect::<Result<_, _>>()?, origin })
        };
        read().map_err(|cause| RecipeError::file(&recipe.input, cause))
    }

    /// Finds a missing or misshapen picture before any work is done. Phones take depth at a lower
    /// resolution than colour, so a smaller picture is right if the others of its camera are as small.
    pub fn check_pictures(&self, files: &dyn Files, job: Job) -> Result<(), RecipeError> {
        let mut sizes = Vec::new();
        let mut counts = BTreeMap::<_, BTreeMap<_, usize>>::new();
        for frame in &self.frames {
            job.go_on()?;
            for path in frame.colour.iter().chain(&frame.mask) {
                files.open(path).map_err(|cause| RecipeError::file(path, cause))?;
            }
            let size = frame.open_depth(files)?.1;
            *counts
                .entry(frame.pinhole.size.to_array())
                .or_default()
                .entry(size.to_array())
                .or_default() += 1;
            sizes.push(size);
        }
        for (frame, size) in self.frames.iter().zip(sizes) {
            let of_camera = counts[&frame.pinhole.size.to_array()].iter();
            let usual = of_camera.max_by_key(|(_, count)| **count).map(|(size, _)| *size);
            if let Some([width, height]) = usual.filter(|&usual| usual != size.to_array()) {
                let cause = format!(
                    "its size is {} × {} pixels, but that of the other frames is {width} × {height}",
                    size.x, size.y
                );
                return Err(RecipeError::file(&frame.depth, cause));
            }
        }
        Ok(())
    }
}

impl Frame {
    pub fn open_depth(&self, files: &dyn Files) -> Result<(GreyPicture, UVec2), RecipeError> {
        let open = || -> Result<_, Refusal> {
            let picture = GreyPicture::open(files, &self.depth)?;
            if picture.has_eight_bits() {
                Err("it has 8 bits a pixel, but depth must be a 16-bit PNG or a float EXR")?;
            }
            let [columns, rows] = picture.size();
            let pixels = columns.saturating_mul(rows);
            check_range("the number of pixels in a depth picture", pixels, 1..=MAX_DEPTH_PIXELS)?;
            let size = UVec2::new(columns as u32, rows as u32);
            self.check_size(size)?;
            Ok((picture, size))
        };
        open().map_err(|cause| RecipeError::file(&self.depth, cause))
    }

    /// A picture must be the camera's own, or that scaled down.
    pub fn check_size(&self, size: UVec2) -> Result<(), String> {
        let stated = self.pinhole.size;
        let expected_height = stated.y as f32 * size.x as f32 / stated.x as f32;
        if size.x <= stated.x && (size.y as f32 - expected_height).abs() < 1.0 {
            return Ok(());
        }
        Err(format!(
            "its size is {} × {} pixels, but the camera's w and h are {} × {}",
            size.x, size.y, stated.x, stated.y
        ))
    }
}

impl Entry {
    fn position(&self) -> Option<DVec3> {
        let rows = self.transform_matrix.first_chunk::<3>()?;
        Some(rows.map(|row| row[3]).into())
    }

    fn to_frame(&self, shared: &Members, origin: DVec3, recipe: &Recipe) -> Result<Frame, Refusal> {
        let member = |name: &str| {
            [&self.camera, shared]
                .into_iter()
                .find_map(|members| members.get(name).filter(|it| !it.is_null()))
        };
        let number = |name: &str| match member(name) {
            Some(value) => value.as_f64().map(Some).ok_or(format!("{name} must be a number")),
            None => Ok(None),
        };
        let required = |name: &'static str, low: f64, high: f64| -> Result<f32, Refusal> {
            let value = number(name)?.ok_or(format!("neither it nor the file has {name}"))?;
            check_range(name, value, low..=high)?;
            Ok(value as f32)
        };
        let coefficient = |name: &str| number(name).map(|value| value.unwrap_or(0.0) as f32);

        let size = Vec2::new(required("w", 1.0, MAX_SIDE)?, required("h", 1.0, MAX_SIDE)?);
        let pinhole = Pinhole {
            size: size.as_uvec2(),
            focal: Vec2::new(required("fl_x", 10.0, 1e6)?, required("fl_y", 10.0, 1e6)?),
            centre: Vec2::new(
                required("cx", 0.0, size.x.into())?,
                required("cy", 0.0, size.y.into())?,
            ),
        };
        let model = member("camera_model").map_or(Some(LENS_MODELS[0]), |model| model.as_str());
        let model = model.filter(|model| LENS_MODELS.contains(model));
        let model =
            model.ok_or(format!("camera_model must be one of {}", LENS_MODELS.join(", ")))?;
        let distortion = Distortion {
            radial: [
                coefficient("k1")?,
                coefficient("k2")?,
                coefficient("k3")?,
                coefficient("k4")?,
            ],
            tangential: [coefficient("p1")?, coefficient("p2")?],
            is_fisheye: model == "OPENCV_FISHEYE",
        };
        let is_float = self.depth_file_path.to_ascii_lowercase().ends_with(".exr");
        let own_unit =
            if is_float { 1.0 } else { number("integer_depth_scale")?.unwrap_or(MILLIMETRE) };
        let beside = |path: &String| path_beside(&recipe.input, path);
        Ok(Frame {
            depth: beside(&self.depth_file_path),
            colour: self.file_path.as_ref().map(beside),
            mask: self.mask_path.as_ref().map(beside),
            unit: recipe.unit.unwrap_or(own_unit) as f32,
            pose: self.pose(origin)?,
            pinhole,
            distortion,
        })
    }

    fn pose(&self, origin: DVec3) -> Result<Pose, Refusal> {
        let rows = &self.transform_matrix;
        let position = self.position().filter(|_| rows.len() <= 4);
        let position = position.ok_or("transform_matrix must have 3 or 4 rows")? - origin;
        let column = |index: usize| DVec3::new(rows[0][index], rows[1][index], rows[2][index]);
        // OpenGL's camera looks along -z, with y up.
        let turn = DMat3::from_cols(column(0), -column(1), -column(2));
        if turn.determinant().abs() < 1e-9 {
            Err("its pose is singular: transform_matrix has no inverse")?;
        }
        if rows
            .get(3)
            .is_some_and(|last| last[..3].iter().any(|value| value.abs() > POSE_TOLERANCE))
        {
            Err("transform_matrix must be written row by row, with 0, 0, 0, 1 as its last")?;
        }
        if turn.determinant() < 0.0
            || !(turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, POSE_TOLERANCE)
        {
            Err("its pose is scaled or mirrored, but transform_matrix may only turn and move")?;
        }
        let reach = position.abs().max_element();
        check_range("its distance from the first frame in metres", reach, 0.0..=MAX_REACH)?;
        Ok(Pose { turn: turn.as_mat3(), position: position.as_vec3() })
    }
}

/// A path that the list gives from its own folder, perhaps with Windows's separators.
fn path_beside(list: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with('/') || path.contains(':');
    let folder = list.rfind(['/', '\\']).filter(|_| !is_absolute).map_or("", |end| &list[..=end]);
    format!("{folder}{}", path.trim_start_matches("./"))
}
