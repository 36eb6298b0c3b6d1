//! The second stage of a site, in which props are placed on ground that no longer moves.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::claims::{Claim, Claims};
use super::limits::{self, MAX_PROPS, NEIGHBOURHOOD};
use super::survey::LandFeatures;
use super::track::Track;
use super::{Earthworks, Prop, Site};
use crate::error::check_range;
use crate::terrain::{Heightfield, MeshOptions, check_points};
use crate::{InvalidValue, Job, JobError};

/// A site being furnished. It comes from [`Earthworks::settle`].
#[derive(Debug)]
pub struct Stage {
    pub(super) site: Site,
    pub(super) seed: u64,
    pub(super) survey: LandFeatures,
    pub(super) tracks: Vec<Track>,
    /// Tracks, paving, decks, stairs and ground that is kept clear.
    pub(super) ways: Claims,
    /// Every other prop.
    pub(super) obstacles: Claims,
    /// Pairs of props that are neighbours.
    neighbours: usize,
    /// The square metres that filters have looked at.
    pub(super) filtered_ground: usize,
    /// How many ids each name has given out.
    counts: FxHashMap<String, usize>,
}

impl Stage {
    pub(super) fn new(works: Earthworks) -> Self {
        let Earthworks { terrain, seed, water_level, tracks, .. } = works;
        let survey = LandFeatures::of(&terrain);
        let site = Site {
            terrain,
            ground_colours: MeshOptions::default(),
            water_level,
            props: Vec::new(),
            cover: 0.0,
            spawn: crate::geometry::plane::at_height(survey.centre, 0.0),
            materials: <_>::default(),
            kit: <_>::default(),
        };
        let mut stage = Self {
            site,
            seed,
            survey,
            tracks: Vec::new(),
            ways: Claims::default(),
            obstacles: Claims::default(),
            neighbours: 0,
            filtered_ground: 0,
            counts: <_>::default(),
        };
        for track in &tracks {
            stage.keep_clear(&track.outline(), track.width);
        }
        Self { tracks, ..stage }
    }

    /// The settled ground.
    pub fn terrain(&self) -> &Heightfield {
        &self.site.terrain
    }

    /// Adds a prop just where it is. A site holds at most 250,000, and fewer in a heap.
    pub fn add(&mut self, prop: Prop) -> Result<(), InvalidValue> {
        prop.validate()?;
        check_range("the number of props", self.site.props.len() + 1, 0..=MAX_PROPS)?;
        let outline = prop.footprint();
        let terrain = &self.site.terrain;
        let cover = self.site.cover + limits::cover(&outline, terrain);
        limits::check_cover(cover, terrain)?;
        let near = [&self.ways, &self.obstacles]
            .map(|claims| claims.around(&outline, NEIGHBOURHOOD).count());
        let neighbours = self.neighbours + near[0] + near[1];
        limits::check_neighbours(neighbours)?;

        (self.site.cover, self.neighbours) = (cover, neighbours);
        let claims = if prop.way { &mut self.ways } else { &mut self.obstacles };
        claims.insert(Claim { outline, prop: Some(self.site.props.len()) });
        self.site.props.push(prop.measured_on(terrain));
        Ok(())
    }

    /// Adds a prop at rest on the lowest ground under its whole footprint. A building's plinth is
    /// added to its height.
    pub fn rest(&mut self, prop: Prop) -> Result<(), InvalidValue> {
        prop.validate()?;
        self.add(prop.rested_on(&self.site.terrain))
    }

    /// Moves the spawn, which starts at the centre, to `[x, z]`. Props that must fit keep clear of it.
    pub fn spawn_at(&mut self, point: [f64; 2]) -> Result<(), InvalidValue> {
        check_points(&[point])?;
        self.site.spawn = DVec3::new(point[0], 0.0, point[1]);
        self.keep_clear_around(point.into(), 1.0);
        Ok(())
    }

    /// Ends the placing.
    pub fn finish(self) -> Site {
        let mut site = self.site;
        site.spawn.y = super::check::spawn_height(&site, site.spawn.xz());
        site
    }

    /// Takes away the buildings that landed where nobody can walk.
    pub(super) fn drop_unreachable(&mut self, job: Job) -> Result<(), JobError> {
        self.site.spawn.y = super::check::spawn_height(&self.site, self.site.spawn.xz());
        let dropped = self.site.stranded_buildings(job)?;
        self.ways.forget(&dropped);
        self.obstacles.forget(&dropped);
        for &index in dropped.iter().rev() {
            let prop = self.site.props.remove(index);
            self.site.cover -= limits::cover(&prop.footprint(), &self.site.terrain);
        }
        Ok(())
    }

    /// "house-00", then "house-01".
    pub(super) fn next_id(&mut self, name: &str) -> String {
        let count = self.counts.entry(name.into()).or_default();
        *count += 1;
        format!("{name}-{:02}", *count - 1)
    }

    /// Rests a prop whose id is only a name, and numbers it.
    pub(super) fn rest_numbered(&mut self, prop: Prop) -> Result<(), InvalidValue> {
        let id = self.next_id(&prop.id);
        self.rest(Prop { id, ..prop })
    }

    /// Marks a path as a way, without paving it.
    pub(super) fn keep_clear(&mut self, path: &[DVec2], width: f64) {
        for pair in path.windows(2) {
            let side = (pair[1] - pair[0]).perp().normalize_or_zero() * width / 2.0;
            let outline = vec![pair[0] - side, pair[1] - side, pair[1] + side, pair[0] + side];
            self.ways.insert(Claim { outline, prop: None });
        }
    }

    pub(super) fn keep_clear_around(&mut self, centre: DVec2, radius: f64) {
        let outline = crate::model::rim(8).map(|point| centre + 2.0 * radius * point).collect();
        self.ways.insert(Claim { outline, prop: None });
    }
}
