"""`falldamage level` and `falldamage check` on small levels whose answers are known."""

import json
from collections import Counter

import numpy as np
import pytest

from falldamage.levels.readers.formats import read_level
from falldamage.model.building import changed
from levels.blockouts import FLOOR, QUAKE, box, obj_text, surveyed
from levels.ways.building import FILES, play
from support import command, preset, shared

HAY = {"name": "Hay", "applies": "surface", "damageFactor": 0.2}
STOREYS = [FILES / "storeys.tmx", "--goal", "200,528"]


@pytest.fixture
def write(tmp_path):
    """Saves a complete preset with these keys as well, and gives its path."""

    def saved(**keys):
        (tmp_path / "game.json").write_text(json.dumps({"formatVersion": 2, "health": {}, "airMove": {}} | keys))
        return tmp_path / "game.json"

    return saved


@pytest.fixture
def level(capsys):
    return lambda *arguments: command(capsys, "level", *arguments, "--json").json


def falls(report):
    return sorted((ledge["fallHeight"], ledge["damage"]) for ledge in report["ledges"] if ledge["fallHeight"])


def test_a_pit_is_a_trap(level):
    report = level(FILES / "pit.tmx")
    (trap,) = report["findings"]
    assert (trap["id"], trap["part"], trap["at"][1], trap["position"][1]) == ("trap", "Collision", 6, 96)
    assert "3 m" in trap["message"] and 160 < trap["position"][0] < 272
    assert (report["starts"], report["goals"], report["bounds"]) == ([[1.5, 3]], [], [[0, 1], [19, 8]])
    assert report["ways"] == {"cheapest": None, "shortest": None}


def test_five_storeys_cost_five_falls(level, capsys):
    way = level(*STOREYS)["ways"]["cheapest"]
    assert way["damage"] == 62.5 and way["moves"][-1]["to"] == [12.5, 33]
    assert [(move["kind"], move["fallHeight"]) for move in way["moves"] if move["damage"]] == [("drop", 6)] * 5
    lines = command(capsys, "level", *STOREYS).out.splitlines()
    assert lines[0].startswith("storeys.tmx: The player is still a stand-in")
    assert lines[1].startswith("The level can be finished. The cheapest way costs 62.5 health")
    assert any("Forced damage" in line and "Safe Height 6 m" in line for line in lines[:7])


def test_modifiers_and_variants_come_from_flags_or_the_levels_entry(level, write, capsys):
    keys = {
        "landingModifiers": {"modifiers": [{"name": "Roll", "damageFactor": 0.5}]},
        "variants": [{"name": "Cat", "overrides": {"fallDamage": {"safeHeight": 6}}}],
    }

    def cost(*flags, **entry):
        saved = write(levels=[{"path": STOREYS[0].as_posix(), **entry}], **keys)
        return level(*STOREYS, "--preset", saved, *flags)["ways"]["cheapest"]["damage"]

    assert cost("--with", "Roll") == cost(modifiers=["Roll"]) == 31.25
    assert cost("--variant", "Cat") == cost(variant="Cat") == 0
    ran = command(capsys, "level", *STOREYS, "--preset", write(**keys), "--with", "Rol")
    assert ran.code == 2 and '"Roll"' in ran.err


def test_a_layer_that_is_named_after_a_surface_becomes_that_surface(level, write):
    report = level(FILES / "hay.tmx", "--preset", write(landingModifiers={"modifiers": [HAY]}))
    assert falls(report)[-1] == (12, 10) and report["roles"]["Hay"] == "solid"
    assert [ledge["modifiers"] for ledge in report["ledges"] if ledge["fallHeight"] == 12] == [["Hay"]]
    assert '"Hay" is taken as solid' in " ".join(report["notes"])
    assert 'Left out, as nothing says what they are: "Hay".' in level(FILES / "hay.tmx")["notes"]


def test_the_designers_surfaces_replace_the_guess(level, write):
    def report(**surfaces):
        entry = {"path": (FILES / "hay.tmx").as_posix(), "surfaces": surfaces, "roles": {"Hay": "solid"}}
        return level(FILES / "hay.tmx", "--preset", write(landingModifiers={"modifiers": [HAY]}, levels=[entry]))

    assert falls(report(Hay=""))[-1] == (12, 50)
    assert 'A surface is saved for "Straw"' in " ".join(report(Straw="Hay")["notes"])


def test_a_jump_that_reaches_nothing_is_named(level):
    (finding,) = level(FILES / "low-jump.tmx")["findings"]
    assert finding["id"] == "low-jump" and "3 m" in finding["message"]


def test_a_jump_pad_reaches_the_tower(level):
    tower = [ledge for ledge in level(FILES / "jump-pad.map")["ledges"] if ledge["fallHeight"] == 8]
    assert len(tower) == 4 and all(ledge["reachable"] and ledge["reachedAlive"] for ledge in tower)


def test_a_door_that_sinks_is_a_lift(level):
    report = level(FILES / "door-lift.map")
    assert report["findings"] == [] and sum(ledge["reachedAlive"] for ledge in report["ledges"]) == 2
    assert "moving" not in level(FILES / "door-lift.map", "--role", "func_door=ignore")["roles"].values()


def test_a_ledge_is_priced_as_if_the_platform_were_elsewhere(level):
    assert falls(level(FILES / "mover-path.tmx")) == [(10, 37.5)]


def test_a_fall_goes_on_down_a_slope_that_is_no_floor(level, write):
    assert falls(level(FILES / "slope55.tmx")) == [(23, 100)]
    (gentler,) = falls(level(FILES / "slope55.tmx", "--preset", write(characterMotor={"slopeLimit": 60})))
    assert gentler == pytest.approx((2, 0), abs=0.01)


def test_with_no_start_every_ledge_counts_and_a_note_says_so(level):
    report = level(FILES / "no-start.tmx")
    assert report["notes"][0].startswith("There is no start point") and report["findings"] == []
    assert all(ledge["reachable"] for ledge in report["ledges"])


@pytest.mark.parametrize(("name", "fall"), [("wide-ground.gltf", 8), ("flat990.obj", 9)])
def test_open_ground_takes_few_columns(name, fall):
    found = surveyed(read_level(FILES / name))
    assert found.ledges.fall_height[~np.isnan(found.ledges.fall_height)].tolist() == [fall] * 4
    assert found.cell == 0.25 and found.grid.width * found.grid.rows < 100_000
    plan = found.plan()
    assert np.nanmax(plan.height) == fall and plan.cell * len(plan.height) == pytest.approx(
        np.ptp(found.bounds[:, 1]), abs=4
    )


def test_a_way_across_open_ground_has_its_true_length(level):
    way = level(FILES / "wide-ground.gltf", "--start", "-900,0,-300", "--goal", "700,0,900")["ways"]["cheapest"]
    assert way["length"] == pytest.approx(2000, rel=0.01)


def test_a_vast_level_that_is_not_flat_gets_wider_columns_and_a_doubt(tmp_path, monkeypatch):
    monkeypatch.setattr("falldamage.levels.terrain.mesh.spacing._MANY_COLUMNS", 10_000)
    (tmp_path / "level.obj").write_text(obj_text(Floor=FLOOR, Tower=box(0, 4, 0, 4, 0, 6)))
    found = surveyed(read_level(tmp_path / "level.obj"))
    assert found.cell == 0.5 and "measured only every 0.5 m" in found.doubts[0] and "Ignore" in found.doubts[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--start", "1,2,3"], "two numbers"),
        (["--goal", "here"], "two numbers"),
        (["--goal", "nan,1"], "two numbers"),
        (["--role", "Collision"], "PART=ROLE"),
        (["--role", "Colision=solid"], '"Collision"'),
        (["--role", "Collision=soild"], '"solid"'),
    ],
)
def test_a_wrong_flag_says_what_is_wanted(capsys, flags, words):
    ran = command(capsys, "level", FILES / "pit.tmx", *flags)
    assert ran.code == 2 and words in ran.err


def test_flags_replace_the_files_start_and_correct_a_role(level):
    assert level(FILES / "pit.tmx", "--start", "(200, 90)")["starts"] == [[12.5, 6]]
    assert falls(level(FILES / "hay.tmx", "--role", "Hay=no-fall-damage"))[-1] == (12, 0)


def test_a_shipped_quake_level_can_be_finished():
    character = changed(preset(air=QUAKE["air"]), character_motor=QUAKE["motor"])
    played = play(shared("levels/quake/lq_e1m1/lq_e1m1.map"), character)
    assert played.survey.frame.position(played.survey.starts[0])[:2] == (968, 1456)
    assert played.result.cheapest.damage == 0 and played.ids.count("trap") <= 3 and len(played.ids) <= 25


def test_the_sides_of_ladder_shafts_are_no_ledges_in_the_ldtk_sample():
    path = shared("levels/ldtk/typical-platformer/Typical_2D_platformer_example.ldtk")
    with_ladders, without = (
        play(path, roles={"Collisions: ladder": role}).survey.ledges for role in ("ladder", "ignore")
    )
    hurting = [Counter(each.fall_height[each.fall_height > 4].tolist()) for each in (without, with_ladders)]
    assert hurting[0] - hurting[1] == {6: 2, 8: 2, 9: 2, 14: 2}  # both sides of its four deep shafts
