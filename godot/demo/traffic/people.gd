extends RefCounted
## People who stroll along the pavements. At a crossing they wait for the cars that are on their way
## over it, and later cars wait for them.

const Traffic := preload("traffic.gd")

## They keep right by up to this many metres, and wait this far before a crossing.
const ASIDE := 0.5
const WAIT_AT := 0.6

var radius := 110.0
var travellers: GroundworkTravellers
var poses := PackedFloat32Array()
## How many times anyone has reached the far side of a road.
var crossed := 0

var _traffic: Traffic
var _paces := PackedFloat32Array()
## The way that each was last about to take, and the crossing that each holds, or 0.
var _seen := PackedInt64Array()
var _crossings := PackedInt64Array()
var _random := RandomNumberGenerator.new()


func _init(traffic: Traffic, count: int) -> void:
	_traffic = traffic
	travellers = traffic.streets.travellers(count)
	_seen.resize(count)
	_crossings.resize(count)
	_random.seed = 1
	for index: int in count:
		_paces.append(_random.randf_range(1.1, 1.6))
		travellers.keep_aside(index, _random.randf_range(0.4, 1) * ASIDE)
		_put_down(index, radius * sqrt(_random.randf()))
	step(0)


func step(delta: float) -> void:
	var speeds := _paces.duplicate()
	for index: int in speeds.size():
		if _must_wait(index, speeds[index] * delta):
			speeds[index] = 0
	poses = travellers.advance(speeds, delta)
	var checked := _random.randi() % speeds.size()
	var is_far := position_of(checked).distance_to(_traffic.centre) > 1.2 * radius
	if is_far or travellers.status(checked) != GroundworkTravellers.TRAVELLING:
		_put_down(checked, radius)


func position_of(index: int) -> Vector3:
	return Vector3(poses[12 * index + 3], poses[12 * index + 7], poses[12 * index + 11])


func heading_of(index: int) -> Vector3:
	return -Vector3(poses[12 * index + 2], poses[12 * index + 6], poses[12 * index + 10])


func _must_wait(index: int, stride: float) -> bool:
	var way := travellers.way(index)
	if way == _crossings[index]:
		if travellers.left(index) > stride:
			return false
		crossed += 1
		_hold(index, 0)
	if _crossings[index] == 0 and travellers.left(index) < WAIT_AT + stride:
		if not _look_ahead(index):
			return true
	var is_held_up := _crossings[index] in _traffic.lanes_over
	return is_held_up and way != _crossings[index]


## Takes the next crossing, which may start just past a very short piece of pavement. Returns false
## if it is the cars' turn there.
func _look_ahead(index: int) -> bool:
	if _seen[index] == travellers.next_way(index):
		return true
	for id: int in travellers.ways_ahead(index, 3):
		if _traffic.is_wanted(id):
			return false
		var way := _traffic.streets.way(id)
		if way.get("kind") == "crossing":
			_hold(index, id)
		if _crossings[index] != 0 or way.get("length", 0) > WAIT_AT:
			break
	_seen[index] = travellers.next_way(index)
	return true


func _hold(index: int, crossing: int) -> void:
	if _crossings[index] != 0:
		_traffic.tally(_traffic.holders, _crossings[index], -1)
	if crossing != 0:
		_traffic.tally(_traffic.holders, crossing, 1)
	_crossings[index] = crossing


func _put_down(index: int, distance: float) -> void:
	var away := Vector3(distance, 0, 0).rotated(Vector3.UP, _random.randf() * TAU)
	var spot := _traffic.streets.nearest_footway(_traffic.centre + away)
	if _traffic.streets.way(spot.get("way", 0)).get("kind") in ["pavement", "path"]:
		_hold(index, 0)
		_seen[index] = 0
		travellers.place(index, spot.way, spot.along)
