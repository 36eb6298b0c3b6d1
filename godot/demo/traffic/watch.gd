extends RefCounted
## Judges traffic from its poses alone: whether cars touch one another or people, and how long any
## stands.

const People := preload("people.gd")
const Traffic := preload("traffic.gd")

## Half a car's width and length, and half a person's width.
const CAR := Vector2(0.85, 2.0)
const PERSON := 0.25
const LONGEST_STOP := 60.0
## Cars are counted for so many seconds, while the tour is in town. Open country has room for fewer.
const TIME_IN_TOWN := 120.0

var faults: Array[String] = []
var longest_stop := 0.0
var fewest_cars := 0

## Where each car last was a metre from the place before, and when.
var _places: Dictionary[int, Vector3] = {}
var _times: Dictionary[int, float] = {}


func look_at(traffic: Traffic, people: People) -> void:
	# Sorted along x, only neighbours in the list can touch. People come after the cars.
	var count := traffic.travellers.count()
	var sorted := PackedVector2Array()
	for car: int in count:
		if traffic.heading_of(car) != Vector3.ZERO:
			sorted.append(Vector2(traffic.position_of(car).x, car))
			_time_stop(car, traffic.position_of(car), traffic.clock)
	if traffic.clock < TIME_IN_TOWN:
		fewest_cars = sorted.size() if fewest_cars == 0 else mini(fewest_cars, sorted.size())
	for person: int in people.travellers.count():
		if people.heading_of(person) != Vector3.ZERO:
			sorted.append(Vector2(people.position_of(person).x, count + person))
	sorted.sort()
	for first: int in sorted.size():
		for second: int in range(first + 1, sorted.size()):
			if sorted[second].x - sorted[first].x > 2 * CAR.length():
				break
			var car := int(minf(sorted[first].y, sorted[second].y))
			var other := int(maxf(sorted[first].y, sorted[second].y))
			if other < count:
				_compare(traffic, car, traffic.position_of(other), traffic.heading_of(other), CAR)
			elif car < count:
				var place := people.position_of(other - count)
				_compare(traffic, car, place, Vector3.FORWARD, Vector2.ONE * PERSON)


func summary() -> String:
	var figures := [fewest_cars, longest_stop, faults.size(), faults.slice(0, 3)]
	return "at least %d cars in town, and none stood over %.0f s; %d faults %s" % figures


func _time_stop(car: int, place: Vector3, clock: float) -> void:
	if car not in _places or place.distance_to(_places[car]) > 1:
		_places[car] = place
		_times[car] = clock
	longest_stop = maxf(longest_stop, clock - _times[car])
	if clock - _times[car] >= LONGEST_STOP:
		faults.append("car %d is stuck at %s" % [car, place])
		_times[car] = clock


func _compare(traffic: Traffic, car: int, place: Vector3, heading: Vector3, half: Vector2) -> void:
	var own := traffic.position_of(car)
	if own.distance_to(place) > 2 * CAR.length():
		return
	var outlines := [_outline(own, traffic.heading_of(car), CAR), _outline(place, heading, half)]
	if Geometry2D.intersect_polygons(outlines[0], outlines[1]):
		var other := "a car" if half == CAR else "a person"
		faults.append("car %d touches %s at %s after %.1f s" % [car, other, own, traffic.clock])


func _outline(place: Vector3, heading: Vector3, half: Vector2) -> PackedVector2Array:
	var frame := Transform2D(atan2(-heading.x, heading.z), Vector2(place.x, place.z))
	return frame * PackedVector2Array([half, half * Vector2(-1, 1), -half, half * Vector2(1, -1)])
