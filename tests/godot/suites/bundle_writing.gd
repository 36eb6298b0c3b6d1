extends "../support/bundle_suite.gd"
## Sites and cities written as bundles.


func test_a_site_written_as_a_bundle_is_strictly_valid_and_the_same_ground():
	var site := await built_site()
	var points := points_within(30, 40)
	var heights := points.map(func(point): return ray(point.x, point.y))
	var spawn := site.spawn_transform()
	var paths := [scratch("hills"), scratch("hills.zip")]
	for path in paths:
		var report := site.write_bundle(path, {"sceneId": "low-hills", "label": 'The "Hills"'})
		same([report.ok, report.issues, report.stats.fileCount], [true, [], 3])
		same(SceneBundle.validate(path, true), report)
	site.free()
	start([])
	for path in paths:
		var bundle := await loaded(path)
		same([bundle.manifest().sceneId, bundle.manifest().label], ["low-hills", 'The "Hills"'])
		var offset: Dictionary = bundle.manifest().modelOffset
		bundle.position = -Vector3(offset.x, 0, offset.z)
		await ticks(20)
		check(bundle.spawn_transform().is_equal_approx(spawn) and bundle.preview() != null)
		for index in points.size():
			near(ground.ground_y(points[index].x, points[index].y), heights[index])
		await stands_at_spawn(bundle)
		bundle.free()


func test_a_bundle_written_again_keeps_its_name_and_credits():
	var site := await built_site()
	var credit := {"title": "Well", "author": "Studio", "license": "CC0", "source": "https://a.b/"}
	check(site.write_bundle(scratch("hills"), {"sceneId": "low", "attributions": [credit]}).ok)
	check(site.write_bundle(scratch("hills")).ok)
	var bundle := await loaded(scratch("hills"))
	same([bundle.manifest().sceneId, bundle.attributions()], ["low", [credit]])


func test_a_city_written_as_a_bundle_holds_a_character():
	var city := GroundworkCity.new()
	city.size = Vector2(250, 250)
	check(city.build(), city.last_error())
	same(city.write_bundle(scratch("city.zip")).issues, [])
	city.free()
	same(SceneBundle.validate(scratch("city.zip"), true).issues, [])
	await stands_at_spawn(await loaded(scratch("city.zip")))


func test_a_bundle_that_cannot_be_written_leaves_nothing():
	var site := make_site()
	var path := scratch("hills")
	same(codes(site.write_bundle(path).issues), ["scene_bundle_not_written"])
	site.build()
	var cases := [
		[["", null, null], "scene_bundle_not_written"],
		[[path, {"sceneId": "Low Hills"}, null], "invalid_scene_bundle_scene_id"],
		[[path, "hills", null], "invalid_scene_bundle_settings"],
		[[path, null, {"max_model_bytes": 100}], "scene_asset_too_large"],
	]
	for case in cases:
		same(codes(site.callv("write_bundle", case[0]).issues), [case[1]])
	check(not DirAccess.dir_exists_absolute(path))


func test_a_stranger_s_bundle_is_not_written_over():
	var site := await built_site()
	var path := save(room(), scratch("room.zip"))
	var before := FileAccess.get_file_as_bytes(path)
	same(codes(site.write_bundle(path).issues), ["scene_bundle_not_written"])
	check(FileAccess.get_file_as_bytes(path) == before)
