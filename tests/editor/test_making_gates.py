"""Making a gate, changing its keys and adding a place to visit, with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from editor.gate_editing_support import hall, keep, lift, wall_button
from editor.level_support import click_at, click_row, finish, kinds, opened, panel, pixel, pixel_of, titles, words
from falldamage import load_preset
from falldamage.model.levels import Role, SavedGate
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from levels.blockouts import box, brush, entity
from support.ui import CTRL, LEFT, click, drag, edit_cell, press, row_of, settle, texts, trigger, type_into

Key = Qt.Key
THE_KEY = (32, 120)


@pytest.fixture
def view(window, tmp_path):
    """Its door is an ordinary wall."""
    return opened(window, keep(tmp_path, "Slab Collision"))


def gates(view):
    return {gate.part: gate.keys for gate in view.open_level.settings.gates}


def begin(view, name="Gate\tK"):
    trigger(view.stage.tools.menu, name)


def make_gate(view, *keys, at=(21.5, 9.5)):
    begin(view)
    for point in (at, *keys):
        click_at(view, *point)
    click(view, "Done")
    return finish(view).stage.card


def click_in_3d(view, *point):
    QTest.mouseClick(view.viewport, LEFT, pos=pixel_of(view, *point))
    settle()


def test_a_wall_and_its_keys_are_one_undo_step_and_the_way_then_fetches_them(window, view):
    history = window.workspace.document.history
    steps = history.count()
    assert kinds(view) == ["no-way", "trap"]
    begin(view)
    assert "draw a region" in words(view.stage.tools.prompt)
    click_at(view, 21.5, 9.5)
    assert '"Slab Collision"' in words(view.stage.tools.prompt)
    assert not view.stage.tools.done.isEnabled()
    click_at(view, 2.3, 7.3)  # beside the file's key
    click_at(view, 18, 10)  # in the air over the lower floor
    assert "both keys" in words(view.stage.tools.prompt)
    assert gates(view) == {}
    press(window, Key.Key_Return)
    finish(view)
    near, far = gates(view)["Slab Collision"]
    assert (near, far) == (THE_KEY, pytest.approx((18 * 16, 11 * 16), abs=1))
    assert (history.count() - steps, history.undoText()) == (1, "Add Gate")
    assert "no-way" not in kinds(view)
    assert (view.stage.card.title.text(), titles(view.sidebar.gates)) == ("Gate · Slab Collision", ["Slab Collision"])
    assert "all of these 2 keys" in words(view.stage.card.text)
    click_row(view, view.sidebar.ways, "Cheapest")
    assert [row.text for row in view.stage.card.rows.rows] == [
        "1. Key",
        '2. Key of Slab Collision, which opens "Slab Collision"',
    ]
    press(window, Key.Key_Z, CTRL)
    assert (gates(finish(view)), kinds(view), view.sidebar.gates.rows) == ({}, ["no-way", "trap"], [])


def test_a_slip_onto_the_ground_is_lit_and_told_and_undo_takes_back_only_that(window, view):
    before = window.workspace.preset
    begin(view)
    click_at(view, 6, 10)
    assert 'That is all of "Collision", 30 tiles across.' in words(view.stage.tools.prompt)
    assert view.open_level.survey.level.parts[view.viewport.content.part].key == "Collision"
    click_at(view, 5, 7)
    for kind in (MarkerKind.KEY, MarkerKind.GATE):
        press(window, Key.Key_Z, CTRL)
        assert (view.state.placing.kind, window.workspace.preset) == (kind, before)
    click_at(view, 6, 10)
    click_at(view, 5, 7)
    press(window, Key.Key_Escape)
    assert (view.state.placing.kind, window.workspace.preset) == (None, before)
    assert "If that was a slip" in words(make_gate(view, (5, 7), at=(6, 10)).text)
    press(window, Key.Key_Z, CTRL)
    assert window.workspace.preset == before


def test_a_gate_can_be_made_with_the_keys_alone(window, view):
    viewport = view.viewport
    viewport.setFocus()
    press(window, Key.Key_K)
    for point in ((21.5, -9.5), (5, -7)):
        viewport.move_camera(viewport.camera.centred_on(np.array(point)))
        for key in (Key.Key_Left, Key.Key_Right, Key.Key_Return):
            press(window, key)
    assert gates(view) == {}
    press(window, Key.Key_Return)
    assert gates(view) == {"Slab Collision": (pytest.approx((80, 128), abs=1),)}


def test_keys_are_added_moved_and_removed(window, view):
    card = make_gate(view, (2, 7.5))
    click(card, "Add Key")
    assert card.isHidden()
    click_at(view, 11, 7)
    click(view, "Done")
    assert len(gates(finish(view))["Slab Collision"]) == 2
    click(card, "Key of Slab Collision")
    assert finish(view).state.selection.target == MarkerTarget(MarkerKind.KEY, 1)
    press(window, Key.Key_Escape)
    view.viewport.frame(fly=False)
    view.viewport.repaint()
    drag(view.viewport, pixel(view, 11, 8), pixel(view, 5, 7))
    assert gates(finish(view))["Slab Collision"] == (THE_KEY, pytest.approx((80, 128), abs=1))
    click_row(view, view.sidebar.gates, "Slab Collision")
    click(card, "Remove Key")
    assert gates(finish(view))["Slab Collision"] == (pytest.approx((80, 128), abs=1),)
    click(card, "Remove Gate")
    assert (gates(finish(view)), card.isHidden()) == ({}, True)


def test_a_region_stands_for_a_door_and_its_gate_follows_its_name(window, tmp_path):
    view = opened(window, keep(tmp_path, "Decor"))
    click(view, "+ Region")
    drag(view.viewport, pixel(view, 17, 1), pixel(view, 18, 11))
    card = finish(view).stage.card
    click(card, "Make It a Gate")
    click_at(view, 2, 7.5)
    click(view, "Done")
    assert gates(finish(view)) == {"Region 1": (THE_KEY,)}
    assert [visit.name for visit in view.state.assessing.assessment.cheapest.visits] == ["Key"]
    assert (view.sidebar.regions.rows[0].detail, "does nothing" in view.sidebar.notes.text()) == ("Gate (yours)", False)
    click(card, "Show Region")
    type_into(card.region_fields.part_fields.rows["name"].field, "<b>Bars & Co")
    assert gates(finish(view)) == {"<b>Bars & Co": (THE_KEY,)}
    click(card, "Remove")
    assert (gates(finish(view)), view.open_level.settings.regions) == ({}, ())


def test_a_place_to_visit_is_added_moved_and_removed(window, tmp_path):
    view = opened(window, keep(tmp_path, "Decor"))
    for _ in range(2):
        begin(view, "Place to Visit\tT")
        click_at(view, 2.2, 7.4)
    assert finish(view).open_level.settings.must_visit == (THE_KEY,)
    click_row(view, view.sidebar.places, "Key")
    click(view.stage.card, "Move")
    click_at(view, 5, 7)
    assert finish(view).open_level.settings.must_visit == (pytest.approx((80, 128), abs=1),)
    view.viewport.setFocus()
    press(window, Key.Key_Delete)
    assert (finish(view).open_level.settings.must_visit, view.sidebar.places.rows) == ((), [])


def test_roles_makes_a_gate_and_a_role_ends_it(window, view):
    roles = panel(window, "Roles")
    row = texts(roles.table, "Name").index("Slab Collision")
    roles.table.select_rows([row], 0)
    click(roles, "Make It a Gate")
    click_at(view, 2, 7.5)
    press(window, Key.Key_Return)
    finish(view)
    assert (texts(roles.table, "Role")[row], texts(roles.table, "Why")[row]) == ("Gate (yours) ▾", "you made it one")
    edit_cell(roles.table, row, "Role", "Kill")
    assert (gates(finish(view)), view.open_level.settings.roles) == ({}, {"Slab Collision": Role.KILL})


def test_a_damage_edit_starts_no_survey_and_gates_outlast_a_new_scale_and_save_as(window, view, asked, tmp_path):
    make_gate(view, (2, 7.5))
    begin(view, "Place to Visit\tT")
    click_at(view, 18, 10)
    survey, saved = finish(view).open_level.survey, view.open_level.settings
    type_into(row_of(window, "fall_damage", "safe_height").field, "1")
    assert not view.open_level.worker.busy
    assert finish(view).open_level.survey is survey
    assert view.state.assessing.assessment.cheapest.damage == pytest.approx(100 * 2 / 19, abs=0.01)
    type_into(panel(window, "Setup").measures.rows["scale"].field, "8")
    assert finish(view).state.placing.markers()[MarkerTarget(MarkerKind.KEY, 0)].tolist() == [4, -15]
    (tmp_path / "other").mkdir()
    asked.paths.append(tmp_path / "other" / "game.json")
    window.files.save_as()
    (entry,) = load_preset(tmp_path / "other" / "game.json").levels
    assert (entry.gates, entry.must_visit) == (saved.gates, saved.must_visit)
    click(panel(window, "Setup"), "Use the File's Gates")
    click(panel(window, "Setup"), "Remove All Places to Visit")
    assert (view.open_level.settings.gates, view.open_level.settings.must_visit) == ((), ())


@pytest.mark.parametrize("in_3d", [True, False])
def test_a_door_that_is_not_drawn_and_a_lift_can_be_clicked_in_3d_and_in_the_plan(window, tmp_path, in_3d):
    view = opened(window, hall(tmp_path, lift()))
    if in_3d and view.stage.no_3d:
        pytest.skip(view.stage.no_3d)
    view.stage.set_3d(in_3d)
    survey = finish(view).open_level.survey
    roles = dict(zip((part.key for part in survey.level.parts), survey.roles, strict=True))
    for point, role in (((0, 0, 1.5), Role.IGNORE), ((-6, -4, 1.9), Role.MOVING)):
        view.viewport.frame(fly=False)
        begin(view)
        click_in_3d(view, *point)
        part = view.state.placing.draft.part
        assert roles[part] is role
        click_in_3d(view, -7, 4, 0)
        press(window, Key.Key_Return)
        assert gates(finish(view))[part] == (pytest.approx((-224, 128, 0), abs=16),)
    assert len(view.state.assessing.assessment.cheapest.visits) == 1


def test_a_gate_that_any_button_opens_is_never_turned_into_one_that_needs_them_all(window, tmp_path):
    view = opened(window, hall(tmp_path, wall_button(3, "door"), wall_button(-4, "door"), targetname="door"))
    view.stage.set_3d(False)
    (part,) = titles(view.sidebar.gates)
    click_row(view, view.sidebar.gates, part)
    card = view.stage.card
    assert "any of these 2 keys" in words(card.text)
    assert [row.can_remove for row in card.rows.rows] == [False, False]
    click(card, card.rows.rows[0].text)
    finish(view).viewport.setFocus()
    press(window, Key.Key_Delete)
    start = pixel_of(view, *view.state.selection.point)
    drag(view.viewport, start, start + QPoint(-60, 0))
    assert (gates(view), card.buttons["Move"].isVisible()) == ({}, False)
    click_row(view, view.sidebar.gates, part)
    click(card, "Replace Keys")
    click_in_3d(view, -0.375, 3.5, 1)
    click(view, "Done")
    assert finish(view).open_level.settings.gates == (SavedGate(part=part, keys=((-12, 112, 32),)),)
    assert len(view.state.assessing.assessment.cheapest.visits) == 1
    click(card, "Use the File's Guess")
    assert (gates(finish(view)), view.state.selection.target) == ({}, GateTarget(part))


def test_a_gate_that_is_given_another_key_keeps_all_of_the_files_trigger(window, tmp_path):
    """Its middle is far over the player's head."""
    tall = entity("trigger_once", brush(box(-6, -4, 3, 5, 0, 20), "trigger"), target="door")
    view = opened(window, hall(tmp_path, tall, targetname="door"))
    view.stage.set_3d(False)
    click_row(view, view.sidebar.gates, titles(view.sidebar.gates)[0])
    click(view.stage.card, "Add Key")
    view.viewport.frame(fly=False)
    click_in_3d(view, -5, -4, 0)
    click(view, "Done")
    assert [len(keys) for keys in gates(finish(view)).values()] == [2]
    assert len(view.state.assessing.assessment.cheapest.visits) == 2
