"""What the properties of a door or of a key say: whether it is locked, and the IDs by which they find each other."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import DeviceKind, singular, terms
from falldamage.levels.guessing.facts import switch
from falldamage.levels.guessing.names import has, is_only
from falldamage.levels.guessing.things import Thing

_OPENERS = v.KEYS | v.CARDS | v.SWITCHES | v.TRIGGERS
_KNOWN = _OPENERS | v.GATES | v.LOCKS | v.NEEDS | v.IDS | v.TARGETS
_LOCKING = v.LOCKS | v.NEEDS


class About(Enum):
    """What the value of a property stands for."""

    OPENER = auto()
    """As in `requiredItem` or `keyId`."""
    DOOR = auto()
    """As in `opens` or `doorId`."""
    EITHER = auto()
    """As in `channel` or `colour`."""


class LockId(NamedTuple):
    field: str
    value: str
    """As the file has it."""
    about: About

    @property
    def code(self) -> str:
        return code_of(self.value)


@lru_cache(maxsize=4096)
def code_of(text: str) -> str:
    """One spelling for red, Red Key and KEY_RED."""
    words = [word for word in terms(text) if word not in _OPENERS | v.GATES] or terms(text)
    return " ".join(words)


@lru_cache(maxsize=4096)
def about(field: str) -> About | None:
    """For the last step of a field's path. None if it is about something else, as `interactKey` and `doorSound` are."""
    words = terms(field.rpartition(".")[2])
    spaced = " ".join(words)
    if not is_only(spaced, _KNOWN, v.IN_FIELDS, {"switches"}):
        return None
    if has(spaced, _OPENERS, v.NEEDS, {"switches"}):
        return About.OPENER
    return About.DOOR if has(spaced, v.GATES, v.LOCKS - {"locked"}, v.TARGETS) else About.EITHER


def lock_ids(thing: Thing) -> list[LockId]:
    """A switch such as `locked` holds no ID, and nor does an amount. Nor does the key on the keyboard for a lever."""
    found = []
    for field, value in thing.settings:
        text, subject = str(value), about(field)
        if subject is None or _is_a_switch(field, value) or _is_an_amount(field, value) or not terms(text):
            continue
        # An engine saves 0 for a number that was never set. Only for a kind of key is that a choice.
        is_unset = text.startswith("-") or (text == "0" and not has(field, v.KEYS, {"color", "colour"}))
        is_an_input = has(field, v.KEYS, {"button"}) and not has(field, v.IDS)
        is_for_the_keyboard = is_an_input and thing.device in (DeviceKind.SWITCH, DeviceKind.TRIGGER)
        if not (is_unset or is_for_the_keyboard or text.lower() in v.NO_IDS):
            found += [LockId(field, each.strip(), subject) for each in text.split(",") if terms(each)]
    return found


def wanted_ids(door: Thing) -> list[LockId]:
    return [each for each in lock_ids(door) if each.about is About.OPENER]


def _is_a_switch(field: str, value: object) -> bool:
    """Unity saves a switch as 0 or 1, so then only its name tells it from a number."""
    if str(value) not in ("0", "1"):
        return switch(value) is not None
    return has(field, _LOCKING - {"lock"}, v.OPEN, {"is"}) and not has(field, v.IDS, {"type", "color", "required"})


def _is_an_amount(field: str, value: object) -> bool:
    words = set(terms(field))
    return str(value).isdecimal() and bool(words & v.AMOUNTS) and bool(_OPENERS & set(map(singular, words)))


def amount_needed(door: Thing) -> int | None:
    """As in `keysRequired`."""
    amounts = (int(str(value)[:6]) for field, value in door.settings if _is_an_amount(field, value))
    return next(filter(None, amounts), None)


def needs_all(door: Thing) -> bool | None:
    """As in `requireAll: true` or `logic: or`. None if it does not say."""
    for field, value in door.settings:
        if is_only(field, {"all"}, _KNOWN, v.AMOUNTS):
            return switch(value)
        if has(field, v.MODES) and str(value).lower() in v.WHETHER_ALL:
            return v.WHETHER_ALL[str(value).lower()]
    return None


def locking_field(door: Thing) -> tuple[str, bool] | None:
    """The switch that says whether it is locked, such as `locked` or `needsKey`, and its state."""
    for field, value in door.settings:
        is_about_locks = is_only(field, v.LOCKS, v.IN_FIELDS) or (has(field, v.NEEDS) and about(field) is About.OPENER)
        if is_about_locks and _is_a_switch(field, value):
            return field, bool(switch(value))
    return None


def is_locked(door: Thing) -> bool:
    if said := locking_field(door):
        return said[1]
    is_named_so = any(
        not (v.LOCKS | v.KEYS).isdisjoint(map(singular, terms(name))) for name in (*door.names, *door.contents)
    )
    return is_named_so or amount_needed(door) is not None


def stands_open(door: Thing) -> bool:
    """From the start. Only its own name counts, since a script called Open Door is what opens it."""
    is_set = any(switch(value) and is_only(field, v.OPEN, v.IN_FIELDS) for field, value in door.settings)
    return is_set or has(door.name, v.OPEN)
