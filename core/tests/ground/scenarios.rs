//! The scenarios that every host runs.

use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Area, Region};

use crate::level::{Kind, Level, Slab, fill, ground_with};

#[test]
fn the_shared_scenarios_hold() {
    let (mut ground, mut level, mut names) = (ground_with(|_| {}), Level::default(), Vec::new());
    for line in include_str!("../../../tests/scenarios.txt").lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let numbers: Vec<f64> = words.iter().filter_map(|word| word.parse().ok()).collect();
        let is_near =
            |answer: Answer, y: f64| answer.ground().is_some_and(|found| (found - y).abs() <= 0.01);
        match (words.first().copied().unwrap_or("#"), &numbers[..]) {
            ("#", _) => {}
            ("scenario", []) => {
                (ground, level) = (
                    ground_with(|settings| settings.ignore = vec!["roof".into()]),
                    Level::default(),
                );
            }
            (step @ ("slab" | "mover"), &[a, b, c, d, y, along_x, along_z]) => {
                let kind = match step {
                    "mover" => Kind::Moving,
                    _ if ground.settings().ignores(words[1]) => Kind::Ignored,
                    _ => Kind::Static,
                };
                level.0.push(Slab {
                    kind,
                    slope: [along_x, along_z],
                    ..Slab::new(names.len() as u64, [a, b, c, d], y)
                });
                names.push(words[1]);
            }
            ("remove", []) => {
                let id = names.iter().rposition(|&name| name == words[1]).unwrap() as u64;
                level.0.retain(|slab| slab.id != id);
            }
            ("tick", &[count]) => (0..count as u32)
                .for_each(|_| ground.tick_with_shapes(&mut level.clone(), &mut level)),
            ("fill", &[a, b, c, d]) => {
                ground.prefetch(Area::new(a, b, c, d)).unwrap();
                fill(&mut ground, &mut level.clone(), &mut level);
            }
            ("invalidate", &[a, b, c, d, tiles]) => {
                assert_eq!(
                    ground.invalidate(Region::Box(Area::new(a, b, c, d))),
                    Ok(tiles as usize),
                    "{line}"
                );
            }
            (step @ ("cached" | "exact"), &[x, z, y]) => {
                let before = ground.stats().cached;
                assert!(is_near(ground.ground_y(x, z, &mut level), y), "{line}");
                assert_eq!(ground.stats().cached > before, step == "cached", "{line}");
            }
            ("none", &[x, z]) => {
                assert_eq!(ground.ground_y(x, z, &mut level), Answer::NoGround, "{line}")
            }
            ("below", &[x, from, z, y]) => {
                let (position, before) = (DVec3::new(x, from, z), ground.stats().cached);
                assert!(is_near(ground.ground_y_below(position, &mut level), y), "{line}");
                ground.ground_y_below_many([position], &mut level, |_, answer| {
                    assert!(is_near(answer, y), "{line}");
                });
                assert_eq!(ground.stats().cached, before + 2, "{line}");
            }
            ("normal", &[x, z, a, b, c]) => {
                let normal = ground.ground_at(x, z, &mut level).ground().unwrap().normal;
                assert!(normal.abs_diff_eq(DVec3::new(a, b, c), 0.01), "{line}");
            }
            _ => panic!("cannot read: {line}"),
        }
    }
}
