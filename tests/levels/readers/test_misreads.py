"""Small files that are easy to misread, each with the falls that its game would have."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from falldamage.levels import trapezoids
from falldamage.levels.readers.formats import read_level
from falldamage.levels.results import LandsOn
from levels.blockouts import drops, surveyed

FILES = Path(__file__).with_name("files")


def falls(name):
    """How many ledges there are of each height and landing."""
    ledges = drops(surveyed(read_level(FILES / name)))
    return Counter(zip(np.round(ledges.fall_height, 2).tolist(), map(LandsOn, ledges.surface), strict=True))


@pytest.mark.parametrize(
    ("name", "height", "lands_on", "count"),
    [
        ("class-deathblock.map", 5, LandsOn.KILL, 4),
        ("q3-weapclip.map", 12, LandsOn.GROUND, 4),
        ("q3-hellfog.map", 12, LandsOn.GROUND, 4),
        ("q3-nodraw.map", 12, LandsOn.GROUND, 4),
        ("doom3-origin.map", 12, LandsOn.GROUND, 4),
        ("gltf-godot-water-area.gltf", 10, LandsOn.WATER, 4),
        ("gltf-godot-noimp.gltf", 12, LandsOn.GROUND, 4),
        ("obj-comment-backslash.obj", 12, LandsOn.GROUND, 4),
        ("background-collides.tmx", 7, LandsOn.GROUND, 1),
        ("tiled-collision-template.tmx", 11.5, LandsOn.GROUND, 2),
    ],
)
def test_each_file_has_the_fall_that_its_game_would(name, height, lands_on, count):
    assert falls(name) == {(height, lands_on): count}


def test_a_camera_zone_is_no_floor():
    from_the_walls = {(16, LandsOn.GROUND): 4}
    assert falls("class-volume.map") == {(8, LandsOn.GROUND): 4} | from_the_walls


def test_a_spawn_class_in_camel_case_is_a_start():
    assert read_level(FILES / "class-playerspawn.map").starts == ((0, 0, 280),)


def test_quakes_hurt_trigger_does_5_damage_unless_it_says():
    assert falls("q1-hurt-default.map") == falls("q1-hurt-5.map") == {(2, LandsOn.GROUND): 4}


def test_pipes_and_bricks_are_stood_on():
    found = falls("pipes-bricks.tmx")
    assert found[4, LandsOn.GROUND] == found[8, LandsOn.GROUND] == 2


def test_an_ldtk_tile_keeps_its_own_size_and_hangs_from_the_layers_pivot():
    pieces = read_level(FILES / "ldtk-big-tiles.ldtk").pieces[0]
    assert trapezoids.extent(pieces[pieces[:, 2] < 100]).tolist() == [[64, 32], [96, 64]]
