extends "../support/site_suite.gd"
## A scene that a release saved opens in every later one. No scene in `released/` is ever changed.

const Members := preload("../support/members.gd")

const SAVED := "res://released/format_1.tscn"


func test_a_released_scene_opens_with_every_value_and_builds():
	var saved: PackedScene = load(SAVED)
	var state := saved.get_state()
	var scene := saved.instantiate()
	for index in state.get_node_count():
		var node := scene.get_node(state.get_node_path(index))
		same(node.get_class(), String(state.get_node_type(index)))
		for property in state.get_node_property_count(index):
			var title := state.get_node_property_name(index, property)
			if title != "format_version":
				same(
					[title, node.get(title)],
					[title, state.get_node_property_value(index, property)]
				)
	for title in ["Site", "City"]:
		var node: Node3D = scene.get_node(title)
		check(node.build() and node.height_at(40, 40) != null and node.height_at(40, 160) == null)
	scene.free()


func test_a_released_node_saves_its_format_and_warns_of_a_newer_one():
	for type in Members.classes().filter(func(type): return ClassDB.is_parent_class(type, "Node")):
		var node: Node = ClassDB.instantiate(type)
		add_child(node)
		remove_child(node)
		var packed := PackedScene.new()
		packed.pack(node)
		var state := packed.get_state()
		var last := state.get_node_property_count(0) - 1
		same(state.get_node_property_name(0, last), &"format_version")
		same(state.get_node_property_value(0, last), 1)
		await logs("a newer Groundwork", node.set.bind("format_version", 2))
		node.free()
