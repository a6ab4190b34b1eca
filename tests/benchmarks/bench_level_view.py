"""The largest real level in the window: an orbit frame against a bare OpenGL draw, and a damage edit."""

import os
import subprocess
import sys

from benchmarks.measuring import screen
from support import SHARED

LEVEL = SHARED / "levels" / "quake" / "lq_e1m1" / "lq_e1m1.map"


def run():
    if not LEVEL.is_file():
        yield "skipped: the real levels are not beside the project"
        return
    with screen() as variables:
        if variables:
            command = [sys.executable, "-m", "benchmarks.level_frames", LEVEL]
            sys.exit(subprocess.run(command, env=os.environ | variables, check=False).returncode)
    yield "skipped: Xvfb is not installed"
