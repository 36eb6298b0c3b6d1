@tool
extends "editor_suite.gd"
## The town tools above the 3D view, and the guide's steps from a folder of models to a dressed
## town.

const Models := preload("res://support/models.gd")

const COTTAGE := Vector3(0.8, 0.6, 0.7)

var city: GroundworkCity
var bar: Control


func select_city(side := 300):
	city = GroundworkCity.new()
	city.size = Vector2(side, side)
	city.seed = 2
	await add(city).built
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(city)
	await ticks(3)
	bar = EditorInterface.get_base_control().find_child("GroundworkTownBar", true, false)
	choose_item("Tool", "Town: Pick")


func choose_item(control: String, text: String):
	var list: OptionButton = bar.get_node(control)
	for index in list.item_count:
		if list.get_item_text(index) == text:
			list.select(index)
			list.item_selected.emit(index)


## As the 3D view gets it from the window.
func send(event: InputEvent):
	var view := EditorInterface.get_editor_viewport_3d().get_parent().get_parent()
	for child in view.get_children():
		if child.get_class() == "Control" and child.gui_input.has_connections():
			child.gui_input.emit(event)


func click_on(point: Vector3):
	await ticks(2)
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(point + Vector3(0, 100, 1), point)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = camera.unproject_position(point)
	send(click)


## What would be saved. After a real save, the editor objects to an undo that goes round it.
func packed_text() -> String:
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, "user://packed.tscn")
	return FileAccess.get_file_as_string("user://packed.tscn")


func middle_of(lot: Dictionary) -> Vector3:
	return (lot.footprint[0] + lot.footprint[2]) / 2


func summary() -> Array:
	return city.lots().map(func(lot): return [lot.id, lot.height])


func test_a_building_is_picked_changed_and_deleted_with_undo():
	await select_city()
	var before := summary()
	var lot := city.lots()[7]
	check(bar.visible and not bar.get_node("Delete").visible)
	await click_on(middle_of(lot))
	near(bar.get_node("Size").value, lot.height, 0.06)
	for height in [30, 33]:
		bar.get_node("Size").value = height
	await city.built
	await ticks(2)
	near(city.lot_at(middle_of(lot)).height, 33)
	check(
		Parts.ray(scene.get_world_3d(), middle_of(lot).x, middle_of(lot).z) >= middle_of(lot).y + 33
	)
	same(city.edits.size(), 1)

	var key := InputEventKey.new()
	key.keycode = KEY_DELETE
	key.pressed = true
	send(key)
	await city.built
	same([city.lot_at(middle_of(lot)), city.lots().size()], [{}, before.size() - 1])
	check(city.is_inside_tree() and "remove_lot" in packed_text())
	while history().undo():
		await city.built
	check(summary() == before and not "edits" in packed_text())


func test_a_street_is_picked_changed_and_deleted_and_the_scene_keeps_it():
	await select_city()
	var streets := city.plan().streets().filter(func(street): return street.points.size() > 3)
	var points := streets.map(func(street): return street.points[1].lerp(street.points[2], 0.4))
	await click_on(points[0])
	choose_item("Kind", "avenue")
	await city.built
	same(city.plan().street_at(points[0]).get("class"), "avenue")
	bar.get_node("Size").value = 11
	await city.built
	near(city.plan().street_at(points[0]).get("width"), 11)
	await click_on(points[-1])
	bar.get_node("Delete").pressed.emit()
	await city.built
	same(city.plan().street_at(points[-1]), {})
	saved_text()
	var saved := ResourceLoader.load(scene.scene_file_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var opened: Node = saved.instantiate()
	check(opened.get_child(0).build() and opened.get_child(0).to_json() == city.to_json())
	opened.free()


func test_a_town_is_locked_and_painted_with_undo():
	await select_city()
	var before := summary()
	bar.get_node("Lock").button_pressed = true
	city.seed = 3
	await city.built
	check(summary() == before and "locked_town" in packed_text())
	history().undo()
	await city.built
	check(summary() != before and not bar.get_node("Lock").button_pressed)

	var middle := middle_of(city.lots()[7])
	choose_item("Tool", "Paint: park")
	await click_on(middle)
	await city.built
	same(city.lot_at(middle), {})
	history().undo()
	await city.built
	check(city.lot_at(middle) != {})


func test_an_edit_replaces_few_nodes_and_gives_what_a_whole_build_does():
	await select_city(600)
	var nodes := Parts.of_type(city, "GeometryInstance3D") + Parts.of_type(city, "StaticBody3D")
	city.edits = [{"remove_lot": {"id": city.lots()[7].id}}]
	await city.built
	var kept := nodes.filter(func(node): return is_instance_valid(node)).size()
	check(kept > 0.75 * nodes.size() and kept < nodes.size(), "%d of %d" % [kept, nodes.size()])
	var fresh: GroundworkCity = add(city.duplicate())
	await fresh.built
	var census := func(root):
		var boxes := Parts.drawn_boxes(root).map(func(box): return hash(box))
		boxes.sort()
		return [boxes, Parts.of_type(root, "CollisionShape3D").size()]
	check(census.call(city) == census.call(fresh))


func import_model(size: Vector3, path: String):
	Models.write(Models.block(size), path)
	var files := EditorInterface.get_resource_filesystem()
	files.scan()
	await files.resources_reimported
	await ticks(5)


## It follows docs/godot-towns.md.
func test_a_folder_of_models_dresses_a_town_that_is_then_baked():
	DirAccess.make_dir_recursive_absolute("res://baked/houses")
	await import_model(COTTAGE, "res://baked/houses/cottage.glb")
	await select_city()
	city.kit = GroundworkKit.new()
	city.kit.add_buildings = "res://baked/houses"
	await city.failed
	check("cottage.glb" in await warnings_on(city) and "raise its scale" in city.last_error())
	city.kit.scale = 10
	await city.built
	var lots := city.lots()
	check(lots.size() > 30 and "cottage.glb" in saved_text())
	same(Parts.places_of(city, COTTAGE).size(), lots.size())

	city.navigation = true
	await city.built
	await choose("Bake to Plain Nodes", [city])
	check(GroundworkPlan.of_baked(scene.get_child(0)).lots() == lots)
	# The suite in without_addon reads these.
	EditorInterface.save_scene_as("res://baked/dressed.scn", false)
	var expected := {"size": COTTAGE, "count": lots.size(), "doors": [lots[0].door, lots[-1].door]}
	FileAccess.open("res://baked/dressed.expected", FileAccess.WRITE).store_var(expected)


func test_a_town_follows_a_model_that_is_imported_again():
	DirAccess.make_dir_absolute("res://sheds")
	await import_model(COTTAGE * 10, "res://sheds/shed.glb")
	await select_city()
	city.kit = GroundworkKit.new()
	city.kit.add_buildings = "res://sheds"
	await expect_first_lot_to_reach(COTTAGE.y * 10)
	# The editor tells files apart by the second in which they were written.
	OS.delay_msec(1100)
	await import_model(COTTAGE * 12, "res://sheds/shed.glb")
	await expect_first_lot_to_reach(COTTAGE.y * 12)


## A change in place is noticed only between builds, so other builds may stand first.
func expect_first_lot_to_reach(height: float):
	for tick in 20000:
		if absf(city.lots()[0].height - height) < 0.01:
			break
		await ticks(1)
	near(city.lots()[0].height, height)
