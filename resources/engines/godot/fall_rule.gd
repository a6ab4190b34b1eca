# The price of one landing, for Godot 3 and 4.
# `settings` is an exported config as a Dictionary. Lengths are metres.

enum Surface { GROUND, WATER, NO_FALL_DAMAGE }

# Heights and speeds this close to a threshold are on it: 8.3 - 4.3 is a 4 m fall.
const TOLERANCE = 0.0001


# `share` is the cost, from 0 to 1 of full health. A `lethal` fall should kill whatever protects.
static func land(settings, fall_height, landing_speed, surface = Surface.GROUND):
	var safe = float(settings["safeHeight"])
	var deadly = float(settings["deadlyHeight"])
	var steps = bool(settings["steps"])
	var too_slow = landing_speed < settings["minimumLandingSpeed"] - TOLERANCE
	var share = 0.0
	var lethal = false
	if surface != Surface.GROUND or too_slow or fall_height <= safe + TOLERANCE:
		share = 0.0
	elif fall_height >= deadly - TOLERANCE:
		share = float(settings["secondStep"]) if steps else 1.0
		lethal = not steps
	elif steps:
		share = float(settings["firstStep"])
	else:
		share = (fall_height - safe) / (deadly - safe)
	return {
		"fall_height": fall_height,
		"landing_speed": landing_speed,
		"share": share,
		"lethal": lethal,
		"surface": surface,
	}
