# Plays one planned move, once, with a character's stick and buttons. It can see the level, and cannot move the body.
#
# A plan has `legs`. Each is begun with its `press` when the feet have sunk to its `start`, and is steered by way of
# its `turn` to where the next begins. The move is over when the body first lands.

const Body = preload("body.gd")
const Character = preload("character.gd")

const AT_A_WALL = ["wall_jump", "wall_climb", "mantle"]
## Metres. The survey knows a wall's place in 3D only to a column, so the pilot looks this far for it.
const NEAR = 0.4

var has_left_floor := false
var has_landed := false
## For each leg that was begun, where the feet were.
var pressed := []

var _character: Character
var _body: Body
var _plan: Dictionary
var _legs: Array
var _at := -1
var _has_turned := false
var _has_eased := false
## The way from the start over the edge, if there is one.
var _edge: Vector3
var _heading: Vector3
## A little further the way that the body last went. The engine's margin would catch a corner that near.
var _wary := Vector3.ZERO


func _init(character: Character, plan: Dictionary):
	_character = character
	_body = character.body
	_plan = plan
	_legs = plan.legs
	_edge = plan.edge
	_heading = _edge
	for leg in _legs.filter(func(leg): return leg.press == "wall_jump" and _body.is_3d):
		var shift = _against_wall(leg.start) - leg.start
		leg.start += shift
		leg.turn += shift


## In 3D a wall jump may be planned a column away from its wall.
func _against_wall(place: Vector3) -> Vector3:
	var nearest = Vector3.ONE
	for side in _body.sides():
		var hit = _body.look(place, side * NEAR)
		if hit != null and not _body.is_floor(hit.normal) and hit.distance < nearest.length():
			nearest = side * hit.distance
	return place if nearest == Vector3.ONE else place + nearest


func step(delta: float) -> void:
	if _at < 0:
		_run_up(delta)
	if _at >= 0 and not _character.is_busy():
		while _at + 1 < _legs.size() and not _character.is_busy() and _is_due(_legs[_at + 1], delta):
			if not _begin(_at + 1):
				break
		if is_on_last_leg() and _plan.eased_by != "" and not _has_eased and not _character.is_busy():
			_ease(delta)
		_steer(delta)
	_character.step(delta)
	if _at < 0 or _character.is_busy():
		return
	if not _character.is_on_floor():
		has_left_floor = true
	elif has_left_floor or (is_on_last_leg() and _is_at(_plan.aim, 0.01)):
		# A climb may end on the very floor that the next leg leaves, and a low ledge may need no mantle after all.
		var next = {} if is_on_last_leg() else _legs[_at + 1]
		var goes_on = not next.is_empty() and _is_at(next.start, NEAR)
		has_landed = not goes_on or next.press == "mantle" and _is_at(_plan.aim, NEAR)


func is_on_last_leg() -> bool:
	return _at + 1 == _legs.size()


func _is_at(place: Vector3, across: float) -> bool:
	var miss = place - _body.feet()
	return Body.flat(miss).length() < across and abs(miss.y) < 0.15


## To the edge. A jump is made there, or from the last of the floor.
func _run_up(delta: float) -> void:
	var feet = _body.feet()
	var stride = _character.allowed(Body.flat(_legs[0].start - feet) / delta) * delta
	if _legs[0].press == "jump":
		while stride.length() > 0.001 and not _has_floor(feet + stride + _edge * 0.005):
			stride /= 2
	if stride.dot(_edge) <= 0.001 or _legs[0].press == "spring" or not _character.is_on_floor():
		_begin(0)
	_character.stick = stride / delta


func _has_floor(place: Vector3) -> bool:
	var hit = _body.look(place + Vector3.UP * 0.1, Vector3.DOWN * 0.2)
	return hit != null and _body.is_floor(hit.normal)


func _target(leg: int) -> Vector3:
	return _legs[leg + 1].start if leg + 1 < _legs.size() else _plan.aim


func _is_due(leg: Dictionary, delta: float) -> bool:
	var feet = _body.feet()
	var away = Body.flat(leg.start - feet).length()
	if _character.upward > 0:
		return false
	if _character.is_on_floor():
		if _edge != Vector3.ZERO and not has_left_floor:
			return false
		return _is_at(leg.start, NEAR if leg.press in AT_A_WALL or has_left_floor else 0.02)
	var is_last_chance = _character.since_floor + delta > _character.numbers.air_move.coyote_time
	if leg.press == "late_jump" and is_last_chance:
		return true
	var is_low_enough = feet.y - _character.next_drop(delta) < leg.start.y
	if leg.press in AT_A_WALL:
		return is_low_enough and away < 2 * NEAR
	# It may begin just under a wall, which the body is still sliding down.
	var way = Body.flat(leg.start - feet)
	var lower = Vector3(feet.x, leg.start.y - 0.1, feet.z)
	return is_low_enough and not (feet.y > lower.y and _body.look(feet, way) != null and _body.look(lower, way) == null)


func _begin(index: int) -> bool:
	var leg = _legs[index]
	var onward = Body.flat(_target(index) - leg.start)
	var toward = onward.normalized() if onward.length() > 0.001 else _heading
	var has_begun := true
	match leg.press:
		"jump", "late_jump", "air_jump":
			has_begun = _character.jump(leg.rise)
		"wall_jump":
			has_begun = _character.wall_jump()
		"wall_climb":
			has_begun = _character.climb(max(leg.peak + 0.01, _body.feet().y + min(leg.rise, 0.1)))
		"mantle":
			has_begun = _character.mantle(toward, leg.peak)
		"dash":
			var is_free = _body.look(_body.feet(), toward * 2 * NEAR) == null
			if onward.length() < NEAR and is_free:  # it ends at once, so it goes against a wall
				var wall = _body.wall_within(NEAR)
				toward = toward if wall.dot(toward) < -0.1 or wall == Vector3.ZERO else -wall
			has_begun = _character.dash(toward * leg.burst + Vector3.UP * leg.rise)
		"glide":
			has_begun = _character.glide()
		"let_go":
			has_begun = _character.let_go()
	if has_begun:
		_at = index
		_has_turned = leg.turn == leg.start
		has_left_floor = has_left_floor or leg.press in AT_A_WALL
		_heading = toward
		pressed.append(_body.feet())
	return has_begun


## The move that ends the fall, in the last step before the landing.
func _ease(delta: float) -> void:
	var drop = _character.next_drop(delta) + (0.05 if _plan.eased_by == "glide" else 0.015)
	if _character.upward > 0 or _body.feet().y - drop > _plan.aim.y + 0.2:
		return
	var is_over_it = _body.look(_body.feet() + _character.stick.limit_length(10) * delta, Vector3.DOWN * (drop + 0.005))
	if is_over_it == null and _body.look(_body.feet(), Vector3.DOWN * (drop + 0.005)) == null:
		return
	_has_eased = true
	match _plan.eased_by:
		"air_jump":
			_character.jump(0)
		"dash":
			_character.dash(Vector3.UP)
		"glide":
			_character.glide()


func _steer(delta: float) -> void:
	var leg = _legs[_at]
	var feet = _body.feet()
	var target = _target(_at)
	var next = _legs[_at + 1] if _at + 1 < _legs.size() else {"press": ""}
	var needs = next.peak if next.press == "mantle" else min(target.y, leg.peak)
	var must_rise = needs > feet.y and (_character.upward > 0 or next.press == "mantle")
	var way = Body.flat(target - feet)

	if leg.press == "drop" and _character.is_on_floor() and _edge != Vector3.ZERO:
		_character.stick = _edge * (leg.speed if way.dot(_edge) > NEAR else 1.0)  # on, until the floor ends
		return
	if not _has_turned:  # out from under a ledge, and on until the way up is clear
		var outward = Body.flat(leg.turn - leg.start).normalized()
		var left = Body.flat(leg.turn - feet).dot(outward)
		_has_turned = left < 0.001 and (left < -NEAR or not (must_rise and _room(feet, needs) < INF))
		if not _has_turned:
			_character.stick = (outward * max(left + 0.005, 0.03) / delta).limit_length(leg.speed)
			return
	if next.press in ["wall_jump", "wall_climb"] and way.length() < NEAR and feet.y < target.y + NEAR:
		var wall = _body.wall_within(NEAR, _character.spent_wall if next.press == "wall_jump" else Vector3.ZERO)
		way = way if wall == Vector3.ZERO else way.slide(wall) - wall * NEAR

	# Do not go in under the ledge that is to be got on, nor in over the one that is to be got under.
	var height = needs if must_rise else min(target.y + 0.1, feet.y)
	var stride = _character.allowed((way / delta).limit_length(leg.speed)) * delta
	if stride.length() > 0.0005:
		_wary = stride.normalized() * 0.01
	var ledge = _room(target + _wary, height)
	var is_barred = func(place): return abs(_room(place, height) - ledge) < NEAR
	if ledge < INF:
		if is_barred.call(feet + _wary / 2):
			stride = _way_out(is_barred, stride, way)
		elif is_barred.call(feet + stride + _wary) and _body.look(feet, stride + _wary) == null:
			stride = stride / 4 if not is_barred.call(feet + stride / 4 + _wary) else Vector3.ZERO
	_character.stick = stride / delta


## Near its target, the body makes for the nearest place that is not barred.
func _way_out(is_barred: Callable, stride: Vector3, way: Vector3) -> Vector3:
	if way.length() > NEAR:
		return stride
	for distance in [0.02, 0.08, 0.2]:
		for side in _body.sides():
			if _body.look(_body.feet(), side * distance) == null and not is_barred.call(_body.feet() + side * distance):
				return side * distance
	return stride


## How far a body that is as high as this one, but at `place`, would get on its way up or down to `height`.
## It is infinite if no ceiling or floor is in the way.
func _room(place: Vector3, height: float) -> float:
	place.y = _body.feet().y
	var hit = _body.look(place, Vector3.UP * (height - place.y)) if height != place.y else null
	var is_in_the_way = hit != null and (hit.normal.y < -0.1 if height > place.y else _body.is_floor(hit.normal))
	return hit.distance if is_in_the_way else INF
