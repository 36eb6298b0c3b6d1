extends "../support/ground_suite.gd"
## Physics runs on its own thread here, and any engine error fails a test.


func start_warm():
	start(
		[
			Build.floor_at(3),
			Build.grid_map(1),
			Build.box(Vector3(5.5, 4, 5.5), Vector3(0.2, 1, 0.2))
		]
	)
	await warm()


func on_worker(work: Callable):
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		await ticks(1)
	return thread.wait_to_finish()


func test_in_process_a_warm_point_answers_and_a_cold_one_resolves_later():
	await start_warm()
	await get_tree().process_frame
	near(ground.ground_y(8, 8), 3)
	near(ground.ground_y(5.5, 5.5), 4)
	same([ground.ground_y(90, 90), ground.cast(8, 8)], [null, null])
	same(ground.ground_at(-90, 90).answer, SceneGround.UNKNOWN)
	add_child(Build.box(Vector3(-10, 9, 10), Vector3(4, 1, 4)))
	await ticks(2)
	await settle()
	await get_tree().process_frame
	near(ground.ground_y(90, 90), 3)
	near(ground.ground_y(-10, 10), 9)


func test_in_the_physics_frame_a_cold_point_casts():
	await start_warm()
	near(ground.ground_y(90, 90), 3)


func test_on_a_worker_a_warm_point_answers_and_a_cold_one_resolves_later():
	await start_warm()
	var ask := func(): return [ground.ground_y(8, 8), ground.ground_y_below(Vector3(90, 5, 90))]
	var first: Array = await on_worker(ask)
	near(first[0], 3)
	same(first[1], null)
	await settle()
	near((await on_worker(ask))[1], 3)


func test_a_worker_reads_while_tiles_fill_and_go():
	await start_warm()
	var done := [false]
	var reads := [0]
	var read := func():
		var seen := {}
		while not done[0]:
			for y in ground.ground_y_many([Vector2(8, 8), Vector2(-9, 12)]):
				seen["unknown" if is_nan(y) else snappedf(y, 0.01)] = true
			ground.ground_at(8, 8)
			ground.stats()
			reads[0] += 1
		return seen.keys().filter(func(y): return y is float)
	var thread := Thread.new()
	thread.start(read)
	for lap in 30:
		ground.invalidate()
		ground.cell_size = 1 + lap % 2
		await warm()
		# On a busy machine the worker could sleep through every moment at which the tiles are warm.
		var with_a_whole_read: int = reads[0] + 2
		while reads[0] < with_a_whole_read:
			await ticks(1)
	done[0] = true
	same(thread.wait_to_finish(), [3.0])
