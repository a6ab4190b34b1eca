"""In 3D nothing is square to the grid, and cliffs lean. Each level here is turned by some degrees."""

import math

import pytest

from levels.blockouts import box, obj_text, opened, turned
from levels.ways.building import play
from support import preset

pytestmark = pytest.mark.usefixtures("without_cures")


@pytest.fixture(params=[17, 45])
def finished(request, tmp_path):
    """Whether the goal is reached unhurt. Play begins at the origin, and points are east and height."""
    angle = math.radians(request.param)

    def with_(moves, goal, settings=None, **objects):
        level = opened(
            tmp_path, "level.obj", obj_text(**{name: turned(faces, request.param) for name, faces in objects.items()})
        )
        goals = [(goal[0] * math.cos(angle), goal[1], -goal[0] * math.sin(angle))]
        way = play(level, preset(extra=moves), starts=[(0, 0, 0)], goals=goals, **settings or {}).result.cheapest
        return way is not None and way.damage == 0

    return with_


GROUND = box(-3, 12, -3, 3, -1, 0)


def cliff(degrees, height):
    """It rises from 4 m east, and has a level top."""
    edge = 4 + height / math.tan(math.radians(degrees))
    south, north = (
        [(4, side, 0), (edge + 4, side, 0), (edge + 4, side, height), (edge, side, height)] for side in (-3, 3)
    )
    return [south, north[::-1], *([south[at], north[at], north[at - 3], south[at - 3]] for at in range(4))], edge + 2


@pytest.mark.parametrize(
    ("moves", "highest"),
    [({"mantle": {}}, 3.2), ({"wall_climb": {"height": 6}}, 7.2), ({"wall_jump": {"sameWall": True, "count": 2}}, 3.6)],
)
def test_a_wall(finished, moves, highest):
    assert finished(moves, (7, highest - 0.05), Ground=GROUND, Wall=box(5, 9, -3, 3, 0, highest - 0.05))
    assert not finished(moves, (7, highest + 0.1), Ground=GROUND, Wall=box(5, 9, -3, 3, 0, highest + 0.1))


def test_a_single_wall_is_not_jumped_up_from_its_own_steps_on_the_grid(finished):
    assert not finished({"wall_jump": {}}, (7, 2.3), Ground=GROUND, Wall=box(5, 9, -3, 3, 0, 2.3))


def test_a_shaft(finished):
    walls = {"West": box(2, 3, -3, 3, 2.2, 12), "East": box(6, 9, -3, 3, 0, 10)}
    assert finished({"wall_jump": {}}, (7.5, 10), Ground=GROUND, **walls)


@pytest.mark.parametrize("degrees", [55, 80])
def test_a_cliff_that_leans_is_climbed(finished, degrees):
    faces, top = cliff(degrees, 12)
    assert finished({"wall_climb": {}}, (top, 12), Ground=GROUND, Cliff=faces)
    assert not finished({"wall_climb": {"height": 8}}, (top, 12), Ground=GROUND, Cliff=faces)


def test_a_tower_is_climbed_past_its_windows(finished):
    storeys = {f"Storey{at}": box(5, 9, -3, 3, 6 * at, 6 * at + 4) for at in range(3)}
    assert finished({"wall_climb": {}}, (7, 16), Ground=GROUND, Core=box(6.5, 7.5, -1, 1, 0, 15), **storeys)


def test_fans_and_a_glide_lead_from_island_to_island(finished):
    fans = {"Updraft1": box(14, 16, 5, 7, -4, -3), "Updraft2": box(36, 38, -7, -5, -4, -3)}
    islands = {"Home": box(-3, 3, -3, 3, -1, 0), "Far": box(58, 61, -1.5, 1.5, -1, 0)}
    assert finished({"glide": {}}, (59.5, 0), {"bounce_height": 10}, **fans, **islands)
    assert not finished({"glide": {}}, (59.5, 0), {"bounce_height": 6}, **fans, **islands)


def test_a_tunnel(finished):
    tunnel = {"Left": box(4, 9, 0.6, 30, -9, 9), "Right": box(4, 9, -30, -0.6, -9, 9), "Roof": box(4, 9, -1, 1, 1, 9)}
    assert finished({"crouch": {}}, (11, 0), Ground=GROUND, **tunnel)
    assert not finished({"dash": {}}, (11, 0), Ground=GROUND, **tunnel)
