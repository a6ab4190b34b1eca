"""All control of Python's garbage collector, which may only run where that is safe for Qt.

Left to itself it runs at any allocation: on a level's worker thread, where destroying a widget crashes, or inside a
Qt call that holds a lock which the destructor wants too. So it is switched off, and run by hand between events.
"""

import gc
from functools import cache

from PySide6.QtCore import QAbstractEventDispatcher


def stop_automatic_collection() -> None:
    gc.disable()


@cache  # so that a second call connects nothing
def collect_between_events() -> None:
    """From now on, collect only on the interface thread, just before it waits for the next event."""
    stop_automatic_collection()
    QAbstractEventDispatcher.instance().aboutToBlock.connect(collect_if_due)


def collect_if_due() -> None:
    """Collect the generations that Python itself would have collected by now."""
    due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)


def exempt_existing_objects() -> None:
    """What start-up made lives until the end, so a collection in the middle of a drag need not search it."""
    gc.freeze()
