//! The editor's plugin: the Groundwork menu and the town tools above the 3D view, and the files that an export needs.

mod bake;
mod export;
mod first_import;
mod footprint;
mod needs;
mod snap;
mod town_bar;

use godot::classes::editor_plugin::{AfterGuiInput, CustomControlContainer};
use godot::classes::resource_loader::CacheMode;
use godot::classes::{
    Camera3D, Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent, InputEventKey,
    InputEventMouseButton, MenuButton, ResourceLoader,
};
use godot::global::{Key, KeyModifierMask, MouseButton};
use godot::prelude::*;

use self::export::GroundworkExport;
use self::town_bar::GroundworkTownBar;
use crate::art::note_reload;
use crate::city::GroundworkCity;
use crate::display::is_headless;

const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;
const SNAP: i32 = 0;
const BAKE: i32 = 1;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct GroundworkEditor {
    menu: Option<Gd<MenuButton>>,
    town_bar: Option<Gd<GroundworkTownBar>>,
    #[init(val = GroundworkExport::new_gd())]
    export: Gd<GroundworkExport>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for GroundworkEditor {
    fn enter_tree(&mut self) {
        let mut menu = MenuButton::new_alloc();
        menu.set_name("GroundworkMenu");
        menu.set_text("Groundwork");
        menu.set_switch_on_hover(true);
        if let Some(mut items) = menu.get_popup() {
            items
                .add_item_ex(snap::TITLE)
                .id(SNAP)
                .accel(Key::PAGEDOWN | KeyModifierMask::SHIFT)
                .done();
            items.add_item_ex(bake::TITLE).id(BAKE).done();
            items.connect("id_pressed", &self.base().callable("run_action"));
        }
        self.base_mut().add_control_to_container(TOOLBAR, &menu);
        self.menu = Some(menu);
        let history = self.base().get_undo_redo();
        let bar = GroundworkTownBar::create(history.clone());
        self.base_mut().add_control_to_container(TOOLBAR, &bar);
        self.town_bar = Some(bar);
        if let Some(mut history) = history {
            history.connect("version_changed", &self.base().callable("show_history"));
        }
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            files.connect("resources_reimported", &self.base().callable("reload_scenes"));
        }
        self.to_gd().add_export_plugin(&self.export);
        if is_headless() {
            self.run_deferred_gd(|_| first_import::wait_for_help());
        }
    }

    fn exit_tree(&mut self) {
        self.to_gd().remove_export_plugin(&self.export);
        let controls =
            [self.menu.take().map(Gd::upcast::<Control>), self.town_bar.take().map(Gd::upcast)];
        for control in controls.into_iter().flatten() {
            self.base_mut().remove_control_from_container(TOOLBAR, &control);
            control.free();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<GroundworkCity>().is_ok()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        let city = object.and_then(|object| object.try_cast().ok());
        self.town_bar.iter_mut().for_each(|bar| bar.bind_mut().edit(city.clone()));
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        let (Some(mut bar), Some(camera), Some(event)) =
            (self.town_bar.clone(), camera, event.filter(|event| event.is_pressed()))
        else {
            return AfterGuiInput::PASS.ord();
        };
        // A change makes the editor call this plugin again.
        let base = self.base_mut();
        let is_taken = match_class! { event,
            click @ InputEventMouseButton => {
                click.get_button_index() == MouseButton::LEFT && !click.is_alt_pressed() && bar.bind_mut().click(camera, click.get_position())
            },
            key @ InputEventKey => {
                let deletes = key.get_keycode() == Key::DELETE && bar.bind().has_picked();
                deletes.then(|| bar.bind_mut().delete());
                deletes
            },
            _ => false,
        };
        base.update_overlays();
        if is_taken { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    fn forward_3d_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let camera = EditorInterface::singleton()
            .get_editor_viewport_3d()
            .and_then(|view| view.get_camera_3d());
        if let (Some(bar), Some(mut overlay), Some(camera)) = (&self.town_bar, overlay, camera) {
            bar.bind().draw_over(&mut overlay, &camera);
        }
    }
}

#[godot_api]
impl GroundworkEditor {
    #[func]
    fn show_history(&mut self) {
        self.town_bar.iter_mut().for_each(|bar| bar.bind_mut().follow_history());
        self.base().update_overlays();
    }

    /// The editor reloads a model that is imported again only if a scene has an instance of it. A kit has none.
    #[func]
    fn reload_scenes(&self, paths: PackedStringArray) {
        let mut loader = ResourceLoader::singleton();
        for path in paths.as_slice() {
            if loader.has_cached(path)
                && let Some(scene) = loader.load(path).filter(|it| it.is_class("PackedScene"))
            {
                loader.load_ex(path).cache_mode(CacheMode::REPLACE).done();
                note_reload(scene.instance_id());
            }
        }
    }

    #[func(gd_self)]
    fn run_action(this: Gd<Self>, id: i32) {
        let (Some(history), Some(selection)) =
            (this.get_undo_redo(), EditorInterface::singleton().get_selection())
        else {
            return;
        };
        let refusals = match id {
            SNAP => snap::run(&selection, history),
            _ => bake::run(selection, history),
        };
        refusals.iter().for_each(|refusal| godot_warn!("Groundwork: {refusal}"));
    }
}
