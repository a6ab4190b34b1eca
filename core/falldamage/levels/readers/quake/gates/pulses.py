"""Each time that something can go off, with where the player must have been by then.

What is not known, such as a shot, is taken to be possible at any time. So a lock never asks for more than the game.
"""

from collections.abc import Sequence
from typing import NamedTuple

from falldamage.levels.markers import Key, Lock


class Pulse(NamedTuple):
    needs: Key | Lock | None = None
    """None if it can come wherever the player has been."""
    unknown: str = ""
    """What else it takes, such as a shot."""
    repeats: bool = False
    """It can come again and again, and so fills a counter by itself."""
    has_other_way: bool = False
    """Something that is known would do instead of the unknown."""


def nth(pulses: Sequence[Pulse], count: int = 1) -> list[Pulse]:
    """The one pulse that comes when `count` of these have come, or none if there are too few."""
    if count > 1 and any(pulse.repeats for pulse in pulses):
        singly = nth([pulse for pulse in pulses if not pulse.repeats], count)
        return nth([*(pulse for pulse in pulses if pulse.repeats), *singly])
    if len(pulses) < count:
        return []
    free = sorted((pulse for pulse in pulses if pulse.needs is None), key=lambda pulse: bool(pulse.unknown))
    if len(free) >= count:
        has_other_way = count == 1 and any(pulse.needs or pulse.has_other_way for pulse in pulses)
        return [free[count - 1]._replace(repeats=False, has_other_way=has_other_way)]
    unknown = next((pulse.unknown for pulse in pulses if pulse.unknown), "")
    return [Pulse(_lock([pulse.needs for pulse in pulses if pulse.needs], count - len(free)), unknown)]


def once_both(pulses: Sequence[Pulse], conditions: Sequence[Pulse]) -> list[Pulse]:
    """The pulses, each held back until one of the conditions has come."""
    return [
        both._replace(repeats=pulse.repeats)
        for condition in nth(conditions)
        for pulse in pulses
        for both in nth([pulse._replace(repeats=False), condition], 2)
    ]


def _lock(openers: Sequence[Key | Lock], needs: int) -> Key | Lock:
    """As flat as it can be."""
    if needs == 1:
        lock = Lock.any_of(each for opener in openers for each in _members(opener, is_any=True))
    elif needs == len(openers):
        lock = Lock.all_of(each for opener in openers for each in _members(opener, is_any=False))
    else:  # a key that counts twice gets a lock of its own, since the keys of one lock are a set
        lock = Lock(tuple(Lock((each,), 1) if each in openers[:at] else each for at, each in enumerate(openers)), needs)
    return lock.openers[0] if len(lock.openers) == 1 else lock


def _members(opener: Key | Lock, is_any: bool) -> Sequence[Key | Lock]:
    is_alike = isinstance(opener, Lock) and opener.needs == (1 if is_any else len(opener.openers))
    return opener.openers if isinstance(opener, Lock) and is_alike else [opener]
