extends SceneTree
## Drives along a default world's roads in real time, and fails if the ground, the frame time or the
## memory gives way. A number after -- changes the kilometres.

const SPEED := 30.0
const FRAME_USEC := 16667
const LEG := 700.0
const SHIFT_BEYOND := 2048.0

const MOST_MSEC := 2.0
## Memory follows the town in range, so later peaks may pass the first kilometre's by this much.
const MOST_GROWTH := 1.1

var world := GroundworkWorld.new()
var ground := SceneGround.new()
var vehicle := AnimatableBody3D.new()
var route := Curve3D.new()
var along := 0.0

## Microseconds of this frame in each node.
var spent := {"world": 0.0, "ground": 0.0}
var mark := []
var groundless := 0
var route_msec := []
var shift_msec := []


class Deferrer:
	extends Node

	var work: Callable

	func _init(each_frame: Callable):
		work = each_frame

	func _process(_delta):
		work.call_deferred()


func _initialize():
	var arguments := OS.get_cmdline_user_args()
	var kilometres := int(arguments[0]) if arguments else 10
	await process_frame
	set_up()
	var costs := []
	var parts := {"world": [], "ground": []}
	var frames := []
	var peaks := []
	var due := Time.get_ticks_usec()
	for kilometre in kilometres:
		var peak := 0.0
		var heap_peak := 0.0
		for frame in roundi(1000 / SPEED * 60):
			due = maxi(due + FRAME_USEC, Time.get_ticks_usec())
			OS.delay_usec(maxi(due - Time.get_ticks_usec(), 0))
			var woke := now()
			await process_frame
			frames.append(usec_since(woke) / 1000.0)
			for part in spent:
				parts[part].append(spent[part] / 1000.0)
			costs.append((spent.world + spent.ground) / 1000.0)
			spent = {"world": 0.0, "ground": 0.0}
			if frame % 30 == 0:
				peak = maxf(peak, megabytes())
				heap_peak = maxf(heap_peak, heap_megabytes())
		peaks.append(roundi(peak))
		print("km %d: %d MB, of which %d in use on the heap" % [kilometre + 1, peak, heap_peak])
	var away := world.origin + Vector2(vehicle.position.x, vehicle.position.z)
	print(
		(
			"%d frames, %d without ground, ending %d m away"
			% [frames.size(), groundless, away.length()]
		)
	)
	print("the extension: ", spread(costs))
	print("  GroundworkWorld: ", spread(parts.world))
	print("  SceneGround: ", spread(parts.ground))
	print("whole frames, with the engine and this script: ", spread(frames))
	print("%d routes: %s" % [route_msec.size(), spread(route_msec)])
	print("%d origin shifts: %s" % [shift_msec.size(), spread(shift_msec)])
	var is_flat: bool = peaks.max() <= MOST_GROWTH * peaks[0]
	quit(0 if groundless == 0 and percentile(costs, 99) <= MOST_MSEC and is_flat else 1)


func set_up():
	vehicle.sync_to_physics = false
	root.add_child(vehicle)
	world.focus = [vehicle.get_path()]
	ground.focus = world.focus
	# The world defers its work from its turn to process, and so does each of these.
	root.add_child(Deferrer.new(start_clock))
	root.add_child(world)
	root.add_child(Deferrer.new(stop_clock.bind("world")))
	# SceneGround ticks on this signal, and so between these two handlers.
	physics_frame.connect(start_clock)
	root.add_child(ground)
	physics_frame.connect(stop_clock.bind("ground"))
	physics_frame.connect(drive)
	world.load_now()
	vehicle.position = world.nearest_road_point(Vector3.ZERO)


func drive():
	check_ground()
	if along >= route.get_baked_length():
		choose_route()
	along += SPEED / 60
	vehicle.position = route.sample_baked(along)
	if vehicle.position.x > SHIFT_BEYOND:
		shift_msec.append(timed(func(): world.origin += Vector2(SHIFT_BEYOND, 0)))
		vehicle.position.x -= SHIFT_BEYOND
		route.clear_points()


## The physics must have the road right under the vehicle, and SceneGround must agree.
func check_ground():
	var at := vehicle.position
	# The engine's ray is now and then lost on an edge, and the road's middle line is one.
	var meets_road := func(aside):
		var query := PhysicsRayQueryParameters3D.create(
			at + aside + Vector3.UP, at + aside + Vector3.DOWN
		)
		var hit := root.world_3d.direct_space_state.intersect_ray(query)
		return not hit.is_empty() and absf(hit.position.y - at.y) < 0.05
	start_clock()
	var answer = ground.ground_y(at.x + 0.03, at.z + 0.02)
	stop_clock("ground")
	var has_collider := [Vector3(0.03, 0, 0.02), Vector3(-0.02, 0, 0.03)].any(meets_road)
	if not has_collider or answer == null or absf(answer - at.y) > 0.25:
		groundless += 1
		print("at %s: collider %s, ground_y %s" % [at, has_collider, answer])


## Eastwards, or as nearly so as the loaded roads lead.
func choose_route():
	for turn in [0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2.2, -2.2, PI]:
		var goal := vehicle.position + Vector3(LEG, 0, 0).rotated(Vector3.UP, turn)
		var points := []
		route_msec.append(timed(func(): points.assign(world.route(vehicle.position, goal))))
		if points.size() > 1 and points[-1].distance_to(points[0]) > LEG / 2:
			route.clear_points()
			route.bake_interval = 1
			points.map(route.add_point)
			along = 0
			return
	push_error("no road leads on from %s" % vehicle.position)
	quit(1)


func timed(work: Callable) -> float:
	start_clock()
	work.call()
	return stop_clock("world") / 1000


func start_clock():
	mark = now()


func stop_clock(part: String) -> float:
	var elapsed := usec_since(mark)
	spent[part] += elapsed
	return elapsed


func now() -> Array:
	return [waited_usec(), Time.get_ticks_usec()]


## On Linux, without the time that this thread was ready but had no core. Reading that is slow, so
## it is read outside the span; a wait longer than the span must have fallen outside it too.
func usec_since(then: Array) -> float:
	var elapsed: float = Time.get_ticks_usec() - then[1]
	var waited: float = waited_usec() - then[0]
	return elapsed - waited if waited < elapsed else elapsed


func waited_usec() -> float:
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return int(file.get_line().get_slice(" ", 1)) / 1000.0 if file else 0.0


## The whole process on Linux, and elsewhere only its heap.
func megabytes() -> float:
	var pages := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(pages.get_line().get_slice(" ", 1)) * 4096 / 1e6 if pages else heap_megabytes()


## The bytes in use, on Linux. Elsewhere, what the engine and the world count of themselves.
func heap_megabytes() -> float:
	if OS.get_name() != "Linux":
		return (OS.get_static_memory_usage() + world.stats().bytes) / 1e6
	return int(OS.get_environment("BYTES_IN_USE")) / 1e6


func percentile(values: Array, rank: float) -> float:
	values.sort()
	return values[ceili(values.size() * rank / 100) - 1] if values else NAN


func spread(values: Array) -> String:
	var figures := [50, 99, 100].map(func(rank): return percentile(values, rank))
	return "median %.2f ms, 99th percentile %.2f ms, worst %.1f ms" % figures
