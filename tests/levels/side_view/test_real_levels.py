"""Other people's levels, read where they lie beside the project."""

import numpy as np
import pytest

from falldamage.levels.results import LandsOn
from levels.maps import drops, roles, surveyed
from support import shared

FOREST, GRIDVANIA = "tiled/hawkthorne/forest.tmx", "ldtk/gridvania/WorldMap_GridVania_layout.ldtk"
MARKED = {
    GRIDVANIA: {"Collisions: walls": "solid", "Collisions: water": "water", "Entities: Ladder": "ladder"},
    "ldtk/separate-files/SeparateLevelFiles.ldtk": {"IntGrid: walls": "solid"},
    "ldtk/typical-platformer/Typical_2D_platformer_example.ldtk": {
        "Collisions: dirt": "solid",
        "Collisions: stone": "solid",
        "Collisions: ladder": "ladder",
    },
    "tiled/arcade/tiled_maps/map2_level_1.json": {"Platforms": "solid", "Don't Touch": "kill"},
    "tiled/arcade/tiled_maps/map_with_ladders.json": {
        "Platforms": "solid",
        "Moving Platforms": "moving",
        "Ladders": "ladder",
        "Player Death Zones": "kill",
    },
    "tiled/bevy-platformer/demo.tmx": {"Terrain": "solid", "Objects: KillZone": "kill"},
    "tiled/melonjs-platformer/map1.tmx": {
        "Collision": "solid",
        "Collision: slope": "solid",
        "Collision: platform": "one-way",
    },
    "tiled/melonjs-platformer/map2.json": {"collision": "solid", "collision: platform": "one-way"},
}
"""How each project marks its ground, by its own account."""


@pytest.mark.parametrize("name", MARKED)
def test_roles_are_guessed_as_the_project_means_them(name):
    assert {key: role for key, role in roles(shared(f"levels/{name}")).items() if role != "ignore"} == MARKED[name]


def test_in_the_forest_only_collision_is_solid_and_waterfalls_are_art():
    guessed = roles(shared(f"levels/{FOREST}"))
    assert {key.partition(":")[0] for key, role in guessed.items() if role == "solid"} == {"collision"}
    expected = {"nodes: liquid (water)": "water", "nodes: liquid (waterfall)": "ignore", "nodes: killing_floor": "kill"}
    assert expected.items() <= guessed.items()


@pytest.mark.parametrize("move", ["step", "run", "jump"])
@pytest.mark.parametrize("name", [*MARKED, FOREST])
def test_every_arc_runs_from_its_ledge_to_its_landing(name, move):
    found = surveyed(shared(f"levels/{name}"), move=move)
    assert len(found.ledges) > 5
    for index, height in enumerate(found.ledges.fall_height):
        arc = found.arc(index)
        assert arc[[0, -1]] == pytest.approx(
            np.array([found.ledges.start[index], found.ledges.landing[index]]), abs=1e-4
        )
        assert np.isnan(height) or height == pytest.approx(arc[:, 1].max() - arc[-1, 1], abs=1e-4)


@pytest.mark.parametrize("move", ["step", "jump"])
def test_the_six_encodings_of_the_forest_agree(move):
    first, *others = (
        drops(surveyed(path, move=move)) for path in (shared(f"levels/{FOREST}")).parent.glob("forest*.tm?")
    )
    assert others == [first] * 5


def test_stitched_rooms_leave_no_fall_bottomless():
    ledges = surveyed(shared(f"levels/{GRIDVANIA}")).ledges
    assert np.isfinite(ledges.fall_height).all()
    assert (ledges.water_depth[ledges.surface == LandsOn.WATER] >= 1).sum() > 5
