import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from falldamage import InputError, new_preset
from falldamage.files.library import data_path
from falldamage.levels.pricing import LedgeOutcome, price
from falldamage.levels.progress import Cancelled
from falldamage.levels.readers.formats import read_level
from falldamage.levels.results import NothingSolidError
from falldamage.levels.survey import SurveyInputs
from falldamage.model.levels import LevelSettings
from falldamage.simulation.judge import PresetJudge
from levels.maps import box, drops, object_layer, surveyed, through, tiled

FLOOR = box(0, 20, 40, 1)
TOWER = box(0, 10, 5, 10)
SAMPLE = data_path("resources/levels/watchtower.tmx")


def shapes(*objects):
    return tiled(object_layer(*objects))


def test_a_tower_has_a_ledge_on_each_side_and_the_sides_of_the_map_are_walls(look):
    found = look("...... ..##.. ..##.. ..###. ######")
    assert drops(found) == [(2, 1, 3), (4, 1, 2), (5, 3, 1)]
    assert found.ledges.outward[:, 0].tolist() == [-1, 1, 1]
    assert found.arc(0)[[0, -1]] == pytest.approx(np.array([[2, -1], [1.7, -4]]))


def test_a_hole_in_the_floor_is_bottomless(look):
    assert drops(look("..... ##.##")) == [(2, 1, None), (3, 1, None)]


@pytest.mark.parametrize(("gap", "count"), [(0.2, 0), (0.59, 0), (0.62, 2)])
def test_only_a_crack_wider_than_the_body_is_fallen_into(look, gap, count):
    assert len(look(shapes(FLOOR, TOWER, box(5 + gap, 10, 35 - gap, 10))).ledges) == count


def test_nothing_falls_through_a_wall_of_no_thickness(look):
    wall = through((5, 10), (5, 0), kind="polyline")
    assert drops(look(shapes(FLOOR, TOWER, wall))) == [(5, 0, 10), (5, 0, 20)]


@pytest.mark.parametrize(("tiles_tall", "expected"), [(1.8, []), (1, [(2, 2, 3.6)])])
def test_a_corridor_must_be_as_high_as_the_body(look, tiles_tall, expected):
    found = look("#### .... ##.. ##.. ####", units_per_metre=16 * tiles_tall / 1.8)
    assert drops(found) == [(x * 1.8, y * 1.8, fall) for x, y, fall in expected]


@pytest.mark.parametrize("move", ["step", "run", "jump"])
def test_stairs_and_slopes_are_walked(look, move):
    stairs = [box(0, 10 + step * 0.4, 5 + step * 0.25, 0.4) for step in range(25)]
    walker = {"run_speed": 2}  # a runner would fly down them
    assert drops(look(shapes(FLOOR, *stairs), move=move, motor=walker)) == []
    assert drops(look(r"../#\.. ./###\. /#####\ #######", move=move, motor={"step_height": 0})) == []


def test_a_one_way_line_over_hills_has_ledges_only_at_its_ends(look):
    line = through((5, 15), (8, 15), (10, 13), (12, 15), (14, 13), kind="polyline", type="platform")
    assert drops(look(shapes(FLOOR, line))) == [(5, 15, 5), (14, 13, 7)]


def test_a_polygon_is_solid_inside_and_open_in_its_hollows(look):
    cup = through((5, 5), (7, 5), (7, 12), (12, 12), (12, 5), (14, 5), (14, 15), (5, 15))
    assert drops(look(shapes(FLOOR, cup, box(8, 14, 1, 0.2)))) == [(5, 5, 15), (7, 5, 7), (12, 5, 7), (14, 5, 15)]


def test_a_one_way_platform_is_landed_on_and_is_no_ceiling_or_wall(look):
    assert drops(look("##... ..=.. ##... ##... #####")) == [(2, 0, 1), (3, 1, 3)]
    assert drops(look("..... ..=.. ##... ##... #####")) == [(2, 1, 1), (2, 2, 2), (3, 1, 3)]


def test_water_is_measured_to_its_surface_and_has_no_ledges_under_it(look):
    found = look("#.... #.... #~~~~ #~~~~ #~#~~ #####")
    assert drops(found) == [(1, 0, 2, "water")]
    assert found.ledges.water_depth.tolist() == [3]


def test_kill_volumes_and_soft_ground_are_told_apart(look):
    assert drops(look(".#. .#. ^#. ##h")) == [(1, 0, 2, "kill"), (2, 0, 3, "no-fall-damage")]
    assert drops(look("... #^# ###")) == [(1, 1, 0, "kill"), (2, 1, 0, "kill")]
    assert drops(look("......... ....#^### #########", move="jump"))[1] == (5, 1, 1.2)


@pytest.mark.parametrize(("move", "rise"), [("run", 0), ("jump", 1.2)])
def test_a_leap_follows_the_parabola(look, move, rise):
    found = look(shapes(FLOOR, TOWER), move=move)
    seconds = math.sqrt(2 * rise / 9.81) + math.sqrt(2 * (10 + rise) / 9.81)
    assert drops(found) == [(5, 10, 10 + rise)]
    assert found.ledges.landing[0] == pytest.approx([5.3 + 6 * seconds, -20], abs=0.001)
    assert found.arc(0)[:, 1].max() == pytest.approx(-10 + rise)


def test_a_run_clears_the_pool_that_a_step_falls_into(look):
    level = shapes(FLOOR, TOWER, box(5, 19, 3, 1, type="Water"))
    assert drops(look(level)) == [(5, 10, 9, "water")]
    assert drops(look(level, move="run")) == [(5, 10, 10)]
    assert drops(look(level, move="run", motor={"run_speed": 0})) == [(5, 10, 9, "water")]


def test_a_ceiling_cuts_a_jump_short_and_a_wall_ends_the_run(look):
    found = look(shapes(FLOOR, TOWER, box(0, 0, 40, 7.7), box(8, 0, 32, 20)), move="jump")
    assert found.ledges.fall_height == pytest.approx([10.5], abs=0.002)
    assert found.ledges.landing[0] == pytest.approx([7.7, -20])


def test_a_steep_face_lands_or_is_slid_down(look):
    level = shapes(FLOOR, TOWER, through((5, 14), (8, 20), (5, 20)))
    assert drops(look(level, steep_lands=True)) == [(5, 10, 4)]
    assert drops(look(level, steep_lands=False)) == [(5, 10, 10)]


def test_a_cliff_that_leans_a_little_is_still_a_cliff(look):
    assert drops(look(shapes(FLOOR, through((0, 10), (5, 10), (6, 20), (0, 20))))) == [(5, 10, 10)]


def reached(found):
    return sorted(x for x, _ in found.ledges.start[found.ledges.reachable].tolist())


@pytest.mark.parametrize(
    ("air", "expected"), [({}, [2, 3]), ({"air_jumps": 3}, [2, 3, 9, 10]), ({"jump_height": 0}, [])]
)
def test_what_is_reached_depends_on_the_jump(look, air, expected):
    level = ".........#.. .........#.. .........#.. P.#......#.. ############"
    assert reached(look(level, air=air)) == expected


def test_a_gap_is_jumped_only_if_the_run_carries_that_far(look):
    level = "P........... ##....###.##"
    assert reached(look(level)) == [2, 6, 9, 10]
    assert reached(look(level, motor={"run_speed": 2})) == [2]


@pytest.mark.parametrize("way_up", ["H", "~"])
def test_ladders_and_water_lead_upward(look, way_up):
    assert 4 in reached(look("..... ..X#. ..X#. ..X#. P.X#. #####".replace("X", way_up)))


def test_start_points_can_be_given_and_without_any_all_is_reached(look):
    level = "..... ..#.. ..#.. P.#.. #####"
    assert reached(look(level)) == []
    assert reached(look(level, starts=[(40, 16)])) == reached(look(level.replace("P", "."))) == [2, 3]


def test_roles_can_be_corrected(look):
    level = "#.. #.. #~~ ###"
    assert drops(look(level, roles={"Ground: Water": "ignore"})) == [(1, 0, 3)]
    with pytest.raises(NothingSolidError, match="solid"):
        look(level, roles={"Ground": "ignore"})


def test_an_absurd_scale_gets_a_hint(look):
    with pytest.raises(InputError, match="Check the scale"):
        look(shapes(FLOOR, TOWER), units_per_metre=0.001)


def test_progress_can_cancel():
    def cancel(share):
        raise Cancelled

    character = new_preset()
    with pytest.raises(Cancelled):
        read_level(SAMPLE, cancel)
    with pytest.raises(Cancelled):
        SurveyInputs(LevelSettings(path=""), character.character_motor, None).survey(read_level(SAMPLE), cancel)


def test_every_outcome_is_reached_in_the_sample():
    found = surveyed(SAMPLE)
    assert set(price(found, PresetJudge(new_preset())).outcome[found.ledges.reachable]) == set(LedgeOutcome)


def counted_by_tiles(rows):
    """The step-offs of a body two tiles tall and less than one wide, by counting tiles."""

    def solid(x, y):
        return not 0 <= x < len(rows[0]) or (0 <= y < len(rows) and rows[y][x] == "#")

    for y, row in enumerate(rows):
        for x, side in ((x, side) for x in range(len(row)) for side in (-1, 1)):
            beside = x + side
            stands = solid(x, y) and not (solid(x, y - 1) or solid(x, y - 2))
            if stands and not any(solid(beside, y - up) for up in range(3)):
                floor = next((below for below in range(y, len(rows)) if solid(beside, below)), None)
                yield x + (side > 0), y, floor and floor - y


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("#..", min_size=7, max_size=7), min_size=3, max_size=9).filter(lambda rows: "#" in rows[-1]))
def test_any_tile_map_agrees_with_counting_tiles(look, rows):
    assert drops(look(" ".join(rows))) == sorted(counted_by_tiles(rows), key=lambda row: row[:2])
