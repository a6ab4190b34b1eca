"""What a survey finds. Everything is in metres, and the last axis of a point is its height: see `Frame`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.level import Floats, Frame, Level
from falldamage.model.levels import Role

ROLES = tuple(Role)
"""Arrays hold a role as its index in here."""


class NothingSolidError(InputError):
    """No part of the level can be stood on. The cure is in the roles table."""

    def __init__(self, level: Level) -> None:
        super().__init__(f"{level.path}: Nothing in this level is recognised as solid. Mark its ground under Roles.")


class Onto(IntEnum):
    """What a fall ends on. A bottomless one counts as GROUND."""

    GROUND = 0
    WATER = 1
    NO_FALL_DAMAGE = 2
    KILL = 3

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True, eq=False)
class Ledges:
    """One row a run of ledge. Points have three columns, or two in a side view, where `start` is the edge itself."""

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
    """Values of Onto."""
    water_depth: Floats
    """0 out of water."""
    reachable: NDArray[np.bool_]
    """All true when the level has no start point."""

    def __len__(self) -> int:
        return len(self.length)

    def take(self, rows: NDArray[Any]) -> Self:
        """Some of the rows, by a mask or by indices."""
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey(ABC):
    level: Level
    frame: Frame
    ledges: Ledges
    starts: Floats
    bounds: Floats
    """Two points: the lowest and the highest corner of the level."""
    notes: tuple[str, ...] = ()

    @abstractmethod
    def arc(self, ledge: int) -> Floats:
        """The way of the feet, from the ledge to the landing."""


class Plan(NamedTuple):
    """A 3D level from above. Element [row, column] is the square that starts at `origin + cell * (column, row)`."""

    height: NDArray[np.float32]
    """Of the top surface; NaN where there is none."""
    role: NDArray[np.uint8]
    origin: tuple[float, float]
    cell: float


class Section(NamedTuple):
    """A cut through a ledge, seen from the side: x is the distance outward from the ledge, y is the height."""

    boxes: Floats
    """Rows of left, right, bottom, top. A sheet with no thickness has its bottom at its top."""
    role: NDArray[np.uint8]
    arc: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class SpaceSurvey(Survey):
    """The survey of a 3D level, which can also draw it."""

    cell: float

    @abstractmethod
    def plan(self, max_height: float | None = None, lift_roofs: bool = True) -> Plan:
        """The highest surface at or below `max_height`. A wall that is cut shows at `max_height` itself.

        `lift_roofs` leaves out whatever is unreached and covers a reached floor.
        """

    @abstractmethod
    def section(self, ledge: int) -> Section: ...

    @abstractmethod
    def floor_at(self, east: float, north: float, max_height: float | None = None) -> Floats | None:
        """The highest place to stand there, at or below `max_height`: where a click puts a start point."""
