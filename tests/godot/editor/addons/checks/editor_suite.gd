@tool
extends "res://support/suite.gd"
## The base of the suites that run in the editor.

const Parts := preload("res://support/parts.gd")

var scene: Node3D


func open_scene(title: String):
	var empty := Node3D.new()
	empty.name = "Level"
	var packed := PackedScene.new()
	packed.pack(empty)
	empty.free()
	ResourceSaver.save(packed, "res://%s.tscn" % title)
	EditorInterface.open_scene_from_path("res://%s.tscn" % title)
	EditorInterface.set_main_screen_editor("3D")
	await ticks(5)
	scene = EditorInterface.get_edited_scene_root()


func add(node: Node, parent: Node = scene) -> Node:
	parent.add_child(node, true)
	node.owner = scene
	return node


func choose(action: String, nodes: Array):
	await ticks(2)
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await ticks(2)
	var menu := EditorInterface.get_base_control().find_child("GroundworkMenu", true, false)
	var items: PopupMenu = menu.get_popup()
	for index in items.item_count:
		if items.get_item_text(index) == action:
			items.id_pressed.emit(items.get_item_id(index))
	await ticks(2)


func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene))


func saved_text() -> String:
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	return FileAccess.get_file_as_string(scene.scene_file_path)


func warnings_on(node: Node) -> String:
	await get_tree().create_timer(1).timeout
	for dock in Parts.of_type(EditorInterface.get_base_control(), "SceneTreeEditor"):
		if dock.is_visible_in_tree():
			var row: TreeItem = Parts.of_type(dock, "Tree")[0].get_root().get_child(
				node.get_index()
			)
			return row.get_button_tooltip_text(0, 0)
	return ""
