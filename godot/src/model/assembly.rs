//! Turns a plan into nodes on the main thread, a few steps at a time.

use std::time::{Duration, Instant};

use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::InternalMode;
use godot::classes::{
    ArrayMesh, CollisionShape3D, Marker3D, MeshInstance3D, MultiMesh, MultiMeshInstance3D, Shape3D,
    StandardMaterial3D, StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::colliders::Collider;
use super::materials::Palette;
use super::plan::{Plan, Step};

pub(super) const MESHES: &str = "Meshes";
const COLLIDERS: &str = "Colliders";

/// Metadata on a body without shape nodes: a name for each of its shapes, by index.
const SHAPE_NAMES: &str = "shape_names";

pub struct Assembly {
    plan: Plan,
    step_count: usize,
    /// What the longer of the last few steps took.
    long_step: Duration,
    root: Gd<Node3D>,
    drawn: Branch,
    bodies: Branch,
    markers: Branch,
    collision_layer: u32,
    is_two_sided: bool,
    has_shape_nodes: bool,
    palette: Option<Palette>,
    materials: Vec<Gd<StandardMaterial3D>>,
    meshes: Vec<Gd<ArrayMesh>>,
    shapes: Vec<Gd<Shape3D>>,
}

impl Assembly {
    /// Will fill `root`, which stays the caller's to free. Have it in the tree from the start, or
    /// entering the tree will do most of the work in one frame.
    pub fn new(plan: Plan, root: Gd<Node3D>, collision_layer: u32) -> Self {
        let mut top = Branch::new(root.clone());
        let [drawn, bodies, markers] = [MESHES, COLLIDERS, "Markers"].map(|name| {
            let node = Node3D::new_alloc();
            top.add(name, node.clone());
            Branch::new(node)
        });
        Self {
            step_count: plan.steps.len(),
            long_step: Duration::ZERO,
            plan,
            root,
            drawn,
            bodies,
            markers,
            collision_layer,
            is_two_sided: false,
            has_shape_nodes: true,
            palette: None,
            materials: Vec::new(),
            meshes: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// For models whose materials of one name and colour are alike.
    pub fn share_materials(&mut self, palette: Palette) {
        self.palette = Some(palette);
    }

    /// Makes the triangles to come solid from behind too.
    pub fn make_two_sided(&mut self) {
        self.is_two_sided = true;
    }

    /// Gives the bodies to come their shapes directly. That is several times as quick, but such
    /// shapes cannot be saved, and their names are the body's metadata.
    pub fn omit_shape_nodes(&mut self) {
        self.has_shape_nodes = false;
    }

    /// Changes the layer of the bodies that are made, and of those to come.
    pub fn set_collision_layer(&mut self, layer: u32) {
        if std::mem::replace(&mut self.collision_layer, layer) != layer {
            set_collision_layer(&self.root, layer);
        }
    }

    /// Takes one step, and more while another is likely to fit in `budget`. Returns whether all are
    /// done.
    pub fn advance(&mut self, budget: Duration) -> bool {
        let start = Instant::now();
        while let Some(step) = self.plan.steps.pop_front() {
            let before = start.elapsed();
            self.take(step);
            let after = start.elapsed();
            // Long steps alternate with short ones, so they are forgotten slowly.
            self.long_step = (after - before).max(self.long_step * 3 / 4);
            if after + self.long_step >= budget {
                break;
            }
        }
        self.plan.steps.is_empty()
    }

    /// Whether no script has freed a branch that is being filled.
    pub fn is_intact(&self) -> bool {
        [&self.drawn, &self.bodies, &self.markers]
            .iter()
            .all(|branch| branch.node.is_instance_valid())
    }

    pub fn progress(&self) -> f64 {
        1.0 - self.plan.steps.len() as f64 / self.step_count.max(1) as f64
    }

    pub fn root(&self) -> Gd<Node3D> {
        self.root.clone()
    }

    /// Hides or shows the meshes. Hiding the root would also visit every collider.
    pub fn set_drawn(&mut self, is_drawn: bool) {
        self.drawn.node.set_visible(is_drawn);
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Material(paint) => self.materials.push(match &self.palette {
                Some(palette) => palette.material(paint),
                None => paint.into_material(),
            }),
            Step::Shape(shape) => self.shapes.push(shape.into_resource(self.is_two_sided)),
            Step::Mesh { arrays, material } => {
                let mut mesh = ArrayMesh::new_gd();
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
                mesh.surface_set_material(0, &self.materials[material]);
                self.meshes.push(mesh);
            }
            Step::Single { name, mesh, transform } => {
                let mut node = MeshInstance3D::new_alloc();
                node.set_mesh(&self.meshes[mesh]);
                node.set_transform(transform);
                self.drawn.add(&name, node);
            }
            Step::Batch { name, mesh, transforms } => {
                self.drawn.add(&name, batch(&self.meshes[mesh], &transforms));
            }
            Step::Body(colliders) => self.bodies.add("body", self.body(colliders)),
            Step::Marker { name, transform } => {
                let mut node = Marker3D::new_alloc();
                node.set_transform(transform);
                self.markers.add(&name, node);
            }
        }
    }

    /// Whole before it enters the tree, so that the physics builds it once.
    fn body(&self, colliders: Vec<Collider>) -> Gd<StaticBody3D> {
        let mut body = StaticBody3D::new_alloc();
        body.set_collision_layer(self.collision_layer);
        if !self.has_shape_nodes {
            let names = colliders.iter().map(|collider| GString::from(&collider.name));
            body.set_meta(SHAPE_NAMES, &PackedStringArray::from_iter(names).to_variant());
        }
        let mut branch = Branch::new(body.clone().upcast());
        for Collider { name, shape, transform } in colliders {
            if self.has_shape_nodes {
                let mut node = CollisionShape3D::new_alloc();
                node.set_shape(&self.shapes[shape]);
                node.set_transform(transform);
                branch.add(&name, node);
            } else {
                let owner = body.create_shape_owner(&branch.node);
                body.shape_owner_set_transform(owner, transform);
                body.shape_owner_add_shape(owner, &self.shapes[shape]);
            }
        }
        body
    }
}

fn batch(mesh: &Gd<ArrayMesh>, transforms: &PackedFloat32Array) -> Gd<MultiMeshInstance3D> {
    let mut batch = MultiMesh::new_gd();
    batch.set_transform_format(TransformFormat::TRANSFORM_3D);
    batch.set_mesh(mesh);
    batch.set_instance_count((transforms.len() / 12) as i32);
    // With no display, Godot keeps a buffer but drops transforms that are set one by one.
    batch.set_buffer(transforms);
    let mut node = MultiMeshInstance3D::new_alloc();
    node.set_multimesh(&batch);
    node
}

/// A parent that numbers children of the same name. Godot's own way searches them all each time.
struct Branch {
    node: Gd<Node3D>,
    uses: FxHashMap<String, usize>,
}

impl Branch {
    fn new(node: Gd<Node3D>) -> Self {
        Self { node, uses: FxHashMap::default() }
    }

    fn add(&mut self, name: &str, child: Gd<impl Inherits<Node>>) {
        let name = if name.is_empty() { "unnamed" } else { name };
        let uses = self.uses.entry(name.into()).and_modify(|uses| *uses += 1).or_insert(1);
        let mut child = child.upcast::<Node>();
        child.set_name(&if *uses == 1 { name.into() } else { format!("{name}_{uses}") });
        self.node.add_child(&child);
    }
}

fn bodies_under(root: &Gd<Node3D>) -> Vec<Gd<StaticBody3D>> {
    let children = root.get_node_or_null(COLLIDERS).map(|group| group.get_children());
    children.unwrap_or_default().iter_shared().filter_map(|body| body.try_cast().ok()).collect()
}

/// Changes the layer of the bodies under the root of an assembly.
pub fn set_collision_layer(root: &Gd<Node3D>, layer: u32) {
    let others = bodies_under(root).into_iter().filter(|body| body.get_collision_layer() != layer);
    others.for_each(|mut body| body.set_collision_layer(layer));
}

/// Tells the physics that the root of an assembly has moved, which Godot would leave until the frame ends.
pub fn move_bodies_now(root: &Gd<Node3D>) {
    if root.is_inside_tree() {
        bodies_under(root).iter_mut().for_each(|body| body.force_update_transform());
    }
}

/// Makes the root of an assembly the user's, to be edited and saved.
pub fn hand_over(root: &Gd<Node3D>) {
    for mut node in root.find_children_ex("*").owned(false).done().iter_shared() {
        node.set_owner(root);
    }
}

/// Whether a node can be given the root of an assembly now. Godot refuses while the node's children
/// are being made ready, and only trying tells.
pub fn takes_children(mut node: Gd<Node3D>) -> bool {
    if node.is_node_ready() || !node.is_inside_tree() {
        return true;
    }
    let trial = Node::new_alloc();
    node.add_child_ex(&trial).internal(InternalMode::FRONT).done();
    let is_taken = trial.get_parent().is_some();
    trial.free();
    if !is_taken {
        let class = node.get_class();
        godot_error!(
            "{class}: it cannot block in a child's _ready: use call_deferred, or await its ready"
        );
    }
    is_taken
}
