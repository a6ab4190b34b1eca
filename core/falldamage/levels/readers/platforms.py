"""What the shape and the path of a moving platform say about riding it."""

from collections.abc import Iterable, Iterator

import numpy as np

from falldamage.levels.guessing.facts import Facts, Nature
from falldamage.levels.guessing.names import is_moving
from falldamage.levels.level import Floats
from falldamage.levels.markers import Box
from falldamage.levels.readers.marker_list import box_around, position
from falldamage.levels.triangles import normals

_SHAKE = 0.5  # metres
_FASTEST_RISE = 30  # metres a second
_MOST_DECKS = 8


def standing_box(triangles: Floats, up: int) -> Box:
    """The box of a platform, from its bottom to the floor that one stands on: not to its railing or its roof.

    That floor is the lowest height that has over half as much open, level area as the best one. `up` is an axis.
    """
    low, high = map(np.array, box_around(triangles))
    normal = normals(triangles.T).T
    is_level = np.abs(normal[:, up]) > 0.99 * np.linalg.norm(normal, axis=1)
    heights, height = np.unique(triangles[is_level, :, up].mean(axis=1).round(4), return_inverse=True)
    # A face that points down cancels the one that it rests on.
    areas = np.bincount(height, normal[is_level, up], len(heights))
    if areas.max(initial=0) > np.prod(np.delete(high - low, up)) / 4:
        bottom = low[up]
        low, high = map(np.array, box_around(triangles[is_level][height == np.argmax(areas > areas.max() / 2)]))
        low[up] = bottom
    return position(low), position(high)


def decks(triangles: Floats, up: int) -> Iterator[Box]:
    """Each floor of a platform that one can ride on, from the lowest: a lift may have a foot far below its deck."""
    box = standing_box(triangles, up)
    yield box
    for _ in range(_MOST_DECKS - 1):
        triangles = triangles[triangles[..., up].max(axis=1) > box[1][up]]
        normal = normals(triangles.T)
        area = np.abs(normal[up][np.abs(normal[up]) > 0.99 * np.linalg.norm(normal, axis=0)]).sum() / 4  # two sides
        if not area > np.prod(np.delete(np.subtract(box[1], box[0]), up)) / 4:  # a railing is no deck
            return
        yield (box := standing_box(triangles, up))


def riding(body: Facts, offsets: Iterable[Floats], only_drops: bool) -> Facts:
    """A body that travels. One that is named as a lift never merely falls: a script plays its animation backward."""
    falls = only_drops and not any(map(is_moving, body.names))
    return body._replace(nature=Nature.MOVING, path=[position(offset) for offset in offsets], falls=falls)


def climbs(times: Floats, places: Floats) -> bool:
    """Whether an animation could carry a rider up. A shake does not, nor does a jump back to the start.

    `places` are rows of metres, with y up.
    """
    steps = np.diff(places[:, 1])
    ridden = np.r_[0, np.where(steps > _FASTEST_RISE * np.diff(times), 0, steps).cumsum()]
    return bool((ridden - np.minimum.accumulate(ridden)).max() > _SHAKE)


def drops(places: Floats) -> bool:
    """Whether a path leads mostly down."""
    return bool(places[0, 1] - places[:, 1].min() > 0.7 * np.linalg.norm(np.ptp(places, axis=0)))
