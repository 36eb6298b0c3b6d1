//! Published elevation has cells that are wider than a road.

use groundwork_core::terrain::Heightfield;

use crate::generate;

#[test]
fn roads_on_coarse_cells_neither_hang_nor_are_buried() {
    for (seed, cell_size) in (0..).zip([10.0, 30.0, 90.0]) {
        let side = (720.0 / cell_size) as usize + 1;
        let height = |index: usize| {
            let [x, z] = [index % side, index / side].map(|step| step as f64 * cell_size);
            (15.0 * (x / 150.0).sin() * (z / 180.0).cos()) as f32
        };
        let land =
            Heightfield::new(side, cell_size, (0..side * side).map(height).collect()).unwrap();
        let city = generate(&land, |settings| settings.seed = seed);
        assert_eq!(city.check(&land), [], "{cell_size} m");
        assert!(city.terrain().cell_size() <= 5.0 && city.plan().lots().len() > 50);
        assert!((city.terrain().far_corner()[0] - 720.0).abs() < 1e-9);
    }
}
