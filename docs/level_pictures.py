"""Retakes the pictures of the guides to levels, moves and gates, from the real window.

It needs a display with OpenGL.
"""

import time

from pictures import in_a_new_window, take
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication

from falldamage_editor.app.window import Window
from falldamage_editor.state.level.targets import FindingTarget, WayTarget
from falldamage_editor.views.level.view import LevelView


def wait_for(view: LevelView) -> None:
    while view.state.busy or view.viewport.moving:
        QApplication.processEvents()
        time.sleep(0.02)  # QTest.qWait would keep Python's lock from the workers


def sample(window: Window, name: str) -> LevelView:
    view = window.show_level()
    view.open_sample(name)
    wait_for(view)
    if view.stage.no_3d:
        raise SystemExit(view.stage.no_3d)
    return view


def hill_fort(window: Window) -> None:
    view = sample(window, "3D")
    view.state.selection.select(FindingTarget.of(view.state.findings[0]))
    viewport = view.viewport
    assert viewport.content
    area = QRectF(viewport.rect()).adjusted(-42, 20, -42, -60)
    viewport.move_camera(
        viewport.camera._replace(yaw=-27, pitch=28).framing(viewport.content.priced.overview_points, area)
    )
    wait_for(view)
    take(window, "level")


def old_mine(window: Window) -> None:
    window.resize(1280, 720)
    window.set_theme("light")
    view = sample(window, "2D")
    view.state.changes.set_enabled(True)
    window.workspace.document.set(("fall_damage", "safe_height"), 9.5, "Change Safe Height")
    wait_for(view)
    take(window, "level-side")


def belfry(window: Window) -> None:
    view = sample(window, "Moves")
    view.state.selection.select(WayTarget("cheapest"))
    window.workspace.reveal.emit(("dash",))
    wait_for(view)
    take(window, "moves")


def gatehouse(window: Window) -> None:
    sample(window, "Gates")
    take(window, "gates")


if __name__ == "__main__":
    for each in (hill_fort, old_mine, belfry, gatehouse):
        in_a_new_window(each)
