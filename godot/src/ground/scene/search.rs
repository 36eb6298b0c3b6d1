//! Finds the bodies over one square, by asking the physics for any that it has not found before.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D, SphereShape3D};
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::ground::{Area, Body, Progress};

use super::Physics;
use super::body::KnownBody;
use crate::convert::Mirror;

/// Godot Physics looks at no more than 2,048 shapes in one query, even if they are excluded. A square
/// is therefore split well before it has so many, down to a least side in metres.
const MAX_SHAPES: usize = 1200;
const LEAST_SIDE: f64 = 2.0;
/// Each result is a Dictionary, and a body gives one for each of its shapes until it is excluded.
const RESULTS_AT_ONCE: usize = 64;
/// With more bodies than this in a square, those that are not ground wait for their turn.
const FEW_BODIES: usize = 64;

/// The unit shapes that are stretched into a column over a square.
pub struct Probes {
    cube: Gd<BoxShape3D>,
    ball: Gd<SphereShape3D>,
}

impl Probes {
    pub fn new() -> Self {
        Self { cube: BoxShape3D::new_gd(), ball: SphereShape3D::new_gd() }
    }
}

/// Both engines pass over a triangle whose back is toward the query. Jolt judges that by the query's
/// centre, so a box that is centred over all ground is enough. Godot Physics judges by the shortest way
/// out of it, which is sure to be upward only for a ball, and it swaps the sides of a mirrored mesh.
fn queries(area: &Area, physics: &Physics) -> Vec<Gd<PhysicsShapeQueryParameters3D>> {
    let [bottom, top] = physics.rays.settings.height_range();
    let [x, z] = area.centre();
    let side = area.max_x - area.min_x;
    let span = top - bottom + side;
    let column = |shape: Rid, centre_y: f64, height: f64, margin: f64| {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape_rid(shape);
        let basis = Basis::from_scale(DVec3::new(side, height, side).mirrored());
        query.set_transform(Transform3D::new(basis, DVec3::new(x, centre_y, z).mirrored()));
        query.set_margin(margin as f32);
        // Areas are no ground, but count toward the limit on shapes.
        query.set_collide_with_areas(!physics.is_jolt);
        query
    };
    let mut queries = vec![column(physics.probes.cube.get_rid(), top + side, 2.0 * span, 0.0)];
    if !physics.is_jolt {
        // The margin fills the corners that a ball leaves, and does not widen the search.
        let ball = |centre_y| column(physics.probes.ball.get_rid(), centre_y, 5.0 * span, side);
        // First, since it finds most meshes at their first triangle, where the box may try them all.
        queries.insert(0, ball(top + span));
        queries.push(ball(bottom - span));
    }
    queries
}

struct Member {
    body: Rc<RefCell<KnownBody>>,
    /// The body's revision when it was last surveyed for this square.
    revision: Option<u64>,
    /// Its shapes here.
    shapes: usize,
}

pub struct Search {
    area: Area,
    queries: Vec<Gd<PhysicsShapeQueryParameters3D>>,
    members: Vec<Member>,
    /// The members' ids, which the queries exclude.
    excluded: Array<Rid>,
    searched_at: u64,
    /// How many members the survey that is under way has been through.
    surveyed: usize,
}

impl Search {
    pub fn new(area: Area) -> Self {
        let queries = Vec::new();
        let members = Vec::new();
        Self { area, queries, members, excluded: Array::new(), searched_at: 0, surveyed: 0 }
    }

    /// Finds new bodies and looks closely at each. After a deadline it goes on where it stopped.
    pub fn survey(&mut self, deadline: Instant, physics: &mut Physics) -> Progress {
        let is_few = self.members.len() <= FEW_BODIES;
        loop {
            while let Some(member) = self.members.get_mut(self.surveyed) {
                let mut body = member.body.borrow_mut();
                let is_due = is_few || body.is_ground() || body.has_waited(physics);
                if is_due && body.look(deadline, physics) == Progress::Later {
                    return Progress::Later;
                }
                let seen = member.revision.replace(body.revision);
                if seen != Some(body.revision) {
                    member.shapes = body.count_shapes_over(&self.area);
                }
                let has_moved_off = seen != Some(body.revision) && member.shapes == 0;
                // One that was only just found would be found again, and the survey would never end.
                let has_left =
                    seen.is_some() && (has_moved_off || is_due && body.has_left(&self.area));
                drop(body);
                if has_left {
                    self.members.swap_remove(self.surveyed);
                    self.queries.clear();
                } else {
                    self.surveyed += 1;
                }
                if self.surveyed.is_multiple_of(16)
                    && self.surveyed < self.members.len()
                    && Instant::now() >= deadline
                {
                    return Progress::Later;
                }
            }
            if self.is_crowded() || !self.find_some(physics) {
                return Progress::Done;
            }
            if Instant::now() >= deadline {
                return Progress::Later;
            }
        }
    }

    pub fn restart_survey(&mut self) {
        self.surveyed = 0;
    }

    /// The bodies that can be ground.
    pub fn end_survey(&mut self) -> impl Iterator<Item = Body> {
        self.surveyed = 0;
        self.members.iter().filter_map(|member| {
            let body = member.body.borrow();
            let id = body.rid.to_u64();
            body.is_ground().then_some(Body { id, revision: body.revision, checked_within: None })
        })
    }

    /// Whether a body has come, or one that is ground has moved, gone or gained a shape.
    pub fn has_changed(&mut self, physics: &mut Physics) -> bool {
        let has_changed = |member: &Member| {
            let body = member.body.borrow();
            member.revision != Some(body.revision) || body.is_ground() && body.has_moved(physics)
        };
        self.members.iter().any(has_changed) || self.find_some(physics)
    }

    pub fn is_crowded(&self) -> bool {
        let shapes = self.members.iter().map(|member| member.shapes).sum::<usize>();
        shapes > MAX_SHAPES && self.area.max_x - self.area.min_x >= 2.0 * LEAST_SIDE
    }

    /// Each keeps the bodies that are known to lie over it, so that they need not be found again.
    pub fn quarters(self) -> [Self; 4] {
        let Area { min_x, min_z, max_x, max_z } = self.area;
        let [x, z] = self.area.centre();
        let corners = [
            [min_x, min_z, x, z],
            [x, min_z, max_x, z],
            [min_x, z, x, max_z],
            [x, z, max_x, max_z],
        ];
        corners.map(|[min_x, min_z, max_x, max_z]| {
            let area = Area::new(min_x, min_z, max_x, max_z);
            let kept = self.members.iter().filter_map(|Member { body, revision, .. }| {
                let shapes = body.borrow().count_shapes_over(&area);
                let is_here = body.borrow().is_ground() && shapes > 0;
                is_here.then(|| Member { body: body.clone(), revision: *revision, shapes })
            });
            Self { members: kept.collect(), ..Self::new(area) }
        })
    }

    /// Adds some bodies that are not members yet, and says whether there were any.
    fn find_some(&mut self, physics: &mut Physics) -> bool {
        if self.searched_at == physics.now {
            return false;
        }
        if self.queries.is_empty() {
            self.queries = queries(&self.area, physics);
            self.excluded = self.members.iter().map(|member| member.body.borrow().rid).collect();
            self.exclude_members();
        }
        let mut results = self.queries.iter().map(|query| {
            physics.state.intersect_shape_ex(query).max_results(RESULTS_AT_ONCE as i32).done()
        });
        let Some(results) = results.find(|results| !results.is_empty()) else {
            self.searched_at = physics.now;
            return false;
        };
        let key = "rid".to_variant();
        let rids =
            results.iter_shared().filter_map(|result| result.get(&key)?.try_to::<Rid>().ok());
        let mut rids = Vec::from_iter(rids);
        rids.sort_unstable();
        rids.dedup();
        for rid in rids {
            self.excluded.push(rid);
            let body = physics.bodies.get_or_add(rid, || KnownBody::new(rid));
            self.members.push(Member { body, revision: None, shapes: 0 });
        }
        self.exclude_members();
        true
    }

    fn exclude_members(&mut self) {
        self.queries.iter_mut().for_each(|query| query.set_exclude(&self.excluded));
    }
}
