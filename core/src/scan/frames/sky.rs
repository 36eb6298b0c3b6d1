//! Culls the sky, to which depth cameras and depth models give a false distance.

use glam::IVec2;

use super::depth::DepthMap;

/// Neighbours whose nearness differs by this share, beyond their noise, are on different surfaces.
const STEP: f32 = 0.05;
const STEP_NOISE: f32 = 6.0;
/// The most that a channel changes between neighbouring pixels of one patch of sky.
const MAX_COLOUR_STEP: u8 = 24;
/// Sky is at least this share as far away as the far end of its frame...
const FAR_SHARE: f32 = 0.6;
/// ...which this share of the frame lies beyond.
const FAR_END: f32 = 0.05;

/// Without a mask, sky is a far patch of blue or white that lies behind what borders it. A wall of the
/// same colour is joined to its floor, and so stays.
pub fn cull(depth: &mut DepthMap, is_masked: bool, max_depth: f32) {
    if !is_masked {
        cull_by_look(depth);
    }
    depth.nearness.iter_mut().filter(|near| **near * max_depth < 1.0).for_each(|near| *near = 0.0);
}

fn looks_like_sky([red, green, blue]: [u8; 3]) -> bool {
    let is_blue = blue >= 150 && blue >= green && green >= red && blue - red >= 25;
    is_blue || red.min(green).min(blue) >= 215
}

fn cull_by_look(depth: &mut DepthMap) {
    let mut known = Vec::from_iter(depth.nearness.iter().copied().filter(|&near| near > 0.0));
    if known.is_empty() {
        return;
    }
    let rank = (FAR_END * known.len() as f32) as usize;
    let far_end = *known.select_nth_unstable_by(rank, f32::total_cmp).1;
    let mut is_seen = vec![false; depth.nearness.len()];
    for first in 0..is_seen.len() {
        if is_seen[first] || depth.nearness[first] == 0.0 || !looks_like_sky(depth.colours[first]) {
            continue;
        }
        let (patch, is_behind) = patch_from(first, depth, &mut is_seen);
        let nearness =
            patch.iter().map(|&pixel| depth.nearness[pixel]).sum::<f32>() / patch.len() as f32;
        if is_behind && FAR_SHARE * nearness <= far_end {
            patch.into_iter().for_each(|pixel| depth.nearness[pixel] = 0.0);
        }
    }
}

/// The pixels of one sky-coloured surface, and whether most of its border is in front of it.
fn patch_from(first: usize, depth: &DepthMap, is_seen: &mut [bool]) -> (Vec<usize>, bool) {
    let mut patch = vec![first];
    is_seen[first] = true;
    let mut votes_for_behind = 0;
    let mut done = 0;
    while let Some(&pixel) = patch.get(done) {
        done += 1;
        let here = depth.nearness[pixel];
        let step = STEP * here + STEP_NOISE * depth.noise;
        for next in known_neighbours(pixel, depth) {
            let rise = depth.nearness[next] - here;
            let changes = (0..3).map(|channel| {
                depth.colours[next][channel].abs_diff(depth.colours[pixel][channel])
            });
            let is_alike =
                looks_like_sky(depth.colours[next]) && changes.max() <= Some(MAX_COLOUR_STEP);
            if !is_alike || rise.abs() > step {
                votes_for_behind += if rise > step { 1 } else { -1 };
            } else if !std::mem::replace(&mut is_seen[next], true) {
                patch.push(next);
            }
        }
    }
    (patch, votes_for_behind > 0)
}

/// The pixels on an edge were dropped when they were merged, so the search passes over a few.
fn known_neighbours(pixel: usize, depth: &DepthMap) -> impl Iterator<Item = usize> {
    const REACH: i32 = 3;
    let size = depth.pinhole.size.as_ivec2();
    let at = IVec2::new(pixel as i32 % size.x, pixel as i32 / size.x);
    [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().filter_map(move |side| {
        let places = (1..=REACH).map(|steps| at + steps * IVec2::from(side));
        let inside = places.take_while(|place| place.min_element() >= 0 && place.cmplt(size).all());
        inside
            .map(|place| (place.x + size.x * place.y) as usize)
            .find(|&next| depth.nearness[next] > 0.0)
    })
}
