//! The data of one shape in the physics server, read again whenever it changes.

use std::sync::Arc;

use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{ConcavePolygonShape3D, CsgShape3D};
use godot::prelude::*;
use groundwork_core::geometry::{Diagonal, Form, HeightGrid, Hull, Shape, Sides, TriangleMesh};
use groundwork_core::{DAffine3, DQuat, DVec3};

use super::{Physics, jolt};
use crate::convert::Mirror;

/// Godot Physics copies a mesh each time that it is asked for, so one with no resource is followed only
/// up to this many corners: about a millisecond's work.
const MAX_COPIED_CORNERS: usize = 3 << 15;

const LARGE_BARE_MESH: &str = "it is a mesh of over 32,768 triangles that was made on the server. Split \
    it, give it to a StaticBody3D as a ConcavePolygonShape3D, or use Jolt";
const LARGE_HULL: &str = "it is a convex shape with too many points. Simplify it to 256 or fewer";
const OFFSET_PLANE: &str =
    "Jolt may misplace a world boundary whose d is not 0. Move its node instead";
const UNKNOWN_KIND: &str = "it has a custom shape. Use one of Godot's own";

/// Where a mesh's triangles can be watched without copying them.
#[derive(Clone, Copy)]
pub enum Origin {
    Resource(InstanceId),
    /// Each rebuild gives the node a new mesh.
    Csg(InstanceId),
    Server,
}

/// What tells one state of a shape from the next.
#[derive(PartialEq)]
enum Version {
    Data(Variant),
    /// Godot copies an array before it changes one that is shared, and the form keeps its share.
    Array {
        address: usize,
        detail: i64,
    },
    Mesh(Option<InstanceId>),
}

pub struct Geometry {
    pub rid: Rid,
    pub revision: u64,
    /// Why it cannot be read.
    pub complaint: Option<&'static str>,
    kind: Option<ShapeType>,
    origin: Option<Origin>,
    version: Option<Version>,
    /// In the space of the part that uses it. `None` for what no ray hits.
    shape: Option<Shape>,
    refreshed_at: Option<u64>,
}

impl Geometry {
    pub fn new(rid: Rid) -> Self {
        Self {
            rid,
            revision: 0,
            complaint: None,
            kind: None,
            origin: None,
            version: None,
            shape: None,
            refreshed_at: None,
        }
    }

    pub fn placed(&self, collider: u64, to_world: DAffine3) -> Option<Shape> {
        let own = self.shape.clone()?;
        Some(Shape { collider, transform: to_world * own.transform, ..own })
    }

    pub fn refresh(&mut self, find_origin: impl FnOnce() -> Origin, physics: &mut Physics) {
        if self.refreshed_at == Some(physics.now) {
            return;
        }
        match *self.kind.get_or_insert_with(|| physics.server.shape_get_type(self.rid)) {
            ShapeType::CONCAVE_POLYGON => {
                let origin = *self.origin.get_or_insert_with(find_origin);
                return self.refresh_mesh(origin, physics);
            }
            ShapeType::HEIGHTMAP => self.refresh_heightmap(physics),
            kind => {
                let data = physics.server.shape_get_data(self.rid);
                if self.is_new(Version::Data(data.clone()), physics) {
                    self.take(solid(kind, &data, physics.is_jolt));
                }
            }
        }
        self.refreshed_at = Some(physics.now);
    }

    fn refresh_mesh(&mut self, origin: Origin, physics: &mut Physics) {
        match origin {
            Origin::Resource(id)
                if let Ok(resource) = Gd::<ConcavePolygonShape3D>::try_from_instance_id(id) =>
            {
                self.share_mesh(
                    resource.get_faces(),
                    resource.is_backface_collision_enabled(),
                    physics,
                );
            }
            _ if physics.is_jolt => {
                let (faces, is_two_sided) = self.mesh_data(physics);
                self.share_mesh(faces, is_two_sided, physics);
            }
            Origin::Csg(id) if let Ok(csg) = Gd::<CsgShape3D>::try_from_instance_id(id) => {
                let made = csg.get_meshes().get(1).and_then(|mesh| mesh.object_id());
                if self.is_new(Version::Mesh(made), physics) {
                    let (faces, is_two_sided) = self.mesh_data(physics);
                    self.take(Ok(Some(mesh(faces, is_two_sided))));
                }
            }
            _ => {
                let period = physics.rays.settings.watch_every.div_ceil(2);
                if self.complaint.is_some()
                    || self.refreshed_at.is_some_and(|at| physics.is_resting(at, period))
                {
                    return;
                }
                let (faces, is_two_sided) = self.mesh_data(physics);
                if faces.len() > MAX_COPIED_CORNERS {
                    self.revision = physics.next_revision();
                    self.take(Err(LARGE_BARE_MESH));
                } else if self
                    .is_new(Version::Data(varray![&faces, is_two_sided].to_variant()), physics)
                {
                    self.take(Ok(Some(mesh(faces, is_two_sided))));
                }
            }
        }
        self.refreshed_at = Some(physics.now);
    }

    fn share_mesh(&mut self, faces: PackedVector3Array, is_two_sided: bool, physics: &mut Physics) {
        let address = faces.as_slice().as_ptr().addr();
        if self.is_new(Version::Array { address, detail: is_two_sided.into() }, physics) {
            self.take(Ok(Some(mesh(faces, is_two_sided))));
        }
    }

    fn mesh_data(&self, physics: &Physics) -> (PackedVector3Array, bool) {
        let data = physics.server.shape_get_data(self.rid);
        (
            entry(&data, "faces").unwrap_or_default(),
            entry(&data, "backface_collision").unwrap_or(false),
        )
    }

    fn refresh_heightmap(&mut self, physics: &mut Physics) {
        let data = physics.server.shape_get_data(self.rid);
        let heights = entry::<PackedFloat32Array>(&data, "heights").unwrap_or_default();
        let columns = entry::<i64>(&data, "width").unwrap_or(0);
        let address = heights.as_slice().as_ptr().addr();
        if self.is_new(Version::Array { address, detail: columns }, physics) {
            let grid = HeightGrid::new(columns as usize, Arc::new(Shared(heights)), Diagonal::Anti);
            self.take(Ok(grid.ok().map(|grid| {
                let [across, down] = grid.cells().map(|cells| cells as f64);
                let centred = DAffine3::from_translation(DVec3::new(across, 0.0, down) / -2.0);
                Shape {
                    sides: Sides::Both,
                    ..Shape::new(0, centred, Form::Heightmap(Arc::new(grid)))
                }
            })));
        }
    }

    fn is_new(&mut self, version: Version, physics: &mut Physics) -> bool {
        let is_new = self.version.as_ref() != Some(&version);
        if is_new {
            self.version = Some(version);
            self.revision = physics.next_revision();
        }
        is_new
    }

    /// What cannot be read stands as a plane, since nothing is known of where it ends.
    fn take(&mut self, read: Result<Option<Shape>, &'static str>) {
        self.complaint = read.as_ref().err().copied();
        self.shape = read.unwrap_or(Some(Shape::new(0, DAffine3::IDENTITY, Form::Plane)));
    }
}

fn mesh(faces: PackedVector3Array, is_two_sided: bool) -> Shape {
    let form = Form::Mesh(Arc::new(TriangleMesh::from_corners(Arc::new(Shared(faces)))));
    // Godot's fronts are clockwise.
    let sides = if is_two_sided { Sides::Both } else { Sides::Back };
    Shape { sides, ..Shape::new(0, DAffine3::IDENTITY, form) }
}

/// `None` for a shape that has no data yet, or that no ray hits.
fn solid(kind: ShapeType, data: &Variant, is_jolt: bool) -> Result<Option<Shape>, &'static str> {
    let round = || entry::<f64>(data, "radius").zip(entry::<f64>(data, "height"));
    let form = match kind {
        ShapeType::BOX => {
            data.try_to().ok().map(|half| Form::Box { half_size: DVec3::from_mirror(&half) })
        }
        ShapeType::SPHERE => data.try_to().ok().map(|radius| Form::Sphere { radius }),
        ShapeType::CAPSULE => round().map(|(radius, height)| Form::Capsule {
            radius,
            half_height: (height / 2.0 - radius).max(0.0),
        }),
        ShapeType::CYLINDER => {
            round().map(|(radius, height)| Form::Cylinder { radius, half_height: height / 2.0 })
        }
        ShapeType::CONVEX_POLYGON => {
            let points = data.try_to::<PackedVector3Array>().unwrap_or_default();
            let hull = Hull::new(points.as_slice().iter().map(|point| point.to_array()).collect());
            let hull = hull.ok().filter(|hull| !is_jolt || jolt::keeps_whole(hull));
            Some(Form::Hull(Arc::new(hull.ok_or(LARGE_HULL)?)))
        }
        ShapeType::WORLD_BOUNDARY => {
            let plane = data.try_to::<Plane>().ok();
            // Some releases of Godot give Jolt the distance with the wrong sign.
            let is_unsure = is_jolt && plane.is_some_and(|plane| plane.d != 0.0);
            return if is_unsure { Err(OFFSET_PLANE) } else { Ok(plane.and_then(boundary)) };
        }
        ShapeType::SEPARATION_RAY => None,
        _ => return Err(UNKNOWN_KIND),
    };
    Ok(form.map(|form| Shape::new(0, DAffine3::IDENTITY, form)))
}

fn boundary(plane: Plane) -> Option<Shape> {
    let normal = DVec3::from_mirror(&plane.normal);
    let up = normal.try_normalize()?;
    let distance = f64::from(plane.d) / normal.length();
    let place =
        DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, up), up * distance);
    // It is solid behind, and a ray that starts in a solid passes it, so only its front counts.
    Some(Shape::new(0, place, Form::Plane))
}

fn entry<T: FromGodot>(data: &Variant, key: &str) -> Option<T> {
    data.try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
}

/// A share of one of Godot's arrays, for the core's threads to read.
struct Shared<T>(T);

// SAFETY: it is only read and dropped. Godot counts an array's shares atomically, and copies a shared
// array before it writes to it.
unsafe impl<T: godot::meta::PackedElement> Send for Shared<PackedArray<T>> {}
// SAFETY: as above.
unsafe impl<T: godot::meta::PackedElement> Sync for Shared<PackedArray<T>> {}

impl AsRef<[f32]> for Shared<PackedFloat32Array> {
    fn as_ref(&self) -> &[f32] {
        self.0.as_slice()
    }
}

impl AsRef<[[f32; 3]]> for Shared<PackedVector3Array> {
    fn as_ref(&self) -> &[[f32; 3]] {
        const { assert!(size_of::<Vector3>() == size_of::<[f32; 3]>()) };
        let points = self.0.as_slice();
        // SAFETY: a `Vector3` is three `f32`s in C's layout.
        unsafe { std::slice::from_raw_parts(points.as_ptr().cast(), points.len()) }
    }
}
