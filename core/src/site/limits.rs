//! How much a site may hold. A count of props alone would not bound the work, since a heap costs the
//! square of its size, and a prop costs as much as the ground under it.

use glam::DVec2;

use crate::InvalidValue;
use crate::geometry::plane::bounds;
use crate::terrain::Heightfield;

/// The longest side that a site may have, in metres.
pub(super) const MAX_SIDE: f64 = 2048.0;

pub(super) const MAX_PROPS: usize = 250_000;

/// Metres of track in all.
pub(super) const MAX_TRACKS: f64 = 500_000.0;

/// Instances that swapped models may add up to.
pub(super) const MAX_DETAIL_PARTS: usize = 2_000_000;

/// Props whose bounds come this near, seen from above, are neighbours.
pub(super) const NEIGHBOURHOOD: f64 = 0.5;
const MAX_NEIGHBOURS: usize = 10_000_000;

/// Props may cover the site this many times, and this many square metres.
const MAX_LAYERS: f64 = 32.0;
const MAX_COVER: f64 = 16e6;

const MAX_FILTER_STEPS: usize = 200_000_000;

/// The square metres of terrain within an outline's bounds.
pub(super) fn cover(outline: &[DVec2], terrain: &Heightfield) -> f64 {
    let [near, far] = terrain.corners();
    let [min, max] = bounds(outline).map(|corner| corner.clamp(near, far));
    (max - min).element_product()
}

pub(super) fn check_cover(total: f64, terrain: &Heightfield) -> Result<(), InvalidValue> {
    let most = (MAX_LAYERS * cover(&terrain.corners(), terrain)).min(MAX_COVER);
    if total <= most {
        return Ok(());
    }
    let allowed = format!("at most {most:.0} m² on this site: use fewer or smaller props");
    Err(InvalidValue::new("the ground under all props", format!("{total:.0} m²"), allowed))
}

pub(super) fn check_neighbours(pairs: usize) -> Result<(), InvalidValue> {
    if pairs <= MAX_NEIGHBOURS {
        return Ok(());
    }
    let allowed = format!("at most {MAX_NEIGHBOURS}: spread the props out");
    Err(InvalidValue::new("the number of pairs of props in a heap", pairs, allowed))
}

/// A step is one neighbour or one square metre looked at.
pub(super) fn check_filter_steps(steps: usize) -> Result<(), InvalidValue> {
    if steps <= MAX_FILTER_STEPS {
        return Ok(());
    }
    let allowed = format!("at most {MAX_FILTER_STEPS}: use fewer spots, or shorter distances");
    Err(InvalidValue::new("the number of steps that filters take", steps, allowed))
}
