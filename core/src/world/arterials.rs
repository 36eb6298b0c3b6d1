//! The roads between districts. Each depends only on the seed and the land beside it.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::land::Land;
use crate::Problem;
use crate::geometry::plane::{at_height, resampled};
use crate::geometry::random::{Random, mix};
use crate::roads::{EDGE_LENGTH, LANDING_GRADE_SHARE, Profile, RoadSettings, heights_along};
use crate::terrain::Heightfield;

/// How far a junction strays from the lattice, as a share of its pitch. With the bows below, it keeps
/// arterials from pinching or crossing.
const JITTER: f64 = 0.21;
const BOWS: [f64; 5] = [0.0, 0.045, -0.045, 0.085, -0.085];
const TWISTS: [f64; 3] = [0.0, 0.06, -0.06];

/// Every third line of the lattice runs on through open country.
const TRUNK_EVERY: i32 = 3;

/// How far inside a heightmap the outermost arterials run.
const RIM: f64 = 30.0;

/// A junction of the lattice, and the axis along which a link leaves it for the next.
pub(super) type LinkId = (IVec2, usize);

/// The border between two districts.
pub(super) struct Link {
    pub points: Vec<DVec3>,
    /// For each edge, or `None` if no road is built here.
    pub bridges: Option<Vec<bool>>,
    /// Whether a road belongs here, if the land allows one.
    pub is_planned: bool,
}

/// What became of the arterials round some tiles. Streets grow only from them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arterials {
    any_planned: bool,
    any_built: bool,
}

impl Arterials {
    pub(super) fn of(link: &Link) -> Self {
        Self { any_planned: link.is_planned, any_built: link.bridges.is_some() }
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            any_planned: self.any_planned || other.any_planned,
            any_built: self.any_built || other.any_built,
        }
    }

    /// Open country, where none was planned, is no problem.
    pub(super) fn problem(self, place: DVec2) -> Option<Problem> {
        let message = "the land is too steep, too wet or too small for any road";
        (self.any_planned && !self.any_built)
            .then(|| Problem::new("no_roads", message.into()).near(place))
    }
}

pub(super) struct ArterialGrid {
    origin: DVec2,
    pub pitch: DVec2,
    /// Over a heightmap, the last junction along each axis.
    last: Option<IVec2>,
    width: f64,
}

pub(super) fn stream_at(seed: u64, cell: IVec2, purpose: &str) -> Random {
    Random::new(seed_at(seed, cell), purpose)
}

pub(super) fn seed_at(seed: u64, cell: IVec2) -> u64 {
    mix(seed) ^ mix(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32))
}

impl ArterialGrid {
    pub(super) fn new(land: &Land, spacing: f64, width: f64) -> Self {
        let Some([_, far]) = land.bounds else {
            return Self { origin: DVec2::ZERO, pitch: DVec2::splat(spacing), last: None, width };
        };
        let inside = (far - 2.0 * RIM).max(DVec2::splat(100.0));
        let count = (inside / spacing).round().max(DVec2::ONE);
        Self {
            origin: DVec2::splat(RIM),
            pitch: inside / count,
            last: Some(count.as_ivec2()),
            width,
        }
    }

    /// The districts that may reach into a box.
    pub(super) fn districts_near(
        &self,
        [min, max]: [DVec2; 2],
    ) -> impl Iterator<Item = IVec2> + use<> {
        let [first, last] = [(min, -1.0), (max, 1.0)].map(|(corner, side)| {
            ((corner - self.origin) / self.pitch + side * (JITTER + 0.14)).floor().as_ivec2()
        });
        (first.y..=last.y)
            .flat_map(move |row| (first.x..=last.x).map(move |column| IVec2::new(column, row)))
    }

    /// The flattest dry spot of a few near a point of the lattice, and whether a road can meet there.
    fn junction(&self, cell: IVec2, land: &Land, settings: &RoadSettings) -> (DVec3, bool) {
        let home = self.origin + cell.as_dvec2() * self.pitch;
        let mut random = stream_at(settings.seed, cell, "junction");
        let on_rim =
            |axis: usize| self.last.is_some_and(|last| cell[axis] == 0 || cell[axis] == last[axis]);
        let room = DVec2::from(
            [0, 1].map(|axis| if on_rim(axis) { 0.0 } else { JITTER * self.pitch.min_element() }),
        );
        let spots = [(); 6].map(|()| home + room * random.in_disc(1.0));
        let judged = spots
            .iter()
            .filter(|&&spot| !settings.keeps_out(spot, self.width))
            .filter_map(|&spot| {
                let field = land.around([spot; 2], 16.0)?;
                let [low, high] = field.height_range();
                let y = field.height(spot.x, spot.y)?;
                (low > settings.water() + 0.3)
                    .then_some((high - low, at_height(spot, y.max(settings.water() + 0.5))))
            });
        judged
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or((at_height(spots[0], 0.0), false), |best| (best.1, true))
    }

    pub(super) fn link(&self, (cell, axis): LinkId, land: &Land, settings: &RoadSettings) -> Link {
        let cells = [cell, cell + IVec2::AXES[axis]];
        let [(from, from_is_firm), (to, to_is_firm)] =
            cells.map(|cell| self.junction(cell, land, settings));
        let on_trunk = |cell: IVec2, axis: usize| cell[axis].rem_euclid(TRUNK_EVERY) == 0;
        let in_town = [from, to].map(|end| land.density(end.xz()) > 0.12);
        // Each junction is on a trunk road or next to one, so every town is joined to the rest.
        let feeds = |end: usize| {
            in_town[end]
                && (in_town[1 - end] || on_trunk(cells[1 - end], 0) || on_trunk(cells[1 - end], 1))
        };
        let is_on_map =
            |cell: &IVec2| self.last.is_none_or(|last| cell.clamp(IVec2::ZERO, last) == *cell);
        let is_planned = on_trunk(cell, 1 - axis) || feeds(0) || feeds(1);
        let field = (is_planned && from_is_firm && to_is_firm)
            .then(|| {
                land.around(
                    [from.min(to).xz(), from.max(to).xz()],
                    0.13 * from.distance(to) + self.width,
                )
            })
            .flatten();

        let mut random = stream_at(settings.seed, cell, ["across", "down"][axis]);
        let courses = BOWS.into_iter().flat_map(|bow| TWISTS.map(|twist| [bow, twist]));
        let roads = courses.filter_map(|shape| {
            self.road(course(from.xz(), to.xz(), shape), [from.y, to.y], field.as_ref()?, settings)
        });
        let best = roads
            .map(|(cost, link)| (cost * random.between(1.0, 1.4), link))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let is_planned = is_planned && cells.iter().all(is_on_map);
        best.map_or(Link { points: vec![from, to], bridges: None, is_planned }, |(_, link)| link)
    }

    /// A road along a path between two heights, and what it costs.
    fn road(
        &self,
        path: Vec<DVec2>,
        ends: [f64; 2],
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> Option<(f64, Link)> {
        let is_open = |point: &DVec2| {
            let [min, max] = land.corners();
            point.cmpgt(min + self.width / 2.0).all()
                && point.cmplt(max - self.width / 2.0).all()
                && !settings.keeps_out(*point, self.width)
        };
        let mut profile = path
            .iter()
            .all(is_open)
            .then(|| Profile::new(&path, self.width, LANDING_GRADE_SHARE, land, settings))?;
        let last = path.len() - 1;
        [profile.limits[0], profile.limits[last]] = ends.map(|y| [y; 2]);
        profile.end_limits()?;
        let passes = 2 * settings.rationalize.smoothing_passes;
        let mut heights = heights_along(&profile.limits, profile.wishes, &profile.rises, passes);
        [heights[0], heights[last]] = ends;

        let earthwork: f64 =
            path.iter().zip(&heights).map(|(&point, y)| (y - land.height_near(point)).abs()).sum();
        let climbing: f64 =
            heights.windows(2).map(|pair| (pair[1] - pair[0]) * (pair[1] - pair[0])).sum();
        let points = path.into_iter().zip(heights).map(|(point, y)| at_height(point, y)).collect();
        let link = Link { points, bridges: Some(profile.spans), is_planned: true };
        Some((last as f64 + earthwork + climbing, link))
    }
}

/// A curve that leaves both ends straight for the other, and bows or twists between.
fn course(from: DVec2, to: DVec2, [bow, twist]: [f64; 2]) -> Vec<DVec2> {
    let point = |step: u32| {
        let share = f64::from(step) / 128.0;
        let turn = DVec2::from_angle(PI * share);
        from.lerp(to, share) + (to - from).perp() * turn.y * turn.y * (bow + twist * turn.x)
    };
    resampled(
        &[from].into_iter().chain((1..128).map(point)).chain([to]).collect::<Vec<_>>(),
        EDGE_LENGTH,
    )
}
