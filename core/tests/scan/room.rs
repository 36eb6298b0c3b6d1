//! A room of 5 × 4 m with a crate in it, and a noisy camera that smears its edges.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::Memory;

pub const WIDTH: usize = 160;
pub const HEIGHT: usize = 120;
const FOCAL: f64 = 100.0;
const FRAMES: usize = 24;
const SKY: [u8; 3] = [150, 200, 255];
const SKY_DEPTH: f64 = 4.5;
pub const WALL: [u8; 3] = [140, 170, 230];
pub const FLOOR: [u8; 3] = [120, 70, 30];

pub const ROOM: [DVec3; 2] = [DVec3::new(-2.5, 0.0, -2.0), DVec3::new(2.5, 2.6, 2.0)];
pub const CRATE: [DVec3; 2] = [DVec3::new(1.7, 0.0, -2.0), DVec3::new(2.5, 0.9, -1.0)];

pub struct Random(Pcg32);

impl Random {
    pub fn new() -> Self {
        Self(Pcg32::seed_from_u64(1))
    }

    pub fn share(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    pub fn noise(&mut self) -> f64 {
        2.0 * (self.share() + self.share() + self.share() - 1.5)
    }
}

/// The distance to the nearest true surface.
pub fn error_at(point: DVec3) -> f64 {
    let to_box = |[min, max]: [DVec3; 2]| {
        let outside = (min - point).max(point - max);
        (outside.max(DVec3::ZERO).length() + outside.max_element().min(0.0)).abs()
    };
    to_box(ROOM).min(to_box(CRATE))
}

fn depth_along(eye: DVec3, ray: DVec3) -> f64 {
    let span = |corners: [DVec3; 2]| {
        let [a, b] = corners.map(|corner| (corner - eye) / ray);
        (a.min(b).max_element(), a.max(b).min_element())
    };
    let (enters, leaves) = span(CRATE);
    if 0.0 < enters && enters < leaves { enters } else { span(ROOM).1 }
}

pub struct Capture {
    pub list: Value,
    pub pictures: Memory,
}

pub struct Camera {
    /// Whether the sky shows at this point of the room.
    pub is_open: fn(DVec3) -> bool,
    /// Whether it gives no depth at this point.
    pub is_blind: fn(DVec3) -> bool,
    pub steps_in_a_metre: f64,
    pub k1: f64,
    /// From the room's coordinates to those of the poses.
    pub placed: DAffine3,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            is_open: |_| false,
            is_blind: |_| false,
            steps_in_a_metre: 1000.0,
            k1: 0.0,
            placed: DAffine3::IDENTITY,
        }
    }
}

impl Camera {
    pub fn capture(&self) -> Capture {
        let mut random = Random::new();
        let mut pictures = Memory::default();
        let mut frames = Vec::new();
        for index in 0..FRAMES {
            let turn = TAU * index as f64 / FRAMES as f64;
            let rotation =
                DQuat::from_euler(EulerRot::YXZ, 5.0 * turn, [-0.9, -0.1, 0.6][index % 3], 0.0);
            let eye = DVec3::new(turn.cos(), 1.4 + 0.1 * (index % 4) as f64, 0.7 * turn.sin());
            let (mut depths, mut colours, mut mask) = (Vec::new(), Vec::new(), Vec::new());
            let mut beside = 0.0;
            for pixel in 0..WIDTH * HEIGHT {
                let bent = DVec2::new((pixel % WIDTH) as f64 - 79.5, 59.5 - (pixel / WIDTH) as f64)
                    / FOCAL;
                let ideal =
                    (0..8).fold(bent, |guess, _| bent / (1.0 + self.k1 * guess.length_squared()));
                let ray = rotation * ideal.extend(-1.0);
                let hit = eye + ray * depth_along(eye, ray);
                let is_sky = (self.is_open)(hit);
                let depth = if is_sky { SKY_DEPTH } else { depth_along(eye, ray) };
                let is_edge = pixel % WIDTH > 0 && (depth - beside).abs() > 0.3;
                let smeared =
                    if is_edge { depth + (beside - depth) * random.share() } else { depth };
                beside = depth;
                let is_lost = random.share() < 0.01 || (self.is_blind)(hit);
                let noisy =
                    if is_lost { 0.0 } else { smeared + random.noise() * 0.001 * depth * depth };
                depths.extend(((noisy * self.steps_in_a_metre).round() as u16).to_be_bytes());
                colours.extend(if is_sky {
                    SKY
                } else if hit.y < 0.001 {
                    FLOOR
                } else {
                    WALL
                });
                mask.push(if is_sky { 0 } else { 255 });
            }
            for (kind, bytes) in [("depth", depths), ("colour", colours), ("mask", mask)] {
                pictures.0.insert(format!("room/{kind}/{index}.png"), png(WIDTH, HEIGHT, &bytes));
            }
            let pose =
                glam::DMat4::from(self.placed * DAffine3::from_rotation_translation(rotation, eye));
            frames.push(json!({
                "depth_file_path": format!("./depth/{index}.png"),
                "file_path": format!("colour\\{index}.png"),
                "mask_path": format!("mask/{index}.png"),
                "transform_matrix": pose.transpose().to_cols_array_2d(),
            }));
        }
        let list = json!({
            "fl_x": FOCAL, "fl_y": FOCAL, "cx": 80, "cy": 60, "w": WIDTH, "h": HEIGHT, "k1": self.k1, "frames": frames,
        });
        Capture { list, pictures }
    }
}

impl Capture {
    pub fn files(&self) -> Memory {
        let mut files = self.pictures.clone();
        files.0.insert("room/transforms.json".into(), self.list.to_string().into_bytes());
        files
    }

    pub fn frames(&mut self) -> &mut Vec<Value> {
        self.list["frames"].as_array_mut().unwrap()
    }
}

/// With one byte a pixel it is grey, with two it is deep grey, and with three it is in colour.
pub fn png(width: usize, height: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_compression(png::Compression::NoCompression);
    match bytes.len() / (width * height) {
        2 => encoder.set_depth(png::BitDepth::Sixteen),
        3 => encoder.set_color(png::ColorType::Rgb),
        _ => {}
    }
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

/// Random points on all that can be seen from inside, with their normals.
pub fn points(per_square_metre: f64) -> Vec<[DVec3; 2]> {
    let mut random = Random::new();
    let mut points = Vec::new();
    for ([min, max], outward) in [(ROOM, -1.0), (CRATE, 1.0)] {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let normal = DVec3::AXES[axis] * side * outward;
            let area = (max - min).element_product() / (max - min)[axis];
            for _ in 0..(area * per_square_metre) as usize {
                let mut point =
                    min + (max - min) * DVec3::new(random.share(), random.share(), random.share());
                point[axis] = if side < 0.0 { min[axis] } else { max[axis] };
                let air = point + 0.001 * normal;
                let is_in = |[min, max]: [DVec3; 2]| air.cmpge(min).all() && air.cmple(max).all();
                if is_in(ROOM) && !is_in(CRATE) {
                    points.push([point + 0.003 * random.noise() * normal, normal]);
                }
            }
        }
    }
    points
}
