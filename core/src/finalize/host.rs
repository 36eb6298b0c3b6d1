//! What a host lends: its scenes, nodes and materials.

/// Something that a node can be. One node may have several roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has a place in 3D space, as a candidate's root must.
    Spatial,
    /// It draws a mesh.
    Mesh,
    /// It plays animation.
    Player,
}

/// What a player has to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clips {
    /// No clip.
    None,
    /// Clips, but no track of any names a node that exists.
    WithoutTargets,
    /// A clip that moves something.
    Playable,
}

/// A host's scene tree.
pub trait SceneHost {
    /// A loaded asset that may be a scene.
    type Scene: ?Sized;
    /// A reference to a node. It owns nothing.
    type Node: Clone;
    /// A reference to a material.
    type Material: Clone;

    /// Makes a detached tree from a scene, or `None` from anything else.
    fn instantiate(&mut self, scene: &Self::Scene) -> Option<Self::Node>;

    /// Destroys a detached node and everything under it.
    fn free(&mut self, root: Self::Node);

    /// Whether something else owns the node: a parent, or the engine.
    fn is_attached(&mut self, node: &Self::Node) -> bool;

    /// Appends a node's children, in order.
    fn children(&mut self, node: &Self::Node, children: &mut Vec<Self::Node>);

    /// Whether a node has a role.
    fn has_role(&mut self, node: &Self::Node, role: Role) -> bool;

    /// How many surfaces a mesh node has.
    fn surface_count(&mut self, mesh: &Self::Node) -> usize;

    /// The material that a surface is drawn with: an override before the mesh's own.
    fn material(&mut self, mesh: &Self::Node, surface: usize) -> Option<Self::Material>;

    /// Overrides a surface's material on this node alone. The mesh, which is shared, stays as it is.
    fn set_material(&mut self, mesh: &Self::Node, surface: usize, material: &Self::Material);

    /// A node's name, for matching by name. An empty one matches nothing.
    fn node_name(&mut self, node: &Self::Node) -> String;

    /// A material's name, for matching by name. An empty one matches nothing.
    fn material_name(&mut self, material: &Self::Material) -> String;

    /// What a player has to play, for the strict check.
    fn clips(&mut self, player: &Self::Node) -> Clips;

    /// A number unique to the node, by which a cycle is caught. An engine that cannot have one
    /// returns `None` and saves the check.
    fn identity(&self, node: &Self::Node) -> Option<u64>;
}
