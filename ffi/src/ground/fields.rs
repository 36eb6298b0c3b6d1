//! Heightfields, models and roads that the service is given.

use std::sync::Arc;

use groundwork_core::terrain::Heightfield;
use groundwork_core::{DVec3, InvalidValue};

use super::{GwGround, GwVec3, with_ground};
use crate::city::PlanState;
use crate::model::ModelState;
use crate::pointers::input;
use crate::status::{GwStatus, Outcome, guard};
use crate::{GwHeightfield, GwModel, GwPlan, handles};

fn set(ground: GwGround, id: u64, field: Option<Arc<Heightfield>>) -> Outcome {
    with_ground(ground, |ground| {
        ground.set_heightfield(id, field);
        Ok(())
    })
}

/// Makes a heightfield ground where no collider is loaded, in place of any other with this `id`. Rays
/// are still cast, and a static collider above the field wins. Queries give `id` as its collider, so
/// choose one that no collider has. The service keeps the field, and the handle may be destroyed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_ground_set_heightfield(
    ground: GwGround,
    id: u64,
    field: GwHeightfield,
) -> GwStatus {
    guard(|| set(ground, id, Some(handles::get(field)?)))
}

/// Takes away the heightfield with this `id`, if there is one.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_ground_remove_heightfield(ground: GwGround, id: u64) -> GwStatus {
    guard(|| set(ground, id, None))
}

/// Makes a model's solid instances ground, moved by `offset`, for a host that makes no colliders of
/// them. It takes the place of any other model with this `id`, and queries give `id` as its collider.
/// The service keeps what it needs, and the handle may be destroyed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_set_model(
    ground: GwGround,
    id: u64,
    model: GwModel,
    offset: *const GwVec3,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let offset = DVec3::from(*unsafe { input("offset", offset) }?);
        let mut shapes = handles::get::<ModelState>(model)?.model.shapes()?;
        for shape in &mut shapes {
            shape.collider = id;
            shape.transform.translation += offset;
        }
        with_ground(ground, |ground| Ok(ground.set_shapes(id, shapes)?))
    })
}

/// Takes away the model with this `id`, if there is one.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_ground_remove_model(ground: GwGround, id: u64) -> GwStatus {
    guard(|| with_ground(ground, |ground| Ok(ground.set_shapes(id, Vec::new())?)))
}

/// Gives `gw_ground_nearest_road_point` a plan's roads, moved by `offset`, in place of any others with
/// this `id`. The service keeps the plan, and the handle may be destroyed.
///
/// One at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_ground_set_roads(
    ground: GwGround,
    id: u64,
    plan: GwPlan,
    offset: *const GwVec3,
) -> GwStatus {
    guard(|| {
        // SAFETY: by the header's contract.
        let offset = DVec3::from(*unsafe { input("offset", offset) }?);
        if !offset.is_finite() {
            return Err(InvalidValue::new("offset", offset, "finite").into());
        }
        let plan = handles::get::<PlanState>(plan)?.plan.clone();
        with_ground(ground, |ground| {
            ground.set_roads(id, Some(plan), offset);
            Ok(())
        })
    })
}

/// Takes away the roads with this `id`, if there are any.
///
/// One at a time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_ground_remove_roads(ground: GwGround, id: u64) -> GwStatus {
    guard(|| {
        with_ground(ground, |ground| {
            ground.set_roads(id, None, DVec3::ZERO);
            Ok(())
        })
    })
}
