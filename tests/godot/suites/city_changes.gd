extends "../support/city_suite.gd"


func ids_of(lots: Array) -> Array:
	return lots.map(func(lot): return lot.id)


func test_edits_change_only_their_targets_and_one_with_none_is_reported():
	var city := await built_city()
	var lots := city.lots()
	city.edits = [{"remove_lot": {"id": lots[0].id}}, {"set_lot": {"id": lots[1].id, "height": 31}}]
	city.build()
	same(ids_of(city.lots()), ids_of(lots.slice(1)))
	near(city.lots()[0].height, 31)
	city.edits.append({"remove_lot": {"id": lots[0].id}})
	city.edits = city.edits
	await city.built
	same(city.problems().map(func(problem): return problem.code), ["edit_target_gone"])
	city.edits = [{"raze": {}}]
	await logs("raze", city.build)


func test_a_painted_park_has_no_buildings():
	var city := await built_city()
	var within := func(): return city.lots().filter(func(lot): return lot.door.length() < 50).size()
	check(within.call() > 3)
	city.zones = [{"zone": "park", "points": [[0, 0]], "radius": 90}]
	city.build()
	same(within.call(), 0)


func test_a_locked_town_outlasts_its_seed_and_still_takes_edits():
	var city := make_city()
	await logs("until it is built", city.lock)
	city.build()
	var ids := ids_of(city.lots())
	check(city.lock())
	city.seed += 1
	city.edits = [{"remove_lot": {"id": ids[0]}}]
	city.build()
	same(ids_of(city.lots()), ids.slice(1))
	city.unlock()
	city.build()
	check(not ids[1] in ids_of(city.lots()))
