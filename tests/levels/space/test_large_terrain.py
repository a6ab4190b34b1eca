"""On a large terrain most columns are wide, and that must change no answer."""

import numpy as np
import pytest

from falldamage.levels.graph import NodeKind
from falldamage.levels.ways.assessment import assess
from falldamage.model.components import AirMove, Health
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from levels.blockouts import box, hills, hut, obj_text, opened, rolling, sheet, surveyed, turned
from support import ROOT, command

PRESET = Preset(health=Health(), air_move=AirMove())


def saved(*points):
    """(east, north, up) in an OBJ file's own coordinates."""
    return [(east, up, -north) for east, north, up in points]


def on_hills(east, north):
    return east, north, float(rolling(east, north)) + 0.5


def reaches_goal(found):
    assert found.doubts == () and len(found.starts) == 1
    return bool(found.graph.in_play[found.graph.goals].any())


def cheapest(found):
    return assess(found, PRESET, LevelSettings(path="level")).cheapest


@pytest.fixture
def survey_of(tmp_path, monkeypatch):
    """Small levels get wide columns too, which keeps these tests quick and lets them compare with the full grid."""

    def survey_of(objects, start, goal, wide=True, **settings):
        monkeypatch.setattr("falldamage.levels.terrain.mesh.spacing._WORTH_WIDENING", 0 if wide else np.inf)
        level = opened(tmp_path, "level.obj", obj_text(**objects))
        found = surveyed(level, starts=saved(start), goals=saved(goal), **settings)
        assert (found.grid.kept_count < 0.6 * found.grid.width * found.grid.rows) == wide
        return found

    return survey_of


@pytest.mark.parametrize("size", ["200m", "1km", "2km"])
def test_the_way_leads_through_the_door_whatever_the_size_of_the_terrain(capsys, size):
    ran = command(capsys, "check", ROOT / f"tests/cases/checks/big-terrain/{size}.json", "--levels", "--strict")
    assert ran.code == 0 and "no problems" in ran.out


def test_a_door_stays_open_among_many_huts_on_a_kilometre_of_turned_hills(tmp_path):
    places = np.linspace(-450, 450, 40).tolist()
    huts = [face for at in places for face in turned(hut(1), at, (at, at, 0))]
    objects = {"Terrain": hills(500, 25, rolling), "Huts": huts}
    level = opened(tmp_path, "level.obj", obj_text(**{name: turned(faces, 90) for name, faces in objects.items()}))
    found = surveyed(level, starts=saved((400, 400, 5)), goals=saved((-450, 450, 5)))
    assert reaches_goal(found) and found.cell == 0.25
    assert found.grid.kept_count < 0.1 * found.grid.width * found.grid.rows
    assert cheapest(found).length == pytest.approx(np.hypot(850, 50), rel=0.05)


@pytest.mark.parametrize(("most_columns", "is_exact"), [(np.inf, True), (59_000, False)])
def test_a_level_full_of_walls_keeps_every_column_if_they_fit(tmp_path, monkeypatch, most_columns, is_exact):
    """The ground alone has 244 by 244 columns, which is just over 59,000. Walls cover two thirds of it, so wide columns
    save less than half.
    """
    monkeypatch.setattr("falldamage.levels.terrain.mesh.spacing._WORTH_WIDENING", 0)
    monkeypatch.setattr("falldamage.levels.terrain.mesh.spacing._MANY_COLUMNS", most_columns)
    walls = [face for north in range(0, 41, 2) for face in box(0, 61, north, north + 0.3, 0, 1)]
    found = surveyed(opened(tmp_path, "level.obj", obj_text(Ground=sheet(0, 61, 0, 61, 0), Walls=walls)))
    assert found.cell == 0.25
    assert (found.grid.kept_count == found.grid.width * found.grid.rows) == is_exact


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("door", "wall", "is_open"), [(1, 0.3, True), (0.5, 0.3, False), (0, 0.01, False)])
def test_doors_are_open_and_thin_walls_are_shut_however_they_are_turned(survey_of, seed, door, wall, is_open):
    angle, east, north = np.random.default_rng(seed).uniform((0, -25, -25), (360, 25, 25))
    objects = {"Terrain": hills(50, 5, rolling), "Hut": turned(hut(door, wall), angle, (east, north, 0))}
    assert reaches_goal(survey_of(objects, on_hills(-40, -40), on_hills(east, north))) == is_open


@pytest.mark.parametrize("angle", [0, 17, 45, 110])
@pytest.mark.parametrize(("gap", "is_crossed"), [(0, True), (4, True), (7, False)])
def test_a_narrow_bridge_carries_and_a_gap_in_it_keeps_its_width(survey_of, angle, gap, is_crossed):
    """A jump at 5 m/s stays up for 0.99 s, which with the body's own width clears 5.5 m."""
    banks = sheet(-60, -10, -30, 30, 0) + sheet(10, 60, -30, 30, 0)
    planks = box(-10, -gap / 2, 3, 3.1, -0.2, 0) + box(gap / 2, 10, 3, 3.1, -0.2, 0)
    ((start, goal),) = turned([[(-50, 0, 0), (50, 0, 0)]], angle)
    found = survey_of({"Ground": turned(banks + planks, angle)}, start, goal, motor={"run_speed": 5})
    assert reaches_goal(found) == is_crossed


@pytest.mark.parametrize("move", ["step", "jump"])
def test_falls_on_to_hills_are_those_of_the_full_grid(survey_of, move):
    objects = {"Terrain": hills(60, 4, rolling), "Tower": turned(box(-3, 3, -3, 3, -10, 14), 25)}
    wide, full = (survey_of(objects, (0, 0, 14), on_hills(45, -38), each, move=move) for each in (True, False))
    for found in (wide, full):
        falls = found.ledges.take(~np.isnan(found.ledges.fall_height))
        # The terrain's faces cut across its curves, and a body on a slope rests on its rim.
        assert falls.landing[:, 2] == pytest.approx(rolling(*falls.landing[:, :2].T), abs=0.25)
    assert np.nanmax(wide.ledges.fall_height) == pytest.approx(np.nanmax(full.ledges.fall_height), abs=0.1)
    assert wide.ledges.length.sum() == pytest.approx(full.ledges.length.sum(), rel=0.02)
    one, other = cheapest(wide), cheapest(full)
    assert one.hurting[0].fall_height == pytest.approx(other.hurting[0].fall_height, abs=0.2)
    assert one.length == pytest.approx(other.length, rel=0.05)
    walk = one.moves[-1].points
    assert walk[:, 2] == pytest.approx(rolling(*walk[:, :2].T), abs=0.6)


def test_the_plan_and_the_floors_follow_the_hills(survey_of):
    objects = {"Terrain": hills(60, 4, rolling)}
    wide, full = (survey_of(objects, on_hills(0, 0), on_hills(45, -38), each) for each in (True, False))
    np.testing.assert_allclose(wide.plan().height, full.plan().height, atol=0.8)
    for east, north in np.random.default_rng(1).uniform(-59, 59, (50, 2)):
        assert wide.floor_at(east, north) == pytest.approx(full.floor_at(east, north), abs=0.8)
    assert wide.graph.nodes.area.sum() == pytest.approx(full.graph.nodes.area.sum())


def valley(east, north):
    """It runs from south to north, and is 6 m deep."""
    return min(abs(east) / 5, 6)


@pytest.mark.parametrize(("name", "is_crossed"), [("Water", True), ("Lava", False)])
def test_a_plane_that_only_cuts_through_the_hills_fills_their_valley(survey_of, name, is_crossed):
    objects = {"Terrain": hills(60, 10, valley), name: sheet(-60, 60, -60, 60, 3)}
    wide, full = (survey_of(objects, (-50, 0, 6), (50, 9, 6), each) for each in (True, False))
    assert reaches_goal(wide) == reaches_goal(full) == is_crossed
    pools = [each.graph.nodes.area[each.graph.nodes.kind == NodeKind.WATER].sum() for each in (wide, full)]
    assert pools[0] == pytest.approx(pools[1], rel=0.1)


@pytest.mark.parametrize(("room", "passes"), [(2, True), (1.6, False)])
def test_a_ceiling_that_comes_down_gently_stops_the_body_where_it_is_too_low(survey_of, room, passes):
    ceiling = hills(80, 10, lambda east, north: room + valley(east, north))
    objects = {"Ground": sheet(-60, 60, -60, 60, 0), "Cave": turned(ceiling, 10)}
    assert reaches_goal(survey_of(objects, (-50, 0, 0), (50, 9, 0))) == passes


def test_hills_in_a_vast_plain_have_wide_columns_among_the_thinned_ones(survey_of):
    objects = {"Plain": sheet(-5000, 5000, -5000, 5000, -5), "Hills": hills(50, 5, rolling), "Hut": turned(hut(1), 40)}
    objects["Tower"] = box(3000, 3004, 3000, 3004, -5, 3)
    found = survey_of(objects, on_hills(-40, -40), on_hills(0, 0))
    assert reaches_goal(found) and found.grid.width < 2000
    at_tower = found.ledges.start[:, 0] > 2999
    assert found.ledges.fall_height[at_tower & (found.ledges.start[:, 2] > 0)].tolist() == [8] * 4
