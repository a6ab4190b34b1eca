"""The worst fall of a ledge: by a step, or by a run at any speed with the direction held."""

import csv
import math
import random

import numpy as np
import pytest

from falldamage.export.ledges import ledge_records, ledges_csv
from falldamage.levels.pricing import price
from falldamage.simulation.judge import PresetJudge
from levels import blockouts
from levels.blockouts import box
from levels.ways.building import WIDTH, corridor, play, side_view
from support import ROOT, command, preset

TOP = 34
CLIFF, GROUND = ("Ground", 0, 4, -1, TOP), ("Ground", 4, WIDTH, -1, 1)
START = (1, TOP + 0.5)
SHELF = [CLIFF, ("Ground", 4, 5, -1, TOP - 3), GROUND]
SPEED, GRAVITY, RADIUS, HEIGHT = 6, 9.81, 0.3, 1.8
both = pytest.mark.parametrize("build", [side_view, corridor])


def records(played, character=None):
    return ledge_records(played.survey, price(played.survey, PresetJudge(character or played.preset)))


def off_the_cliff(played, character=None):
    """The one ledge at the top of CLIFF."""
    (ledge,) = (
        each
        for each in records(played, character)
        if each["outward"][0] > 0.9 and abs(each["from"][0] - 4) < 0.1 and abs(abs(each["from"][1]) - TOP) < 0.1
    )
    return ledge


def worst(move, fall, outcome, damage):
    return {"move": move, "fallHeight": pytest.approx(fall, abs=0.001), "outcome": outcome, "damage": damage}


@both
def test_a_safe_drop_on_to_a_narrow_shelf_kills_a_runner(tmp_path, build):
    played = build(tmp_path, SHELF, START)
    ledge = off_the_cliff(played)
    assert (ledge["fallHeight"], ledge["outcome"], ledge["damage"]) == (3, "safe", 0)
    assert ledge["worst"] == worst("run", 33, "dead", 100)
    row = next(csv.DictReader(ledges_csv(played.survey, price(played.survey, PresetJudge(preset()))).splitlines()))
    assert {"outcome", "worstMove", "worstFallHeight", "worstOutcome", "worstDamage"} <= set(row)


@both
def test_the_finding_says_when_it_is_running_that_kills(tmp_path, build):
    moat = [CLIFF, ("Water", 4, 7, 1, 5), GROUND]
    finding = build(tmp_path, moat, START).finding("deadly")
    assert finding.message.startswith("Running off the edge") and "a fall of 33 m that kills" in finding.message
    assert finding.detail.startswith("Falls 33 m at a run")
    assert build(tmp_path, [CLIFF, GROUND], START).finding("deadly").message.startswith("Leaving the edge")


def test_a_sprinter_is_hurt_on_stairs(capsys):
    """A runner meets a slope s again after falling 2 (v s)² / g. Here that is 5.9 m, and the steps add up to one."""
    cases = ROOT / "tests/cases/moves"
    found = command(capsys, "level", cases / "sprint-stairs.tscn", "--preset", cases / "sprint-11.json", "--json").json
    (head,) = (each for each in found["ledges"] if each["outward"][0] > 0.9 and each["from"][1] > 1)
    assert (head["from"][1], head["length"], head["fallHeight"], head["outcome"]) == (12, 4, 0.3, "safe")
    assert (head["worst"]["move"], head["worst"]["outcome"]) == ("run", "hurt")
    assert head["worst"]["fallHeight"] == pytest.approx(2 * (11 * 0.3 / 0.35) ** 2 / 30, abs=0.65)


@both
@pytest.mark.parametrize(("speed", "hops"), [(4, []), (9, [2 * (9 * 0.5) ** 2 / GRAVITY])])
def test_stairs_are_a_ledge_only_where_a_runner_flies_far_down_them(tmp_path, build, speed, hops):
    steps = [("Ground", 4 + at / 2, 4.5 + at / 2, -1, TOP - (at + 1) / 4) for at in range(2 * WIDTH - 8)]
    played = build(tmp_path, [CLIFF, *steps], START, character=preset(extra={"sprint": {"speed": speed}}))
    found = [each["worst"]["fallHeight"] for each in records(played) if each["reachable"]]
    assert found == pytest.approx(hops, abs=0.55)


@both
def test_a_narrow_pit_that_only_a_middling_speed_falls_into(tmp_path, build):
    blocks = [CLIFF, ("Ground", 4, 6, -1, TOP - 3), ("Ground", 7, WIDTH, -1, TOP - 3), GROUND]
    assert off_the_cliff(build(tmp_path, blocks, START))["worst"] == worst("run", 33, "dead", 100)


@both
def test_a_pit_behind_a_wall_that_no_speed_gets_into(tmp_path, build):
    """To clear the wall the body goes so fast that it is over the pit before it is down at the rim."""
    wall, beyond = ("Ground", 4, 6, -1, TOP - 1), ("Ground", 7, WIDTH, -1, TOP - 3.5)
    blocks = [CLIFF, wall, beyond, GROUND]
    assert off_the_cliff(build(tmp_path, blocks, START))["worst"] == worst("run", 3.5, "safe", 0)


@both
def test_a_body_slides_down_a_wall_and_goes_on_under_it(tmp_path, build):
    blocks = [CLIFF, ("Ground", 4, 7, -1, TOP - 8), ("Ground", 6, 6.5, TOP - 2, TOP + 9), GROUND]
    ledge = off_the_cliff(build(tmp_path, blocks, START, move="run"))
    assert (ledge["fallHeight"], ledge["worst"]) == (8, worst("run", 33, "dead", 100))


@both
def test_a_slower_body_goes_under_the_slab_that_a_fast_one_lands_on(tmp_path, build):
    blocks = [CLIFF, ("Ground", 4, 6, -1, TOP - 9), ("Ground", 6, WIDTH, TOP - 2.5, TOP - 2), GROUND]
    assert off_the_cliff(build(tmp_path, blocks, START))["worst"] == worst("run", 33, "dead", 100)


@both
def test_a_runner_does_not_avoid_a_kill_volume(tmp_path, build):
    blocks = [CLIFF, ("Ground", 4, WIDTH, -1, TOP - 3), ("Spikes", 6, 6.2, TOP - 3, TOP - 2.5)]
    found = off_the_cliff(build(tmp_path, blocks, START))["worst"]
    assert (found["move"], found["outcome"]) == ("run", "dead")


@both
def test_the_rule_decides_which_fall_is_the_worst_with_no_new_survey(tmp_path, build):
    blocks = [
        CLIFF,
        ("Ground", 4, 6, -1, TOP - 8),
        ("Water", 6, WIDTH, TOP - 15, TOP - 10),
        ("Ground", 6, WIDTH, -1, 19),
    ]
    played = build(tmp_path, blocks, START)
    assert off_the_cliff(played)["worst"] == worst("step", 8, "hurt", 25)
    assert off_the_cliff(played, preset(health={"drown_depth": 2}))["worst"] == worst("run", 10, "dead", 100)


@both
def test_sprint_is_the_top_speed(tmp_path, build):
    """A fall of 3 m takes 0.78 s, which is 4.7 m at a run and 7 m at a sprint."""
    blocks = [CLIFF, ("Ground", 4, 10, -1, TOP - 3), GROUND]
    assert off_the_cliff(build(tmp_path, blocks, START))["worst"] == worst("step", 3, "safe", 0)
    sprinter = preset(extra={"sprint": {"speed": 9}})
    assert off_the_cliff(build(tmp_path, blocks, START, character=sprinter))["worst"]["outcome"] == "dead"


@both
def test_the_worst_is_never_milder_than_the_listed_fall_nor_than_a_step(tmp_path, build):
    terrace = [CLIFF, ("Ground", 4, WIDTH, -1, TOP - 3.8)]
    assert off_the_cliff(build(tmp_path, terrace, START, move="jump"))["worst"] == worst("jump", 5, "hurt", 6.25)
    moat = [CLIFF, ("Ground", 7, WIDTH, -1, TOP - 2), GROUND]
    ledge = off_the_cliff(build(tmp_path, moat, START, move="jump"))
    assert (ledge["outcome"], ledge["worst"]) == ("safe", worst("step", 33, "dead", 100))


@both
def test_a_fall_that_a_pad_catches_is_harmless(tmp_path, build):
    shaft = [CLIFF, ("Ground", 5, WIDTH, -1, TOP + 9), GROUND]
    played = build(tmp_path, shaft, START, pads=[(4.5, 1, 0, 5)])
    ledge = off_the_cliff(played)
    assert (ledge["outcome"], ledge["worst"]) == ("dead", worst("step", 33, "safe", 0))
    assert "deadly" not in played.ids
    beside = build(tmp_path, [CLIFF, GROUND], START, pads=[(4.5, 1, 0, 5)])
    assert off_the_cliff(beside)["worst"] == worst("run", 33, "dead", 100)


def test_a_run_of_ledge_is_cut_where_its_worst_fall_changes(tmp_path):
    """The shelf under the tower's east side is wide, but for a notch from north -2 to 2."""
    shelf = box(0, 1.5, -2, 2, 0, 30) + box(0, 9, -9, -2, 0, 30) + box(0, 9, 2, 9, 0, 30)
    text = blockouts.obj_text(Floor=box(-60, 60, -60, 60, -1, 0), Tower=box(-5, 0, -9, 9, 0, 33), Shelf=shelf)
    played = play(blockouts.opened(tmp_path, "level.obj", text))
    east = [each for each in records(played) if each["outward"][0] > 0.9 and each["from"][1] == 33]
    lengths = sorted((each["worst"]["outcome"], each["length"]) for each in east)
    assert lengths == [
        (outcome, pytest.approx(length, abs=0.3)) for outcome, length in [("dead", 3.4), *[("safe", 7.3)] * 2]
    ]


def scattered(seed):
    """Pillars, slabs and spikes under the cliff. They stand on whole metres, so no gap only just fits the body."""
    dice, blocks, left = random.Random(seed), [CLIFF, GROUND], 4
    while left < 22:
        width = dice.choice([1, 2, 3])
        blocks.append(("Ground", left, left + width, -1, TOP - dice.randint(2, 14)))
        left += width
    for name in dice.choices(["Ground", "Ground", "Ground", "Spikes"], k=dice.randint(0, 3)):
        left, top = dice.randint(6, 12), TOP - dice.randint(-2, 8)
        blocks.append((name, left, left + dice.randint(1, 4), top - dice.choice([0.5, 3]), top))
    return blocks


def brute_force(blocks, speeds):
    """The fall at each speed, in small steps of time and with no use of the survey. It is infinite into spikes."""
    left, right, bottom, top = np.array([block[1:] for block in blocks], dtype=float).T[..., None]
    is_deadly, tick = np.array([block[0] == "Spikes" for block in blocks]), 0.002

    def touches(x, y):
        return (x > left - RADIUS) & (x < right + RADIUS) & (y < top) & (y > bottom - HEIGHT)

    x, fall, time = np.full(len(speeds), 4 + RADIUS + 1e-6), np.full(len(speeds), np.nan), 0
    while np.isnan(fall).any():
        time += tick
        y = TOP - GRAVITY * time**2 / 2
        met = touches(x, y)
        landed = np.where(met[is_deadly].any(axis=0), np.inf, TOP - np.where(met, top, -99).max(axis=0))
        fall = np.where(np.isnan(fall) & met.any(axis=0), landed, fall)
        x = np.where(touches(x + speeds * tick, y)[~is_deadly].any(axis=0), x, x + speeds * tick)
    return fall


def worst_fall(played):
    """Under a rule by which only a kill volume kills, and a taller fall always costs more."""
    found = off_the_cliff(played, preset(safe_height=0, deadly_height=1000))["worst"]
    return math.inf if found["outcome"] == "dead" else found["fallHeight"]


@pytest.mark.parametrize("seed", range(40))
def test_the_worst_is_what_many_speeds_find_in_2d_and_in_3d(tmp_path, seed):
    blocks = scattered(seed)
    flat, deep = (worst_fall(build(tmp_path, blocks, None)) for build in (side_view, corridor))
    slower, exact, faster = (brute_force(blocks, np.linspace(0, SPEED * share, 400)).max() for share in (0.9, 1, 1.1))
    assert flat == pytest.approx(exact, abs=0.001)
    if slower == faster:  # or else the 3D grid may tip it
        assert deep == pytest.approx(flat, abs=0.001)
