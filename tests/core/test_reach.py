"""The walls, gaps and tunnels in the metrics, and their rows in hearts."""

import csv
import io
import math

import pytest
from pytest import approx

from falldamage import Preset, save_preset
from falldamage.analysis.metrics import measure, measure_variants
from falldamage.analysis.reach import figures_to_show, reach_of
from falldamage.export.sheets import csv_sheet
from falldamage.simulation.rescues import rescue_sentence
from support import command

# A jump of 1.25 m under a gravity of 10 rises for half a second and falls for as long, so it carries 6 m.
AIR = {"gravity": 10, "jump_height": 1.25}
PLAIN_GAP = 6 + 2 * 0.3


def character(air=None, **components):
    return Preset(**{"health": {}, "air_move": AIR | (air or {})} | components)


@pytest.mark.parametrize(
    ("figure", "moves", "size", "uses"),
    [
        ("Highest wall", {"sprint": {}, "dash": {}, "wall_jump": {}}, 1.25, []),
        ("Highest wall", {"air": {"air_jumps": 1}, "mantle": {}}, 2.5 + 2, ["airJump", "mantle"]),
        ("Highest wall", {"air": {"air_jumps": 1}, "mantle": {"in_air": False}}, 2.5, ["airJump"]),
        ("Highest wall", {"mantle": {}, "wall_climb": {}}, math.inf, ["wallClimb"]),
        ("Highest wall", {"wall_jump": {"same_wall": True}, "wall_climb": {}}, math.inf, ["wallClimb"]),
        ("Highest wall", {"air": {"jump_height": 0}}, 0.45, []),
        ("Highest shaft", {"wall_jump": {"count": 2}}, 1.25 + 2 * 1.2, ["wallJump"]),
        ("Widest gap", {"crouch": {}, "wall_climb": {}}, PLAIN_GAP, []),
        ("Widest gap", {"sprint": {}}, 9.6, ["sprint"]),
        ("Widest gap", {"sprint": {"speed": 5}}, PLAIN_GAP, []),
        ("Lowest tunnel", {"crouch": {}, "dash": {}}, 0.9, ["crouch"]),
        ("Lowest tunnel", {"crouch": {"height": 2}}, 1.8, []),
    ],
)
def test_a_figure_names_only_the_moves_that_add_to_it(figure, moves, size, uses):
    limit = reach_of(character(**moves)).limits[figure]
    assert (limit.size, limit.uses.keys) == (approx(size), uses)


@pytest.mark.parametrize(("jump", "shown"), [({}, True), ({"same_wall": True}, False), ({"count": 0}, False)])
def test_a_shaft_is_listed_only_where_two_walls_help(jump, shown):
    assert ("Highest shaft" in figures_to_show(reach_of(character(wall_jump=jump)))) == shown


@pytest.mark.parametrize(
    ("moves", "lead"),
    [
        ({"air": {"air_jumps": 1}}, "A late air jump"),
        ({"dash": {"upward": True}, "glide": {}}, "An upward dash or a glide"),
        (
            {"air": {"air_jumps": 1}, "dash": {"upward": True}, "glide": {}},
            "A late air jump, an upward dash or a glide",
        ),
        ({"air": {"air_jumps": 1, "air_jump_ends_fall": False}}, ""),
        ({"air": {"air_jumps": 1, "jump_height": 25}}, ""),  # its own fall kills
        ({"dash": {}}, ""),
        ({"dash": {"upward": True, "count": 0}}, ""),
    ],
)
def test_the_moves_that_survive_any_drop(moves, lead):
    assert rescue_sentence(character(**moves)) == (lead and f"{lead} survives any drop.")


def test_a_few_hearts_are_counted_one_by_one_for_every_class():
    preset = character(health={"max_health": 4}, variants=[{"name": "Imp", "overrides": {"health": {"max_health": 2}}}])
    found = measure(preset)
    assert found.names()[1:4] == ["Costs 1 heart from", "Costs 2 hearts from", "Costs 3 hearts from"]
    assert [ledge.height for ledge in found.stepping.hearts] == approx([8, 12, 16])
    imp = measure_variants(preset)["Imp"].stepping.hearts
    assert [ledge and ledge.height for ledge in imp] == [approx(12), approx(20), None]


@pytest.mark.parametrize(("base", "variant"), [(1, 1), (20, 20), (4.5, 4), (5, 100)])
def test_other_health_stays_in_quarters(base, variant):
    variants = [{"name": "Other", "overrides": {"health": {"max_health": variant}}}]
    assert measure(character(health={"max_health": base}, variants=variants)).names()[1] == "Costs 25 % from"


CLASSES = [{"name": "Monk", "overrides": {"wall_climb": {}, "glide": {}, "crouch": None}}]


def test_the_sheet_has_a_row_for_each_class_in_the_designers_units():
    sheet = csv_sheet(character(crouch={}, variants=CLASSES, units={"name": "cm"}))
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(sheet)) if row}
    assert rows["Class"][:2] == ["Highest wall (cm)", "Highest wall takes"]
    assert rows["Base"] == ["125", "", "660", "", "90", "Crouch", ""]
    assert rows["Monk"][:2] + rows["Monk"][3:] == [
        *("any height", "Wall Climb", "Glide", "180", ""),
        "A glide survives any drop.",
    ]


def test_the_command_gives_them_as_text_and_as_json(capsys, tmp_path):
    path = tmp_path / "monk.json"
    save_preset(character(crouch={}, variants=CLASSES, health={"max_health": 2}), path)
    text = command(capsys, "metrics", path).out
    assert all(part in text for part in ("0.9 m, with Crouch", "any height, with Wall Climb", "A glide survives"))
    base, monk = (command(capsys, "metrics", path, "--json", *more).json for more in ((), ("--variant", "Monk")))
    assert (base["highestWall"], base["widestGap"], base["lowestTunnel"]) == (1.25, PLAIN_GAP, 0.9)
    assert (base["costs25"], base["costsHearts"], base["rescue"]) == (8, [12], "")
    assert (monk["highestWall"], monk["uses"]["highestWall"]) == (None, ["wallClimb"])
