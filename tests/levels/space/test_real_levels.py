"""Other people's levels, and our own sample."""

import numpy as np
import pytest

from falldamage.files.library import data_path
from falldamage.levels.pricing import LedgeOutcome, price, totals
from falldamage.levels.readers.formats import read_level
from falldamage.levels.results import LandsOn
from falldamage.simulation.judge import PresetJudge
from levels.blockouts import roles, surveyed
from support import preset, shared

MESHES = [
    "dive-arena/models/level.glb",
    "dive-arena/navmeshes/navmesh.glb",
    "ecctrl-testmap/testMap.glb",
    "gdquest-tps/terrain.glb",
    "recast/dungeon.obj",
    "recast/nav_test.obj",
    "three-pathfinding/level.glb",
    "three-pathfinding/level.obj",
]


def lengths(found, rows=None):
    by_verdict = totals(found.ledges, price(found, PresetJudge(preset())), rows)
    return [by_verdict[verdict].length for verdict in LedgeOutcome]


def area(triangles):
    return np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).transpose(1, 0, 2)), axis=1).sum() / 2


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_is_what_trimesh_reads_and_has_ledges(name):
    level = read_level(shared(f"levels/mesh/{name}"))
    reference = pytest.importorskip("trimesh").load(level.path, force="scene", skip_materials=True, process=False)
    assert area(level.triangles) == pytest.approx(area(reference.triangles), rel=0.01)  # it fans concave faces
    assert level.triangles.min(axis=(0, 1)) == pytest.approx(reference.bounds[0], abs=0.001)
    assert level.triangles.max(axis=(0, 1)) == pytest.approx(reference.bounds[1], abs=0.001)
    ledges = surveyed(level).ledges
    assert len(ledges) and not (ledges.fall_height <= 0.45).any()


def test_the_same_level_as_glb_and_obj_has_the_same_ledges():
    glb, obj = (surveyed(read_level(shared(f"levels/mesh/three-pathfinding/level.{kind}"))) for kind in ("glb", "obj"))
    assert lengths(glb) == pytest.approx(lengths(obj), rel=0.01)


def test_a_walled_arena_has_no_reachable_ledge():
    walkable = read_level(shared("levels/mesh/dive-arena/navmeshes/navmesh.glb")).triangles.mean(axis=1)
    found = surveyed(read_level(shared("levels/mesh/dive-arena/models/level.glb")), starts=walkable[::20].tolist())
    assert not found.ledges.reachable.any()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("lq_e1m1", {"*water0": "water", "*slime2": "kill", "*lasergrid": "ignore", "clip": "solid"}),
        ("lqdm13", {"trigger_hurt": "kill", "*tele3": "ignore", "sky_void": "solid"}),
        ("old-start", {"*water1": "water", "*lava1": "kill", "func_illusionary": "ignore"}),
    ],
)
def test_a_sealed_quake_map_is_bottomless_only_outside(name, expected):
    level = read_level(shared(f"levels/quake/{name}/{name}.map"))
    assert expected.items() <= roles(level).items() and not level.notes
    for move in ("step", "jump"):
        found = surveyed(level, move=move)
        reached = lengths(found, found.ledges.reachable)
        assert (
            reached[LedgeOutcome.SAFE] > 0
            and reached[LedgeOutcome.BOTTOMLESS] == 0 < lengths(found)[LedgeOutcome.BOTTOMLESS]
        )


def test_the_sample_has_every_outcome_and_surface_within_reach_even_on_the_coarse_grid():
    level = read_level(data_path("resources/levels/quarry.map"))
    found = surveyed(level)
    assert min(lengths(found, found.ledges.reachable)) > 50
    assert set(found.ledges.surface[found.ledges.reachable]) == set(LandsOn)
    assert not level.notes and not found.notes
    assert lengths(surveyed(level, cell=0.5)) == pytest.approx(lengths(found), rel=0.1)
