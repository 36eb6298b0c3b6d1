use groundwork_core::DVec3;
use groundwork_core::terrain::Heightfield;

fn field() -> Heightfield {
    Heightfield::new(3, 0.1, vec![0.0, 1.0, 4.0, 2.0, 7.0, 3.0]).unwrap()
}

#[test]
fn a_translated_field_keeps_its_shape() {
    let moved = field().translated(DVec3::new(10.0, 5.0, -20.0)).unwrap();
    assert_eq!(moved.origin(), [10.0, -20.0]);
    assert_eq!(moved.heights(), [5.0, 6.0, 9.0, 7.0, 12.0, 8.0]);
    assert!(field().translated(DVec3::new(0.0, f64::NAN, 0.0)).is_err());
}

#[test]
fn a_finer_grid_reads_the_triangles_from_rim_to_rim() {
    let found = field().with_origin([0.7, -0.3]).unwrap().resample(5, 3).unwrap();
    let expected = [0.0, 0.5, 1.0, 2.5, 4.0, 1.0, 1.5, 4.0, 5.5, 3.5, 2.0, 4.5, 7.0, 5.0, 3.0];
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
}

#[test]
fn a_grid_that_is_too_small_or_too_large_is_refused() {
    assert!(field().resample(1, 9).is_err());
    assert!(field().resample(usize::MAX, 2).is_err());
}

#[test]
fn a_grid_beneath_the_field_never_bridges_a_crease() {
    // A road's cutting runs aslant, and the grid's samples miss its edges.
    let cutting = |at: u8| (f32::from(at % 12) - 0.6 * f32::from(at / 12) - 2.0).abs().max(1.0);
    let field = Heightfield::new(12, 1.0, (0..144).map(cutting).collect()).unwrap();
    let worst_lift = |heights: Vec<f32>| {
        let grid = Heightfield::new(33, 11.0 / 32.0, heights).unwrap();
        let points =
            (0..200 * 200).map(|at| [at % 200, at / 200].map(|step| f64::from(step) * 0.055));
        let lifts = points.map(|[x, z]| grid.height(x, z).unwrap() - field.height(x, z).unwrap());
        lifts.fold([0.0_f64; 2], |[low, high], lift| [low.min(lift), high.max(lift)])
    };
    assert!(worst_lift(field.resample(33, 33).unwrap())[1] > 0.05);
    let [sunk, lifted] = worst_lift(field.resample_beneath(33, 33).unwrap());
    assert!(lifted < 1e-5 && sunk > -0.3, "{sunk} to {lifted}");
}
