//! What several foregrounds have: towers at the ends of tracks, hamlets, woods and a landmark.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::InvalidValue;
use crate::geometry::plane::yaw_towards;
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::track::{MAX_SPUR_GRADE, without_hairpins};
use crate::site::{Course, Earthworks, Filter, Form, Layout, Placement, Prop, Run, Sizes, Stage};

pub(super) type Done = Result<(), InvalidValue>;

pub(super) const TRACK_WIDTH: f64 = 2.6;

/// The radius of a hamlet's levelled ground.
pub(super) const HAMLET: f64 = 12.0;

/// Where a building can stand and be walked round.
pub(super) const BUILDABLE: [Filter; 3] =
    [Filter::Slope { min: 0.0, max: 0.28 }, Filter::Dry, Filter::Fits(1.1)];

/// Where a field wall can run. It leaves a gap for each way.
pub(super) const WALLABLE: [Filter; 3] =
    [Filter::Slope { min: 0.0, max: 0.55 }, Filter::Dry, Filter::Fits(0.7)];

pub(super) fn homes() -> Sizes {
    Sizes::Varied { min: [5.0, 4.2, 4.4], max: [7.4, 6.4, 5.6] }
}

/// Level ground for one building, at the end of its own track.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub centre: DVec2,
    pub width: f64,
    pub yaw: f64,
}

impl Earthworks {
    /// Makes a plot as near to `wanted` as the tracks and other plots allow. Tracks cut later do not
    /// know of it.
    pub(super) fn plot(
        &mut self,
        survey: &LandFeatures,
        wanted: DVec2,
        width: f64,
        others: &[Plot],
    ) -> Result<Plot, InvalidValue> {
        let radius = 0.71 * width + 1.0;
        let spiral = (0..2000)
            .map(|turn| DVec2::from_angle(2.4 * f64::from(turn)) * 1.5 * f64::from(turn).sqrt());
        let clear = |&at: &DVec2| {
            let y = self.terrain.height_near(at);
            let in_reach = |track: DVec3| {
                let run = track.xz().distance(at) - radius;
                run > 2.0 * TRACK_WIDTH && (y - track.y).abs() < MAX_SPUR_GRADE * (run - 3.0)
            };
            self.dry_height(at) == y
                && self.nearest_on_tracks(at).is_none_or(in_reach)
                && others
                    .iter()
                    .all(|other| other.centre.distance(at) > 2.0 * (width + other.width))
        };
        let mut candidates = spiral.map(|out| survey.inside(wanted + out, radius + 3.0));
        let centre = candidates.find(clear).unwrap_or(survey.inside(wanted, radius + 3.0));

        let mut way = self.way_from_tracks(centre);
        way.truncate(
            way.iter()
                .position(|point| point.distance(centre) < radius + 0.4)
                .unwrap_or(way.len())
                .max(1),
        );
        let end = self.cut_track_up_to(MAX_SPUR_GRADE, &without_hairpins(way), TRACK_WIDTH);
        self.terrain.level(centre.into(), radius + 1.0, end.y, 5.0)?;
        Ok(Plot { centre, width, yaw: yaw_towards(end.xz() - centre) })
    }
}

impl Plot {
    pub(super) fn reserve(&self, stage: &mut Stage) {
        stage.keep_clear_around(self.centre, 0.77 * self.width + 1.0);
    }

    pub(super) fn building(&self, name: &str, form: Form, height: f64) -> Prop {
        Prop::standing(
            name,
            form,
            self.centre,
            DVec3::new(self.width, height, self.width),
            self.yaw,
        )
    }
}

impl Stage {
    /// Paves every track, and starts the player a few steps along the first.
    pub(super) fn pave_tracks(&mut self) -> Done {
        for track in self.tracks.clone().iter().filter(|track| track.path.len() > 1) {
            self.lay(
                &Run::new("track", Course::Paving, track.outline(), track.width).made_of("track"),
            )?;
        }
        let first = self.tracks.first().map(|track| track.path[track.path.len().min(3) - 1].xz());
        first.map_or(Ok(()), |point| self.spawn_at(point.into()))
    }

    /// Comes last, so that it can be raised until it stands out.
    pub(super) fn raise_landmark(&mut self, prop: Prop) -> Done {
        let tallest = self.site.props.iter().map(Prop::stature).fold(0.0, f64::max);
        self.rest(Prop { size: prop.size.with_y(prop.size.y.max(1.35 * tallest)), ..prop })
    }

    /// Houses round a green with a well.
    pub(super) fn hamlet(&mut self, centre: DVec2) -> Done {
        for (radius, count) in [(8.5, 14), (10.0, 17)] {
            let ring = Layout::Ring { centre: centre.into(), radius, count };
            self.place(&Placement::new("house", Form::House, ring, homes()).filtered(BUILDABLE))?;
        }
        let green = Layout::Ring { centre: centre.into(), radius: 3.4, count: 8 };
        let well = Placement::new("well", Form::Cylinder, green, Sizes::Uniform([1.5, 0.9, 1.5]));
        self.place(&well.filtered([Filter::Dry, Filter::Fits(0.6)]).at_most(1)).map(drop)
    }

    /// Copses that cover about `share` of the site, and a few lone trees.
    pub(super) fn woods(&mut self, form: Form, share: f64, random: &mut Random) -> Done {
        let survey = &self.survey;
        let radius = (0.07 * self.survey.size).clamp(7.0, 24.0);
        let area = survey.area().min(500_000.0);
        let site = [survey.centre - survey.half, survey.centre + survey.half];
        let copse = TAU / 2.0 * radius * radius;
        let centres = (0..(share * area / copse).ceil() as usize)
            .map(|_| random.in_box(site).into())
            .collect();
        let sizes = match form {
            Form::Pine => Sizes::Varied { min: [2.2, 4.5, 2.2], max: [3.8, 9.0, 3.8] },
            _ => Sizes::Varied { min: [3.0, 4.0, 3.0], max: [5.4, 7.5, 5.4] },
        };
        let filters = [Filter::Slope { min: 0.0, max: 0.6 }, Filter::Dry, Filter::Fits(0.3)];
        for layout in [
            Layout::Clusters { centres, radius, count: (copse / 14.0) as u32 },
            self.scatter(900.0),
        ] {
            self.place(&Placement::new("tree", form, layout, sizes.clone()).filtered(filters))?;
        }
        Ok(())
    }

    /// Many stones and a few boulders, tried once for each `area` square metres.
    pub(super) fn rocks(&mut self, area: f64, wherever: Filter) -> Done {
        let sizes = Sizes::Tiered(vec![[1.0, 0.7, 0.9], [1.9, 1.4, 1.6], [3.2, 2.5, 2.7]]);
        let rocks = Placement::new("rock", Form::Rock, self.scatter(area), sizes);
        self.place(&rocks.filtered([wherever, Filter::Fits(0.7)])).map(drop)
    }

    /// One spot for each `area` square metres, thinning out on a very large site.
    pub(super) fn scatter(&self, area: f64) -> Layout {
        Layout::Scatter { count: (self.survey.area().min(500_000.0) / area).ceil() as u32 }
    }
}

/// Points about 3 m apart on a circle, between two angles.
pub(super) fn arc(centre: DVec2, radius: f64, from: f64, to: f64) -> Vec<DVec2> {
    let count = (radius * (to - from) / 2.9).ceil().max(2.0);
    let angles = (0..=count as usize).map(|at| from + (to - from) * at as f64 / count);
    angles.map(|angle| centre + radius * DVec2::from_angle(angle)).collect()
}

pub(super) fn points(path: &[DVec2]) -> Vec<[f64; 2]> {
    path.iter().map(DVec2::to_array).collect()
}
