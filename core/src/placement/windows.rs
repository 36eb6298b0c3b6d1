//! A greybox building's windows and shop fronts, as faces just outside its walls.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::lots::STOREY_HEIGHT;
use super::{Lot, Zone};
use crate::geometry::plane::{at_height, sides};
use crate::geometry::random::Luck;
use crate::model::{Chunk, Role, Surface};

const GLASS: Surface = Surface {
    role: Role::Building,
    is_solid: false,
    ..Surface::paved("glazing", [0.07, 0.12, 0.17])
};
/// The bands of glass round a tall building, which are drawn from any distance.
static GLAZING: Surface = GLASS;
static WINDOW: Surface = Surface { name: "window", visible_within: 200.0, ..GLASS };
static AWNING: Surface =
    Surface { name: "awning", colour: [0.5, 0.09, 0.06], visible_within: 120.0, ..GLASS };
pub(super) static SURFACES: [&Surface; 3] = [&GLAZING, &WINDOW, &AWNING];

// In metres.
/// How far a window stands out from its wall, so that a depth buffer tells them apart.
const RELIEF: f64 = 0.05;
const BAY: f64 = 3.0;
const PANE_WIDTH: f64 = 1.2;
/// A pane's bottom and top over its floor, and a shop window's.
const PANE: [f64; 2] = [1.0, 2.4];
const SHOP_PANE: [f64; 2] = [0.5, 2.5];
/// From a corner, or from the middle of a door, to the nearest glass.
const PIER: f64 = 0.9;
const AWNING_DEPTH: f64 = 0.9;
const AWNING_HEIGHTS: [f64; 2] = [2.55, 3.0];

/// A building with more storeys has bands of glass.
const PANES_UP_TO: u32 = 6;
/// Walls between neighbours in a centre are blank for this many storeys.
const PARTY_WALL_STOREYS: u32 = 5;

struct Wall {
    start: DVec2,
    along: DVec2,
}

impl Wall {
    fn line(&self, span: &Range<f64>, y: f64, out: f64) -> [DVec3; 2] {
        [span.start, span.end]
            .map(|at| at_height(self.start + self.along * at - self.along.perp() * out, y))
    }

    fn glaze(
        &self,
        chunk: &mut Chunk,
        surface: &'static Surface,
        span: &Range<f64>,
        heights: [f64; 2],
    ) {
        let [low, high] = heights.map(|y| self.line(span, y, RELIEF));
        chunk.face(surface, low, high);
    }
}

/// Without `has_detail` there are only the bands of tall buildings.
pub(super) fn add(lot: &Lot, has_detail: bool, chunk: &mut Chunk) {
    let storeys = (lot.height / STOREY_HEIGHT).round().max(1.0) as u32;
    let pitch = lot.height / f64::from(storeys);
    let has_bands = storeys > PANES_UP_TO || lot.zone == Zone::Works;
    let has_shop = matches!(lot.zone, Zone::Centre | Zone::Shop);
    for (side, (start, end)) in sides(&lot.corners()).enumerate().filter(|_| pitch > SHOP_PANE[1]) {
        let (along, length) = (end - start).normalize_and_length();
        let wall = Wall { start, along };
        let beside_door = [PIER..length / 2.0 - PIER, length / 2.0 + PIER..length - PIER];
        let first = if lot.zone == Zone::Centre && side % 2 == 1 { PARTY_WALL_STOREYS } else { 0 };
        for storey in first..storeys {
            let over_floor =
                |heights: [f64; 2]| heights.map(|y| lot.y + pitch * f64::from(storey) + y);
            let has_door = side == 0 && storey == 0;
            if has_door && (has_shop || has_bands) {
                let spans = beside_door.iter().filter(|span| has_detail && !span.is_empty());
                spans.for_each(|span| wall.glaze(chunk, &WINDOW, span, over_floor(SHOP_PANE)));
            } else if has_bands {
                wall.glaze(chunk, &GLAZING, &(PIER..length - PIER), over_floor(PANE));
            } else if has_detail {
                let bays = (length / BAY).floor().max(1.0);
                let middles = (0..bays as u32).map(|bay| (f64::from(bay) + 0.5) * length / bays);
                for middle in middles.filter(|middle| {
                    !has_door || (middle - length / 2.0).abs() > PIER + PANE_WIDTH / 2.0
                }) {
                    wall.glaze(
                        chunk,
                        &WINDOW,
                        &(middle - PANE_WIDTH / 2.0..middle + PANE_WIDTH / 2.0),
                        over_floor(PANE),
                    );
                }
            }
        }
        if side == 0 && has_shop && has_detail && Luck::at(1, start).share() < 0.45 {
            let span = PIER / 2.0..length - PIER / 2.0;
            let front = wall.line(&span, lot.y + AWNING_HEIGHTS[0], AWNING_DEPTH);
            let back = wall.line(&span, lot.y + AWNING_HEIGHTS[1], 0.0);
            chunk.face(&AWNING, front, back);
            chunk.face(&AWNING, back, front);
        }
    }
}
