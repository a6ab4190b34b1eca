"""What is offered for a Godot player. Each expected number is worked out from the script beside it."""

import time

import pytest

from falldamage.levels.readers.character.offers import find_offers
from falldamage.levels.readers.formats import read_level
from levels.readers.character.players import check, godot_level, offers
from levels.readers.godot.scenes import Scene
from support import ROOT

TEMPLATE = """
    extends CharacterBody2D
    # const SPEED = 1
    const SPEED = 300.0
    @export_range(-900, 0, 1, "suffix:px") var jump_velocity: float = -420.0  # up

    func _physics_process(delta):
        velocity += get_gravity() * delta
        if Input.is_action_just_pressed("jump"):
            velocity.y = jump_velocity
        if Input.is_action_just_released("jump"):
            velocity.y *= 0.5
        velocity.x = Input.get_axis("left", "right") * SPEED
"""


def test_defaults_constants_and_the_projects_gravity_where_the_script_asks_for_it(tmp_path):
    level = godot_level(tmp_path, TEMPLATE)
    check(level, gravity=980, jump_height=90, min_jump_height=22.5, character_motor__run_speed=300, air_jumps=None)
    check(level, character_motor__height=48, character_motor__radius=8)
    assert str(offers(level)["air_move.jump_height"].sources[0]) == "player.gd, line 4: jump_velocity = -420.0"


def test_an_instances_value_wins_over_its_scenes_and_the_scripts(tmp_path):
    godot_level(tmp_path, TEMPLATE)
    player = Scene("CharacterBody2D", name="Player", script='ExtResource("id_1")', jump_velocity=-560)
    player.link("player.gd", "Script")
    player.save(tmp_path / "player.tscn")
    for saved, file, speed in (({}, "player.tscn", 560), ({"jump_velocity": -700}, "level.tscn", 700)):
        scene = Scene("Node2D")
        scene.rectangle("Floor")
        scene.add("Player", instance="player.tscn", **saved)
        offer = offers(scene.read(tmp_path))["air_move.jump_height"]
        (source,) = offer.sources
        assert (offer.value, source.file) == (speed, file)
        assert (tmp_path / file).read_text().splitlines()[source.line - 1] == f"jump_velocity = -{speed}"


@pytest.mark.parametrize(
    ("declared", "used", "gravity"),
    [
        ("var gravity = 1500", "velocity.y += gravity * delta", 1500),
        ("export(int) var GRAVITY = 20", "motion.y += GRAVITY", 20 * 120),
        ("var gravity = 0", "gravity += 700 * delta", 700),
        ("var gravity := Vector2(0, 640)", "velocity += gravity * delta", 640),
        ('var gravity = ProjectSettings.get_setting("physics/2d/default_gravity") * 2', "v += gravity * delta", 1000),
        ("var gravity_scale = 3", "velocity += get_gravity() * gravity_scale * delta", 1500),
        ("@export var gravity = 9000", "velocity += get_gravity() * delta", 500),
        ("", "velocity.y = min(velocity.y + Tuning.gravity, 900)", 15 * 120),
        ("var gravity = work_it_out()", "velocity.y += gravity * delta", None),
        ("", "velocity.y += pull() * delta", None),
    ],
)
def test_gravity_is_the_scripts_own_and_the_projects_only_where_it_is_used(tmp_path, declared, used, gravity):
    settings = "[physics]\n2d/default_gravity=500\ncommon/physics_ticks_per_second=120\n"
    code = f"{declared}\nfunc _physics_process(delta):\n\t{used}\n"
    check(godot_level(tmp_path, code, {"tuning.gd": "var gravity = 15"}, settings), gravity=gravity)


def test_a_jump_by_height_and_times_in_a_stats_resource_and_a_base_class(tmp_path):
    files = {
        "stats.gd": "extends Resource\n@export var jump_height = 10\n@export var jump_time_to_peak = 0.4\n"
        "@export var jump_time_to_descent = 0.2",
        "hero.tres": '[gd_resource type="Resource" format=3]\n'
        '[ext_resource type="Script" path="res://stats.gd" id="1"]\n'
        '[resource]\nscript = ExtResource("1")\njump_height = 96.0\n',
        "base.gd": """
            class_name Walker extends CharacterBody2D
            @onready var jump_gravity = 2 * stats.jump_height / pow(stats.jump_time_to_peak, 2)
            @onready var fall_gravity = (2 * stats.jump_height /
                stats.jump_time_to_descent ** 2)
            func fall(delta):
                velocity.y += (jump_gravity if velocity.y < 0 else fall_gravity) * delta
        """,
    }
    level = godot_level(tmp_path, "extends Walker", files, stats="hero.tres")
    check(level, gravity=1200, fall_gravity_scale=4, jump_height=96)
    assert str(offers(level)["air_move.jump_height"].sources[0]) == "hero.tres, line 5: jump_height = 96"


def test_a_value_that_the_script_overwrites_or_never_uses(tmp_path):
    code = """
        @export var speed = 100
        @export var max_fall_speed = 600
        @export var jump_height = 280
        func _ready():
            speed = 250
        func _physics_process(delta):
            velocity.x = speed
            velocity.y = -jump_height
            velocity += get_gravity() * delta
    """
    level = godot_level(tmp_path, code, speed=150)
    check(level, character_motor__run_speed=250, terminal_speed=None, jump_height=40)
    found = offers(level)
    assert "the Inspector's 150 is not used" in found["character_motor.run_speed"].how
    assert "may ignore it" in found["air_move.terminal_speed"].doubt
    assert "uses it as a speed" in found["air_move.jump_height"].how


def test_moves_on_the_player_and_on_the_nodes_below_it(tmp_path):
    code = """
        var walk_speed = 100
        var run_speed = 180
        var crouch_height = 20
        var max_jumps = 3
        var wall_jump_force = Vector2(200, -280)
        var glide_fall_speed = 40
        var mantle_curve = null
        func _physics_process(delta):
            velocity += get_gravity() * delta
            use(walk_speed, run_speed, crouch_height, max_jumps, wall_jump_force, glide_fall_speed)
    """
    files = {
        "dash.gd": "var speed = 600\nvar duration = 0.25\nfunc go():\n\tuse(speed, duration)",
        "gun.gd": "var gravity = 50\nfunc go(delta):\n\tv.y += gravity * delta",
    }
    children = [
        ("Dash", "Node", {"script": "dash.gd"}),
        ("Gun", "Node", {"script": "gun.gd"}),
        ("JumpCoyoteTimer", "Timer", {"wait_time": 0.12}),
    ]
    level = godot_level(tmp_path, code, files, children=children)
    check(level, gravity=980, air_jumps=2, coyote_time=0.12, character_motor__run_speed=100, sprint__speed=180)
    check(level, crouch__height=20, wall_jump__height=40, wall_jump__push=200, dash__distance=150, glide__sink_speed=40)
    assert find_offers(level.character).notes == (
        "The scripts also mention Mantle, but give no plain number for that.",
    )


def test_the_exported_node_says_nothing_of_how_the_player_moves(tmp_path):
    files = {"fall_damage.gd": (ROOT / "resources/engines/godot/fall_damage.gd").read_text(encoding="utf-8")}
    alone = find_offers(godot_level(tmp_path, TEMPLATE).character)
    level = godot_level(tmp_path, TEMPLATE, files, children=[("Falls", "Node", {"script": "fall_damage.gd"})])
    assert find_offers(level.character) == alone


@pytest.mark.parametrize(("saved", "air_jumps"), [({}, None), ({"double_jump": True}, 1)])
def test_a_move_that_is_switched_off_is_left(tmp_path, saved, air_jumps):
    code = "@export var double_jump := false\nfunc jump():\n\tif double_jump: pass"
    check(godot_level(tmp_path, code, **saved), air_jumps=air_jumps)


def test_a_missing_script_leaves_the_level_whole_and_gravity_in_doubt(tmp_path):
    godot_level(tmp_path, TEMPLATE)
    (tmp_path / "player.gd").unlink()
    level = read_level(tmp_path / "level.tscn")
    assert not level.unread and "may have a gravity of its own" in offers(level)["air_move.gravity"].doubt
    check(level, gravity=None)


@pytest.mark.parametrize(
    "code",
    [
        "var gravity = speed\nvar speed = gravity",
        "var gravity = 1 / 0\nvar speed = 9 ** 9 ** 9\nvar jump_speed = 1e200\nvar max_jumps = 2.5",
        "var gravity = " + "(" * 5000,
        "extends Player\nclass_name Player",
        'extends "res://\0.gd"',
        "@export_group " * 3000 + '\n"""' + "var a " * 3000,
        "\n".join(f"var g{at} = g{at + 1}" for at in range(2000)) + "\nvar gravity = g0",
    ],
    ids=range(7),
)
def test_a_script_that_makes_no_sense_offers_nothing(tmp_path, code):
    level, start = godot_level(tmp_path, code), time.process_time()
    check(level, gravity=None, jump_height=None, air_jumps=None, character_motor__run_speed=None)
    assert time.process_time() - start < 5
