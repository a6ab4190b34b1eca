# Plays calls.txt through the exported rule and tracker, in Godot 3 or 4.
extends SceneTree

const Rule = preload("kit/fall_rule.gd")
const Tracker = preload("kit/fall_tracker.gd")
const Version = preload("version.gd")

var tracker
var start


func _init():
	quit()  # takes effect afterwards, also when a fault cuts this short
	for line in Version.read("res://calls.txt").split("\n", false):
		play(Array(line.split("\t")) + ["", "", "", "", "", "", "", ""])
	print("= done")


func n(word):
	return 0.0 if word == "" else Version.parse(word)


func play(words):
	match words[0]:
		"config":
			start = words
			tracker = Tracker.new(Rule.for_variant(Version.load_config("res://" + words[1]), words[2]))
		"land":
			var names = Array(words[4].split("|"))
			show(Rule.land(tracker.settings, n(words[1]), n(words[2]), int(words[3]), names))
		"update":
			var names = words[5].split("|")
			var floor_y = null if words[6] == "" else n(words[6])
			var grounded = words[3] == "1"
			var at_wall = words[8] == "1"
			show(tracker.update(n(words[1]), n(words[2]), grounded, int(words[4]), names, floor_y, n(words[7]), at_wall))
		"so far":
			show(tracker.fall_so_far())
		"reset":
			tracker.reset(n(words[1]))
		"shift":
			tracker.shift_origin(n(words[1]))
		"save and load":
			var saved = tracker.save_fall()  # not through JSON, where Godot 3 keeps only six decimals
			tracker = Tracker.new(tracker.settings)
			tracker.restore_fall(saved)
		"set":
			tracker.set_modifier(words[1], words[2] == "1")
		"next":
			tracker.modify_next_landing(words[1])
		"forgive":
			tracker.forgive_next_landing()
		"glide":
			tracker.gliding = words[1] == "1"


func show(it):
	if it == null:
		print("= ")
	else:
		var left = Rule.health_after(tracker.settings, it, n(start[3]), n(start[4]), n(start[5]))
		var share = Rule.smaller(it.share, 1e6)  # Godot cannot print much more
		var values = [it.fall_height, it.landing_speed, share, int(it.lethal), it.surface, left]
		print("= %.10f %.10f %.10f %d %d %.10f" % values)
