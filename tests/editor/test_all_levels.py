"""The All Levels tab, through the real widgets.

Each level is one forced fall. By the default rule 4 m is free and 20 m kills, so each metre between costs 6.25.
"""

import multiprocessing
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtTest import QTest

from editor.level_support import checked, finish, panel, problems, save_game, wait_for, words
from falldamage import load_preset
from falldamage.analysis.whole_game import surveys, workers
from falldamage.analysis.whole_game.checks import check_with_levels
from falldamage.files import level_files
from falldamage_editor.app.launch import _save_screenshot
from falldamage_editor.views.exporting import game_report
from levels import made_games
from levels.maps import drawn, save
from levels.ways.building import FILES
from support.ui import LEFT, click, drop_onto, press, preview, row_of, scrub, settle, texts, type_into

SAFE_HEIGHT = ("fall_damage", "safe_height")
FRAIL = {"name": "R&D <b>", "overrides": {"fall_damage": {"deadly_height": 8}}}


@pytest.fixture
def read(monkeypatch):
    """The name of each level file that is read."""
    real, names = surveys.read_level, []
    monkeypatch.setattr(surveys, "read_level", lambda path, *rest: names.append(Path(path).name) or real(path, *rest))
    return names


def open_game(window, folder, *heights, **values):
    window.files.open(save_game(folder, *heights, **values))
    table = panel(window, "All Levels")
    checked(window)
    return table


def headers(table, orientation):
    model = table.grid.model()
    count = model.rowCount() if orientation == Qt.Orientation.Vertical else model.columnCount()
    return [model.headerData(section, orientation) for section in range(count)]


def names(table):
    return headers(table, Qt.Orientation.Vertical)


def index_of(table, name, column="Base"):
    return table.grid.model().index(names(table).index(name), headers(table, Qt.Orientation.Horizontal).index(column))


def text(table, name, column="Base"):
    return index_of(table, name, column).data().replace("\ufe0e", "")


def click_cell(table, name, column="Base"):
    table.grid.scrollTo(index := index_of(table, name, column))
    QTest.mouseClick(table.grid.viewport(), LEFT, pos=table.grid.visualRect(index).center())
    settle()


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    drop_onto(window, data)


def test_the_tab_is_there_only_while_the_preset_has_levels(window, tmp_path):
    tab, report = window.bottom_tabs.buttons["All Levels"], window.menus.actions["Report on All Levels"]
    window.show_level().open_sample("2D")
    workspace = checked(window)
    assert (tab.isVisible(), report.isEnabled(), workspace.whole_game, workspace.judge_game) == (
        False,
        False,
        None,
        None,
    )
    open_game(window, tmp_path, 2)
    assert (tab.isVisible(), report.isEnabled()) == (True, True)
    window.files.new()
    assert (tab.isVisible(), window.bottom_tabs.current, checked(window).whole_game) == (False, "", None)


@pytest.mark.parametrize("as_folder", [True, False])
def test_dropped_levels_fill_the_table_with_the_worst_first(window, tmp_path, as_folder):
    save_game(tmp_path, 2, 12, 25)
    drop(window, *([tmp_path / "levels"] if as_folder else sorted((tmp_path / "levels").iterdir())))
    checked(window)
    table = window.bottom_tabs.page("All Levels")
    assert table.isVisible() and table.grid.height() > 200
    assert names(table) == ["fall-25.tmj", "fall-12.tmj", "fall-2.tmj"]
    assert text(table, "fall-25.tmj").startswith("✕ No way")
    assert text(table, "fall-12.tmj").startswith("⚠ Finishable · 50 damage, ")
    assert text(table, "fall-2.tmj").startswith("✓ Finishable · no damage, ")
    assert [text(table, name, "Forced fall") for name in names(table)] == ["25 m", "12 m", "2 m"]
    assert table.summary.text() == "2 of 3 levels can be finished."
    assert window.workspace.document.history.count() == 1


def test_each_class_has_a_column_and_a_click_or_enter_opens_the_level_as_it(window, tmp_path):
    levels = [{"path": "levels/*"}, {"path": "levels/fall-2.tmj", "not_played_by": [FRAIL["name"]]}]
    table = open_game(window, tmp_path, 2, 3, 12, variants=[FRAIL], levels=levels)
    assert headers(table, Qt.Orientation.Horizontal) == ["Forced fall", "Skipping fall", "Base", "R&D <b>"]
    assert text(table, "fall-2.tmj", "R&D <b>") == "– Does not play it"
    assert text(table, "fall-12.tmj", "R&D <b>").startswith("✕ No way")
    assert "R&amp;D &lt;b&gt;: 12 m" in index_of(table, "fall-12.tmj", "Forced fall").data(Qt.ItemDataRole.ToolTipRole)

    def shown():
        return Path(finish(window.level).open_level.path).name, window.workspace.variant

    click_cell(table, "fall-12.tmj", "R&D <b>")
    assert (shown(), window.main_tabs.current, table.isVisible()) == (("fall-12.tmj", "R&D <b>"), "Level", True)
    answer = window.level.state.assessing.assessment.answer[0]
    assert answer[:20] in index_of(table, "fall-12.tmj", "R&D <b>").data(Qt.ItemDataRole.ToolTipRole)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Return):
        press(window, key)
    assert shown() == (names(table)[1], None)
    QTest.mouseClick(table.grid.verticalHeader().viewport(), LEFT, pos=QPoint(10, 10))
    assert shown() == ("fall-12.tmj", "R&D <b>")  # as it fares worst
    assert not window.workspace.document.edited


def test_a_click_on_a_fall_asks_for_that_fall(window, tmp_path):
    table, asked = open_game(window, tmp_path, 2, 12), []
    window.workspace.show_level.connect(lambda key, variant, fall: asked.append((Path(key.path).name, fall.height)))
    click_cell(table, "fall-12.tmj", "Forced fall")
    assert asked == [("fall-12.tmj", pytest.approx(12))]


def test_a_drag_is_followed_with_the_rows_held_still_and_its_marks_stay_until_the_next_edit(
    window, tmp_path, surveyed, read
):
    table, document = open_game(window, tmp_path, 2, 3, 12), window.workspace.document
    click_cell(table, "fall-3.tmj")
    checked(window)
    surveyed.clear(), read.clear()
    order = names(table)
    assert order == ["fall-12.tmj", "fall-2.tmj", "fall-3.tmj"]
    for height in (3.5, 2.5):
        preview(document, SAFE_HEIGHT, height)
        checked(window)
    assert text(table, "fall-3.tmj").endswith("▼ worse") and "worse" not in text(table, "fall-2.tmj")
    assert (names(table), table.summary.text()) == (order, "3 of 3 levels can be finished. 2 got worse.")
    document.apply(document.preset, "Drag")
    checked(window)
    assert names(table) == ["fall-12.tmj", "fall-3.tmj", "fall-2.tmj"]
    assert table.grid.currentIndex() == index_of(table, "fall-3.tmj")
    assert table.summary.text() == "3 of 3 levels can be finished. 2 got worse."
    type_into(row_of(window, "fall_damage", "deadly_height").field, "30")
    checked(window)
    assert table.summary.text() == "3 of 3 levels can be finished. 2 got better."
    assert (surveyed, read) == ([], [])


def test_the_scroll_survives_a_new_order(window, tmp_path):
    table = open_game(window, tmp_path, *range(2, 16))
    click_cell(table, "fall-15.tmj")
    table.grid.verticalScrollBar().setValue(3)
    window.workspace.document.set(SAFE_HEIGHT, 19, "")
    checked(window)
    assert (names(table)[0], table.grid.verticalScrollBar().value()) == ("fall-2.tmj", 3)
    assert table.grid.currentIndex() == index_of(table, "fall-15.tmj")


def test_a_drag_of_the_jump_outdates_the_table_and_surveys_on_release_with_the_open_level_first(
    window, tmp_path, surveyed
):
    table = open_game(window, tmp_path, 2, 3, 12)
    click_cell(table, "fall-3.tmj")
    checked(window)
    surveyed.clear()
    scrub(title := row_of(window, "air_move", "jump_height").label, 20, release=False)
    checked(window)
    assert set(surveyed) <= {"fall-3.tmj"}  # for its own picture
    assert all(text(table, name).startswith("? Out of date") for name in names(table))
    assert table.summary.text() == "None of the 3 levels is checked."
    surveyed.clear()
    QTest.mouseRelease(title, LEFT, pos=QPoint(30, 5))
    checked(window)
    assert list(dict.fromkeys(surveyed)) == ["fall-3.tmj", "fall-12.tmj", "fall-2.tmj"]  # and then the largest
    assert table.summary.text().startswith("3 of 3 levels can be finished.")


def test_levels_with_no_room_in_memory_wait_for_the_end_of_a_drag(window, tmp_path, monkeypatch, surveyed):
    monkeypatch.setattr(surveys.FileSurveys, "size", workers.MOST_BYTES + 1)
    table, document = open_game(window, tmp_path, 2, 3), window.workspace.document
    surveyed.clear()
    preview(document, SAFE_HEIGHT, 2.5)
    checked(window)
    assert text(table, "fall-3.tmj").startswith("? Out of date") and not surveyed
    document.apply(document.preset, "Drag")
    checked(window)
    assert text(table, "fall-3.tmj").endswith("▼ worse")


def test_after_cancel_nothing_is_checked_or_shown_as_fine_until_it_is_asked_for(window, tmp_path, endless):
    endless.set()
    table = open_game(window, tmp_path, 2, 3)
    endless.clear()
    window.workspace.document.set(("air_move", "jump_height"), 2, "")
    wait_for(table.cancel.isVisible)
    assert (table.progress.isVisible(), table.progress_text.text()) == (True, "Checking… 0 of 2")
    click(table, "Cancel")
    endless.set()
    window.workspace.document.set(SAFE_HEIGHT, 5, "")
    save(tmp_path / "levels" / "new.tmj", made_games.cliff(2))
    wait_for(lambda: len(names(table)) == 3)
    checked(window)
    assert [text(table, name).split(" · ")[0] for name in names(table)] == ["? Out of date"] * 2 + ["? Not checked"]
    assert (table.summary.text(), table.cancel.isVisible()) == ("None of the 3 levels is checked.", False)
    click(table, "Check All Levels")
    checked(window)
    assert (table.summary.text(), table.go_on.isVisible()) == ("3 of 3 levels can be finished.", False)


def test_the_only_level_is_out_of_date_while_it_is_surveyed_again_and_is_surveyed_once(
    window, tmp_path, endless, surveyed
):
    endless.set()
    table = open_game(window, tmp_path, 2)
    endless.clear()
    window.workspace.document.set(("air_move", "jump_height"), 2, "")
    wait_for(lambda: text(table, "fall-2.tmj").startswith("? Out of date"))
    endless.set()
    checked(window)
    assert (table.summary.text(), surveyed) == ("The level can be finished.", ["fall-2.tmj"] * 2)


def test_a_broken_file_stops_no_other_and_what_is_no_level_is_listed_apart(window, tmp_path):
    save_game(tmp_path)
    save(tmp_path / "levels" / "broken.tmx", "<map")
    save(tmp_path / "levels" / "crate.tmj", drawn("... ###"))
    table = open_game(window, tmp_path, 2, 3)
    assert (names(table)[0], text(table, "broken.tmx")) == ("broken.tmx", "? Not checked · cannot be read")
    assert table.summary.text() == "2 of 3 levels can be finished. 1 is not checked."
    assert not table.passed_over.isVisible()
    click(table, "1 passed over")
    assert texts(table.passed_over, "File") == ["crate.tmj"]
    assert "no larger than a prop" in texts(table.passed_over, "Why it is passed over")[0]
    QTest.mouseClick(table.passed_over.viewport(), LEFT, pos=QPoint(10, 10))
    assert finish(window.level).open_level.level.path.name == "crate.tmj"


def test_a_pattern_that_matches_nothing_or_too_much_says_so(window, tmp_path, monkeypatch):
    monkeypatch.setattr(level_files, "MOST_MATCHES", 2)
    table = open_game(window, tmp_path, 2, 3, 4, levels=[{"path": "levels/*.tmj"}, {"path": "more/*.tmj"}])
    too_much, nothing = words(table.patterns).split("\n")
    assert too_much.startswith("levels/*.tmj: It matches more than the limit of 2 files.")
    assert (nothing, problems(window)) == ("more/*.tmj: No file matches it.", ["level-missing"] * 2)
    (tmp_path / "more").mkdir()
    save(tmp_path / "more" / "first.tmj", made_games.cliff(2))
    wait_for(lambda: table.summary.text() == "The level can be finished.")


def test_only_a_changed_file_is_read_again_and_matches_come_and_go(window, tmp_path, read):
    table, folder = open_game(window, tmp_path, 2, 3, 4), tmp_path / "levels"
    read.clear()
    save(folder / "fall-3.tmj", made_games.cliff(25))
    wait_for(lambda: text(table, "fall-3.tmj").startswith("✕ No way"))
    save(folder / "new.tmj", made_games.cliff(12))
    (folder / "fall-4.tmj").unlink()
    wait_for(lambda: sorted(names(table)) == ["fall-2.tmj", "fall-3.tmj", "new.tmj"])
    checked(window)
    assert (read, text(table, "new.tmj", "Forced fall")) == (["fall-3.tmj", "new.tmj"], "12 m")
    assert not window.workspace.document.edited


def test_a_changed_tileset_has_the_level_that_uses_it_read_again(window, tmp_path, read):
    save_game(tmp_path)
    level = made_games.cliff(3)
    tileset, level["tilesets"] = level["tilesets"][0], [{"firstgid": 1, "source": "../tiles.tsj"}]
    save(tmp_path / "tiles.tsj", tileset)
    save(tmp_path / "levels" / "tiled.tmj", level)
    open_game(window, tmp_path, 2, 4)
    read.clear()
    save(tmp_path / "tiles.tsj", tileset | {"name": "other"})
    wait_for(lambda: read)
    checked(window)
    assert read == ["tiled.tmj"]


def test_report_is_asked_for_by_the_button_and_by_the_menu(window, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(game_report, "write_game_report", lambda *arguments: asked.append(arguments))
    click(open_game(window, tmp_path, 2), "Report…")
    window.menus.actions["Report on All Levels"].trigger()
    assert asked == [(window, window.workspace)] * 2


def test_a_screenshot_waits_for_the_table(window, tmp_path):
    window.files.open(save_game(tmp_path, 2, 25))
    _save_screenshot(window, tmp_path / "window.png")
    assert (len(window.workspace.whole_game.standings), problems(window)) == (2, ["no-way"])


def test_real_workers_agree_with_the_command_outlive_a_crash_and_end_with_their_preset(window, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 1)
    window.files.new()
    table = open_game(window, tmp_path, 2, 12, 25, variants=[FRAIL])
    expected = check_with_levels(load_preset(tmp_path / "game.json"), tmp_path, every_level=True).problems
    assert sorted(each.message for each in window.workspace.problems) == sorted(
        each.message.removeprefix("levels/") for each in expected
    )
    (process,) = multiprocessing.active_children()
    process.kill()
    window.workspace.document.set(("fall_damage", "deadly_height"), 40, "")
    checked(window)
    assert text(table, "fall-25.tmj").endswith("▲ better") and "Not checked" not in text(table, "fall-2.tmj")
    window.workspace.document.undo()
    window.files.new()
    wait_for(lambda: not multiprocessing.active_children())


def test_the_table_follows_gates_and_places_to_visit(window, tmp_path):
    keyed, skipped = ((FILES / name).as_posix() for name in ("key-left-behind.tmx", "skip-the-key.tmx"))
    table = open_game(window, tmp_path, 2, levels=[{"path": keyed}, {"path": skipped, "must_visit": [[432, 200]]}])
    assert "1 trap" in text(table, "key-left-behind.tmx") and "1 skipped place" in text(table, "skip-the-key.tmx")
