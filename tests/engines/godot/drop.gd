# Real physics: for each trial in trials.json, a body walks or jumps off a ledge and lands on a floor.
extends SceneTree

const Loader = preload("kit/godot3_loader.gd")
const FallBody = preload("kit/fall_body.gd")

const LEAVES_AT = 0.5
const WALK_SPEED = 3.0


class Trial:
	extends Viewport

	var plan
	var body
	var falls
	var flat
	var unit
	var time = 0.0
	var speed = 0.0
	var jumped = false
	var moved = false

	# Metres with up positive, as this trial's world counts them.
	func at(x, y):
		return Vector2(x, -y) * unit if flat else Vector3(x, y, 0)

	func place(node, x, y):
		node.set("position" if flat else "translation", at(x, y))

	func box(node, x, top, width, height, group = ""):
		var holder = CollisionShape2D.new() if flat else CollisionShape.new()
		holder.shape = RectangleShape2D.new() if flat else BoxShape.new()
		holder.shape.extents = (Vector2(width, height) * unit if flat else Vector3(width, height, width)) / 2
		node.add_child(holder)
		place(node, x, top - height / 2.0)
		if group:
			node.add_to_group(group)
		add_child(node)
		return node

	func solid():
		return StaticBody2D.new() if flat else StaticBody.new()

	func _ready():
		flat = plan.pixels_per_metre > 0
		unit = plan.pixels_per_metre
		box(solid(), 0, 0, 8, 6, plan.floor_group)
		box(solid(), -1, plan.height, 2, 0.2)
		if plan.water_depth > 0:
			box(Area2D.new() if flat else Area.new(), 0, plan.water_depth, 8, plan.water_depth, "water")
		body = box(KinematicBody2D.new() if flat else KinematicBody.new(), -0.3, plan.height + 1.81, 0.6, 1.8)
		falls = FallBody.new(body, Loader.load_config("res://" + plan.config))
		if flat:
			falls.pixels_per_metre = unit

	func _physics_process(delta):
		time += delta
		var here = body.global_transform.origin
		var x = here.x / unit if flat else here.x
		var feet = (-here.y / unit if flat else here.y) - 0.9
		var leaving = time > LEAVES_AT
		if leaving and plan.jump_height > 0 and not jumped:
			jumped = true
			speed = sqrt(2 * plan.gravity * plan.jump_height)
		if leaving and plan.teleport_to != null and not moved:
			moved = true
			x = 1.0
			place(body, x, plan.teleport_to + 0.901)
		speed = max(speed - plan.gravity * delta, -plan.terminal_speed)
		if leaving and feet > plan.ladder_to:
			speed = -6.0
			falls.reset_fall()
		var walk = WALK_SPEED if leaving and x < 1.0 else 0.0
		body.move_and_slide(at(walk, speed), at(0, 1).normalized())
		if body.is_on_floor():
			speed = 0.0
		var it = falls.step(delta)
		if it != null and leaving:
			print("= %d %.8f %d %d" % [plan.index, it.share, int(it.lethal), it.surface])
		if time > LEAVES_AT + plan.seconds:
			queue_free()


var frames = 0


func _initialize():
	var file = File.new()
	file.open("res://trials.json", File.READ)
	for plan in JSON.parse(file.get_as_text()).result:
		var trial = Trial.new()
		trial.own_world = true
		trial.plan = plan
		root.add_child(trial)


func _idle(_delta):
	frames += 1
	if root.get_child_count() == 0:
		print("= done")
	if root.get_child_count() == 0 or frames > 5000:
		quit()
