"""What opens each door: first by references, then by IDs that match, and last by names.

A false "cannot be finished" costs more than an open door. So where the file leaves it open, any one opener will do.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import Device, device_named, telling_words, terms
from falldamage.levels.guessing.lock_fields import (
    About,
    LockId,
    about,
    amount_needed,
    code_of,
    is_locked,
    lock_ids,
    locking_field,
    needs_all,
    stands_open,
)
from falldamage.levels.guessing.marks import guess_mark
from falldamage.levels.guessing.names import has
from falldamage.levels.guessing.things import Reference, Thing
from falldamage.levels.markers import Key, Lock

OPENERS = (Device.KEY, Device.SWITCH, Device.TRIGGER)
_MOST_DOORS_ALIKE = 2
"""With more doors of one name, a word that is no colour is that of their style: Dungeon Key, Dungeon Door."""


class Opening(NamedTuple):
    lock: Lock
    openers: tuple[Thing, ...]
    reason: str
    is_guessed: bool = False


class Locksmith:
    """Finds what opens the doors of one file."""

    def __init__(self, things: Sequence[Thing], doors: Sequence[Thing], rooms_are_levels: bool) -> None:
        """`rooms_are_levels` where each room is played by itself, so that no key is brought from another."""
        self._doors, self._rooms_are_levels = doors, rooms_are_levels
        self.pointing_at: defaultdict[Thing, list[Reference]] = defaultdict(list)
        """By their target, each with its source in the place of that."""
        for thing in things:
            for label, target in thing.references:
                self.pointing_at[target].append(Reference(label, thing))
        self._at_hand = dict.fromkeys(each for each in things if self.is_at_hand(each))
        self.keys = [each for each in self._at_hand if each.device in (Device.KEY, Device.SWITCH)]
        """And switches."""
        self._names = {(each.room, terms(each.name)) for each in things if each.device}
        self._by_id: defaultdict[tuple[object, str], list[Thing]] = defaultdict(list)
        for each in self._at_hand:
            for entry in dict.fromkeys(_entries_of_opener(each)):
                self._by_id[entry].append(each)

    def openings(self, lifts: Sequence[Thing]) -> dict[Thing, Opening]:
        """Of the doors and of `lifts`. Names alone never make a lift or a wall wait."""
        shut = [each for each in (*self._doors, *lifts) if self._may_be_shut(each)]
        is_lift = set(lifts).__contains__
        found = {each: opening for each in shut if (opening := self._stated(each, is_lift(each)))}
        used = {opener for opening in found.values() for opener in opening.openers}
        rest = [each for each in shut if each not in found and each.device is Device.DOOR and not wanted_ids(each)]
        found |= self._by_shared_words(rest, [each for each in self.keys if each not in used])
        used = {opener for opening in found.values() for opener in opening.openers}
        spare = [each for each in self.keys if each not in used]
        return found | self._by_being_alone([each for each in rest if each not in found], spare)

    def is_at_hand(self, thing: Thing) -> bool:
        """Whether the player gets it, or works it, by going there."""
        if thing.is_hidden or thing.is_creature or thing.device is Device.DOOR:
            return False
        is_dropped = thing.device is Device.KEY and any(each.target.is_creature for each in self.pointing_at[thing])
        return not is_dropped and not any(has(name, v.SHOTS) for name in thing.names)

    def _may_be_shut(self, door: Thing) -> bool:
        said = locking_field(door)
        has_another_way = any(
            source.is_creature or (source.device in OPENERS and source not in self._at_hand)
            for _, source in self.pointing_at[door]
        )
        # A door that needs no key may still wait for a switch.
        is_unlocked = said is not None and not said[1] and not has(said[0], v.KEYS)
        return not (stands_open(door) or door.is_hidden or is_unlocked or has_another_way)

    def _near(self, door: Thing, openers: Iterable[Thing]) -> list[Thing]:
        """Those that the player can bring to it. If some are in its own room, only those."""
        there = [each for each in dict.fromkeys(openers) if self._can_bring(each, door)]
        return [each for each in there if each.room == door.room] or there

    def _can_bring(self, opener: Thing, door: Thing) -> bool:
        return opener.room == door.room if self._rooms_are_levels else opener.room.world == door.room.world

    # What the file states.

    def _stated(self, door: Thing, is_lift: bool) -> Opening | None:
        listed, reason = self._listed_by(door)
        pointing = [each.target for each in self.pointing_at[door] if self._opens(*each, is_lift)]
        pointing = [each for each in dict.fromkeys(pointing) if self._can_bring(each, door)]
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
        if amount or is_all is not None or is_lift:
            keys = Lock.all_of(each.key for each in openers)
            return Opening(
                keys._replace(needs=min(amount or (keys.needs if is_all else 1), keys.needs)), openers, reason
            )
        all_listed = [_plainly(Lock.all_of(_any_of(some) for some in listed))] if listed else []
        return Opening(_unwrapped(Lock.any_of([*all_listed, *(each.key for each in pointing)])), openers, reason)

    def _listed_by(self, door: Thing) -> tuple[list[list[Thing]], str]:
        """For each thing that a door asks for, the openers that will do."""
        said = locking_field(door)
        takes_keys = said is None or said[1]
        referred = [
            Reference(label, target)
            for label, target in door.references
            if target in self._at_hand
            and self._can_bring(target, door)
            and (target.device in OPENERS or (about(label) is About.OPENER and _may_be_fetched(target)))
            and (takes_keys or target.device is not Device.KEY)
            and not has(label, v.SHUTS - v.LOCKS)
        ]
        if referred:
            # Two fields for two switches are those on its two sides.
            are_sides = len({label for label, _ in referred}) > 1 and all(
                target.device is not Device.KEY for _, target in referred
            )
            targets = [target for _, target in referred]
            reason = f"its property {quote(referred[0].label)} points at {quote(targets[0].name)}"
            return [targets] if are_sides else [[each] for each in targets], reason
        matches = [
            (each, self._near(door, self._by_id.get((About.OPENER, each.code), ()))) for each in wanted_ids(door)
        ]
        found = [(each, some) for each, some in matches if some and takes_keys]
        return [some for _, some in found], _because_of(found[0][0]) if found else ""

    def _opens(self, label: str, source: Thing, is_lift: bool) -> bool:
        """Whether what points at a door opens it. A trigger may as well shut it, and a camera only looks at it."""
        if source not in self._at_hand or (has(label, v.SHUTS) and not has(label, v.OPENS)):
            return False
        if source.device in (Device.KEY, Device.SWITCH):
            return True
        is_trigger = source.device is Device.TRIGGER or (source.is_area and not is_lift)
        does_more = any(has(name, v.SHUTS, v.PORTALS, v.NO_DEVICES, v.FITTINGS) for name in source.names)
        return is_trigger and (has(label, v.OPENS) or not (does_more or guess_mark(source.facts)))

    def _sharing_an_id(self, door: Thing) -> tuple[list[Thing], str]:
        """The openers that name it, or else those on its channel."""
        own = [each for each in lock_ids(door) if each.about is not About.OPENER and not has(each.field, v.TARGETS)]
        codes = [*(each.code for each in own), *map(code_of, door.names)]
        if naming := self._near(door, (each for code in codes for each in self._by_id.get((About.DOOR, code), ()))):
            return naming, f"a property of {quote(naming[0].name)} names it"
        for each in () if wanted_ids(door) else own:
            if alike := self._near(door, self._by_id.get((terms(each.field), each.code), ())):
                return alike, f"{_because_of(each)}, as is that of {quote(alike[0].name)}"
        return [], ""

    # What names suggest.

    def _by_shared_words(self, doors: Sequence[Thing], keys: Sequence[Thing]) -> dict[Thing, Opening]:
        by_words, by_colour = _grouped(keys, self._words), _grouped(keys, lambda each: self._words(each) & v.COLOURS)
        alike, found = _grouped(doors, lambda each: (each.room, self._words(each))), {}
        for door in doors:
            words = self._words(door)
            colours = words & v.COLOURS
            most_alike = 1 if all(map(str.isdecimal, words)) else _MOST_DOORS_ALIKE
            if not words or (not colours and len(alike[door.room, words]) > most_alike and not is_locked(door)):
                continue
            fitting = self._near(door, by_words.get(words, ()))
            if fitting := fitting or self._near(door, by_colour.get(colours, ()) if colours else ()):
                shared = " ".join(sorted(words & self._words(fitting[0])))
                reason = f"it shares {quote(shared)} with {quote(fitting[0].name)}"
                found[door] = Opening(Lock.any_of(each.key for each in fitting), tuple(fitting), reason, True)
        return found

    def _words(self, thing: Thing) -> frozenset[str]:
        """Beside a Door, the 2 of Door 2 only counts the copies. So does a number in the name of a prefab."""
        names = [name for name in (*thing.names, *thing.contents) if device_named(name)]
        words = telling_words(thing.name) or next(filter(None, map(telling_words, names)), frozenset())
        plain = tuple(word for word in terms(thing.name) if not word.isdecimal())
        is_counted = (thing.room, plain) in self._names
        in_files = {word for clue in thing.facts.hints if clue.source != "name" for word in terms(clue.text)}
        words = frozenset(word for word in words if not (word.isdecimal() and (is_counted or word in in_files)))
        colours = {word for each in lock_ids(thing) for word in terms(each.value)} | {
            word for name in (*names, *thing.contents) for word in terms(name)
        }
        return words if words & v.COLOURS else words | (colours & v.COLOURS)

    def _by_being_alone(self, doors: Sequence[Thing], spare: Sequence[Thing]) -> dict[Thing, Opening]:
        """One key and one locked door in a room, or else in all the rooms that a key can be carried through."""
        found: dict[Thing, Opening] = {}
        locked, keys = list(filter(is_locked, doors)), [each for each in spare if each.device is Device.KEY]
        scopes: list[Callable[[Thing], object]] = [lambda each: each.room, lambda each: each.room.world]
        for scope in scopes[: 1 if self._rooms_are_levels else 2]:
            keys_in = _grouped(keys, scope)
            for place, (door, *others) in _grouped(locked, scope).items():
                there, amount = keys_in.get(place, []), amount_needed(door)
                is_enough = len(there) >= amount if amount else len(there) == 1
                if not others and is_enough and not self._differ_in_colour(door, there[0]):
                    lock = Lock.all_of(each.key for each in there)
                    counted = f"it needs {amount} of the keys" if amount else "there is one key"
                    lock = lock._replace(needs=min(amount or 1, lock.needs))
                    found[door] = Opening(lock, tuple(there), f"it is the only locked door, and {counted}", True)
            used = {opener for opening in found.values() for opener in opening.openers}
            locked, keys = [each for each in locked if each not in found], [each for each in keys if each not in used]
        return found

    def _differ_in_colour(self, door: Thing, key: Thing) -> bool:
        one, other = (self._words(each) & v.COLOURS for each in (door, key))
        return bool(one and other and one != other)


def wanted_ids(door: Thing) -> list[LockId]:
    return [each for each in lock_ids(door) if each.about is About.OPENER]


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


def _grouped(things: Iterable[Thing], by: Callable[[Thing], object]) -> dict[object, list[Thing]]:
    groups: dict[object, list[Thing]] = {}
    for thing in things:
        groups.setdefault(by(thing), []).append(thing)
    return groups
