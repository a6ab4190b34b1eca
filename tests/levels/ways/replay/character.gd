# A game's character controller. It has the preset's numbers and never sees a plan: a button that those numbers do not
# allow does nothing, and returns false. It moves only by the engine's physics, and has full control in the air.

const Body = preload("body.gd")

## Metres. A wall this near is touched, and a limit may be passed by this much, since the engine keeps a margin.
const TOUCH = 0.02
## A preset has no numbers for these.
const DASH_SPEED = 20.0
const CLIMB_SPEED = 4.0
const ARMS_LENGTH = 0.6

var body: Body
var numbers: Dictionary
## The velocity across that the player asks for.
var stick := Vector3.ZERO
var upward := 0.0
var since_floor := 0.0
## The way that the wall faces which was last jumped off, unless it may be jumped off again.
var spent_wall := Vector3.ZERO

var _air: Dictionary
var _pace: float
## What a spring, a wall jump or the end of a dash lets the body do across, until its next move.
var _thrown := Vector3.ZERO
var _push := Vector3.ZERO
var _exit_speed = null
var _dashed := Vector3.ZERO
var _has_jumped := false
var _spent := {}
var _dash := Vector3.ZERO
var _pull_up := 0.0
var _pull_over := Vector3.ZERO
var _climbs_to = null
var _climbed_wall := Vector3.ZERO


func _init(own_body: Body, preset: Dictionary, sprints: bool):
	body = own_body
	numbers = preset
	_air = preset.air_move
	_pace = preset.sprint.speed if sprints else preset.character_motor.run_speed
	_refill()


func is_on_floor() -> bool:
	return body.node.is_on_floor() and upward <= 0


## In a dash, a mantle or a climb, in which the stick does nothing.
func is_busy() -> bool:
	return _dash != Vector3.ZERO or _pull_over != Vector3.ZERO or _climbs_to != null


## From the floor, within Coyote Time of it, or else as an air jump. It is cut as near to `height` as it can be.
func jump(height: float) -> bool:
	if _has_jumped or since_floor > _air.coyote_time + 1e-6:
		if not _spend("air_jumps", _air.air_jumps):
			return false
	var lowest = _air.jump_height if _air.min_jump_height == null else _air.min_jump_height
	_begin_move(clamp(height, lowest, _air.jump_height))
	return true


func wall_jump() -> bool:
	var facing = body.wall_within(TOUCH, spent_wall)
	if facing == Vector3.ZERO or not _spend("wall_jumps", numbers.wall_jump.count):
		return false
	_begin_move(numbers.wall_jump.height)
	_push = facing * numbers.wall_jump.push
	spent_wall = Vector3.ZERO if numbers.wall_jump.same_wall else facing
	return true


func dash(direction: Vector3) -> bool:
	if not _spend("dashes", numbers.dash.count):
		return false
	_begin_move(0)
	_dash = (direction if numbers.dash.upward else Body.flat(direction)).normalized() * numbers.dash.distance
	_exit_speed = numbers.dash.exit_speed
	_dashed = Body.flat(_dash)
	if _dash.y > 0 and not _air.air_jump_ends_fall:
		body.fall_damage.reset_fall()  # as the exported README asks
	return true


## It lasts until the next move.
func glide() -> bool:
	if numbers.glide == null:
		return false
	_begin_move(0, max(upward, -numbers.glide.sink_speed))
	body.fall_damage.gliding = true
	return true


## On to a floor at about the height `top`, which must be within Reach and an arm's length.
func mantle(toward: Vector3, top: float) -> bool:
	var feet = body.feet()
	if not (numbers.mantle.in_air or is_on_floor()):
		return false
	for above in [0.01, 0.1, 0.25]:
		var rise = min(top + above - feet.y, numbers.mantle.reach + TOUCH)
		var raised = feet + Vector3.UP * rise
		if body.look(feet, Vector3.UP * rise) != null:
			return false
		for share in [0.25, 0.5, 1.0]:
			var over = toward * ARMS_LENGTH * share
			var ground = body.look(raised + over, Vector3.DOWN * min(rise, 0.3))
			if ground != null and body.is_floor(ground.normal) and body.look(raised, over) == null:
				_begin_move(0)
				_pull_up = rise
				_pull_over = over
				return true
	return false


## Up a wall that is touched, until the feet are at `top`, the wall ends or the strength does.
func climb(top: float) -> bool:
	_climbed_wall = body.wall_within(TOUCH)
	if _climbed_wall == Vector3.ZERO or _climb_left() <= 0:
		return false
	_begin_move(0)
	_climbs_to = top
	return true


func let_go() -> bool:
	_begin_move(0, upward)
	return true


## What a spring does to the body that touches it.
func bounce(up: Vector3, height: float) -> void:
	_refill()
	_begin_move(height * max(up.y, 0) ** 2)
	_thrown = Body.flat(up) * sqrt(2 * _air.gravity * height)
	body.fall_damage.reset_fall()


## How far the feet will go down in the next step of a fall.
func next_drop(delta: float) -> float:
	return -(upward + _next_upward(delta)) / 2 * delta


func step(delta: float) -> void:
	if _dash != Vector3.ZERO:
		var part = _dash.limit_length(DASH_SPEED * delta)
		_dash -= part
		body.move(part / delta)
	elif _pull_over != Vector3.ZERO:
		_pull(delta)
	elif _climbs_to != null:
		_climb(delta)
	else:
		_fly_or_run(delta)
	since_floor += delta
	if is_on_floor() and not is_busy():
		upward = 0
		since_floor = 0
		_refill()


func _fly_or_run(delta: float) -> void:
	var across = allowed(stick)
	if is_on_floor() and body.node.is_on_wall() and across != Vector3.ZERO:
		body.step_up(across * delta, numbers.character_motor.step_height)
		across = Vector3.ZERO
	var drop = next_drop(delta)
	upward = _next_upward(delta)
	body.move(across + Vector3.DOWN * drop / delta)
	if body.node.is_on_ceiling():
		upward = min(upward, 0)


func _pull(delta: float) -> void:
	var rise = min(_pull_up, CLIMB_SPEED * delta)
	var over = Vector3.ZERO if rise > 0 else _pull_over.limit_length(CLIMB_SPEED * delta)
	_pull_up -= rise
	_pull_over -= over
	body.move((over + Vector3.UP * rise) / delta)


func _climb(delta: float) -> void:
	var before = body.feet().y
	var rise = min(CLIMB_SPEED * delta, _climbs_to - before, _climb_left())
	var wall = body.look(body.feet(), -_climbed_wall * TOUCH)
	var leans = wall != null and wall.normal.y > 0.01
	if wall != null:
		body.move(Vector3.UP.slide(wall.normal) * rise / delta if leans else Vector3.UP * rise / delta)
	var climbed = body.feet().y - before
	_spent.climb += max(climbed, 0)
	if climbed < 0.001:
		_climbs_to = null


func _climb_left() -> float:
	return INF if numbers.wall_climb.height == null else numbers.wall_climb.height + TOUCH - _spent.climb


func _next_upward(delta: float) -> float:
	var fastest = INF if _air.terminal_speed == null else _air.terminal_speed
	if body.fall_damage.gliding:
		fastest = min(fastest, numbers.glide.sink_speed)
	return max(upward - _air.gravity * (1.0 if upward > 0 else _air.fall_gravity_scale) * delta, -fastest)


## As much of a velocity across as the character can do just now.
func allowed(wanted: Vector3) -> Vector3:
	var pace = _pace if _exit_speed == null or wanted.dot(_dashed) < 0 else _exit_speed
	if body.fall_damage.gliding and numbers.glide.speed != null:
		pace = numbers.glide.speed
	var direction = wanted.normalized()
	var off_the_wall = direction.dot(_push.normalized())
	if off_the_wall > 0:  # Push away from the wall, and the pace along it
		var along = sqrt(max(1 - off_the_wall ** 2, 1e-9))
		pace = max(pace, min(_push.length() / off_the_wall, pace / along))
	var thrown = direction.dot(_thrown)
	if thrown > 0:  # the throw, with a run in any direction added
		pace = max(pace, thrown + sqrt(max(pace ** 2 - _thrown.length_squared() + thrown ** 2, 0)))
	return wanted.limit_length(pace)


func _begin_move(rise: float, speed := 0.0) -> void:
	upward = sqrt(2 * _air.gravity * rise) + speed
	_has_jumped = true
	_thrown = Vector3.ZERO
	_push = Vector3.ZERO
	_exit_speed = null
	body.fall_damage.gliding = false


func _spend(what: String, count) -> bool:
	if count != null and _spent[what] >= count:
		return false
	_spent[what] += 1
	return true


func _refill() -> void:
	_spent = {"air_jumps": 0, "wall_jumps": 0, "dashes": 0, "climb": 0.0}
	spent_wall = Vector3.ZERO
	_has_jumped = false
