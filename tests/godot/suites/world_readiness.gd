extends "../support/world_suite.gd"
## A world says what it does not know yet, and what is wrong with it.


func test_once_a_point_is_solid_its_ground_is_final():
	start([])
	make_world({"towns": 1.0, "frame_budget_msec": 4.0})
	var points := range(64).map(func(step): return Vector3(step % 2 * 6 - 3, 0, step - 32))
	var first := {}
	while first.size() < points.size():
		OS.delay_usec(500)
		await ticks(1)
		for point in points:
			if not point in first and world.is_solid_at(point):
				first[point] = [ground.ground_y(point.x, point.z), ray(point.x, point.z)]
	await stream()
	for point in points:
		near(first[point][0], ray(point.x, point.z))
		near(first[point][1], ray(point.x, point.z))
	check(points.any(func(at): return ray(at.x, at.z) > world.height_at(at.x, at.z) + 1))


func test_a_route_to_unloaded_land_does_not_reach():
	await load_world({"towns": 1.0})
	var goal := Vector3(3000, 0, 0)
	check(world.route(Vector3.ZERO, goal).size() > 1 and not world.route_reaches(goal))
	check(world.route_reaches(world.nearest_road_point(Vector3.ZERO)))
	same(world.problems().size(), 0)


func test_a_world_with_no_roads_logs_it():
	await logs("no_roads", load_world.bind({"towns": 1.0, "has_water": true, "water_level": 900}))
	var problem: Dictionary = world.problems()[0]
	same([problem.code, problem.place, problem.is_warning], ["no_roads", Vector2.ZERO, false])
