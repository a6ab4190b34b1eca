"""A level as its file has it, and the frame that turns the file's coordinates into metres."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.model.levels import LevelSettings, Role, Up

Floats = NDArray[np.float64]


class Part(NamedTuple):
    """One row of the roles table. `key` is unique in its level, and is the key in `LevelSettings.roles`."""

    key: str
    role: Role
    count: int  # type: ignore[assignment]
    kind: str = ""
    """What the key names, in the designer's word: layer, value, class, texture, node."""


class Frame(NamedTuple):
    """Turns file coordinates into the metres of a survey, whose last axis is always the height.

    A side view becomes (right, up) and has no `up` of its own, since its y points down. 3D becomes (east, north, up).
    """

    units_per_metre: float
    up: Up | None

    @property
    def _axes(self) -> tuple[list[int], list[float]]:
        if self.up is None:
            return [0, 1], [1, -1]
        return ([0, 2, 1], [1, -1, 1]) if self.up is Up.Y else ([0, 1, 2], [1, 1, 1])

    def to_metres(self, points: ArrayLike) -> Floats:
        order, signs = self._axes
        return np.asarray(points, dtype=np.float64)[..., order] * signs / self.units_per_metre

    def to_own_axes(self, points: ArrayLike) -> Floats:
        """Still in metres, but along the file's axes."""
        order, signs = self._axes
        return (np.asarray(points, dtype=np.float64) * signs)[..., order] + 0.0  # adding 0 turns -0 into 0

    def to_file(self, points: ArrayLike) -> Floats:
        return self.to_own_axes(points) * self.units_per_metre


@dataclass(frozen=True, eq=False, kw_only=True)
class Level:
    """What every level has. A reader returns a subclass that adds the geometry, each piece tagged with a part."""

    path: Path
    parts: tuple[Part, ...]
    units_per_metre: float
    up: Up | None = None
    """None for a side view."""
    starts: tuple[tuple[float, ...], ...] = ()
    """In file coordinates."""
    tile_size: float | None = None
    """The height of a tile in pixels, for a side view."""
    files: tuple[Path, ...] = ()
    """Every file that was read, to watch for changes."""
    notes: tuple[str, ...] = ()

    @property
    def is_3d(self) -> bool:
        return self.up is not None

    def frame(self, settings: LevelSettings) -> Frame:
        return Frame(settings.units_per_metre or self.units_per_metre, self.up and (settings.up or self.up))

    def roles(self, settings: LevelSettings) -> list[Role]:
        """The role of each part: the designer's, or else the guess."""
        return [settings.roles.get(part.key, part.role) for part in self.parts]

    def start_points(self, settings: LevelSettings) -> Floats:
        """The designer's start points, or else the file's, in metres."""
        size = 3 if self.is_3d else 2
        points = [point for point in settings.starts if len(point) == size] or self.starts
        return self.frame(settings).to_metres(np.reshape(points, (-1, size)))
