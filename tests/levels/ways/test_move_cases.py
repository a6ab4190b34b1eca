"""Small levels from real reports, through the `level` command."""

import json

import pytest

from levels.ways.building import FILES
from support import command


@pytest.fixture
def answer(capsys, tmp_path):
    def of(level, preset, *flags):
        (tmp_path / "preset.json").write_text(json.dumps(preset), encoding="utf-8")
        return json.loads(
            command(capsys, "level", FILES / level, "--preset", tmp_path / "preset.json", "--json", *flags).out
        )

    return of


def used(answer):
    return {key for move in answer["ways"]["cheapest"]["moves"] for key in move["uses"]}


def test_a_late_air_jump_gets_down_a_deadly_shaft_unless_it_ends_no_fall(answer):
    hero = json.loads((FILES / "hero.json").read_text(encoding="utf-8"))
    assert answer("shaft20.tmx", hero)["verdict"] == "no-way"
    found = answer("shaft20.tmx", hero, "--variant", "Double Jump")
    assert found["verdict"] == "finishable" and found["ways"]["cheapest"]["damage"] == 0 and used(found) == {"airJump"}
    hero |= {"formatVersion": 3, "airMove": hero["airMove"] | {"airJumpEndsFall": False}}
    assert answer("shaft20.tmx", hero, "--variant", "Double Jump")["verdict"] == "no-way"


@pytest.mark.parametrize(("level", "key"), [("mantle-2m.tscn", "mantle"), ("crouch-tunnel.tscn", "crouch")])
def test_a_level_is_finished_with_its_component_which_no_way_names(answer, level, key):
    plain = {"formatVersion": 3, "health": {}, "airMove": {}}
    (finding,) = (each for each in answer(level, plain)["findings"] if each["id"] == "no-way")
    assert key.title() in finding["message"]
    found = answer(level, plain | {key: {}})
    assert used(found) == {key} and f"It takes {key.title()}." in found["answer"]
