"""What belongs to one preset, variant or level does not outlive it, and what belongs to the same level stays."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from editor.camera_checks import check_that_the_camera_stays, check_undo_during_a_flight
from editor.level_support import click_at, cliff, finish, opened, pixel, yard
from falldamage import NamedDrop, save_preset
from falldamage.model.routes import DropStep, Route
from support import preset
from support.entering import add_component, add_variant, enter, set_point, show_variant
from support.ui import CTRL, LEFT, click, click_item, drag, press, row_of, settle, type_into

Key = Qt.Key


@pytest.fixture
def open_another(window, asked, tmp_path):
    def open_it(**extra):
        save_preset(preset(steps=True, extra=extra), tmp_path / "other.json")
        asked.answers = ["Discard"]
        window.files.open(tmp_path / "other.json")
        settle()
        assert window.workspace.document.path == tmp_path / "other.json"

    return open_it


@pytest.mark.parametrize("leave", ["open", "list", "undo", "variant"])
def test_an_error_goes_although_the_value_under_it_is_the_same(window, open_another, leave):
    add_variant(window, "Scout")
    enter(window, "fall_damage", steps="On", second_step=3)
    row = row_of(window, "fall_damage", "second_step")
    assert row.error.isVisible()
    {
        "open": open_another,
        "list": lambda: click_item(window.presets, "Default"),
        "undo": lambda: press(window, Key.Key_Z, CTRL),
        "variant": lambda: show_variant(window, window.inspector.variants.chooser.itemText(0)),
    }[leave]()
    assert (row.field.text(), row.error.isVisible(), row.field.property("tone")) == ("0.5", False, "")


def test_errors_in_lists_and_in_hidden_views_go_too(window, open_another):
    card = add_component(window, "damage_curve")
    curve = window.workspace.preset.damage_curve
    set_point(window, 0, damage="much")
    height = window.drop.form.rows["height"]
    type_into(height.field, "tall")
    assert card.list_errors["points"].isVisible() and height.error.isVisible()
    window.drop.hide()
    open_another(damage_curve=curve)
    window.drop.show()
    assert not card.list_errors["points"].isVisible() and not height.error.isVisible()


def test_half_typed_text_does_not_go_into_the_next_preset(window):
    field = row_of(window, "fall_damage", "safe_height").field
    type_into(field, "9", enter=False)
    window.workspace.document.replace(preset())
    press(window, Key.Key_Tab)
    assert (field.text(), window.workspace.document.edited) == ("4", False)


def test_another_preset_opens_with_no_row_selected_and_on_its_first_route(window, open_another):
    lists = {"drops": [NamedDrop(height=5)], "routes": [Route(steps=(DropStep(height=5),))] * 2}
    open_another(**lists)
    for place in (("drops", 0), ("routes", 1)):
        window.workspace.reveal.emit(place)
    drops, routes = window.bottom_tabs.page("Drops"), window.bottom_tabs.page("Routes")
    open_another(**lists, name="Next")
    assert (drops.table.row, routes.picker.currentIndex()) == (-1, 0)
    routes.steps.table.go_to(0)
    open_another()
    assert routes.empty.isVisible()


@pytest.mark.parametrize("key", [Key.Key_PageDown, Key.Key_Home, Key.Key_Space])
def test_undo_during_a_flight_over_a_plan_shows_the_side_view(window, tmp_path, key):
    check_undo_during_a_flight(window, tmp_path, key, in_3d=False)


def test_a_flag_is_not_carried_into_another_level(window, tmp_path):
    opened(window, yard(tmp_path))
    view = opened(window, cliff(tmp_path))
    drag(view.viewport, pixel(view, 1.5, 1) - QPoint(0, 8), pixel(view, 2.5, 1), release=False)
    assert view.viewport.carried
    window.workspace.document.undo()
    before = finish(view).workspace.preset
    QTest.mouseRelease(view.viewport, LEFT, pos=pixel(view, 5, 8))
    assert finish(view).workspace.preset is before


def test_the_camera_stays_on_a_side_view_that_is_surveyed_again(window, tmp_path):
    view = opened(window, yard(tmp_path))
    camera, survey = view.viewport.camera, view.open_level.survey
    click(window, "Character Motor")
    click(view, "+ Goal")
    click_at(view, 6, 7.5)
    enter(window, "character_motor", height=3)  # the frame has room for the figure
    assert finish(view).open_level.survey is not survey
    assert view.viewport.camera == camera


def test_the_camera_stays_on_a_plan_that_is_surveyed_again(window, tmp_path):
    check_that_the_camera_stays(window, tmp_path, in_3d=False)
