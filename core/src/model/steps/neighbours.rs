//! Splits things into groups of neighbours.

use glam::DVec3;

/// Reorders `items`, and returns runs of at most `limit` that lie close together, with their places
/// no more than `max_side` apart on any axis.
pub fn groups<T>(
    items: &mut [T],
    limit: usize,
    max_side: f64,
    place: impl Fn(&T) -> DVec3,
) -> Vec<&[T]> {
    let mut groups = Vec::new();
    let mut pending = Vec::from_iter((!items.is_empty()).then_some(items));
    while let Some(items) = pending.pop() {
        let [min, max] = bounds(items.iter().map(&place));
        let axis = (max - min).max_position();
        let cut = if (max - min)[axis] > max_side {
            items.iter().filter(|item| place(item)[axis] < min.midpoint(max)[axis]).count()
        } else if items.len() > limit {
            // Cutting at a multiple of the limit leaves all groups but one full.
            items.len().div_ceil(limit) / 2 * limit
        } else {
            groups.push(&*items);
            continue;
        };
        items.select_nth_unstable_by(cut, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let (low, high) = items.split_at_mut(cut.max(1));
        pending.extend([high, low]);
    }
    groups
}

pub fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
