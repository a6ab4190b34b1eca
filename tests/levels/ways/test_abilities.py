"""Each move, just within its reach and just beyond it. The figures come from the default character:

a jump rises 1.2 m in 0.495 s and falls back in as long, at 6 m/s, and the body is 0.6 m wide and 1.8 m tall.
"""

import math

import pytest

from falldamage.export.ways import assessment_record
from levels import blockouts
from levels.ways.building import open_air, play, side_view, terraces
from support import preset

pytestmark = pytest.mark.usefixtures("without_cures")
UP = math.sqrt(2 * 1.2 / 9.81)
WIDE = 0.6


@pytest.fixture(params=[side_view, open_air])
def build(request, tmp_path):
    """A wall jump would go up a corridor's own walls, so 3D has none here."""
    return lambda *arguments, **named: request.param(tmp_path, *arguments, **named)


def having(air=None, **moves):
    return preset(air=air, extra=moves)


def across(build, width, character, rise=0):
    return build([("Ground", 0, 5, -1, 0), ("Ground", 5 + width, 40, rise - 1, rise)], (1, 0), (39, rise), character)


def up(build, height, character):
    return build([("Ground", 0, 20, -1, 0), ("Ground", 20, 40, -1, height)], (15, 0), (39, height), character)


def uses(played):
    return played.result.cheapest and played.result.cheapest.uses.keys


GAPS = {
    "sprint": (having(sprint={}), 9 * 2 * UP, ["sprint"]),
    "dash": (having(dash={}), 6 * 2 * UP + 4 + 6 * UP * (math.sqrt(2) - 1), ["dash"]),
    "glide": (having(glide={}), 6 * UP + 6 * (1.2 / 2 + 2 / 9.81 / 2), ["glide"]),
    "fast glide": (having(glide={"speed": 12, "sinkSpeed": 0.5}), 6 * UP + 12 * (2.4 + 0.5 / 9.81 / 2), ["glide"]),
    "air jump": (having({"air_jumps": 1}), 6 * 4 * UP, ["airJump"]),
    "mantle": (having(mantle={}), 6 * UP + 6 * math.sqrt(2 * 3.2 / 9.81), ["mantle"]),
    "coyote time": (having({"coyote_time": 0.2}), 6 * (0.2 + UP + math.sqrt(2 * (1.2 - 0.196) / 9.81)), []),
    "sprint and air jump": (having({"air_jumps": 1}, sprint={}), 9 * 4 * UP, ["airJump", "sprint"]),
}


@pytest.mark.parametrize(("character", "flight", "used"), GAPS.values(), ids=GAPS)
def test_the_widest_gap(build, character, flight, used):
    assert uses(across(build, flight * 0.97 + WIDE - 0.25, character)) == used
    assert across(build, flight * 1.01 + WIDE + 0.25, character).result.verdict == "no-way"


WALLS = {
    "mantle": (having(mantle={}), 3.2, ["mantle"]),
    "standing mantle": (having(mantle={"inAir": False}), 2, ["mantle"]),
    "climb": (having(wall_climb={"height": 5}), 6.2, ["wallClimb"]),
    "climb with no jump": (having({"jump_height": 0}, wall_climb={"height": 5}), 5, ["wallClimb"]),
    "one wall, three jumps": (having(wall_jump={"sameWall": True, "count": 3}), 4.8, ["wallJump"]),
    "upward dashes": (having(dash={"upward": True, "count": 2}), 9.2, ["dash"]),
    "air jump and mantle": (having({"air_jumps": 1}, mantle={}), 4.4, ["airJump", "mantle"]),
    "climb and mantle": (having(wall_climb={"height": 3}, mantle={}), 6.2, ["mantle", "wallClimb"]),
    "six air jumps and four dashes": (
        having({"air_jumps": 6}, dash={"upward": True, "count": 4}),
        24.4,
        ["airJump", "dash"],
    ),
}


@pytest.mark.parametrize(("character", "highest", "used"), WALLS.values(), ids=WALLS)
def test_the_highest_wall(build, character, highest, used):
    played = up(build, highest, character)
    assert uses(played) == used and played.result.cheapest.damage == 0
    assert up(build, highest + 0.05, character).result.verdict == "no-way"


@pytest.mark.parametrize("moves", [{"dash": {}}, {"wall_jump": {}}, {"glide": {}}, {"sprint": {}}, {"crouch": {}}])
def test_these_get_up_no_single_wall(build, moves):
    assert up(build, 1.5, having(**moves)).result.verdict == "no-way"


@pytest.mark.parametrize("moves", [{"wall_climb": {}}, {"wall_jump": {"sameWall": True}}])
def test_these_get_up_any(build, moves):
    assert up(build, 35, having(**moves)).result.cheapest.damage == 0


class TestAShaft:
    def played(self, build, width, **jump):
        blocks = [*terraces(0, 12), ("Ground", 19 - width, 20 - width, 2, 14)]
        return build(blocks, (1, 0), (39, 12), having(wall_jump=jump))

    def test_is_gone_up_from_wall_to_wall(self, build):
        (move,) = (move for move in self.played(build, 3).result.cheapest.moves if move.uses)
        first, *others = (leg.use.keys for leg in move.legs)
        assert first == [] and others == [["wallJump"]] * 10  # nine would only just do

    def test_but_not_with_too_few_jumps(self, build):
        assert self.played(build, 3, count=8).result.verdict == "no-way"

    def test_nor_if_the_push_does_not_carry_across(self, build):
        assert self.played(build, 7).result.verdict == "no-way"
        assert uses(self.played(build, 7, push=14)) == ["wallJump"]


@pytest.mark.parametrize("moves", [{"wall_climb": {}}, {"wall_jump": {"sameWall": True}}])
def test_spikes_are_no_wall_and_cannot_be_climbed_past(build, moves):
    for spikes in (("Spikes", 19.5, 20, 0, 12), ("Spikes", 17, 20, 5, 8)):
        assert build([*terraces(0, 12), spikes], (1, 0), (39, 12), having(**moves)).result.verdict == "no-way"


def test_a_dash_goes_through_no_thin_wall_and_no_spikes(build):
    for name in ("Ground", "Spikes"):
        blocks = [*terraces(0), (name, 20, 20.1, 0, 9)]
        assert build(blocks, (1, 0), (39, 0), having(dash={})).result.verdict == "no-way"


def test_a_mantle_needs_room_on_the_ledge(build):
    blocks = [*terraces(0, 3), ("Ground", 20, 40, 4.5, 20)]
    assert build(blocks, (1, 0), (39, 3), having(mantle={})).result.cheapest is None
    assert uses(build(blocks, (1, 0), (39, 3), having(mantle={}, crouch={}))) == ["crouch", "mantle"]


class TestCrouching:
    def tunnel(self, build, floor, roof, character):
        blocks = [*terraces(0), ("Ground", 15, 25, -1, floor), ("Ground", 15, 25, roof, 30)]
        return build(blocks, (1, 0), (39, 0), character)

    def test_only_the_tunnel_is_crawled(self, build):
        moves = self.tunnel(build, 0, 0.9, having(crouch={})).result.cheapest.moves
        assert [move.uses.keys for move in moves] == [[], ["crouch"], []]
        assert self.tunnel(build, 0, 0.85, having(crouch={})).result.verdict == "no-way"

    def test_a_vent_in_a_wall_is_jumped_into(self, build):
        assert uses(self.tunnel(build, 1, 2, having(crouch={}))) == ["crouch"]

    def test_nobody_crouches_where_there_is_room_to_stand(self, build):
        assert uses(self.tunnel(build, 1, 2.9, having(crouch={}))) == []


class TestALongDrop:
    @pytest.mark.parametrize(
        ("character", "used", "fall"),
        [
            (having({"air_jumps": 1}), "airJump", 1.2),
            (having({"air_jumps": 1, "min_jump_height": 0.4}), "airJump", 0.4),
            (having(glide={}), "glide", 0),
            (having(dash={"upward": True, "distance": 3}), "dash", 3),
            (having(wall_climb={}), "wallClimb", 0.4),
            (having(wall_jump={}), "wallJump", 1.5),
        ],
    )
    def test_is_ended_by_a_new_rise_or_a_glide(self, build, character, used, fall):
        way = build(terraces(30, 0), (1, 30), (39, 0), character).result.cheapest
        assert way.damage == 0 and way.uses.keys == [used]
        assert max(move.fall_height for move in way.moves) <= fall + 1e-6

    @pytest.mark.parametrize("character", [having({"air_jumps": 3, "air_jump_ends_fall": False}), having(dash={})])
    def test_and_by_nothing_else(self, build, character):
        assert build(terraces(30, 0), (1, 30), (39, 0), character).result.verdict == "no-way"

    def test_an_air_jump_that_got_across_is_not_left_to_land_with(self, build):
        """From 30 m a jump carries 18.1 m. With an air jump in the last 4 m it carries 23.3 m, and with any 27.8 m."""
        far = [("Ground", 0, 5, -1, 30), ("Ground", 31.5, 40, -1, 0)]
        assert build(far, (1, 30), (39, 0), having({"air_jumps": 1})).result.cheapest.damage > 0
        assert build(far, (1, 30), (39, 0), having({"air_jumps": 2})).result.cheapest.damage == 0

    def test_a_free_one_takes_no_move(self, build):
        assert uses(build(terraces(3, 0), (1, 3), (39, 0), having({"air_jumps": 1}, glide={}))) == []


def test_a_jump_that_is_cut_short_stays_under_spikes(build):
    blocks = [("Ground", 0, 5, -1, 0), ("Ground", 8, 40, -1, 0), ("Spikes", 0, 40, 2.5, 3)]
    assert build(blocks, (1, 0), (39, 0)).result.cheapest is None
    assert uses(build(blocks, (1, 0), (39, 0), having({"min_jump_height": 0.5}))) == []


class TestTightMoves:
    @pytest.mark.parametrize(("share", "tight"), [(0.975, 1), (0.88, 0)])
    def test_a_gap(self, tmp_path, share, tight):
        played = across(lambda *given: side_view(tmp_path, *given), 12 * UP * share + WIDE, preset())
        assert played.result.cheapest.tight_moves == tight
        assert ("It takes 1 tight jump." in played.result.answer) == bool(tight)

    @pytest.mark.parametrize(("moves", "height", "tight"), [({}, 1.18, 1), ({}, 1.1, 0), ({"mantle": {}}, 3.1, 1)])
    def test_a_wall(self, build, moves, height, tight):
        assert up(build, height, having(**moves)).result.cheapest.tight_moves == tight

    def test_a_way_with_none_wins_though_it_takes_a_move(self, build):
        way = up(build, 1.18, having(mantle={})).result.cheapest
        assert (way.tight_moves, way.uses.keys) == (0, ["mantle"])

    def test_programs_are_told(self, build):
        played = up(build, 3.1, having(mantle={}))
        moves = assessment_record(played.survey, played.result)["ways"]["cheapest"]["moves"]
        assert [(move["uses"], move["tight"]) for move in moves] == [([], False), (["mantle"], True), ([], False)]


def test_with_every_move_a_plain_way_takes_none(build):
    everything = having({"air_jumps": 1}, **{key: {} for key in ("sprint", "crouch", "mantle", "dash", "glide")})
    assert uses(across(build, 4, everything)) == [] == uses(up(build, 1, everything))


class TestSprings:
    def played(self, build, wall, **settings):
        return build([*terraces(0, wall), ("Spring", 17, 18, 0, 0.2)], (1, 0), (39, wall), **settings)

    def test_one_throws_as_high_as_it_is_set_to(self, build):
        assert "launch" in self.played(build, 8.2, bounce_height=8).kinds
        assert self.played(build, 8.3, bounce_height=8).result.cheapest is None

    def test_its_height_is_guessed_and_the_answer_says_so(self, build):
        assert self.played(build, 2.7).result.cheapest is None
        assert any("a guess" in each and "throws 2.4 m high" in each for each in self.played(build, 2.5).result.answer)

    def test_landing_on_one_is_free_and_the_fall_after_it_is_paid_for(self, build):
        blocks = [("Ground", 0, 10, -1, 30), ("Spring", 10, 12, 0, 0.2), ("Ground", 24, 40, -1, 0.2)]
        way = build(blocks, (1, 30), (39, 0.2), bounce_height=12).result.cheapest
        assert [move.fall_height for move in way.hurting] == [12] and way.damage == 50

    def test_an_updraft_and_a_glide_carry_far(self, build):
        blocks = [("Ground", 0, 5, -1, 0), ("Updraft", 3, 5, 0, 0.2), ("Ground", 34, 40, -1, 0)]
        assert build(blocks, (1, 0), (39, 0), bounce_height=8).result.cheapest is None
        assert uses(build(blocks, (1, 0), (39, 0), having(glide={}), bounce_height=8)) == ["glide"]

    def test_a_refill_gives_the_dash_back_and_nothing_else(self, build):
        blocks = [("Ground", 0, 5, -1, 0), ("Ground", 19, 40, -1, 0)]
        refill = [*blocks, ("Spring", 12, 13, 1, 2)]
        assert build(blocks, (1, 0), (39, 0), having(dash={})).result.cheapest is None
        assert uses(build(refill, (1, 0), (39, 0), having(dash={}), bounce_height=0)) == ["dash"]
        assert build(refill, (1, 0), (39, 0), having(sprint={}), bounce_height=0).result.cheapest is None


@pytest.mark.parametrize(
    ("moves", "east", "north", "height", "reached"),
    [
        ({"glide": {}}, 38, 43, -20, True),  # 21.2 m of sinking carry 67 m
        ({"glide": {}}, 50, 55, -20, False),
        ({"dash": {"count": 2}}, 9, 14, 0, True),
        ({"dash": {}}, 9, 14, 0, False),
        ({"wall_climb": {}}, 4, 7, 25, True),
    ],
)
def test_a_small_pillar_off_to_one_side_is_aimed_at(tmp_path, moves, east, north, height, reached):
    pillar = blockouts.box(east - 1, east + 1, -north - 1, -north + 1, -30, height)
    text = blockouts.obj_text(Home=blockouts.box(-2, 2, -2, 2, -1, 0), Pillar=pillar)
    level = blockouts.opened(tmp_path, "level.obj", text)
    played = play(level, having(**moves), starts=[(0, 0, 0)], goals=[(east, height, north)])
    assert (played.result.verdict == "finishable") == reached


@pytest.mark.parametrize("moves", [{"wall_climb": {}}, {"wall_jump": {"sameWall": True}}])
def test_the_side_of_a_map_is_no_wall(tmp_path, moves):
    blocks = [*terraces(0), ("Ground", 2, 9, 9, 10)]
    assert side_view(tmp_path, blocks, (1, 0), (5, 10), having(**moves)).result.verdict == "no-way"
    walled = [*blocks, ("Ground", 0, 0.5, 0, 20)]
    assert side_view(tmp_path, walled, (1, 0), (5, 10), having(**moves)).result.verdict == "finishable"


def test_the_largest_numbers_that_can_be_typed_get_an_answer(build):
    most = {"sprint": {"speed": 1e6}, "wall_jump": {"height": 1e6, "push": 1e6}, "glide": {"speed": 1e6}}
    character = having({"coyote_time": 10}, dash={"distance": 1e6, "count": 1000, "upward": True}, **most)
    assert up(build, 5, character).result.verdict == "finishable"
