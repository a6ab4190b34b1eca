import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage import InputError, NamedDrop
from falldamage.export.sheets import csv_sheet
from falldamage.files.pasted_drops import parse_drops
from falldamage.model.units import FEET
from support import preset

DROPS = (
    NamedDrop(name="Porch", height=3, expect="safe"),
    NamedDrop(name="Attic", height=6.5, expect="hurt", min_damage=10, max_damage=20),
    NamedDrop(name="Tower", height=18, jump=True, surface="water", expect="dead"),
)


@pytest.mark.parametrize(
    "text",
    [
        "Porch\t3\tsafe\nAttic\t6.5\thurts\t10\t20\nTower\t18\tjump\twater\tkills",
        "Porch;3 m;Safe\r\nAttic;6,5;Hurts, 10 to 20\r\n;;\r\nTower;1800cm;yes;Water;Kills\r\n",
        'Porch,3,safe\nAttic,"6,5",hurts,10-20\nTower,18,jump,water,dead',
        "Porch, 3, safe\nAttic, 6,5, hurts, 10 to 20\nTower, 18, jump, water, kills",
        "\ufeffLevel 3 drops\n\nName,Height,Notes,Should be,Min damage,Max damage,Jump,Surface\n"
        'Porch,3,"a; b",safe,,,FALSE,\nAttic,6.5,,hurt,10,20,0,ground\nTower,18,,dead,,,TRUE,water\n',
        "Porch    3       safe\nAttic    6,5     hurts 10 to 20\nTower    18 m    jump    water    kills",
        "Name\tHeight\tUnit\tRange\tJump\tSurface\tExpect\n"
        "Porch\t3\t\t\t\t\tsafe\nAttic\t650\tcm\t10-20\nTower\t18\tm\t\tyes\twater\tkills",
        "sep=;\nHEIGHT (cm);name;expect;leaves by;lands on\n"
        "300;Porch;free;;\n650;Attic;hurts 10-20;;\n18 m;Tower;kills;jumping;water",
    ],
)
def test_rows_as_spreadsheets_and_people_write_them(text):
    assert parse_drops(text) == DROPS


def test_bare_heights_are_in_the_display_units():
    assert [drop.height for drop in parse_drops("10\n2,5\n3 m", FEET)] == [3.048, 0.762, 3]


def test_a_name_may_be_a_number_or_start_with_one():
    assert [(drop.name, drop.height) for drop in parse_drops("101\t3\n2nd floor\t6")] == [("101", 3), ("2nd floor", 6)]


def test_rows_from_an_exported_sheet_come_back():
    drops = (*DROPS, NamedDrop(name="=1+1", height=1))
    assert parse_drops(csv_sheet(preset(extra={"drops": drops})).split("Named drops\n")[1].split("\n\n")[0]) == drops


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no rows"),
        ("Porch\t3\nAttic\thigh", 'Row 2: "high" is not a number'),
        ("Porch\t-3", "Row 1: Height must be at least 0"),
        ("Porch\t1,000", "ambiguous"),
        ("Mast;1.250\nAttic;6,5", 'Row 1: "1.250" is ambiguous'),
        ("Mast;1 250,5", "thousands separators"),
        ("Name;Height (storeys)\nAttic;2", 'unit, "storeys", is not known'),
        ("Attic,6,5,hurts", '"6,5" is ambiguous'),
        ("Name,Height\nAttic,6,5", "Row 2: It has more cells"),
        ("Porch\t3\tmaims", '"maims" is not safe, hurts or kills'),
        ("Name\tHeight\nPorch\t", "Row 2: Height is missing"),
        ("Name\tHeight (cubits)\nPorch\t3", "cubits"),
    ],
)
def test_a_bad_row_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_drops(text)


SCRAPS = [
    *'\t\t;,,\n\n" 016.-()\0\r',
    "Height",
    "Name",
    "Height (",
    "km",
    "0m",
    "hurts",
    " to ",
    "water",
    "jump",
    "min",
    "\ud800",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(SCRAPS), max_size=16))
def test_any_text_gives_drops_or_a_refusal(parts):
    with contextlib.suppress(InputError):
        assert all(drop.height >= 0 for drop in parse_drops("".join(parts)))
