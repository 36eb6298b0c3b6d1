//! The road graph as people see it: streets that run from junction to junction.

use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use super::{RoadClass, Roads};
use crate::geometry::Id;

/// A road from one junction to the next.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Street {
    /// Its name, which stays as long as the street does.
    pub id: Id,
    /// The indices of the graph's nodes along it.
    pub nodes: Vec<usize>,
    /// The indices of the junctions at its first and last nodes.
    #[serde(skip)]
    pub junctions: [usize; 2],
    /// Its kind.
    pub class: RoadClass,
    /// From kerb to kerb.
    pub width: f64,
}

/// Where streets meet, where one ends, or where one changes its class or width.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Junction {
    /// The index of its node in the graph.
    pub node: usize,
    /// The indices of its streets. One that loops back to it is here twice.
    pub streets: Vec<usize>,
}

/// Every street and junction of some roads.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Streets {
    /// Each edge of the graph is in one of these.
    pub streets: Vec<Street>,
    /// Their ends.
    pub junctions: Vec<Junction>,
}

impl Streets {
    pub(crate) fn of(roads: &Roads) -> Self {
        let section = |half: usize| (roads.edges()[half / 2].class, roads.edges()[half / 2].width);
        let mut found = Self::default();
        let mut junction_at = FxHashMap::default();
        for (street, chain) in roads.chains(|half| roads.way_on_alike(half)).into_iter().enumerate()
        {
            let mut nodes = vec![roads.start(chain[0])];
            nodes.extend(chain.iter().map(|&half| roads.end(half)));
            let junctions = [nodes[0], nodes[chain.len()]].map(|node| {
                let junction = *junction_at.entry(node).or_insert_with(|| {
                    found.junctions.push(Junction { node, streets: Vec::new() });
                    found.junctions.len() - 1
                });
                found.junctions[junction].streets.push(street);
                junction
            });
            let (class, width) = section(chain[0]);
            found.streets.push(Street { id: id_of(roads, &nodes), nodes, junctions, class, width });
        }
        found
    }
}

/// From the point halfway along it by the count of nodes, which is the same in both directions.
fn id_of(roads: &Roads, nodes: &[usize]) -> Id {
    let [before, after] =
        [nodes.len() - 1, nodes.len()].map(|twice| roads.nodes()[nodes[twice / 2]]);
    Id::at(before.midpoint(after).xz())
}
