"""Runs Python's cycle collector only where that is safe for Qt.

Left to itself it runs at any allocation: on a level's worker thread, where destroying a widget crashes, or inside a
Qt call that holds a lock which the destructor wants too.
"""

import gc
from functools import cache

from PySide6.QtCore import QAbstractEventDispatcher


@cache
def collect_between_events() -> None:
    gc.disable()
    QAbstractEventDispatcher.instance().aboutToBlock.connect(collect_if_due)


def collect_if_due() -> None:
    due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)
