"""Every one of these levels can be finished in its game, so `no-way` is a false alarm."""

import pytest

from levels.ways.shipped import shipped_levels
from support import shared

FINISHED = {"robot-venture": 7, "super-pirate-world": 5, "nuclear-blaze": 8, "hawkthorne": 8, "librequake": 6}
NOT_FINISHED = {"robot-venture/Level18"}  # a script removes its floor
TRAPS = {
    "hawkthorne/vents": 1,  # the lower ducts lead to two other doors, and not to the hinted one
    "librequake/lq_e0m1": 1,
    "librequake/lq_e0m7": 1,
}
NEEDS = {
    "robot-venture/Level3": {"airJump", "dash", "wallJump", "wallClimb"},
    "robot-venture/Level6": {"airJump", "dash", "wallJump", "wallClimb"},
    "robot-venture/Level12": {"airJump", "dash", "wallJump", "wallClimb"},
    "robot-venture/Level15": {"airJump", "dash", "wallJump", "wallClimb"},
    "robot-venture/Level20": {"airJump", "dash", "wallJump", "wallClimb"},
    "super-pirate-world/2": {"wallJump"},
    "super-pirate-world/4": {"wallJump"},
    "nuclear-blaze/Title": {"mantle"},
    "nuclear-blaze/Level_2": {"mantle"},
    "hawkthorne/forest": {"crouch"},
    "hawkthorne/black-caverns-2": {"crouch"},
    "hawkthorne/vents": {"crouch"},
}
"""The levels that the hints say are blocked by a move, with the moves that their games have."""


def levels():
    return {level.name: level for level in shipped_levels(shared("shipped/games.json"))}


@pytest.mark.parametrize("game", FINISHED)
def test_with_their_own_moves_they_are_finished(game):
    results = {name: level.played(level.moves) for name, level in levels().items() if name.startswith(game)}
    finished = {name for name, result in results.items() if result.verdict == "finishable"}
    assert finished == results.keys() - NOT_FINISHED and len(finished) == FINISHED[game]
    for name, result in results.items():
        assert sum(finding.id == "trap" for finding in result.findings) == TRAPS.get(name, 0), name
        if name in NEEDS:
            assert set() < set(result.cheapest.uses.keys) <= NEEDS[name], name


@pytest.mark.parametrize("name", NEEDS)
def test_without_the_move_that_it_needs_a_level_is_not(name):
    result = levels()[name].played({})
    assert result.verdict == "no-way"
    if len(NEEDS[name]) == 1 and "wallJump" not in NEEDS[name]:  # that game's jump is far higher than the default
        assert NEEDS[name] <= set(next(each for each in result.findings if each.id == "no-way").moves.keys)
