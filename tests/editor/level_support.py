"""What the Level view's tests share."""

import shutil
import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from falldamage import new_preset, save_preset
from falldamage.model.building import changed
from falldamage_editor.widgets import dialogs
from levels import made_games
from levels.blockouts import FLOOR, box, obj_text
from levels.maps import drawn, save
from support import ROOT
from support.ui import LEFT, NO_KEYS, choose, click, settle

YARD = """
................
.P..............
###.............
###.............
###.............
###......##.....
###......##.....
###......##~~##.
###########~~##.
###############.
"""
"""Ledges: 6 m at x=3, 3 m at x=9, 2 m into water at x=11, and a bottomless one at x=15."""

CLIFF = [
    ".P............................",
    *["###..######..................."] * 3,
    *["###..#########................"] * 3,
    *["###..############............."] * 3,
    ".....###############..........",
    "..............................",
    ".G............................",
    *["#########################...##"] * 3,
    "##############################",
]
"""The start is 12 m above the goal. A shaft at x=3 goes straight down, and steps lead round for nothing. The pit at
x=25 is 3 m deep.
"""
HOUSE = {
    "Ground": FLOOR,
    "Loft": box(-10, 0, -10, 10, 5.5, 6),
    "Roof": box(-20, 20, -20, 20, 12, 13),
    "Start": box(-5.2, -4.8, -0.2, 0.2, 6, 6.4),
}
"""The start is on a loft, 6 m above the ground. A roof covers both."""


def wait_for(condition, seconds=60):
    """Sleeps rather than spins, so that the worker gets the processor."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
        settle()
    settle()


def finish(view):
    wait_for(lambda: not (view.state.busy or view.viewport.flying))
    return view


def checked(window):
    """Waits until every level has been checked, or checking has stopped."""
    wait_for(lambda: not window.level_state.busy)
    return window.workspace


def save_game(folder, *heights, **values):
    """A preset whose one pattern matches a level for each height. The only way through that is a fall of it."""
    (folder / "levels").mkdir(exist_ok=True)
    for height in heights:
        save(folder / "levels" / f"fall-{height}.tmj", made_games.cliff(height))
    save_preset(changed(new_preset("Game"), **{"levels": [{"path": "levels/*"}]} | values), folder / "game.json")
    return folder / "game.json"


def opened(window, path):
    window.files.open(path)
    return finish(window.level)


def case(folder, name):
    """A copy of one of the files in tests/cases/checks, with all the others around it."""
    return shutil.copytree(ROOT / "tests" / "cases" / "checks", folder / "cases", dirs_exist_ok=True) / name


def opened_case(window, folder, name):
    window.files.open(case(folder, name))
    return finish(window.show_level())


def play_as(window, name):
    choose(window.inspector.variants.chooser, name)
    return finish(window.level)


def problems(window):
    return [problem.id for problem in window.workspace.problems]


def accept_with(view, note, monkeypatch):
    def confirm(parent, title, content):
        content.itemAt(1).widget().setText(note)
        return isinstance(content.itemAt(1).widget(), QLineEdit)

    monkeypatch.setattr(dialogs, "confirm", confirm)
    click(view, "Accept…")
    finish(view)


def yard(folder, name="yard.tmj", picture=YARD):
    return save(folder / name, drawn(picture))


def cliff(folder, rows=CLIFF):
    level = drawn(" ".join(rows))
    y = next(y for y, row in enumerate(rows) if "G" in row)
    level["layers"][1]["objects"].append({"name": "Exit", "point": True, "x": 24, "y": y * 16 + 16})
    return save(folder / "cliff.tmj", level)


def house(folder, **more):
    return save(folder / "house.obj", obj_text(**HOUSE | more))


def pixel_of(view, *point):
    return QPointF(*view.viewport.camera.pixels(point)).toPoint()


def on_screen(view):
    """What was last painted, so that a repaint which was skipped shows."""
    corner, size = view.viewport.mapTo(view.window(), QPoint()), view.viewport.size()
    screen = view.screen().grabWindow(view.window().winId(), corner.x(), corner.y(), size.width(), size.height())
    return screen.toImage()


def count_of(color, image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return int(np.count_nonzero(np.frombuffer(image.bits(), np.uint32) == QColor(color).rgb()))


def panel(window, name):
    window.bottom_tabs.open(name)
    settle()
    return window.bottom_tabs.page(name)


def leave_by(window, move):
    choose(panel(window, "Setup").play.rows["move"].field, move)


def titles(places):
    return [row.title for row in places.rows]


def click_row(view, places, title):
    item = places.item(next(at for at, each in enumerate(titles(places)) if each.startswith(title)))
    QTest.mouseClick(places.viewport(), LEFT, pos=places.visualItemRect(item).center())
    finish(view)


def pixel(view, x, y):
    """Of a place in the side view, in tiles from the top left."""
    return pixel_of(view, x, -y)


def click_at(view, x, y, modifiers=NO_KEYS):
    QTest.mouseClick(view.viewport, LEFT, modifiers, pixel(view, x, y))
    settle()


def cells(table, column):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def words(label):
    return label.text().replace("\xa0", " ")


def edit(window, **values):
    window.workspace.document.apply(changed(window.workspace.preset, **values), "Edit")
    return finish(window.level)


def kinds(view):
    return [finding.id for finding in view.state.findings if not finding.accepted]


def totals(view):
    return view.legend.accessibleDescription()
