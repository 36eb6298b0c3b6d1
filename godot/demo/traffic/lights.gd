extends MultiMeshInstance3D
## A traffic light beside each stop line that has one, showing what the cars obey.

const CarModel := preload("car_model.gd")
const Traffic := preload("traffic.gd")

const MOST_LIGHTS := 256
const LANES_IN_A_FRAME := 100
const FROM_KERB := 0.4
## These tint a whole light, which leaves one of its two lamps bright.
const STOP := Color(1, 0.15, 0.15)
const GO := Color(0.15, 1, 0.6)

var _traffic: Traffic
## Each light's place, by a lane that it controls. The lanes are searched a few at a time, for ever.
var _shown: Dictionary[int, Transform3D] = {}
var _found: Dictionary[int, Transform3D] = {}
var _unsearched := PackedInt64Array()


func _init(traffic: Traffic) -> void:
	_traffic = traffic
	var parts := SurfaceTool.new()
	parts.begin(Mesh.PRIMITIVE_TRIANGLES)
	CarModel.add_box(parts, Vector3(0.12, 2.6, 0.12), Vector3(0, 1.3, 0), CarModel.DARK)
	CarModel.add_box(parts, Vector3(0.42, 0.9, 0.26), Vector3(0, 3, 0), CarModel.DARK)
	CarModel.add_box(parts, Vector3(0.28, 0.28, 0.1), Vector3(0, 3.2, 0.12), Color(1, 0.2, 0.1))
	CarModel.add_box(parts, Vector3(0.28, 0.28, 0.1), Vector3(0, 2.8, 0.12), Color(0.1, 1, 0.4))
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	parts.set_material(material)
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = parts.commit()
	multimesh.instance_count = MOST_LIGHTS


func _process(_delta: float) -> void:
	_search()
	var index := 0
	for lane: int in _shown:
		var is_green := _traffic.streets.is_green(lane, _traffic.clock)
		multimesh.set_instance_transform(index, _shown[lane])
		multimesh.set_instance_color(index, GO if is_green else STOP)
		index += 1
	multimesh.visible_instance_count = index


func count() -> int:
	return _shown.size()


func follow_origin(offset: Vector3) -> void:
	for places: Dictionary[int, Transform3D] in [_shown, _found]:
		for lane: int in places:
			places[lane] = places[lane].translated(offset)


func _search() -> void:
	if _unsearched.is_empty():
		_shown = _found
		_found = {}
		_unsearched = _traffic.streets.lanes()
	for id: int in _unsearched.slice(-LANES_IN_A_FRAME):
		var lane := _traffic.streets.way(id)
		if lane and lane.kind == "lane" and lane.next and _found.size() < MOST_LIGHTS:
			_add_light_of(lane)
	_unsearched.resize(maxi(_unsearched.size() - LANES_IN_A_FRAME, 0))


func _add_light_of(lane: Dictionary) -> void:
	var points: PackedVector3Array = lane.points
	var onward: int = lane.next[0]
	var is_near := points[-1].distance_to(_traffic.centre) < _traffic.radius
	if not is_near or _traffic.streets.way(onward).get("cycle", 0) == 0:
		return
	var facing := Basis.looking_at((points[-1] - points[-2]).slide(Vector3.UP))
	var width: float = lane.width
	# Only the lane by the kerb has a light, which serves the others too.
	var beside := points[-1] + facing.x * width + facing.z
	var nearest: Vector3 = _traffic.streets.nearest_lane(beside).point
	if nearest.distance_to(beside) > width / 2:
		_found[onward] = Transform3D(facing, points[-1] + facing.x * (width / 2 + FROM_KERB))
