# Builds the level in job.json, and plays each of its trials with a body of its own, all at once.
# A trial is one move, or a ride: a move on to a platform, the platform's journey, and a move off it.
extends SceneTree

const Body = preload("body.gd")
const Character = preload("character.gd")
const Pilot = preload("pilot.gd")

const SETTLING = 0.05  # seconds
const LONGEST = 90.0  # seconds
const STUCK = 1.0  # seconds without moving
const RIDE_SPEED = 3.0
const PLATFORM_THICKNESS = 0.2
const POINTS = ["start", "turn", "aim", "edge", "platform", "low", "high", "up"]

var job = with_points(JSON.parse_string(FileAccess.get_file_as_string("res://job.json")))
var trials = []
var seconds = 0.0


class Trial:
	var character: Character
	var moves: Array
	var springs: Array
	var pilot: Pilot
	var platform = null
	var platform_at: Vector3
	## Where each move ended.
	var landings := []
	var pressed := []
	var trace := []
	var is_over := false
	var last_seen_at: Vector3
	var last_moved := 0.0
	## The spring that threw the body, until the body is out of it.
	var _thrown_by = null
	var _is_aboard := false
	var _stood_for := 0.0
	var _height: float

	func step(delta: float) -> void:
		var move = moves[landings.size()]
		if platform != null:
			character.body.node.set_collision_mask_value(2, _platform_is_there())
		if pilot == null:
			if not landings.is_empty() and not _ride_to(move, delta):
				return
			pilot = Pilot.new(character, move)
			pressed.append(pilot.pressed)
			if move.legs[0].press == "spring":
				_thrown_by = _spring_touched(Character.TOUCH)
				if _thrown_by != null:
					character.bounce(_thrown_by.up, _thrown_by.height)
		pilot.step(delta)
		var spring = _spring_touched(-0.001)
		var is_caught = spring != null and spring != _thrown_by
		if is_caught:
			character.bounce(spring.up, spring.height)
		if pilot.has_landed or is_caught:
			landings.append({"feet": character.body.feet(), "spring": springs.find(spring) if is_caught else -1})
			pilot = null
			is_over = is_caught or landings.size() == moves.size()

	## The survey takes it that the player waits for the right moment. So a platform is never in the way: it is there
	## for the body that comes down on it at the end of a flight, and until that body has left it again.
	func _platform_is_there() -> bool:
		if not landings.is_empty():
			return pilot == null or not pilot.has_left_floor
		var is_above = character.body.feet().y > platform_at.y + PLATFORM_THICKNESS / 2 - 0.02
		return is_above and pilot != null and pilot.is_on_last_leg()

	## The body walks to the middle, stands while the platform travels, and walks to where its next move starts.
	func _ride_to(move: Dictionary, delta: float) -> bool:
		var is_there = platform_at.distance_to(move.platform) < 0.0001
		var way = Body.flat((move.start - move.edge * 0.05 if is_there else platform_at) - character.body.feet())
		_stood_for = _stood_for + delta if is_there else 0.0
		if is_there and way.length() < 0.005 and _stood_for > SETTLING:
			_stood_for = 0
			return true
		_is_aboard = _is_aboard or way.length() < 0.01
		if _is_aboard:
			platform_at = platform_at.move_toward(move.platform, RIDE_SPEED * delta)
		platform.position = platform_at if character.body.is_3d else Body.in_pixels(platform_at)
		character.stick = way / delta if is_there or not _is_aboard else Vector3.ZERO
		character.step(delta)
		return false

	func _spring_touched(margin: float):
		var feet = character.body.feet()
		for spring in springs:
			var across = Body.flat(feet.clamp(spring.low, spring.high) - feet).length()
			var is_level = feet.y <= spring.high.y + margin and feet.y + _height >= spring.low.y
			if is_level and across <= character.numbers.character_motor.radius + margin:
				return spring
		return null


## JSON has no vectors.
static func with_points(value, key = ""):
	if value is Dictionary:
		for name in value:
			value[name] = with_points(value[name], name)
	elif value is Array and key in POINTS:
		return Body.point(value)
	elif value is Array and key not in ["triangles", "polygons"]:
		return value.map(func(each): return with_points(each))
	return value


func _initialize():
	var is_3d = job.has("triangles")
	root.add_child(mesh_level() if is_3d else side_level())
	for planned in job.trials:
		var trial = Trial.new()
		var numbers = job.presets[planned.preset]
		var first = planned.moves[0]
		trial._height = numbers.crouch.height if planned.crouches else numbers.character_motor.height
		var config = load("res://%d.json" % planned.preset)
		var at = first.start + Vector3.UP * (0.0 if first.legs[0].press == "spring" else 0.003)
		var body = Body.new(is_3d, numbers.character_motor, trial._height, config, at)
		trial.character = Character.new(body, numbers, planned.sprints)
		trial.moves = planned.moves
		trial.springs = job.springs
		root.add_child(body.node)
		if first.has("platform"):
			trial.platform = platform(is_3d, Body.point(planned.platform_size), first.platform)
			trial.platform_at = first.platform
			root.add_child(trial.platform)
		trials.append(trial)
	for rider in trials.filter(func(trial): return trial.platform != null):
		for other in trials.filter(func(trial): return trial.platform != null and trial != rider):
			rider.character.body.node.add_collision_exception_with(other.platform)


func mesh_level():
	var collider = CollisionShape3D.new()
	collider.shape = ConcavePolygonShape3D.new()
	collider.shape.backface_collision = true
	collider.shape.set_faces(PackedVector3Array(job.triangles.map(Body.point)))
	var level = StaticBody3D.new()
	level.add_child(collider)
	return level


func side_level():
	var level = StaticBody2D.new()
	for polygon in job.polygons:
		var collider = CollisionShape2D.new()
		collider.shape = ConvexPolygonShape2D.new()
		collider.shape.set_point_cloud(polygon.corners.map(func(at): return Vector2(at[0], -at[1]) * Body.PIXELS))
		collider.one_way_collision = polygon.one_way
		level.add_child(collider)
	return level


func platform(is_3d: bool, size: Vector3, middle: Vector3):
	var body = AnimatableBody3D.new() if is_3d else AnimatableBody2D.new()
	var collider = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	collider.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	collider.shape.size = size if is_3d else Body.in_pixels(size).abs()
	collider.shape.set("margin", 0.001)
	body.position = middle if is_3d else Body.in_pixels(middle)
	body.collision_layer = 0b10
	body.add_child(collider)
	return body


func _physics_process(delta):
	seconds += delta
	var playing = trials.filter(func(trial): return not trial.is_over)
	for trial in trials:
		if trial.is_over:
			trial.character.body.node.process_mode = Node.PROCESS_MODE_DISABLED  # its node has reported by now
		elif seconds > SETTLING:
			trial.step(delta)
			var feet = trial.character.body.feet()
			if feet.distance_to(trial.last_seen_at) > 0.15:
				trial.last_seen_at = feet
				trial.last_moved = seconds
			trial.is_over = trial.is_over or feet.y < job.bottom or seconds > trial.last_moved + STUCK
			if job.has("traced"):
				trial.trace.append(trial.character.body.feet())
		elif trial.moves[0].legs[0].press != "spring":
			trial.character.body.move(Vector3.DOWN)
	if playing.is_empty() or seconds > LONGEST:
		print("REPLAYED ", JSON.stringify(trials.map(report)))
		return true
	return false


func report(trial: Trial) -> Dictionary:
	var numbers = func(at): return [at.x, at.y, at.z]
	return {
		"landings": trial.landings.map(func(landing): return numbers.call(landing.feet)),
		"springs": trial.landings.map(func(landing): return landing.spring),
		"damage": trial.character.body.damage,
		"pressed": trial.pressed.map(func(places): return places.map(numbers)),
		"trace": trial.trace.map(numbers),
	}
