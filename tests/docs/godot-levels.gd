extends "../support/world_suite.gd"


func start_with_a_player():
	start([])
	player = Node3D.new()
	add_child(player)


func test_a_site():
	start_with_a_player()
	var site := make_site()
	# example: await site.built
	await ticks(2)
	check(site.template == "walled_town" and player.position != Vector3.ZERO)
	near(ground.ground_y_below(player.position), player.position.y, 0.25)


func test_a_city():
	start_with_a_player()
	var car := player
	var city := GroundworkCity.new()
	city.size = Vector2(300, 300)
	add_child(city)
	# example: await city.built
	near(way[0].distance_to(car.position), 0, 1)
	near(way[-1].distance_to(city.lots()[0].entrance), 0, 1)


func test_a_scan():
	start_with_a_player()
	var scan := GroundworkScan.new()
	add_child(scan)
	# example: await scan.built
	await ticks(2)
	near(ground.ground_y_below(player.position), 0)
