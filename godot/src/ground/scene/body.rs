//! One body of the physics server: whether it is ground, its shapes, and whether they have changed.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use godot::classes::{CollisionObject3D, CsgShape3D, GridMap, Shape3D};
use godot::prelude::*;
use groundwork_core::geometry::{Form, Shape};
use groundwork_core::ground::{Area, MAX_COORDINATE, Progress, spot_to_test};
use groundwork_core::{DAffine3, DVec3};

use super::geometry::{Geometry, Origin};
use super::{Physics, jolt};
use crate::convert::{Mirror, if_alive};
use crate::ground::rays::is_static;
use crate::model::SHAPE_NAMES;

/// A body that is not ground is let go when its origin is this far from a square, in metres.
const LEAVING_DISTANCE: f64 = 16.0;
const EVERYWHERE: Area =
    Area::new(-MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE);

/// What is quick enough to check on every tick.
#[derive(Clone, Copy, PartialEq)]
struct Outline {
    transform: Transform3D,
    shape_count: usize,
}

/// One of a body's shapes.
struct Part {
    geometry: Rc<RefCell<Geometry>>,
    /// What `placed` was made from: the geometry's revision, and the transforms of the body and the part.
    made_from: (u64, Transform3D, Transform3D),
    /// The shape, and where it lies if that is known.
    placed: Option<(Shape, Option<Area>)>,
    is_enabled: bool,
}

/// What a collision object's shape owners say of one shape.
#[derive(Clone, Copy, Default)]
struct Owned {
    is_disabled: bool,
    /// The owner's id and the shape's place in it.
    place: Option<(u32, i32)>,
}

pub struct KnownBody {
    pub rid: Rid,
    pub owner: Option<InstanceId>,
    /// The owner, if that is a node. It may have been freed.
    node: Option<Gd<Node>>,
    maker: Maker,
    pub revision: u64,
    /// `None` if it has been freed, has left the space, or is an area or a soft body.
    outline: Option<Outline>,
    is_ground: bool,
    parts: Vec<Part>,
    /// The parts that the look which is under way has been through.
    parts_seen: usize,
    /// A world is a large scene however few of its bodies are near, so theirs rest between close looks.
    is_of_tile: bool,
    /// The tick on which the last look at the parts began.
    parts_seen_at: u64,
    owned: Vec<Owned>,
    looked_at: Option<u64>,
    /// Set where Jolt gives the whole body another scale than it was told.
    is_distorted: bool,
}

impl KnownBody {
    pub fn new(rid: Rid) -> Self {
        Self {
            rid,
            owner: None,
            node: None,
            maker: Maker::Script,
            revision: 0,
            outline: None,
            is_ground: false,
            parts: Vec::new(),
            parts_seen: 0,
            is_of_tile: false,
            parts_seen_at: 0,
            owned: Vec::new(),
            looked_at: None,
            is_distorted: false,
        }
    }

    pub fn is_ground(&self) -> bool {
        self.is_ground
    }

    pub fn has_waited(&self, physics: &Physics) -> bool {
        let period = physics.rays.settings.watch_every;
        self.looked_at.is_none_or(|tick| !physics.is_resting(tick, period))
    }

    pub fn has_moved(&self, physics: &mut Physics) -> bool {
        self.looked_at != Some(physics.now) && outline_of(self.rid, physics) != self.outline
    }

    /// Whether a search need no longer exclude it. If it is still there, it is just found again.
    pub fn has_left(&self, area: &Area) -> bool {
        let is_far = |outline: Outline| {
            let origin = DVec3::from_mirror(&outline.transform.origin);
            !Area::under([origin - LEAVING_DISTANCE, origin + LEAVING_DISTANCE]).touches(area)
        };
        !self.is_ground && self.outline.is_none_or(is_far)
    }

    /// Checks every shape, and changes the revision if any differs. After a deadline it goes on where
    /// it stopped.
    pub fn look(&mut self, deadline: Instant, physics: &mut Physics) -> Progress {
        if self.looked_at == Some(physics.now) {
            return Progress::Done;
        }
        let outline = outline_of(self.rid, physics);
        let is_solid = outline.is_some() && self.is_solid(physics);
        let node = self.node.as_ref().and_then(if_alive);
        let maker = if node.is_some() { self.maker.clone() } else { Maker::Script };
        let is_ground = is_solid && !node.is_some_and(|node| physics.rays.ignores(node));
        let has_changed = is_ground != self.is_ground || is_ground && outline != self.outline;
        if has_changed {
            self.revision = physics.next_revision();
            self.parts_seen = 0;
        }
        self.is_ground = is_ground;
        self.outline = outline;
        let count = outline.filter(|_| is_ground).map_or(0, |outline| outline.shape_count);
        self.parts.truncate(count);

        if self.parts_seen_at < physics.distrusted_at {
            self.parts_seen = 0;
        }
        let rest = if self.is_of_tile { physics.rays.settings.watch_every / 2 } else { 0 };
        let is_due =
            has_changed || self.parts_seen > 0 || !physics.is_resting(self.parts_seen_at, rest);
        if let Some(outline) = outline.filter(|_| is_ground && is_due) {
            if self.parts_seen == 0 {
                self.parts_seen_at = physics.now;
                maker.list_owned(count, &mut self.owned);
            }
            while self.parts_seen < count {
                self.look_at_part(self.parts_seen, outline.transform, &maker, physics);
                self.parts_seen += 1;
                if self.parts_seen.is_multiple_of(32)
                    && self.parts_seen < count
                    && Instant::now() >= deadline
                {
                    return Progress::Later;
                }
            }
            self.check_scale(outline.transform, physics);
        }
        self.parts_seen = 0;
        self.looked_at = Some(physics.now);
        Progress::Done
    }

    pub fn shapes_over(&self, area: &Area, physics: &Physics) -> impl Iterator<Item = Shape> {
        self.parts_over(area).filter_map(|part| {
            let (shape, _) = part.placed.as_ref()?;
            let (_, body, own) = part.made_from;
            let is_cut_off =
                physics.is_jolt && shape.form == Form::Plane && !jolt::plane_reaches(shape, area);
            Some(if is_cut_off || part.geometry.borrow().complaint.is_some() {
                Shape::unreadable(shape.collider, column_over(area, physics))
            } else if physics.is_jolt
                && (self.is_distorted || jolt::distorts_part(&shape.form, own))
            {
                let room = jolt::room_for(shape, body, own);
                Shape::unreadable(shape.collider, room.unwrap_or(column_over(area, physics)))
            } else {
                shape.clone()
            })
        })
    }

    /// What a search's limit on shapes must allow for.
    pub fn count_shapes_over(&self, area: &Area) -> usize {
        match self.is_ground {
            true => self.parts_over(area).count(),
            false => self.outline.map_or(1, |outline| outline.shape_count),
        }
    }

    /// The rectangle around its shapes, if it is ground.
    pub fn area(&self) -> Option<Area> {
        let is_whole = self.outline?.shape_count == self.parts.len() || !self.is_ground;
        let placed = self.parts.iter().filter_map(|part| part.placed.as_ref());
        let areas = placed.map(|(_, area)| area.unwrap_or(EVERYWHERE));
        if is_whole { areas.reduce(Area::union) } else { Some(EVERYWHERE) }
    }

    fn parts_over(&self, area: &Area) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| {
            let is_over = |(_, own): &(Shape, Option<Area>)| {
                self.is_distorted || own.is_none_or(|own| own.touches(area))
            };
            part.is_enabled && part.placed.as_ref().is_some_and(is_over)
        })
    }

    fn is_solid(&mut self, physics: &Physics) -> bool {
        let server = &physics.server;
        let is_solid = is_static(self.rid)
            && server.body_get_collision_layer(self.rid) & physics.rays.settings.collision_mask
                != 0
            && server.body_get_space(self.rid) == physics.space;
        if is_solid {
            let owner = server.body_get_object_instance_id(self.rid);
            self.set_owner(InstanceId::try_from_i64(owner as i64));
        }
        is_solid
    }

    /// Casting costs more than all the rest of a look at a small body, so it is done once.
    fn set_owner(&mut self, owner: Option<InstanceId>) {
        if std::mem::replace(&mut self.owner, owner) != owner {
            let object = owner.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok());
            self.node = object.and_then(|object| object.try_cast().ok());
            self.maker = Maker::of(self.node.clone());
            self.is_of_tile = self.node.as_ref().is_some_and(|node| node.has_meta(SHAPE_NAMES));
        }
    }

    fn collider(&self) -> u64 {
        self.owner.map_or(0, |id| id.to_i64() as u64)
    }

    fn look_at_part(
        &mut self,
        index: usize,
        body: Transform3D,
        maker: &Maker,
        physics: &mut Physics,
    ) {
        let rid = physics.server.body_get_shape(self.rid, index as i32);
        let own = physics.server.body_get_shape_transform(self.rid, index as i32);
        let owned = self.owned.get(index).copied().unwrap_or_default();
        let geometry = match self.parts.get(index) {
            Some(part) if part.geometry.borrow().rid == rid => part.geometry.clone(),
            _ => physics.geometries.get_or_add(rid, || Geometry::new(rid)),
        };
        geometry.borrow_mut().refresh(|| maker.origin_of(rid, owned), physics);

        let made_from = (geometry.borrow().revision, body, own);
        let is_new = self.parts.get(index).is_none_or(|part| part.made_from != made_from);
        if is_new {
            let to_world = DAffine3::from_mirror(&body) * DAffine3::from_mirror(&own);
            // A transform that is not finite has been reported by the engine, and is no ground.
            let shape = geometry
                .borrow()
                .placed(self.collider(), to_world)
                .filter(|shape| shape.validate().is_ok());
            let placed = shape.map(|shape| {
                let is_distorted = physics.is_jolt && jolt::distorts_part(&shape.form, own);
                let bounds = if is_distorted {
                    jolt::room_for(&shape, body, own)
                } else {
                    shape.quick_bounds()
                };
                let complaint =
                    geometry.borrow().complaint.or(is_distorted.then_some(jolt::UNEVEN_SCALE));
                physics.complaints.extend(complaint.map(|complaint| (shape.collider, complaint)));
                (shape, bounds.map(Area::under))
            });
            self.parts.splice(
                index..self.parts.len().min(index + 1),
                [Part { geometry, made_from, placed, is_enabled: true }],
            );
        }

        let part = &mut self.parts[index];
        let is_enabled = match maker {
            Maker::Script => part
                .placed
                .as_ref()
                .is_none_or(|(shape, _)| stops_a_ray(self.rid, index, shape, physics)),
            _ => !owned.is_disabled,
        };
        if std::mem::replace(&mut part.is_enabled, is_enabled) != is_enabled || is_new {
            self.revision = physics.next_revision();
        }
    }

    fn check_scale(&mut self, body: Transform3D, physics: &mut Physics) {
        let enabled = self.parts.iter().filter(|part| part.is_enabled);
        let parts =
            enabled.filter_map(|part| Some((&part.placed.as_ref()?.0.form, part.made_from.2)));
        let is_distorted = physics.is_jolt && jolt::distorts_body(body, parts);
        if is_distorted && !self.is_distorted {
            physics.complaints.insert(self.collider(), jolt::UNEVEN_SCALE);
        }
        self.is_distorted = is_distorted;
    }
}

fn outline_of(rid: Rid, physics: &mut Physics) -> Option<Outline> {
    // This is the one call that takes a freed body's id without logging an error.
    let transform = physics.server.body_get_direct_state(rid)?.get_transform();
    Some(Outline { transform, shape_count: physics.server.body_get_shape_count(rid) as usize })
}

fn column_over(area: &Area, physics: &Physics) -> [DVec3; 2] {
    let [bottom, top] = physics.rays.settings.height_range();
    [DVec3::new(area.min_x, bottom, area.min_z), DVec3::new(area.max_x, top, area.max_z)]
}

/// The server does not tell whether a shape is disabled, so where no node does, a ray is tried on it.
fn stops_a_ray(body: Rid, index: usize, shape: &Shape, physics: &mut Physics) -> bool {
    let near_origin = Area::under([shape.transform.translation; 2]);
    spot_to_test(shape, &near_origin).is_none_or(|spot| physics.rays.finds_shape(body, index, spot))
}

/// What made a body, which decides what more can be learnt of its shapes.
#[derive(Clone)]
enum Maker {
    Node(Gd<CollisionObject3D>),
    Grid(Gd<GridMap>),
    Csg(Gd<CsgShape3D>),
    Script,
}

impl Maker {
    fn of(owner: Option<Gd<Node>>) -> Self {
        let Some(owner) = owner else { return Self::Script };
        match_class! { owner,
            node @ CollisionObject3D => Self::Node(node),
            grid @ GridMap => Self::Grid(grid),
            csg @ CsgShape3D => Self::Csg(csg),
            _ => Self::Script,
        }
    }

    fn list_owned(&self, count: usize, owned: &mut Vec<Owned>) {
        owned.clear();
        let Self::Node(node) = self else { return };
        owned.resize(count, Owned::default());
        for owner in node.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
            let is_disabled = node.is_shape_owner_disabled(owner);
            for at in 0..node.shape_owner_get_shape_count(owner) {
                if let Some(slot) =
                    owned.get_mut(node.shape_owner_get_shape_index(owner, at) as usize)
                {
                    *slot = Owned { is_disabled, place: Some((owner, at)) };
                }
            }
        }
    }

    fn origin_of(&self, shape: Rid, owned: Owned) -> Origin {
        let resource = match self {
            Self::Node(node) => {
                owned.place.and_then(|(owner, at)| node.shape_owner_get_shape(owner, at))
            }
            Self::Grid(grid) => grid.get_mesh_library().and_then(|library| {
                let items = library.get_item_list().to_vec().into_iter();
                let listed = items
                    .flat_map(|item| Vec::from_iter(library.get_item_shapes(item).iter_shared()));
                listed
                    .filter_map(|each| each.try_to::<Gd<Shape3D>>().ok())
                    .find(|each| each.get_rid() == shape)
            }),
            Self::Csg(csg) => return Origin::Csg(csg.instance_id()),
            Self::Script => None,
        };
        let resource = resource.filter(|resource| resource.get_rid() == shape);
        resource.map_or(Origin::Server, |resource| Origin::Resource(resource.instance_id()))
    }
}
