"""Whether a name is that of a door, a key or a switch. Its last such word decides: a Key Door is a door."""

import re
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import has, is_only

_TERM = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_ADDED_BY_EDITORS = re.compile(r"\(\d+\)|\.\d{3}$|(?<!\d)[23][dD](?![a-z])")
_FIRST_HALVES = v.COLOURS | v.GATES | v.LOCKS | v.KEYS | v.GOALS | {"boss"}
_SECOND_HALVES = ("trigger", "switch", "button", "lever", "door", "gate", "key", "lock", "block", "id")
_AFTER_ANYTHING = _SECOND_HALVES[:3]


class DeviceKind(Enum):
    DOOR = "door"
    KEY = "key"
    SWITCH = "switch"
    TRIGGER = "trigger"


OPENERS = (DeviceKind.KEY, DeviceKind.SWITCH, DeviceKind.TRIGGER)
_WORDS = {DeviceKind.DOOR: v.GATES, DeviceKind.KEY: v.KEYS, DeviceKind.SWITCH: v.SWITCHES}
_DEVICE_WORDS = v.GATES | v.KEYS | v.CARDS | v.SWITCHES | v.TRIGGERS | v.LOCKS | v.BLOCKS | {"pressure"}
_SOMETHING_ELSE = (v.NEAR_A_DEVICE | v.FITTINGS | v.MANAGERS | v.ENEMIES) - v.SWITCHES - {"controller", "handler"}


@lru_cache(maxsize=4096)
def terms(name: str) -> tuple[str, ...]:
    """Its words and numbers. A redkey is two words, and a monkey one."""
    found: list[str] = []
    for term in _TERM.findall(_ADDED_BY_EDITORS.sub(" ", name[:200].replace("'", ""))):
        word = (term.lstrip("0") or "0") if term.isdecimal() else term.lower()
        found += [v.SPELLINGS.get(half, half) for half in _halves(word)]
    return tuple(found)


def _halves(word: str) -> tuple[str, ...]:
    for second in _SECOND_HALVES:
        first = word.removesuffix(second)
        if first not in ("", word) and (first in _FIRST_HALVES or second in _AFTER_ANYTHING):
            return first, second
    return (word,)


def singular(word: str) -> str:
    if word in v.GATES or word.endswith("ss") or len(word) < 3:
        return word
    return "switch" if word == "switches" else word.removesuffix("s")


@lru_cache(maxsize=4096)
def device_named(name: str) -> DeviceKind | None:
    words = [singular(word) for word in terms(name)]
    if _DEVICE_WORDS.isdisjoint(words) and not has(name, v.SWITCHES):
        return None
    if has(name, v.NO_DEVICES, v.LEVEL_CHANGERS - {"leveldoor"}):
        return None
    if _is_a_lock(words):
        return DeviceKind.DOOR
    found = [(at, device) for at in range(len(words)) if (device := _device_at(words, at))]
    if not found:
        return None
    # A Lever Trigger is the lever's own, while a Door Trigger works a door.
    openers = [each for each in found if each[1] in (DeviceKind.KEY, DeviceKind.SWITCH)]
    at, device = (openers if openers and found[-1][1] is DeviceKind.TRIGGER else found)[-1]
    after = set(words[at + 1 :]) - ({"area"} if device is not DeviceKind.DOOR else set())
    if after & _SOMETHING_ELSE or (device is DeviceKind.DOOR and not v.BEFORE_NO_DOOR.isdisjoint(words[:at])):
        return None
    return device


def _device_at(words: list[str], at: int) -> DeviceKind | None:
    word, pair = words[at], "".join(words[max(at - 1, 0) : at + 1])
    if word in v.CARDS:
        return None if (v.COLOURS | v.ACCESS).isdisjoint(words) else DeviceKind.KEY
    named = (device for device, each in _WORDS.items() if word in each or pair in each)
    return next(named, DeviceKind.TRIGGER if word in v.TRIGGERS else None)


def _is_a_lock(words: list[str]) -> bool:
    """A Red Lock, a Locked Wall or a Key Block. A Rotation Lock is none, and nor is a Wall Key."""
    spaced = " ".join(words)
    is_key_block = any(word in v.KEYS and after in v.BLOCKS for word, after in pairwise(words))
    wanted = v.LOCKS | v.KEYS if is_key_block else v.LOCKS
    is_a_key = not is_key_block and words[-1] in v.KEYS
    return not is_a_key and is_only(spaced, wanted, v.BLOCKS, v.COLOURS, v.QUALIFIERS, v.UNTELLING, v.KEYS)


def is_plural(name: str) -> bool:
    """Doors and Red Keys may be groups."""
    return any(singular(word) != word and singular(word) in _DEVICE_WORDS for word in terms(name))


@lru_cache(maxsize=4096)
def telling_words(name: str) -> frozenset[str]:
    """What sets one key or door apart from the others: red for a Big Red Key."""
    words = map(singular, terms(name))
    return frozenset(words) - _DEVICE_WORDS - v.FILLERS.difference("d") - v.UNTELLING
