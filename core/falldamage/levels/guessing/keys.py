"""The key that a preset saves a part's role under.

A key holds the name that tells most, as in "Cube / Lava". It must not change when the guessing gets better, or a saved
role would be lost. So only the vocabulary's `in_keys` words count here, by rules that stay as they are.
"""

from functools import lru_cache

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Clue, Facts, Nature, Properties, file_stem, switch, tidy
from falldamage.levels.guessing.names import VOLUME_ROLES, has, is_door, is_moving, split
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.level import STOOD_ON, Part
from falldamage.model.levels import Role

_DEFAULT_TAGS = {"", "untagged", "default"}
_MOST_TAGS = 2
_STATES = {Nature.STATIC: "", Nature.MOVING: "moving", Nature.LOOSE: "loose", Nature.AREA: "area"}
_STATES |= {Nature.PASSABLE: "not solid", Nature.ART: "no collision"}
_SHARE_A_ROW = (Nature.STATIC, Nature.MOVING, Nature.LOOSE)
_NEAR = v.BUILT.in_keys | v.PLACES.in_keys | {"area", "tile"}
_GOALS = v.GOALS.in_keys | v.LEVEL_CHANGERS.in_keys
_WHOLE_GOALS = _GOALS | v.ENDS.in_keys | {"exitdoor", "goalflag", "finishflag"}


def split_off(part: Part, label: str, role: Role, reason: str) -> Part:
    """A row of its own for some of a part, such as the doors that are lifts. A role saved for the whole still holds."""
    former = part.former_keys or (part.key,)
    return part._replace(key=f"{part.key} ({label})", role=role, assumed=False, former_keys=former, reason=reason)


@lru_cache(maxsize=4096)
def _mentioned(name: str) -> Role | None:
    return next((role for role, words in v.ROLES if has(name, words.in_keys)), None)


def _is_whole(name: str, words: frozenset[str]) -> bool:
    whole = "".join(word for word in split(name) if word.removesuffix("s") not in v.FILLERS.in_keys)
    return whole in words or whole.removesuffix("s") in words


@lru_cache(maxsize=4096)
def tells_alone(name: str) -> Role | None:
    """What the name of a parent or a texture says, if it says nothing else."""
    return next((role for role, words in v.ROLES if _is_whole(name, words.in_keys)), None)


def tells(name: str) -> Role | None:
    """What the name of something in 3D mentions, unless that is only that it is solid."""
    role = _mentioned(name)
    return None if role is Role.SOLID or (role in VOLUME_ROLES and has(name, _NEAR)) else role


def body_part(facts: Facts, count: int = 0) -> Part:
    """The row of the roles table that a body of an engine's scene counts under."""
    guess, key = guess_role(facts), _body_key(facts)
    former = _body_key((facts.formerly or facts)._replace(falls=False)) if facts.formerly or facts.falls else key
    # The area and the floor of one prefab need a row each.
    state = Role.ONE_WAY.value if facts.one_way else "" if facts.nature in _SHARE_A_ROW else _STATES[facts.nature]
    copy_of = f"{facts.copy_of} ({state})" if facts.copy_of and state else facts.copy_of
    return guess.part(key, count, facts.noun)._replace(former_keys=(former,) if former != key else (), copy_of=copy_of)


def _body_key(facts: Facts) -> str:
    """Its name, its tags, the name that tells most, and its type, since an area and a floor may be named alike."""
    names, is_area = facts.names, facts.nature is Nature.AREA
    own = [facts.title, *(tag.text for tag in facts.tags)]
    if facts.nature is Nature.ART:
        return f"{' / '.join(map(tidy, own))} ({_STATES[facts.nature]})"
    told = [(_told_of_area(name) if is_area else tells(name), name) for name in names]
    told += [(tells_alone(name), name) for name in facts.parents]
    if is_area and not any(has(name, v.PLACES_TO_RESPAWN.in_keys) for name in names):
        told += [(Role.KILL, name) for name in names if has(name, v.RESPAWNS.in_keys)]
    if is_area and any(has(name, v.CREATURES.in_keys | {"bullet"}) for name in (*own, *facts.parents[:1])):
        told = []
    wanted = VOLUME_ROLES if is_area else (*VOLUME_ROLES, Role.ONE_WAY, Role.NO_FALL_DAMAGE)
    role, telling = next((each for each in told if each[0] in wanted), (None, ""))
    telling = telling or names_a_goal(facts)
    state = _STATES[facts.nature]
    if facts.nature in (Nature.STATIC, Nature.MOVING) and role in (None, *STOOD_ON) and not is_door(facts.title):
        if facts.falls:
            state = "falls"
        elif facts.path or is_moving(facts.title):
            state = "moving"
        elif facts.one_way:
            state = state or "one-way"
    tags = [name for name in own[1:] if name.lower() not in _DEFAULT_TAGS][:_MOST_TAGS]
    key = " / ".join(dict.fromkeys(tidy(name) for name in (facts.title, *tags, telling) if name))
    return f"{key} ({state})" if state else key


def _told_of_area(name: str) -> Role | None:
    if has(name, v.CLIMBED.in_keys):
        return Role.LADDER
    if _mentioned(name) not in (None, Role.SOLID, Role.IGNORE):
        return _mentioned(name)
    more = (role for role, words in v.AREA_ROLES if has(name, words.in_keys))
    return Role.KILL if _is_whole(name, v.PITS.in_keys) else next(more, None)


def names_a_goal(facts: Facts) -> str:
    """The name of a body that mentions a goal, if any."""
    is_area = facts.nature is Nature.AREA
    others = [each.in_keys for each in (v.FITTINGS, v.NOT_GOALS, v.ENEMIES, v.ITEMS, v.NOT_MARKERS, v.MANAGERS)]
    for name in facts.names if is_area else (facts.title, *(tag.text for tag in facts.tags)):
        if _is_whole(name, _WHOLE_GOALS) or (is_area and has(name, _GOALS) and not has(name, *others)):
            return name
    return ""


@lru_cache(maxsize=4096)
def _mentioned_in_2d(name: str) -> Role | None:
    if has(name, v.CREATURES.in_keys, v.ITEMS.in_keys, v.NOT_TERRAIN.in_keys, v.CLIMBED.in_keys):
        return Role.IGNORE
    if has(name, v.COLLISION.in_keys):
        return _mentioned(name) or Role.SOLID
    return Role.IGNORE if _mentioned(name) is Role.SOLID and has(name, v.ART.in_keys) else _mentioned(name)


def _told_by(properties: Properties) -> tuple[str, Role] | None:
    found = []
    for key, value in properties:
        role, state = _mentioned_in_2d(key), switch(value)
        if state and role and not has(key, v.ART.in_keys):
            found.append((key, role))
        elif state is False and role is Role.SOLID and has(key, v.COLLISION.in_keys, {"solid"}):
            found.append((f"not {key}", Role.IGNORE))
        elif key.lower() in v.DESCRIBING.in_keys and (role := _mentioned_in_2d(file_stem(value))):
            found.append((file_stem(value), role))
    return min(found, key=lambda each: (each[1] is Role.SOLID, each[1] is Role.IGNORE), default=None)


def mentioned(facts: Facts) -> Role | None:
    """What a layer, a tile or an object of a side view mentions, in a property or else in its name."""
    return told[1] if (told := _told_by(facts.properties)) else _mentioned_in_2d(facts.name)


def labelled(name: str = "", properties: Properties = (), named_by: str = "name") -> Facts:
    """Something in a side view. Its label is its name, and the property that tells most."""
    said = told[0] if (told := _told_by(properties)) else name
    label = said if name in ("", said) else f"{name} ({said})"
    return Facts(name, nature=Nature.TILES, properties=properties, label=label, named_by=named_by)


def known_as(chosen: Facts, other: Facts, source: str) -> Facts:
    """One of two accounts of a thing gives it its label. The other still counts, unless it says something else."""
    if mentioned(other) or other.name in ("", *chosen.names):
        return chosen
    return chosen._replace(hints=[*chosen.hints, Clue(source, other.name)])


def is_collision(layer: Facts) -> bool:
    return mentioned(layer) is Role.SOLID and has(layer.label, v.COLLISION.in_keys)


def is_a_spawn(name: str, own: Facts, layer: Facts) -> bool:
    """An object that only says where something appears has no row of the roles table."""
    if not {mentioned(own), mentioned(layer)} <= {None, Role.IGNORE}:
        return False
    is_of_things = has(f"{name} {layer.name}", v.CREATURES.in_keys, v.ITEMS.in_keys, v.NOT_TERRAIN.in_keys - v.HOLDERS)
    return has(name, v.PLAYERS.in_keys, v.STARTS.in_keys, v.SPAWNS.in_keys) and not is_of_things


def side_key(facts: Facts) -> str:
    name = ": ".join(filter(None, (facts.layer.label if facts.layer else "", facts.label)))
    return "".join(letter if letter.isprintable() else " " for letter in name[:200])
