"""On a screen of 1920 by 1080 at 150 %, with OpenGL. test_level_on_screen.py provides that."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSettings, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from editor.camera_checks import check_that_the_camera_stays, check_undo_during_a_flight
from editor.gate_pictures import colors_around, gate_ink, hall, is_like, painted
from editor.level_support import count_of, finish, house, opened, pixel_of, wait_for
from falldamage_editor.state.level.targets import FindingTarget, GateTarget, LedgeTarget
from falldamage_editor.views.level.canvas.space import device
from falldamage_editor.widgets.colors import colors
from levels.blockouts import box
from levels.readers.unity.projects import Project, Scene
from levels.readers.unity.projects import box as unity_box
from support.ui import LEFT, NO_KEYS, click, drag, row_of, settle, type_into

Key = Qt.Key
LOFT, GROUND, UNDER_LOFT = (-7, 5, 6), (12, -8, 0), (-5, 6, 0)


@pytest.fixture
def view(window, tmp_path):
    view = opened(window, house(tmp_path, Crate=box(-7, -4, 0, 3, 0, 1)))
    assert view.stage.in_3d, view.stage.no_3d
    return view


def picture(view):
    finish(view)
    return view.viewport.image(view.viewport.content, view.viewport.camera, 1)


def part_at(view, point):
    part, _ = view.viewport.picture.part_at(view.viewport.content, QPointF(pixel_of(view, *point)))
    return view.open_level.level.parts[part].key


def test_the_window_fits_the_screen_at_first_and_with_a_size_saved_on_a_larger_one(open_window, tmp_path):
    room = QApplication.primaryScreen().availableGeometry()
    assert room.size().toTuple() == (1280, 720)
    first = open_window()
    assert room.contains(first.frameGeometry())
    first.close()
    large = QWidget()
    large.setGeometry(0, 0, 1920, 1080)
    QSettings(first.settings.fileName(), QSettings.Format.IniFormat).setValue("geometry", large.saveGeometry())
    again = open_window()
    wait_for(lambda: room.contains(again.frameGeometry()), seconds=5)
    field = row_of(again, "fall_damage", "safe_height").field
    assert room.contains(field.mapToGlobal(field.rect().bottomRight()))


def test_an_indoor_level_opens_with_its_roofs_off_and_higher_is_lighter(view):
    assert (part_at(view, LOFT), part_at(view, GROUND)) == ("Loft", "Ground")
    loft, ground = (picture(view).pixelColor(pixel_of(view, *point)).lightness() for point in (LOFT, GROUND))
    assert loft > ground + 40 > QColor(colors().canvas).lightness() + 60
    assert count_of(colors().hurt, picture(view)) > 100
    click(view, "Roofs Off")
    assert part_at(view, LOFT) == "Roof"
    assert count_of(colors().hurt, picture(view)) == 0  # they only glimmer through it


def test_a_damage_edit_recolours_and_uploads_no_geometry(window, view, monkeypatch):
    picture(view)
    uploaded, upload = [], device.Vertices.__init__
    monkeypatch.setattr(
        device.Vertices, "__init__", lambda self, **arrays: (uploaded.append(set(arrays)), upload(self, **arrays))[1]
    )
    type_into(row_of(window, "fall_damage", "safe_height").field, "7")
    assert count_of(colors().hurt, picture(view)) == 0
    assert {"paint", "style"} in uploaded and not any("normal" in arrays for arrays in uploaded)


def test_an_edit_that_changes_no_ledge_and_no_way_draws_nothing_again(window, view, monkeypatch):
    answered, drawn = finish(view).state.assessing.answered, []
    monkeypatch.setattr(device.Device, "draw", lambda *arguments, **options: drawn.append(arguments))
    type_into(row_of(window, "fall_damage", "safe_height").field, "4.5")  # the loft's 6 m still hurt
    finish(view).viewport.repaint()
    assert view.state.assessing.answered is not answered
    assert not drawn


def test_orbit_pan_zoom_and_frame(window, view):
    viewport, first = view.viewport, view.viewport.camera
    drag(viewport, QPoint(100, 300), QPoint(200, 280))
    assert (viewport.camera.yaw, viewport.camera.pitch) == pytest.approx((first.yaw + 35, first.pitch - 7))
    before = viewport.camera.pixels(viewport.camera[:3])
    held = viewport.camera[:3]
    drag(viewport, QPoint(100, 300), QPoint(160, 300), Qt.KeyboardModifier.ShiftModifier)
    assert viewport.camera.pixels(held) - before == pytest.approx([60, 0], abs=1)
    at, scale = QPointF(pixel_of(view, *GROUND)), viewport.camera.scale_at(np.array(GROUND))
    QApplication.sendEvent(
        viewport, QWheelEvent(at, at, QPoint(), QPoint(0, 360), Qt.NoButton, NO_KEYS, Qt.NoScrollPhase, False)
    )
    assert (pixel_of(view, *GROUND) - at.toPoint()).manhattanLength() <= 2
    assert viewport.camera.scale_at(np.array(GROUND)) == pytest.approx(scale * 1.25**3, rel=0.01)
    QTest.keyClick(viewport, Key.Key_Home)
    corners = finish(view).viewport.camera.pixels([(x, y, 0) for x in (-20, 20) for y in (-20, 20)])
    assert (corners > 0).all() and (corners < viewport.size().toTuple()).all()


def test_a_goal_goes_on_the_floor_that_is_clicked_under_the_band(window, view):
    for _ in range(3):
        QTest.keyClick(view.stage.band, Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert 1 < view.stage.band.band.high < 5
    assert count_of(colors().hurt, picture(view)) == 0
    click(view, "+ Goal")
    QTest.mouseClick(view.viewport, LEFT, pos=pixel_of(view, *UNDER_LOFT))
    assert window.workspace.preset.levels[0].goals == (pytest.approx((-5, 0, -6), abs=0.2),)


def test_flying_to_a_ledge_under_a_floor_uncovers_it(window, tmp_path):
    view = opened(window, house(tmp_path, Loft=box(-17, 17, -17, 17, 5.5, 6), Crate=box(-1, 1, -1, 1, 0, 1)))
    ledges = view.open_level.survey.ledges
    crate = int(np.flatnonzero(np.abs(ledges.start[:, 2] - 1) < 0.01)[0])
    view.state.selection.go_to(LedgeTarget(crate))
    assert part_at(finish(view), (0, 0, 1)) == "Crate"
    view.state.selection.select(None)
    assert part_at(view, (0, 0, 1)) == "Loft"


def test_two_fingers_orbit_and_pan_and_a_pinch_zooms(view):
    viewport, first, at = view.viewport, view.viewport.camera, view.viewport.middle

    def swipe(keys):
        step = QPoint(40, 0)
        QApplication.sendEvent(viewport, QWheelEvent(at, at, step, step, Qt.NoButton, keys, Qt.ScrollUpdate, False))

    swipe(NO_KEYS)
    held = viewport.camera[:3]
    swipe(Qt.KeyboardModifier.ShiftModifier)
    assert (viewport.camera.yaw, viewport.camera.pixels(held)[0]) == pytest.approx((first.yaw + 14, at.x() + 40))
    pad, before = QPointingDevice.primaryPointingDevice(), viewport.camera.scale_at(np.array(held))
    QApplication.sendEvent(viewport, QNativeGestureEvent(Qt.ZoomNativeGesture, pad, 2, at, at, at, 0.25, QPointF()))
    assert viewport.camera.scale_at(np.array(held)) == pytest.approx(before * 1.25, rel=0.05)


def test_the_whole_of_a_selected_fall_is_clear_of_its_card(window):
    view = window.show_level()
    view.open_sample("3D")
    for finding in finish(view).state.findings:
        view.state.selection.go_to(FindingTarget.of(finding))
        for point in finish(view).viewport.content.annotations.fall.arc:
            assert view.viewport.rect().contains(pixel_of(view, *point))
            assert not view.stage.card.geometry().contains(pixel_of(view, *point))


def test_a_room_that_is_not_reached_is_drawn_with_the_unreached_ledges(window, tmp_path):
    vault = {"Vault": box(30, 50, -10, 10, -1, 0), "Chest": box(44, 46, 4, 6, 0, 1), "Lid": box(30, 50, -10, 10, 4, 5)}
    view = opened(window, house(tmp_path, **vault))
    view.unreached.click()
    QTest.keyClick(view.viewport, Key.Key_Home)
    assert part_at(finish(view), (38, -3, 0)) == "Vault"
    view.unreached.click()
    assert view.viewport.picture.part_at(view.viewport.content, QPointF(pixel_of(view, 38, -3, 0))) is None


@pytest.mark.parametrize("key", [Key.Key_PageDown, Key.Key_7])
def test_undo_during_a_flight_shows_the_side_view(window, tmp_path, key):
    check_undo_during_a_flight(window, tmp_path, key, in_3d=True)


def test_the_camera_stays_when_the_level_is_surveyed_again(window, tmp_path):
    check_that_the_camera_stays(window, tmp_path, in_3d=True)


def test_a_unity_scene_is_not_mirrored(window, tmp_path):
    """From above, with Z pointing up the screen, Unity shows X to the right."""
    scene = Scene()
    for name, at in {"Middle": (0, 0, 0), "Right": (10, 0, 0), "Ahead": (0, 0, 10)}.items():
        scene.add(name, unity_box(size=(4, 1, 4)), at=at)
    view = opened(window, Project(tmp_path / "Game").open(scene).path)
    QTest.keyClick(view.viewport, Key.Key_7)
    view.viewport.move_camera(finish(view).viewport.camera.zoomed(0.5, view.viewport.middle))
    middle = QPointF(pixel_of(view, 0, 0, 0.5))
    step = 10 * view.viewport.camera.scale_at(np.array([0, 0, 0.5]))
    found = [view.viewport.target_at(middle + way * step).key for way in (QPointF(1, 0), QPointF(0, -1))]
    assert found == ["Right", "Ahead"]


def test_a_driver_that_stops_drawing_leaves_the_plan(window, view, monkeypatch):
    def fail(self):
        raise device.NoOpenGLError("the graphics driver has stopped drawing")

    monkeypatch.setattr(device.Device, "begin", fail)
    drag(view.viewport, QPoint(100, 300), QPoint(200, 280))
    wait_for(lambda: view.no_3d.isVisible())
    settle()
    assert not view.stage.in_3d and count_of(colors().hurt, picture(view)) > 100


def test_a_region_is_dragged_out_along_the_floor_in_3d(view):
    click(view, "+ Region")
    camera = view.viewport.camera
    drag(view.viewport, pixel_of(view, *GROUND), pixel_of(view, 6, -2, 0))
    (region,) = finish(view).open_level.settings.regions
    assert np.allclose([region.from_, region.to], [[6, 0, 2], [12, 2, 8]], atol=0.3)
    assert view.viewport.camera == camera


def test_a_gate_has_bars_in_3d_until_play_opens_it_and_its_way_has_two_lanes(window, tmp_path):
    view, low_on_the_gate = hall(window, tmp_path), (8.25, -2.5, 1)
    view.viewport.move_camera(view.viewport.camera._replace(yaw=60, pitch=30))
    assert gate_ink(painted(view), low_on_the_gate, 5) > 0
    assert view.viewport.target_at(QPointF(pixel_of(view, *low_on_the_gate))) == GateTarget("Slab")
    view.play()
    clock = view.stage.player.clock
    clock.seek(clock.duration - 0.1)
    assert gate_ink(painted(view), low_on_the_gate, 5) == 0
    view.stage.player.stop()
    QTest.keyClick(view.viewport, Key.Key_7)
    columns = (is_like(colors().accent, colors_around(painted(view), (x, 0, 0), 10))[:, 15] for x in range(-9, -2))
    assert np.median([np.count_nonzero(np.diff(column.astype(int)) == 1) for column in columns]) == 2
