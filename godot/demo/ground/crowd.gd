extends MultiMeshInstance3D
## Agents that wander on every floor, and turn back at walls, drops and water. Only their
## height is timed.

const Level := preload("level.gd")

const COUNT := 5000
const COUNT_BUILT_UP := 450
const SPEED := 1.4
const HIGHEST_STEP := 0.4
const HEIGHT := 1.6
## Floors are sought from this far over the feet, so that anything lower bars the way.
const HEADROOM := 2.6
const COLOURS: Array[Color] = [Color("e4572e"), Color("f3a712"), Color("f5efe0"), Color("3d6fb4")]

var uses_rays := false
var cost_msec := 0.0
## Where each agent stands, and its velocity on the XZ plane.
var places := PackedVector3Array()
var headings := PackedVector2Array()
## The agents that are not drawn as capsules.
var drawn_elsewhere: Dictionary[int, Node3D] = {}

var _ground: SceneGround
var _ray: RayCast3D
var _random := RandomNumberGenerator.new()


func start(ground: SceneGround) -> void:
	_prepare(ground)
	while places.size() < COUNT:
		var place := _starting_place(places.size() < COUNT_BUILT_UP)
		if place.is_finite():
			multimesh.set_instance_color(places.size(), COLOURS[places.size() % COLOURS.size()])
			places.append(place)
			headings.append(Vector2.from_angle(_random.randf() * TAU) * SPEED)


func _physics_process(delta: float) -> void:
	var goals := PackedVector3Array()
	goals.resize(places.size())
	for agent: int in places.size():
		var stride := headings[agent] * delta
		goals[agent] = places[agent] + Vector3(stride.x, HEADROOM, stride.y)
	if goals.is_empty():
		return

	var started := Time.get_ticks_usec()
	var heights := _cast_rays(goals) if uses_rays else _ground.ground_y_below_many(goals)
	cost_msec = lerpf(cost_msec, (Time.get_ticks_usec() - started) / 1000.0, 0.1)

	for agent: int in places.size():
		var y := heights[agent]
		if y > Level.WATER_Y and absf(y - places[agent].y) < HIGHEST_STEP:
			places[agent] = Vector3(goals[agent].x, y, goals[agent].z)
		else:
			headings[agent] = headings[agent].rotated(_random.randf_range(1.5, 4.8))
		var size := Basis.from_scale(Vector3.ZERO) if agent in drawn_elsewhere else Basis()
		var centre := places[agent] + Vector3.UP * HEIGHT / 2
		multimesh.set_instance_transform(agent, Transform3D(size, centre))


func count_astray() -> int:
	var astray := 0
	for place: Vector3 in places:
		astray += int(absf(_cast_rays([place + Vector3.UP * HEADROOM])[0] - place.y) > 0.01)
	return astray


## How many agents have a floor or a bridge over their heads.
func count_sheltered() -> int:
	var sheltered := 0
	for place: Vector3 in places:
		sheltered += int(_ground.ground_y(place.x, place.z) > place.y + HEIGHT)
	return sheltered


func _prepare(ground: SceneGround) -> void:
	_ground = ground
	_ray = RayCast3D.new()
	_ray.enabled = false
	_ray.collision_mask = ground.collision_mask
	_ray.target_position = Vector3.DOWN * 20
	add_child(_ray)
	for body: CollisionObject3D in get_tree().get_nodes_in_group(Level.NOT_GROUND):
		_ray.add_exception(body)
	_random.seed = 1
	multimesh = _make_multimesh()


## A random place on the land, or on any floor or stair of the hall. Infinite where none can stand.
func _starting_place(is_built_up: bool) -> Vector3:
	var area := Level.BUILT_UP if is_built_up else Rect2(-75, -75, 150, 150)
	var point := area.position + area.size * Vector2(_random.randf(), _random.randf())
	var land := Level.land_height(point.x, point.y)
	var storey := _random.randi() % 3 if is_built_up else 0
	var from := Vector3(point.x, land + storey * Level.STOREY + HEADROOM, point.y)
	var y: float = _ground.ground_y_below_many([from])[0]
	var is_on_deck := is_built_up and y > 0.1 and absf(y - snappedf(y, Level.STEP)) < 0.01
	var can_stand := y > Level.WATER_Y and (absf(y - land) < 0.2 or is_on_deck)
	return Vector3(point.x, y, point.y) if can_stand else Vector3.INF


func _cast_rays(positions: PackedVector3Array) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	for from: Vector3 in positions:
		_ray.position = from + Vector3.UP * _ground.step_height
		_ray.force_raycast_update()
		heights.append(_ray.get_collision_point().y if _ray.is_colliding() else NAN)
	return heights


func _make_multimesh() -> MultiMesh:
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	var mesh := CapsuleMesh.new()
	mesh.radius = 0.22
	mesh.height = HEIGHT
	mesh.radial_segments = 6
	mesh.rings = 2
	mesh.material = material
	var instances := MultiMesh.new()
	instances.transform_format = MultiMesh.TRANSFORM_3D
	instances.use_colors = true
	instances.mesh = mesh
	instances.instance_count = COUNT
	return instances
