//! Lowering the kerb at both ends of each crossing.

use glam::{DVec2, Vec3Swizzles};

use super::{CROSSING_WIDTH, Kerbs, Stretch};
use crate::geometry::plane::{distance_to_segment, length, nearest_share};
use crate::roads::kerbs::Side;
use crate::roads::{Design, Roads};
use crate::threads::Threads;

// In metres.
/// The length over which a kerb rises again.
const RAMP: f64 = 1.3;
/// A vertex this near the edge of a crossing serves as its edge, and one this near the top of a ramp as that.
const EDGE_SLACK: f64 = 0.25;
const RAMP_SLACK: f64 = 0.6;

/// The kerb is dropped between the two middle points, and full again at the outer ones.
type Drop = [DVec2; 4];

pub(super) fn lowered(
    kerbs: Kerbs,
    stretches: &[Stretch],
    roads: &Roads,
    design: &Design,
    threads: &Threads,
) -> Vec<Vec<Side>> {
    let mut drops = vec![Vec::<Drop>::new(); 2 * roads.edges().len()];
    let reach = CROSSING_WIDTH / 2.0 + RAMP;
    for stretch in stretches.iter().filter(|each| !design.is_rural(roads.edge_of(each.halves[0]))) {
        let half_width = roads.edge_of(stretch.halves[0]).width / 2.0;
        for ((middle, _), flip) in
            stretch.crossings().flat_map(|crossing| [(crossing, 0), (crossing, 1)])
        {
            let offset = if flip == 0 { half_width } else { -half_width };
            let stations = [-reach, RAMP - reach, reach - RAMP, reach].map(|along| middle + along);
            let drop = stations.map(|station| stretch.beside(station, offset, roads).xz());
            let edges = stretch.edge_at(stations[0] - RAMP)..=stretch.edge_at(stations[3] + RAMP);
            stretch.halves[edges].iter().for_each(|half| drops[half ^ flip].push(drop));
        }
    }
    threads.map(kerbs.rings, |ring| {
        let mut lowered = Vec::with_capacity(ring.len() + ring.len() / 2);
        ring.into_iter().for_each(|side| lower(side, &drops[side.half], &mut lowered));
        lowered
    })
}

fn lower(side: Side, drops: &[Drop], lowered: &mut Vec<Side>) {
    if drops.is_empty() {
        return lowered.push(side);
    }
    let [from, to] = side.outline();
    let whole = length(&[from, to]);
    let marks = drops
        .iter()
        .flat_map(|&drop| drop.into_iter().zip([RAMP_SLACK, EDGE_SLACK, EDGE_SLACK, RAMP_SLACK]));
    let is_new = |&(share, slack): &(f64, f64)| share.min(1.0 - share) * whole > slack;
    let shares = marks.map(|(point, slack)| (nearest_share(point, from, to), slack)).filter(is_new);
    let mut shares = Vec::from_iter(shares.map(|(share, _)| share));
    shares.sort_by(f64::total_cmp);

    let kerb_at = |point: DVec2| {
        let distances = drops.iter().map(|drop| distance_to_segment(point, drop[1], drop[2]));
        let distance = distances.fold(f64::MAX, f64::min);
        ((distance - EDGE_SLACK) / (RAMP - RAMP_SLACK - EDGE_SLACK)).clamp(0.0, 1.0)
    };
    let with_kerb = |mut piece: Side| {
        piece.kerb = piece.outline().map(kerb_at);
        piece
    };
    if shares.is_empty() {
        return lowered.push(with_kerb(side));
    }
    let between = shares.into_iter().map(|share| side.outer[0].lerp(side.outer[1], share));
    let points = Vec::from_iter([side.outer[0]].into_iter().chain(between).chain([side.outer[1]]));
    lowered.extend(side.along(&points).map(with_kerb));
}
