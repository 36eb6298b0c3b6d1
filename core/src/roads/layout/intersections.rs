//! Where stretches meet, who has priority there, and which arms have crossings.

use glam::{DVec2, Vec3Swizzles};
use petgraph::unionfind::UnionFind;

use super::Stretch;
use crate::geometry::Id;
use crate::roads::{Design, Edge, Roads};

/// Lights stand where this many lanes meet, or this many arms are main roads.
const LANES_FOR_LIGHTS: u32 = 12;
const MAIN_ARMS_FOR_LIGHTS: usize = 3;
/// In the choice of the priority road, what going straight on counts beside a speed in metres a second.
const STRAIGHTNESS_WEIGHT: f64 = 6.0;

/// One end of a stretch.
#[derive(Clone, Copy)]
pub(crate) struct Arm {
    pub stretch: usize,
    pub end: usize,
    pub edge: Edge,
    /// Its middle at the stop line, and its heading away from the intersection.
    pub mouth: DVec2,
    pub heading: DVec2,
    pub has_priority: bool,
}

/// One node, or a few that are too close for a car to wait between them. A corner has two arms, and a
/// dead end has one.
#[derive(Default)]
pub(crate) struct Intersection {
    /// In an order that depends only on their places.
    pub arms: Vec<Arm>,
    /// The stretches that lie inside it.
    pub inner: Vec<usize>,
    /// One of its nodes, which decides the tile that owns it.
    pub anchor: DVec2,
    pub has_lights: bool,
}

pub(super) fn all(stretches: &mut [Stretch], roads: &Roads, design: &Design) -> Vec<Intersection> {
    let rank_of = |point: DVec2| Id::at(point).bits();
    let mut groups = UnionFind::new(roads.nodes().len());
    for stretch in stretches.iter().filter(|stretch| stretch.is_inner) {
        groups.union(stretch.node(0, roads), stretch.node(1, roads));
    }
    let mut numbers = vec![None; roads.nodes().len()];
    let mut all = Vec::<Intersection>::new();
    let mut number_of = |node: usize| {
        let anchor = roads.nodes()[node].xz();
        let number = *numbers[groups.find_mut(node)].get_or_insert_with(|| {
            all.push(Intersection { anchor, ..Intersection::default() });
            all.len() - 1
        });
        all[number].anchor =
            std::cmp::min_by_key(all[number].anchor, anchor, |&point| rank_of(point));
        number
    };
    let ends = Vec::from_iter(
        stretches.iter().map(|stretch| [0, 1].map(|end| number_of(stretch.node(end, roads)))),
    );
    let mut arm_counts = vec![0; all.len()];
    for (_, ends) in stretches.iter().zip(&ends).filter(|(stretch, _)| !stretch.is_inner) {
        ends.iter().for_each(|&number| arm_counts[number] += 1);
    }

    for (index, (stretch, ends)) in stretches.iter_mut().zip(ends).enumerate() {
        if stretch.is_inner {
            all[ends[0]].inner.push(index);
            continue;
        }
        let edge = *roads.edge_of(stretch.halves[0]);
        let mut order = [0, 1];
        order.sort_by_key(|&end| rank_of(roads.nodes()[stretch.node(end, roads)].xz()));
        for end in order {
            // A ring with no junction needs one too, to join its two pavements.
            let is_wanted = arm_counts[ends[end]] > 2 || ends[0] == ends[1] && end == 0;
            stretch.has_crossing[end] = is_wanted && stretch.has_room_for_crossing();
        }
        for end in 0..2 {
            let ray = stretch.line_end(end, 0.0, roads);
            let arm = Arm {
                stretch: index,
                end,
                edge,
                mouth: ray.point,
                heading: ray.heading,
                has_priority: true,
            };
            all[ends[end]].arms.push(arm);
        }
    }
    for intersection in &mut all {
        intersection.arms.sort_by_key(|arm| rank_of(arm.mouth));
        intersection.set_rules(design);
    }
    all
}

impl Intersection {
    fn set_rules(&mut self, design: &Design) {
        let arms = &self.arms;
        if arms.len() < 3 {
            return;
        }
        let lanes: u32 = arms.iter().map(|arm| design.lanes(&arm.edge)).sum();
        let main_arms = arms.iter().filter(|arm| arm.edge.class.is_main()).count();
        self.has_lights = lanes >= LANES_FOR_LIGHTS || main_arms >= MAIN_ARMS_FOR_LIGHTS;

        let merit = |&[first, second]: &[usize; 2]| {
            let speeds: f64 =
                [first, second].iter().map(|&at| design.section(arms[at].edge.class).speed).sum();
            speeds - STRAIGHTNESS_WEIGHT * arms[first].heading.dot(arms[second].heading)
        };
        let pairs = (0..arms.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
        let best = pairs.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default();
        self.arms
            .iter_mut()
            .enumerate()
            .for_each(|(at, arm)| arm.has_priority = best.contains(&at));
    }
}
