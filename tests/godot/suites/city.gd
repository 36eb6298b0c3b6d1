extends "../support/city_suite.gd"

const RoadTest := preload("../support/road_test.gd")


func path_through(points: Array) -> Path3D:
	var path := Path3D.new()
	path.curve = Curve3D.new()
	for point in points:
		path.curve.add_point(point)
	return path


func drawn_edges(city: GroundworkCity) -> Array:
	return JSON.parse_string(city.to_json()).edges.filter(
		func(edge): return edge.get("drawn", false)
	)


func hills_file() -> String:
	var heights := PackedFloat32Array()
	for z in range(0, 644, 4):
		for x in range(0, 644, 4):
			heights.append(10 * sin(x / 85.0) * cos(z / 110.0) + 4 * sin((x + 2 * z) / 120.0))
	return write("hills.r32", heights.to_byte_array())


func test_a_city_builds_in_the_background_and_answers_nothing_before():
	var city := make_city()
	same([city.nearest_road_point(Vector3.ZERO), city.lots().size(), city.to_json()], [null, 0, ""])
	check(city.route(Vector3.ZERO, Vector3.ONE).is_empty() and city.is_building())
	await city.built
	check(city.lots().size() > 50 and city.problems().is_empty(), str(city.problems()))
	check(city.height_at(175, 145) != null and city.height_at(145, 175) == null)


func test_city_properties_and_a_recipe_say_the_same():
	var streets := {"major_spacing": 90, "minor_spacing": 60, "major_width": 8, "minor_width": 5}
	var others := {"max_grade": 0.1, "max_building_height": 9, "has_water": true, "water_level": -9}
	var city := await built_city(TOWN.merged(streets).merged(others))
	var settings := {"seed": 2, "major_width": 8, "minor_width": 5, "water_level": -9}
	settings.trace = {"major_spacing": 90, "minor_spacing": 60}
	settings.merge({"rationalize": {"max_grade": 0.1}, "lots": {"max_height": 9}})
	var recipe := {"version": 1, "land": {"width": 360, "depth": 300}, "city": settings}
	var file := write("city.json", JSON.stringify(recipe).to_utf8_buffer())
	check(city.to_glb() == (await built_city({"recipe_file": file})).to_glb())


func test_city_queries_agree_with_the_colliders_of_a_moved_and_turned_city():
	var place := {"position": Vector3(500, 20, -300), "rotation": Vector3(0, 1, 0)}
	var city := await built_city(TOWN.merged(place))
	for lot in city.lots().slice(0, 40):
		var middle: Vector3 = (lot.footprint[0] + lot.footprint[2]) / 2
		same(city.lot_at(middle), lot)
		same(city.lot_at(lot.entrance), {})
		check(ray(middle.x, middle.z) >= middle.y + lot.height)
		var road: Vector3 = city.nearest_road_point(middle)
		near(ray(road.x + 0.01, road.z + 0.01), road.y, 0.02)
		var route := city.route(middle, city.spawn_transform().origin)
		near(route[0].distance_to(road), 0)
		near(route[-1].distance_to(city.spawn_transform().origin), 0)
	same(city.nearest_road_point(Vector3(NAN, 0, 0)), null)


func test_a_path_child_of_a_city_is_a_road_until_it_is_removed():
	var city := await built_city()
	var before := city.to_json()
	var path := path_through([Vector3(-140, 50, -90), Vector3(140, -50, 50)])
	path.position.z = 20
	path.set_meta("road_width", 11)
	path.set_meta("road_is_minor", true)
	city.add_child(path)
	city.add_child(path_through([Vector3.ZERO]))
	await city.built
	for along in range(-130, 130, 20):
		var road: Vector3 = city.nearest_road_point(Vector3(along, 0, along / 2.0))
		near(Vector2(road.x, road.z).distance_to(Vector2(along, along / 2.0)), 0, 0.1)
	check(drawn_edges(city).all(func(edge): return edge.width == 11 and edge["class"] == "minor"))
	check(not drawn_edges(city).is_empty())
	path.free()
	await city.built
	check(city.to_json() == before)


func test_a_bad_city_fails_by_name_and_the_last_one_stays():
	var city := await built_city()
	var standing := city.generated()
	var bad := {
		"major_spacing": [0.001, "major_spacing"],
		"seed": [-1, "seed"],
		"size": [Vector2(NAN, 1), "width"],
		"heightmap_file": ["res://none.r32", "none.r32"],
		"recipe_json": ['{"version": 1, "town": 1}', "town"],
	}
	for property in bad:
		var good = city.get(property)
		city.set(property, bad[property][0])
		await logs(bad[property][1], city.build)
		city.set(property, good)
	city.add_child(path_through([Vector3.ZERO, Vector3(9000, 0, 0)]))
	await logs("on the map", city.build)
	same(city.generated(), standing)


func test_a_heightmap_keeps_its_own_cell_size_and_one_without_asks():
	var grid := "ncols 65 nrows 65 cellsize 2 " + "5 ".repeat(65 * 65)
	var city := await built_city({"heightmap_file": write("level.asc", grid.to_utf8_buffer())})
	check(city.height_at(127, 127) != null and city.height_at(130, 130) == null)
	city.heightmap_file = hills_file()
	await logs("cell_size", city.build)


func test_a_drowned_city_has_a_problem_and_no_roads():
	var city := await built_city(TOWN.merged({"has_water": true, "water_level": 500}))
	same([city.problems()[0].code, city.nearest_road_point(Vector3.ZERO)], ["empty", null])


func test_scene_ground_has_the_roads_of_a_city_while_it_is_there():
	start([])
	var city := await built_city(TOWN.merged({"position": Vector3(40, 5, 0)}))
	var corner: Vector3 = city.lots()[0].footprint[2]
	near(ground.nearest_road_point(corner).distance_to(city.nearest_road_point(corner)), 0)
	city.generated().get_node("Colliders").free()
	await ticks(2)
	near(ground.ground_y(corner.x, corner.z), city.height_at(corner.x, corner.z))
	city.free()
	await ticks(2)
	same(ground.nearest_road_point(corner), corner)


func test_a_baked_city_has_the_same_meshes_and_colliders():
	var city := await built_city()
	var points := points_within(140, 100)
	var tops := points.map(func(point): return ray(point.x, point.y))
	var count := Parts.drawn(city).size()
	var baked := city.bake()
	city.free()
	add_child(baked)
	await ticks(2)
	same(Parts.drawn(baked).size(), count)
	for index in points.size():
		near(ray(points[index].x, points[index].y), tops[index])


func test_a_car_crosses_a_hilly_city_on_the_road_and_meets_no_step():
	var city := await built_city({"heightmap_file": hills_file(), "cell_size": 4, "seed": 1})
	var test := RoadTest.new()
	add_child(test)
	await test.drive(city.route(Vector3(40, 0, 40), Vector3(600, 0, 600)))
	same(test.faults.slice(0, 5), [])
	check(
		test.metres > 750 and test.climb > 20, "%d m, %d m up and down" % [test.metres, test.climb]
	)


func test_the_road_test_notices_a_step_in_a_city():
	var city := await built_city(TOWN.merged({"amplitude": 0}))
	var route := city.route(Vector3(-60, 0, 0), Vector3(60, 0, 0))
	add_child(Build.box(route[route.size() / 2] + Vector3.UP * 0.14, Vector3(3, 1, 3)))
	var test := RoadTest.new()
	add_child(test)
	await test.drive(route)
	check(test.faults.any(func(fault): return "a step" in fault), str(test.faults))
