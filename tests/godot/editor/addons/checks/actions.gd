@tool
extends "editor_suite.gd"
## The site in the editor, and the Groundwork menu.

const Build := preload("res://support/build.gd")

const RECIPE := '{"version": 1, "landform": "hills", "size": %d}'


func add_site(properties: Dictionary) -> GroundworkSite:
	var site := GroundworkSite.new()
	for property in properties:
		site.set(property, properties[property])
	await add(site).built
	await ticks(2)
	return site


func crate(at: Vector3, size := Vector3(2, 2, 2)) -> Node3D:
	var body := add(Build.box(at + Vector3.UP * size.y / 2, size))
	var drawn := add(MeshInstance3D.new(), body)
	drawn.mesh = BoxMesh.new()
	drawn.mesh.size = size
	return body


func test_snap_rests_on_the_lowest_ground_and_is_undone():
	add(Build.heightmap(20, func(x, _z): return x * 0.5))
	add(Build.box(Vector3(-10, 20, 0), Vector3(6, 1, 6)))
	add(Build.box(Vector3(0, 5, 0), Vector3(6, 1, 6), RigidBody3D.new()))
	var high := crate(Vector3(0, 30, 0))
	var buried := crate(Vector3(10, -20, 0))
	var sheltered := crate(Vector3(-10, 10, 0))
	var turned := crate(Vector3(0, 9, 10), Vector3(2, 2, 8))
	turned.rotation.y = PI / 4
	var marker := add(Marker3D.new())
	marker.position = Vector3(4.2, 9, -10.3)
	var brush := add(Build.csg_box(Vector3(10, 30, 10), Vector3(2, 2, 2)))
	var nodes := [high, buried, sheltered, turned, marker, brush]
	var before := nodes.map(func(node): return node.transform)
	var rested := [0.5, 5.5, -4.5, 1 - 2.5 * sqrt(0.5), 2.1, 5.5]
	for attempt in 2:
		await choose("Snap to Ground", nodes)
		for at in nodes.size():
			near(nodes[at].position.y, rested[at])
	history().undo()
	history().undo()
	same(nodes.map(func(node): return node.transform), before)
	history().redo()
	near(high.position.y, 0.5)


func test_snap_finds_a_site_and_leaves_a_node_with_no_ground():
	var site := await add_site({"template": "hills", "size": 70})
	var spawn := site.spawn_transform().origin
	var near_by := crate(spawn + Vector3.UP * 3, Vector3(0.2, 1, 0.2))
	var lost := crate(Vector3(500, 3, 0))
	print("expecting: no ground under")
	await choose("Snap to Ground", [near_by, lost])
	near(near_by.position.y - 0.5, spawn.y, 0.3)
	same(lost.position, Vector3(500, 3, 0))


func test_a_site_follows_its_properties_and_its_file_and_saves_no_nodes():
	var site := await add_site({"size": 70})
	same(site.height_at(45, 45), null)
	site.size = 100
	await site.built
	check(site.height_at(45, 45) != null)
	same(saved_text().count("[node "), 2)
	site.recipe_file = "res://later.json"
	await site.failed
	FileAccess.open("res://later.json", FileAccess.WRITE).store_string(RECIPE % 200)
	await site.built
	check(site.height_at(95, 95) != null)


func test_bake_replaces_the_site_and_is_undone():
	var site := await add_site({"name": "Town", "template": "walled_town", "position": Vector3.ONE})
	add(Node.new())
	var lamp := add(OmniLight3D.new(), add(Node3D.new(), site))
	var lamp_path := scene.get_path_to(lamp)
	var expected := {"boxes": Parts.drawn_boxes(site), "tops": {}}
	for step in 100:
		var point := Vector2.from_angle(step) * step * 0.7
		expected.tops[point] = Parts.ray(scene.get_world_3d(), point.x, point.y)
	var before := saved_text()

	await choose("Bake to Plain Nodes", [site])
	same([scene.get_child(0).name, scene.get_child(0).get_class()], [&"Town", "Node3D"])
	same([scene.get_node(lamp_path), lamp.owner], [lamp, scene])
	history().undo()
	same(scene.get_child(0), site)
	same(saved_text(), before)
	history().redo()
	check(not "groundwork" in saved_text().to_lower())

	# The suite in without_addon reads these.
	DirAccess.make_dir_absolute("res://baked")
	DirAccess.copy_absolute(scene.scene_file_path, "res://baked/town.tscn")
	FileAccess.open("res://baked/town.expected", FileAccess.WRITE).store_var(expected)


func test_bake_refuses_a_site_whose_recipe_failed():
	var site := await add_site({"size": 70})
	site.template = "moon"
	await site.failed
	print("expecting: cannot bake")
	await choose("Bake to Plain Nodes", [site])
	same(scene.get_child(0), site)


func test_a_city_follows_its_paths_and_is_baked():
	var city := GroundworkCity.new()
	city.size = Vector2(300, 300)
	var path: Path3D = add(Path3D.new(), add(city))
	path.curve = Curve3D.new()
	await city.built
	path.curve.add_point(Vector3(-100, 0, -70))
	path.curve.add_point(Vector3(100, 0, -70))
	await city.built
	near(city.nearest_road_point(Vector3(0, 0, -70)).z, -70)
	path.position.z = 33
	await city.built
	near(city.nearest_road_point(Vector3(0, 0, -37)).z, -37)
	await ticks(2)
	same(saved_text().count("[node "), 3)
	await choose("Bake to Plain Nodes", [city])
	same(scene.get_child(0).get_class(), "Node3D")
	check(scene.get_child(0).has_node("Colliders"))


func test_a_world_is_previewed_warns_and_saves_no_nodes():
	var world := GroundworkWorld.new()
	world.near_radius = 20
	world.far_radius = 20
	world.focus = [^"Nobody"]
	await add(world).tile_ready
	await ticks(2)
	same(saved_text().count("[node "), 2)
	check("Nobody" in await warnings_on(world))


func test_problems_failures_and_outside_files_are_warnings():
	var image := Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	image.save_png("res://../grass.png")
	var recipe := {"version": 1, "landform": "plains", "foreground": "none", "size": 70}
	recipe.materials = {"terrain": {"texture": "../grass.png"}}
	var site := await add_site({"recipe_json": JSON.stringify(recipe)})
	var shown := await warnings_on(site)
	check("no_landmark" in shown and "grass.png" in shown, shown)
	site.recipe_json = ""
	await site.built
	check(not "Warning" in await warnings_on(site))
	site.template = "moon"
	await site.failed
	check("moon" in await warnings_on(site))


func test_a_bundle_is_checked_and_not_loaded():
	var site := await add_site({"size": 70})
	var bundle: SceneBundle = add(SceneBundle.new())
	bundle.initial_path = "res://yard.zip"
	check("scene_bundle_input_not_found" in await warnings_on(bundle))
	site.write_bundle("res://yard.zip")
	bundle.strict = true
	check(not "Warning" in await warnings_on(bundle))
	scene.remove_child(bundle)
	add(bundle)
	check(not bundle.is_loading())


func locked(node: Node) -> Array:
	var is_locked := func(property): return property.usage & PROPERTY_USAGE_READ_ONLY
	var own := ClassDB.class_get_property_list(node.get_class(), true).map(
		func(each): return each.name
	)
	var names := node.get_property_list().filter(is_locked).map(func(each): return each.name)
	return names.filter(func(title): return title in own)


func test_the_inspector_greys_out_what_has_no_effect():
	var city := GroundworkCity.new()
	var redraws := []
	city.property_list_changed.connect(redraws.append.bind(true))
	same(locked(city), ["height_range", "water_level"])
	city.has_water = true
	city.water_level = 3
	city.heightmap_file = "res://hills.png"
	same(locked(city), ["size", "amplitude", "wavelength"])
	city.recipe_file = "res://town.json"
	check("seed" in locked(city) and not "recipe_file" in locked(city))
	same(redraws.size(), 3)
	city.free()
