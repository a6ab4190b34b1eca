"""The window's peak memory with a hilly terrain of 1 km, against the same window with one of 200 m."""

from benchmarks.measuring import Result, process, screen
from support import ROOT

CASES = ROOT / "tests/cases/checks/big-terrain"
CEILING = 10**9 / 2**20  # 1 GB, in MiB
SESSION = """
import sys
from pathlib import Path
from benchmarks.frames import open_window, wait_for
window = open_window()
window.files.load(Path(sys.argv[1]))
stage = window.show_level().stage
wait_for(window)
if problem := window.level_state.open_level.error or stage.no_3d:
    raise RuntimeError(problem)
stage.set_3d(False)
wait_for(window)
# A new body surveys the level again, while the first survey is still on show.
window.workspace.document.set(("character_motor", "height"), 1.7, "Height")
wait_for(window)
window.shut_down()
"""


def run():
    with screen() as variables:
        if not variables:
            yield "skipped: Xvfb is not installed"
            return
        large, small = (process(["-c", SESSION, CASES / name], variables)[1] for name in ("1km.json", "200m.json"))
    if small:
        name = "A 1 km terrain in the window, peak memory (1 GB at most)"
        yield Result(name, large, small, "MiB", round(CEILING / small, 2), "a 200 m terrain")
