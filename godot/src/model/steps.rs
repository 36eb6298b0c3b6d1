//! The core's steps with all their data in the engine's own form, which needs no main thread.

use godot::classes::mesh::ArrayType;
use godot::classes::{BoxShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, Shape3D};
use godot::prelude::*;
use groundwork_core::Job;
use groundwork_core::model::steps::{self, Abilities, Arranged, Collider, Sight};
use groundwork_core::model::{Instance, KitKey, Marker, Mesh, Model};
use rustc_hash::FxHashSet;

use super::materials::{DecodedMaterial, srgb};
use super::navigation::Region;
use crate::convert::Mirror;
use crate::worker::Outcome;

pub const ABILITIES: Abilities = Abilities {
    has_instancing: true,
    skews_normals: true,
    has_bodies: true,
    only_colliders: false,
    needs_short_steps: false,
};

/// A change that leaves fewer of the parts would stall the editor, so it is spread over frames instead.
const LEAST_KEPT_SHARE: f64 = 0.6;

pub enum Step {
    Open,
    /// `decoded` comes with the first mesh that has this material.
    Mesh {
        index: usize,
        arrays: VarArray,
        material: usize,
        decoded: Option<DecodedMaterial>,
    },
    Single(Placed, Sight),
    Batch {
        name: String,
        mesh: usize,
        transforms: PackedFloat32Array,
        sight: Sight,
    },
    /// One of the kit's scenes, in some places.
    Models {
        name: String,
        key: KitKey,
        transforms: Vec<Transform3D>,
        sight: Sight,
    },
    Region(Region),
    /// What follows belongs to the part with this fingerprint.
    Part(u64),
    Shape(usize, Shape),
    Body(Vec<Placed>),
    Marker {
        name: String,
        transform: Transform3D,
    },
}

// SAFETY: a step holds the only references to its arrays, images and meshes. Godot lets those be made on one
// thread and used on another, as long as no two use them at once.
unsafe impl Send for Step {}

/// An instance of a mesh or a shape.
pub struct Placed {
    pub name: String,
    pub index: usize,
    pub transform: Transform3D,
}

pub enum Shape {
    Box(Vector3),
    Hull(PackedVector3Array),
    Triangles(PackedVector3Array),
}

pub fn steps_of(model: &Model, abilities: Abilities, job: Job) -> Outcome<Vec<Step>> {
    steps_from(model.arrange(abilities, job).map_err(|error| error.to_string())?)
}

pub fn steps_from(mut arranged: Arranged) -> Outcome<Vec<Step>> {
    Ok(converted(&mut arranged)?.into_iter().flatten().collect())
}

/// The steps of the parts that are not `standing`, and the parts that stay. If much has changed, they are
/// the steps of a whole new level.
pub fn changes_of(
    model: &Model,
    standing: &FxHashSet<u64>,
    job: Job,
) -> Outcome<(Vec<Step>, Option<FxHashSet<u64>>)> {
    let mut arranged = model
        .arrange_changes(ABILITIES, |part| standing.contains(&part), job)
        .map_err(|error| error.to_string())?;
    let kept = FxHashSet::from_iter(
        arranged.parts.iter().map(|part| part.0).filter(|part| standing.contains(part)),
    );
    if !kept.is_empty() && (kept.len() as f64) < LEAST_KEPT_SHARE * arranged.parts.len() as f64 {
        return changes_of(model, &FxHashSet::default(), job);
    }
    let mut converted = converted(&mut arranged)?;
    let mut steps = Vec::from_iter(kept.is_empty().then_some(Step::Open));
    for (part, range) in arranged.parts.iter().filter(|part| !part.1.is_empty()) {
        steps.push(Step::Part(*part));
        steps.extend(converted[range.clone()].iter_mut().filter_map(Option::take));
    }
    Ok((steps, Some(kept).filter(|kept| !kept.is_empty())))
}

/// Each mesh is emptied once it is converted, so that a model is never held twice. The box that stands for
/// a kit's scene needs no mesh.
fn converted(arranged: &mut Arranged) -> Outcome<Vec<Option<Step>>> {
    let Model { meshes, materials, instances, markers, .. } = &mut arranged.model;
    let mut undecoded = Vec::from_iter(materials.iter().map(Some));
    let convert = |step: steps::Step| {
        Ok(Some(match step {
            steps::Step::Open => Step::Open,
            steps::Step::Mesh(index) if meshes[index].key.is_some() => return Ok(None),
            steps::Step::Mesh(index) => {
                let material = meshes[index].material;
                let decoded = undecoded[material].take().map(DecodedMaterial::of).transpose()?;
                let mesh = std::mem::take(&mut meshes[index]);
                meshes[index].material = material;
                Step::Mesh { index, arrays: arrays(&mesh), material, decoded }
            }
            steps::Step::Batch(range, _, sight) => match &instances[range] {
                all if let Some(key) = meshes[all[0].mesh].key => {
                    let transforms = all.iter().map(|each| each.transform().mirrored()).collect();
                    Step::Models { name: all[0].name.clone(), key, transforms, sight }
                }
                [only] => Step::Single(placed(only), sight),
                all => {
                    let name = materials[meshes[all[0].mesh].material].name.clone();
                    Step::Batch {
                        name,
                        mesh: all[0].mesh,
                        transforms: all
                            .iter()
                            .flat_map(|each| rows(each.transform().mirrored()))
                            .collect(),
                        sight,
                    }
                }
            },
            steps::Step::Shape(index, collider) => {
                Step::Shape(index, Shape::of(&std::mem::take(&mut meshes[index]), collider))
            }
            steps::Step::Body(range) => Step::Body(instances[range].iter().map(placed).collect()),
            steps::Step::Marker(index) => Step::Marker {
                name: markers[index].name.clone(),
                transform: marker_transform(&markers[index]),
            },
        }))
    };
    arranged.steps.iter().cloned().map(convert).collect()
}

pub fn marker_transform(marker: &Marker) -> Transform3D {
    Transform3D::new(
        Basis::from_axis_angle(Vector3::UP, marker.yaw as f32),
        marker.position.mirrored(),
    )
}

fn placed(instance: &Instance) -> Placed {
    Placed {
        name: instance.name.clone(),
        index: instance.mesh,
        transform: instance.transform().mirrored(),
    }
}

/// A transform as `MultiMesh.buffer` holds it.
pub(super) fn rows(Transform3D { basis, origin }: Transform3D) -> [f32; 12] {
    let [a, b, c] = basis.rows;
    [a.x, a.y, a.z, origin.x, b.x, b.y, b.z, origin.y, c.x, c.y, c.z, origin.z]
}

/// Godot's fronts are clockwise.
fn clockwise_indices(mesh: &Mesh) -> Vec<u32> {
    mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect()
}

fn arrays(mesh: &Mesh) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut set = |slot: ArrayType, array: Variant| arrays.set(slot.ord() as usize, &array);
    set(ArrayType::VERTEX, packed(&mesh.positions, Vector3::from_array).to_variant());
    set(ArrayType::NORMAL, packed(&mesh.normals, Vector3::from_array).to_variant());
    if !mesh.uvs.is_empty() {
        set(ArrayType::TEX_UV, packed(&mesh.uvs, Vector2::from_array).to_variant());
    }
    if !mesh.colours.is_empty() {
        set(ArrayType::COLOR, packed(&mesh.colours, srgb).to_variant());
    }
    if !mesh.blend.is_empty() {
        // Four bytes for each vertex is the format that a custom array has unless it is told another.
        set(ArrayType::CUSTOM0, PackedByteArray::from(mesh.blend.as_flattened()).to_variant());
    }
    set(ArrayType::INDEX, packed(&clockwise_indices(mesh), |index| index as i32).to_variant());
    arrays
}

fn packed<T: Copy, P: godot::meta::PackedElement>(
    values: &[T],
    convert: impl Fn(T) -> P,
) -> PackedArray<P> {
    values.iter().copied().map(convert).collect()
}

impl Shape {
    fn of(mesh: &Mesh, collider: Collider) -> Self {
        let corner = |index: u32| Vector3::from_array(mesh.positions[index as usize]);
        match collider {
            Collider::Box { size, .. } => Self::Box(size.mirrored()),
            Collider::Hull => Self::Hull(packed(&mesh.positions, Vector3::from_array)),
            Collider::Triangles => Self::Triangles(packed(&clockwise_indices(mesh), corner)),
        }
    }

    pub fn into_resource(self, is_two_sided: bool) -> Gd<Shape3D> {
        match self {
            Self::Box(size) => {
                let mut shape = BoxShape3D::new_gd();
                shape.set_size(size);
                shape.upcast()
            }
            Self::Hull(points) => {
                let mut shape = ConvexPolygonShape3D::new_gd();
                shape.set_points(&points);
                shape.upcast()
            }
            Self::Triangles(faces) => {
                let mut shape = ConcavePolygonShape3D::new_gd();
                shape.set_backface_collision_enabled(is_two_sided);
                shape.set_faces(&faces);
                shape.upcast()
            }
        }
    }
}
