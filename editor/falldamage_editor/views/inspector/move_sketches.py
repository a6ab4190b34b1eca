"""What each move's card draws: a gap, a wall or a tunnel, with that move and without it."""

import math
from collections.abc import Callable
from typing import NamedTuple

from falldamage import CharacterMotor, Preset
from falldamage.analysis.reach import highest_shaft, highest_wall, lowest_tunnel, size_text, widest_gap
from falldamage.model.units import Units, round_step
from falldamage.simulation.player import Player, Use
from falldamage_editor.widgets.figure import KNEELING
from falldamage_editor.widgets.sketch import Body, Case, Point, Sketch

_FAR = math.inf
_OUTLINE_STEPS = 24
_KNEELING_HEIGHT = KNEELING.head[1] + 0.11
"""In body heights, to the top of the head."""


class _Subject(NamedTuple):
    having: Player
    lacking: Player
    body: CharacterMotor
    units: Units
    title: str

    def captions(self, what: str, having: float, lacking: float, after: str = "") -> tuple[str, str]:
        units = self.units
        return f"{what}: {size_text(having, units)}{after}", f"Without {self.title}: {size_text(lacking, units)}"


def move_sketch(character: Preset, key: str) -> Sketch:
    """The other moves are left out, or one endless climb would hide what all the rest do."""
    player, use = Player.of(character), Use[key.upper()]
    having, lacking = player.only(use | Use.AIR_JUMP), player.only(Use.AIR_JUMP)
    return _SKETCHES[key](_Subject(having, lacking, character.character_motor, character.units, *use.labels))


def _gap(subject: _Subject, drop: float = 0.0) -> Sketch:
    """The near edge is at the origin, and the far one `drop` lower."""
    body, players = subject.body, (subject.having, subject.lacking)
    wide, narrow = (widest_gap(each, body, -drop) for each in players)
    captions = subject.captions("Widest gap", wide, narrow, f", {subject.units.length(drop)} down" if drop else "")
    top = max(body.height, subject.having.highest_in_air)
    line = max((top + drop) / 7, wide / 26)  # the room for one measure, whichever way the picture is longer
    having, lacking = (
        Case(caption, ((0, -drop - row * line), (gap, -drop - row * line)), _outline(player, body, drop))
        for row, caption, gap, player in zip((1, 2), captions, (wide, narrow), players, strict=True)
    )
    view = ((-body.height, -drop - 2 * line), (max(wide, narrow) + body.height / 2, top))
    solids = [((-_FAR, -_FAR), (0, 0)), ((wide, -_FAR), (_FAR, -drop))]
    return Sketch(view, solids, [Body((-body.radius, 0), body.height)], having, lacking)


def _outline(player: Player, body: CharacterMotor, drop: float) -> list[Point]:
    """At each height, the furthest edge that the player lands on."""
    top = player.highest_in_air
    # The range changes fastest near the top, so the steps are smallest there.
    rises = (top - (top + drop) * (step / _OUTLINE_STEPS) ** 2 for step in range(_OUTLINE_STEPS + 1))
    return [(0, -drop), (0, top), *((widest_gap(player, body, rise), rise) for rise in rises)]


def _gap_downwards(subject: _Subject) -> Sketch:
    """A glide shows what it is for only on the way down: here by a round height of two bodies or more."""
    scale = subject.units.per_metre
    return _gap(subject, round_step(2 * subject.body.height * scale) / scale)


def _wall(subject: _Subject) -> Sketch:
    """The wall's foot is at the origin. A wall jump that needs a second wall gets one."""
    body = subject.body
    high, low = highest_shaft(subject.having, body), highest_wall(subject.lacking, body)
    is_shaft = high > highest_wall(subject.having, body)
    captions = subject.captions("Highest shaft" if is_shaft else "Highest wall", high, low)
    top = max(body.height, high if math.isfinite(high) else 2 * max(low, body.height))
    line = top / 6  # the room for one measure
    having, lacking = (
        Case(caption, ((-row * line, 0), (-row * line, height)))
        for row, caption, height in zip((0.7, 1.5), captions, (high, low), strict=True)
    )
    left = -2 * line - body.height
    solids = [((-_FAR, -_FAR), (_FAR, 0)), ((0, -line), (_FAR, high))]
    if is_shaft:
        solids.append(((-_FAR, -line), (left, high)))
    standing = Body((left + body.height / 2, 0), body.height)
    return Sketch(((left, 0), (0, top)), solids, [standing], having, lacking)


def _tunnel(subject: _Subject) -> Sketch:
    """Its mouth is at the origin."""
    tall, low = (lowest_tunnel(each, subject.body) for each in (subject.lacking, subject.having))
    captions = subject.captions("Lowest tunnel", low, tall)
    having = Case(captions[0], ((tall, 0), (tall, low)))
    lacking = Case(captions[1], ((-tall, 0), (-tall, tall)))
    solids = [((-_FAR, -_FAR), (_FAR, 0)), ((0, low), (_FAR, _FAR))]
    bodies = [Body((-tall / 2, 0), tall), Body((tall / 2, 0), min(tall, low / _KNEELING_HEIGHT), KNEELING)]
    return Sketch(((-tall, 0), (tall, tall)), solids, bodies, having, lacking)


_SKETCHES: dict[str, Callable[[_Subject], Sketch]] = {
    "sprint": _gap,
    "crouch": _tunnel,
    "mantle": _wall,
    "wall_jump": _wall,
    "wall_climb": _wall,
    "dash": _gap,
    "glide": _gap_downwards,
}
