extends MultiMeshInstance3D
## Agents that wander and turn back at walls, drops and water. Only their height is timed.

const Level := preload("level.gd")

const COUNT := 5000
const SPEED := 1.4
const HIGHEST_STEP := 0.4
const HEIGHT := 1.6
const COLOURS: Array[Color] = [Color("e4572e"), Color("f3a712"), Color("f5efe0"), Color("3d6fb4")]

var uses_rays := false
var cost_msec := 0.0
## Where each agent stands, and its velocity on the XZ plane.
var places := PackedVector3Array()
var headings := PackedVector2Array()
## The agents that are not drawn as capsules.
var drawn_elsewhere: Dictionary[int, Node3D] = {}

var _ground: SceneGround
var _query := PhysicsRayQueryParameters3D.new()
var _random := RandomNumberGenerator.new()


func start(ground: SceneGround) -> void:
	_ground = ground
	_query.collision_mask = ground.collision_mask
	for body: CollisionObject3D in get_tree().get_nodes_in_group(Level.NOT_GROUND):
		_query.exclude += [body.get_rid()]
	_random.seed = 1
	multimesh = _make_multimesh()
	while places.size() < COUNT:
		var point := Vector2(_random.randf_range(-75, 75), _random.randf_range(-75, 75))
		var y: Variant = ground.ground_y(point.x, point.y)
		if y != null and y > Level.WATER_Y and absf(y - Level.land_height(point.x, point.y)) < 0.2:
			multimesh.set_instance_color(places.size(), COLOURS[places.size() % COLOURS.size()])
			places.append(Vector3(point.x, y, point.y))
			headings.append(Vector2.from_angle(_random.randf() * TAU) * SPEED)


func _physics_process(delta: float) -> void:
	var goals := PackedVector2Array()
	goals.resize(places.size())
	for agent: int in places.size():
		goals[agent] = Vector2(places[agent].x, places[agent].z) + headings[agent] * delta
	if goals.is_empty():
		return

	var started := Time.get_ticks_usec()
	var heights := _cast_rays(goals) if uses_rays else _ground.ground_y_many(goals)
	cost_msec = lerpf(cost_msec, (Time.get_ticks_usec() - started) / 1000.0, 0.1)

	for agent: int in places.size():
		var y := heights[agent]
		if y > Level.WATER_Y and absf(y - places[agent].y) < HIGHEST_STEP:
			places[agent] = Vector3(goals[agent].x, y, goals[agent].y)
		else:
			headings[agent] = headings[agent].rotated(_random.randf_range(1.5, 4.8))
		var size := Basis.from_scale(Vector3.ZERO) if agent in drawn_elsewhere else Basis()
		var centre := places[agent] + Vector3.UP * HEIGHT / 2
		multimesh.set_instance_transform(agent, Transform3D(size, centre))


func count_astray() -> int:
	var astray := 0
	for place: Vector3 in places:
		astray += int(absf(_cast_rays([Vector2(place.x, place.z)])[0] - place.y) > 0.01)
	return astray


func _cast_rays(points: PackedVector2Array) -> PackedFloat32Array:
	var space := get_world_3d().direct_space_state
	var heights := PackedFloat32Array()
	for point: Vector2 in points:
		_query.from = Vector3(point.x, 1000, point.y)
		_query.to = Vector3(point.x, -1000, point.y)
		var hit := space.intersect_ray(_query)
		heights.append(hit.position.y if hit else NAN)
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
