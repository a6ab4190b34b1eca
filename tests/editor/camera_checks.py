"""Checks of the camera that run twice: on a plan, and on a screen with OpenGL in 3D."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from editor.level_support import finish, house, opened, pixel_of, wait_for, yard
from levels.blockouts import box
from support.entering import enter
from support.ui import CTRL, LEFT, click, press


def check_undo_during_a_flight(window, folder, key, in_3d):
    view = opened(window, yard(folder))
    whole_yard = view.viewport.camera
    opened(window, house(folder)).stage.set_3d(in_3d)
    view.viewport.setFocus()
    press(window, Qt.Key.Key_PageDown)
    press(window, key)
    QTest.keyClick(view.viewport, Qt.Key.Key_Z, CTRL)
    wait_for(lambda: view.open_level.path.endswith("yard.tmj"))
    assert (finish(view).viewport.camera, view.viewport.walker) == (whole_yard, None)


def check_that_the_camera_stays(window, folder, in_3d):
    """A higher jump reaches a yard beyond a gap, which makes more of the level worth framing."""
    view = opened(window, house(folder, Far=box(28, 60, -20, 20, -1, 0)))
    view.stage.set_3d(in_3d)
    camera, survey = finish(view).viewport.camera, view.open_level.survey
    click(view, "+ Goal")
    QTest.mouseClick(view.viewport, LEFT, pos=pixel_of(view, -3, 3, 6))
    assert finish(view).open_level.survey is not survey
    assert view.viewport.camera == camera
    enter(window, "air_move", jump_height=4)
    assert finish(view).viewport.camera == camera
    QTest.keyClick(view.viewport, Qt.Key.Key_Home)
    assert finish(view).viewport.camera != camera
