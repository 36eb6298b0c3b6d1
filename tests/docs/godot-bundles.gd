extends "../support/world_suite.gd"


func start_with_a_player():
	start([])
	player = Node3D.new()
	add_child(player)


func test_a_bundle():
	start_with_a_player()
	var site := await built_site()
	var bundle := SceneBundle.new()
	add_child(bundle)
	# example: site.write_bundle
	while bundle.is_loading():
		await frame()
	same(bundle.manifest().get("label"), "Walled town")
	check(player.global_transform.is_equal_approx(site.spawn_transform()))
	DirAccess.remove_absolute("user://town.zip")
