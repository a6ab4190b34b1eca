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
_PLAYER_STARTS, _SPAWNS = v.PLAYERS | v.STARTS, v.SPAWNS - v.SPAWNERS
_TOUCHED_GOALS = v.GOALS | v.LEVEL_CHANGERS
_NO_GOALS = (v.ENEMIES, v.ITEMS, v.FITTINGS, v.MANAGERS, v.NOT_MARKERS, v.NOT_GOALS, v.WAYS_BACK)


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
    clues = _clues(facts)
    # In a side view a class and a name tell only together, as in a Spawn that is called Enemy.
    whole = " ".join(clue.text for clue in (clues if facts.layer else clues[:1]))
    if facts.is_route or has(whole, v.ENEMIES, v.FITTINGS, v.MANAGERS):
        return None
    return max((*_starts(facts, clues, whole), *_goals(facts, clues)), key=lambda guess: guess.rank, default=None)


def is_teleporter(facts: Facts) -> bool:
    """For an object that points at another. An Exit that does so is a doorway, and not the goal."""
    return has(facts.full_name, v.PORTALS, v.DOORWAYS)


def sends_the_player(facts: Facts) -> bool:
    return any(has(name, v.PORTALS) for name in facts.names)


def links(facts: Facts) -> list[str]:
    """The values of the properties that may name another object."""
    return [str(value) for key, value in facts.properties if "".join(split(key)).removesuffix("id") in v.LINKS]


def next_level(facts: Facts) -> Clue | None:
    """The property that names the level which a thing leads to. A Goblin has a level too, but that is a number."""
    for key, value in facts.properties:
        if not is_only(key, v.LEVELS, v.ONWARD, v.REFERENCES) or not value or value is True:
            continue
        is_a_name = isinstance(value, str) and switch(value) is None and split(value)
        if has(key, v.ONWARD) or (is_a_name and not is_only(key, v.PIECES)):
            return Clue(f"property {quote(key)}", file_stem(str(value)))
    return None


def _clues(facts: Facts) -> list[Clue]:
    """Tiles, and objects with no name, go by their layer's. Only an area or an object acts as its script says."""
    clues = facts.clues
    if facts.nature is Nature.OBJECT:
        kinds = (value for key, value in facts.properties if key.lower() in v.KINDS)
        clues += [Clue("type", value) for value in kinds if isinstance(value, str)]
    elif facts.nature is not Nature.AREA:
        clues = [clue for clue in clues if clue not in facts.hints]
    if facts.layer and not (facts.name and facts.nature is Nature.OBJECT):
        clues.append(Clue("layer", facts.layer.name))
    return clues


def _starts(facts: Facts, clues: list[Clue], whole: str) -> Iterator[MarkGuess]:
    holder = facts.layer.name if facts.layer else "".join(facts.parents[:1])
    if has(f"{whole} {holder}", v.CREATURES, v.ITEMS) or has(whole, v.NOT_MARKERS) or not clues:
        return
    if facts.nature not in _NOT_SOLID:  # a mesh or a tile is one only if it says nothing else, unlike a Start Platform
        for clue in clues if facts.nature not in BODIES else ():
            if is_only(clue.text, _PLAYER_STARTS | _SPAWNS):
                yield MarkGuess(Mark.START, Rank.LONE if clue.source == "layer" else Rank.SURE, str(clue))
        return
    kind = Mark.CHECKPOINT if has(" ".join((whole, *facts.parents[:1])), v.CHECKPOINTS) else Mark.START
    for clue in clues:
        if not facts.layer and clue in facts.hints:  # the layer Player and the script Respawn are also a hazard's
            continue
        if has(clue.text, v.CHECKPOINTS):
            yield MarkGuess(Mark.CHECKPOINT, Rank.SURE, str(clue))
        elif is_only(clue.text, _PLAYER_STARTS, v.SPAWNS, v.QUALIFIERS):
            yield MarkGuess(kind, Rank.LIKELY if clue.source == "layer" else Rank.SURE, str(clue))
        elif is_only(clue.text, v.FIRST_DOORS, v.ENTRANCES) and has(whole, v.DOORS, v.ENTRANCES):
            yield MarkGuess(kind, Rank.SURE, f"it is the door called {quote(clue.text)}")
    if (rank := _as_a_spawn(facts, whole)) is not None:
        yield MarkGuess(kind, rank, str(clues[0]))


def _as_a_spawn(facts: Facts, name: str) -> Rank | None:
    """For a name that may as well be an enemy's or a coin's, such as Spawn, Mario Spawn or Player Knight."""
    spawned = [
        f"{key} {value}"
        for key, value in facts.properties
        if has(key, v.SPAWNING, v.CREATURES, v.ITEMS) and not is_only(str(value), v.SPAWNS)
    ]
    if spawned and not has(" ".join(spawned), v.PLAYERS):
        return None
    if is_only(name, _SPAWNS, v.QUALIFIERS):
        return Rank.LIKELY
    if facts.nature is Nature.AREA or has(name, v.BUILT, v.PLACES, v.FLOORS, v.PORTALS, v.MOVING):
        return None
    if has(name, v.PLAYERS) and has(name, _SPAWNS, v.STARTS):
        return Rank.LIKELY
    return Rank.LONE if has(name, _PLAYER_STARTS, _SPAWNS) or is_only(name, v.ENTRANCES, v.DOORS) else None


def _goals(facts: Facts, clues: list[Clue]) -> Iterator[MarkGuess]:
    is_manager = (
        facts.nature is Nature.POINT and facts.at_origin and any(each.source == "script" for each in facts.hints)
    )
    is_way_back = any(is_only(name, v.WAYS_BACK | v.ENTRANCES, v.DOORS, v.LEVELS) for name in facts.names)
    is_scenery = facts.layer and (facts.layer.drifts or is_only(facts.layer.name, v.ART))
    if is_manager or is_way_back or is_scenery:
        return
    if facts.nature in (Nature.AREA, Nature.OBJECT) and (level := next_level(facts)):
        yield MarkGuess(Mark.GOAL, Rank.SURE, str(level), leads_on=True)
    if facts.nature is Nature.AREA and facts.parents and is_only(facts.parents[0], v.GOALS, v.ENDS, v.DOORS):
        yield MarkGuess(Mark.GOAL, Rank.LIKELY, str(Clue("parent", facts.parents[0])))
    for clue in clues:
        rank = _as_a_goal(clue.text, facts.nature)
        if rank is None and facts.nature not in _NOT_SOLID and is_door(clue.text):
            yield MarkGuess(Mark.BARRIER, Rank.LONE)
        elif rank is not None and not (rank is Rank.LONE and links(facts)):
            yield MarkGuess(Mark.GOAL, rank, str(clue))


def _as_a_goal(name: str, nature: Nature) -> Rank | None:
    is_touched = nature is not Nature.POINT
    goals = _TOUCHED_GOALS if is_touched else v.GOALS
    if is_only(name, goals, v.ENDS, v.DOORS, v.QUALIFIERS):
        return Rank.SURE
    if is_only(name, v.ENDS, v.DOORS):
        return Rank.LIKELY
    if nature not in _NOT_SOLID:  # it is the goal only if its name says nothing else, unlike an Exit Corridor
        return None
    if has(name, goals) and not has(name, *_NO_GOALS):
        return Rank.SURE if is_touched else Rank.LONE
    if is_only(name, v.PORTALS, goals, v.ENDS) and has(split(name)[0], goals, v.ENDS):  # an Exit Portal, no Portal Exit
        return Rank.LIKELY
    return Rank.LONE if is_touched and is_only(name, v.WAYS_OUT) else None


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

    # A file of several rooms may have a start and a door in each.
    goals = _best(of[Mark.GOAL], most_lone=0 if of[Mark.BARRIER] else max(1, len(starts)))
    onward = [each for each in goals if not ((each.guess.leads_on or each.guess.rank is Rank.LONE) and is_way_in(each))]
    goals = onward or [each for each in goals if each.guess.rank > Rank.LONE]
    return {Mark.START: starts or others, Mark.CHECKPOINT: others if starts else [], Mark.GOAL: goals}


def _best(candidates: list[Candidate], most_lone: int) -> list[Candidate]:
    rank = max((each.guess.rank for each in candidates), default=Rank.LONE)
    best = [each for each in candidates if each.guess.rank is rank]
    return [] if rank is Rank.LONE and len({each.box for each in best}) > most_lone else best
