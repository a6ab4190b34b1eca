"""Retakes the pictures of Checking a level from the real window. It needs a display with OpenGL."""

from pictures import in_a_new_window, take
from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest

from falldamage_editor.app.window import Window
from falldamage_editor.state.level.targets import FindingTarget
from falldamage_editor.views.level.view import LevelView


def wait_for(view: LevelView) -> None:
    while view.state.busy or view.viewport.moving:
        QTest.qWait(20)


def sample(window: Window, kind: str) -> LevelView:
    view = window.show_level()
    view.open_sample(kind)
    wait_for(view)
    if view.stage.no_3d:
        raise SystemExit(view.stage.no_3d)
    return view


def hill_fort(window: Window) -> None:
    view = sample(window, "3d")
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
    view = sample(window, "2d")
    view.state.changes.set_enabled(True)
    window.workspace.document.set(("fall_damage", "safe_height"), 9.5, "Change Safe Height")
    wait_for(view)
    take(window, "level-side")


if __name__ == "__main__":
    for each in (hill_fort, old_mine):
        in_a_new_window(each)
