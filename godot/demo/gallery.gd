extends SceneTree
## Saves the manual's pictures. After -- come the folder, and then any of the site templates,
## the postcards' titles, "city-above" and "world" to keep to.

const CityDemo := preload("city/city_demo.gd")
const Postcards := preload("postcards.gd")
const Stage := preload("sites/stage.gd")
const WorldDemo := preload("world/world_demo.gd")

const SITE_PICTURE := Vector2i(800, 450)
const POSTCARD := Vector2i(960, 540)
const BEARING := 0.45

var _folder := OS.get_cmdline_user_args()[0]


func _initialize() -> void:
	var names := OS.get_cmdline_user_args().slice(1)
	if names.is_empty():
		names = Stage.TEMPLATES + Postcards.TITLES + ["city-above", "world"]
	await process_frame
	for title: String in names:
		(root.get_node("Menu") as CanvasLayer).visible = title == "world"
		var is_saved: bool
		match title:
			"city-above":
				is_saved = await _city(title)
			_ when title in Postcards.TITLES:
				is_saved = await _postcard(title)
			"world":
				is_saved = await _world()
			_:
				is_saved = await _site(title)
		if not is_saved:
			quit(1)
			return
		unload_current_scene()
	quit()


func _site(template: String) -> bool:
	var stage: Stage = _open("res://sites/stage.tscn")
	stage.site.template = template
	if not stage.site.build():
		return false
	stage.view_from(BEARING)
	return await _save("site-" + template, SITE_PICTURE)


func _city(title: String) -> bool:
	var demo: CityDemo = _open("res://city/city_demo.tscn")
	demo.readout.hide()
	if not demo.city.build():
		return false
	await _wait_unseen(120)
	return await _save(title, root.size)


func _postcard(title: String) -> bool:
	var postcards := Postcards.new()
	root.add_child(postcards)
	current_scene = postcards
	return postcards.show_view(title) and await _save(title, POSTCARD)


func _world() -> bool:
	var demo: WorldDemo = _open("res://world/world_demo.tscn")
	if not demo.world.load_now():
		return false
	demo.chase.is_high = true
	await _wait_unseen(1200)
	return demo.world.load_now() and await _save("world", root.size)


func _open(scene: String) -> Node:
	var opened := (load(scene) as PackedScene).instantiate()
	root.add_child(opened)
	current_scene = opened
	return opened


## Drawing in software is slow, so frames that nobody sees are not drawn.
func _wait_unseen(ticks: int) -> void:
	RenderingServer.render_loop_enabled = false
	for tick: int in ticks:
		await physics_frame
	RenderingServer.render_loop_enabled = true


func _save(title: String, size: Vector2i) -> bool:
	for frame: int in 3:
		await RenderingServer.frame_post_draw
	var picture := root.get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	picture.resize(size.x, size.y, Image.INTERPOLATE_LANCZOS)
	var path := _folder.path_join(title + ".png")
	print("Writing ", path)
	return picture.save_png(path) == OK
