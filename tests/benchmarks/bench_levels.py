"""Level analysis against Recast, the `level` command against its imports, and growth with area and height."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measuring import Result, milliseconds, process, processes
from falldamage.files.library import data_path
from falldamage.levels.readers.formats import read_level
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.surveying.passages import FINE_CELL
from falldamage.levels.terrain.mesh.geometry import SOLIDS, Geometry
from falldamage.levels.ways.assessment import assess
from falldamage.model.building import changed
from falldamage.model.components import AirMove, CharacterMotor, Health
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from support import SHARED

LEVELS = SHARED / "levels"
QUAKE, BLOCKOUT = LEVELS / "quake/lq_e1m1/lq_e1m1.map", LEVELS / "mesh/ecctrl-testmap/testMap.glb"
SETTINGS = LevelSettings(path="level")
CASES = Path(__file__).parents[1] / "levels/ways/files"
DEFAULT = Preset(health=Health(), air_move=AirMove())
QUAKE_BODY = changed(
    DEFAULT,
    character_motor=CharacterMotor(height=1.75, radius=0.5, step_height=0.5625, run_speed=10),
    air_move=AirMove(gravity=25, jump_height=1.37),
)
RUNS = 5


def surveyed(level, character=DEFAULT, settings=SETTINGS):
    return SurveyInputs.of(character, settings).survey(level)


def analyse(level, character=DEFAULT, settings=SETTINGS):
    """The survey, its graph and the findings."""
    return milliseconds(lambda: assess(surveyed(level, character, settings), character, settings))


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


def against_recast(path, character, limit, driver):
    level, triangles = read_level(path), driver.with_name("triangles")
    east, north, up = Geometry.of(level, SETTINGS).only(*SOLIDS).corners
    np.stack([east, up, -north]).T.astype(np.float32).tofile(triangles)

    def recast():
        return 1000 * float(subprocess.check_output([driver, triangles, str(FINE_CELL)]))

    ours, theirs = in_turns(lambda: analyse(level, character), recast)
    # With no start there is nothing to explore, which leaves the ledges and the patches of floor.
    startless = replace(level, starts=(), other_spawns=())
    ledges_alone, again = in_turns(lambda: milliseconds(surveyed, startless, character), recast)
    remark = f"without the moves {ledges_alone / again:.2f} x"
    return Result(f"Analysing {path.name}", ours, theirs, "ms", limit, "Recast", remark)


def after_a_damage_edit(path, character):
    level = read_level(path)
    found, edited = (
        surveyed(level, character),
        changed(character, fall_damage={"safe_height": 0.5, "deadly_height": 12}),
    )
    times = in_turns(
        lambda: milliseconds(assess, found, edited, SETTINGS), lambda: milliseconds(surveyed, level, character)
    )
    return Result(f"Ways and findings of {path.name} after a damage edit", *times, "ms", 0.25, "its survey")


def growth_with_height():
    tall, low = (read_level(CASES / name) for name in ("tall4000.tmx", "tall400.tmx"))
    times = in_turns(lambda: analyse(tall), lambda: analyse(low))
    return Result("Analysing ten times the height", *times, "ms", 12, "the lower level")


def peak_memory(path, *flags):
    memory = process(["-m", "falldamage", "level", path, "--json", *flags])[1]
    return Result(f"falldamage level {path.name}, peak memory", memory, 500, "MiB", 1, "the ceiling")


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
    # A process is charged with its parent's peak memory, so these run before this one has analysed anything.
    yield peak_memory(CASES / "flat990.obj", "--start", "500,0,500", "--goal", "9,0,9")
    yield peak_memory(CASES / "wide-ground.gltf", "--start", "-900,0,0", "--goal", "900,0,9")
    if LEVELS.is_dir():
        yield peak_memory(QUAKE)
        yield peak_memory(BLOCKOUT)
    yield growth()
    yield growth_with_height()
    if not LEVELS.is_dir():
        yield "skip Real levels: there is no shared/levels folder beside the project."
        return
    with tempfile.TemporaryDirectory() as folder:
        if driver := build_driver(Path(folder)):
            yield against_recast(QUAKE, QUAKE_BODY, 3, driver)
            yield against_recast(BLOCKOUT, DEFAULT, 5, driver)
        else:
            yield "skip Analysis against Recast: it needs a C++ compiler and librecast-dev."
    yield after_a_damage_edit(QUAKE, QUAKE_BODY)
    imports = ["-c", "import trimesh, scipy.sparse.csgraph, pydantic"]
    (seconds, _), (baseline, _) = processes(["-m", "falldamage", "level", BLOCKOUT, "--json"], imports, RUNS)
    yield Result(f"falldamage level {BLOCKOUT.name}", seconds, baseline, "s", 3.5, "importing its libraries")
