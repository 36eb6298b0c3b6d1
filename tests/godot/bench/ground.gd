extends SceneTree
## SceneGround beside Godot's two ways to cast a ray, all called from GDScript.

const Build := preload("../support/build.gd")
const POINTS := 30000
## Over both levels. A ray from here costs no more than it must.
const TOP := 60.0

var ground: SceneGround
var ray := RayCast3D.new()
var query := PhysicsRayQueryParameters3D.new()
var random := RandomNumberGenerator.new()
var tick_started := 0


func _initialize():
	random.seed = 1
	ray.enabled = false
	ray.target_position = Vector3.DOWN * 2 * TOP
	root.add_child(ray)
	physics_frame.connect(func(): tick_started = Time.get_ticks_usec())
	await measure("four storeys, 80 m wide", storeys(), 40)
	await measure("a 513 × 513 heightmap", Build.heightmap(256), 100)
	await measure_stall()
	quit()


func measure(title: String, level: Node, reach: float):
	print("-- " + title)
	root.add_child(level)
	await restart()
	await measure_fill(reach)
	var above := PackedVector3Array()
	var within := PackedVector3Array()
	var flat := PackedVector2Array()
	for index in POINTS:
		flat.append(Vector2(random.randf_range(-reach, reach), random.randf_range(-reach, reach)))
		above.append(Vector3(flat[-1].x, TOP, flat[-1].y))
		within.append(Vector3(flat[-1].x, random.randf_range(0, 14), flat[-1].y))

	var peer := time_peers("from the top", above)
	report("ground_y_many", peer, best(ground.ground_y_many.bind(flat)))
	report("ground_y, typed call", peer, best(ask_top.bind(flat)))
	var peer_within := time_peers("from within", within)
	report("ground_y_below_many", peer_within, best(ground.ground_y_below_many.bind(within)))
	report("ground_y_below, typed call", peer_within, best(ask_below.bind(within)))
	await restart()
	report("ground_y, cold", peer, best(ask_top.bind(flat)))
	report("ground_y_below, cold", peer_within, best(ask_below.bind(within)))
	level.free()


## The longest tick while a mesh of a million triangles is taken in.
func measure_stall():
	print("-- one mesh of 1,000,000 triangles")
	var land := PlaneMesh.new()
	land.size = Vector2(200, 200)
	land.subdivide_width = 706
	land.subdivide_depth = 706
	var level := Build.body(land.create_trimesh_shape())
	level.rotation.x = 0.1
	root.add_child(level)
	await restart()
	await measure_fill(100)
	level.free()


## Slabs with gaps between them and thin rails, as one mesh, and a solid on each slab.
func storeys() -> StaticBody3D:
	var faces := PackedVector3Array()
	var mesh := ConcavePolygonShape3D.new()
	var level := Build.body(mesh)
	var cube := BoxMesh.new().get_faces()
	for slab in 400:
		var centre := Vector3(slab % 10 * 8 - 36, slab / 100 * 3.2, slab / 10 % 10 * 8 - 36)
		if centre.y > 0 and random.randf() < 0.15:
			continue
		var turn := Basis(Vector3.UP, random.randf() * TAU)
		var rail := turn * Basis.from_scale(Vector3(6, 1, 0.08))
		faces += Transform3D(Basis.from_scale(Vector3(7.85, 0.2, 7.85)), centre) * cube
		faces += Transform3D(rail, centre + Vector3.UP * 0.6) * cube
		var solid := CollisionShape3D.new()
		solid.shape = [BoxShape3D, SphereShape3D, CapsuleShape3D, CylinderShape3D][slab % 4].new()
		solid.basis = turn * Basis(Vector3.RIGHT, random.randf())
		solid.position = centre + turn * Vector3(0, 0.8, 2)
		level.add_child(solid)
	mesh.set_faces(faces)
	return level


func restart():
	if ground:
		ground.free()
	ground = SceneGround.new()
	root.add_child(ground)
	for tick in 3:
		await physics_frame


## Waits for a tick at 60 a second, and returns the milliseconds that SceneGround took in it.
func timed_tick() -> float:
	OS.delay_msec(16)
	await physics_frame
	return (Time.get_ticks_usec() - tick_started) / 1000.0


func measure_fill(reach: float):
	ground.prefetch(Rect2(-reach, -reach, 2 * reach, 2 * reach))
	var filling := []
	while ground.stats().queued > 0:
		filling.append(await timed_tick())
	var idle := []
	for tick in 61:
		idle.append(await timed_tick())
	idle.sort()
	var size: int = ground.stats().bytes / ground.stats().tiles
	print(
		"fill: %d ticks, the worst %.2f ms; %d bytes a tile" % [filling.size(), filling.max(), size]
	)
	print("idle: median %.2f ms, worst %.2f ms" % [idle[30], idle[-1]])


## Prints both peers, and returns the faster.
func time_peers(label: String, starts: PackedVector3Array) -> float:
	var by_query := best(intersect_rays.bind(starts))
	var by_node := best(cast_with_node.bind(starts))
	print("%s: intersect_ray %.0f ns, a reused RayCast3D %.0f ns" % [label, by_query, by_node])
	return minf(by_query, by_node)


func best(work: Callable) -> float:
	var least := INF
	for run in 15:
		var start := Time.get_ticks_usec()
		work.call()
		least = minf(least, Time.get_ticks_usec() - start)
	return least * 1000 / POINTS


func report(label: String, peer: float, cost: float):
	print("  %-30s%8.1f ns %8.1f times the faster ray's speed" % [label, cost, peer / cost])


func intersect_rays(starts: PackedVector3Array):
	var space := root.world_3d.direct_space_state
	for start in starts:
		query.from = start
		query.to = Vector3(start.x, -TOP, start.z)
		space.intersect_ray(query)


func cast_with_node(starts: PackedVector3Array):
	var node := ray
	for start in starts:
		node.position = start
		node.force_raycast_update()
		if node.is_colliding():
			node.get_collision_point()


func ask_top(points: PackedVector2Array):
	var typed := ground
	for point in points:
		typed.ground_y(point.x, point.y)


func ask_below(positions: PackedVector3Array):
	var typed := ground
	for position in positions:
		typed.ground_y_below(position)
