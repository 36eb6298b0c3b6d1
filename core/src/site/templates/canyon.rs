//! A chain of houses along the floor, debris on the walls, and a trestle from rim to rim.

use glam::{DVec2, Vec3Swizzles};

use super::PlaceProps;
use super::common::{BUILDABLE, Done, WALLABLE, points};
use crate::InvalidValue;
use crate::geometry::plane::resampled;
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::{Course, Earthworks, Filter, Form, Layout, Placement, Run, Sizes, Stage};

pub(super) fn cut(
    works: &mut Earthworks,
    survey: &LandFeatures,
    mut random: Random,
) -> Result<PlaceProps, InvalidValue> {
    let depth = survey.height_over(0.7) - survey.height_over(0.05);
    works.terrain.terrace((depth / 3.2).max(1.5), 0.6)?;
    let floor: Vec<_> =
        survey.floor.iter().copied().filter(|&at| survey.inside(at, 3.0) == at).collect();
    works.cut_track(&floor, 2.8);
    let middle = floor[(floor.len() as f64 * random.between(0.55, 0.7)) as usize];
    let tower = works.plot(survey, middle, (4.6 + 0.014 * survey.size).min(12.0), &[])?;

    Ok(Box::new(move |stage| {
        stage.pave_tracks()?;
        tower.reserve(stage);
        let crossing = (floor.len() as f64 * random.between(0.18, 0.3)) as usize;
        trestle(
            stage,
            floor[crossing],
            (floor[crossing + 1] - floor[crossing - 1]).perp().normalize(),
        )?;
        chain(stage, &floor, &mut random)?;
        for around in resampled(&floor, (0.25 * stage.survey.size).max(22.0)).windows(3) {
            let across = (around[2] - around[0]).perp().normalize() * 0.4 * stage.survey.size;
            let y = stage.terrain().height_near(around[1]);
            let filters =
                [&WALLABLE[..], &[Filter::HeightBand { low: y - 6.0, high: y + 3.0 }]].concat();
            let wall = Run::new(
                "wall",
                Course::Wall { height: 2.0 },
                [around[1] - across, around[1] + across],
                0.8,
            );
            stage.lay(&wall.made_of("clay").filtered(filters))?;
        }
        let cairns = Layout::Channel { spacing: 11.0, offset: 2.7 };
        let cairns = Placement::new("cairn", Form::Cone, cairns, Sizes::Uniform([0.9, 1.3, 0.9]));
        stage.place(&cairns.made_of("rock").filtered([Filter::Fits(0.3)]))?;
        debris(stage)?;
        stage.raise_landmark(
            tower.building("watchtower", Form::Tower, 3.2 * tower.width).made_of("plaster"),
        )
    }))
}

/// Knots of flat-roofed houses, with open floor between them.
fn chain(stage: &mut Stage, floor: &[DVec2], random: &mut Random) -> Done {
    let sizes = Sizes::Varied { min: [4.0, 2.8, 3.6], max: [6.4, 6.2, 4.6] };
    for knot in floor.chunks(26).filter(|knot| knot.len() > 4) {
        let path = points(&knot[..knot.len() * 3 / 4]);
        for offset in [5.2, 12.0] {
            let row = Layout::Beside { path: path.clone(), spacing: 3.5, offset };
            let houses =
                Placement::new("house", Form::Block, row, sizes.clone()).filtered(BUILDABLE);
            let material = if random.chance(0.5) { "plaster" } else { "clay" };
            stage.place(&houses.made_of(material).at_most(if offset < 10.0 { 9 } else { 4 }))?;
        }
    }
    Ok(())
}

/// Spans the floor at the height of the lower rim, if there is one on each side.
fn trestle(stage: &mut Stage, middle: DVec2, across: DVec2) -> Done {
    let terrain = stage.terrain();
    let survey = &stage.survey;
    let outwards = |side: f64| {
        let ray = (0..(0.3 * survey.size) as u32)
            .map(move |metres| middle + across * side * f64::from(metres));
        ray.take_while(|&at| survey.inside(at, 3.0) == at)
            .map(|at| crate::geometry::plane::at_height(at, terrain.height_near(at)))
    };
    let rim = |side: f64| outwards(side).map(|point| point.y).fold(f64::MIN, f64::max);
    let floor = terrain.height_near(middle);
    let lower_rim = rim(1.0).min(rim(-1.0));
    let y = floor + 0.88 * (lower_rim - floor);
    let ends = [-1.0, 1.0].map(|side| outwards(side).find(|point| point.y >= y));
    match ends {
        [Some(from), Some(to)] if (5.0..70.0).contains(&(y - floor)) => stage.lay(
            &Run::new("trestle", Course::Pinned { y }, [from.xz(), to.xz()], 2.4).made_of("timber"),
        ),
        _ => Ok(()),
    }
}

/// Boulders lodged on the walls, stones that fell from them, and scrub.
fn debris(stage: &mut Stage) -> Done {
    let boulders = Sizes::Tiered(vec![[1.8, 2.2, 1.6], [2.8, 3.4, 2.5], [4.2, 4.8, 3.8]]);
    let stones = Sizes::Varied { min: [0.6, 0.5, 0.6], max: [1.8, 1.4, 1.6] };
    for (name, material, sizes, area, min, max) in [
        ("boulder", "clay", boulders, 20.0, 0.25, 1.1),
        ("stone", "brick", stones.clone(), 18.0, 0.06, 0.5),
        ("scrub", "leaves", stones, 170.0, 0.0, 0.1),
    ] {
        let placement =
            Placement::new(name, Form::Rock, stage.scatter(area), sizes).made_of(material);
        stage.place(&placement.filtered([Filter::Slope { min, max }, Filter::Fits(0.8)]))?;
    }
    Ok(())
}
