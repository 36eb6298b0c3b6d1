extends "../support/suite.gd"

const Models := preload("../support/models.gd")

var finalizer := AnimatedSceneFinalizer.new()


func rejected(result, reason: String):
	check(not result, str(result))
	same(finalizer.last_rejection().get("reason"), reason)


func overrides(mesh: MeshInstance3D) -> Array:
	return range(mesh.mesh.get_surface_count()).map(mesh.get_surface_override_material)


func test_an_accepted_scene_is_the_very_candidate_and_still_plays():
	var candidate := finalizer.instantiate_candidate(Models.packed(Models.wolf()))
	finalizer.strict = true
	same(finalizer.finalize_candidate(candidate), {"root": candidate, "player_count": 1})
	same(finalizer.last_rejection(), {})
	add_child(candidate)
	var player := finalizer.animation_players_in_subtree(candidate)[0]
	player.play("rise")
	player.seek(0.5, true)
	near(candidate.get_node("Body").position.y, 1)


func test_a_model_read_from_a_glb_at_run_time_is_accepted():
	var document := GLTFDocument.new()
	var written := GLTFState.new()
	var original := Models.packed(Models.wolf()).instantiate()
	document.append_from_scene(original, written)
	var read := GLTFState.new()
	document.append_from_buffer(document.generate_buffer(written), "", read)
	original.free()
	finalizer.strict = true
	var result := finalizer.finalize_candidate(document.generate_scene(read))
	same(result.player_count, 1)
	result.root.free()


func test_bad_resources_and_flat_roots_give_null():
	var flat := Models.packed(Models.group([Models.player()], Node2D.new()))
	var before := Models.live_counts()
	for bad in [null, Resource.new(), PackedScene.new(), "res://wolf.glb"]:
		rejected(finalizer.instantiate_candidate(bad), "not_a_scene")
		rejected(finalizer.finalize_scene(bad), "not_a_scene")
	rejected(finalizer.instantiate_candidate(flat), "root_not_spatial")
	rejected(finalizer.finalize_candidate(flat.instantiate()), "root_not_spatial")
	same(Models.live_counts()[1], before[1])


func test_null_freed_static_and_attached_candidates():
	var rock := Models.mesh("Rock", [null])
	rejected(finalizer.finalize_candidate(rock), "no_player")
	check(not is_instance_valid(rock), "a rejected candidate is freed at once")
	for missing in [null, rock]:
		rejected(finalizer.finalize_candidate(missing), "no_node")
		same(finalizer.repair_materials(missing, self), [] as Array[Dictionary])
		check(finalizer.mesh_instances_in_subtree(missing).is_empty())
		check(finalizer.animation_players_in_subtree(missing).is_empty())
	var child := Node3D.new()
	add_child(child)
	rejected(finalizer.finalize_candidate(child), "attached")
	check(child.is_inside_tree() and "parent" in finalizer.last_rejection().message)


func test_the_strict_check_wants_a_clip_with_a_target():
	var cases := [
		[AnimationPlayer.new(), "no_clips"],
		[Models.player("Body", "RESET"), "no_clips"],
		[Models.player("Gone"), "no_targets"],
	]
	for case in cases:
		var scene := Models.packed(Models.group([Models.mesh("Body", []), case[0]]))
		finalizer.strict = false
		finalizer.finalize_scene(scene).root.free()
		finalizer.strict = true
		rejected(finalizer.finalize_scene(scene), case[1])


func test_inventories_are_in_preorder_with_the_root():
	var meshes := ["Root", "Middle", "Deep", "Last"].map(func(title): return Models.mesh(title, []))
	add_child(
		Models.group([Models.group([Models.group([meshes[2]])], meshes[1]), meshes[3]], meshes[0])
	)
	same(Array(finalizer.mesh_instances_in_subtree(meshes[0])), meshes)


func test_materials_follow_position_with_overrides_first_and_fallbacks():
	var paints := range(4).map(func(_index): return Models.material())
	var sources := [
		Models.mesh("A", [null]),
		Models.mesh("B", [paints[0], paints[1]]),
		Models.mesh("C", [null, paints[3]]),
	]
	sources[1].set_surface_override_material(1, paints[2])
	var targets := [1, 2, 2, 3].map(
		func(count): return Models.mesh("T", [null, null, null].slice(0, count))
	)
	add_child(Models.group([Models.group(sources), Models.group(targets)]))
	var report := finalizer.repair_materials(targets[0].get_parent(), sources[0].get_parent())
	same(
		targets.map(overrides),
		[[0], [0, 2], [3, 3], [3, 3, 3]].map(func(row): return row.map(paints.get))
	)
	same(
		report.slice(0, 4).map(func(line): return line.matched_by),
		["first_of_tree", "position", "position", "first_of_mesh"]
	)
	same(
		[report[2].mesh, report[2].source_mesh, report[2].source_surface],
		[targets[1], sources[1], 1]
	)
	check(targets[1].mesh.surface_get_material(0) == null)

	var lone := Models.mesh("Lone", [paints[0]])
	add_child(lone)
	same(finalizer.repair_materials(lone, sources[0])[0].matched_by, "unmatched")
	check(overrides(lone)[0] == null)


func test_names_survive_a_reordered_export():
	var paints := ["skin", "cloth", ""].map(Models.material)
	var source := Models.group(
		[Models.mesh("Torso", paints.slice(0, 2)), Models.mesh("Hat", [paints[2]])]
	)
	add_child(source)
	var body := Models.mesh("Body", ["cloth", "skin"].map(Models.material))
	var scene := Models.packed(Models.group([Models.mesh("Hat", [null]), body, Models.player()]))
	finalizer.match_by_name = true
	var result := finalizer.finalize_scene(scene, source)
	add_child(result.root)
	same(
		finalizer.mesh_instances_in_subtree(result.root).map(overrides),
		[[paints[2]], [paints[1], paints[0]]]
	)
	same(
		result.materials.map(func(line): return line.matched_by),
		["mesh_name", "material_name", "material_name"]
	)


func test_a_tree_10000_deep_is_walked_and_freed():
	var before := Models.live_counts()
	var player := AnimationPlayer.new()
	var deep := Models.chain(10000, player)
	same(finalizer.finalize_candidate(deep).player_count, 1)
	player.free()
	rejected(finalizer.finalize_candidate(deep), "no_player")
	same(Models.live_counts(), before)


func test_10000_accept_and_reject_cycles_leak_nothing():
	var source := Models.mesh("Body", [Models.material()])
	add_child(source)
	var animated := Models.packed(Models.wolf())
	var refused := [Models.packed(Models.mesh("Rock", [null])), Models.packed(Node2D.new())]
	var before := Models.live_counts()
	for cycle in 10000:
		finalizer.finalize_scene(animated, source).root.free()
		finalizer.finalize_candidate(finalizer.instantiate_candidate(refused[cycle % 2]))
	same(Models.live_counts(), before)
