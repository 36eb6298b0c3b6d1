//! Measures a finished city afresh, as a player would meet it.

mod findings;

use glam::{DVec2, Vec3Swizzles};
use petgraph::unionfind::UnionFind;

pub(crate) use self::findings::Findings;
use self::findings::{
    BROKEN_BLOCK, BURIED, CROSSING, Cases, DEAD_ENDS, DISCONNECTED, EARTHWORK, Fault, HANGING,
    LOT_ON_ROAD, LOT_UNSERVED, LOTS_OVERLAP, Maker, PINCHED, TOO_STEEP, UNDER_WATER, Whole,
};
use super::Plan;
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, crossing, distance_to_segment, separation, sides};
use crate::placement::LotSettings;
use crate::roads::{Block, DrawnRoad, RoadSettings, Roads};
use crate::terrain::Heightfield;
use crate::{Job, JobError, Problem};

/// The cosine of 25°.
const PINCH_COSINE: f64 = 0.9063;

/// A drawn road's banks reach about this many metres past its kerb, and what they disturb is its doing.
const DRAWN_ROAD_REACH: f64 = 15.0;

/// A drawn road may be moved by this many metres to meet another.
const DRAWN_ROAD_DRIFT: f64 = 7.0;

impl Plan {
    pub(crate) fn problems(
        &self,
        land: &Heightfield,
        carved: &Heightfield,
        rules: &RoadSettings,
        lots: &LotSettings,
        job: Job,
    ) -> Result<Vec<Problem>, JobError> {
        let mut problems = Vec::from_iter(land.gap_warning());
        problems.extend(rules.drawn.iter().filter_map(|road| self.warn_if_left_out(road)));
        if self.lots().is_empty() {
            problems.push(Problem::new("empty", "the land has room for no building".into()));
            return Ok(problems);
        }
        let mut inspector = Inspector::new(self, rules, lots);
        inspector.inspect_parts(self.roads(), land, carved, job)?;
        inspector.inspect_dead_ends();
        inspector.inspect_connections();
        problems.extend(inspector.findings.problems());
        job.reached(1, 1).map(|()| problems)
    }

    fn warn_if_left_out(&self, road: &DrawnRoad) -> Option<Problem> {
        let is_on_a_road = |point: DVec2| {
            let nearest = self.nearest_road_point(point.into());
            nearest.is_some_and(|nearest| nearest.xz().distance(point) < DRAWN_ROAD_DRIFT)
        };
        let place =
            road.points.iter().copied().map(DVec2::from).find(|&point| !is_on_a_road(point))?;
        let message = "a drawn road is too small to pave here, and is left out";
        Some(Problem::new("drawn_road_left_out", message.into()).near(place).into_warning())
    }

    /// Measures a tile's part of a world, with the roads `around` it. Where its roads lead is not known.
    pub(crate) fn findings_in_tile(
        &self,
        around: &Roads,
        land: &Heightfield,
        carved: &Heightfield,
        rules: &RoadSettings,
        lots: &LotSettings,
        job: Job,
    ) -> Result<Findings, JobError> {
        let mut inspector = Inspector::new(self, rules, lots);
        inspector.inspect_parts(around, land, carved, job).map(|()| inspector.findings)
    }
}

struct Inspector<'a> {
    plan: &'a Plan,
    rules: &'a RoadSettings,
    lots: &'a LotSettings,
    drawn_edges: Grid<usize>,
    findings: Findings,
}

impl<'a> Inspector<'a> {
    fn new(plan: &'a Plan, rules: &'a RoadSettings, lots: &'a LotSettings) -> Self {
        let roads = plan.roads();
        let mut drawn_edges = Grid::new(roads.bounds(), 64.0);
        for (index, _) in roads.edges().iter().enumerate().filter(|(_, edge)| edge.drawn) {
            drawn_edges.insert(roads.outline(index), index);
        }
        Self { plan, rules, lots, drawn_edges, findings: Findings::default() }
    }

    fn note(&mut self, fault: Fault, cases: Cases) {
        let roads = self.plan.roads();
        let is_beside = |edge: usize| {
            let [from, to] = roads.outline(edge);
            let from_kerb =
                distance_to_segment(cases.place, from, to) - roads.edges()[edge].width / 2.0;
            from_kerb < DRAWN_ROAD_REACH
        };
        // The widest road is 40 m.
        let is_drawn =
            self.drawn_edges.near([cases.place; 2], DRAWN_ROAD_REACH + 20.0).any(is_beside);
        self.findings.note(fault, if is_drawn { Maker::User } else { Maker::Generator }, cases);
    }

    fn inspect_parts(
        &mut self,
        around: &Roads,
        land: &Heightfield,
        carved: &Heightfield,
        job: Job,
    ) -> Result<(), JobError> {
        job.part(0.0, 0.6, |job| self.inspect_surface(land, carved, job))?;
        self.inspect_lots(around);
        job.reached(4, 5)?;
        self.inspect_edges();
        self.inspect_junctions();
        for place in self.plan.blocks().iter().filter_map(break_in) {
            self.note(BROKEN_BLOCK, Cases::one(place));
        }
        Ok(())
    }

    /// Looks at the road on the ground every metre, along its middle and near both kerbs.
    fn inspect_surface(
        &mut self,
        land: &Heightfield,
        carved: &Heightfield,
        job: Job,
    ) -> Result<(), JobError> {
        let roads = self.plan.roads();
        let deepest = self.rules.rationalize.max_earthwork + 1.0;
        for (index, edge) in roads.edges().iter().enumerate().filter(|(_, edge)| !edge.bridge) {
            job.passing(index, roads.edges().len())?;
            let [from, to] = roads.ends(2 * index);
            let steps = roads.length(index).ceil();
            let aside = roads.heading(2 * index).perp() * edge.width;
            self.findings.measure(Whole::Surface, 3.0 * steps);
            for step in 0..steps as u32 {
                let middle = from.lerp(to, (f64::from(step) + 0.5) / steps);
                for place in [-0.45, 0.0, 0.45].map(|across| middle.xz() + aside * across) {
                    let above = middle.y - carved.height_near(place);
                    let moved = (middle.y - land.height_near(place)).abs();
                    let excesses = [
                        (UNDER_WATER, self.rules.water() - middle.y),
                        (BURIED, -above - 0.001),
                        (HANGING, above - 1.0),
                        (EARTHWORK, moved - deepest),
                    ];
                    for (fault, badness) in excesses.into_iter().filter(|each| each.1 > 0.0) {
                        self.note(fault, Cases { badness, ..Cases::one(place) });
                    }
                }
            }
        }
        Ok(())
    }

    fn inspect_edges(&mut self) {
        let roads = self.plan.roads();
        let grid = roads.edge_grid();
        for (index, edge) in roads.edges().iter().enumerate() {
            let [from, to] = roads.ends(2 * index);
            let middle = from.midpoint(to).xz();
            let grade = (from.y - to.y).abs() / roads.length(index);
            if grade > self.rules.rationalize.max_grade + 0.001 {
                self.note(TOO_STEEP, Cases { badness: grade, ..Cases::one(middle) });
            }
            let crosses = |other: usize| {
                let ends = [roads.edges()[other].a, roads.edges()[other].b];
                let is_joined = ends.contains(&edge.a) || ends.contains(&edge.b);
                other > index
                    && !is_joined
                    && crossing(roads.outline(index), roads.outline(other)).is_some()
            };
            if grid.near(roads.outline(index), 0.0).any(|other| crosses(other as usize)) {
                self.note(CROSSING, Cases::one(middle));
            }
        }
    }

    fn inspect_junctions(&mut self) {
        let roads = self.plan.roads();
        let is_narrow = |(first, second): (usize, usize)| {
            first != second && roads.heading(first).dot(roads.heading(second)) > PINCH_COSINE
        };
        for (node, point) in roads.nodes().iter().enumerate() {
            if sides(roads.fan(node)).any(is_narrow) {
                self.note(PINCHED, Cases::one(point.xz()));
            }
        }
    }

    fn inspect_dead_ends(&mut self) {
        let roads = self.plan.roads();
        for (node, point) in roads.nodes().iter().enumerate() {
            match roads.fan(node).len() {
                1 => self.note(DEAD_ENDS, Cases::one(point.xz())),
                3.. => self.findings.measure(Whole::Junctions, 1.0),
                _ => {}
            }
        }
    }

    /// A network apart from the largest is the user's doing if it grew round a drawn road.
    fn inspect_connections(&mut self) {
        let roads = self.plan.roads();
        let mut networks = UnionFind::new(roads.nodes().len());
        roads.edges().iter().for_each(|edge| _ = networks.union(edge.a, edge.b));
        let mut lengths = vec![0.0; roads.nodes().len()];
        let mut makers = vec![Maker::Generator; roads.nodes().len()];
        for (index, edge) in roads.edges().iter().enumerate() {
            let network = networks.find_mut(edge.a);
            lengths[network] += roads.length(index);
            if edge.drawn {
                makers[network] = Maker::User;
            }
        }
        self.findings.measure(Whole::Length, lengths.iter().sum());
        let largest = (0..lengths.len()).max_by(|&a, &b| lengths[a].total_cmp(&lengths[b]));
        for (network, &length) in lengths.iter().enumerate() {
            if let Some(largest) = largest.filter(|&largest| largest != network && length > 0.0) {
                let cases =
                    Cases { amount: length, place: roads.nodes()[network].xz(), badness: length };
                self.findings.note(DISCONNECTED, makers[network].max(makers[largest]), cases);
            }
        }
    }

    fn inspect_lots(&mut self, roads: &Roads) {
        // A building further than this from every kerb has no road.
        let reach = self.lots.front_setback.max(self.rules.mesh.pavement_width) + 6.0;
        let edges = roads.edge_grid();
        let mut earlier = Grid::new(roads.bounds(), 24.0);
        for lot in self.plan.lots() {
            let corners = lot.corners();
            let frame = lot.frame();
            let from_kerb = |edge: u32| {
                let [from, to] = roads.outline(edge as usize);
                let gaps = corners
                    .iter()
                    .map(|&corner| distance_to_segment(corner, from, to))
                    .chain([from, to].map(|end| frame.distance_to(end)));
                gaps.fold(if frame.is_near([from, to], 0.0) { 0.0 } else { f64::MAX }, f64::min)
                    - roads.edges()[edge as usize].width / 2.0
            };
            let nearest =
                edges.near(bounds(&corners), reach + 20.0).map(from_kerb).fold(f64::MAX, f64::min);
            let overlaps = earlier
                .near(bounds(&corners), 0.0)
                .any(|other: [DVec2; 4]| separation(&corners, &other) < -0.01);
            let faults = [
                (LOTS_OVERLAP, overlaps),
                (LOT_ON_ROAD, nearest < 0.0),
                (LOT_UNSERVED, nearest > reach),
            ];
            for (fault, _) in faults.into_iter().filter(|each| each.1) {
                self.note(fault, Cases::one(frame.centre));
            }
            earlier.insert(bounds(&corners), corners);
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
