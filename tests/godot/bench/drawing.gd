extends SceneTree
## Counts the draw calls and triangles of a street view, shadows included, with one shadowed sun.

const EYE := Vector3(0, 1.7, 0)
const HEADINGS := 8
const CITY_BUDGET := Vector2i(400, 600_000)
const WORLD_BUDGET := Vector2i(700, 900_000)

var _camera := Camera3D.new()


func _initialize() -> void:
	await process_frame
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.95, -0.7, 0)
	sun.shadow_enabled = true
	root.add_child(sun)
	_camera.far = 5000.0
	root.add_child(_camera)

	var city := GroundworkCity.new()
	root.add_child(city)
	var holds := city.build()
	_camera.transform = city.spawn_transform().translated(EYE)
	holds = await _is_within("The default city", CITY_BUDGET) and holds
	city.free()

	var world := GroundworkWorld.new()
	root.add_child(world)
	_camera.position = Vector3.ZERO
	holds = world.load_now() and holds
	_camera.position = (world.nearest_road_point(Vector3.ZERO) as Vector3) + EYE
	holds = world.load_now() and await _is_within("The default world", WORLD_BUDGET) and holds
	quit(0 if holds else 1)


## Turns the camera right round, and judges the worst view.
func _is_within(title: String, budget: Vector2i) -> bool:
	var costs: Array[Vector2i] = []
	var worst := Vector2i.ZERO
	for heading: int in HEADINGS:
		for frame: int in 2:
			await RenderingServer.frame_post_draw
		costs.append(_cost_of_frame())
		worst = worst.max(costs[-1])
		_camera.rotate_y(TAU / HEADINGS)
	var figures := [title, costs[0].x, costs[0].y, worst.x, worst.y]
	print("%s: %d draw calls and %d triangles ahead, and at most %d and %d all round" % figures)
	return worst.x <= budget.x and worst.y <= budget.y


func _cost_of_frame() -> Vector2i:
	var calls := RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME
	var triangles := RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME
	return Vector2i(
		RenderingServer.get_rendering_info(calls), RenderingServer.get_rendering_info(triangles)
	)
