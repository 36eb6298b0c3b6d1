//! Hamlets on terraces round a lake, with a track down to a jetty.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::PlaceProps;
use super::common::{Done, HAMLET, TRACK_WIDTH, WALLABLE, arc};
use crate::InvalidValue;
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::{Course, Earthworks, Filter, Form, Placement, Run, Sizes, Stage};

/// The lowest dry terrace is this far above the water, and makes the beach.
const BEACH: f64 = 0.5;

pub(super) fn cut(
    works: &mut Earthworks,
    survey: &LandFeatures,
    mut random: Random,
) -> Result<PlaceProps, InvalidValue> {
    let lake = survey.hollows[0];
    let step = (1.6 + 0.006 * survey.size).min(6.0);
    works.terrain.terrace(step, 0.28)?;
    let level =
        *works.water_level.get_or_insert((survey.height_over(0.08) / step).round() * step - BEACH);
    let bays = [(); 3].map(|()| (lake + random.in_disc(0.08 * survey.size)).into());
    let bed = [bays[0], lake.into(), bays[1], bays[2]];
    works.terrain.carve_channel(&bed, 0.11 * survey.size, level - 1.4, 0.04 * survey.size)?;

    let hamlets = hamlet_sites(works, survey, lake, level + 1.2 * step, &mut random);
    for &hamlet in &hamlets {
        works.clearing(hamlet, HAMLET)?;
    }
    let downhill = (lake - hamlets[0]).normalize_or(DVec2::X);
    let approach = (0..).map(|metres| hamlets[0] + downhill * (6.0 + f64::from(metres)));
    let mut approach = approach.take(hamlets[0].distance(lake) as usize);
    let shore = approach.find(|&at| works.terrain.height_near(at) < level + 0.2).unwrap_or(lake);
    let quay = works.cut_track(&works.easy_way(hamlets[0], shore), TRACK_WIDTH);
    for &hamlet in &hamlets[1..] {
        works.branch_to(hamlet, TRACK_WIDTH);
    }
    let chapel = works.plot(
        survey,
        hamlets[0] + downhill.perp() * (HAMLET + 3.0),
        (4.6 + 0.01 * survey.size).min(9.0),
        &[],
    )?;

    Ok(Box::new(move |stage| {
        stage.pave_tracks()?;
        chapel.reserve(stage);
        jetty(stage, quay, lake)?;
        for &hamlet in &hamlets {
            terrace(stage, hamlet, lake)?;
        }
        terrace_walls(stage, lake, &mut random)?;
        shoreline(stage, level)?;
        stage.woods(Form::Tree, 0.12, &mut random)?;
        stage.raise_landmark(chapel.building("bell-tower", Form::Steeple, 3.4 * chapel.width))
    }))
}

/// In each direction from the lake, the first ground that is high enough and has room.
fn hamlet_sites(
    works: &Earthworks,
    survey: &LandFeatures,
    lake: DVec2,
    height: f64,
    random: &mut Random,
) -> Vec<DVec2> {
    let first = random.angle();
    let near = 0.14 * survey.size + HAMLET;
    let outwards = |turn: u32| {
        let direction = DVec2::from_angle(first + 2.4 * f64::from(turn));
        let height = height.max(survey.height_over(0.15 * f64::from(turn % 4)));
        let mut ray = (0..20).map(|step| {
            survey.inside(
                lake + direction * (near + 0.012 * survey.size * f64::from(step)),
                HAMLET + 2.0,
            )
        });
        ray.clone().find(|&at| works.terrain.height_near(at) >= height).or(ray.next_back())
    };
    let mut sites: Vec<_> = (0..24).filter_map(outwards).collect();
    sites.sort_by_key(|site| site.distance(lake) < near - 1.0);
    let mut hamlets = vec![sites[0]];
    for site in sites.into_iter().filter(|site| site.distance(lake) >= near - 1.0) {
        if hamlets.iter().all(|other| other.distance(site) > 2.6 * HAMLET + 0.06 * survey.size) {
            hamlets.push(site);
        }
    }
    hamlets
}

fn jetty(stage: &mut Stage, quay: DVec3, lake: DVec2) -> Done {
    let out = (lake - quay.xz()).normalize_or(DVec2::X) * (0.09 * stage.survey.size).min(18.0);
    let path = [quay.xz(), stage.survey.inside(quay.xz() + out, 3.0)];
    stage.lay(&Run::new("jetty", Course::Pinned { y: quay.y + 0.12 }, path, 2.0).made_of("timber"))
}

/// A hamlet behind a parapet, with steps down towards the lake.
fn terrace(stage: &mut Stage, hamlet: DVec2, lake: DVec2) -> Done {
    let view = (lake - hamlet).normalize_or(DVec2::X);
    let steps =
        [HAMLET + 0.5, HAMLET + 7.5].map(|out| hamlet + DVec2::from_angle(0.7).rotate(view) * out);
    let [from, to] = steps.map(|end| stage.terrain().height_near(end));
    if (0.8..4.2).contains(&(from - to)) {
        stage.lay(
            &Run::new("steps", Course::Stairs { from: from + 0.1, to }, steps, 2.0)
                .filtered([Filter::Dry, Filter::Fits(0.1)]),
        )?;
    }
    stage.hamlet(hamlet)?;
    let parapet = arc(hamlet, HAMLET + 2.0, view.to_angle() - 1.7, view.to_angle() + 1.7);
    stage.lay(&Run::new("parapet", Course::Wall { height: 0.9 }, parapet, 0.6).filtered(WALLABLE))
}

/// Hedges that run up from the lake and cut the terraces into plots.
fn terrace_walls(stage: &mut Stage, lake: DVec2, random: &mut Random) -> Done {
    let size = stage.survey.size;
    let count = 9;
    for spoke in 0..count {
        let direction =
            DVec2::from_angle(TAU * (f64::from(spoke) + 0.6 * random.share()) / f64::from(count));
        let hedge = [0.24, random.between(0.42, 0.6)].map(|out| lake + direction * out * size);
        stage.lay(
            &Run::new("hedge", Course::Wall { height: 1.1 }, hedge, 0.9)
                .made_of("leaves")
                .filtered(WALLABLE),
        )?;
    }
    Ok(())
}

fn shoreline(stage: &mut Stage, level: f64) -> Done {
    stage.rocks(14.0, Filter::HeightBand { low: level - 0.1, high: level + 0.3 })?;
    let shallows = stage.scatter(2.5);
    let mut reeds = Placement::new(
        "reed",
        Form::Cone,
        shallows,
        Sizes::Varied { min: [0.3, 1.3, 0.3], max: [0.5, 2.1, 0.5] },
    );
    reeds.group = Some("reeds".into());
    let filters = [Filter::HeightBand { low: level - 0.55, high: level - 0.05 }, Filter::Fits(0.5)];
    stage.place(&reeds.made_of("leaves").filtered(filters).at_most(2000)).map(drop)
}
