extends SceneTree
## Writes the game's binary files, before the project is imported.

const Models := preload("../support/models.gd")

const SAMPLES := 65
## A scene names hills.png by this id, as the inspector would.
const HILLS_IMPORT := '[remap]\nimporter="texture"\nuid="uid://c3k1a5hil0s7x"\n'


func _initialize():
	var slope := Image.create_empty(SAMPLES, SAMPLES, false, Image.FORMAT_L8)
	for x in SAMPLES:
		slope.fill_rect(Rect2i(x, 0, 1, SAMPLES), Color8(x * 3, x * 3, x * 3))
	for file in ["levels/hills.png", "levels/isle.png"]:
		slope.save_png(file)
	write("levels/hills.png.import", HILLS_IMPORT.to_utf8_buffer())

	var plateau := PackedFloat32Array()
	plateau.resize(SAMPLES * SAMPLES)
	plateau.fill(7)
	for file in ["plateau", "other_plateau", "recipe_plateau", "unused"]:
		write("levels/%s.r32" % file, plateau.to_byte_array())

	var green := Image.create_empty(4, 4, false, Image.FORMAT_RGB8)
	green.fill(Color.GREEN)
	for file in ["art/grass.png", "art/unused.png"]:
		green.save_png(file)

	Models.write(Models.wolf(), "res://walker.glb")
	Models.write(Models.block(Vector3.ONE), "res://art/hut.gltf")
	DirAccess.make_dir_absolute("res://art/houses")
	Models.write(Models.block(Vector3(0.8, 0.6, 0.7)), "res://art/houses/cottage.glb")
	quit()


func write(path: String, bytes: PackedByteArray):
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
