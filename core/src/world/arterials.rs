//! The roads between districts. Each depends only on the seed and the land beside it.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::land::{IN_TOWN, Land};
use super::passes::{Pass, is_mountainous};
use super::{LandSettings, Recipe};
use crate::geometry::plane::{
    at_height, bounds, convex_contains, distance_to_segment, resampled, sides,
};
use crate::geometry::random::{Random, mix};
use crate::roads::{
    Course, EDGE_LENGTH, Edge, End, Profile, RoadClass, RoadSettings, Roads, Router, heights_along,
    landing_grade_share,
};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// How far a junction strays from the lattice, as a share of its pitch. With the bows below, it keeps
/// arterials from pinching or crossing.
const JITTER: f64 = 0.21;
const BOWS: [f64; 5] = [0.0, 0.045, -0.045, 0.085, -0.085];
const TWISTS: [f64; 3] = [0.0, 0.06, -0.06];

/// A junction is the flattest of this many spots.
const SPOTS: usize = 6;
/// The relief is measured this many metres round a spot.
const SPOT_RADIUS: f64 = 16.0;

/// A routed arterial keeps this share of its distance from a junction clear to each side, which is 15°.
const WEDGE: f64 = 0.26;

/// Every third line of the lattice runs on through open country.
const TRUNK_EVERY: i32 = 3;

/// How far inside a heightmap the outermost arterials run.
const RIM: f64 = 30.0;

/// A junction of the lattice, and the axis along which a link leaves it for the next.
pub(super) type LinkId = (IVec2, usize);

/// The border between two districts.
pub(super) struct Link {
    pub points: Vec<DVec3>,
    /// The road along those points. It has no edges if none is built.
    pub roads: Roads,
    /// The indices of the edits that were made to it.
    pub edits: Vec<usize>,
    /// Whether a road belongs here, if the land allows one.
    pub is_planned: bool,
    /// On mountains, where roads cross a border and do not follow it.
    pub pass: Option<Pass>,
}

impl Link {
    pub(super) fn is_built(&self) -> bool {
        !self.roads.edges().is_empty()
    }
}

/// What became of the arterials round some tiles. Streets grow only from them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arterials {
    any_planned: bool,
    any_built: bool,
}

impl Arterials {
    pub(super) fn of(link: &Link) -> Self {
        Self { any_planned: link.is_planned, any_built: link.is_built() }
    }

    /// Some districts have roads of their own.
    pub(super) fn or_built(self, is_built: bool) -> Self {
        Self { any_built: self.any_built || is_built, ..self }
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
    /// The width of the widest.
    pub width: f64,
    /// The width of them all, if the recipe gives one.
    own_width: Option<f64>,
    has_roads: bool,
}

pub(super) fn stream_at(seed: u64, cell: IVec2, purpose: &str) -> Random {
    Random::new(seed_at(seed, cell), purpose)
}

pub(super) fn seed_at(seed: u64, cell: IVec2) -> u64 {
    mix(seed) ^ mix(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32))
}

impl ArterialGrid {
    pub(super) fn new(land: &Land, recipe: &Recipe) -> Self {
        let LandSettings { arterial_spacing: spacing, arterial_width: own_width, .. } = recipe.land;
        let rules = recipe.city.roads();
        let widths = [RoadClass::Avenue, RoadClass::Major, RoadClass::Country]
            .map(|class| rules.width(class));
        let width = own_width.unwrap_or(widths.into_iter().fold(0.0, f64::max));
        let has_roads = recipe.city.streets;
        let Some([_, far]) = land.bounds else {
            return Self {
                origin: DVec2::ZERO,
                pitch: DVec2::splat(spacing),
                last: None,
                width,
                own_width,
                has_roads,
            };
        };
        let inside = (far - 2.0 * RIM).max(DVec2::splat(100.0));
        let count = (inside / spacing).round().max(DVec2::ONE);
        Self {
            origin: DVec2::splat(RIM),
            pitch: inside / count,
            last: Some(count.as_ivec2()),
            width,
            own_width,
            has_roads,
        }
    }

    /// The districts that may reach into a box.
    pub(super) fn districts_near(
        &self,
        [min, max]: [DVec2; 2],
    ) -> impl Iterator<Item = IVec2> + use<> {
        let [first, last] = [(min, -1.0), (max, 1.0)].map(|(corner, side)| {
            ((corner - self.origin) / self.pitch + side * 0.5).floor().as_ivec2()
        });
        (first.y..=last.y)
            .flat_map(move |row| (first.x..=last.x).map(move |column| IVec2::new(column, row)))
    }

    /// The links that may reach into a box.
    pub(super) fn links_near(
        &self,
        [min, max]: [DVec2; 2],
    ) -> impl Iterator<Item = LinkId> + use<> {
        self.districts_near([min, max + self.pitch]).flat_map(|cell| [(cell, 0), (cell, 1)])
    }

    /// A box that a link stays in.
    pub(super) fn area_of(&self, (cell, axis): LinkId) -> [DVec2; 2] {
        let middle = self.origin + (cell.as_dvec2() + DVec2::AXES[axis] / 2.0) * self.pitch;
        let half = self.pitch * (0.5 + JITTER * DVec2::AXES[axis]);
        [middle - half, middle + half]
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
        let spots = Vec::from_iter((0..SPOTS).map(|_| home + room * random.in_disc(1.0)));
        let judge = |&spot: &DVec2| {
            let field = land
                .around([spot; 2], SPOT_RADIUS)
                .filter(|_| !settings.keeps_out(spot, self.width))?;
            let [low, high] = field.height_range();
            let y = field.height(spot.x, spot.y)?;
            (low > settings.water() + 0.3)
                .then_some((high - low, at_height(spot, y.max(settings.water() + 0.5))))
        };
        let best = spots.iter().filter_map(judge).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or((at_height(spots[0], 0.0), false), |best| (best.1, true))
    }

    pub(super) fn link(
        &self,
        id: LinkId,
        land: &Land,
        settings: &RoadSettings,
        job: Job,
    ) -> Result<Link, JobError> {
        let (cell, axis) = id;
        let cells = [cell, cell + IVec2::AXES[axis]];
        let [(from, from_is_firm), (to, to_is_firm)] =
            cells.map(|cell| self.junction(cell, land, settings));
        let on_trunk = |cell: IVec2, axis: usize| cell[axis].rem_euclid(TRUNK_EVERY) == 0;
        let in_town = [from, to].map(|end| land.density(end.xz()) > IN_TOWN);
        // Each junction is on a trunk road or next to one, so every town is joined to the rest.
        let feeds = |end: usize| {
            in_town[end]
                && (in_town[1 - end] || on_trunk(cells[1 - end], 0) || on_trunk(cells[1 - end], 1))
        };
        let is_on_map =
            |cell: &IVec2| self.last.is_none_or(|last| cell.clamp(IVec2::ZERO, last) == *cell);
        let is_planned = self.has_roads
            && cells.iter().all(is_on_map)
            && (on_trunk(cell, 1 - axis) || feeds(0) || feeds(1));
        let (roads, edits, pass) = Default::default();
        let mut link = Link { points: vec![from, to], roads, edits, is_planned, pass };
        let is_rim = self.last.is_some_and(|last| [0, last[1 - axis]].contains(&cell[1 - axis]));
        // On mountains a trunk road runs through the row of districts beside its line.
        let is_crossed = self.has_roads
            && cells.iter().all(is_on_map)
            && !is_rim
            && (on_trunk(cell, axis) || in_town.contains(&true));
        let ends = [from.xz(), to.xz()];
        if (is_planned || is_crossed) && is_mountainous(ends, land, settings) {
            link.pass = is_crossed.then(|| Pass::find(ends, land, settings)).flatten();
            return Ok(link);
        }
        if !(is_planned && from_is_firm && to_is_firm) {
            return Ok(link);
        }
        let width_of = |class: RoadClass| self.own_width.unwrap_or(settings.width(class));
        // A road keeps one class from junction to junction.
        let class = land.class_at(from.midpoint(to).xz());
        let gentle = |class| {
            Some((self.gentle_course(id, [from, to], width_of(class), land, settings)?, class))
        };
        let mut found = gentle(class)
            .or_else(|| gentle(class.max(RoadClass::Major)).filter(|_| class == RoadClass::Avenue));
        if found.is_none() {
            let course = self.routed_course(
                id,
                [from, to],
                width_of(RoadClass::Country),
                land,
                settings,
                job,
            )?;
            found = course.map(|course| (course, RoadClass::Country));
        }
        if let Some((course, class)) = found {
            link.roads =
                Roads::default().with(course.edges(Edge::new(0, 0, class, width_of(class))));
            link.points = course.points;
        }
        Ok(link)
    }

    /// The cheapest of a few plain curves. They are quicker to find than a route, and suit a town better.
    fn gentle_course(
        &self,
        (cell, axis): LinkId,
        [from, to]: [DVec3; 2],
        width: f64,
        land: &Land,
        settings: &RoadSettings,
    ) -> Option<Course> {
        let field =
            land.around([from.min(to).xz(), from.max(to).xz()], 0.13 * from.distance(to) + width)?;
        let mut random = stream_at(settings.seed, cell, ["across", "down"][axis]);
        let shapes = BOWS.into_iter().flat_map(|bow| TWISTS.map(|twist| [bow, twist]));
        let roads = shapes.filter_map(|shape| {
            Self::road(curve(from.xz(), to.xz(), shape), [from.y, to.y], width, &field, settings)
        });
        let by_luck = roads.map(|(cost, course)| (cost * random.between(1.0, 1.4), course));
        by_luck.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, course)| course)
    }

    /// A route that stays inside the kite between its junctions and the middles of its two districts. The
    /// kites do not overlap, so no two arterials cross.
    fn routed_course(
        &self,
        (cell, axis): LinkId,
        [from, to]: [DVec3; 2],
        width: f64,
        land: &Land,
        settings: &RoadSettings,
        job: Job,
    ) -> Result<Option<Course>, JobError> {
        let [left, right] = [cell, cell - IVec2::AXES[1 - axis]]
            .map(|cell| self.origin + (cell.as_dvec2() + 0.5) * self.pitch);
        let kite = [from.xz(), left, to.xz(), right];
        let Some(field) = land.around(bounds(&kite), SPOT_RADIUS) else { return Ok(None) };
        let bed = width / 2.0 + settings.pavement + land.cell_size;
        let is_open = |point: DVec2| {
            let margin = bed.min(WEDGE * point.distance(from.xz()).min(point.distance(to.xz())));
            convex_contains(&kite, point)
                && sides(&kite).all(|(start, end)| distance_to_segment(point, start, end) > margin)
                && !settings.keeps_out(point, width)
        };
        let [start, goal] = [from, to].map(|end| End::at(end.xz(), Some(end.y)));
        Router { land: &field, settings, width, is_wanted: false, is_open: &is_open }.route(
            start,
            &[],
            &[goal],
            job,
        )
    }

    /// A road along a path between two heights, and what it costs.
    fn road(
        path: Vec<DVec2>,
        ends: [f64; 2],
        width: f64,
        land: &Heightfield,
        settings: &RoadSettings,
    ) -> Option<(f64, Course)> {
        let is_open = |point: &DVec2| {
            let [min, max] = land.corners();
            point.cmpgt(min + width / 2.0).all()
                && point.cmplt(max - width / 2.0).all()
                && !settings.keeps_out(*point, width)
        };
        let mut profile = path
            .iter()
            .all(is_open)
            .then(|| Profile::new(&path, width, landing_grade_share(width), land, settings))?;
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
        Some((last as f64 + earthwork + climbing, Course { points, bridges: profile.spans }))
    }
}

/// A curve that leaves both ends straight for the other, and bows or twists between.
fn curve(from: DVec2, to: DVec2, [bow, twist]: [f64; 2]) -> Vec<DVec2> {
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
