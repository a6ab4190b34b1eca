"""The starts, goals, movers, teleporters and pads that a reader has found so far."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldamage.errors import quote
from falldamage.levels.level import Floats
from falldamage.levels.markers import Box, Goal, Launch, Position, Teleport, Travel
from falldamage.levels.mesh_level import FARTHEST

MOST_MARKERS = 1000
"""Of each kind. The rest are unread."""
_MOST_NAMED = 5
_PLURALS = {"other_spawns": "checkpoints", "travels": "movers", "teleports": "teleporters", "launches": "jump pads"}


def position(point: ArrayLike) -> Position:
    return tuple(np.asarray(point, dtype=np.float64).tolist())


def box_around(points: ArrayLike) -> Box:
    """`points` is one point, or any array whose last axis holds the coordinates."""
    rows = np.asarray(points, dtype=np.float64)
    rows = rows.reshape(-1, rows.shape[-1])
    return position(rows.min(axis=0)), position(rows.max(axis=0))


def standing_box(triangles: Floats, up: int) -> Box:
    """The box of a platform, from its bottom to the floor that one stands on: not to its railing or its roof.

    That floor is the lowest height that has over half as much open, level area as the best one. `up` is an axis.
    """
    low, high = map(np.array, box_around(triangles))
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_level = np.abs(normals[:, up]) > 0.99 * np.linalg.norm(normals, axis=1)
    heights, height = np.unique(triangles[is_level, :, up].mean(axis=1).round(4), return_inverse=True)
    # A face that points down cancels the one that it rests on.
    areas = np.bincount(height, normals[is_level, up], len(heights))
    if areas.max(initial=0) > np.prod(np.delete(high - low, up)) / 4:
        bottom = low[up]
        low, high = map(np.array, box_around(triangles[is_level][height == np.argmax(areas > areas.max() / 2)]))
        low[up] = bottom
    return position(low), position(high)


def some_names(names: Iterable[str]) -> str:
    """For a note: the first few names, and how many more there are."""
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - _MOST_NAMED} more" if len(unique) > _MOST_NAMED else ""
    return ", ".join(map(quote, unique[:_MOST_NAMED])) + more


class MarkerList:
    """Everything is in the file's own coordinates. A marker that is not a number, or absurdly far away, is dropped."""

    def __init__(self) -> None:
        self.starts: list[Position] = []
        self.other_spawns: list[Position] = []
        self.goals: list[Goal] = []
        self.travels: list[Travel] = []
        self.teleports: list[Teleport] = []
        self.launches: list[Launch] = []
        self._parts: set[str] = set()

    @contextmanager
    def of_part(self, key: str | None) -> Iterator[None]:
        """Any marker that is added inside this block comes from the part with this key."""
        before = self._count()
        yield
        if key and self._count() > before:
            self._parts.add(key)

    def _count(self) -> int:
        spawns = len(self.starts) + len(self.other_spawns)
        return spawns + len(self.goals) + len(self.travels) + len(self.teleports) + len(self.launches)

    def add_start(self, point: ArrayLike, later: bool = False) -> None:
        """`later` is for a checkpoint, or a co-op or deathmatch spawn."""
        (self.other_spawns if later else self.starts).append(position(point))

    def add_goal(self, points: ArrayLike, name: str) -> None:
        self.goals.append(Goal(box_around(points), name))

    def add_travel(self, part: str, points: ArrayLike, offsets: ArrayLike = ()) -> None:
        """Without `offsets` the path is unknown, and the platform is boarded only where the file has it."""
        box = box_around(points)
        path = np.asarray(offsets, dtype=np.float64)
        corners = tuple(map(position, path[:MOST_MARKERS])) if path.size else ((0.0,) * len(box[0]),)
        self.travels.append(Travel(part, box, corners))

    def fields(self, axes: int, unread: Iterable[str]) -> dict[str, Any]:
        """The arguments of `Level`, for a level with two or three axes. Without a true start, every spawn is one.

        `unread` is what the reader could not read. Markers past the limit are added to it.
        """
        found: dict[str, Any] = {
            "starts": self.starts or self.other_spawns,
            "other_spawns": self.other_spawns if self.starts else [],
            "goals": self.goals,
            "travels": self.travels,
            "teleports": self.teleports,
            "launches": self.launches,
        }
        usable = {
            key: tuple(marker for marker in dict.fromkeys(markers) if _is_usable(marker, axes))
            for key, markers in found.items()
        }
        too_many = [
            f"Only the first {MOST_MARKERS:,} {_PLURALS.get(key, key)} are read."
            for key, markers in usable.items()
            if len(markers) > MOST_MARKERS
        ]
        kept = {key: markers[:MOST_MARKERS] for key, markers in usable.items()}
        return kept | {"marker_parts": frozenset(self._parts), "unread": (*unread, *too_many)}


def _is_usable(marker: object, axes: int) -> bool:
    """Whether each point in a marker has the level's number of axes, and lies within reason."""
    if not isinstance(marker, tuple):
        return True
    if marker and isinstance(marker[0], int | float):
        return len(marker) == axes and all(abs(number) <= FARTHEST for number in marker)
    return all(_is_usable(each, axes) for each in marker)
