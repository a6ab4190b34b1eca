# A CharacterBody with the exported Fall Damage node on it, the same in 2D and 3D.
# A side view is played in 2D physics, at 100 pixels a metre. Points here are always Vector3 in metres, with y up.

const PIXELS = 100.0
const FallDamageNode = preload("res://kit/fall_damage.gd")

var node
var fall_damage = FallDamageNode.new()
var is_3d: bool
## The share of full health that the node has reported so far.
var damage := 0.0

var _collider
var _radius: float


static func in_pixels(vector: Vector3) -> Vector2:
	return Vector2(vector.x, -vector.y) * PIXELS


static func in_metres(vector) -> Vector3:
	return vector if vector is Vector3 else Vector3(vector.x, -vector.y, 0) / PIXELS


static func point(values) -> Vector3:
	return Vector3(values[0], values[1], values[2])


static func flat(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0, vector.z)


func _init(in_3d: bool, motor: Dictionary, height: float, config: JSON, at: Vector3):
	is_3d = in_3d
	_radius = motor.radius
	node = CharacterBody3D.new() if is_3d else CharacterBody2D.new()
	_collider = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	_collider.shape = CylinderShape3D.new() if is_3d else RectangleShape2D.new()
	if is_3d:
		_collider.shape.radius = _radius
		_collider.shape.margin = 0.001
		_collider.shape.height = height
	else:
		_collider.shape.size = Vector2(2 * _radius, height) * PIXELS
	_collider.position = _own(Vector3.UP * height / 2)
	node.position = _own(at)
	node.collision_layer = 0  # so that the bodies pass through each other
	node.floor_max_angle = deg_to_rad(motor.slope_limit)
	node.floor_snap_length = 0.1 if is_3d else 0.1 * PIXELS
	node.platform_on_leave = node.PLATFORM_ON_LEAVE_DO_NOTHING
	node.add_child(_collider)
	fall_damage.config = config
	fall_damage.pixels_per_metre = PIXELS
	fall_damage.landed.connect(func(share, _lethal): damage += share)
	node.add_child(fall_damage)


func feet() -> Vector3:
	return in_metres(node.position)


func move(velocity: Vector3) -> void:
	node.velocity = _own(velocity)
	node.move_and_slide()


## Godot has no Step Height, so games lift the body, move it on and put it down again.
func step_up(ahead: Vector3, height: float) -> void:
	for motion in [Vector3.UP * height, ahead, Vector3.DOWN * height]:
		node.move_and_collide(_own(motion))


## What the body would hit on that way, without moving it: null, or how far it gets and the normal of the face.
func look(from: Vector3, motion: Vector3):
	var hit = KinematicCollision3D.new() if is_3d else KinematicCollision2D.new()
	var place = Transform3D(Basis(), from) if is_3d else Transform2D(0, in_pixels(from))
	if not node.test_move(place, _own(motion), hit):
		return null
	return {"distance": in_metres(hit.get_travel()).length(), "normal": in_metres(hit.get_normal()).normalized()}


func is_floor(normal: Vector3) -> bool:
	return normal.y >= cos(node.floor_max_angle) - 0.001


func sides() -> Array:
	if not is_3d:
		return [Vector3.RIGHT, Vector3.LEFT]
	return range(8).map(func(side): return Vector3.RIGHT.rotated(Vector3.UP, TAU * side / 8))


## The way that the nearest wall within `distance` faces, or zero. Walls that face like `except` are passed over.
func wall_within(distance: float, except := Vector3.ZERO) -> Vector3:
	var facing := Vector3.ZERO
	for side in sides():
		var hit = look(feet(), side * distance)
		if hit == null or is_floor(hit.normal) or flat(hit.normal).normalized().dot(except) >= 0.5:
			continue
		facing = flat(hit.normal).normalized()
		distance = max(hit.distance, 0.001)
	return facing


func _own(vector: Vector3):
	return vector if is_3d else in_pixels(vector)
