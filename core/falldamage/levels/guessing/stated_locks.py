"""What opens a door, where the file states it: by a reference, or by IDs that match.

A false "cannot be finished" costs more than an open door. So where the file leaves it open, any one opener will do.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import OPENERS, DeviceKind, terms
from falldamage.levels.guessing.lock_fields import (
    About,
    LockId,
    about,
    amount_needed,
    code_of,
    lock_ids,
    locking_field,
    needs_all,
    stands_open,
    wanted_ids,
)
from falldamage.levels.guessing.marks import guess_mark
from falldamage.levels.guessing.names import has
from falldamage.levels.guessing.openings import KeyReach, Opening
from falldamage.levels.guessing.things import Thing, ThingLink
from falldamage.levels.markers import Key, Lock


class StatedLocks:
    def __init__(self, things: Sequence[Thing], reach: KeyReach) -> None:
        self._reach = reach
        self.pointing_at: defaultdict[Thing, list[ThingLink]] = defaultdict(list)
        """By their target, each with its source in the place of that."""
        for thing in things:
            for label, target in thing.references:
                self.pointing_at[target].append(ThingLink(label, thing))
        self._at_hand = dict.fromkeys(each for each in things if self.is_at_hand(each))
        self.keys = [each for each in self._at_hand if each.device in (DeviceKind.KEY, DeviceKind.SWITCH)]
        """And switches."""
        self._by_id: defaultdict[tuple[object, str], list[Thing]] = defaultdict(list)
        for each in self._at_hand:
            for entry in dict.fromkeys(_entries_of_opener(each)):
                self._by_id[entry].append(each)

    def is_at_hand(self, thing: Thing) -> bool:
        """Whether the player gets it, or works it, by going there."""
        if thing.is_hidden or thing.is_creature or thing.device is DeviceKind.DOOR:
            return False
        is_dropped = thing.device is DeviceKind.KEY and any(each.target.is_creature for each in self.pointing_at[thing])
        return not is_dropped and not any(has(name, v.SHOTS) for name in thing.names)

    def may_be_shut(self, door: Thing) -> bool:
        said = locking_field(door)
        has_another_way = any(
            source.is_creature or (source.device in OPENERS and source not in self._at_hand)
            for _, source in self.pointing_at[door]
        )
        # A door that needs no key may still wait for a switch.
        is_unlocked = said is not None and not said[1] and not has(said[0], v.KEYS)
        return not (stands_open(door) or door.is_hidden or is_unlocked or has_another_way)

    def opening(self, door: Thing, is_lift: bool) -> Opening | None:
        listed, reason = self._listed_by(door)
        pointing = [each.target for each in self.pointing_at[door] if self._opens(*each, is_lift)]
        pointing = [each for each in dict.fromkeys(pointing) if self._reach.can_bring(each, door)]
        if pointing:
            reason = reason or f"{quote(pointing[0].name)} points at it"
        elif not listed:
            pointing, reason = self._sharing_an_id(door)
        named = [each for some in listed for each in some]
        pointing = [each for each in pointing if each not in named]
        openers = (*named, *pointing)
        # A button that rides on its lift is worked by whoever boards it.
        if not openers or (is_lift and any(door.facts.name in each.facts.parents for each in openers)):
            return None
        amount, is_all = amount_needed(door), needs_all(door)
        groups, others = [_any_of(some) for some in listed], [each.key for each in pointing]
        if amount or is_all:
            lock = Lock.all_of([*groups, *others] if is_all else (each.key for each in openers))
            lock = lock._replace(needs=min(amount or lock.needs, lock.needs))
        elif is_lift or is_all is False:  # a lift has a button at each stop
            lock = Lock.any_of(each.key for each in openers)
        else:
            lock = Lock.any_of([_plainly(Lock.all_of(groups)), *others] if groups else others)
        return Opening(_unwrapped(lock), openers, reason)

    def _listed_by(self, door: Thing) -> tuple[list[list[Thing]], str]:
        """For each thing that a door asks for, the openers that will do."""
        said = locking_field(door)
        takes_keys = said is None or said[1]
        referred = [
            ThingLink(label, target)
            for label, target in door.references
            if target in self._at_hand
            and self._reach.can_bring(target, door)
            and (target.device in OPENERS or (about(label) is About.OPENER and _may_be_fetched(target)))
            and (takes_keys or target.device is not DeviceKind.KEY)
            and not has(label, v.SHUTS - v.LOCKS)
        ]
        if referred:
            # Two fields for two switches are those on its two sides.
            are_sides = len({label for label, _ in referred}) > 1 and all(
                target.device is not DeviceKind.KEY for _, target in referred
            )
            targets = [target for _, target in referred]
            reason = f"its property {quote(referred[0].label)} points at {quote(targets[0].name)}"
            return [targets] if are_sides else [[each] for each in targets], reason
        matches = [
            (each, self._reach.near(door, self._by_id.get((About.OPENER, each.code), ()))) for each in wanted_ids(door)
        ]
        found = [(each, some) for each, some in matches if some and takes_keys]
        return [some for _, some in found], _because_of(found[0][0]) if found else ""

    def _opens(self, label: str, source: Thing, is_lift: bool) -> bool:
        """Whether what points at a door opens it. A trigger may as well shut it, and a camera only looks at it."""
        if source not in self._at_hand or (has(label, v.SHUTS) and not has(label, v.OPENS)):
            return False
        if source.device in (DeviceKind.KEY, DeviceKind.SWITCH):
            return True
        is_trigger = source.device is DeviceKind.TRIGGER or (source.is_area and not is_lift)
        does_more = any(has(name, v.SHUTS, v.PORTALS, v.NO_DEVICES, v.FITTINGS) for name in source.names)
        return is_trigger and (has(label, v.OPENS) or not (does_more or guess_mark(source.facts)))

    def _sharing_an_id(self, door: Thing) -> tuple[list[Thing], str]:
        """The openers that name it, or else those on its channel."""
        own = [each for each in lock_ids(door) if each.about is not About.OPENER and not has(each.field, v.TARGETS)]
        codes = [*(each.code for each in own), *map(code_of, door.names)]
        if naming := self._reach.near(
            door, (each for code in codes for each in self._by_id.get((About.DOOR, code), ()))
        ):
            return naming, f"a property of {quote(naming[0].name)} names it"
        for each in () if wanted_ids(door) else own:
            if alike := self._reach.near(door, self._by_id.get((terms(each.field), each.code), ())):
                return alike, f"{_because_of(each)}, as is that of {quote(alike[0].name)}"
        return [], ""


def _entries_of_opener(thing: Thing) -> Iterable[tuple[object, str]]:
    """What a door may find it by. Anything that can be picked up may be asked for by name."""
    if thing.device in OPENERS or _may_be_fetched(thing):
        codes = (code_of(name) for name in (*thing.names, *thing.contents))
        yield from ((About.OPENER, code) for code in codes if not code.isdecimal() or thing.device)
    if thing.device not in OPENERS or any(has(name, v.SHUTS - v.LOCKS) for name in thing.names):
        return
    ids = lock_ids(thing)
    names_its_door = any(each.about is About.DOOR for each in ids)
    for each in ids:
        yield About.DOOR if each.about is About.DOOR else About.OPENER, each.code
        if has(each.field, v.TRIGGERS):  # as in `triggers: 3`
            yield About.DOOR, each.code
        if not names_its_door:
            yield terms(each.field), each.code


def _may_be_fetched(thing: Thing) -> bool:
    is_ground = any(not body.is_hollow for body in thing.bodies)
    return not is_ground and not any(has(name, v.FITTINGS, v.NO_DEVICES, v.SPAWNS, v.PLAYERS) for name in thing.names)


def _because_of(lock_id: LockId) -> str:
    return f"its property {quote(lock_id.field)} is {quote(lock_id.value)}"


def _any_of(openers: Collection[Thing]) -> Key | Lock:
    return _plainly(Lock.any_of(each.key for each in openers))


def _plainly(lock: Lock) -> Key | Lock:
    return lock.openers[0] if len(lock.openers) == 1 else lock


def _unwrapped(lock: Lock) -> Lock:
    return inner if isinstance(inner := _plainly(lock), Lock) else lock
