extends "../support/ground_suite.gd"


func late_floor_is_found(level: Node):
	start([level], {"spawn": Vector3(1.5, 50, 1.5)})
	var hooked := []
	ground.choosing_spawn.connect(func(spawn): hooked.append(spawn.position.y))
	check(ground.ground_at(1.5, 1.5).answer != SceneGround.NO_GROUND, "not known is not none")
	ground.default_spawn()
	await ticks(5)
	near(ground.ground_y(1.5, 1.5), 2)
	near(ground.default_spawn().position.y, 2)
	check(hooked.size() == 1 and absf(hooked[0] - 2) < 0.01, str(hooked))
	await settle()
	near(ground.ground_y(1.5, 1.5), 2)


func test_a_grid_map_floor_is_right_by_tick_five():
	await late_floor_is_found(Build.grid_map(4))


func test_a_csg_floor_is_right_by_tick_five():
	await late_floor_is_found(Build.csg_box(Vector3(0, 2, 0), Vector3(20, 1, 20)))


func test_a_floor_added_during_a_physics_tick_replaces_the_cached_one():
	start([Build.floor_at(0)])
	for level in [
		Build.grid_map(4), Build.csg_box(Vector3(0, 2, 0), Vector3(9, 1, 9)), Build.floor_at(2)
	]:
		await warm()
		add_child(level)
		await ticks(3)
		near(ground.ground_y(1.5, 1.5), 2)
		level.free()
		near(ground.ground_y(1.5, 1.5), 0)


func test_moved_resized_disabled_and_edited_colliders_are_seen():
	var block := Build.box(Vector3(0, 4, 0), Vector3(4, 1, 4))
	var terrain := Build.heightmap(4, func(x, z): return float(x + z == 8), Vector3(0, 0, 0))
	var csg := Build.csg_box(Vector3(-10, 3, -10), Vector3(4, 1, 4))
	var grid := Build.grid_map(1)
	grid.position = Vector3(-10, 0, 10)
	start([block, terrain, csg, grid])
	var dig := func():
		terrain.get_child(0).shape.map_data = Array(terrain.get_child(0).shape.map_data).map(
			func(y): return 1 - y
		)
	var edits := [
		func(): block.position.x = 9,
		func(): block.get_child(0).shape.size.y = 3,
		func(): block.get_child(0).disabled = true,
		dig,
		func(): csg.size.y = 4,
		func(): grid.set_cell_item(Vector3i(0, 1, 0), 0),
		func(): grid.collision_layer = 0,
	]
	for edit in edits:
		await warm()
		edit.call()
		await ticks(3)
		matches_rays(Rect2(-15, -15, 30, 30), 1500)
		await settle()
		same(matches_rays(Rect2(-15, -15, 30, 30), 1500), 1.0)


func test_an_edit_to_a_tiles_body_is_seen_in_time_or_at_once_after_invalidate():
	var body := Build.box(Vector3(0, 4, 0), Vector3(4, 1, 4))
	body.set_meta("shape_names", PackedStringArray(["road"]))
	start([body], {"watch_every": 60})
	await warm()
	for height in range(2, 9):
		body.get_child(0).shape.size.y = height
		ground.invalidate(Rect2(-1, -1, 2, 2))
		for tick in 10:
			near(ground.ground_y(0.5, 0.5), 3.5 + height / 2.0)
			await ticks(1)
	await warm()
	body.get_child(0).shape.size.y = 1
	await ticks(60)
	near(ground.ground_y(0.5, 0.5), 4)


func test_an_edit_to_a_mesh_on_the_server_is_seen_at_once_after_invalidate():
	var mesh := PhysicsServer3D.concave_polygon_shape_create()
	var body := StaticBody3D.new()
	start([body], {"watch_every": 600})
	for y in [1, 2, 3]:
		var faces := PackedVector3Array([Vector3(-9, y, -9), Vector3(9, y, -9), Vector3(0, y, 9)])
		PhysicsServer3D.shape_set_data(mesh, {"faces": faces, "backface_collision": true})
		if y == 1:
			PhysicsServer3D.body_add_shape(body.get_rid(), mesh)
		ground.invalidate(Rect2(0.2, 0.2, 1, 1))
		await warm()
		near(ground.ground_y(0.5, 0.5), y)
	body.free()
	PhysicsServer3D.free_rid(mesh)


func test_a_still_level_drops_nothing():
	start([Build.floor_at(0), Build.grid_map(2), Build.csg_box(Vector3(9, 2, 0), Vector3.ONE)])
	await ticks(12)
	await warm()
	await ticks(40)
	check(ground.stats().dropped == 0 and ground.stats().colliders >= 3)


func test_invalidation_takes_boxes_circles_topics_and_all():
	start([Build.floor_at(0)], {"invalidate_on": ["dug"]})
	await warm(31)
	var events := []
	ground.ground_changed.connect(func(reason, area, tiles): events.append([reason, area, tiles]))
	same(ground.invalidate(Rect2(2, 2, -1, -1)), 1)
	same(ground.invalidate(AABB(Vector3(17, 0, 1), Vector3(1, 1, 20))), 2)
	same(ground.invalidate({"at": Vector3(-12, 0, -12), "radius": 5}), 3)
	same([ground.publish("other"), ground.publish("dug"), ground.invalidate()], [0, 10, 0])
	same(events[0], ["invalidate", Rect2(1, 1, 1, 1), 1])
	same(events.slice(3), [["dug", null, 10], ["invalidate", null, 0]])
	await logs("area is everywhere", func(): ground.invalidate("everywhere"))


func test_a_handler_may_call_back_into_the_node_or_free_it():
	start([Build.floor_at(3)])
	await warm()
	var heights := []
	var meddle := func(_reason, _area, _tiles):
		heights.append(ground.ground_y(1, 1))
		ground.cell_size = 2
		ground.invalidate()
	ground.ground_changed.connect(meddle)
	ground.invalidate()
	await ticks(2)
	check(heights.size() >= 3 and heights.all(func(y): return absf(y - 3) < 0.01), str(heights))
	ground.ground_changed.connect(func(_reason, _area, _tiles): ground.queue_free())
	await ticks(3)
	check(not is_instance_valid(ground))


func scene_with_floor(y: float) -> Node:
	var scene := Node3D.new()
	scene.add_child(Build.floor_at(y))
	return scene


func test_a_scene_change_with_200_tiles_queued_leaves_no_old_height():
	start([], {"watch_colliders": false})
	get_tree().change_scene_to_node(scene_with_floor(7))
	await get_tree().scene_changed
	await warm()
	var reasons := []
	ground.ground_changed.connect(func(reason, _area, _tiles): reasons.append(reason))
	check(ground.prefetch(Rect2(-130, -130, 260, 260)) > 200)
	await ticks(2)
	var next := scene_with_floor(-4)
	next.ready.connect(func(): near(ground.ground_y(1, 1), -4))
	get_tree().change_scene_to_node(next)
	await get_tree().scene_changed
	await settle()
	near(ground.ground_y(1, 1), -4)
	same([reasons, ground.stats().tiles], [["engine.scene.entered"], 1])
	get_tree().unload_current_scene()


func test_a_node_with_200_tiles_queued_can_be_moved_and_freed():
	var level := Build.floor_at(7)
	start([level])
	await warm()
	check(ground.prefetch(Rect2(-130, -130, 260, 260)) > 200)
	await ticks(2)
	remove_child(ground)
	same([ground.ground_y(1, 1), ground.stats().queued, ground.stats().colliders], [null, 0, 0])
	level.position.y -= 5
	await ticks(1)
	add_child(ground)
	near(ground.ground_y(1, 1), 2)
	ground.prefetch(Rect2(-130, -130, 260, 260))
	await ticks(2)
	ground.free()
	await ticks(2)


func test_a_change_that_is_undone_before_the_next_look_leaves_no_wrong_height():
	var block := Build.box(Vector3(8, 2, 8), Vector3(4, 1, 4))
	start([Build.floor_at(0), block], {"watch_every": 30})
	for away in [
		func(gone): block.get_child(0).disabled = gone,
		func(gone): block.position.y += 4 if gone else -4
	]:
		await ticks(31)
		ground.invalidate()
		away.call(true)
		await ticks(1)
		ground.ground_y(8, 8)
		await ticks(3)
		away.call(false)
		await ticks(32)
		near(ground.ground_y(8, 8), 2)


func test_the_spawn_waits_for_a_late_floor_above_another():
	start([Build.floor_at(-20), Build.csg_box(Vector3(0, 5, 0), Vector3(9, 1, 9))])
	ground.choosing_spawn.connect(func(spawn): spawn.position.y += 1)
	same(ground.default_spawn().known, false)
	await ticks(2)
	near(ground.default_spawn().position.y, 6)


func test_a_scene_switched_by_hand_gets_its_own_spawn_and_one_hook():
	start([])
	var hooked := []
	var lift := func(spawn):
		hooked.append(roundi(spawn.position.y))
		spawn.position.y += 1
	ground.choosing_spawn.connect(lift)
	for y in [0, 50]:
		if get_tree().current_scene:
			get_tree().current_scene.free()
		var scene := scene_with_floor(y)
		get_tree().root.add_child(scene)
		get_tree().current_scene = scene
		near(ground.default_spawn().position.y, y + 1)
		await ticks(2)
		ground.default_spawn()
	same(hooked, [0, 50])
	get_tree().unload_current_scene()


func test_the_ground_follows_a_viewport_into_its_own_world():
	var viewport := SubViewport.new()
	var level := Build.floor_at(0)
	ground = SceneGround.new()
	viewport.add_child(level)
	viewport.add_child(ground)
	add_child(viewport)
	viewport.own_world_3d = true
	await warm()
	level.position.y += 3
	await ticks(12)
	near(ground.ground_y(1, 1), 3)


func test_a_grid_map_whose_script_has_its_own_data_is_watched():
	var grid := Build.grid_map(2)
	var script := GDScript.new()
	script.source_code = "extends GridMap\nvar data := {}"
	script.reload()
	grid.set_script(script)
	start([grid])
	await warm()
	grid.set_cell_item(Vector3i(-1, 1, -1), 0)
	await ticks(12)
	near(ground.ground_y(-1, -1), 4)
