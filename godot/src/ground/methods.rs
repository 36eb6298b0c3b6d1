//! `SceneGround`'s methods. Queries work on any thread; only the main thread casts.

use std::sync::Arc;

use godot::prelude::*;
use groundwork_core::ground::{Answer, Area, Ground, Reader, Spawn};
use groundwork_core::{DVec3, InvalidValue};
use parking_lot::Mutex;

use super::batch::{self, Asked, Place};
use super::node::SceneGround;
use super::rays::Rays;
use super::warnings::report;
use super::{mount, readers, region};
use crate::convert::{Mirror, OrNull, aabb, variant_or_nil};

#[godot_api(secondary)]
impl SceneGround {
    #[func(gd_self)]
    fn ground_y_many(this: Gd<Self>, points: PackedVector2Array) -> PackedFloat32Array {
        heights(this.instance_id(), points.as_slice())
    }

    #[func(gd_self)]
    fn ground_y_below_many(this: Gd<Self>, positions: PackedVector3Array) -> PackedFloat32Array {
        heights(this.instance_id(), positions.as_slice())
    }

    #[func(gd_self)]
    fn ground_at(this: Gd<Self>, x: f64, z: f64) -> VarDictionary {
        match query(
            this.instance_id(),
            |ground, rays| ground.ground_at(x, z, rays),
            |reader| reader.ground_at(x, z),
        ) {
            Answer::Ground(surface) => {
                let owner = InstanceId::try_from_i64(surface.collider as i64);
                vdict! {
                    "answer" => Self::GROUND,
                    "position" => DVec3::new(x, surface.y, z).mirrored(),
                    "normal" => surface.normal.mirrored(),
                    "collider" => &variant_or_nil(owner.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok())),
                }
            }
            Answer::NoGround => vdict! { "answer" => Self::NO_GROUND },
            Answer::Unknown => vdict! { "answer" => Self::UNKNOWN },
        }
    }

    #[func(gd_self, rename = cast)]
    fn cast_ray(this: Gd<Self>, x: f64, z: f64) -> Variant {
        let answer =
            query(this.instance_id(), |ground, rays| ground.cast(x, z, rays), |_| Answer::Unknown);
        variant_or_nil(answer.ground().map(|surface| surface.y))
    }

    #[func(gd_self)]
    fn nearest_road_point(this: Gd<Self>, point: Vector3) -> Vector3 {
        let from = DVec3::from_mirror(&point);
        let cast = |ground: &mut Ground, rays: &mut Rays| {
            Answer::Ground(ground.nearest_road_point(from, rays))
        };
        let read = |reader: &Reader| reader.ground_y(from.x, from.z).map(|y| from.with_y(y));
        query(this.instance_id(), cast, read).ground().map_or(point, |nearest| nearest.mirrored())
    }

    #[func(gd_self)]
    fn default_spawn(this: Gd<Self>) -> VarDictionary {
        let id = this.instance_id();
        let is_settled = mount::with(id, |ground, mount| mount.is_settled(ground)) == Some(true);
        if is_settled
            && let Some(Some(offered)) =
                mount::with(id, |ground, mount| ground.offer_spawn(&mut mount.rays))
        {
            let edited = vdict! { "position" => offered.position.mirrored(), "yaw" => offered.yaw };
            this.signals().choosing_spawn().emit(&edited);
            if !this.is_instance_valid() {
                return edited;
            }
            let chosen = report(spawn_from(&edited, offered)).unwrap_or(offered);
            report(this.bind().ground.lock().choose_spawn(chosen));
        }
        let known =
            mount::with(id, |ground, mount| ground.default_spawn(&mut mount.rays)).flatten();
        let settings = this.bind().ground.lock().settings().clone();
        let Spawn { position, yaw } =
            known.unwrap_or(Spawn { position: settings.spawn, yaw: settings.spawn_yaw });
        vdict! { "position" => position.mirrored(), "yaw" => yaw, "known" => is_settled && known.is_some() }
    }

    #[func(gd_self)]
    fn world_bounds(this: Gd<Self>) -> Aabb {
        aabb(Self::shared(&this).lock().bounds())
    }

    #[func(gd_self)]
    fn extent(this: Gd<Self>) -> f64 {
        Self::shared(&this).lock().extent()
    }

    #[func(gd_self)]
    fn inside(this: Gd<Self>, point: Vector3) -> bool {
        Self::shared(&this).lock().inside(DVec3::from_mirror(&point))
    }

    #[func(gd_self)]
    fn prefetch(this: Gd<Self>, area: Rect2) -> i64 {
        report(Self::shared(&this).lock().prefetch(Area::from_mirror(&area))).unwrap_or(0) as i64
    }

    #[func(gd_self)]
    fn invalidate(this: Gd<Self>, #[opt(default = OrNull::default())] area: OrNull) -> i64 {
        Self::drop_tiles(this, |ground| {
            report(region::read(&area.0).and_then(|region| ground.invalidate(region))).unwrap_or(0)
        })
    }

    #[func(gd_self)]
    fn publish(this: Gd<Self>, topic: GString) -> i64 {
        Self::drop_tiles(this, |ground| ground.publish(&topic.to_string()))
    }

    #[func(gd_self)]
    fn stats(this: Gd<Self>) -> VarDictionary {
        let stats = Self::shared(&this).lock().stats();
        let counters = [
            ("tiles", stats.tiles),
            ("filled", stats.filled),
            ("queued", stats.queued),
            ("in_flight", stats.in_flight),
            ("bytes", stats.bytes),
            ("calls", stats.calls),
            ("cached", stats.cached),
            ("exact", stats.exact),
            ("rays", stats.rays),
            ("dropped", stats.dropped),
            ("moving", stats.moving),
            ("colliders", stats.colliders),
        ];
        let mut dictionary = VarDictionary::new();
        counters.into_iter().for_each(|(name, count)| dictionary.set(name, count as i64));
        dictionary
    }
}

impl SceneGround {
    /// `ground_y` for a point that the cache does not hold.
    #[inline(never)]
    pub fn uncached_y(node: InstanceId, x: f64, z: f64) -> Option<f64> {
        query(node, |ground, rays| ground.ground_y(x, z, rays), |reader| reader.ground_y(x, z))
            .ground()
    }

    /// The same for `ground_y_below`.
    #[inline(never)]
    pub fn uncached_y_below(node: InstanceId, position: DVec3) -> Option<f64> {
        let cast = |ground: &mut Ground, rays: &mut Rays| ground.ground_y_below(position, rays);
        query(node, cast, |reader| reader.ground_y_below(position)).ground()
    }

    /// The ground, from any thread.
    fn shared(this: &Gd<Self>) -> Arc<Mutex<Ground>> {
        readers::ground_of(this.instance_id()).unwrap_or_else(|| this.bind().ground.clone())
    }

    fn drop_tiles(this: Gd<Self>, drop: impl FnOnce(&mut Ground) -> usize) -> i64 {
        mount::with(this.instance_id(), |_, mount| mount.rays.forget_classes());
        let tiles = drop(&mut Self::shared(&this).lock());
        Self::emit_events(this);
        tiles as i64
    }
}

/// NaN where there is no ground, or it is not known.
fn heights(node: InstanceId, places: &[impl Place]) -> PackedFloat32Array {
    let mut result = PackedFloat32Array::new();
    result.resize(places.len());
    let heights = result.as_mut_slice();
    let answered = mount::with(node, |ground, mount| {
        batch::heights(Asked::Casting(ground, &mut mount.rays), places, heights)
    })
    .or_else(|| {
        readers::of(node).map(|reader| batch::heights(Asked::Reading(&reader), places, heights))
    });
    if answered.is_none() {
        heights.fill(f32::NAN);
    }
    result
}

/// Casts on the main thread and reads on any other. A node outside the tree knows nothing.
fn query<T>(
    node: InstanceId,
    cast: impl FnOnce(&mut Ground, &mut Rays) -> Answer<T>,
    read: impl FnOnce(&Reader) -> Answer<T>,
) -> Answer<T> {
    mount::with(node, |ground, mount| cast(ground, &mut mount.rays))
        .or_else(|| readers::of(node).as_ref().map(read))
        .unwrap_or(Answer::Unknown)
}

/// What the hook left in the Dictionary. An untouched position keeps its full precision.
fn spawn_from(edited: &VarDictionary, offered: Spawn) -> Result<Spawn, InvalidValue> {
    fn entry<T: FromGodot>(
        edited: &VarDictionary,
        key: &'static str,
        kind: &str,
    ) -> Result<Option<T>, InvalidValue> {
        let convert = |value: Variant| {
            value.try_to_relaxed().map_err(|_| InvalidValue::new(key, &value, kind))
        };
        edited.get(key).map(convert).transpose()
    }
    let position = entry::<Vector3>(edited, "position", "a Vector3")?;
    let moved = position.filter(|&position| position != offered.position.mirrored());
    Ok(Spawn {
        position: moved.as_ref().map_or(offered.position, DVec3::from_mirror),
        yaw: entry(edited, "yaw", "a number")?.unwrap_or(offered.yaw),
    })
}
