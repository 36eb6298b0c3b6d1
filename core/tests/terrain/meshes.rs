use std::collections::HashMap;

use groundwork_core::model::Model;
use groundwork_core::terrain::{Heightfield, MeshOptions, Shape, Terrain};
use groundwork_core::{DVec3, Job};

/// Neither the cell nor the chunk divides the field evenly.
fn meshed() -> (Heightfield, Model) {
    let mut terrain = Terrain::new(Shape::Canyon { depth: 12.0, floor: 0.2 }, 50.0, 31.0);
    terrain.cell_size = 0.7;
    let (field, mut options) = (terrain.bake(Job::default()).unwrap(), MeshOptions::default());
    options.chunk_cells = 16;
    let model = field.to_model(&options, Job::default()).unwrap();
    (field, model)
}

#[test]
fn the_triangles_face_up_cover_the_field_and_are_the_height_querys() {
    let ((field, model), mut area) = (meshed(), 0.0);
    model.validate().unwrap();
    for (instance, mesh) in model.instances.iter().zip(&model.meshes) {
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|at| {
                instance.position + DVec3::from(mesh.positions[at as usize].map(f64::from))
            });
            let inside = a * 0.2 + b * 0.5 + c * 0.3;
            assert!((field.height(inside.x, inside.z).unwrap() - inside.y).abs() < 0.001);
            area += (b - a).cross(c - a).y / 2.0;
        }
    }
    assert!((area - 50.4 * 31.5).abs() < 0.02, "{area}");
}

#[test]
fn chunks_share_their_seams_to_the_bit_in_single_precision() {
    let ((field, model), mut seen) = (meshed(), HashMap::new());
    for (instance, mesh) in model.instances.iter().zip(&model.meshes) {
        for (at, local) in mesh.positions.iter().enumerate() {
            let world =
                [0, 1, 2].map(|axis| (instance.position[axis] as f32 + local[axis]).to_bits());
            let (look, uv) = ((mesh.normals[at], mesh.colours[at]), mesh.uvs[at]);
            let (first_look, first_uv) = *seen.entry(world).or_insert((look, uv));
            let repeats = [uv[0] - first_uv[0], uv[1] - first_uv[1]];
            assert!(
                look == first_look
                    && repeats.iter().all(|count| (count - count.round()).abs() < 1e-4)
            );
        }
    }
    assert_eq!((model.meshes.len(), seen.len()), (15, field.heights().len()));
}

#[test]
fn floors_are_low_and_walls_are_rock() {
    let (model, options) = (meshed().1, MeshOptions::default());
    let is_near = |a: &[f32; 3], b: [f32; 3]| (0..3).all(|part| (a[part] - b[part]).abs() < 1e-6);
    for mesh in &model.meshes {
        for ((position, normal), colour) in
            mesh.positions.iter().zip(&mesh.normals).zip(&mesh.colours)
        {
            assert!(normal[1] > 0.7 || is_near(colour, options.rock));
            assert!(position[1] > -12.0 || normal[1] < 0.99 || is_near(colour, options.low));
        }
    }
}
