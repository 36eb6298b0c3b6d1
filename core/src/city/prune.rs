//! Removing the roads that no lot needs.

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::{Lot, RoadClass, Roads};
use crate::geometry::plane::distance_to_segment;

/// A link of major road counts as this share of its length.
const MAJOR_COST: f64 = 0.5;

/// Keeps each street that is drawn, runs through the country or has a lot on it, and the cheapest others that join those up,
/// preferring major roads.
pub fn prune(roads: &Roads, lots: &[Lot]) -> Roads {
    let (grid, mut needed): (_, Vec<_>) = (
        roads.edge_grid(),
        roads.edges().iter().map(|edge| edge.drawn || edge.class == RoadClass::Country).collect(),
    );
    for lot in lots {
        let entrance = DVec2::new(lot.entrance[0], lot.entrance[2]);
        for edge in grid.near([entrance; 2], 0.01).map(|edge| edge as usize) {
            let [from, to] = roads.outline(edge);
            needed[edge] |= distance_to_segment(entrance, from, to) < 0.01;
        }
    }
    let streets = roads.chains(|half| roads.only_way_on(half));
    let ends = |street: usize| {
        [roads.start(streets[street][0]), roads.end(streets[street][streets[street].len() - 1])]
    };
    let is_needed: Vec<_> =
        streets.iter().map(|street| street.iter().any(|half| needed[half / 2])).collect();
    let cost = |half: &usize| {
        roads.length(half / 2)
            * if roads.edges()[half / 2].class.is_main() { MAJOR_COST } else { 1.0 }
    };
    let costs: Vec<f64> = streets
        .iter()
        .zip(&is_needed)
        .map(|(street, &needed)| if needed { 0.0 } else { street.iter().map(cost).sum() })
        .collect();

    // A spanning tree with its idle branches cut off comes close to the Steiner tree, in n log n.
    let mut order: Vec<_> = (0..streets.len()).collect();
    order.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
    let mut joined = UnionFind::new(roads.nodes().len());
    let mut kept = vec![false; streets.len()];
    let mut arms = vec![Vec::new(); roads.nodes().len()];
    for street in order {
        kept[street] = joined.union(ends(street)[0], ends(street)[1]) || is_needed[street];
        ends(street).into_iter().filter(|_| kept[street]).for_each(|node| arms[node].push(street));
    }
    let mut tips: Vec<_> = (0..arms.len()).collect();
    while let Some(tip) = tips.pop() {
        arms[tip].retain(|&street| kept[street]);
        if let [street] = arms[tip][..]
            && !is_needed[street]
        {
            kept[street] = false;
            tips.extend(ends(street));
        }
    }
    for (street, kept) in streets.iter().zip(kept) {
        street.iter().for_each(|half| needed[half / 2] = kept);
    }
    roads.filtered(|edge| needed[edge])
}
