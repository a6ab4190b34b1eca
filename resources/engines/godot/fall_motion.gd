# Tells what a body does from what is done to it, for Godot 3 and 4. Metres and seconds.
#
# Speed comes from the distance moved, since move_and_slide() zeroes the velocity on contact. But a
# server, a teleport or a vehicle moves a body too, and the body's own velocity shows that.
# `moved` is a step's move as a velocity. `own` is the body's velocity, or null where none is known.

# A server may hold up a falling body for this long. One that goes up for longer is being lifted.
const LONGEST_CORRECTION = 0.25
# The same where no velocity is known, so that each air jump waits this long to be believed.
const LONGEST_DOUBT = 0.1
# A server puts a body back or forward along its way, by at most this many seconds of travel.
const LARGEST_LAG = 0.5
# A game switches a collider off for up to this long to drop through a floor, or to dodge.
const LONGEST_DROP_THROUGH = 1.0

# Gaining more than this many metres a second in one step is a teleport, not a fall. 0 is off.
var teleport_speed = 100.0
# How fast the body goes by itself: along its up direction, and in any direction.
var speed = 0.0
var pace = 0.0
# Whether what is being taken for a correction had a step too long for any jump.
var has_leapt = false

var _last_moved = null
var _corrected_for = 0.0
var _without_collider_for = 0.0


# Forgets how the body was moving. Its pace is kept, since a reset does not slow a body down.
func restart(upward_speed = 0.0):
	speed = upward_speed
	_corrected_for = 0.0
	has_leapt = false


# Takes one step's move. Afterwards `speed` is the one to give to the tracker.
func follow(moved, own, up, airborne, delta):
	if airborne and _is_correction(moved, own, up):
		_corrected_for += delta
		has_leapt = has_leapt or _is_leap(moved)
		return
	restart(moved.dot(up))
	pace = moved.length()
	_last_moved = moved


func is_teleport(moved, own, up, airborne, delta):
	if not _is_leap(moved):
		return false
	var way = _last_moved if own == null else own
	if not (airborne and way != null and _is_correction(moved, own, up)):
		return true
	var is_along_the_way = abs(moved.normalized().dot(way.normalized())) > 0.7
	return not is_along_the_way or moved.length() * delta > way.length() * LARGEST_LAG


# With no velocity to ask, only a later step shows what a move was. After a correction the body
# falls on as fast as before. If not, it has risen or been put somewhere.
func has_stopped_falling(moved, own, up, airborne):
	if own != null or _corrected_for == 0 or (airborne and _is_correction(moved, own, up)):
		return false
	return moved.dot(up) > speed / 2


# With its collider off a body is carried, unless it falls on by its own velocity for a moment.
func is_carried(has_collider, moved, own, delta):
	_without_collider_for = 0.0 if has_collider else _without_collider_for + delta
	if has_collider:
		return false
	if own == null or own.length() == 0 or _without_collider_for > LONGEST_DROP_THROUGH:
		return true
	return moved.distance_to(own) > 1.0 + own.length() / 4


func _is_leap(moved):
	return teleport_speed > 0 and moved.length() > pace + teleport_speed


func _is_correction(moved, own, up):
	if speed >= 0 or _corrected_for >= (LONGEST_DOUBT if own == null else LONGEST_CORRECTION):
		return false
	var is_displaced = moved.dot(up) > 0 or _is_leap(moved)
	if own == null:
		return is_displaced
	var falls_on = own.dot(up) < speed / 2
	# A small correction only changes one step's length, which must not become a landing's speed.
	var is_jolted = _is_near_speed(own.dot(up)) and not _is_near_speed(moved.dot(up))
	return falls_on and (is_displaced or is_jolted)


func _is_near_speed(other):
	return abs(other - speed) < abs(speed) / 4
