extends Node3D
## The manual's views of towns. Each finds its subject in the plan, so it outlives a change to the
## generator.

const Daylight := preload("daylight.gd")

const TITLES: Array[String] = [
	"city-street", "centre", "suburb", "country", "village", "hairpins-above", "hairpins-road"
]
const EYE := Vector3(0, 1.7, 0)
const TOWN := '{ "version": 1, "city": { "seed": 1 } }'
const MOUNTAINS := """{
	"version": 1,
	"terrain": { "shape": { "noise": { "noise": { "wavelength": 800 }, "amplitude": 170 } } },
	"city": { "seed": 3, "places": [
		{ "centre": [-200, 250], "radius": 110 }, { "centre": [200, -250], "radius": 0 }
	] }
}"""
const PASS := """{
	"version": 1,
	"terrain": {
		"shape": { "noise": { "noise": { "wavelength": 700, "octaves": 3 }, "amplitude": 230 } }
	},
	"city": { "seed": 2, "places": [
		{ "centre": [364, 240], "radius": 110 }, { "centre": [16, -272], "radius": 0 }
	] }
}"""

var _city := GroundworkCity.new()
var _camera := Camera3D.new()
var _daylight: Daylight = (preload("daylight.tscn") as PackedScene).instantiate()


func _ready() -> void:
	for child: Node in [_daylight, _city, _camera]:
		add_child(child)
	_camera.fov = 55.0


## Returns false if the town could not be built.
func show_view(title: String) -> bool:
	_city.recipe_json = TOWN if title in TITLES.slice(0, 3) else MOUNTAINS
	if title.begins_with("hairpins"):
		_city.recipe_json = PASS
	if not _city.build():
		return false
	_daylight.set_reach(1400.0)
	match title:
		"city-street":
			_stand_before(_lots_in("shop"), 0.3)
		"centre":
			_fly_over(_middle_of(_lots_in("centre")), Vector3(150, 75, 130))
		"suburb":
			_stand_before(_lots_in("house"), 0.5)
		"village":
			_fly_over(_middle_of(_city.lots()), Vector3(90, 60, 110))
		"country":
			_drive_to(int(0.35 * _climb().size()))
		"hairpins-above":
			_fly_over(_climb()[_tightest_bend()], Vector3(90, 170, 170))
		"hairpins-road":
			_drive_to(_tightest_bend() - 6)
	return true


func _lots_in(zone: String) -> Array[Dictionary]:
	return _city.lots().filter(func(lot: Dictionary) -> bool: return lot.zone == zone)


func _middle_of(lots: Array[Dictionary]) -> Vector3:
	var sum := Vector3.ZERO
	for lot: Dictionary in lots:
		sum += lot.door as Vector3
	return sum / lots.size()


func _fly_over(subject: Vector3, offset: Vector3) -> void:
	_camera.near = 2.0
	_camera.look_at_from_position(subject + offset, subject)


## Stands in the road before one of the lots, and looks along it.
func _stand_before(lots: Array[Dictionary], share: float) -> void:
	var lot := lots[int(share * lots.size())]
	var road: Vector3 = lot.entrance
	var along := Vector3.UP.cross((lot.door as Vector3) - road).normalized()
	_camera.near = 0.2
	_camera.look_at_from_position(road + EYE, road + EYE + along)


func _climb() -> PackedVector3Array:
	var recipe: Dictionary = JSON.parse_string(_city.recipe_json)
	var ends: Array[Vector3] = []
	for place: Dictionary in recipe.city.places:
		ends.append(Vector3(place.centre[0] as float, 0, place.centre[1] as float))
	return _city.route(ends[0], ends[1])


func _drive_to(index: int) -> void:
	var road := _climb()
	_camera.near = 0.2
	_camera.look_at_from_position(road[index] + EYE, road[index + 4] + EYE)


## The index of the point round which the road doubles back most.
func _tightest_bend() -> int:
	const REACH := 12
	var road := _climb()
	var best := road.size() - REACH - 1
	# The first part is in the village.
	for index: int in range(int(0.4 * road.size()), road.size() - REACH):
		var gap := road[index - REACH].distance_to(road[index + REACH])
		if gap < road[best - REACH].distance_to(road[best + REACH]):
			best = index
	return best
