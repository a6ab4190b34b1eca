"""Choosing for rows of parts, whose keys may stand for other parts too."""

from falldamage.levels.level import Part
from falldamage.levels.part_rows import shared_rows, with_choice
from falldamage.levels.readers.formats import read_level
from falldamage.model.levels import Role
from support import ROOT


def test_a_choice_for_one_row_leaves_the_part_that_was_split_off_it():
    parts = read_level(ROOT / "tests/cases/readers/crumbling-platform.tscn").parts
    parts = (*parts, Part("FallingPlatform (moving)", Role.MOVING, 1))
    shown, rows = [(part, part.role) for part in parts], shared_rows(parts)
    expected = {"FallingPlatform (moving)": "kill", "FallingPlatform (falls)": "solid"}
    assert with_choice({}, rows[-1:], Role.KILL, shown) == expected


def test_a_choice_for_copies_outranks_what_was_saved_under_a_former_key():
    falling = read_level(ROOT / "tests/cases/readers/crumbling-platform.tscn").parts[-1]
    parts = [falling._replace(copy_of="plank.tscn"), Part("Plank2", Role.SOLID, 1, copy_of="plank.tscn")]
    saved = {"FallingPlatform (moving)": Role.MOVING, "Plank2": Role.WATER}
    new = with_choice(saved, shared_rows(parts), Role.KILL, [(part, part.saved_in(saved)) for part in parts])
    assert [part.saved_in(new) for part in parts] == ["kill", "kill"]
