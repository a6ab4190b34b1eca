"""Levels with saved gates, and ways to look at how they are drawn."""

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor, QImage

from editor.level_support import finish, opened, pixel_of
from falldamage.model.levels import SavedGate
from falldamage_editor.views.level.palette import gate_color
from levels import blockouts, maps


def point(name, x, y):
    return {"name": name, "point": True, "x": x * 16, "y": y * 16}


def corridor(window, folder, *parts, markers=(), floor=40):
    """The start is at x=14 and the goal at x=32, on a floor at y=10. Between them stands Slab, at x=24."""
    solids = [maps.box(0, 10, floor, 1, name="Floor"), maps.box(24, 4, 1, 6, name="Slab"), *parts]
    markers = maps.object_layer(point("Player", 14, 10), point("Exit", 32, 10), *markers, name="Markers")
    layers = [maps.object_layer(solid | {"name": ""}, name=solid["name"]) for solid in solids]
    return opened(
        window, maps.save(folder / "corridor.tmj", maps.tiled(*layers, markers, width=max(floor, 40), height=12))
    )


def hall(window, folder):
    """The start is at (0, 0) and the goal 14 m to the east. Slab shuts the whole hall off, 8 m to the east."""
    box = blockouts.box
    parts = {
        "Ground": box(-16, 16, -4, 4, -1, 0),
        "Slab": box(8, 8.5, -7, 7, 0, 4),
        "Start": box(-0.2, 0.2, -0.2, 0.2, 0, 0.4),
        "Exit": box(13.8, 14.2, -0.2, 0.2, 0, 0.4),
    }
    view = opened(window, maps.save(folder / "hall.obj", blockouts.obj_text(**parts)))
    view.open_level.edit("Add Gate", gates=(SavedGate(part="Slab", keys=((-12, 0, 0),)),))
    return painted(view)


def with_gates(view, visit=(), **keys):
    """Each gate's keys, and the places to visit, lie on the corridor's floor at the given x."""
    gates = tuple(SavedGate(part=part, keys=tuple((x * 16, 160) for x in xs)) for part, xs in keys.items())
    view.open_level.edit("Add Gates", gates=gates, must_visit=tuple((x * 16, 160) for x in visit))
    return painted(view)


def painted(view):
    finish(view).viewport.repaint()
    return view


def colors_around(view, point, half):
    """The pixels within `half` of a point in metres, by row, column and red, green and blue."""
    area = QRect(pixel_of(view, *point) - QPoint(half, half), pixel_of(view, *point) + QPoint(half, half))
    image = view.viewport.grab(area).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), -1, 4)[..., 2::-1].astype(int)


def is_like(color, pixels):
    return np.abs(pixels - QColor(color).getRgb()[:3]).max(axis=-1) < 45


def gate_ink(view, point, half=8):
    return int(is_like(gate_color(), colors_around(view, point, half)).sum())
