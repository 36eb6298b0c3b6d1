use std::sync::atomic::AtomicBool;

use glam::{DVec2, Vec3Swizzles};
use groundwork_core::city::{BasisField, ByWater, City, Disc, DrawnRoad, RoadClass, Settings};
use groundwork_core::{Job, JobError};

use crate::{asphalt, distance_to, flat, generate, hills, land, outline, spread};

#[test]
fn cities_on_random_terrain_are_sound() {
    for seed in crate::sweep::seeds(24, 240) {
        let land = hills([8.0, 20.0, 35.0][seed as usize / 4 % 3], seed);
        let city = generate(&land, |settings| {
            settings.seed = seed;
            settings.water_level = (seed % 5 == 0)
                .then_some(0.75 * land.height_range()[0] + 0.25 * land.height_range()[1]);
            if seed % 7 == 0 {
                (settings.trace.major_spacing, settings.trace.minor_spacing) = (50.0, 30.0);
            }
        });
        let mut problems = city.check(&land);
        problems.retain(|problem| problem.code != "island_left_empty");
        assert_eq!(problems, [], "seed {seed}");
        assert!(city.plan().lots().len() > 100, "seed {seed}: {}", city.plan().lots().len());
    }
}

#[test]
fn no_terrain_shows_through_the_road_meshes() {
    for seed in 0..8 {
        let city = generate(&hills(30.0, seed), |settings| settings.seed = seed);
        for point in asphalt(&city.road_model(Job::default()).unwrap()).into_iter().flat_map(spread)
        {
            let ground = city.terrain().height(point.x, point.z).unwrap();
            assert!(ground < point.y, "seed {seed}: {ground} at {point}");
        }
    }
}

#[test]
fn flat_ground_gets_a_grid() {
    let city = generate(&flat(), |_| ());
    let roads = city.plan().roads();
    for edge in roads.edges() {
        let [from, to] = outline(roads, edge);
        let across = match edge.class {
            RoadClass::Major => to.y - from.y,
            RoadClass::Minor => to.x - from.x,
            _ => (to - from).abs().min_element(),
        };
        assert!(across.abs() < 1e-6, "{from} to {to}");
    }
    assert!(city.plan().blocks().len() >= 24);
}

#[test]
fn major_roads_follow_the_contours_or_a_basis_field() {
    let centre = DVec2::new(250.0, 250.0);
    let cone = land([500, 500], |x, z| -0.06 * centre.distance(DVec2::new(x, z)));
    let radial = BasisField::Radial { centre: centre.into(), radius: 600.0, weight: 1.0 };
    for city in [
        generate(&cone, |_| ()),
        generate(&land([500, 500], |_, _| 0.0), |settings| settings.field.bases.push(radial)),
    ] {
        let roads = city.plan().roads();
        let majors: Vec<_> = roads
            .edges()
            .iter()
            .filter(|edge| edge.class == RoadClass::Major)
            .map(|edge| outline(roads, edge))
            .collect();
        let circling = majors.iter().filter(|[from, to]| {
            (to - from).normalize().dot((from - centre).normalize()).abs() < 0.35
        });
        assert!(circling.count() * 10 > majors.len() * 9 && majors.len() > 100);
    }
}

fn trench(width: f64) -> groundwork_core::terrain::Heightfield {
    land([600, 500], |x, _| (((x - 300.0).abs() - width / 2.0) * 3.0).clamp(-12.0, 0.0))
}

#[test]
fn short_spans_get_bridges_that_carving_spares() {
    for water in [Some(-2.0), None] {
        let land = trench(44.0);
        let city = generate(&land, |settings| {
            (settings.water_level, settings.field.terrain_weight) = (water, 0.0)
        });
        let roads = city.plan().roads();
        assert!(roads.edges().iter().any(|edge| edge.bridge), "{water:?}");
        assert!(
            [100.0, 500.0]
                .iter()
                .all(|&x| (city.plan().nearest_road_point([x, 250.0]).unwrap().x - x).abs() < 40.0)
        );
        let spans =
            roads.edges().iter().filter(|edge| edge.bridge).map(|edge| outline(roads, edge)[0]);
        let middles: Vec<_> = spans.filter(|point| (point.x - 300.0).abs() < 4.0).collect();
        assert!(
            !middles.is_empty()
                && middles
                    .iter()
                    .all(|point| city.terrain().height(point.x, point.y) == Some(-12.0)),
            "{water:?}"
        );
        assert_eq!(city.check(&land), []);
    }
    let city = generate(&trench(150.0), |settings| settings.water_level = Some(-2.0));
    assert!(city.plan().roads().edges().iter().all(|edge| !edge.bridge));
}

#[test]
fn drawn_roads_are_kept_and_joined() {
    let (land, drawn) =
        (hills(20.0, 4), [[-280.0, -200.0], [-40.0, 30.0], [0.0, 20.0], [290.0, 180.0]]);
    let city = generate(&land, |settings| settings.drawn.push(DrawnRoad::new(drawn)));
    for (pair, step) in drawn.windows(2).flat_map(|pair| (0..=50).map(move |step| (pair, step))) {
        let point = DVec2::from(pair[0]).lerp(pair[1].into(), f64::from(step) / 50.0);
        assert!(
            city.plan().nearest_road_point(point.into()).unwrap().xz().distance(point) < 0.01,
            "{point}"
        );
    }
    let edges = city.plan().roads().edges();
    let on_drawn =
        |node: usize| edges.iter().any(|edge| edge.drawn && [edge.a, edge.b].contains(&node));
    assert!(
        edges.iter().filter(|edge| !edge.drawn && (on_drawn(edge.a) || on_drawn(edge.b))).count()
            > 10
    );
    assert_eq!(city.check(&land), []);
}

#[test]
fn dense_curves_and_detours_are_kept_as_drawn() {
    let circle: Vec<[f64; 2]> = (0..=600)
        .map(|at| {
            (DVec2::new(250.0, 280.0)
                + 20.0 * DVec2::from_angle(std::f64::consts::TAU * f64::from(at) / 600.0))
            .into()
        })
        .collect();
    let paths = [
        circle,
        vec![[50.0, 100.0], [450.0, 100.0]],
        vec![[150.0, 100.0], [290.0, 100.2], [320.0, 140.0], [350.0, 100.0]],
    ];
    let city = generate(&flat(), |settings| {
        settings.drawn = paths.iter().cloned().map(DrawnRoad::new).collect();
        settings.trace.keep_out.push(Disc { centre: [250.0, 200.0], radius: 400.0 });
    });
    for &point in paths.iter().flatten() {
        assert!(
            city.plan().nearest_road_point(point).unwrap().xz().distance(point.into()) < 0.05,
            "{point:?}"
        );
    }
}

#[test]
fn large_lots_are_wide_as_well_as_deep() {
    let city = generate(&flat(), |settings| {
        (settings.lots.min_area, settings.lots.max_area) = (1000.0, 2000.0)
    });
    assert!(city.plan().lots().len() > 30, "{}", city.plan().lots().len());
}

#[test]
fn the_road_surface_has_no_step() {
    for seed in 0..8 {
        let city = generate(&hills(30.0, seed), |settings| settings.seed = seed);
        for [a, b, c] in asphalt(&city.road_model(Job::default()).unwrap()) {
            let (normal, longest) = (
                (b - a).cross(c - a),
                [b - a, c - b, a - c]
                    .map(|side| side.xz().length())
                    .into_iter()
                    .fold(0.0, f64::max),
            );
            let (slope, rise) = (normal.xz().length() / normal.y, normal.xz().length() / longest);
            assert!(slope < 0.5 || rise < 0.1, "seed {seed}: {a} {b} {c}");
        }
    }
}

#[test]
fn a_keep_out_disc_stays_empty() {
    let disc = Disc { centre: [250.0, 200.0], radius: 70.0 };
    let city = generate(&flat(), |settings| settings.trace.keep_out.push(disc));
    let (centre, roads) = (DVec2::from(disc.centre), city.plan().roads());
    assert!(
        roads
            .edges()
            .iter()
            .all(|edge| distance_to(centre, outline(roads, edge)) > 70.0 + edge.width / 2.0)
    );
    assert!(
        city.plan()
            .lots()
            .iter()
            .flat_map(|lot| lot.footprint)
            .all(|corner| centre.distance(corner.into()) >= 70.0)
    );
    assert!(city.plan().lots().len() > 200);
}

#[test]
fn lots_by_water_are_skipped_tagged_or_raised() {
    let shore = land([300, 200], |_, z| (0.25 * (z - 90.0)).min(2.5));
    let wet_lots = |by_water| {
        let city = generate(&shore, |settings| {
            (settings.water_level, settings.lots.by_water) = (Some(0.0), by_water);
            settings.drawn.push(DrawnRoad::new([[20.0, 101.0], [280.0, 101.0]]));
        });
        let wet =
            city.plan().lots().iter().filter(|lot| lot.footprint.iter().any(|[_, z]| *z < 90.0));
        wet.map(|lot| {
            (
                lot.shoreline,
                lot.footprint.iter().all(|&[x, z]| city.terrain().height(x, z).unwrap() > 0.0),
            )
        })
        .collect::<Vec<_>>()
    };
    assert_eq!(wet_lots(ByWater::Skip), []);
    let [tagged, raised] = [ByWater::Shoreline, ByWater::Raise].map(wet_lots);
    assert!(
        tagged.len() > 5 && tagged.iter().all(|lot| lot.0) && tagged.iter().any(|lot| !lot.1),
        "{tagged:?}"
    );
    assert!(raised.len() > 5 && raised.iter().all(|&lot| lot == (false, true)), "{raised:?}");
}

#[test]
fn buildings_keep_their_sizes_face_their_street_and_rise_to_the_centre() {
    let city = generate(&land([900, 900], |_, _| 0.0), |_| ());
    let mut heights = [Vec::new(), Vec::new()];
    for lot in city.plan().lots() {
        let [left, right, back, _] = lot.footprint.map(DVec2::from);
        let size = DVec2::new(left.distance(right), right.distance(back));
        assert!(size.min_element() > 5.999 && size.element_product() < 400.0, "{lot:?}");
        let entrance = DVec2::new(lot.entrance[0], lot.entrance[2]);
        assert!((5.9..13.0).contains(&distance_to(entrance, [left, right])), "{lot:?}");
        assert!((entrance - right).dot(right - back) > 0.0, "{lot:?}");
        heights[usize::from(left.distance(DVec2::splat(450.0)) > 200.0)].push(lot.height);
    }
    let [inner, outer] = heights.map(|all| all.iter().sum::<f64>() / all.len() as f64);
    assert!(inner > 1.5 * outer, "{inner} against {outer}");
}

#[test]
fn cities_are_the_same_on_every_platform() {
    let city = generate(&hills(25.0, 1), |settings| settings.seed = 9);
    let bytes = city
        .plan()
        .to_json()
        .into_bytes()
        .into_iter()
        .chain(city.terrain().heights().iter().flat_map(|y| y.to_le_bytes()));
    assert_eq!(
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte))
            .wrapping_mul(0x100_0000_01b3)),
        15124685201334599647
    );
    assert_ne!(city.plan().lots(), generate(&hills(25.0, 1), |_| ()).plan().lots());
}

#[test]
fn generation_and_the_check_can_be_cancelled() {
    let job = Job { progress: None, cancel: Some(&AtomicBool::new(true)) };
    assert_eq!(
        City::generate(&flat(), &Settings::default(), job).unwrap_err(),
        JobError::Cancelled
    );
    let city = City::generate(&flat(), &Settings::default(), Job::default()).unwrap();
    assert_eq!(city.check_with(&flat(), job), Err(JobError::Cancelled));
}

#[test]
fn the_plan_keeps_streets_that_run_from_junction_to_junction() {
    let city = generate(&hills(20.0, 1), |_| ());
    let roads = city.plan().roads();
    let found = city.plan().streets();
    let edges: usize = found.streets.iter().map(|street| street.nodes.len() - 1).sum();
    assert!(edges == roads.edges().len() && found.streets.len() < edges / 2);
    for (index, street) in found.streets.iter().enumerate() {
        let ends = street.junctions.map(|junction| &found.junctions[junction]);
        assert_eq!(ends.map(|end| end.node), [street.nodes[0], *street.nodes.last().unwrap()]);
        assert!(ends.iter().all(|end| end.streets.contains(&index)));
    }
    for junction in &found.junctions {
        let arms = roads.edges().iter().filter(|edge| [edge.a, edge.b].contains(&junction.node));
        assert_eq!(arms.count(), junction.streets.len());
    }
}
