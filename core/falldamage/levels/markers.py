"""What a level file says besides its geometry. Points and lengths are in the file's own coordinates and units."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

Position = tuple[float, ...]
"""Three numbers, or two in a side view."""
Box = tuple[Position, Position]
"""The lowest and the highest corner."""


class Goal(NamedTuple):
    """Where play ends. The player must touch the box; a mere marker has both corners at one point."""

    box: Box
    name: str = ""


class Travel(NamedTuple):
    """One lift or moving platform. It counts while its part has the role `moving`."""

    part: str
    """The key of its part. Several platforms may share one."""
    box: Box
    """The platform where the file has it. The player stands on its top."""
    offsets: tuple[Position, ...]
    """The corners of its path, in order, as offsets from where the file has it. It goes there and back."""


class Teleport(NamedTuple):
    box: Box
    target: Position
    """Where the feet arrive."""
    name: str = ""


class Launch(NamedTuple):
    """A jump pad. It has a `peak` or a `velocity`."""

    box: Box
    peak: Position | None = None
    """The top of the arc that it throws the feet along, whatever the gravity, as in Quake 3."""
    velocity: Position | None = None
    """In the file's units a second, as in Quake."""
    name: str = ""


class Key(NamedTuple):
    """A key, a button or a trigger. The player must touch the box; a mere marker has both corners at one point."""

    box: Box
    name: str


class Lock(NamedTuple):
    """It opens once the player has been at `needs` of its `openers`. An inner lock counts as one when it opens."""

    openers: "tuple[Key | Lock, ...]"
    needs: int

    @classmethod
    def all_of(cls, openers: "Iterable[Key | Lock]") -> "Lock":
        each_once = tuple(dict.fromkeys(openers))
        return cls(each_once, len(each_once))

    @classmethod
    def any_of(cls, openers: "Iterable[Key | Lock]") -> "Lock":
        return cls(tuple(dict.fromkeys(openers)), 1)

    def every_key(self) -> Iterator[Key]:
        for opener in self.openers:
            yield from opener.every_key() if isinstance(opener, Lock) else [opener]


class Gate(NamedTuple):
    """A part that is solid until its lock opens, and gone from then on.

    A part with the role `moving` waits at the first corner of its path instead, and then goes there and back.
    """

    part: str
    """The key of its part. All of that part is the gate."""
    lock: Lock
    reason: str
    """Why it is a gate, as a clause such as: it is the target of a button."""
    is_guessed: bool = False
    """Only names say what opens it."""
    is_own: bool = False
    """The designer made it, or changed it."""
    is_way_out: bool = False
    """It is an exit that the player walks past, as in front of a door. While shut, it only locks the goals in it."""


class OpenDoor(NamedTuple):
    """A door, a lift or a bridge that waits for something which is not known, and so counts as open or as moving."""

    part: str
    box: Box
    reason: str
    """As a clause such as: only a shot opens it."""


class AttachedScript(NamedTuple):
    """A script on the player, on a node below it, or on a resource of theirs. It is not read with the level."""

    owner: str
    """The name of that node or resource."""
    source: Path | str | None
    """Its file, or its text if the scene holds that. None if its file is not in the project."""
    saved: Mapping[str, float]
    """What the Inspector shows for it, with every override. A vector is `name.x` and `name.y`, and a switch 0 or 1."""
    saved_in: tuple[Path, ...]
    """The files that those values may be written in. An override comes before what it overrides."""
    is_on_body: bool
    """False for a node below the player, where a plain name such as `speed` is likely about something else."""


class SceneCharacter(NamedTuple):
    """The player as an engine scene has it. None is what the scene does not say."""

    height: float | None = None
    radius: float | None = None
    step_height: float | None = None
    slope_limit: float | None = None
    """Degrees."""
    gravity: float | None = None
    """The project's. Whether the player falls by it is up to its scripts."""
    gravity_scale: float = 0
    """How much of that the engine itself applies. It applies none to a body that only scripts move."""
    mass: float = 1
    steps_per_second: float = 60
    """Of the physics."""
    name: str = ""
    scripts: tuple[AttachedScript, ...] = ()
    folder: Path | None = None
    """Where the project's other scripts are, such as one that the player's extends."""
