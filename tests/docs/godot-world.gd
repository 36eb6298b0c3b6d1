extends "../support/world_suite.gd"


func test_a_world_and_its_origin():
	make_world()
	world.focus = []
	# example: world.load_now()
	await ticks(2)
	near(ray(player.position.x + 0.01, player.position.z + 0.01), player.position.y)

	player.position = Vector3(2500, 0, 0)
	# example: world.origin_shifted
	await ticks(2)
	same([world.origin, player.position], [Vector2(2500, 0), Vector3.ZERO])


func test_a_world_on_other_heights():
	make_world({"towns": 0})
	var noise := FastNoiseLite.new()
	noise.frequency = 0.001
	# example: world.height_source
	check(world.load_now(), world.last_error())
	var points := points_within(25, 50).map(func(point): return point.round() * 4)
	var is_uncarved := func(at):
		return absf(world.height_at(at.x, at.y) - 20 * noise.get_noise_2dv(at)) < 0.01
	check(points.filter(is_uncarved).size() > 10)
