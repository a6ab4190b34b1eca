import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage import InputError, LandingModifiers, NamedDrop, Preset, Variant
from falldamage.analysis.named_drops import judge_drops
from falldamage.export.sheets import csv_sheet, markdown_sheet
from falldamage.files.pasted_drops import read_paste, read_range
from falldamage.model.units import FEET, METRES
from support import ROOT, preset

DROPS = (
    NamedDrop(name="Porch", height=3, expect="safe"),
    NamedDrop(name="Attic", height=6.5, expect="hurt", min_damage=10, max_damage=20),
    NamedDrop(name="Tower", height=18, jump=True, surface="water", expect="dead"),
)


def parse_drops(text, units=METRES):
    return read_paste(text, Preset(units=units)).drops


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


@pytest.mark.parametrize("text", ["Roof\t80px", "Name\tHeight (px)\nRoof\t80"])
def test_heights_may_be_in_the_open_levels_pixels(text):
    assert read_paste(text, preset(), pixels_per_metre=16).drops == (NamedDrop(name="Roof", height=5),)


def test_a_name_may_be_a_number_or_start_with_one():
    assert [(drop.name, drop.height) for drop in parse_drops("101\t3\n2nd floor\t6")] == [("101", 3), ("2nd floor", 6)]


@pytest.mark.parametrize("sheet", [csv_sheet, markdown_sheet])
def test_the_drops_of_a_whole_exported_sheet_come_back(sheet):
    drops = (*DROPS, NamedDrop(name="=1+1 | *", height=1), NamedDrop(height=9, name="Step", min_damage=2, max_damage=2))
    paste = read_paste(sheet(preset(extra={"drops": drops})), preset())
    assert paste.drops == drops
    assert 'Skipped columns "Result", "Damage" and "Check".' in paste.notes
    assert any("another table" in note for note in paste.notes)


def test_the_panels_own_damage_column_is_kept_so_the_drop_fails():
    text = "Name\tHeight\tJump\tLands on\tShould be\tDamage\nAttic\t18\tNo\tGround\tHurts\t10 to 20\n"
    paste = read_paste(text, preset())
    assert paste == ((NamedDrop(name="Attic", height=18, min_damage=10, max_damage=20),), ())
    assert judge_drops(preset(), paste.drops)[0].passed is False


@pytest.mark.parametrize(
    ("cells", "expect", "least", "most"),
    [
        ("\t2", "hurt", 2, 2),
        ("Anything\t10–20 hp", "hurt", 10, 20),
        ("Hurts\t10+", "hurt", 10, None),
        ("Hurts\tup to 20", "hurt", None, 20),
        ("Hurts\t10..20", "hurt", 10, 20),
        ("Hurts\tany", "hurt", None, None),
        ("\t10 to 25%", "hurt", 4, 10),
        ("\t0", "safe", None, None),
        ("Safe\t0", "safe", None, None),
        ("\tdead", "dead", None, None),
        ("Kills\t-", "dead", None, None),
    ],
)
def test_damage_as_people_write_it(cells, expect, least, most):
    paste = read_paste(f"Height\tShould be\tDamage\n5\t{cells}", preset(health={"max_health": 40}))
    assert paste == ((NamedDrop(height=5, expect=expect, min_damage=least, max_damage=most),), ())


def test_one_amount_is_exact_and_a_share_needs_the_health():
    assert read_range("2") == {"min_damage": 2, "max_damage": 2}
    assert parse_drops("Step\t6\thurts\t2")[0].max_damage == 2
    with pytest.raises(InputError, match="in points"):
        read_range("10%")


@pytest.mark.parametrize(
    ("text", "expected", "notes"),
    [
        ("Ledge\tHeight\n1\t3\n2\t30", [("1", 3), ("2", 30)], ['Read column "Ledge" as Name.']),
        ("Name\tLedge\tHeight\nA\t1\t3", [("A", 3)], ['Skipped column "Ledge".']),
        ("Name\tDrop\nA\t3", [("A", 3)], ['Read column "Drop" as Height.']),
        ("Drop\tLedge\nA\t3", [("A", 3)], ['Read column "Ledge" as Height.', 'Read column "Drop" as Name.']),
        ("Ledge\tDrop\n1\t3", [("1", 3)], ['Read column "Drop" as Height.', 'Read column "Ledge" as Name.']),
        (
            "Drop\tLedge (cm)\n1\t300",
            [("1", 3)],
            ['Read column "Ledge (cm)" as Height.', 'Read column "Drop" as Name.'],
        ),
        ("Name\tHieght\tWeight\nA\t3\t80", [("A", 3)], ['Skipped column "Weight".', 'Read column "Hieght" as Height.']),
        ("Name\tJump height\tFall height\nA\t1\t3", [("A", 3)], ['Skipped column "Jump height".']),
        ("Name\tHeight\tHeight (ft)\nA\t3\t9.8", [("A", 3)], ['Skipped column "Height (ft)".']),
        ("Name\tHeight\tResult\nA\t3\tpass\tsee me", [("A", 3)], ['Skipped columns "Result" and 4.']),
        ("Name\tHeight\tNotes\nA\t3\t\nName\tHeight\tNotes\nB\t4\t", [("A", 3), ("B", 4)], []),
        ("Name,Height\nA,3\nB,4\nTotal,7", [("A", 3), ("B", 4)], ['Skipped row 4, "Total" (a total).']),
        ("A\t3\nCave Total\t3\nB\t4\nAverage:\t3.5", [("A", 3), ("B", 4)], ["Skipped rows 2 and 4 (a total)."]),
        ("Name,Height\nA,3\nB,4\n,7", [("A", 3), ("B", 4)], ['Skipped row 4, "7" (a total).']),
        ("Total Wipeout\t3\nTotal\t30\tkills", [("Total Wipeout", 3), ("Total", 30)], []),
        ("1\n2\n3", [("", 1), ("", 2), ("", 3)], []),
        ("Level 3\n\nName;Height\nA;3", [("A", 3)], ['Skipped row 1, "Level 3" (above the header).']),
        ("Fall\nA\t3", [("A", 3)], ['Skipped row 1, "Fall" (no height).']),
        ("Name\tHeight\nCaves\nA\t3\nB\t-", [("A", 3)], ["Skipped rows 2 and 4 (no height)."]),
        (
            "Name\tHeight\tExpect\tDamage\nA\t3\tsafe\t10",
            [("A", 3)],
            ["Skipped the damage in row 2: only a drop that hurts has an amount."],
        ),
    ],
)
def test_whatever_is_skipped_or_guessed_is_named(text, expected, notes):
    paste = read_paste(text, preset())
    assert [(drop.name, drop.height) for drop in paste.drops] == expected
    assert list(paste.notes) == notes


def test_the_manuals_examples():
    page = (ROOT / "docs" / "pasting.md").read_text(encoding="utf-8")
    bare, headed = (read_paste(text, preset()) for text in re.findall(r"```text\n(.*?)```", page, re.DOTALL))
    assert [drop.height for drop in bare.drops + headed.drops] == [3, 6.5, 18.288, 3.048, 6.4008]
    assert headed.notes == ('Skipped row 4, "Total" (a total).', 'Skipped column "Notes".')


def test_a_total_row_is_no_drop():
    text = "Name,Height,Should be,Min Damage,Max Damage\nAttic,6.5,hurts,10,20\nTower,1250.5,kills,,\nTotal,1257,,10,20"
    assert [drop.name for drop in parse_drops(text)] == ["Attic", "Tower"]


@pytest.mark.parametrize(
    "header",
    [
        "Name\tHeight\tJump?\tExpected result",
        "Drop name\tHeight of the fall\tJumps off\tIntended outcome:",
        "dropName\tfall_height_m\twithJump\tshouldBe",
        "NAME *\tDROPHEIGHT [m]\tJumped (y/n)\tExpectation",
    ],
)
def test_headings_as_people_write_them(header):
    paste = read_paste(f"{header}\nRoof\t8\tyes\tkills", preset())
    assert paste == ((NamedDrop(name="Roof", height=8, jump=True, expect="dead"),), ())


CLASSES = preset(
    extra={
        "landing_modifiers": LandingModifiers(
            modifiers=[{"name": name} for name in ("Roll", "Feather Boots", "Hay", "Tuck and Roll")]
        ),
        "variants": (Variant(name="Scout", overrides={"health": {"max_health": 70}}),),
    }
)


@pytest.mark.parametrize(
    "text",
    [
        "Name\tHeight\tWith\tVariant\tDamage\nBarn\t12\tHay, Feather Boots\tScout\t7",
        "Name;Height;Lands on;Modifiers;Class;Damage (%)\nBarn;12;hay;feather boots;scout;10",
        "Barn\t12\tHay + Feather Boots\tScout\thurts 7",
        "Barn, 12, Hay, Feather Boots, hurts 10%, Scout",
    ],
)
def test_modifiers_and_variants(text):
    barn = NamedDrop(
        name="Barn", height=12, modifiers=("Hay", "Feather Boots"), variant="Scout", min_damage=7, max_damage=7
    )
    assert read_paste(text, CLASSES).drops == (barn,)


def test_a_name_that_the_preset_lacks_is_kept_and_pointed_out():
    paste = read_paste("Height\tWith\tVariant\n1\tTuck and Roll and Rol\tScot\n2\tnone\tBase", CLASSES)
    assert [(drop.modifiers, drop.variant) for drop in paste.drops] == [(("Tuck and Roll", "Rol"), "Scot"), ((), None)]
    assert paste.notes == (
        'There is no variant named "Scot". The nearest is "Scout".',
        'There is no modifier named "Rol". The nearest is "Roll".',
    )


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
        ("Name\tDrop\nPorch\t3\nAttic\thigh", 'Row 3: "high" is not a number'),
        ("Height\tExpect\tDamage\n3\tsafe\tdead", "contradicts"),
        ("Name\tHeight (cubits)\nPorch\t3", "cubits"),
    ],
)
def test_a_bad_row_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_drops(text)


SCRAPS = [
    *'\t\t;,,\n\n" 016.-()\0\r|%',
    "Ledge",
    "Total",
    "With",
    "Damage",
    "Roll",
    "Scout",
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
        assert all(drop.height >= 0 for drop in read_paste("".join(parts), CLASSES).drops)
