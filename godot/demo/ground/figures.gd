extends Node3D
## Draws the agents nearest the player as walking figures, which come through the finalizer.

const Crowd := preload("crowd.gd")

const FIGURE := "res://ground/figure.tscn"
const COUNT := 240
const TICKS_BETWEEN_CHOICES := 30

@export var crowd: Crowd
@export var player: Node3D

var _queue := AnimatedSceneQueue.new()
var _cache := AnimatedSceneCache.new()
## The figure of each chosen agent, and the spare ones for each shirt colour.
var _shown: Dictionary[int, Node3D] = {}
var _spare: Dictionary[int, Array] = {}


func _ready() -> void:
	_queue.finalizer.match_by_name = true
	_queue.finalizer.strict = true
	# The figure is grey as loaded. Each request gives it the materials of another outfit.
	for shirt: Color in Crowd.COLOURS:
		_queue.request(FIGURE, _add_outfit(shirt))


func _physics_process(_delta: float) -> void:
	for result: Dictionary in _queue.tick():
		_cache.store(str(_cache.size()), result.get("root"))
	if _queue.size() == 0 and Engine.get_physics_frames() % TICKS_BETWEEN_CHOICES == 0:
		_choose_agents()
	for agent: int in _shown:
		_shown[agent].position = crowd.places[agent]
		_shown[agent].rotation.y = atan2(-crowd.headings[agent].x, -crowd.headings[agent].y)


func shown_count() -> int:
	return _shown.size()


func _choose_agents() -> void:
	var by_distance := PackedVector2Array()
	for agent: int in crowd.places.size():
		by_distance.append(Vector2(crowd.places[agent].distance_squared_to(player.position), agent))
	by_distance.sort()
	var nearest: Dictionary[int, Node3D] = {}
	for entry: Vector2 in by_distance.slice(0, COUNT):
		var agent := int(entry.y)
		nearest[agent] = _shown[agent] if agent in _shown else _take_figure(agent)
		_shown.erase(agent)
	for agent: int in _shown:
		_shown[agent].hide()
		_spare[agent % Crowd.COLOURS.size()].append(_shown[agent])
	_shown = nearest
	crowd.drawn_elsewhere = nearest


func _take_figure(agent: int) -> Node3D:
	var outfit := agent % Crowd.COLOURS.size()
	var spares: Array = _spare.get_or_add(outfit, [])
	var figure: Node3D = spares.pop_back()
	if not figure:
		figure = _cache.prototype(str(outfit)).duplicate()
		add_child(figure)
		(figure.get_node("AnimationPlayer") as AnimationPlayer).advance(randf())
	figure.show()
	return figure


## A hidden static model that carries named materials.
func _add_outfit(shirt: Color) -> Node3D:
	var paints: Dictionary[String, Color] = {
		"Shirt": shirt, "Trousers": Color("3b3a45"), "Skin": Color("d9a47a")
	}
	var outfit := Node3D.new()
	for paint: String in paints:
		var material := StandardMaterial3D.new()
		material.resource_name = paint
		material.albedo_color = paints[paint]
		var swatch := MeshInstance3D.new()
		swatch.mesh = QuadMesh.new()
		swatch.set_surface_override_material(0, material)
		outfit.add_child(swatch)
	outfit.hide()
	add_child(outfit)
	return outfit
