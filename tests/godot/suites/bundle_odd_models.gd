extends "../support/bundle_suite.gd"
## What the validator accepts loads with no complaint, and is solid where it is drawn.

## For a level square, 4 m above the room's floor. Each has the height of the ground at (1, 2).
const POSES := [
	[{"scale": [1, 0, 1]}, 6.0],
	[{"scale": [0, 0, 0]}, FLOOR_Y],
	[{"scale": [0, 1, 1]}, FLOOR_Y],
	[{"scale": [-1, 1, 1]}, 6.0],
	[{"scale": [-2, -2, -2]}, 6.0],
	[{"scale": [1e-7, 1e-7, 1e-7]}, FLOOR_Y],
	[{"scale": [300, 1e-9, 0.5]}, 6.0],
	[{"rotation": [0, 0, 0, 0]}, 6.0],
	[{"rotation": [0, 3, 0, 4]}, 6.0],
	[{"matrix": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}, 6.0],
	[{"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0.7, 0, 1, 0, 0, 0, 0, 1]}, 6.0],
	[{"matrix": [1, 0.5, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}, 6.5],
	[{"matrix": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]}, FLOOR_Y],
]


## The room with that square. Node 1 lifts it, node 2 has the pose, and node 3 the mesh.
func with_square(pose := {}) -> Dictionary:
	var files := room()
	var model: Dictionary = files["room.gltf"]
	model.scenes[0].nodes.append(1)
	model.nodes.append({"translation": [0, 6, 0], "children": [2]})
	model.nodes.append(pose.merged({"children": [3]}))
	model.nodes.append({"name": "Square", "mesh": 1})
	model.meshes.append(model.meshes[0].duplicate(true))
	return files


func add_floats(files: Dictionary, type: String, count: int, numbers: Array) -> int:
	var model: Dictionary = files["room.gltf"]
	var start: int = files["room.bin"].size()
	files["room.bin"] += PackedFloat32Array(numbers).to_byte_array()
	model.buffers[0].byteLength = files["room.bin"].size()
	var accessor := {"componentType": 5126, "type": type, "count": count}
	model.accessors.append(accessor.merged({"bufferView": model.bufferViews.size()}))
	model.bufferViews.append({"buffer": 0, "byteOffset": start, "byteLength": 4 * numbers.size()})
	return model.accessors.size() - 1


## Takes a node from one value to another in a second.
func animate(files: Dictionary, node: int, path: String, values: Array):
	var output := add_floats(files, "VEC4" if path == "rotation" else "VEC3", 2, values)
	var channel := {"sampler": 0, "target": {"node": node, "path": path}}
	var sampler := {"input": 2, "output": output}
	files["room.gltf"].animations = [{"name": "move", "samplers": [sampler], "channels": [channel]}]


func has_ground(files: Dictionary, expected: float, what):
	var bundle := await loaded(save(files))
	for player in bundle.animation_players():
		player.speed_scale = 4
		player.play("move")
		await player.animation_finished
	await ticks(3)
	var found = ray(1, 2)
	check(found != null and absf(found - expected) < 0.01, "%s gives %s" % [what, found])
	var complaints: Array = engine_log.take()
	check(complaints.is_empty(), "%s: %s" % [what, complaints])
	bundle.free()


func test_any_transform_at_rest():
	for pose in POSES:
		await has_ground(with_square(pose[0]), pose[1], pose)


func test_any_transform_over_a_mesh_that_turns():
	for pose in POSES:
		var files := with_square(pose[0])
		animate(files, 3, "rotation", [0, 0, 0, 1, 0, 0.6, 0, 0.8])
		await has_ground(files, pose[1], pose)


func test_any_scale_as_the_start_or_the_end_of_an_animation():
	for pose in POSES.filter(func(each): return "scale" in each[0]):
		var files := with_square()
		animate(files, 2, "scale", [1, 1, 1] + pose[0].scale)
		await has_ground(files, pose[1], pose)
		files = with_square(pose[0])
		animate(files, 2, "scale", pose[0].scale + [1, 1, 1])
		await has_ground(files, 6, pose)


func test_any_primitive_at_rest_or_moving():
	var corners := [-9, 0, -9, -9, 0, 9, 9, 0, 9, 9, 0, -9]
	var strip := [-9, 0, -9, -9, 0, 9, 9, 0, -9, 9, 0, 9]
	# The mode, the positions, and the height of the ground.
	var cases := [
		[0, corners, FLOOR_Y],
		[1, corners.slice(0, 9), FLOOR_Y],
		[2, corners, FLOOR_Y],
		[3, corners, FLOOR_Y],
		[4, corners, 6],
		[4, corners.slice(0, 6), FLOOR_Y],
		[4, [1, 0, 2, 1, 0, 2, 1, 0, 2], FLOOR_Y],
		[4, [0, 0, 0, 1, 0, 1, 2, 0, 2], FLOOR_Y],
		[5, strip, 6],
		[6, corners, 6],
	]
	for case in cases:
		for moves in [false, true]:
			var files := with_square()
			var positions := add_floats(files, "VEC3", case[1].size() / 3, case[1])
			var primitive := {"mode": case[0], "attributes": {"POSITION": positions}}
			files["room.gltf"].meshes[1].primitives = [primitive]
			if moves:
				animate(files, 2, "translation", [0, -1, 0, 0, 0, 0])
			await has_ground(files, case[2], [case, moves])


func test_what_has_no_effect_or_only_changes_the_look():
	var looks := ["KHR_materials_transmission", "KHR_materials_variants", "KHR_mesh_quantization"]
	var cases := [
		{"extensionsUsed": looks, "extensionsRequired": looks},
		{"textures": [{}], "materials": [{"emissiveTexture": {"index": 0}}]},
		{"animations": [{"samplers": [], "channels": []}]},
		{"skins": [{"joints": []}]},
		{"scenes": [{"nodes": [0, 1, 1, 2, 3]}, {}]},
	]
	for case in cases:
		var files := with_square()
		files["room.gltf"].merge(case, true)
		await has_ground(files, 6, case)


func test_a_camera_or_light_that_lacks_numbers_or_has_wild_ones():
	for numbers in [{}, {"yfov": 0, "ymag": -1, "znear": 0, "zfar": 0, "innerConeAngle": 4}]:
		for kind in ["perspective", "orthographic"]:
			var files := with_square({"camera": 0})
			var model: Dictionary = files["room.gltf"]
			model.cameras = [{"type": kind, kind: numbers}]
			model.nodes[1].extensions = {"KHR_lights_punctual": {"light": 0}}
			var lights := {"lights": [{"type": "spot", "spot": numbers}]}
			model.extensions = {"KHR_lights_punctual": lights}
			await has_ground(files, 6, model.cameras)


func test_a_morph_whose_mesh_lacks_an_attribute_or_is_in_no_scene():
	for lacking in ["NORMAL", "TEXCOORD_0", "a scene"]:
		var files := with_square()
		var model: Dictionary = files["room.gltf"]
		model.meshes[1].primitives[0].targets = [{"POSITION": 4, "NORMAL": 4}]
		model.meshes[1].primitives[0].attributes.erase(lacking)
		animate(files, 1, "translation", [0, 6, 0, 0, 6, 0])
		model.animations[0].samplers.append({"input": 2, "output": 2})
		model.animations[0].channels.append(
			{"sampler": 1, "target": {"node": 3, "path": "weights"}}
		)
		if lacking == "a scene":
			model.scenes[0].nodes = [0]
		await has_ground(files, FLOOR_Y if lacking == "a scene" else 6.0, lacking)


func test_a_mesh_that_grows_in_one_step_is_solid_out_to_its_new_rim():
	var files := with_square()
	animate(files, 2, "scale", [1, 1, 1, 1, 1, 1])
	var bundle := await loaded(save(files))
	bundle.model().find_child("Square").scale *= 1.9
	await ticks(3)
	near(ray(18, 2), 6)


func test_a_short_ray_meets_a_small_mesh_that_is_scaled_up():
	var files := with_square({"scale": [500, 500, 500]})
	var positions := add_floats(files, "VEC3", 3, [0, 0, 0, 0, 0, 0.01, 0.01, 0, 0])
	files["room.gltf"].meshes[1].primitives = [{"attributes": {"POSITION": positions}}]
	await loaded(save(files))
	var query := PhysicsRayQueryParameters3D.create(Vector3(1, 6.1, 2), Vector3(1, 5.9, 2))
	check(not get_world_3d().direct_space_state.intersect_ray(query).is_empty())


func test_each_gpu_instance_is_drawn_and_solid():
	var files := with_square()
	var places := add_floats(files, "VEC3", 3, [40, 0, 0, 0, 3, 0, -40, 0, 0])
	var instances := {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}
	files["room.gltf"].nodes[3].extensions = instances
	var bundle := await loaded(save(files))
	same([ray(41, 2), ray(1, 2), ray(-39, 2)].map(roundf), [6.0, 9.0, 6.0])
	same(Parts.of_type(bundle, "MeshInstance3D").size(), 4)
