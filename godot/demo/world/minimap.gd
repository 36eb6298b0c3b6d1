extends ColorRect
## The streets, buildings and cars round a point, with north at the top.

const Traffic := preload("../traffic/traffic.gd")

const PIXELS_IN_A_METRE := 0.55
const STREET := Color("c9cdd4")
const BUILDING := Color("6b7686")
const CAR := Color("f3a712")
const PLAYER := Color("e4572e")

@export var world: GroundworkWorld
@export var traffic: Traffic

## In metres. Each tile is a child of it, and is drawn only once.
var _land := Node2D.new()
var _cars := Node2D.new()
var _tiles: Dictionary[Vector2i, Node2D] = {}


func _ready() -> void:
	clip_contents = true
	add_child(_land)
	_land.add_child(_cars)
	_land.scale = Vector2.ONE * PIXELS_IN_A_METRE
	_cars.z_index = 1
	_cars.draw.connect(_draw_cars)
	world.tile_ready.connect(_add_tile)
	world.tile_gone.connect(_remove_tile)
	world.origin_shifted.connect(_follow_origin)


func _process(_delta: float) -> void:
	_land.position = size / 2 - _flat(traffic.centre) * PIXELS_IN_A_METRE
	_cars.queue_redraw()


func tile_count() -> int:
	return _tiles.size()


func _add_tile(coordinates: Vector2i, _node: Node3D, is_solid: bool) -> void:
	_remove_tile(coordinates)
	var plan := world.tile_plan(coordinates)
	if is_solid and plan:
		var tile := Node2D.new()
		tile.draw.connect(_draw_tile.bind(tile, plan))
		_land.add_child(tile)
		_tiles[coordinates] = tile


func _remove_tile(coordinates: Vector2i) -> void:
	if coordinates in _tiles:
		_tiles[coordinates].free()
		_tiles.erase(coordinates)


func _follow_origin(offset: Vector3) -> void:
	for tile: Node2D in _tiles.values():
		tile.position += _flat(offset)


func _draw_tile(tile: Node2D, plan: GroundworkPlan) -> void:
	for street: Dictionary in plan.streets():
		tile.draw_polyline(Array(street.points).map(_flat), STREET, street.width)
	for lot: Dictionary in plan.lots():
		tile.draw_primitive(Array(lot.footprint).map(_flat), [BUILDING], [])


func _draw_cars() -> void:
	for car: int in traffic.speeds.size():
		if traffic.heading_of(car) != Vector3.ZERO:
			_cars.draw_rect(Rect2(_flat(traffic.position_of(car)), Vector2.ZERO).grow(3), CAR)
	_cars.draw_circle(_flat(traffic.centre), 8, PLAYER)


func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
