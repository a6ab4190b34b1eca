# Uses the Godot 4 node as a game might: too early, with no config, and with wrong names.
extends SceneTree

const FallDamageNode = preload("kit/fall_damage.gd")


func _initialize():
	await process_frame
	var body = CharacterBody2D.new()
	var node = FallDamageNode.new()
	node.set_modifier("Roll")
	node.set_modifier("Rol")
	body.add_child(node)
	body.floor_max_angle = deg_to_rad(60)
	root.add_child(body)
	printerr("base ", node.max_health, " ", node.pixels_per_metre, " ", node.fall_so_far().modifiers)
	node.variant = "Scout"
	printerr("scout ", node.max_health, " ", node.fall_so_far().modifiers)
	node.variant = "Scot"

	var typed = FallDamageNode.new()
	typed.config = null
	typed.safe_height = 7
	typed.pixels_per_metre = 48
	body.add_child(typed)
	printerr("typed ", typed.safe_height, " ", typed.pixels_per_metre, " ", typed.health_after(3, 5))

	var saved = node.save_fall()
	saved.merge({"started": true, "airborne": true, "peak": 12, "y": 3, "gliding": true}, true)
	var loaded = FallDamageNode.new()
	loaded.restore_fall(saved)
	loaded.shift_origin(Vector2.ONE)
	body.add_child(loaded)
	loaded.restore_fall({})
	loaded.restore_fall(saved.merged({"peak": "high"}, true))
	printerr("restored early ", float(loaded.fall_so_far().fall_height), " ", loaded.gliding)
	root.add_child(FallDamageNode.new())
	print("= done")
	quit()
