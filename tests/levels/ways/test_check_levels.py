"""`check --levels --strict` passes only what it has looked at."""

import json

import pytest

from falldamage import save_preset
from falldamage.levels.survey import SurveyInputs
from support import ROOT, command, preset

CASES = ROOT / "tests/cases/checks"
PIT = (CASES / "listed-twice/pit.tmx").as_posix()


def check(capsys, file):
    ran = command(capsys, "check", file, "--levels", "--strict", "--json")
    problems = ran.json["problems"]
    assert ran.code == bool(problems)
    return [(each["id"], each["message"]) for each in problems]


def classes(folder, levels, *variants):
    """The base jumps out of the pit, and Heavy does not."""
    heavy = {"name": "Heavy", "overrides": {"airMove": {"jumpHeight": 1}}}
    extra = {"variants": [heavy, *variants], "levels": [{"path": PIT} | entry for entry in levels]}
    save_preset(preset(air={"jump_height": 3.5}, extra=extra), folder / "p.json")
    return folder / "p.json"


@pytest.mark.parametrize(
    ("file", "problem", "words"),
    [
        ("goal-renamed/renamed.json", "no-goal", "renamed.tmx: "),
        ("goal-renamed/exit.json", "no-way", "exit.tmx: "),
        ("heavy-dies.json", "no-way", "heavy-dies.tscn as Heavy: "),
        ("heavy-dies.json", "forced-damage", "heavy-dies.tscn as Scout: "),
        ("listed-twice/once.json", "trap", "pit.tmx as Heavy: "),
        ("listed-twice/twice.json", "trap", "pit.tmx as Heavy: "),
        ("raised-floor/raised.json", "point-lost", "raised-3.tscn: "),
    ],
)
def test_a_case_fails_for_its_own_reason(capsys, file, problem, words):
    assert [message.startswith(words) for name, message in check(capsys, CASES / file) if name == problem] == [True]


def test_a_pin_is_not_measured_in_a_level_that_was_not_read_whole(capsys, tmp_path):
    level = (CASES / "missing-piece/level.tscn").as_posix()
    report = command(capsys, "level", level, "--json").json
    entry, pin = (
        {"path": level},
        {"name": "Rim", "height": 1, "ledge": {"level": level, "at": report["ledges"][0]["from"]}},
    )

    def plain_check():
        save_preset(preset(extra={"levels": [entry], "drops": [pin]}), tmp_path / "p.json")
        return [each["id"] for each in command(capsys, "check", tmp_path / "p.json", "--json").json["problems"]]

    assert plain_check() == ["level-incomplete"]
    entry["accepted"] = [{"id": "level-incomplete", "at": report["findings"][0]["position"]}]
    assert "level-incomplete" not in plain_check()


def test_a_preset_with_no_levels_fails_only_a_check_of_its_levels(capsys):
    assert [name for name, _ in check(capsys, "default")] == ["no-levels"]
    assert command(capsys, "check", "default", "--levels").code == 1
    assert command(capsys, "check", "default", "--strict").code == 0


@pytest.mark.parametrize(
    ("file", "code", "problem", "words"),
    [
        ("checkpoint-over-pit.tmx", 1, "bad-spawn", "The checkpoint at (240, 136) drops the player into a kill volume"),
        ("secret-too-high.tmx", 0, "goal-unreached", "A jump of 1.3 m would open one"),
    ],
)
def test_a_bad_spawn_is_an_error_and_an_unreached_goal_a_warning(capsys, tmp_path, file, code, problem, words):
    entry = {"path": (CASES / file).as_posix()}
    save_preset(preset(extra={"levels": [entry]}), tmp_path / "p.json")
    ((name, message),) = check(capsys, tmp_path / "p.json")
    assert name == problem and words in message
    assert command(capsys, "check", tmp_path / "p.json", "--levels").code == code

    report = command(capsys, "level", CASES / file, "--json").json
    assert report["verdict"] == "finishable"
    entry["accepted"] = [{"id": problem, "at": report["findings"][0]["position"]}]
    save_preset(preset(extra={"levels": [entry]}), tmp_path / "p.json")
    assert check(capsys, tmp_path / "p.json") == []


def test_a_flag_drops_its_point_to_the_floor_where_a_saved_point_is_lost(capsys):
    level, saved = CASES / "raised-floor/raised-3.tscn", CASES / "raised-floor/raised.json"
    assert command(capsys, "level", level, "--preset", saved, "--json").json["verdict"] == "unchecked"
    report = command(capsys, "level", level, "--start", "-5,50,0", "--goal", "10,6,0", "--json").json
    assert (report["verdict"], report["goals"]) == ("finishable", [[10, 0, 0]])
    assert [each["id"] for each in report["findings"]] == ["bottomless"]
    assert "is moved 50 m down" in json.dumps(report["notes"])


@pytest.mark.parametrize(
    ("levels", "trapped"),
    [
        ([{}], 1),
        ([{"notPlayedBy": ["Heavy"]}], 0),
        ([{"variant": "Heavy"}], 1),
        ([{}, {"variant": "Heavy"}], 1),
        ([{}, {"variant": "Heavy", "links": [{"from": [152, 112], "to": [100, 64]}]}], 0),
        ([{}, {}], 2),
    ],
)
def test_who_plays_an_entry(capsys, tmp_path, levels, trapped):
    assert [name for name, _ in check(capsys, classes(tmp_path, levels))] == ["trap"] * trapped


def test_classes_that_share_a_body_and_moves_share_a_survey_and_a_line(capsys, tmp_path, monkeypatch):
    surveys, survey = [], SurveyInputs.survey
    monkeypatch.setattr(SurveyInputs, "survey", lambda *given, **more: surveys.append(given) or survey(*given, **more))
    tank = {"name": "Tank", "overrides": {"airMove": {"jumpHeight": 1}, "characterMotor": {"name": "Tank"}}}
    medic = {"name": "Medic", "overrides": {"health": {"maxHealth": 70}}}
    ((_, message),) = check(capsys, classes(tmp_path, [{}], tank, medic))
    assert "pit.tmx as Heavy and Tank: " in message and len(surveys) == 2


def test_a_level_that_nobody_can_open_is_listed_once_and_for_no_class(capsys, tmp_path):
    ((name, message),) = check(capsys, classes(tmp_path, [{"path": "gone.tmx"}]))
    assert name == "level-missing" and message.startswith("gone.tmx: ")
