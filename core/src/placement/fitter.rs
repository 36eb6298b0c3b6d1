//! Fitting lots one after another along one side of a street.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::lots::STOREY_HEIGHT;
use super::settings::{FRONTAGE_SHARE, MAX_DEPTH_RATIO, Yards};
use super::{ByWater, Frontage, Lot, Piece, Zone};
use crate::geometry::plane::{bounds, range};
use crate::geometry::random::Random;
use crate::geometry::{Grid, Id, Rectangle};
use crate::roads::{Clearances, HalfEdge, Roads};

// In metres.
/// How far along the kerb to try again when a lot does not fit, in the centre and elsewhere.
const RETRY_DISTANCES: [f64; 2] = [0.7, 2.5];
/// A lot's zone is that of the point this far from the middle of its road.
const ZONE_DEPTH: f64 = 12.0;
/// Keeps a building clear of its own road's setback.
const FRONT_MARGIN: f64 = 0.15;

/// The ground under a building may be this many times the deepest earthwork from its floor.
const LEVELLED_SHARE: f64 = 1.2;
/// Likewise under one that is built into a hillside.
const TERRACED_SHARE: f64 = 2.4;
/// A hillside may cover this share of a model's height.
const BURIED_SHARE: f64 = 0.6;
/// On a bend, a frontage must be this many times as long as its chord needs to be.
const BEND_ALLOWANCE: f64 = 1.03;
/// Towers start at this centrality.
const TOWERS_FROM: f64 = 0.55;

/// Why a lot does not fit.
enum Misfit {
    Steep,
    Other,
}

/// One side of a street, measured along its middle.
struct Kerb<'a> {
    roads: &'a Roads,
    halves: &'a [HalfEdge],
    /// How far along it each half-edge ends.
    ends: Vec<f64>,
}

impl Kerb<'_> {
    fn at(&self, along: f64) -> (DVec3, HalfEdge) {
        let at = self.ends.partition_point(|&end| end < along).min(self.halves.len() - 1);
        let half = self.halves[at];
        let [from, to] = self.roads.ends(half);
        (to.lerp(from, (self.ends[at] - along) / self.roads.length(half / 2)), half)
    }
}

/// Where a lot is being tried, and what it is for.
#[derive(Clone, Copy)]
struct Site<'a> {
    kerb: &'a Kerb<'a>,
    along: f64,
    zone: Zone,
    yards: Yards,
    is_terraced: bool,
}

/// A stretch of road, and the line behind it on which a building's front stands.
struct Front {
    entrance: DVec3,
    middle: DVec2,
    along: DVec2,
    width: f64,
}

/// A lot, with its side and rear yards and the length of road that it takes.
struct Fitted {
    lot: Lot,
    plot: Rectangle,
    frontage: f64,
}

pub(super) struct LotFitter<'a> {
    pub frontage: &'a Frontage<'a>,
    pub clearances: &'a Clearances<'a>,
    /// The lots so far, with their side and rear yards.
    pub plots: Grid<Rectangle>,
    pub lots: Vec<Lot>,
}

impl LotFitter<'_> {
    /// Fills one side of a street, in a block of some zone.
    pub(super) fn line(&mut self, halves: &[HalfEdge], block: Zone, mut random: Random) {
        let Frontage { roads, rules, zoning, look, .. } = *self.frontage;
        let edge = roads.edge_of(halves[0]);
        let lengths = halves.iter().map(|half| roads.length(half / 2));
        let ends = lengths
            .scan(0.0, |walked, length| Some(*walked + length).inspect(|end| *walked = *end));
        let kerb = Kerb { roads, halves, ends: ends.collect() };
        let total = kerb.ends[halves.len() - 1];
        let mut along = 0.0;
        let mut luck = random.share();
        while along < total {
            let (point, half) = kerb.at(along + rules.min_width);
            let zone = zoning.of_lot(
                point.xz() + roads.heading(half).perp() * ZONE_DEPTH,
                edge.class,
                block,
            );
            let site =
                Site { kerb: &kerb, along, zone, yards: rules.yards(zone), is_terraced: false };
            let fit = |site: Site| match look.buildings.is_empty() {
                true => self.fit_greybox(site, total - along, luck),
                false => self.fit_model(site, total - along, luck),
            };
            let fitted = match zone.has_buildings().then(|| fit(site)) {
                Some(Err(Misfit::Steep)) => fit(Site { is_terraced: true, ..site }).ok(),
                fitted => fitted.and_then(Result::ok),
            };
            let Some(Fitted { mut lot, plot, frontage }) = fitted else {
                along += RETRY_DISTANCES[usize::from(zone != Zone::Centre)];
                continue;
            };
            self.plots.insert(bounds(&plot.corners()), plot);
            let height = self.height(zone, (zoning.centrality)(plot.centre), &mut random);
            lot.height = if lot.model.is_some() { lot.height } else { height.max(lot.height) };
            self.lots.extend((self.frontage.admits)(plot.corners(), edge).then_some(lot));
            along += frontage;
            luck = random.share();
        }
    }

    /// The model that luck chooses, or else one that is smaller.
    fn fit_model(&self, site: Site, left: f64, luck: f64) -> Result<Fitted, Misfit> {
        let mut room = DVec2::new(left - 2.0 * site.yards.side, f64::MAX);
        let mut misfit = Misfit::Other;
        for _ in 0..4 {
            let Some(piece) = self.frontage.look.buildings.building(site.zone, room, luck) else {
                break;
            };
            let frontage = piece.size.x + 2.0 * site.yards.side;
            let front = Front { width: frontage, ..self.front(site, frontage)? };
            let fits = self.is_free(site, &front, piece.size.z);
            match fits.then(|| self.on_land(site, &front, piece.size.z, Some(piece))) {
                Some(Ok(fitted)) => return Ok(Fitted { frontage, ..fitted }),
                Some(Err(Misfit::Steep)) => misfit = Misfit::Steep,
                _ => {}
            }
            room = room.min(DVec2::splat(0.98 * piece.size.xz().max_element()));
        }
        Err(misfit)
    }

    /// A building as wide as its zone and luck ask for, or else a narrower one.
    fn fit_greybox(&self, site: Site, left: f64, luck: f64) -> Result<Fitted, Misfit> {
        let rules = self.frontage.rules;
        let Yards { front, side, rear } = site.yards;
        let narrowest =
            (rules.min_width + 2.0 * side).max((FRONTAGE_SHARE * rules.min_area).sqrt());
        let least = rules.min_area.max(narrowest * (rules.min_depth + front + rear));
        // How far from the least area to the greatest, and how much narrower than usual.
        let (size, narrowing) = match site.zone {
            Zone::Centre => (0.4 + 0.6 * luck, 0.8),
            Zone::Shop => (0.3 + 0.5 * luck, 1.0),
            Zone::Works => (1.0, 1.0),
            _ => (0.15 + 0.4 * luck, 1.0),
        };
        let area = least + (rules.max_area - least) * size;
        let full = (narrowing * (FRONTAGE_SHARE * area).sqrt()).max(narrowest).min(left);
        let attempt = |frontage: f64| {
            let area = area.min(MAX_DEPTH_RATIO * frontage * frontage + least / 2.0);
            self.fit_depth(site, frontage, area).map(|fitted| Fitted { frontage, ..fitted })
        };
        if left < narrowest {
            return Err(Misfit::Other);
        }
        let narrow = attempt((BEND_ALLOWANCE * narrowest).min(full))?;
        let shares: &[f64] = match site.zone {
            _ if site.is_terraced => &[],
            Zone::Centre => &[1.0, 0.7, 0.4],
            _ => &[1.0],
        };
        let mut wider =
            shares.iter().map(|share| narrow.frontage + (full - narrow.frontage) * share);
        Ok(wider.find_map(|frontage| attempt(frontage).ok()).unwrap_or(narrow))
    }

    /// The deepest building that fits behind a frontage, on a lot of up to `area`.
    fn fit_depth(&self, site: Site, frontage: f64, area: f64) -> Result<Fitted, Misfit> {
        let rules = self.frontage.rules;
        let front = self.front(site, frontage)?;
        let depth_of = |area: f64| area / front.width - site.yards.front - site.yards.rear;
        let shallowest = rules.min_depth.max(depth_of(rules.min_area));
        let is_too_small = front.width - 2.0 * site.yards.side < rules.min_width - 1e-9
            || shallowest > depth_of(rules.max_area) + 1e-9;
        if is_too_small || !self.is_free(site, &front, shallowest) {
            return Err(Misfit::Other);
        }
        let more = (depth_of(area.min(rules.max_area)) - shallowest).max(0.0);
        let depths = [1.0, 0.6, 0.3].map(|share| shallowest + more * share).into_iter();
        let mut deeper =
            depths.filter(|&depth| !site.is_terraced && self.is_free(site, &front, depth));
        let at_depth = |depth: f64| self.on_land(site, &front, depth, None);
        deeper.find_map(|depth| at_depth(depth).ok()).map_or_else(|| at_depth(shallowest), Ok)
    }

    fn front(&self, site: Site, frontage: f64) -> Result<Front, Misfit> {
        let Frontage { roads, settings, .. } = *self.frontage;
        let places = [0.0, 0.5, 1.0].map(|share| site.kerb.at(site.along + share * frontage));
        let [(from, _), (entrance, half), (to, _)] = places;
        let (along, width) = (to - from).xz().normalize_and_length();
        if width == 0.0 || places.iter().any(|&(_, half)| roads.edge_of(half).bridge) {
            return Err(Misfit::Other);
        }
        let edge = roads.edge_of(half);
        let chord_middle = from.midpoint(to).xz();
        // Where the road bows towards the lot, the front stands back by a little more than that.
        let bow = 1.3 * (entrance.xz() - chord_middle).dot(along.perp()).max(0.0);
        let setback = site.setback().max(settings.design.pavement(edge));
        let middle =
            chord_middle + along.perp() * (edge.width / 2.0 + setback + bow + FRONT_MARGIN);
        Ok(Front { entrance, middle, along, width })
    }

    fn is_free(&self, site: Site, front: &Front, depth: f64) -> bool {
        let [building, plot] = front.rectangles(site.yards, depth);
        // Neighbours on the inside of a bend may share a little of their side yards.
        let shared = 0.5 * site.yards.side.min(site.yards.rear) + 1e-6;
        !self.plots.near(bounds(&plot.corners()), 0.0).any(|other| plot.overlap(&other) > shared)
            && !self.clearances.bars(&building, site.setback(), 0.0, |_| true)
    }

    /// A lot level with its pavement, if the ground there can take one. A greybox gets its least height.
    fn on_land(
        &self,
        site: Site,
        front: &Front,
        depth: f64,
        piece: Option<&Piece>,
    ) -> Result<Fitted, Misfit> {
        let Frontage { land, rules, settings, .. } = *self.frontage;
        let [building, plot] = front.rectangles(site.yards, depth);
        let corners = building.corners();
        let y = front.entrance.y + settings.design.kerb_height;
        let ground: Option<Vec<_>> = corners
            .iter()
            .chain([&building.centre])
            .map(|point| land.height(point.x, point.y))
            .collect();
        let [low, high] = range(ground.ok_or(Misfit::Other)?);
        let is_wet = low < settings.water();
        let is_kept_out = settings
            .trace
            .keep_out
            .iter()
            .any(|disc| building.distance_to(disc.centre.into()) < disc.radius);
        if is_kept_out || is_wet && rules.by_water == ByWater::Skip || high <= settings.water() {
            return Err(Misfit::Other);
        }
        let share = if site.is_terraced { TERRACED_SHARE } else { LEVELLED_SHARE };
        let behind = if site.is_terraced { (high - y).max(0.0) } else { 0.0 };
        // A greybox's eaves must clear the hill behind it.
        let height =
            piece.map_or((behind / STOREY_HEIGHT).ceil() * STOREY_HEIGHT, |piece| piece.size.y);
        let is_buried = if piece.is_some() {
            behind > BURIED_SHARE * height
        } else {
            height > rules.max_height
        };
        if is_buried || (y - low).max(high - y) >= share * settings.rationalize.max_earthwork {
            return Err(Misfit::Steep);
        }
        let lot = Lot {
            id: Id::at(building.centre),
            footprint: corners.map(Into::into),
            y,
            height,
            entrance: front.entrance.into(),
            zone: site.zone,
            model: piece.map(|piece| piece.name.clone()),
            shoreline: is_wet && rules.by_water == ByWater::Shoreline,
            terraced: site.is_terraced,
        };
        Ok(Fitted { lot, plot, frontage: front.width })
    }

    fn height(&self, zone: Zone, centrality: f64, random: &mut Random) -> f64 {
        let rules = self.frontage.rules;
        let most = (rules.max_height / STOREY_HEIGHT).floor().max(1.0);
        let [luck, tower_luck] = [(); 2].map(|()| random.share());
        let downtown = ((centrality - TOWERS_FROM) / (1.0 - TOWERS_FROM)).max(0.0);
        let storeys = match zone {
            Zone::Centre => 3.0 + 2.5 * luck + 1.3 * most * downtown * tower_luck * tower_luck,
            Zone::Shop => 2.0 + 2.0 * luck * centrality.max(0.4),
            Zone::Works => 2.0,
            _ => 1.4 + 1.2 * luck,
        };
        (STOREY_HEIGHT * storeys.floor().min(most)).min(rules.max_height)
    }
}

impl Site<'_> {
    fn setback(&self) -> f64 {
        if self.is_terraced { 0.0 } else { self.yards.front }
    }
}

impl Front {
    /// A building of some depth, and the same with its side and rear yards.
    fn rectangles(&self, yards: Yards, depth: f64) -> [Rectangle; 2] {
        [(-yards.side, depth), (0.0, depth + yards.rear)].map(|(wider, depth)| Rectangle {
            centre: self.middle + self.along.perp() * depth / 2.0,
            along: self.along,
            half: DVec2::new(self.width / 2.0 + wider, depth / 2.0),
        })
    }
}
