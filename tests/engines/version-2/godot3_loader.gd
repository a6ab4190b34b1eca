# Godot 3: reads an exported config into the Dictionary that the other scripts take.
# File and JSON are looked up by name, so that Godot 4 shows no error for this file.


# Returns null, with an error in the log, if the file cannot be used.
static func load_config(path):
	var file = ClassDB.call("instance", "_File")  # the name that File is registered under
	if file.open(path, file.READ) != OK:
		push_error("The fall damage config %s cannot be opened." % path)
		return null
	var parsed = Engine.get_singleton("JSON").parse(file.get_as_text())
	file.close()
	if parsed.error != OK or typeof(parsed.result) != TYPE_DICTIONARY:
		push_error("The fall damage config %s is not a JSON object." % path)
		return null
	return parsed.result

# This file understands config version 2.

# Fall Damage Editor asks before it replaces this file, once it differs from checksum de569a23d411.
