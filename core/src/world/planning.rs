//! Gathering one tile's roads and lots from the districts that it overlaps, and carving its land.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::arterials::{Arterials, Link, LinkId};
use super::district::{District, area_between, made_of};
use super::tile::cached;
use super::{TileError, TileMaker};
use crate::city::edit_streets;
use crate::level::{Findings, Plan};
use crate::placement::Lot;
use crate::roads::{Carved, Edge, Kerbs, Roads, Welder, carve_with_kerbs};
use crate::terrain::Heightfield;
use crate::{InvalidValue, Job, JobError, Problem};

/// A sample's carving depends on the ground under the roads that touch it, and that on their
/// neighbours. So land and roads are each taken this many metres past where they are needed, and a
/// road's width more.
const MARGIN: f64 = 30.0;

/// A tile's part of the plan, and the roads and lots a little way round it.
pub(super) struct Planned {
    pub coordinates: [i32; 2],
    pub plan: Plan,
    pub roads: Roads,
    pub lots: Vec<Lot>,
    pub districts: Vec<Arc<District>>,
    pub arterials: Arterials,
    pub problems: Vec<Problem>,
}

pub(super) struct UnmeshedTile {
    pub planned: Planned,
    pub kerbs: Kerbs,
    pub carved: Carved,
    /// The samples between the carved land's rim and the tile's.
    pub margin: usize,
    /// Before it was carved.
    land: Heightfield,
}

impl UnmeshedTile {
    pub(super) fn findings(&self, maker: &TileMaker, job: Job) -> Result<Findings, JobError> {
        let Planned { plan, roads, .. } = &self.planned;
        plan.findings_in_tile(
            roads,
            &self.land,
            &self.carved.terrain,
            &maker.settings.standards(&maker.rules),
            job,
        )
    }
}

impl TileMaker {
    pub(super) fn plan_and_carve(
        &self,
        coordinates: [i32; 2],
        job: Job,
    ) -> Result<UnmeshedTile, TileError> {
        if !self.has_tile(coordinates) {
            Err(InvalidValue::new("the tile", format!("{coordinates:?}"), "inside the world"))?;
        }
        let margin = self.margin();
        let land = self.heights(coordinates, margin)?;
        let planned = job.part(0.0, 0.8, |job| self.plan(coordinates, job))?;
        let pads =
            planned.lots.iter().filter_map(Lot::pad).chain(self.land.carved_pads(land.corners())?);
        let kerbs = Kerbs::new(&planned.roads, &self.rules.design, &self.rules.threads);
        let carve =
            |job: Job| carve_with_kerbs(&land, &planned.roads, &kerbs, pads, &self.rules, job);
        let carved = job.part(0.8, 1.0, carve)?;
        Ok(UnmeshedTile { planned, kerbs, carved, margin, land })
    }

    /// The samples of land round a tile that are carved with it.
    fn margin(&self) -> usize {
        ((MARGIN + 2.0 * self.widest) / self.land.cell_size).ceil() as usize + 3
    }

    pub(super) fn plan(&self, coordinates: [i32; 2], job: Job) -> Result<Planned, TileError> {
        let banks = &self.rules.carve;
        let land_reach = (self.margin() + 1) as f64 * self.land.cell_size;
        let reach = land_reach + MARGIN + self.widest + banks.road_blend.max(banks.lot_blend);
        let tile = self.corners(coordinates);
        let [min, max] = [tile[0] - reach, tile[1] + reach];

        let mut districts = Vec::new();
        // Neighbouring tiles must add the roads that they share in the same order.
        let mut links = BTreeMap::new();
        let mut arterials = Arterials::default();
        let cells = Vec::from_iter(self.arterial_grid.districts_near([min, max]));
        for (index, &cell) in cells.iter().enumerate() {
            let ids = [(cell, 0), (cell, 1), (cell + IVec2::X, 1), (cell + IVec2::Y, 0)];
            let [a, b, c, d] = ids.map(|id| self.link(id, job));
            let sides = [a?, b?, c?, d?];
            arterials =
                sides.iter().map(|link| Arterials::of(link)).fold(arterials, Arterials::with);
            let [low, high] = area_between(&sides);
            if low.cmple(max).all() && high.cmpge(min).all() {
                districts.push(cached(&self.districts, cell, || {
                    self.make_district(cell, &sides, job.quiet())
                })?);
                links.extend(ids.map(|(cell, axis)| (cell.y, cell.x, axis)).into_iter().zip(sides));
            }
            job.reached(index + 1, cells.len())?;
        }
        let arterials = arterials
            .or_built(districts.iter().any(|district| !district.streets.edges().is_empty()));
        let own_roads = self.own_roads([min, max], self.requests.len(), job)?;
        self.land.sampler.fault_in(coordinates).map_or(Ok(()), Err)?;

        let mut welder = Welder::default();
        let is_near = |([from, _], _): &([DVec3; 2], Edge)| from.xz() == from.xz().clamp(min, max);
        let fixed =
            links.values().map(|link| &link.roads).chain(own_roads.iter().map(|own| &own.roads));
        for roads in fixed.chain(districts.iter().map(|district| &district.streets)) {
            welder.extend(roads.segments().filter(is_near));
        }
        let roads = welder.finish();
        let lot_reach = self.settings.lots.max_area.sqrt();
        let is_near = |lot: &&Lot| {
            lot.frame().centre.distance(lot.frame().centre.clamp(min, max)) < lot_reach
        };
        let lots = Vec::from_iter(
            districts.iter().flat_map(|district| &district.lots).filter(is_near).cloned(),
        );

        let owns = |point: DVec2| self.owner(point) == coordinates;
        let blocks = districts
            .iter()
            .flat_map(|district| &district.blocks)
            .filter(|block| owns(block.outline[0].into()));
        let own_lots = lots.iter().filter(|lot| owns(lot.frame().centre));
        let plan = Plan::new(
            roads.filtered(|edge| owns(roads.anchor(edge))),
            blocks.cloned().collect(),
            own_lots.cloned().collect(),
        )
        .with_design(self.rules.design.clone());

        let made = Vec::from_iter(
            districts
                .iter()
                .flat_map(|district| &district.edits)
                .chain(links.values().flat_map(|link| &link.edits)),
        );
        let gone = self.edits_in(tile).into_iter().filter(|(index, _)| !made.contains(&index));
        let mut problems = Vec::from_iter(gone.map(|(index, edit)| edit.target_gone(index)));
        problems.extend(own_roads.iter().flat_map(|own| own.problems.iter().cloned()));
        problems.retain(|problem| problem.place.is_some_and(|place| owns(place.into())));
        problems.extend(self.settings.look().zones_unserved(plan.lots().iter()));
        Ok(Planned { coordinates, plan, roads, lots, districts, arterials, problems })
    }

    pub(super) fn link(&self, id: LinkId, job: Job) -> Result<Arc<Link>, JobError> {
        job.go_on()?;
        cached(&self.links, id, || {
            let mut link = self.arterial_grid.link(id, &self.land, &self.rules, job)?;
            let asked = self.edits_in(self.arterial_grid.area_of(id));
            let mut left = asked.clone();
            link.roads = edit_streets(&link.roads, &mut left, &self.rules.design, |_| true)
                .unwrap_or(link.roads);
            link.edits = made_of(&asked, &left);
            Ok(link)
        })
    }

    /// A fault in the margin belongs to a neighbour, so the tile's own rim then stands in for it.
    fn heights(&self, coordinates: [i32; 2], margin: usize) -> Result<Heightfield, TileError> {
        let first = IVec2::from(coordinates).as_dvec2() * self.cells as f64;
        let cells = |margin: f64| [first - margin, first + self.cells as f64 + margin];
        self.land
            .samples(cells(margin as f64))
            .or_else(|_| Ok(self.land.samples(cells(0.0))?.padded(margin)))
    }
}
