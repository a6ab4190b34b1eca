"""A program written against a release keeps working. `released-api-1.txt` lists what version 1 offered."""

from pathlib import Path

import pytest

import falldamage
from falldamage import FallDamage, FallTracker
from support import api

RELEASED = set(Path(__file__).with_name("released-api-1.txt").read_text("utf-8").splitlines())


@pytest.fixture(scope="module")
def current():
    return api.facts()


def test_every_released_name_parameter_command_flag_and_key_is_still_there(current):
    assert sorted(RELEASED - current) == []


def test_nothing_released_has_gained_a_required_argument(current):
    old = {fact.split()[1] for fact in RELEASED if fact.startswith(("name ", "command "))}
    old |= {fact.split()[1].partition("(")[0] for fact in RELEASED if fact.startswith("parameter ")}
    gained = [fact for fact in current - RELEASED if fact.startswith("required ")]
    assert [fact for fact in gained if fact.split()[1].rpartition(".")[0] in old] == []


def test_a_trackers_settings_can_be_swapped_in_the_middle_of_a_fall():
    tracker = FallTracker(FallDamage())
    tracker.update(12, -15, False)
    tracker.settings = FallDamage(safe_height=12)
    assert tracker.update(0, 0, True).share == 0


def test_every_public_name_can_be_listed_and_imported_at_once():
    imported = {}
    exec("from falldamage import *", imported)
    assert {"Preset", "simulate_drop"} <= imported.keys() - {"__builtins__"} <= set(dir(falldamage))
    assert not hasattr(falldamage, "simulate_dorp")
