# What a 2D or 3D body touches, for Godot 3 and 4.
# What the two versions spell differently is looked up by name, so that both can load this file.

const Areas = preload("fall_areas.gd")

# The same in each of the four physics servers.
const BODY_STATE_TRANSFORM = 0
# A lake may touch very many bodies, and the character must be among those that are listed.
const MOST_BODIES = 4096

var _body
var _is_2d
var _is_godot_3 = Engine.get_version_info()["major"] == 3
var _area_query
var _body_query
var _water_has_not_noticed = false


func _init(body):
	_body = body
	_is_2d = body is Node2D
	_area_query = _new_query()
	_area_query.collide_with_areas = true
	_area_query.collide_with_bodies = false
	_body_query = _new_query()


# The faces that the latest move_and_slide() met, each with its normal, collider and velocity.
func faces_met():
	var faces = []
	for index in range(_body.call("get_slide_count" if _is_godot_3 else "get_slide_collision_count")):
		faces += _faces_of(_body.get_slide_collision(index))
	return faces


# A body that only stands, or is snapped to its floor, meets nothing. This feels for the floor.
func faces_along(motion):
	var test_only = [motion, true, true, true] if _is_godot_3 else [motion, true]
	var collision = _body.callv("move_and_collide", test_only)
	return [] if collision == null else _faces_of(collision)


# False while nothing could stop the body: its shapes are all off, or it looks at no layer.
func has_collider():
	return _body.collision_mask != 0 and _shapes_of(_body) != []


# Asked directly: an Area's signals come a step late, when shallow water has already been crossed.
func touches_water(has_just_landed):
	var space = _world_of(_body).direct_space_state
	for shape in _shapes_of(_body):
		_area_query.shape_rid = shape["rid"]
		_area_query.transform = shape["transform"]
		for hit in space.intersect_shape(_area_query):
			if is_node(hit["collider"]) and _is_water(hit["collider"]):
				return true
	return _touches_water_on_no_layer(has_just_landed)


# Whether a face's body is in this group. The nodes above it count too, since an imported model
# keeps its body out of reach. "Deep Snow" and deep_snow are the same group.
func in_group(face, group):
	var node = face["collider"] if is_node(face["collider"]) else null
	while node != null:
		if _has_group(node, group):
			return true
		node = node.get_parent()
	return false


func is_node(collider):
	return is_instance_valid(collider) and collider is Node and collider.is_inside_tree()


func _faces_of(collision):
	# Only in Godot 4's 3D does one collision hold several faces, which its getters take by number.
	var has_several = collision.has_method("get_collision_count")
	var faces = []
	for index in range(collision.get_collision_count() if has_several else 1):
		var number = [index] if has_several else []
		var face = {
			"normal": collision.callv("get_normal", number),
			"collider": collision.callv("get_collider", number),
			"velocity": collision.callv("get_collider_velocity", number),
		}
		faces.append(face)
	return faces


func _has_group(node, group):
	for each in node.get_groups():
		if _plain(each) == _plain(group):
			return true
	return false


func _plain(group):
	return str(group).to_lower().replace(" ", "").replace("_", "").replace("-", "")


# The group may be on a node above the Area. One that is above the body too does not count, or a
# character in a group named Water would swim in its own hit box.
func _is_water(area):
	var node = area
	while node != null and (node == area or not _holds_body(node)):
		if _has_group(node, "water"):
			return true
		node = node.get_parent()
	return false


func _holds_body(node):
	return node == _body or node.call("is_a_parent_of" if _is_godot_3 else "is_ancestor_of", _body)


# No query finds an Area that is on no layer. Its own list of bodies is late, but costs nothing.
# So the exact and slower question is kept for a landing, and for as long as the two disagree.
func _touches_water_on_no_layer(has_just_landed):
	var must_be_exact = has_just_landed or _water_has_not_noticed
	_water_has_not_noticed = false
	for id in Areas.of(_body.get_tree(), Areas).on_no_layer(has_just_landed):
		var area = instance_from_id(id)
		if not is_node(area) or (area is Node2D) != _is_2d:
			continue
		if area.monitoring and area.overlaps_body(_body):
			if _is_water(area):
				return true
		elif must_be_exact and _is_water(area) and _finds_body(area):
			_water_has_not_noticed = true
			return true
	return false


# Looks for the body with the Area's shapes.
func _finds_body(area):
	if _world_of(area) != _world_of(_body):
		return false
	# The physics server moves a body a step after its node, so the shapes are moved back as far.
	var server = Engine.get_singleton(_class_named("PhysicsServer%s", "Physics%sServer"))
	var lagging = server.body_get_state(_body.get_rid(), BODY_STATE_TRANSFORM)
	var back = lagging * _body.global_transform.affine_inverse()
	for shape in _shapes_of(area):
		_body_query.shape_rid = shape["rid"]
		_body_query.transform = back * shape["transform"]
		for hit in _world_of(_body).direct_space_state.intersect_shape(_body_query, MOST_BODIES):
			if hit["rid"] == _body.get_rid():
				return true
	return false


# The shapes that are switched on, each with its place in the world.
func _shapes_of(object):
	var shapes = []
	for id in object.get_shape_owners():
		if not object.is_shape_owner_disabled(id):
			var place = object.global_transform * object.shape_owner_get_transform(id)
			for index in range(object.shape_owner_get_shape_count(id)):
				var shape = object.shape_owner_get_shape(id, index)
				shapes.append({"rid": shape.get_rid(), "transform": place})
	return shapes


func _world_of(node):
	return node.call("get_world_2d" if _is_2d else ("get_world" if _is_godot_3 else "get_world_3d"))


func _new_query():
	var kind = _class_named("PhysicsShapeQueryParameters%s", "Physics%sShapeQueryParameters")
	return ClassDB.call("instance" if _is_godot_3 else "instantiate", kind)


# The names have %s where 2D or 3D goes. Godot 3 leaves out 3D.
func _class_named(in_godot_4, in_godot_3):
	if _is_godot_3:
		return in_godot_3 % ("2D" if _is_2d else "")
	return in_godot_4 % ("2D" if _is_2d else "3D")
