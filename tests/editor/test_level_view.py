"""The picture, the list and what is done with a ledge."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLineEdit, QMenu, QScrollBar

from editor.level_support import cells, click_at, finish, opened, pixel, totals, yard
from falldamage.model.units import FEET
from falldamage_editor.level.view import LevelView
from falldamage_editor.theme import colors
from levels.side.maps import save
from support.ui import LEFT, NO_KEYS, choose, click, drag, move, press, row_of, scrub, settle, trigger, type_into

Key = Qt.Key


@pytest.fixture
def view(window, tmp_path) -> LevelView:
    return opened(window, yard(tmp_path))


@pytest.fixture
def quarry(window) -> LevelView:
    window.show_level().open_sample("3d")
    return finish(window.level)


def count_of(color, image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return int(np.count_nonzero(np.frombuffer(image.bits(), np.uint32) == QColor(color).rgb()))


def on_screen(view):
    """What was last painted, so that a repaint which was skipped shows."""
    corner, size = view.canvas.mapTo(view.window(), QPoint()), view.canvas.size()
    screen = view.screen().grabWindow(view.window().winId(), corner.x(), corner.y(), size.width(), size.height())
    return screen.toImage()


def test_dragging_safe_height_recolours_the_ledge_while_it_lasts(window, view):
    assert on_screen(view).pixelColor(pixel(view, 3, 2)).name() == colors().hurt
    scrub(row_of(window, "fall_damage", "safe_height").label, 60, release=False)
    assert on_screen(view).pixelColor(pixel(view, 3, 2)).name() == colors().safe
    assert totals(view).startswith("Safe 3, Hurts 0")
    press(window, Key.Key_Escape)
    assert on_screen(view).pixelColor(pixel(view, 3, 2)).name() == colors().hurt


def test_hover_gives_the_height_and_the_cost(window, view):
    plain = on_screen(view)
    move(view.canvas, pixel(view, 3, 2) + QPoint(4, 3))
    settle()
    assert view.canvas.scene.describe(view.canvas.hovered) == ["6 m · Hurts 12.5"]
    assert on_screen(view) != plain
    window.workspace.document.set(("units",), FEET, "")
    assert view.canvas.scene.describe(view.canvas.hovered) == ["19.69 ft · Hurts 12.5"]


def test_a_click_sends_the_drop(window, view):
    click_at(view, 11, 5)
    drop = window.workspace.drop
    assert (drop.height, drop.surface, drop.water_depth) == (2, "water", 2)
    click_at(view, 14, 8)
    assert (window.workspace.drop, view.pin.isEnabled()) == (drop, False)
    assert view.canvas.accessibleDescription().startswith("Bottomless")


def test_a_jump_keeps_its_ledge_and_is_pinned_as_a_jump(window, view):
    click_at(view, 3, 2)
    window.workspace.document.set(("character_motor", "run_speed"), 2, "")
    choose(view.leaving, "Jumping off")
    click(finish(view), "Pin")
    press(window, Key.Key_P)
    (drop,) = window.workspace.preset.drops
    assert (drop.name, drop.height, drop.jump, drop.expect) == ("yard at 48, 32", 6, True, "hurt")
    assert window.workspace.playback().result.fall_height == pytest.approx(7.2)


def test_the_list_sorts_and_follows_the_picture_both_ways(window, view):
    click(view, "Ledges")
    assert cells(view.ledges, 0) == ["6 m", "3 m", "2 m", "∞"]
    header = view.ledges.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 20, 8))
    assert cells(view.ledges, 1) == ["Safe", "Safe", "Hurts 12.5", "Bottomless"]
    click_at(view, 3, 2)
    assert view.ledges.row == 2
    QTest.keyClick(view.ledges, Key.Key_Up)
    assert window.workspace.drop.height == 3
    QTest.keyClick(view.ledges, Key.Key_S)
    assert (cells(view.ledges, 0)[0], view.ledges.row) == ("6 m", 1)


def test_a_drop_on_a_threshold_is_flagged(window, view):
    type_into(row_of(window, "fall_damage", "safe_height").field, "3")
    click(view, "Ledges")
    assert [note.startswith("On a threshold") for note in cells(view.ledges, 5)] == [False, True, False, False]


def test_what_changed_compares_with_the_saved_settings(window, view, asked, tmp_path):
    click(view, "What Changed")
    click(view, "Ledges")
    type_into(row_of(window, "fall_damage", "safe_height").field, "2.5")
    assert totals(view).endswith("1 changed")
    assert cells(view.ledges, 4) == ["", "Safe", "", ""]
    asked.paths = [tmp_path / "game.json"]
    window.files.save()
    assert totals(view).endswith("0 changed")


def test_what_changed_sees_a_higher_jump(window, tmp_path):
    view = opened(window, yard(tmp_path, picture="#.. #.. ###"))
    choose(view.leaving, "Jumping off")
    click(view, "What Changed")
    type_into(row_of(window, "air_move", "jump_height").field, "3")
    assert totals(finish(view)) == "Safe 0, Hurts 1, Kills 0, Bottomless 0, 1 changed"


def test_a_classic_game_can_judge(window, view):
    choose(view.judge, "Doom")
    assert totals(view).startswith("Safe 3, Hurts 0")  # Doom has no fall damage


def test_start_points_are_added_removed_and_reset(window, view):
    window.workspace.document.set(("character_motor", "run_speed"), 1, "")
    assert totals(finish(view)).endswith("3 unreached, dimmed")
    trigger(view.menu, "Hide Unreached Ledges")
    assert totals(view) == "Safe 0, Hurts 1, Kills 0, Bottomless 0, 3 unreached, hidden"
    click(view, "Setup")
    click(view, "Add Start")
    click_at(view, 10, 3)
    assert totals(finish(view)) == "Safe 2, Hurts 1, Kills 0, Bottomless 1"
    assert np.array(window.workspace.preset.levels[0].starts) == pytest.approx(np.array([[24, 32], [160, 80]]), abs=1)
    view.canvas.customContextMenuRequested.emit(pixel(view, 1.5, 2))
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    trigger(menu, "Remove Start Point")
    menu.close()
    assert "Hurts 0" in totals(finish(view))
    click(view, "Reset start points")
    assert window.workspace.preset.levels[0].starts == ()


def test_pan_zoom_and_frame(window, view):
    home, at = pixel(view, 9, 5), QPointF(pixel(view, 9, 5))
    drag(view.canvas, QPoint(50, 50), QPoint(90, 70))
    assert (pixel(view, 9, 5) - home, view.canvas.chosen) == (QPoint(40, 20), None)
    press(window, Key.Key_F)
    scale = view.canvas.camera.scale
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 240), Qt.NoButton, NO_KEYS, Qt.NoScrollPhase, False)
    QApplication.sendEvent(view.canvas, wheel)
    assert view.canvas.camera.scale > scale
    assert (pixel(view, 9, 5) - home).manhattanLength() <= 2


def test_the_keys_step_through_the_ledges_and_pin(window, view):
    view.canvas.setFocus()
    for _ in range(2):
        press(window, Key.Key_PageDown)
    press(window, Key.Key_P)
    assert [drop.height for drop in window.workspace.preset.drops] == [window.workspace.drop.height] == [3]
    press(window, Key.Key_Escape)
    assert view.canvas.chosen is None


def test_the_picture_and_the_list_are_exported(view, asked, tmp_path):
    asked.paths = [tmp_path / "a.png", tmp_path / "a.csv", tmp_path / "gone" / "a.csv"]
    for action in ("Export Picture as PNG…", "Export Ledges as CSV…", "Export Ledges as CSV…"):
        trigger(view.menu, action)
    picture = QImage(str(tmp_path / "a.png"))
    assert picture.pixelColor((pixel(view, 3, 2) + QPoint(0, 24)) * 2).name() == colors().hurt
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["outcome"] for row in rows] == ["hurt", "safe", "safe", "bottomless"]
    assert "folder does not exist" in asked.questions[-1]


def test_a_plan_is_recoloured_cut_and_sectioned(window, quarry):
    assert all(count_of(color, on_screen(quarry)) > 100 for color in (colors().safe, colors().hurt, colors().dead))
    type_into(row_of(window, "fall_damage", "deadly_height").field, "100")
    type_into(row_of(window, "fall_damage", "safe_height").field, "99")
    assert count_of(colors().hurt, on_screen(quarry)) == 0
    QTest.keyClick(quarry.slicer.slider, Key.Key_Home)
    settle()
    assert count_of(colors().safe, on_screen(quarry)) == 0

    click(quarry, "Ledges")
    QTest.keyClick(quarry.ledges, Key.Key_Down)
    settle()
    canvas = quarry.canvas
    assert canvas.chosen in canvas.picture.shown(canvas.scene)
    section = on_screen(quarry).copy(canvas.picture.section_box(canvas.camera, canvas.chosen).toRect())
    assert count_of(colors().rock, section) > 100
    assert count_of(colors().safe, section) > 20


def test_a_roof_over_a_start_point_is_lifted_and_can_be_put_back(window, tmp_path):
    corners, sizes = ((-1, -1), (-1, 1), (1, 1), (1, -1)), {0: 9, 5: 4}
    sheets = ["".join(f"v {x * sizes[y]} {y} {z * sizes[y]}\n" for x, z in corners) + "f -4 -3 -2 -1\n" for y in sizes]
    view = opened(window, save(tmp_path / "hall.obj", "".join(sheets)))
    view.session.edit("", starts=((1, 0, 1),))
    QTest.keyClick(finish(view).slicer.slider, Key.Key_End)
    settle()
    floor = on_screen(view).pixelColor(view.canvas.middle.toPoint())
    trigger(view.menu, "See Through Roofs")
    assert on_screen(view).pixelColor(view.canvas.middle.toPoint()).lightness() > floor.lightness()


def test_scale_and_up_axis_are_corrected(window, quarry):
    tallest = np.nanmax(quarry.canvas.scene.ledges.fall_height)
    click(quarry, "Setup")
    type_into(quarry.setup.form.rows["scale"].field, "64")
    assert np.nanmax(finish(quarry).canvas.scene.ledges.fall_height) == pytest.approx(tallest / 2, abs=0.3)
    choose(quarry.setup.form.rows["up"].field, "Y is up")
    assert finish(quarry).canvas.scene.survey.frame == (64, "y")


def test_scrubbing_the_scale_is_one_undo_step(window, view):
    click(view, "Setup")
    scrub(view.setup.form.rows["tiles"].label, 20)
    assert window.workspace.document.history.count() == 2
    assert window.workspace.preset.levels[0].units_per_metre == pytest.approx(16 * 2.8 / 1.8, abs=1e-4)


def test_every_control_has_a_name_and_the_view_fits_a_small_window(view):
    kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider)
    controls = [each for kind in kinds for each in view.findChildren(kind) if each.focusPolicy() != Qt.NoFocus]
    unnamed = [each for each in controls if not (each.accessibleName() or isinstance(each, QScrollBar) or each.text())]
    assert unnamed == []
    click(view, "Setup")
    assert view.minimumSizeHint().width() <= 480
    assert view.minimumSizeHint().height() <= 340
