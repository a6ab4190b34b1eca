import gc
import multiprocessing
import threading
from functools import partial

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from falldamage.analysis.whole_game import workers
from falldamage.levels.survey import SurveyInputs
from falldamage_editor.app.launch import prepare
from falldamage_editor.app.window import Window
from falldamage_editor.widgets import dialogs
from support.ui import settle


class Asked:
    """Stands in for the person at modal dialogs: records each question, and gives the prepared answers."""

    def __init__(self):
        self.questions, self.answers, self.paths = [], [], []

    def ask(self, parent, question, detail, answers, report=""):
        self.questions.append(f"{question} {detail} {report}")
        answer = self.answers.pop(0) if self.answers and len(answers) > 1 else answers[-1]
        assert answer in answers
        return answer

    def pick(self, *_):
        return self.paths.pop(0) if self.paths else None

    def pick_several(self, *_):
        picked, self.paths = self.paths, []
        return picked


@pytest.fixture
def asked(monkeypatch):
    person = Asked()
    monkeypatch.setattr(dialogs, "ask", person.ask)
    for name in ("pick_file", "pick_folder", "pick_target"):
        monkeypatch.setattr(dialogs, name, person.pick)
    monkeypatch.setattr(dialogs, "pick_files", person.pick_several)
    return person


@pytest.fixture
def qtbot(qtbot):
    """A busy machine can stall a test for longer than the usual five seconds."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=60_000)
    return qtbot


@pytest.fixture(scope="session")
def app(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def open_window(app, qtbot, asked, tmp_path, monkeypatch):
    """Opens windows that share one settings file, and fails the test if any window, thread or process outlives it.

    Their levels are judged on a thread, since a process takes a second to start, and no patch would reach it.
    """
    windows, threads = [], set(threading.enumerate())
    monkeypatch.setattr(workers, "usable_cores", lambda: 0)

    def make():
        if not windows:
            app.setStyleSheet("")  # as at a real start, where a window costs half as much
        window = Window(QSettings(str(tmp_path / "settings" / "editor.ini"), QSettings.Format.IniFormat))
        windows.append(window)
        window.show()
        window.activateWindow()
        settle()
        return window

    yield make
    for window in windows:
        asked.answers = ["Discard"]
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)  # the editor turns automatic collection off, and tests seldom let the event loop rest
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    assert not multiprocessing.active_children()
    assert not [each for each in set(threading.enumerate()) - threads if each.name.startswith("level")]


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def surveyed(monkeypatch):
    """The name of the level's file, for each survey that is begun."""
    real, names = SurveyInputs.survey, []

    def survey(inputs, level, *arguments, **options):
        names.append(level.path.name)
        return real(inputs, level, *arguments, **options)

    monkeypatch.setattr(SurveyInputs, "survey", survey)
    return names


@pytest.fixture
def endless(monkeypatch):
    """Surveys go on until they are cancelled, or until `go` is set."""
    real, go = SurveyInputs.survey, threading.Event()

    def survey(*arguments, progress, **options):
        assert threading.current_thread() is not threading.main_thread()
        while not go.wait(0.002):
            progress(0.5)
        return real(*arguments, progress=progress, **options)

    monkeypatch.setattr(SurveyInputs, "survey", survey)
    return go
