extends "../support/ground_suite.gd"


func built_scan(file: String) -> GroundworkScan:
	var scan := GroundworkScan.new()
	scan.scan_file = file
	scan.up = 1
	scan.position = Vector3(20, 3, 0)
	start([scan])
	check(scan.build(), scan.last_error())
	await ticks(3)
	return scan


func walks_the_room(scan: GroundworkScan):
	var player := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.3
	shape.shape.height = 1.7
	shape.position.y = 0.86
	player.add_child(shape)
	player.transform = scan.spawn_transform()
	add_child(player)
	var reached := Rect2()
	for direction in [Vector3.LEFT, Vector3.BACK, Vector3.RIGHT, Vector3.LEFT + Vector3.FORWARD]:
		for tick in 150:
			await ticks(1)
			player.velocity = 2 * direction + Vector3.DOWN
			player.move_and_slide()
			var at := player.position - scan.position
			near(at.y, 0, 0.06)
			reached = reached.expand(Vector2(at.x, at.z))
	# The walls stop it, a radius short of themselves.
	near(reached.size.x, 4.4, 0.2)
	near(reached.size.y, 3.4, 0.2)


func test_a_player_walks_a_room_of_depth_frames():
	await walks_the_room(await built_scan("res://files/frames/transforms.json"))


func test_a_player_walks_a_point_cloud_and_the_ground_answers_on_it():
	var scan := await built_scan("res://files/room.ply")
	same(scan.problems().size(), 0)
	ground.prefetch(Rect2(17, -3, 6, 6))
	await settle()
	var heights := ground.ground_y_below_many([Vector3(19, 4, 1), Vector3(22.1, 5, -1.5)])
	near(heights[0], 3)
	near(heights[1], 3.9, 0.03)
	same([ground.stats().cached, scan.height_at(20, 0)], [2, null])
	await walks_the_room(scan)


func test_a_missing_file_is_named():
	var scan := GroundworkScan.new()
	scan.failed.connect(func(_message): pass)
	check(not scan.build() and "set scan_file" in scan.last_error())
	scan.scan_file = "res://files/gone.ply"
	check(not scan.build() and "no file res://files/gone.ply" in scan.last_error())
	scan.free()
