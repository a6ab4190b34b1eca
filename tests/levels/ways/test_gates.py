"""Gates, keys and places to visit, in blockouts whose ways are known."""

from dataclasses import replace

import numpy as np
import pytest

from falldamage.levels.markers import Gate, Key, Lock, OpenDoor
from falldamage.model.building import changed
from levels import blockouts
from levels.ways import castles
from levels.ways.building import FILES, play, side_view, terraces
from support import preset

FLAT = terraces(0)


@pytest.fixture
def gated(build):
    """The first blocks are the gates, one for each list of keys."""

    def gated(blocks, start, goal, *keys, visit=(), **more):
        is_2d = build.func is side_view

        def points(some):
            return [(16 * x, -16 * y) if is_2d else (x, y, 0) for x, y in some]

        gates = [
            {"part": blocks[at][0] + ("" if is_2d else str(at)), "keys": points(some)} for at, some in enumerate(keys)
        ]
        return build(blocks, start, goal, gates=gates, must_visit=points(visit), **more)

    return gated


def bars(x, top=10, name="Bars"):
    return name, x, x + 0.2, 0, top


def test_a_key_that_is_left_behind_makes_a_trap():
    played = play(FILES / "key-left-behind.tmx")
    way, trap = played.result.cheapest, played.finding("trap")
    # 6 m to the key, 12 m to the edge, and 13 m to the exit, with a drop of 3 m that is taken at a run.
    assert 6 + 12 + 13 < way.length <= 6 + 12 + 3 + 13
    assert [(visit.name, *visit.at, visit.opens) for visit in way.visits] == [("Key", 2, -8, (0,))]
    assert way.moves[way.visits[0].move].end == pytest.approx(way.visits[0].at)
    assert '"Key"' in trap.message and "guess" in trap.message and (trap.gates, trap.keys) == ((0,), (0,))
    assert trap.floor[:, :, 1] == pytest.approx(-11) and trap.floor[:, :, 0].max() < 21 and trap.jump_height == 3
    assert 'It rests on a guess: that "Key" opens "Locked Door".' in played.result.answer


def test_a_jump_that_skips_a_place_is_named():
    assert "skipped" not in play(FILES / "skip-the-key.tmx").ids
    played = play(FILES / "skip-the-key.tmx", must_visit=[(432, 200)])
    skipped = played.finding("skipped")
    assert "A jump over a gap of 3 m" in skipped.message and skipped.at == pytest.approx([12, -10], abs=0.35)
    assert played.result.verdict == "finishable"
    assert [tuple(visit.at) for visit in played.result.cheapest.visits] == [(27, -13)]


def test_the_way_goes_to_the_key_and_back(gated):
    played = gated([bars(30), *FLAT], (20, 0), (38, 0), [(5, 0)])
    assert played.result.cheapest.length == pytest.approx(15 + 33, abs=0.5) and played.ids == []


@pytest.mark.parametrize("key", [(3, 6), (22, 3)])
def test_a_key_behind_the_start_or_under_a_leap_can_be_left_behind(gated, key):
    blocks = [bars(35), ("Ground", 0, 20, -1, 6), ("Ground", 20, 23, -1, 3), *FLAT]
    assert sum(each.keys == (0,) for each in gated(blocks, (6, 6), (38, 0), [key]).result.findings) == 1


def test_a_key_that_the_only_way_walks_into_is_not_left_behind(tmp_path):
    gates = [{"part": "Bars", "keys": [(16 * 12, -16 * 3)]}]
    assert side_view(tmp_path, [bars(35), *terraces(3, 0)], (6, 3), (38, 0), gates=gates).ids == []


def test_nor_is_a_trigger_across_the_whole_way(build):
    played = build([bars(35), *terraces(3, 0)], (6, 3), (38, 0))
    level, frame = played.survey.level, played.survey.frame
    corners = [(12, -2, 3), (12.5, 2, 6)] if level.is_3d else [(12, 3), (12.5, 6)]
    part = next(part.key for part in level.parts if part.key.startswith("Bars"))
    gate = Gate(part, Lock.all_of([Key(tuple(map(frame.position, corners)), "Trigger")]), "a trigger opens it")
    played = play(replace(level, gates=(gate,)), starts=played.settings.starts, goals=played.settings.goals)
    assert played.ids == [] and [visit.name for visit in played.result.cheapest.visits] == ["Trigger"]


def test_a_gate_with_no_keys_is_open(gated):
    played = gated([bars(30), *FLAT], (20, 0), (38, 0), [])
    assert played.result.cheapest.length == pytest.approx(18, abs=0.3) and not played.survey.locks.gates


def test_a_key_behind_its_own_gate_is_named(gated):
    played = gated([bars(30), *FLAT], (20, 0), (38, 0), [(31, 0)])
    no_way = played.finding("no-way")
    assert played.result.verdict == "no-way" and (no_way.gates, no_way.keys) == ((0,), (0,))
    assert "stays shut" in no_way.message and played.result.demands.forced is None
    assert not played.result.reached_alive[played.survey.ledges.start[:, 0] > 31].any()


def test_a_key_that_is_too_high_names_the_jump_and_the_move_that_reach_it(gated):
    no_way = gated([bars(30), ("Ground", 0, 8, 0, 1.9), *FLAT], (20, 0), (38, 0), [(3, 1.9)]).finding("no-way")
    assert no_way.keys == (0,) and no_way.jump_height == pytest.approx(1.9) and "mantle" in no_way.moves.keys


def test_each_key_is_fetched_once_its_own_gate_is_open(gated):
    blocks = [bars(10, name="West"), bars(30, name="East"), *FLAT]
    way = gated(blocks, (20, 0), (38, 0), [(25, 0)], [(4, 0)]).result.cheapest
    assert [round(visit.at[0]) for visit in way.visits] == [25, 4] and way.gates == (0, 1)
    assert way.length == pytest.approx(5 + 21 + 34, abs=0.6)


def test_a_gate_that_the_player_starts_in_is_open_and_one_that_they_start_on_is_not(gated):
    blocks = [("Bars", 28, 30, 0, 2), *FLAT]
    assert "the player starts in it" in " ".join(gated(blocks, (29, 0), (38, 0), [(5, 0)]).survey.notes)
    assert len(gated(blocks, (29, 2), (38, 0), [(5, 0)]).survey.locks.gates) == 1


def test_a_low_gate_is_jumped_over(gated):
    way = gated([bars(30, top=1), *FLAT], (20, 0), (38, 0), [(1, 0)]).result.cheapest
    assert not way.visits and way.length < 22


@pytest.mark.parametrize("moves", [{}, {"dash": {}, "sprint": {}}])
def test_no_jump_goes_through_a_shut_gate(gated, moves):
    blocks = [("Bars", 21, 21.1, -1, 30), ("Ground", 0, 20, -1, 0), ("Ground", 22, 40, -1, 0)]
    way = gated(blocks, (15, 0), (38, 0), [(2, 0)], character=preset(extra=moves)).result.cheapest
    assert len(way.visits) == 1 and way.length > 13 + 36


def test_the_top_of_a_gate_is_no_way_over_for_a_player_who_cannot_get_up_there(gated):
    assert gated([bars(30, top=1.5), *FLAT], (20, 0), (38, 0), [(35, 0)]).result.verdict == "no-way"


CELLAR = [("Hatch", 16, 26, 5.5, 6), ("Ground", 0, 16, 5.5, 6), ("Ground", 26, 40, 5.5, 6), *FLAT]


def test_a_hatch_is_walked_across_and_then_fallen_through(gated):
    played = gated(CELLAR, (2, 6), (2, 0), [(38, 6)])
    way = played.result.cheapest
    assert played.kinds == {"walk", "drop"} and len(way.visits) == 1
    assert way.damage == pytest.approx((6 - 4) / 16 * 100) and played.result.demands.forced.height == 6


def test_play_may_begin_and_end_on_a_hatch(gated):
    way = gated(CELLAR, (18, 6), (24, 6), [(38, 6)]).result.cheapest
    assert not way.visits and way.moves[0].start[-1] == way.moves[-1].end[-1] == 6


def test_an_opened_hatch_is_no_floor(gated):
    blocks = [CELLAR[0], ("Bars", 8, 8.2, 6, 20), *CELLAR[1:]]
    assert gated(blocks, (12, 6), (2, 6), [(39, 6)], [(35, 6)]).result.verdict == "finishable"
    assert gated(blocks, (12, 6), (2, 6), [(35, 6)], [(35, 6)]).result.verdict == "no-way"


def test_an_opened_gate_is_no_step(gated):
    blocks = [("Block", 18, 20, 0, 1), ("Bars", 30, 30.2, 2, 20), *terraces(0, 2)]
    assert gated(blocks, (10, 0), (38, 2), [(2, 0)], [(5, 0)]).result.verdict == "finishable"
    assert gated(blocks, (10, 0), (38, 2), [(5, 0)], [(5, 0)]).result.verdict == "no-way"


def test_a_hatch_bars_a_ladder(gated):
    blocks = [("Hatch", 19, 21, 5.8, 6), ("Ground", 0, 19, 5.5, 6), ("Ground", 21, 40, 5.5, 6), *FLAT]
    way = gated([*blocks, ("Ladder", 19.5, 20.5, 0, 6)], (22, 0), (25, 6), [(38, 0)]).result.cheapest
    assert len(way.visits) == 1 and way.length > 16 + 17 + 6


def test_a_gate_bars_a_swim(gated):
    blocks = [("Bars", 20, 20.2, -9, 20), ("Ground", 0, 15, -9, 0), ("Ground", 25, 40, -9, 0), ("Bed", 15, 25, -9, -4)]
    way = gated([*blocks, ("Water", 15, 25, -4, 0)], (12, 0), (38, 0), [(2, 0)]).result.cheapest
    assert len(way.visits) == 1 and way.length == pytest.approx(10 + 36, abs=1.5)


def test_a_key_over_a_pit_is_taken_in_the_jump(gated):
    blocks = [bars(30), ("Ground", 0, 8, -1, 0), ("Ground", 11, 40, -1, 0)]
    played = gated(blocks, (20, 0), (38, 0), [(9.5, 1.5)])
    way = played.result.cheapest
    assert played.result.verdict == "finishable" and way.moves[way.visits[0].move].kind in ("jump", "drop")


def test_a_key_is_not_had_through_its_floor(gated):
    played = gated([bars(30), ("Ground", 4, 8, 2.4, 2.5), *FLAT], (20, 0), (38, 0), [(6, 2.5)])
    assert played.result.verdict == "no-way"


def test_a_saved_key_with_no_floor_is_lost(gated):
    played = gated([bars(30), *FLAT], (20, 0), (38, 0), [(6, 9)])
    assert played.result.verdict == "unchecked" and "The saved key" in played.finding("point-lost").message


def test_the_fall_to_a_key_is_forced_and_priced(gated):
    blocks = [bars(30, top=30), ("Ground", 0, 8, -12, -10), ("Ground", 8, 40, -12, 0)]
    link = [((1, -10), (12, 0), False)]
    played = gated(blocks, (20, 0), (38, 0), [(3, -10)], links=link)
    assert played.result.cheapest.damage == pytest.approx((10 - 4) / 16 * 100)
    assert played.result.demands.forced.height == 10 and played.finding("forced-damage").safe_height == 10

    harsh = played.under(changed(played.preset, fall_damage={"deadly_height": 9}))
    no_way = harsh.finding("no-way")
    assert no_way.safe_height == 10 and no_way.gates == (0,) and "fall of 10 m" in no_way.message


def test_damage_adds_up_there_and_back(gated):
    blocks = [bars(34, top=40), ("Ground", 0, 8, -1, 0), ("Ground", 8, 20, -1, 13), ("Ground", 20, 40, -1, 0)]
    link = [((1, 0), (12, 13), False)]
    assert gated(blocks, (14, 13), (38, 0), [], links=link).result.cheapest.damage == pytest.approx(56.25)
    assert gated(blocks, (14, 13), (38, 0), [(3, 0)], links=link).result.verdict == "no-way"


def test_a_place_on_the_only_way_is_not_skipped(gated):
    played = gated(FLAT, (2, 0), (38, 0), visit=[(20, 0)])
    assert played.ids == [] and [visit.name for visit in played.result.cheapest.visits] == ["Place 1"]


def test_a_fall_that_skips_a_place_is_named(gated):
    blocks = [("Ground", 0, 10, -1, 6), ("Ground", 10, 40, -1, 0)]
    played = gated(blocks, (7, 6), (38, 0), visit=[(1, 6)], links=[((1, 6), (12, 0), False)])
    assert played.result.cheapest.damage == 0 and "A fall of 6 m" in played.finding("skipped").message


def test_a_place_out_of_reach_leaves_the_level_finishable(gated):
    played = gated([("Ground", 4, 8, 5, 6), *FLAT], (20, 0), (38, 0), visit=[(6, 6)])
    assert played.result.verdict == "finishable" and "No way that visits it" in played.finding("skipped").message


def test_a_lift_waits_for_its_button(build):
    first = build(terraces(0, 8), (15, 0), (38, 8), rides=[(17.5, 20, 0.2, 0, 7.8)])
    button = (32, 0) if build.func is side_view else (2, 0, 0)
    level = first.survey.level
    if not level.is_3d:  # the ride needs a shape of its own there
        level = replace(level, pieces=(*level.pieces[:-1], np.array([[280, 320, -3.2, -3.2, 0, 0.0]])))
    else:
        deck = first.survey.frame.to_file(np.array(blockouts.box(17.5, 20, -2, 2, 0, 0.2))[:, :3])
        more = {"triangles": deck, "part": np.full(6, len(level.parts) - 1), "shell": np.zeros(6, dtype=np.int8)}
        level = replace(level, **{name: np.concatenate([getattr(level, name), each]) for name, each in more.items()})
    points = {"starts": first.settings.starts, "goals": first.settings.goals}
    way = play(level, gates=[{"part": "Ride", "keys": [button]}], **points).result.cheapest
    assert len(way.visits) == 1 and way.length == pytest.approx(first.result.cheapest.length + 26, abs=2)


def test_a_door_at_an_angle_bars_only_where_it_stands(tmp_path):
    door = blockouts.turned(blockouts.box(-6, 6, -0.1, 0.1, 0, 5), 45)
    level = blockouts.opened(tmp_path, "a.obj", blockouts.obj_text(Floor=blockouts.FLOOR, Bars=door))
    settings = {"starts": [(3, 0, 3)], "gates": [{"part": "Bars", "keys": [(19, 0, 19)]}]}
    assert play(level, goals=[(4, 0, -2)], **settings).result.cheapest.length == pytest.approx(26**0.5, abs=0.3)
    around = play(level, goals=[(-3, 0, -3)], **settings).result.cheapest
    assert not around.visits and around.length == pytest.approx(2 * np.hypot(18**0.5, 6.3), rel=0.08)


def with_file_gate(build, *keys, needs=1, **more):
    played = build([bars(30), *FLAT], (20, 0), (38, 0))
    level, frame = played.survey.level, played.survey.frame

    def point(x, y):
        return frame.position((x, 0, y) if level.is_3d else (x, y))

    part = next(part.key for part in level.parts if part.key.startswith("Bars"))
    lock = Lock(tuple(Key((point(*key),) * 2, f"Button {nth}") for nth, key in enumerate(keys, 1)), needs)
    level = replace(level, gates=(Gate(part, lock, "a button opens it", **more),))
    return play(level, starts=played.settings.starts, goals=played.settings.goals)


def test_the_nearest_of_the_buttons_that_would_do_are_pressed(build):
    way = with_file_gate(build, (2, 0), (16, 0), (35, 0), (25, 0), needs=2).result.cheapest
    assert [visit.name for visit in way.visits] == ["Button 2", "Button 4"]
    assert [visit.opens for visit in way.visits] == [(), (0,)]


def test_a_guessed_gate_that_bars_the_only_way_is_in_the_answer(build):
    answer = " ".join(with_file_gate(build, (35, 0), is_guessed=True).result.answer)
    assert "cannot be finished: no way leads to the goal" in answer and "is a guess: a button opens it" in answer


def test_a_gate_whose_key_is_deep_in_the_ground_stays_open(tmp_path):
    played = with_file_gate(
        lambda blocks, *points: side_view(tmp_path, [*blocks, ("Rock", 0, 9, 0, 30)], *points), (4, 9)
    )
    assert played.result.verdict == "finishable" and "its key is inside a solid" in " ".join(played.survey.notes)


def test_the_answer_counts_the_doors_on_its_way_that_are_taken_as_open(build):
    played = build(FLAT, (20, 0), (38, 0))
    frame, is_3d = played.survey.frame, played.survey.level.is_3d

    def door(name, x, bottom=0):
        corners = [(x, -2, bottom), (x + 0.1, 2, bottom + 3)] if is_3d else [(x, bottom), (x + 0.1, bottom + 3)]
        return OpenDoor(name, tuple(map(frame.position, corners)), "only a shot opens it")

    level = replace(played.survey.level, open_doors=(door("Behind", 10), door("Ahead", 30), door("Above", 33, 4)))
    answer = play(level, starts=played.settings.starts, goals=played.settings.goals).result.answer
    assert 'It goes through 1 door that is taken as open: "Ahead" (only a shot opens it).' in answer


def test_sixty_gates_in_a_row_are_opened_in_turn(tmp_path):
    castle = castles.enfilade(tmp_path)
    played = play(castle.level, gates=castle.gates, **castle.settings)
    opened = [played.survey.locks.gates[at].name for visit in played.result.cheapest.visits for at in visit.opens]
    assert opened == [f"Bars{at}" for at in range(60)]
    assert "trap" not in played.ids


def test_of_sixty_buttons_only_those_that_are_needed_are_pressed(tmp_path):
    castle = castles.courtyard(tmp_path)
    played = play(castle.level, gates=castle.gates, **castle.settings)
    way, gates = played.result.cheapest, played.survey.locks.gates
    assert {gates[at].name for at in way.gates} == {"Bars0", "Bars20", "Bars40", "Bars59"} and len(way.visits) == 6
