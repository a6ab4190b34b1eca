"""What opens a door, where only names say: Red Key and Red Door, or one key and one locked door."""

from collections.abc import Callable, Iterable, Sequence

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import DeviceKind, device_named, telling_words, terms
from falldamage.levels.guessing.lock_fields import (
    amount_needed,
    is_locked,
    lock_ids,
)
from falldamage.levels.guessing.openings import KeyReach, Opening, unused
from falldamage.levels.guessing.things import Thing
from falldamage.levels.markers import Lock

_MOST_DOORS_ALIKE = 2
"""With more doors of one name, a word that is no colour is that of their style: Dungeon Key, Dungeon Door."""


class NameMatcher:
    def __init__(self, things: Sequence[Thing], reach: KeyReach) -> None:
        self._reach = reach
        self._names = {(each.room, terms(each.name)) for each in things if each.device}

    def openings(self, doors: Sequence[Thing], keys: Sequence[Thing]) -> dict[Thing, Opening]:
        """For the doors and the keys or switches of which the file states nothing."""
        found = self._by_shared_words(doors, keys)
        return found | self._by_being_alone([each for each in doors if each not in found], unused(keys, found))

    def _by_shared_words(self, doors: Sequence[Thing], keys: Sequence[Thing]) -> dict[Thing, Opening]:
        by_words, by_colour = _grouped(keys, self._words), _grouped(keys, lambda each: self._words(each) & v.COLOURS)
        alike, found = _grouped(doors, lambda each: (each.room, self._words(each))), {}
        for door in doors:
            words = self._words(door)
            colours = words & v.COLOURS
            most_alike = 1 if all(map(str.isdecimal, words)) else _MOST_DOORS_ALIKE
            if not words or (not colours and len(alike[door.room, words]) > most_alike and not is_locked(door)):
                continue
            fitting = self._reach.near(door, by_words.get(words, ()))
            if fitting := fitting or self._reach.near(door, by_colour.get(colours, ()) if colours else ()):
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
        locked, keys = list(filter(is_locked, doors)), [each for each in spare if each.device is DeviceKind.KEY]
        scopes: list[Callable[[Thing], object]] = [lambda each: each.room, lambda each: each.room.world]
        for scope in scopes[: 1 if self._reach.rooms_are_levels else 2]:
            keys_in = _grouped(keys, scope)
            for place, (door, *others) in _grouped(locked, scope).items():
                there, amount = keys_in.get(place, []), amount_needed(door)
                is_enough = len(there) >= amount if amount else len(there) == 1
                if not others and is_enough and not self._differ_in_colour(door, there[0]):
                    lock = Lock.all_of(each.key for each in there)
                    counted = f"it needs {amount} of the keys" if amount else "there is one key"
                    lock = lock._replace(needs=min(amount or 1, lock.needs))
                    found[door] = Opening(lock, tuple(there), f"it is the only locked door, and {counted}", True)
            locked, keys = [each for each in locked if each not in found], unused(keys, found)
        return found

    def _differ_in_colour(self, door: Thing, key: Thing) -> bool:
        one, other = (self._words(each) & v.COLOURS for each in (door, key))
        return bool(one and other and one != other)


def _grouped(things: Iterable[Thing], by: Callable[[Thing], object]) -> dict[object, list[Thing]]:
    groups: dict[object, list[Thing]] = {}
    for thing in things:
        groups.setdefault(by(thing), []).append(thing)
    return groups
