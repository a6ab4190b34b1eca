"""3D level analysis against Recast, the `level` command against its imports, and growth with area."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measuring import Result, milliseconds, processes
from falldamage.files.library import data_path
from falldamage.levels.formats import read_level
from falldamage.levels.space.world import SOLIDS, Scene
from falldamage.levels.survey import FINE_CELL, survey
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings

LEVELS = Path(__file__).parents[3] / "shared" / "levels"
QUAKE, BLOCKOUT = LEVELS / "quake/lq_e1m1/lq_e1m1.map", LEVELS / "mesh/ecctrl-testmap/testMap.glb"
SETTINGS = LevelSettings(path="level")
RUNS = 5


def analyse(level):
    return milliseconds(survey, level, SETTINGS, CharacterMotor(), AirMove(), FINE_CELL)


def in_turns(subject, baseline):
    """The best time of each, since other work on the machine only ever adds to one."""
    pairs = [(subject(), baseline()) for _ in range(RUNS)]
    return map(min, zip(*pairs, strict=True))


def build_driver(folder):
    compiler, driver = shutil.which("c++"), folder / "recast_driver"
    source = Path(__file__).with_name("recast_driver.cpp")
    options = ["-O2", "-I/usr/include/recastnavigation", source, "-o", driver, "-lRecast"]
    built = compiler and subprocess.run([compiler, *options], capture_output=True, check=False).returncode == 0
    return driver if built else None


def against_recast(path, driver):
    level, triangles = read_level(path), driver.with_name("triangles")
    east, north, up = Scene.of(level, SETTINGS).only(*SOLIDS).corners
    np.stack([east, up, -north]).T.astype(np.float32).tofile(triangles)
    ours, theirs = in_turns(
        lambda: analyse(level), lambda: 1000 * float(subprocess.check_output([driver, triangles, str(FINE_CELL)]))
    )
    return Result(f"Analysing {path.name}", ours, theirs, "ms", 5, "Recast")


def analyse_quarries(columns, rows):
    """Copies of the sample side by side, each with its own start point."""
    quarry = read_level(data_path("resources/levels/quarry.map"))
    pitch = np.ptp(quarry.triangles, axis=(0, 1)) * 1.05
    shifts = [pitch * (column, row, 0) for column in range(columns) for row in range(rows)]
    tiled = replace(
        quarry,
        triangles=np.concatenate([quarry.triangles + shift for shift in shifts]),
        part=np.tile(quarry.part, len(shifts)),
        shell=np.tile(quarry.shell, len(shifts)),
        starts=tuple(tuple(quarry.starts[0] + shift) for shift in shifts),
    )
    analyse(quarry)  # so that no import is timed
    return analyse(tiled)


def growth():
    """Each run has its own process, or the small level would reuse memory that the large one had to ask for."""

    def timed(columns, rows):
        script = f"from benchmarks.bench_levels import analyse_quarries; print(analyse_quarries({columns}, {rows}))"
        return float(subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1]))

    times = in_turns(lambda: timed(5, 8), lambda: timed(2, 2))
    return Result("Analysing ten times the area", *times, "ms", 12, "the smaller level")


def run():
    yield growth()
    if not LEVELS.is_dir():
        yield "skip Real levels: there is no shared/levels folder beside the project."
        return
    with tempfile.TemporaryDirectory() as folder:
        if driver := build_driver(Path(folder)):
            yield from (against_recast(path, driver) for path in (QUAKE, BLOCKOUT))
        else:
            yield "skip Analysis against Recast: it needs a C++ compiler and librecast-dev."
    imports = ["-c", "import trimesh, scipy.sparse.csgraph, pydantic"]
    (seconds, memory), (baseline, _) = processes(["-m", "falldamage", "level", BLOCKOUT, "--json"], imports, RUNS)
    yield Result(f"falldamage level {BLOCKOUT.name}", seconds, baseline, "s", 3.5, "importing its libraries")
    yield Result(f"falldamage level {BLOCKOUT.name}, peak memory", memory, 500, "MiB", 1, "the ceiling")
