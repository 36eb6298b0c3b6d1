## Makes colliders for the tests and benchmarks.

static func body(shape: Shape3D, at := Vector3.ZERO, owner: CollisionObject3D = null) -> Node3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	owner = owner if owner else StaticBody3D.new()
	owner.add_child(collider)
	owner.position = at
	return owner


## A box whose top face is centred on `top`.
static func box(top: Vector3, size: Vector3, owner: CollisionObject3D = null) -> Node3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return body(shape, top - Vector3(0, size.y / 2, 0), owner)


static func floor_at(y: float) -> Node3D:
	return box(Vector3(0, y, 0), Vector3(600, 1, 600))


static func hills(x: float, z: float) -> float:
	return 12 * sin(x * 0.03) * cos(z * 0.021) + 2 * sin(x * 0.17 + z * 0.11)


static func heightmap(reach: int, height := hills, centre := Vector3.ZERO) -> Node3D:
	var heights := PackedFloat32Array()
	for z in range(-reach, reach + 1):
		for x in range(-reach, reach + 1):
			heights.append(height.call(x + centre.x, z + centre.z))
	var shape := HeightMapShape3D.new()
	shape.map_width = 2 * reach + 1
	shape.map_depth = 2 * reach + 1
	shape.map_data = heights
	return body(shape, centre)


## Blocks of 2 m whose tops are at y = 2, with item 1 a thin pillar.
static func grid_map(reach: int) -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for size in [Vector3(2, 2, 2), Vector3(0.1, 2, 0.1)]:
		var shape := BoxShape3D.new()
		shape.size = size
		var item := grid.mesh_library.get_last_unused_item_id()
		var offset := Vector3(0.85, 0, 0.15) * item
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_shapes(item, [shape, Transform3D(Basis(), offset)])
	for x in range(-reach, reach):
		for z in range(-reach, reach):
			grid.set_cell_item(Vector3i(x, 0, z), 0)
	return grid


static func csg_box(top: Vector3, size: Vector3) -> CSGBox3D:
	var csg := CSGBox3D.new()
	csg.size = size
	csg.position = top - Vector3(0, size.y / 2, 0)
	csg.use_collision = true
	return csg
