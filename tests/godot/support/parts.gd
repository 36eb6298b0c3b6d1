## Reads back the nodes that a model has become.

static func of_type(root: Node, type: String) -> Array:
	return root.find_children("*", type, true, false)


## Each drawn instance as [mesh, global transform], whether it is batched or not.
static func drawn(root: Node) -> Array:
	var found := of_type(root, "MeshInstance3D").map(
		func(node): return [node.mesh, node.global_transform]
	)
	for node in of_type(root, "MultiMeshInstance3D"):
		# With no display, get_instance_transform gives nothing.
		var floats: PackedFloat32Array = node.multimesh.buffer
		for first in range(0, floats.size(), 12):
			var column := func(at):
				return Vector3(floats[first + at], floats[first + at + 4], floats[first + at + 8])
			var placed := Transform3D(
				column.call(0), column.call(1), column.call(2), column.call(3)
			)
			found.append([node.multimesh.mesh, node.global_transform * placed])
	return found


static func drawn_boxes(root: Node) -> Array:
	return drawn(root).map(func(each): return each[1] * each[0].get_aabb())


## The boxes that have no twin among `others`.
static func unmatched(boxes: Array, others: Array) -> Array:
	var left := others.duplicate()
	var lacks_twin := func(box):
		for at in left.size():
			if box.position.distance_to(left[at].position) < 0.001:
				if box.end.distance_to(left[at].end) < 0.001:
					left.remove_at(at)
					return false
		return true
	return boxes.filter(lacks_twin)


## The places of the drawn meshes that have this size before they are placed.
static func places_of(root: Node, size: Vector3) -> Array:
	var has_size := func(each): return each[0].get_aabb().size.distance_to(size) < 0.001
	return drawn(root).filter(has_size).map(func(each): return each[1])


## The name of one of a body's shapes, in a city or in a world.
static func shape_name(body: Node, shape: int) -> String:
	if body.has_meta("shape_names"):
		return body.get_meta("shape_names")[shape]
	return body.get_child(shape).name


static func is_carriageway(shape: String) -> bool:
	return shape.begins_with("road_") or shape.begins_with("junction_")


## The height at which a ray from the sky lands, or null.
static func ray(world: World3D, x: float, z: float, excluded: Array[RID] = []):
	var query := PhysicsRayQueryParameters3D.create(Vector3(x, 250, z), Vector3(x, -250, z))
	query.exclude = excluded
	var hit := world.direct_space_state.intersect_ray(query)
	return hit.position.y if hit else null
