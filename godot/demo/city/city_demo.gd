extends Node3D
## A city round a drawn avenue, seen from above or from a car that drives through it.

const Car := preload("../car/car.gd")
const ChaseCamera := preload("../car/chase_camera.gd")
const Daylight := preload("../daylight.gd")

const KEYS := "N next seed    Tab street or sky    R new route    WASD take the wheel"
const TURN_SPEED := 0.05

var bearing := 0.45

var _lots: Array[Dictionary] = []
var _random := RandomNumberGenerator.new()

@onready var city: GroundworkCity = $City
@onready var readout: Label = $Readout
@onready var _car: Car = $Car
@onready var _chase: ChaseCamera = $Chase
@onready var _overview: Camera3D = $Overview
@onready var _daylight: Daylight = $Daylight


func _ready() -> void:
	_random.seed = 1
	_car.obeys_keys = true
	city.built.connect(_on_built)
	show_street(false)
	if DisplayServer.get_name() == "headless":
		await _report()


func _process(delta: float) -> void:
	bearing += TURN_SPEED * delta
	var away := Vector3.BACK.rotated(Vector3.UP, bearing)
	_overview.look_at_from_position(away * 640 + Vector3.UP * 400, away * 70)
	readout.text = _status_line() + "\n" + KEYS


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo:
		return
	match key.physical_keycode:
		KEY_N:
			city.seed += 1
		KEY_TAB:
			show_street(_overview.current)
		KEY_R:
			_set_out()
		KEY_W, KEY_A, KEY_S, KEY_D:
			_car.follow([])


func show_street(is_shown: bool) -> void:
	(_chase if is_shown else _overview).make_current()
	_daylight.set_reach(1400.0 if is_shown else 4000.0)


func _on_built() -> void:
	_lots = city.lots()
	_set_out()


## Drives from the avenue to a door.
func _set_out() -> void:
	if _lots.is_empty():
		return
	var door: Vector3 = _lots[_random.randi() % _lots.size()].entrance
	var route := city.street_map().driving_route(Vector3(-230, 0, 60), door)
	if route:
		_car.freeze = false
		_car.start_on(route.points)
		_chase.jump_behind()


func _status_line() -> String:
	if city.is_building():
		return "seed %d: building, %d%%" % [city.seed, 100 * city.progress()]
	var figures := [city.seed, _lots.size(), city.problems().size(), _car.distance_left()]
	return "seed %d: %d lots, %d problems, %d m to drive" % figures


## With no window to look at, lets the car drive its route, prints the results and quits.
func _report() -> void:
	var is_sound := city.build() and _car.distance_left() > 0
	print(_status_line())
	for tick: int in 60 * 300:
		if _car.distance_left() > 0:
			await get_tree().physics_frame
	print("the car %s" % ("arrived" if _car.distance_left() == 0 else "is stuck"))
	get_tree().quit(0 if is_sound and _car.distance_left() == 0 else 1)
