"""Levels with dozens of gates. Each comes as a level and its settings, with the saved gates apart."""

from typing import NamedTuple

from falldamage.levels.level import Level
from falldamage.levels.readers.formats import read_level
from levels import blockouts, maps

ROOM = 12
"""Metres. Each room has a terrace 1 m high in one corner."""


class Castle(NamedTuple):
    level: Level
    settings: dict
    gates: list

    @property
    def opened(self):
        return [gate | {"keys": []} for gate in self.gates]


def _point(east, north, up=0):
    return east, up, -north


def _wall(one, other, has_door):
    """Between two rooms that lie side by side: its faces, and those of the door in it."""
    (x, y), is_across = (max(pair) * ROOM for pair in zip(one, other, strict=True)), one[0] == other[0]

    def piece(start, end, bottom=0, top=4):
        extent = (x + start, x + end, y - 0.2, y + 0.2) if is_across else (x - 0.2, x + 0.2, y + start, y + end)
        return blockouts.box(*extent, bottom, top)

    return (piece(0, 5) + piece(7, ROOM) + piece(5, 7, 3), piece(5, 7, 0, 3)) if has_door else (piece(0, ROOM), [])


def _built(folder, side, doors):
    """`side` rooms each way, with a door between each of these pairs, and no wall at all where the pair is open."""
    objects = {"Floor": blockouts.box(0, side * ROOM, 0, side * ROOM, -1, 0), "Walls": [], "Terraces": []}
    for x in range(-1, side):
        for y in range(-1, side):
            for other in ((x + 1, y), (x, y + 1)):
                pair = frozenset({(x, y), other})
                if min(other) >= 0 and doors.get(pair, "wall"):
                    wall, door = _wall((x, y), other, pair in doors)
                    objects["Walls"] += wall
                    objects |= {doors[pair]: door} if door else {}
            if min(x, y) >= 0:
                objects["Terraces"] += blockouts.box(x * ROOM + 1, x * ROOM + 4, y * ROOM + 1, y * ROOM + 4, 0, 1)
    return blockouts.opened(folder, "castle.obj", blockouts.obj_text(**objects))


def _on_terrace(room):
    return _point(room[0] * ROOM + 2.5, room[1] * ROOM + 2.5, 1)


def _middle(room):
    return _point(room[0] * ROOM + 6, room[1] * ROOM + 6)


def enfilade(folder, gates=60, side=8):
    """One room after another, each with the key to the next. Every key is needed."""
    rooms = [(x if y % 2 == 0 else side - 1 - x, y) for y in range(side) for x in range(side)][: gates + 1]
    doors = {frozenset(rooms[at : at + 2]): f"Bars{at}" for at in range(gates)}
    settings = {"starts": [_middle(rooms[0])], "goals": [_middle(rooms[-1])]}
    saved = [{"part": f"Bars{at}", "keys": [_on_terrace(rooms[at])]} for at in range(gates)]
    return Castle(_built(folder, side, doors), settings, saved)


def courtyard(folder, needed=3, side=17):
    """A yard with 60 cells round it. Each has a button in the yard, but the last needs the keys in some other cells."""
    inner = range(1, side - 1)
    yard = [(x, y) for x in inner for y in inner]
    doors = {frozenset({(x, y), other}): "" for x, y in yard for other in ((x + 1, y), (x, y + 1)) if other in yard}
    sides = [[((at, 0), (at, 1)), ((0, at), (1, at))] for at in inner]
    sides += [[((at, side - 1), (at, side - 2)), ((side - 1, at), (side - 2, at))] for at in inner]
    cells = [pair for pairs in sides for pair in pairs]
    doors |= {frozenset(pair): f"Bars{at}" for at, pair in enumerate(cells)}
    saved = [{"part": f"Bars{at}", "keys": [_on_terrace(yard[at * 37 % len(yard)])]} for at in range(len(cells))]
    saved[-1]["keys"] = [_on_terrace(cell) for cell, _ in cells[: -1 : len(cells) // needed][:needed]]
    settings = {"starts": [_middle(yard[0])], "goals": [_middle(cells[-1][0])]}
    return Castle(_built(folder, side, doors), settings, saved)


def corridor(folder, gates=60):
    """The enfilade as a side view."""
    length = (gates + 1) * ROOM

    def block(left, right, bottom, top):
        return maps.box(left, -top, right - left, top - bottom)

    terraces = [block(at * ROOM + 2, at * ROOM + 5, 0, 1) for at in range(gates + 1)]
    layers = [maps.object_layer(block(0, length, -1, 0), block(0, length, 5, 6), *terraces, name="Ground")]
    layers += [
        maps.object_layer(block((at + 1) * ROOM, (at + 1) * ROOM + 0.5, 0, 5), name=f"Bars{at}") for at in range(gates)
    ]
    level = read_level(maps.save(folder / "corridor.tmj", maps.tiled(*layers, width=length)))
    saved = [{"part": f"Bars{at}", "keys": [(16 * (at * ROOM + 3.5), -16)]} for at in range(gates)]
    return Castle(level, {"starts": [(16 * 7, 0)], "goals": [(16 * (length - 2), 0)]}, saved)
