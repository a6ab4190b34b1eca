"""Small levels in which gates are made and opened."""

from levels import blockouts
from levels.blockouts import brush, entity
from levels.maps import box, object_layer, save, tiled


def marker(name, x, y):
    return {"name": name, "point": True, "x": x * 16, "y": y * 16}


def keep(folder, door="Locked Door", key=(2, 7.5), name="keep.tmj"):
    """In metres with y down. The start is on a floor at y=8 that ends at x=14. The door stands 3 m lower, at x=21."""
    walls = [box(0, 0, 1, 12), box(29, 0, 1, 12), box(1, 11, 28, 1), box(1, 8, 13, 3), box(21, 0, 1, 8)]
    markers = [marker("Player Start", 8, 8), marker("Key", *key), marker("Exit", 27, 11)]
    layers = object_layer(*walls), object_layer(box(21, 8, 1, 3), name=door), object_layer(*markers, name="Markers")
    return save(folder / name, tiled(*layers, width=30, height=12))


def hall(folder, *more, **door):
    """A Quake map. A wall at x=0 parts the start from the exit, and has a door 2 m wide."""
    rock = [(-10, 10, -6, 6, -1, 0), (-0.25, 0.25, -6, -1, 0, 4), (-0.25, 0.25, 1, 6, 0, 4), (-0.25, 0.25, -1, 1, 3, 4)]
    text = entity("worldspawn", *(brush(blockouts.box(*each)) for each in rock))
    text += entity("info_player_start", origin="-256 0 24")
    text += entity("trigger_changelevel", brush(blockouts.box(8, 9, -1, 1, 0, 2), "trigger"), map="next")
    text += entity("func_door", brush(blockouts.box(-0.25, 0.25, -1, 1, 0, 3)), angle="-1", wait="-1", **door)
    return save(folder / "hall.map", text + "".join(more))


def wall_button(north, target):
    return entity("func_button", brush(blockouts.box(-0.5, -0.25, north, north + 1, 0.5, 1.5)), target=target)


def lift():
    return entity("func_plat", brush(blockouts.box(-7, -5, -5, -3, 1.75, 2)), height="60")
