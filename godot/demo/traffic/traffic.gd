extends MultiMeshInstance3D
## Cars that keep their lane, queue, stop at lights and give way. Copy it as a start for your own.
##
## A car drives only on ways that it holds. Near the end of those it asks for a run: every way up to
## the next lane that it could wait in. So it never stops in a junction, or enters one that is in
## use.

# In metres.
## From a car's middle to a little past its bumper, and to the middle of the next in a queue.
const REACH := 2.5
const SPACING := 6.0
const SIGHT := 80.0
## A car with priority makes others wait from this far off.
const APPROACH := 30.0

# In m/s².
const SPEEDING_UP := 2.5
const BRAKING := 3.5

## A car that has waited this many seconds goes before any that has priority, or tries another turn.
const PATIENCE := 8.0
## People keep off a crossing for this many seconds before a waiting car's light turns green.
const WALK_TIME := 10.0
## A turn of more metres than this holds many others up, so a waiting car tries a few times for
## another.
const LONG_TURN := 40.0
const TRIES := 12
const LONGEST_RUN := 16

## Cars are kept within `radius` of `centre`, and stop for whatever is at `obstacle`.
var centre := Vector3.ZERO
var radius := 350.0
var obstacle := Vector3.INF

var streets: GroundworkStreets
var travellers: GroundworkTravellers
var speeds := PackedFloat32Array()
var poses := PackedFloat32Array()
var clock := 0.0
## How many cars hold each lane, and how many people each crossing.
var holders: Dictionary[int, int] = {}
## How many of the lanes over each crossing are held.
var lanes_over: Dictionary[int, int] = {}

var _cars: Array[Car] = []
## For each junction lane or crossing that is wanted, the longest wait for it, in the last step and
## in this one.
var _waits: Dictionary[int, float] = {}
var _new_waits: Dictionary[int, float] = {}
var _random := RandomNumberGenerator.new()


class Car:
	var driven := 0.0
	var waited := 0.0
	var tries := 0
	var is_sent := false
	## Having waited through a green light, it is in the junction, and goes when the way is clear.
	var has_had_green := false
	## Ways as GroundworkStreets.way gives them. A held one has an `end`: what `driven` is there.
	var held: Array[Dictionary] = []
	var run: Array[Dictionary] = []


func start(map: GroundworkStreets, count: int) -> void:
	streets = map
	travellers = map.travellers(count)
	multimesh.instance_count = count
	speeds.resize(count)
	poses.resize(12 * count)
	_cars.assign(range(count).map(func(_index: int) -> Car: return Car.new()))
	_random.seed = 1
	step(0)


func step(delta: float) -> void:
	var gaps := travellers.gaps(SIGHT)
	for index: int in _cars.size():
		var car := _cars[index]
		if car.held.is_empty() or travellers.status(index) != GroundworkTravellers.TRAVELLING:
			# After the first seconds, cars appear only out of close sight.
			put_down(index, radius * sqrt(_random.randf_range(0.3 if clock > 3 else 0.0, 1)))
		elif position_of(index).distance_to(centre) > 1.2 * radius and put_down(index, radius):
			continue
		elif delta > 0:
			_drive(index, gaps[index], delta)
	clock += delta
	_waits = _new_waits
	_new_waits = {}
	poses = travellers.advance(speeds, delta)
	multimesh.buffer = poses


func position_of(index: int) -> Vector3:
	return Vector3(poses[12 * index + 3], poses[12 * index + 7], poses[12 * index + 11])


func heading_of(index: int) -> Vector3:
	return -Vector3(poses[12 * index + 2], poses[12 * index + 6], poses[12 * index + 10])


## Whether it is a waiting car's turn to drive over a crossing.
func is_wanted(crossing: int) -> bool:
	return crossing in _waits


## Sends a car along a route that starts where it is, with the right of way that an ambulance has.
## It refuses while the car is at a junction.
func send(index: int, route: Dictionary) -> bool:
	var car := _cars[index]
	if route.is_empty() or car.held.size() != 1 or route.ways[0] != car.held[0].id:
		return false
	car.run = []
	car.is_sent = true
	return travellers.follow(index, route)


func _drive(index: int, gap: float, delta: float) -> void:
	var car := _cars[index]
	while car.held.size() > 1 and car.held[0].end < car.driven - REACH:
		_count(car.held.pop_front(), -1)
	var to_line: float = car.held[-1].end - car.driven
	var stopping := speeds[index] ** 2 / (2 * BRAKING) + REACH + 2
	var is_first := gap > to_line and to_line < APPROACH + stopping
	if is_first and travellers.way(index) == car.held[-1].id:
		_ask(index, to_line < stopping, delta)

	var room: float = minf(gap - SPACING, car.held[-1].end - car.driven - REACH)
	var offset := obstacle - position_of(index)
	var ahead := offset.dot(heading_of(index))
	if ahead > 0 and offset.length_squared() - ahead ** 2 < REACH ** 2:
		room = minf(room, ahead - SPACING)
	room = maxf(room, 0)
	var speed := minf(speeds[index] + SPEEDING_UP * delta, sqrt(2 * BRAKING * room))
	for way: Dictionary in car.held:
		var to_start := maxf(way.end - way.length - car.driven, 0)
		var limit: float = way.speed if way.length < LONG_TURN else maxf(way.speed, LONG_TURN / 6)
		speed = minf(speed, sqrt(limit ** 2 + 2 * BRAKING * to_start))
	speeds[index] = minf(speed, room / delta)
	car.driven += speeds[index] * delta


func _ask(index: int, must_know: bool, delta: float) -> void:
	var car := _cars[index]
	if car.run.is_empty():
		car.run = _run_ahead(index)
	if must_know:
		car.waited += delta
	var is_full: bool = not car.run or holders.get(car.run[-1].id, 0) >= _places_in(car.run[-1])
	if is_full or car.run[0].length > LONG_TURN and not car.is_sent:
		if (
			car.waited > PATIENCE
			and fmod(car.waited, 1) + delta > 1
			and (is_full or car.tries < TRIES)
		):
			travellers.place(index, travellers.way(index), travellers.along(index))
			car.run = []
			car.tries += 1
	if is_full or not car.run:
		return
	var is_green := car.is_sent or car.has_had_green or streets.is_green(car.run[0].id, clock)
	var is_its_turn: bool = car.is_sent or car.run[0].cycle > 0 or car.waited > PATIENCE
	if is_its_turn and (is_green or streets.is_green(car.run[0].id, clock + WALK_TIME)):
		for way: Dictionary in car.run:
			for crossing: int in way.crossings:
				_new_waits[crossing] = 0
	if not is_green:
		return
	car.has_had_green = car.waited > PATIENCE
	var claim := INF if car.is_sent else car.waited
	for way: Dictionary in car.run:
		_new_waits[way.id] = maxf(_new_waits.get(way.id, 0.0), claim)
	if must_know and car.run.all(_is_clear.bind(claim)):
		var end := car.driven + travellers.left(index)
		for way: Dictionary in car.run:
			end += way.length
			_hold(car, way, end)
		car.run = []
		car.waited = 0
		car.has_had_green = false
		car.tries = 0


func _run_ahead(index: int) -> Array[Dictionary]:
	var run: Array[Dictionary] = []
	for id: int in travellers.ways_ahead(index, LONGEST_RUN):
		run.append(streets.way(id))
		if run[-1].is_empty():
			break
		if _places_in(run[-1]) > 0:
			return run
	return []


func _places_in(way: Dictionary) -> int:
	return floori(way.length / SPACING) if way.kind == "lane" else 0


func _is_clear(way: Dictionary, waited: float) -> bool:
	for other: int in way.crosses + way.crossings:
		var their_wait: float = _waits.get(other, -1.0)
		var has_priority: bool = their_wait >= 0 and other in way.gives_way and waited < PATIENCE
		if other in holders or has_priority or their_wait > maxf(waited, PATIENCE) + 1:
			return false
	return true


## Moves a car to a lane about so far from the centre, unless the one that it tries is in use.
func put_down(index: int, distance: float) -> bool:
	var near := centre + Vector3(distance, 0, 0).rotated(Vector3.UP, _random.randf() * TAU)
	var lane := streets.way(streets.nearest_lane(near).get("way", 0))
	if lane.is_empty() or _places_in(lane) < 2 or lane.id in holders:
		return false
	for way: Dictionary in _cars[index].held:
		_count(way, -1)
	_cars[index] = Car.new()
	_hold(_cars[index], lane, lane.length / 2)
	travellers.place(index, lane.id, lane.length / 2)
	speeds[index] = 0
	return true


func _hold(car: Car, way: Dictionary, end: float) -> void:
	way.end = end
	car.held.append(way)
	_count(way, 1)


func _count(way: Dictionary, change: int) -> void:
	tally(holders, way.id, change)
	for crossing: int in way.crossings:
		tally(lanes_over, crossing, change)


## Keeps no count of 0, so that an endless world does not fill the dictionary.
func tally(counts: Dictionary[int, int], id: int, change: int) -> void:
	counts[id] = counts.get(id, 0) + change
	if counts[id] == 0:
		counts.erase(id)
