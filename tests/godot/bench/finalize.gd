extends SceneTree
## 10,000 inventories of a player eight levels deep, beside the same walk in GDScript.

const Models := preload("../support/models.gd")
const RUNS := 10000


func _initialize():
	var model := Models.chain(8, AnimationPlayer.new())
	var native := best(walk_natively.bind(model))
	var scripted := best(walk_in_script.bind(model))
	var figures := [native, scripted, scripted / native]
	print("10,000 player inventories: %.1f ms; in GDScript %.1f ms; %.1f times as fast" % figures)
	model.free()
	quit()


func walk_natively(model: Node):
	var finalizer := AnimatedSceneFinalizer.new()
	for run in RUNS:
		finalizer.animation_players_in_subtree(model)


func walk_in_script(model: Node):
	for run in RUNS:
		players_in(model)


func players_in(model: Node) -> Array[AnimationPlayer]:
	var found: Array[AnimationPlayer] = []
	var pending: Array[Node] = [model]
	while not pending.is_empty():
		var node: Node = pending.pop_back()
		if node is AnimationPlayer:
			found.append(node)
		for index in range(node.get_child_count() - 1, -1, -1):
			pending.append(node.get_child(index))
	return found


func best(inventories: Callable) -> float:
	var least := INF
	for attempt in 9:
		var start := Time.get_ticks_usec()
		inventories.call()
		least = minf(least, Time.get_ticks_usec() - start)
	return least / 1000
