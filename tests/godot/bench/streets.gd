extends SceneTree
## Drives and walks a whole city, and then drives up a mountain. After -- may come the mountain's
## recipe.

const CitySuite := preload("../support/city_suite.gd")
const RoadTest := preload("../support/road_test.gd")
const WalkTest := preload("../support/walk_test.gd")

const MOUNTAIN := """{
	"version": 1,
	"terrain": { "shape": { "noise": { "noise": { "wavelength": 800 }, "amplitude": 170 } } },
	"city": { "seed": 3, "places": [
		{ "centre": [-200, 250], "radius": 110 }, { "centre": [200, -250], "radius": 0 }
	] }
}"""

var suite := CitySuite.new()


func _initialize():
	await process_frame
	root.add_child(suite)
	var city := await suite.built_city({"navigation": true})
	var holds := await drive(city, suite.trips_between(city.lots(), 20))
	var walks := WalkTest.new()
	suite.add_child(walks)
	await walks.walk_all(suite.trips_between(city.lots(), 50), city.street_map())
	print("%d of 50 walks arrived: %s" % [walks.arrived, walks.faults])
	city.free()

	var arguments := OS.get_cmdline_user_args()
	var recipe := arguments[0] if arguments else MOUNTAIN
	var places: Array = JSON.parse_string(recipe).city.places
	var ends := [places[0].centre, places[-1].centre].map(func(at): return Vector3(at[0], 0, at[1]))
	holds = await drive(await suite.built_city({"recipe_json": recipe}), [ends]) and holds
	quit(0 if holds and walks.arrived == 50 else 1)


func drive(city: GroundworkCity, trips: Array) -> bool:
	var test := RoadTest.new()
	suite.add_child(test)
	var find := func(ends): return city.street_map().driving_route(ends[0], ends[1]).points
	await test.drive_all(trips.map(find))
	var figures := [trips.size(), test.metres, test.climb, test.faults.size()]
	print(
		"%d drives of %.0f m, with %.0f m up and down: %d faults" % figures, test.faults.slice(0, 5)
	)
	return test.faults.is_empty()
