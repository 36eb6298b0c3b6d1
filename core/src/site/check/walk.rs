//! Where a person can walk: a grid of columns, each holding the ground and the solids above it.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use crate::geometry::plane::{at_height, bounds, separation};
use crate::placement::Part;
use crate::site::{Prop, Site};
use crate::{Job, JobError};

// The walker, in metres.
const HEIGHT: f64 = 1.8;
const RADIUS: f64 = 0.3;
const STEP: f64 = 0.45;
/// The tangent of 40°.
const MAX_SLOPE: f64 = 0.84;
const WADING_DEPTH: f64 = 0.6;
/// Standing this near a building is reaching it.
const REACH: f64 = 1.2;

/// Under twice the radius, so that no wall falls between two columns.
const CELL: f64 = 0.5;

const NONE: u32 = u32::MAX;

/// A stretch of a column that is solid.
#[derive(Clone, Copy)]
struct Span {
    low: f32,
    high: f32,
    /// The next in its column.
    next: u32,
    reached: bool,
}

#[derive(Clone, Copy)]
struct Column {
    ground: f32,
    first_span: u32,
    steep: bool,
    reached: bool,
}

/// A column's ground if `span` is `NONE`, and otherwise that span's top.
#[derive(Clone, Copy)]
struct Footing {
    column: usize,
    span: u32,
    y: f64,
}

pub(super) struct Walk<'a> {
    site: &'a Site,
    origin: DVec2,
    width: usize,
    columns: Vec<Column>,
    spans: Vec<Span>,
    has_spawn: bool,
}

/// A solid, widened by a person's radius.
struct Obstacle {
    to_local: DAffine3,
    half: DVec3,
    round: bool,
    bounds: [DVec2; 2],
}

impl Obstacle {
    fn new(prop: &Prop, part: &Part, widening: f64) -> Self {
        let half = part.size / 2.0 + DVec3::new(widening, 0.0, widening);
        let middle = part.position + part.rotation * DVec3::Y * half.y;
        let frame = prop.frame() * DAffine3::from_rotation_translation(part.rotation, middle);
        let centre = frame.translation.xz();
        let reach = (frame.matrix3.abs() * half).xz();
        Self {
            to_local: frame.inverse(),
            half,
            round: part.solid.is_round(),
            bounds: [centre - reach, centre + reach],
        }
    }

    /// The heights between which an upright line is inside it.
    fn pierced_at(&self, point: DVec2) -> Option<[f64; 2]> {
        let start = self.to_local.transform_point3(at_height(point, 0.0));
        let up = self.to_local.matrix3.y_axis;
        let mut low = f64::MIN;
        let mut high = f64::MAX;
        for axis in 0..3 {
            if up[axis].abs() > 1e-9 {
                let [a, b] =
                    [-1.0, 1.0].map(|side| (side * self.half[axis] - start[axis]) / up[axis]);
                (low, high) = (low.max(a.min(b)), high.min(a.max(b)));
            } else if start[axis].abs() > self.half[axis] {
                return None;
            }
        }
        let in_outline =
            !self.round || ((start + up * low) / self.half).xz().length_squared() <= 1.0;
        (low < high && in_outline).then_some([low, high])
    }
}

/// The ground, or the lowest way over it where a person has room and is out of the water.
pub(in crate::site) fn spawn_height(site: &Site, point: DVec2) -> f64 {
    let ways = site
        .props
        .iter()
        .filter(|prop| prop.way && prop.position.xz().distance(point) < prop.size.length());
    let solids = ways
        .flat_map(|prop| prop.parts().into_iter().map(move |part| Obstacle::new(prop, &part, 0.0)));
    let mut spans: Vec<_> = solids.filter_map(|solid| solid.pierced_at(point)).collect();
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.iter().fold(site.terrain.height_near(point), |y, &[low, high]| {
        if low < y + HEIGHT || too_deep(site, y) { y.max(high) } else { y }
    })
}

fn too_deep(site: &Site, y: f64) -> bool {
    site.water_level.is_some_and(|level| y < level - WADING_DEPTH)
}

impl<'a> Walk<'a> {
    /// Lays out the grid, and marks all that can be walked to from the spawn.
    pub(super) fn over(site: &'a Site, job: Job) -> Result<Self, JobError> {
        let [min, max] = site.terrain.corners();
        let [width, depth] = ((max - min) / CELL).to_array().map(|cells| (cells as usize).max(1));
        let origin = min + CELL / 2.0;
        let columns = Vec::with_capacity(width * depth);
        let mut walk = Self { site, origin, width, columns, spans: Vec::new(), has_spawn: false };
        for row in 0..depth {
            (0..width).for_each(|_| walk.add_column());
            job.part(0.0, 0.4, |job| job.reached(row, depth))?;
        }
        for (index, prop) in site.props.iter().enumerate() {
            walk.add_prop(prop);
            job.part(0.4, 0.5, |job| job.passing(index, site.props.len()))?;
        }
        if let Some(start) = walk.spawn() {
            walk.has_spawn = true;
            job.part(0.5, 1.0, |job| walk.spread_from(start, job))?;
        }
        Ok(walk)
    }

    /// Whether a person can stand at the spawn.
    pub(super) fn has_spawn(&self) -> bool {
        self.has_spawn
    }

    fn add_column(&mut self) {
        let (ground, slope) = self.site.terrain.plane_near(self.middle(self.columns.len()));
        self.columns.push(Column {
            ground: ground as f32,
            first_span: NONE,
            steep: slope.length_squared() > MAX_SLOPE * MAX_SLOPE,
            reached: false,
        });
    }

    fn add_prop(&mut self, prop: &Prop) {
        for obstacle in prop.parts().iter().map(|part| Obstacle::new(prop, part, RADIUS)) {
            for column in self.columns_in(obstacle.bounds) {
                if let Some(heights) = obstacle.pierced_at(self.middle(column)) {
                    self.fill(column, heights.map(|y| y as f32));
                }
            }
        }
    }

    fn spawn(&self) -> Option<Footing> {
        let spawn = self.site.spawn;
        self.site.terrain.height(spawn.x, spawn.z)?;
        let column = self.columns_in([spawn.xz() - CELL / 2.0, spawn.xz() + CELL / 2.0]).next()?;
        self.step_to(column, spawn.y)
    }

    fn spread_from(&mut self, start: Footing, job: Job) -> Result<(), JobError> {
        self.mark(start);
        let mut frontier = vec![start];
        let mut visited = 0;
        while let Some(Footing { column, y, .. }) = frontier.pop() {
            job.passing(visited, self.columns.len() + self.spans.len())?;
            visited += 1;
            let across = column % self.width;
            let beside = [
                column.checked_sub(self.width),
                Some(column + self.width).filter(|&next| next < self.columns.len()),
                (across > 0).then(|| column - 1),
                (across + 1 < self.width).then_some(column + 1),
            ];
            for next in beside.into_iter().flatten() {
                frontier.extend(self.step_to(next, y).filter(|&footing| self.mark(footing)));
            }
        }
        Ok(())
    }

    pub(super) fn reaches(&self, prop: &Prop) -> bool {
        let outline = prop.footprint();
        let [base, top] = prop.heights();
        let [min, max] = bounds(&outline);
        self.columns_in([min - REACH, max + REACH]).any(|at| {
            let column = self.columns[at];
            let tops =
                self.spans_of(at).filter(|(_, span)| span.reached).map(|(_, span)| span.high);
            let mut reached = tops.chain(column.reached.then_some(column.ground));
            reached.any(|y| (base - HEIGHT..top).contains(&y.into()))
                && separation(&outline, &[self.middle(at)]) <= REACH
        })
    }

    /// The share of straight walks, a quarter of the site long, that a prop or a bank stops.
    pub(super) fn enclosure(&self) -> f64 {
        let width = self.width;
        let depth = self.columns.len() / self.width;
        let stride = width.min(depth) / 4;
        let rows = (0..depth).step_by(4).map(|row| (row * width..(row + 1) * width).step_by(1));
        let files = (0..width).step_by(4).map(|first| (first..self.columns.len()).step_by(width));
        let mut walks = 0;
        let mut stopped = 0;
        for line in rows.chain(files) {
            let mut last_barrier = None;
            for (along, at) in line.enumerate() {
                let ground = self.columns[at].ground.into();
                if too_deep(self.site, ground) {
                    continue;
                }
                if self.step_to(at, ground).is_none() {
                    last_barrier = Some(along);
                } else if along >= stride {
                    walks += 1;
                    stopped +=
                        u32::from(last_barrier.is_some_and(|barrier| along - barrier <= stride));
                }
            }
        }
        f64::from(stopped) / f64::from(walks.max(1))
    }

    /// Where a person at height `y` would stand in a column. A drop that cannot be climbed back is
    /// no way.
    fn step_to(&self, column: usize, y: f64) -> Option<Footing> {
        let mut footing = Footing { column, span: NONE, y: self.columns[column].ground.into() };
        for (index, span) in self.spans_of(column) {
            if (footing.y..=y + STEP).contains(&span.high.into()) {
                footing = Footing { column, span: index, y: span.high.into() };
            }
        }
        let in_the_way = |span: Span| {
            f64::from(span.high) > footing.y && f64::from(span.low) < footing.y + HEIGHT
        };
        let too_steep = footing.span == NONE && self.columns[column].steep;
        let walkable = (footing.y - y).abs() <= STEP
            && !too_steep
            && !too_deep(self.site, footing.y)
            && !self.spans_of(column).any(|(_, span)| in_the_way(span));
        walkable.then_some(footing)
    }

    /// Whether this is the first time.
    fn mark(&mut self, footing: Footing) -> bool {
        let reached = match self.spans.get_mut(footing.span as usize) {
            Some(span) => &mut span.reached,
            None => &mut self.columns[footing.column].reached,
        };
        !std::mem::replace(reached, true)
    }

    /// Solids that meet share a span, so that memory does not grow with a heap of them.
    fn fill(&mut self, column: usize, [low, high]: [f32; 2]) {
        let met = self
            .spans_of(column)
            .find(|(_, span)| span.low <= high + 0.01 && low <= span.high + 0.01);
        if let Some((index, span)) = met {
            self.spans[index as usize] =
                Span { low: span.low.min(low), high: span.high.max(high), ..span };
        } else {
            let next =
                std::mem::replace(&mut self.columns[column].first_span, self.spans.len() as u32);
            self.spans.push(Span { low, high, next, reached: false });
        }
    }

    fn spans_of(&self, column: usize) -> impl Iterator<Item = (u32, Span)> {
        let span = |index: u32| self.spans.get(index as usize).map(|&span| (index, span));
        std::iter::successors(span(self.columns[column].first_span), move |(_, last)| {
            span(last.next)
        })
    }

    fn middle(&self, column: usize) -> DVec2 {
        self.origin + CELL * DVec2::new((column % self.width) as f64, (column / self.width) as f64)
    }

    /// Those whose middles lie in a box.
    fn columns_in(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let first = ((min - self.origin) / CELL).ceil();
        let end = (max - self.origin) / CELL + 1.0;
        let width = self.width;
        let across = first.x as usize..(end.x as usize).min(self.width);
        let rows = first.y as usize..(end.y as usize).min(self.columns.len() / width);
        rows.flat_map(move |row| across.clone().map(move |column| row * width + column))
    }
}
