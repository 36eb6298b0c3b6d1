//! Draws the cache over the level: blue where it answers, red where it casts, amber where queued.

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, RenderingServer, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use groundwork_core::ground::{
    Area, DebugSquare, Ground, Hit, Ray, RayCaster, RayResult, SquareState,
};

use super::rays::Rays;

const CACHED: Color = Color::from_rgba(0.0, 0.3, 1.0, 0.35);
const CASTS: Color = Color::from_rgba(1.0, 0.15, 0.1, 0.75);
const QUEUED: Color = Color::from_rgba(1.0, 0.7, 0.1, 0.4);

const REACH: f64 = 24.0;
const LIFT: f64 = 0.03;
const TICKS_BETWEEN_REDRAWS: u32 = 10;

pub struct Overlay {
    instance: Rid,
    mesh: Gd<ArrayMesh>,
    material: Gd<StandardMaterial3D>,
    /// The counters and the place at the last redraw.
    drawn: Option<([u64; 3], Vector3)>,
    ticks: u32,
}

impl Overlay {
    pub fn new(scenario: Rid) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_cull_mode(CullMode::DISABLED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        let mesh = ArrayMesh::new_gd();
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), scenario);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Self { instance, mesh, material, drawn: None, ticks: 0 }
    }

    pub fn tick(&mut self, centre: Vector3, ground: &Ground, rays: &mut Rays) {
        let stats = ground.stats();
        let now = Some(([stats.filled, stats.dropped, stats.queued], (centre / 4.0).floor()));
        self.ticks += 1;
        if self.drawn.is_none() || (self.drawn != now && self.ticks >= TICKS_BETWEEN_REDRAWS) {
            (self.drawn, self.ticks) = (now, 0);
            self.redraw(
                &ground.debug_squares(centre.x.into(), centre.z.into(), REACH),
                ground,
                rays,
            );
        }
    }

    fn redraw(&mut self, squares: &[DebugSquare], ground: &Ground, rays: &mut Rays) {
        let mut vertices = Vec::new();
        let mut colours = Vec::new();
        for square in squares {
            let Area { min_x, min_z, max_x, max_z } = square.area;
            let gap = 0.04 * (max_x - min_x);
            let [left, near, right, far] = [min_x + gap, min_z + gap, max_x - gap, max_z - gap];
            let corners = [[left, near], [right, near], [right, far], [left, far]];
            let (heights, colour) = match square.state {
                SquareState::Cached(heights) => (heights, CACHED),
                state => {
                    let Some(y) = highest(corners, ground, rays) else { continue };
                    ([y; 4], if state == SquareState::Casts { CASTS } else { QUEUED })
                }
            };
            for corner in [0, 1, 2, 0, 2, 3] {
                let [x, z] = corners[corner];
                vertices.push(Vector3::new(x as f32, (heights[corner] + LIFT) as f32, z as f32));
                colours.push(colour);
            }
        }
        self.mesh.clear_surfaces();
        if !vertices.is_empty() {
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
            arrays.set(
                ArrayType::VERTEX.to_index(),
                &PackedVector3Array::from(vertices).to_variant(),
            );
            arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(colours).to_variant());
            self.mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
            self.mesh.surface_set_material(0, &self.material);
        }
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}

/// Casts past the core, so that looking at the cache leaves its counters alone.
fn highest(corners: [[f64; 2]; 4], ground: &Ground, rays: &mut Rays) -> Option<f64> {
    let span = ground.bounds();
    let skips_left = ground.settings().max_skips;
    let mut results = [RayResult::default(); 4];
    rays.cast(
        &corners.map(|[x, z]| Ray { x, z, top: span.max.y, bottom: span.min.y, skips_left }),
        &mut results,
    );
    let height = |result: &RayResult| {
        if let Hit::Ground(surface) = result.hit { Some(surface.y) } else { None }
    };
    results.iter().filter_map(height).reduce(f64::max)
}
