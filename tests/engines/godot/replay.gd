# Plays calls.txt through the exported loader, rule and tracker.
extends SceneTree

const Loader = preload("kit/godot3_loader.gd")
const Rule = preload("kit/fall_rule.gd")
const Tracker = preload("kit/fall_tracker.gd")


func _init():
	quit()  # takes effect afterwards, also when a fault cuts this short
	var file = File.new()
	file.open("res://calls.txt", File.READ)
	var tracker = null
	for line in file.get_as_text().split("\n", false):
		var words = line.split(" ")
		if words[0] == "config":
			tracker = Tracker.new(Loader.load_config("res://" + words[1]))
			continue
		var n = []
		for index in range(1, words.size()):
			n.append(JSON.parse(words[index]).result)
		if words[0] == "reset":
			tracker.reset(n[0])
		elif words[0] == "land":
			show(Rule.land(tracker.settings, n[0], n[1], int(n[2])))
		else:
			show(tracker.update(n[0], n[1], n[2] != 0, int(n[3])))
	print("= done")


func show(it):
	if it == null:
		print("= ")
	else:
		var values = [it.fall_height, it.landing_speed, it.share, int(it.lethal), it.surface]
		print("= %.10f %.10f %.10f %d %d" % values)
