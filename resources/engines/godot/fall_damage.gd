class_name FallDamage
extends Node
## Godot 4: add this node as a child of a CharacterBody2D or CharacterBody3D.
## It moves nothing; it only reports landings.

## Every landing: the share of full health that it costs, and whether it is lethal.
signal landed(share: float, lethal: bool)

const FallBody = preload("fall_body.gd")

## An exported config. While one is here, it sets the six settings as the game starts.
@export var config: JSON = preload("fall_damage.json")
## How many pixels make one metre. Only for a 2D body.
@export_range(0.001, 256, 0.001, "or_greater") var pixels_per_metre: float = 32.0
## Gaining more than this many metres a second in one step is a teleport, not a fall. 0 is off.
@export var teleport_speed: float = 100.0

@export_group("Settings without a config")
## The highest fall that costs nothing, in metres.
@export_range(0, 100, 0.001, "or_greater") var safe_height: float = 4.0
## From here on a fall kills, or with Steps costs the second step.
@export_range(0, 100, 0.001, "or_greater") var deadly_height: float = 20.0
## A slower landing costs nothing, from any height. In metres a second.
@export_range(0, 100, 0.001, "or_greater") var minimum_landing_speed: float = 0.0
## Two fixed amounts instead of a rising line.
@export var steps: bool = false
## With Steps on, the share of full health lost above Safe Height.
@export_range(0, 1, 0.001) var first_step: float = 0.25
## With Steps on, the share of full health lost from Deadly Height.
@export_range(0, 1, 0.001) var second_step: float = 0.5

## For a game that knows by itself when the character is in water.
var in_water: bool = false
## The latest landing in full: fall_height, landing_speed, share, lethal and surface.
var last_landing: Dictionary = {}

var _settings: Dictionary = {
	"safeHeight": 0.0,
	"deadlyHeight": 0.0,
	"minimumLandingSpeed": 0.0,
	"steps": false,
	"firstStep": 0.0,
	"secondStep": 0.0,
}
var _watcher = null


func _ready() -> void:
	var body = get_parent()
	if not (body is CharacterBody2D or body is CharacterBody3D):
		push_error("FallDamage must be a child of a CharacterBody2D or CharacterBody3D.")
		set_physics_process(false)
		return
	if config != null:
		for key in _settings:
			set(key.to_snake_case(), config.data[key])
	_watcher = FallBody.new(body, _settings)
	# After the scripts that move the body. Godot 4.0 has only the first of these.
	process_priority = 1000
	set("process_physics_priority", 1000)


func _physics_process(delta: float) -> void:
	for key in _settings:
		_settings[key] = get(key.to_snake_case())
	_watcher.pixels_per_metre = pixels_per_metre
	_watcher.teleport_speed = teleport_speed
	_watcher.in_water = in_water
	var landing = _watcher.step(delta)
	if landing != null:
		last_landing = landing
		landed.emit(landing["share"], landing["lethal"])


## Starts the fall again from here. Call it after a teleport, and all along a ladder.
func reset_fall() -> void:
	if _watcher != null:
		_watcher.pixels_per_metre = pixels_per_metre
		_watcher.reset_fall()
