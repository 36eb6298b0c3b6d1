extends Node3D
## A SceneGround, and a second thread that never stops asking it for heights. Where the ground is
## known to stand still, the thread's answers are compared with the engine's own rays.

const POINTS := 100
const TOLERANCE := 0.02
## Sampling can miss a sliver, and the engine now and then loses its own ray on an edge.
const MOST_WRONG_SHARE := 0.002
const MOST_WRONG_AT_ONCE := 3
const PATIENCE_MSEC := 90000

var ground := SceneGround.new()
var random := RandomNumberGenerator.new()
var failures := []
var compared := 0
var wrong := 0

var _thread := Thread.new()
var _lock := Mutex.new()
var _stopping := false
var _queries := 0
var _points := PackedVector2Array()
## Heights by ray for each of the points, or none while the ground is changing.
var _truths := []
var _answered := {}
var _mistakes := {}


func _enter_tree():
	ground.rays_per_tick = 256
	ground.prefetch_radius = 4
	ground.tile_cells = 4
	ground.max_tiles = 24
	ground.invalidate_on = ["quake"]
	add_child(ground)
	_thread.start(_ask_until_stopped)


func _exit_tree():
	_lock.lock()
	_stopping = true
	_lock.unlock()
	_thread.wait_to_finish()


## Waits until the thread has an answer for each of some points round a centre, and judges them.
func compare(what: String, centre: Vector3, reach := 6.0):
	await ticks(3)
	var points := PackedVector2Array()
	for index in POINTS:
		var offset := Vector2(random.randf_range(-1, 1), random.randf_range(-1, 1)) * reach
		points.append(Vector2(centre.x, centre.z) + offset)
	_lock.lock()
	_points = points
	_truths = Array(points).map(ray)
	_answered = {}
	_mistakes = {}
	_lock.unlock()
	for turn in 2:
		ground.prefetch(Rect2(centre.x - reach, centre.z - reach, 2 * reach, 2 * reach))
		await ticks(8)
		invalidate_near(centre)
	await until(what + " is answered", func(): return _answer_count() == POINTS)
	_lock.lock()
	_truths = []
	_lock.unlock()
	compared += POINTS
	wrong += _mistakes.size()
	check(
		_mistakes.size() <= MOST_WRONG_AT_ONCE, "in %s: %s" % [what, _mistakes.values().slice(0, 3)]
	)


## Until the next comparison, the thread asks about no point.
func stop_asking():
	_lock.lock()
	_points = PackedVector2Array()
	_lock.unlock()


func invalidate_near(centre: Vector3):
	match random.randi() % 4:
		0:
			ground.invalidate()
		1:
			ground.invalidate(Rect2(centre.x, centre.z, 10, 10))
		2:
			ground.invalidate({"at": centre, "radius": 5.0})
		3:
			ground.publish("quake")


func ray(point: Vector2):
	var top := Vector3(point.x, 1000, point.y)
	var query := PhysicsRayQueryParameters3D.create(top, top * Vector3(1, -1, 1))
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	return hit.position.y if hit else null


func check(held: bool, failure: String):
	if not held:
		failures.append(failure)


func until(what: String, holds: Callable):
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not holds.call():
		if Time.get_ticks_msec() > deadline:
			failures.append("gave up waiting until " + what)
			return
		await ticks(1)


func ticks(count: int):
	for tick in count:
		await get_tree().physics_frame


func faults() -> Array:
	var too_many := wrong > MOST_WRONG_AT_ONCE + compared * MOST_WRONG_SHARE
	return failures + ["%d of %d points were wrong" % [wrong, compared]] if too_many else failures


func summary() -> String:
	_lock.lock()
	var stats := ground.stats()
	var figures := [_queries, 100 * stats.cached / stats.calls, wrong, compared, stats.dropped]
	_lock.unlock()
	return "%d queries from a thread (%d%% cached), %d of %d points off, %d tiles dropped" % figures


func _answer_count() -> int:
	_lock.lock()
	var count := _answered.size()
	_lock.unlock()
	return count


func _ask_until_stopped():
	while true:
		_lock.lock()
		var stopping := _stopping
		var points := _points
		var truths := _truths
		_lock.unlock()
		if stopping:
			return
		# The lock is not held here, so these race with whatever the main thread does.
		var heights := ground.ground_y_many(points)
		for index in range(0, points.size(), 25):
			ground.ground_at(points[index].x, points[index].y)
		ground.stats()
		_lock.lock()
		_queries += points.size()
		if is_same(truths, _truths):
			_judge(heights)
		_lock.unlock()
		OS.delay_msec(10)


func _judge(heights: PackedFloat32Array):
	for index in _truths.size():
		var truth = _truths[index]
		if truth == null or not is_nan(heights[index]):
			_answered[index] = true
		if truth == null or absf(heights[index] - truth) > TOLERANCE:
			_mistakes[index] = "%s is at %s, not %s" % [_points[index], truth, heights[index]]
