//! Which tiles should be loaded, and how finely.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{Detail, StreamSettings, TileMaker};

/// The share of a tile's side that a focus may move before the wanted tiles are chosen again.
pub(super) const FOCUS_SLACK: f64 = 1.0 / 64.0;

/// The tiles that are wanted, nearest first.
#[derive(Default)]
pub(super) struct Wants {
    pub tiles: Vec<([i32; 2], Detail)>,
    /// Every tile this near a focus is among them.
    pub reach: f64,
    /// What tiles in range took when they were made, so that one too large is not made again and again.
    sizes: FxHashMap<([i32; 2], Detail), usize>,
}

impl Wants {
    pub(super) fn record(&mut self, coordinates: [i32; 2], detail: Detail, bytes: usize) {
        self.sizes.insert((coordinates, detail), bytes);
    }

    pub(super) fn update(
        &mut self,
        focuses: impl Iterator<Item = DVec2>,
        loaded: impl Fn([i32; 2]) -> Option<Detail>,
        maker: &TileMaker,
        rules: &StreamSettings,
    ) {
        // The ground at a focus is whole only with every tile that may reach over it.
        let essential = maker.overhang() + maker.tile_size() * FOCUS_SLACK;
        let near_radius = rules.near_radius.max(essential);
        let radius = rules.far_radius.max(near_radius);
        let mut distances = FxHashMap::<[i32; 2], f64>::default();
        for focus in focuses {
            let [first, last] =
                [-1.0, 1.0].map(|side| maker.owner(focus + side * (radius + rules.hysteresis)));
            for coordinates in (first[1]..=last[1])
                .flat_map(|row| (first[0]..=last[0]).map(move |column| [column, row]))
            {
                let nearest = distances.entry(coordinates).or_insert(f64::MAX);
                *nearest = nearest.min(maker.distance(focus, coordinates));
            }
        }
        self.sizes.retain(|(coordinates, _), _| distances.contains_key(coordinates));

        let in_range = distances
            .into_iter()
            .filter(|&(coordinates, _)| maker.has_tile(coordinates))
            .filter_map(|(coordinates, distance)| {
                let grace = |has: bool| if has { rules.hysteresis } else { 0.0 };
                let is_near =
                    distance <= near_radius + grace(loaded(coordinates) == Some(Detail::Near));
                let rank = match distance <= essential {
                    true => distance - essential,
                    false => {
                        (distance - grace(loaded(coordinates).is_some())).max(f64::MIN_POSITIVE)
                    }
                };
                let detail = if is_near { Detail::Near } else { Detail::Far };
                (rank <= radius).then_some((rank, coordinates, detail))
            });
        let mut ranked: Vec<_> = in_range.collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        let mut left = rules.memory_megabytes * 1e6;
        self.reach = radius;
        let affordable = ranked.into_iter().take_while(|&(rank, coordinates, detail)| {
            left -= self.sizes.get(&(coordinates, detail)).map_or(0.0, |&bytes| bytes as f64);
            let is_affordable = rank <= 0.0 || left > 0.0;
            self.reach = if is_affordable { radius } else { rank };
            is_affordable
        });
        self.tiles = affordable.map(|(_, coordinates, detail)| (coordinates, detail)).collect();
    }
}
