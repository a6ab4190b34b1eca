"""The config beyond its six keys: what it holds, opening it again, the pixel scale, and old scripts beside it."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings

from falldamage import InputError, load_preset
from falldamage.export.config import plain_config
from falldamage.export.stamps import stamped
from falldamage.files.library import sample_level
from falldamage.files.presets import parse_preset
from falldamage.levels.readers import formats
from falldamage.model.building import changed
from falldamage.model.edit import with_value
from falldamage.model.levels import LevelSettings
from falldamage.model.units import Units
from falldamage.model.variants import Variant
from falldamage.model.varying import as_played
from falldamage.rule.compiled import compile_rule
from support import ROOT, preset, strategies
from support.exporting import contents, export_fixture  # noqa: F401
from support.game_rules import GAME_RULES

ACTION_GAME = GAME_RULES["action game"].preset
IN_PIXELS = preset(extra={"units": Units(name="px", per_metre=24)})


def test_anything_new_makes_it_version_2_and_a_variant_holds_what_differs(export):
    config = export(ACTION_GAME, "config").json
    assert (config["configVersion"], config["maxHealth"], config["slopeLimit"]) == (2, 100, 46)
    assert config["damageCurve"]["leavesHealth"] == 1 and len(config["landingModifiers"]["modifiers"]) == 3
    assert config["variants"] == [
        {"name": "Scout", "modifiers": ["Boots"], "maxHealth": 70},
        {"name": "Heavy", "modifiers": [], "safeHeight": 6, "maxHealth": 150},
    ]
    assert export(with_value(preset(), ("character_motor", "slope_limit"), 60), "json").json["slopeLimit"] == 60


def test_one_variant_is_exported_as_the_whole_character(export):
    config = export(ACTION_GAME, "config", "--variant", "Scout").json
    assert (config["maxHealth"], config["variants"]) == (70, [])
    assert [each["applies"] for each in config["landingModifiers"]["modifiers"]] == ["chosen", "always", "surface"]
    ran = export(ACTION_GAME, "config", "--variant", "Scot")
    assert ran.code == 2 and 'nearest is "Scout"' in ran.err


def test_a_variants_own_resistance_is_named_as_not_carried(export):
    golem = Variant(name="Golem", overrides={"health": {"invulnerable": True}})
    assert 'Not carried: for "Golem", Invulnerable' in export(preset(extra={"variants": [golem]}), "config").err


@settings(max_examples=40)
@given(strategies.shaped_presets())
def test_a_config_opens_as_the_same_rule(document):
    text = plain_config(document)
    opened, imported = parse_preset(text, "config.json")
    assert imported and plain_config(opened) == text
    for variant in (None, "Scout"):
        assert compile_rule(as_played(opened, variant)) == compile_rule(as_played(document, variant))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"configVersion": 4, "wind": 1}, "from a newer Fall Damage Editor"),
        ({"maxHelth": 5}, 'nearest is "maxHealth"'),
        ({"variants": [{"name": "A", "maxHealth": -1}]}, r"variants\[0\].maxHealth: Max Health must be at least"),
        ({"variants": [{"name": "A"}, {"name": "A"}]}, 'already a variant named "A"'),
        ({"variants": [{"name": " "}]}, "needs a name"),
        ({"variants": [{"name": "A", "damageCurve": None}]}, "not remove it"),
    ],
)
def test_a_broken_config_names_the_key_and_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        parse_preset(json.dumps(json.loads(plain_config(ACTION_GAME)) | change).encode(), "config.json")


def scale_in(export, document):
    ran = export(document, "godot", "-o", "kit")
    return json.loads(Path("kit/fall_damage.json").read_text()).get("pixelsPerMetre"), ran.err


def test_the_pixel_scale_comes_from_the_unit_or_else_the_first_side_view(export):
    shutil.copytree(ROOT / "resources/levels", "maps")
    quarry, tower, gone = (LevelSettings(path=f"maps/{name}") for name in ("quarry.map", "watchtower.tmx", "gone.tmx"))
    levels = [changed(quarry, units_per_metre=40), gone, tower, changed(gone, units_per_metre=64)]
    scale, notes = scale_in(export, preset(extra={"levels": levels}))
    assert scale == 16 and "16 pixels, from the level watchtower.tmx. It is 64 in the level gone.tmx" in notes
    assert scale_in(export, preset(extra={"levels": [changed(tower, units_per_metre=8)]}))[0] == 8
    assert scale_in(export, changed(IN_PIXELS, levels=levels))[0] == 24
    scale, notes = scale_in(export, preset(extra={"levels": [quarry, gone]}))
    assert scale is None and "32 pixels" in notes


def test_the_designers_own_level_gives_the_pixel_scale_before_a_sample_does(export):
    sample, own = LevelSettings(path=sample_level("old-mine.tmx").as_posix()), LevelSettings(path="cave.tmx")
    assert scale_in(export, preset(extra={"levels": [sample, changed(own, units_per_metre=64)]}))[0] == 64


def test_the_scale_is_no_seventh_key_of_a_plain_config_but_survives_new_numbers(export):
    assert len(export(IN_PIXELS, "config").json) == 6
    scale_in(export, IN_PIXELS)
    slower = with_value(IN_PIXELS, ("fall_damage", "safe_height"), 7)
    assert export(slower, "config", "-o", "kit/fall_damage.json").code == 0
    opened = load_preset("kit/fall_damage.json")
    assert (opened.fall_damage.safe_height, opened.units.per_metre) == (7, 24)


@pytest.mark.parametrize(
    ("engine", "script", "config"),
    [("unity", "FallRule.cs", "kit/FallDamage.json"), ("godot", "fall_rule.gd", "kit/fall_damage.json")],
)
def test_a_new_rule_is_never_left_beside_an_old_script_in_silence(export, engine, script, config):
    old = Path("kit", script)
    old.parent.mkdir()
    old.write_bytes(stamped("from an earlier release", old.suffix) + b"and changed")
    assert export("default", "config", "-o", config)[::2] == (0, "")
    before = contents("kit")
    for arguments in ([engine, "-o", "kit"], ["config", "-o", config]):
        ran = export(ACTION_GAME, *arguments)
        assert ran.code == 2 and script in ran.err and "would ignore the Damage Curve" in ran.err
        assert "only the numbers" not in ran.err and contents("kit") == before
    ran = export(ACTION_GAME, "config", "-o", config, "--force")
    assert ran.code == 0 and "would ignore" in ran.err

    export(ACTION_GAME, engine, "-o", "kit", "--force")
    old.write_bytes(b"edited\n" + old.read_bytes())
    ran = export(GAME_RULES["minecraft"].preset, "config", "-o", config)
    assert ran.code == 0 and "would ignore" not in ran.err


def with_air_jumps_ending(base, scout, **moves):
    variant = Variant(name="Scout", overrides={"air_move": {"air_jump_ends_fall": scout}})
    return preset(air={"air_jump_ends_fall": base}, extra={"variants": [variant], **moves})


def test_air_jump_ends_fall_is_carried_only_while_it_is_off(export):
    moving = preset(air={"air_jumps": 1, "min_jump_height": 0.3}, extra={"wall_jump": {}, "glide": {}})
    assert plain_config(moving) == plain_config(preset())
    assert b"airJump" not in plain_config(with_air_jumps_ending(True, True, wall_jump={}))

    ran = export(preset(air={"air_jump_ends_fall": False}), "config")
    assert (ran.json["configVersion"], ran.json["airJumpEndsFall"], "wallMoves" in ran.json) == (3, False, False)
    assert "version 3 config" in ran.err
    config = export(with_air_jumps_ending(True, False, wall_jump={}), "config").json
    assert config["configVersion"] == 3 and not {"airJumpEndsFall", "wallMoves"} & set(config)
    assert config["variants"] == [
        {"name": "Scout", "modifiers": [], "airJumpEndsFall": False, "wallMoves": ["wallJump"]}
    ]


@pytest.mark.parametrize("moves", [{}, {"mantle": {}, "wall_climb": {}}])
@pytest.mark.parametrize(("base", "scout"), [(False, False), (False, True), (True, False)])
def test_a_config_with_air_jump_ends_fall_off_opens_again_and_is_replaced_unasked(export, base, scout, moves):
    document = with_air_jumps_ending(base, scout, **moves)
    assert export(document, "config", "-o", "rule.json").code == 0
    opened = load_preset("rule.json")
    assert [as_played(opened, name).air_move.air_jump_ends_fall for name in (None, "Scout")] == [base, scout]
    assert plain_config(opened) == plain_config(document)
    assert export("default", "config", "-o", "rule.json").code == 0


def test_scripts_of_config_version_2_are_named_only_where_they_would_ignore_something(export):
    Path("kit").mkdir()
    shutil.copy(ROOT / "tests/engines/version-2/godot3_loader.gd", "kit")
    assert export(ACTION_GAME, "config", "-o", "kit/fall_damage.json").code == 0
    ran = export(with_air_jumps_ending(True, False), "config", "-o", "kit/fall_damage.json")
    assert ran.code == 2 and "would ignore Air Jump Ends Fall, so" in ran.err


@pytest.mark.parametrize(("engine", "words"), [("unreal", "from the highest point"), ("godot", "upward dash")])
def test_an_export_says_what_is_left_to_the_game_with_air_jump_ends_fall_off(export, engine, words):
    assert words in export(with_air_jumps_ending(True, False), engine, "-o", "out").err
    assert words not in export(with_air_jumps_ending(True, True), engine, "-o", "out").err


def test_a_pattern_gives_the_pixel_scale_from_its_first_level_and_reads_no_more(export, monkeypatch):
    shutil.copytree(ROOT / "resources/levels", "maps")
    for number in range(30):
        shutil.copy("maps/watchtower.tmx", f"maps/z{number}.tmx")
    real, read = formats.read_level, []
    monkeypatch.setattr(formats, "read_level", lambda path: read.append(path.name) or real(path))
    scale, notes = scale_in(export, preset(extra={"levels": [{"path": "maps/*.tmx"}]}))
    assert scale == 16 and "from the level belfry.tmx" in notes and read == ["belfry.tmx"]
    levels = [{"path": "maps/old-mine.tmx"}, {"path": "maps/*", "unitsPerMetre": 48}]
    assert scale_in(export, preset(extra={"levels": levels}))[0] == 48
    assert scale_in(export, preset(extra={"levels": [{"path": "none/*.tmx"}]}))[0] is None
