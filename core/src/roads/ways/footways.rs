//! Footways: a line down the middle of each pavement, cut wherever a crossing or a door's path joins it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::lanes::simplified;
use super::{Share, Way, WayKind};
use crate::geometry::Grid;
use crate::geometry::plane::crossing;
use crate::roads::kerbs::{Side, inset};
use crate::roads::layout::{CROSSING_WIDTH, Layout};

// In metres.
pub(crate) const PATH_WIDTH: f64 = 1.6;
/// A footway is this wide, and half of it beyond the kerb, where the pavement is narrower or missing.
const LEAST_WIDTH: f64 = 1.2;
/// How far from a door, or past a kerb, a pavement is looked for.
const DOOR_REACH: f64 = 150.0;
const KERB_REACH: f64 = 8.0;

/// In metres a second.
const WALKING_SPEED: f64 = 1.4;

/// The foot of a door, and the point of the road that it faces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Door {
    pub sill: DVec3,
    pub road: DVec2,
}

/// The middle lines of all pavements, and the places where they are to be cut.
struct Pavements<'a> {
    layout: &'a Layout<'a>,
    rings: Vec<Vec<Side>>,
    grid: Grid<[u32; 2]>,
    /// For each ring, a side and a share of it.
    cuts: Vec<Vec<(usize, f64)>>,
}

/// The footways that are owned, each followed by its reverse, and the others that come near.
pub(super) fn all(layout: &Layout, doors: &[Door], share: Share) -> (Vec<Way>, Vec<Way>) {
    let mut pavements = Pavements::new(layout);
    let mut found = pavements.crossings();
    found.extend(doors.iter().filter_map(|door| pavements.path_to(door)));
    found.extend((0..pavements.rings.len()).flat_map(|ring| pavements.pieces(ring, share.owns)));

    let mut owned = Vec::new();
    let mut fringe = Vec::new();
    for Piece { kind, mut points, width, anchor } in found {
        if (share.owns)(anchor) {
            let forward = Way::new(kind, points.clone(), width, WALKING_SPEED);
            points.reverse();
            owned.extend(
                forward
                    .zip(Way::new(kind, points, width, WALKING_SPEED))
                    .into_iter()
                    .flat_map(<[Way; 2]>::from),
            );
        } else if points.iter().any(|point| (share.is_near)(point.xz())) {
            fringe.extend(Way::new(kind, points, width, WALKING_SPEED));
        }
    }
    (owned, fringe)
}

struct Piece {
    kind: WayKind,
    points: Vec<DVec3>,
    width: f64,
    /// It decides the tile that owns it.
    anchor: DVec2,
}

impl<'a> Pavements<'a> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let mut pavements = Self {
            layout,
            rings: Vec::new(),
            grid: Grid::new(layout.roads.bounds(), 16.0),
            cuts: Vec::new(),
        };
        for (number, kerb) in layout.kerbs.iter().enumerate() {
            let mut ring = inset(kerb, |side| pavements.width_of(side) / 2.0);
            ring.retain(|side| !side.is_gone());
            for (at, side) in ring.iter().enumerate() {
                pavements.grid.insert(side.outline(), [number as u32, at as u32]);
            }
            pavements.rings.push(ring);
            pavements.cuts.push(Vec::new());
        }
        pavements
    }

    fn width_of(&self, side: &Side) -> f64 {
        self.layout.design.pavement(self.layout.roads.edge_of(side.half)).max(LEAST_WIDTH)
    }

    /// A pavement slopes down from its back to a dropped kerb.
    fn point_on(&self, side: &Side, share: f64) -> DVec3 {
        let Layout { roads, design, .. } = self.layout;
        let kerb = side.kerb[0] + (side.kerb[1] - side.kerb[0]) * share;
        let full = if design.is_rural(roads.edge_of(side.half)) { 0.0 } else { design.kerb_height };
        side.outer[0].lerp(side.outer[1], share) + DVec3::Y * full * kerb.midpoint(1.0)
    }

    /// Cuts the first pavement that a segment meets, and gives the point.
    fn cut(&mut self, segment: [DVec2; 2]) -> Option<DVec3> {
        let meeting = |[ring, at]: [u32; 2]| {
            let [along, share] =
                crossing(segment, self.rings[ring as usize][at as usize].outline())?;
            Some((along, ring as usize, at as usize, share))
        };
        let (_, ring, at, share) =
            self.grid.near(segment, 0.0).filter_map(meeting).min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.cuts[ring].push((at, share));
        Some(self.point_on(&self.rings[ring][at], share))
    }

    fn crossings(&mut self) -> Vec<Piece> {
        let layout = self.layout;
        let mut pieces = Vec::new();
        for (stretch, (station, _)) in
            layout.stretches.iter().flat_map(|each| each.crossings().map(move |at| (each, at)))
        {
            let half_width = layout.roads.edge_of(stretch.halves[0]).width / 2.0;
            let beside = |offset: f64| stretch.beside(station, offset, layout.roads);
            let anchor = beside(0.0).xz();
            let ends = [-1.0, 1.0]
                .map(|side| self.cut([anchor, beside(side * (half_width + KERB_REACH)).xz()]));
            if let [Some(first), Some(last)] = ends {
                let points = vec![first, beside(-half_width), beside(half_width), last];
                pieces.push(Piece {
                    kind: WayKind::Crossing,
                    points,
                    width: CROSSING_WIDTH,
                    anchor,
                });
            }
        }
        pieces
    }

    fn path_to(&mut self, door: &Door) -> Option<Piece> {
        let anchor = door.sill.xz();
        let start =
            self.cut([anchor, anchor + (door.road - anchor).clamp_length_max(DOOR_REACH)])?;
        Some(Piece {
            kind: WayKind::Path,
            points: vec![start, door.sill],
            width: PATH_WIDTH,
            anchor,
        })
    }

    /// One ring, from cut to cut. It is also cut where its owner or its width changes.
    fn pieces(&self, number: usize, owns: impl Fn(DVec2) -> bool) -> Vec<Piece> {
        let ring = &self.rings[number];
        let anchor = |at: usize| ring[at].outline()[0].midpoint(ring[at].outline()[1]);
        let manner = |at: usize| (owns(anchor(at)), self.width_of(&ring[at]));
        let changes =
            (0..ring.len()).filter(|&at| manner(at) != manner((at + ring.len() - 1) % ring.len()));
        let mut cuts =
            Vec::from_iter(self.cuts[number].iter().copied().chain(changes.map(|at| (at, 0.0))));
        // A ring is never one way, whose two directions would have the same ends.
        if cuts.len() < 2 && !ring.is_empty() {
            cuts.extend([(0, 0.0), (ring.len() / 2, 0.0)]);
        }
        cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        cuts.extend(cuts.first().map(|&(at, share)| (at + ring.len(), share)));
        let point = |(at, share): (usize, f64)| self.point_on(&ring[at % ring.len()], share);
        let piece = |&[from, to]: &[(usize, f64); 2]| {
            let corners = (from.0 + 1..=to.0).map(|at| point((at, 0.0)));
            let mut points =
                Vec::from_iter([point(from)].into_iter().chain(corners).chain([point(to)]));
            points.dedup_by(|a, b| a.xz() == b.xz());
            let width = self.width_of(&ring[from.0]);
            Piece {
                kind: WayKind::Pavement,
                points: simplified(&points),
                width,
                anchor: anchor(from.0),
            }
        };
        cuts.array_windows().map(piece).collect()
    }
}
