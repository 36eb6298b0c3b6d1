extends "../ground/crowd.gd"
## People who stroll along the pavements near a point. SceneGround gives them their heights.

const WALKERS := 140
const RANGE := 110.0
## The stride of the search for a pavement, and the least height of a kerb.
const PROBE := 0.5
const KERB := 0.08

var centre := Vector3.ZERO


func populate(ground: SceneGround) -> void:
	_prepare(ground)
	multimesh.visible_instance_count = 0
	places.resize(WALKERS)
	headings.resize(WALKERS)
	for agent: int in WALKERS:
		_put_down(agent, _random.randf_range(0, RANGE))


func shift(offset: Vector3) -> void:
	places = Transform3D(Basis(), offset) * places


func _physics_process(delta: float) -> void:
	var goals := PackedVector2Array()
	for agent: int in places.size():
		goals.append(Vector2(places[agent].x, places[agent].z) + headings[agent] * delta)
	if goals.is_empty():
		return

	var started := Time.get_ticks_usec()
	var heights := _ground.ground_y_many(goals)
	cost_msec = lerpf(cost_msec, (Time.get_ticks_usec() - started) / 1000.0, 0.1)

	for agent: int in places.size():
		var rise := heights[agent] - places[agent].y
		# They keep to the pavement by turning away from the drop at its kerb.
		if rise > -KERB and rise < HIGHEST_STEP:
			places[agent] = Vector3(goals[agent].x, heights[agent], goals[agent].y)
		else:
			headings[agent] = headings[agent].rotated(0.2 if agent % 2 else -0.2)
	var next := Engine.get_physics_frames() % WALKERS
	if places[next].distance_to(centre) > 1.2 * RANGE:
		_put_down(next, RANGE)


## Finds the road about this far off, and walks from its middle to its pavement.
func _put_down(agent: int, distance: float) -> void:
	var near := centre + Vector3(distance, 0, 0).rotated(Vector3.UP, _random.randf() * TAU)
	var road := _ground.nearest_road_point(near)
	var across := (near - road).slide(Vector3.UP).normalized()
	var place := road
	for step: int in 16:
		place += across * PROBE
		var y: Variant = _ground.ground_y(place.x, place.z)
		if y == null:
			return
		var was_on_pavement := place.y > road.y + KERB
		place.y = y
		if was_on_pavement:
			break
	if place.y < road.y + HIGHEST_STEP:
		places[agent] = place
		headings[agent] = (
			Vector2(-across.z, across.x) * SPEED * (1 if _random.randf() < 0.5 else -1)
		)
