"""Whether a thing's names make it a spring. Spring is also a season, a well and a joint, so it must stand alone."""

from functools import lru_cache

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Clue, Facts, Nature, file_stem, switch
from falldamage.levels.guessing.names import has, is_only

_HOLLOW = (Nature.AREA, Nature.OBJECT)
_BESIDE = (v.SPRING_TRAITS, v.QUALIFIERS, v.COLLISION)
_OTHER_THINGS = (v.CREATURES, v.FITTINGS, v.MANAGERS, v.DOORS)
_NEAR_A_SPRING = (v.BUILT - v.PLATFORM, v.PLACES, v.ART, v.BACKDROPS, v.SPRING_MOUNTS)
_LOOKS = ("material", "mesh")
"""A tree may have the material Spring."""


@lru_cache(maxsize=4096)
def is_refill(name: str) -> bool:
    return has(name, v.REFILLS) or is_only(name, v.MAYBE_REFILLS, *_BESIDE)


@lru_cache(maxsize=4096)
def _is_spring(name: str, is_hollow: bool = False, is_sure: bool = False) -> bool:
    """`is_sure` leaves out the words that have other meanings."""
    if has(name, *_OTHER_THINGS, *_NEAR_A_SPRING):
        return False
    if has(name, v.SPRINGS) or is_refill(name):
        return True
    words = v.MAYBE_SPRINGS | v.BLOWERS if is_hollow else v.MAYBE_SPRINGS
    return not is_sure and is_only(name, words, *_BESIDE) and not has(name, v.SEASONAL)


def own_spring(facts: Facts) -> str:
    """Why its own names or properties make it a spring or a refill. Empty if they do not."""
    is_hollow = facts.nature in _HOLLOW
    reasons = [str(clue) for clue in facts.clues if _is_spring(clue.text, is_hollow, clue.source in _LOOKS)]
    for key, value in facts.properties if facts.layer else ():
        said = key if switch(value) else file_stem(value) if key.lower() in v.DESCRIBING else ""
        if _is_spring(said) and not has(key, v.CONDITIONS):
            reasons.append(f"its property {quote(key)} is {quote(value)}")
    return reasons[0] if reasons and not _is_something_else(facts) else ""


def held_spring(facts: Facts) -> str:
    """The same for its layer or its parent. What has a name of its own, such as a Tree in Spring, is no spring."""
    holder = Clue("layer", facts.layer.name) if facts.layer else Clue("parent", "".join(facts.parents[:1]))
    if not (own_spring(facts.layer) if facts.layer else _is_spring(holder.text, facts.nature is Nature.AREA)):
        return ""
    is_a_piece = not facts.name or is_only(f"piece {facts.name}", v.SPRING_PIECES, *_BESIDE)
    return str(holder) if is_a_piece and not _is_something_else(facts) else ""


def _is_something_else(facts: Facts) -> bool:
    """An enemy may be called Bouncer, and a coin may have the script Bounce."""
    holder = facts.layer.name if facts.layer else "".join(facts.parents[:1])
    own = [facts.title, *(clue.text for clue in (*facts.tags, *facts.hints) if clue.source != "layer")]
    if has(holder, v.ENEMIES) or any(has(name, v.CREATURES, v.DOORS) for name in own):
        return True
    return has(facts.title, v.FITTINGS, v.MANAGERS) or (has(facts.title, v.ITEMS) and not is_refill(facts.title))
