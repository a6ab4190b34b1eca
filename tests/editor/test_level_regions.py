"""Drawing regions, and the heights of springs, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from editor.level_support import (
    YARD,
    click_at,
    click_row,
    count_of,
    finish,
    house,
    opened,
    panel,
    pixel,
    pixel_of,
    titles,
    words,
    yard,
)
from falldamage import AirMove
from falldamage.levels.results import LandsOn
from falldamage_editor.views.level.palette import spring_color
from levels import maps
from support.ui import LEFT, choose, click, drag, edit_cell, press, scrub, texts, type_into

Key = Qt.Key


@pytest.fixture
def view(window, tmp_path):
    return opened(window, yard(tmp_path))


def draw(view, start=(3, 7), end=(6, 9)):
    """At first under the 6 m ledge, in tiles from the top left."""
    click(view, "+ Region")
    drag(view.viewport, pixel(view, *start), pixel(view, *end))
    return finish(view).stage.card.region_fields


def settings(view):
    return view.open_level.settings


def field(fields, name):
    return fields.part_fields.rows[name].field


def corners(view, index=0):
    region = settings(view).regions[index]
    return np.array([region.from_, region.to])


def highest_fall(view):
    ledges = view.open_level.survey.ledges
    at = np.nanargmax(ledges.start[:, 1] * 100 + ledges.fall_height)
    return round(ledges.fall_height[at], 1), LandsOn(ledges.surface[at]), ledges.landing_part[at]


def undo(window):
    press(window, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    return finish(window.level)


def test_a_dragged_box_is_a_region_and_each_change_is_one_undo_step(window, view):
    assert not view.sidebar.regions.isVisible()
    camera, history = view.viewport.camera, [settings(view)]
    fields = draw(view)
    assert np.allclose(corners(view), [[48, 112], [96, 144]], atol=1) and view.viewport.camera == camera
    assert "does nothing" in words(view.stage.card.text) and highest_fall(view)[:2] == (6, LandsOn.GROUND)
    for change in (
        lambda: choose(field(fields, "role"), "Water"),
        lambda: type_into(field(fields, "name"), "Flood"),
        lambda: type_into(fields.corners[0, 1], "96"),
    ):
        history.append(settings(view))
        change()
        finish(view)
    assert settings(view).roles == {"Flood": "water"} and highest_fall(view)[:2] == (4, LandsOn.WATER)
    assert titles(view.sidebar.regions) == ["Flood"] and "Flood" in [
        each.tag.text for each in view.viewport.arranged.tags
    ]
    history.append(settings(view))
    click(view, "Remove")
    assert settings(finish(view)) == history[0] and view.stage.card.isHidden()
    for earlier in reversed(history):
        assert settings(undo(window)) == earlier


def test_a_region_gives_the_floor_in_it_a_surface(view):
    fields = draw(view, end=(6, 9.5))
    choose(field(fields, "surface"), "Hay (new)")
    height, _, part = highest_fall(finish(view))
    assert (height, view.open_level.survey.modifier_of(part)) == (6, "Hay")
    assert words(view.stage.card.text) == "The floors in it are Hay."


def test_a_name_gives_a_role_and_that_of_a_part_is_refused(window, view):
    fields, messages = draw(view), []
    window.workspace.message.connect(messages.append)
    for name in ("Ground", " "):
        type_into(field(fields, "name"), name)
    assert ["already has a part" in messages[0], "needs a name" in messages[1]] == [True, True]
    type_into(field(fields, "name"), "<b>Lava")
    assert highest_fall(finish(view))[1] is LandsOn.KILL and field(fields, "role").currentText() == "Kill"


def test_regions_of_one_name_share_a_role_until_the_last_is_removed(window, view):
    choose(field(draw(view), "role"), "Kill")
    view.state.selection.select(None)
    type_into(field(draw(view, (6, 1), (8, 3)), "name"), "Region 1")
    assert "All 2 regions" in words(finish(view).stage.card.text)
    for roles in ({"Region 1": "kill"}, {}):
        click_row(view, view.sidebar.regions, "Region 1")
        view.viewport.setFocus()
        press(window, Key.Key_Delete)
        assert settings(finish(view)).roles == roles


def test_two_clicks_draw_one_too_and_escape_draws_none(window, view):
    click(view, "+ Region")
    drag(view.viewport, pixel(view, 4, 2), pixel(view, 7, 4), release=False)
    assert view.viewport.sketch is not None
    press(window, Key.Key_Escape)
    QTest.mouseRelease(view.viewport, LEFT, pos=pixel(view, 7, 4))
    assert view.viewport.sketch is None and view.state.placing.kind is None and not settings(view).regions
    press(window, Key.Key_R)
    for place in ((4, 2), (4, 2), (7, 4)):
        click_at(view, *place)
    assert np.allclose(corners(finish(view)), [[64, 32], [112, 64]], atol=1)


def test_a_region_is_selected_by_a_click_and_moved_by_its_handle(view):
    draw(view, (4, 1), (6, 3))
    click(view, "Close")
    click_at(view, 5, 2)
    assert view.stage.card.region_fields.isVisible()
    drag(view.viewport, pixel(view, 5, 3), pixel(view, 7, 4))
    assert np.allclose(corners(finish(view)), [[96, 32], [128, 64]], atol=2)


def test_scrubbing_a_height_is_one_undo_step(window, view):
    fields = draw(view)
    choose(field(fields, "role"), "Bounce")
    before = settings(finish(view))
    scrub(fields.part_fields.rows["height"].label, 60)
    assert settings(finish(view)).bounces["Region 1"] > 0 and settings(undo(window)) == before


def test_a_region_with_the_wrong_number_of_coordinates_can_be_mended(view):
    view.open_level.edit("Edit", regions=[{"name": "Lava", "from_": (48, 112, 0), "to": (96, 144, 5)}])
    click_row(finish(view), view.sidebar.regions, "Lava")
    type_into(view.stage.card.region_fields.corners[1, 0], "90")
    assert corners(finish(view)).tolist() == [[48, 112], [90, 144]] and highest_fall(view)[1] is LandsOn.KILL


def test_in_the_plan_a_region_stands_on_the_floor_where_the_drag_began(window, tmp_path):
    view = opened(window, house(tmp_path))
    view.stage.set_3d(False)
    click(finish(view), "+ Region")
    drag(view.viewport, pixel_of(view, -8, 8, 6), pixel_of(view, 4, 4, 6))
    assert np.allclose(corners(finish(view)), [[-8, 6, -8], [4, 8, -4]], atol=0.15)
    assert view.stage.card.region_fields.corners[1, 2].isVisible()


def test_roles_shows_a_springs_height_only_when_there_is_one_and_the_arrow_follows(window, view, tmp_path):
    roles = panel(window, "Roles")
    assert not roles.springs.isVisible() and roles.table.isColumnHidden(3)
    level = maps.drawn(YARD)
    level["layers"][1]["objects"].append(maps.box(5, 8.5, 1, 0.5, name="Spring"))
    opened(window, maps.save(tmp_path / "spring.tmj", level))
    row = texts(roles.table, "Name").index("Markers: Spring")

    def shown():
        strokes = [each for each in finish(view).viewport.content.annotations.strokes if each.color == spring_color()]
        return texts(roles.table, "Bounce Height")[row], round(strokes[0].points[:, 1].max() + 8.5, 6)

    guess = 2 * AirMove().jump_height
    assert shown() == (f"{guess:g} m (guess)", guess)
    type_into(roles.springs.rows["height"].field, "48 px")
    assert shown() == ("3 m", 3)
    edit_cell(roles.table, row, "Bounce Height", "5")
    assert shown() == ("5 m", 5) and settings(view).bounces == {"Markers: Spring": 5}
    assert count_of(spring_color(), view.viewport.grab().toImage()) > 20
    edit_cell(roles.table, row, "Bounce Height", "")
    assert shown() == ("3 m", 3)
