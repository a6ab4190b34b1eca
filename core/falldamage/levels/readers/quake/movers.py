"""Where lifts, doors and trains go."""

import math

import numpy as np

from falldamage.levels.guessing.names import is_moving
from falldamage.levels.level import Floats
from falldamage.levels.readers.marker_list import MOST_MARKERS, box_around
from falldamage.levels.readers.platforms import standing_box
from falldamage.levels.readers.quake.entities import Entity, Targets
from falldamage.levels.readers.quake.games import HALF_LIFE, QUAKE, QUAKE_2, QUAKE_3, BrushGame

_UP, _DOWN = -1, -2
"""Written in place of an angle."""
_NARROWEST_LIFT = 32  # the player's width
_LOWEST_CABIN = 56  # the player's height
_TRAINS = ("func_train", "func_tracktrain", "func_tanktrain")
_BOBS_ALONG_X, _BOBS_ALONG_Y = 1, 2
_START_OPEN = 1
_STILL: Floats = np.zeros((1, 3))


def direction(entity: Entity, *keys: str) -> Floats:
    """The way that an entity points, by the first key that it has: a yaw, or pitch, yaw and roll, in degrees."""
    for key in (*keys, "angles", "angle"):
        if angles := entity.numbers(key, 3) or entity.numbers(key, 1):
            pitch, yaw = angles[:2] if len(angles) == 3 else (0, angles[0])
            if not pitch and yaw in (_UP, _DOWN):
                return np.array([0, 0, 1.0 if yaw == _UP else -1.0])
            pitch, yaw = math.radians(pitch), math.radians(yaw)
            forward = [math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), -math.sin(pitch)]
            return np.round(forward, 9)
    return np.array([1.0, 0, 0])


def path_of(entity: Entity, triangles: Floats, game: BrushGame, targets: Targets) -> Floats | None:
    """The offsets that an entity carries the player along, or None if it carries nobody.

    The first offset is where it waits, if it waits to be fired.
    """
    box = np.array(box_around(triangles))
    name, size = entity.classname, box[1] - box[0]
    if name in ("func_plat", "func_platrot"):  # built at the top of its travel
        path = _there_and_back(np.array([0, 0, -(entity.number("height", 0) or size[2] - 8)]))
        return path[::-1] if game is QUAKE_3 else path
    if name in ("func_door", "func_movelinear"):
        return _door_path(entity, size, is_a_cabin(triangles), game)
    if name in _TRAINS:
        return _train_path(entity, box, game, targets)
    if name == "func_bobbing":
        axis = 0 if entity.flags & _BOBS_ALONG_X else 1 if entity.flags & _BOBS_ALONG_Y else 2
        return np.outer([-1, 1], np.eye(3)[axis]) * entity.number("height", 32)
    if name == "func_elevator":
        floors = [at for floor in range(1, 33) if (at := entity.numbers(f"floorpos_{floor}", 3))]
        return np.array(floors) - (entity.origin or floors[0]) if floors else _STILL
    # A game's own class, such as MovingBlock. A solid one that points at a place goes there.
    target = targets.of(entity)
    is_named_so = is_moving(entity.text("classname"))
    if target and target.origin and not target.brushes and (is_named_so or not name.startswith("func_")):
        return np.concatenate([_STILL, _corners(target, targets) - box.mean(axis=0)])
    return _STILL if is_named_so else None


def is_a_cabin(triangles: Floats) -> bool:
    """Whether it has a floor with room to stand between that and its top."""
    return bool(triangles[..., 2].max() - standing_box(triangles, up=2)[1][2] >= _LOWEST_CABIN)


def _there_and_back(offset: Floats) -> Floats:
    return np.array([np.zeros(3), offset + 0.0])


def _door_path(entity: Entity, size: Floats, is_cabin: bool, game: BrushGame) -> Floats | None:
    """A door is a lift if it is wide enough to stand on, and it rises, lies flat like a bridge, or is a cabin."""
    way = direction(entity, "movedir")
    narrowest = size[:2].min()
    if narrowest < _NARROWEST_LIFT or (abs(way[2]) < 0.5 and size[2] > narrowest and not is_cabin):
        return None
    if entity.classname == "func_movelinear":
        whole = way * entity.number("movedistance", 100)
        ends = _there_and_back(whole) - whole * entity.number("startposition", 0)
        return np.concatenate([_STILL, ends[ends.any(axis=1)]])
    path = _there_and_back(way * (np.abs(way) @ size - (entity.number("lip", 0) or game.lip)))
    return path[::-1] if starts_open(entity) else path


def starts_open(door: Entity) -> bool:
    """Such a door begins at the far end of its travel, and goes to where it is drawn when it is fired."""
    if door.classname == "func_movelinear":
        return door.number("startposition", 0) > 0
    is_set = bool(door.flags & _START_OPEN or door.number("spawnpos", 0) or door.number("start_open", 0))
    return is_set and door.classname in ("func_door", "func_door_rotating")


def _train_path(entity: Entity, box: Floats, game: BrushGame, targets: Targets) -> Floats:
    """Each game puts another point of a train on its path's corners."""
    first = targets.of(entity)
    if not first or not first.origin:
        return _STILL
    if game in (QUAKE, QUAKE_2):
        anchor = box[0]
    elif entity.origin and not (game is HALF_LIFE and entity.classname == "func_train"):
        anchor = np.array(entity.origin)
    else:
        anchor = box.mean(axis=0)
    above_track = entity.number("height", 0) if entity.classname != "func_train" else 0
    path: Floats = _corners(first, targets) - anchor + (0, 0, above_track)
    return path


def _corners(first: Entity, targets: Targets) -> Floats:
    """The places of a chain of entities, each the target of the one before. A loop ends where it closes."""
    chain, seen = [first], set()
    while chain[-1] not in seen and len(chain) < MOST_MARKERS:
        seen.add(chain[-1])
        following = targets.of(chain[-1])
        if not following or not following.origin:
            break
        chain.append(following)
    return np.array([corner.origin for corner in chain], dtype=np.float64)
