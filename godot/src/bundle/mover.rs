//! The body of a mesh that an animation moves.

use godot::classes::{AnimatableBody3D, CollisionShape3D, MeshInstance3D};
use godot::prelude::*;
use groundwork_core::model::MovingNode;
use groundwork_core::model::steps::has_area;

use crate::model::Shape;

/// A change of proportions that is too small to need new triangles.
const STRETCH_TOLERANCE: f32 = 1e-4;

/// A shape is scaled by at most this, up or down, since the physics judges triangles before scaling.
const MOST_SCALE: f32 = 2.0;

/// The physics can turn a shape and scale it evenly, but a mesh may also be squashed, sheared or mirrored.
/// So the body does not inherit the mesh's transform, and what it cannot take goes into its triangles.
pub struct Mover {
    mesh: Gd<MeshInstance3D>,
    pub body: Gd<AnimatableBody3D>,
    collider: Gd<CollisionShape3D>,
    node: MovingNode,
    /// What the shape's triangles have been multiplied by.
    baked: Basis,
    followed: Option<Transform3D>,
}

impl Mover {
    pub fn new(mut mesh: Gd<MeshInstance3D>, node: MovingNode) -> Self {
        let mut body = AnimatableBody3D::new_alloc();
        let collider = CollisionShape3D::new_alloc();
        // With it, the node would show a transform only after the next step.
        body.set_sync_to_physics(false);
        body.set_as_top_level(true);
        body.add_child(&collider);
        let baked = Basis::from_scale(Vector3::ZERO);
        let mut mover = Self { mesh: mesh.clone(), body, collider, node, baked, followed: None };
        // It enters the tree in its place, or it would sweep there from the origin.
        mover.follow();
        mesh.add_child(&mover.body);
        mover
    }

    /// Whether no script has freed any of its nodes.
    pub fn is_intact(&self) -> bool {
        self.mesh.is_instance_valid()
            && self.body.is_instance_valid()
            && self.collider.is_instance_valid()
    }

    /// Puts the body where the mesh is.
    pub fn follow(&mut self) {
        if !self.is_intact() || !self.mesh.is_inside_tree() {
            return;
        }
        let transform = self.mesh.get_global_transform();
        if self.followed == Some(transform) || !transform.is_finite() {
            return;
        }
        let turn = turn_of(transform.basis);
        let stretch = turn.transposed() * transform.basis;
        let scale = self.scale_to(stretch).unwrap_or_else(|| {
            self.bake(stretch);
            1.0
        });
        // Godot Physics would keep the old bounds of a body whose own scale changed.
        if (self.collider.get_scale().x / scale - 1.0).abs() > STRETCH_TOLERANCE {
            self.collider.set_scale(Vector3::splat(scale));
        }
        self.body.set_transform(Transform3D::new(turn, transform.origin));
        self.followed = Some(transform);
    }

    /// The even scale that makes the present triangles into those wanted, if there is one.
    fn scale_to(&self, stretch: Basis) -> Option<f32> {
        let size = |basis: Basis| basis.rows.map(Vector3::length).into_iter().sum::<f32>();
        let scale = size(stretch) / size(self.baked);
        let rows = stretch.rows.into_iter().zip(self.baked.rows);
        let error: f32 = rows.map(|(wanted, baked)| wanted.distance_to(baked * scale)).sum();
        let is_even = error <= STRETCH_TOLERANCE * size(stretch);
        (is_even && (1.0 / MOST_SCALE..=MOST_SCALE).contains(&scale)).then_some(scale)
    }

    fn bake(&mut self, stretch: Basis) {
        let stretched = |corner: [f32; 3]| (stretch * Vector3::from_array(corner)).to_array();
        let faces = Vec::from_iter(self.node.triangles.iter().map(|face| face.map(stretched)));
        let corners = || faces.as_flattened().iter().copied().map(Vector3::from_array).collect();
        let shape = has_area(&faces).then(|| Shape::Triangles(corners()).into_resource(true));
        self.collider.set_shape(shape.as_ref());
        self.baked = stretch;
    }
}

/// The rotation that has a basis's x axis, and its y axis as nearly as can be.
fn turn_of(basis: Basis) -> Basis {
    let frame = || {
        let x = basis.col_a().try_normalized()?;
        let z = x.cross(basis.col_b().try_normalized()?).try_normalized()?;
        let y = z.cross(x).try_normalized()?;
        Some(Basis::from_cols(x, y, x.cross(y)))
    };
    frame().unwrap_or(Basis::IDENTITY)
}
