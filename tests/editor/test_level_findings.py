"""The answer, findings and ways; placing things; and the report."""

import base64

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from editor.level_support import (
    accept_with,
    click_at,
    click_row,
    cliff,
    count_of,
    edit,
    finish,
    kinds,
    on_screen,
    opened,
    panel,
    pixel,
    titles,
    words,
    yard,
)
from falldamage import simulate_routes
from falldamage_editor.widgets.colors import colors
from support.pages import Page
from support.ui import choose, click, drag, edit_cell, press, row_of, scrub, settle, trigger, type_into

Key = Qt.Key


@pytest.fixture
def view(window, tmp_path):
    return opened(window, cliff(tmp_path))


def test_the_answer_comes_first_and_the_findings_can_be_filtered(view):
    side = view.sidebar
    assert "can be finished" in words(side.answer.headline)
    assert side.answer.details.mapTo(side, QPoint()).y() < side.findings.mapTo(side, QPoint()).y()
    assert kinds(view) == ["trap", "shortcut"]
    choose(side.filter, "Shortcut (1)")
    assert (kinds(view), len(side.findings.rows)) == (["shortcut"], 1)


def test_selecting_a_finding_flies_to_it_clear_of_its_card(view):
    scale, card = view.viewport.camera.scale, view.stage.card
    view.viewport.move_camera(view.viewport.camera._replace(x=500, scale=scale / 8))
    click_row(view, view.sidebar.findings, "Trap")
    pit = pixel(view, 26.5, 16)
    assert view.viewport.rect().contains(pit) and not card.geometry().contains(pit)
    assert view.viewport.camera.scale > scale / 2
    assert words(card.text).startswith("The player can get stuck") and "3 tiles" in words(card.text)
    assert count_of(colors().rock, card.section.pixmap().toImage()) > 500
    click(view, "Copy Position")
    x, y = map(float, QApplication.clipboard().text().split(","))
    assert 25 * 16 <= x <= 28 * 16 and 13 * 16 <= y <= 16 * 16


def test_the_card_gives_its_position_once(view):
    for title in ("Trap", "Shortcut"):
        click_row(view, view.sidebar.findings, title)
        assert "(" not in view.stage.card.text.text() and view.stage.card.position.text().startswith("At ")


def test_a_shortcut_shows_its_own_fall_and_not_that_of_the_ledge_it_leaves(window):
    """The jump from the tower ends on the barn. Stepping off the same ledge is a fall of 22 m."""
    view = window.show_level()
    view.open_sample("3D")
    click_row(finish(view), view.sidebar.findings, "Shortcut")
    worst, fall = view.state.selection.way.hurting[0], view.viewport.content.annotations.fall
    assert fall.arc[[0, -1], -1] == pytest.approx([22, worst.end[-1]]) and worst.part == "Barn"
    assert count_of(colors().dead, view.stage.card.section.pixmap().toImage()) == 0
    assert not view.stage.card.buttons["Pin"].isVisible()


def test_a_jump_that_is_too_low_is_raised_from_its_card(window, tmp_path):
    view = opened(window, cliff(tmp_path, ["........", ".G......", *["###....."] * 2, "###...P.", "########"]))
    click_row(view, view.sidebar.findings, "Jump too low")
    click(view, "Use That Jump")
    assert window.workspace.preset.air_move.jump_height == pytest.approx(3, abs=0.1)
    assert "can be finished" in words(finish(view).sidebar.answer.headline)


def test_guesses_are_in_sight_until_they_are_corrected(window, tmp_path):
    view = opened(window, yard(tmp_path))
    assert view.sidebar.guesses.isVisible() and "Water: " in words(view.sidebar.guesses)
    click(window, "Correct a Guess…")
    edit_cell(window.bottom_tabs.page("Roles").table, 0, "Role", "Kill")
    assert "Water" not in words(finish(view).sidebar.guesses)


def test_a_finding_that_an_edit_cures_takes_its_card_with_it(window, view):
    press(window, Key.Key_PageDown)
    type_into(row_of(window, "air_move", "jump_height").field, "3.2")
    assert "trap" not in kinds(finish(view))
    assert not view.stage.card.isVisible()


def test_accepting_keeps_the_note_needs_no_survey_and_can_be_taken_back(window, view, monkeypatch):
    survey = view.open_level.survey
    click_row(view, view.sidebar.findings, "Trap")
    accept_with(view, "Has a <b>rope</b>", monkeypatch)
    (entry,) = window.workspace.preset.levels[0].accepted
    assert (entry.id, entry.note, view.open_level.survey) == ("trap", "Has a <b>rope</b>", survey)
    assert (kinds(view), view.sidebar.accepted.rows[0].detail) == (["shortcut"], entry.note)
    click(view, "Reopen")
    assert (kinds(finish(view)), window.workspace.preset.levels[0].accepted) == (["trap", "shortcut"], ())


def test_a_way_shows_its_falls_plays_and_becomes_a_route(window, view):
    assert [row.detail.partition(" ·")[0] for row in view.sidebar.ways.rows] == ["No damage", "50 damage"]
    assert "12 tiles · 50 damage" in [tag.text for tag in view.viewport.content.annotations.tags]
    click_row(view, view.sidebar.ways, "Shortest")
    click(view, "Play")
    clock = view.stage.player.clock
    assert (view.viewport.walker.health, view.viewport.walker.feet[1]) == (1, pytest.approx(-1, abs=0.1))
    clock.advance(clock.duration - clock.time - 0.3)
    assert (view.viewport.walker.health, view.viewport.walker.feet[1]) == (0.5, pytest.approx(-13, abs=0.1))
    click(view, "Stop")
    assert view.viewport.walker is None
    click(view, "Send to Routes")
    assert window.bottom_tabs.current == "Routes"
    goal = pixel(finish(view), 1.5, 13)
    assert view.viewport.rect().contains(goal) and not view.stage.card.geometry().contains(goal)
    assert simulate_routes(window.workspace.preset)[0].steps[-1].health == 50


def test_the_ways_follow_a_drag_while_it_lasts(window, view):
    scrub(row_of(window, "fall_damage", "safe_height").label, 200, release=False)
    assert window.workspace.preset.fall_damage.safe_height > 12
    assert (titles(finish(view).sidebar.ways), window.workspace.in_gesture) == (["Cheapest"], True)
    window.workspace.document.cancel()
    assert titles(finish(view).sidebar.ways) == ["Cheapest", "Shortest"]


def test_a_link_is_placed_turned_both_ways_and_removed(window, view):
    click(view, "+ Link")
    click_at(view, 26.5, 15)
    click_at(view, 22, 12)
    (link,) = window.workspace.preset.levels[0].links
    assert [*link.from_, *link.to] == pytest.approx([424, 256, 352, 208], abs=1)
    assert kinds(finish(view)) == ["shortcut"]
    click_at(view, 22, 13)
    click(view, "Both Ways")
    assert window.workspace.preset.levels[0].links[0].two_way
    press(window, Key.Key_Delete)
    assert kinds(finish(view)) == ["trap", "shortcut"]


def test_a_goal_is_dragged_to_another_floor_in_one_undo_step(window, view):
    steps = window.workspace.document.history.count()
    drag(view.viewport, pixel(view, 1.5, 13) - QPoint(0, 10), pixel(view, 12.5, 3))
    assert window.workspace.preset.levels[0].goals == (pytest.approx((200, 64), abs=1),)
    assert window.workspace.document.history.count() == steps + 1
    assert "shortcut" not in kinds(finish(view))
    click(panel(window, "Setup"), "Use the File's Goals")
    assert "shortcut" in kinds(finish(view))


def test_starts_are_placed_and_removed_by_keys_alone(window, view):
    press(window, Key.Key_S)
    press(window, Key.Key_Escape)
    assert view.state.placing.kind is None
    press(window, Key.Key_S)
    for _ in range(30):
        press(window, Key.Key_Right)
    x = view.viewport.camera.x
    press(window, Key.Key_Return)
    assert np.array(window.workspace.preset.levels[0].starts)[:, 0] == pytest.approx([24, x * 16], abs=1)
    finish(view)
    press(window, Key.Key_M)
    press(window, Key.Key_Delete)
    assert np.array(window.workspace.preset.levels[0].starts)[:, 0] == pytest.approx([x * 16], abs=1)


def test_the_menu_on_a_flag_removes_it(window, view):
    view.open_level.edit("", starts=((24, 16), (120, 16)))
    view.viewport.customContextMenuRequested.emit(pixel(finish(view), 7.5, 1) - QPoint(0, 10))
    menu = QApplication.activePopupWidget()
    trigger(menu, "Remove Start")
    menu.close()
    assert window.workspace.preset.levels[0].starts == ((24, 16),)


def test_a_clicked_part_is_given_a_surface_or_a_role(window, view):
    edit(window, landing_modifiers={"modifiers": [{"name": "Snow", "applies": "surface", "damage_factor": 0.2}]})
    click_at(view, 2, 15)
    rows = view.stage.card.part_fields.rows
    choose(rows["surface"].field, "Snow")
    assert window.workspace.preset.levels[0].surfaces == {"Ground": "Snow"}
    assert finish(view).state.assessing.assessment.shortest.damage == pytest.approx(10)
    choose(rows["role"].field, "No Fall Damage")
    assert finish(view).state.assessing.assessment.shortest.damage == 0


def test_a_ready_made_surface_joins_the_preset_in_the_same_undo_step(window, view):
    before = window.workspace.preset
    click_at(view, 2, 15)
    choose(view.stage.card.part_fields.rows["surface"].field, "Hay (new)")
    assert finish(view).state.assessing.assessment.shortest.damage == pytest.approx(50 * 0.2)
    window.workspace.document.undo()
    assert window.workspace.preset == before


def test_the_report_is_one_page_with_a_picture_and_a_position_for_each_finding(
    window, view, asked, tmp_path, monkeypatch
):
    nasty = '"><script>alert(1)</script> & $body'
    edit(window, name=nasty)
    click_row(view, view.sidebar.findings, "Trap")
    click(view, "Copy Position")
    accept_with(view, nasty, monkeypatch)
    shown = on_screen(view)
    asked.paths = [tmp_path / "report.html"]
    click(window, "Report…")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    sources = [attributes[key] for _, attributes in page.tags for key in ("src", "href") if key in attributes]
    pictures = [QImage.fromData(base64.b64decode(each.removeprefix("data:image/png;base64,"))) for each in sources]
    assert [count_of(colors().canvas, each) < 0.9 * each.width() * each.height() for each in pictures] == [True] * 3
    assert "script" not in [tag for tag, _ in page.tags]
    assert page.text.count(nasty) == 2
    assert f"At {QApplication.clipboard().text()}" in page.text
    assert "The player can get stuck" in page.text and "Scale: 16 pixels in a metre" in page.text
    assert all(words in page.text for words in ("Base", "Free up to 4 tiles", "1.2 tiles, running at 6 tiles/s"))
    settle()
    assert on_screen(view) == shown
