"""Which bodies of a level are gates, and why any other door counts as open."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import OPENERS, DeviceKind, device_named
from falldamage.levels.guessing.facts import Nature, switch
from falldamage.levels.guessing.lock_fields import is_locked, locking_field, stands_open, wanted_ids
from falldamage.levels.guessing.locks_by_name import NameMatcher
from falldamage.levels.guessing.marks import Mark, Rank, guess_mark, next_level, sends_the_player
from falldamage.levels.guessing.names import has, is_moving
from falldamage.levels.guessing.openings import KeyReach, Opening, unused
from falldamage.levels.guessing.stated_locks import StatedLocks
from falldamage.levels.guessing.things import Thing, ThingBody, box_of
from falldamage.levels.level import STOOD_ON
from falldamage.model.levels import Role

_NEVER_BARRING = (Nature.AREA, Nature.ART, Nature.PASSABLE)
_AROUND_A_DOOR = (v.NEAR_A_DEVICE - v.FILLERS, v.BUILT, v.FLOORS)


class ShutDoor(NamedTuple):
    thing: Thing
    bodies: list[ThingBody]
    opening: Opening
    role: Role
    """Moving for a lift or a bridge."""
    is_way_out: bool = False
    """It leads out of the level. The player walks past it, and is only kept from leaving by it."""


class UnknownDoor(NamedTuple):
    bodies: list[ThingBody]
    reason: str


class Doors(NamedTuple):
    shut: list[ShutDoor]
    unknown: list[UnknownDoor]
    keys: list[Thing]
    """Every key and switch, and the triggers that open something."""


def guess_doors(things: Sequence[Thing], marker_parts: Collection[str | None], reach: KeyReach) -> Doors:
    """`marker_parts` are the keys of the parts that a start, a goal or a teleporter comes from."""
    leaves = {each: bodies for each in things if not each.is_teleporter and (bodies := _leaves(each))}
    lifts = {each: bodies for each in things if each not in leaves and (bodies := _ridden(each))}
    stated = StatedLocks(things, reach)
    waiting = list(filter(stated.may_be_shut, (*leaves, *lifts)))
    openings = {each: opening for each in waiting if (opening := stated.opening(each, each in lifts))}
    # Names alone never make a lift or a wall wait, nor give a door another key than the one that it asks for.
    rest = [
        each for each in waiting if each not in openings and each.device is DeviceKind.DOOR and not wanted_ids(each)
    ]
    openings |= NameMatcher(things, reach).openings(rest, unused(stated.keys, openings))
    shut = [
        ShutDoor(each, lifts[each], opening, Role.MOVING)
        if each in lifts
        else ShutDoor(each, leaves[each], opening, Role.IGNORE, _is_way_out(each, leaves[each]))
        for each, opening in openings.items()
    ]
    unknown = [
        UnknownDoor(some, _waits_for(each, stated) or "nothing says what opens it")
        for each, bodies in leaves.items()
        if each not in openings
        for some in _barring(each, bodies, marker_parts)
    ]
    reasons = ((bodies, _waits_for(each, stated)) for each, bodies in lifts.items() if each not in openings)
    unknown += [UnknownDoor(bodies, reason) for bodies, reason in reasons if reason]
    used = [opener for opening in openings.values() for opener in opening.openers]
    return Doors(shut, unknown, list(dict.fromkeys([*stated.keys, *used])))


def _leaves(thing: Thing) -> list[ThingBody]:
    """What bars the way while it is shut: not its frame, and its areas only if it has nothing else."""
    if thing.device in OPENERS or thing.is_creature or not thing.bodies:
        return []
    mark = guess_mark(thing.facts)
    usable = [body for body in thing.bodies if body.part.role in (Role.IGNORE, Role.MOVING, *STOOD_ON)]
    solid = [body for body in usable if body.facts.nature not in _NEVER_BARRING]
    if thing.device is None and mark and mark.kind is Mark.GOAL:  # what is solid in it is stood on
        return [body for body in usable if body.is_hollow and body.facts.nature is not Nature.ART]
    if thing.device is None:
        is_ridden = any(body.part.role is Role.MOVING for body in solid)  # then it waits as a lift does
        return solid if not is_ridden and _is_a_barrier(thing) else []
    if mark and mark.kind is Mark.START:
        return []
    title = thing.facts.title
    own = [body for body in solid if body.facts.title == title or not has(body.facts.title, *_AROUND_A_DOOR)]
    named = [body for body in solid if device_named(body.facts.title) is DeviceKind.DOOR]
    areas = [body for body in usable if body.facts.nature is Nature.AREA and not sends_the_player(thing.facts)]
    return named or [body for body in own if body.facts.nature is Nature.MOVING] or own or areas


def _is_a_barrier(thing: Thing) -> bool:
    """A Moving Wall that lies flat is a floor, which its switch does not take away."""
    names = thing.names[:2]
    if not any(has(name, v.BARRIERS) for name in names):
        return any(has(name, v.HATCHES) for name in names)
    width, height, *depth = np.ptp(box_of(thing.bodies), axis=0)
    return bool(height >= min([width, *depth]))


def _ridden(thing: Thing) -> list[ThingBody]:
    if thing.device is not None:
        return []
    moving = [body for body in thing.bodies if body.part.role is Role.MOVING]
    if moving or not any(has(name, v.BRIDGES) or is_moving(name) for name in thing.names[:2]):
        return moving
    return [body for body in thing.bodies if body.part.role in STOOD_ON]


def _is_way_out(door: Thing, bodies: list[ThingBody]) -> bool:
    """Something solid bars the way wherever it leads. A side view does not say what is solid, so there names tell."""
    if all(body.facts.nature is Nature.AREA for body in bodies):
        return True
    mark = guess_mark(door.facts)
    is_goal = mark is not None and mark.kind is Mark.GOAL and mark.rank > Rank.LONE
    return door.facts.layer is not None and (is_goal or next_level(door.facts) is not None)


def _barring(door: Thing, bodies: list[ThingBody], marker_parts: Collection[str | None]) -> list[list[ThingBody]]:
    """The bodies of each place where a door would bar the way, if it did not count as open.

    A door that is like a goal or a teleporter is a doorway too. And plain tiles in a layer Doors are only a picture.
    """
    is_a_doorway = _is_way_out(door, bodies) or any(body.part.key in marker_parts for body in bodies)
    is_a_picture = door.facts.nature is Nature.TILES and not (door.facts.name or is_locked(door))
    if door.device is not DeviceKind.DOOR or is_a_doorway or is_a_picture or stands_open(door):
        return []
    hollow = [body for body in bodies if body.is_hollow]
    return [[body] for body in hollow] if door.is_painted else [hollow] * bool(hollow)


def _waits_for(thing: Thing, stated: StatedLocks) -> str:
    """Why it is not known what opens it, if the file says that something must."""
    for _, source in stated.pointing_at[thing]:
        if source.is_creature:
            return f"it seems to wait for {quote(source.name)}, which is an enemy"
        if source.device in OPENERS and not stated.is_at_hand(source):
            return f"{quote(source.name)} opens it, and that is not simply touched"
    said = locking_field(thing)
    if said and not said[1] and thing.device is DeviceKind.DOOR:
        return "it is not locked"
    if wanted := wanted_ids(thing):
        return f"it asks for {quote(wanted[0].value)}, which is not found"
    conditions = (field for field, value in thing.settings if switch(value) and has(field, v.CONDITIONS_TO_OPEN))
    if field := next(conditions, None):
        return f"its property {quote(field)} is on, and it is not known what that waits for"
    return "it is locked, and it is not known which key opens it" if is_locked(thing) else ""
