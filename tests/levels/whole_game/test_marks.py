import random
from dataclasses import replace

import pytest
from pytest import approx

from falldamage import LandingModifier, LandingModifiers, new_preset
from falldamage.analysis.whole_game.mark_wording import about_mark, mark_labels, room_labels, what_breaks
from falldamage.analysis.whole_game.marks import ClassMarks, freed_skips, marks_of
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.model.building import changed
from falldamage.model.drops import Drop, Outcome
from falldamage.model.units import METRES, Units
from falldamage.simulation.judge import PresetJudge
from support.demands import game_of

MODIFIERS = LandingModifiers(
    modifiers=(
        LandingModifier(name="Hay", height_forgiven=5),
        LandingModifier(name="Snow", damage_factor=0.5),
        LandingModifier(name="Net", damage_factor=0),
    )
)


def rule(safe, deadly, **more):
    preset = changed(new_preset(), landing_modifiers=MODIFIERS)
    return changed(preset, fall_damage=changed(preset.fall_damage, safe_height=safe, deadly_height=deadly, **more))


def judged(preset, levels):
    return ClassMarks(marks_of(game_of(preset, levels))).judged(PresetJudge(preset))


@pytest.mark.parametrize("seed", range(8))
def test_a_mark_is_met_when_a_drop_of_that_height_does_what_it_should(seed):
    chance = random.Random(seed)
    preset = rule(chance.uniform(2, 9), chance.uniform(10, 20), steps=seed % 3 == 0, minimum_landing_speed=seed * 2)

    def fall():
        return DemandedFall(chance.uniform(1, 30), modifiers=chance.choice([(), (), ("Hay",), ("Snow",), ("Net",)]))

    marks = judged(preset, {f"Level {nth}": (fall(), fall()) for nth in range(12)})
    assert len(marks.marks) == 24
    for row, mark in enumerate(marks.marks):
        result = PresetJudge(preset).play(Drop(height=mark.fall.height, modifiers=mark.fall.modifiers)).result
        is_met = result.outcome is (Outcome.DEAD if mark.is_skip else Outcome.SAFE)
        assert (row not in marks.broken) == is_met


def test_the_room_lies_between_the_tallest_forced_fall_and_the_lowest_skip_that_are_not_accepted():
    levels = {
        "Crypt": (7, None),
        "Tower": (3, 16),
        "Moat": (DemandedFall(12, is_accepted=True), 22),
        "Well": (0, DemandedFall(5, is_accepted=True)),
        "Wall": (None, None),
    }
    marks = judged(rule(8, 14), levels)
    assert sorted(mark.fall.height for mark in marks.marks) == [3, 5, 7, 12, 16, 22]
    assert not marks.broken
    assert room_labels(marks, METRES)[0] == "Room to tune: 7 m to 16 m"


@pytest.mark.parametrize(
    ("levels", "said"),
    [
        ({"Crypt": (9, None), "Tower": (0, 8)}, "No room: Crypt and Tower clash"),
        ({"Crypt": (8, None), "Tower": (0, 8)}, "No room: Crypt and Tower clash"),
        ({"Crypt": (DemandedFall(9, modifiers=("Hay",)), None), "Tower": (0, 8)}, "Room to tune: 4 m to 8 m"),
        ({"Crypt": (DemandedFall(9, modifiers=("Net",)), None), "Tower": (0, 8)}, "Room to tune: below 8 m"),
        ({"Crypt": (DemandedFall(9, modifiers=("Snow",)), None), "Tower": (0, 8)}, "No room: Crypt and Tower clash"),
        ({"Crypt": (9, None)}, "Room to tune: above 9 m"),
        ({"Crypt": (0, None)}, "No forced fall or skip limits the rule"),
    ],
)
def test_the_room_is_named_and_a_softer_landing_makes_some(levels, said):
    assert room_labels(judged(rule(4, 20), levels), METRES)[0] == said


@pytest.mark.parametrize(
    ("safe", "deadly", "said"),
    [
        (10, 15, []),
        (8, 14, ["Crypt now hurts: it forces a 9 m fall."]),
        (4, 14, ["Moat now hurts: it forces a 5 m fall. So do 2 more levels."]),
        (10, 17, ["Tower can now be skipped: its 16 m fall no longer kills."]),
        (10, 30, ["Moat can now be skipped: its 22 m fall no longer kills. So can 1 more level."]),
        (17, 20, ["Tower can now be skipped for free: its 16 m fall is safe."]),
        (7.5, 8.5, ["Crypt now kills: it forces a 9 m fall.", "Tower now hurts: it forces an 8 m fall."]),
    ],
)
def test_an_edit_says_what_it_breaks(safe, deadly, said):
    levels = {"Crypt": (9, None), "Tower": (8, 16), "Moat": (5, 22)}
    before, now = judged(rule(10, 14), levels), judged(rule(safe, deadly), levels)
    assert what_breaks(now, now.worse_than(before), METRES) == said
    assert [mark.name for mark in freed_skips(before, now)] == (["Tower"] if safe > 16 else [])


def test_a_mark_tells_its_level_its_class_and_its_fall():
    fall = DemandedFall(11, leaves="Balcony", lands="Cart", modifiers=("Hay",))
    marks = judged(rule(4, 20), {"Crypt": (fall, None)})
    assert marks.places[0] == approx(6)
    assert about_mark(marks, 0, METRES, "Scout").splitlines() == [
        "Crypt.tmj as Scout forces an 11 m fall with Hay from Balcony to Cart.",
        "It counts as 6 m.",
        "It costs 12.5 damage, but should be free.",
    ]
    assert mark_labels(marks.marks[0], Units(name="tiles", per_metre=10))[0].startswith("Crypt forces a 110-tile fall")


def test_namesakes_keep_their_folders():
    marks = marks_of(game_of(new_preset(), {"north/Crypt": (1, None), "south/Crypt": (2, None), "Tower": (3, None)}))
    assert [mark.name for mark in marks] == ["north/Crypt.tmj", "south/Crypt.tmj", "Tower"]


def test_a_modifier_that_the_levels_entry_turns_on_softens_its_marks():
    preset = rule(4, 20)
    game = game_of(preset, {"Crypt": (9, None)})
    (result,) = game.results.values()
    standings = [replace(each, settings=changed(each.settings, modifiers=("Hay",))) for each in result.standings]
    softened = replace(game, results={result.job.path: replace(result, standings=standings)})
    found = ClassMarks(marks_of(softened)).judged(PresetJudge(preset))
    assert (found.places.tolist(), found.broken) == ([4], [])
