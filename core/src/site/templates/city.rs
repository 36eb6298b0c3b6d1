//! Graded streets on both banks of a river, with bridges, a flyover and dense quarters.

use glam::DVec2;

use super::PlaceProps;
use super::common::{Done, Plot, points};
use crate::InvalidValue;
use crate::geometry::plane::resampled;
use crate::geometry::random::Random;
use crate::site::survey::LandFeatures;
use crate::site::{Course, Earthworks, Filter, Form, Layout, Placement, Run, Sizes, Stage};

const PAVEMENT_WIDTH: f64 = 1.3;

/// Where paving's top lies over graded ground.
const ROAD_TOP: f64 = 0.06;

/// The streets' middle lines, from the centre. Avenues run along the river, and rows cross it.
struct StreetGrid {
    centre: DVec2,
    level: f64,
    street: f64,
    /// On one bank. The other is its mirror.
    avenues: Vec<f64>,
    rows: Vec<f64>,
}

pub(super) fn cut(
    works: &mut Earthworks,
    survey: &LandFeatures,
    mut random: Random,
) -> Result<PlaceProps, InvalidValue> {
    let street = (3.5 + 0.02 * survey.size).min(7.0);
    let bank = (0.1 * survey.size).clamp(8.0, 20.0);
    let edge = (survey.half - 2.0 - street / 2.0).min(DVec2::splat(450.0));
    let plan = StreetGrid {
        centre: survey.centre,
        level: survey.level.max(works.water_level.map_or(f64::MIN, |water| water + 1.0)),
        street,
        avenues: divide(bank + street / 2.0, edge.x, 1, &mut random),
        rows: divide(-edge.y, edge.y, 2, &mut random),
    };
    let blocks = plan.blocks();
    let heart = plan.centre + random.in_disc(0.2 * survey.size.min(900.0));
    let from_heart = |block: &[DVec2; 2]| block[0].distance(heart);
    let downtown = blocks
        .iter()
        .copied()
        .min_by(|a, b| from_heart(a).total_cmp(&from_heart(b)))
        .unwrap_or_default();

    let network: Vec<_> = plan.streets(0.0).iter().map(|street| points(street)).collect();
    works.terrain.grade(&network, street + 2.0 * PAVEMENT_WIDTH + 4.0, plan.level, 6.0)?;
    works.terrain.flatten_pad(downtown[0].into(), downtown[1].into(), 0.0, plan.level, 0.0)?;
    // The river comes second, or the streets would dam it at every crossing.
    let phase = random.angle();
    let sway = (0.5 * bank - 2.0 - 1.5 * works.terrain.cell_size()).max(0.0);
    let course = resampled(&[-1.0, 1.0].map(|end| DVec2::Y * end * (survey.half.y + 5.0)), 3.0);
    let bend = |at: &DVec2| {
        (plan.centre + *at + DVec2::X * sway * libm::sin(phase + at.y / (1.6 * bank))).into()
    };
    let water = *works.water_level.get_or_insert(plan.level - 1.6);
    works.terrain.carve_channel(
        &course.iter().map(bend).collect::<Vec<_>>(),
        bank,
        water - 1.2,
        1.8,
    )?;

    Ok(Box::new(move |stage| {
        plan.pave(stage, bank)?;
        let tallest = (14.0 + 0.11 * stage.survey.size).min(60.0);
        for &block in &blocks {
            plan.pavement(stage, block)?;
            if block != downtown {
                let nearness = 1.0
                    - (block[0].distance(downtown[0]) / (1.3 * edge.max_element() + 40.0)).min(1.0);
                quarter(stage, block, 7.0 + (tallest - 7.0) * nearness * nearness, &mut random)?;
            }
        }
        let tower = Plot {
            centre: downtown[0],
            width: (downtown[1].min_element() - 2.0 * PAVEMENT_WIDTH - 2.0).min(0.6 * tallest),
            yaw: 0.0,
        };
        stage.keep_clear_around(tower.centre, 0.77 * tower.width);
        for side in [-1.0, 1.0] {
            let [from, to] = [-edge.y, edge.y].map(|z| plan.at(side * (bank - 1.8), z).into());
            let promenade = Layout::Line { from, to, count: (edge.y / 3.0) as u32 };
            let trees = Placement::new(
                "tree",
                Form::Tree,
                promenade,
                Sizes::Varied { min: [2.4, 3.8, 2.4], max: [3.0, 5.2, 3.0] },
            );
            stage.place(&trees.filtered([
                Filter::Slope { min: 0.0, max: 0.2 },
                Filter::Dry,
                Filter::Fits(0.1),
            ]))?;
        }
        stage.spawn_at(plan.at(plan.avenues[0], plan.rows[0] + 2.0 * street).into())?;
        stage.raise_landmark(tower.building("skyscraper", Form::Skyscraper, 1.9 * tallest))
    }))
}

/// Streets about 30 m apart with both ends, and at least `least` blocks between them.
fn divide(from: f64, to: f64, least: u32, random: &mut Random) -> Vec<f64> {
    let count = (((to - from) / 30.0).round() as u32).max(least);
    let shift = |at: u32, random: &mut Random| {
        if at.is_multiple_of(count) { 0.0 } else { random.between(-0.1, 0.1) }
    };
    (0..=count)
        .map(|at| from + (to - from) * (f64::from(at) + shift(at, random)) / f64::from(count))
        .collect()
}

impl StreetGrid {
    fn at(&self, x: f64, z: f64) -> DVec2 {
        self.centre + DVec2::new(x, z)
    }

    /// Avenues, then each bank's part of every row, which stops `bank` from the centre.
    fn streets(&self, bank: f64) -> Vec<[DVec2; 2]> {
        let far = self.avenues[self.avenues.len() - 1] + self.street / 2.0;
        let ends = [self.rows[0], self.rows[self.rows.len() - 1]];
        let one_bank = |side: f64| {
            let avenues = self.avenues.iter().map(move |&x| ends.map(|z| self.at(side * x, z)));
            avenues.chain(self.rows.iter().map(move |&z| [bank, far].map(|x| self.at(side * x, z))))
        };
        one_bank(1.0).chain(one_bank(-1.0)).collect()
    }

    /// Each block's middle and size, from kerb to kerb.
    fn blocks(&self) -> Vec<[DVec2; 2]> {
        let mut blocks = Vec::new();
        for (x, z) in
            self.avenues.windows(2).flat_map(|x| self.rows.windows(2).map(move |z| (x, z)))
        {
            let size = DVec2::new(x[1] - x[0], z[1] - z[0]) - self.street;
            blocks.extend(
                [1.0, -1.0]
                    .map(|side| [self.at(side * x[0].midpoint(x[1]), z[0].midpoint(z[1])), size]),
            );
        }
        blocks
    }

    fn pave(&self, stage: &mut Stage, bank: f64) -> Done {
        let flyover_row = self.rows[self.rows.len() / 2];
        let streets = self.streets(bank);
        for &street in &streets {
            stage
                .lay(&Run::new("street", Course::Paving, street, self.street).made_of("asphalt"))?;
        }
        let y = self.level + ROAD_TOP;
        let crossings = self
            .rows
            .iter()
            .enumerate()
            .filter(|&(at, &z)| z != flyover_row && (at % 2 == 0 || self.rows.len() < 6));
        for (_, &z) in crossings {
            self.deck(stage, "bridge", [-bank, bank], z, [y, y], self.street)?;
        }
        // Each ramp fills the length of one block, so that no avenue runs into it.
        let last_spanned = (self.avenues.len() - 1) / 2;
        let top = self.avenues[last_spanned] + self.street / 2.0;
        let foot = self.avenues[last_spanned + 1] - self.street / 2.0;
        let high = y + (0.26 * (foot - top)).min(6.5);
        let width = self.street - 1.0;
        for side in [-1.0, 1.0] {
            self.deck(stage, "ramp", [side * foot, side * top], flyover_row, [y, high], width)?;
        }
        self.deck(stage, "flyover", [-top, top], flyover_row, [high, high], width)?;
        let piers = self.avenues[..=last_spanned]
            .windows(2)
            .map(|x| x[0].midpoint(x[1]))
            .chain([top + 1.0]);
        for x in piers.flat_map(|x| [x, -x]) {
            let size = glam::DVec3::new(1.0, high - self.level - 0.5, 0.45 * width);
            let pier = crate::site::Prop::standing(
                "flyover-pier",
                Form::Box,
                self.at(x, flyover_row),
                size,
                0.0,
            );
            stage.rest_numbered(pier.made_of("concrete").in_group("ways"))?;
        }
        Ok(())
    }

    /// A roadway across x, between parapets.
    fn deck(
        &self,
        stage: &mut Stage,
        name: &str,
        ends: [f64; 2],
        z: f64,
        [from, to]: [f64; 2],
        width: f64,
    ) -> Done {
        let run = |name: &str, aside: f64, lift: f64, width: f64| {
            let course = if from == to {
                Course::Pinned { y: to + lift }
            } else {
                Course::Sloped { from: from + lift, to: to + lift }
            };
            Run::new(name, course, ends.map(|x| self.at(x, z + aside)), width)
        };
        stage.lay(&run(name, 0.0, 0.0, width).made_of("paving"))?;
        [-0.5, 0.5].iter().try_for_each(|side| {
            stage.lay(&run("parapet", side * (width - 0.4), 0.38, 0.4).made_of("plaster"))
        })
    }

    fn pavement(&self, stage: &mut Stage, [middle, size]: [DVec2; 2]) -> Done {
        let corners =
            [[-1.0, 0.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, 0.0]];
        let path =
            corners.map(|corner| middle + DVec2::from(corner) * (size - PAVEMENT_WIDTH) / 2.0);
        stage.lay(&Run::new("pavement", Course::Paving, path, PAVEMENT_WIDTH).made_of("concrete"))
    }
}

/// Buildings of up to `height` shoulder to shoulder round a block, or now and then a park.
fn quarter(
    stage: &mut Stage,
    [middle, size]: [DVec2; 2],
    height: f64,
    random: &mut Random,
) -> Done {
    let room = size - 2.0 * PAVEMENT_WIDTH - 0.3;
    let filters = [Filter::Slope { min: 0.0, max: 0.3 }, Filter::Dry, Filter::Fits(0.1)];
    if stage.survey.size > 100.0 && random.chance(0.1) {
        let park = Layout::Clusters {
            centres: vec![middle.into()],
            radius: room.min_element() / 2.0,
            count: 20,
        };
        let trees = Placement::new(
            "tree",
            Form::Tree,
            park,
            Sizes::Varied { min: [3.0, 4.0, 3.0], max: [4.6, 6.5, 4.6] },
        );
        return stage.place(&trees.filtered(filters)).map(drop);
    }
    let lots = (room / (6.0 + 0.12 * height)).round().max(DVec2::ONE);
    let side = (room / lots).min_element() - 0.25;
    let layout = Layout::Blocks {
        centre: middle.into(),
        count: [1, 1],
        block: room.into(),
        street: 0.0,
        lots: lots.as_uvec2().into(),
    };
    let sizes =
        Sizes::Varied { min: [side, (0.4 * height).max(4.5), side], max: [side, height, side] };
    let materials =
        if height > 18.0 { ["glass", "concrete", "plaster"] } else { ["brick", "plaster", "clay"] };
    let form = if height < 9.0 { Form::House } else { Form::Block };
    let buildings = Placement::new("building", form, layout, sizes)
        .made_of(materials[(3.0 * random.share()) as usize]);
    stage.place(&buildings.filtered(filters)).map(drop)
}
