extends Node3D
## Walks NavigationAgent3Ds from door to door, and notes any that treads on a road outside a
## crossing.

const Parts := preload("parts.gd")

# In metres.
const STRIDE := 0.4
## A walk ends this near its door, since the navigation mesh stops short of a wall.
const AT_DOOR := 1.0

const MOST_TICKS := 20000

var faults := []
var arrived := 0
var steps_on_crossings := 0

var _crossings := []


## Each of `walks` is a pair of doors.
func walk_all(walks: Array, streets: GroundworkStreets):
	var ways := Array(streets.footways()).map(streets.way)
	_crossings = ways.filter(func(way): return way.kind == "crossing")
	# The server takes in new regions at its next ticks.
	for tick in 10:
		await get_tree().physics_frame
	var agents := walks.map(_agent_for)
	for tick in MOST_TICKS:
		await get_tree().physics_frame
		agents = agents.filter(_step)
		if agents.is_empty():
			return
	faults.append("%d never arrived" % agents.size())


## Its settings are those that the guide gives.
func _agent_for(doors: Array) -> NavigationAgent3D:
	var walker := Node3D.new()
	var agent := NavigationAgent3D.new()
	agent.path_desired_distance = 0.2
	agent.path_search_max_polygons = 0
	walker.add_child(agent)
	walker.position = doors[0]
	add_child(walker)
	agent.target_position = doors[1]
	return agent


## Returns whether it walks on.
func _step(agent: NavigationAgent3D) -> bool:
	var walker: Node3D = agent.get_parent()
	walker.position = walker.position.move_toward(agent.get_next_path_position(), STRIDE)
	var at := walker.position
	var query := PhysicsRayQueryParameters3D.create(at + Vector3.UP / 2, at + Vector3.DOWN * 2)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	if hit and Parts.is_carriageway(Parts.shape_name(hit.collider, hit.shape)):
		if not _is_on_crossing(hit.position):
			faults.append("a walker is on the road at %s" % at)
			return false
		steps_on_crossings += 1
	if not agent.is_navigation_finished():
		return true
	if ((at - agent.target_position) * Vector3(1, 0, 1)).length() <= AT_DOOR:
		arrived += 1
	else:
		faults.append("a walk to %s ends at %s" % [agent.target_position, at])
	return false


func _is_on_crossing(point: Vector3) -> bool:
	for way in _crossings:
		var nearest := Geometry3D.get_closest_point_to_segment(point, way.points[0], way.points[-1])
		if nearest.distance_to(point) <= way.width / 2 + 0.1:
			return true
	return false
