extends "../support/site_suite.gd"
## Recipes with their own props, textures and meshes.


func block(id: String, x: float, size := [4, 4, 4], more := {}) -> Dictionary:
	return {"one": {"id": id, "form": "box", "at": [x, 0], "y": 10, "size": size}.merged(more)}


func site_of(additions: Dictionary) -> GroundworkSite:
	var recipe := {"version": 1, "landform": "plains", "foreground": "none", "size": 70}
	var text := JSON.stringify(recipe.merged(additions))
	return await built_site({"recipe_file": write("detail/site.json", text.to_utf8_buffer())})


func shape_of(site: GroundworkSite, id: String) -> Shape3D:
	return site.generated().get_node("Colliders").find_child(id, true, false).shape


## A ridge 2 m wide, high and deep, whose top runs along z.
func write_wedge(path: String, scale: Vector3):
	var scene := Node3D.new()
	var wedge := MeshInstance3D.new()
	wedge.mesh = PrismMesh.new()
	wedge.mesh.size = Vector3(2, 2, 2)
	wedge.scale = scale
	scene.add_child(wedge)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(scene, state)
	write(path, document.generate_buffer(state))
	scene.free()


func test_problems_come_as_data():
	var site := await site_of({"props": [block("a", 10), block("b", 11)]})
	var found := site.problems().filter(func(problem): return problem.code == "overlap")
	same(found.map(func(problem): return problem.props), [PackedStringArray(["a", "b"])])
	check(found.all(func(problem): return problem.message != ""))


func test_equal_props_share_a_shape_and_uneven_ones_are_right():
	var long := block("c", 20, [12, 1, 2], {"yaw": PI / 2})
	var site := await site_of({"props": [block("a", -10), block("b", 10), long]})
	same(shape_of(site, "a"), shape_of(site, "b"))
	near(ray(20.9, 5.9), 11, 0.001)
	check(ray(21.1, 0) < 9 and ray(20, 6.1) < 9)


func test_each_texture_format_reaches_its_material():
	var image := Image.create_empty(16, 8, false, Image.FORMAT_RGB8)
	image.fill(Color(0.8, 0.4, 0.2))
	var files := {
		"a.png": image.save_png_to_buffer(),
		"a.jpg": image.save_jpg_to_buffer(0.95),
		"a.webp": image.save_webp_to_buffer(),
	}
	for file in files:
		write("detail/art/" + file, files[file])
		var site := await site_of(
			{
				"props": [block("a", 10, [4, 4, 4], {"material": "brick"})],
				"materials": {"brick": {"texture": "art/" + file, "colour": [0.5, 0.5, 0.5]}},
			}
		)
		var mesh: Mesh = site.generated().get_node("Meshes/a").mesh
		var material: StandardMaterial3D = mesh.surface_get_material(0)
		var picture := material.albedo_texture.get_image()
		check(picture.has_mipmaps() and mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV] != null)
		near(picture.get_pixel(3, 3).g, 0.4, 0.02)
		near(material.albedo_color.srgb_to_linear().r, 0.5)
		site.free()


func test_vertex_colours_are_srgb_as_every_renderer_can_take_them():
	var site := await site_of({})
	var mesh: Mesh = site.generated().get_node("Meshes/terrain_0_0").mesh
	var material: StandardMaterial3D = mesh.surface_get_material(0)
	check(material.vertex_color_use_as_albedo and material.vertex_color_is_srgb)
	var state := GLTFState.new()
	GLTFDocument.new().append_from_buffer(site.to_glb(), "", state)
	var linear: Color = state.meshes[0].mesh.get_surface_arrays(0)[Mesh.ARRAY_COLOR][0]
	near(mesh.surface_get_arrays(0)[Mesh.ARRAY_COLOR][0].srgb_to_linear().g, linear.g)


func test_a_swapped_mesh_collides_by_its_triangles_at_any_scale():
	for scale in [Vector3.ONE, Vector3(0.5, 1, 1), Vector3(-1, 1, 1)]:
		write_wedge("detail/wedge.glb", scale)
		var site := await site_of(
			{
				"props":
				[block("w-a", -10), block("w-b", 10, [8, 8, 8]), block("w-c", 0, [3.9, 3.9, 3.9])],
				"meshes": [{"id": "w-*", "file": "wedge.glb"}],
			}
		)
		check(shape_of(site, "w-a") is ConcavePolygonShape3D)
		if scale == Vector3.ONE:
			same(shape_of(site, "w-a"), shape_of(site, "w-c"))
		near(ray(-10 + scale.x, 0.3), 12, 0.001)
		near(ray(10 + scale.x, 0.3), 16, 0.001)
		site.free()
