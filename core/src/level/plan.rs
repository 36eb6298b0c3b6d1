//! A city's roads, blocks and lots: `city.json`, and the questions that a game asks of them.

use std::sync::OnceLock;

use glam::{DVec2, DVec3, Vec3Swizzles};
use parking_lot::Mutex;
use petgraph::graph::{NodeIndex, UnGraph};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line, Rectangle};
use serde::{Deserialize, Serialize};

use crate::RecipeError;
use crate::error::check_range;
use crate::geometry::Id;
use crate::geometry::plane::{bounds, convex_contains};
use crate::placement::Lot;
use crate::recipe::Version;
use crate::roads::{
    Block, Design, Edge, RoadClass, Roads, Share, Street, Streets, Surroundings, Ways, WaysFile,
};
use crate::terrain::{check_coordinate, check_points};

/// A route takes a side street only if that saves more than this share.
const MINOR_COST: f64 = 1.3;

/// Roads, blocks and lots. Each kind of query builds its index when it is first asked.
#[derive(Debug, Default)]
pub struct Plan {
    roads: Roads,
    blocks: Vec<Block>,
    lots: Vec<Lot>,
    edge_tree: OnceLock<RTree<GeomWithData<Line<[f64; 2]>, usize>>>,
    lot_tree: OnceLock<RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>>,
    streets: OnceLock<Streets>,
    graph: OnceLock<UnGraph<(), f64>>,
    design: Design,
    ways: OnceLock<Ways>,
    /// What a tile's ways are made from, until they are made.
    surroundings: Mutex<Option<Surroundings>>,
}

#[derive(Deserialize, Serialize)]
struct File {
    version: Version,
    nodes: Vec<[f64; 3]>,
    edges: Vec<Edge>,
    blocks: Vec<Block>,
    lots: Vec<Lot>,
    #[serde(default)]
    design: Design,
}

/// The streets and ways follow from the rest, so they are written for other programs and never read.
#[derive(Serialize)]
struct WholeFile<'a> {
    #[serde(flatten)]
    file: File,
    streets: &'a [Street],
    #[serde(flatten)]
    ways: WaysFile<'a>,
}

impl Plan {
    /// Gathers what the stages made. Its lanes and footways are those of the default settings.
    pub fn new(roads: Roads, blocks: Vec<Block>, lots: Vec<Lot>) -> Self {
        Self { roads, blocks, lots, ..Self::default() }
    }

    pub(crate) fn with_design(self, design: Design) -> Self {
        Self { design, ..self }
    }

    pub(crate) fn within(self, surroundings: Surroundings) -> Self {
        Self { surroundings: Some(surroundings).into(), ..self }
    }

    /// Gives it the ways of a layout that is at hand, unless it has them.
    pub(crate) fn make_ways(&self, make: impl FnOnce() -> Ways) {
        self.ways.get_or_init(make);
    }

    /// Its lanes, footways and traffic lights.
    pub fn ways(&self) -> &Ways {
        self.ways.get_or_init(|| {
            if let Some(surroundings) = self.surroundings.lock().take() {
                return surroundings.ways(&self.design);
            }
            let doors = Vec::from_iter(self.lots.iter().map(Lot::door));
            Ways::of(&self.roads, &self.design, &doors, Share::ALL)
        })
    }

    /// Reads `city.json`. Keys that it does not know are ignored.
    pub fn from_json(bytes: &[u8]) -> Result<Self, RecipeError> {
        let File { nodes, edges, blocks, mut lots, design, .. } =
            crate::recipe::from_versioned_json(bytes)?;
        design.validate()?;
        edges.iter().try_for_each(|edge| design.check_has(edge.class))?;
        blocks.iter().try_for_each(|block| check_points(&block.outline))?;
        for lot in &mut lots {
            check_points(&lot.footprint).and(check_coordinate("y", lot.y))?;
            lot.entrance.into_iter().try_for_each(|at| check_coordinate("a lot's entrance", at))?;
            check_range("a lot's height", lot.height, 0.01..=100_000.0)?;
            if lot.id == Id::default() {
                lot.id = Id::at(lot.frame().centre);
            }
        }
        Ok(Self::new(
            Roads::new(nodes.into_iter().map(DVec3::from).collect(), edges)?,
            blocks,
            lots,
        )
        .with_design(design))
    }

    /// Writes `city.json`.
    pub fn to_json(&self) -> String {
        let file = WholeFile {
            file: self.file(),
            streets: &self.streets().streets,
            ways: WaysFile::of(self.ways()),
        };
        serde_json::to_string(&file).expect("its keys are strings") + "\n"
    }

    /// The same without the streets, lanes, footways and signals, which reading it makes again.
    pub fn to_short_json(&self) -> String {
        serde_json::to_string(&self.file()).expect("its keys are strings") + "\n"
    }

    fn file(&self) -> File {
        File {
            version: Version::default(),
            nodes: self.roads.nodes().iter().map(DVec3::to_array).collect(),
            edges: self.roads.edges().into(),
            blocks: self.blocks.clone(),
            lots: self.lots.clone(),
            design: self.design.clone(),
        }
    }

    /// The roads.
    pub fn roads(&self) -> &Roads {
        &self.roads
    }

    /// The roads as streets that run from junction to junction.
    pub fn streets(&self) -> &Streets {
        self.streets.get_or_init(|| Streets::of(&self.roads))
    }

    /// Builds the indices that queries need, which is better done on a worker than in a frame.
    pub fn prepare_queries(&self) {
        self.ways();
        self.nearest_on_road(DVec2::ZERO);
        self.lot_at([0.0; 2]);
    }

    /// The blocks.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The lots.
    pub fn lots(&self) -> &[Lot] {
        &self.lots
    }

    /// The nearest point on a road's middle line, or `None` if there is no road or the point is not
    /// finite.
    pub fn nearest_road_point(&self, [x, z]: [f64; 2]) -> Option<DVec3> {
        self.nearest_on_road(DVec2::new(x, z)).map(|(_, point)| point)
    }

    /// The index of the lot whose building covers a point.
    pub fn lot_at(&self, point: [f64; 2]) -> Option<usize> {
        let tree = self.lot_tree.get_or_init(|| {
            let entry = |(index, lot): (usize, &Lot)| {
                let [min, max] = bounds(&lot.corners());
                GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), index)
            };
            RTree::bulk_load(self.lots.iter().enumerate().map(entry).collect())
        });
        check_points(&[point]).ok()?;
        tree.locate_all_at_point(&point)
            .map(|entry| entry.data)
            .filter(|&index| convex_contains(&self.lots[index].corners(), point.into()))
            .min()
    }

    /// The index in [`streets`](Self::streets) of the street whose carriageway covers a point.
    pub fn street_at(&self, point: [f64; 2]) -> Option<usize> {
        let (edge, nearest) = self.nearest_on_road(point.into())?;
        let Edge { a, b, width, .. } = self.roads.edges()[edge];
        let has_edge = |street: &Street| {
            street.nodes.array_windows().any(|&ends| ends == [a, b] || ends == [b, a])
        };
        self.streets()
            .streets
            .iter()
            .position(has_edge)
            .filter(|_| nearest.xz().distance(point.into()) <= width / 2.0)
    }

    /// The way along the roads' middle lines between the road points nearest to two places, or `None`
    /// if no road joins them. It favours major roads.
    pub fn route(&self, from: [f64; 2], to: [f64; 2]) -> Option<Vec<DVec3>> {
        self.route_between(self.nearest_on_road(from.into())?, self.nearest_on_road(to.into())?)
    }

    /// Between two points, each given with the edge that it lies on.
    pub(crate) fn route_between(
        &self,
        (first, start): (usize, DVec3),
        (last, end): (usize, DVec3),
    ) -> Option<Vec<DVec3>> {
        let nodes = self.roads.nodes();
        let edges = self.roads.edges();
        let graph = self.graph.get_or_init(|| {
            let cost = |index: usize| {
                self.roads.length(index)
                    * if matches!(edges[index].class, RoadClass::Minor | RoadClass::Own(_)) {
                        MINOR_COST
                    } else {
                        1.0
                    }
            };
            UnGraph::from_edges(
                edges
                    .iter()
                    .enumerate()
                    .map(|(index, edge)| (edge.a as u32, edge.b as u32, cost(index))),
            )
        });
        let [source, goal] = [first, last].map(|edge| NodeIndex::new(edges[edge].a));
        let left = |node: NodeIndex| nodes[node.index()].xz().distance(nodes[goal.index()].xz());
        let (_, found) =
            petgraph::algo::astar(graph, source, |node| node == goal, |edge| *edge.weight(), left)?;
        // The search ran between one end of each edge, so it may pass along either.
        let mut found: Vec<_> = found.iter().map(|node| node.index()).collect();
        if found.get(1) == Some(&edges[first].b) {
            found.remove(0);
        }
        if first == last || found.len() > 1 && found[found.len() - 2] == edges[last].b {
            found.pop();
        }
        let mut route: Vec<_> = [start]
            .into_iter()
            .chain(found.into_iter().map(|node| nodes[node]))
            .chain([end])
            .collect();
        route.dedup();
        Some(route)
    }

    pub(crate) fn nearest_on_road(&self, point: DVec2) -> Option<(usize, DVec3)> {
        let tree = self.edge_tree.get_or_init(|| {
            let entry = |edge: usize| {
                let [from, to] = self.roads.outline(edge);
                GeomWithData::new(Line::new(from.into(), to.into()), edge)
            };
            RTree::bulk_load((0..self.roads.edges().len()).map(entry).collect())
        });
        check_points(&[point.into()]).ok()?;
        // The tree's shape, and so its choice among equals, may differ between platforms.
        let edge = tree.nearest_neighbors(&point.into()).iter().map(|entry| entry.data).min()?;
        Some((edge, self.roads.nearest_on(edge, point)))
    }
}

impl crate::ground::RoadSource for Plan {
    fn nearest_road_point(&self, point: [f64; 2]) -> Option<DVec3> {
        Plan::nearest_road_point(self, point)
    }
}
