//! The steps by which a host turns models into its own objects, and their pace.

use std::ffi::{CString, c_char};
use std::sync::Arc;
use std::time::Duration;

use groundwork_core::model::steps::{Abilities, Action, Collider, Group, HORIZON, Schedule, Step};
use groundwork_core::model::{Mesh, Model};
use groundwork_core::{InvalidValue, Job};
use parking_lot::Mutex;

use crate::handles::{self, Kind};
use crate::model::ModelState;
use crate::pointers::{c_string, output};
use crate::status::{GwStatus, Outcome, guard};
use crate::{GW_DETAIL_FAR, GW_DETAIL_NEAR, GwModel, GwTile};

/// Hands a host the work of making and destroying objects, a frame's worth at a time. The objects of
/// one level or tile are a group. Zero is the null handle.
pub type GwSchedule = u64;

/// What a host's engine can do. A sum of the `GW_ABILITY_` values.
pub type GwAbilities = u32;

/// Each object draws one mesh once. In a large model, small repeated meshes are merged.
pub const GW_ABILITY_NONE: GwAbilities = 0;
/// One object can draw a mesh in many places.
pub const GW_ABILITY_INSTANCING: GwAbilities = 1;

/// What to do to a group: one of the `GW_STEP_` values. Pass over any other.
pub type GwStepKind = u32;

/// Nothing more in this frame.
pub const GW_STEP_NONE: GwStepKind = 0;
/// Make its parent at the tile's position, with nothing drawn yet. Later steps index into `model`.
pub const GW_STEP_OPEN: GwStepKind = 1;
/// Make the mesh `first`, and its material if that is not made yet.
pub const GW_STEP_MESH: GwStepKind = 2;
/// Make one object of `count` instances from `first`, which share a mesh, and give it its `collider`.
pub const GW_STEP_BATCH: GwStepKind = 3;
/// Make the marker `first`.
pub const GW_STEP_MARKER: GwStepKind = 4;
/// It is whole: draw it, and tell the user. Its model is no longer needed.
pub const GW_STEP_SHOW: GwStepKind = 5;
/// Put its parent at the tile's position.
pub const GW_STEP_MOVE: GwStepKind = 6;
/// Stop drawing it, since another has taken its place.
pub const GW_STEP_HIDE: GwStepKind = 7;
/// Stop drawing it, and tell the user that its tile has gone.
pub const GW_STEP_GONE: GwStepKind = 8;
/// Destroy its newest object, if it has one left.
pub const GW_STEP_DESTROY_ONE: GwStepKind = 9;
/// Destroy all that is left of it, with its parent.
pub const GW_STEP_CLOSE: GwStepKind = 10;
/// Report `message`: the tile could not be made, and has no group.
pub const GW_STEP_FAIL: GwStepKind = 11;

/// What a mesh collides as: one of the `GW_COLLIDER_` values.
pub type GwCollider = u32;

/// It is not solid.
pub const GW_COLLIDER_NONE: GwCollider = 0;
/// The box around its vertices, which is also their hull.
pub const GW_COLLIDER_BOX: GwCollider = 1;
/// The convex hull of its vertices. It has at most 255 triangles.
pub const GW_COLLIDER_HULL: GwCollider = 2;
/// Its triangles.
pub const GW_COLLIDER_TRIANGLES: GwCollider = 3;

/// What stands where a mesh would: one of the `GW_KIT_` values.
pub type GwKitUse = u32;

/// The mesh itself.
pub const GW_KIT_NONE: GwKitUse = 0;
/// The meshes of one of the host's own models. The mesh is the box round it, and only its collider.
pub const GW_KIT_MESHES: GwKitUse = 1;
/// A whole copy of such a model, with its scripts and colliders. Each batch has one instance.
pub const GW_KIT_WHOLE: GwKitUse = 2;

/// One small piece of a host's work. What its kind does not name is zero.
#[repr(C)]
#[derive(Default)]
pub struct GwStep {
    /// Names the group. No other group of the schedule ever has it.
    pub group: u64,
    /// Where the group stands. A level's is at zero, and near.
    pub tile: GwTile,
    /// The caller owns it until `gw_model_destroy`.
    pub model: GwModel,
    /// An index into the model.
    pub first: usize,
    /// How many instances.
    pub count: usize,
    /// It lasts until the next step is taken.
    pub message: *const c_char,
    /// What to do.
    pub kind: GwStepKind,
    /// What each instance collides as.
    pub collider: GwCollider,
    /// A batch is drawn only while the camera is this far from the middle of the box round it, or further.
    pub visible_from: f32,
    /// And no further than this, which may be infinite.
    pub visible_to: f32,
    /// 1 if the batch casts a shadow.
    pub casts_shadow: u32,
    /// What takes the place of the mesh, or of the batch's mesh.
    pub kit_use: GwKitUse,
    /// The `key` of that entry of the host's kit.
    pub kit_key: u32,
    /// 1 if the group is a world's far land. It is no tile, so do not tell the user of it.
    pub is_horizon: u32,
}

/// A step, and the model that it leads into.
pub(crate) type ModelStep = (Arc<ModelState>, Step);

#[derive(Default)]
pub(crate) struct ScheduleState {
    pub schedule: Schedule<ModelStep>,
    message: CString,
}

impl Kind for Mutex<ScheduleState> {
    const NAME: &str = "GwSchedule";
}

fn with_state<T>(handle: GwSchedule, work: impl FnOnce(&mut ScheduleState) -> T) -> Outcome<T> {
    Ok(work(&mut *handles::claim(&*handles::get(handle)?)?))
}

pub(crate) fn read_abilities(abilities: GwAbilities) -> Outcome<Abilities> {
    if abilities > GW_ABILITY_INSTANCING {
        return Err(InvalidValue::new("abilities", abilities, "a sum of GW_ABILITY_ values").into());
    }
    Ok(Abilities { has_instancing: abilities == GW_ABILITY_INSTANCING, ..Abilities::default() })
}

pub(crate) fn arrange(model: &Model, abilities: Abilities, job: Job) -> Outcome<Arc<ModelState>> {
    let arranged = model.arrange(abilities, job)?;
    Ok(ModelState::with_steps(arranged.model, arranged.steps))
}

pub(crate) fn steps_of(arranged: &Arc<ModelState>) -> Vec<ModelStep> {
    arranged.steps.iter().map(|step| (arranged.clone(), step.clone())).collect()
}

fn describe(group: Group, action: Action<ModelStep>, message: &mut CString) -> GwStep {
    let [column, row] = group.tile;
    let detail = if group.is_solid { GW_DETAIL_NEAR } else { GW_DETAIL_FAR };
    let tile = GwTile { position: group.position.into(), column, row, detail };
    let is_horizon = (group.tile == HORIZON).into();
    let plain = |kind| GwStep { group: group.id, tile, kind, is_horizon, ..GwStep::default() };
    let of_mesh = |kind, mesh: &Mesh| match mesh.key {
        Some(key) => GwStep {
            kit_use: if key.is_whole { GW_KIT_WHOLE } else { GW_KIT_MESHES },
            kit_key: key.key,
            ..plain(kind)
        },
        None => plain(kind),
    };
    match action {
        Action::Build((model, Step::Open)) => {
            GwStep { model: handles::share(model), ..plain(GW_STEP_OPEN) }
        }
        Action::Build((model, Step::Mesh(first))) => {
            GwStep { first, ..of_mesh(GW_STEP_MESH, &model.model.meshes[first]) }
        }
        Action::Build((_, Step::Marker(first))) => GwStep { first, ..plain(GW_STEP_MARKER) },
        Action::Build((state, Step::Batch(range, collider, sight))) => {
            let mesh = &state.model.meshes[state.model.instances[range.start].mesh];
            let collider = collider.map_or(GW_COLLIDER_NONE, |collider| match collider {
                Collider::Box { .. } => GW_COLLIDER_BOX,
                Collider::Hull => GW_COLLIDER_HULL,
                Collider::Triangles => GW_COLLIDER_TRIANGLES,
            });
            GwStep {
                first: range.start,
                count: range.len(),
                collider,
                visible_from: sight.from,
                visible_to: sight.to,
                casts_shadow: sight.casts_shadow.into(),
                ..of_mesh(GW_STEP_BATCH, mesh)
            }
        }
        Action::Build((_, Step::Shape(..) | Step::Body(_))) => {
            unreachable!("no host here has bodies")
        }
        Action::Show => plain(GW_STEP_SHOW),
        Action::Move => plain(GW_STEP_MOVE),
        Action::Hide { is_gone } => plain(if is_gone { GW_STEP_GONE } else { GW_STEP_HIDE }),
        Action::DestroyOne => plain(GW_STEP_DESTROY_ONE),
        Action::Close => plain(GW_STEP_CLOSE),
        Action::Fail(cause) => {
            *message = c_string(&cause);
            GwStep { message: message.as_ptr(), ..plain(GW_STEP_FAIL) }
        }
    }
}

/// Cuts a model into batches and chooses their colliders, for `gw_schedule_show`. The caller owns the
/// result until `gw_model_destroy`. One that is arranged already stays as it is.
///
/// Any thread. A city takes some tens of milliseconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_model_arrange(
    model: GwModel,
    abilities: GwAbilities,
    arranged: *mut GwModel,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let arranged = unsafe { output("arranged", arranged) }?;
        let state = handles::get::<ModelState>(model)?;
        let abilities = read_abilities(abilities)?;
        let is_new = state.steps.is_empty();
        let state = if is_new { arrange(&state.model, abilities, Job::default())? } else { state };
        arranged.write(handles::share(state));
        Ok(())
    })
}

/// Creates an empty schedule. The caller owns it until `gw_schedule_destroy`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_schedule_create(schedule: *mut GwSchedule) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        unsafe { output("schedule", schedule) }?
            .write(handles::share(Arc::<Mutex<ScheduleState>>::default()));
        Ok(())
    })
}

/// Starts on an arranged model as a level, in place of any that is unfinished. The level that stands is
/// closed when this one is whole. With 0, it only closes the unfinished one. The handle may be destroyed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_schedule_show(schedule: GwSchedule, arranged: GwModel) -> GwStatus {
    guard(|| {
        if arranged == 0 {
            return with_state(schedule, |state| state.schedule.cancel());
        }
        let steps = steps_of(&handles::get(arranged)?);
        if steps.is_empty() {
            return Err(
                InvalidValue::new("the model", "not arranged", "from gw_model_arrange").into()
            );
        }
        with_state(schedule, |state| _ = state.schedule.show(steps))
    })
}

/// Lets every group go, object by object.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_schedule_clear(schedule: GwSchedule) -> GwStatus {
    guard(|| with_state(schedule, |state| state.schedule.clear()))
}

/// Starts a frame that may spend `milliseconds` on its steps. It always has at least one of making and
/// one of destroying, and infinity lets it have all.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_schedule_begin_frame(schedule: GwSchedule, milliseconds: f64) -> GwStatus {
    let budget =
        Duration::try_from_secs_f64(milliseconds.max(0.0) / 1000.0).unwrap_or(Duration::MAX);
    guard(|| with_state(schedule, |state| state.schedule.begin_frame(budget)))
}

/// Takes the next step. Carry it out and call again, until it is `GW_STEP_NONE`. Between frames it gives
/// only what cannot wait, such as the moves that follow `gw_world_set_origin`.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_schedule_next(schedule: GwSchedule, step: *mut GwStep) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let step = unsafe { output("step", step) }?;
        with_state(schedule, |ScheduleState { schedule, message }| {
            let next =
                schedule.next_action().map(|(group, action)| describe(group, action, message));
            step.write(next.unwrap_or_default());
        })
    })
}

/// Destroys a schedule. The objects that it asked for are the caller's to destroy.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_schedule_destroy(schedule: GwSchedule) -> GwStatus {
    handles::destroy::<Mutex<ScheduleState>>(schedule)
}
