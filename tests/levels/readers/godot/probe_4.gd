# For each scene in rays.json: saves binary copies, casts its rays straight down, and writes where they hit.
extends SceneTree


func _initialize() -> void:
	var hits := {}
	var rays: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://rays.json"))
	for scene_name: String in rays:
		var packed: PackedScene = load("res://%s.tscn" % scene_name)
		ResourceSaver.save(packed, "res://%s_plain.scn" % scene_name)
		ResourceSaver.save(packed, "res://%s_compressed.scn" % scene_name, ResourceSaver.FLAG_COMPRESS)
		var scene := packed.instantiate()
		root.add_child(scene)
		for frame in 4:
			await physics_frame
		hits[scene_name] = rays[scene_name].map(_drop if scene_name.begins_with("one_way") else _cast)
		scene.free()
	FileAccess.open("res://hits.json", FileAccess.WRITE).store_string(JSON.stringify(hits))
	quit()


# A ray hits a one-way shape from any side, so a small body is let down instead.
func _drop(origin: Array) -> Variant:
	var body := CharacterBody2D.new()
	var holder := CollisionShape2D.new()
	holder.shape = RectangleShape2D.new()
	holder.shape.size = Vector2(0.2, 2)
	body.add_child(holder)
	body.position = Vector2(origin[0], origin[1])
	root.add_child(body)
	var feet: Variant = null
	for step in 500:
		if body.move_and_collide(Vector2(0, 2)):
			feet = body.position.y + 1
			break
	body.free()
	return feet


func _cast(origin: Array) -> Variant:
	var hit: Dictionary
	if origin.size() == 2:
		var from := Vector2(origin[0], origin[1])
		var query := PhysicsRayQueryParameters2D.create(from, from + Vector2(0, 3000))
		hit = root.world_2d.direct_space_state.intersect_ray(query)
	else:
		var from := Vector3(origin[0], origin[1], origin[2])
		var query := PhysicsRayQueryParameters3D.create(from, from - Vector3(0, 100, 0))
		hit = root.world_3d.direct_space_state.intersect_ray(query)
	return hit.position.y if hit else null
