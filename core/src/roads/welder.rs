//! Joining pieces of road into one graph.

use glam::DVec3;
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
    fn add(&mut self, ends: [DVec3; 2], edge: Edge) {
        let [a, b] = ends.map(|end| {
            *self.numbers.entry([end.x.to_bits(), end.z.to_bits()]).or_insert_with(|| {
                self.nodes.push(end);
                self.nodes.len() - 1
            })
        });
        self.edges.push(Edge { a, b, ..edge });
    }

    pub(crate) fn extend(&mut self, segments: impl IntoIterator<Item = ([DVec3; 2], Edge)>) {
        segments.into_iter().for_each(|(ends, edge)| self.add(ends, edge));
    }

    pub(crate) fn finish(self) -> Roads {
        Roads::joined(self.nodes, self.edges)
    }
}

impl Roads {
    /// These roads and some more.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = ([DVec3; 2], Edge)>) -> Self {
        let mut welder = Welder::default();
        welder.extend(self.segments().chain(more));
        welder.finish()
    }
}
