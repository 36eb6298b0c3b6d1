//! Joining pieces of road into one graph.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Edge, Roads};

/// Gathers edges, and makes one node of those at the very same x and z. The first one's height stands.
#[derive(Default)]
pub(crate) struct Welder {
    numbers: FxHashMap<[u64; 2], usize>,
    nodes: Vec<DVec3>,
    edges: Vec<Edge>,
}

impl Welder {
    pub(crate) fn add(&mut self, ends: [DVec3; 2], edge: Edge) {
        let [a, b] = ends.map(|end| {
            *self.numbers.entry([end.x.to_bits(), end.z.to_bits()]).or_insert_with(|| {
                self.nodes.push(end);
                self.nodes.len() - 1
            })
        });
        self.edges.push(Edge { a, b, ..edge });
    }

    /// Those of its edges that start at a `wanted` point.
    pub(crate) fn add_roads(&mut self, roads: &Roads, wanted: impl Fn(DVec2) -> bool) {
        let edges =
            roads.edges().iter().enumerate().map(|(index, &edge)| (roads.ends(2 * index), edge));
        edges
            .filter(|(ends, _)| wanted(ends[0].xz()))
            .for_each(|(ends, edge)| self.add(ends, edge));
    }

    pub(crate) fn finish(self) -> Roads {
        Roads::joined(self.nodes, self.edges)
    }
}
