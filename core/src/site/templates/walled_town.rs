//! A rampart with gates on a plateau, and streets that run like spokes to a keep.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::PlaceProps;
use super::common::{BUILDABLE, Done, Plot, arc, homes, points};
use crate::InvalidValue;
use crate::geometry::plane::{at_height, yaw_towards};
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::{Course, Earthworks, Filter, Form, Layout, Placement, Prop, Run, Sizes, Stage};

const GATES: usize = 4;
const STREET_WIDTH: f64 = 3.2;
const WALL_HEIGHT: f64 = 5.5;
const WALL_WIDTH: f64 = 2.0;

/// The width of the tower at each corner.
const TOWER: f64 = 5.2;

/// Half a gate's opening, and the width of the tower on each side of it.
const GATE: [f64; 2] = [2.2, 3.4];

#[derive(Clone, Copy)]
struct Town {
    centre: DVec2,
    /// From the centre to the middle of a side.
    radius: f64,
    level: f64,
    sides: usize,
    first_gate: f64,
}

pub(super) fn cut(
    works: &mut Earthworks,
    survey: &LandFeatures,
    mut random: Random,
) -> Result<PlaceProps, InvalidValue> {
    let radius = (0.25 * survey.size + 6.0).min(260.0);
    let sides = GATES * (radius / 19.0).round().max(2.0) as usize;
    let level = survey.level.max(works.water_level.map_or(f64::MIN, |water| water + 1.0));
    let town = Town { centre: survey.centre, radius, level, sides, first_gate: random.angle() };
    works.terrain.level(
        town.centre.into(),
        town.corner(0).distance(town.centre) + 3.0,
        level,
        0.12 * survey.size,
    )?;
    for gate in town.gates() {
        let doorstep = town.centre + gate * (radius + 5.0);
        let foot =
            survey.inside(town.centre + DVec2::from_angle(0.45).rotate(gate) * survey.size, 3.0);
        let mut road = crate::geometry::plane::resampled(
            &[town.centre + gate * radius, doorstep + gate * 2.0, foot],
            2.0,
        );
        crate::geometry::plane::smooth(&mut road[2..], 10);
        road.retain(|&at| survey.inside(at, 2.5) == at);
        // On the smallest sites the rim turns a road back towards the wall.
        let clear = |at: &DVec2| {
            (0..sides)
                .all(|side| town.corner(side).distance(*at) > (TOWER + STREET_WIDTH) / 2.0 + 0.5)
        };
        road.truncate(road.iter().copied().take_while(clear).count());
        works.cut_track(&road, STREET_WIDTH);
    }

    Ok(Box::new(move |stage| {
        stage.pave_tracks()?;
        let keep = Plot {
            centre: town.centre,
            width: (4.0 + 0.11 * radius).min(18.0),
            yaw: yaw_towards(DVec2::from_angle(town.first_gate)),
        };
        stage.keep_clear_around(keep.centre, 0.75 * keep.width);
        let streets = town.streets(stage, 0.71 * keep.width + 0.5 * STREET_WIDTH + 0.6)?;
        town.rampart(stage)?;
        town.houses(stage, streets, &mut random)?;
        stage.woods(Form::Tree, 0.16, &mut random)?;
        stage.rocks(
            260.0,
            Filter::ClearOfCircle { centre: town.centre.into(), radius: radius + 4.0 },
        )?;
        stage
            .spawn_at((town.centre + DVec2::from_angle(town.first_gate) * (radius - 4.0)).into())?;
        stage.raise_landmark(keep.building("keep", Form::Steeple, 2.9 * keep.width))
    }))
}

impl Town {
    fn gates(self) -> impl Iterator<Item = DVec2> {
        (0..GATES)
            .map(move |gate| DVec2::from_angle(self.first_gate + TAU * gate as f64 / GATES as f64))
    }

    /// Side `index` runs from this corner to the next.
    fn corner(&self, index: usize) -> DVec2 {
        let half_side = PI / self.sides as f64;
        let angle = self.first_gate + half_side * (2.0 * index as f64 - 1.0);
        self.centre + DVec2::from_angle(angle) * self.radius / libm::cos(half_side)
    }

    /// Spokes from a round market place, and rings between them.
    fn streets(&self, stage: &mut Stage, market: f64) -> Result<Vec<Vec<DVec2>>, InvalidValue> {
        let rings = ((self.radius - market - 9.0) / 17.0).floor();
        let ring = |at: f64| market + at * (self.radius - market - 11.0) / rings.max(1.0);
        let spoke =
            |out: DVec2, from: f64, to: f64| vec![self.centre + out * from, self.centre + out * to];
        let mut streets: Vec<_> =
            self.gates().map(|gate| spoke(gate, market, self.radius)).collect();
        streets.extend((0..=rings as u32).map(|at| arc(self.centre, ring(at.into()), 0.0, TAU)));
        if rings >= 2.0 {
            streets.extend(self.gates().map(|gate| {
                spoke(DVec2::from_angle(PI / 4.0).rotate(gate), ring(1.0), ring(rings))
            }));
        }
        for street in &streets {
            stage.lay(&Run::new("street", Course::Paving, street.clone(), STREET_WIDTH))?;
        }
        Ok(streets)
    }

    fn rampart(&self, stage: &mut Stage) -> Done {
        let wall = |from, to| {
            Run::new("rampart", Course::Rampart { height: WALL_HEIGHT }, [from, to], WALL_WIDTH)
        };
        for side in 0..self.sides {
            let from = self.corner(side);
            let to = self.corner(side + 1);
            let middle = from.midpoint(to);
            let along = (to - from).normalize();
            let tower = Prop::standing(
                "tower",
                Form::Tower,
                from,
                DVec3::new(TOWER, 11.5, TOWER),
                yaw_towards(self.centre - from),
            );
            stage.rest_numbered(tower.in_group("walls"))?;
            if side % (self.sides / GATES) == 0 {
                stage.lay(&wall(from, middle - along * (GATE[0] + 1.0)))?;
                stage.lay(&wall(middle + along * (GATE[0] + 1.0), to))?;
                self.gatehouse(stage, middle, along)?;
            } else {
                stage.lay(&wall(from, to))?;
                if side % (self.sides / GATES) == 1 {
                    let flight = [-4.5, 4.0]
                        .map(|end| middle + along * end + along.perp() * (WALL_WIDTH + 1.3) / 2.0);
                    let stairs =
                        Course::Stairs { from: self.level, to: self.level + WALL_HEIGHT - 0.8 };
                    stage.lay(
                        &Run::new("stairs", stairs, flight, 1.4)
                            .in_group("walls")
                            .filtered([Filter::Fits(0.1)]),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn gatehouse(&self, stage: &mut Stage, middle: DVec2, along: DVec2) -> Done {
        let [half_opening, width] = GATE;
        for side in [-1.0, 1.0] {
            let at = middle + along * side * (half_opening + width / 2.0);
            let tower = Prop::standing(
                "gate-tower",
                Form::Block,
                at,
                DVec3::new(width, 8.0, 4.0),
                yaw_towards(along.perp()),
            );
            stage.rest_numbered(tower.made_of("wall").in_group("walls"))?;
        }
        let size = DVec3::new(3.0, 2.8, 2.0 * half_opening + 0.6);
        let arch = Prop::new(
            stage.next_id("gate"),
            Form::Battlement,
            at_height(middle, self.level + 4.2),
            size,
        );
        stage.add(Prop { yaw: yaw_towards(along), ..arch.in_group("walls") })
    }

    /// Tall by the market and low by the wall, with cottages along the roads outside.
    fn houses(&self, stage: &mut Stage, streets: Vec<Vec<DVec2>>, random: &mut Random) -> Done {
        let close = [BUILDABLE[0], BUILDABLE[1], Filter::Fits(0.35)];
        let graded = Sizes::Graded {
            centre: self.centre.into(),
            radius: self.radius,
            near: [5.6, 9.0, 5.2],
            far: [5.2, 4.8, 5.0],
        };
        for (sizes, spacing) in
            [(graded, 19.0), (homes(), 2.0), (Sizes::Uniform([3.6, 3.8, 4.2]), 1.5)]
        {
            for street in &streets {
                let row = Layout::Beside {
                    path: points(street),
                    spacing,
                    offset: STREET_WIDTH / 2.0 + 3.5,
                };
                let material = if random.chance(0.3) { "clay" } else { "plaster" };
                stage.place(
                    &Placement::new("house", Form::House, row, sizes.clone())
                        .made_of(material)
                        .filtered(close),
                )?;
            }
        }
        let outside =
            Filter::ClearOfCircle { centre: self.centre.into(), radius: self.radius + 10.0 };
        for road in stage.tracks.clone().iter().filter(|road| road.path.len() > 1) {
            let row = Layout::Beside { path: points(&road.outline()), spacing: 17.0, offset: 7.0 };
            stage.place(
                &Placement::new("cottage", Form::House, row, homes())
                    .filtered([&BUILDABLE[..], &[outside]].concat())
                    .at_most(5),
            )?;
        }
        Ok(())
    }
}
