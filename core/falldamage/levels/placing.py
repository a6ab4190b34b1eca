"""A level's markers and the designer's own, in metres."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels.arrays import Ints
from falldamage.levels.gate_placing import PartShape, place_gates
from falldamage.levels.gates import gates_of, places_to_visit
from falldamage.levels.level import Floats, Frame, Level, Part
from falldamage.levels.locks import Locks
from falldamage.model.levels import LevelSettings, Role

_TOUCH = 0.001  # metres
_GUESSED_JUMPS = 2
"""A spring of unknown height is taken to throw this many times Jump Height."""


class PartBoxes(NamedTuple):
    """One row for each separate piece of some parts: its lowest and highest corner, and its part."""

    box: Floats
    part: Ints

    def around(self, piece: Ints) -> "PartBoxes":
        """One box around all the rows that have the same number in `piece`. The numbers count from 0."""
        count = int(piece.max(initial=-1)) + 1
        low, high, part = np.full((count, 3), np.inf), np.full((count, 3), -np.inf), np.empty(count, dtype=np.intp)
        np.minimum.at(low, piece, self.box[:, 0])
        np.maximum.at(high, piece, self.box[:, 1])
        part[piece] = self.part
        return PartBoxes(np.stack([low, high], axis=1), part)


class Platform(NamedTuple):
    box: Floats
    offsets: Floats
    """The corners of its path."""
    part: int


class Pad(NamedTuple):
    """It has a `peak` or a `velocity`, like the Launch that it comes from."""

    box: Floats
    peak: Floats | None
    velocity: Floats | None


class Spring(NamedTuple):
    """One piece of a part with the role `bounce`."""

    box: Floats
    up: Floats
    """A unit vector, along which it throws."""
    height: float
    """How far it would throw the body straight up. With 0 it only gives moves back."""
    is_guessed: bool
    """The designer has not given the height."""
    part: int


class PlacedMarkers(NamedTuple):
    """Points are (east, north, up), and a box is its lowest and its highest corner."""

    starts: Floats
    other_spawns: Floats
    goals: Floats
    """Boxes."""
    links: Floats
    """One row for each direction: from, and to."""
    teleporters: Floats
    """Boxes."""
    destinations: Floats
    pads: list[Pad]
    ladders: PartBoxes
    platforms: list[Platform]
    has_own_starts: bool
    has_own_goals: bool
    springs: Sequence[Spring]
    locks: Locks
    gate_shapes: Mapping[int, PartShape]
    """By their parts."""

    def boxes(self) -> Floats:
        """Everything as a box, with each platform's whole path."""
        points = np.concatenate([self.starts, self.other_spawns, self.destinations, self.links.reshape(-1, 3)])
        swept = [each.box + np.array([each.offsets.min(axis=0), each.offsets.max(axis=0)]) for each in self.platforms]
        throwing = [pad.box for pad in self.pads] + [spring.box for spring in self.springs]
        gated = [box for gate in self.locks.gates for box in gate.boxes] + [key.box for key in self.locks.keys]
        others = np.reshape([*swept, *throwing, *gated], (-1, 2, 3))
        return np.concatenate([np.stack([points] * 2, axis=1), self.goals, self.teleporters, self.ladders.box, others])


def in_space(points: Floats) -> Floats:
    """A side view's (right, up) as (east, north, up). Points that have three numbers stay as they are."""
    return points if points.shape[-1] == 3 else np.insert(points, 1, 0.0, axis=-1)


def place_markers(
    level: Level,
    settings: LevelSettings,
    roles: Sequence[Role],
    boxes_of: Callable[[Role], PartBoxes],
    shape_of: Callable[[int], PartShape],
    jump_height: float,
) -> PlacedMarkers:
    """The designer's start points replace the file's, and the designer's goals all of its goals."""
    frame, size = level.frame(settings), level.axes

    def points(values: ArrayLike) -> Floats:
        return in_space(frame.to_metres(np.reshape(values, (-1, size))))

    def boxes(values: ArrayLike) -> Floats:
        return np.sort(points(values).reshape(-1, 2, 3), axis=1)

    own_goals = [(point, point) for point in settings.goals if len(point) == size]
    links = [link for link in settings.links if len(link.from_) == len(link.to) == size]
    ends = [(link.from_, link.to) for link in links] + [(link.to, link.from_) for link in links if link.two_way]
    gates, places = gates_of(level, settings), places_to_visit(level, settings)
    locks, shapes = place_gates(level, gates, places, roles, shape_of, lambda key: boxes(key.box)[0])
    # The top of a shut gate carries the player, so a low one is climbed over and a hatch is walked across.
    tops = [Platform(box, np.zeros((1, 3)), part) for part in locks.parts_with_top for box in shapes[part].tops()]
    return PlacedMarkers(
        starts=in_space(level.start_points(settings)),
        other_spawns=points(level.other_spawns),
        goals=boxes(own_goals or [goal.box for goal in level.goals_for(settings)]),
        links=points(ends).reshape(-1, 2, 3),
        teleporters=boxes([each.box for each in level.teleports]),
        destinations=points([each.target for each in level.teleports]),
        pads=[
            Pad(boxes(pad.box)[0], *(None if each is None else points(each)[0] for each in (pad.peak, pad.velocity)))
            for pad in level.launches
        ],
        ladders=boxes_of(Role.LADDER),
        platforms=_platforms(level, frame, roles, boxes_of(Role.MOVING)) + tops,
        has_own_starts=any(len(point) == size for point in settings.starts),
        has_own_goals=bool(own_goals),
        springs=_springs(level, settings, boxes_of(Role.BOUNCE), jump_height),
        locks=locks,
        gate_shapes=shapes,
    )


def bounce_of(part: Part, settings: LevelSettings, jump_height: float) -> tuple[float, bool]:
    """How high a part throws as a bounce, and whether that is a guess."""
    if (own := part.saved_in(settings.bounces)) is not None:
        return own, False
    if part.only_refills:
        return 0.0, True
    if settings.bounce_height is not None:
        return settings.bounce_height, False
    return _GUESSED_JUMPS * jump_height, True


def _springs(level: Level, settings: LevelSettings, pieces: PartBoxes, jump_height: float) -> list[Spring]:
    up = _own_ups(level, level.frame(settings), pieces)
    return [
        Spring(box, direction, *bounce_of(level.parts[part], settings, jump_height), part)
        for box, direction, part in zip(pieces.box, up, pieces.part.tolist(), strict=True)
    ]


def _own_ups(level: Level, frame: Frame, pieces: PartBoxes) -> Floats:
    """Each piece faces as the turned object at its middle does, or else straight up."""
    ups = np.tile([0.0, 0.0, 1.0], (len(pieces.part), 1))
    if frame.up is not level.up:  # the objects' own axes are then in doubt too
        return ups
    rows_of = {level.parts[part].key: np.flatnonzero(pieces.part == part) for part in np.unique(pieces.part)}
    middles = pieces.box.mean(axis=1)
    for facing in (each for each in level.facings if each.part in rows_of):
        rows, boxes = rows_of[facing.part], np.sort(in_space(frame.to_metres(facing.boxes)), axis=1)
        for (low, high), up in zip(boxes, in_space(frame.to_metres(facing.ups)), strict=True):
            is_inside = ((low - _TOUCH <= middles[rows]) & (middles[rows] <= high + _TOUCH)).all(axis=1)
            ups[rows[is_inside]] = (up / np.linalg.norm(up)).round(6) + 0.0
    return ups


def _platforms(level: Level, frame: Frame, roles: Sequence[Role], moving: PartBoxes) -> list[Platform]:
    """A moving part whose path the file does not give is taken to serve just the place where it is drawn."""
    index = {part.key: at for at, part in enumerate(level.parts) if roles[at] is Role.MOVING}
    platforms = [
        Platform(np.sort(in_space(frame.to_metres(box)), axis=0), in_space(frame.to_metres(offsets)), index[key])
        for key, box, offsets in level.travels
        if key in index and offsets
    ]
    with_path = {platform.part for platform in platforms}
    still = np.zeros((1, 3))
    return platforms + [
        Platform(box, still, int(part)) for box, part in zip(*moving, strict=True) if part not in with_path
    ]
