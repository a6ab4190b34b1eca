"""Where the player sets off each key, button and trigger, and what it is called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import has, split
from falldamage.levels.level import Floats
from falldamage.levels.markers import Key
from falldamage.levels.readers.marker_list import box_around
from falldamage.levels.readers.quake.entities import Entity, PlacedEntity
from falldamage.levels.readers.quake.games import HALF_LIFE, QUAKE, QUAKE_3, SOURCE, BrushGame
from falldamage.levels.readers.quake.gates.wires import Wires
from falldamage.levels.readers.quake.gates.workings import GOLD_KEY, SILVER_KEY, Touched, Workings

_ITEM = np.array([[-16, -16, -16], [16, 16, 16]])
_QUAKE_ITEMS = {
    ("item_key", "item_sigil", "item_artifact"): np.array([[-16, -16, -24], [16, 16, 32]]),
    ("item_armor", "weapon_"): np.array([[-16, -16, 0], [16, 16, 56]]),
    ("item_",): np.array([[0, 0, 0], [32, 32, 56]]),
}
_QUAKE_ITEM_REACH = (15, 15, 0)
"""The engine widens an item by this, to make it easier to pick up."""
_LONGEST_DROP = 256
_SUSPENDED = 1
_DOOR_FIELD = (60, 60, 8)
_USE_REACH = {HALF_LIFE: 48, SOURCE: 64}
"""How far past the body the use key reaches."""
_KEY_NAMES = {SILVER_KEY: "Silver key", GOLD_KEY: "Gold key", "item_sigil": "Rune"}


class Floors(NamedTuple):
    """What an item can come to rest on."""

    triangles: Floats
    owner: Ints
    """For each triangle, the number of its entity."""


class TouchBox(NamedTuple):
    key: Key
    carrier: Entity | None = None
    """The lift or the door that an item lies on."""
    carried: Key | None = None
    """All the places that it can be taken to."""


def touch_boxes(
    placed: Sequence[PlacedEntity],
    teams: Mapping[Entity, list[Entity]],
    workings: Mapping[Entity, Workings],
    wires: Wires,
    floors: Floors,
    game: BrushGame,
) -> dict[Entity, TouchBox]:
    """For each key, and for whatever else fires something when the player touches it. A team's is its leader's."""
    boxes = {each.entity: each.box for each in placed if each.box is not None}
    fired = {team[0]: target for entity, team in teams.items() if (target := wires.first_target(entity))}
    wanted = [
        (each, touched)
        for each in placed
        if (touched := workings[each.entity].touched)
        and (each.box is not None or each.entity.origin)
        and (each.entity in fired or is_a_key(each.entity))
    ]
    names = _numbered([_name(each.entity, touched, fired.get(each.entity, "")) for each, touched in wanted])
    ground, found = _Ground(floors, placed), {}
    for (each, touched), name in zip(wanted, names, strict=True):
        if touched is Touched.ITEM:
            found[each.entity] = _item(each.entity, name, ground, game)
            continue
        leaves = [boxes[leaf] for leaf in teams[each.entity] if leaf in boxes]
        box = np.array(box_around(leaves or _ITEM + each.entity.origin))
        reach = 0 if touched is Touched.TRIGGER else _USE_REACH.get(game, 1)
        has_field = touched is Touched.DOOR and game not in _USE_REACH and not workings[each.entity].item
        found[each.entity] = TouchBox(_key(box, _DOOR_FIELD if has_field else (reach,) * 3, name))
    return found


def is_a_key(entity: Entity) -> bool:
    return not entity.brushes and has(entity.text("classname"), v.KEYS)


def item_name(classname: str) -> str:
    """Such as "Gold key", or "Blue key" for key_blue_key."""
    words = split(classname)
    return (
        _KEY_NAMES.get(classname.lower())
        or " ".join(words[words[:1] in (("item",), ("key",), ("weapon",)) :] or words).capitalize()
    )


def _name(entity: Entity, touched: Touched, target: str) -> tuple[str, str]:
    """A noun, and what tells it from others of its kind. The number of a twin goes between them."""
    noun = item_name(entity.text("classname")) if touched is Touched.ITEM else touched.name.capitalize()
    if is_a_key(entity):
        return noun, ""
    if entity.outputs and entity.name:
        return noun, f" {entity.name}"
    return noun, f" for {target}"


def _numbered(names: Sequence[tuple[str, str]]) -> list[str]:
    twins, seen, numbered = Counter(names), Counter[tuple[str, str]](), []
    for noun, rest in names:
        seen[noun, rest] += 1
        numbered.append(f"{noun} {seen[noun, rest]}{rest}" if twins[noun, rest] > 1 else noun + rest)
    return numbered


def _key(box: Floats, reach: Sequence[float], name: str) -> Key:
    return Key(box_around([box[0] - reach, box[1] + reach]), name)


def _item(item: Entity, name: str, ground: "_Ground", game: BrushGame) -> TouchBox:
    sizes = (size for starts, size in _QUAKE_ITEMS.items() if game is QUAKE and item.classname.startswith(starts))
    size = next(sizes, None)
    box, reach = (_ITEM if size is None else size) + item.origin, (0, 0, 0) if size is None else _QUAKE_ITEM_REACH
    if game is QUAKE_3 and item.flags & _SUSPENDED:
        return TouchBox(_key(box, reach, name))
    box, under = ground.dropped(box)
    if under is None or (under.path is None and not under.entity.name):
        return TouchBox(_key(box, reach, name))
    # It rides along with what it lies on, or falls when that is drawn from under it.
    path = np.zeros((1, 3)) if under.path is None else under.path - under.path[0]
    places = [box + offset for offset in path]
    if not np.ptp(path[:, 2]):
        places.append(ground.dropped(box, past=under, longest=np.inf)[0])
    carried = _key(np.array(box_around(places)), reach, f"{name}, once it has moved")
    return TouchBox(_key(box, reach, name), under.entity, carried)


class _Ground:
    """The floors as play begins."""

    def __init__(self, floors: Floors, placed: Sequence[PlacedEntity]) -> None:
        self._placed, self._owner = placed, floors.owner
        rests = np.array([np.zeros(3) if each.path is None else each.path[0] for each in placed]).reshape(-1, 3)
        self._triangles = floors.triangles + rests[floors.owner, None]
        self._low, self._high = self._triangles.min(axis=1), self._triangles.max(axis=1)

    def dropped(
        self, box: Floats, past: PlacedEntity | None = None, longest: float = _LONGEST_DROP
    ) -> tuple[Floats, PlacedEntity | None]:
        """Where a box lands, and on what. With no floor near enough it stays where it is."""
        near = np.flatnonzero(((self._low[:, :2] < box[1, :2]) & (self._high[:, :2] > box[0, :2])).all(axis=1))
        near = near[[self._placed[owner] is not past for owner in self._owner[near]]] if len(near) else near
        xs, ys = (np.linspace(box[0, axis] + 0.5, box[1, axis] - 0.5, 5) for axis in (0, 1))
        heights = _heights(self._triangles[near], np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
        tops = np.where(heights <= box[:, 2].mean(), heights, -np.inf).max(axis=1)
        if not len(near) or not box[0, 2] - tops.max() < longest:
            return box, None
        under = self._placed[self._owner[near[tops.argmax()]]]
        return box + np.array([0, 0, round(tops.max() - box[0, 2], 3)]), under


def _heights(triangles: Floats, points: Floats) -> Floats:
    """The height of each triangle over each point of the plan, or minus infinity where it is not over that point."""
    corner, one, other = triangles[:, :1], *(triangles[:, at : at + 1] - triangles[:, :1] for at in (1, 2))
    x, y = points[:, 0] - corner[..., 0], points[:, 1] - corner[..., 1]
    area = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
    is_upright = np.abs(area) < 1e-6
    area = np.where(is_upright, 1, area)
    u, v = (x * other[..., 1] - y * other[..., 0]) / area, (y * one[..., 0] - x * one[..., 1]) / area
    is_over = ~is_upright & (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
    return np.where(is_over, corner[..., 2] + u * one[..., 2] + v * other[..., 2], -np.inf)
