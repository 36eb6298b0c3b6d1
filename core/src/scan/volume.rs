//! Distances to the scanned surface, kept only near it (Curless and Levoy 1996, "A Volumetric Method for
//! Building Complex Models from Range Images").

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::InvalidValue;
use crate::threads::Threads;

/// Voxels along a block's side.
pub const SIDE: i32 = 8;
const VOXELS_IN_A_BLOCK: usize = SIDE.pow(3) as usize;
/// About 1.2 GB, and at the default voxel size 2,500 m² of surface.
const MAX_BLOCKS: usize = 100_000;

/// Weighted sums of what has been measured at one point.
#[derive(Clone, Copy, Default)]
pub struct Voxel {
    /// Positive on the open side of the surface.
    distance: f32,
    weight: f32,
    /// The weight of the measurements that looked through it to something well behind.
    pub seen_through: f32,
    colour: Vec3,
}

impl Voxel {
    pub fn add(&mut self, distance: f32, colour: Vec3, weight: f32) {
        self.distance += weight * distance;
        self.colour += weight * colour;
        self.weight += weight;
    }

    /// NaN if it was never near a surface, or if it is inside one that better views look through.
    pub fn distance(&self) -> f32 {
        let is_refuted = self.distance < 0.0 && self.seen_through > self.weight;
        if is_refuted { f32::NAN } else { self.distance / self.weight }
    }

    /// In sRGB, from 0 to 255.
    pub fn colour(&self) -> Vec3 {
        self.colour / self.weight
    }
}

/// Something that measured a part of the surface.
pub trait Measurement: Sync {
    /// Calls `reach` with points, in voxels, that between them lie in every block that it affects.
    fn visit_reach(&self, voxel_size: f32, reach: impl FnMut(Vec3));

    /// Adds itself to the block whose first voxel is `corner`.
    fn write(&self, corner: IVec3, voxel_size: f32, block: &mut [Voxel]);
}

/// Voxel (i, j, k) lies at (i, j, k) times the voxel size.
pub struct Volume {
    voxel_size: f32,
    blocks: FxHashMap<[i32; 3], Vec<Voxel>>,
}

/// Where a voxel is in its block, from its offset to the block's corner.
pub fn index_in_block(offset: IVec3) -> usize {
    (offset.x + SIDE * (offset.y + SIDE * offset.z)) as usize
}

/// The offsets from `first` to `last`, both included, with x changing fastest.
pub fn offsets(first: IVec3, last: IVec3) -> impl Iterator<Item = IVec3> {
    let row = move |y, z| (first.x..=last.x).map(move |x| IVec3::new(x, y, z));
    (first.z..=last.z).flat_map(move |z| (first.y..=last.y).flat_map(move |y| row(y, z)))
}

impl Volume {
    pub fn new(voxel_size: f32) -> Self {
        Self { voxel_size, blocks: FxHashMap::default() }
    }

    pub fn voxel_size(&self) -> f32 {
        self.voxel_size
    }

    /// Each block takes its measurements in their order, so the threads do not change the sums.
    pub fn add(
        &mut self,
        measurements: &[impl Measurement],
        threads: &Threads,
    ) -> Result<(), InvalidValue> {
        let voxel_size = self.voxel_size;
        let mut writers = FxHashMap::<_, Vec<usize>>::default();
        let reached = threads.map(measurements, |each| blocks_reached(each, voxel_size));
        for (index, corners) in reached.into_iter().enumerate() {
            corners.into_iter().for_each(|corner| writers.entry(corner).or_default().push(index));
        }
        let new = writers.keys().filter(|corner| !self.blocks.contains_key(*corner)).count();
        if self.blocks.len() + new > MAX_BLOCKS {
            let found = format!("{} or more", self.blocks.len() + new);
            let allowed = format!("at most {MAX_BLOCKS}: raise voxel_size, or lower max_depth");
            return Err(InvalidValue::new("the number of blocks of voxels", found, allowed));
        }
        let work = writers.into_iter().map(|(corner, writers)| {
            (corner, self.blocks.remove(&corner).unwrap_or_default(), writers)
        });
        let written = threads.map(work, |(corner, mut block, writers)| {
            block.resize(VOXELS_IN_A_BLOCK, Voxel::default());
            for index in writers {
                measurements[index].write(corner.into(), voxel_size, &mut block);
            }
            (corner, block)
        });
        self.blocks.extend(written);
        Ok(())
    }

    /// The corner of each block, in an order that is the same everywhere.
    pub fn corners(&self) -> Vec<IVec3> {
        let mut corners = Vec::from_iter(self.blocks.keys().copied());
        corners.sort_unstable();
        corners.into_iter().map(IVec3::from).collect()
    }

    pub fn block(&self, corner: IVec3) -> Option<&[Voxel]> {
        self.blocks.get(&corner.to_array()).map(Vec::as_slice)
    }
}

fn blocks_reached(measurement: &impl Measurement, voxel_size: f32) -> FxHashSet<[i32; 3]> {
    // Added before rounding toward zero, which is then a floor, and far quicker than the real one.
    const SHIFT: i32 = 1 << 20;
    let mut corners = FxHashSet::default();
    let mut recent = [IVec3::MAX; 2];
    measurement.visit_reach(voxel_size, |point| {
        let voxel = (point + SHIFT as f32).as_ivec3() - SHIFT;
        let corner = voxel & !(SIDE - 1);
        if !recent.contains(&corner) {
            corners.insert(corner.to_array());
            recent = [corner, recent[0]];
        }
    });
    corners
}
