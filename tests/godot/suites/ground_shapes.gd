extends "../support/ground_suite.gd"
## Each kind of shape and of body, held against the engine's own rays.

const AROUND := Rect2(-15, -15, 30, 30)

var random := RandomNumberGenerator.new()
var made_on_server: Array[RID] = []


func _exit_tree():
	for rid in made_on_server:
		PhysicsServer3D.free_rid(rid)


func is_jolt() -> bool:
	return get_world_3d().direct_space_state.get_class().begins_with("Jolt")


func mesh_shape(faces: PackedVector3Array, is_two_sided := false) -> Shape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	shape.backface_collision = is_two_sided
	return shape


func point(reach: float) -> Vector3:
	return (Vector3(random.randf(), random.randf(), random.randf()) * 2 - Vector3.ONE) * reach


func shapes_of_each_kind() -> Array:
	var hull := ConvexPolygonShape3D.new()
	hull.points = range(12).map(func(_index): return point(1.5))
	var soup := range(30).map(func(_index): return point(1.5))
	var shapes := [hull, mesh_shape(soup), mesh_shape(soup, true)]
	for depth in [4, 6]:
		var land := HeightMapShape3D.new()
		land.map_width = 4
		land.map_depth = depth
		land.map_data = range(4 * depth).map(func(at): return NAN if at == 3 else random.randf())
		shapes.append(land)
	var solids := [BoxShape3D, SphereShape3D, CapsuleShape3D, CylinderShape3D]
	return shapes + solids.map(func(kind): return kind.new())


func below(from: Vector3, length := 30.0):
	var query := PhysicsRayQueryParameters3D.create(from, from + Vector3.DOWN * length)
	return get_world_3d().direct_space_state.intersect_ray(query).get("position", Vector3.INF).y


## Engines lose rays on edges, so an answer is right if it lies among the rays just beside it.
func agrees(from: Vector3, answer) -> bool:
	var sides := [Vector3.ZERO, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]
	var heights := (sides + [Vector3.UP]).map(func(side): return below(from + side * 0.003))
	if answer == null:
		return INF in heights
	# Godot Physics can also pass over the cells of a tilted heightmap, unless the ray is short.
	var is_passed_over: bool = heights.all(func(y): return y == INF or y < answer)
	if is_passed_over and answer <= from.y:
		heights = [below(Vector3(from.x, answer + 0.02, from.z), 0.04)]
	heights = heights.filter(is_finite)
	return heights and answer >= heights.min() - 0.01 and answer <= heights.max() + 0.01


## Checks points on every floor around a place, and returns the share that the cache answered.
func matches_floors(centre: Vector3, reach: float, what: String) -> float:
	var before: int = ground.stats().cached
	var found := 0
	for index in 300:
		var from := centre + point(reach) + Vector3.UP * reach / 2
		var answer = ground.ground_y_below(from + Vector3.DOWN * ground.step_height)
		check(agrees(from, answer), "%s at %s: %s, not %s" % [what, from, answer, below(from)])
		found += int(is_finite(below(from)))
	check(found > 0 or "mesh" in what or "Concave" in what, what + " was never hit")
	return (ground.stats().cached - before) / 300.0


func holds_with_scale(size: Vector3, is_on_shape: bool):
	var level := []
	for shape in shapes_of_each_kind():
		var is_round: bool = shape is SphereShape3D or shape is CapsuleShape3D
		var is_even := is_equal_approx(absf(size.x), size.z)
		if is_jolt() and not is_even and (is_round or shape is CylinderShape3D):
			continue
		for is_upright in [true, false]:
			var body := Build.body(shape)
			var turn := Vector3(0, random.randf() * TAU, 0) if is_upright else point(1.2)
			var placed: Node3D = body.get_child(0) if is_on_shape else body
			placed.basis = Basis.from_euler(turn) * Basis.from_scale(size)
			body.position = Vector3(level.size() % 5 * 20 - 40, 3, level.size() / 5 * 20 - 40)
			level.append(body)
	start(level)
	await warm(50)
	for body in level:
		var what := "%s scaled by %s" % [body.get_child(0).shape.get_class(), size]
		same(matches_floors(body.position, size.length() * 0.9, what), 1.0)
	for node in level + [ground]:
		node.free()


func test_each_kind_of_shape_is_exact_turned_scaled_and_mirrored():
	random.seed = 1
	for size in [Vector3.ONE, Vector3.ONE * 2, Vector3(-1, 1, 1), Vector3(2, 0.7, 1.3)]:
		for is_on_shape in [false, true]:
			await holds_with_scale(size, is_on_shape)


func test_a_world_boundary_is_ground_from_the_side_that_stops_rays():
	for normal in [Vector3.UP, Vector3(0.2, 1, -0.1).normalized(), Vector3.DOWN]:
		var shape := WorldBoundaryShape3D.new()
		shape.plane = Plane(normal, 0)
		var body := Build.body(shape)
		body.position = normal * 2
		start([body])
		await warm()
		same(matches_floors(Vector3.ZERO, 9, "a mesh-less boundary"), 1.0)
		body.free()
		ground.free()


func test_a_world_boundary_with_a_distance_is_where_the_engine_puts_it():
	var shape := WorldBoundaryShape3D.new()
	shape.plane = Plane(Vector3.UP, 2)
	start([Build.body(shape)])
	print("expecting: whose d is not 0")
	await warm()
	var is_read := matches_floors(Vector3.ZERO, 9, "a boundary") == 1.0
	check(is_read or "whose d is not 0" in engine_log.take()[0])


func test_one_sided_slopes_are_found_at_any_altitude():
	random.seed = 2
	var level := []
	for index in 60:
		var faces := [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(0, 0, 1)]
		level.append(Build.body(mesh_shape(faces)))
		level[-1].position = Vector3(
			index % 8 * 4 - 14, random.randf_range(-11000, 9000), index / 8 * 4 - 14
		)
		level[-1].basis = (
			Basis.from_euler(point(0.9)) * Basis.from_scale(Vector3(1 - index % 2 * 2, 1, 1))
		)
	start(level)
	for cold_then_warm in 2:
		await ticks(2)
		for body in level:
			near(ground.ground_y(body.position.x, body.position.z), body.position.y)
		await settle()
	same(ground.stats().cached, 60)


func test_a_ray_is_as_accurate_on_a_round_shape_as_a_short_one():
	random.seed = 3
	var level := [Build.floor_at(-9000)]
	for index in 30:
		level.append(Build.body([SphereShape3D, CapsuleShape3D, CylinderShape3D][index % 3].new()))
		level[-1].position = Vector3(index * 3, [0, 1500, -400, 90][index % 4], 0)
		level[-1].rotation = point(1.5)
	start(level, {"cache": false})
	await ticks(2)
	for body in level.slice(1):
		for index in 20:
			var at: Vector3 = body.position + point(0.3)
			near(ground.cast(at.x, at.z), below(Vector3(at.x, body.position.y + 5, at.z)))


func test_more_shapes_than_one_query_returns_are_all_found():
	var level := []
	for index in 3000:
		var at := Vector3(index % 60 * 0.5 + 1, 1 + index % 7, index / 60 * 0.5 + 1)
		level.append(
			Build.box(
				at, Vector3(0.3, 1, 0.3), Area3D.new() if index % 3 == 0 else StaticBody3D.new()
			)
		)
	start(level)
	await warm(31)
	var posts := level.filter(func(body): return body is StaticBody3D)
	for post in posts:
		near(ground.ground_y(post.position.x, post.position.z), post.position.y + 0.5)
	same([ground.stats().cached, ground.stats().colliders], [posts.size(), posts.size()])


func server_body(shapes: Array) -> RID:
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	for shape in shapes:
		PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	made_on_server.append(body)
	made_on_server.append_array(shapes)
	return body


func test_a_body_made_on_the_server_is_read_and_followed():
	var land := PhysicsServer3D.heightmap_shape_create()
	var raise := func(y: float):
		var heights := PackedFloat32Array(range(64).map(func(at): return y + at % 3))
		var data := {
			"width": 8, "depth": 8, "heights": heights, "min_height": y, "max_height": y + 2
		}
		PhysicsServer3D.shape_set_data(land, data)
	var deck := PhysicsServer3D.concave_polygon_shape_create()
	var lift := func(y: float):
		var faces := PackedVector3Array([Vector3(0, y, 0), Vector3(9, y, 0), Vector3(0, y, 9)])
		PhysicsServer3D.shape_set_data(deck, {"faces": faces, "backface_collision": false})
	raise.call(0)
	lift.call(6)
	start([])
	await warm()
	var body := server_body([land, deck])
	var edits := [
		func(): pass,
		raise.bind(1),
		lift.bind(7),
		PhysicsServer3D.body_set_shape_disabled.bind(body, 1, true),
		PhysicsServer3D.body_set_shape_transform.bind(body, 0, Transform3D(Basis(), Vector3.ONE)),
		PhysicsServer3D.body_set_shape_disabled.bind(body, 1, false),
		PhysicsServer3D.body_set_mode.bind(body, PhysicsServer3D.BODY_MODE_STATIC),
		PhysicsServer3D.body_set_space.bind(body, RID()),
	]
	for edit in edits:
		edit.call()
		await ticks(ground.watch_every)
		await settle()
		same(matches_rays(AROUND, 1000), 1.0)


func test_a_collider_that_cannot_be_read_casts_and_is_named_once():
	random.seed = 4
	var ball := ConvexPolygonShape3D.new()
	ball.points = range(5000).map(func(_index): return point(1).normalized() * 3)
	var body := Build.body(ball)
	body.name = "Boulder"
	var look := func():
		start([body])
		await warm()
		await ticks(30)
	await logs(
		'Boulder" cast rays, which is slower, because it is a convex shape with too many', look
	)
	same(matches_rays(Rect2(-2, -2, 4, 4), 200), 0.0)


func test_a_large_mesh_is_shared_and_an_edit_of_it_is_seen():
	var faces := PackedVector3Array()
	for cell in 160 * 160:
		var corner := Vector3(cell % 160, 0, cell / 160) / 8 - Vector3(10, 0, 10)
		for step in [
			Vector3.ZERO, Vector3.RIGHT, Vector3.BACK, Vector3.RIGHT, Vector3(1, 0, 1), Vector3.BACK
		]:
			var at: Vector3 = corner + step / 8
			faces.append(at + Vector3.UP * sin(at.x * 3) * cos(at.z * 2))
	var shape := mesh_shape(faces)
	start([Build.body(shape)])
	for lap in 2:
		await warm()
		same(matches_rays(AROUND), 1.0)
		shape.set_faces(Transform3D(Basis(), Vector3.UP) * faces)
		await ticks(2)
