extends "../support/ground_suite.gd"


class Extended:
	extends SceneGround

	func _enter_tree():
		pass

	func _physics_process(_delta):
		pass


func test_a_plateau_above_ray_top_gives_a_warning_that_names_it():
	for watched in [true, false]:
		var ask := func():
			start([Build.floor_at(1200)], {"watch_colliders": watched, "ray_top": 1000})
			same(ground.ground_y(0, 0), null)
			await ticks(5)
		await logs("ray_top", ask)
		ground.free()


func test_the_highest_ray_top_is_accurate_and_a_higher_one_is_refused():
	start([Build.heightmap(16)], {"ray_top": 10000, "ray_length": 20000})
	await logs("ray_top is 1000000, but must be from", func(): ground.ray_top = 1000000)
	same(ground.ray_top, 10000.0)
	await warm()
	same(matches_rays(Rect2(-15, -15, 30, 30)), 1.0)


func test_bad_coordinates_are_no_ground_and_bad_settings_are_errors():
	start([Build.floor_at(0)])
	await warm()
	for bad in [NAN, INF, -INF, 1e30, -1e300]:
		same([ground.ground_y(bad, 0), ground.cast(0, bad)], [null, null])
		same(
			[ground.ground_y_below(Vector3(bad, bad, 0)), ground.inside(Vector3(bad, 0, 0))],
			[null, false]
		)
		same(ground.ground_at(bad, bad).answer, SceneGround.NO_GROUND)
	var refused := {"cell_size": NAN, "tile_cells": -1, "max_tiles": 1 << 40, "spawn": Vector3.INF}
	for setting in refused:
		await logs(setting + " is ", func(): ground.set(setting, refused[setting]))
	await logs("area is", func(): ground.prefetch(Rect2(0, 0, NAN, 1)))
	same(ground.stats().tiles, 4)


func test_two_providers_give_a_warning_unless_their_worlds_differ():
	start([])
	var elsewhere := SubViewport.new()
	elsewhere.own_world_3d = true
	elsewhere.add_child(SceneGround.new())
	elsewhere.add_child(Build.floor_at(5))
	add_child(elsewhere)
	await ticks(2)
	same(ground.ground_y(0, 0), null)
	near(elsewhere.get_child(0).ground_y(0, 0), 5)
	await logs("two providers", func(): add_child(SceneGround.new()))


func test_the_world_has_limits_and_a_hooked_spawn():
	start([Build.floor_at(3)], {"bounds": Rect2(-10, 0, 40, 100), "spawn": Vector3(1, 9, 2)})
	var announced := []
	ground.world_ready.connect(announced.append)
	ground.choosing_spawn.connect(func(spawn): spawn.yaw += ground.ground_y(5, 5))
	await ticks(3)
	same(announced, [AABB(Vector3(-10, -12000, 0), Vector3(40, 22000, 100))])
	same(
		[ground.world_bounds(), ground.extent(), ground.inside(Vector3.FORWARD)],
		[announced[0], 100.0, false]
	)
	near(ground.nearest_road_point(Vector3(4, 50, 4)).y, 3)
	for twice in 2:
		near(ground.default_spawn().yaw, 3)
		near(ground.default_spawn().position.distance_to(Vector3(1, 3, 2)), 0)


func test_tiles_fill_around_the_camera_or_each_focus():
	var markers := [Camera3D.new(), Node3D.new(), Node3D.new()]
	for index in 3:
		markers[index].position = Vector3(8 + 96 * index, 5, 8)
	start([Build.floor_at(0)] + markers, {"prefetch_radius": 4})
	await ticks(2)
	await settle()
	same(ground.stats().tiles, 1)
	ground.focus = [markers[1].get_path(), markers[2].get_path(), ^"missing", markers[0].get_path()]
	markers[0].position.x = 2e7
	await settle()
	ground.ground_y_many([Vector2(8, 8), Vector2(104, 8), Vector2(200, 8)])
	same([ground.stats().tiles, ground.stats().cached], [3, 3])


func test_a_script_that_extends_the_node_keeps_it_ticking():
	add_child(Build.floor_at(0))
	ground = Extended.new()
	add_child(ground)
	await warm()
	same(ground.stats().tiles, 4)


func test_the_overlay_leaves_the_counters_alone():
	start([Build.floor_at(0), Build.box(Vector3(3, 1, 3), Vector3(0.2, 1, 0.2))])
	await warm()
	var before := ground.stats()
	ground.debug_overlay = true
	await ticks(3)
	same(ground.stats(), before)


func test_settings_survive_saving_and_duplication():
	start([], {"accuracy": 0.05, "ignore": ["roof"], "tile_cells": 8})
	var packed := PackedScene.new()
	packed.pack(ground)
	for copy in [packed.instantiate(), ground.duplicate()]:
		same([copy.accuracy, copy.ignore, copy.tile_cells], [0.05, PackedStringArray(["roof"]), 8])
		same(copy.get_child_count(true), 0)
		copy.free()
