extends "../support/world_suite.gd"


func start_with_a_player():
	start([])
	player = Node3D.new()
	add_child(player)


func test_heightfields():
	start_with_a_player()
	var heights := PackedFloat32Array()
	heights.resize(257 * 257)
	var white := Image.create_empty(4, 4, false, Image.FORMAT_L8)
	white.fill(Color.WHITE)
	white.save_png("res://isle.png")
	# example: ground.set_heightfield
	await ticks(2)
	near(ground.ground_y(5, 5), 90)
	same(ground.ground_y(-100, -100), null)


func test_a_crowd_indoors():
	start([Build.floor_at(0), Build.box(Vector3(0, 3, 0), Vector3(8, 0.2, 8))])
	await ticks(2)
	var feet := PackedVector3Array([Vector3(1, -0.1, 1), Vector3(1, 4, 1), Vector3(900, 7, 0)])
	# example: ground_y_below_many
	for index in 3:
		near(feet[index].y, [0, 3, 7][index])
