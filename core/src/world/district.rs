//! The streets and lots between four arterials, which no other district knows of.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::arterials::{Link, seed_at};
use super::{TileMaker, passes};
use crate::city::{Pending, edit_lots, edit_streets, refitted};
use crate::geometry::Grid;
use crate::geometry::plane::{bounds, distance_to_segment, flattened, polygon_contains};
use crate::geometry::random::Luck;
use crate::placement::{Frontage, Lot, Zoning};
use crate::roads::{
    Block, EDGE_LENGTH, Edge, RoadClass, Roads, Router, Welder, blocks, streets_round,
};
use crate::{Job, JobError};

/// A street is traced this many metres past an arterial, to be sure of crossing it.
const OVERSHOOT: f64 = 8.0;
/// How far round a district its land and the designer's roads are taken, in metres.
const MARGIN: f64 = 40.0;

/// Streets start where the land is this built up.
const STREETS_FROM: f64 = 0.3;
/// The outskirts' blocks are this many times as wide as the centre's.
const OUTSKIRTS_SPACING: f64 = 1.6;

/// The share of lots that open country has, and how fast it rises as the land is built up.
const FARMS: f64 = 0.025;
const FILLING: f64 = 1.15;

#[derive(Default)]
pub(super) struct District {
    /// Without the arterials and the designer's roads.
    pub streets: Roads,
    pub blocks: Vec<Block>,
    pub lots: Vec<Lot>,
    /// The indices of the edits that were made in it.
    pub edits: Vec<usize>,
}

/// A district's outline.
struct Border {
    segments: Vec<[DVec2; 2]>,
    /// The same, each with whether it has a road on it.
    grid: Grid<([DVec2; 2], bool)>,
}

impl Border {
    fn of(links: &[Arc<Link>; 4]) -> Self {
        let mut border = Self { segments: Vec::new(), grid: Grid::new(area_between(links), 32.0) };
        for link in links {
            for segment in link.points.array_windows().map(|ends| ends.map(DVec3::xz)) {
                border.segments.push(segment);
                border.grid.insert(segment, (segment, link.is_built()));
            }
        }
        border
    }

    fn contains(&self, point: DVec2) -> bool {
        polygon_contains(self.segments.iter().map(|&[from, to]| (from, to)), point)
    }

    fn is_near(&self, point: DVec2, built: bool, distance: f64) -> bool {
        self.grid.near([point; 2], distance).any(|([from, to], has_road)| {
            has_road == built && distance_to_segment(point, from, to) < distance
        })
    }
}

/// The corners of the box around a district.
pub(super) fn area_between(links: &[Arc<Link>; 4]) -> [DVec2; 2] {
    bounds(&Vec::from_iter(links.iter().flat_map(|link| flattened(&link.points))))
}

impl TileMaker {
    pub(super) fn make_district(
        &self,
        cell: IVec2,
        links: &[Arc<Link>; 4],
        job: Job,
    ) -> Result<District, JobError> {
        let area = area_between(links);
        let fixed = self.fixed_roads(links, [area[0] - MARGIN, area[1] + MARGIN], job)?;
        let passes = Vec::from_iter(links.iter().filter_map(|link| link.pass));
        let has_roads = !fixed.edges().is_empty() || !passes.is_empty();
        let Some(field) = has_roads.then(|| self.land.around(area, MARGIN)).flatten() else {
            return Ok(District::default());
        };
        let border = Border::of(links);
        let gap = self.arterial_grid.width / 2.0 + self.rules.reach() + 2.0;
        let mut rules = self.rules.clone();
        let density = self.land.density(area[0].midpoint(area[1]));
        let sparseness = OUTSKIRTS_SPACING + (1.0 - OUTSKIRTS_SPACING) * density;
        rules.seed = seed_at(rules.seed, cell);
        rules.trace.major_spacing *= sparseness;
        rules.trace.minor_spacing *= sparseness;

        let is_open = |point: DVec2| {
            border.contains(point)
                && !border.is_near(point, false, gap)
                && !rules.keeps_out(point, rules.reach())
        };
        let router = Router {
            land: &field,
            is_wanted: false,
            settings: &rules,
            width: rules.width(RoadClass::Country),
            is_open: &is_open,
        };
        let fixed = passes::joined(fixed, &passes, &router, job)?;

        let within = |point: DVec2| {
            self.settings.streets
                && self.land.density(point) > STREETS_FROM
                && (border.contains(point) || border.is_near(point, true, OVERSHOOT))
                && !border.is_near(point, false, gap)
        };
        let streets =
            streets_round(&fixed, &within, &self.street_seeds(links), &field, &rules, job)?;
        let roads = fixed.with(streets.segments());

        // A street that is wider than the arterial it ends on reaches across it.
        let overhang = rules.major_width.max(rules.minor_width) / 2.0 + 1.0;
        let admits = |plot: [DVec2; 4], _: &Edge| {
            let luck = Luck::at(0, plot[0]).share();
            let is_inside = |&corner: &DVec2| {
                border.contains(corner)
                    && !border.is_near(corner, false, gap)
                    && !border.is_near(corner, true, overhang)
            };
            luck < FARMS + FILLING * self.land.density(plot[0]) && plot.iter().all(is_inside)
        };
        let centrality = |point| self.land.centrality(point);
        let frontage = Frontage {
            roads: &roads,
            land: &field,
            settings: &rules,
            rules: &self.settings.lots,
            zoning: Zoning { patches: &self.settings.zones, centrality: &centrality },
            look: self.settings.look(),
            admits: &admits,
        };
        let mut lots = frontage.lots(job)?;

        let mut edits = self.edits_in(area);
        edits.retain(|(index, _)| links.iter().all(|link| !link.edits.contains(index)));
        let asked = edits.clone();
        let edited = edit_streets(&roads, &mut edits, &rules.design, |edge| !edge.drawn);
        if let Some(edited) = &edited {
            lots = refitted(lots, &roads, &Frontage { roads: edited, ..frontage });
        }
        edit_lots(&mut lots, &mut edits, self.settings.look());
        let roads = edited.unwrap_or(roads);
        // A loop of the designer's roads may close a block that is a neighbour's.
        let is_own = |block: &Block| {
            let [first, second] = [0, 1].map(|at| DVec2::from(block.outline[at]));
            border.contains(first.midpoint(second) + (second - first).perp().normalize() * 0.1)
        };
        Ok(District {
            streets: roads.filtered(|edge| !roads.edges()[edge].drawn),
            blocks: blocks(&roads).into_iter().filter(is_own).collect(),
            lots,
            edits: made_of(&asked, &edits),
        })
    }

    /// The roads that a district must take as they are. They are all marked as drawn.
    fn fixed_roads(
        &self,
        links: &[Arc<Link>; 4],
        [min, max]: [DVec2; 2],
        job: Job,
    ) -> Result<Roads, JobError> {
        let mut welder = Welder::default();
        let marked = |(ends, edge)| (ends, Edge { drawn: true, ..edge });
        links.iter().for_each(|link| welder.extend(link.roads.segments().map(marked)));
        for own in self.own_roads([min, max], self.requests.len(), job)? {
            welder.extend(
                own.roads
                    .segments()
                    .filter(|([from, _], _)| from.xz() == from.xz().clamp(min, max)),
            );
        }
        Ok(welder.finish())
    }

    /// Both sides of an arterial start streets from the same points, which makes crossroads.
    fn street_seeds(&self, links: &[Arc<Link>; 4]) -> Vec<DVec2> {
        let every = (self.rules.trace.minor_spacing / EDGE_LENGTH).ceil() as usize;
        let ports = links.iter().filter(|link| link.is_built()).flat_map(|link| {
            let inner = &link.points[..link.points.len().saturating_sub(every / 2 + 1)];
            inner.array_windows().skip(every - 1).step_by(every)
        });
        let beside = |[before, port, after]: &[DVec3; 3]| {
            let aside = (after - before).xz().perp().normalize() * 1.2 * OVERSHOOT;
            [port.xz() - aside, port.xz() + aside]
        };
        ports.flat_map(beside).collect()
    }

    /// The edits whose targets would be in or just outside an area.
    pub(super) fn edits_in(&self, [min, max]: [DVec2; 2]) -> Pending {
        let edits = self.settings.edits.iter().copied().enumerate();
        edits
            .filter(|(_, edit)| edit.place().distance(edit.place().clamp(min, max)) < MARGIN)
            .collect()
    }
}

/// The indices of the edits that were `asked` for and are not `left`.
pub(super) fn made_of(asked: &Pending, left: &Pending) -> Vec<usize> {
    let indices = asked.iter().map(|(index, _)| *index);
    indices.filter(|index| left.binary_search_by_key(index, |each| each.0).is_err()).collect()
}
