import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QWheelEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from falldamage.games.catalog import GAMES
from falldamage_editor.views.curve import overlays
from falldamage_editor.views.curve.picture import SIZE, curve_picture
from falldamage_editor.widgets.colors import DARK, LIGHT
from support.entering import pull
from support.ui import (
    CTRL,
    LEFT,
    NO_KEYS,
    choose,
    click,
    click_item,
    move,
    plot_point,
    press,
    row_of,
    settle,
    trigger,
    type_into,
)


def corners(window):
    return list(zip(*(values.tolist() for values in window.curve.line.getData()), strict=True))[:-1]


def tick(window, key):
    window.compare_foldout.setChecked(True)
    settle()
    tree, item = window.compare.tree, window.compare.items[key]
    tree.scrollToItem(item)
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(item).center())
    settle()


def near(color, wanted):
    return max(abs(a - b) for a, b in zip(color.getRgb(), QColor(wanted).getRgb(), strict=True)) < 40


@pytest.mark.parametrize(("theme", "shades"), [("Dark", DARK), ("Light", LIGHT)])
def test_the_curve_really_paints_in_each_theme(window, theme, shades):
    window.menus.actions[theme].trigger()
    settle()
    plot = window.curve.plot
    image, point = plot.grab().toImage(), plot_point(plot, 23, 100)
    assert any(near(image.pixelColor(point + QPoint(0, dy)), shades.text) for dy in (-1, 0, 1))
    assert near(image.pixelColor(2, 2), shades.canvas)


def test_steps_are_steps_and_minimum_landing_speed_shifts_the_start(window):
    type_into(row_of(window, "air_move", "gravity").field, "8")
    type_into(row_of(window, "fall_damage", "minimum_landing_speed").field, "12")
    assert corners(window)[:3] == [(0, 0), (9, 0), (9, 31.25)]
    choose(row_of(window, "fall_damage", "steps").field, "On")
    assert corners(window) == [(0, 0), (9, 0), (9, 25), (20, 25), (20, 50)]
    assert [(band.start, band.outcome) for band in window.curve.bands.bands] == [(0, "safe"), (9, "hurt")]


def test_a_handle_drags_live_in_a_still_frame_as_one_step(window):
    frame, document = window.curve.plot.box.viewRange(), window.workspace.document
    pull(window, (20, 100), (25.2, 60), release=False)
    assert document.preset.fall_damage.deadly_height == approx(25.2, abs=0.1)
    assert (window.curve.plot.box.viewRange(), document.history.count()) == (frame, 0)
    QTest.mouseRelease(window.curve.plot.viewport(), LEFT, pos=plot_point(window.curve.plot, 25.2, 60))
    assert document.history.undoText() == "Change Deadly Height"


def test_ctrl_snaps_in_the_display_units(window):
    trigger(window.status.units_menu, "Feet")
    pull(window, (4 / 0.3048, 0), (21, 0), modifiers=CTRL)
    assert window.workspace.preset.fall_damage.safe_height == 6.096


def test_the_step_handles_drag_the_steps(window):
    choose(row_of(window, "fall_damage", "steps").field, "On")
    window.workspace.set_drop(height=2)
    for name, target in (("first_step", 40), ("second_step", 80)):
        at = window.curve.handles[name].pos()
        pull(window, (at.x(), at.y()), (at.x(), target + 1), modifiers=CTRL)
        assert getattr(window.workspace.preset.fall_damage, name) == target / 100


def test_the_drop_line_moves_the_drop_and_not_the_document(window):
    pull(window, (12, 90), (16.1, 90), modifiers=CTRL)
    assert (window.drop.headline.text(), window.workspace.document.unsaved) == ("Hurts: 75 damage, 25 left", False)


def test_hovering_reads_the_curve(window):
    move(window.curve.plot.viewport(), plot_point(window.curve.plot, 23, 40))
    assert "kills" in window.curve.read_out.text
    assert window.curve.read_out.point == (approx(23, abs=0.1), 100)


def test_zoom_and_pan_hold_until_f_frames(window):
    plot = window.curve.plot
    framed, at = plot.box.viewRange(), QPointF(plot_point(plot, 15, 20))
    turn = QWheelEvent(at, at, QPoint(), QPoint(0, 480), Qt.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(plot.viewport(), turn)
    pull(window, (15, 20), (14, 20))
    moved = plot.box.viewRange()
    assert moved[0][0] > 5
    window.workspace.set_drop(height=13)
    assert plot.box.viewRange() == moved
    press(window, Qt.Key.Key_F)
    assert plot.box.viewRange() == framed


@pytest.fixture
def labelled(monkeypatch):
    """The names that found room when the compared curves were last drawn."""
    names = []

    class RecordedLabels(overlays.Labels):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            names.clear()

        def write(self, text, *arguments):
            found_room = super().write(text, *arguments)
            names.extend([text] * found_room)
            return found_room

    monkeypatch.setattr(overlays, "Labels", RecordedLabels)
    return names


def test_a_ticked_game_is_labelled_on_the_curve_at_a_scale_that_can_be_changed(window, labelled):
    tick(window, "half-life")
    assert labelled == ["Half-Life"]
    assert window.curve.overlays.shown.overlays[0].curve.reaches(1) == approx(658 / 39.37, abs=0.03)
    type_into(window.compare.scale.field, "52,49")
    assert window.curve.overlays.shown.overlays[0].curve.reaches(1) == approx(658 / 52.49, abs=0.03)
    tick(window, "half-life")
    assert not window.curve.overlays.isVisible()


def test_every_game_fits_on_the_curve_with_its_label(window, labelled):
    for key in GAMES:
        tick(window, key)
    assert window.compare.items["hexen-mage"].parent() is window.compare.items["hexen"]
    assert labelled == [game.title for game in GAMES.values()]


def test_last_saved_and_other_presets_can_be_laid_over(window, asked, tmp_path):
    window.compare_foldout.setChecked(True)
    assert window.compare.items["last saved"].isHidden()
    asked.paths = [tmp_path / "mine.json"]
    window.files.save()
    click_item(window.presets, "Action RPG")
    tick(window, "last saved")
    tick(window, str(dict(window.presets.listed)["Surf"]))
    shown = [(overlay.name, overlay.curve.highest_safe()) for overlay in window.curve.overlays.shown.overlays]
    assert shown == [("Last saved", 4), ("Surf", 60)]


def test_starting_from_a_game_is_one_step_and_reports_its_error(window):
    tick(window, "hexen")
    trigger(window.compare.start.menu(), "Without Steps")
    document = window.workspace.document
    assert (document.history.count(), document.preset.air_move.gravity) == (1, approx(35 * 35 / 32, abs=0.1))
    assert all(words in window.notice.text.text() for words in ("straight line", "%"))
    click(window.notice, "OK")
    assert not window.notice.isVisible()


def test_a_game_that_fits_no_preset_at_its_scale_is_refused_with_the_cause(window):
    tick(window, "hexen")
    type_into(window.compare.scale.field, "0.001")
    trigger(window.compare.start.menu(), "Without Steps")
    assert "does not fit in a preset" in window.notice.text.text()
    assert not window.workspace.document.edited


def test_the_note_on_a_fit_is_in_the_display_units(window):
    trigger(window.status.units_menu, "Feet")
    tick(window, "hexen")
    trigger(window.compare.start.menu(), "Without Steps")
    assert "\u00a0ft (" in window.notice.text.text()


def test_the_note_on_a_fit_goes_when_the_fit_is_undone(window):
    tick(window, "hexen")
    trigger(window.compare.start.menu(), "Without Steps")
    assert window.notice.isVisible()
    window.workspace.document.undo()
    assert not window.notice.isVisible()


def test_the_png_and_the_svg_show_the_same_chart(window):
    tick(window, "quake")
    png = QImage.fromData(curve_picture(window.workspace, "png")).scaled(SIZE)
    data, svg = curve_picture(window.workspace, "svg"), QImage(SIZE, QImage.Format.Format_RGB32)
    with QPainter(svg) as painter:
        QSvgRenderer(data).render(painter)

    def line_at(image, x):
        return next(y for y in range(40, SIZE.height()) if near(image.pixelColor(x, y), DARK.text))

    assert b"<image" not in data
    assert b"Quake" in data
    assert line_at(png, 300) > line_at(png, 600) > line_at(png, 900)
    assert [line_at(svg, x) for x in (300, 600, 900)] == approx([line_at(png, x) for x in (300, 600, 900)], abs=2)


def test_starting_from_a_game_can_give_its_own_curve_and_a_line_then_replaces_that(window):
    tick(window, "hexen")
    trigger(window.compare.start.menu(), "Exactly, with a Damage Curve")
    assert len(window.workspace.preset.damage_curve.points) > 2
    trigger(window.compare.start.menu(), "Without Steps")
    preset = window.workspace.preset
    assert preset.damage_curve == preset.fall_damage.as_curve()
