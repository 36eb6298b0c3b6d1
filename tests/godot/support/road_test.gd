extends Node
## Drives the demo's car along a route, and notes whatever a driver would complain of.

const Car := preload("res://car/car.gd")
const Parts := preload("parts.gd")

## A wheel may rise or fall this much in a tick, beyond what the steepest camber explains.
const HIGHEST_STEP := 0.03
const STEEPEST := 0.3

var faults := []
var metres := 0.0
var climb := 0.0
var worst_step := 0.0


## Drives them all at once.
func drive_all(routes: Array):
	for route in routes:
		drive(route)
	while get_child_count() > 0:
		await get_tree().physics_frame


func drive(route: PackedVector3Array):
	var car := Car.new()
	# So that several can be on the road at once.
	car.collision_layer = 0
	car.contact_monitor = true
	car.max_contacts_reported = 1
	add_child(car)
	car.start_on(route)
	var deadline := Engine.get_physics_frames() + 30 * car.distance_left()
	for tick in 20:
		await get_tree().physics_frame
	var last := car.wheels.map(func(wheel): return wheel.get_contact_point())
	var was := car.position
	while car.distance_left() > 0 and Engine.get_physics_frames() < deadline:
		await get_tree().physics_frame
		# Without a rest, a busy machine starves Jolt's threads, and it warns.
		OS.delay_usec(200 / get_child_count())
		metres += car.position.distance_to(was)
		climb += absf(car.position.y - was.y)
		was = car.position
		if car.get_contact_count() > 0:
			faults.append("the body struck something at %s" % was)
		for index in last.size():
			last[index] = _follow_wheel(car.wheels[index], last[index])
	if car.distance_left() > 0:
		faults.append("stuck at %s" % was)
	car.free()


func _follow_wheel(wheel: VehicleWheel3D, last: Vector3) -> Vector3:
	if not wheel.is_in_contact():
		faults.append("a wheel is in the air at %s" % wheel.global_position)
		return last
	var point := wheel.get_contact_point()
	var surface := Parts.shape_name(wheel.get_contact_body(), 0)
	if not Parts.is_carriageway(surface):
		faults.append("a wheel is on %s at %s" % [surface, point])
	var moved := point - last
	var step := absf(moved.y) - STEEPEST * Vector2(moved.x, moved.z).length()
	worst_step = maxf(worst_step, step)
	if step > HIGHEST_STEP:
		faults.append("a step of %.2f m at %s" % [step, point])
	return point
