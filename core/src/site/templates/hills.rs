//! Towers on the ridges and homes in the hollows, joined by tracks.

use std::f64::consts::TAU;

use glam::DVec2;

use super::PlaceProps;
use super::common::{Done, HAMLET, TRACK_WIDTH, WALLABLE, arc};
use crate::InvalidValue;
use crate::geometry::plane::{resampled, smooth};
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::{Course, Earthworks, Filter, Form, Run, Stage};

pub(super) fn cut(
    works: &mut Earthworks,
    survey: &LandFeatures,
    mut random: Random,
) -> Result<PlaceProps, InvalidValue> {
    let count = (1.2 + survey.size / 75.0).min(12.0) as usize;
    let hamlets: Vec<_> = survey.hollows.iter().copied().take(count).collect();
    for &hamlet in &hamlets {
        works.clearing(hamlet, HAMLET)?;
    }
    let outwards = (hamlets[0] - survey.centre).normalize_or(DVec2::X);
    works.cut_track(
        &works.easy_way(hamlets[0], survey.inside(hamlets[0] + outwards * survey.size, 4.0)),
        TRACK_WIDTH,
    );
    for &hamlet in &hamlets[1..] {
        works.branch_to(hamlet, TRACK_WIDTH);
    }
    let mut watchtowers = Vec::new();
    for &peak in survey.peaks.iter().take(count).skip(1) {
        watchtowers.push(works.plot(survey, peak, 4.4, &watchtowers)?);
    }
    let beacon =
        works.plot(survey, survey.peaks[0], (5.5 + 0.012 * survey.size).min(11.0), &watchtowers)?;

    Ok(Box::new(move |stage| {
        stage.pave_tracks()?;
        beacon.reserve(stage);
        for plot in &watchtowers {
            let height = random.between(9.5, 12.0);
            stage
                .rest_if(plot.building("watchtower", Form::Tower, height), &[Filter::Fits(0.1)])?;
        }
        for &hamlet in &hamlets {
            stage.hamlet(hamlet)?;
        }
        for &hamlet in &hamlets {
            field_walls(stage, hamlet, &mut random)?;
        }
        stage.woods(Form::Pine, 0.2, &mut random)?;
        stage.rocks(110.0, Filter::HighGround(0.3))?;
        stage.raise_landmark(beacon.building("beacon", Form::Tower, 3.0 * beacon.width))
    }))
}

/// A wall round the hamlet, and others that wander from it up the hillsides.
fn field_walls(stage: &mut Stage, hamlet: DVec2, random: &mut Random) -> Done {
    let radius = HAMLET + 3.5;
    let first = random.angle();
    let mut walls = vec![arc(hamlet, radius, first + 0.3, first + TAU)];
    for spoke in 0..4 {
        let mut angle = first + TAU * f64::from(spoke) / 4.0 + random.share();
        let mut wall = vec![hamlet + (radius + 3.0) * DVec2::from_angle(angle)];
        for leg in 0..4 {
            wall.push(wall[leg] + 0.07 * stage.survey.size * DVec2::from_angle(angle));
            angle += random.between(-0.5, 0.5);
        }
        let mut wall = resampled(&wall, 2.9);
        smooth(&mut wall, 3);
        walls.push(wall);
    }
    let wall = |path| Run::new("wall", Course::Wall { height: 0.9 }, path, 0.6).filtered(WALLABLE);
    walls.into_iter().try_for_each(|path| stage.lay(&wall(path)))
}
