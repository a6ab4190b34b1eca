"""3D ledges, on small levels whose drops are known."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage.errors import InputError, MissingModuleError
from falldamage.levels.pricing import LedgeOutcome, price, totals
from falldamage.levels.progress import Cancelled
from falldamage.levels.results import ROLES, LandsOn, NothingSolidError
from falldamage.levels.survey import SurveyInputs
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import LevelSettings, Role
from falldamage.simulation.judge import PresetJudge
from levels.blockouts import FLOOR, box, drops, heights, obj_text, opened, prism, sheet, surveyed, turned
from support import preset

TOWER = box(-5, 5, -5, 5, 0, 6)


@pytest.fixture
def level(tmp_path):
    return lambda **objects: opened(tmp_path, "level.obj", obj_text(**objects))


def eastward(found, x=5):
    """The one ledge on the line x that faces east."""
    ledges = found.ledges
    (row,) = np.flatnonzero((ledges.outward[:, 0] > 0.9) & (abs(ledges.start[:, 0] - x) < 0.01))
    return ledges.take(row)


def test_a_tower_has_four_runs_on_its_own_edges(level):
    found = surveyed(level(Floor=FLOOR, Tower=TOWER))
    assert drops(found).length == pytest.approx([10] * 4)
    assert heights(found) == [6]
    east = eastward(found)
    assert (east.start, east.end) == (pytest.approx([5, -5, 6]), pytest.approx([5, 5, 6]))
    assert east.landing[2] == 0 and 5.3 < east.landing[0] <= 5.55
    assert totals(found.ledges, price(found, PresetJudge(preset())))[LedgeOutcome.BOTTOMLESS] == (4, pytest.approx(160))


@settings(max_examples=25)
@given(st.floats(0, 90), st.floats(-1, 1), st.floats(0.5, 30), st.floats(-500, 500), st.sampled_from([0.25, 0.5]))
def test_height_and_length_do_not_depend_on_the_grid(tmp_path_factory, degrees, shift, height, lift, cell):
    faces = turned(FLOOR + box(-5, 5, -3, 3, 0, height), degrees, (shift, 3 * shift, lift))
    ledges = drops(surveyed(opened(tmp_path_factory.mktemp("any"), "a.obj", obj_text(All=faces)), cell=cell))
    assert ledges.fall_height == pytest.approx([height] * 4, abs=0.0001)
    assert ledges.length.sum() == pytest.approx(32, abs=4 * cell)


def test_a_round_tower_is_as_long_as_its_rim(level):
    rim = [(8 * math.cos(turn), 8 * math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 300, endpoint=False)]
    ledges = drops(surveyed(level(Floor=FLOOR, Tower=prism(rim, 0, 5))))
    assert ledges.length.sum() == pytest.approx(16 * math.pi, rel=0.03)
    assert len(ledges) < 50
    assert np.hypot(*(ledges.start + ledges.end).T[:2]) / 2 == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize(
    ("floor", "top", "outcome", "on_threshold"),
    [(4.3, 8.3, "safe", True), (0, 4.002, "hurt", True), (0, 4.1, "hurt", False), (0.1, 20.1, "dead", True)],
)
def test_drops_on_a_threshold_follow_the_rule_and_are_flagged(level, floor, top, outcome, on_threshold):
    found = surveyed(level(Floor=box(-20, 20, -20, 20, -1, floor), Tower=box(-5, 5, -5, 5, 0, top)))
    prices, rows = price(found, PresetJudge(preset())), ~np.isnan(found.ledges.fall_height)
    assert {LedgeOutcome(code).key for code in prices.outcome[rows]} == {outcome}
    assert set(prices.on_threshold[rows]) == {on_threshold}


def test_nearly_equal_drops_on_one_edge_stay_apart(level):
    found = surveyed(level(Floor=FLOOR, Tower=box(-5, 5, -5, 5, 0, 20), Mat=box(5, 9, 0, 9, 0, 0.05)))
    assert heights(found) == [19.95, 20]


@pytest.mark.parametrize(("height", "expected"), [(0.45, []), (0.46, [0.46])])
def test_a_step_is_no_ledge(level, height, expected):
    assert heights(surveyed(level(Floor=FLOOR, Step=box(-5, 5, -5, 5, 0, height)))) == expected


@pytest.mark.parametrize("degrees", [0, 30, 45])
@pytest.mark.parametrize("cell", [0.25, 0.5])
class TestNoFalseDrops:
    def test_through_walls_of_no_thickness(self, level, degrees, cell):
        walls = box(-5, 5, -5, 5, 6, 9)[2:]
        assert heights(surveyed(level(All=turned(FLOOR + TOWER + walls, degrees)), cell=cell)) == []

    @pytest.mark.parametrize("width", [0.02, 0.3, 0.59])
    def test_into_cracks(self, level, degrees, cell, width):
        halves = box(-9, 0.1, -9, 9, 5, 6) + box(0.1 + width, 9, -9, 9, 5, 6)
        found = surveyed(level(All=turned(halves + box(-3, 3, -3, 3, -1, 0), degrees)), cell=cell)
        assert heights(found) == []

    @pytest.mark.parametrize(("tread", "rise"), [(0.3, 0.2), (0.2, 0.25), (0.25, 0.4), (1, 0.45)])
    def test_down_stairs(self, level, degrees, cell, tread, rise):
        steps = [face for at in range(12) for face in box(at * tread, 14, -2, 2, 0, (at + 1) * rise)]
        walls = box(-1, 14, -3, -2, 0, 15)[2:] + box(-1, 14, 2, 3, 0, 15)[2:] + box(14, 15, -3, 3, 0, 15)[2:]
        walker = {"run_speed": 2}  # a runner would fly down the steepest
        assert heights(surveyed(level(All=turned(FLOOR + steps + walls, degrees)), walker, cell=cell)) == []


def test_a_ramp_is_walked_even_with_no_step_height(level):
    ramp = prism([(0, -2), (6, -2), (6, 2), (0, 2)], -1, [0, 6, 6, 0])
    ledges = drops(surveyed(level(Floor=FLOOR, Ramp=ramp), motor={"step_height": 0}))
    assert ledges.outward[:, 0].min() > -0.1
    sides = ledges.take(abs(ledges.outward[:, 1]) > 0.9)
    assert sides.fall_height == pytest.approx((sides.start + sides.end)[:, 0] / 2, abs=0.2)


def test_a_gap_is_a_drop_only_for_a_body_that_fits(level):
    pit = level(Left=box(-9, 0, -9, 9, 5, 6), Right=box(1, 9, -9, 9, 5, 6), Floor=box(-3, 3, -3, 3, -1, 0))
    assert heights(surveyed(pit)) == [6]
    assert heights(surveyed(pit, motor={"radius": 0.55})) == []


def test_a_low_ceiling_closes_a_ledge_to_a_tall_body(level):
    shelf = level(Floor=FLOOR, Tower=TOWER, Roof=box(-25, 25, -25, 25, 7.5, 8))
    assert heights(surveyed(shelf)) == []
    assert heights(surveyed(shelf, motor={"height": 1.5})) == [6]


def test_nothing_is_found_inside_a_solid(level):
    assert heights(surveyed(level(Floor=FLOOR, Tower=TOWER, Buried=box(-1, 1, -1, 1, 0, 2)))) == [6]


@pytest.mark.parametrize("flip", [1, -1])
def test_a_box_around_the_level_is_a_room_however_it_is_wound(level, flip):
    room = [face[::flip] for face in box(-20, 20, -20, 20, 0, 12)]
    assert heights(surveyed(level(Room=room, Tower=TOWER))) == [6]


def test_stacked_sheets_are_floors_however_they_are_wound(level):
    upper = [sheet(-5, 5, -5, 5, 7)[0][::-1]]
    assert heights(surveyed(level(Floor=sheet(-20, 20, -20, 20, 0), Upper=upper))) == [7]


def test_a_railing_adds_its_height(level):
    found = surveyed(level(Floor=FLOOR, Tower=TOWER, Railing=box(4.9, 5, -5, 5, 6, 7)))
    assert eastward(found).fall_height == 7


def test_a_thin_kerb_is_stepped_over(level):
    kerb = [[(5, -5, 6), (5, 5, 6), (5, 5, 6.3), (5, -5, 6.3)]]
    ledges = drops(surveyed(level(Floor=FLOOR, Tower=TOWER, Kerb=kerb)))
    east = ledges.take(ledges.outward[:, 0] > 0.9)
    assert east.length.sum() == pytest.approx(10, abs=1.5) and set(east.fall_height) == {6}


def test_a_concave_floor_keeps_its_notch(level):
    outline = [(6, 0), (6, 2), (2, 2), (2, 6), (0, 6), (0, 0)]
    assert drops(surveyed(level(Floor=FLOOR, L=prism(outline, 0, 5)))).length.sum() == pytest.approx(24, abs=0.7)


class TestSteepFaces:
    def cliff(self, level, degrees, foot=0, top=10):
        width = (top - foot) / math.tan(math.radians(degrees))
        face = prism([(5, -5), (5 + width, -5), (5 + width, 5), (5, 5)], -1, [top, foot, foot, top])
        walls = box(-5, 16, -6, -5, 0, 14)[2:] + box(-5, 16, 5, 6, 0, 14)[2:]
        return level(Floor=FLOOR, Top=box(-5, 5, -5, 5, 0, top), Face=face, Walls=walls)

    def test_one_counts_as_the_landing_or_is_slid_down(self, level):
        slope = self.cliff(level, 60)
        ledges = drops(surveyed(slope, steep_lands=True))
        assert not (ledges.fall_height[ledges.outward[:, 0] > 0] > 1).any()
        assert eastward(surveyed(slope, steep_lands=False)).fall_height == 10

    def test_a_fall_onto_one_ends_there(self, level):
        face = prism([(5, -9), (9, -9), (9, 9), (5, 9)], -1, [8, 0, 0, 8])
        both = level(Floor=FLOOR, Tower=box(-5, 5, -5, 5, 0, 12), Face=face)
        assert eastward(surveyed(both, steep_lands=True)).fall_height == pytest.approx(4.25, abs=0.25)
        assert eastward(surveyed(both, steep_lands=False)).fall_height == 12

    def test_a_leaning_wall_breaks_no_fall(self, level):
        assert eastward(surveyed(self.cliff(level, 82), steep_lands=True)).fall_height == 10

    def test_a_bevel_does_not_hide_the_drop_under_it(self, level):
        foot = eastward(
            surveyed(self.cliff(level, 55, foot=8.5), steep_lands=True), 5 + 1.5 / math.tan(math.radians(55))
        )
        assert (foot.start[2], foot.fall_height) == (pytest.approx(8.5), 8.5)


class TestSurfaces:
    @pytest.mark.parametrize("water", [box(5, 15, -9, 9, 0, 2), sheet(5, 15, -9, 9, 2), box(5, 15, -9, 9, -9, 2)])
    def test_water_is_measured_to_its_surface(self, level, water):
        found = surveyed(level(Floor=FLOOR, Tower=box(-5, 5, -5, 5, 0, 30), Water=water))
        east = eastward(found)
        assert (east.fall_height, east.surface, east.water_depth) == (28, LandsOn.WATER, 2)
        wet = found.ledges.surface == LandsOn.WATER
        assert price(found, PresetJudge(preset())).listed.outcome[wet] == [LedgeOutcome.SAFE]
        drowning = PresetJudge(preset(health={"drown_depth": 1.5}))
        assert price(found, drowning).listed.outcome[wet] == [LedgeOutcome.DEAD]

    @pytest.mark.parametrize("water", [box(-19, 19, -19, 19, 0, 8), sheet(-19, 19, -19, 19, 8)])
    def test_nobody_falls_under_water(self, level, water):
        assert heights(surveyed(level(Floor=FLOOR, Tower=TOWER, Water=water))) == []

    def test_water_under_the_floor_or_upstairs_does_not_count(self, level):
        upstairs = {"Roof": box(-25, 25, -25, 25, 12, 13), "Pond": sheet(-15, 15, -15, 15, 14)}
        found = surveyed(level(Floor=FLOOR, Tower=TOWER, Sea=sheet(-15, 15, -15, 15, -3), **upstairs))
        assert (eastward(found).fall_height, eastward(found).surface) == (6, LandsOn.GROUND)

    @pytest.mark.parametrize(("top", "fall"), [(0, 2), (1, 1), (2, 2)])
    def test_a_kill_volume_kills_from_any_height(self, level, top, fall):
        found = surveyed(level(Floor=FLOOR, Low=box(-5, 5, -5, 5, 0, 2), Lava=box(5.1, 15, -9, 9, -0.5, top)))
        ledges, prices = found.ledges, price(found, PresetJudge(preset()))
        rows = ledges.surface == LandsOn.KILL
        assert set(ledges.fall_height[rows]) == {fall} and set(prices.outcome[rows]) == {LedgeOutcome.DEAD}

    def test_a_vast_kill_plane_does_not_grow_the_grid(self, level):
        island = level(Island=TOWER, KillPlane=sheet(-1e5, 1e5, -1e5, 1e5, -30))
        for move, fall in (("step", 36), ("jump", 37.2)):
            ledges = surveyed(island, move=move).ledges
            assert set(ledges.surface) == {LandsOn.KILL} and ledges.fall_height == pytest.approx([fall] * 4)

    def test_a_marked_surface_is_free_and_the_designer_overrules_the_guess(self, level):
        marked = level(Floor=FLOOR, Tower=TOWER, Pad_NoFallDamage=sheet(5.1, 9, -9, 9, 0))
        assert eastward(surveyed(marked)).surface == LandsOn.NO_FALL_DAMAGE
        assert eastward(surveyed(marked, roles={"Pad_NoFallDamage": "solid"})).surface == LandsOn.GROUND
        assert np.isnan(surveyed(marked, roles={"Floor": "ignore"}).ledges.fall_height).sum() >= 6

    def test_a_one_way_platform_catches_a_fall_but_not_a_head(self, level):
        above = level(Floor=FLOOR, Tower=TOWER, OneWay=box(-9, 9, -9, 9, 7, 7.1))
        assert heights(surveyed(above)) == [6, 7.1]
        assert heights(surveyed(above, move="jump")) == [8.3]  # the jump from the tower ends on top of it


class TestMoves:
    @pytest.mark.parametrize(("move", "rise"), [("run", 0), ("jump", 1.2)])
    def test_the_body_lands_where_the_parabola_says(self, level, move, rise):
        found = surveyed(level(Floor=FLOOR, Tower=TOWER), move=move)
        east, time = eastward(found), math.sqrt(2 * rise / 9.81) + math.sqrt(2 * (6 + rise) / 9.81)
        assert east.fall_height == pytest.approx(6 + rise)
        assert east.landing[0] == pytest.approx(5.3 + 6 * time, abs=0.4)
        row = int(np.flatnonzero(~np.isnan(found.ledges.fall_height))[0])
        arc = found.arc(row)
        assert arc[:, 2].max() == pytest.approx(6 + rise, abs=0.01)
        assert arc[0, 2] == 6 and arc[-1] == pytest.approx(found.ledges.landing[row])

    def test_terminal_speed_carries_it_further(self, level):
        east = eastward(surveyed(level(Floor=FLOOR, Tower=TOWER), move="run", air={"terminal_speed": 3}))
        assert east.landing[0] == pytest.approx(5.3 + 6 * (6 / 3 + 3 / (2 * 9.81)), abs=0.4)

    def test_a_run_clears_the_gap_that_a_step_falls_into(self, level):
        gap = level(Floor=FLOOR, Tower=TOWER, Far=box(8, 18, -9, 9, 0, 4))
        assert [eastward(surveyed(gap, move=move)).fall_height for move in ("step", "run")] == [6, 2]

    def test_a_wall_stops_the_flight_and_a_ceiling_the_rise(self, level):
        wall = [[(7, -19, 0), (7, 19, 0), (7, 19, 8.3), (7, -19, 8.3)]]
        east = eastward(
            surveyed(level(Floor=FLOOR, Tower=TOWER, Wall=wall, Roof=sheet(-25, 25, -25, 25, 8.3)), move="jump")
        )
        assert east.fall_height == pytest.approx(6.5, abs=0.01) and east.landing[0] < 6.7

    @pytest.mark.parametrize("move", ["step", "run", "jump"])
    @pytest.mark.parametrize(
        "extreme",
        [
            {"motor": {"run_speed": 0, "radius": 0, "step_height": 0, "height": 0.001}},
            {"motor": {"run_speed": 1e6, "height": 1e6, "step_height": 1e6}},
            {"air": {"gravity": 0.001, "jump_height": 1e6, "air_jumps": 1000, "terminal_speed": None}},
            {"air": {"gravity": 1e6, "jump_height": 0, "terminal_speed": 0.001}},
        ],
    )
    def test_extreme_characters_get_an_answer(self, level, move, extreme):
        found = surveyed(level(Floor=FLOOR, Tower=TOWER), move=move, starts=[(0, 6, 0)], **extreme)
        assert np.isnan(found.ledges.fall_height).any() and np.isfinite(found.arc(0)).all()

    def test_only_stepping_works_without_air_move(self, level):
        tower = level(Floor=FLOOR, Tower=TOWER)
        stepping = SurveyInputs(LevelSettings(path="a", starts=((0, 6, 0),)), CharacterMotor(), None)
        assert heights(stepping.survey(tower)) == [6]
        with pytest.raises(MissingModuleError, match="Air Move"):
            SurveyInputs(LevelSettings(path="a", move="run"), CharacterMotor(), None).survey(tower)


class TestReach:
    def reached(self, found):
        return sorted(set(np.round(found.ledges.start[found.ledges.reachable, 2], 3).tolist()))

    def test_without_a_start_everything_counts_and_a_note_says_so(self, level):
        for starts in ([], [(500, 0, 0)]):
            found = surveyed(level(Floor=FLOOR, Tower=TOWER), starts=starts)
            assert found.ledges.reachable.all() and "start point" in found.notes[0]

    def test_falls_lead_down_but_not_up(self, level):
        tower = level(Floor=FLOOR, Tower=TOWER)
        assert self.reached(surveyed(tower, starts=[(10, 0, 0)])) == [0]
        assert self.reached(surveyed(tower, starts=[(0, 9, 0)])) == [0, 6]

    def test_a_start_against_a_wall_still_counts(self, level):
        found = surveyed(level(Floor=FLOOR, Tower=TOWER), starts=[(5.01, 0, 0)])
        assert self.reached(found) == [0] and "m aside" in found.notes[0]

    def test_jumps_climb_and_cross(self, level):
        crates = box(0, 2, 0, 2, 0, 1.1) + box(2, 4, 0, 2, 0, 2.2) + box(7, 9, 0, 2, 0, 2.5) + box(18, 19, 0, 2, 0, 2.6)
        course = level(Floor=FLOOR, Crates=crates, PlayerStart=box(-9, -8, 0, 1, 0, 2))
        assert self.reached(surveyed(course)) == [0, 1.1, 2.2, 2.5]
        assert self.reached(surveyed(course, air={"jump_height": 1})) == [0]

    def test_a_long_chain_of_jumps_is_followed(self, level):
        stones = [face for at in range(12) for face in box(5 * at, 5 * at + 2, 0, 2, -1, 0)]
        assert surveyed(level(Stones=stones), starts=[(1, 0, -1)]).ledges.reachable.all()

    def test_swimming_leads_to_the_shore(self, level):
        lake = level(Floor=FLOOR, Tower=TOWER, Water=box(-19, 19, -19, 19, 0, 5.2))
        assert self.reached(surveyed(lake, starts=[(10, 0, 0)])) == [0, 6]


def test_scale_and_up_axis_are_the_designers_to_correct(tmp_path):
    z_up = [[(100 * x, -100 * z, 100 * y) for x, y, z in face] for face in FLOOR + TOWER]
    level = opened(tmp_path, "unreal.obj", obj_text(All=z_up))
    with pytest.raises(InputError, match=r"unreal\.obj.*4,000 by 700 m.*Check the scale"):
        surveyed(level)
    found = surveyed(level, units_per_metre=100, up="z")
    assert heights(found) == [6]
    assert found.frame.to_file(eastward(found).start) == pytest.approx([500, -500, 600])


def test_a_level_with_nothing_solid_says_so(level):
    with pytest.raises(NothingSolidError, match="Roles"):
        surveyed(level(Water=TOWER))


def test_a_level_of_walls_alone_has_no_ledges(level):
    found = surveyed(level(Walls=TOWER[2:]), starts=[(0, 0, 0)], move="jump")
    assert len(found.ledges) == 0 and len(price(found, PresetJudge(preset())).outcome) == 0


def test_progress_rises_to_one_and_cancels(level):
    tower, shares = level(Floor=FLOOR, Tower=TOWER), []
    surveyed(tower, move="jump", starts=[(0, 6, 0)], progress=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)

    def impatient(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        surveyed(tower, progress=impatient)


def test_the_plan_lifts_the_roof_off_a_reached_floor(level):
    found = surveyed(level(Floor=FLOOR, Roof=box(-25, 25, -25, 25, 3, 4)), starts=[(0, 0, 0)])
    plans = found.plan(), found.plan(lift_roofs=False)
    assert [plan.height[len(plan.height) // 2, len(plan.height) // 2] for plan in plans] == [0, 4]


def test_the_plan_and_the_section_show_the_faces_where_they_are(level):
    roof, pond = box(-20, 0, -20, 20, 10, 11), box(5, 15, -9, 9, 0, 2)
    found = surveyed(level(Floor=FLOOR, Tower=TOWER, Roof=roof, Water=pond))

    def seen(east, north, cut):
        plan = found.plan(cut)
        at = int((north - plan.origin[1]) / plan.cell), int((east - plan.origin[0]) / plan.cell)
        return plan.height[at], ROLES[plan.role[at]]

    assert [seen(-2, 0, cut)[0] for cut in (None, 8, 3)] == [11, 6, 3]
    assert seen(10, 0, None) == (2, Role.WATER) and seen(10, 15, None) == (0, Role.SOLID)
    assert np.isnan(seen(-2, 0, -5)[0])
    assert found.floor_at(-2, 0, 8) == pytest.approx([-2, 0, 6]) and found.floor_at(50, 0) is None

    section = found.section(int(np.flatnonzero(found.ledges.surface == LandsOn.WATER)[0]))
    water = section.boxes[section.role == ROLES.index(Role.WATER)]
    assert water[:, [0, 2, 3]] == pytest.approx(np.array([[0, 0, 2]]), abs=0.05)
    assert section.boxes[section.boxes[:, 3] == 6, 1].max() == pytest.approx(0, abs=0.05)
    assert section.arc[[0, -1], 1] == pytest.approx([6, 2])


@pytest.mark.parametrize("top", [TOWER, sheet(-5, 5, -5, 5, 6)], ids=["block", "sheet"])
def test_a_slope_that_is_buried_under_an_edge_does_not_lower_it(level, top):
    buried = prism([(4.5, -5), (5, -5), (5, 5), (4.5, 5)], 0, [6, 5.6, 5.6, 6])
    east = eastward(surveyed(level(Floor=FLOOR, Tower=top, Buried=buried)))
    assert (east.start[2], east.fall_height) == pytest.approx((6, 6))
