"""A damage edit recolours the largest real level within the frame target."""

import time
from pathlib import Path

from benchmarks.frames import drag_result, open_window, painted

LEVEL = Path(__file__).parents[3] / "shared" / "levels" / "quake" / "lq_e1m1" / "lq_e1m1.map"


def run():
    if not LEVEL.is_file():
        yield "skipped: the real levels are not beside the project"
        return
    window = open_window()
    window.open_level(LEVEL)
    while window.level.busy:
        time.sleep(0.01)
        painted()
    if window.level.error:
        raise RuntimeError(window.level.error)
    yield drag_result(f"Drag Safe Height over {LEVEL.name}", window)
    window.level.shut_down()
    window.hide()
