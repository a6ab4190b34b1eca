"""`falldamage report`. The usual rule is free up to 4 m and kills from 20 m, so each metre between costs 6.25."""

import base64
import datetime
import random
import shutil
import struct
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from falldamage import save_preset
from falldamage.analysis.whole_game import workers
from falldamage.analysis.whole_game.comparing import Trend, cell_text, severity, trend
from falldamage.analysis.whole_game.game import files_of, judge_game
from falldamage.export.game_report import terrain
from falldamage.export.game_report.changes import changes_between
from falldamage.export.game_report.record import GameRecord
from falldamage.files.library import sample_level
from falldamage.levels import trapezoids
from falldamage.model.levels import Role
from falldamage.model.units import FEET, METRES
from levels.made_games import cliff, cliff_picture, marked
from levels.maps import ldtk, save
from levels.whole_game.test_rooms import THREE
from support import command, preset
from support.pages import Page

SCOUT = {"name": "Scout", "overrides": {"fallDamage": {"safeHeight": 8}}}
PIT = "..............\nP............G\n#####..#######\n#####..#######\n#####..#######\n##############"
NASTY = '"></svg></template><script>alert(1)</script> & $body'


@pytest.fixture
def game(tmp_path, capsys, monkeypatch):
    """Saves levels by name and a preset for them, and returns a function that runs the command on it."""
    monkeypatch.setattr(workers, "usable_cores", lambda: 1)
    monkeypatch.chdir(tmp_path)

    def make(levels, entries=({"path": "maps/*"},), safe_height=4, **extra):
        shutil.rmtree("maps", ignore_errors=True)
        Path("maps").mkdir()
        for name, content in levels.items():
            save(Path("maps", name), content)
        save_preset(preset(extra={"levels": entries, **extra}, safe_height=safe_height), "game.json")
        return lambda *flags: command(capsys, "report", "game.json", *flags)

    return make


def rows(ran, *keys):
    return [tuple(each[key] for key in keys) for each in ran.json["levels"]]


def since(ran, report):
    Path("old.json").write_text(ran.out, encoding="utf-8")
    return lambda *flags: report("--since", "old.json", *flags)


def page_of(report, *flags):
    assert report("-o", "page.html", *flags).code == 0
    return Page(Path("page.html").read_text(encoding="utf-8"))


def test_json_has_a_row_for_each_level_and_class_and_exits_0_whatever_it_finds(game):
    ran = game({"a.tmj": cliff(8), "b.tmj": cliff(25)}, variants=[SCOUT])("--json")
    assert ran.code == 0 and "changes" not in ran.json
    assert rows(ran, "path", "room", "variant", "verdict", "damage", "forcedFall", "skipFall") == [
        ("maps/a.tmj", None, None, "finishable", 25, 8, None),
        ("maps/a.tmj", None, "Scout", "finishable", 0, 8, None),
        ("maps/b.tmj", None, None, "no-way", None, 25, None),
        ("maps/b.tmj", None, "Scout", "no-way", None, 25, None),
    ]
    assert abs(datetime.date.fromisoformat(ran.json["date"]) - datetime.date.today()).days <= 1


def test_findings_are_those_of_the_level_command_in_metres_whatever_the_presets_unit(game, capsys):
    report = game({"a.tmj": cliff(8)}, [{"path": "maps/a.tmj"}], units=FEET)
    alone = command(capsys, "level", "maps/a.tmj", "--preset", "game.json", "--json").json
    assert [each["id"] for each in alone["findings"]] == ["forced-damage"]
    assert (
        rows(report("--json"), "findings")
        == rows(report("--json", "-o", "p.html"), "findings")
        == [(alone["findings"],)]
    )
    text = Page(Path("p.html").read_text(encoding="utf-8")).text
    assert "26.25 ft" in text and " 8 m" not in text


def test_rooms_are_rows_and_what_is_broken_or_no_level_stops_nothing(game):
    levels = {"cut.tmj": '{"layers": [', "notes.txt": "to do", "world.ldtk": ldtk(*THREE)}
    report = game(levels, [{"path": "maps/*"}, {"path": "later/*.tmx"}, {"path": "gone.tmx"}])
    ran = report("--json")
    assert rows(ran, "room", "verdict") == [
        (None, "unchecked"),
        ("Yard", "finishable"),
        ("Crypt", "finishable"),
        ("Well", "no-way"),
        (None, "unchecked"),
    ]
    assert "not valid JSON" in ran.json["levels"][0]["findings"][0]["message"]
    assert [each["path"] for each in ran.json["passedOver"]] == ["maps/notes.txt"]
    assert ran.json["unmatched"] == ["later/*.tmx"]
    for text in (report().out, page_of(report).text):
        assert "1 with errors, 2 not checked, 1 with warnings and 1 fine" in text
        assert all(words in text for words in ("later/*.tmx: No file matches it.", "maps/notes.txt", "not valid JSON"))
    table = report().out
    assert table.index("Well in") < table.index("cut.tmj") < table.index("Crypt in") < table.index("Yard in")


def test_a_preset_without_levels_has_an_empty_report(game):
    report = game({}, [])
    assert report("--json").json["levels"] == []
    assert "There is no level to check." in page_of(report).text


def test_an_unchanged_game_has_no_changes_from_json_in_any_encoding_or_from_a_page(game):
    twice = [{"path": "maps/*"}, {"path": "maps/a.tmj"}, {"path": "maps/a.tmj", "unitsPerMetre": 8}]
    report = game({"a.tmj": cliff(8), "pit.tmj": marked(PIT), "cut.tmj": "{"}, twice, variants=[SCOUT], units=FEET)
    old = report("--json", "-o", "old.html").out
    Path("bom.json").write_text(old, encoding="utf-8-sig")
    Path("powershell.json").write_text(old, encoding="utf-16", newline="\r\n")
    for name in ("old.html", "bom.json", "powershell.json"):
        assert report("--json", "--since", name).json["changes"] == []
    assert "Nothing has changed in the levels." in page_of(report, "--since", "old.html").text


def test_changes_name_the_level_the_class_and_what_happened_with_the_worse_first(game):
    flat = marked(PIT.replace("#..#", "####"))
    names = ("better", "broken", "dug", "filled", "gone", "higher", "same")
    before = dict(zip(names, (cliff(8), cliff(3), flat, marked(PIT), cliff(3), cliff(8), cliff(8)), strict=True))
    old = game({f"{name}.tmj": level for name, level in before.items()})("--json")
    after = {
        "better": cliff(6),
        "broken": "{",
        "dug": marked(PIT),
        "filled": flat,
        "higher": cliff(25),
        "new": cliff(3),
    }
    report = since(old, game({f"{name}.tmj": level for name, level in (after | {"same": cliff(8)}).items()}))
    changes = report("--json").json["changes"]
    assert {(each["room"], each["variant"]) for each in changes} == {(None, None)}
    said = {Path(each["path"]).stem: each["message"] for each in changes}
    assert list(said) == ["broken", "dug", "higher", "better", "filled", "new", "gone"]
    assert (
        "now costs 12.5 damage instead of 25" in said["better"] and "fall is now 6 m instead of 8 m" in said["better"]
    )
    assert "can no longer be checked" in said["broken"] and "can no longer be finished" in said["higher"]
    assert "1 new trap" in said["dug"] and "1 trap" in said["filled"] and "is gone" in said["filled"]
    assert (said["new"], said["gone"]) == ("It is new, and can be finished.", "It is no longer among the levels.")
    text = page_of(report).text
    assert text.index("can no longer be finished") < text.index("Free up to 4 m")


def test_a_new_class_and_a_new_rule_are_told_once(game):
    levels = {"a.tmj": cliff(3), "b.tmj": cliff(3)}
    old = game(levels)("--json")
    report = since(old, game(levels, variants=[SCOUT], safe_height=5))
    assert [each["variant"] for each in report("--json").json["changes"]] == ["Scout", "Scout"]
    assert "a.tmj and b.tmj as Scout: This class is new here" in report().out
    assert "Falls now hurt from 5 m instead of from 4 m." in report().out


def test_an_accepted_finding_is_kept_apart_and_is_not_called_gone(game):
    old = game({"pit.tmj": marked(PIT)})("--json")
    (trap,) = old.json["levels"][0]["findings"]
    entries = [{"path": "maps/pit.tmj", "accepted": [{"id": "trap", "at": trap["position"], "note": NASTY}]}]
    report = since(old, game({"pit.tmj": marked(PIT)}, entries))
    ran = report("--json")
    assert rows(ran, "findings", "accepted") == [([], [trap])]
    assert ran.json["changes"][0]["message"].endswith("is now accepted.")
    assert NASTY in page_of(report).text


@pytest.mark.parametrize("seed", range(5))
def test_findings_that_are_shuffled_and_move_a_little_are_the_same_and_one_more_is_new(seed):
    chance = random.Random(seed)
    findings = [{"id": chance.choice(["trap", "deadly"]), "at": [20 * nth, chance.uniform(0, 9)]} for nth in range(12)]
    moved = [each | {"at": [value + chance.uniform(-2, 2) for value in each["at"]]} for each in findings]
    chance.shuffle(moved)

    def record(found):
        return GameRecord(levels=[{"path": "a", "verdict": "finishable", "findings": found}])

    assert changes_between(record(findings), record(moved), METRES) == []
    beside = {"id": "trap", "at": [findings[0]["at"][0] + 1, 0]}
    (change,) = changes_between(record(findings), record([beside, *findings]), METRES)
    assert (change.message, change.trend) == ("It has 1 new trap.", Trend.WORSE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        ("", "empty"),
        ('{"levels": [{"path"', "not valid JSON"),
        ("[]", "must be an object"),
        ('{"problems": []}', "not a report"),
        ('{"fallDamage": {}, "levels": []}', "is a preset"),
        ('{"levels": [{"path": "a", "verdict": "fine"}]}', "levels[0].verdict"),
        ('{"levels": [{"path": "a", "verdict": "no-way", "damage": NaN}]}', "levels[0].damage"),
        ("<html><p>Hello</p></html>", "not a report"),
    ],
)
def test_a_bad_earlier_report_is_refused_before_any_work(game, monkeypatch, content, cause):
    report = game({"a.tmj": cliff(3)})
    monkeypatch.delattr(workers.LevelWorkers, "run")
    if content is not None:
        Path("old.json").write_text(content)
    ran = report("--since", "old.json", "-o", "page.html")
    assert ran.code == 2 and ran.err.startswith("old.json") and cause in ran.err
    assert not Path("page.html").exists()


def test_only_an_untouched_report_is_replaced_unasked(game, capsys, monkeypatch):
    report, page = game({"a.tmj": cliff(3)}), Path("page.html")
    assert report("-o", page).code == report("-o", page, "--since", page).code == 0
    assert command(capsys, "export", "game.json", "--format", "csv", "-o", page).code == 2
    page.write_text(edited := page.read_text(encoding="utf-8").replace("<h1>", "<h1>Our "), encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.delattr(workers.LevelWorkers, "run")  # each refusal comes before the work
        causes = {
            page: "--force",
            "maps/a.tmj": "is a level",
            "game.json": "--json >",
            "no/p.html": "folder",
            "maps": "ordinary",
        }
        for target, cause in causes.items():
            assert (ran := report("-o", target)).code == 2 and cause in ran.err
    assert page.read_text(encoding="utf-8") == edited
    assert report("-o", page, "--force").code == 0 and "<h1>Our " not in page.read_text(encoding="utf-8")
    assert sorted(each.name for each in Path().iterdir()) == ["game.json", "maps", "page.html"]


def test_the_page_stands_alone_keeps_names_as_text_and_shows_shared_findings_once(game):
    classes = [{"name": NASTY}, SCOUT]
    drops = [{"name": NASTY, "height": 12, "expect": "safe"}]
    level = marked(PIT)
    level["layers"][0]["name"] = f"Ground {NASTY}"
    page = page_of(game({"R&D.tmj": level, "b.tmj": cliff(8)}, name=NASTY, variants=classes, drops=drops))
    assert "script" not in [tag for tag, _ in page.tags]
    assert {link[1:] for link in page.values("href", "src")} <= set(page.values("id"))
    assert len(page.values("id")) == len(set(page.values("id")))
    assert page.text.count("The player can get stuck") == 1
    assert f"As Base and {NASTY}: " in page.text and f"Trap · Ground {NASTY}" in page.text
    assert all(words in page.text for words in ("R&D.tmj", "Named drops", "fail", "Highest wall", "The tallest is 8 m"))
    assert page.values("class").count("picture") == 4  # each level, the trap and the forced damage
    assert [each for each in page.values("class") if each.startswith("tick")].count("tick dead") == 1


def test_no_path_of_this_computer_is_in_the_page(game, tmp_path):
    mine = sample_level("old-mine.tmx").read_text(encoding="utf-8")
    lacking = mine.replace("<tileset ", '<tileset firstgid="900" source="../lost/set.tsx"/><tileset ', 1)
    far = Path(tmp_path.anchor, "no-such-disk", "someone", "levels", "far.tmx")
    entries = [{"path": "maps/*"}, {"path": far.as_posix()}, {"path": sample_level("watchtower.tmx").as_posix()}]
    pin = {"height": 2, "ledge": {"level": "maps/cut.tmj", "at": [0, 0]}}
    report = game({"mine.tmx": lacking, "cut.tmj": "{"}, entries, drops=[pin])
    assert "set.tsx" in page_of(report).text
    text = Path("page.html").read_text(encoding="utf-8")
    assert not [each for each in (tmp_path.name, "someone", "falldamage_data") if each in text]
    assert report("--json", "--since", "page.html").json["changes"] == []


def test_pins_are_measured_first(game):
    pin = {"name": "Cliff", "height": 2, "expect": "safe", "ledge": {"level": "maps/a.tmj", "at": [64, 48]}}
    assert "Cliff 8 no" in " ".join(page_of(game({"a.tmj": cliff(8)}, drops=[pin])).text.split())


def pixels_of(image):
    png = base64.b64decode(Page(image).values("href")[0].partition(",")[2])
    width, height = struct.unpack(">II", png[16:24])
    data = zlib.decompress(png[png.index(b"IDAT") + 4 :])
    return np.frombuffer(data, np.uint8).reshape(height, width + 1)[:, 1:]


def test_a_3d_level_has_one_plan_for_all_its_pictures_and_classes(game):
    small = {"name": "Small", "overrides": {"characterMotor": {"radius": 0.2}}}
    page = page_of(game({}, [{"path": sample_level("quarry.map").as_posix()}], variants=[small]))
    assert [tag for tag, _ in page.tags].count("image") == 1
    assert "From above" in page.text and "From the side" in page.text


def test_a_side_view_of_very_many_pieces_is_drawn_as_pixels():
    x, y = np.mgrid[0:216:2, 0:216:2].reshape(2, -1)
    image = terrain.side_terrain({Role.SOLID: trapezoids.boxes(x, y, 1, 1)})
    assert len(image) < 60_000
    assert (pixels_of(image) > 0).mean() == pytest.approx(1 / 4, abs=0.01)


def test_standings_are_ranked_compared_and_summed_up(tmp_path):
    levels = [cliff(25), marked(PIT), marked(cliff_picture(3).replace("G", ".")), cliff(12), cliff(8), cliff(3)]
    paths = [save(tmp_path / f"{nth}.tmj", level).as_posix() for nth, level in enumerate(levels)]
    character = preset(extra={"levels": [{"path": path} for path in paths]})
    standings = judge_game(
        files_of(character), workers.LevelWorkers(processes=0), character, with_cures=False
    ).standings
    no_way, _, unchecked, dear, cheap, free = standings
    assert all(severity(worse) < severity(better) for worse, better in pairwise(standings))
    pairs = [(free, cheap), (dear, cheap), (cheap, no_way), (free, unchecked), (no_way, unchecked), (dear, dear)]
    assert [trend(*pair) for pair in pairs] == ["worse", "better", "worse", "worse", "same", "same"]
    verdict, cost, findings = cell_text(cheap, METRES)
    assert (verdict, cost.split(",")[0], findings) == ("Finishable", "25 damage", "forced damage")
    assert cell_text(unchecked, METRES).line == "Not checked · no goal"
