"""A level as its file has it, and the frame that turns the file's coordinates into metres."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.levels.markers import Gate, Goal, Key, Launch, OpenDoor, Position, SceneCharacter, Teleport, Travel
from falldamage.model.levels import LevelSettings, Role, Up
from falldamage.model.units import short

Floats = NDArray[np.float64]
Choice = TypeVar("Choice")
STOOD_ON = (Role.SOLID, Role.ONE_WAY, Role.NO_FALL_DAMAGE)
"""The roles that carry the body and stand still."""
COVERED = (Role.SOLID, Role.ONE_WAY)
"""The roles of the floors that a region can give its surface to."""
REGION = "region"
"""The kind of a part that the designer has drawn."""


class Part(NamedTuple):
    """One row of the roles table. `key` is unique in its level, and is the key in `LevelSettings.roles`."""

    key: str
    role: Role
    count: int  # type: ignore[assignment]
    kind: str = ""
    """What the key names, in the designer's word: layer, value, class, texture, node."""
    assumed: bool = False
    """Nothing in the file said what it is, so its role is only the fallback: solid, or left out."""
    former_keys: tuple[str, ...] = ()
    """The keys that earlier versions counted it under, if it has since been split off. A role saved for one holds."""
    reason: str = ""
    """Why it has that role, as a clause such as: its group is "lava". The file's words are set off by `quote`."""
    copy_of: str = ""
    """The key of the row that all copies of one prefab or scene share."""
    copies: int = 0
    """How many of those copies count under this key."""
    only_refills: bool = False
    """As a bounce it is guessed to throw nobody, and only to give moves back."""

    @property
    def keys(self) -> list[str]:
        """What a choice for it may be saved under. The first wins."""
        return [key for key in (self.key, *self.former_keys, self.copy_of) if key]

    def saved_in(self, choices: Mapping[str, Choice]) -> Choice | None:
        return next((choices[key] for key in self.keys if key in choices), None)


class Facing(NamedTuple):
    """Objects or tiles of one part that are turned or flipped, so that their own up is not the level's."""

    part: str
    """The key of its part."""
    boxes: Floats
    """In the file's coordinates."""
    ups: Floats
    """A direction for each box."""


class Covering(NamedTuple):
    """A region that gives its surface to the floors in it."""

    part: int
    box: Floats
    """Its lowest and its highest corner, in the metres of a survey."""


class Frame(NamedTuple):
    """Turns file coordinates into the metres of a survey, whose last axis is always the height.

    A side view becomes (right, up) and has no `up` of its own. 3D becomes (east, north, up).
    """

    units_per_metre: float
    up: Up | None
    mirrored: bool = False
    """As in Unity: 3D axes are left-handed, and a side view's y points up instead of down."""

    @property
    def _axes(self) -> tuple[list[int], list[float]]:
        flip = -1 if self.mirrored else 1
        if self.up is None:
            return [0, 1], [1, -flip]
        return ([0, 2, 1], [1, -flip, 1]) if self.up is Up.Y else ([0, 1, 2], [1, flip, 1])

    def to_metres(self, points: ArrayLike) -> Floats:
        order, signs = self._axes
        return np.asarray(points, dtype=np.float64)[..., order] * signs / self.units_per_metre

    def to_own_axes(self, points: ArrayLike) -> Floats:
        """Still in metres, but along the file's axes."""
        order, signs = self._axes
        return (np.asarray(points, dtype=np.float64) * signs)[..., order] + 0.0  # adding 0 turns -0 into 0

    def to_file(self, points: ArrayLike) -> Floats:
        return self.to_own_axes(points) * self.units_per_metre

    def position(self, point: ArrayLike) -> Position:
        """One point in the file's coordinates, as a preset keeps it."""
        return tuple((self.to_file(point).round(3) + 0.0).tolist())

    def place_in_words(self, point: ArrayLike) -> str:
        """A point as the level's own editor shows it, and no finer than is of use there."""
        decimals = 0 if self.units_per_metre >= 8 else 1
        return f"({', '.join(short(round(value, decimals)) for value in self.position(point))})"


@dataclass(frozen=True, eq=False, kw_only=True)
class Level:
    """What every level has. A reader returns a subclass that adds the geometry, each piece tagged with a part."""

    path: Path
    parts: tuple[Part, ...]
    units_per_metre: float
    up: Up | None = None
    """None for a side view."""
    mirrored: bool = False
    """See `Frame`."""
    starts: tuple[Position, ...] = ()
    """Where play begins."""
    other_spawns: tuple[Position, ...] = ()
    """Co-op, deathmatch and checkpoint spawns, in a level that also has a true start."""
    goals: tuple[Goal, ...] = ()
    travels: tuple[Travel, ...] = ()
    teleports: tuple[Teleport, ...] = ()
    launches: tuple[Launch, ...] = ()
    gates: tuple[Gate, ...] = ()
    keys: tuple[Key, ...] = ()
    """Every key, button and trigger that the file names, whether or not it is known what it opens."""
    open_doors: tuple[OpenDoor, ...] = ()
    facings: tuple[Facing, ...] = ()
    senders: tuple[str, ...] = ()
    """The names of the teleporters for which only a script knows where the player is sent."""
    marker_parts: frozenset[str] = frozenset()
    """The keys of the parts that some of those markers come from."""
    character: SceneCharacter | None = None
    tile_size: float | None = None
    """The height of a tile in pixels, for a side view."""
    files: tuple[Path, ...] = ()
    """Every file that was read, to watch for changes."""
    notes: tuple[str, ...] = ()
    """Sentences on what was guessed or left out. The verdict stands in spite of them."""
    unread: tuple[str, ...] = ()
    """Sentences on what the level uses but could not be read, each with its cause. No verdict stands without it."""
    as_read: "Level | None" = None
    """Where the designer's regions have been added: the level without them."""
    coverings: tuple[Covering, ...] = ()

    @property
    def is_3d(self) -> bool:
        return self.up is not None

    @property
    def axes(self) -> int:
        """How many numbers a point has."""
        return 3 if self.is_3d else 2

    def frame(self, settings: LevelSettings) -> Frame:
        up = self.up and (settings.up or self.up)
        return Frame(settings.units_per_metre or self.units_per_metre, up, self.mirrored)

    def roles(self, settings: LevelSettings) -> list[Role]:
        """The role of each part: the designer's, or else the guess."""
        return [part.saved_in(settings.roles) or part.role for part in self.parts]

    def start_points(self, settings: LevelSettings) -> Floats:
        """The designer's start points, or else the file's, in metres."""
        points = [point for point in settings.starts if len(point) == self.axes] or self.starts
        return self.frame(settings).to_metres(np.reshape(points, (-1, self.axes)))

    def goals_for(self, settings: LevelSettings) -> tuple[Goal, ...]:
        """Those of the file's goals that count from the designer's start points."""
        return self.goals
