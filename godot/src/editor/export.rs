//! Puts the files that Groundwork reads, and its licences, into an exported game.
//!
//! By itself, an export packs what Godot imported from a picture or a model and not the file, and
//! leaves out files of a kind that Godot does not know.

use godot::classes::file_access::ModeFlags;
use godot::classes::{EditorExportPlugin, FileAccess, GDExtensionManager, IEditorExportPlugin};
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::needs;
use crate::files::{exists, is_imported, is_in_project};

const LICENCE_FILES: [&str; 2] = ["LICENSE", "THIRD-PARTY-NOTICES.txt"];
const NOTICES: &str = "groundwork-licences.txt";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct GroundworkExport {
    /// The files that this export holds as they are.
    packed: FxHashSet<String>,
    /// The preset's patterns for files to leave out.
    excluded: Vec<GString>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for GroundworkExport {
    /// Plugins run in the order of their names, and none after "GDScript" is shown a script.
    fn get_name(&self) -> GString {
        "Files for Groundwork".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, path: GString, _: u32) {
        self.packed.clear();
        self.add_notices(&path);
        self.excluded = self.exclude_patterns().unwrap_or_default();
    }

    fn export_file(&mut self, path: GString, kind: GString, _: PackedStringArray) {
        let path = path.to_string();
        if !is_imported(&path) && !self.packed.insert(path.clone()) {
            return self.base_mut().skip();
        }
        for needed in needs::of(&path, &kind.to_string()) {
            if self.may_hold(&needed) && self.packed.insert(needed.clone()) {
                self.base_mut().add_file(&needed, &FileAccess::get_file_as_bytes(&needed), false);
            }
        }
    }

    // Required, but called only for a plugin that asks to customize.
    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl GroundworkExport {
    /// Puts the licences in the pack, where a game can show them, and beside it, where a player can read them.
    fn add_notices(&mut self, export_path: &GString) {
        let extensions = GDExtensionManager::singleton().get_loaded_extensions();
        let manifest =
            extensions.as_slice().iter().find(|path| path.ends_with("/groundwork.gdextension"));
        let addon = manifest.map(GString::get_base_dir).unwrap_or_default();
        let mut text = String::from("This game uses Groundwork.\n");
        for path in LICENCE_FILES.map(|name| addon.path_join(name)) {
            if !exists(&path.to_string()) {
                return godot_warn!(
                    "Groundwork: {path} is missing, so the export lacks its licences"
                );
            }
            text += &format!("\n{}", FileAccess::get_file_as_string(&path));
        }
        self.base_mut().add_file(&format!("res://{NOTICES}"), &text.as_bytes().into(), false);
        let beside = export_path.get_base_dir().path_join(NOTICES);
        if !FileAccess::open(&beside, ModeFlags::WRITE).is_some_and(|mut file| {
            file.store_string(&text);
            file.get_error() == Error::OK
        }) {
            godot_warn!("Groundwork: cannot write {beside}");
        }
    }

    fn may_hold(&self, path: &str) -> bool {
        let spellings = [path, path.trim_start_matches("res://")].map(GString::from);
        let matches = |pattern: &GString| spellings.iter().any(|path| path.matchn_glob(pattern));
        is_in_project(path) && exists(path) && !self.excluded.iter().any(matches)
    }

    /// Godot shows a plugin the preset from 4.4 on.
    fn exclude_patterns(&mut self) -> Option<Vec<GString>> {
        let mut base = self.base_mut();
        let preset =
            base.has_method("get_export_preset").then(|| base.call("get_export_preset", &[]))?;
        let filter = preset.try_to::<Gd<Object>>().ok()?.call("get_exclude_filter", &[]);
        Some(filter.to_string().split(',').map(|pattern| pattern.trim().into()).collect())
    }
}
