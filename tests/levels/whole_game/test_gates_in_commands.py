"""Gates in `level`, `check`, `report` and `solve`. The usual rule costs 6.25 for each metre from 4 m on."""

import json
from pathlib import Path

import pytest

from falldamage import load_preset, save_preset
from falldamage.analysis.whole_game import workers
from falldamage.analysis.whole_game.comparing import counted_findings
from falldamage.files.library import sample_level
from levels import maps
from levels.blockouts import FLOOR, box, brush, entity
from levels.ways.building import FILES
from support import command, preset
from support.pages import Page

NASTY = '"></svg><script>alert(1)</script> & $body'
DOOR = "Slab"


def at(x, height):
    return [16 * x, -16 * height]


def cellar(depth, door=DOOR):
    """The start is at x = 15 and the goal at 37, behind a door at 30. The cellar is left of x = 10."""
    boxes = [(-1, 0, -30, 9), (0, 10, -30, -depth), (10, 40, -30, 0), (30, 31, 3, 9), (40, 41, -30, 9)]
    solid = (maps.box(left, -top, right - left, top - bottom) for left, right, bottom, top in boxes)
    markers = [{"name": name, "point": True, "x": 16 * x, "y": 0} for name, x in (("Player Start", 15), ("Goal", 37))]
    layers = maps.object_layer(*solid), maps.object_layer(maps.box(30, -3, 1, 3), name=door)
    return maps.tiled(*layers, maps.object_layer(*markers, name="Markers"), width=41)


def entry(depth, door=DOOR, **more):
    """The key is in the cellar, and a link leads out of that."""
    gates, links = [{"part": door, "keys": [at(4, -depth)]}], [{"from": at(2, -depth), "to": at(20, 0)}]
    return {"path": "cellar.tmj", "gates": gates, "links": links} | more


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 1)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: command(capsys, *arguments)


def save_game(*entries, depth=8, door=DOOR):
    maps.save(Path("cellar.tmj"), cellar(depth, door))
    save_preset(preset(extra={"levels": entries}), "game.json")


def test_the_json_has_the_gates_the_visits_and_what_a_trap_lacks(run):
    answer = run("level", FILES / "key-left-behind.tmx", "--json").json
    (gate,), (trap,), (visit,) = answer["gates"], answer["findings"], answer["ways"]["cheapest"]["visits"]
    assert (gate["part"], gate["guessed"], gate["needs"]) == ("Locked Door", True, 1) and gate["reason"]
    assert gate["keys"] == [{"name": "Key", "at": [2, 7.5], "position": [32, 120]}]
    assert visit == {"name": "Key", "at": pytest.approx([2, 7.5], abs=0.6)}
    assert (trap["id"], trap["gates"], trap["keys"]) == ("trap", ["Locked Door"], ["Key"])
    assert answer["openDoors"] == []


def test_a_level_without_gates_has_the_same_keys_and_they_are_empty(run):
    answer = run("level", FILES / "storeys.tmx", "--goal", "200,528", "--json").json
    assert answer["gates"] == answer["openDoors"] == [] and answer["findings"]
    assert [way["visits"] for way in answer["ways"].values()] == [[], []]
    assert all(finding["gates"] == finding["keys"] == [] for finding in answer["findings"])


def test_the_json_names_a_door_that_counts_as_open(run):
    world = entity("worldspawn", brush(FLOOR))
    door = entity("func_door", brush(box(2, 3, -1, 1, 0, 3)), angle=-1, health=10)
    Path("hall.map").write_text(world + entity("info_player_start", origin="0 0 24") + door)
    (found,) = run("level", "hall.map", "--json").json["openDoors"]
    assert (found["at"], found["position"]) == ([2.5, 0, 1.5], [80, 0, 48]) and "shot" in found["reason"]


def test_the_text_lists_the_visits_and_names_the_guess(run):
    text = run("level", FILES / "key-left-behind.tmx").out
    assert 'in order:\n  Visit 1: "Key" at (32, ' in text and 'which opens "Locked Door"\n' in text
    assert '  Gates: "Locked Door", guessed from names\n' in text
    assert not any("Locked Door" in line for line in text.splitlines() if "Left out" in line)


def test_the_answer_rests_on_what_the_designer_has_saved(run):
    save_game(entry(8, mustVisit=[at(25, 0)]))
    text = run("level", "cellar.tmj", "--preset", "game.json").out
    assert '  Gate: "Slab" opens with "Key of Slab" at (64, 128), set by hand\n' in text
    assert '  Must visit: "Place 1" at (400, 0)\n' in text
    save_game(entry(8, gates=[{"part": DOOR}]))
    assert '  Opened: "Slab", by hand\n' in run("level", "cellar.tmj", "--preset", "game.json").out
    answer = run("level", "cellar.tmj", "--preset", "game.json", "--json").json
    assert [(gate["part"], gate["keys"], gate["needs"]) for gate in answer["gates"]] == [(DOOR, [], 0)]
    assert answer["ways"]["cheapest"]["length"] == pytest.approx(22, abs=0.5)


def test_must_visit_is_a_flag_too(run):
    answer = run("level", FILES / "skip-the-key.tmx", "--must-visit", "432,200", "--json").json
    (skipped,) = (finding for finding in answer["findings"] if finding["id"] == "skipped")
    assert skipped["keys"] == [visit["name"] for visit in answer["ways"]["cheapest"]["visits"]] != []
    refused = run("level", FILES / "skip-the-key.tmx", "--must-visit", "1,2,3")
    assert refused.code == 2 and "--must-visit needs two numbers" in refused.err


def test_a_skipped_place_is_a_warning_that_fails_only_a_strict_check(run):
    level = {"path": (FILES / "skip-the-key.tmx").as_posix(), "mustVisit": [[432, 200]]}
    save_preset(preset(extra={"levels": [level]}), "game.json")
    checked = run("check", "game.json", "--levels", "--json")
    assert (checked.code, [problem["id"] for problem in checked.json["problems"]]) == (0, ["skipped"])
    assert run("check", "game.json", "--levels", "--strict").code == 1
    assert counted_findings(["skipped"] * 2) == ["2 skipped places"]


def test_the_report_prices_the_fall_to_the_key_and_draws_the_visit(run):
    save_game(entry(8, NASTY), door=NASTY)
    (level,) = run("report", "game.json", "--json", "-o", "report.html").json["levels"]
    assert (level["damage"], level["forcedFall"]) == (25, 8)
    assert [visit["name"] for visit in level["visits"]] == [f"Key of {NASTY}"]
    page = Page(Path("report.html").read_text(encoding="utf-8"))
    assert {"line gate", "line tie", "badge opener", "visits"} <= set(page.values("class"))
    assert f'which opens "{NASTY}"' in page.text and "script" not in dict(page.tags)


def test_a_report_on_a_level_without_gates_says_nothing_of_them(run):
    save_game(entry(8, gates=[], roles={DOOR: "ignore"}))
    run("report", "game.json", "-o", "report.html")
    page = Page(Path("report.html").read_text(encoding="utf-8"))
    assert "line way cheapest" in page.values("class")
    assert not any(word in kind for kind in page.values("class") for word in ("gate", "opener", "diamond", "visits"))


def test_a_later_report_says_what_a_gate_has_changed(run):
    def change_to(new):
        Path("old.json").write_text(run("report", "game.json", "--json").out, encoding="utf-8")
        save_game(new)
        return [
            change["message"] for change in run("report", "game.json", "--since", "old.json", "--json").json["changes"]
        ]

    save_game(entry(8, gates=[{"part": DOOR}]))
    (message,) = change_to(entry(8))
    assert "now costs 25 damage instead of 0" in message and 'The way now visits "Key of Slab".' in message
    assert change_to(entry(8)) == []
    (message,) = change_to(entry(8, links=[]))
    assert message.startswith("It can no longer be finished.")
    save_game(entry(8))
    (message,) = change_to(entry(8, gates=[{"part": DOOR, "keys": [at(34, 0)]}]))
    assert message.startswith('It can no longer be finished. "Slab" stays shut.')


@pytest.mark.parametrize("depth", [8, 25])
def test_the_solver_frees_the_fall_to_a_key(run, depth):
    save_game(entry(depth), depth=depth)
    answer = run("solve", "game.json", "--levels", "--json", "-o", "solved.json").json
    assert answer["fallDamage"]["safeHeight"] == depth
    assert run("check", "solved.json", "--levels", "--strict").code == 0


def test_the_solver_frees_the_fall_on_the_way_back_too(run):
    shelf = {"name": "Shelf", "from": at(17, 6.5), "to": at(21, 7)}
    way_up = {"from": at(12, 0), "to": at(19, 7)}
    gates = [{"part": DOOR, "keys": [at(19, 7)]}]
    save_game(entry(0, gates=gates, links=[way_up], regions=[shelf], roles={"Shelf": "solid"}), depth=0)
    answer = run("solve", "game.json", "--levels", "--json", "-o", "solved.json").json
    assert answer["fallDamage"]["safeHeight"] == 7


def test_the_solver_counts_a_soft_landing_on_the_way_to_a_key(run):
    hay = {"modifiers": [{"name": "Hay", "applies": "surface", "heightFactor": 0.5}]}
    maps.save(Path("cellar.tmj"), cellar(12))
    save_preset(
        preset(extra={"levels": [entry(12, surfaces={"Collision": "Hay"})], "landing_modifiers": hay}), "game.json"
    )
    assert run("solve", "game.json", "--levels", "--json").json["fallDamage"]["safeHeight"] == 6


def test_no_rule_cures_a_key_behind_its_own_gate(run):
    save_game(entry(8, gates=[{"part": DOOR, "keys": [at(34, 0)]}]))
    solved = run("solve", "game.json", "--levels")
    assert solved.code == 1 and "No rule can cure" in solved.out + solved.err and '"Slab"' in solved.out + solved.err


def test_gates_are_saved_as_version_3_and_need_no_version_to_be_read(run):
    level = entry(8, mustVisit=[at(25, 0)])
    Path("game.json").write_text(json.dumps({"levels": [{key: level[key] for key in ("path", "gates", "mustVisit")}]}))
    loaded = load_preset("game.json")
    assert not loaded.levels[0].steep_lands  # which a file of version 1 would have on
    save_preset(loaded, "game.json")
    saved = json.loads(Path("game.json").read_text(encoding="utf-8"))
    assert (saved["formatVersion"], saved["levels"][0]["gates"]) == (3, level["gates"])
    assert saved["levels"][0]["mustVisit"] == level["mustVisit"]


def test_the_sample_can_be_finished_and_has_a_drop_that_leaves_the_key_behind(run):
    answer = run("level", sample_level("gatehouse.tmx"), "--json").json
    assert answer["verdict"] == "finishable" and answer["ways"]["cheapest"]["damage"] == 0
    assert [(each["id"], each["keys"]) for each in answer["findings"]] == [("trap", ["Key"])]
