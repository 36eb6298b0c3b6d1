//! A designer's changes to single lots and streets.

use glam::{DVec2, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edge, Lot, RoadClass, Roads};
use crate::error::check_range;
use crate::geometry::plane::bounds;
use crate::geometry::{Grid, Id};
use crate::placement::{Look, Zone};
use crate::roads::{Design, HalfEdge, MAX_WIDTH};
use crate::terrain::check_points;
use crate::{InvalidValue, Problem};

/// An id names the street that passes within this many metres of the point that it was made from.
const ID_REACH: f64 = 0.5;

/// One change. It names its target by `id`, or by `at`, an `[x, z]` point on the building or the road.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Edit {
    /// Leaves a lot empty.
    RemoveLot { id: Option<Id>, at: Option<[f64; 2]> },
    /// Gives a lot another `zone`, or a greybox building with a `height` of 1 to 1,000 up to its eaves.
    SetLot { id: Option<Id>, at: Option<[f64; 2]>, height: Option<f64>, zone: Option<Zone> },
    /// Takes away a street, from junction to junction, and the buildings that face it.
    RemoveStreet { id: Option<Id>, at: Option<[f64; 2]> },
    /// Gives a street another `class`, or a `width` of 1 to 40. A new class brings its own width unless one is given.
    SetStreet { id: Option<Id>, at: Option<[f64; 2]>, class: Option<RoadClass>, width: Option<f64> },
}

impl Edit {
    fn target(&self) -> (Option<Id>, Option<[f64; 2]>) {
        let (Self::RemoveLot { id, at }
        | Self::SetLot { id, at, .. }
        | Self::RemoveStreet { id, at }
        | Self::SetStreet { id, at, .. }) = *self;
        (id, at)
    }

    pub(super) fn is_of_lot(&self) -> bool {
        matches!(self, Self::RemoveLot { .. } | Self::SetLot { .. })
    }

    /// Where its target is.
    pub(crate) fn place(&self) -> DVec2 {
        let (id, at) = self.target();
        at.map_or(id.unwrap_or_default().place(), DVec2::from)
    }

    /// The width that it gives a street.
    pub(crate) fn width(&self) -> Option<f64> {
        if let Self::SetStreet { width, .. } = *self { width } else { None }
    }

    pub(super) fn class(&self) -> Option<RoadClass> {
        if let Self::SetStreet { class, .. } = *self { class } else { None }
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        let (id, at) = self.target();
        if id.is_some() == at.is_some() {
            let found = if id.is_some() { "both id and at" } else { "missing" };
            return Err(InvalidValue::new("an edit's target", found, "either id or at"));
        }
        check_points(&[self.place().into()])?;
        self.width()
            .map_or(Ok(()), |width| check_range("an edit's width", width, 1.0..=MAX_WIDTH))?;
        match *self {
            Self::SetLot { height: Some(height), .. } => {
                check_range("an edit's height", height, 1.0..=1000.0)
            }
            _ => Ok(()),
        }
    }

    /// The warning for the edit with this index, if it found nothing to change.
    pub(crate) fn target_gone(&self, index: usize) -> Problem {
        let target = if self.is_of_lot() { "building" } else { "street" };
        let message = format!("edits[{index}] does nothing, because its {target} is not there");
        Problem::new("edit_target_gone", message).near(self.place()).into_warning()
    }
}

/// Edits with their indices in the recipe. Those that are made are taken out of the list.
pub(crate) type Pending = Vec<(usize, Edit)>;

/// Makes the edits of streets, in order. A street that is not `editable` is not found.
pub(crate) fn edit_streets(
    roads: &Roads,
    edits: &mut Pending,
    design: &Design,
    editable: impl Fn(&Edge) -> bool,
) -> Option<Roads> {
    edits.iter().find(|(_, edit)| !edit.is_of_lot())?;
    let grid = roads.edge_grid();
    let mut edges = Vec::from_iter(roads.edges().iter().copied().map(Some));
    edits.retain(|(_, edit)| {
        let point = edit.place();
        let distance = |edge: usize| roads.nearest_on(edge, point).xz().distance(point);
        let is_there = |&edge: &usize| {
            let reach =
                |edge: Edge| if edit.target().0.is_some() { ID_REACH } else { edge.width / 2.0 };
            edges[edge].is_some_and(|found| {
                !edit.is_of_lot() && editable(&found) && distance(edge) <= reach(found)
            })
        };
        let near =
            grid.near([point; 2], MAX_WIDTH / 2.0).map(|edge| edge as usize).filter(is_there);
        let Some(found) = near.min_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)))
        else {
            return true;
        };
        for edge in street_of(found, roads, &edges) {
            edges[edge] = match *edit {
                Edit::SetStreet { class, width, .. } => edges[edge].map(|old| Edge {
                    class: class.unwrap_or(old.class),
                    width: width
                        .or(class.map(|class| design.section(class).width))
                        .unwrap_or(old.width),
                    ..old
                }),
                _ => None,
            };
        }
        false
    });
    let changed = edges.iter().zip(roads.edges()).map(|(new, old)| new.unwrap_or(*old));
    Some(roads.with_edges(changed.collect()).filtered(|edge| edges[edge].is_some()))
}

/// The edges of the street that has this one, among those that are left.
fn street_of(first: usize, roads: &Roads, edges: &[Option<Edge>]) -> Vec<usize> {
    let section = |half: HalfEdge| edges[half / 2].map(|edge| (edge.class, edge.width));
    let onward = |&half: &HalfEdge| {
        let mut others = roads
            .fan(roads.end(half))
            .iter()
            .filter(|&&out| out != half ^ 1 && edges[out / 2].is_some());
        let only = others.next().copied().filter(|_| others.next().is_none());
        only.filter(|&next| section(next) == section(half) && next / 2 != first)
    };
    let both_ways = [2 * first, 2 * first + 1]
        .into_iter()
        .flat_map(|half| std::iter::successors(Some(half), onward));
    both_ways.map(|half| half / 2).collect()
}

/// Makes the edits of lots, in order.
pub(crate) fn edit_lots(lots: &mut Vec<Lot>, edits: &mut Pending, look: &Look) {
    if !edits.iter().any(|(_, edit)| edit.is_of_lot()) {
        return;
    }
    let centres = Vec::from_iter(lots.iter().map(|lot| lot.frame().centre));
    let mut grid = Grid::new(bounds(&centres), 32.0);
    lots.iter().enumerate().for_each(|(index, lot)| grid.insert(bounds(&lot.corners()), index));
    let mut is_kept = vec![true; lots.len()];
    edits.retain(|(_, edit)| {
        let point = edit.place();
        let is_target = |lot: &Lot| {
            edit.target().0.map_or(lot.frame().distance_to(point) == 0.0, |id| id == lot.id)
        };
        let mut near =
            grid.near([point; 2], 0.0).filter(|&index| edit.is_of_lot() && is_kept[index]);
        let Some(index) = near.find(|&index| is_target(&lots[index])) else { return true };
        match *edit {
            Edit::SetLot { zone: Some(zone), .. } if !zone.has_buildings() => {
                is_kept[index] = false
            }
            Edit::SetLot { height, zone, .. } => {
                let lot = &mut lots[index];
                (lot.zone, lot.model) = (zone.unwrap_or(lot.zone), None);
                // A model is never stretched.
                match height {
                    Some(height) => lot.height = height,
                    None => look.suit(lot),
                }
            }
            _ => is_kept[index] = false,
        }
        false
    });
    let mut is_kept = is_kept.into_iter();
    lots.retain(|_| is_kept.next() == Some(true));
}
