"""Where a player can go in a level: one directed graph, for a side view and for 3D alike.

A node is a patch of floor or of water about 2 m across, or one position of a ladder, a platform or a marker. Nothing
here knows what a fall costs: each move keeps its fall and its landing, so that a damage edit only prices them again.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.locks import Passings
from falldamage.levels.progress import Progress
from falldamage.simulation.player import Player, Use

NO_NODE = -1
NO_PART = -1
NO_LEG = -1


class MoveKind(StrEnum):
    WALK = "walk"
    DROP = "drop"
    JUMP = "jump"
    CLIMB = "climb"
    SWIM = "swim"
    RIDE = "ride"
    LAUNCH = "launch"
    TELEPORT = "teleport"
    LINK = "link"

    @property
    def code(self) -> int:
        return MOVE_KINDS.index(self)


MOVE_KINDS = tuple(MoveKind)
"""Arrays hold a kind of move as its index in here, its `code`."""


class NodeKind(IntEnum):
    FLOOR = 0
    WATER = 1
    LADDER = 2
    PLATFORM = 3
    TELEPORTER = 4
    PAD = 5
    GOAL = 6
    START = 7
    SPRING = 8
    REFILL = 9


class Nodes(NamedTuple):
    """One row a node. Points are metres, with the height last."""

    kind: NDArray[np.uint8]
    point: Floats
    """Where the feet are, near its middle."""
    box: Floats
    """The lowest and the highest corner of where the feet can be."""
    area: Floats
    """How much room the feet have: square metres, or metres in a side view."""
    water_depth: Floats
    part: Ints
    """An index into the level's parts, or NO_PART."""


class Joins(NamedTuple):
    """One row for two nodes that are free to pass between, both ways: by walking, swimming, climbing or riding."""

    one: Ints
    other: Ints


class Moves(NamedTuple):
    """One row for each one-way move from node `source` to node `target`."""

    kind: NDArray[np.uint8]
    source: Ints
    target: Ints
    start: Floats
    turn: Floats
    """Where the body is as it clears the edge. A body that steers back under its ledge turns round here."""
    end: Floats
    peak: Floats
    """The height that its last stretch rises to."""
    uses: NDArray[np.uint8]
    """Values of Use."""
    is_tight: Mask
    leg: Ints
    """Its last stretch, as a row of the graph's legs. A plain drop or jump has NO_LEG."""
    eased_by: NDArray[np.uint8]
    """The Use that ends its fall just above the landing, if any."""
    fall_height: Floats
    """From the top of the last rise to the landing."""
    surface: NDArray[np.uint8]
    """Values of LandsOn. A ladder, a pad or a teleporter catches the body unharmed, like No Fall Damage."""
    water_depth: Floats
    part: Ints
    """What is landed on."""
    length: Floats
    """From `start` to `end`, with the rise and the fall."""
    passing: Ints
    """The gates and the keys on its way, as a number in the graph's `passings`."""


class Legs(NamedTuple):
    """One row for a stretch of a flight that may have several, such as the dash after a jump."""

    before: Ints
    """The row of the stretch that it follows, or NO_LEG."""
    peak_before: Floats
    """The height that that one rose to."""
    use: NDArray[np.uint8]
    """The Use that begins it, if any."""
    start: Floats
    turn: Floats
    """Where it turns back, or else its start."""
    rise: Floats
    speed: Floats
    burst: Floats
    """These three are as in Stretches."""

    @classmethod
    def none(cls) -> Self:
        numbers, points = np.empty(0), np.empty((0, 3))
        return cls(np.empty(0, dtype=np.int32), numbers, np.empty(0, dtype=np.uint8), points, points, *[numbers] * 3)


class Climbs(NamedTuple):
    """One row for a move that the player would have with another Jump Height."""

    source: Ints
    target: Ints
    jump_height: Floats


class PointKind(StrEnum):
    """In the designer's words."""

    START = "start"
    CHECKPOINT = "checkpoint"
    GOAL = "goal"
    LINK_END = "link end"
    KEY = "key"
    PLACE = "place to visit"


class Settled(NamedTuple):
    """A point that the file or the designer gives, and the floor that it was put on."""

    kind: PointKind
    is_own: bool
    """The designer gave it, and not the level's file."""
    point: Floats
    floor: Floats | None
    in_solid: bool
    fall_height: float
    """Straight down from the point; NaN if bottomless. The rest is what that fall ends on, as in `Moves`."""
    surface: int
    water_depth: float
    part: int

    @property
    def moved_by(self) -> float:
        return math.inf if self.floor is None else math.dist(self.point, self.floor)


class Foothold(IntEnum):
    """What the level has where a body stood, from the best fit to the worst."""

    FLOOR = 0
    """Or water to swim in."""
    OTHER = 1
    """A steep face, a floor in a kill volume, or what catches a body, such as a ladder, a platform or a spring."""
    IN_SOLID = 2
    """Or under a ceiling that is too low for the body."""
    IN_AIR = 3


class Footholds(NamedTuple):
    """One row a point."""

    kind: NDArray[np.uint8]
    """Values of Foothold."""
    node: Ints
    """NO_NODE but on a FLOOR."""
    point: Floats
    """The nearest place on that node."""


class LowJump(NamedTuple):
    """A Jump Height that would open up a level which the character's own does not."""

    jump_height: float
    reaches_goal: bool
    ledges: int
    """How many it would reach."""


@dataclass(frozen=True, eq=False, kw_only=True)
class BareGraph:
    """All that it takes to tell where a player gets to."""

    nodes: Nodes
    joins: Joins
    moves: Moves
    """Only those from nodes that are `in_play`."""
    must_crouch: Mask
    """For each node, whether it is too low to stand in."""
    starts: Ints
    """The nodes at which play begins."""
    goals: Ints
    in_play: Mask
    """For each node, whether a start leads to it with every gate open, whatever the falls cost."""
    passings: Passings
    join_passing: Ints
    """For each join, as in `Moves`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(BareGraph):
    legs: Legs
    settled: tuple[Settled, ...]
    floorless_keys: int
    """The set of those that are had from no floor, ladder, platform or water."""
    unlocked: Mask
    """Like `in_play`, but only through the gates whose keys are reached."""
    reached: Mask
    """Like `in_play`, from checkpoints and other spawns too."""
    straighten: Callable[[Floats], Floats]
    """Pulls a walk through some points taut, as far as the floor allows."""
    has_room: Callable[[Floats, int], Mask]
    """Whether the feet can be at each point, while only a set of gates is open."""
    footholds: Callable[[Floats], Footholds]
    """What a real body stood on at each point, give or take its shape."""
    crouched_footholds: Callable[[Floats], Footholds]
    """The same for a body of half the height, with nodes of its own. The first call builds the level again."""
    floor_heights: Callable[[Floats], Floats]
    """The height of the solid straight under each point, or minus infinity."""
    climbs_back: Callable[[Moves, float | None], Climbs]
    """Sweeps for the jumps that would lead back along some moves: those of one height, or else the least for each."""
    with_move: Callable[[Use, Ints, Ints, Progress], BareGraph]
    """The graph for a player who has one more component, explored from some nodes toward others. Those are its starts
    and its goals, in the same order. With no component, it is the player's own from nodes that are not in play.
    """
    flown_toward: Callable[[Player, Floats, Floats, Progress], Ints]
    """The nodes that some player gets to in one flight, from a point on a floor toward another."""
