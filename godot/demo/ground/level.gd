extends Node3D
## A river valley with a hall of three floors, stairs, two bridges, a hamlet and a ferry, from plain
## colliders.

const REACH := 80
const WATER_Y := -2.2
const NOT_GROUND := &"not_ground"
## The hall, with its stairs and the high bridge to the terrace, seen from above.
const BUILT_UP := Rect2(-32, -27, 47, 17)
const HALL := Vector3(-24, 0, -21)
const STOREY := 3.0
const STEP := 0.2

const STONE := Color("b9b2a4")
const WOOD := Color("8a6240")
const PLASTER := Color("eadfc8")
const TILE := Color("b5533c")
const LEAF := Color("3f7040")

var _ferry: AnimatableBody3D
var _time := 0.0


static func river_x(z: float) -> float:
	return 7 * sin(z * 0.045)


static func land_height(x: float, z: float) -> float:
	var hills := 7 + 6 * sin(x * 0.06 + 1) * cos(z * 0.05) + 1.5 * sin(x * 0.13 + z * 0.17)
	var from_river := absf(x - river_x(z))
	var wildness := (
		smoothstep(26, 62, Vector2(x - 8, z + 6).length()) * smoothstep(5, 34, from_river)
	)
	wildness *= smoothstep(13, 26, Vector2(x - HALL.x, z - HALL.z).length())
	return hills * wildness - 3.4 * (1 - smoothstep(2, 8, from_river))


func _ready() -> void:
	_add_land()
	_add_bridge()
	_add_terrace(Vector3(22, 0, -20))
	_add_hall()
	_add_high_bridge()
	for house: Vector3 in [
		Vector3(17, 0.1, 9), Vector3(27, -0.3, 5), Vector3(29, 1.3, -6), Vector3(-24, 0.5, 3)
	]:
		_add_house(Vector2(house.x, house.z), house.y)
	_add_trees()
	_ferry = _add_box(
		Vector3(0, -0.2, -14), Vector3(3.5, 0.4, 3.5), Color("f3c623"), AnimatableBody3D.new()
	)
	_ferry.add_to_group(NOT_GROUND)


func _physics_process(delta: float) -> void:
	_time += delta
	_ferry.position.x = river_x(-14) + 5.5 * sin(_time * 0.5)


func _add_land() -> void:
	var side := 2 * REACH + 1
	var heights := PackedFloat32Array()
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for z: int in range(-REACH, REACH + 1):
		for x: int in range(-REACH, REACH + 1):
			var y := land_height(x, z)
			var grass := Color("6f9a4d").lerp(Color("a9b465"), smoothstep(0, 13, y))
			surface.set_color(Color("c9b98a").lerp(grass, smoothstep(-1.8, -0.4, y)))
			surface.add_vertex(Vector3(x, y, z))
			if x < REACH and z < REACH:
				for step: int in [0, 1, side, 1, side + 1, side]:
					surface.add_index(heights.size() + step)
			heights.append(y)
	surface.generate_normals()
	var shape := HeightMapShape3D.new()
	shape.map_width = side
	shape.map_depth = side
	shape.map_data = heights
	_add_solid(surface.commit(), shape, Vector3.ZERO, Color.WHITE, StaticBody3D.new())

	var water := PlaneMesh.new()
	water.size = Vector2(30, 2 * REACH)
	var river := _painted(water, Color("4a8fb8"))
	river.position.y = WATER_Y
	add_child(river)


func _add_bridge() -> void:
	for span: int in [-1, 0, 1]:
		var deck := _add_box(
			Vector3(span * 6.9, 1.25 - absi(span) * 0.75, 0), Vector3(7.1, 0.3, 4), WOOD
		)
		deck.rotation.z = span * -0.215
		for side: float in [-1.95, 1.95]:
			var rail := _add_box(
				deck.position + Vector3(0, 0.55, side), Vector3(7.1, 0.8, 0.1), WOOD.darkened(0.2)
			)
			rail.rotation = deck.rotation
	for x: float in [-3.2, 3.2]:
		_add_box(Vector3(x, -1.2, 0), Vector3(0.8, 4.6, 3.6), STONE)


func _add_terrace(at: Vector3) -> void:
	_add_box(at + Vector3(0, 1, 0), Vector3(14, 4, 10), STONE)
	_add_footing(at, Vector2(14, 10))
	for step: int in 14:
		var top := 2.8 - 0.2 * step
		_add_box(
			at + Vector3(-3, top / 2 - 0.5, 5.25 + 0.5 * step),
			Vector3(4, top + 1, 0.5),
			STONE.lightened(0.15)
		)
	_add_box(at + Vector3(4, 7, -2), Vector3(4, 8, 4), PLASTER)
	_add_footing(at + Vector3(4, 3, -2), Vector2(4, 4))
	_add_roof(at + Vector3(4, 12.25, -2), Vector3(4.8, 2.5, 4.8))


func _add_hall() -> void:
	for storey: int in [1, 2]:
		var middle := HALL + Vector3.UP * STOREY * storey
		_add_deck(middle, Vector2(14, 12), PLASTER)
		_add_rail(middle + Vector3(0, 0, -5.9), Vector2(14, 0.1))
		_add_rail(middle + Vector3(-6.9, 0, 0), Vector2(0.1, 12))
	_add_rail(HALL + Vector3(6.9, 2 * STOREY, 0), Vector2(0.1, 12))
	for x: float in [-6.5, 0, 6.5]:
		for z: float in [-5.5, 5.5]:
			_add_pillar(HALL + Vector3(x, 0, z), 2 * STOREY)
	_add_flight(HALL + Vector3(-5.5, 0, 7.25), 1)
	_add_deck(HALL + Vector3(3, STOREY, 8.5), Vector2(3.5, 5), PLASTER)
	_add_pillar(HALL + Vector3(4.3, 0, 10.5), STOREY)
	_add_flight(HALL + Vector3(1.25, STOREY, 9.75), -1)
	_add_deck(HALL + Vector3(-6.75, 2 * STOREY, 8.5), Vector2(2.5, 5), PLASTER)
	_add_pillar(HALL + Vector3(-7.5, 0, 10.5), 2 * STOREY)


## Open treads that climb one storey along x.
func _add_flight(foot: Vector3, direction: float) -> void:
	for step: int in roundi(STOREY / STEP):
		var tread := foot + Vector3(direction * 0.45 * (step + 0.5), STEP * (step + 1), 0)
		_add_deck(tread, Vector2(0.46, 2.5), WOOD.lightened(0.2))


## It joins the hall to the terrace, over the river and over the agents on its bank.
func _add_high_bridge() -> void:
	var middle := Vector3(-1, STOREY, HALL.z)
	_add_deck(middle, Vector2(32, 5), WOOD.lightened(0.2))
	for side: float in [-2.45, 2.45]:
		_add_rail(middle + Vector3.BACK * side, Vector2(32, 0.1))
		for x: float in [-12, -4, 4, 10]:
			var foot := Vector3(x, land_height(x, middle.z + side), middle.z + side * 0.85)
			_add_pillar(foot, STOREY - foot.y)


func _add_deck(top: Vector3, size: Vector2, colour: Color) -> void:
	_add_box(top + Vector3.DOWN * STEP / 2, Vector3(size.x, STEP, size.y), colour)


func _add_rail(foot: Vector3, size: Vector2) -> void:
	_add_box(foot + Vector3.UP * 0.325, Vector3(size.x, 0.65, size.y), WOOD.darkened(0.2))


## It stops just under the deck that it carries.
func _add_pillar(foot: Vector3, height: float) -> void:
	_add_box(foot + Vector3.UP * (height - 0.1) / 2, Vector3(0.5, height - 0.1, 0.5), STONE)
	_add_footing(foot, Vector2(0.5, 0.5))


## A floor query does not see a wall that reaches over its start, so agents turn back at this ledge.
func _add_footing(foot: Vector3, size: Vector2) -> PhysicsBody3D:
	return _add_box(foot, Vector3(size.x + 0.5, 1.1, size.y + 0.5), STONE.darkened(0.15))


func _add_house(point: Vector2, yaw: float) -> void:
	var base := Vector3(point.x, land_height(point.x, point.y), point.y)
	var walls := _add_box(base + Vector3.UP, Vector3(5, 4, 6.5), PLASTER)
	walls.rotation.y = yaw
	_add_footing(base, Vector2(5, 6.5)).rotation.y = yaw
	# A door and windows, each one thin box that shows through on opposite walls.
	var openings: Dictionary[Vector3, Vector3] = {
		Vector3(0, 0.4, 0): Vector3(1.1, 2.1, 6.6),
		Vector3(0, 0.7, 1.5): Vector3(5.1, 0.9, 1),
		Vector3(0, 0.7, -1.5): Vector3(5.1, 0.9, 1),
	}
	for centre: Vector3 in openings:
		var mesh := BoxMesh.new()
		mesh.size = openings[centre]
		var opening := _painted(mesh, WOOD.darkened(0.4))
		opening.position = centre
		walls.add_child(opening)
	_add_roof(base + Vector3.UP * 4, Vector3(5.8, 2, 7.2)).rotation.y = yaw


func _add_trees() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for tree: int in 130:
		var base := Vector3(random.randf_range(-76, 76), 0, random.randf_range(-76, 76))
		base.y = land_height(base.x, base.z)
		if base.y < 2:
			continue
		_add_box(base + Vector3.UP, Vector3(0.4, 3, 0.4), WOOD)
		var crown := CylinderMesh.new()
		crown.top_radius = 0
		crown.bottom_radius = random.randf_range(1.4, 2.2)
		crown.height = crown.bottom_radius * 2.8
		crown.radial_segments = 7
		var centre := base + Vector3.UP * (2.2 + crown.height / 2)
		var canopy := _add_solid(
			crown, crown.create_convex_shape(), centre, LEAF, StaticBody3D.new()
		)
		# SceneGround ignores this group, so agents walk under the branches.
		canopy.add_to_group(&"Canopy")
		canopy.add_to_group(NOT_GROUND)


func _add_roof(centre: Vector3, size: Vector3) -> PhysicsBody3D:
	var mesh := PrismMesh.new()
	mesh.size = size
	return _add_solid(mesh, mesh.create_convex_shape(), centre, TILE, StaticBody3D.new())


func _add_box(
	centre: Vector3, size: Vector3, colour: Color, body: PhysicsBody3D = null
) -> PhysicsBody3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	var shape := BoxShape3D.new()
	shape.size = size
	return _add_solid(mesh, shape, centre, colour, body if body else StaticBody3D.new())


func _add_solid(
	mesh: Mesh, shape: Shape3D, at: Vector3, colour: Color, body: PhysicsBody3D
) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.add_child(_painted(mesh, colour))
	body.position = at
	add_child(body)
	return body


func _painted(mesh: Mesh, colour: Color) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	return instance
