"""What a survey finds. Everything is in metres, and the last axis of a point is its height: see `Frame`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.arrays import Ints
from falldamage.levels.graph import NO_PART, Graph, LowJump
from falldamage.levels.level import Floats, Frame, Level
from falldamage.levels.locks import NO_LOCKS, Locks
from falldamage.levels.memo import Memo
from falldamage.levels.placing import Spring
from falldamage.model.drops import Surface
from falldamage.model.levels import LeavesBy, Role
from falldamage.simulation.flight import Flight
from falldamage.simulation.player import Player

ROLES = tuple(Role)
"""Arrays hold a role as its index in here."""
LEAVES_BY = tuple(LeavesBy)
"""Likewise, from the most careful way off a ledge to the boldest."""
_FEW_LEDGES = 1 / 8


class NothingSolidError(InputError):
    """No part of the level can be stood on. The cure is in the roles table."""

    def __init__(self, level: Level) -> None:
        super().__init__(f"{level.path}: Nothing in this level is recognised as solid. Mark its ground under Roles.")


class LandsOn(IntEnum):
    """What a fall ends on. A bottomless one counts as GROUND."""

    GROUND = 0
    WATER = 1
    NO_FALL_DAMAGE = 2
    KILL = 3

    @property
    def surface(self) -> Surface | None:
        """None for a kill volume, which no rule prices."""
        return (Surface.GROUND, Surface.WATER, Surface.NO_FALL_DAMAGE, None)[self]

    @property
    def key(self) -> str:
        """As JSON and CSV spell it."""
        return self.surface.value if self.surface else "kill"


class Falls(NamedTuple):
    """One row for a way of falling from a ledge. The last six columns are as in Ledges."""

    ledge: Ints
    move: Ints
    """An index into LEAVES_BY."""
    speed: Floats
    start: Floats
    peak: Floats
    first_touch: Floats
    """Where the body comes down, before any slide."""
    landing: Floats
    fall_height: Floats
    surface: NDArray[np.uint8]
    water_depth: Floats
    landing_part: Ints
    caught: NDArray[np.bool_]

    def leaves_by(self, row: int) -> LeavesBy:
        return LEAVES_BY[int(self.move[row])]


@dataclass(frozen=True, eq=False)
class Ledges:
    """One row a run of ledge, with its listed fall: the one that the level's Leaves by asks for.

    Points have three columns, or two in a side view, where `start` is the edge itself.
    """

    start: Floats
    end: Floats
    outward: Floats
    """A level unit vector, the way the body leaves."""
    length: Floats
    fall_height: Floats
    """From the peak to the landing; NaN if bottomless."""
    landing: Floats
    """Where the feet land; if bottomless, where they leave the level's bounds."""
    surface: NDArray[np.uint8]
    """Values of LandsOn."""
    water_depth: Floats
    """0 out of water."""
    reachable: NDArray[np.bool_]
    """Whatever the falls on the way cost. All true when the level has no start point."""
    node: Ints
    """The floor that it is the edge of, in the survey's graph."""
    part: Ints
    """What is stood on, as an index into the level's parts."""
    landing_node: Ints
    """Where the fall ends, or NO_NODE."""
    landing_part: Ints
    """What is landed on, or NO_PART."""
    caught: NDArray[np.bool_]
    """A teleporter, a pad or a goal takes the body before it lands."""

    def __len__(self) -> int:
        return len(self.length)

    def take(self, rows: NDArray[Any]) -> Self:
        """Some of the rows, by a mask or by indices."""
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    def middle(self, ledge: int) -> Floats:
        """The point that stands for a ledge. In a side view that is the edge itself."""
        point: Floats = (self.start[ledge] + self.end[ledge]) / 2 if self.start.shape[1] == 3 else self.start[ledge]
        return point

    def nearest_points(self, point: Floats) -> Floats:
        """One on each ledge. In a side view that is the edge itself."""
        return self._nearest_points(point) if self.start.shape[1] == 3 else self.start

    def _nearest_points(self, point: Floats) -> Floats:
        along = self.end - self.start
        share = np.clip(((point - self.start) * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-12), 0, 1)
        points: Floats = self.start + along * share[:, None]
        return points

    def nearest(self, point: Floats, within: float) -> int | None:
        """The ledge nearest to a point, if any is within that many metres."""
        distance = np.linalg.norm(self._nearest_points(point) - point, axis=1)
        return int(distance.argmin()) if len(self) and distance.min() <= within else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey:
    level: Level
    frame: Frame
    ledges: Ledges
    falls: Falls
    """Each ledge's listed fall, in the ledge's own row, and then the others that some rule would make its worst."""
    every_fall: Callable[[int], Falls]
    """One ledge's rows of `falls`, and then more, so that there is one by every move. Those are swept when asked."""
    arc_of: Callable[[Falls, int], Floats]
    """The way of the feet in one row's fall, from its ledge to its landing."""
    graph: Graph
    player: Player
    radius: float
    leaves_by_jump: bool
    """The ledges' falls begin with a jump."""
    low_jump: LowJump | None
    goal_jumps: dict[int, float]
    """Where only some goals are reached: the Jump Height that would reach another, by its node."""
    roles: tuple[Role, ...]
    """One for each of the level's parts."""
    modifiers: tuple[str, ...]
    """The landing modifier of each part; empty for none."""
    bounds: Floats
    """Two points: the lowest and the highest corner of the level, with its water."""
    solid_bounds: Floats
    """The same of what is solid and stands still."""
    springs: tuple[Spring, ...] = ()
    """Their points are (east, north, up), in a side view too."""
    locks: Locks = NO_LOCKS
    """The gates that are shut as play begins, their keys, and the places that must be visited."""
    notes: tuple[str, ...] = ()
    """Sentences on what was guessed or left out. The verdict stands in spite of them."""
    doubts: tuple[str, ...] = ()
    """Sentences on why this survey cannot tell whether there is a way, each with what it needs to tell."""

    @cached_property
    def memo(self) -> Memo:
        """What has been worked out from it, and need not be again after a damage edit."""
        return Memo()

    @property
    def flight(self) -> Flight:
        return self.player.flight

    @property
    def starts(self) -> Floats:
        """The floor under each start point."""
        return self.graph.nodes.point[self.graph.starts]

    @property
    def goals(self) -> Floats:
        """The floor under each goal, or the goal itself where it hangs in the air."""
        return self.graph.nodes.point[self.graph.goals]

    @property
    def reaches_few_ledges(self) -> bool:
        """Roofs and outer faces are most of a closed level's ledges, so only a very small share is suspicious."""
        return bool(self.ledges.reachable.sum() < _FEW_LEDGES * len(self.ledges))

    def arc(self, ledge: int) -> Floats:
        """Of the ledge's listed fall."""
        return self.arc_of(self.falls, ledge)

    def modifier_of(self, part: int) -> str:
        return "" if part == NO_PART else self.modifiers[part]

    def name_at(self, point: Floats, part: int) -> str:
        """What the designer calls a place: its room where rooms have names, or else its part."""
        return self.room_at(point) or ("" if part == NO_PART else self.level.parts[part].key)

    def room_at(self, point: Floats) -> str:
        """Empty where the level has no named rooms."""
        return ""


class Plan(NamedTuple):
    """A 3D level from above. Element [row, column] is the square that starts at `origin + cell * (column, row)`."""

    height: NDArray[np.float32]
    """Of the top surface; NaN where there is none."""
    role: NDArray[np.uint8]
    origin: tuple[float, float]
    cell: float


class CrossSection(NamedTuple):
    """A cut through a ledge, seen from the side: x is the distance outward from the ledge, y is the height."""

    boxes: Floats
    """Rows of left, right, bottom, top. A sheet with no thickness has its bottom at its top."""
    role: NDArray[np.uint8]
    arc: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class SpaceSurvey(Survey, ABC):
    """The survey of a 3D level, which can also draw it."""

    cell: float

    @abstractmethod
    def plan(self, max_height: float | None = None, lift_roofs: bool = True) -> Plan:
        """The highest surface at or below `max_height`. A wall that is cut shows at `max_height` itself.

        `lift_roofs` leaves out whatever is unreached and covers a reached floor.
        """

    @abstractmethod
    def section(self, ledge: int) -> CrossSection: ...

    @abstractmethod
    def floor_at(self, east: float, north: float, max_height: float | None = None) -> Floats | None:
        """The highest place to stand there, at or below `max_height`: where a click puts a start point."""
