extends SubViewport
## One world and one SceneGround, in a space of their own, that live for the whole run. A leak
## inside either would not show if they were freed with a scene.

const Witness := preload("witness.gd")

const SPEED := 40.0
const SHIFT_BEYOND := 60.0
const LAND := {"tile_size": 128, "near_radius": 100, "far_radius": 220, "towns": 0.5}

var world := GroundworkWorld.new()
var witness := Witness.new()
var rider := Node3D.new()
var velocity := Vector3.ZERO
var is_out := false
var is_watching := false
var tiles := 0
var shifts := 0
## The world keeps one material of each name, and may meet its first bridge in any lap.
var material_names := {}


func _ready():
	own_world_3d = true
	add_child(rider)
	for property in LAND:
		world.set(property, LAND[property])
	world.focus = [rider.get_path()]
	witness.ground.focus = [rider.get_path()]
	world.tile_ready.connect(func(_at, _node, _is_solid): tiles += 1)
	world.origin_shifted.connect(func(offset): rider.position += offset)
	get_tree().node_added.connect(note_material)
	add_child(world)
	add_child(witness)


func _physics_process(delta):
	if is_out and world.is_solid_at(rider.position + velocity / 2):
		rider.position += velocity * delta


func note_material(node: Node):
	if node is GeometryInstance3D and world.is_ancestor_of(node):
		var mesh: Mesh = node.mesh if node is MeshInstance3D else node.multimesh.mesh
		material_names[mesh.surface_get_material(0).resource_name] = true


## Jumps to land that no earlier lap has seen, and rides on from there.
func set_out(lap: int):
	var heading := Vector2.from_angle(lap * 2.4)
	jump_to((heading * 2000 * (lap + 1)).round())
	velocity = Vector3(heading.x, 0, heading.y) * SPEED
	is_out = true
	is_watching = true
	while is_out:
		await witness.until("the rider has ground", is_solid_all_round)
		await witness.compare("the world", rider.position)
		var road = world.nearest_road_point(rider.position)
		if road != null:
			witness.check(world.route(road, rider.position).size() > 0, "no route from %s" % road)
		world.evict(world.tile_at(rider.position) - Vector2i(heading.sign()) * 2)
		await witness.ticks(20)
		if rider.position.length() > SHIFT_BEYOND:
			world.set_deferred(
				"origin", world.origin + Vector2(rider.position.x, rider.position.z).round()
			)
			shifts += 1
			await witness.ticks(2)
	is_watching = false


func come_home():
	is_out = false
	await witness.until("the rider stops", func(): return not is_watching)
	witness.stop_asking()
	jump_to(Vector2.ZERO)
	await witness.ticks(3)
	await witness.until(
		"the world rests", func(): return not world.is_loading() and world.stats().freeing == 0
	)
	# Tiles that were asked for on the way out would otherwise still be watched in some laps.
	witness.ground.invalidate()
	await witness.compare("the world at home", rider.position)


func jump_to(place: Vector2):
	world.origin = place
	rider.position = Vector3.ZERO


func is_solid_all_round() -> bool:
	return [Vector3(-1, 0, -1), Vector3(-1, 0, 1), Vector3(1, 0, -1), Vector3(1, 0, 1)].all(
		func(corner): return world.is_solid_at(rider.position + corner * 20)
	)


func faults() -> Array:
	return witness.faults()


func summary() -> String:
	var counts := [tiles, material_names.size(), shifts, witness.summary()]
	return "%d tiles, %d materials, %d origin shifts, %s" % counts
