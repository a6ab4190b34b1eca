"""What a survey keeps from one assessment changes nothing in the next."""

import gc
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from falldamage.levels.memo import Memo
from falldamage.levels.ways.assessment import assess
from falldamage.levels.ways.finding import accept
from falldamage.model.building import changed
from levels import maps
from levels.made_games import brush_keep, side_view_keep
from levels.ways.building import play, side_view
from support import preset

pytestmark = pytest.mark.usefixtures("without_cures")

PIT_AND_LAKE = [
    ("Ground", 2, 30, 13, 14),
    ("Ground", 30, 34, -1, 9),
    ("Ground", 34, 40, -1, 6),
    ("Ground", 20, 30, 4, 5),
    ("Ground", 0, 26, -1, 0),
    ("Water", 8, 14, 0, 3),
    ("Lava", 26, 30, -1, 0),
]
LEVELS = {
    "pit and lake": lambda folder: side_view(folder, PIT_AND_LAKE, (4, 14), (1, 0)),
    "side view": lambda folder: play(maps.save(folder / "keep.tmj", side_view_keep(random.Random(3)))),
    "brushes": lambda folder: play(maps.save(folder / "keep.map", brush_keep(random.Random(1)))),
}


def plain(value):
    """Every number and word in it, in a form that can be compared."""
    if is_dataclass(value):
        return [plain(getattr(value, each.name)) for each in fields(value)]
    if isinstance(value, (tuple, list)):
        return [plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def edits(played, chance, count):
    """Each changes one thing, as a designer would."""
    character, settings = played.preset, played.settings
    entries = [accept(finding, played.survey.frame) for finding in played.result.findings]
    for _ in range(count):
        safe = chance.choice([0, 1, 3, 4, 4.1, 6, 8, 11])
        change = chance.choice(
            [
                {"fall_damage": {"safe_height": safe, "deadly_height": safe + chance.choice([1, 5, 16, 60])}},
                {"fall_damage": {"safe_height": safe, "deadly_height": 20}},
                {"fall_damage": {"safe_height": safe, "deadly_height": 12}},
                {"health": {"max_health": chance.choice([60, 100]), "drown_depth": chance.choice([2, 50])}},
                {"health": {"regen_rate": chance.choice([0, 5])}},
                {"units": chance.choice([{}, {"name": "ft", "per_metre": 3.28}])},
            ]
        )
        character = changed(character, **change)
        yield character, changed(settings, accepted=tuple(each for each in entries if chance.random() < 0.3))


@pytest.mark.parametrize("name", LEVELS)
def test_after_any_edits_and_on_two_threads_the_answer_is_that_of_a_new_survey(tmp_path, name):
    played = LEVELS[name](tmp_path)
    steps = list(edits(played, random.Random(name), 30))
    expected = [plain(assess(replace(played.survey), *step)) for step in steps]
    assert [plain(assess(played.survey, *step)) for step in steps] == expected
    shared = replace(played.survey)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda step: plain(assess(shared, *step)), steps[::-1])) == expected[::-1]
    assert len(set(map(repr, expected))) > 15


def test_an_edit_that_changes_no_way_sweeps_and_pulls_nothing_again(tmp_path):
    played, calls = LEVELS["pit and lake"](tmp_path), []

    def counted(name):
        return lambda *arguments: calls.append(name) or getattr(played.survey.graph, name)(*arguments)

    spies = {name: counted(name) for name in ("straighten", "has_room", "climbs_back")}
    survey = replace(played.survey, graph=replace(played.survey.graph, **spies))
    assess(survey, played.preset, played.settings)
    assert set(calls) == set(spies)
    calls.clear()
    assess(survey, preset(health={"max_health": 250}), played.settings)
    assert calls == []


def test_what_is_kept_goes_with_the_survey_at_once(tmp_path):
    played = LEVELS["pit and lake"](tmp_path)
    survey = replace(played.survey)
    gc.disable()
    try:
        assess(survey, played.preset, played.settings)
        memo = weakref.ref(survey.memo)
        del survey
        assert memo() is None
    finally:
        gc.enable()


def test_a_memo_forgets_what_was_asked_for_longest_ago():
    memo, worked_out = Memo(), []
    for number in (1, 2, 1, 3, 1, 2):
        memo.get("topic", (np.array([number]),), lambda number=number: worked_out.append(number), most=2)
    assert worked_out == [1, 2, 3, 2]
