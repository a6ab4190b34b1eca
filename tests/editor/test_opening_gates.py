"""Opening a gate that blocks the way, and what the window says of gates, open doors and skipped places."""

import threading

from PySide6.QtCore import Qt

from editor.gate_editing_support import hall, keep
from editor.level_support import (
    accept_with,
    checked,
    click_row,
    finish,
    kinds,
    opened,
    panel,
    problems,
    titles,
    wait_for,
    words,
    yard,
)
from falldamage.model.levels import SavedGate
from falldamage_editor.state.level.assessing import Question
from support.ui import CTRL, click, press, texts

OPENED = (SavedGate(part="Locked Door"),)
BEHIND_THE_DOOR = (25, 10.5)


def test_one_click_in_the_answer_opens_a_guessed_gate_and_another_shuts_it_again(window, tmp_path):
    view = opened(window, keep(tmp_path, key=BEHIND_THE_DOOR))
    history, roles = window.workspace.document.history, panel(window, "Roles").table
    steps = history.count()
    assert ("no-way" in kinds(view), texts(roles, "Role")[0]) == (True, "Gate (guess) ▾")
    click(view.sidebar.answer, "Open the Guessed Gate")
    assert (finish(view).open_level.settings.gates, history.count() - steps) == (OPENED, 1)
    assert (kinds(view), view.sidebar.answer.open_gate.isVisible()) == ([], False)
    assert (texts(roles, "Role")[0], view.sidebar.gates.rows[0].detail) == ("Gate (opened) ▾", "Opened by you")
    click_row(view, view.sidebar.gates, "Locked Door")
    click(view.stage.card, "Shut It Again")
    assert (finish(view).open_level.settings.gates, "no-way" in kinds(view)) == ((), True)
    assert "This gate is a guess: " in words(view.stage.card.text)
    click(view.stage.card, "Open It")
    assert finish(view).open_level.settings.gates == OPENED


def test_a_gate_that_is_no_guess_is_opened_from_the_findings_card(window, tmp_path):
    view = opened(window, keep(tmp_path))
    view.open_level.edit("Edit", gates=(own := SavedGate(part="Locked Door", keys=((400, 176),)),))
    click_row(finish(view), view.sidebar.findings, "No way")
    assert not view.sidebar.answer.open_gate.isVisible()
    click(view.stage.card, "Open the Gate")
    assert (finish(view).open_level.settings.gates, kinds(view)) == (OPENED, [])
    press(window, Qt.Key.Key_Z, CTRL)
    assert view.open_level.settings.gates == (own,)


def test_the_card_of_a_trap_that_lacks_a_key_opens_its_gate(window, tmp_path):
    view = opened(window, keep(tmp_path))
    click_row(view, view.sidebar.findings, "Trap")
    click(view.stage.card, "Open the Gate")
    assert (finish(view).open_level.settings.gates, kinds(view)) == (OPENED, [])


def test_a_door_that_counts_as_open_is_listed_with_its_reason(window, tmp_path):
    view = opened(window, hall(tmp_path, health="10"))
    (door,) = view.open_level.level.open_doors
    roles = panel(window, "Roles").table
    row = texts(roles, "Name").index(door.part)
    assert (texts(roles, "Role")[row], texts(roles, "Why")[row]) == ("Counts as open ▾", door.reason)
    click(view.sidebar, "OPEN DOORS (1)")
    click_row(view, view.sidebar.open_doors, door.part)
    assert door.reason in words(view.stage.card.text)
    click(view.stage.card, "Make It a Gate")
    assert view.state.placing.draft.part == door.part


def test_a_skipped_place_is_listed_among_the_problems_until_it_is_accepted(window, tmp_path, monkeypatch):
    view = opened(window, keep(tmp_path, "Decor"))
    view.open_level.edit("Edit", must_visit=((32, 120),))
    checked(window)
    assert (titles(finish(view).sidebar.findings), "skipped" in problems(window)) == (["Place skipped"], True)
    click_row(view, view.sidebar.findings, "Place skipped")
    assert "Key" in words(view.stage.card.text)
    accept_with(view, "A speedrunner's way.", monkeypatch)
    checked(window)
    assert (titles(view.sidebar.accepted), "skipped" in problems(window)) == (["Place skipped"], False)


def test_a_level_with_no_gate_shows_nothing_of_them(window, tmp_path):
    view = opened(window, yard(tmp_path))
    sidebar, tools = view.sidebar, view.stage.tools
    hidden = (sidebar.gates, sidebar.places, sidebar.open_doors, sidebar.answer.open_gate, tools.done, tools.prompt)
    assert not any(each.isVisible() for each in hidden)


def test_an_answer_is_greyed_until_a_new_survey_has_its_own(window, tmp_path, monkeypatch):
    view, may_answer, answer = opened(window, keep(tmp_path)), threading.Event(), Question.assessment
    monkeypatch.setattr(Question, "assessment", lambda *arguments: may_answer.wait(60) and answer(*arguments))
    before = view.open_level.survey
    view.open_level.edit("Edit", gates=OPENED)
    wait_for(lambda: view.open_level.settled and view.open_level.survey is not before)
    is_greyed = not view.sidebar.answer.isEnabled()
    may_answer.set()
    assert is_greyed and finish(view).sidebar.answer.isEnabled()
