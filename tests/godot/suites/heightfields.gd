extends "../support/site_suite.gd"

## Three columns that rise by 1 m, and two rows that rise by 10 m.
var ramp := PackedFloat32Array([0, 1, 2, 10, 11, 12])


func test_heights_are_ground_until_removed_and_colliders_above_win():
	start([Build.box(Vector3(5, 40, 5), Vector3(2, 1, 2)), Build.floor_at(-9)])
	await warm()
	check(ground.set_heightfield("ramp", ramp, 3, 10, Vector3(-10, 2, 0)))
	near(ground.ground_y(-5, 5), 7.5)
	near(ground.ground_y(5, 5), 40)
	near(ground.ground_y(-5, -5), -9)
	same(ground.ground_at(-5, 5).collider, null)
	await warm()
	ground.set_heightfield("ramp", ramp, 3, 10, Vector3(-10, 0, 0))
	near(ground.ground_y(-5, 5), 5.5)
	await warm()
	same([ground.remove_heightfield("ramp"), ground.remove_heightfield("ramp")], [true, false])
	near(ground.ground_y(-5, 5), -9)


func test_names_are_kept_apart_and_outlast_the_tree():
	start([])
	ground.set_heightfield("west", ramp, 3, 1, Vector3(-10, 0, 0))
	ground.set_heightfield("east", ramp, 3, 1, Vector3(10, 0, 0))
	ground.remove_heightfield("west")
	remove_child(ground)
	add_child(ground)
	await ticks(2)
	same(ground.ground_y(-9, 0.5), null)
	near(ground.ground_y(11, 0.5), 6)


func test_a_file_is_read_with_its_options():
	start([])
	await ticks(2)
	var path := write("ramp.r32", ramp.to_byte_array())
	check(ground.load_heightfield("raw", path, Vector3.UP, {"cell_size": 10, "width": 3}))
	near(ground.ground_y(15, 5), 7.5)
	var image := Image.create_from_data(2, 2, false, Image.FORMAT_L8, [0, 255, 0, 255])
	write("ramp.png", image.save_png_to_buffer())
	var options := {"cell_size": 8, "height_range": Vector2(10, 30)}
	check(ground.load_heightfield("png", "written/ramp.png", Vector3(-20, 0, 0), options))
	near(ground.ground_y(-18, 4), 15)


func test_a_grid_in_degrees_is_read_with_its_prj_through_a_window_and_its_gaps_are_logged():
	start([])
	await ticks(2)
	var header := "ncols 5 nrows 5 xllcenter 15 yllcenter 60 cellsize 0.001 nodata_value -1 "
	var rows := "0 10 20 30 40 ".repeat(2) + "0 10 20 -1 40 " + "0 10 20 30 40 ".repeat(2)
	var path := write("degrees.asc", (header + rows).to_utf8_buffer())
	var globe := 'DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]]'
	var system := 'GEOGCS["WGS 84",%s,PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]'
	write("degrees.prj", (system % globe).to_utf8_buffer())
	var options := {"window": {"lat_lon": [60.002, 15.002], "size": Vector2(112, 224)}}
	await logs("heightmap_gaps", ground.load_heightfield.bind("a", path, Vector3.ZERO, options))
	near(ground.ground_y(1, 1), 10.2, 0.1)
	near(ground.ground_y(111, 1), 29.9, 0.2)
	same(ground.ground_y(120, 1), null)


func test_bad_input_is_named_and_changes_nothing():
	start([])
	await ticks(2)
	ground.set_heightfield("a", ramp, 3, 10)
	var path := write("ramp.r32", ramp.to_byte_array())
	write("gone.png.import", '[remap]\nimporter="texture"'.to_utf8_buffer())
	var read := ground.load_heightfield
	var cases := {
		"columns is -3": ground.set_heightfield.bind("a", ramp, -3, 1),
		"cell_size is 0": ground.set_heightfield.bind("a", ramp, 3, 0),
		"a height is NaN": ground.set_heightfield.bind("a", [0, 0, 0, NAN], 2, 1),
		"origin is inf": ground.set_heightfield.bind("a", ramp, 3, 1, Vector3(INF, 0, 0)),
		"no file res://none.png": read.bind("a", "none.png"),
		"Keep File": read.bind("a", "written/gone.png"),
		"pass width": read.bind("a", path, Vector3.ZERO, {"cell_size": 1}),
		'"cellsize"': read.bind("a", path, Vector3.ZERO, {"cellsize": 1}),
		"width is wide": read.bind("a", path, Vector3.ZERO, {"width": "wide"}),
	}
	for text in cases:
		await logs(text, func(): same(cases[text].call(), false))
	near(ground.ground_y(15, 5), 6.5)
