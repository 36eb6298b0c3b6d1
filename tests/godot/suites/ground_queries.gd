extends "../support/ground_suite.gd"


func test_a_heightmap_is_cached_and_as_right_as_rays():
	start([Build.heightmap(32)])
	await warm(30)
	same(matches_rays(Rect2(-30, -30, 60, 60)), 1.0)


func test_no_null_on_any_vertex_or_edge_of_two_heightmap_chunks():
	start([-8, 8].map(func(x): return Build.heightmap(8, Build.hills, Vector3(x, 0, 0))))
	await ticks(2)
	for cold_then_warm in 2:
		for x in range(-32, 33):
			for z in range(-16, 17):
				near(ground.ground_y(x / 2.0, z / 2.0), Build.hills(x / 2.0, z / 2.0), 0.1)
		await settle()


func test_a_hole_is_null_where_a_ray_is_and_nan_leaks_nowhere():
	start([Build.heightmap(16, func(x, z): return NAN if absf(x - 3) < 3 and absf(z) < 2 else 1.0)])
	await warm()
	same(ground.ground_y(3.3, 0.4), null)
	same(matches_rays(Rect2(-4, -6, 14, 12)), 1.0)


func test_a_kerb_stays_a_step():
	var kerb := Build.box(Vector3(5.37, 0.3, 0), Vector3(10, 0.3, 40))
	kerb.rotation.y = 0.2
	start([Build.floor_at(0), kerb])
	await warm()
	same(matches_rays(Rect2(-3, -8, 6, 16)), 1.0)


func test_a_thin_wall_is_found_as_a_body_and_in_a_csg_tree():
	var wall := Build.box(Vector3(0.85, 2, 0), Vector3(0.1, 2, 12))
	var slanted := Build.box(Vector3(5, 2, 0), Vector3(0.1, 2, 12))
	slanted.rotation.y = 0.7
	var csg := Build.csg_box(Vector3(0, 0, 0), Vector3(40, 1, 40))
	csg.add_child(Build.csg_box(Vector3(-3.15, 2.5, 0), Vector3(0.1, 2.2, 12)))
	start([csg, wall, slanted])
	await warm()
	near(ground.ground_y(0.85, 1.5), 2)
	near(ground.ground_y(-3.15, 1.5), 2)
	same(matches_rays(Rect2(-5, -7, 15, 14)), 1.0)


func test_a_grid_map_is_cached_and_its_thin_items_are_found():
	var grid := Build.grid_map(6)
	for x in range(-4, 4):
		grid.set_cell_item(Vector3i(x, 1, x % 3), 0)
	var quarter_turn := grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2))
	grid.set_cell_item(Vector3i(-3, 1, -5), 1, quarter_turn)
	start([grid])
	await warm()
	near(ground.ground_y(-4.85, -9.85), 4)
	same(matches_rays(Rect2(-14, -14, 28, 28)), 1.0)


func test_the_floor_below_is_found_under_a_deck():
	start([Build.floor_at(0), Build.box(Vector3(0, 10, 0), Vector3(8, 0.5, 8))])
	await ticks(1)
	for cold_then_warm in 2:
		near(ground.ground_y_below(Vector3(1, 11, 1)), 10)
		near(ground.ground_y_below(Vector3(1, 9.999, 1)), 10)
		near(ground.ground_y_below(Vector3(1, 2, 1)), 0)
		var heights := ground.ground_y_below_many(
			[Vector3(1, 9.9, 1), Vector3.ONE, Vector3.DOWN * 9]
		)
		check(absf(heights[0] - 10) < 0.01 and absf(heights[1]) < 0.01 and is_nan(heights[2]))
		await settle()
	same([ground.stats().cached, ground.stats().exact], [6, 6])


func test_characters_bodies_and_areas_are_never_ground():
	var crate := RigidBody3D.new()
	crate.gravity_scale = 0
	var frozen := RigidBody3D.new()
	frozen.freeze = true
	var level := [Build.floor_at(0), Build.box(Vector3(8, 3, 0), Vector3(2, 1, 2), frozen)]
	for mover in [CharacterBody3D.new(), crate, Area3D.new()]:
		level.append(Build.box(Vector3(0, 2 * level.size(), 0), Vector3(2, 1, 2), mover))
	# A lift that waits flush with the floor must not hide it.
	level.append(Build.box(Vector3(0, 0.0005, 0), Vector3(2, 1, 2), AnimatableBody3D.new()))
	start(level)
	await ticks(1)
	same(ground.ground_at(0.5, 0.5).collider, level[0])
	same(ground.stats().moving, 3)
	await warm()
	near(ground.ground_y(0.5, 0.5), 0)
	near(ground.ground_y(8.5, 0.5), 3)
	ground.max_skips = 2
	same(ground.ground_y(0.5, 0.5), null)


func test_ignore_matches_names_and_groups_of_ancestors_and_the_mask_hides_layers():
	var house := Node3D.new()
	house.name = "roof_group"
	house.add_child(Build.box(Vector3(0, 5, 0), Vector3(4, 1, 4)))
	var bush := Build.box(Vector3(0, 3, 0), Vector3(4, 1, 4))
	bush.add_to_group("foliage_low")
	var rail := Build.box(Vector3(0, 1.5, 0), Vector3(4, 1, 4))
	rail.collision_layer = 2
	start([Build.floor_at(0), house, bush, rail])
	for step in [[[], 5], [["roo"], 3], [["roo", "foliage"], 1.5]]:
		ground.ignore = step[0]
		await warm(3)
		near(ground.ground_y(1, 1), step[1])
	ground.collision_mask = 1
	near(ground.ground_y(1, 1), 0)


func test_the_full_query_gives_the_answer_normal_and_collider():
	var ramp := Build.box(Vector3.ZERO, Vector3(12, 1, 12))
	ramp.rotation.z = 0.4
	start([ramp])
	await warm()
	var found := ground.ground_at(1.5, 1.5)
	same([found.answer, found.collider, ground.stats().cached], [SceneGround.GROUND, ramp, 1])
	near(found.normal.distance_to(ramp.basis.y), 0, 0.001)
	near(found.position.y, ground.cast(1.5, 1.5))
	same(ground.ground_at(12.5, 12.5), {"answer": SceneGround.NO_GROUND})


func test_many_points_get_the_answers_of_single_queries():
	start([Build.heightmap(32)])
	await warm()
	var points := PackedVector2Array([Vector2(99, 0), Vector2(NAN, 0)])
	for index in 700:
		points.append(Vector2.from_angle(index) * index / 25.0)
	var heights := ground.ground_y_many(points)
	check(heights.size() == 702 and is_nan(heights[0]) and is_nan(heights[1]))
	for index in range(2, 702):
		near(heights[index], ground.ground_y(points[index].x, points[index].y), 0.00001)
	same(ground.ground_y_many([]), PackedFloat32Array())


func test_typed_untyped_and_integer_calls_agree():
	start([Build.floor_at(3)])
	await warm()
	var untyped = ground
	var result = "something to replace"
	result = ground.ground_y(1.0, 2.0)
	near(result, 3)
	same(
		[untyped.ground_y(1, 2), untyped.ground_y(1.0, 2.0), ground.callv("ground_y", [1, 2.0])],
		[result, result, result]
	)
	await logs("Cannot convert argument 1", func(): ground.callv("ground_y", ["here", 2]))
	near(untyped.ground_y_below(Vector3(1, 5, 2)), 3)
	near(untyped.ground_y_below(Vector3i(1, 5, 2)), 3)
	await logs("Cannot convert argument 1", func(): ground.callv("ground_y_below", [Vector2.ONE]))
	await logs("Method expected 2", func(): ground.callv("ground_y", [1]))


func test_sampling_with_zero_accuracy_is_the_plain_grid():
	start([Build.floor_at(3)], {"sampling": true, "accuracy": 0})
	await ticks(2)
	ground.prefetch(Rect2(1, 1, 2, 2))
	await ticks(1)
	same([ground.stats().tiles, ground.stats().rays], [1, 289])
	near(ground.ground_y(5, 5), 3)


func test_thin_walls_modelled_at_an_angle_are_found_alone_and_inside_a_mesh():
	var wall := BoxMesh.new()
	wall.size = Vector3(20, 2, 0.1)
	var turn := Basis(Vector3.UP, PI / 4)
	var faces := [-4.3, 0.2, 5.1].map(
		func(z): return Transform3D(turn, Vector3(0, 1, z)) * wall.get_faces()
	)
	var alone := ConvexPolygonShape3D.new()
	alone.points = faces[0]
	var pair := ConcavePolygonShape3D.new()
	pair.set_faces(faces[1] + faces[2])
	start([Build.floor_at(0), Build.body(alone), Build.body(pair)])
	await warm()
	for z in [-4.3, 0.2, 5.1]:
		for step in range(-95, 96):
			var on_wall: Vector3 = turn.x * step / 10.0 + Vector3(0, 0, z)
			near(ground.ground_y(on_wall.x, on_wall.z), 2)
	same(matches_rays(Rect2(-15, -15, 30, 30)), 1.0)
