# Real physics, in Godot 3 or 4: for each trial in trials.json, a body leaves a ledge and lands.
extends SceneTree

const Version = preload("version.gd")

const LEAVES_AT = 0.5
const WALK_SPEED = 3.0


class Trial:
	extends Node

	var plan
	var body
	var lift
	var falls
	var calls
	var flat
	var unit
	var time = 0.0
	var speed = 0.0
	var sideways = 0.0
	var done_once = []
	# Where the world's origin has been shifted to.
	var shifted = 0.0
	var corrections_left = 0
	var carried_for = 0.0
	var ghost_for = 0.0
	# The speed towards the wall, and the speed of a climb or a dash with the seconds that are left of it.
	var to_wall = 0.0
	var rise_speed = 0.0
	var rise_for = 0.0

	# Metres with up positive, as this trial's world counts them.
	func at(x, y):
		return Vector2(x, -y * plan.up) * unit if flat else Vector3(x, y * plan.up, 0)

	func up():
		return at(0, 1).normalized()

	func place(node, x, y):
		var moved = node.transform
		moved.origin = at(x, y + shifted)
		node.transform = moved

	func box(kind, x, top, width, height, group = ""):
		var node = Version.make(kind, flat)
		var holder = Version.make("CollisionShape", flat)
		holder.shape = Version.box(Vector2(width, height) * unit if flat else Vector3(width, height, width))
		node.add_child(holder)
		place(node, x, top - height / 2.0)
		if group != "":
			node.add_to_group(group)
		add_child(node)
		return node

	# A face at this angle through (x, y), which runs down to the right.
	func slope(x, y, degrees):
		var angle = degrees * PI / 180
		var node = box("StaticBody", x - sin(angle), y - cos(angle) + 1, 80, 2)
		node.rotation = angle if flat else Vector3(0, 0, -angle)

	func _ready():
		flat = plan.pixels_per_metre > 0
		unit = plan.pixels_per_metre if flat else 1.0
		box("StaticBody", 0, 0, 200, 6, plan.floor_group)
		lift = box("AnimatableBody" if plan.lift_speed != 0 else "StaticBody", -1, plan.height, 2, 0.2)
		if plan.water_depth > 0:
			add_water()
		if plan.wall_height > 0:
			box("StaticBody", 6, plan.wall_height, 10, plan.wall_height)
			to_wall = WALK_SPEED
		for face in plan.slopes:
			slope(face[0], face[1], face[2])
		add_character(-0.3, plan.height + 0.01)

	func add_character(x, feet):
		body = box("CharacterBody", x, feet + 1.8, 0.6, 1.8, plan.body_group)
		falls = Version.watch(body, plan, self)
		calls = Version.calls_of(falls)
		if plan.body_group != "":
			var hit_box = box("Area", 0, 0.5, 1, 1)
			remove_child(hit_box)
			body.add_child(hit_box)

	func add_water():
		var area = box("Area", 0, plan.water_depth, 8, plan.water_depth)
		var holder = Node.new()
		remove_child(area)
		add_child(holder)
		holder.add_child(area)
		(holder if plan.group_on_parent else area).add_to_group(plan.water_group)
		for key in plan.water:
			area.set(key, plan.water[key])

	func once(what):
		done_once.append(what)
		return done_once.count(what) == 1

	func _physics_process(delta):
		time += delta
		var here = body.global_transform.origin
		var feet = here.dot(up()) / unit - 0.9 - shifted
		var leaving = time > LEAVES_AT
		if plan.lift_speed != 0 and time > 0.1:
			place(lift, -1, plan.height - 0.1 + plan.lift_speed * (time - 0.1))
		if plan.lift_speed != 0 and not Version.STICKS_TO_FLOORS and (body.is_on_floor() or not leaving):
			speed = min(speed, plan.lift_speed)
		if leaving:
			act(feet)
		if leaving and feet < plan.event_below and time > LEAVES_AT + plan.event_after and once("event"):
			callv(plan.event[0], plan.event.slice(1, 9) if plan.event.size() > 1 else [])
		if go_on_with_event(delta):
			Version.after_move(falls, delta, self)
			return
		# Godot 4's own template has no gravity on the floor, so a standing body meets nothing.
		if not (Version.STICKS_TO_FLOORS and body.is_on_floor()):
			speed = max(speed - plan.gravity * delta, -plan.terminal_speed)
		if leaving and feet > plan.ladder_to:
			speed = -6.0
			falls.reset_fall()
		calls.gliding = leaving and feet > plan.glide_to
		if calls.gliding:
			speed = -6.0
		rise_for -= delta
		if rise_for > 0:
			speed = rise_speed
		if leaving and plan.wall_height > 0:
			sideways = to_wall
		var walks = leaving and plan.walks and here.x / unit < 0.5
		var velocity = at(WALK_SPEED if walks else sideways, speed)
		velocity = Version.move(body, velocity, up(), plan, falls)
		sideways = velocity.x / unit if plan.slopes.size() > 0 and not walks else 0.0
		speed = velocity.dot(up()) / unit
		if plan.pad_throw > 0 and feet < 1 and body.is_on_floor() and once("pad"):
			speed = sqrt(2 * plan.gravity * plan.pad_throw)
			calls.forgive_next_landing()
		Version.after_move(falls, delta, self)
		if time > LEAVES_AT + plan.seconds:
			queue_free()

	func act(feet):
		if once("leave"):
			if plan.jump_height > 0:
				speed = sqrt(2 * plan.gravity * plan.jump_height)
			if plan.teleport_to != null:
				place(body, 1.0, plan.teleport_to + 0.901)
			for each in plan.calls:
				calls.callv(each[0], each[1])
		elif not Version.STICKS_TO_FLOORS and once("in the air"):
			speed += plan.lift_speed
		if feet < plan.asks_at and once("ask"):
			report(calls.fall_so_far(), -1)

	func nudge(node, x, y):
		var moved = node.transform
		moved.origin += at(x, y)
		node.transform = moved

	# True while the event has the body, so that the game's own script does not move it.
	func go_on_with_event(delta):
		if corrections_left > 0:
			corrections_left -= 1
			nudge(body, 0, plan.event[1])
		ghost_for -= delta
		carried_for -= delta
		if ghost_for < 0 and carried_for < 0 and "collider off" in done_once and once("collider on"):
			set_collider(true)
			speed = speed if plan.event[0] == "drop_through" else 0.0
		if carried_for < 0:
			return false
		nudge(body, 9 * delta, -3 * delta)
		if plan.event[1] == "sliding":
			Version.move(body, at(0, 0), up(), plan, falls)
		return true

	func set_collider(on):
		done_once.append("collider off")
		if "mask" in plan.event:
			body.collision_mask = 1 if on else 0
		else:
			body.get_child(0).disabled = not on

	# A server moves the body by the event's distance in each of these steps.
	func correct(_metres, steps):
		corrections_left = steps

	func put_back(metres):
		nudge(body, 0, metres)
		speed = 0.0

	func air_jump(height):
		speed = sqrt(2 * plan.gravity * height)

	func wall_jump(height):
		air_jump(height)
		to_wall = -WALK_SPEED

	func climb(metres):
		rise_speed = 2.0
		rise_for = metres / rise_speed

	func dash_up(metres):
		climb(metres)
		falls.reset_fall()

	func shift_origin(x, y):
		shifted += y
		for node in get_children():
			nudge(node, x, y)
		falls.shift_origin(at(x, y))

	# The character is saved as JSON text, and made anew.
	func save_and_load():
		var saved = Version.parse(Version.json(falls.save_fall()))
		var here = body.transform
		body.free()
		add_character(0, 500)
		body.transform = here
		falls.restore_fall(saved)

	func teleport_and_save():
		place(body, 1.0, 1.0)
		speed = 0.0
		save_and_load()

	# 27 m down a hill.
	func carry(_how):
		set_collider(false)
		carried_for = 9.0

	func drop_through(seconds):
		set_collider(false)
		ghost_for = seconds

	func report(it, health):
		if time > LEAVES_AT:
			var values = [plan.index, it.fall_height, it.share, int(it.lethal), it.surface, health]
			print("= %d %.8f %.8f %d %d %.8f %.8f" % (values + [it.landing_speed]))


class Referee:
	extends Node

	var seconds = 0.0

	func _physics_process(delta):
		seconds -= delta
		if seconds < 0:
			print("= done")
			get_tree().quit()


func _initialize():
	var referee = Referee.new()
	for plan in Version.parse(Version.read("res://trials.json")):
		var trial = Trial.new()
		var world = Version.world()
		trial.plan = plan
		world.add_child(trial)
		root.add_child(world)
		referee.seconds = max(referee.seconds, LEAVES_AT + plan.seconds)
	root.add_child(referee)
