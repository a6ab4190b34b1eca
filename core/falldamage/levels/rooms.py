"""The rooms of a file, for one whose rooms are levels of their own."""

from collections import Counter
from dataclasses import replace

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.level import Floats, Level
from falldamage.levels.markers import Box
from falldamage.levels.side_level import SideLevel
from falldamage.levels.trapezoids import LEFT, RIGHT
from falldamage.model.level_entries import Room
from falldamage.model.names import check_known


def rooms_of(level: Level) -> tuple[Room, ...]:
    """None for a file with only one. Rooms that are named alike are numbered."""
    if not isinstance(level, SideLevel) or len(level.room_names) < 2:
        return ()
    goals, seen, rooms = [_middle(goal.box) for goal in level.goals], Counter[str](), []
    for name, (left, right, top, bottom) in zip(level.room_names, level.rooms.tolist(), strict=True):
        seen[name] += 1
        number = f" ({seen[name]})" if seen[name] > 1 else ""
        room = Room(f"{name[:200] or 'Room'}{number}", (left, right, top, bottom), False, False)
        rooms.append(room._replace(has_start=any(map(room.holds, level.starts)), has_goal=any(map(room.holds, goals))))
    return tuple(rooms)


def in_room(level: Level, name: str | None) -> Level:
    """The level with only that room's starts and goals.

    The rooms that touch it stay, since a fall or a way may cross into them. The rest of the world goes, or each room
    would cost as much to survey as the whole file.
    """
    if name is None:
        return level
    rooms = {room.name: room for room in rooms_of(level)}
    try:
        check_known("room", [name], list(rooms))
    except InputError as error:
        raise InputError(f"{level.path}: {error}") from None
    assert isinstance(level, SideLevel)
    room, (left, right, top, bottom) = rooms[name], level.rooms.T
    touching = (left <= room.box[1]) & (room.box[0] <= right) & (top <= room.box[3]) & (room.box[2] <= bottom)
    near = [each for each, is_kept in zip(rooms.values(), touching, strict=True) if is_kept]

    def is_near(box: Box) -> bool:
        return any(each.holds(_middle(box)) for each in near)

    return replace(
        level,
        pieces=tuple(_inside(pieces, level.rooms[touching]) for pieces in level.pieces),
        room=room,
        rooms=level.rooms[touching],
        room_names=tuple(each.name for each in near),
        starts=tuple(filter(room.holds, level.starts)),
        other_spawns=tuple(filter(room.holds, level.other_spawns)),
        goals=tuple(goal for goal in level.goals if room.holds(_middle(goal.box))),
        travels=tuple(each for each in level.travels if is_near(each.box)),
        teleports=tuple(each for each in level.teleports if is_near(each.box)),
        launches=tuple(each for each in level.launches if is_near(each.box)),
        # A key in a room that is left out was fetched in an earlier level, if at all.
        gates=tuple(gate for gate in level.gates if all(is_near(key.box) for key in gate.lock.every_key())),
    )


def _middle(box: Box) -> list[float]:
    middle: list[float] = np.mean(box, axis=0).tolist()
    return middle


def _inside(pieces: Floats, rooms: Floats) -> Floats:
    """The trapezoids that reach into any of the rooms."""
    left, right, top, bottom = rooms.T[:, :, None]
    across = (pieces[:, LEFT] < right) & (left < pieces[:, RIGHT])
    down = (pieces[:, 2:].min(axis=1) <= bottom) & (top <= pieces[:, 2:].max(axis=1))
    kept: Floats = pieces[(across & down).any(axis=0)]
    return kept
