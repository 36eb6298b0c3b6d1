extends "../support/city_suite.gd"

const CarModel := preload("res://traffic/car_model.gd")
const People := preload("res://traffic/people.gd")
const RoadTest := preload("../support/road_test.gd")
const Traffic := preload("res://traffic/traffic.gd")
const Watch := preload("res://traffic/watch.gd")

const MOVED := {"position": Vector3(500, 20, -300), "rotation": Vector3(0, 1, 0)}


func pose_of(poses: PackedFloat32Array, index: int) -> Transform3D:
	var first := 12 * index
	var column := func(at):
		return Vector3(poses[first + at], poses[first + at + 4], poses[first + at + 8])
	return Transform3D(column.call(0), column.call(1), column.call(2), column.call(3))


func length_of(points: PackedVector3Array) -> float:
	var length := 0.0
	for index in range(1, points.size()):
		length += points[index].distance_to(points[index - 1])
	return length


func test_lanes_lie_on_the_road_of_a_moved_city_and_lead_into_one_another():
	var streets := (await built_city(TOWN.merged(MOVED))).street_map()
	var lanes := Array(streets.lanes()).map(streets.way)
	check(lanes.size() > 100)
	for lane in lanes:
		var middle: Vector3 = lane.points[0].lerp(lane.points[1], 0.37)
		near(ray(middle.x, middle.z), middle.y, 0.05)
		near(length_of(lane.points), lane.length)
		check(lane.next.size() > 0)
		for next in lane.next:
			near(streets.way(next).points[0].distance_to(lane.points[-1]), 0)
		for other in lane.gives_way:
			check(other in lane.crosses and not lane.id in streets.way(other).gives_way)
		for crossing in lane.crossings:
			same(streets.way(crossing).kind, "crossing")
	for key in ["gives_way", "crossings"]:
		check(lanes.filter(func(lane): return lane[key].size() > 0).size() > 20, key)
	same(streets.way(0), {})


func test_the_nearest_lane_heeds_the_heading_and_the_driving_side():
	var city := await built_city()
	var streets := city.street_map()
	for is_left in [false, true]:
		city.drives_on_left = is_left
		city.build()
		var lanes := Array(streets.lanes()).map(streets.way)
		var lane: Dictionary = lanes.filter(func(way): return way.kind == "lane" and way.length > 25)[0]
		var point: Vector3 = lane.points[0].lerp(lane.points[1], 0.5)
		var spot := streets.nearest_lane(point)
		same(spot.way, lane.id)
		var outwards: Vector3 = point - city.nearest_road_point(point)
		same(spot.heading.cross(Vector3.UP).dot(outwards) < 0, is_left)
		check(streets.nearest_lane(point, -spot.heading).heading.dot(spot.heading) < -0.9)
	same(streets.nearest_lane(Vector3(NAN, 0, 0)), {})


func test_lights_are_green_when_their_lane_says():
	var streets := (await built_city({"size": Vector2(600, 600)})).street_map()
	var lit := Array(streets.lanes()).map(streets.way).filter(func(lane): return lane.cycle > 0)
	check(lit.size() > 0)
	for lane in lit:
		check(streets.is_green(lane.id, lane.cycle + lane.green_from + 0.1))
		check(not streets.is_green(lane.id, lane.green_from + lane.green_for + 0.1))


func test_travellers_follow_routes_from_door_to_door():
	var city := await built_city(TOWN.merged(MOVED))
	var streets := city.street_map()
	for doors in trips_between(city.lots(), 5):
		var routes := [streets.driving_route, streets.walking_route].map(
			func(find): return find.callv(doors)
		)
		near(routes[1].points[-1].distance_to(doors[1]), 0, 0.05)
		var travellers := streets.travellers(3)
		check(travellers.follow(0, routes[0]) and travellers.follow(1, routes[1]))
		same(travellers.ways_ahead(0, 1000), routes[0].ways.slice(1))
		var speeds := PackedFloat32Array(
			routes.map(func(route): return length_of(route.points)) + [1]
		)
		travellers.advance(speeds, 0.99)
		same(travellers.status(0), GroundworkTravellers.TRAVELLING)
		var poses := travellers.advance(speeds, 0.02)
		for index in 2:
			same(travellers.status(index), GroundworkTravellers.ARRIVED)
			near(pose_of(poses, index).origin.distance_to(routes[index].points[-1]), 0)
		check(-pose_of(poses, 0).basis.z.dot(streets.nearest_lane(doors[1]).heading) > 0.95)
		same([travellers.status(2), poses.slice(24).count(0)], [GroundworkTravellers.UNPLACED, 12])


func test_a_wanderer_takes_the_ways_that_it_foretold():
	var streets := (await built_city()).street_map()
	var travellers := streets.travellers(1)
	travellers.place(0, streets.lanes()[0], 0)
	var foretold := travellers.ways_ahead(0, 30)
	same(foretold.size(), 30)
	for way in foretold:
		same(travellers.next_way(0), way)
		travellers.advance([travellers.left(0) + 0.01], 1)
		same(travellers.way(0), way)


func test_travellers_refuse_bad_input():
	var city := await built_city()
	var streets := city.street_map()
	await logs("from 0 to", streets.travellers.bind(-1))
	var travellers := streets.travellers(2)
	await logs("1 speeds for 2", travellers.advance.bind(PackedFloat32Array([1]), 1))
	check(not travellers.place(2, streets.lanes()[0], 0) and not travellers.place(0, 0, 0))
	check(not travellers.follow(0, {}) and travellers.ways_ahead(-1, 5).is_empty())
	travellers.place(0, streets.lanes()[0], NAN)
	check(pose_of(travellers.advance([NAN, INF], 1), 0).is_finite())
	city.free()
	travellers.advance([1, 1], 1)
	same([travellers.status(0), streets.lanes().size()], [GroundworkTravellers.LOST, 0])


func test_routes_are_the_same_from_any_thread():
	var city := await built_city()
	var streets := city.street_map()
	var trips := trips_between(city.lots(), 40)
	var found := trips.map(func(_trip): return [])
	var find := func(index): found[index].append(streets.driving_route.callv(trips[index]))
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(find, 40))
	check(found == trips.map(func(trip): return [streets.driving_route.callv(trip)]))
	check(not [{}] in found)


func test_a_worlds_lanes_cross_tiles_follow_the_origin_and_return_with_the_same_ids():
	await load_world({"towns": 1, "near_radius": 200, "far_radius": 200})
	var streets := world.street_map()
	var route := streets.driving_route(Vector3(-60, 0, -60), Vector3(60, 0, 60))
	check(world.tile_at(route.points[0]) != world.tile_at(route.points[-1]))
	var travellers := streets.travellers(1)
	travellers.follow(0, route)
	world.origin_shifted.connect(func(offset): player.position += offset)
	world.origin = Vector2(30, 0)
	var place := pose_of(travellers.advance([0], 1), 0).origin
	near(place.distance_to(route.points[0] - Vector3(30, 0, 0)), 0)
	player.position.x += 5000
	await stream()
	travellers.advance([1], 1)
	same([travellers.status(0), streets.way(route.ways[0])], [GroundworkTravellers.LOST, {}])
	player.position.x -= 5000
	await stream()
	same(streets.driving_route(Vector3(-90, 0, -60), Vector3(30, 0, 60)).ways, route.ways)


func test_vehicles_follow_driving_routes_with_no_wheel_on_a_kerb():
	var city := await built_city()
	var test := RoadTest.new()
	add_child(test)
	var find := func(doors): return city.street_map().driving_route(doors[0], doors[1]).points
	await test.drive_all(trips_between(city.lots(), 5).map(find))
	same(test.faults.slice(0, 5), [])
	check(test.metres > 600, str(test.metres))


func start_traffic(count: int) -> Traffic:
	var traffic := Traffic.new()
	traffic.multimesh = CarModel.multimesh()
	traffic.radius = 200
	add_child(traffic)
	traffic.start((await built_city()).street_map(), count)
	return traffic


func test_the_demos_cars_touch_nothing_and_keep_moving():
	var traffic := await start_traffic(30)
	var people := People.new(traffic, 30)
	var watch := Watch.new()
	for step in 900:
		traffic.step(0.1)
		people.step(0.1)
		if step > 30:
			watch.look_at(traffic, people)
	check(watch.faults.is_empty() and watch.fewest_cars == 30, watch.summary())
	check(people.crossed > 10, str(people.crossed))


func test_the_watch_notices_cars_that_touch_or_stand():
	var traffic := await start_traffic(2)
	var people := People.new(traffic, 1)
	var watch := Watch.new()
	var lane: int = traffic.streets.lanes()[0]
	for car in 2:
		traffic.travellers.place(car, lane, 3.5 * car)
	traffic.poses = traffic.travellers.advance([0, 0], 0)
	watch.look_at(traffic, people)
	traffic.clock += 61
	watch.look_at(traffic, people)
	check("touches a car" in str(watch.faults) and "is stuck" in str(watch.faults), watch.summary())
