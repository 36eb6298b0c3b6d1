//! The nodes of one level or tile, and how each step adds to them.

use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::InternalMode;
use godot::classes::{
    ArrayMesh, CollisionShape3D, Marker3D, MeshInstance3D, MultiMesh, MultiMeshInstance3D, Shape3D,
    StandardMaterial3D, StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::steps::{Placed, Step};
use crate::convert::if_alive;

/// Metadata on a body without shape nodes: a name for each of its shapes, by index.
const SHAPE_NAMES: &str = "shape_names";

/// How a node wants its groups made.
#[derive(Default)]
pub struct Style {
    pub collision_layer: u32,
    /// Makes triangles solid from behind too.
    pub is_two_sided: bool,
    /// Tiles ignore their parent's transform, and share their materials. Their bodies hold their shapes
    /// directly, which is several times as quick but cannot be saved.
    pub is_for_tiles: bool,
    pub(super) shared_materials: FxHashMap<(String, u32), Gd<StandardMaterial3D>>,
}

pub struct GroupNodes {
    pub root: Gd<Node3D>,
    drawn: Branch,
    bodies: Branch,
    markers: Branch,
    materials: FxHashMap<usize, Gd<StandardMaterial3D>>,
    meshes: FxHashMap<usize, Gd<ArrayMesh>>,
    shapes: FxHashMap<usize, Gd<Shape3D>>,
}

impl GroupNodes {
    pub fn new(position: Vector3, style: &Style) -> Self {
        let mut root = Node3D::new_alloc();
        root.set_as_top_level(style.is_for_tiles);
        root.set_position(position);
        let [mut drawn, bodies, markers] = ["Meshes", "Colliders", "Markers"].map(|name| {
            let mut node = Node3D::new_alloc();
            node.set_name(name);
            root.add_child(&node);
            Branch::new(node)
        });
        // Hiding the root would also visit every collider.
        drawn.node.hide();
        let (materials, meshes, shapes) = Default::default();
        Self { root, drawn, bodies, markers, materials, meshes, shapes }
    }

    /// Takes a step. A new node is returned after its parent, since adding it runs scripts.
    pub fn build(&mut self, step: Step, style: &mut Style) -> Option<[Gd<Node>; 2]> {
        match step {
            Step::Open => {}
            Step::Shape(index, shape) => {
                _ = self.shapes.insert(index, shape.into_resource(style.is_two_sided))
            }
            Step::Mesh { index, arrays, material, decoded } => {
                self.materials.extend(decoded.map(|decoded| match style.is_for_tiles {
                    true => {
                        let shared = style.shared_materials.entry(decoded.key());
                        (material, shared.or_insert_with(|| decoded.into_resource()).clone())
                    }
                    false => (material, decoded.into_resource()),
                }));
                let mut mesh = ArrayMesh::new_gd();
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
                mesh.surface_set_material(0, &self.materials[&material]);
                self.meshes.insert(index, mesh);
            }
            Step::Single(Placed { name, index, transform }) => {
                let mut node = MeshInstance3D::new_alloc();
                node.set_mesh(&self.meshes[&index]);
                node.set_transform(transform);
                return Some(self.drawn.name(&name, node));
            }
            Step::Batch { name, mesh, transforms } => {
                return Some(self.drawn.name(&name, batch(&self.meshes[&mesh], &transforms)));
            }
            Step::Body(shapes) => {
                let body = self.body(shapes, style);
                return Some(self.bodies.name("body", body));
            }
            Step::Marker { name, transform } => {
                let mut node = Marker3D::new_alloc();
                node.set_transform(transform);
                return Some(self.markers.name(&name, node));
            }
        }
        None
    }

    /// Whether no script has freed a branch.
    pub fn is_intact(&self) -> bool {
        self.branches().count() == 3
    }

    /// The parent of what is drawn. From here on, only nodes hold the group's resources.
    pub fn finish(&mut self) -> Option<Gd<Node3D>> {
        (self.materials, self.meshes, self.shapes) = Default::default();
        if_alive(&self.drawn.node)
    }

    pub fn newest_node(&self) -> Option<Gd<Node>> {
        self.branches().find(|branch| branch.get_child_count() > 0)?.get_child(-1)
    }

    pub fn bodies(&self) -> Vec<Gd<StaticBody3D>> {
        let children = if_alive(&self.bodies.node).map(|branch| branch.get_children());
        children.unwrap_or_default().iter_shared().filter_map(|body| body.try_cast().ok()).collect()
    }

    fn branches(&self) -> impl Iterator<Item = Gd<Node3D>> {
        [&self.bodies, &self.drawn, &self.markers]
            .into_iter()
            .filter_map(|each| if_alive(&each.node))
    }

    /// Whole before it enters the tree, so that the physics builds it once.
    fn body(&self, shapes: Vec<Placed>, style: &Style) -> Gd<StaticBody3D> {
        let mut body = StaticBody3D::new_alloc();
        body.set_collision_layer(style.collision_layer);
        if style.is_for_tiles {
            let names = shapes.iter().map(|shape| GString::from(&shape.name));
            body.set_meta(SHAPE_NAMES, &PackedStringArray::from_iter(names).to_variant());
        }
        let mut branch = Branch::new(body.clone().upcast());
        for Placed { name, index, transform } in shapes {
            if style.is_for_tiles {
                let owner = body.create_shape_owner(&branch.node);
                body.shape_owner_set_transform(owner, transform);
                body.shape_owner_add_shape(owner, &self.shapes[&index]);
            } else {
                let mut node = CollisionShape3D::new_alloc();
                node.set_shape(&self.shapes[&index]);
                node.set_transform(transform);
                body.add_child(&branch.name(&name, node)[1]);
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

    /// Names a node that is to be its child, and returns the two.
    fn name(&mut self, name: &str, child: Gd<impl Inherits<Node>>) -> [Gd<Node>; 2] {
        let name = if name.is_empty() { "unnamed" } else { name };
        let uses = self.uses.entry(name.into()).and_modify(|uses| *uses += 1).or_insert(1);
        let mut child = child.upcast::<Node>();
        child.set_name(&if *uses == 1 { name.into() } else { format!("{name}_{uses}") });
        [self.node.clone().upcast(), child]
    }
}

/// Makes the root of a group the user's, to be edited and saved.
pub fn hand_over(root: &Gd<Node3D>) {
    for mut node in root.find_children_ex("*").owned(false).done().iter_shared() {
        node.set_owner(root);
    }
}

/// Whether a node can be given the root of a group now. Godot refuses while the node's children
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
