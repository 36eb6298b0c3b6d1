//! Measures a finished city afresh, as a player would meet it.

mod findings;

use glam::{DVec2, Vec3Swizzles};

pub(crate) use self::findings::Findings;
use self::findings::{
    BROKEN_BLOCK, BURIED, CROSSING, Cases, DEAD_ENDS, DISCONNECTED, EARTHWORK, Fault, HANGING,
    LOT_ON_ROAD, LOT_UNSERVED, LOTS_OVERLAP, Maker, PINCHED, TOO_STEEP, UNDER_WATER, Whole,
};
use super::Plan;
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, crossing, distance_to_segment, separation, sides};
use crate::placement::LotSettings;
use crate::roads::{Block, Disc, DrawnRoad, MAX_WIDTH, RoadSettings, Roads};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// In metres.
const NARROWEST_TOWN: f64 = 200.0;

/// The cosine of 25°.
const PINCH_COSINE: f64 = 0.9063;

// In metres.
/// A drawn road's banks reach about this far past its kerb, and what they disturb is its doing.
const DRAWN_ROAD_REACH: f64 = 15.0;
/// Likewise round a disc that was cleared or a street that was edited.
const CHANGE_REACH: f64 = 120.0;
/// A drawn road may be moved this far to meet another.
const DRAWN_ROAD_DRIFT: f64 = 7.0;
/// A building this much further from every kerb than its setback has no road.
const UNSERVED_BEYOND: f64 = 6.0;

/// What a plan is held to, and what its designer asked for.
pub(crate) struct Standards<'a> {
    pub roads: &'a RoadSettings,
    pub lots: &'a LotSettings,
    pub drawn: &'a [DrawnRoad],
    pub places: &'a [Disc],
    /// Where the designer has cleared or edited streets.
    pub changed: Vec<Disc>,
}

impl Plan {
    pub(crate) fn problems(
        &self,
        land: &Heightfield,
        carved: &Heightfield,
        standards: &Standards,
        job: Job,
    ) -> Result<Vec<Problem>, JobError> {
        let mut problems = Vec::from_iter(land.gap_warning());
        problems.extend(standards.drawn.iter().filter_map(|road| self.warn_if_left_out(road)));
        let is_rural =
            self.roads().edges().iter().any(|edge| standards.roads.design.is_rural(edge));
        let wants_buildings = !is_rural || standards.places.iter().any(|place| place.radius > 0.0);
        if self.lots().is_empty() && wants_buildings {
            problems.push(Problem::new("empty", "the land has room for no building: it is too steep or wet, or too small for these spacings".into()));
            return Ok(problems);
        }
        problems.extend(standards.places.iter().filter_map(|place| self.warn_if_empty(place)));
        let inspector = Inspector::new(self, standards);
        let mut findings = inspector.inspect_parts(self.roads(), land, carved, job)?;
        // A village's lanes end where its last house stands, and a narrow map holds only a village.
        let [min, max] = land.corners();
        if !is_rural && standards.places.is_empty() && (max - min).min_element() >= NARROWEST_TOWN {
            inspector.inspect_dead_ends(&mut findings);
        }
        inspector.inspect_connections(&mut findings);
        problems.extend(findings.problems());
        job.reached(1, 1).map(|()| problems)
    }

    fn warn_if_left_out(&self, road: &DrawnRoad) -> Option<Problem> {
        let is_on_a_road = |point: DVec2| {
            let nearest = self.nearest_road_point(point.into());
            nearest.is_some_and(|nearest| nearest.xz().distance(point) < DRAWN_ROAD_DRIFT)
        };
        let place = road
            .points
            .iter()
            .copied()
            .map(DVec2::from)
            .find(|&point| !road.routed && !is_on_a_road(point))?;
        let message = "a drawn road is too small to pave here, and is left out";
        Some(Problem::new("drawn_road_left_out", message.into()).near(place).into_warning())
    }

    fn warn_if_empty(&self, place: &Disc) -> Option<Problem> {
        let is_empty = place.radius > 0.0
            && self.lots().iter().all(|lot| place.distance_to(lot.frame().centre) > 0.0);
        let problem = || Problem::new("place_empty", "a place has room for no building".into());
        is_empty.then(|| problem().near(place.centre.into()).into_warning())
    }

    /// Measures a tile's part of a world, with the roads `around` it. Where its roads lead is not known.
    pub(crate) fn findings_in_tile(
        &self,
        around: &Roads,
        land: &Heightfield,
        carved: &Heightfield,
        standards: &Standards,
        job: Job,
    ) -> Result<Findings, JobError> {
        Inspector::new(self, standards).inspect_parts(around, land, carved, job)
    }
}

struct Inspector<'a> {
    plan: &'a Plan,
    standards: &'a Standards<'a>,
    drawn_edges: Grid<usize>,
}

impl<'a> Inspector<'a> {
    fn new(plan: &'a Plan, standards: &'a Standards<'a>) -> Self {
        let roads = plan.roads();
        let mut drawn_edges = Grid::new(roads.bounds(), 64.0);
        for (index, _) in roads.edges().iter().enumerate().filter(|(_, edge)| edge.drawn) {
            drawn_edges.insert(roads.outline(index), index);
        }
        Self { plan, standards, drawn_edges }
    }

    fn maker_at(&self, place: DVec2) -> Maker {
        let roads = self.plan.roads();
        let is_beside = |edge: usize| {
            let [from, to] = roads.outline(edge);
            distance_to_segment(place, from, to) - roads.edges()[edge].width / 2.0
                < DRAWN_ROAD_REACH
        };
        let is_drawn =
            self.drawn_edges.near([place; 2], DRAWN_ROAD_REACH + MAX_WIDTH / 2.0).any(is_beside);
        let is_changed =
            self.standards.changed.iter().any(|disc| disc.distance_to(place) < CHANGE_REACH);
        if is_drawn || is_changed { Maker::User } else { Maker::Generator }
    }

    fn note(&self, findings: &mut Findings, fault: Fault, cases: Cases) {
        findings.note(fault, self.maker_at(cases.place), cases);
    }

    /// Looks at each of `count` things, on all the threads.
    fn inspect_each(
        &self,
        count: usize,
        job: Job,
        inspect: impl Fn(&mut Findings, usize) + Sync,
    ) -> Result<Findings, JobError> {
        let runs = self.standards.roads.threads.map_runs(count, |run| {
            let mut findings = Findings::default();
            for index in run {
                job.quiet().passing(index, count)?;
                inspect(&mut findings, index);
            }
            Ok::<_, JobError>(findings)
        });
        job.reached(1, 1)?;
        runs.into_iter().try_fold(Findings::default(), |all, run| Ok(all.with(run?)))
    }

    fn inspect_parts(
        &self,
        around: &Roads,
        land: &Heightfield,
        carved: &Heightfield,
        job: Job,
    ) -> Result<Findings, JobError> {
        let roads = self.plan.roads();
        let lots = self.plan.lots();
        let edges = roads.edge_grid();
        let of_edges = job.part(0.0, 0.6, |job| {
            self.inspect_each(roads.edges().len(), job, |findings, edge| {
                self.inspect_surface(findings, edge, land, carved);
                self.inspect_edge(findings, edge, &edges);
            })
        })?;
        let edges = around.edge_grid();
        let mut lot_grid = Grid::new(around.bounds(), 24.0);
        lots.iter()
            .enumerate()
            .for_each(|(index, lot)| lot_grid.insert(bounds(&lot.corners()), index));
        let inspect_lot = |findings: &mut Findings, lot| {
            self.inspect_lot(findings, lot, around, &edges, &lot_grid)
        };
        let mut findings = of_edges
            .with(job.part(0.6, 0.9, |job| self.inspect_each(lots.len(), job, inspect_lot))?);
        self.inspect_junctions(&mut findings);
        for place in self.plan.blocks().iter().filter_map(break_in) {
            self.note(&mut findings, BROKEN_BLOCK, Cases::one(place));
        }
        Ok(findings)
    }

    /// Looks at a road on the ground every metre, along its middle and near both kerbs.
    fn inspect_surface(
        &self,
        findings: &mut Findings,
        index: usize,
        land: &Heightfield,
        carved: &Heightfield,
    ) {
        let roads = self.plan.roads();
        let rules = self.standards.roads;
        let edge = &roads.edges()[index];
        let [from, to] = roads.ends(2 * index);
        let steps = if edge.bridge { 0.0 } else { roads.length(index).ceil() };
        let aside = roads.heading(2 * index).perp() * edge.width;
        findings.measure(Whole::Surface, 3.0 * steps);
        for step in 0..steps as u32 {
            let middle = from.lerp(to, (f64::from(step) + 0.5) / steps);
            for place in [-0.45, 0.0, 0.45].map(|across| middle.xz() + aside * across) {
                let above = middle.y - carved.height_near(place);
                let moved = (middle.y - land.height_near(place)).abs();
                let excesses = [
                    (UNDER_WATER, rules.water() - middle.y),
                    (BURIED, -above - 0.001),
                    (HANGING, above - 1.0),
                    (EARTHWORK, moved - rules.rationalize.max_earthwork - 1.0),
                ];
                for (fault, badness) in excesses.into_iter().filter(|each| each.1 > 0.0) {
                    self.note(findings, fault, Cases { badness, ..Cases::one(place) });
                }
            }
        }
    }

    fn inspect_edge(&self, findings: &mut Findings, index: usize, grid: &Grid<u32>) {
        let roads = self.plan.roads();
        let edge = &roads.edges()[index];
        let [from, to] = roads.ends(2 * index);
        let middle = from.midpoint(to).xz();
        let grade = (from.y - to.y).abs() / roads.length(index);
        if grade > self.standards.roads.rationalize.max_grade + 0.001 {
            self.note(findings, TOO_STEEP, Cases { badness: grade, ..Cases::one(middle) });
        }
        let crosses = |other: usize| {
            let ends = [roads.edges()[other].a, roads.edges()[other].b];
            let is_joined = ends.contains(&edge.a) || ends.contains(&edge.b);
            other > index
                && !is_joined
                && crossing(roads.outline(index), roads.outline(other)).is_some()
        };
        if grid.near(roads.outline(index), 0.0).any(|other| crosses(other as usize)) {
            self.note(findings, CROSSING, Cases::one(middle));
        }
    }

    fn inspect_junctions(&self, findings: &mut Findings) {
        let roads = self.plan.roads();
        let is_narrow = |(first, second): (usize, usize)| {
            first != second && roads.heading(first).dot(roads.heading(second)) > PINCH_COSINE
        };
        for (node, point) in roads.nodes().iter().enumerate() {
            if sides(roads.fan(node)).any(is_narrow) {
                self.note(findings, PINCHED, Cases::one(point.xz()));
            }
        }
    }

    fn inspect_dead_ends(&self, findings: &mut Findings) {
        let roads = self.plan.roads();
        for (node, point) in roads.nodes().iter().enumerate() {
            match roads.fan(node).len() {
                1 => self.note(findings, DEAD_ENDS, Cases::one(point.xz())),
                3.. => findings.measure(Whole::Junctions, 1.0),
                _ => {}
            }
        }
    }

    /// A network apart from the largest is the designer's doing if they drew, placed or cut it.
    fn inspect_connections(&self, findings: &mut Findings) {
        let roads = self.plan.roads();
        let networks = roads.networks();
        let mut lengths = vec![0.0; roads.nodes().len()];
        roads
            .edges()
            .iter()
            .enumerate()
            .for_each(|(index, edge)| lengths[networks[edge.a]] += roads.length(index));
        findings.measure(Whole::Length, lengths.iter().sum());
        let Some(largest) = (0..lengths.len()).max_by(|&a, &b| lengths[a].total_cmp(&lengths[b]))
        else {
            return;
        };
        let mut makers = vec![Maker::Generator; roads.nodes().len()];
        for (node, point) in
            roads.nodes().iter().enumerate().filter(|&(node, _)| networks[node] != largest)
        {
            let is_placed = self
                .standards
                .places
                .iter()
                .any(|place| place.distance_to(point.xz()) < DRAWN_ROAD_REACH);
            let maker = if is_placed { Maker::User } else { self.maker_at(point.xz()) };
            makers[networks[node]] = makers[networks[node]].max(maker);
        }
        let is_drawn = roads.edges().iter().any(|edge| edge.drawn && networks[edge.a] == largest);
        for (network, &length) in lengths
            .iter()
            .enumerate()
            .filter(|&(network, &length)| network != largest && length > 0.0)
        {
            let cases =
                Cases { amount: length, place: roads.nodes()[network].xz(), badness: length };
            findings.note(
                DISCONNECTED,
                if is_drawn { Maker::User } else { makers[network] },
                cases,
            );
        }
    }

    fn inspect_lot(
        &self,
        findings: &mut Findings,
        index: usize,
        roads: &Roads,
        edges: &Grid<u32>,
        lots: &Grid<usize>,
    ) {
        let reach =
            self.standards.lots.front_setback.max(self.standards.roads.pavement) + UNSERVED_BEYOND;
        let lot = &self.plan.lots()[index];
        let corners = lot.corners();
        let frame = lot.frame();
        let from_kerb = |edge: u32| {
            let [from, to] = roads.outline(edge as usize);
            let gaps = corners.iter().map(|&corner| distance_to_segment(corner, from, to));
            let gap =
                gaps.chain([from, to].map(|end| frame.distance_to(end))).fold(f64::MAX, f64::min);
            (if frame.is_near([from, to], 0.0) { 0.0 } else { gap })
                - roads.edges()[edge as usize].width / 2.0
        };
        let nearest = edges
            .near(bounds(&corners), reach + roads.widest() / 2.0)
            .map(from_kerb)
            .fold(f64::MAX, f64::min);
        let overlaps = |other: usize| {
            other < index && separation(&corners, &self.plan.lots()[other].corners()) < -0.01
        };
        let faults = [
            (LOTS_OVERLAP, lots.near(bounds(&corners), 0.0).any(overlaps)),
            (LOT_ON_ROAD, nearest < 0.0),
            (LOT_UNSERVED, nearest > reach),
        ];
        for (fault, _) in faults.into_iter().filter(|each| each.1) {
            self.note(findings, fault, Cases::one(frame.centre));
        }
    }
}

/// Where a block's outline crosses itself, or a corner of it if it is a sliver.
fn break_in(block: &Block) -> Option<DVec2> {
    let corners: Vec<_> = block.outline.iter().copied().map(DVec2::from).collect();
    let mut earlier = Grid::new(bounds(&corners), 16.0);
    let crossed = sides(&corners).enumerate().find_map(|(at, (from, to))| {
        let beside = |other: usize| at - other == 1 || at - other == corners.len() - 1;
        let crosses = earlier
            .near([from, to], 0.0)
            .any(|(other, side)| !beside(other) && crossing([from, to], side).is_some());
        earlier.insert([from, to], (at, [from, to]));
        crosses.then_some(from)
    });
    let is_sliver = block.is_sliver();
    crossed.or(is_sliver.then(|| corners.first().copied().unwrap_or_default()))
}
