"""The report on the whole game, from the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from falldamage import save_preset
from falldamage_editor.views.exporting.game_report import write_game_report
from falldamage_editor.views.exporting.report_dialog import ReportDialog
from levels.made_games import cliff
from levels.maps import save
from support import preset
from support.pages import Page
from support.ui import click, settle, type_into


@pytest.fixture
def game(window, qtbot, tmp_path):
    save(tmp_path / "crypt.tmj", cliff(8))
    save_preset(preset(extra={"levels": [{"path": "*.tmj"}]}), tmp_path / "game.json")
    window.files.open(tmp_path / "game.json")
    qtbot.waitUntil(lambda: window.workspace.judge_game is not None)
    return window


def opened(window):
    write_game_report(window, window.workspace)
    settle()
    return next(each for each in window.findChildren(ReportDialog) if each.isVisible())


def write(dialog, qtbot):
    page = dialog.destination
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        click(dialog, "Write Report")
    return Page(page.read_text(encoding="utf-8")).text


def test_the_next_report_leads_with_what_changed_since_the_last_one(game, qtbot, asked, tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.fileName()) or True)
    dialog, asked.answers = opened(game), ["Open Page"]
    assert dialog.destination == tmp_path / "game-report.html" and not dialog.compare.isChecked()
    type_into(dialog.place, "monday", enter=False)
    assert "Since the" not in write(dialog, qtbot) and shown == ["monday.html"]

    game.workspace.document.set(("fall_damage", "safe_height"), 8, "Safe Height")
    dialog = opened(game)
    assert (
        dialog.destination.name == "monday.html"
        and "on 1 level. The new one replaces it." in dialog.about_earlier.text()
    )
    type_into(dialog.place, "tuesday.html", enter=False)
    assert "crypt.tmj: The cheapest way now costs no damage instead of 25." in write(dialog, qtbot)

    dialog = opened(game)
    qtbot.keyClick(dialog.compare, Qt.Key.Key_Space)
    assert "Since the" not in write(dialog, qtbot)


def test_a_file_that_is_no_report_is_neither_compared_with_nor_replaced_unasked(game, asked, tmp_path):
    (tmp_path / "game-report.html").write_text("<p>Mine</p>")
    dialog, asked.paths = opened(game), [tmp_path / "game.json"]
    assert not dialog.compare.isChecked()
    click(dialog, "Write Report")
    assert asked.questions[-1].startswith("Replace this file?")
    next(each for each in dialog.findChildren(type(dialog.write_button)) if "earlier" in each.accessibleName()).click()
    click(dialog, "Write Report")
    assert dialog.about_earlier.text() == "game.json: This is a preset, not an earlier report on it."
    assert not dialog.worker.busy and (tmp_path / "game-report.html").read_text() == "<p>Mine</p>"
    dialog.reject()


def test_cancel_stops_the_work_and_writes_nothing(game, qtbot, tmp_path):
    def endless(_preset, progress, **_options):
        while True:
            progress(0.5)

    dialog, game.workspace.judge_game = opened(game), endless
    click(dialog, "Write Report")
    qtbot.waitUntil(lambda: dialog.progress.value() > 0)
    assert dialog.progress.isVisible() and not dialog.write_button.isEnabled()
    with qtbot.waitSignal(dialog.rejected):
        click(dialog, "Cancel")
    assert not list(tmp_path.glob("*.html"))


def test_without_levels_it_says_what_is_needed(window, asked):
    write_game_report(window, window.workspace)
    assert asked.questions[-1].startswith("There is no level to report on.")
