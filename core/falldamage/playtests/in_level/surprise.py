"""A move that players made and the graph has not."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from falldamage.levels.level import Floats
from falldamage.model.levels import Link
from falldamage.simulation.player import Use


class Manner(IntEnum):
    """How a player got from one floor to the next."""

    FLEW = 0
    WALKED = 1
    """With no flight, so through a wall or under a low ceiling."""
    WAS_HELD = 2
    """By something between the two that is no floor of the level, such as a lift or a crate."""
    CLIMBED = 3
    WAS_THROWN = 4
    """By a spring or a pad of the level."""


class Trail(NamedTuple):
    seconds: Floats
    """Since it began."""
    points: Floats


class Explanation(NamedTuple):
    """Any one of these would let the character make the move. All are empty where nothing that was tried does."""

    jump_height: float | None = None
    moves: Use = Use.NOTHING
    """Components with their defaults. AIR_JUMP is one more air jump."""
    looks_like: Use = Use.NOTHING
    looks_higher: float | None = None
    """Where none would: the moves that the trail suggests, and how high it jumps if that is over Jump Height."""
    is_within_reach: bool = False
    """The character can make the move as it is, and the survey has missed it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Surprise:
    """Those that leave and arrive at about the same places are one, and a real one from their middle stands for it."""

    start: Floats
    end: Floats
    """Both are on their floors."""
    source: int
    target: int
    """The nodes of those."""
    count: int
    trail: Trail
    manner: Manner
    link: Link
    """For Add as Link, in the level file's coordinates. Its ends are `start` and `end`."""
    way_round: float | None = None
    """For a shortcut, the metres of the graph's own way. None where the graph has no way."""
    is_old: bool = False
    """It was only seen before the level's file changed."""
    may_be_old: bool = False
    """No recording of it says which file was played."""
    is_survived_fall: bool = False
    """The graph has this way out of a trap, but today's rule lets nobody survive it. No link is called for."""
    gates: tuple[str, ...] = ()
    """The gates that such a way out leads through. It may be that nobody in the trap can open them."""
    explanation: Explanation | None = None
    """None until it has been looked for."""
