extends SceneTree
## 10,000 inventories of a player eight levels deep, beside the same walk in GDScript.

const Models := preload("../support/models.gd")
const RUNS := 10000


func _initialize():
	var model := Models.chain(8, AnimationPlayer.new())
	var finalizer := AnimatedSceneFinalizer.new()
	var native := best(finalizer.animation_players_in_subtree.bind(model))
	var scripted := best(players_in.bind(model))
	var figures := [native, scripted, scripted / native]
	print("10,000 player inventories: %.1f ms; in GDScript %.1f ms; %.1f times as fast" % figures)
	model.free()
	quit()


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


func best(inventory: Callable) -> float:
	var least := INF
	for attempt in 9:
		var start := Time.get_ticks_usec()
		for run in RUNS:
			inventory.call()
		least = minf(least, Time.get_ticks_usec() - start)
	return least / 1000
