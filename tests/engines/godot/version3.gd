# What the test scripts need that Godot 3 spells in its own way.

const Loader = preload("kit/godot3_loader.gd")
const FallBody = preload("kit/fall_body.gd")
const Rule = preload("kit/fall_rule.gd")

# Whether a body stays on its floor, follows a lift and keeps its speed, with no help from the game.
const STICKS_TO_FLOORS = false


static func read(path):
	var file = File.new()
	file.open(path, File.READ)
	return file.get_as_text()


static func parse(text):
	return JSON.parse(text).result


static func json(data):
	return JSON.print(data)


static func load_config(path):
	return Loader.load_config(path)


static func world():
	var viewport = Viewport.new()
	viewport.own_world = true
	return viewport


# `kind` is the Godot 4 name of a class, without its 2D or 3D.
static func make(kind, flat):
	# A new KinematicBody in 3D seems to arrive from the origin at speed, and would fling its rider.
	var lift = "KinematicBody" if flat else "StaticBody"
	var old = {"CharacterBody": "KinematicBody", "AnimatableBody": lift}.get(kind, kind)
	return ClassDB.instance(old + ("2D" if flat else ""))


static func box(size):
	var shape = RectangleShape2D.new() if size is Vector2 else BoxShape.new()
	shape.extents = size / 2
	return shape


# The few lines that the README gives for Godot 3. Returns what takes the game's calls.
static func watch(body, plan, _listener):
	var settings = Rule.for_variant(load_config("res://" + plan.config), plan.variant)
	return FallBody.new(body, settings)


static func calls_of(falls):
	return falls.tracker


# Returns the velocity that is left.
static func move(body, velocity, up, plan, falls):
	falls.up_direction = up
	velocity = body.move_and_slide(velocity, up, false, 4, deg2rad(plan.floor_angle))
	if plan.gives_velocity:
		falls.velocity = velocity
	return velocity


static func after_move(falls, delta, listener):
	var landing = falls.step(delta)
	if landing:
		var full = falls.tracker.settings.get("maxHealth", 100)
		listener.report(landing, Rule.health_after(falls.tracker.settings, landing, full, full))
