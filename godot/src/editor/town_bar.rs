//! The tools above the 3D view for editing the selected city: pick a street or a building, change or
//! delete it, paint zones, and lock the town.

use godot::classes::undo_redo::MergeMode;
use godot::classes::{
    Button, Camera3D, CheckButton, Control, EditorUndoRedoManager, HBoxContainer, OptionButton,
    PhysicsRayQueryParameters3D, SpinBox,
};
use godot::obj::NewAlloc;
use godot::prelude::*;
use groundwork_core::city::Zone;

use crate::city::GroundworkCity;
use crate::convert::if_alive;

const CLASSES: [&str; 4] = ["avenue", "major", "minor", "country"];
/// The zones that a building can have are the first so many.
const BUILT_ZONES: usize = 4;
/// Actions with this title that follow one another quickly are undone as one.
const RESIZE: &str = "Resize in Town";
const HIGHLIGHT: Color = Color::from_rgb(1.0, 0.6, 0.1);

// In metres.
const REACH: f32 = 20_000.0;
const BRUSH_RADIUS: f64 = 30.0;
/// A roof overhangs its walls, so a click on one is also tried this far round.
const OVERHANG: f32 = 0.6;

struct Picked {
    is_street: bool,
    id: GString,
    outline: PackedVector3Array,
}

struct Controls {
    tool: Gd<OptionButton>,
    /// These three are for what is picked.
    kind: Gd<OptionButton>,
    size: Gd<SpinBox>,
    delete: Gd<Button>,
    lock: Gd<CheckButton>,
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = HBoxContainer)]
pub struct GroundworkTownBar {
    city: Option<Gd<GroundworkCity>>,
    history: Option<Gd<EditorUndoRedoManager>>,
    controls: Option<Controls>,
    picked: Option<Picked>,
    /// The city's edits as they were when the controls last showed what is picked.
    known_edits: Array<VarDictionary>,
    base: Base<HBoxContainer>,
}

impl GroundworkTownBar {
    pub fn create(history: Option<Gd<EditorUndoRedoManager>>) -> Gd<Self> {
        let mut bar = Self::new_alloc();
        bar.set_name("GroundworkTownBar");
        let mut controls = Controls {
            tool: add(
                &mut bar,
                "Tool",
                "What a click in the view does",
                "item_selected",
                "on_tool",
            ),
            kind: add(
                &mut bar,
                "Kind",
                "The street's class, or the building's zone",
                "item_selected",
                "on_kind",
            ),
            size: add(
                &mut bar,
                "Size",
                "The street's width, or the building's height",
                "value_changed",
                "on_size",
            ),
            delete: add(&mut bar, "Delete", "Remove what is picked", "pressed", "delete"),
            lock: add(
                &mut bar,
                "Lock",
                "Keep this town when the seed, the land or the release changes",
                "toggled",
                "on_lock",
            ),
        };
        let tools = ["Town: Look", "Town: Pick"].map(String::from).into_iter();
        tools
            .chain(Zone::ALL.map(|zone| format!("Paint: {zone}")))
            .for_each(|tool| controls.tool.add_item(&tool));
        controls.size.set_suffix("m");
        controls.size.set_min(1.0);
        controls.size.set_step(0.1);
        controls.delete.set_text("Delete");
        controls.lock.set_text("Lock Town");
        bar.bind_mut().controls = Some(controls);
        bar.bind_mut().history = history;
        bar.bind_mut().pick(None);
        bar.hide();
        bar
    }

    pub fn edit(&mut self, city: Option<Gd<GroundworkCity>>) {
        self.base_mut().set_visible(city.is_some());
        // The editor hands over the same city again whenever its inspector is redrawn.
        if city.is_some() && city != self.city() {
            self.city = city;
            self.pick(None);
        }
        self.refresh();
    }

    /// An undo may have changed what is picked, or the lock.
    pub fn follow_history(&mut self) {
        if self.city().is_none_or(|city| city.bind().edits != self.known_edits) {
            self.pick(None);
        }
        self.refresh();
    }

    fn refresh(&mut self) {
        let is_locked = self.city().is_some_and(|city| !city.bind().locked_town.is_empty());
        self.controls
            .iter_mut()
            .for_each(|controls| controls.lock.set_pressed_no_signal(is_locked));
    }

    pub fn has_picked(&self) -> bool {
        self.picked.is_some()
    }

    pub fn draw_over(&self, overlay: &mut Gd<Control>, camera: &Gd<Camera3D>) {
        let outline =
            self.picked.iter().flat_map(|picked| picked.outline.as_slice().array_windows());
        for ends in outline.filter(|ends| ends.iter().all(|&end| !camera.is_position_behind(end))) {
            let [from, to] = ends.map(|end| camera.unproject_position(end));
            overlay.draw_line_ex(from, to, HIGHLIGHT).width(4.0).done();
        }
    }

    fn city(&self) -> Option<Gd<GroundworkCity>> {
        if_alive(self.city.as_ref()?)
    }

    fn pick(&mut self, found: Option<VarDictionary>) {
        self.known_edits = self.city().map(|city| city.bind().edits.clone()).unwrap_or_default();
        let Some(Controls { kind, size, delete, .. }) = &mut self.controls else { return };
        kind.set_visible(found.is_some());
        size.set_visible(found.is_some());
        delete.set_visible(found.is_some());
        self.picked = found.map(|found| {
            let is_street = found.contains_key("class");
            let [kind_key, size_key, outline_key] = if is_street {
                ["class", "width", "points"]
            } else {
                ["zone", "height", "footprint"]
            };
            let mut kinds = match is_street {
                true => CLASSES.map(String::from).to_vec(),
                false => Zone::ALL[..BUILT_ZONES].iter().map(Zone::to_string).collect(),
            };
            let own = found.at(kind_key).to_string();
            kinds.extend((!kinds.contains(&own)).then(|| own.clone()));
            kind.clear();
            kinds.iter().for_each(|name| kind.add_item(name));
            kind.select(kinds.iter().position(|name| *name == own).unwrap_or(0) as i32);
            size.set_block_signals(true);
            size.set_max(if is_street { 40.0 } else { 1000.0 });
            size.set_value(found.at(size_key).to());
            size.set_block_signals(false);
            let mut outline = found.at(outline_key).to::<PackedVector3Array>();
            (!is_street).then(|| outline.push(outline[0]));
            Picked { is_street, id: found.at("id").to(), outline }
        });
    }

    /// Adds an edit of what is picked, such as `set_lot`, with any more fields.
    fn add_edit(&mut self, verb: &str, mut fields: VarDictionary) {
        let (Some(picked), Some(city)) = (&self.picked, self.city()) else { return };
        let noun = if picked.is_street { "street" } else { "lot" };
        fields.set("id", &picked.id);
        let mut edits = city.bind().edits.duplicate_shallow();
        let name = format!("{verb}_{noun}");
        // Dragging a number makes one edit, and not a hundred.
        let is_like = |last: &VarDictionary| {
            let old = last.get(&*name).and_then(|old| old.try_to::<VarDictionary>().ok());
            old.is_some_and(|old| {
                old.get("id") == fields.get("id") && old.keys_array() == fields.keys_array()
            })
        };
        edits.back().filter(is_like).inspect(|_| _ = edits.pop());
        edits.push(&vdict! { &*name => &fields });
        self.known_edits = edits.clone();
        let is_drag = fields.contains_key("width") || fields.contains_key("height");
        self.change(if is_drag { RESIZE } else { "Edit Town" }, "edits", &edits.to_variant());
    }

    fn change(&mut self, title: &str, property: &str, value: &Variant) {
        let (Some(mut history), Some(city)) = (self.history.clone(), self.city()) else { return };
        let merge = if title == RESIZE { MergeMode::ENDS } else { MergeMode::DISABLE };
        history.create_action_ex(title).merge_mode(merge).custom_context(&city).done();
        history.add_do_property(&city, property, value);
        history.add_undo_property(&city, property, &city.get(property));
        // The editor calls back when its history changes.
        let _reentrant = self.base_mut();
        history.commit_action();
    }
}

fn add<T: NewAlloc + Inherits<Control> + Inherits<Node>>(
    bar: &mut Gd<GroundworkTownBar>,
    name: &str,
    tooltip: &str,
    signal: &str,
    handler: &str,
) -> Gd<T> {
    let made = T::new_alloc();
    let mut control = made.clone().upcast::<Control>();
    control.set_name(name);
    control.set_tooltip_text(tooltip);
    control.connect(signal, &bar.callable(handler));
    bar.add_child(&control);
    made
}

#[godot_api]
impl GroundworkTownBar {
    /// Returns whether the click was this tool's.
    #[func]
    pub fn click(&mut self, camera: Gd<Camera3D>, position: Vector2) -> bool {
        let tool = self.controls.as_ref().map_or(0, |controls| controls.tool.get_selected());
        let Some(city) = self.city().filter(|_| tool > 0) else { return false };
        let from = camera.project_ray_origin(position);
        let ray = PhysicsRayQueryParameters3D::create(
            from,
            from + camera.project_ray_normal(position) * REACH,
        );
        let space = city.get_world_3d().and_then(|world| world.get_direct_space_state());
        let hit =
            space.zip(ray).and_then(|(mut space, ray)| space.intersect_ray(&ray).get("position"));
        let Some(point) = hit.map(|point| point.to::<Vector3>()) else {
            self.pick(None);
            return true;
        };
        let plan = city.bind().placed_plan();
        if let Some(zone) = (tool as usize).checked_sub(2).map(|index| Zone::ALL[index]) {
            let [x, z] = plan.on_map(point).map(f64::round);
            let mut zones = city.bind().zones.duplicate_shallow();
            zones.push(&vdict! { "zone" => zone.to_string(), "points" => &varray![&varray![x, z]], "radius" => BRUSH_RADIUS });
            self.change("Paint Zone", "zones", &zones.to_variant());
            return true;
        }
        let around =
            [Vector3::ZERO, Vector3::LEFT, Vector3::RIGHT, Vector3::FORWARD, Vector3::BACK];
        let lots = around.map(|step| plan.lot_at(point + step * OVERHANG));
        self.pick([plan.street_at(point)].into_iter().chain(lots).find(|found| !found.is_empty()));
        true
    }

    #[func]
    pub fn delete(&mut self) {
        self.add_edit("remove", VarDictionary::new());
        self.pick(None);
    }

    #[func]
    fn on_tool(&mut self, _index: i64) {
        self.pick(None);
    }

    #[func]
    fn on_kind(&mut self, index: i32) {
        let (Some(controls), Some(picked)) = (&self.controls, &self.picked) else { return };
        let key = if picked.is_street { "class" } else { "zone" };
        self.add_edit("set", vdict! { key => &controls.kind.get_item_text(index) });
    }

    #[func]
    fn on_size(&mut self, size: f64) {
        let key = if self.picked.as_ref().is_some_and(|picked| picked.is_street) {
            "width"
        } else {
            "height"
        };
        self.add_edit("set", vdict! { key => size });
    }

    #[func]
    fn on_lock(&mut self, is_locked: bool) {
        let town = self.city().and_then(|city| {
            if is_locked { city.bind().town_to_lock() } else { Some(PackedByteArray::new()) }
        });
        match town {
            Some(town) => self.change("Lock Town", "locked_town", &town.to_variant()),
            None => godot_warn!("Groundwork: a town cannot be locked until it is built"),
        }
        self.refresh();
    }
}
