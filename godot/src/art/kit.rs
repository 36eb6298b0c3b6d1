//! `GroundworkKit` and its entries: the user's scenes, listed in the inspector.

use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;

const MODEL_EXTENSIONS: [&str; 7] = ["glb", "gltf", "fbx", "blend", "dae", "tscn", "scn"];

pub type Entries = Array<Option<Gd<GroundworkKitEntry>>>;

#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct GroundworkKitEntry {
    #[export]
    pub scene: Option<Gd<PackedScene>>,
    #[export(range = (0.01, 100.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    pub scale: f64,
    #[export(range = (0.0, 10.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    pub weight: f64,
    #[export(range = (-180.0, 180.0, 1.0, radians_as_degrees))]
    pub yaw: f64,
    /// In the order of the core's zones.
    #[export(flags = (Centre, Shop, House, Works, Park, Square, Country))]
    pub zones: u32,
    #[export]
    pub whole_scene: bool,
    base: Base<Resource>,
}

#[godot_api]
impl GroundworkKitEntry {
    #[constant]
    const ZONE_CENTRE: u32 = 1;
    #[constant]
    const ZONE_SHOP: u32 = 2;
    #[constant]
    const ZONE_HOUSE: u32 = 4;
    #[constant]
    const ZONE_WORKS: u32 = 8;
    #[constant]
    const ZONE_PARK: u32 = 16;
    #[constant]
    const ZONE_SQUARE: u32 = 32;
    #[constant]
    const ZONE_COUNTRY: u32 = 64;
}

#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct GroundworkKit {
    #[export(range = (0.01, 100.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    pub scale: f64,
    #[export]
    pub buildings: Entries,
    #[export]
    pub furniture: Entries,
    #[export]
    pub plants: Entries,

    // Choosing a folder adds its models. The folder is not kept, so these are always empty.
    #[export_group(name = "Add a Folder Of", prefix = "add_")]
    #[var(set, hint = DIR, usage_flags = [EDITOR])]
    add_buildings: GString,
    #[var(set, hint = DIR, usage_flags = [EDITOR])]
    add_furniture: GString,
    #[var(set, hint = DIR, usage_flags = [EDITOR])]
    add_plants: GString,
    base: Base<Resource>,
}

#[godot_api]
impl GroundworkKit {
    #[func]
    fn set_add_buildings(&mut self, folder: GString) {
        self.add_folder(self.buildings.clone(), &folder);
    }

    #[func]
    fn set_add_furniture(&mut self, folder: GString) {
        self.add_folder(self.furniture.clone(), &folder);
    }

    #[func]
    fn set_add_plants(&mut self, folder: GString) {
        self.add_folder(self.plants.clone(), &folder);
    }
}

impl GroundworkKit {
    /// A model that the list has already is not added again.
    fn add_folder(&mut self, mut list: Entries, folder: &GString) {
        if folder.is_empty() {
            return;
        }
        let files = DirAccess::open(folder).map(|open| open.get_files()).unwrap_or_default();
        // An exported game has only the notes of where its models went.
        let source_of = |file: &GString| file.trim_suffix(".import").trim_suffix(".remap");
        let is_model = |file: &GString| {
            MODEL_EXTENSIONS.contains(&&*file.get_extension().to_lower().to_string())
        };
        let load = |file: GString| {
            ResourceLoader::singleton().load(&folder.path_join(&file))?.try_cast().ok()
        };
        let scenes: Vec<Gd<PackedScene>> =
            files.as_slice().iter().map(source_of).filter(is_model).filter_map(load).collect();
        if scenes.is_empty() {
            godot_warn!("GroundworkKit: {folder} has no model or scene");
        }
        for scene in scenes.into_iter().map(Some) {
            if list.iter_shared().flatten().all(|entry| entry.bind().scene != scene) {
                let mut entry = GroundworkKitEntry::new_gd();
                entry.bind_mut().scene = scene;
                list.push(Some(&entry));
            }
        }
        self.base_mut().notify_property_list_changed();
        self.base_mut().emit_changed();
    }
}
