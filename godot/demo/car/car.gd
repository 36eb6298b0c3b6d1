extends VehicleBody3D
## A small car that follows a route, or the keys when it has none. Its front is +Z.

const WHEELBASE := 2.3
const TRACK := 1.4
const WHEEL_RADIUS := 0.33
const FULL_LOCK := 0.85
const TURNING_RADIUS := 2.6
const FULL_FORCE := 3200.0
const FULL_BRAKE := 40.0
## The accelerations that it allows itself on a route, in m/s².
const CORNERING := 1.6
const SLOWING := 2.0

var top_speed := 12.0
var obeys_keys := false
var wheels: Array[VehicleWheel3D] = []

var _route := Curve3D.new()
var _travelled := 0.0


func _init() -> void:
	mass = 900
	collision_layer = 2
	can_sleep = false
	center_of_mass_mode = CENTER_OF_MASS_MODE_CUSTOM
	center_of_mass = Vector3(0, 0.25, 0)
	var hull := BoxShape3D.new()
	hull.size = Vector3(1.5, 0.9, 3.3)
	var collider := CollisionShape3D.new()
	collider.shape = hull
	collider.position.y = 0.8
	add_child(collider)
	_add_box(Vector3(1.5, 0.5, 3.4), Vector3(0, 0.58, 0), Color("e4572e"))
	_add_box(Vector3(1.36, 0.42, 1.7), Vector3(0, 1.04, -0.25), Color("27323f"))
	_add_box(Vector3(1.4, 0.07, 1.76), Vector3(0, 1.28, -0.25), Color("f5efe0"))
	for side: int in [-1, 1]:
		_add_box(Vector3(0.3, 0.12, 3.44), Vector3(side * 0.52, 0.68, 0), Color("ffd98a"))
		for end: int in [-1, 1]:
			_add_wheel(Vector3(side * TRACK / 2, 0.5, end * WHEELBASE / 2))


func _physics_process(delta: float) -> void:
	if distance_left() > 0:
		_follow_route()
	elif obeys_keys:
		var lock := FULL_LOCK / (1 + absf(speed()) / 4)
		steering = move_toward(steering, _axis(KEY_D, KEY_A) * lock, 2 * delta)
		engine_force = _axis(KEY_S, KEY_W) * FULL_FORCE / 2
		brake = FULL_BRAKE if Input.is_physical_key_pressed(KEY_SPACE) else 1.0
	else:
		engine_force = 0
		brake = FULL_BRAKE


## Stands the car at the start of a route, facing along it.
func start_on(route: PackedVector3Array) -> void:
	follow(route)
	var ahead := _route.sample_baked(WHEELBASE) - route[0]
	global_transform = Transform3D(Basis.looking_at(ahead, Vector3.UP, true), route[0])
	global_position.y += 0.1
	# Or the next physics step would put it back before it hears of the move.
	force_update_transform()
	linear_velocity = Vector3.ZERO
	angular_velocity = Vector3.ZERO


## An empty route hands the car back to the keys.
func follow(route: PackedVector3Array) -> void:
	_route.clear_points()
	_route.bake_interval = 0.5
	for index: int in route.size():
		_add_corner(
			route[maxi(index - 1, 0)], route[index], route[mini(index + 1, route.size() - 1)]
		)
	_travelled = 0


func distance_left() -> float:
	return maxf(_route.get_baked_length() - _travelled - WHEELBASE, 0)


func speed() -> float:
	return linear_velocity.dot(global_basis.z)


## A route turns on the spot at a junction, so a sharp corner becomes an arc that the car can steer.
func _add_corner(before: Vector3, corner: Vector3, after: Vector3) -> void:
	var turn := minf((corner - before).angle_to(after - corner), 3.0)
	if corner == before or corner == after or turn < 0.6:
		_route.add_point(corner)
		return
	var room := 0.9 * minf(corner.distance_to(before), corner.distance_to(after))
	var lead := minf(TURNING_RADIUS * tan(turn / 2), room)
	var handle := lead * 4 / 3 * tan(turn / 4) / tan(turn / 2)
	var back := corner.direction_to(before)
	var onward := corner.direction_to(after)
	_route.add_point(corner + back * lead, Vector3.ZERO, -back * handle)
	_route.add_point(corner + onward * lead, -onward * handle)


## Pure pursuit: it steers the rear axle on an arc through a point a little way along the route.
func _follow_route() -> void:
	var axle := to_global(Vector3(0, 0, -WHEELBASE / 2))
	while distance_left() > 0 and _distance(axle, 0.2) < _distance(axle, 0.0):
		_travelled += 0.1
	var aim := to_local(_route.sample_baked(_travelled + 1.4 + 0.3 * absf(speed())))
	var chord := Vector2(aim.x, aim.z + WHEELBASE / 2)
	steering = clampf(atan(2 * WHEELBASE * chord.x / chord.length_squared()), -FULL_LOCK, FULL_LOCK)
	var shortfall := _safe_speed() - speed()
	engine_force = clampf(shortfall, 0, 1) * FULL_FORCE / 2
	brake = clampf(-shortfall, 0, 1) * FULL_BRAKE


func _distance(point: Vector3, ahead: float) -> float:
	return point.distance_to(_route.sample_baked(_travelled + ahead))


## The speed from which it can slow down for each bend ahead, and for the end.
func _safe_speed() -> float:
	var safe := minf(top_speed, sqrt(4 + 2 * SLOWING * distance_left()))
	for ahead: int in range(0, ceili(top_speed * top_speed / SLOWING / 2), 2):
		var here := _route.sample_baked(_travelled + ahead)
		var before := here - _route.sample_baked(_travelled + ahead - 3)
		var after := _route.sample_baked(_travelled + ahead + 3) - here
		var radius := 3 / maxf(before.angle_to(after), 0.001)
		safe = minf(safe, sqrt(CORNERING * radius + 2 * SLOWING * maxf(ahead - 4, 0)))
	return maxf(safe, 2)


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)


func _add_wheel(place: Vector3) -> void:
	var wheel := VehicleWheel3D.new()
	wheel.position = place
	wheel.use_as_steering = place.z > 0
	wheel.use_as_traction = true
	wheel.wheel_radius = WHEEL_RADIUS
	wheel.wheel_rest_length = 0.28
	wheel.suspension_stiffness = 28
	wheel.suspension_max_force = 12000
	wheel.damping_compression = 1.8
	wheel.damping_relaxation = 2.4
	var tyre := CylinderMesh.new()
	tyre.top_radius = WHEEL_RADIUS
	tyre.bottom_radius = WHEEL_RADIUS
	tyre.height = 0.24
	tyre.radial_segments = 14
	var drawn := _painted(tyre, Color("1c1c20"))
	drawn.rotation.z = PI / 2
	wheel.add_child(drawn)
	add_child(wheel)
	wheels.append(wheel)


func _add_box(size: Vector3, place: Vector3, colour: Color) -> void:
	var box := BoxMesh.new()
	box.size = size
	var drawn := _painted(box, colour)
	drawn.position = place
	add_child(drawn)


func _painted(mesh: PrimitiveMesh, colour: Color) -> MeshInstance3D:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = colour
	mesh.material = paint
	var drawn := MeshInstance3D.new()
	drawn.mesh = mesh
	return drawn
