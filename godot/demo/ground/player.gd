extends CharacterBody3D
## Its collider floats above its feet, and ground_y_below stands it on stairs and under the bridge.

const SPEED := 7.0
const TURN_SPEED := 2.2
const JUMP_SPEED := 6.0
const GRAVITY := 16.0

var is_standing := false

var _ground: SceneGround


func start(ground: SceneGround) -> void:
	_ground = ground
	var spawn: Dictionary = ground.default_spawn()
	position = spawn.position
	rotation.y = spawn.yaw
	velocity = Vector3.ZERO


func _physics_process(delta: float) -> void:
	if not _ground:
		return
	rotate_y(_axis(KEY_D, KEY_A) * TURN_SPEED * delta)
	var rise := velocity.y - GRAVITY * delta
	if is_standing and Input.is_physical_key_pressed(KEY_SPACE):
		rise = JUMP_SPEED
	velocity = basis.z * _axis(KEY_W, KEY_S) * SPEED + Vector3.UP * rise
	move_and_slide()

	var floor_y: Variant = _ground.ground_y_below(position + Vector3.UP * 0.3)
	var snap := 0.3 if is_standing else 0.0
	is_standing = floor_y != null and velocity.y <= 0 and position.y <= floor_y + snap
	if is_standing:
		position.y = floor_y
		velocity.y = 0
	# The moving platform is never ground, so the collider rides it.
	is_standing = is_standing or is_on_floor()
	if position.y < -30:
		start(_ground)


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)
