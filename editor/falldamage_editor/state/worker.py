"""Slow work, off the interface thread."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from falldamage import FallDamageError
from falldamage.levels.progress import Cancelled, Progress

Work = Callable[[Progress], Iterator[Any]]
_SWITCH_SECONDS = 0.0005  # a repaint takes the interpreter lock dozens of times, and by default waits 5 ms for each


class _Job:
    """Touches no Qt object: the interface thread fetches what it finds."""

    def __init__(self, work: Work) -> None:
        self.work, self.share = work, 0.0
        self.stop = threading.Event()
        self.results: SimpleQueue[Any] = SimpleQueue()
        self.error: Exception | None = None

    def _progress(self, share: float) -> None:
        if self.stop.is_set():
            raise Cancelled
        self.share = share

    def run(self) -> None:
        try:
            self._progress(0)
            for result in self.work(self._progress):
                self.results.put(result)
        except MemoryError:
            self.error = MemoryError()  # a new one, since the traceback would hold on to the memory
        except Exception as error:
            self.error = error
        self.results.put(self)  # marks the end of the results


class Worker(QObject):
    """Runs one job at a time. Starting a job cancels the one before, whose results are then never delivered."""

    found = Signal(object)
    """Each thing that the work yields."""
    finished = Signal(object)
    """The FallDamageError that ended the work, or None."""
    progressed = Signal(float)

    def __init__(self, parent: QObject, held: Callable[[], bool] = lambda: False, subject: str = "level") -> None:
        """Results wait while `held()` is true. `subject` names what is worked on, in an error."""
        super().__init__(parent)
        self._held, self._subject = held, subject
        self._job: _Job | None = None
        self._pool: ThreadPoolExecutor | None = None
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, work: Work) -> None:
        self.cancel()
        sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_SECONDS))
        self._job = _Job(work)
        self._thread().submit(self._job.run)
        self._timer.start()

    def cancel(self) -> None:
        if self._job:
            self._job.stop.set()
        self._job = None
        self._timer.stop()

    def clean_up(self, step: Callable[[], None]) -> None:
        """Cancel the job, and take this step on the thread once it has ended. Nothing cancels the step."""
        self.cancel()
        self._thread().submit(step)

    def _thread(self) -> ThreadPoolExecutor:
        self._pool = self._pool or ThreadPoolExecutor(1, self._subject)
        return self._pool

    def shut_down(self) -> None:
        self.cancel()
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def _collect(self) -> None:
        if (job := self._job) is None:
            return
        self.progressed.emit(job.share)
        while self._job == job and not job.results.empty() and not self._held():
            if (result := job.results.get()) is not job:
                self.found.emit(result)
                continue
            self.cancel()
            if job.error is None or isinstance(job.error, FallDamageError):
                self.finished.emit(job.error)
            elif isinstance(job.error, MemoryError):
                advice = " Check its scale." if self._subject == "level" else ""
                self.finished.emit(FallDamageError(f"There is not enough memory for this {self._subject}.{advice}"))
            else:
                self.finished.emit(FallDamageError(f"The {self._subject} could not be analysed: {job.error!r}"))
                raise job.error  # a fault of ours, for the crash report
