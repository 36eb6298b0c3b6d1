//! Candidates, their materials and their inventories.

use std::mem::MaybeUninit;

use groundwork_core::InvalidValue;
use groundwork_core::finalize::{
    self, Accepted, MatchedBy, Options, Rejection, Role, SurfaceMatch,
};

use super::nodes::HostNodes;
use super::{GW_ROLE_MESH, GW_ROLE_PLAYER, GW_ROLE_SPATIAL, GwNode, GwNodes, GwRoles};
use crate::pointers::{Buffer, output};
use crate::status::{Failure, GW_ERROR_CALLBACK, GwStatus, Outcome, guard};

/// A sum of `GW_FINALIZE_` values.
pub type GwFinalizeOptions = u32;

/// Match materials by their name, then by their mesh's, and only then by position.
pub const GW_FINALIZE_MATCH_BY_NAME: GwFinalizeOptions = 1;
/// Reject a candidate that has any player with nothing to play.
pub const GW_FINALIZE_STRICT: GwFinalizeOptions = 2;

/// One of the `GW_REJECTION_` values.
pub type GwRejection = u32;

/// Accepted.
pub const GW_REJECTION_NONE: GwRejection = 0;
/// The node is 0.
pub const GW_REJECTION_NO_NODE: GwRejection = 1;
/// The scene could not be instantiated.
pub const GW_REJECTION_NOT_A_SCENE: GwRejection = 2;
/// The root is not a 3D node.
pub const GW_REJECTION_ROOT_NOT_SPATIAL: GwRejection = 3;
/// The candidate already has a parent. It alone is not freed.
pub const GW_REJECTION_ATTACHED: GwRejection = 4;
/// There is no animation player.
pub const GW_REJECTION_NO_PLAYER: GwRejection = 5;
/// A player has no clips.
pub const GW_REJECTION_NO_CLIPS: GwRejection = 6;
/// Every track of a player names a missing node.
pub const GW_REJECTION_NO_TARGETS: GwRejection = 7;
/// The host reported a node twice.
pub const GW_REJECTION_CYCLE: GwRejection = 8;
/// There are over 1,048,576 nodes or surfaces.
pub const GW_REJECTION_TOO_LARGE: GwRejection = 9;

/// What became of a candidate. A rejection is a result, not a failed call.
#[repr(C)]
pub struct GwVerdict {
    /// The tree that the caller now owns, or 0.
    pub root: GwNode,
    /// How many players it has, if it was finalized.
    pub player_count: u32,
    /// Why there is no root.
    pub rejection: GwRejection,
}

/// One of the `GW_MATCHED_` values.
pub type GwMatchedBy = u32;

/// The source has a material with the name of the surface's own.
pub const GW_MATCHED_MATERIAL_NAME: GwMatchedBy = 0;
/// The same surface of the source mesh with the same name.
pub const GW_MATCHED_MESH_NAME: GwMatchedBy = 1;
/// The same surface of the source mesh at the same place in the order.
pub const GW_MATCHED_POSITION: GwMatchedBy = 2;
/// The paired mesh draws nothing on that surface, so its first material was taken.
pub const GW_MATCHED_FIRST_OF_MESH: GwMatchedBy = 3;
/// The paired mesh has no material, so the first in the source tree was taken.
pub const GW_MATCHED_FIRST_OF_TREE: GwMatchedBy = 4;
/// The source has no material, and the surface was left alone.
pub const GW_MATCHED_UNMATCHED: GwMatchedBy = 5;

/// How one surface got its material.
#[repr(C)]
pub struct GwSurfaceMatch {
    /// The target's mesh node.
    pub mesh: GwNode,
    /// The source's mesh node that the material came from, or 0.
    pub source_mesh: GwNode,
    /// The surface of `mesh`.
    pub surface: u32,
    /// The surface of `source_mesh`.
    pub source_surface: u32,
    /// How they were matched.
    pub matched_by: GwMatchedBy,
}

/// Receives one line of a report, which lasts until it returns. Returns 0, or anything else to fail
/// the call.
pub type GwReportMatch =
    Option<unsafe extern "C" fn(user: *mut std::ffi::c_void, line: *const GwSurfaceMatch) -> i32>;

impl From<SurfaceMatch<GwNode>> for GwSurfaceMatch {
    fn from(line: SurfaceMatch<GwNode>) -> Self {
        let (source_mesh, source_surface) = line.source.unwrap_or_default();
        let matched_by = match line.matched_by {
            MatchedBy::MaterialName => GW_MATCHED_MATERIAL_NAME,
            MatchedBy::MeshName => GW_MATCHED_MESH_NAME,
            MatchedBy::Position => GW_MATCHED_POSITION,
            MatchedBy::FirstOfMesh => GW_MATCHED_FIRST_OF_MESH,
            MatchedBy::FirstOfTree => GW_MATCHED_FIRST_OF_TREE,
            MatchedBy::Unmatched => GW_MATCHED_UNMATCHED,
        };
        let surface = line.surface as u32;
        let source_surface = source_surface as u32;
        Self { mesh: line.mesh, source_mesh, surface, source_surface, matched_by }
    }
}

fn read_options(bits: GwFinalizeOptions) -> Outcome<Options> {
    if bits & !(GW_FINALIZE_MATCH_BY_NAME | GW_FINALIZE_STRICT) != 0 {
        return Err(InvalidValue::new("options", bits, "a sum of GW_FINALIZE_ values").into());
    }
    let mut options = Options::default();
    options.match_by_name = bits & GW_FINALIZE_MATCH_BY_NAME != 0;
    options.strict = bits & GW_FINALIZE_STRICT != 0;
    Ok(options)
}

fn give_verdict(
    host: HostNodes,
    result: Result<(GwNode, usize), Rejection>,
    verdict: &mut MaybeUninit<GwVerdict>,
) -> Outcome {
    host.finish(result.ok().map(|(root, _)| root))?;
    let (root, players) = result.unwrap_or_default();
    let rejection = match result.err() {
        None => GW_REJECTION_NONE,
        Some(Rejection::NoNode) => GW_REJECTION_NO_NODE,
        Some(Rejection::NotAScene) => GW_REJECTION_NOT_A_SCENE,
        Some(Rejection::RootNotSpatial) => GW_REJECTION_ROOT_NOT_SPATIAL,
        Some(Rejection::Attached) => GW_REJECTION_ATTACHED,
        Some(Rejection::NoPlayer) => GW_REJECTION_NO_PLAYER,
        Some(Rejection::NoClips) => GW_REJECTION_NO_CLIPS,
        Some(Rejection::NoTargets) => GW_REJECTION_NO_TARGETS,
        Some(Rejection::Cycle) => GW_REJECTION_CYCLE,
        Some(Rejection::TooLarge) => GW_REJECTION_TOO_LARGE,
    };
    verdict.write(GwVerdict { root, player_count: players as u32, rejection });
    Ok(())
}

/// For calls that own nothing, a tree that cannot be walked is the host's failure.
fn walked<T>(result: Result<T, Rejection>) -> Outcome<T> {
    result.map_err(|rejection| Failure::new(GW_ERROR_CALLBACK, rejection))
}

/// Makes a detached candidate from `scene`, an id of the host's. A root that is not spatial is freed.
///
/// Any thread that the callbacks allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_instantiate_candidate(
    nodes: *const GwNodes,
    scene: u64,
    verdict: *mut GwVerdict,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (mut host, verdict) =
            unsafe { (HostNodes::owning(nodes)?, output("verdict", verdict)?) };
        let result = finalize::instantiate_candidate(&mut host, &scene);
        give_verdict(host, result.map(|root| (root, 0)), verdict)
    })
}

/// Takes ownership of a detached candidate, and hands it back if it is animated. Otherwise it is
/// freed at once, as it is when a callback fails, unless it is attached or `roles` could not say so.
///
/// Any thread that the callbacks allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_finalize_candidate(
    nodes: *const GwNodes,
    candidate: GwNode,
    options: GwFinalizeOptions,
    verdict: *mut GwVerdict,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (mut host, verdict) =
            unsafe { (HostNodes::owning(nodes)?, output("verdict", verdict)?) };
        let options = read_options(options)?;
        let result = match candidate {
            0 => Err(Rejection::NoNode),
            _ => finalize::finalize_candidate(&mut host, candidate, options),
        };
        give_verdict(host, result.map(|accepted| (accepted.root, accepted.player_count)), verdict)
    })
}

/// Instantiates, finalizes, and repairs materials unless `material_source` is 0. Nothing outlives a
/// rejection or a failure. `report`, which may be null, is called with the table's `user` for each
/// surface.
///
/// Any thread that the callbacks allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_finalize_scene(
    nodes: *const GwNodes,
    scene: u64,
    material_source: GwNode,
    options: GwFinalizeOptions,
    report: GwReportMatch,
    verdict: *mut GwVerdict,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (mut host, verdict) =
            unsafe { (HostNodes::owning(nodes)?, output("verdict", verdict)?) };
        let source = Some(&material_source).filter(|&&source| source != 0);
        let result = finalize::finalize_scene(&mut host, &scene, source, read_options(options)?);
        let result = result.map(|Accepted { root, player_count, materials, .. }| {
            // SAFETY: by the header's contract.
            unsafe { host.report(report, materials) };
            (root, player_count)
        });
        give_verdict(host, result, verdict)
    })
}

/// Overrides each surface under `target` with the very material that `source` draws there. Target
/// mesh i is paired with source mesh min(i, last). If either is 0, nothing happens. `report`, which
/// may be null, is called with the table's `user` for each surface.
///
/// Any thread that the callbacks allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_repair_materials(
    nodes: *const GwNodes,
    target: GwNode,
    source: GwNode,
    options: GwFinalizeOptions,
    report: GwReportMatch,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let mut host = unsafe { HostNodes::new(nodes) }?;
        let options = read_options(options)?;
        if target != 0 && source != 0 {
            let lines = walked(finalize::repair_materials(&mut host, &target, &source, options))?;
            // SAFETY: by the header's contract.
            unsafe { host.report(report, lines) };
        }
        host.finish(None)
    })
}

/// Lists the nodes with one `role` at or under `root`, in depth-first preorder; none if `root` is 0.
///
/// Any thread that the callbacks allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_nodes_in_subtree(
    nodes: *const GwNodes,
    root: GwNode,
    role: GwRoles,
    found: *mut GwNode,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let (mut host, found) =
            unsafe { (HostNodes::new(nodes)?, Buffer::new("found", found, capacity, count)?) };
        let role = match role {
            GW_ROLE_SPATIAL => Role::Spatial,
            GW_ROLE_MESH => Role::Mesh,
            GW_ROLE_PLAYER => Role::Player,
            _ => {
                return Err(
                    InvalidValue::new("role", role, "GW_ROLE_SPATIAL, _MESH or _PLAYER").into()
                );
            }
        };
        let listed = if root == 0 {
            Vec::new()
        } else {
            walked(finalize::inventory(&mut host, &root, role))?
        };
        host.finish(None)?;
        found.copy(&listed);
        Ok(())
    })
}
