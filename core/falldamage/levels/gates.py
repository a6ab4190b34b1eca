"""The gates of a level: those that its file has, with the designer's own laid over them."""

import math
from collections.abc import Sequence

import numpy as np

from falldamage.levels.level import Frame, Level
from falldamage.levels.markers import Gate, Key, Lock, OpenDoor, Position
from falldamage.model.levels import LevelSettings, Role

_SAME_KEY = 1.0
"""Metres. A saved point this near to one of the file's keys takes its name."""
_SAVED_TO = 0.002
"""In the file's units. A saved point is rounded to within this."""


def gates_of(level: Level, settings: LevelSettings) -> tuple[Gate, ...]:
    """One for each part that is a gate. One that the designer has opened has a lock with no keys.

    A role that the designer gives to a part is the last word on it, so the file's gate then goes, unless the part
    is to move. `level` should have its regions, since they can be gates too.
    """
    in_file, saved = {gate.part: gate for gate in level.gates}, {gate.part: gate for gate in settings.gates}
    frame, gates = level.frame(settings), []
    for part in level.parts:
        if own := saved.get(part.key):
            points = [point for point in own.keys if len(point) == level.axes]
            keys = [_key_at(point, level.keys, frame, f"Key of {part.key}") for point in points]
            is_way_out = part.key in in_file and in_file[part.key].is_way_out
            gates.append(Gate(part.key, Lock.all_of(keys), "you made it one", is_own=True, is_way_out=is_way_out))
        elif part.key in in_file and part.saved_in(settings.roles) in (None, Role.MOVING):
            gates.append(in_file[part.key])
    return tuple(gates)


def places_to_visit(level: Level, settings: LevelSettings) -> tuple[Key, ...]:
    points, frame = [point for point in settings.must_visit if len(point) == level.axes], level.frame(settings)
    return tuple(_key_at(point, level.keys, frame, f"Place {nth}") for nth, point in enumerate(points, 1))


def open_doors_of(level: Level, settings: LevelSettings) -> tuple[OpenDoor, ...]:
    """Those that the designer has said nothing about."""
    decided = {part.key for part in level.parts if part.saved_in(settings.roles)}
    decided |= {gate.part for gate in settings.gates}
    return tuple(door for door in level.open_doors if door.part not in decided)


def _key_at(point: Position, known: Sequence[Key], frame: Frame, name: str) -> Key:
    """The very middle of one of the file's keys stands for all of it, since a button's middle may be out of reach.

    Any other point stays the designer's, but takes the name of the file's key there, if there is one.
    """

    def distance(key: Key) -> float:
        return math.dist(np.clip(point, *key.box), point) / frame.units_per_metre

    if same := next((key for key in known if math.dist(np.mean(key.box, axis=0), point) < _SAVED_TO), None):
        return same
    nearest = min(known, key=distance, default=None)
    return Key((point, point), nearest.name if nearest and distance(nearest) <= _SAME_KEY else name)
