extends "../support/suite.gd"


func built_city() -> GroundworkCity:
	var city := GroundworkCity.new()
	city.size = Vector2(300, 300)
	add_child(city)
	check(city.build())
	return city


func test_an_edit():
	var city := built_city()
	var before := city.lots()
	# example: city.edits
	same(city.lots().size(), before.size() - 1)


func test_traffic():
	var city := built_city()
	var car_mesh := BoxMesh.new()
	var delta := 0.5
	# example: streets.travellers
	var start := [cars.way(4), cars.along(4)]
	for frame in 20:
		await ticks(1)
		# example: cars.gaps
	check([cars.way(4), cars.along(4)] != start and cars.status(4) != GroundworkTravellers.UNPLACED)


func test_the_demos_traffic():
	var city := built_city()
	# example: traffic.start
	for frame in 120:
		traffic.step(0.1)
	check(Array(traffic.speeds).max() > 3)
