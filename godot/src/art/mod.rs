//! The user's own scenes and materials, which take the place of the greybox.

mod kit;

use std::collections::BTreeMap;

use godot::classes::{Material, Mesh, MeshInstance3D};
use godot::prelude::*;
use groundwork_core::DVec3;
use groundwork_core::level::{HostModel, Kit, KitEntry, MaterialSwap, Zone};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use self::kit::GroundworkKit;
use self::kit::GroundworkKitEntry;
use crate::convert::Mirror;

/// The core's materials that each of the three slots stands for.
const SLOTS: [&[&str]; 3] = [
    &["terrain"],
    &["road_major", "road_minor", "junction", "asphalt", "track"],
    &["pavement", "paving"],
];

/// Those of them that a site puts on props, which have no UVs unless they are asked for.
const ON_PROPS: [&str; 3] = ["asphalt", "track", "paving"];

/// How often each scene has been loaded again in place, which changes nothing that could be compared.
static RELOADS: Mutex<BTreeMap<InstanceId, u32>> = Mutex::new(BTreeMap::new());

/// Makes every level whose kit has this scene out of date.
pub fn note_reload(scene: InstanceId) {
    *RELOADS.lock().entry(scene).or_default() += 1;
}

/// What a node's properties say, at one time.
#[derive(Clone, Default, PartialEq)]
pub struct Art {
    /// For buildings, furniture and plants. Nothing has been measured yet.
    entries: [Vec<Listed>; 3],
    pub materials: FxHashMap<String, Gd<Material>>,
    /// Those of the materials that the core must be told of.
    named: Vec<String>,
}

#[derive(Clone, Default, PartialEq)]
struct Listed {
    scene: Option<Gd<PackedScene>>,
    /// The first changes when the editor saves the scene again, and the second when it imports it.
    version: Option<(InstanceId, u32)>,
    entry: KitEntry,
    is_whole: bool,
}

/// A kit's scene, and its meshes with their places in it.
pub struct KitModel {
    pub scene: Gd<PackedScene>,
    pub meshes: Vec<(Gd<Mesh>, Transform3D)>,
}

/// What to add to a recipe. It may go to another thread.
pub struct Additions {
    kit: Kit,
    named: Vec<String>,
}

impl Art {
    pub fn new(
        kit: Option<&Gd<GroundworkKit>>,
        slots: [&Option<Gd<Material>>; 3],
        others: &VarDictionary,
    ) -> Self {
        let mut art = Self::default();
        for (names, material) in SLOTS.into_iter().zip(slots) {
            art.materials
                .extend(names.iter().filter_map(|&name| Some((name.into(), material.clone()?))));
        }
        let on_props = ON_PROPS.into_iter().filter(|&name| art.materials.contains_key(name));
        art.named = on_props.map(String::from).collect();
        for (name, material) in
            others.iter_shared().filter_map(|(name, value)| Some((name, value.try_to().ok()?)))
        {
            art.named.push(name.to_string());
            art.materials.insert(name.to_string(), material);
        }
        let Some(kit) = kit.map(Gd::bind) else { return art };
        // An empty place in a list is kept, so that messages count as the inspector does.
        let listed = |given: Option<Gd<GroundworkKitEntry>>| {
            given.map(|given| Listed::of(&given.bind(), kit.scale)).unwrap_or_default()
        };
        art.entries = [&kit.buildings, &kit.furniture, &kit.plants]
            .map(|list| list.iter_shared().map(listed).collect());
        art
    }

    /// Opens each scene. A model's index is its key.
    pub fn measure(&self) -> (Additions, Vec<KitModel>) {
        let mut models = Vec::new();
        let mut kit = Kit::default();
        [kit.buildings, kit.furniture, kit.plants] = self.entries.each_ref().map(|list| {
            let measured = |Listed { scene, entry, is_whole, .. }: &Listed| {
                // One with no scene is an empty model, which the core refuses by name.
                let mut host = HostModel { name: "no scene".into(), ..HostModel::default() };
                if let Some(scene) = scene {
                    let model = KitModel::of(scene.clone());
                    let bounds = model.bounds();
                    let [min, max] =
                        [bounds.position, bounds.end()].map(|at| DVec3::from_mirror(&at).into());
                    let name = Some(scene.get_path().to_string()).filter(|path| !path.is_empty());
                    let key = models.len() as u32;
                    host = HostModel {
                        key,
                        name: name.unwrap_or(format!("scene {key}")),
                        min,
                        max,
                        whole: *is_whole,
                    };
                    models.push(model);
                }
                let mut entry = entry.clone();
                entry.host = Some(host);
                entry
            };
            list.iter().map(measured).collect()
        });
        (Additions { kit, named: self.named.clone() }, models)
    }
}

impl Listed {
    fn of(given: &GroundworkKitEntry, kit_scale: f64) -> Self {
        let mut entry = KitEntry::default();
        entry.scale = kit_scale * given.scale;
        entry.weight = given.weight;
        entry.yaw = given.yaw;
        let chosen = (0..).zip(Zone::ALL).filter(|(bit, _)| given.zones >> bit & 1 == 1);
        entry.zones = chosen.map(|(_, zone)| zone).collect();
        let version = given.scene.as_ref().and_then(|scene| {
            let reloads = RELOADS.lock().get(&scene.instance_id()).copied().unwrap_or(0);
            Some((scene.get_state()?.instance_id(), reloads))
        });
        Self { scene: given.scene.clone(), version, entry, is_whole: given.whole_scene }
    }
}

impl Additions {
    pub fn add_to(self, kit: &mut Kit, materials: &mut BTreeMap<String, MaterialSwap>) {
        kit.buildings.extend(self.kit.buildings);
        kit.furniture.extend(self.kit.furniture);
        kit.plants.extend(self.kit.plants);
        // This gives walls and roofs UVs in metres, and has the core check the names.
        for name in self.named {
            materials.entry(name).or_default().texture_size.get_or_insert(1.0);
        }
    }
}

impl KitModel {
    fn of(scene: Gd<PackedScene>) -> Self {
        let mut meshes = Vec::new();
        if let Some(root) = scene.instantiate() {
            gather(&root, Transform3D::IDENTITY, &mut meshes);
            root.free();
        }
        Self { scene, meshes }
    }

    fn bounds(&self) -> Aabb {
        let boxes = self.meshes.iter().map(|(mesh, transform)| *transform * mesh.get_aabb());
        boxes.reduce(Aabb::merge).unwrap_or_default()
    }
}

fn gather(node: &Gd<Node>, to_scene: Transform3D, meshes: &mut Vec<(Gd<Mesh>, Transform3D)>) {
    let spatial = node.clone().try_cast::<Node3D>().ok();
    if spatial.as_ref().is_some_and(|node| !node.is_visible()) {
        return;
    }
    let to_scene = spatial.map_or(to_scene, |node| to_scene * node.get_transform());
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        meshes
            .extend(instance.get_mesh().map(|mesh| (with_materials_of(&instance, mesh), to_scene)));
    }
    node.get_children().iter_shared().for_each(|child| gather(&child, to_scene, meshes));
}

/// A `MultiMesh` has no overrides, so they go into a copy of the mesh.
fn with_materials_of(instance: &Gd<MeshInstance3D>, mesh: Gd<Mesh>) -> Gd<Mesh> {
    let surfaces = 0..mesh.get_surface_count();
    if surfaces.clone().all(|at| instance.get_active_material(at) == mesh.surface_get_material(at))
    {
        return mesh;
    }
    let mut copy = mesh.duplicate_resource();
    surfaces
        .for_each(|at| copy.surface_set_material(at, instance.get_active_material(at).as_ref()));
    copy
}
