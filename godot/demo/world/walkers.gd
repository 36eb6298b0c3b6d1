extends "../ground/crowd.gd"
## Shows the people who walk the pavements. SceneGround puts their feet on the ground.

const People := preload("../traffic/people.gd")

## The ground is sought from this far over a footway.
const LIFT := 0.3


func populate(ground: SceneGround) -> void:
	_prepare(ground)
	multimesh.visible_instance_count = 0
	set_physics_process(false)


func follow(people: People) -> void:
	var above := PackedVector3Array()
	headings.clear()
	for person: int in people.travellers.count():
		above.append(people.position_of(person) + Vector3.UP * LIFT)
		headings.append(Vector2(people.heading_of(person).x, people.heading_of(person).z))

	var started := Time.get_ticks_usec()
	var heights := _ground.ground_y_below_many(above)
	cost_msec = lerpf(cost_msec, (Time.get_ticks_usec() - started) / 1000.0, 0.1)

	places = above
	for person: int in places.size():
		places[person].y = above[person].y - LIFT if is_nan(heights[person]) else heights[person]
