extends "suite.gd"
## The base of the suites for SceneGround.

const Build := preload("build.gd")

var ground: SceneGround


func start(level: Array, settings := {}):
	for node in level:
		add_child(node)
	ground = SceneGround.new()
	for setting in settings:
		ground.set(setting, settings[setting])
	add_child(ground)


func settle():
	for tick in 20000:
		await ticks(1)
		if ground.stats().queued == 0 and ground.stats().in_flight == 0:
			return
	check(false, "the queue never emptied: %s" % ground.stats())


func warm(reach := 15.0):
	await ticks(2)
	ground.prefetch(Rect2(-reach, -reach, 2 * reach, 2 * reach))
	await settle()


func ray(x: float, z: float):
	var query := PhysicsRayQueryParameters3D.create(Vector3(x, 60, z), Vector3(x, -60, z))
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	return hit.position.y if hit else null


## Checks random points against the engine's rays, and returns the share that the cache answered.
func matches_rays(area: Rect2, count := 3000) -> float:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var before: int = ground.stats().cached
	var wrong := []
	for index in count:
		var point := area.position + area.size * Vector2(random.randf(), random.randf())
		var truth = ray(point.x, point.y)
		var answer = ground.ground_y(point.x, point.y)
		var both: bool = truth != null and answer != null
		if absf(answer - truth) > 0.01 if both else answer != truth:
			wrong.append([point, answer, truth])
	# The engine's own ray is now and then lost on an edge, or off on a sliver.
	check(wrong.size() <= 2, str(wrong.slice(0, 5)))
	return float(ground.stats().cached - before) / count
