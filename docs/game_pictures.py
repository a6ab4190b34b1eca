"""Retakes the picture of the whole game, from the real window, with a small game that it makes up."""

import json
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from pictures import in_a_new_window, take
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from falldamage import Variant, new_preset
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from falldamage_editor.app.window import Window

TILE = 16
"""Pixels to a metre."""
TERRACE, TUNNEL = 9, 2
"""How wide each terrace is, and how tall the tunnel under them."""


class Hill(NamedTuple):
    """Terraces lead down to the right, and a tunnel leads back under them to a goal below the start."""

    drops: tuple[int, ...]
    """From each terrace to the next."""
    has_cliff: bool = False
    """The start can be left to the left as well, which skips the level by one fall."""


GAME = {
    "Crypt": Hill((2, 7, 3)),
    "Tower": Hill((4, 3, 3, 3, 3), has_cliff=True),
    "Aqueduct": Hill((2, 2, 3)),
    "Bell Loft": Hill((5, 4, 5, 5, 3), has_cliff=True),
    "Ossuary": Hill((3, 5, 4)),
    "Ramparts": Hill((4, 4, 3, 3, 4), has_cliff=True),
    "Undercroft": Hill((2, 4, 3)),
}


def tiled_map(hill: Hill) -> dict[str, object]:
    top, cliff = 4, 4 * hill.has_cliff
    ground = top + sum(hill.drops)
    surfaces = [ground] * cliff
    for nth in range(len(hill.drops) + 1):
        surfaces += [top + sum(hill.drops[:nth])] * TERRACE
    surfaces = [0, *surfaces, 0]  # a wall at each end
    width = len(surfaces)

    def is_solid(x: int, y: int) -> bool:
        return y >= surfaces[x] and not (0 < x < width - 1 and ground - TUNNEL <= y < ground)

    tiles = [int(is_solid(x, y)) for y in range(ground + 1) for x in range(width)]
    markers = [
        {"name": name, "point": True, "x": (cliff + 2.5) * TILE, "y": y * TILE}
        for name, y in (("Player", top), ("Goal", ground))
    ]
    size, tile = {"width": width, "height": ground + 1}, {"tilewidth": TILE, "tileheight": TILE}
    layers = [
        {"type": "tilelayer", "name": "Ground", "data": tiles} | size,
        {"type": "objectgroup", "name": "Markers", "objects": markers},
    ]
    tilesets = [{"firstgid": 1, "name": "stone"} | tile]
    return {"type": "map", "orientation": "orthogonal", "tilesets": tilesets, "layers": layers, **size, **tile}


def wait_for_levels(window: Window) -> None:
    """Without QTest.qWait, which would starve the workers' threads."""
    for _ in range(20):
        QApplication.processEvents()
        time.sleep(0.02)
    while window.workspace.coverage.busy or not window.workspace.whole_game:
        QApplication.processEvents()
        time.sleep(0.02)


def open_game(window: Window, folder: Path) -> None:
    for name, hill in GAME.items():
        (folder / f"{name}.tmj").write_text(json.dumps(tiled_map(hill)), encoding="utf-8")
    preset = new_preset("Hollow Keep")
    preset = changed(
        preset,
        character_motor=changed(preset.character_motor, name="Knight"),
        fall_damage=changed(preset.fall_damage, character="Knight", safe_height=8, deadly_height=14),
        variants=(
            Variant(name="Thief", overrides={"health": {"max_health": 70}, "fall_damage": {"safe_height": 9}}),
            Variant(name="Brute", overrides={"health": {"max_health": 120}}),
        ),
        levels=(LevelSettings(path=(folder / "*.tmj").as_posix()),),
    )
    window.workspace.document.replace(preset)
    window.bottom_tabs.open("All Levels")
    wait_for_levels(window)


def drag_safe_height(window: Window, metres: float) -> None:
    plot, handle = window.curve.plot, window.curve.handles["safe_height"]
    start, end = (plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, 0))) for x in (handle.x(), metres))
    QTest.mouseMove(plot.viewport(), start)
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for place in ((start + end) / 2, end):
        QTest.mouseMove(plot.viewport(), place)
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=end)
    QTest.mouseMove(window.inspector, QPoint(1, 1))  # away, or the read-out would follow the pointer


def whole_game(window: Window) -> None:
    with tempfile.TemporaryDirectory() as folder:
        open_game(window, Path(folder))
        window.workspace.set_drop(height=11)
        window.curve.frame()  # so that the axes do not depend on which level was checked first
        drag_safe_height(window, 5.5)
        wait_for_levels(window)
        take(window, "whole-game")


if __name__ == "__main__":
    in_a_new_window(whole_game)
