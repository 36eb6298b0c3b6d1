//! The nodes that a host lends.

use std::ffi::{c_char, c_void};

use groundwork_core::InvalidValue;
use groundwork_core::finalize::{Clips, MAX_NODES, Role, SceneHost, SurfaceMatch};

use super::{GwReportMatch, GwSurfaceMatch};
use crate::growing::{self, grows_after};
use crate::status::{Failure, GW_ERROR_CALLBACK, Outcome};

/// The host's id for one of its nodes. Zero is none.
pub type GwNode = u64;

/// The host's id for one of its materials. Zero is none.
pub type GwMaterial = u64;

/// A sum of `GW_ROLE_` values.
pub type GwRoles = u32;

/// The node has a place in 3D space, as a candidate's root must.
pub const GW_ROLE_SPATIAL: GwRoles = 1;
/// The node draws a mesh.
pub const GW_ROLE_MESH: GwRoles = 2;
/// The node plays animation.
pub const GW_ROLE_PLAYER: GwRoles = 4;
/// The node has a parent, or is otherwise not the finalizer's to free.
pub const GW_ROLE_ATTACHED: GwRoles = 8;

/// One of the `GW_CLIPS_` values.
pub type GwClips = u32;

/// The player has no clip.
pub const GW_CLIPS_NONE: GwClips = 0;
/// The player has clips, but no track of any names a node that exists.
pub const GW_CLIPS_WITHOUT_TARGETS: GwClips = 1;
/// The player has a clip that moves something.
pub const GW_CLIPS_PLAYABLE: GwClips = 2;

/// Names are cut to this many bytes.
pub const GW_MAX_NAME_BYTES: usize = 1024;

/// A host's scene tree. It is passed to each call and never kept.
///
/// Each callback runs on the calling thread and returns 0, or anything else to fail the call. After
/// a failure only `destroy` is called, so nothing leaks. A callback may be null if no call needs it.
/// It may grow.
#[repr(C)]
#[derive(Default)]
pub struct GwNodes {
    /// `sizeof(GwNodes)`.
    pub struct_size: u32,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Makes a detached tree from a scene, or leaves `root` 0 if `scene` is not one.
    pub instantiate:
        Option<unsafe extern "C" fn(user: *mut c_void, scene: u64, root: *mut GwNode) -> i32>,
    /// Destroys a detached node and everything under it.
    pub destroy: Option<unsafe extern "C" fn(user: *mut c_void, root: GwNode) -> i32>,
    /// Writes the first `capacity` children in order, and sets `count` to how many there are in all.
    pub children: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            node: GwNode,
            children: *mut GwNode,
            capacity: usize,
            count: *mut usize,
        ) -> i32,
    >,
    /// Says what kind of node this is.
    pub roles:
        Option<unsafe extern "C" fn(user: *mut c_void, node: GwNode, roles: *mut GwRoles) -> i32>,
    /// Counts the surfaces of a mesh node.
    pub surface_count:
        Option<unsafe extern "C" fn(user: *mut c_void, mesh: GwNode, count: *mut u32) -> i32>,
    /// Gets the material that a surface is drawn with, an override before the mesh's own, or 0.
    pub material: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            mesh: GwNode,
            surface: u32,
            material: *mut GwMaterial,
        ) -> i32,
    >,
    /// Overrides a surface's material on this node alone, leaving the shared mesh as it is.
    pub set_material: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            mesh: GwNode,
            surface: u32,
            material: GwMaterial,
        ) -> i32,
    >,
    /// For matching by name: writes up to `capacity` bytes of a node's name into the zeroed `name`.
    pub node_name: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            node: GwNode,
            name: *mut c_char,
            capacity: usize,
        ) -> i32,
    >,
    /// The same for a material.
    pub material_name: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            material: GwMaterial,
            name: *mut c_char,
            capacity: usize,
        ) -> i32,
    >,
    /// For the strict check: says what a player has to play.
    pub clips:
        Option<unsafe extern "C" fn(user: *mut c_void, player: GwNode, clips: *mut GwClips) -> i32>,
}

grows_after!(GwNodes.clips: *const c_void);

/// A [`GwNodes`] as the core's host. Once a callback has failed, the tree reads as empty.
pub(super) struct HostNodes {
    table: GwNodes,
    failure: Option<Failure>,
}

/// Calls one of the table's callbacks, and says whether it succeeded.
macro_rules! call {
    ($host:ident.$callback:ident($($argument:expr),*)) => {{
        let callback = $host.table.$callback;
        let user = $host.table.user;
        // SAFETY: by the contract of `HostNodes::new`; each pointer given is to a live local or buffer.
        let code = callback.map(|callback| unsafe { callback(user, $($argument),*) });
        $host.check(stringify!($callback), code)
    }};
}

/// Gets a value through a callback's last argument, or else its default.
macro_rules! ask {
    ($host:ident.$callback:ident($($argument:expr),*)) => {{
        let mut value = Default::default();
        let answered = $host.failure.is_none() && call!($host.$callback($($argument,)* &raw mut value));
        if answered { value } else { Default::default() }
    }};
}

macro_rules! ask_name {
    ($host:ident.$callback:ident($id:expr)) => {{
        let mut name = [0u8; GW_MAX_NAME_BYTES];
        let answered = $host.failure.is_none()
            && call!($host.$callback($id, name.as_mut_ptr().cast(), name.len()));
        let bytes = name.split(|&byte| byte == 0).next().filter(|_| answered);
        String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned()
    }};
}

impl HostNodes {
    /// # Safety
    /// `table` is null or valid, and its callbacks can be called with its `user`.
    pub unsafe fn new(table: *const GwNodes) -> Outcome<Self> {
        // SAFETY: by this function's contract.
        let table = unsafe { growing::read("nodes", table, GwNodes::default()) }?;
        Ok(Self { table, failure: None })
    }

    /// As [`new`](Self::new), for a call that must be able to free what it owns.
    pub unsafe fn owning(table: *const GwNodes) -> Outcome<Self> {
        // SAFETY: by the contract of `new`.
        let host = unsafe { Self::new(table) }?;
        host.table
            .destroy
            .ok_or_else(|| InvalidValue::new("the destroy callback", "null", "set"))?;
        Ok(host)
    }

    /// Fails if a callback did, after freeing `owned`, which the caller will then never hear of.
    pub fn finish(mut self, owned: Option<GwNode>) -> Outcome {
        if let Some(root) = owned.filter(|_| self.failure.is_some()) {
            self.free(root);
        }
        self.failure.map_or(Ok(()), Err)
    }

    /// # Safety
    /// `report` can be called with the table's `user`.
    pub unsafe fn report(&mut self, report: GwReportMatch, lines: Vec<SurfaceMatch<GwNode>>) {
        let Some(report) = report else { return };
        for line in lines.into_iter().map(GwSurfaceMatch::from) {
            if self.failure.is_none() {
                // SAFETY: by this function's contract; `line` outlives the call.
                self.check("report", Some(unsafe { report(self.table.user, &raw const line) }));
            }
        }
    }

    fn check(&mut self, callback: &str, code: Option<i32>) -> bool {
        match code {
            Some(0) => {}
            Some(code) => self.fail(format!("the {callback} callback returned {code}")),
            None => self.fail(format!("the {callback} callback is null")),
        }
        code == Some(0)
    }

    fn fail(&mut self, message: String) {
        self.failure.get_or_insert_with(|| Failure::new(GW_ERROR_CALLBACK, message));
    }

    fn roles(&mut self, node: GwNode) -> GwRoles {
        ask!(self.roles(node))
    }
}

impl SceneHost for HostNodes {
    type Scene = u64;
    type Node = GwNode;
    type Material = GwMaterial;

    fn instantiate(&mut self, scene: &u64) -> Option<GwNode> {
        Some(ask!(self.instantiate(*scene))).filter(|&root| root != 0)
    }

    fn free(&mut self, root: GwNode) {
        call!(self.destroy(root));
    }

    /// A node that the host could not describe might be attached, so it is not freed.
    fn is_attached(&mut self, node: &GwNode) -> bool {
        self.roles(*node) & GW_ROLE_ATTACHED != 0 || self.failure.is_some()
    }

    fn children(&mut self, node: &GwNode, children: &mut Vec<GwNode>) {
        const FIRST_GUESS: usize = 16;
        let start = children.len();
        let mut list = |host: &mut Self, capacity: usize| -> usize {
            children.resize(start + capacity, 0);
            ask!(host.children(*node, children[start..].as_mut_ptr(), capacity))
        };
        let mut count = list(self, FIRST_GUESS);
        if count > MAX_NODES {
            // The core refuses so many before it looks at any.
            return children.resize(start + MAX_NODES, 0);
        }
        if count > FIRST_GUESS {
            count = list(self, count).min(count);
        }
        children.truncate(start + count);
        if children[start..].contains(&0) {
            children.truncate(start);
            self.fail("the children callback gave a null node".into());
        }
    }

    fn has_role(&mut self, node: &GwNode, role: Role) -> bool {
        let bit = match role {
            Role::Spatial => GW_ROLE_SPATIAL,
            Role::Mesh => GW_ROLE_MESH,
            Role::Player => GW_ROLE_PLAYER,
        };
        self.roles(*node) & bit != 0
    }

    fn surface_count(&mut self, mesh: &GwNode) -> usize {
        let count: u32 = ask!(self.surface_count(*mesh));
        count as usize
    }

    fn material(&mut self, mesh: &GwNode, surface: usize) -> Option<GwMaterial> {
        Some(ask!(self.material(*mesh, surface as u32))).filter(|&material| material != 0)
    }

    fn set_material(&mut self, mesh: &GwNode, surface: usize, material: &GwMaterial) {
        if self.failure.is_none() {
            call!(self.set_material(*mesh, surface as u32, *material));
        }
    }

    fn node_name(&mut self, node: &GwNode) -> String {
        ask_name!(self.node_name(*node))
    }

    fn material_name(&mut self, material: &GwMaterial) -> String {
        ask_name!(self.material_name(*material))
    }

    fn clips(&mut self, player: &GwNode) -> Clips {
        match ask!(self.clips(*player)) {
            GW_CLIPS_NONE => Clips::None,
            GW_CLIPS_WITHOUT_TARGETS => Clips::WithoutTargets,
            GW_CLIPS_PLAYABLE => Clips::Playable,
            other => {
                self.fail(format!("the clips callback gave {other}, which is no GW_CLIPS_ value"));
                Clips::None
            }
        }
    }

    fn identity(&self, node: &GwNode) -> Option<u64> {
        Some(*node)
    }
}
