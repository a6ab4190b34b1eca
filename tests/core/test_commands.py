import os
import subprocess
import sys

import pytest
from pytest import approx

from falldamage import NamedDrop, Preset, load_preset, save_preset
from falldamage.model.units import FEET
from support import command, preset


@pytest.fixture
def saved(tmp_path):
    def save(document):
        path = tmp_path / "mes réglages" / f"cañón {len(list(tmp_path.rglob('*')))}.json"
        path.parent.mkdir(exist_ok=True)
        save_preset(document, path)
        return path

    return save


def test_presets_lists_ids_and_names(capsys):
    listed = command(capsys, "presets", "--json").json
    assert [(item["id"], item["name"]) for item in listed[:2]] == [
        ("default", "Default"),
        ("arena-shooter", "Arena Shooter"),
    ]


def test_drop_gives_every_key_in_metres(capsys, saved):
    ran = command(capsys, "drop", saved(preset(extra={"units": FEET})), "--height", "12", "--json")
    assert ran.json == {
        "fallHeight": 12,
        "landingSpeed": approx((2 * 9.81 * 12) ** 0.5),
        "airTime": approx((24 / 9.81) ** 0.5),
        "damage": 50,
        "health": 50,
        "outcome": "hurt",
        "reason": "The 12 m fall is 8 m past Safe Height and costs 50 % of full health.",
        "damageType": -1,
        "stunned": False,
        "limping": False,
    }


@pytest.mark.parametrize(
    ("arguments", "headline"),
    [
        ("default --height 12ft", "Safe: no damage"),
        ("default --height 10,8 --jump --health 60", "Hurts: 50 damage, 10 left"),
        ("default --height 99 --surface no-fall-damage", "Safe: no damage"),
        ("default --height 99 --rescue-at 1", "Rescued: no damage"),
        ("traversal-adventure --height 99 --air-jump-at 2", "Safe: no damage"),
        ("survival-horror --height 1 --surface water --water-depth 3", "Kills: drowned"),
    ],
)
def test_drop_takes_each_option(capsys, arguments, headline):
    ran = command(capsys, "drop", *arguments.split())
    assert (ran.code, ran.out.splitlines()[0]) == (0, headline)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("drop default --height -1", "--height: Height must be at least 0"),
        ("drop default --height nan", "not a number"),
        ("drop default --height 5 --air-jump-at 1", "Air Jumps"),
        ("drop default --height 5 --health 0", "--health"),
        ("drop default", "--height"),
        ("drop defualt --height 1", "arena-shooter"),
        ("check default gone.json", "gone.json: There is no such file"),
        ("metrics default --health 500", "Max Health"),
        ("solve default -o no/such/folder.json", "folder does not exist"),
    ],
)
def test_bad_input_exits_2_with_its_cause(capsys, arguments, cause):
    ran = command(capsys, *arguments.split())
    assert ran.code == 2
    assert cause in ran.err


@pytest.mark.parametrize("arguments", ["drop --height 5", "metrics", "route", "solve"])
def test_a_missing_module_exits_1_and_is_named(capsys, saved, arguments):
    ran = command(capsys, *arguments.split(), saved(Preset()))
    assert (ran.code, ran.err) == (1, "Fall Damage needs Health and Air Move.\n")


def test_check_fails_on_errors_and_on_warnings_only_when_strict(capsys, saved):
    warned, broken = saved(preset(safe_height=1)), saved(preset(extra={"drops": [NamedDrop(height=1, expect="dead")]}))
    assert [command(capsys, "check", *more).code for more in ([warned], [warned, "--strict"], ["surf", broken])] == [
        0,
        1,
        1,
    ]
    problems = command(capsys, "check", warned, broken, "--json").json["problems"]
    assert [problem["id"] for problem in problems] == ["jump-hurts", "drop-expectation"]


def test_metrics_gives_boundaries_with_and_without_a_jump(capsys):
    found = command(capsys, "metrics", "retro-platformer", "--json").json
    assert (found["highestSafe"], found["lowestDeadly"], found["withJump"]["highestSafe"]) == (12.9, None, 10.2)
    assert "Lowest deadly ledge" in command(capsys, "metrics", "retro-platformer").out


def test_route_gives_one_entry_a_step(capsys):
    (route,) = command(capsys, "route", "survival-horror", "--json").json["routes"]
    assert (route["name"], route["survived"], route["leastStartHealth"]) == ("Mine shaft", True, approx(85, abs=1e-4))
    fall = {"time": approx(4 + (15 / 9.81) ** 0.5), "damage": 50, "health": 40, "stunned": True, "limping": False}
    assert {key: route["steps"][2][key] for key in fall} == fall
    assert "health 5, limping" in command(capsys, "route", "survival-horror").out


def test_solve_writes_a_preset_that_passes_check(capsys, saved, tmp_path):
    source, output = saved(preset(extra={"drops": [NamedDrop(height=15, expect="dead")]})), tmp_path / "out.json"
    assert command(capsys, "solve", source, "-o", output, "--json").json["fallDamage"]["deadlyHeight"] == 15
    assert (command(capsys, "check", output).code, load_preset(source).fall_damage.deadly_height) == (0, 20)


def test_solve_exits_1_with_the_conflict_and_writes_nothing(capsys, saved, tmp_path):
    drops = [NamedDrop(name="Low", height=5, expect="dead"), NamedDrop(name="High", height=9, expect="safe")]
    ran = command(capsys, "solve", saved(preset(extra={"drops": drops})), "-o", tmp_path / "out.json", "--json")
    assert (ran.code, ran.json["conflict"], (tmp_path / "out.json").exists()) == (1, ["Low", "High"], False)


@pytest.mark.parametrize("locale", ["de_DE.UTF-8", "C"])
def test_the_locale_changes_nothing(capsys, saved, locale):
    arguments = ["export", str(saved(preset(safe_height=4.5, extra={"name": "Cañón →"}))), "--format", "preset"]
    env = os.environ | {"LC_ALL": locale}
    run = subprocess.run([sys.executable, "-m", "falldamage", *arguments], capture_output=True, env=env, check=True)
    assert run.stdout.decode().splitlines() == command(capsys, *arguments).out.splitlines()


@pytest.mark.parametrize("writer", ["fit quake", "solve default", "export default --format preset"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.json", '{"drops": [{"height": 3}]}', "has content of its own"),
        ("engine.json", '{"safeHeight": 3}', "is an engine's config"),
        ("yard.obj", "v 0 0 0", "is a level"),
    ],
)
def test_output_replaces_nobodys_work_unless_forced(capsys, tmp_path, writer, name, content, cause):
    (path := tmp_path / name).write_text(content)
    ran = command(capsys, *writer.split(), "-o", path)
    assert (ran.code, path.read_text()) == (2, content) and cause in ran.err
    assert command(capsys, *writer.split(), "-o", path, "--force").code == 0
    assert load_preset(path).health is not None


def test_a_damage_range_alone_is_checked(capsys, tmp_path):
    (path := tmp_path / "range.json").write_text('{"health":{},"airMove":{},"drops":[{"height":6,"minDamage":50}]}')
    assert [each["id"] for each in command(capsys, "check", path, "--json").json["problems"]] == ["drop-expectation"]


def test_a_unit_given_only_by_name_has_its_true_size(capsys, tmp_path):
    (path := tmp_path / "feet.json").write_text('{"health": {}, "airMove": {}, "units": {"name": "ft"}}')
    assert load_preset(path).units == FEET
    assert "The 12 ft fall" in command(capsys, "drop", path, "--height", "12ft").out


def test_a_misspelt_config_is_not_told_to_nest_its_key(capsys, tmp_path):
    (path := tmp_path / "config.json").write_text('{"safeHieght": 3}')
    assert command(capsys, "check", path).err.endswith('The nearest is "safeHeight".\n')


@pytest.mark.parametrize(
    ("rule", "height", "words"),
    [
        ({}, 19.999, "The 19.999 m fall"),
        ({"steps": True}, 4.001, "The 4.001 m fall"),
        ({"minimum_landing_speed": 18.6}, 17.6, "at 18.58 m/s, slower than Minimum Landing Speed (18.6 m/s)"),
    ],
)
def test_a_reason_does_not_round_onto_the_threshold_that_was_missed(capsys, saved, rule, height, words):
    assert words in command(capsys, "drop", saved(preset(**rule)), "--height", height).out


def test_an_empty_file_gets_one_message_and_no_librarys_warning(tmp_path):
    (file := tmp_path / "empty.json").touch()
    run = subprocess.run([sys.executable, "-m", "falldamage", "check", file], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (2, f"{file}: The file is empty.\n")
