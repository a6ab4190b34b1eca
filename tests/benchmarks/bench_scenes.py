"""Reading each shared engine scene, against surveying it or importing its libraries, whichever takes longer."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import Result, milliseconds

RUNS = 3
EVERY_FORMAT = ["numpy", "pydantic", "scipy.sparse.csgraph", "scipy.spatial.transform"]
LIBRARIES = {"godot": ["manifold3d", "zstandard"], "unity": ["yaml", "xxhash"], "fbx": [], "vmf": []}
SCENES = [
    "godot/kenney-platformer/scenes/main.tscn",
    "godot/demo-3d-kinematic/level.tscn",
    "godot/demo-3d-platformer/game.tscn",
    "godot/jeheno-csg/addons/JehenoAdvancedFirstPersonController/Map/template_map_scene.tscn",
    "godot/gdquest-tps/Main.tscn",
    "godot/demo-2d-platformer/game_singleplayer.tscn",
    "godot/clovers-2d/Scenes/Levels/test_level_2.tscn",
    "godot/godot3-2d-platformer/src/Level/Level.tscn",
    "godot/godot3-3d-kinematic/level.tscn",
    "godot/lucius-csg/addons/first_person_controller/examples/scenes/walk_example.tscn",
    "unity/tfp-boxes-terrain/Assets/TFPSampleScene/TFPSampleScene.unity",
    "unity/quake3-probuilder/Quake3Movement/Demo/DemoScene.unity",
    "unity/striderzz-tilemap/Assets/Scenes/Level.unity",
    "unity/danielsnd-prefabs/Assets/TestScene2.unity",
    "unity/noopmask-fbx/Assets/Scenes/CoolLevel3.unity",
    "fbx/scc-demozone/DemoZone.FBX",
    "fbx/nolife-level/Level.fbx",
    "vmf/hammerous/Hammerous_course_v01.vmf",
    "vmf/displacement/displacement.vmf",
]


def time_one(path, engine):
    """Prints the milliseconds of importing, reading and surveying. In a new process, so that nothing is cached."""
    importing = sum(milliseconds(importlib.import_module, name) for name in EVERY_FORMAT + LIBRARIES[engine])
    from falldamage.levels.readers.formats import READERS, read_level
    from falldamage.levels.survey import SurveyInputs
    from falldamage.model.components import AirMove, CharacterMotor
    from falldamage.model.levels import LevelSettings

    importlib.import_module(f"falldamage.levels.readers.{READERS[Path(path).suffix.lower()]}")
    levels = []
    reading = milliseconds(lambda: levels.append(read_level(path)))
    surveying = milliseconds(SurveyInputs(LevelSettings(path="level"), CharacterMotor(), AirMove()).survey, levels[0])
    print(json.dumps([importing, reading, surveying]))


def measure(path, engine):
    """The best time of each, since other work on the machine only ever adds to one."""
    script = f"from benchmarks.bench_scenes import time_one; time_one({str(path)!r}, {engine!r})"
    runs = [subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1]) for _ in range(RUNS)]
    return map(min, zip(*map(json.loads, runs), strict=True))


def run():
    from support import SHARED  # not at the top, since it imports what `time_one` is to time

    if not (SHARED / "scenes").is_dir():
        yield "skip Real scenes: there is no shared/scenes folder beside the project."
        return
    for scene in SCENES:
        engine, project = scene.split("/")[:2]
        importing, reading, surveying = measure(SHARED / "scenes" / scene, engine)
        against = "surveying it" if surveying > importing else "importing its libraries"
        yield Result(f"Reading {engine}/{project}", reading, max(importing, surveying), "ms", 1, against)
