"""The exported folder inside a whole Godot 4 project: packed into a game, and under the strictest warnings."""

import re
import shutil

import pytest
from pytest import approx

from engines.running import HERE, export, run
from support import godot4, preset

WATER_PROJECT = HERE.parent / "cases/engines/godot-water"
STRICT_WARNINGS = (
    "untyped_declaration inferred_declaration unsafe_property_access unsafe_method_access unsafe_cast "
    "unsafe_call_argument return_value_discarded unused_variable unused_parameter shadowed_variable "
    "incompatible_ternary narrowing_conversion integer_division standalone_expression"
)
STRICT = "[debug]\n" + "".join(f"gdscript/warnings/{name}=2\n" for name in STRICT_WARNINGS.split())
LOADS_THEM_ALL = """extends SceneTree
func _init() -> void:
\tfor file: String in DirAccess.get_files_at("res://FOLDER"):
\t\tif file.ends_with(".gd"):
\t\t\tvar script: GDScript = load("res://FOLDER/" + file)
\t\t\tprint("= ", script.can_instantiate())
\tquit()
"""


@pytest.mark.parametrize("folder", ["addons/fall_damage", "fall_damage", "player/my falls"])
def test_a_fresh_copy_of_a_game_that_is_packed_with_only_its_selected_scenes_runs(folder, tmp_path):
    project = shutil.copytree(WATER_PROJECT, tmp_path / "project")
    scene = project / "main.tscn"
    scene.write_text(scene.read_text().replace("res://fall_damage", f"res://{folder}"))
    export("godot", preset(), project / folder)
    run([godot4(), "--headless", "--export-pack", "scenes", tmp_path / "game.pck"], project)

    played = run([godot4(), "--headless", "--fixed-fps", 60, "--main-pack", "game.pck"], tmp_path)
    assert "ERROR" not in played.stderr
    shares = {lane: float(share) for lane, share in re.findall(r"(\w+) share=(\S+)", played.stdout)}
    assert shares["plain"] == shares["moved_in_process"] == approx(0.5, abs=0.002)
    assert [share for lane, share in shares.items() if lane.startswith("water")] == [0] * 5


@pytest.mark.parametrize(
    ("folder", "settings", "is_set_before_the_export"),
    [
        ("addons/fall_damage", STRICT, False),
        ("fall_damage", STRICT, True),
        ("addons/fall_damage", STRICT + "gdscript/warnings/directory_rules={}\n", True),
    ],
    ids=["in addons", "outside addons", "where addons are not spared"],
)
def test_the_scripts_load_where_warnings_are_errors(folder, settings, is_set_before_the_export, tmp_path):
    project_file = tmp_path / "project.godot"
    project_file.write_text("config_version=5\n" + settings * is_set_before_the_export)
    scripts = list(export("godot", preset(), tmp_path / folder).parent.glob("*.gd"))
    project_file.write_text("config_version=5\n" + settings)
    (tmp_path / "loads.gd").write_text(LOADS_THEM_ALL.replace("FOLDER", folder))

    loaded = run([godot4(), "--headless", "-s", "loads.gd"], tmp_path)
    assert "ERROR" not in loaded.stderr, loaded.stderr[:3000]
    assert loaded.stdout.count("= true") == len(scripts)


@pytest.mark.parametrize(
    "settings", ["", '[application]\nconfig/features=PackedStringArray("4.3", "Forward Plus")\n' + STRICT]
)
def test_a_godot_that_may_not_know_the_annotation_is_not_given_it(settings, tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n" + settings)
    scripts = export("godot", preset(), tmp_path / "addons/fall_damage").parent.glob("*.gd")
    assert not [script for script in scripts if "@warning_ignore" in script.read_text()]
