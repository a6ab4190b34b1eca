"""What a body in an engine scene is, from its type and from the names on it and around it."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from falldamage.levels.level import Part
from falldamage.levels.markers import Position
from falldamage.levels.readers import roles
from falldamage.model.levels import Role

_DEFAULT_NAME = re.compile(
    r"((static|animatable|kinematic|character|rigid)_?body|area|(static_)?colli(sion|der)_?(shape|polygon)?|col|trigger"
    r"|node|spatial|game_?object|mesh(instance)?|body|model|root)?([23]d)?[\s\d_().@]*",
    re.IGNORECASE,
)
_DEFAULT_TAGS = {"", "untagged", "default"}
_MOST_TAGS = 2
_PLACES_TO_RESPAWN = {"point", "checkpoint", "savepoint", "flag", "set", "item", "pickup"}
_ENEMIES = {"enemy", "enemie", "monster", "mob", "npc", "boss", "bullet", "slime"}


class BodyKind(Enum):
    """The value is added to the part's name, since an area and a floor may be named alike."""

    STATIC = ""
    AREA = "area"
    """An area or a trigger. It is never solid."""
    MOVING = "moving"
    """Animated or kinematic."""
    LOOSE = "loose"
    """A prop that physics moves, or another character. It is listed, but left out."""
    PASSABLE = "not solid"
    """A collider whose settings let the player fall through it."""
    ART = "no collision"
    """A mesh or tiles that are only drawn. They are listed, so that they can be made solid by hand."""


_OWN_ROW = (BodyKind.AREA, BodyKind.PASSABLE, BodyKind.ART)


class SceneBody(NamedTuple):
    name: str
    parents: Sequence[str] = ()
    """Nearest first, and without the scene's root, which is named after the level."""
    tags: Sequence[str] = ()
    """Groups and tags. They are part of its name in the roles table, so that a surface modifier can match one."""
    hints: Sequence[str] = ()
    """Names that count only if they suggest a role: its layer, its script, the scene that it is an instance of."""
    kind: BodyKind = BodyKind.STATIC
    one_way: bool = False
    path: Sequence[Position] = ()
    """Where it travels, as offsets in the world from where it stands. A body with a path is moving."""
    noun: str = "node"
    """What the engine calls such a thing: node, object, tile."""
    falls: bool = False
    """Its path only leads down, as a crumbling platform's does. So it is a floor where it stands, and no lift."""
    reason: str = ""
    """Why it is passable. See `Part.reason`."""
    copy_of: str = ""
    """What it is in the prefab or scene that it comes from. See `in_copy`."""
    copy_id: int = 0
    """The same for all the bodies of one copy."""
    formerly: "SceneBody | None" = None
    """As version 2 read it, where that gave it another key. A role that was saved under that key still holds."""

    @property
    def title(self) -> str:
        """Its own name, or a parent's where it still has the name that the engine gave it."""
        named = (name for name in (self.name, *self.parents) if not _DEFAULT_NAME.fullmatch(name))
        return roles.tidy(next(named, self.name)) or "Unnamed"

    @property
    def names(self) -> list[str]:
        return [self.title, *self.tags, *self.hints]

    def in_copy(self, file: str, inner_names: Sequence[str], top: object) -> "SceneBody":
        """`inner_names` lead from it up to the copy's `top` object, whose own name differs from copy to copy."""
        inner = next((name for name in inner_names if not _DEFAULT_NAME.fullmatch(name)), "")
        return self._replace(copy_of=file, copy_id=id(top)).piece(inner)

    def piece(self, *names: str) -> "SceneBody":
        """One of several things in a copy that may each need a role, such as one kind of tile."""
        named = [self.copy_of, *filter(None, map(roles.tidy, names))]
        return self._replace(copy_of=": ".join(named)) if self.copy_of else self

    def as_art(self, noun: str) -> "SceneBody":
        return self._replace(kind=BodyKind.ART, noun=noun, tags=(), one_way=False, path=())

    def passable(self, reason: str) -> "SceneBody":
        if self.kind not in (BodyKind.STATIC, BodyKind.MOVING):
            return self
        return self._replace(kind=BodyKind.PASSABLE, reason=reason, formerly=self.formerly or self)


def goal_name(body: SceneBody) -> str:
    """The name that makes a body a goal, or nothing."""
    if body.kind is BodyKind.AREA:
        return next(filter(roles.is_goal, body.names), "")
    return next(filter(roles.is_only_a_goal, (body.title, *body.tags)), "")


def is_goal_body(body: SceneBody) -> bool:
    return bool(goal_name(body))


def is_checkpoint(body: SceneBody) -> bool:
    return any(map(roles.is_later_spawn, (body.title, *body.tags)))


def body_part(body: SceneBody, count: int) -> Part:
    """The row of the roles table that a body counts under. Its key holds the name that decided its role."""
    part = _guessed_part(body, count)
    former_key = _guessed_part(body.formerly, 0).key if body.formerly else part.key
    if body.falls and part.role is Role.MOVING:
        key, role = part.key.removesuffix("(moving)") + "(falls)", Role.ONE_WAY if body.one_way else Role.SOLID
        part = part._replace(key=key, role=role, reason="its animation only drops it")
    # The area and the floor of one prefab need a row each.
    state = Role.ONE_WAY.value if body.one_way else body.kind.value if body.kind in _OWN_ROW else ""
    copy_of = f"{body.copy_of} ({state})" if body.copy_of and state else body.copy_of
    return part._replace(copy_of=copy_of, former_key="" if former_key == part.key else former_key)


def _guessed_part(body: SceneBody, count: int) -> Part:
    if body.kind is BodyKind.ART:
        key = " / ".join(map(roles.tidy, (body.title, *body.tags)))
        return Part(f"{key} ({body.kind.value})", Role.IGNORE, count, body.noun, reason="it has no collision")
    role, reason = _guess_for_area(body) if body.kind is BodyKind.AREA else _guess_for_solid(body)
    state = body.kind.value
    if body.kind is BodyKind.LOOSE and role is not Role.KILL:
        role = Role.IGNORE
    elif body.kind is BodyKind.PASSABLE:
        role = role if role in (Role.WATER, Role.KILL, Role.LADDER) else Role.IGNORE
    elif role in (None, Role.SOLID, Role.ONE_WAY, Role.NO_FALL_DAMAGE) and body.kind is not BodyKind.AREA:
        if roles.is_door(body.title):
            role = Role.IGNORE
        elif body.path or body.kind is BodyKind.MOVING or roles.is_moving(body.title):
            role, state = Role.MOVING, BodyKind.MOVING.value
        elif body.one_way:
            role, state = Role.ONE_WAY, Role.ONE_WAY.value
    tags = [tag for tag in body.tags if tag.lower() not in _DEFAULT_TAGS][:_MOST_TAGS]
    key = " / ".join(dict.fromkeys(roles.tidy(name) for name in (body.title, *tags, reason or goal_name(body)) if name))
    # A collider is solid because the engine says so. What an area does is in its script, which is not read.
    fallback = Role.IGNORE if body.kind is BodyKind.AREA else Role.SOLID
    assumed = role is None and body.kind is BodyKind.AREA and not (goal_name(body) or is_checkpoint(body))
    part = Part(f"{key} ({state})" if state else key, role or fallback, count, body.noun, assumed)
    return part._replace(reason=body.reason) if part.role is Role.IGNORE else part


def _guess_for_solid(body: SceneBody) -> tuple[Role | None, str]:
    """The engine collides with it, so no name makes it scenery. Returns the role, and the name that suggests it."""
    guesses = [(roles.guess_role_of_mesh(name), name) for name in body.names]
    guesses += [(roles.guess_role_strictly(name), name) for name in body.parents]
    return next((guess for guess in guesses if guess[0] not in (None, Role.SOLID, Role.IGNORE)), (None, ""))


def _guess_for_area(body: SceneBody) -> tuple[Role | None, str]:
    """An area may be water, deadly or a ladder. One on an enemy goes where the enemy goes, so it is none of these."""
    if any(roles.words(name) & _ENEMIES for name in (body.title, *body.tags, *body.parents[:1])):
        return None, ""
    guesses = [(roles.guess_role_of_area(name), name) for name in body.names]
    guesses += [(roles.guess_role_strictly(name), name) for name in body.parents]
    if not any(roles.words(name) & _PLACES_TO_RESPAWN for name in body.names):  # a Respawn Zone sends one there
        guesses += [(Role.KILL, name) for name in body.names if roles.words(name) & {"respawn", "respawner"}]
    return next((guess for guess in guesses if guess[0] in (Role.WATER, Role.KILL, Role.LADDER)), (None, ""))
