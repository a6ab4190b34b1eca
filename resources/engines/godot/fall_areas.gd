# Lists the Areas that are on no collision layer, for Godot 3 and 4. No physics query finds those,
# and water is often one. All the characters of a game share one list.

const KEPT_AS = "fall_damage_areas"

# The ids of all Areas, as a set. An id stays safe to hold after its Area is freed.
var _ids = {}
var _on_no_layer = []
var _has_new_areas = false


func _init(tree):
	_add_all_under(tree.root)
	var listener = [self, "_add"] if Engine.get_version_info()["major"] == 3 else [get("_add")]
	tree.callv("connect", ["node_added"] + listener)


# The list of this scene tree. `script` is this script, which Godot 3 cannot name from inside.
static func of(tree, script):
	if not tree.has_meta(KEPT_AS):
		tree.set_meta(KEPT_AS, script.new(tree))
	return tree.get_meta(KEPT_AS)


# Their ids. Layers are read when an Area arrives, and again when `afresh` is set.
func on_no_layer(afresh):
	if afresh or _has_new_areas:
		_on_no_layer = []
		for id in _ids.keys():
			var area = instance_from_id(id)
			if area == null:
				_ids.erase(id)
			elif area.collision_layer == 0:
				_on_no_layer.append(id)
		_has_new_areas = false
	return _on_no_layer


func _add_all_under(node):
	_add(node)
	for child in node.get_children():
		_add_all_under(child)


func _add(node):
	if node.get_class() in ["Area", "Area2D", "Area3D"]:
		_ids[node.get_instance_id()] = true
		_has_new_areas = true
