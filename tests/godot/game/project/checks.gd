extends "res://support/suite.gd"
## Plays the exported game, whose main.gd is the script in docs/godot.md, and quits.

const Parts := preload("res://support/parts.gd")


func _ready():
	check(OS.has_feature("template_release"), "this is no exported game")
	await ticks(30)
	await walk_in_town(get_tree().current_scene)
	await enter_arena(get_tree().current_scene)
	get_tree().change_scene_to_file("res://levels/files.tscn")
	await get_tree().scene_changed
	await read_files(get_tree().current_scene)
	use_kit(get_tree().current_scene.get_node("Dressed"))
	lack_what_is_not_wanted()
	for failure in failures:
		print("FAILED ", failure)
	print("%d checks, %d failed" % [checks, failures.size()])
	get_tree().quit(1 if failures else 0)


func walk_in_town(main: Node3D):
	var player: CharacterBody3D = main.player
	var walkers: Array = main.ways.keys()
	same(walkers.size(), 10)
	var starts := walkers.map(func(walker): return walker.position)
	check(player.is_on_floor(), "the player stands")
	Input.action_press("ui_up")
	await ticks(60)
	Input.action_release("ui_up")
	near(player.position.distance_to(main.town.spawn_transform().origin), 5, 0.5)
	for index in walkers.size():
		var at: Vector3 = walkers[index].position
		check(at.distance_to(starts[index]) > 0.5, "a walker moves")
		var down := PhysicsRayQueryParameters3D.create(at + Vector3.UP, at + Vector3.DOWN)
		near(player.get_world_3d().direct_space_state.intersect_ray(down).position.y, at.y, 0.02)
		var animation: AnimationPlayer = Parts.of_type(walkers[index], "AnimationPlayer")[0]
		check(animation.is_playing(), "a walker is animated")
	await see("the town")


func enter_arena(main: Node3D):
	var key := InputEventAction.new()
	key.action = "ui_accept"
	key.pressed = true
	Input.parse_input_event(key)
	await ticks(3)
	await arrival(main.arena)
	await ticks(30)
	check(main.player.is_on_floor(), "the player stands in the arena")
	near(main.player.position.distance_to(main.arena.spawn_transform().origin), 0, 0.3)
	near(main.player.position.x, 400, 35)
	main.town.hide()
	await see("the arena")


func read_files(level: Node3D):
	for title in ["FromRecipeFile", "FromRecipeText", "FromPicture", "FromInstance", "Room"]:
		check(level.get_node(title).build(), title)
	check(level.get_node("World").load_now(), "World")
	await arrival(level.get_node("Folder"))
	await ticks(2)

	var ground: SceneGround = level.get_node("SceneGround")
	# A cube has taken the place of the cone.
	near(ground.ground_y(-500 + 11.5, 11.5), 24)
	near(level.get_node("FromRecipeText").height_at(-500, 500), 7)
	near(level.get_node("FromPicture").height_at(500 + 128, 0), 3.2, 0.3)
	near(level.get_node("FromInstance").height_at(501, 501), 7, 0.3)
	near(level.get_node("World").height_at(1, 1), 7, 0.3)
	near(ground.ground_y_below(Vector3(-900, 1, -900)), 0)
	check("MIT" in FileAccess.get_file_as_string("res://groundwork-licences.txt"), "the licences")
	var options := {"cell_size": 1, "height_range": Vector2(0, 85)}
	ground.load_heightfield("isle", "res://levels/isle.png", Vector3(0, 0, 900), options)
	near(ground.ground_y(10, 910), 10)
	check(load("res://art".path_join("grass.png")) is Texture2D, "the imported form is there too")


func use_kit(city: GroundworkCity):
	check(city.build() and city.lots().size() > 10, "Dressed")
	same(Parts.places_of(city, Vector3(0.8, 0.6, 0.7)).size(), city.lots().size())
	var kit := GroundworkKit.new()
	kit.add_buildings = "res://art/houses"
	same(kit.buildings.map(func(entry): return entry.scene), [city.kit.buildings[0].scene])


func lack_what_is_not_wanted():
	for file in ["levels/unused.r32", "levels/unused.zip", "art/unused.png", "walker.glb"]:
		check(not FileAccess.file_exists(file), file + " was exported")
	check(not FileAccess.file_exists("res://levels/sequel.zip"), "the preset excludes the sequel")
	var report := SceneBundle.validate("levels/unused.zip")
	check("filter for non-resource files" in str(report.issues), str(report))


func arrival(bundle: SceneBundle):
	while bundle.is_loading():
		await ticks(1)
	check(bundle.model() != null, "no model: " + bundle.last_error())


## With a renderer, the floor must cover the magenta background.
func see(what: String):
	if DisplayServer.get_name() == "headless":
		return
	await RenderingServer.frame_post_draw
	var view := get_viewport().get_texture().get_image()
	check(
		view.get_pixel(view.get_width() / 2, view.get_height() - 2).g > 0.1, what + " is not drawn"
	)
