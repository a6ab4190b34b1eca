"""`falldamage game` against the measured tables, and against each game's closed form at the heights between."""

import csv
import itertools
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from falldamage.games.catalog import GAMES
from support import command

TABLES = Path(__file__).parent / "tables"
HEIGHTS = range(1, 2501)


def rows(capsys, name, *options, first=1, last=2500):
    ran = command(capsys, "game", name, "--from", first, "--to", last, *options)
    assert ran.code == 0, ran.err
    return list(csv.DictReader(ran.out.splitlines()))


def column(found, name, kind=int):
    return [kind(row[name]) for row in found]


def least(holds, start=1):
    return next(n for n in itertools.count(start) if holds(n))


def test_every_table_is_a_game():
    assert {path.stem for path in TABLES.glob("*.csv")} == {*GAMES, "hexen-health"}


@pytest.mark.parametrize("name", GAMES)
def test_every_measured_row_is_printed_to_the_letter(capsys, name):
    header, *measured = (TABLES / f"{name}.csv").read_text().splitlines()
    heights = [int(row.split(",")[0]) for row in measured]
    printed = command(capsys, "game", name, "--from", 1, "--to", heights[-1]).out.splitlines()
    assert [printed[0], *(printed[height] for height in heights)] == [header, *measured]


def test_hexen_at_other_health_and_with_the_icon(capsys):
    measured = csv.DictReader((TABLES / "hexen-health.csv").read_text().splitlines())
    for (health, invulnerable), group in itertools.groupby(
        measured, lambda r: (r.pop("health"), r.pop("invulnerable"))
    ):
        printed = rows(capsys, "hexen", "--step", 7, "--health", health, *["--invulnerable"] * int(invulnerable))
        by_height = {row["height"]: row for row in printed}
        for row in group:
            assert by_height[row["height"]] == row


def hexen(speed, armour=0, extreme=10_000):
    damage = 0 if speed <= 23 else math.floor(Fraction(16 * speed, 23) ** 2 / 10 - 24)
    return extreme if speed >= 63 else damage - min(damage * armour // 100, 2 * armour)


def strife(speed):
    return 65536 * speed // 25000 if speed > 20 else 0


def zdoom(speed):
    return 0 if speed <= 19 else 1_000_000 if speed >= 84 else max(1, (11 * speed**2 - 30 * 128) // 256)


@pytest.mark.parametrize(
    ("name", "mid_air", "damage"),
    [
        ("doom", False, lambda speed: 0),
        ("hexen", False, hexen),
        ("hexen-fighter", False, lambda speed: hexen(speed, 15, 9970)),
        ("hexen-cleric", False, lambda speed: hexen(speed, 10, 10311)),
        ("hexen-mage", False, lambda speed: hexen(speed, 5, 10156)),
        ("hexen-monster", False, lambda speed: 10_000 * (speed > 23)),
        ("strife", False, strife),
        ("zdoom-ledge", False, zdoom),
        ("zdoom", True, zdoom),
        ("zdoom-hexen", True, lambda speed: hexen(speed, extreme=1_000_000)),
        ("zdoom-strife", True, strife),
    ],
)
def test_dooms_family_at_every_height(capsys, name, mid_air, damage):
    found = rows(capsys, name, last=3600)
    speeds = [least(lambda n, h=h: n * (n + 1) // 2 - (not mid_air) >= h) for h in range(1, 3601)]
    assert column(found, "landing_speed") == speeds
    assert column(found, "ticks") == [speed + mid_air for speed in speeds]
    assert column(found, "damage") == [damage(speed) for speed in speeds]


@pytest.mark.parametrize(
    ("name", "cue", "first", "last"),
    [
        ("doom", "oof", 36, 3100),
        ("strife", "oof", 36, 3100),
        ("hexen", "land", 36, 1952),
        ("hexen", "grunt", 78, 275),
        ("hexen", "scream", 595, 3100),
        ("hexen", "splat", 1830, 3100),
        ("hexen-mage", "splat", 1891, 3100),
        ("hexen-cleric", "splat", 1953, 3100),
        ("super-mario-64", "scream", 1210, 3100),
        ("super-mario-64", "squish", 1151, 3000),
        ("super-mario-64", "knockback", 3001, 3100),
    ],
)
def test_each_cue_has_its_range(capsys, name, cue, first, last):
    heard = [int(row["height"]) for row in rows(capsys, name, last=3100) if cue in row["cues"].split("|")]
    assert heard == list(range(first, last + 1))


@pytest.mark.parametrize(("name", "wedges"), [("super-mario-64", 2), ("super-mario-64-no-cap", 3)])
def test_mario_at_every_height(capsys, name, wedges):
    found, heights = rows(capsys, name, last=4000), np.arange(1, 4001)
    ticks = np.searchsorted(np.cumsum(np.minimum(4 * np.arange(99), 75)), heights) + 1
    assert column(found, "ticks") == ticks.tolist()
    assert column(found, "landing_speed") == np.minimum(4 * ticks, 75).tolist()
    assert column(found, "damage") == [wedges * ((h > 1150) + (h > 3000)) for h in heights.tolist()]


HALF_LIFE = (lambda n, h: n * n > 25 * (h - 2), 8, {k * k + 2 for k in range(50)})


@pytest.mark.parametrize(
    ("name", "lands", "gain", "ties", "damage"),
    [
        ("quake", lambda n, h: 25 * n * (n + 1) > 324 * h, 100 / 9, {500}, lambda speed: 5 * (speed > 650)),
        ("half-life", *HALF_LIFE, lambda speed: (speed - 580) * 100 // 444),
        ("counter-strike", *HALF_LIFE, lambda speed: (speed - 500) * 5 // 24),
        (
            "half-life-2",
            lambda n, h: 675 * n * n >= 10_000 * (h - 2),
            9,
            {27 * k * k + 2 for k in range(10)},
            lambda speed: (2 * speed - 1053) * 100 // 792,
        ),
    ],
)
def test_quake_and_half_life_at_every_height(capsys, name, lands, gain, ties, damage):
    expected = 1
    for height, row in zip(HEIGHTS, rows(capsys, name), strict=True):
        expected, ticks = least(lambda n, h=height: lands(n, h), expected), int(row["ticks"])
        assert abs(ticks - expected) <= (height in ties)
        assert float(row["landing_speed"]) == pytest.approx(gain * (ticks - 1), abs=0.01)
        assert int(row["damage"]) == max(0, damage(gain * (ticks - 1)))


def quake_2(height):
    """In whole 800ths of a unit, so that nothing rounds."""
    gap, speed, seen = height * 800, 0, 0
    for tick in itertools.count(1):
        if gap < 225:
            break
        speed += 8
        gap -= speed * 8
        if tick % 10 == 0 and gap >= 25:
            seen = speed
        if gap < 225:
            break
        gap -= gap % 100
    return tick, seen, max(1, (seen**2 - 300_000) // 20_000) if seen**2 > 300_000 else 0


def quake_3(height):
    gap, speed = height, 0
    for tick in itertools.count(1):
        moved = min(0.008 * (speed + 3.2), gap - 0.125)
        gap -= moved
        if gap < 0.375:
            square = speed**2 + 1600 * moved
            return tick, math.sqrt(square), 5 * (square > 400_000) + 5 * (square > 600_000)
        speed += 6


@pytest.mark.parametrize(("name", "model"), [("quake-2", quake_2), ("quake-3", quake_3)])
def test_the_later_quakes_at_every_height(capsys, name, model):
    found = rows(capsys, name)
    ticks, speeds, damage = map(list, zip(*map(model, HEIGHTS), strict=True))
    assert column(found, "ticks") == ticks
    assert column(found, "landing_speed", float) == pytest.approx(speeds, abs=0.01)
    assert column(found, "damage") == damage


def test_json_has_the_same_rows(capsys):
    assert command(capsys, "game", "Hexen", "--from", 599, "--to", 599, "--json").json == {
        "game": "hexen",
        "rows": [
            {"height": 599, "ticks": 35, "landingSpeed": 35, "damage": 35, "dead": False, "cues": ["scream", "land"]}
        ],
    }


@pytest.mark.parametrize(
    ("name", "height", "damage"),
    [
        ("strife", 2500, 0),
        ("zdoom", 3486, 0),
        ("zdoom", 3487, 1_000_000),
        ("hexen-monster", 276, 10_000),
        ("quake", 900, 0),
    ],
)
def test_only_the_largest_hits_pass_invulnerability(capsys, name, height, damage):
    assert column(rows(capsys, name, "--invulnerable", first=height, last=height), "damage") == [damage]


def test_an_unknown_name_lists_the_known_ones(capsys):
    ran = command(capsys, "game", "hexen-health", "--from", 1, "--to", 2)
    assert ran.code == 2
    assert all(name in ran.err for name in GAMES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("doom --from 5 --to 4", "must not be below"),
        ("doom --from -1 --to 4", "--from"),
        ("doom --from 1 --to 4 --step 0", "--step"),
        ("doom --from 1 --to 99999999999999999999999", "at most 1000000"),
        ("doom --from 1 --to 1000000", "larger --step"),
        ("doom --from 1 --to 4 --health 0", "above 0"),
        ("super-mario-64 --from 1 --to 4 --health 9", "at most 8"),
        ("super-mario-64 --from 1 --to 4 --invulnerable", "no invulnerability"),
    ],
)
def test_bad_input_prints_no_rows(capsys, arguments, cause):
    ran = command(capsys, "game", *arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
