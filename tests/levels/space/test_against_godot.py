"""Predicted falls against an engine's physics."""

import json
import shutil
from pathlib import Path

import numpy as np

from engines.running import run
from falldamage.levels.pricing import LedgeOutcome, price
from falldamage.levels.readers.formats import read_level
from falldamage.levels.terrain.mesh.geometry import SOLIDS
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role
from falldamage.simulation.judge import PresetJudge
from levels.blockouts import surveyed
from support import preset, shared, tool


def y_up(points):
    return (points[..., [0, 2, 1]] * [1, 1, -1]).tolist()


def step_offs(found, each, seed):
    """Ledges drawn by length, equally from each outcome, and a random point on each."""
    random, ledges = np.random.default_rng(seed), found.ledges
    outcome = price(found, PresetJudge(preset())).outcome
    weights = [ledges.length * (outcome == verdict) for verdict in LedgeOutcome]
    chosen = ledges.take(np.concatenate([random.choice(len(ledges), each, p=w / w.sum()) for w in weights]))
    return chosen, chosen.start + (chosen.end - chosen.start) * random.random((len(chosen), 1))


def godot_falls(found, ledges, points, folder):
    """NaN for a body that never lands. Water and kill volumes stop it, since a fall is measured to their surface."""
    motor = CharacterMotor()
    job = {
        "corners": y_up(found.geometry.only(*SOLIDS, Role.WATER, Role.KILL).corners.T.reshape(-1, 3)),
        "ledges": [{"point": p, "outward": o} for p, o in zip(y_up(points), y_up(ledges.outward), strict=True)],
        "radius": motor.radius,
        "height": motor.height,
        "step": motor.step_height,
        "bottom": found.bounds[0, 2] - 5,
    }
    (folder / "job.json").write_text(json.dumps(job))
    (folder / "project.godot").write_text("config_version=4\n")
    shutil.copy(Path(__file__).with_name("step_off.gd"), folder)
    ran = run([tool("godot3-server"), "--path", ".", "-s", "step_off.gd"], folder)
    assert "FALLS " in ran.stdout, ran.stdout + ran.stderr
    falls = np.array(json.loads(ran.stdout.partition("FALLS ")[2].splitlines()[0]), dtype=float)
    return np.where(falls < 0, np.nan, falls)


def test_step_offs_fall_the_predicted_height_in_godot(tmp_path):
    found = surveyed(read_level(shared("levels/quake/lqdm13/lqdm13.map")))
    ledges, points = step_offs(found, each=50, seed=1)
    agree = np.isclose(godot_falls(found, ledges, points, tmp_path), ledges.fall_height, 0, 0.1, equal_nan=True)
    assert len(agree) == 200
    assert agree.mean() >= 0.97
