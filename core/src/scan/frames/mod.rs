//! Fuses depth frames, a few at a time, so that memory follows the room and not their number.

mod agreement;
mod capture;
mod depth;
mod guards;
mod lens;
mod sky;
mod view;

use glam::Vec3;

use self::agreement::Sketch;
use self::capture::{Capture, Frame};
use self::depth::DepthMap;
use self::view::View;
use super::volume::Volume;
use super::{Fused, Recipe};
use crate::threads::Threads;
use crate::{Files, Job, RecipeError};

const FRAMES_AT_A_TIME: usize = 16;
/// In any room, the middle depth of a frame is within these many metres.
const PLAUSIBLE_DEPTH: std::ops::RangeInclusive<f32> = 0.15..=40.0;

pub fn fuse(
    recipe: &Recipe,
    files: &dyn Files,
    threads: &Threads,
    job: Job,
) -> Result<Fused, RecipeError> {
    let capture = Capture::read(recipe, files)?;
    capture.check_pictures(files, job)?;
    let voxel_size = recipe.voxel_size.unwrap_or(Recipe::VOXEL_SIZE) as f32;
    let mut volume = Volume::new(voxel_size);
    let mut sketches = Vec::new();
    for frames in capture.frames.chunks(FRAMES_AT_A_TIME) {
        let views = threads.map(frames, |frame| {
            job.go_on()?;
            let mut depth = DepthMap::read(frame, files, voxel_size)?;
            let middle = depth.middle_depth();
            sky::cull(&mut depth, frame.mask.is_some(), recipe.max_depth as f32);
            Ok((View::new(frame.pose, &depth), middle))
        });
        let (views, middles): (Vec<_>, Vec<_>) =
            views.into_iter().collect::<Result<_, RecipeError>>()?;
        sketches.extend(views.iter().map(Sketch::of));
        if sketches.len() == frames.len() {
            // A unit that the user gave is taken on trust, unless it is absurd.
            let to_compare = if recipe.unit.is_none() { &sketches[..] } else { &[] };
            check_unit(&frames[0], middles, to_compare)?;
        }
        volume.add(&views, threads)?;
        job.reached(sketches.len(), capture.frames.len())?;
    }
    let tops = capture.frames.iter().map(|frame| -frame.pose.turn.y_axis);
    Ok(Fused {
        volume,
        origin: capture.origin,
        camera_up: Some(tops.sum::<Vec3>() / capture.frames.len() as f32),
        problems: Vec::from_iter(agreement::drift(&sketches, &capture.frames, threads)),
    })
}

/// The paths of all the pictures, or none if the list cannot be read.
pub fn pictures(recipe: &Recipe, files: &dyn Files) -> Vec<String> {
    let frames = Capture::read(recipe, files).map(|capture| capture.frames).unwrap_or_default();
    let paths = frames.into_iter().flat_map(|frame| [Some(frame.depth), frame.colour, frame.mask]);
    paths.flatten().collect()
}

/// The first frames are judged before any is fused, since depth that is too large would fill the memory.
fn check_unit(
    first: &Frame,
    middles: Vec<Option<f32>>,
    sketches: &[Sketch],
) -> Result<(), RecipeError> {
    let unit = first.unit;
    let wrong = |finding: String, advice: String| {
        let cause =
            format!("the depth is in the wrong unit: read as {unit} m a step, {finding}. {advice}");
        Err(RecipeError::file(&first.depth, cause))
    };
    let middle = median(middles.into_iter().flatten().collect());
    if let Some(middle) = middle.filter(|middle| !PLAUSIBLE_DEPTH.contains(middle)) {
        let advice = "Set unit to the metres in one step, such as 0.001 for millimetres";
        return wrong(format!("the scene is {middle:.3} m from the camera"), advice.into());
    }
    match agreement::better_scale(sketches) {
        Some(scale) => {
            let finding =
                format!("the frames disagree, and would agree at {scale:.2} times the depth");
            let advice =
                format!("Set unit to about {:.1e}, or give the poses in metres", unit * scale);
            wrong(finding, advice)
        }
        None => Ok(()),
    }
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
