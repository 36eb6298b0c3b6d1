extends "../support/suite.gd"
## Runs in a project that has no addon, on the scene that the editor's tests baked with no display.

const Parts := preload("../support/parts.gd")


func test_a_baked_scene_draws_and_collides_as_the_site_did():
	check(not ClassDB.class_exists("GroundworkSite"))
	var expected: Dictionary = (
		FileAccess.open("res://baked/town.expected", FileAccess.READ).get_var()
	)
	add_child(load("res://baked/town.tscn").instantiate())
	await ticks(2)
	check(Parts.of_type(self, "MultiMeshInstance3D").size() > 0)
	same(Parts.unmatched(expected.boxes, Parts.drawn_boxes(self)), [])
	check(Parts.drawn(self).all(func(each): return each[0].surface_get_material(0) != null))
	check(get_node("Level/Town/Markers/spawn") is Marker3D)
	for point in expected.tops:
		near(Parts.ray(get_world_3d(), point.x, point.y), expected.tops[point], 0.001)


func test_a_baked_town_keeps_its_kit_and_its_navigation():
	var expected: Dictionary = (
		FileAccess.open("res://baked/dressed.expected", FileAccess.READ).get_var()
	)
	add_child(load("res://baked/dressed.scn").instantiate())
	same(Parts.places_of(self, expected.size).size(), expected.count)
	var map := get_world_3d().navigation_map
	var ends: Array = expected.doors
	var path := PackedVector3Array()
	for tick in 2000:
		await ticks(1)
		OS.delay_msec(1)
		if NavigationServer3D.map_get_iteration_id(map) > 0:
			path = NavigationServer3D.map_get_path(map, ends[0], ends[1], true)
		if path and path[0].distance_to(ends[0]) + path[-1].distance_to(ends[1]) < 2:
			break
	check(path.size() > 4 and path[-1].distance_to(ends[1]) < 1, str(path))
