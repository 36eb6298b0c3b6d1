extends SceneTree
## Travellers beside Curve3D, and driving routes beside AStar3D. A number after -- changes the side
## of the city in metres.

const TRAVELLERS := 10000
const FRAMES := 120
const SPEED := 8.0
const ROUTES := 100
const LEAST_GAIN := 30.0

var random := RandomNumberGenerator.new()


func _initialize():
	random.seed = 1
	var arguments := OS.get_cmdline_user_args()
	var side := float(arguments[0]) if arguments else 4000.0
	var city := GroundworkCity.new()
	city.size = Vector2(side, side)
	city.has_buildings = false
	city.build()
	var streets := city.street_map()
	var lanes := Array(streets.lanes()).map(streets.way)
	print("%.0f km², %d lanes" % [side * side / 1e6, lanes.size()])
	var gain := compare_travellers(streets, lanes.filter(func(lane): return lane.length > 20))
	var route_gain := compare_routes(streets, lanes, side)
	city.free()
	quit(0 if gain >= LEAST_GAIN and route_gain >= 1 else 1)


## The peer only goes round its own lane, and never has to choose the next.
func compare_travellers(streets: GroundworkStreets, lanes: Array) -> float:
	var travellers := streets.travellers(TRAVELLERS)
	var curves: Array[Curve3D] = []
	var lengths := PackedFloat32Array()
	var distances := PackedFloat32Array()
	var speeds := PackedFloat32Array()
	var curve_of := {}
	for index in TRAVELLERS:
		var lane: Dictionary = lanes[random.randi() % lanes.size()]
		if not lane.id in curve_of:
			curve_of[lane.id] = Curve3D.new()
			curve_of[lane.id].bake_interval = 1
			Array(lane.points).map(curve_of[lane.id].add_point)
		curves.append(curve_of[lane.id])
		lengths.append(curves[index].get_baked_length())
		distances.append(random.randf() * lane.length)
		speeds.append(SPEED)
		travellers.place(index, lane.id, distances[index])

	var poses: Array[Transform3D] = []
	poses.resize(TRAVELLERS)
	var with_curves := func():
		for index: int in TRAVELLERS:
			distances[index] = fmod(distances[index] + speeds[index] / 60, lengths[index])
			poses[index] = curves[index].sample_baked_with_rotation(distances[index])
	var ours := median_usec(
		range(FRAMES).map(func(_frame): return travellers.advance.bind(speeds, 1 / 60.0))
	)
	var peer := median_usec(range(FRAMES).map(func(_frame): return with_curves))
	print("%d travellers: %.0f µs a frame" % [TRAVELLERS, ours])
	print("  with Curve3D: %.0f µs, %.1f times as long" % [peer, peer / ours])
	return peer / ours


## The peer has a point at the end of each lane, and is told the two at which a route starts and
## ends.
func compare_routes(streets: GroundworkStreets, lanes: Array, side: float) -> float:
	var graph := AStar3D.new()
	var top_speed: float = lanes.map(func(lane): return lane.speed).max()
	var numbers := {}
	for lane in lanes:
		numbers[lane.id] = numbers.size()
		graph.add_point(numbers[lane.id], lane.points[-1], top_speed / lane.speed)
	for lane in lanes:
		for next in lane.next:
			graph.connect_points(numbers[lane.id], numbers[next], false)

	var our_calls := []
	var peer_calls := []
	for trip in ROUTES:
		var from := Vector3(0.42 * side, 0, 0).rotated(Vector3.UP, TAU * trip / ROUTES)
		var route := streets.driving_route(from, -from)
		if route:
			our_calls.append(streets.driving_route.bind(from, -from))
			peer_calls.append(
				graph.get_point_path.bind(numbers[route.ways[0]], numbers[route.ways[-1]])
			)
	var ours := median_usec(our_calls)
	var peer := median_usec(peer_calls)
	print("%d driving routes from edge to edge: %.0f µs each" % [our_calls.size(), ours])
	print("  with AStar3D: %.0f µs, %.1f times as long" % [peer, peer / ours])
	return peer / ours


func median_usec(calls: Array) -> float:
	var times := []
	for work in calls:
		var start := Time.get_ticks_usec()
		work.call()
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	return times[times.size() / 2]
