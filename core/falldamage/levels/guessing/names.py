"""A name as words, and the role that they suggest. Whole words count, so a Skill Room kills nobody."""

import re
from collections.abc import Set
from functools import lru_cache
from itertools import pairwise

from falldamage.levels.guessing import vocabulary as v
from falldamage.model.levels import Role

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_WORD_OR_NUMBER = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
VOLUME_ROLES = (Role.WATER, Role.KILL, Role.LADDER)


@lru_cache(maxsize=4096)
def split(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name[:200].replace("'", "")))


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    """The words of a name in lower case, also without a plural s, and run together in twos and threes."""
    single = split(name)
    found = {"".join(single[at : at + count]) for count in (1, 2, 3) for at in range(len(single))}
    return frozenset(found | {word.removesuffix("s") for word in found})


def has(name: str, *lists: Set[str]) -> bool:
    return not all(map(words(name).isdisjoint, lists))


def is_only(name: str, wanted: Set[str], *beside: Set[str]) -> bool:
    """Whether a name has a wanted word, and no others but numbers, fillers such as "zone", and those `beside`."""
    if not has(name, wanted):
        return False
    single, ends = split(name), {0}
    for start in range(len(single)):
        for end in range(start + 1, min(start + 3, len(single)) + 1) if start in ends else ():
            run = "".join(single[start:end])
            if any(run in each or run.removesuffix("s") in each for each in (wanted, v.FILLERS, *beside)):
                ends.add(end)
    return len(single) in ends


def holds_words(text: str, name: str) -> bool:
    """Whether the words of `name` stand together in `text`. HayBale_02 holds Hay, and Shay does not."""
    spaced, wanted = (" ".join(_WORD_OR_NUMBER.findall(each)).casefold() for each in (text, name))
    return bool(wanted) and f" {wanted} " in f" {spaced} "


@lru_cache(maxsize=4096)
def role_of(name: str, may_be_hollow: bool = False) -> Role | None:
    """A Lava Rock and a Spike Cave are only named after a danger, and are solid. Cave Lava is the lava itself."""
    found = words(name) - v.TRAPS if has(name, v.TRICKS) else words(name)
    role, said = next(((role, found & each) for role, each in v.ROLES if found & each), (None, found))
    if may_be_hollow and has(name, v.CLIMBED) and role in (None, Role.SOLID, Role.IGNORE):
        role, said = Role.LADDER, found & v.CLIMBED
    if role not in VOLUME_ROLES:
        return role
    if has(name, v.FITTINGS, v.ITEMS, v.DOORS, v.MANAGERS):
        return None
    # Where nothing says that it is solid, a Water Level is how high the water stands.
    places = v.PLACES - v.LEVELS if may_be_hollow else v.PLACES
    is_a_place = any(word in said and has(after, places) for word, after in pairwise(split(name)))
    return Role.SOLID if is_a_place or (said <= v.NAMESAKES and has(name, v.BUILT)) else role


@lru_cache(maxsize=4096)
def role_of_group(name: str) -> Role | None:
    """For a parent or a texture, whose name counts only if it says nothing else. Lava 2 and Spike Walls do.
    Lava Land does not, and nor does Lava Floor, which is a common name for the rock around it.
    """
    beside = frozenset() if has(name, v.NAMESAKES) else v.FLOORS
    return role_of(name) if any(is_only(name, each, beside) for _, each in v.ROLES) else None


def is_moving(name: str) -> bool:
    """Whether something solid with this name carries the player, unlike an Elevator Shaft."""
    return has(name, v.MOVING) and not has(name, v.NOT_MOVING)


def is_door(name: str) -> bool:
    """A Red Door is one. A Door Frame is not, nor is Wall Door, a wall with a doorway."""
    return has("".join(split(name)[-1:]), v.DOORS) and not has(name, v.BUILT, v.PLACES, v.NOT_DOORS)


def is_player(name: str) -> bool:
    """For a body that physics moves."""
    return has(name, v.PLAYERS, v.CONTROLLED) and not has(name, v.NOT_PLAYERS)


def role_of_liquid(texture: str) -> Role:
    """For a texture that its format marks as a liquid. Its words are run together, as in *lavafall."""
    return next((role for role, stems in v.LIQUIDS if any(stem in texture for stem in stems)), Role.WATER)
