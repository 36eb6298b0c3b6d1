//! The nodes of one level or tile, and how each step adds to them.

use std::rc::Rc;

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::InternalMode;
use godot::classes::{
    ArrayMesh, CollisionShape3D, GeometryInstance3D, Marker3D, Material, Mesh, MeshInstance3D,
    MultiMesh, MultiMeshInstance3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use groundwork_core::model::steps::Sight;
use rustc_hash::{FxHashMap, FxHashSet};

use super::materials::DecodedMaterial;
use super::steps::{Placed, Step, rows};
use crate::art::KitModel;
use crate::convert::if_alive;

/// Metadata on a body without shape nodes: a name for each of its shapes, by index.
pub const SHAPE_NAMES: &str = "shape_names";

/// How a node wants its groups made.
#[derive(Default)]
pub struct Style {
    pub collision_layer: u32,
    /// Makes triangles solid from behind too.
    pub is_two_sided: bool,
    /// Tiles ignore their parent's transform, and share their materials. Their bodies hold their shapes
    /// directly, which is several times as quick but cannot be saved.
    pub is_for_tiles: bool,
    pub art: Rc<OpenArt>,
    pub(super) shared_materials: FxHashMap<(String, u32, usize), Gd<Material>>,
}

/// The user's models by key, and materials by name.
#[derive(Default)]
pub struct OpenArt {
    pub models: Vec<KitModel>,
    pub materials: FxHashMap<String, Gd<Material>>,
}

impl Style {
    fn material_for(&mut self, decoded: DecodedMaterial) -> Gd<Material> {
        if let Some(own) = self.art.materials.get(&decoded.name) {
            return own.clone();
        }
        if !self.is_for_tiles {
            return decoded.into_resource().upcast();
        }
        self.shared_materials
            .entry(decoded.key())
            .or_insert_with(|| decoded.into_resource().upcast())
            .clone()
    }

    /// For a world that starts again, whose pictures lie elsewhere.
    pub fn forget_materials(&mut self) {
        self.shared_materials.clear();
    }
}

pub struct GroupNodes {
    pub root: Gd<Node3D>,
    drawn: Branch,
    bodies: Branch,
    markers: Branch,
    navigation: Option<Branch>,
    materials: FxHashMap<usize, Gd<Material>>,
    meshes: FxHashMap<usize, Gd<ArrayMesh>>,
    shapes: FxHashMap<usize, Gd<Shape3D>>,
    /// In the editor, the part that is being made, and the nodes of each.
    part: Option<u64>,
    parts: FxHashMap<u64, Vec<Gd<Node>>>,
}

impl GroupNodes {
    pub fn new(position: Vector3, style: &Style) -> Self {
        let mut root = Node3D::new_alloc();
        root.set_as_top_level(style.is_for_tiles);
        root.set_position(position);
        let [mut drawn, bodies, markers] =
            ["Meshes", "Colliders", "Markers"].map(|name| Branch::under(&mut root, name));
        // Hiding the root would also visit every collider.
        drawn.node.hide();
        let (navigation, materials, meshes, shapes, part, parts) = Default::default();
        Self { root, drawn, bodies, markers, navigation, materials, meshes, shapes, part, parts }
    }

    /// Takes a step. A new node is returned after its parent, since adding it runs scripts.
    pub fn build(&mut self, step: Step, style: &mut Style) -> Option<[Gd<Node>; 2]> {
        let made = self.make(step, style)?;
        if let Some(part) = self.part {
            self.parts.entry(part).or_default().push(made[1].clone());
        }
        Some(made)
    }

    pub fn parts(&self) -> FxHashSet<u64> {
        self.parts.keys().copied().collect()
    }

    /// Gives up the nodes of every part but these.
    pub fn keep_parts(&mut self, kept: &FxHashSet<u64>) -> Vec<Gd<Node>> {
        self.parts.extract_if(|part, _| !kept.contains(part)).flat_map(|(_, nodes)| nodes).collect()
    }

    fn make(&mut self, step: Step, style: &mut Style) -> Option<[Gd<Node>; 2]> {
        match step {
            Step::Open => {}
            Step::Part(part) => self.part = Some(part),
            Step::Shape(index, shape) => {
                _ = self.shapes.insert(index, shape.into_resource(style.is_two_sided))
            }
            Step::Mesh { index, arrays, material, decoded } => {
                self.materials
                    .extend(decoded.map(|decoded| (material, style.material_for(decoded))));
                let mut mesh = ArrayMesh::new_gd();
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
                mesh.surface_set_material(0, &self.materials[&material]);
                self.meshes.insert(index, mesh);
            }
            Step::Single(Placed { name, index, transform }, sight) => {
                let mut node = MeshInstance3D::new_alloc();
                node.set_mesh(&self.meshes[&index]);
                node.set_transform(transform);
                return Some(self.drawn.name(&name, seen_from(node.upcast(), sight)));
            }
            Step::Batch { name, mesh, transforms, sight } => {
                let node = batch(&self.meshes[&mesh].clone().upcast(), &transforms, sight);
                return Some(self.drawn.name(&name, node));
            }
            Step::Models { name, key, transforms, sight } => {
                let model = style.art.models.get(key.key as usize)?;
                let node = if key.is_whole {
                    whole_copy(model, transforms[0])
                } else {
                    batches(model, &transforms, sight)
                };
                return Some(self.drawn.name(&name, node));
            }
            Step::Region(region) => {
                let root = &mut self.root;
                let branch =
                    self.navigation.get_or_insert_with(|| Branch::under(root, "Navigation"));
                return if_alive(&branch.node).map(|_| branch.name("region", region.into_node()));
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
        let navigation = self.navigation.as_ref().and_then(|branch| if_alive(&branch.node));
        self.branches().chain(navigation).find(|branch| branch.get_child_count() > 0)?.get_child(-1)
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

fn seen_from(mut node: Gd<GeometryInstance3D>, sight: Sight) -> Gd<GeometryInstance3D> {
    node.set_visibility_range_begin(sight.from);
    // To Godot, 0 is no limit.
    node.set_visibility_range_end(if sight.to.is_finite() { sight.to } else { 0.0 });
    node.set_cast_shadows_setting(if sight.casts_shadow {
        ShadowCastingSetting::ON
    } else {
        ShadowCastingSetting::OFF
    });
    node
}

fn whole_copy(model: &KitModel, transform: Transform3D) -> Gd<Node3D> {
    let mut holder = Node3D::new_alloc();
    holder.set_transform(transform);
    model.scene.instantiate().inspect(|copy| holder.add_child(copy));
    holder
}

/// A `MultiMeshInstance3D` for each of a scene's meshes.
fn batches(model: &KitModel, transforms: &[Transform3D], sight: Sight) -> Gd<Node3D> {
    let mut holder = Node3D::new_alloc();
    for (index, (mesh, within)) in model.meshes.iter().enumerate() {
        let mut node = batch(
            mesh,
            &transforms.iter().flat_map(|&place| rows(place * *within)).collect(),
            sight,
        );
        node.set_name(&format!("mesh_{index}"));
        holder.add_child(&node);
    }
    holder
}

fn batch(mesh: &Gd<Mesh>, transforms: &PackedFloat32Array, sight: Sight) -> Gd<GeometryInstance3D> {
    let mut batch = MultiMesh::new_gd();
    batch.set_transform_format(TransformFormat::TRANSFORM_3D);
    batch.set_mesh(mesh);
    batch.set_instance_count((transforms.len() / 12) as i32);
    // With no display, Godot keeps a buffer but drops transforms that are set one by one.
    batch.set_buffer(transforms);
    let mut node = MultiMeshInstance3D::new_alloc();
    node.set_multimesh(&batch);
    seen_from(node.upcast(), sight)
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

    fn under(root: &mut Gd<Node3D>, name: &str) -> Self {
        let mut node = Node3D::new_alloc();
        node.set_name(name);
        root.add_child(&node);
        Self::new(node)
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

/// Makes the root of a group the user's, to be edited and saved. A copy of a kit's scene stays an instance of it.
pub fn hand_over(root: &Gd<Node3D>) {
    for mut node in root.find_children_ex("*").owned(false).done().iter_shared() {
        if node.get_owner().is_none() {
            node.set_owner(root);
        }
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
