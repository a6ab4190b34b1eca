"""`falldamage level`."""

import csv
import json
import subprocess
import sys

import pytest

from levels.blockouts import FLOOR, box, obj_text
from levels.maps import drawn, save
from support import command


@pytest.fixture
def level(tmp_path):
    path = tmp_path / "Mes niveaux" / "tour d'été.obj"
    path.parent.mkdir()
    path.write_text(obj_text(Floor=FLOOR, Tower=box(-5, 5, 0, 4, 0, 12), Lava=box(5, 9, 0, 4, 0, 1)))
    return path


def falls(ran):
    return {(ledge["fallHeight"], ledge["surface"], ledge["outcome"], ledge["damage"]) for ledge in ran.json["ledges"]}


def test_json_lists_every_ledge_in_metres_along_the_levels_axes(capsys, level):
    before = level.read_bytes()
    ran = command(capsys, "level", level, "--json")
    assert ran.code == 0 and level.read_bytes() == before
    assert falls(ran) == {(12, "ground", "hurt", 50), (11, "kill", "dead", 100), (None, "ground", "bottomless", 100)}
    (north,) = (ledge for ledge in ran.json["ledges"] if ledge["outward"] == [0, 0, -1] and ledge["fallHeight"])
    expected = {"from": [5, 12, -4], "to": [-5, 12, -4], "length": 10, "waterDepth": 0, "reachable": True}
    assert expected.items() <= north.items()


def test_saved_settings_are_used_and_flags_override_them(capsys, level, tmp_path):
    saved = {"path": f"Mes niveaux/{level.name}", "unitsPerMetre": 2, "move": "jump", "roles": {"Lava": "ignore"}}
    document = {"health": {}, "airMove": {"jumpHeight": 2}, "levels": [{"path": "gone.obj"}, saved]}
    (tmp_path / "canyon.json").write_text(json.dumps(document | {"characterMotor": {"runSpeed": 1}}))
    arguments = ["level", level, "--preset", tmp_path / "canyon.json", "--json"]
    assert {fall[0] for fall in falls(command(capsys, *arguments))} == {8, None}
    assert {fall[0] for fall in falls(command(capsys, *arguments, "--scale", "0,5", "--move", "step"))} == {24, None}
    assert command(capsys, *arguments, "--up", "Z").json["up"] == "z"


def test_people_get_totals_and_the_worst_places(capsys, level):
    out = command(capsys, "level", level).out
    assert "8 ledges" in out and "4, 160 m" in out and "10 m at (0, 12, -4): a fall of 12 m costs 50" in out


def test_a_listed_ledge_names_the_surface_that_softens_its_fall(capsys, level, tmp_path):
    saved = {"path": f"Mes niveaux/{level.name}", "surfaces": {"Floor": "Hay"}}
    hay = {"name": "Hay", "applies": "surface", "damageFactor": 0.5}
    document = {"health": {}, "airMove": {}, "landingModifiers": {"modifiers": [hay]}, "levels": [saved]}
    (preset := tmp_path / "farm.json").write_text(json.dumps(document))
    assert "a fall of 12 m onto Hay costs 25 health" in command(capsys, "level", level, "--preset", preset).out


def test_csv_has_a_row_a_ledge(capsys, level):
    rows = list(csv.DictReader(command(capsys, "level", level, "--csv").out.splitlines()))
    assert len(rows) == 8 and {row["fallHeight"] for row in rows} == {"12", "11", ""}
    assert {row["fromZ"] for row in rows} == {"0", "-4", "20", "-20"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--scale", "0"], "--scale"), (["--scale", "0.001"], "Check the scale"), (["--preset", "nope"], "nope")],
)
def test_bad_input_exits_2(capsys, level, flags, cause):
    ran = command(capsys, "level", level, *flags)
    assert (ran.code, ran.out) == (2, "") and cause in ran.err


@pytest.mark.parametrize("name", ["gone.map", "gone.json", "gone", "x" * 5000, "x" * 5000 + ".json"], ids=len)
def test_a_missing_file_exits_2(capsys, tmp_path, name):
    ran = command(capsys, "level", tmp_path / name)
    assert ran.code == 2 and name in ran.err


def test_a_missing_module_exits_1(capsys, level, tmp_path):
    (tmp_path / "bare.json").write_text('{"formatVersion": 1, "airMove": {}}')
    ran = command(capsys, "level", level, "--preset", tmp_path / "bare.json")
    assert ran.code == 1 and "Health" in ran.err


def test_heavy_imports_wait_until_a_level_is_read():
    script = "import sys, falldamage.cli.level, falldamage.levels.readers.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "falldamage.cli.level" in loaded and not {"numpy", "scipy", "DracoPy"} & set(loaded)


def test_a_role_for_a_part_that_the_level_lacks_is_pointed_out(capsys, level):
    settings = {"health": {}, "airMove": {}, "levels": [{"path": level.name, "roles": {"Towre": "ignore"}}]}
    (preset := level.with_name("preset.json")).write_text(json.dumps(settings))
    assert '"Towre", which this level does not have' in command(capsys, "level", level, "--preset", preset).out


def test_a_level_with_no_ledge_or_none_reached_points_at_the_scale(capsys, tmp_path):
    pit = save(tmp_path / "pit.tmj", drawn("\n.......\n.......\n" + "##...##\n" * 5 + "##.P.##\n#######\n"))
    unreached = command(capsys, "level", pit).out
    assert "The worst unreached ledges" in unreached and "No ledge is reached" in unreached
    flat = save(tmp_path / "flat.tmj", drawn("\n#####\n#...#\n#...#\n#...#\n#####\n"))
    assert "Check the scale" in command(capsys, "level", flat).out
