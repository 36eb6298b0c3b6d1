//! A frame that has passed the guards, and how it is written into the volume.

use glam::{IVec3, U8Vec3, Vec3};

use super::depth::DepthMap;
use super::guards::{self, Tangent};
use super::lens::{Pinhole, Pose};
use crate::scan::volume::{Measurement, SIDE, Voxel};

/// A pixel speaks for the voxels within this many of its plane...
const THICKNESS: f32 = 2.5;
/// ...and within this many of it along its ray, with a weight that falls to nothing there.
const RAY_REACH: f32 = 6.0;
/// Blocks are made for the voxels within this many of the surface.
const BLOCK_REACH: f32 = 1.5;

pub struct View {
    pub pose: Pose,
    pub pinhole: Pinhole,
    pub tangents: Vec<Tangent>,
    weights: Vec<f32>,
    colours: Vec<[u8; 3]>,
}

impl View {
    pub fn new(pose: Pose, depth: &DepthMap) -> Self {
        let tangents = guards::tangents(depth);
        let weights = tangents.iter().map(trust).collect();
        Self { pose, pinhole: depth.pinhole, tangents, weights, colours: depth.colours.clone() }
    }
}

/// Depth is best from near by and face on. From under a metre it gets no better.
fn trust(tangent: &Tangent) -> f32 {
    let depth = tangent.depth.max(1.0);
    tangent.facing / (depth * depth * depth)
}

impl Measurement for View {
    fn visit_reach(&self, voxel_size: f32, mut reach: impl FnMut(Vec3)) {
        let per_metre = voxel_size.recip();
        self.pinhole.middles().zip(&self.tangents).for_each(|(place, tangent)| {
            if !tangent.is_dropped() {
                let point =
                    self.pose.apply(self.pinhole.ray(place) * tangent.depth) * per_metre + 0.5;
                let across = self.pose.turn * tangent.normal * BLOCK_REACH;
                reach(point - across);
                reach(point + across);
            }
        });
    }

    fn write(&self, corner: IVec3, voxel_size: f32, block: &mut [Voxel]) {
        let to_camera = self.pose.inverse();
        let first = to_camera.apply(corner.as_vec3() * voxel_size);
        let steps = to_camera.turn * voxel_size;
        let thickness = THICKNESS * voxel_size;
        let per_reach = (RAY_REACH * voxel_size).recip();
        for (row, voxels) in (0..).zip(block.chunks_exact_mut(SIDE as usize)) {
            let start =
                first + steps.y_axis * (row % SIDE) as f32 + steps.z_axis * (row / SIDE) as f32;
            for (column, voxel) in (0..SIDE).zip(voxels) {
                let point = start + steps.x_axis * column as f32;
                let Some(pixel) = self.pinhole.pixel_of(point) else { continue };
                let tangent = &self.tangents[pixel];
                let distance = tangent.distance_to(point);
                let closeness = 1.0 - (point.z - tangent.depth).abs() * per_reach;
                if closeness > 0.0 && distance.abs() < thickness {
                    let colour = U8Vec3::from(self.colours[pixel]).as_vec3();
                    voxel.add(distance, colour, closeness * self.weights[pixel]);
                } else if distance >= thickness {
                    voxel.seen_through += self.weights[pixel];
                }
            }
        }
    }
}
