"""The frame target: from an edit to all views repainted, against a bare pyqtgraph redraw."""

import functools
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from benchmarks.measuring import Result, milliseconds, p95
from falldamage_editor.app.garbage import collect_if_due, exempt_existing_objects
from falldamage_editor.app.launch import prepare
from falldamage_editor.app.window import Window
from support.ui import preview

FRAME_LIMIT = 8
app = QApplication([])
prepare(app)
_folder = tempfile.TemporaryDirectory()


def painted():
    for _ in range(3):  # a scene asks for its repaint one turn after it changes
        app.processEvents()
    collect_if_due()  # as the running app does before it waits


def open_window():
    window = Window(QSettings(str(Path(_folder.name) / "editor.ini"), QSettings.Format.IniFormat))
    window.resize(1440, 880)
    window.show()
    painted()
    exempt_existing_objects()  # as at launch
    return window


def wait_for(window):
    painted()
    while window.level_state.busy or window.level.viewport.moving:
        time.sleep(0.01)
        painted()


@functools.cache
def _bare_plot():
    import pyqtgraph as pg  # after the editor, which picks the Qt binding

    plot = pg.PlotWidget()
    plot.resize(900, 500)
    plot.setRange(xRange=(0, 26), yRange=(0, 100))
    plot.show()
    return plot, plot.plot(pen=pg.mkPen("w", width=2), antialias=True), np.linspace(0, 26, 300)


def bare_redraw(index):
    _, line, heights = _bare_plot()
    line.setData(heights, np.clip((heights - 2 - index % 50 / 10) * 6.25, 0, 100))
    painted()


def frame_result(name, edit, count=300, limit=FRAME_LIMIT):
    """`edit(index)` and the bare redraw take turns, and the result is the 95th percentile of their ratio.

    A shared machine's speed drifts by half within seconds, so each edit stands against the six redraws around it.
    """

    def frame(index):
        edit(index)
        painted()

    pairs = [(milliseconds(frame, index), milliseconds(bare_redraw, index)) for index in range(count + 10)][10:]
    frames, bare = zip(*pairs, strict=True)
    ratio = p95([time / statistics.median(bare[max(at - 3, 0) : at + 3]) for at, time in enumerate(frames)])
    slow, usual = p95(frames), statistics.median(bare)
    remark = f"{slow / usual:.2f} x the run's median redraw ({usual:.3g} ms)"
    return Result(name, slow, slow / ratio, "ms", limit, "the bare redraws around it", remark)


def drag_result(name, window, **options):
    """Dragging Safe Height between 2 and 8 m."""
    document = window.workspace.document
    result = frame_result(
        name, lambda index: preview(document, ("fall_damage", "safe_height"), 2 + index % 60 / 10), **options
    )
    document.cancel()
    return result
