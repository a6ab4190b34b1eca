"""Garbage is collected between events, on the interface thread, and nowhere else."""

import gc
import threading
import weakref

from PySide6.QtCore import QEventLoop, QTimer

from falldamage_editor.app.garbage import collect_if_due


class Cycle:
    """Only the collector can free it."""

    def __init__(self):
        self.me = self


def test_garbage_from_a_worker_is_freed_on_the_interface_thread_once_that_waits(app):
    freed_on, loop = [], QEventLoop()

    def freed():
        freed_on.append(threading.current_thread())
        QTimer.singleShot(0, loop.quit)

    def make_garbage():
        weakref.finalize(Cycle(), freed)
        for _ in range(50_000):  # many times what starts an automatic collection
            Cycle()

    worker = threading.Thread(target=make_garbage)
    worker.start()
    worker.join()
    assert freed_on == []
    QTimer.singleShot(10_000, loop, loop.quit)  # only a failure waits for this
    loop.exec()
    assert freed_on == [threading.main_thread()]


def test_a_little_garbage_is_left_until_there_is_more(app):
    gc.collect(0)
    cycle = weakref.ref(Cycle())
    collect_if_due()
    assert cycle() is not None
    gc.collect(0)
    assert cycle() is None
