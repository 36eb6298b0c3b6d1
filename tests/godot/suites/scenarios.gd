extends "../support/ground_suite.gd"
## The scenarios that every host runs.


func test_the_shared_scenarios_hold():
	for line in FileAccess.get_file_as_string("res://scenarios.txt").split("\n", false):
		var words := Array(line.split(" ", false))
		var numbers := (
			words
			. filter(func(word): return word.is_valid_float())
			. map(func(word): return float(word))
		)
		if words[0] != "#" and not await changes_level(words, numbers):
			check(holds(words[0], numbers), line)


func changes_level(words: Array, n: Array) -> bool:
	match words[0]:
		"scenario":
			get_children().map(func(child): child.free())
			start([], {"ignore": ["roof"]})
		"slab", "mover":
			add_slab(words[1], n, AnimatableBody3D.new() if words[0] == "mover" else null)
		"remove":
			get_node(words[1]).free()
		"tick":
			await ticks(n[0])
		"fill":
			ground.prefetch(Rect2(n[0], n[1], n[2] - n[0], n[3] - n[1]))
			await settle()
		_:
			return false
	return true


func holds(verb: String, n: Array) -> bool:
	var cached: int = ground.stats().cached
	match verb:
		"invalidate":
			return ground.invalidate(Rect2(n[0], n[1], n[2] - n[0], n[3] - n[1])) == n[4]
		"below":
			var from := Vector3(n[0], n[1], n[2])
			var heights := [ground.ground_y_below(from), ground.ground_y_below_many([from])[0]]
			var are_right := heights.all(func(y): return absf(y - n[3]) <= 0.01)
			return are_right and ground.stats().cached == cached + 2
		"normal":
			return (
				ground.ground_at(n[0], n[1]).normal.distance_to(Vector3(n[2], n[3], n[4])) <= 0.01
			)
		"none":
			return ground.ground_at(n[0], n[1]).answer == SceneGround.NO_GROUND
	var is_right := absf(ground.ground_y(n[0], n[1]) - n[2]) <= 0.01
	return is_right and verb == ("cached" if ground.stats().cached > cached else "exact")


func add_slab(title: String, n: Array, body: PhysicsBody3D):
	var half := Vector2(n[2] - n[0], n[3] - n[1]) / 2
	var points := []
	for corner in [half, -half, half * Vector2(1, -1), half * Vector2(-1, 1)]:
		var top := Vector3(corner.x, corner.dot(Vector2(n[5], n[6])), corner.y)
		points += [top, top + Vector3.DOWN * 0.5]
	var shape := ConvexPolygonShape3D.new()
	shape.points = points
	var slab := Build.body(shape, Vector3(n[0] + half.x, n[4], n[1] + half.y), body)
	slab.name = title
	add_child(slab)
