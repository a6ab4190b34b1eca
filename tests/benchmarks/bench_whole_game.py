"""Every level of a game: on two cores, after a damage edit, with ten times the levels, and in the window."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.measuring import Result, milliseconds
from falldamage import AirMove, FallDamage, Health, Preset, save_preset
from falldamage.analysis.whole_game.game import files_of, judge_game
from falldamage.analysis.whole_game.workers import LevelWorkers
from falldamage.model.building import changed
from levels.made_games import write_game
from levels.ways.shipped import laid_over, shipped_levels
from support import SHARED

COMMAND = [sys.executable, "-m", "falldamage"]
MOST_MIB = 1.5e9 / 2**20
SAFE_HEIGHTS = (4.5, 5.5, 3, 6.5, 2.5, 7.5, 8.5)


def classes(jump_height):
    """Heavy needs a survey of its own, and Scout has a rule of its own."""
    return {
        "Heavy": {"airMove": {"jumpHeight": 0.9 * jump_height}, "health": {"maxHealth": 140}},
        "Scout": {"fallDamage": {"deadlyHeight": 14}, "health": {"maxHealth": 70}},
    }


def made_game(folder, count):
    variants = [{"name": name, "overrides": overrides} for name, overrides in classes(1.2).items()]
    levels = [{"path": write_game(folder / str(count), count)}]
    return Preset(health=Health(), air_move=AirMove(), variants=variants, levels=levels)


def shipped_games():
    """The five games in one preset, each with three classes of its own player. All have the default rule."""
    index = SHARED / "shipped/games.json"
    variants, levels = {}, []
    rooms = [level.get("room") for game in json.loads(index.read_bytes()) for level in game["levels"]]
    for level, room in zip(shipped_levels(index), rooms, strict=True):
        body = laid_over({key: level.body[key] for key in ("airMove", "characterMotor")}, level.moves)
        for name, more in {"Player": {}, **classes(body["airMove"]["jumpHeight"])}.items():
            overrides = laid_over(body, more)
            variant = variants.setdefault(
                json.dumps(overrides), {"name": f"{name} {len(variants)}", "overrides": overrides}
            )
            points = {"starts": (), "goals": (), "room": room} if room else {}
            levels.append(changed(level.settings, path=level.path.as_posix(), variant=variant["name"], **points))
    return Preset(health=Health(), air_move=AirMove(), variants=list(variants.values()), levels=levels)


def resident_mib(process):
    """Of a process and all below it. Pages that they share count once for each."""
    try:
        own = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        children = [
            each for file in Path(f"/proc/{process}/task").glob("*/children") for each in file.read_text().split()
        ]
    except OSError:  # it has just ended
        return 0
    return own + sum(map(resident_mib, children))


def watched(arguments, cores=2):
    """Seconds, and the most memory at any tenth of a second."""
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, preexec_fn=partial(os.sched_setaffinity, 0, chosen)
    ) as child:
        while child.poll() is None:
            peak = max(peak, resident_mib(child.pid))
            time.sleep(0.1)
    assert child.returncode == 0, arguments
    return time.perf_counter() - start, peak


def on_two_cores(name, program, file):
    """On one core the command starts no worker, and takes the levels one after another."""
    (both, _), (one, _) = (watched([*program, "report", file, "--json"], cores) for cores in (2, 1))
    return Result(f"Reporting on {name} with two cores", both, one, "s", 0.65, "one level after another")


def after_an_edit(name, preset):
    """As the window does it: no cures are tried at first, nor during a drag. Each Safe Height is a new one."""
    with LevelWorkers(2) as workers:
        judge = partial(judge_game, files_of(preset), workers, with_cures=False)
        first = milliseconds(judge, preset)
        edits = [changed(preset, fall_damage=FallDamage(safe_height=height)) for height in SAFE_HEIGHTS]
        times = [milliseconds(judge, edit) for edit in edits]
    remark = f"the slowest of {len(times)} edits {max(times) / first:.3f} x"
    return Result(f"A damage edit of {name}", statistics.median(times), first, "ms", 0.05, "the first pass", remark)


def drag_with_the_table(preset):
    from benchmarks.frames import drag_result, open_window, painted  # it starts Qt, which only this needs

    window = open_window()
    window.workspace.document.replace(preset)
    painted()
    while window.level_state.busy or not window.workspace.whole_game:
        time.sleep(0.01)
        painted()
    window.bottom_tabs.open("All Levels")
    result = drag_result("Drag Safe Height with 30 levels and 3 classes on the curve and in the table", window)
    window.shut_down()
    return result


def run():
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        yield "skip The whole game: it needs Linux and two cores."
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        games = {f"{count} made levels": made_game(folder, count) for count in (10, 30, 100)}
        if (SHARED / "shipped").is_dir():
            games["35 shipped levels"] = shipped_games()
        else:
            yield "skip The shipped games: there is no shared folder beside the project."
        files = {name: folder / f"{name}.json" for name in games}
        for name, preset in games.items():
            save_preset(preset, files[name])
        ten, thirty, hundred, *shipped = games

        for name in (thirty, *shipped):
            yield after_an_edit(name, games[name])
        yield drag_with_the_table(games[thirty])
        (many, peak), (few, _) = (watched([*COMMAND, "report", files[name], "--json"]) for name in (hundred, ten))
        yield Result(f"Reporting on {hundred}", many, few, "s", 11, ten)
        yield Result(f"Reporting on {hundred}, peak memory with the workers'", peak, MOST_MIB, "MiB", 1, "1.5 GB")
        for name in (hundred, *shipped):
            _, peak = watched(
                [sys.executable, "-m", "falldamage_editor", files[name], "--screenshot", folder / "x.png"]
            )
            yield Result(f"The window with {name}, peak memory with the workers'", peak, MOST_MIB, "MiB", 1, "1.5 GB")
        for name in (hundred, *shipped):
            yield on_two_cores(name, COMMAND, files[name])
            if bundle := os.environ.get("FALLDAMAGE_BUNDLE"):
                yield on_two_cores(f"{name}, in the bundle,", [Path(bundle, "falldamage")], files[name])
        if not bundle:
            yield "skip The bundle: set FALLDAMAGE_BUNDLE to its folder."
