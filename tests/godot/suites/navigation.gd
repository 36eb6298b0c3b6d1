extends "../support/city_suite.gd"

const WalkTest := preload("../support/walk_test.gd")

const WALKS := 12


func check_walks(lots: Array, streets: GroundworkStreets):
	var test := WalkTest.new()
	add_child(test)
	await test.walk_all(trips_between(lots, WALKS), streets)
	same([test.faults, test.arrived], [[], WALKS])
	check(test.steps_on_crossings > 50, str(test.steps_on_crossings))


func test_agents_keep_to_the_footways_of_a_moved_city():
	var city := await built_city(TOWN.merged({"navigation": true, "position": Vector3(70, 9, -30)}))
	await check_walks(city.lots(), city.street_map())
	city.navigation = false
	city.build()
	same(Parts.of_type(city, "NavigationRegion3D"), [])


func test_navigation_and_queries_survive_a_bake():
	var city := await built_city(TOWN.merged({"navigation": true}))
	var doors: Array = trips_between(city.lots(), 1)[0]
	var expected := [city.lots(), city.route(doors[0], doors[1]), city.street_map().lanes()]
	var packed := PackedScene.new()
	var baked := city.bake()
	packed.pack(baked)
	baked.free()
	city.free()
	baked = packed.instantiate()
	add_child(baked)
	var plan := GroundworkPlan.of_baked(baked)
	check([plan.lots(), plan.route(doors[0], doors[1]), plan.street_map().lanes()] == expected)
	await check_walks(plan.lots(), plan.street_map())
	await logs("not a baked city", func(): GroundworkPlan.of_baked(self))


func test_navigation_joins_across_a_worlds_tiles():
	await load_world({"navigation": true, "towns": 1, "near_radius": 200, "far_radius": 200})
	var is_inner := func(lot): return Vector2(lot.door.x, lot.door.z).length() < 110
	await check_walks(lots_of_solid_tiles().filter(is_inner), world.street_map())
