extends SceneTree
## SceneGround beside intersect_ray, both called from GDScript, on a 513 × 513 heightmap.

const Build := preload("../support/build.gd")
const POINTS := 30000

var ground: SceneGround
var query := PhysicsRayQueryParameters3D.new()
var random := RandomNumberGenerator.new()
var tick_started := 0


func _initialize():
	random.seed = 1
	root.add_child(Build.heightmap(256))
	physics_frame.connect(func(): tick_started = Time.get_ticks_usec())
	await restart({})
	await measure_fill()

	var points := scatter(100, POINTS)
	var ray := best(cast_rays.bind(points))
	print("%-44s%8.1f ns" % ["intersect_ray", ray])
	report("ground_y_many", ray, best(func(): ground.ground_y_many(points)))
	report("ground_y, typed call", ray, best(ask_typed.bind(points)))
	report("ground_y, untyped call", ray, best(ask_untyped.bind(ground, points)))
	report("  an untyped call that does nothing", ray, best(call_nothing.bind(ground, points)))
	await restart({})
	report("ground_y, cold", ray, best(ask_typed.bind(points)))
	await measure_scatter(ray)
	quit()


func restart(settings: Dictionary):
	if ground:
		ground.free()
	ground = SceneGround.new()
	for setting in settings:
		ground.set(setting, settings[setting])
	root.add_child(ground)
	for tick in 3:
		await physics_frame


## Waits for a tick, and returns the microseconds that SceneGround took in it.
func timed_tick() -> int:
	await physics_frame
	return Time.get_ticks_usec() - tick_started


func measure_fill():
	ground.prefetch(Rect2(-100, -100, 200, 200))
	var costs := []
	while ground.stats().queued > 0:
		costs.append(await timed_tick())
	costs.sort()
	var stats := ground.stats()
	var figures := [costs.size(), costs[costs.size() / 2] / 1000.0, costs[-1] / 1000.0]
	print("fill: %d ticks, median %.2f ms, worst %.2f ms" % figures)
	print("tile: %d rays, %d bytes" % [stats.rays / stats.tiles, stats.bytes / stats.tiles])


## Fresh random points each tick, over eight times what the cache can hold. Fills are included.
func measure_scatter(ray: float):
	await restart({"max_tiles": 128})
	var spent := 0
	for tick in 1000:
		spent += await timed_tick()
		var points := scatter(250, 300)
		var start := Time.get_ticks_usec()
		ask_typed(points)
		spent += Time.get_ticks_usec() - start
	report("ground_y, scattered (%d tiles filled)" % ground.stats().filled, ray, spent / 300.0)


func scatter(reach: float, count: int) -> PackedVector2Array:
	var points := PackedVector2Array()
	for index in count:
		points.append(Vector2(random.randf_range(-reach, reach), random.randf_range(-reach, reach)))
	return points


func best(work: Callable) -> float:
	var least := INF
	for run in 15:
		var start := Time.get_ticks_usec()
		work.call()
		least = minf(least, Time.get_ticks_usec() - start)
	return least * 1000 / POINTS


func report(label: String, ray: float, cost: float):
	print("%-44s%8.1f ns %8.1f times a ray's speed" % [label, cost, ray / cost])


func cast_rays(points: PackedVector2Array):
	var space := root.world_3d.direct_space_state
	for point in points:
		query.from = Vector3(point.x, 1000, point.y)
		query.to = Vector3(point.x, -1000, point.y)
		space.intersect_ray(query)


func ask_typed(points: PackedVector2Array):
	var typed := ground
	for point in points:
		typed.ground_y(point.x, point.y)


func ask_untyped(untyped, points: PackedVector2Array):
	for point in points:
		untyped.ground_y(point.x, point.y)


func call_nothing(untyped, points: PackedVector2Array):
	for point in points:
		untyped.get_process_priority()
