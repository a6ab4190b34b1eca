"""What a level file says besides its geometry. Points and lengths are in the file's own coordinates and units."""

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


class Facing(NamedTuple):
    """One object or tile that is turned or flipped, so that its own up is not the level's."""

    part: str
    """The key of its part."""
    box: Box
    up: Position
    """A direction of any length."""


class SceneCharacter(NamedTuple):
    """The player as an engine scene has it. None is what the scene does not say."""

    height: float | None = None
    radius: float | None = None
    step_height: float | None = None
    slope_limit: float | None = None
    """Degrees."""
    gravity: float | None = None
