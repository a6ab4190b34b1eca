"""A long day's use: memory after many edits, and CPU while nothing happens."""

import gc
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from benchmarks.frames import open_window, painted
from benchmarks.measuring import Result
from falldamage import NamedDrop
from falldamage_editor.state.document import UNDO_LIMIT

STATUS = Path("/proc/self/status")


def resident_mib():
    gc.collect()
    return next(int(line.split()[1]) for line in STATUS.read_text().splitlines() if line.startswith("VmRSS")) / 1024


def rest(seconds):
    """The milliseconds of CPU that the event loop uses in that time."""
    loop, start = QEventLoop(), time.process_time()
    QTimer.singleShot(seconds * 1000, loop.quit)
    loop.exec()
    return (time.process_time() - start) * 1000


def run():
    window = open_window()
    document = window.workspace.document
    document.set(("drops",), (NamedDrop(name="Attic", height=6.5, expect="hurt"),), "Add")
    window.bottom_tabs.open("Drops")

    def edit(count):
        for index in range(count):
            document.set(("fall_damage", "safe_height"), 1 + index % 997 / 100, "Edit")
            painted()

    if STATUS.exists():
        edit(UNDO_LIMIT + 500)  # from here on the history is full, and only a leak can grow
        full = resident_mib()
        edit(10_000)
        yield Result("Memory after 10,000 more edits", resident_mib(), full, "MiB", 1.01, "with a full undo history")
    else:
        yield "skip Memory over 10,000 edits: it is read from /proc, which only Linux has"
    rest(2)  # the spare copy is written
    yield Result("CPU over 5 idle seconds", rest(5), 5000, "ms", 0.002, "the time that passed")
