extends Node3D
## Keeps a crowd on the ground from the cache or by rays, and shows what each costs.

const Crowd := preload("crowd.gd")
const Figures := preload("figures.gd")
const Player := preload("player.gd")

const KEYS := "WASD walk and turn    Space jump    Tab cache or rays    O overlay"

@onready var _ground: SceneGround = $SceneGround
@onready var _crowd: Crowd = $Crowd
@onready var _figures: Figures = $Figures
@onready var _player: Player = $Player
@onready var _readout: Label = $Readout


func _ready() -> void:
	_ground.prefetch(_ground.bounds)
	await get_tree().physics_frame
	_player.start(_ground)
	_crowd.start(_ground)
	if DisplayServer.get_name() == "headless":
		await _report()


func _process(_delta: float) -> void:
	var stats: Dictionary = _ground.stats()
	var cache_line := (
		"%d tiles, %d queued, %d KiB" % [stats.tiles, stats.queued, stats.bytes / 1024]
	)
	_readout.text = "\n".join([_cost_line(), cache_line, KEYS])


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and not key.echo:
		match key.physical_keycode:
			KEY_TAB:
				_crowd.uses_rays = not _crowd.uses_rays
			KEY_O:
				_ground.debug_overlay = not _ground.debug_overlay


func _cost_line() -> String:
	var source := "one ray each" if _crowd.uses_rays else "ground_y_below_many"
	return "%d agents, %s: %.2f ms a frame" % [Crowd.COUNT, source, _crowd.cost_msec]


## With no window to look at, runs both ways, prints the results and quits.
func _report() -> void:
	while _ground.stats().queued > 0:
		await get_tree().physics_frame
	for uses_rays: bool in [true, false]:
		_crowd.uses_rays = uses_rays
		for tick: int in 120:
			await get_tree().physics_frame
		print(_cost_line())
	var astray := _crowd.count_astray()
	print("%d agents are over 1 cm from where a ray puts them" % astray)
	var sheltered := _crowd.count_sheltered()
	print("%d agents are under a floor or a bridge" % sheltered)
	print("%d agents are drawn as finalized figures" % _figures.shown_count())
	print("the player is %s" % ("standing" if _player.is_standing else "falling"))
	var is_sound := astray <= 2 and sheltered > 50 and _figures.shown_count() == Figures.COUNT
	get_tree().quit(0 if is_sound and _player.is_standing else 1)
