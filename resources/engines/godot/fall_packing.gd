@tool
class_name FallDamagePacking
extends ResourceFormatLoader
## Godot 4's editor uses this by itself, and a game has no use for it.
##
## "Export selected scenes" packs what a scene depends on, but Godot does not see what a script
## preloads. This loads nothing: it only says that fall_damage.gd depends on the files beside it.

const NODE_SCRIPT = "fall_damage.gd"
const HAS_ASKED = "fall_damage_has_asked_for_dependencies"


# In a fresh copy of a project, the editor notes each file's dependencies before it finds this.
# So it is asked to look again, and at once, because an export from the command line comes next.
func _init() -> void:
	if not Engine.is_editor_hint() or not Engine.has_singleton("EditorInterface"):
		return
	var files = Engine.get_singleton("EditorInterface").get_resource_filesystem()
	var path = get_script().resource_path.get_base_dir().path_join(NODE_SCRIPT)
	if files == null or files.get_file_type(path) == "" or Engine.has_meta(HAS_ASKED):
		return
	Engine.set_meta(HAS_ASKED, true)  # looking again makes another of these
	ResourceLoader.add_resource_format_loader(self)
	files.update_file(path)
	ResourceLoader.remove_resource_format_loader(self)


func _recognize_path(path: String, _type: StringName) -> bool:
	if not Engine.is_editor_hint() or path.get_file() != NODE_SCRIPT:
		return false
	return FileAccess.file_exists(path.get_base_dir().path_join("fall_packing.gd"))


func _get_dependencies(path: String, _add_types: bool) -> PackedStringArray:
	var folder := path.get_base_dir()
	var needed := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.match("fall_*") and file.get_extension() in ["gd", "json"] and file != NODE_SCRIPT:
			needed.append(folder.path_join(file))
	return needed
