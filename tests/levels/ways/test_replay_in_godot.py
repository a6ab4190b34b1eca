"""Drops and jumps of the graph, played by a CharacterBody in Godot 4's own physics."""

import json
import shutil
from pathlib import Path

import numpy as np

from engines.running import run
from falldamage.levels.arrays import pick
from falldamage.levels.graph import MoveKind, NodeKind
from falldamage.levels.placing import in_space
from falldamage.levels.readers.formats import read_level
from falldamage.levels.surfaces import STOOD_ON
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import Role
from levels.blockouts import QUAKE, surveyed
from support import godot4, shared

PLATFORMER = {"motor": {}, "air": {"jump_height": 3.3, "gravity": 30}}
LEVELS = {
    "levels/quake/lq_e1m1/lq_e1m1.map": QUAKE,
    "levels/quake/lqdm13/lqdm13.map": QUAKE,
    "levels/mesh/ecctrl-testmap/testMap.glb": {"motor": {}, "air": {}, "starts": [(0, 1, 0)]},
    "levels/tiled/hawkthorne/forest.tmx": PLATFORMER | {"starts": [(100, 100)]},
    "levels/ldtk/gridvania/WorldMap_GridVania_layout.ldtk": PLATFORMER,
}
EACH_KIND = 20
TICKS_A_SECOND = 120


def y_up(points):
    return (in_space(points)[..., [0, 2, 1]] * [1, 1, -1]).tolist()


def some_moves(found, each_kind, seed):
    """Drops and jumps from one dry floor to another. Dropping through a one-way floor is no matter of physics."""
    random, moves, nodes = np.random.default_rng(seed), found.graph.moves, found.graph.nodes
    is_dry_floor = (nodes.kind == NodeKind.FLOOR) & (nodes.water_depth == 0)
    goes_through = (moves.kind == MoveKind.DROP.code) & (moves.turn == moves.start).all(axis=1)
    usable = is_dry_floor[moves.source] & is_dry_floor[moves.target] & ~goes_through
    kinds = [np.flatnonzero(usable & (moves.kind == kind.code)) for kind in (MoveKind.DROP, MoveKind.JUMP)]
    return pick(moves, np.concatenate([random.choice(rows, each_kind, replace=False) for rows in kinds]))


def collision(found):
    if found.level.is_3d:
        return {"triangles": y_up(found.geometry.only(*STOOD_ON).corners.T.reshape(-1, 3))}
    return {
        "polygons": [
            # A line has no inside, so every piece is at least 2 cm thick.
            {
                "corners": [[x0, min(y0, y2 - 0.02)], [x1, min(y1, y3 - 0.02)], [x1, y3], [x0, y2]],
                "one_way": role is Role.ONE_WAY,
            }
            for role in STOOD_ON
            for x0, x1, y0, y1, y2, y3 in found.pieces[role].tolist()
        ]
    }


def replay(found, character, moves, folder):
    """Where each body first lands, with y up; NaN if it never does."""
    motor, air = CharacterMotor(**character["motor"]), AirMove(**character["air"])
    columns = {
        "start": y_up(moves.start),
        "turn": y_up(moves.turn),
        "end": y_up(moves.end),
        "jumps": moves.jumps.tolist(),
    }
    job = collision(found) | {
        "moves": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        "radius": motor.radius,
        "height": motor.height,
        "step": motor.step_height,
        "speed": motor.run_speed,
        "slope_limit": motor.slope_limit,
        "gravity": air.gravity,
        "jump_height": air.jump_height,
        "terminal_speed": air.terminal_speed,
    }
    (folder / "job.json").write_text(json.dumps(job))
    physics = f'common/physics_ticks_per_second={TICKS_A_SECOND}\n3d/physics_engine="Jolt Physics"'
    (folder / "project.godot").write_text(f"config_version=5\n[physics]\n{physics}\n")
    shutil.copy(Path(__file__).with_name("replay.gd"), folder)
    ran = run([godot4(), "--headless", "--path", ".", "--fixed-fps", TICKS_A_SECOND, "-s", "replay.gd"], folder)
    assert "LANDINGS " in ran.stdout, ran.stdout + ran.stderr
    landings = json.loads(ran.stdout.partition("LANDINGS ")[2].splitlines()[0])
    return np.array([landing or [np.nan] * 3 for landing in landings])


def land_as_predicted(moves, landings):
    """On the predicted floor: within 15 cm of its height, and within half a metre of the very place."""
    miss = landings - y_up(moves.end)
    return (np.abs(miss[:, 1]) <= 0.15) & (np.hypot(miss[:, 0], miss[:, 2]) <= 0.5)


def test_drops_and_jumps_land_on_the_predicted_floor(tmp_path):
    agree = []
    for name, character in LEVELS.items():
        found = surveyed(read_level(shared(name)), **character)
        moves = some_moves(found, EACH_KIND, seed=1)
        agree += land_as_predicted(moves, replay(found, character, moves, tmp_path)).tolist()
    assert len(agree) == 200
    assert np.mean(agree) >= 0.97
