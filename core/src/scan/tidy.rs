//! Drops floating crumbs, and closes pinholes.

use std::collections::BTreeMap;

use glam::Vec3;
use petgraph::unionfind::UnionFind;

use super::surface::Surface;

/// A loose piece with less area than this many voxels' faces is a crumb.
const CRUMB_AREA: f32 = 60.0;
/// A hole whose rim is shorter than this many voxels is a pinhole.
const PINHOLE_RIM: f32 = 32.0;

pub fn drop_crumbs(surface: &mut Surface, voxel_size: f32) {
    let mut pieces = UnionFind::<u32>::new(surface.positions.len());
    for &[a, b, c] in &surface.triangles {
        pieces.union(a, b);
        pieces.union(a, c);
    }
    let pieces = pieces.into_labeling();
    let mut areas = vec![0.0; pieces.len()];
    for &triangle in &surface.triangles {
        areas[pieces[triangle[0] as usize] as usize] += surface.area_vector(triangle).length();
    }
    let is_kept =
        |vertex: usize| areas[pieces[vertex] as usize] >= CRUMB_AREA * voxel_size * voxel_size;

    let mut kept = Surface::default();
    let mut numbers = vec![0; pieces.len()];
    for vertex in (0..pieces.len()).filter(|&vertex| is_kept(vertex)) {
        numbers[vertex] = kept.positions.len() as u32;
        kept.positions.push(surface.positions[vertex]);
        kept.colours.push(surface.colours[vertex]);
    }
    let triangles = surface.triangles.iter().filter(|triangle| is_kept(triangle[0] as usize));
    kept.triangles =
        triangles.map(|triangle| triangle.map(|vertex| numbers[vertex as usize])).collect();
    *surface = kept;
}

/// Each gets a fan of triangles round a new vertex.
pub fn close_pinholes(surface: &mut Surface, voxel_size: f32) {
    for rim in rims(surface) {
        let edges = || rim.iter().zip(rim.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]);
        let position = |vertex: u32| surface.positions[vertex as usize];
        let length: f32 = edges().map(|[from, to]| position(from).distance(position(to))).sum();
        if length >= PINHOLE_RIM * voxel_size {
            continue;
        }
        let mean = |values: &[Vec3]| {
            rim.iter().map(|&vertex| values[vertex as usize]).sum::<Vec3>() / rim.len() as f32
        };
        let middle = surface.positions.len() as u32;
        surface.positions.push(mean(&surface.positions));
        surface.colours.push(mean(&surface.colours));
        surface.triangles.extend(edges().map(|[from, to]| [to, from, middle]));
    }
}

/// The loops of edges that have a triangle on one side only. No loop passes a vertex twice.
fn rims(surface: &Surface) -> Vec<Vec<u32>> {
    let followers = surface.followers();
    let mut open = BTreeMap::<u32, Vec<u32>>::new();
    for from in 0..surface.positions.len() as u32 {
        for &to in followers.of(from).iter().filter(|&&to| !followers.of(to).contains(&from)) {
            open.entry(from).or_default().push(to);
        }
    }
    let mut rims = Vec::new();
    for start in Vec::from_iter(open.keys().copied()) {
        let mut path = vec![start];
        let mut places = BTreeMap::from([(start, 0)]);
        while let Some(next) = path.last().and_then(|last| open.get_mut(last)?.pop()) {
            if let Some(&place) = places.get(&next) {
                let rim = path.split_off(place);
                rim.iter().for_each(|vertex| _ = places.remove(vertex));
                rims.push(rim);
            }
            places.insert(next, path.len());
            path.push(next);
        }
    }
    rims
}
