"""What the Level view's tests share."""

import time

from PySide6.QtTest import QTest

from levels.side.maps import drawn, save
from support.ui import LEFT, NO_KEYS, settle

YARD = """
...............
.P.............
###............
###............
###............
###......##....
###......##....
###......##~~..
###########~~#.
##############.
"""
"""Ledges: 6 m at x=3, 3 m at x=9, 2 m into water at x=11, and a bottomless one at x=14."""


def wait_for(condition, seconds=60):
    """Sleeps rather than spins, so that the worker gets the processor."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
        settle()
    settle()


def finish(view):
    wait_for(lambda: not view.busy)
    return view


def opened(window, path):
    window.files.open(path)
    return finish(window.level)


def yard(folder, name="yard.tmj", picture=YARD):
    return save(folder / name, drawn(picture))


def pixel(view, x, y):
    """Of a place in the side view, in tiles from the top left."""
    return view.canvas.camera.point((x, -y)).toPoint()


def click_at(view, x, y, modifiers=NO_KEYS):
    QTest.mouseClick(view.canvas, LEFT, modifiers, pixel(view, x, y))
    settle()


def cells(table, column):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def totals(view):
    return view.legend.accessibleDescription()
