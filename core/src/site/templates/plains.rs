//! Farms along a track, among hedged fields, with a windmill.

use glam::DVec2;

use super::PlaceProps;
use super::common::{BUILDABLE, Done, WALLABLE, homes};
use crate::InvalidValue;
use crate::geometry::plane::resampled;
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::{Course, Earthworks, Filter, Form, Layout, Placement, Run, Sizes, Stage};

const CROP_STRIP_WIDTH: f64 = 4.4;

pub(super) fn cut(
    works: &mut Earthworks,
    survey: &LandFeatures,
    mut random: Random,
) -> Result<PlaceProps, InvalidValue> {
    let heading = DVec2::from_angle(random.angle());
    let [from, to] = [-1.0, 1.0]
        .map(|end| survey.inside(survey.centre + end * heading * survey.half * 1.2, 4.0));
    let bend = survey.centre + heading.perp() * survey.size * random.between(-0.16, 0.16);
    let mut road = [works.easy_way(from, bend), works.easy_way(bend, to)].concat();
    crate::geometry::plane::smooth(&mut road, 30);
    works.cut_track(&road, 3.2);
    let aside =
        bend + (survey.centre - bend).normalize_or(heading.perp()) * (0.2 * survey.size).min(50.0);
    let mill = works.plot(survey, aside, (6.0 + 0.025 * survey.size).min(14.0), &[])?;

    Ok(Box::new(move |stage| {
        stage.pave_tracks()?;
        mill.reserve(stage);
        let stops = resampled(&road, (0.3 * stage.survey.size).clamp(22.0, 60.0));
        for around in stops.windows(3) {
            let side = (around[2] - around[0]).perp().normalize_or_zero()
                * if random.chance(0.5) { 1.0 } else { -1.0 };
            farm(stage, around[1], side)?;
        }
        fields(stage, heading, &mut random)?;
        stage.woods(Form::Tree, 0.07, &mut random)?;
        stage.rocks(500.0, Filter::Dry)?;
        stage.raise_landmark(mill.building("windmill", Form::Windmill, 1.9 * mill.width))
    }))
}

/// A house on the road, with barns and haystacks behind it.
fn farm(stage: &mut Stage, gate: DVec2, side: DVec2) -> Done {
    let angle = side.to_angle();
    let yard = |radius: f64| Layout::Arc {
        centre: gate.into(),
        radius,
        from: angle - 0.7,
        to: angle + 0.9,
        count: 7,
    };
    stage.place(
        &Placement::new("house", Form::House, yard(8.5), homes()).filtered(BUILDABLE).at_most(1),
    )?;
    let barns = Sizes::Varied { min: [7.0, 5.0, 5.0], max: [11.0, 7.5, 7.0] };
    stage.place(
        &Placement::new("barn", Form::House, yard(16.0), barns)
            .made_of("brick")
            .filtered(BUILDABLE)
            .at_most(2),
    )?;
    let rickyard =
        Layout::Clusters { centres: vec![(gate + side * 12.0).into()], radius: 11.0, count: 10 };
    let stacks = Placement::new(
        "haystack",
        Form::Cone,
        rickyard,
        Sizes::Varied { min: [2.0, 1.9, 2.0], max: [2.8, 2.8, 2.8] },
    );
    stage.place(&stacks.made_of("straw").filtered(BUILDABLE).at_most(3)).map(drop)
}

/// A patchwork that lines up with the road. Each hedge stops short, which leaves a gate.
fn fields(stage: &mut Stage, heading: DVec2, random: &mut Random) -> Done {
    let centre = stage.survey.centre;
    let pitch = (0.12 * stage.survey.size + 14.0).min(0.04 * stage.survey.size + 30.0);
    let reach = (stage.survey.half.length() / pitch).ceil() as i32;
    for (across, down) in
        (-reach..reach).flat_map(|across| (-reach..reach).map(move |down| (across, down)))
    {
        let place = |at: DVec2| {
            centre + heading.rotate(at + pitch * DVec2::new(across.into(), f64::from(down) + 0.5))
        };
        for along in [DVec2::X, DVec2::Y] {
            if random.chance(0.8) {
                let hedge = [place(DVec2::ZERO), place(along * (pitch - 4.0))];
                let hedge = Run::new("hedge", Course::Wall { height: 1.3 }, hedge, 1.1);
                stage.lay(&hedge.made_of("leaves").filtered(WALLABLE))?;
            }
        }
        if random.chance(0.4) {
            let crop = if random.chance(0.65) { "straw" } else { "earth" };
            let along = if random.chance(0.5) { DVec2::X } else { DVec2::Y };
            let strips = ((pitch - 4.0) / (CROP_STRIP_WIDTH + 0.5)).floor();
            for strip in 0..strips as usize {
                let offset = along.perp().abs()
                    * (pitch / 2.0
                        + (strip as f64 - (strips - 1.0) / 2.0) * (CROP_STRIP_WIDTH + 0.5));
                let strip = Run::new(
                    "crop",
                    Course::Paving,
                    [2.5, pitch - 2.5].map(|end| place(offset + along * end)),
                    CROP_STRIP_WIDTH,
                );
                stage.lay(&strip.made_of(crop).in_group("crops").filtered(WALLABLE))?;
            }
        }
    }
    Ok(())
}
