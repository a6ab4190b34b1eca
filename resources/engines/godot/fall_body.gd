# Watches a 2D or 3D body that uses move_and_slide(), for Godot 3 and 4.
# What the two versions spell differently is looked up by name, so that both can load this file.

const Rule = preload("fall_rule.gd")
const Tracker = preload("fall_tracker.gd")

# A face steeper than 60 degrees is a wall.
const FLOOR_NORMAL = 0.5

var tracker
# Only for a 2D body. In 3D one unit is one metre.
var pixels_per_metre = 32.0
# Gaining more than this many metres a second in one step is a teleport, not a fall. 0 is off.
var teleport_speed = 100.0
# For a game that knows by itself when the character is in water.
var in_water = false

var _body
var _is_2d
var _is_godot_3 = Engine.get_version_info()["major"] == 3
var _water_query
var _last_position = null
var _last_pace = 0.0


func _init(body, settings):
	_body = body
	_is_2d = body is Node2D
	tracker = Tracker.new(settings)
	if _is_godot_3:
		var old = "Physics2DShapeQueryParameters" if _is_2d else "PhysicsShapeQueryParameters"
		_water_query = ClassDB.call("instance", old)
	else:
		var kind = "PhysicsShapeQueryParameters2D" if _is_2d else "PhysicsShapeQueryParameters3D"
		_water_query = ClassDB.call("instantiate", kind)
	_water_query.collide_with_areas = true
	_water_query.collide_with_bodies = false


# Starts the fall again from here. Call it after a teleport, and all along a ladder.
func reset_fall():
	_last_position = _body.global_transform.origin
	tracker.reset(_last_position.y * _metres_up())


# Call once a physics step, after move_and_slide(). Returns null or a landing.
func step(delta):
	if delta <= 0:
		return null
	var here = _body.global_transform.origin
	if _last_position == null:
		_last_position = here
	# Speed comes from the distance moved, since move_and_slide() zeroes the velocity on contact.
	var pace = here.distance_to(_last_position) * abs(_metres_up()) / delta
	if teleport_speed > 0 and pace > _last_pace + teleport_speed:
		reset_fall()
	else:
		_last_pace = pace
	var speed = (here.y - _last_position.y) * _metres_up() / delta
	_last_position = here
	return tracker.update(here.y * _metres_up(), speed, _body.is_on_floor(), _surface())


# What one unit of y is worth. In 2D, y counts pixels downwards.
func _metres_up():
	return -1.0 / pixels_per_metre if _is_2d else 1.0


func _surface():
	if in_water or _touches_water():
		return Rule.Surface.WATER
	var count = _body.call("get_slide_count" if _is_godot_3 else "get_slide_collision_count")
	for index in range(count):
		var contact = _body.get_slide_collision(index)
		var is_floor = contact.get_normal().y * sign(_metres_up()) >= FLOOR_NORMAL
		if is_floor and _in_group(contact.get_collider(), "no_fall_damage"):
			return Rule.Surface.NO_FALL_DAMAGE
	return Rule.Surface.GROUND


# Asked directly: an Area's signals come a step late, when shallow water has already been crossed.
func _touches_water():
	var getter = "get_world_2d" if _is_2d else ("get_world" if _is_godot_3 else "get_world_3d")
	var space = _body.call(getter).direct_space_state
	for id in _body.get_shape_owners():
		if _body.is_shape_owner_disabled(id):
			continue
		_water_query.transform = _body.global_transform * _body.shape_owner_get_transform(id)
		for index in range(_body.shape_owner_get_shape_count(id)):
			_water_query.shape_rid = _body.shape_owner_get_shape(id, index).get_rid()
			for hit in space.intersect_shape(_water_query):
				if _in_group(hit["collider"], "water"):
					return true
	return false


func _in_group(collider, group):
	return is_instance_valid(collider) and collider is Node and collider.is_in_group(group)
