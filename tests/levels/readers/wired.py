"""Brush maps with doors and buttons, and their locks in a form that is easy to compare."""

from itertools import combinations

from falldamage.levels.markers import Lock
from levels.blockouts import FLOOR, box, brush, entity, opened

WORLD = entity("worldspawn", brush(FLOOR))


def panel(east=0):
    """An upright leaf, half a metre thick."""
    return brush(box(east, east + 0.5, 0, 2, 0, 3))


def cube(east=0):
    return brush(box(east, east + 1, 5, 6, 0, 1))


def door(name="", east=0, **properties):
    return entity("func_door", panel(east), **{"targetname": name} if name else {}, **properties)


def button(target, east=0, **properties):
    return entity("func_button", cube(east), **{"target": target, "wait": -1} | properties)


def wired(folder, *entities, game="Quake"):
    return opened(folder, "a.map", f"// Game: {game}\n{WORLD}" + "".join(entities))


def is_opened(lock, held):
    return sum(is_opened(each, held) if isinstance(each, Lock) else each in held for each in lock.openers) >= lock.needs


def ways_to_open(level):
    """For each gate, the smallest sets of keys that open it, by name."""
    found = {}
    for gate in level.gates:
        keys, least = list(dict.fromkeys(gate.lock.every_key())), []
        for size in range(len(keys) + 1):
            for some in map(set, combinations(keys, size)):
                if is_opened(gate.lock, some) and not any(other <= some for other in least):
                    least.append(some)
        found[gate.part] = sorted(sorted(key.name for key in some) for some in least)
    return found


def left_open(level):
    return {each.part: each.reason for each in level.open_doors}
