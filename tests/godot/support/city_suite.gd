extends "world_suite.gd"
## The base of the suites for GroundworkCity, and for what it shares with a world.

const TOWN := {"size": Vector2(360, 300), "seed": 2}


func make_city(properties := TOWN) -> GroundworkCity:
	var city := GroundworkCity.new()
	for property in properties:
		city.set(property, properties[property])
	add_child(city)
	return city


func built_city(properties := TOWN) -> GroundworkCity:
	var city := make_city(properties)
	check(city.build(), city.last_error())
	await ticks(2)
	return city


## Pairs of the doors of different lots, chosen at random.
func trips_between(lots: Array, count: int) -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var trip := func(_index):
		var first := random.randi() % lots.size()
		var second := (first + random.randi_range(1, lots.size() - 1)) % lots.size()
		return [lots[first].door, lots[second].door]
	return range(count).map(trip)


func lots_of_solid_tiles() -> Array:
	var lots := []
	for event in heard_of("ready").filter(func(event): return event[2]):
		lots.append_array(world.tile_plan(event[1]).lots())
	return lots
