"""What a body meets on its way: ceilings, spikes, walls beside a ride, and the bottom of a crevice."""

import json

import numpy as np
import pytest

from falldamage.levels.arrays import pick
from falldamage.levels.moves.abilities import known
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.model.building import changed
from falldamage.model.preset import Preset
from falldamage.simulation.player import Use
from levels.blockouts import FLOOR, obj_text, opened, prism
from levels.maps import box as flat_box
from levels.maps import drawn, object_layer, save, through, tiled
from levels.ways.building import FILES, play, side_view, terraces
from support import preset


class TestRides:
    def test_a_platform_that_slides_into_a_wall_leaves_its_rider_behind(self):
        assert play(FILES / "ride-through-wall.map").result.verdict == "no-way"

    @pytest.mark.parametrize(("name", "thickness"), [("Ground", 0.1), ("Ground", 3), ("Spikes", 0.5)])
    def test_nobody_is_carried_through_anything_however_thin(self, build, name, thickness):
        banks, ferry = [("Ground", 0, 8, -1, 5), ("Ground", 32, 40, -1, 5)], [(8, 14, 5, 18, 0)]
        assert "ride" in build(banks, (1, 5), (39, 5), rides=ferry).kinds
        barrier = (name, 20, 20 + thickness, -20, 30)
        assert build([*banks, barrier], (1, 5), (39, 5), rides=ferry).result.cheapest is None

    def test_a_lift_carries_nobody_through_the_floor_above(self, build):
        lift, storeys = [(10, 13, 0, 0, 9)], [*terraces(0), ("Ground", 13, 40, 8.8, 9)]
        assert "ride" in build(storeys, (1, 0), (39, 9), rides=lift).kinds
        assert build([*storeys, ("Ground", 0, 13, 8.8, 9)], (1, 0), (39, 9), rides=lift).result.cheapest is None

    def test_a_lift_that_is_wider_than_its_shaft_still_carries(self, build):
        shaft = [*terraces(0), ("Ground", 0, 10, 3, 9), ("Ground", 12, 40, 3, 9)]
        assert "ride" in build(shaft, (1, 0), (39, 9), rides=[(10, 20, 0, 0, 9)]).kinds


class TestAirJumps:
    @pytest.mark.parametrize("height", [1.5, 2.26, 3, 6, 12])
    def test_a_ceiling_that_cuts_one_short_leaves_the_next(self, height):
        hero = json.loads((FILES / "air-jumps-under-ceiling.json").read_text())
        hero = Preset.model_validate({key: hero[key] for key in ("health", "airMove", "characterMotor")})
        played = play(FILES / "air-jumps-under-ceiling.tmx", changed(hero, air_move={"jump_height": height}))
        assert played.result.verdict == "finishable"

    def test_one_leads_up_again_behind_a_hanging_wall(self, build):
        """The feet pass under the wall at 4.2 m, and are at 2.9 m by its far side."""
        blocks = [("Ground", 0, 10, -1, 5), ("Ground", 12, 12.5, 6, 30), ("Ground", 16, 40, -1, 3.5)]
        assert build(blocks, (1, 5), (39, 3.5)).result.cheapest is None
        assert build(blocks, (1, 5), (39, 3.5), preset(air={"air_jumps": 1})).result.cheapest


class TestSpikesOverhead:
    GAP = (("Ground", 0, 4, -1, 10), ("Ground", 7, 40, -1, 10))

    @pytest.mark.parametrize("air", [{}, {"jump_height": 3.1}, {"jump_height": 5.9}])
    def test_no_jump_passes_through_them_and_none_is_advised(self, build, air):
        played = build([*self.GAP, ("Spikes", 0, 14, 12, 13)], (1, 10), (39, 10), preset(air=air))
        assert played.result.verdict == "no-way" and "low-jump" not in played.ids
        assert played.finding("no-way").jump_height is None

    def test_an_air_jump_from_down_in_the_gap_stays_under_them(self, build):
        played = build([*self.GAP, ("Spikes", 0, 14, 12, 13)], (1, 10), (39, 10), preset(air={"air_jumps": 1}))
        assert max(move.points[:, -1].max() for move in played.result.cheapest.moves) + 1.8 <= 12

    def test_a_jump_off_a_ledge_dies_in_them(self, build):
        ledges = build([*self.GAP, ("Spikes", 0, 14, 12, 13)], (1, 10), move="jump").survey.ledges
        assert ledges.surface[ledges.reachable].tolist() == [LandsOn.KILL]

    def test_a_trap_is_not_cured_by_a_jump_into_them(self, build):
        """The way back is up 3 m and then 1.5 m. The body has 0.2 m of room under the spikes over the top floor."""
        steps = [("Ground", 0, 20, -1, 5), ("Ground", 20, 21.2, -1, 3.5), ("Ground", 21.2, 40, -1, 0.5)]
        assert build(steps, (1, 5), (2, 5)).finding("trap").jump_height == 3
        played = build([*steps, ("Spikes", 0, 40, 7, 8)], (1, 5), (2, 5))
        assert played.ids == ["trap"] and played.finding("trap").jump_height is None

    def test_the_jump_that_is_advised_stays_under_them(self, build):
        played = build([*terraces(0, 2), ("Spikes", 0, 40, 5, 6)], (1, 0), (39, 2))
        assert played.finding("low-jump").jump_height == 2


class TestWedges:
    def test_a_crevice_is_a_trap_as_deep_as_the_body_sinks_into_it(self):
        """Its faces rise 2 m in 1 m, so a body 0.6 m wide stops 0.6 m above the bottom."""
        trap = play(FILES / "v-crevice.obj", starts=[(2, 3, 3)], goals=[(18, 3, 3)]).finding("trap")
        assert trap.at[-1] == pytest.approx(0.6, abs=0.02) and trap.jump_height == pytest.approx(2.4, abs=0.02)

    @pytest.mark.parametrize(("depth", "right", "ids"), [(4, 13, ["trap"]), (4, 12.3, ["trap"]), (1.7, 12.5, [])])
    def test_in_a_side_view_too_unless_it_is_jumped_out_of(self, tmp_path, depth, right, ids):
        rocks = [through((0, 5), (10.5, 5), (11.5, 5 + depth), (0, 5 + depth))]
        rocks += [through((right, 5), (40, 5), (40, 5 + depth), (11.5, 5 + depth)), flat_box(0, 5 + depth, 40, 1)]
        path = save(tmp_path / "level.tmj", tiled(object_layer(*rocks)))
        assert play(path, starts=[(16, 80)], goals=[(600, 80)]).ids == ids

    def test_a_ridge_is_no_footing(self, tmp_path):
        ridge = prism([(0, -5), (1, -5), (1, 5), (0, 5)], 0, [0, 3, 3, 0])
        ridge += prism([(1, -5), (2, -5), (2, 5), (1, 5)], 0, [3, 0, 0, 3])
        nodes = play(opened(tmp_path, "a.obj", obj_text(Floor=FLOOR, Ridge=ridge))).survey.graph.nodes
        assert nodes.point[:, 2].max() == 0


class TestLadders:
    @pytest.mark.parametrize("top", [8, 8.5])
    @pytest.mark.parametrize(("start", "goal"), [((1, 0), (39, 9)), ((39, 9), (1, 0))])
    def test_one_is_entered_through_the_floor_that_it_ends_in(self, build, top, start, goal):
        played = build([*terraces(0), ("Ground", 0, 40, 8, 9), ("Ladder", 20, 21, 0, top)], start, goal)
        assert "climb" in played.kinds and played.result.cheapest.damage == 0

    @pytest.mark.parametrize(("floor", "top"), [((8, 9), 7.5), ((8, 12), 8)])
    def test_but_not_if_it_stops_short_or_that_is_solid_rock(self, build, floor, top):
        blocks = [*terraces(0), ("Ground", 0, 40, *floor), ("Ladder", 20, 21, 0, top)]
        assert build(blocks, (1, 0), (39, floor[1])).result.cheapest is None

    def test_one_that_runs_on_to_the_ceiling_does_not_lead_through_it(self, build, tmp_path):
        blocks = [*terraces(0, 5), ("Ground", 0, 40, 8, 9), ("Ladder", 19, 20, 0, 8)]
        assert build(blocks, (1, 0), (39, 9)).result.cheapest is None
        graph = play(save(tmp_path / "a.tmj", drawn("##### ..H.. ..H.. P.H.. #####"))).survey.graph
        assert graph.nodes.point[graph.in_play, 1].max() == -1

    def test_spikes_on_one_cut_it_in_two(self, build):
        wall = [*terraces(0, 12), ("Ladder", 19.5, 20, 0, 12), ("Spikes", 15, 20, 5, 8)]
        assert build(wall, (1, 0), (39, 12)).result.cheapest is None


def test_a_kill_volume_that_sticks_out_of_its_pit_leaves_the_rim_a_ledge(build):
    ledges = build([*terraces(5, 1, 5, 5), ("Lava", 10, 20, 1, 5.2)], (1, 5)).survey.ledges
    assert ledges.start[ledges.reachable, 0] == pytest.approx([10], abs=0.15)
    assert ledges.surface[ledges.reachable] == LandsOn.KILL


def test_a_one_way_floor_that_lies_on_the_ground_is_no_way_through_it(build):
    storeys = [*terraces(0), ("Ground", 0, 40, 4, 5), ("OneWay", 10, 20, 4.5, 5)]
    assert build(storeys, (1, 5), (1, 0)).result.cheapest is None


def test_a_swimmer_dives_through_no_spikes(build):
    sump = [*terraces(9, 0, 0, 9), ("Water", 10, 30, 0, 8.5), ("Ground", 19, 21, 3, 50), ("Spikes", 10, 19, 4, 4.5)]
    assert build(sump, (1, 9), (39, 9)).result.cheapest is None


def test_each_floor_knows_its_headroom(tmp_path):
    """In a terrain for a body 0.9 m tall, a tunnel 1.2 m high leaves 0.3 m over its head."""
    crouching = changed(preset(), character_motor={"height": 0.9})
    terrain = side_view(tmp_path, [*terraces(0), ("Ground", 10, 20, 1.2, 3)], (1, 0), None, crouching).survey.terrain
    spans = terrain.floors_under(np.array([[15.0, 0, 0], [5, 0, 0]]))[0]
    in_tunnel, outside = terrain.headroom[spans] / TICKS_PER_METRE
    assert in_tunnel == pytest.approx(0.3, abs=0.002) and outside > 1000


class KickOffWalls(Ability):
    """Once after a jump, back the other way and up by 3 m."""

    def follow(self, flights, swept, fixtures):
        walls = swept.walls.at
        kicked = flights.carried_on(pick(walls, flights.departure.spent.wall_jumps[walls.stretch] == 0), self.player)
        yield kicked.spending(wall_jumps=1).turned(-kicked.stretch.heading).rising(3)


class Parachute(Ability):
    def vary(self, flights):
        yield flights.using(Use.GLIDE).flying(terminal_speed=0.5)


@pytest.mark.parametrize(
    ("ability", "blocks", "goal"),
    [
        (KickOffWalls, [("Ground", 13, 14, -9, 30), ("Ground", 0, 9, 3.5, 3.7)], (1, 3.7)),
        (Parachute, [("Ground", 25, 40, -1, 0)], (39, 0)),  # 0.49 s up and 2.43 s down carry 17.5 m
    ],
)
def test_a_new_ability_needs_only_its_own_module(build, monkeypatch, ability, blocks, goal):
    blocks = [("Ground", 0, 10, -1, 0), *blocks]
    assert build(blocks, (1, 0), goal).result.cheapest is None
    monkeypatch.setattr("falldamage.levels.moves.layout.ABILITIES", [*known.ABILITIES, ability])
    assert build(blocks, (1, 0), goal).result.cheapest
