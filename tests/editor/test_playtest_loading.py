"""Recordings reach the window by themselves or by a drop, and are followed as they change."""

import json
import shutil
import subprocess
import sys
import threading

import pytest

from editor.export_support import export, save, type_safe_height
from editor.level_support import HOUSE
from editor.playtest_support import (
    HandClock,
    RunningGame,
    drop,
    exported_game,
    is_offered,
    landings,
    panel,
    status,
    wait_for_landings,
    wait_for_polls,
)
from falldamage import new_preset, save_preset
from falldamage.files.library import shipped_paths
from falldamage.playtests import finding
from falldamage.playtests.reading import RecordingReader
from falldamage_editor.state.playtests import following
from falldamage_editor.state.playtests.overview import WALKING_SECONDS
from falldamage_editor.state.playtests.shelf import RUNNING_SECONDS
from levels.blockouts import obj_text
from playtests.made_play import MadePlayer
from support.ui import click, click_item, texts


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(following, "POLL_MILLISECONDS", 10)


@pytest.fixture
def read(monkeypatch):
    """The name of each file that is opened to be read."""
    real, names = RecordingReader.read, []

    def noted(reader, progress):
        assert threading.current_thread() is not threading.main_thread()
        names.append(reader.path.name)
        return real(reader, progress)

    monkeypatch.setattr(RecordingReader, "read", noted)
    return names


def test_a_dropped_recording_is_shown_and_left_as_it_is(window, qtbot, tmp_path):
    path = MadePlayer().drop(3).drop(12).drop(25).save(tmp_path / "run.jsonl")
    before = (path.read_bytes(), path.stat().st_mtime_ns)
    drop(window, path)
    shown = wait_for_landings(qtbot, window, 3)
    assert shown.as_played == (1, 1) and list(shown.in_levels) == ["res://keep.tscn"] and shown.newest is None
    assert window.bottom_tabs.current == "Play-tests" and not window.workspace.document.edited
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before and status(window) is None


def test_the_first_window_has_nothing_of_play_tests(window):
    type_safe_height(window, "6")
    assert not is_offered(window) and status(window) is None and "playtests" not in vars(window)


def test_the_first_window_imports_nothing_of_play_tests(tmp_path):
    script = f"""
import sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from falldamage_editor.app.launch import Window
app = QApplication(["editor", "-platform", "offscreen"])
window = Window(QSettings({str(tmp_path / "editor.ini")!r}, QSettings.Format.IniFormat))
window.show()
app.processEvents()
print([name for name in sys.modules if "playtest" in name or name.endswith((".live", ".shown_play"))])
window.close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.strip() == "[]"


def test_the_menu_and_file_open_take_recordings(window, qtbot, asked, tmp_path):
    asked.paths = [MadePlayer().drop(5).save(tmp_path / f"{name}.jsonl") for name in "ab"]
    window.menus.actions["Open Play-tests"].trigger()
    wait_for_landings(qtbot, window, 2)
    asked.paths = [MadePlayer().drop(6).save(tmp_path / "c.JSONL"), tmp_path / "gone.jsonl"]
    window.menus.actions["Open"].trigger()
    wait_for_landings(qtbot, window, 3)
    window.menus.actions["Open"].trigger()
    assert len(asked.questions) == 1 and "gone.jsonl: There is no such file." in asked.questions[0]


@pytest.mark.parametrize(("format_id", "folder"), [("godot", "playtests"), ("unity", "playtests~")])
def test_recordings_are_found_beside_an_export_once_their_folder_appears(window, qtbot, tmp_path, format_id, folder):
    export(window, format_id, tmp_path / "kit")
    qtbot.waitUntil(lambda: is_offered(window))
    assert status(window) == "No game recording" and window.bottom_tabs.current == ""
    HandClock(window)  # so that it is found by its folder's change, and not by a search that comes round
    MadePlayer().drop(12).save(tmp_path / "new/a.jsonl").parent.rename(tmp_path / "kit" / folder)
    wait_for_landings(qtbot, window, 1)


def test_a_saved_preset_brings_its_recordings_and_the_next_one_lets_them_go(open_window, qtbot, asked, tmp_path):
    exported_game(open_window(), asked, tmp_path)
    MadePlayer().drop(12).save(tmp_path / "kit/playtests/a.jsonl")
    window = open_window()
    window.files.open(tmp_path / "hero.json")
    wait_for_landings(qtbot, window, 1)
    drop(window, MadePlayer().drop(7).save(tmp_path / "tester.jsonl"))
    wait_for_landings(qtbot, window, 2)
    window.files.new()
    assert window.workspace.play is None and not is_offered(window) and status(window) is None
    assert not window.playtests.followed._timer.isActive()


def test_dropped_recordings_stay_while_the_shipped_presets_are_compared(window, qtbot, tmp_path):
    drop(window, MadePlayer().drop(12).save(tmp_path / "a.jsonl"))
    shown = wait_for_landings(qtbot, window, 1)
    window.files.open(shipped_paths()["surf"])
    click_item(window.presets, "Soulslike")
    wait_for_polls(qtbot, window)
    assert window.workspace.play is shown and window.bottom_tabs.current == "Play-tests"


def test_a_games_folder_gives_its_levels_and_its_recordings(window, qtbot, asked, tmp_path):
    (tmp_path / "game/levels").mkdir(parents=True)
    (tmp_path / "game/levels/house.obj").write_text(obj_text(**HOUSE))
    MadePlayer("levels/house.obj").drop(6).save(tmp_path / "game/kit/playtests/a.jsonl")
    drop(window, tmp_path / "game")
    shown = wait_for_landings(qtbot, window, 1)
    assert list(shown.in_levels) == [(tmp_path / "game/levels/house.obj").as_posix()] and not asked.questions


def test_a_folder_of_recordings_alone_adds_no_level_and_asks_nothing(window, qtbot, asked, tmp_path):
    MadePlayer().drop(6).save(tmp_path / "testers/ann/a.jsonl")
    window.files.load(tmp_path / "testers")  # as from the command line
    wait_for_landings(qtbot, window, 1)
    assert not asked.questions and not window.workspace.preset.levels and window.main_tabs.current == "Curve"


def test_recordings_that_are_dropped_with_a_preset_join_that_preset(window, qtbot, tmp_path):
    save_preset(new_preset(), tmp_path / "hero.json")
    drop(window, MadePlayer().drop(6).save(tmp_path / "a.jsonl"), tmp_path / "hero.json")
    wait_for_landings(qtbot, window, 1)
    assert window.workspace.document.path == tmp_path / "hero.json"


def test_a_refused_file_is_named_and_the_rest_are_read(window, qtbot, tmp_path):
    MadePlayer(playtest=2).drop(6).save(tmp_path / "in/newer.jsonl")
    (tmp_path / "in/damaged.jsonl").write_text(MadePlayer().drop(6).text + "nonsense\n")
    drop(window, tmp_path / "in")
    wait_for_landings(qtbot, window, 1)
    tab = panel(window)
    assert "newer.jsonl: The recording is version 2" in tab.left_out.text() and tab.left_out.isVisible()
    assert "damaged.jsonl: 1" in tab.notes.text() and 'lacks the level "res://keep.tscn"' in tab.notes.text()
    assert texts(tab.runs.table, "Level") == ["keep.tscn", "Cannot be read"]


def test_a_drop_past_the_limit_is_refused_and_what_was_there_stays(window, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "MOST_RECORDINGS", 2)
    drop(window, MadePlayer().drop(6).save(tmp_path / "a.jsonl"))
    wait_for_landings(qtbot, window, 1)
    drop(window, *(MadePlayer().drop(7).save(tmp_path / f"many/{name}.jsonl") for name in "bc"))
    qtbot.waitUntil(window.notice.isVisible)
    wait_for_polls(qtbot, window)
    assert "the limit is 2" in window.notice.text.text() and landings(window) == 1
    assert not panel(window).warning_box.isVisible()


def test_files_that_are_replaced_or_vanish_are_followed(window, qtbot, tmp_path):
    first, second = (MadePlayer().drop(12, share=0.25).walk((20, 0, 0)).save(tmp_path / f"in/{n}.jsonl") for n in "ab")
    drop(window, tmp_path / "in")
    assert wait_for_landings(qtbot, window, 2).as_played == (2, 0)
    first.write_text(first.read_text().replace('"share": 0.25', '"share": 1.00'))  # of the same length and ending
    qtbot.waitUntil(lambda: window.workspace.play.as_played == (1, 1))
    second.unlink()
    wait_for_landings(qtbot, window, 1)
    shutil.rmtree(tmp_path / "in")
    wait_for_landings(qtbot, window, None)
    assert status(window) is None


def test_slow_reading_shows_its_progress_and_can_be_stopped_and_taken_up(window, qtbot, tmp_path, monkeypatch):
    real, go = RecordingReader.read, threading.Event()

    def slow(reader, progress):
        while reader.path.name == "b.jsonl" and not go.wait(0.002):
            progress(0.5)
        return real(reader, progress)

    monkeypatch.setattr(RecordingReader, "read", slow)
    monkeypatch.setattr(following, "SLOW_SECONDS", 0)
    drop(window, *(MadePlayer().drop(6).save(tmp_path / f"{name}.jsonl") for name in "ab"))
    tab = panel(window)
    qtbot.waitUntil(lambda: tab.progress.isVisible() and 60 < tab.progress.value() < 75)
    assert status(window) == "Reading play-tests…"
    monkeypatch.setattr(following, "SLOW_SECONDS", 60)
    click(tab, "Stop")
    wait_for_landings(qtbot, window, 1)
    qtbot.waitUntil(tab.go_on.isVisible)
    assert "stopped, with 1" in tab.left_out.text() and not tab.progress.isVisible()
    go.set()
    click(tab, "Read the Rest")
    wait_for_landings(qtbot, window, 2)


def test_a_running_game_is_followed_and_old_files_are_read_once(window, qtbot, asked, tmp_path, read):
    exported_game(window, asked, tmp_path)
    clock = HandClock(window)
    for number in range(40):
        MadePlayer("res://yard.tscn").drop(1 + number / 10).save(tmp_path / f"kit/playtests/old-{number}.jsonl")
    clock.now += 10
    yard = wait_for_landings(qtbot, window, 40).in_levels["res://yard.tscn"]
    read.clear()
    game = RunningGame(tmp_path / "kit/playtests/new.jsonl")
    qtbot.waitUntil(lambda: len(window.workspace.play.recordings) == 41)
    assert status(window) == "No game recording", "a file that was only copied here is no game"
    for count, height in enumerate((9, 14), 41):
        game.drop(height)
        shown = wait_for_landings(qtbot, window, count)
        play, fall = shown.newest
        assert play is shown.in_levels["res://keep.tscn"] and play.falls.fall_height[fall] == height
        assert shown.in_levels["res://yard.tscn"] is yard and status(window) == "Game running"
    assert texts(panel(window).runs.table, "Run")[0] == "Running now"
    clock.now += RUNNING_SECONDS + 60
    qtbot.waitUntil(lambda: status(window) == "No game recording")
    assert window.workspace.play.newest is None and window.workspace.play.play is shown.play
    assert set(read) == {"new.jsonl"}


def test_a_body_that_settles_after_a_landing_leaves_the_mark_on_that_landing(window, qtbot, tmp_path):
    game = RunningGame(tmp_path / "run.jsonl")
    drop(window, game.path)
    HandClock(window)
    wait_for_landings(qtbot, window, 0)
    game.player.drop(9)
    game.drop(0.01)
    play, fall = wait_for_landings(qtbot, window, 2).newest
    assert play.falls.fall_height[fall] == 9


def test_walking_is_shown_seldom_and_a_lost_fall_at_once(window, qtbot, tmp_path):
    game = RunningGame(tmp_path / "run.jsonl")
    drop(window, game.path)
    clock = HandClock(window)
    wait_for_landings(qtbot, window, 0)
    game.drop(9)
    shown = wait_for_landings(qtbot, window, 1)
    game.walk()
    wait_for_polls(qtbot, window)
    assert window.workspace.play is shown
    game.player.fly((9, -20, 0), lands=False).put((0, 0, 0))
    game.write()
    qtbot.waitUntil(lambda: len(window.workspace.play.play.falls.last) == 2)
    for _ in range(int(WALKING_SECONDS / 2) + 1):
        clock.now += 2
        game.walk()
        wait_for_polls(qtbot, window)
    assert window.workspace.play.play.stints[0].time[-1] == pytest.approx(game.player.time, abs=1e-3)


def test_the_status_bar_says_when_the_game_is_not_on_the_saved_rule(window, qtbot, asked, tmp_path):
    config = exported_game(window, asked, tmp_path)
    HandClock(window)
    type_safe_height(window, "6")
    wait_for_polls(qtbot, window)
    assert status(window) == "No game recording", "the export is the saved rule, whatever is being edited"
    save(window)
    qtbot.waitUntil(lambda: status(window) == "No game recording · Export is not the saved rule")
    assert "Safe Height" in window.status.game.toolTip()

    game = RunningGame(tmp_path / "kit/playtests/run.jsonl", config=json.loads(config.read_text()))
    wait_for_landings(qtbot, window, 0)
    export(window, "godot")
    game.walk()
    qtbot.waitUntil(lambda: status(window) == "Game running · Not on the saved rule")
    game.player.change(config=json.loads(config.read_text()))
    game.write()
    qtbot.waitUntil(lambda: status(window) == "Game running")
