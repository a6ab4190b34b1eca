"""A thing's role, and the reason for it.

What the file states outranks any name: a collider is never scenery, and an area is never solid. Then come its
properties, its own names, and last those of its layer or its parents.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import BODIES, SIDE_VIEW, Clue, Facts, Nature, file_stem, switch
from falldamage.levels.guessing.marks import Mark, Rank, guess_mark
from falldamage.levels.guessing.names import VOLUME_ROLES, has, is_door, is_moving, is_only, role_of, role_of_group
from falldamage.levels.guessing.springs import held_spring, is_refill, own_spring
from falldamage.levels.level import STOOD_ON, Part
from falldamage.model.levels import Role

_NOTHING_SAID = "nothing says what it is"
_FIGURES = {Mark.START: (Nature.MESH, Nature.TILES, Nature.CELLS), Mark.GOAL: (Nature.BRUSH,)}


class Evidence(IntEnum):
    SCENERY = -1
    """It would be solid, but its layer is scenery."""
    FALLBACK = 0
    """In a side view, it counts only while there is no collision layer."""
    NAMED = 1
    PROPERTY = 2
    COLLISION = 3
    """It is in a collision layer."""


class Guess(NamedTuple):
    role: Role
    reason: str
    evidence: Evidence = Evidence.NAMED
    assumed: bool = False
    """See `Part.assumed`."""
    only_refills: bool = False

    def part(self, key: str, count: int, kind: str) -> Part:
        return Part(key, self.role, count, kind, self.assumed, reason=self.reason, only_refills=self.only_refills)


def guess_role(facts: Facts) -> Guess:
    if facts.is_route:
        return Guess(Role.IGNORE, "it is the path of a platform")
    is_area = facts.nature is Nature.AREA
    guess = _in_layer(facts, facts.layer) if facts.layer else _of_area(facts) if is_area else _of_solid(facts)
    guess = _as_a_spring(facts, guess) or guess
    if facts.stated and not (facts.nature is Nature.PASSABLE and guess.role in (*VOLUME_ROLES, Role.BOUNCE)):
        return Guess(*facts.stated)
    if facts.nature is Nature.LOOSE and guess.role is not Role.KILL:
        return Guess(Role.IGNORE, "it is a loose prop or a character")
    is_plain = not is_area and (guess.assumed or guess.role in STOOD_ON)
    if is_plain and is_door(facts.title) and guess.evidence is not Evidence.PROPERTY:
        return Guess(Role.IGNORE, "it is a door, and doors count as open")
    mark = guess_mark(facts)
    # The mesh or the tile that stands for the player is no obstacle, but one that is a goal may well be.
    is_figure = mark and facts.nature in _FIGURES.get(mark.kind, ()) and guess.role is Role.SOLID
    if mark and mark.rank > Rank.LONE and (is_figure or guess.role is Role.IGNORE):
        return Guess(Role.IGNORE, f"it may mark a {mark.kind.value}, as {mark.reason}")
    if not is_plain:
        return guess
    return _moving(facts) or (Guess(Role.ONE_WAY, "its collision is one-way") if facts.one_way else guess)


def guess_region(name: str) -> Guess:
    """A region is an area, unless its name says nothing but that it is stood on."""
    guess = guess_role(Facts(name, nature=Nature.AREA))
    if guess.role is not Role.IGNORE:
        return guess
    if (role := role_of_group(name)) and role in STOOD_ON:
        return Guess(role, str(Clue("name", name)))
    return Guess(Role.IGNORE, "its name does not say what it does")


def settled(guesses: Sequence[Guess]) -> Iterator[Guess]:
    """The guesses for all the parts of a side view, each in the light of the others."""
    has_collision = any(guess.evidence is Evidence.COLLISION for guess in guesses)
    has_ground = any(guess.role in STOOD_ON for guess in guesses)
    for guess in guesses:
        if has_collision and guess.evidence is Evidence.FALLBACK:
            yield Guess(Role.IGNORE, "the level has a collision layer, and it is not in it", assumed=True)
        elif not has_ground and guess.evidence is Evidence.SCENERY:
            yield Guess(Role.SOLID, "it seems to be scenery, but nothing else is solid", assumed=True)
        else:
            yield guess


def _as_a_spring(facts: Facts, otherwise: Guess) -> Guess | None:
    """Spring Water stays water. But a Trampoline among the Traps is no trap, since its own name comes first."""
    if reason := own_spring(facts):
        other = _said(facts)
    else:
        reason, other = held_spring(facts), otherwise
    if not reason or (other and other.role in VOLUME_ROLES):
        return None
    if facts.layer and (facts.layer.drifts or has(facts.layer.label, v.BACKDROPS)):
        return None
    names = [*facts.names, facts.layer.name if facts.layer else "".join(facts.parents[:1])]
    return Guess(Role.BOUNCE, reason, only_refills=any(map(is_refill, names)))


def _by_name(name: str, nature: Nature) -> Role | None:
    role = role_of(name, may_be_hollow=nature in (Nature.AREA, *SIDE_VIEW))
    if nature is Nature.AREA and role not in VOLUME_ROLES:
        more = (role for role, each in v.AREA_ROLES if has(name, each) and not has(name, v.FITTINGS, v.ITEMS))
        return Role.KILL if is_only(name, v.PITS) else next(more, None)
    if nature in SIDE_VIEW:  # there a Slime is an enemy, and a Back Wall is behind the player
        is_art = role is Role.SOLID and has(name, v.ART) and not has(name, v.COLLISION)
        return Role.IGNORE if is_art or has(name, v.CREATURES, v.ITEMS, v.NOT_TERRAIN) else role
    if nature is Nature.BRUSH and role is None and has(name, v.VOLUMES) and not has(name, v.TERRAIN):
        return Role.IGNORE
    return None if role is Role.IGNORE and nature in BODIES else role


def _by_properties(facts: Facts) -> Iterator[Guess]:
    """A switch such as `collides` or `oneWay`, or a value such as `type: water`, unless that is an item's type."""
    for key, value in facts.properties:
        role, state = _by_name(key, facts.nature), switch(value)
        if state is None:
            describes = key.lower() in v.DESCRIBING and not has(facts.name, v.CREATURES, v.ITEMS)
            role = _by_name(file_stem(value), facts.nature) if describes else None
        elif has(key, v.ART, v.CONDITIONS):
            continue
        elif not state:
            role = Role.IGNORE if role is Role.SOLID and has(key, v.COLLISION, v.SOLID) else None
        if role:
            said = quote(value if state is None else state)
            yield Guess(role, f"its property {quote(key)} is {said}", Evidence.PROPERTY)


def _said(facts: Facts) -> Guess | None:
    """What a thing says about itself. Platforms often collide and are one-way too, and water often does not collide."""
    if facts.nature in SIDE_VIEW and (stated := list(_by_properties(facts))):
        return min(stated, key=lambda guess: (guess.role is Role.SOLID, guess.role is Role.IGNORE))
    named = [
        Guess(role, str(clue))
        for at, clue in enumerate(facts.clues)
        if (role := _by_name(clue.text, facts.nature))
        # An object of the class Loot may be called Wall, and is none.
        and not (at and facts.nature is Nature.OBJECT and role in (Role.SOLID, Role.IGNORE))
    ]
    return min(named, key=lambda guess: guess.role is Role.SOLID, default=None)


def _by_parents(facts: Facts) -> Iterator[Guess]:
    return (Guess(role, str(Clue("parent", name))) for name in facts.parents if (role := role_of_group(name)))


def _of_solid(facts: Facts) -> Guess:
    """A Floor in the group Water is the floor of the pool, and solid. A mere Collider there is the water."""
    own, is_body = _said(facts), facts.nature in BODIES
    if own and own.role is not Role.SOLID:
        return own
    is_floor = has(facts.title, v.FLOORS)
    for above in _by_parents(facts):
        if above.role is Role.SOLID and not is_body:
            return own or above
        is_overruled = (own or is_body) if above.role is Role.IGNORE else is_floor and above.role not in STOOD_ON
        if above.role is not Role.SOLID and not is_overruled:
            return above
    return Guess(Role.SOLID, "it has collision") if is_body else own or Guess(Role.SOLID, _NOTHING_SAID, assumed=True)


def _of_area(facts: Facts) -> Guess:
    """One on an enemy goes where the enemy goes, so it is no part of the level."""
    for name in (facts.title, *(tag.text for tag in facts.tags), *facts.parents[:1]):
        if has(name, v.CREATURES):
            return Guess(Role.IGNORE, f"it is an area that goes with {quote(name)}", assumed=True)
    guesses = [_said(facts), *_by_parents(facts)]
    if not any(has(name, v.PLACES_TO_RESPAWN) for name in facts.names):
        guesses += [Guess(Role.KILL, str(clue)) for clue in facts.clues if has(clue.text, v.RESPAWNS)]
    unknown = Guess(Role.IGNORE, "it is an area, and nothing says what it does", assumed=True)
    return next((guess for guess in guesses if guess and guess.role in VOLUME_ROLES), unknown)


def _in_layer(facts: Facts, layer: Facts) -> Guess:
    own, around = _said(facts), _said(layer)
    is_stated, is_layer_stated = (bool(each and each.evidence is Evidence.PROPERTY) for each in (own, around))
    in_layer = str(Clue("layer", layer.label))
    role = around.role if around else None
    is_collision = role is Role.SOLID and has(layer.label, v.COLLISION)
    is_art = role in (None, Role.IGNORE) and has(layer.label, v.ART)
    is_scenery = is_art or (layer.drifts and not (is_layer_stated or is_collision))
    is_holder = role is Role.IGNORE and has(layer.label, v.HOLDERS)

    # Only a property overrules a layer that is left out, and a solid shape keeps its layer's special role.
    is_overruled = not is_stated if role is Role.IGNORE else own and own.role is Role.SOLID and role is not Role.SOLID
    if role and is_overruled and not is_holder:
        own = None
    guess = own or (around and around._replace(reason=in_layer))
    # A tile says the same wherever it is painted, so it cannot overrule a scenery layer. An object can.
    if is_scenery and not (is_stated and facts.nature is Nature.OBJECT):
        collides = facts.nature is Nature.CELLS or (guess and guess.role is Role.SOLID)
        reason = f"{in_layer}, which is scenery" if is_art else "its layer scrolls at its own pace"
        return Guess(Role.IGNORE, reason, Evidence.SCENERY if collides else Evidence.NAMED)
    if guess is None:
        return _unnamed(facts, layer)
    if guess.role is not Role.SOLID:
        return Guess(Role.IGNORE, _NOTHING_SAID, assumed=True) if is_holder and not own and facts.label else guess
    if is_collision and has(facts.label, v.PLATFORM):
        return Guess(Role.ONE_WAY, "it is a platform in a collision layer", Evidence.COLLISION)
    if is_collision:
        return Guess(Role.SOLID, in_layer, Evidence.COLLISION)
    is_sure = is_stated or is_layer_stated or has(f"{layer.label} {facts.label}", v.PLATFORM)
    return guess if is_sure else guess._replace(evidence=Evidence.FALLBACK)


def _unnamed(facts: Facts, layer: Facts) -> Guess:
    """What a side view does not explain is most likely art."""
    reasons = [str(clue) for clue in (*facts.clues[:1], Clue("layer", layer.label)) if has(clue.text, v.TERRAIN)]
    if facts.nature is Nature.CELLS:
        reasons.append("it is an IntGrid value, or a tile with collision shapes")
    role, reason = (Role.SOLID, reasons[0]) if reasons else (Role.IGNORE, _NOTHING_SAID)
    return Guess(role, reason, Evidence.FALLBACK, assumed=True)


def _moving(facts: Facts) -> Guess | None:
    """For something that is stood on, or of which nothing is known."""
    if facts.falls:
        return Guess(Role.ONE_WAY if facts.one_way else Role.SOLID, "its animation only drops it")
    if facts.path:
        return Guess(Role.MOVING, "it has a path")
    clues = [*facts.clues[:1], *([Clue("layer", facts.layer.label)] if facts.layer else [])]
    reasons = [str(clue) for clue in clues if is_moving(clue.text)]
    reasons += ["it is a body that is made to be moved"] * (facts.nature is Nature.MOVING)
    if not reasons:
        return None
    denials = [
        f"its property {quote(key)} is false"
        for key, value in facts.properties
        if is_only(key, v.PLATFORM, {"is"}) and switch(value) is False
    ]
    denials += [str(clue) for clue in facts.clues[:1] if has(clue.text, v.NOT_RIDDEN)]
    return Guess(Role.IGNORE, f"{denials[0]}, so it carries nobody") if denials else Guess(Role.MOVING, reasons[0])
