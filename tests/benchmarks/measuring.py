"""What the benchmarks share. A benchmark module has `run()`, which yields Results, or a sentence for a skip."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import time
from typing import NamedTuple


class Result(NamedTuple):
    name: str
    value: float
    baseline: float
    unit: str
    limit: float
    against: str
    remark: str = ""

    @property
    def holds(self):
        return self.value <= self.baseline * self.limit

    def __str__(self):
        return (
            f"{'ok  ' if self.holds else 'MISS'} {self.name}: {self.value:.4g} {self.unit}, "
            f"{self.value / self.baseline:.3g} x {self.against} ({self.baseline:.4g} {self.unit}); "
            f"limit {self.limit:g} x{self.remark and '; '}{self.remark}"
        )


def milliseconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


def p95(samples):
    return statistics.quantiles(samples, n=20)[-1]


@contextlib.contextmanager
def screen():
    """The environment variables for a process that uses OpenGL, or None if there is no screen for it.

    On Linux this starts an X server of its own.
    """
    if sys.platform != "linux":
        yield {"QT_QPA_PLATFORM": ""}
    elif not shutil.which("Xvfb"):
        yield None
    else:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2600x1200x24", "-nolisten", "tcp"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
            finally:
                server.terminate()


def process(arguments, env=None):
    """Seconds and peak MiB of one Python process. Memory is known on Linux and macOS only."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | (env or {})  # as for users, a second run finds its bytecode
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, env=env)
    peak = 0
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    if child.wait():
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, peak


def processes(subject, baseline, runs=7, env=None):
    """Median (seconds, MiB) of each, taken in turns so that both meet the same load."""
    pairs = [(process(subject, env), process(baseline, env)) for _ in range(runs + 1)][1:]
    return [tuple(map(statistics.median, zip(*side, strict=True))) for side in zip(*pairs, strict=True)]
