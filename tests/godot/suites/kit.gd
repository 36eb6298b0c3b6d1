extends "../support/city_suite.gd"

const Models := preload("../support/models.gd")

const HOUSE := Vector3(0.8, 0.6, 0.7)
const HALL := Vector3(1.2, 1.1, 0.9)
const TREE := Vector3(0.2, 0.5, 0.2)
const BOLLARD := Vector3(0.03, 0.1, 0.03)


## Its origin is far from its middle, as a model's may be.
func entry_of(size: Vector3) -> GroundworkKitEntry:
	var entry := GroundworkKitEntry.new()
	entry.scene = Models.packed(Models.block(size, Vector3(3, -2, 1)))
	return entry


func kit_of(buildings: Array, plants := [], furniture := []) -> GroundworkKit:
	var kit := GroundworkKit.new()
	kit.scale = 10
	kit.buildings.assign(buildings.map(entry_of))
	kit.plants.assign(plants.map(entry_of))
	kit.furniture.assign(furniture.map(entry_of))
	return kit


## Each lot has one model, which is evenly scaled, stands on its floor and faces its street.
func check_buildings(root: Node, lots: Array):
	var places := Parts.places_of(root, HOUSE) + Parts.places_of(root, HALL)
	same(places.size(), lots.size())
	check(lots.size() > 20, str(lots.size()))
	for lot in lots:
		var floor_middle: Vector3 = (lot.footprint[0] + lot.footprint[2]) / 2
		var middle: Vector3 = floor_middle + Vector3.UP * lot.height / 2
		var found := places.filter(func(place): return place.origin.distance_to(middle) < 0.02)
		same(found.size(), 1)
		for place in found:
			near(place.basis.get_scale().distance_to(Vector3.ONE * 10), 0)
			near(place.basis.z.angle_to(lot.door - floor_middle), 0)


func test_a_kit_dresses_a_city_and_its_buildings_collide():
	var city := await built_city(TOWN.merged({"kit": kit_of([HOUSE, HALL], [TREE], [BOLLARD])}))
	check_buildings(city, city.lots())
	for size in [HOUSE, HALL, TREE, BOLLARD]:
		check(Parts.places_of(city, size).size() > 5, str(size))
	for lot in city.lots():
		var middle: Vector3 = (lot.footprint[0] + lot.footprint[2]) / 2
		near(ray(middle.x, middle.z), middle.y + lot.height)
	same(city.problems(), [])


func test_a_kit_dresses_a_world():
	await load_world({"kit": kit_of([HOUSE, HALL], [TREE]), "towns": 1, "far_radius": 40})
	check_buildings(world, lots_of_solid_tiles())
	check(Parts.places_of(world, TREE).size() > 5)
	world.kit.buildings.clear()
	world.kit = world.kit
	world.load_now()
	await stream()
	same(Parts.places_of(world, HOUSE), [])


func test_a_kit_dresses_a_site():
	var small := HOUSE / 2
	var site := await built_site({"template": "plains", "kit": kit_of([small], [TREE])})
	check(Parts.places_of(site, small).size() > 2 and Parts.places_of(site, TREE).size() > 2)


func test_a_kits_entries_keep_to_their_zones_and_it_moves_no_road():
	var city := await built_city()
	var streets := city.plan().streets()
	var kit := kit_of([HOUSE, HALL])
	city.kit = kit
	city.build()
	kit.buildings[0].zones = GroundworkKitEntry.ZONE_HOUSE
	kit.buildings[1].zones = 127 - GroundworkKitEntry.ZONE_HOUSE
	city.kit = kit
	check(city.is_building(), "assigning a changed kit builds again")
	city.build()
	for lot in city.lots():
		near(lot.height, 6 if lot.zone == "house" else 11)
	check(city.plan().streets() == streets)
	city.kit = kit
	check(not city.is_building())


func test_whole_scenes_of_a_kit_run_their_scripts_and_stay_instances_in_a_bake():
	var script := GDScript.new()
	script.source_code = "extends Node3D\nfunc _ready():\n\tadd_to_group('lived_in')\n"
	script.reload()
	var model := Models.block(HALL)
	model.set_script(script)
	ResourceSaver.save(Models.packed(model), write("hall.tscn", []))
	var kit := kit_of([HOUSE, HALL])
	kit.buildings[1].scene = load("res://written/hall.tscn")
	kit.buildings[1].whole_scene = true
	var city := await built_city(TOWN.merged({"kit": kit}))
	var lots := city.lots()
	var halls := lots.filter(func(lot): return lot.model == "res://written/hall.tscn")
	check(halls.size() > 5)
	same(get_tree().get_node_count_in_group("lived_in"), halls.size())
	var middle: Vector3 = (halls[0].footprint[0] + halls[0].footprint[2]) / 2
	near(ray(middle.x, middle.z), middle.y, 0.5)

	var baked := city.bake()
	var packed := PackedScene.new()
	packed.pack(baked)
	ResourceSaver.save(packed, write("baked.scn", []))
	baked.free()
	city.free()
	add_child(load("res://written/baked.scn").instantiate())
	check_buildings(self, lots)
	var copies := get_tree().get_nodes_in_group("lived_in")
	same(copies.filter(func(copy): return copy.scene_file_path != "").size(), halls.size())


func test_a_bad_kit_names_its_entry():
	var city := await built_city()
	var empty := GroundworkKitEntry.new()
	ResourceSaver.save(Models.packed(Node3D.new()), write("nothing.tscn", []))
	empty.scene = load("res://written/nothing.tscn")
	var bad := {
		"kit.buildings[1] (no scene)": GroundworkKitEntry.new(),
		"kit.buildings[1] (no scene): ": null,
		"kit.buildings[1] (res://written/nothing.tscn): the model is empty": empty,
		"kit.buildings[1] (scene 1) is 900.0 × 900.0 m, which is too large":
		entry_of(Vector3.ONE * 90),
		"kit.buildings[1] (scene 1): its footprint": entry_of(BOLLARD),
	}
	for message in bad:
		city.kit = kit_of([HOUSE])
		city.kit.buildings.append(bad[message])
		await logs(message, city.build)
	city.kit = kit_of([HOUSE])
	city.kit.buildings[0].zones = GroundworkKitEntry.ZONE_WORKS
	city.build()
	same(city.problems()[0].code, "kit_zone_empty")
	check("kit.buildings[0]" in city.problems()[0].message)
	await logs("has no model", func(): city.kit.add_plants = "res://nowhere")


func test_a_city_without_buildings_keeps_its_lots():
	var city := await built_city(TOWN.merged({"has_buildings": false}))
	check(city.lots().size() > 50)
	for lot in city.lots():
		var middle: Vector3 = (lot.footprint[0] + lot.footprint[2]) / 2
		check(ray(middle.x, middle.z) < middle.y + 0.5)


func meshes_with(root: Node, material: Material) -> Array:
	var meshes := Parts.drawn(root).map(func(each): return each[0])
	return meshes.filter(func(mesh): return mesh.surface_get_material(0) == material)


func test_material_slots_survive_a_rebuild_and_have_uvs():
	var slots := {}
	for slot in ["terrain_material", "road_material", "pavement_material"]:
		slots[slot] = Models.material(slot)
	var roofs := Models.material("roofs")
	var art := slots.merged({"materials": {"flat_roof": roofs, "roof": roofs}})
	await load_world(art.merged({"towns": 1}))
	var city := await built_city(TOWN.merged(art))
	var site := await built_site(art.merged({"template": "city"}))
	for node in [city, site]:
		node.seed = 5
		node.build()
	for node in [city, site, world]:
		for material in slots.values() + [roofs]:
			var meshes := meshes_with(node, material)
			var has_uvs := func(mesh): return mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV
			check(meshes and meshes.all(has_uvs), "%s in %s" % [material.resource_name, node])

	var terrain: Array = meshes_with(city, slots.terrain_material)[0].surface_get_arrays(0)
	var step: Vector3 = terrain[Mesh.ARRAY_VERTEX][1] - terrain[Mesh.ARRAY_VERTEX][0]
	var uvs: PackedVector2Array = terrain[Mesh.ARRAY_TEX_UV]
	near(uvs[0].distance_to(uvs[1]), Vector2(step.x, step.z).length())
	var weights: PackedByteArray = terrain[Mesh.ARRAY_CUSTOM0]
	near(weights[0] + weights[1] + weights[2] + weights[3], 255, 2)
	city.materials = {"rooof": roofs}
	await logs("rooof", city.build)
