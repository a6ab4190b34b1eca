"""Turns moves of a graph into plans, has Godot 4 play them, and compares what happened with what was predicted."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engines.running import export, run
from falldamage.levels.graph import NO_LEG, MoveKind, NodeKind
from falldamage.levels.placing import in_space
from falldamage.levels.pricing import landing_costs
from falldamage.levels.results import Survey
from falldamage.levels.surfaces import STOOD_ON
from falldamage.model.levels import Role
from falldamage.model.preset import Preset
from falldamage.simulation.judge import PresetJudge
from falldamage.simulation.player import Use
from support import godot4

TICKS_A_SECOND = 120
SAME_HEIGHT, SAME_PLACE = 0.15, 0.5
"""Metres up or down, and across, within which a landing is on the predicted floor."""
MARGIN = 0.05
"""Metres of fall that the engine's margins explain, on top of one physics step."""
_AIM_INSIDE = 0.03
"""Metres. Nobody aims at the very rim of a floor."""
_ANY_SPEED = 1e9


class Trial(NamedTuple):
    """One move, or for a ride the move on to the platform and the move off it."""

    name: str
    preset: Preset
    survey: Survey
    rows: tuple[int, ...]


class Verdict(NamedTuple):
    trial: Trial
    has_landed: bool
    costs_right: bool
    """It has landed, too."""
    report: dict


def y_up(points):
    return (in_space(np.asarray(points))[..., [0, 2, 1]] * [1, 1, -1]).tolist()


def leg_rows(graph, row):
    """A move's rows of the graph's legs, from first to last."""
    rows, leg = [], graph.moves.leg[row]
    while leg != NO_LEG:
        rows.insert(0, leg)
        leg = graph.legs.before[leg]
    return rows


def legs_of(found, row):
    """What to press, and where."""
    graph, moves, legs = found.graph, found.graph.moves, found.graph.legs
    is_thrown = moves.kind[row] == MoveKind.LAUNCH.code
    rows = leg_rows(graph, row)
    if not rows:
        return [_plain_leg(found, row, is_thrown)]

    def press(leg):
        if legs.use[leg]:
            return Use(int(legs.use[leg])).fields[0]
        if leg != rows[0]:
            return "late_jump" if legs.rise[leg] else "let_go" if legs.use[legs.before[leg]] != Use.DASH else "steer"
        return "spring" if is_thrown else "jump" if legs.rise[leg] else "drop"

    return [
        {"press": press(leg), "start": y_up(legs.start[leg]), "turn": y_up(legs.turn[leg]), "peak": peak}
        | {"rise": legs.rise[leg], "speed": legs.speed[leg] or _ANY_SPEED, "burst": legs.burst[leg]}
        for leg, peak in zip(rows, [*legs.peak_before[rows[1:]], moves.peak[row]], strict=True)
    ]


def _plain_leg(found, row, is_thrown):
    """A jump up on to a ledge has its `turn` at that ledge's edge, and not at the one that it leaves."""
    moves = found.graph.moves
    start, turn, end = moves.start[row], moves.turn[row], moves.end[row]
    if is_thrown:
        turn = start
    elif turn[-1] == start[-1]:
        start = turn
    elif (turn - start)[:-1] @ (end - turn)[:-1] >= 0:
        turn = start
    press = "spring" if is_thrown else "jump" if moves.kind[row] == MoveKind.JUMP.code else "drop"
    motion = {"rise": found.flight.jump_height, "speed": _ANY_SPEED, "burst": 0, "peak": moves.peak[row]}
    return {"press": press, "start": y_up(start), "turn": y_up(turn)} | motion


def _plan(found, row):
    moves, nodes = found.graph.moves, found.graph.nodes
    inward = (nodes.point[moves.target[row]] - moves.end[row])[:-1]
    aim = moves.end[row] + np.append(inward * _AIM_INSIDE / max(np.linalg.norm(inward), _AIM_INSIDE), 0)
    eased_by = "".join(Use(int(moves.eased_by[row])).fields)
    plan = {"start": y_up(moves.start[row]), "aim": y_up(aim), "legs": legs_of(found, row), "eased_by": eased_by}
    edge = np.subtract(plan["legs"][0]["start"], plan["start"]) * [1, 0, 1]
    if not edge.any() and nodes.kind[moves.source[row]] == NodeKind.PLATFORM:  # it stands on the very rim
        middle = nodes.box[moves.source[row]].mean(axis=0)
        edge = np.subtract(plan["start"], y_up(middle)) * [1, 0, 1]
        edge *= np.abs(edge) == np.abs(edge).max()
    plan["edge"] = (edge / max(np.linalg.norm(edge), 1e-9)).tolist()
    for node in (moves.source[row], moves.target[row]):
        if nodes.kind[node] == NodeKind.PLATFORM:  # its box is the top of the platform at that stop
            plan["platform"] = np.subtract(y_up(nodes.box[node].mean(axis=0)), [0, 0.1, 0]).tolist()
            plan["platform_size"] = np.maximum(np.abs(y_up(np.ptp(nodes.box[node], axis=0))), 0.2).tolist()
    return plan


def _level(found):
    springs = [
        dict(zip(("low", "high"), np.sort(y_up(each.box), axis=0).tolist(), strict=True))
        | {"up": y_up(each.up), "height": each.height}
        for each in found.springs
    ]
    level = {"springs": springs, "bottom": found.bounds[0][-1] - 1}
    if found.level.is_3d:
        return level | {"triangles": y_up(found.geometry.only(*STOOD_ON).corners.T.reshape(-1, 3))}
    polygons = [
        # A line has no inside, so every piece is at least 2 cm thick.
        {
            "corners": [[x0, min(y0, y2 - 0.02)], [x1, min(y1, y3 - 0.02)], [x1, y3], [x0, y2]],
            "one_way": role is Role.ONE_WAY,
        }
        for role in STOOD_ON
        for x0, x1, y0, y1, y2, y3 in found.pieces[role].tolist()
    ]
    if len(found.rooms):  # the sides of a map are walls, which stop the middle of the body
        left, right = found.rooms[:, 0].min() - found.radius, found.rooms[:, 1].max() + found.radius
        low, high = level["bottom"], found.bounds[1][-1] + 100
        polygons += [
            {"corners": [[x, low], [x + 1, low], [x + 1, high], [x, high]], "one_way": False} for x in (left - 1, right)
        ]
    return level | {"polygons": polygons}


def replay(trials, folder, **more):
    """A Verdict for each trial. All must be in one level, and all are played in one run of Godot."""
    presets = list({id(trial.preset): trial.preset for trial in trials}.values())
    planned = []
    for _, preset, found, rows in trials:
        moves, uses = [_plan(found, row) for row in rows], np.bitwise_or.reduce(found.graph.moves.uses[list(rows)])
        held = {"sprints": bool(uses & Use.SPRINT), "crouches": bool(uses & Use.CROUCH)}
        size = moves[0].get("platform_size")
        planned.append({"preset": presets.index(preset), "moves": moves, "platform_size": size} | held)
    numbers = [json.loads(json.dumps(dict(preset), default=_fields)) for preset in presets]
    job = _level(trials[0].survey) | {"presets": numbers, "trials": planned} | more
    shutil.copytree(Path(__file__).with_name("replay"), folder, dirs_exist_ok=True)
    (folder / "job.json").write_text(json.dumps(job))
    export("godot", presets[0], folder / "kit")
    for index, preset in enumerate(presets):
        export("config", preset, folder / f"{index}.json")
    physics = f'common/physics_ticks_per_second={TICKS_A_SECOND}\n3d/physics_engine="Jolt Physics"'
    (folder / "project.godot").write_text(f"config_version=5\n[physics]\n{physics}\n")
    ran = run([godot4(), "--headless", "--path", ".", "--fixed-fps", TICKS_A_SECOND, "-s", "replay.gd"], folder)
    assert "REPLAYED " in ran.stdout and "SCRIPT ERROR" not in ran.stderr, ran.stdout[-2000:] + ran.stderr[:4000]
    reports = json.loads(ran.stdout.partition("REPLAYED ")[2].splitlines()[0])
    return [_judged(trial, report) for trial, report in zip(trials, reports, strict=True)]


def _fields(model):
    return dict(model)


def _judged(trial, report):
    has_landed = len(report["landings"]) == len(trial.rows) and all(
        _is_as_predicted(trial.survey, *each)
        for each in zip(trial.rows, report["landings"], report["springs"], strict=True)
    )
    found, rows = trial.survey, list(trial.rows)
    moves, judge = found.graph.moves, PresetJudge(trial.preset)
    allowed = np.array([tolerance(found, row) for row in rows])
    heights = np.maximum(moves.fall_height[rows] + np.array([[-1], [1]]) * allowed, 0)
    costs = landing_costs(found, judge, heights, moves.surface[rows], moves.water_depth[rows], moves.part[rows])
    least, most = costs.damage.sum(axis=1) / judge.full_health
    return Verdict(trial, has_landed, has_landed and least - 1e-9 <= report["damage"] <= most + 1e-9, report)


def _is_as_predicted(found, row, feet, spring):
    """A spring is landed on wherever it is touched."""
    moves, nodes = found.graph.moves, found.graph.nodes
    if spring >= 0:
        return np.allclose(in_space(nodes.box[moves.target[row]])[:, ::2], found.springs[spring].box[:, ::2])
    east, up, south = np.subtract(feet, y_up(moves.end[row]))
    is_a_spring = nodes.kind[moves.target[row]] == NodeKind.SPRING
    return not is_a_spring and abs(up) <= SAME_HEIGHT and np.hypot(east, south) <= SAME_PLACE


def tolerance(found, row):
    """Metres of fall. A button that is pressed in mid-air may be one physics step early, at the fastest of the fall."""
    legs, moves = legs_of(found, row), found.graph.moves
    ends = [leg["start"][1] for leg in legs[1:]] + [moves.end[row][-1]] * bool(moves.eased_by[row])
    longest = max([0, *(leg["peak"] - end for leg, end in zip(legs, ends, strict=False))])
    return MARGIN + found.flight.fall_speed(longest) / TICKS_A_SECOND
