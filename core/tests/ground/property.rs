//! Random edits, ticks, late and lost answers, and queries, held against the exact model.

use std::cell::Cell;

use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Area, Ground, RayResult, Region, Ticket};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::level::{Kind, Level, Slab, sampling_ground, settle};
use crate::terrain::Random;

const REACH: f64 = 12.0;

struct Game {
    random: Random,
    level: Level,
    ground: Ground,
    /// Answers cast against the level as it was, and not yet submitted.
    late: Vec<(Ticket, RayResult)>,
    asked: Vec<[f64; 2]>,
    slabs_made: u64,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let ground = sampling_ground(|settings| {
            settings.tile_cells = random.between(2.0, 9.0) as u32;
            settings.max_tiles = random.between(1.0, 60.0) as u32;
            settings.rays_per_tick = random.between(20.0, 900.0) as u32;
            settings.prefetch_radius = random.between(0.0, 6.0);
            settings.max_skips = 16;
        });
        Self {
            random,
            level: Level::default(),
            ground,
            late: Vec::new(),
            asked: Vec::new(),
            slabs_made: 0,
        }
    }

    fn pick(&mut self, count: usize) -> usize {
        self.random.between(0.0, count as f64) as usize
    }

    /// Wide slabs lie on the lattice and thin ones anywhere: what the cache promises to get exactly.
    fn add_slab(&mut self) {
        self.slabs_made += 1;
        let ([x, z], y) = (self.random.point(REACH), self.slabs_made as f64 * 37.0 % 101.0 * 4.0);
        let [width, depth] = self.random.point(12.0).map(|side| side.abs().ceil());
        let (left, near) = (x.floor() - 4.0, z.floor() - 4.0);
        let wide = Slab::new(self.slabs_made, [left, near, left + width, near + depth], y);
        let thin = Slab { area: Area::new(x, z, x + 0.1, z + depth), yaw: x, ..wide };
        let slab = match self.pick(6) {
            0 => thin,
            1 => Slab { kind: Kind::Moving, ..thin },
            2 => Slab { kind: Kind::Ignored, ..wide },
            _ => Slab { slope: self.random.point(0.1), ..wide },
        };
        self.level.0.push(slab);
        self.level.watched_by(&mut self.ground);
    }

    fn remove_slab(&mut self) {
        let index = self.pick(self.level.0.len());
        self.ground.forget_collider(self.level.0.remove(index).id);
    }

    /// An edit that the watcher cannot see, so the game announces it.
    fn tilt_slab(&mut self) {
        let index = self.pick(self.level.0.len());
        self.level.0[index].slope = self.random.point(0.1);
        let centre = self.level.0[index].shape().centre;
        self.ground.invalidate(Region::Circle { x: centre.x, z: centre.z, radius: 9.0 }).unwrap();
    }

    fn tick_by_ticket(&mut self) {
        let before = self.late.len();
        self.ground.begin_tick();
        self.ground.take_rays(usize::MAX, |ticket, ray| {
            self.late.push((ticket, self.level.first_hit(&ray).into()));
        });
        assert!(self.late.len() - before <= self.ground.settings().rays_per_tick as usize);
    }

    fn submit_some(&mut self) {
        for _ in 0..self.pick(2 * self.late.len()).min(self.late.len()) {
            let index = self.pick(self.late.len());
            let (ticket, result) = self.late.swap_remove(index);
            match self.pick(200) {
                0 => {}
                1 => _ = self.ground.submit(ticket, RayResult::default()),
                _ => _ = self.ground.submit(ticket, result),
            }
        }
    }

    fn query(&mut self) {
        let [x, z] = self.random.point(REACH);
        let y = self.random.between(0.0, 400.0);
        let below = self.ground.ground_y_below(DVec3::new(x, y, z), &mut self.level);
        assert_right(below, self.level.truth_below(x, y + 0.25, z), x, z);
        assert_right(self.ground.ground_y(x, z, &mut self.level), self.level.truth(x, z), x, z);

        self.asked.push(self.random.point(REACH));
        for &[x, z] in self.asked.iter().rev().take(20) {
            let answer = self.ground.reader().ground_y(x, z);
            if answer != Answer::Unknown {
                assert_right(answer, self.level.truth(x, z), x, z);
            }
        }
    }

    fn step(&mut self, choice: usize) {
        let [x, z] = self.random.point(REACH);
        match choice {
            0 | 1 if self.level.0.len() < 12 => self.add_slab(),
            2 if !self.level.0.is_empty() => self.remove_slab(),
            3 if !self.level.0.is_empty() => self.tilt_slab(),
            4 => self.ground.set_focus(&[[x, z], [z, x]]).unwrap(),
            5 => _ = self.ground.prefetch(Area::new(x, z, x + 9.0, z + 20.0)).unwrap(),
            6 if self.pick(10) == 0 => _ = self.ground.enter_scene(),
            7..14 => self.ground.tick(&mut self.level),
            14..20 => self.tick_by_ticket(),
            20..26 => self.submit_some(),
            _ => self.query(),
        }
        assert!(self.ground.stats().tiles <= u64::from(self.ground.settings().max_tiles));
    }
}

#[track_caller]
fn assert_right(answer: Answer, truth: Option<f64>, x: f64, z: f64) {
    let right = match (answer, truth) {
        (Answer::Ground(y), Some(true_y)) => (y - true_y).abs() <= 0.01,
        (answer, truth) => answer == Answer::NoGround && truth.is_none(),
    };
    assert!(right, "{answer:?} at ({x}, {z}), where the model has {truth:?}");
}

#[test]
fn every_known_answer_matches_the_model() {
    let cached = Cell::new(0);
    let play = |(seed, choices): (u64, Vec<usize>)| {
        let mut game = Game::new(seed);
        choices.into_iter().for_each(|choice| game.step(choice));

        // Whatever was lost on the way, every point is known in the end.
        let reader = game.ground.reader();
        game.asked.iter().for_each(|&[x, z]| _ = reader.ground_y(x, z));
        for _evicted_meanwhile in 0..2 {
            settle(&mut game.ground, &mut game.level);
            game.asked.retain(|&[x, z]| reader.ground_y(x, z) == Answer::Unknown);
        }
        prop_assert_eq!(game.asked, [[0.0; 2]; 0]);
        cached.update(|sum| sum + game.ground.stats().cached);
        Ok(())
    };
    let games = (any::<u64>(), vec(0..40usize, 0..1200));
    TestRunner::new(crate::sweep::cases(40, 400)).run(&games, play).unwrap();
    assert!(cached.get() > 20_000, "only {cached:?} answers came from the cache");
}
