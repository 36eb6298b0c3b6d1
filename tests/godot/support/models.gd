## Makes scenes for the finalizer's tests.

static func group(children := [], root: Node = null) -> Node:
	root = root if root else Node3D.new()
	for child in children:
		root.add_child(child)
	return root


static func material(title := "") -> Material:
	var made := StandardMaterial3D.new()
	made.resource_name = title
	return made


## A mesh node with a surface for each material, which may be null.
static func mesh(title: String, materials: Array) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	var surfaces := ArrayMesh.new()
	for index in materials.size():
		surfaces.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, QuadMesh.new().get_mesh_arrays())
		surfaces.surface_set_material(index, materials[index])
	instance.name = title
	instance.mesh = surfaces
	return instance


## A player with one clip, which lifts `target` by 2 m in a second.
static func player(target := "Body", clip_name := "rise") -> AnimationPlayer:
	var clip := Animation.new()
	clip.track_set_path(clip.add_track(Animation.TYPE_POSITION_3D), target)
	clip.position_track_insert_key(0, 0, Vector3.ZERO)
	clip.position_track_insert_key(0, 1, Vector3.UP * 2)
	var library := AnimationLibrary.new()
	library.add_animation(clip_name, clip)
	var made := AnimationPlayer.new()
	made.add_animation_library("", library)
	return made


static func wolf() -> Node:
	return group([mesh("Body", [null]), player()])


## A box called Walls, whose middle is at `centre`.
static func block(size: Vector3, centre := Vector3.ZERO) -> Node3D:
	var walls := MeshInstance3D.new()
	walls.name = "Walls"
	walls.mesh = BoxMesh.new()
	walls.mesh.size = size
	walls.position = centre
	return group([walls])


## Writes a tree as glTF and frees it.
static func write(model: Node, path: String):
	# In the editor, a node with no owner is left out.
	for node in model.find_children("*", "", true, false):
		node.owner = model
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(model, state)
	document.write_to_filesystem(state, path)
	model.free()


## Packs a tree and frees it.
static func packed(root: Node) -> PackedScene:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


static func chain(depth: int, leaf: Node) -> Node:
	for level in depth:
		leaf = group([leaf])
	return leaf


static func live_counts() -> Array:
	return [Performance.OBJECT_COUNT, Performance.OBJECT_ORPHAN_NODE_COUNT].map(
		Performance.get_monitor
	)
