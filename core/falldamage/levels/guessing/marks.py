"""Starts, goals and teleporters. Each guess has a rank, and only the best rank of a kind is kept.

So a decorative Flag is no goal in a level that has an Exit, and a bare Spawn is no start beside a Player.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, IntEnum
from typing import NamedTuple

import numpy as np

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import BODIES, Clue, Facts, Nature, file_stem, switch
from falldamage.levels.guessing.names import has, is_door, is_only, split
from falldamage.levels.markers import Box, Position

_BESIDE_THE_START = 2  # metres
_NOT_SOLID = (Nature.AREA, Nature.OBJECT, Nature.POINT, Nature.BRUSH)


class Mark(Enum):
    START = "start"
    CHECKPOINT = "checkpoint"
    GOAL = "goal"
    BARRIER = "barrier"
    """A solid door. In a level that has one, no door is taken for the way out."""


class Rank(IntEnum):
    LONE = 0
    """It counts only if there is no second one like it, as a level's only door does."""
    LIKELY = 1
    SURE = 2
    PLAYER = 3
    """The player's own body."""


class MarkGuess(NamedTuple):
    kind: Mark
    rank: Rank
    reason: str = ""
    leads_on: bool = False
    """It names another level, which may as well be the one before."""


class Candidate(NamedTuple):
    guess: MarkGuess
    box: Box
    feet: Position
    name: str = ""
    part: str | None = None


def guess_mark(facts: Facts) -> MarkGuess | None:
    """What a thing marks, if it points at no other object of this level."""
    layer, clues = facts.layer, facts.clues
    if layer and (not clues or facts.nature is not Nature.OBJECT):
        clues.append(Clue("layer", layer.name))
    if facts.nature is Nature.OBJECT:
        clues += [
            Clue("type", value) for key, value in facts.properties if key.lower() in v.KINDS and isinstance(value, str)
        ]
    # A class and a name tell only together, as in a Spawn that is called Enemy. A script may have any name.
    whole = " ".join(clue.text for clue in (clues if layer else clues[:1]))
    if facts.is_route or has(whole, v.ENEMIES, v.FITTINGS, v.MANAGERS):
        return None
    starts = list(_starts(facts, clues, whole))
    if any(has(name, v.CHECKPOINTS) for name in (whole, *facts.parents[:1])):
        starts = [guess._replace(kind=Mark.CHECKPOINT) for guess in starts]
    found = [*starts, *_goals(facts, clues)]
    return max(found, key=lambda guess: guess.rank, default=None)


def is_teleporter(facts: Facts) -> bool:
    """For an object that points at another. An Exit that does so is a doorway, and not the goal."""
    return has(facts.full_name, v.PORTALS, v.DOORWAYS)


def sends_the_player(facts: Facts) -> bool:
    return any(has(name, v.PORTALS, v.PADS) for name in facts.names)


def links(facts: Facts) -> list[str]:
    """The values of the properties that may name another object."""
    return [str(value) for key, value in facts.properties if "".join(split(key)).removesuffix("id") in v.LINKS]


def next_level(facts: Facts) -> Clue | None:
    """The property that names the level which a thing leads to. A Goblin has a level too, but that is a number."""
    for key, value in facts.properties:
        is_a_name = isinstance(value, str) and switch(value) is None and bool(split(value))
        if is_only(key, v.LEVELS, v.ONWARD, v.REFERENCES) and (
            value and value is not True if has(key, v.ONWARD) else is_a_name and not has(key, v.PIECES)
        ):
            return Clue(f"property {quote(key)}", file_stem(str(value)))
    return None


def _starts(facts: Facts, clues: list[Clue], whole: str) -> Iterator[MarkGuess]:
    holder = facts.layer.name if facts.layer else "".join(facts.parents[:1])
    is_solid = facts.nature not in _NOT_SOLID
    if (
        (is_solid and facts.nature in BODIES)
        or has(f"{whole} {holder}", v.CREATURES, v.ITEMS)
        or has(whole, v.NOT_MARKERS)
    ):
        return
    names = [clue for clue in clues if facts.layer or clue not in facts.hints]
    for clue in names:
        name, reason = clue.text, str(clue)
        if is_solid:  # it is a start only if its name says nothing else, unlike a Start Platform
            if is_only(name, v.PLAYERS | v.STARTS | v.SPAWNS) and not has(name, v.SPAWNERS):
                yield MarkGuess(Mark.START, Rank.LONE if clue.source == "layer" else Rank.SURE, reason)
        elif has(name, v.CHECKPOINTS):
            yield MarkGuess(Mark.CHECKPOINT, Rank.SURE, reason)
        elif is_only(name, v.PLAYERS | v.STARTS, v.SPAWNS, v.QUALIFIERS):
            yield MarkGuess(Mark.START, Rank.LIKELY if clue.source == "layer" else Rank.SURE, reason)
        elif is_only(name, v.FIRST_DOORS, v.DOORS, v.ENTRANCES) and has(whole, v.DOORS, v.ENTRANCES):
            yield MarkGuess(Mark.START, Rank.SURE, f"it is the door called {quote(name)}")
    if is_solid or not names or _spawns_others(facts):
        return
    if is_only(whole, v.SPAWNS, v.QUALIFIERS) and not has(whole, v.SPAWNERS):
        yield MarkGuess(Mark.START, Rank.LIKELY, str(names[0]))
    elif facts.nature is not Nature.AREA and not has(whole, v.BUILT, v.PLACES, v.FLOORS, v.PORTALS, v.MOVING):
        is_player, is_spawn = has(whole, v.PLAYERS), has(whole, v.SPAWNS - v.SPAWNERS, v.STARTS)
        if is_player or is_spawn or is_only(whole, v.ENTRANCES, v.DOORS):  # as Mario Spawn and Player Knight are
            yield MarkGuess(Mark.START, Rank.LIKELY if is_player and is_spawn else Rank.LONE, str(names[0]))


def _spawns_others(facts: Facts) -> bool:
    said = [
        f"{key if has(key, v.PLAYERS) else ''} {value}"
        for key, value in facts.properties
        if has(key, v.SPAWNING, v.CREATURES, v.ITEMS)
    ]
    return any(not has(each, v.PLAYERS, v.SPAWNS) for each in said) and not any(has(each, v.PLAYERS) for each in said)


def _goals(facts: Facts, clues: list[Clue]) -> Iterator[MarkGuess]:
    is_touched, is_solid = facts.nature is not Nature.POINT, facts.nature not in _NOT_SOLID
    is_way_back = any(is_only(name, v.WAYS_BACK | v.ENTRANCES, v.DOORS, v.LEVELS) for name in facts.names)
    is_manager = not is_touched and facts.at_origin and any(clue.source == "script" for clue in facts.hints)
    if is_way_back or is_manager or (facts.layer and (is_only(facts.layer.name, v.ART) or facts.layer.drifts)):
        return
    if is_touched and not is_solid and (level := next_level(facts)):
        yield MarkGuess(Mark.GOAL, Rank.SURE, str(level), leads_on=True)
    goals = v.GOALS | v.LEVEL_CHANGERS if is_touched else v.GOALS
    others = (v.ENEMIES, v.ITEMS, v.FITTINGS, v.MANAGERS, v.NOT_MARKERS, v.NOT_GOALS, v.WAYS_BACK)
    if facts.nature is Nature.AREA and facts.parents and is_only(facts.parents[0], v.GOALS, v.ENDS, v.DOORS):
        yield MarkGuess(Mark.GOAL, Rank.LIKELY, str(Clue("parent", facts.parents[0])))
    for clue in clues:
        name, reason = clue.text, str(clue)
        if clue in facts.hints and facts.nature not in (Nature.AREA, Nature.OBJECT):
            continue
        if is_only(name, goals, v.ENDS, v.DOORS, v.QUALIFIERS):
            yield MarkGuess(Mark.GOAL, Rank.SURE, reason)
        elif is_only(name, v.ENDS, v.DOORS):
            yield MarkGuess(Mark.GOAL, Rank.LIKELY, reason)
        elif is_solid:  # it is the goal only if its name says nothing else, unlike an Exit Corridor
            yield from [MarkGuess(Mark.BARRIER, Rank.LONE)] * is_door(name)
        elif has(name, goals) and not has(name, *others):
            yield MarkGuess(Mark.GOAL, Rank.SURE if is_touched else Rank.LONE, reason)
        elif is_only(name, v.PORTALS, goals, v.ENDS) and has(split(name)[0], goals, v.ENDS):  # unlike a Portal Exit
            yield MarkGuess(Mark.GOAL, Rank.LIKELY, reason)
        elif is_touched and is_only(name, v.WAYS_OUT) and not links(facts):
            yield MarkGuess(Mark.GOAL, Rank.LONE, reason)


def kept(candidates: Sequence[Candidate], units_per_metre: float) -> dict[Mark, list[Candidate]]:
    """The candidates that count. A start that the player's own body outranks is still a place to come back to."""
    of = {kind: [each for each in candidates if each.guess.kind is kind] for kind in Mark}
    players = [each for each in of[Mark.START] if each.guess.rank is Rank.PLAYER]
    markers = [each for each in of[Mark.START] if each.guess.rank < Rank.PLAYER]
    markers = [each for each in markers if each.guess.rank > Rank.LONE] if players else _best(markers, most_lone=1)
    starts, others = (players, markers + of[Mark.CHECKPOINT]) if players else (markers, of[Mark.CHECKPOINT])

    def is_way_in(goal: Candidate) -> bool:
        feet = np.reshape([each.feet for each in starts], (-1, len(goal.feet)))
        distances = np.linalg.norm(feet - np.clip(feet, *goal.box), axis=1)
        return bool((distances < _BESIDE_THE_START * units_per_metre).any())

    doors = 0 if of[Mark.BARRIER] else max(1, len(starts))
    goals = _best(of[Mark.GOAL], most_lone=doors)
    onward = [each for each in goals if not ((each.guess.leads_on or each.guess.rank is Rank.LONE) and is_way_in(each))]
    goals = onward or [each for each in goals if each.guess.rank > Rank.LONE]
    return {Mark.START: starts or others, Mark.CHECKPOINT: others if starts else [], Mark.GOAL: goals}


def _best(candidates: list[Candidate], most_lone: int) -> list[Candidate]:
    rank = max((each.guess.rank for each in candidates), default=Rank.LONE)
    best = [each for each in candidates if each.guess.rank is rank]
    return [] if rank is Rank.LONE and len({each.box for each in best}) > most_lone else best
