"""What a piece of a side-view level is, from its own name and its layer's."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from falldamage.levels.roles import guess_role, is_start, words
from falldamage.model.levels import Role

_COLLISION = {"collision", "collider", "collide", "collidable", "col"}
_ART = {"bg", "fg", "back", "shadow", "art", "foreground", "background", "parallax"}
_CLIMBED = {"ladder", "climbable", "climb", "vine", "rope"}
# In a side view a Slime is somebody, and neither a Water Potion nor a waterfall is a pool.
_THINGS = {"entity", "enemy", "enemie", "mob", "monster", "npc", "boss", "slime", "item", "pickup", "coin", "potion"}
_THINGS |= {"waterfall", "camera"}
_HOLDERS = {"trigger", "entity"}
"""A layer of this name says nothing about what is in it."""
_DESCRIBING = {"type", "kind", "role", "collision", "material", "surface", "tag", "sprite", "image", "texture"}


class Sureness(IntEnum):
    FALLBACK = 0
    """Solid only in a level without a collision layer."""
    NAMED = 1
    COLLISION = 2


class Guess(NamedTuple):
    role: Role
    sureness: Sureness = Sureness.NAMED
    climbed: bool = False


class Mark(NamedTuple):
    """What a layer, tile, object or value says about itself. `stated` is by a property, which outranks any name."""

    name: str = ""
    role: Role | None = None
    stated: bool = False


@lru_cache(maxsize=4096)
def _named(name: str) -> Role | None:
    found = words(name)
    role = guess_role(name)
    if found & (_THINGS | _CLIMBED):
        return Role.IGNORE
    if found & _COLLISION:
        return role or Role.SOLID
    return Role.IGNORE if role is Role.SOLID and found & _ART else role


def mark(name: str, properties: Iterable[tuple[str, object]] = ()) -> Mark:
    """A switch such as `collides` or `oneWay`, or a value such as `type: water`, is added to the name."""
    found = []
    for key, value in properties:
        text = str(value).lower() if isinstance(value, str | int) else ""
        if text in ("true", "1") and (role := _named(key)) and not words(key) & _ART:
            found.append((key, role))
        elif text in ("false", "0") and words(key) & {"solid", *_COLLISION} and _named(key) is Role.SOLID:
            found.append((f"not {key}", Role.IGNORE))
        elif key.lower() in _DESCRIBING and isinstance(value, str):
            stem = re.split(r"[/\\]", value)[-1].partition(".")[0]
            if role := _named(stem):
                found.append((stem, role))
    if not found:
        return Mark(name, _named(name))
    # Platforms often collide and are one-way too, and water often says that it does not collide.
    said, role = min(found, key=lambda each: (each[1] is Role.SOLID, each[1] is Role.IGNORE))
    return Mark(f"{name} ({said})" if name not in ("", said) else said, role, stated=True)


def is_collision(layer: Mark) -> bool:
    return layer.role is Role.SOLID and bool(words(layer.name) & _COLLISION)


def guess(layer: Mark, own: Mark, likely_solid: bool = False) -> Guess:
    """`likely_solid` is for what exists to be collided with: an IntGrid value, or a tile with collision shapes."""
    climbed = bool((words(layer.name) | words(own.name)) & _CLIMBED)
    role = None if own.role and layer.role is Role.IGNORE and words(layer.name) & _HOLDERS else layer.role
    if own.role not in (None, Role.SOLID):
        role = own.role if own.stated or role is not Role.IGNORE else role
    elif own.role and (role is None or (own.stated and role is Role.IGNORE)):
        role = Role.SOLID
    if role is None:
        return Guess(Role.SOLID if likely_solid else Role.IGNORE, Sureness.FALLBACK)
    if role is not Role.SOLID:
        return Guess(role, climbed=climbed)
    if is_collision(layer):
        return Guess(Role.ONE_WAY if "platform" in words(own.name) else role, Sureness.COLLISION)
    named = own.stated or layer.stated or "platform" in words(layer.name) | words(own.name)
    return Guess(role, Sureness.NAMED if named else Sureness.FALLBACK)


def marks_start(name: str, layer: Mark) -> bool:
    return is_start(name) and not (words(name) | words(layer.name)) & (_THINGS - _HOLDERS)
