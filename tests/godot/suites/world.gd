extends "../support/world_suite.gd"

const RoadTest := preload("../support/road_test.gd")


func test_a_world_streams_in_the_background_near_tiles_solid_and_far_ones_not():
	make_world()
	same(
		[world.height_at(0, 0), world.is_loading(), world.is_solid_at(Vector3.ZERO)],
		[null, true, false]
	)
	await stream()
	same([events.size(), events.filter(func(event): return event[2]).size()], [12, 4])
	check(events[0][2], "a near tile comes first")
	same([world.stats().standing, world.standing_tiles().size()], [12, 12])
	same(world.tile_at(Vector3(130, 0, -5)), Vector2i(1, -1))
	same(world.tile_node(Vector2i(1, -1)).global_position, Vector3(128, 0, -128))
	check(world.is_solid_at(Vector3.ONE) and ray(100, 100) != null)
	check(not world.is_solid_at(Vector3(200, 0, 5)) and ray(200, 5) == null)
	check(world.height_at(200, 5) != null)


func test_a_world_follows_its_focuses_and_frees_what_they_leave():
	await load_world()
	var at_first := node_count()
	var other := Node3D.new()
	other.position.x = 5120
	add_child(other)
	world.focus += [other.get_path()] as Array[NodePath]
	await stream()
	check(world.stats().standing == 24 and world.is_solid_at(other.position))
	other.free()
	await stream()
	same([heard_of("gone").size(), node_count(), ray(5125, 5)], [12, at_first, null])


func test_a_far_world_tile_stands_until_the_near_one_is_whole():
	await load_world({"frame_budget_msec": 0.2})
	var far := world.tile_node(Vector2i(1, 0))
	player.position = Vector3(190, 0, 60)
	while not world.is_solid_at(player.position):
		check(world.tile_node(Vector2i(1, 0)) == far and far.get_node("Meshes").visible)
		await frame()
	await stream()
	check(not is_instance_valid(far) and not ["gone", Vector2i(1, 0)] in events)


func test_with_no_budget_a_world_makes_and_frees_one_piece_a_frame():
	await load_world({"frame_budget_msec": 0, "far_radius": 40})
	var bodies := func(): return Parts.of_type(world, "StaticBody3D").size()
	var counts := [bodies.call()]
	world.evict(Vector2i.ZERO)
	while world.is_loading() or world.stats().freeing > 0:
		await frame()
		counts.append(bodies.call())
		check(absi(counts[-1] - counts[-2]) <= 1, str(counts))
	check(counts.size() > 10 and counts[-1] == counts[0], str(counts))
	same(events.slice(4), [["gone", Vector2i.ZERO], ["ready", Vector2i.ZERO, true]])


func test_scene_ground_answers_before_a_world_has_colliders_and_not_after_it_is_gone():
	start([])
	make_world({"frame_budget_msec": 0})
	player.position = Vector3(64, 0, 64)
	while world.height_at(64, 64) == null:
		await frame()
	await ticks(2)
	check(not world.is_solid_at(player.position))
	var bare := points_within(60, 50, Vector2(64, 64)).filter(
		func(at): return ray(at.x, at.y) == null
	)
	check(bare.size() > 10)
	for point in bare:
		near(ground.ground_y(point.x, point.y), world.height_at(point.x, point.y))
	world.load_now()
	await warm(100)
	matches_rays(Rect2(0, 0, 100, 100), 500)
	same(ground.nearest_road_point(player.position), world.nearest_road_point(player.position))
	remove_child(world)
	await ticks(2)
	same([ground.ground_y(64, 64), world.height_at(64, 64)], [null, null])
	add_child(world)
	world.load_now()
	check(world.is_solid_at(player.position))


func test_shifting_a_worlds_origin_moves_tiles_ground_and_answers_together():
	start([])
	await load_world({"origin": Vector2(100000, -100000), "towns": 1})
	var points := points_within(30, 50)
	var tops := points.map(func(point): return ray(point.x, point.y))
	var road: Vector3 = world.nearest_road_point(Vector3.ZERO)
	near(ray(road.x + 0.01, road.z + 0.01), road.y)
	var far_height = world.height_at(135, 0)
	events.clear()
	world.origin_shifted.connect(func(offset): player.position += offset)
	world.origin += Vector2(700, -300)
	near(ray(points[0].x - 700, points[0].y + 300), tops[0])
	await stream()
	same([player.position, events], [Vector3(-700, 0, 300), []])
	for index in points.size():
		var point: Vector2 = points[index] + Vector2(-700, 300)
		near(ray(point.x, point.y), tops[index])
		near(ground.ground_y(point.x, point.y), tops[index])
	near(ground.ground_y(135 - 700, 300), far_height)
	near(world.nearest_road_point(player.position).distance_to(road + player.position), 0)
	near(ground.nearest_road_point(player.position).distance_to(road + player.position), 0)
	same(ground.ground_y(0, 0), null)
	await logs("origin", func(): world.origin = Vector2(NAN, 0))


func test_a_worlds_lots_are_its_buildings():
	await load_world({"origin": Vector2(128, 0), "towns": 1})
	var built_on := 0
	for point in points_within(100, 400):
		var lot := world.lot_at(Vector3(point.x, 0, point.y))
		if lot:
			built_on += 1
			check(ray(point.x, point.y) >= lot.footprint[0].y + lot.height, str(lot))
	check(built_on > 30, str(built_on))


func test_a_car_crosses_a_worlds_borders_on_the_road_and_meets_no_step():
	await load_world({"near_radius": 450})
	var test := RoadTest.new()
	add_child(test)
	await test.drive(world.route(Vector3(-200, 0, -200), Vector3(200, 0, 200)))
	same(test.faults.slice(0, 5), [])
	check(test.metres > 450, str(test.metres))


func test_a_bad_world_fails_by_name_and_a_change_starts_it_afresh():
	await load_world()
	var height = world.height_at(5, 5)
	world.towns = 7
	await logs("towns", world.load_now)
	check("towns" in world.last_error() and not world.is_loading())
	same([world.stats().standing, heard_of("gone").size()], [0, 12])
	var streaming := {"near_radius": 1, "far_radius": 1}
	world.recipe_json = JSON.stringify({"version": 1, "city": {"seed": 5}, "streaming": streaming})
	check(world.load_now() and world.last_error() == "" and world.height_at(5, 5) != height)
	same(world.tile_at(Vector3(250, 0, 0)), Vector2i.ZERO)


func test_a_world_keeps_within_its_memory():
	await load_world({"far_radius": 600, "memory_megabytes": 4})
	check(world.stats().bytes <= 4e6 and world.stats().standing in range(4, 60), str(world.stats()))


func test_a_worlds_collision_layer_changes_without_a_reload():
	await load_world()
	world.collision_layer = 4
	var bodies := Parts.of_type(world, "StaticBody3D")
	check(bodies.size() > 4 and bodies.all(func(body): return body.collision_layer == 4))
	check(not world.is_loading())


func test_scripts_may_change_or_free_a_world_in_mid_work():
	make_world()
	var interrupt := func(node):
		if node is StaticBody3D:
			world.seed = 3
	get_tree().node_added.connect(interrupt)
	world.tile_ready.connect(func(at, _node, _is_solid): check(at in world.standing_tiles()))
	await stream()
	get_tree().node_added.disconnect(interrupt)
	# The horizon is a child too.
	same([world.stats().standing, world.get_child_count(true)], [12, 13])
	world.far_radius = 2000
	await ticks(5)
	check(world.is_loading())
	world.free()
