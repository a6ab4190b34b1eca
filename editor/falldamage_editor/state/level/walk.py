"""A way or a fall, laid out in time for the figure to play."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.ways.ledge_wording import PricedFall
from falldamage.levels.ways.shown_fall import ShownFall
from falldamage.simulation.player import Player, Use

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Visit, Way, WayMove


class Act(Enum):
    """What the figure is doing. A value that is text is shown beside its health."""

    STAND = 0
    WALK = 1
    FALL = 2
    LADDER = 3
    SPRINT = "Sprint"
    CROUCH = "Crouch"
    AIR_JUMP = "Air Jump"
    WALL_JUMP = "Wall Jump"
    WALL_CLIMB = "Wall Climb"
    MANTLE = "Mantle"
    DASH = "Dash"
    GLIDE = "Glide"
    BOUNCE = "Bounce"


_AIRBORNE = ("drop", "jump", "launch")
_ON_FOOT = {"climb": Act.LADDER, "ride": Act.STAND}
_WALKING_SPEED = 7  # metres a second
_PACES = {Act.SPRINT: 1.5, Act.CROUCH: 0.5, Act.LADDER: 0.7, Act.WALL_CLIMB: 0.5, Act.MANTLE: 0.5}  # of that speed
_MOST_WALKING_SECONDS = 15  # a long way is walked faster, while its falls keep their pace
_MOST_GLIDING_SECONDS = 12
_DASH_SECONDS = 0.3
_PAUSE_SECONDS = 0.6  # after a landing that hurts and at the end
_OPENING_SECONDS = 0.6  # for a gate, during which a figure on foot waits at the key
_NAMED_SECONDS = 1.5  # for which a visit is named
_TOO_SHORT_TO_SEE = 0.05  # metres


class WalkMoment(NamedTuple):
    feet: Floats
    act: Act
    heading: Floats
    """The level direction in which the figure last moved, which it faces."""
    health: float
    """A share of full health, like `lost`."""
    lost: float
    """What the landing took, while the figure is still recovering from it."""
    seconds: float
    taken: int = 0
    """The keys that the figure has had so far, as in `Locks`."""
    opened: tuple[tuple[int, float], ...] = ()
    """Each gate that has begun to open, with how far it is, from 0 to 1."""
    visit: Visit | None = None
    """The one that the figure has just made."""


class _Stretch(NamedTuple):
    points: Floats
    seconds: float
    act: Act
    is_arc: bool = False
    """An arc's points are evenly spaced in time. Any other line is followed at one speed."""
    health: float = 1
    lost: float = 0


class Walk:
    def __init__(self, stretches: list[_Stretch], visits: Sequence[tuple[float, Visit]] = ()) -> None:
        """Each of the `visits` comes with the second at which it is made."""
        self._stretches, self._visits = stretches, visits
        self._ends = np.cumsum([each.seconds for each in stretches])
        self.duration = float(self._ends[-1])

    @classmethod
    def along(cls, way: Way, player: Player, full_health: float) -> Self:
        walked = sum(move.length for move in way.moves if move.kind not in _AIRBORNE)
        speed, health = max(_WALKING_SPEED, walked / _MOST_WALKING_SECONDS), 1.0
        stretches, visits = list[_Stretch](), list[tuple[float, "Visit"]]()
        for index, (move, following) in enumerate(zip(way.moves, [*way.moves[1:], None], strict=True)):
            is_flown = move.kind in _AIRBORNE or any(leg.use for leg in move.legs)
            parts = list(_flown(move, player, speed)) if is_flown else [_on_foot(move, following, speed)]
            began, parts = sum(each.seconds for each in stretches), [each._replace(health=health) for each in parts]
            made = [visit for visit in way.visits if visit.move == index]
            visits += [(began + _seconds_to(visit, parts), visit) for visit in made]
            stretches += parts
            health = move.health / full_health
            if move.damage:
                stretches.append(_pause(move.end, _PAUSE_SECONDS, health, move.damage / full_health))
            elif not is_flown and any(np.allclose(visit.at, move.end) for visit in made):
                stretches.append(_pause(move.end, _OPENING_SECONDS, health))
        return cls([*stretches, _pause(way.moves[-1].end, _PAUSE_SECONDS, health)], visits)

    @classmethod
    def off(cls, priced: PricedFall) -> Self:
        arc, outward, _ = ShownFall.off(priced)
        run_up, lost = np.array([arc[0] - outward * 0.6, arc[0]]), min(priced.damage / priced.level.full_health, 1)
        fall = _Stretch(arc, _seconds_in_air(float(np.ptp(arc[:, -1]))), Act.FALL, is_arc=True)
        return cls([_Stretch(run_up, 0.4, Act.WALK), fall, _pause(arc[-1], 2 * _PAUSE_SECONDS, 1 - lost, lost)])

    @classmethod
    def recorded(cls, seconds: Floats, points: Floats, lost: float = 0) -> Self:
        """A trail from a play-test, at its own pace. `lost` is the share of full health that its end takes."""
        seconds = np.maximum.accumulate(seconds)
        times = np.linspace(seconds[0], seconds[-1], 2 * len(seconds))
        even = np.column_stack([np.interp(times, seconds, axis) for axis in points.T])
        flight = _Stretch(even, max(float(np.ptp(seconds)), 0.1), Act.FALL, is_arc=True)
        return cls([_pause(even[0], 0.3, 1), flight, _pause(even[-1], 2 * _PAUSE_SECONDS, 1 - lost, lost)])

    def at(self, seconds: float) -> WalkMoment:
        index = min(int(np.searchsorted(self._ends, seconds)), len(self._stretches) - 1)
        now = self._stretches[index]
        share = min(max(1 - (float(self._ends[index]) - seconds) / now.seconds, 0), 1)
        marks = _marks(now)
        feet = np.array([np.interp(share * marks[-1], marks, axis) for axis in now.points.T])
        passed = now.points[: int(np.searchsorted(marks, share * marks[-1], "right")) + 1]
        made = [(seconds - when, visit) for when, visit in self._visits if when <= seconds]
        return WalkMoment(
            feet,
            now.act,
            self._heading(index, passed),
            now.health,
            now.lost,
            seconds,
            taken=sum({1 << visit.key for _, visit in made}),
            opened=tuple((gate, min(since / _OPENING_SECONDS, 1)) for since, visit in made for gate in visit.opens),
            visit=next((visit for since, visit in reversed(made) if since < _NAMED_SECONDS), None),
        )

    def _heading(self, index: int, passed: Floats) -> Floats:
        """While the figure goes straight up or down, or stands, it faces as it did before."""
        for points in (passed, *(each.points for each in reversed(self._stretches[:index]))):
            steps = np.diff(points, axis=0)
            steps[:, -1] = 0
            lengths = np.linalg.norm(steps, axis=1)
            if len(moved := np.flatnonzero(lengths > 1e-3)):
                return np.asarray(steps[moved[-1]] / lengths[moved[-1]])
        return np.zeros(passed.shape[1])


def _pause(place: Floats, seconds: float, health: float, lost: float = 0) -> _Stretch:
    return _Stretch(place[None], seconds, Act.STAND, health=health, lost=lost)


def _seconds_to(visit: Visit, parts: list[_Stretch]) -> float:
    """From the start of its move to the point of it that is nearest to the visit."""
    if not parts:
        return 0
    times, points, began = [], [], 0.0
    for part in parts:
        marks = _marks(part)
        times.append(began + part.seconds * marks / max(marks[-1], 1e-9))
        points.append(part.points)
        began += part.seconds
    return float(np.concatenate(times)[np.linalg.norm(np.vstack(points) - visit.at, axis=1).argmin()])


def _marks(stretch: _Stretch) -> Floats:
    """For each point, a number that grows evenly with time."""
    return np.arange(len(stretch.points), dtype=np.float64) if stretch.is_arc else _covered(stretch.points)


def _on_foot(move: WayMove, following: WayMove | None, speed: float) -> _Stretch:
    """The walk to a sprinting jump is its run-up."""
    is_run_up = move.kind == "walk" and following is not None and Use.SPRINT in following.uses
    act = Act.CROUCH if Use.CROUCH in move.uses else Act.SPRINT if is_run_up else _ON_FOOT.get(move.kind, Act.WALK)
    return _Stretch(move.points, max(move.length / (speed * _PACES.get(act, 1)), 0.01), act)


def _flown(move: WayMove, player: Player, speed: float) -> Iterator[_Stretch]:
    falling = Act.CROUCH if Use.CROUCH in move.uses else Act.FALL
    first = Act.BOUNCE if move.kind == "launch" else Act.SPRINT if Use.SPRINT in move.uses else falling
    for index, (use, points) in enumerate(move.legs):
        act, covered = Act[str(use.name)] if use else falling if index else first, _covered(points)
        if covered[-1] < _TOO_SHORT_TO_SEE:
            continue
        if act in (Act.MANTLE, Act.WALL_CLIMB):
            yield _Stretch(points, covered[-1] / (speed * _PACES[act]), act)
        elif act is Act.GLIDE and player.glide:
            sinking = float(np.ptp(points[:, -1])) / player.glide.sink_speed
            yield _Stretch(points, min(max(sinking, 0.2), _MOST_GLIDING_SECONDS), act, is_arc=True)
        elif act is Act.DASH and player.dash:
            last = max(int(np.searchsorted(covered, player.dash.distance + 1e-6)) - 1, 1)
            yield _Stretch(points[: last + 1], _DASH_SECONDS, act)
            if (rest := covered[-1] - covered[last]) >= _TOO_SHORT_TO_SEE:
                yield _Stretch(points[last:], _seconds_in_air(rest), falling, is_arc=True)
        else:  # the move shows until the top of its rise
            top, step = int(points[:, -1].argmax()), _seconds_in_air(covered[-1]) / (len(points) - 1)
            for part, doing in ((points[: top + 1], act), (points[top:], falling)):
                if len(part) > 1:
                    yield _Stretch(part, step * (len(part) - 1), doing, is_arc=True)


def _covered(points: Floats) -> Floats:
    """The metres along the line to each point."""
    return np.asarray(np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])


def _seconds_in_air(metres: float) -> float:
    return 0.1 + math.sqrt(metres) / 4
