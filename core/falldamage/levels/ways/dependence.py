"""What a way depends on: the player's moves, tight jumps, the designer's links, keys, and our guesses."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from falldamage.errors import quote
from falldamage.levels.gates import open_doors_of
from falldamage.levels.graph import MoveKind
from falldamage.levels.markers import OpenDoor
from falldamage.levels.results import Survey
from falldamage.levels.ways.passing_by import enters
from falldamage.levels.ways.way import Way
from falldamage.levels.ways.wording import counted
from falldamage.model.levels import LevelSettings, Role
from falldamage.model.names import listed
from falldamage.model.units import Units

_TAKEN_FOR = {
    Role.LADDER: "is a ladder",
    Role.MOVING: "carries the player",
    Role.BOUNCE: "bounces",
    Role.NO_FALL_DAMAGE: "is soft to land on",
}
_MOST_NAMED = 3
_WAIST = 1.0
"""Metres. A door that ends further above the feet is passed under."""
_ON_TOP = 0.05  # metres


def what_it_depends_on(survey: Survey, way: Way, settings: LevelSettings, units: Units) -> Iterator[str]:
    tight, links = way.tight_moves, sum(move.kind is MoveKind.LINK for move in way.moves)
    takes = [*way.uses.labels, *[counted(tight, "tight jump")] * (tight > 0), *[counted(links, "link")] * (links > 0)]
    if takes:
        yield f"It takes {listed(takes)}."
    # A key may also be a place that must be visited.
    if names := [quote(name) for name, _ in groupby(visit.name for visit in way.visits)]:
        yield f"On the way it visits {listed(names, _MOST_NAMED if len(names) <= _MOST_NAMED else 1)}."
    if doors := open_doors_on(survey, way, settings):
        named = listed([f"{quote(door.part)} ({door.reason})" for door in doors], _MOST_NAMED)
        are = "is" if len(doors) == 1 else "are"
        yield f"It goes through {counted(len(doors), 'door')} that {are} taken as open: {named}."
    if guesses := list(_guesses(survey, way, settings, units)):
        yield f"It rests on {'guesses' if guesses[1:] else 'a guess'}: {listed(guesses, _MOST_NAMED)}."


def open_doors_on(survey: Survey, way: Way, settings: LevelSettings) -> list[OpenDoor]:
    """The doors that it goes through, and the lifts that it rides, for which nobody knows what they wait."""
    if not (doors := open_doors_of(survey.level, settings)):
        return []
    lines = [move.points for move in way.moves if move.kind not in (MoveKind.TELEPORT, MoveKind.LINK)]
    starts, ends = (np.concatenate([way.moves[0].points[:1], *(each[at] for each in lines)]) for at in np.s_[:-1, 1:])
    ridden = {survey.level.parts[at].key for at in way.parts if survey.roles[at] is Role.MOVING}

    def is_passed(door: OpenDoor) -> bool:
        box = np.sort(survey.frame.to_metres(door.box), axis=0)
        box[:, -1] -= (_WAIST, _ON_TOP)
        return bool(enters(box, starts, ends).any())

    return [door for door in doors if door.part in ridden or is_passed(door)]


def _guesses(survey: Survey, way: Way, settings: LevelSettings, units: Units) -> Iterator[str]:
    heights = {spring.part: spring.height for spring in survey.springs if spring.is_guessed}
    for gate in (survey.locks.gates[at] for at in way.gates):
        if gate.is_guessed:
            keys = [quote(visit.name) for visit in way.visits if gate.lock.all_keys >> visit.key & 1]
            yield f"that {listed(keys, 1)} open{'s' * (len(keys) == 1)} {quote(gate.name)}"
    for at in way.parts:
        part, role = survey.level.parts[at], survey.roles[at]
        if at in heights:
            yield f"that {quote(part.key)} throws {units.length(heights[at])} high"
        elif role in _TAKEN_FOR and part.saved_in(settings.roles) is None:
            yield f"that {quote(part.key)} {_TAKEN_FOR[role]}"
