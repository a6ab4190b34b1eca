# Measures falls from a body's height, once a physics step, for Godot 3 and 4.
# Metres and seconds; up is positive. The fall runs from the top of the latest rise, or from
# where the ground was left, to the landing point.

const Rule = preload("fall_rule.gd")

var settings

var _peak = null
var _last_speed = 0.0
var _airborne = false
var _in_water = false
var _just_reset = false


func _init(config):
	settings = config


# Starts the fall again from here: after a ladder, a teleport, flight or a respawn.
func reset(y):
	if not _finite(y):
		return
	_peak = y
	_last_speed = 0.0
	_airborne = false
	_just_reset = true


# Returns null, or once for each landing the Dictionary that fall_rule.gd makes.
func update(y, vertical_speed, grounded, surface = Rule.Surface.GROUND):
	if not (_finite(y) and _finite(vertical_speed)):
		return null
	var in_water = surface == Rule.Surface.WATER
	var supported = grounded or in_water
	var landing = null
	if _just_reset:
		# A respawn on the ground is no landing, but a body that is already lower has fallen.
		_airborne = y < _peak - Rule.TOLERANCE
		_just_reset = false
	if _peak == null:
		_peak = y
	elif (supported and _airborne) or (in_water and not _in_water):
		# Engines zero or reverse the speed on contact, so the last update may hold the real one.
		var speed = _larger(0.0, _larger(-vertical_speed, -_last_speed))
		landing = Rule.land(settings, _larger(0.0, _peak - y), speed, surface)
	_peak = y if supported or vertical_speed > 0 else _larger(_peak, y)
	_last_speed = vertical_speed
	_airborne = not supported
	_in_water = in_water
	return landing


# Godot 3's own max() rounds to 32 bits.
func _larger(a, b):
	return a if a > b else b


func _finite(value):
	if is_nan(value) or is_inf(value):
		push_error("The fall tracker needs finite numbers, not %s." % value)
		return false
	return true
