"""What could not be checked is shown neither as fine nor as broken."""

import random
from dataclasses import replace

import pytest

from falldamage.analysis.level_basis import basis
from falldamage.levels.markers import Goal
from falldamage.levels.readers.formats import read_level
from falldamage.levels.ways.assessment import assess
from falldamage.levels.ways.finding import accept
from falldamage.model.building import changed
from levels import blockouts, maps
from levels.ways.building import FILES, play, terraces
from support import preset

FLAT = terraces(0)
WALLED = [*FLAT, ("Block", 18, 22, 0, 30)]
POINTER = '"wall.tscn" is only a Git LFS pointer.'


def incomplete(played, *sentences, **settings):
    survey = replace(played.survey, level=replace(played.survey.level, unread=sentences))
    entry = changed(played.settings, **settings)
    return played._replace(survey=survey, settings=entry, result=assess(survey, played.preset, entry))


def drawn(folder, picture, **markers):
    """A side view, with markers of the file's own. Points are tiles, with y down."""
    level = read_level(maps.save(folder / "level.tmj", maps.drawn(picture)))
    return replace(level, **{name: tuple((16 * x, 16 * y) for x, y in points) for name, points in markers.items()})


def test_the_three_verdicts(build):
    assert build(FLAT, (2, 0), (38, 0)).result.verdict == "finishable"
    assert build(WALLED, (2, 0), (38, 0)).result.verdict == "no-way"
    assert build(terraces(25, 0), (2, 25), (38, 0)).result.verdict == "no-way"
    without_goal = build(FLAT, (2, 0)).result
    assert without_goal.verdict == "unchecked" and "Add a goal where play ends." in without_goal.answer


@pytest.mark.parametrize("blocks", [FLAT, WALLED])
def test_a_level_that_was_not_read_whole_is_unchecked_either_way(build, blocks):
    played = incomplete(build(blocks, (2, 0), (38, 0)), POINTER)
    answer = " ".join(played.result.answer)
    assert (played.result.verdict, played.ids) == ("unchecked", ["level-incomplete"])
    assert POINTER in answer and "The level can" not in answer
    assert (played.result.cheapest is not None) == (blocks is FLAT)


def test_what_can_be_worked_out_of_an_incomplete_level_is_still_given(build):
    played = incomplete(build(terraces(3, 3, 0, 3), (2, 3), (15, 3)), POINTER)
    assert played.ids == ["level-incomplete", "trap"]


def test_a_level_with_no_start_still_tells_what_was_not_read():
    played = incomplete(play(FILES / "no-start.tmx"), POINTER)
    assert played.ids == ["level-incomplete"] and POINTER in played.result.answer[2]


def test_accepting_one_missing_file_accepts_no_other_and_outlasts_a_moved_start(build):
    played = incomplete(build(FLAT, (2, 0), (38, 0)), POINTER)
    accepted = [accept(played.finding("level-incomplete"), played.survey.frame)]
    assert incomplete(build(FLAT, (20, 0), (38, 0)), POINTER, accepted=accepted).result.verdict == "finishable"
    both = incomplete(played, POINTER, '"floor.tscn" is missing.', accepted=accepted).result
    assert both.verdict == "unchecked"
    assert [finding.message for finding in both.findings if not finding.accepted] == ['"floor.tscn" is missing.']


def test_a_grid_that_is_too_coarse_never_says_no_way(build):
    played = build(WALLED, (2, 0), (38, 0))
    result = assess(replace(played.survey, doubts=("Too coarse.",)), played.preset, played.settings)
    assert (result.verdict, result.findings) == ("unchecked", ()) and "Too coarse." in result.answer


@pytest.mark.parametrize("which", ["start", "goal", "link"])
@pytest.mark.parametrize(("height", "is_lost"), [(0, False), (1.9, False), (2.1, True)])
def test_a_saved_point_is_lost_beyond_two_metres_and_never_moved_in_silence(build, which, height, is_lost):
    start, goal, end = ((x, height * (which == name)) for name, x in (("start", 2), ("goal", 38), ("link", 30)))
    played = build(WALLED, start, goal, links=[((10, 0), end, True)])
    assert played.ids == ["point-lost"] * is_lost
    assert played.result.verdict == ("unchecked" if is_lost else "finishable")
    moved = [note for note in played.survey.notes if " is moved " in note]
    assert len(moved) == bool(height) and all(which in note and f"{height} m down" in note for note in moved)


@pytest.mark.parametrize(("height", "verdict"), [(2.9, "finishable"), (3.1, "unchecked")])
def test_the_files_own_goal_is_dropped_only_as_far_as_a_jump_reaches(tmp_path, height, verdict):
    marker = (64, 16 * (1 - height))
    played = play(replace(drawn(tmp_path, "P.... #####"), goals=(Goal((marker, marker)),)))
    assert played.result.verdict == verdict and f"is moved {height} m down" in played.survey.notes[0]
    assert ("point-lost" in played.ids) == (verdict == "unchecked")


def test_a_link_that_has_lost_its_floor_is_not_taken_for_no_way(build):
    played = build(WALLED, (2, 0), (38, 0), links=[((10, 0), (20, 10), False)])
    assert (played.result.verdict, played.ids) == ("unchecked", ["point-lost"])
    assert "has no floor under it, and is left out" in " ".join(played.survey.notes)


def test_an_accepted_lost_point_is_dropped_to_its_floor(build):
    played = build(FLAT, (2, 0), (38, 5))
    accepted = [accept(played.finding("point-lost"), played.survey.frame)]
    assert build(FLAT, (2, 0), (38, 5), accepted=accepted).result.verdict == "finishable"


@pytest.mark.parametrize(
    ("checkpoint", "detail"),
    [
        ((1.5, 3), None),
        ((4.95, 3), None),  # it only overlaps the block
        ((5.5, 2.5), "Inside a solid"),
        ((3.5, 3.5), "Inside a solid"),
        ((8.5, 1), "Kill volume"),
        ((12.1, 1), None),  # the body catches the rim
        ((12.5, 1), "No bottom"),
        ((15.5, 1), None),
        ((1.5, -16.9), None),
        ((1.5, -17), "Falls 20 m"),
    ],
)
def test_a_checkpoint_in_a_solid_or_over_a_deadly_fall(tmp_path, checkpoint, detail):
    picture = """
        ...............H.
        .....#.........H.
        P....#.........H.
        ########^^##..#..
    """
    played = play(drawn(tmp_path, picture, other_spawns=[checkpoint]))
    assert [each.detail for each in played.result.findings if each.id == "bad-spawn"] == [detail] * bool(detail)


@pytest.mark.parametrize(("x", "is_inside"), [(17.95, False), (20, True)])
def test_a_start_beside_a_wall_is_fine_and_one_inside_it_is_not(build, x, is_inside):
    assert ("bad-spawn" in build(WALLED, (x, 0), (2, 0)).ids) == is_inside


def test_a_start_on_a_slope_is_not_inside_it(tmp_path):
    text = "v 0 0 -5\nv 0 0 5\nv 10 10 5\nv 10 10 -5\nv -5 0 5\nv -5 0 -5\nf 1 2 3 4\nf 6 5 2 1\n"
    level, chance = blockouts.opened(tmp_path, "ramp.obj", text), random.Random(1)
    starts = [(x, x, chance.uniform(-4, 4)) for x in (chance.uniform(1, 9) for _ in range(20))]
    assert not {"bad-spawn", "point-lost"} & set(play(level, starts=starts).ids)


def test_whether_a_spawn_kills_follows_the_rule_without_a_new_survey(tmp_path):
    played = play(drawn(tmp_path, "P... ####", other_spawns=[(2, -11)]))
    assert "bad-spawn" not in played.ids
    assert "drops the player 12 m, which kills" in played.under(preset(deadly_height=12)).finding("bad-spawn").message


def test_a_level_whose_only_start_kills_is_not_finishable(tmp_path):
    level = drawn(tmp_path, "....... ##^####", starts=[(2.5, 0.5)])
    played = play(level, goals=[(96, 16)])
    assert (played.result.verdict, played.ids[0]) == ("unchecked", "bad-spawn")
    assert "aside" in " ".join(played.survey.notes)


def test_a_way_from_a_start_that_kills_is_no_proof(tmp_path):
    level = drawn(tmp_path, "...#... ...#... ...#... #######", starts=[(1, 3), (5, -30)])
    assert play(level, goals=[(96, 48)]).result.verdict == "unchecked"
    assert play(level, goals=[(32, 48)]).result.verdict == "finishable"


def test_checkpoints_are_checked_beside_the_designers_own_start(tmp_path):
    level = drawn(tmp_path, "....... ##^^^##", other_spawns=[(3.5, 0.5)])
    assert "bad-spawn" in play(level, starts=[(8, 16)]).ids


def test_no_way_names_what_may_carry_the_player_to_where_the_file_does_not_say(build):
    lift = ("Lift", 4, 6, 0, 0.2)
    played = build([*WALLED, lift], (2, 0), (38, 0), roles={"Lift": "moving", "Lift2": "moving"})
    played = played._replace(survey=replace(played.survey, level=replace(played.survey.level, senders=("Portal",))))
    played = played.under(played.preset)
    assert 'does not say where the player is taken by "Portal", "Lift' in played.finding("no-way").message
    assert "does not say" not in build(WALLED, (2, 0), (38, 0)).finding("no-way").message


def test_each_goal_that_is_not_reached_alive_names_its_own_cure(build):
    blocks = [("Ground", *box) for box in ((0, 30, -1, 25), (30, 40, -1, 0), (0, 2, 25, 30.5), (2, 4, 25, 27))]
    played = build(blocks, (8, 25), (10, 25))
    place = (lambda x, y: (x, y, 0)) if played.survey.level.is_3d else (lambda x, y: (16 * x, -16 * y))
    goals = [place(10, 25), place(3, 27), place(1, 30.5), place(38, 0)]
    played = play(played.survey.level, starts=played.settings.starts, goals=goals)
    unreached = [each for each in played.result.findings if each.id == "goal-unreached"]
    assert played.result.verdict == "finishable" and "3 other goals are not reached alive." in played.result.answer
    assert [each.jump_height for each in unreached] == [2, 3.5, None]
    assert [each.safe_height for each in unreached] == [None, None, 25]


def test_goals_that_touch_are_one_exit(tmp_path):
    level = drawn(tmp_path, "..... ..... ..... ..... P.... #####")
    door = tuple(Goal(((64, top), (80, top + 16))) for top in range(-64, 80, 16))
    assert "goal-unreached" not in play(replace(level, goals=door)).ids


def test_the_answer_names_what_it_rests_on(build):
    heavy = {"name": "Heavy", "overrides": {"airMove": {"jumpHeight": 0.5}, "fallDamage": {"safeHeight": 2}}}
    links = [((10, 0), (30, 0), False), ((4, 0), (6, 0), True)]
    played = build(WALLED, (8, 0), (38, 0), preset(extra={"variants": [heavy]}), links, variant="Heavy")
    rows = list(basis(played.survey, played.result, played.preset, played.settings))
    words = dict(rows)
    assert (
        words["Class"] == "Heavy" and words["Rule"].startswith("Free up to 2 m") and words["Jump"].startswith("0.5 m")
    )
    assert ["The cheapest way takes it" in text for heading, text in rows if heading == "Link"] == [True, False]
