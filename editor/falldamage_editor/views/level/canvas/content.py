"""All that a picture of the level is given to draw. Points are in metres."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from falldamage.levels.drawing.uncovered import Uncovered
from falldamage.levels.level import Floats
from falldamage.levels.ways.shown_fall import ShownFall
from falldamage_editor.state.level.priced import WHOLE, HeightBand, PricedLevel
from falldamage_editor.state.level.targets import MarkerTarget, Target

if TYPE_CHECKING:
    from falldamage_editor.state.level.play.priced import PlaceRanking, PricedPlay
    from falldamage_editor.views.level.canvas.gate_map import ShownGates


class Stroke(NamedTuple):
    """A line through points, such as a way or an arc. Its width is in pixels."""

    points: Floats
    color: str
    width: float
    dashed: bool = False
    aside: float = 0
    """Pixels by which it keeps to the right. See `lanes.py`."""


class FloorTint(NamedTuple):
    """Tinted pieces of floor, each given by its lowest and its highest corner."""

    boxes: Floats
    color: str


class Tag(NamedTuple):
    """A few words beside a point. A click on them selects `target`.

    For something long, `point` may be several, of which the lowest in the picture is used.
    """

    point: Floats
    text: str
    color: str
    target: Target | None = None
    chosen: bool = False
    dotted: bool = False
    """Each of its several points has a dot."""


class Flag(NamedTuple):
    """A start, a goal, one end of a link, or the handle of a region. It can be dragged."""

    point: Floats
    color: str
    target: MarkerTarget
    chosen: bool = False


@dataclass(frozen=True, eq=False)
class Annotations:
    """What is drawn besides the level and its ledges."""

    strokes: list[Stroke] = field(default_factory=list)
    tints: list[FloorTint] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    """The most important first: one that finds no room is left out."""
    regions: list[tuple[Target, Floats]] = field(default_factory=list)
    """Each with its box, for pointing at. The strokes draw it."""
    fall: ShownFall | None = None
    """The figure stands where it begins."""
    gates: ShownGates | None = None

    @cached_property
    def _values(self) -> list[list[object]]:
        items = (*self.strokes, *self.tints, *self.flags, *self.tags, self.fall or (), self.gates or ())
        return [[each.tobytes() if isinstance(each, np.ndarray) else each for each in item] for item in items]

    def __eq__(self, other: object) -> bool:
        """A new assessment mostly has the same ways and findings as the last, and then nothing is drawn again."""
        return isinstance(other, Annotations) and self._values == other._values


class PlayContent(NamedTuple):
    """The places that players really fell from."""

    priced: PricedPlay
    ranking: PlaceRanking
    trails: bool = False
    place: int | None = None
    """The selected one."""
    is_hurried: bool = False
    """The rings are judged from a few of their falls."""


class LevelContent(NamedTuple):
    priced: PricedLevel
    annotations: Annotations
    ledge: int | None = None
    """The selected ledge, like `part`."""
    part: int | None = None
    band: HeightBand = WHOLE
    uncovered: Uncovered = Uncovered.NONE
    opened: tuple[tuple[int, float], ...] = ()
    """The gates that Play has opened so far, as in WalkMoment."""
    played: PlayContent | None = None

    @property
    def roofs_off(self) -> bool:
        return self.uncovered is not Uncovered.NONE

    @property
    def looks(self) -> tuple[object, ...]:
        """Equal for two contents that give the same picture. Most moments of a drag change no ledge's outcome.

        It leaves out `played`, which is drawn over the picture.
        """
        priced = self.priced
        ledges = (priced.prices.outcome.tobytes(), priced.listed.tobytes(), priced.changed.tobytes())
        return (priced.survey, priced.units, priced.body_height, priced.drawn_falls, *ledges, *self[1:-1])
