extends Node3D
## An endless world to drive or walk through, with traffic, people and a minimap.

const Car := preload("../car/car.gd")
const CarModel := preload("../traffic/car_model.gd")
const ChaseCamera := preload("../car/chase_camera.gd")
const Daylight := preload("../daylight.gd")
const Figures := preload("../ground/figures.gd")
const Lights := preload("../traffic/lights.gd")
const Minimap := preload("minimap.gd")
const People := preload("../traffic/people.gd")
const Player := preload("../ground/player.gd")
const Traffic := preload("../traffic/traffic.gd")
const Walkers := preload("walkers.gd")
const Watch := preload("../traffic/watch.gd")

const KEYS := "WASD drive or walk    Tab get out or in    R autopilot    C camera"
const CARS := 240
const PEOPLE := 140
## On autopilot, the player's car takes the place of this one of the traffic.
const PILOT := CARS - 1
const LEG := 600.0
const SHIFT_BEYOND := 256.0

var is_touring := true

var _people: People
var _lights: Lights
var _metres := 0.0
## The ways of the pilot's route, without the last few. On any other it needs a new one.
var _toured := PackedInt64Array()
var _bearing := Vector3.RIGHT

@onready var world: GroundworkWorld = $World
@onready var chase: ChaseCamera = $Chase
@onready var _ground: SceneGround = $SceneGround
@onready var _focus: Node3D = $Focus
@onready var _car: Car = $Car
@onready var _player: Player = $Player
@onready var _eyes: Camera3D = $Player/Camera
@onready var _traffic: Traffic = $Traffic
@onready var _walkers: Walkers = $Walkers
@onready var _figures: Figures = $Figures
@onready var _minimap: Minimap = $Minimap
@onready var _readout: Label = $Readout


func _ready() -> void:
	world.origin_shifted.connect(_follow_origin)
	($Daylight as Daylight).set_reach(world.far_radius)
	if DisplayServer.get_name() == "headless":
		await _report()


func _physics_process(delta: float) -> void:
	if not _people:
		# The nearest tiles come first, so the town is there once the far ones start.
		if world.is_solid_at(Vector3.ZERO) and world.stats().standing >= 16:
			_start()
		return
	_move_traffic(delta)
	if is_touring and Engine.get_physics_frames() % 30 == 0:
		_choose_route()
	_metres += _speed() * delta
	_car.freeze = is_touring or not world.is_solid_at(_car.position)
	var here := Vector2(_focus.position.x, _focus.position.z)
	if here.length() > SHIFT_BEYOND:
		# Colliders move only when this frame ends, so the walkers must have had their turn.
		world.set_deferred("origin", world.origin + here.round())


func _process(_delta: float) -> void:
	_readout.text = "\n".join(_status_lines() + [KEYS])


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo or not _people:
		return
	match key.physical_keycode:
		KEY_TAB:
			_set_walking(not _eyes.current)
		KEY_C:
			chase.is_high = not chase.is_high
		KEY_R:
			_set_walking(false)
			_set_touring(true)
		KEY_W, KEY_A, KEY_S, KEY_D:
			_set_touring(false)


func _start() -> void:
	_traffic.multimesh = CarModel.multimesh()
	_traffic.start(world.street_map(), CARS)
	_people = People.new(_traffic, PEOPLE)
	_lights = Lights.new(_traffic)
	add_child(_lights)
	_walkers.populate(_ground)
	_set_walking(false)
	_set_touring(true)


func _move_traffic(delta: float) -> void:
	_traffic.step(delta)
	_people.step(delta)
	_walkers.follow(_people)
	if is_touring and _traffic.heading_of(PILOT) != Vector3.ZERO:
		var facing := Basis.looking_at(_traffic.heading_of(PILOT), Vector3.UP, true)
		_car.transform = Transform3D(facing, _traffic.position_of(PILOT))
	_focus.position = _player.position if _eyes.current else _car.position
	_traffic.centre = _focus.position
	_traffic.obstacle = Vector3.INF if is_touring else _focus.position


func _set_touring(is_wanted: bool) -> void:
	if not is_touring and not is_wanted:
		return
	if not is_wanted:
		_car.freeze = false
		_car.linear_velocity = _car.basis.z * _speed()
	is_touring = is_wanted
	_traffic.multimesh.visible_instance_count = PILOT if is_wanted else CARS
	if not is_wanted:
		_traffic.put_down(PILOT, _traffic.radius)
	else:
		for distance: int in range(0, 200, 10):
			if _traffic.put_down(PILOT, distance):
				break
		_move_traffic(0)
		chase.jump_behind()


func _set_walking(is_walking: bool) -> void:
	_car.obeys_keys = not is_walking
	_player.process_mode = PROCESS_MODE_INHERIT if is_walking else PROCESS_MODE_DISABLED
	(_eyes if is_walking else chase).make_current()
	if is_walking:
		_set_touring(false)
		_ground.spawn = _car.position - _car.global_basis.x * 2.5
		_ground.spawn_yaw = _car.rotation.y + PI
		_player.start(_ground)


## Keeps to one bearing for as long as the loaded lanes lead that way.
func _choose_route() -> void:
	if _traffic.travellers.way(PILOT) in _toured:
		return
	var route := _traffic.streets.driving_route(_car.position, _car.position + _bearing * LEG)
	if route.is_empty() or _car.position.distance_to(route.points[-1]) < LEG / 3:
		_bearing = _bearing.rotated(Vector3.UP, 1)
	elif _traffic.send(PILOT, route):
		var ways: PackedInt64Array = route.ways
		_toured = ways.slice(0, -4)


func _follow_origin(offset: Vector3) -> void:
	for node: Node3D in [_focus, _player, _car, chase]:
		node.position += offset
	_traffic.centre += offset
	_lights.follow_origin(offset)
	_move_traffic(0)


func _speed() -> float:
	return _traffic.speeds[PILOT] if is_touring and _people else _car.speed()


func _status_lines() -> Array[String]:
	var stats := world.stats()
	var coming: int = stats.waiting + stats.assembling
	var tiles := [stats.standing, coming, stats.bytes / 1e6, stats.frame_msec]
	return [
		"%d tiles, %d coming, %d MB: %.2f ms a frame" % tiles,
		"%d people on the ground: %.2f ms a frame" % [_walkers.places.size(), _walkers.cost_msec],
		"%.1f km driven, %d km/h" % [_metres / 1000, absf(_speed()) * 3.6],
	]


## With no window to look at, tours until the origin shifts, or for any minutes given after --. Then
## it walks, prints the results and quits.
func _report() -> void:
	var arguments := OS.get_cmdline_user_args()
	var least_seconds := 60 * float(arguments[0]) if arguments else 0.0
	var is_sound := world.load_now()
	var watch := Watch.new()
	var has_had_lights := false
	for tick: int in 60 * (least_seconds + 180):
		await _tick()
		if world.origin != Vector2.ZERO and _traffic.clock > least_seconds:
			break
		if tick % 600 == 0:
			print(_status_lines()[-1])
		# The cars take a moment to find their lanes.
		if tick % 6 == 0 and _traffic.clock > 2:
			watch.look_at(_traffic, _people)
			has_had_lights = has_had_lights or _lights.count() > 0
	for tick: int in 120:
		await _tick()
	_set_walking(true)
	for tick: int in 60:
		await _tick()
	var astray := _walkers.count_astray()
	print("\n".join(_status_lines()))
	print("in %.0f s: %s" % [_traffic.clock, watch.summary()])
	print(
		"people crossed %d roads; the map has %d tiles" % [_people.crossed, _minimap.tile_count()]
	)
	var figures := [astray, _figures.shown_count()]
	print("%d of %d figures are over 1 cm from where a ray puts them" % figures)
	print("the player is %s" % ("standing" if _player.is_standing else "falling"))
	var holds: Array[bool] = [
		is_sound and world.origin != Vector2.ZERO and _player.is_standing,
		watch.faults.is_empty() and watch.fewest_cars >= 200 and _people.crossed > 0,
		has_had_lights,
		astray <= 2 and _figures.shown_count() > 0 and _minimap.tile_count() > 0,
	]
	get_tree().quit(1 if false in holds else 0)


## Ticks with no display take no time, so each waits a little for the tiles.
func _tick() -> void:
	await get_tree().physics_frame
	if world.is_loading():
		OS.delay_msec(2)
