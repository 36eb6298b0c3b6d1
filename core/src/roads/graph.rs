//! The road graph, and the ways of walking it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use super::RoadClass;
use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, nearest_share};
use crate::recipe::whole;
use crate::terrain::check_coordinate;

/// The longest edge, in metres.
const MAX_EDGE: f64 = 2000.0;
/// The widest road.
pub(crate) const MAX_WIDTH: f64 = 40.0;

/// A straight piece of road.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Edge {
    /// The index of the node at one end.
    #[serde(deserialize_with = "whole")]
    pub a: usize,
    /// That at the other.
    #[serde(deserialize_with = "whole")]
    pub b: usize,
    /// Its kind.
    pub class: RoadClass,
    /// From kerb to kerb.
    pub width: f64,
    /// Whether it is carried over the ground.
    #[serde(default)]
    pub bridge: bool,
    /// Whether the designer drew it, so that no stage may move or remove it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drawn: bool,
    /// Whether traffic goes only from `a` to `b`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_way: bool,
}

impl Edge {
    /// An edge on the ground.
    pub fn new(a: usize, b: usize, class: RoadClass, width: f64) -> Self {
        Self { a, b, class, width, bridge: false, drawn: false, one_way: false }
    }
}

/// An edge in one direction: twice its index, plus 1 if it runs from `b` to `a`. Its side of the road
/// is the one that `perp` points to.
pub(crate) type HalfEdge = usize;

/// Points on the road surface, joined by straight edges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roads {
    nodes: Vec<DVec3>,
    edges: Vec<Edge>,
    /// Each node's half-edges in turning order, one node after another.
    fans: Vec<HalfEdge>,
    fan_ends: Vec<usize>,
    widest: f64,
}

impl Roads {
    /// Takes edges that are 1 mm to 2 km long and 1 to 40 m wide.
    pub fn new(nodes: Vec<DVec3>, edges: Vec<Edge>) -> Result<Self, InvalidValue> {
        nodes.iter().flat_map(DVec3::to_array).try_for_each(|at| check_coordinate("a node", at))?;
        for edge in &edges {
            if edge.a.max(edge.b) >= nodes.len() {
                return Err(InvalidValue::new(
                    "an edge's end",
                    edge.a.max(edge.b),
                    "the index of a node",
                ));
            }
            check_range(
                "an edge's length",
                nodes[edge.a].xz().distance(nodes[edge.b].xz()),
                0.001..=MAX_EDGE,
            )?;
            check_range("an edge's width", edge.width, 1.0..=MAX_WIDTH)?;
        }
        Ok(Self::joined(nodes, edges))
    }

    pub(crate) fn joined(nodes: Vec<DVec3>, edges: Vec<Edge>) -> Self {
        let widest = edges.iter().map(|edge| edge.width).fold(0.0, f64::max);
        let mut roads = Self {
            fans: vec![0; 2 * edges.len()],
            fan_ends: vec![0; nodes.len()],
            nodes,
            edges,
            widest,
        };
        let mut degrees = vec![0; roads.nodes.len()];
        (0..roads.fans.len()).for_each(|half| degrees[roads.start(half)] += 1);
        let mut filled = 0;
        for (end, degree) in roads.fan_ends.iter_mut().zip(&degrees) {
            *end = filled;
            filled += degree;
        }
        let mut fans = std::mem::take(&mut roads.fans);
        for half in 0..fans.len() {
            let node = roads.start(half);
            fans[roads.fan_ends[node]] = half;
            roads.fan_ends[node] += 1;
        }
        for (&end, &degree) in
            roads.fan_ends.iter().zip(&degrees).filter(|(_, degree)| **degree > 2)
        {
            let turn = |&half: &HalfEdge| pseudo_angle(roads.heading(half));
            fans[end - degree..end].sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        }
        Self { fans, ..roads }
    }

    /// The points.
    pub fn nodes(&self) -> &[DVec3] {
        &self.nodes
    }

    /// The edges.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Only some of the edges, and the nodes that they use.
    pub(crate) fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut nodes = Vec::new();
        let mut renumbered = vec![None; self.nodes.len()];
        let mut node = |old: usize| {
            *renumbered[old].get_or_insert_with(|| {
                nodes.push(self.nodes[old]);
                nodes.len() - 1
            })
        };
        let kept = self.edges.iter().enumerate().filter(|&(index, _)| keep(index));
        let edges =
            kept.map(|(_, edge)| Edge { a: node(edge.a), b: node(edge.b), ..*edge }).collect();
        Self::joined(nodes, edges)
    }

    pub(crate) fn start(&self, half: HalfEdge) -> usize {
        let edge = &self.edges[half / 2];
        if half.is_multiple_of(2) { edge.a } else { edge.b }
    }

    pub(crate) fn end(&self, half: HalfEdge) -> usize {
        self.start(half ^ 1)
    }

    pub(crate) fn ends(&self, half: HalfEdge) -> [DVec3; 2] {
        [self.nodes[self.start(half)], self.nodes[self.end(half)]]
    }

    /// An edge's ends, seen from above.
    pub(crate) fn outline(&self, edge: usize) -> [DVec2; 2] {
        self.ends(2 * edge).map(DVec3::xz)
    }

    /// The point that decides who owns an edge. All those round a junction go with it.
    pub(crate) fn anchor(&self, edge: usize) -> DVec2 {
        let Edge { a, b, .. } = self.edges[edge];
        let junction = [a, b].into_iter().find(|&node| self.fan(node).len() > 2);
        junction.map_or(self.nodes[a].midpoint(self.nodes[b]), |node| self.nodes[node]).xz()
    }

    pub(crate) fn length(&self, edge: usize) -> f64 {
        let [from, to] = self.outline(edge);
        from.distance(to)
    }

    pub(crate) fn heading(&self, half: HalfEdge) -> DVec2 {
        let [from, to] = self.ends(half);
        (to - from).xz().normalize_or(DVec2::X)
    }

    /// The half-edges that leave a node.
    pub(crate) fn fan(&self, node: usize) -> &[HalfEdge] {
        &self.fans
            [node.checked_sub(1).map_or(0, |before| self.fan_ends[before])..self.fan_ends[node]]
    }

    /// The half-edge that a half-edge's kerb goes on along.
    pub(crate) fn along_kerb(&self, half: HalfEdge) -> HalfEdge {
        let fan = self.fan(self.end(half));
        let back = fan.iter().position(|&out| out == half ^ 1).unwrap_or(0);
        fan[(back + fan.len() - 1) % fan.len()]
    }

    pub(crate) fn edge_of(&self, half: HalfEdge) -> &Edge {
        &self.edges[half / 2]
    }

    /// Whether traffic may go along a half-edge.
    pub(crate) fn allows(&self, half: HalfEdge) -> bool {
        half.is_multiple_of(2) || !self.edge_of(half).one_way
    }

    /// Each stretch of kerb, as the half-edges round it. Those round a block have positive area.
    pub(crate) fn faces(&self) -> Vec<Vec<HalfEdge>> {
        let mut seen = vec![false; self.fans.len()];
        let mut walk = |first: HalfEdge| -> Vec<_> {
            let round = std::iter::successors(Some(first), |&half| Some(self.along_kerb(half)));
            round.take_while(|&half| !std::mem::replace(&mut seen[half], true)).collect()
        };
        (0..self.fans.len()).map(&mut walk).filter(|face| !face.is_empty()).collect()
    }

    /// Every edge once, in chains that go on wherever `onward` names the next half-edge.
    pub(crate) fn chains(
        &self,
        onward: impl Fn(HalfEdge) -> Option<HalfEdge>,
    ) -> Vec<Vec<HalfEdge>> {
        let mut seen = vec![false; self.edges.len()];
        let mut follow = |first: Option<HalfEdge>| -> Vec<_> {
            let along = std::iter::successors(first, |&half| onward(half));
            along.take_while(|&half| !std::mem::replace(&mut seen[half / 2], true)).collect()
        };
        let chain = |edge: usize| {
            let ahead = follow(Some(2 * edge));
            let behind = follow(ahead.first().and_then(|&first| onward(first ^ 1)));
            behind.iter().rev().map(|half| half ^ 1).chain(ahead).collect::<Vec<_>>()
        };
        (0..self.edges.len()).map(chain).filter(|chain| !chain.is_empty()).collect()
    }

    /// Where a half-edge leads, unless it ends at a junction or a dead end.
    pub(crate) fn only_way_on(&self, half: HalfEdge) -> Option<HalfEdge> {
        match *self.fan(self.end(half)) {
            [first, second] => Some(if first == half ^ 1 { second } else { first }),
            _ => None,
        }
    }

    /// The same, unless the road changes its class, width or directions there.
    pub(crate) fn way_on_alike(&self, half: HalfEdge) -> Option<HalfEdge> {
        let section = |half: HalfEdge| {
            let edge = self.edge_of(half);
            (edge.class, edge.width, edge.one_way, self.allows(half))
        };
        self.only_way_on(half).filter(|&next| section(next) == section(half))
    }

    /// For each node, whether it is under so far along the road from a dead end, and is not that end.
    pub(crate) fn nodes_by_dead_ends(&self, distance: f64) -> Vec<bool> {
        let mut is_near = vec![false; self.nodes.len()];
        for tip in (0..self.nodes.len()).filter(|&node| self.fan(node).len() == 1) {
            let mut walked = 0.0;
            for half in
                std::iter::successors(Some(self.fan(tip)[0]), |&half| self.only_way_on(half))
            {
                walked += self.length(half / 2);
                if walked >= distance {
                    break;
                }
                is_near[self.end(half)] = true;
            }
        }
        is_near
    }

    pub(crate) fn widest(&self) -> f64 {
        self.widest
    }

    /// Whether a face runs round a block, and not round the outside of a network.
    pub(crate) fn encloses(&self, face: &[HalfEdge]) -> bool {
        let first = self.ends(face[0])[0];
        let twice_area = |&half: &HalfEdge| {
            let [from, to] = self.ends(half).map(|end| (end - first).xz());
            from.perp_dot(to)
        };
        face.iter().map(twice_area).sum::<f64>() > 1e-3
    }

    /// Each edge with its ends.
    pub(crate) fn segments(&self) -> impl Iterator<Item = ([DVec3; 2], Edge)> {
        self.edges.iter().map(|&edge| ([self.nodes[edge.a], self.nodes[edge.b]], edge))
    }

    /// The same nodes, with edges that have changed in all but their ends.
    pub(crate) fn with_edges(&self, edges: Vec<Edge>) -> Self {
        Self::joined(self.nodes.clone(), edges)
    }

    /// For each node, a number that it shares with all the nodes that roads join it to.
    pub(crate) fn networks(&self) -> Vec<usize> {
        let mut networks = UnionFind::new(self.nodes.len());
        self.edges.iter().for_each(|edge| _ = networks.union(edge.a, edge.b));
        networks.into_labeling()
    }

    /// Only the longest network.
    pub(crate) fn longest_network(&self) -> Self {
        let networks = self.networks();
        let mut lengths = vec![0.0; self.nodes.len()];
        (0..self.edges.len())
            .for_each(|edge| lengths[networks[self.edges[edge].a]] += self.length(edge));
        let longest = (0..lengths.len()).max_by(|&a, &b| f64::total_cmp(&lengths[a], &lengths[b]));
        self.filtered(|edge| Some(networks[self.edges[edge].a]) == longest)
    }

    /// The nearest edge to a point and the nearest point on it, by looking at them all.
    pub(crate) fn nearest(&self, point: DVec2) -> Option<(usize, DVec3)> {
        let on_edge = |edge: usize| (edge, self.nearest_on(edge, point));
        let distance = |(_, found): &(usize, DVec3)| found.xz().distance_squared(point);
        (0..self.edges.len()).map(on_edge).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(crate) fn nearest_on(&self, edge: usize, point: DVec2) -> DVec3 {
        let [from, to] = self.ends(2 * edge);
        from.lerp(to, nearest_share(point, from.xz(), to.xz()))
    }

    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        bounds(&crate::geometry::plane::flattened(&self.nodes))
    }

    pub(crate) fn edge_grid(&self) -> Grid<u32> {
        let mut grid = Grid::new(self.bounds(), 16.0);
        (0..self.edges.len()).for_each(|edge| grid.insert(self.outline(edge), edge as u32));
        grid
    }
}

/// Orders directions as their angles do, with no trigonometry.
pub(super) fn pseudo_angle(direction: DVec2) -> f64 {
    let share = direction.x / direction.abs().element_sum();
    if direction.y >= 0.0 { 1.0 - share } else { 3.0 + share }
}
