# The price of one landing, for Godot 3 and 4.
# `settings` is an exported config as a Dictionary. Lengths are metres.

enum Surface { GROUND, WATER, NO_FALL_DAMAGE }

# The newest config that these scripts understand.
const CONFIG_VERSION = 3
# Heights and speeds this close to a threshold are on it: 8.3 - 4.3 is a 4 m fall.
const TOLERANCE = 0.0001
# Points this close to a whole step, or to no health at all, are there.
const POINT_TOLERANCE = 0.000001
# Factors multiply up to this, which keeps every result far from overflow.
const LARGEST_FACTOR = 1000000.0


# The settings of one variant, or with "" of the character itself.
static func for_variant(config, variant_name):
	if config.get("configVersion", 1) > CONFIG_VERSION:
		push_error("The fall damage config is newer than its scripts. Export the folder again.")
	var settings = config.duplicate()
	for variant in config.get("variants", []):
		if variant["name"] == variant_name:
			for key in variant:
				settings[key] = variant[key]
			return settings
	if variant_name != "":
		push_error('The fall damage config has no variant named "%s".' % variant_name)
	return settings


# Every landing modifier of these settings, each a Dictionary.
static func known_modifiers(settings):
	var component = settings.get("landingModifiers")
	return [] if component == null else component["modifiers"]


# `share` is the cost, where 1 is full health. A `lethal` fall should kill whatever protects.
# `modifiers` are names. Those that always apply, and a variant's own, need not be among them.
static func land(settings, fall_height, landing_speed, surface = Surface.GROUND, modifiers = []):
	var total = _total_of(settings, modifiers)
	var landing = {
		"fall_height": fall_height,
		"landing_speed": landing_speed,
		"share": 0.0,
		"lethal": false,
		"surface": surface,
		"modifiers": total["names"],
	}
	var too_slow = landing_speed < settings["minimumLandingSpeed"] - TOLERANCE
	var height = larger(0.0, fall_height * total["heightFactor"] - total["heightForgiven"])
	if surface != Surface.GROUND or too_slow or height <= settings["safeHeight"] + TOLERANCE:
		return landing

	var curve = _curve_of(settings)
	var can_kill = curve["deadlyKills"] and not total["survivesDeadly"]
	if can_kill and height >= settings["deadlyHeight"] - TOLERANCE:
		landing["share"] = 1.0
		landing["lethal"] = true
		return landing

	var full = float(settings.get("maxHealth", 100))
	# Speed grows with the square root of height, so this is the speed of the height that counts.
	var place = landing_speed * sqrt(height / fall_height) if curve["by"] == "speed" else height
	var share = _amount_at(curve, place) / (full if curve["unit"] == "points" else 1.0)
	share = larger(0.0, share * total["damageFactor"] - total["damageForgiven"] / full)
	landing["share"] = share if curve["round"] == "none" else _rounded(curve, share * full) / full
	return landing


# The health that a landing leaves, with Leaves Health applied. 0 is dead.
# `multiplier` is for the game's own resistances: 0.5 halves a fall that is not lethal.
static func health_after(settings, landing, health, max_health, multiplier = 1.0):
	# A cost in points is another share of another Max Health, so the landing is priced again.
	var own = settings.duplicate()
	own["maxHealth"] = max_health
	var priced = land(
		own, landing.fall_height, landing.landing_speed, landing.surface, landing.modifiers
	)
	if priced["lethal"]:
		return 0.0
	var least = smaller(float(health), _curve_of(settings)["leavesHealth"])
	var left = larger(least, health - priced["share"] * max_health * multiplier)
	# Whole hearts stay whole, and do not come back as 1.9999999999999998.
	return 0.0 if left <= POINT_TOLERANCE else round(left * 1e9) / 1e9


# Godot 3's own max() and min() round to 32 bits.
static func larger(a, b):
	return a if a > b else b


static func smaller(a, b):
	return a if a < b else b


# The modifiers that are on, as one. Each counts once, however often it is named.
static func _total_of(settings, names):
	var total = {
		"names": [],
		"heightFactor": 1.0,
		"heightForgiven": 0.0,
		"damageFactor": 1.0,
		"damageForgiven": 0.0,
		"survivesDeadly": false,
	}
	for modifier in known_modifiers(settings):
		var named = modifier["name"] in names or modifier["name"] in settings.get("modifiers", [])
		if named or modifier["applies"] == "always":
			total["names"].append(modifier["name"])
			total["heightFactor"] *= modifier["heightFactor"]
			total["heightForgiven"] += modifier["heightForgiven"]
			total["damageFactor"] *= modifier["damageFactor"]
			total["damageForgiven"] += modifier["damageForgiven"]
			total["survivesDeadly"] = total["survivesDeadly"] or modifier["survivesDeadly"]
	total["heightFactor"] = smaller(total["heightFactor"], LARGEST_FACTOR)
	total["damageFactor"] = smaller(total["damageFactor"], LARGEST_FACTOR)
	return total


# The Damage Curve. Without one, the line or the two steps are a curve of two points.
static func _curve_of(settings):
	if settings.get("damageCurve") != null:
		return settings["damageCurve"]
	var steps = bool(settings["steps"])
	var deadly = float(settings["deadlyHeight"])
	var safe = smaller(float(settings["safeHeight"]), deadly)
	var first = {"at": safe, "damage": settings["firstStep"] if steps else 0.0, "power": 1.0}
	var last = {"at": deadly, "damage": settings["secondStep"] if steps else 1.0, "power": 1.0}
	return {
		"points": [first, last],
		"by": "height",
		"unit": "share",
		"stepped": steps,
		"beyond": "hold",
		"deadlyKills": not steps,
		"round": "none",
		"leavesHealth": 0.0,
	}


# The curve's damage at a height or a speed, in the curve's own unit.
static func _amount_at(curve, place):
	var points = curve["points"]
	var passed = 0
	while passed < points.size() and points[passed]["at"] <= place + TOLERANCE:
		passed += 1
	if passed == 0:
		return 0.0
	var latest = points[passed - 1]
	var is_beyond = passed == points.size()
	if curve["stepped"] or (is_beyond and (curve["beyond"] == "hold" or passed == 1)):
		return latest["damage"]

	# The piece that holds here. Beyond the last point, the last piece goes on with t above 1.
	var start = points[passed - 2] if is_beyond else latest
	var end = latest if is_beyond else points[passed]
	var length = end["at"] - start["at"]
	if length < TOLERANCE:
		return latest["damage"]
	var past = place - latest["at"]
	var t = past / length if past > TOLERANCE else 0.0
	if is_beyond:
		# t stops far past any health, before a steep power could overflow.
		t = smaller(1.0 + t, pow(10.0, smaller(12.0, 100.0 / end["power"])))
	return start["damage"] + (end["damage"] - start["damage"]) * pow(t, end["power"])


static func _rounded(curve, points):
	var step = curve["roundTo"]
	if curve["round"] == "up":
		return larger(ceil((points - POINT_TOLERANCE) / step) * step, 0.0)
	var half = 0.5 if curve["round"] == "nearest" else 0.0
	return floor((points + POINT_TOLERANCE) / step + half) * step
