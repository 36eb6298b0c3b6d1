//! Lanes, footways and lights as `city.json` has them.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Signal, Way, WayKind, Ways};
use crate::geometry::Id;

#[derive(Serialize)]
pub(crate) struct WaysFile<'a> {
    lanes: Vec<Lane<'a>>,
    footways: Vec<Footway>,
    signals: &'a [Signal],
}

#[derive(Serialize)]
struct Lane<'a> {
    id: Id,
    points: Vec<[f64; 3]>,
    next: &'a [u32],
    in_junction: bool,
    width: f64,
    speed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    crosses: Option<&'a [u32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gives_way: Option<&'a [u32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signal: Option<u32>,
}

/// It stands for both directions.
#[derive(Serialize)]
struct Footway {
    id: Id,
    kind: WayKind,
    points: Vec<[f64; 3]>,
    /// Footways that meet have the same number at those ends.
    ends: [usize; 2],
    width: f64,
}

impl<'a> WaysFile<'a> {
    pub(crate) fn of(ways: &'a Ways) -> Self {
        let points = |way: &Way| way.points.iter().map(|point| point.to_array()).collect();
        let lane = |way: &'a Way| {
            let in_junction = way.kind == WayKind::JunctionLane;
            let Way { id, width, speed, signal, .. } = *way;
            let [crosses, gives_way] =
                [&way.crosses, &way.gives_way].map(|list| in_junction.then_some(&list[..]));
            Lane {
                id,
                points: points(way),
                next: &way.next,
                in_junction,
                width,
                speed,
                crosses,
                gives_way,
                signal,
            }
        };
        let mut numbers = FxHashMap::default();
        let footway = |way: &Way| {
            let ends = [way.start(), way.end()].map(|joint| {
                let next = numbers.len();
                *numbers.entry(joint).or_insert(next)
            });
            Footway { id: way.id, kind: way.kind, points: points(way), ends, width: way.width }
        };
        Self {
            lanes: ways.lanes().iter().map(lane).collect(),
            footways: ways.footways().iter().step_by(2).map(footway).collect(),
            signals: ways.signals(),
        }
    }
}
