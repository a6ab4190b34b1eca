"""A game as a Judge: metres, surfaces, jumps, cues and rescues."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from falldamage.errors import InputError
from falldamage.games.catalog import GAMES
from falldamage.games.game_falls import fall
from falldamage.games.judge import GameJudge
from falldamage.model.drops import Drop, Outcome, Surface
from falldamage.model.units import FEET

games = st.sampled_from(list(GAMES.values()))


def play(name, height, **options):
    """With lengths in map units."""
    return GameJudge(GAMES[name], 1).play(Drop(height=height, **options))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_costs_and_curve_agree_with_every_single_fall(game):
    heights = np.arange(game.table_top + 1)
    damage = np.array([fall(game, height).hit.damage for height in heights.tolist()])
    for scale in (game.units_per_metre, 52.49, 0.1, 1e5):
        judge = GameJudge(game, scale)
        costs, curve = judge.costs(heights / scale), judge.curve()
        assert costs.damage.tolist() == damage.tolist()
        assert costs.dead.tolist() == (damage >= game.full_health).tolist()
        drawn = np.interp((heights - 0.01) / scale, curve.heights, curve.shares)
        assert drawn == pytest.approx(np.minimum(damage / game.full_health, 1))
    assert len(curve.heights) == 2 * len(set(curve.shares)) - 1
    assert curve.shares[-1] == min(1, fall(game, 1_000_000).hit.damage / game.full_health)


@given(
    games,
    st.floats(0, 150),
    st.sampled_from([None, 16, 52.49, 1000]),
    st.sampled_from(Surface),
    st.floats(0, 2),
)
def test_a_played_drop_costs_what_the_level_shows(game, height, scale, surface, depth):
    judge = GameJudge(game, scale)
    result = judge.play(Drop(height=height, surface=surface, water_depth=depth)).result
    costs = judge.costs([height], surface, depth)
    assert (result.damage, result.outcome is Outcome.DEAD) == (costs.damage[0], costs.dead[0])


@given(games, st.floats(0, 100), st.booleans(), st.none() | st.floats(0, 1))
def test_the_body_goes_from_the_ledge_to_where_the_fall_ends(game, height, jump, rescue):
    end = None if rescue is None else rescue * height
    playback = GameJudge(game).play(Drop(height=height, jump=jump and bool(game.motion.jump), rescue_at=end))
    air_time = playback.result.air_time
    path = [playback.height_at(time) for time in np.linspace(0, air_time, 50)]
    assert (path[0], path[-1]) == pytest.approx((height, end or 0))
    assert all(lower <= upper for upper, lower in pairwise(path[int(np.argmax(path)) :]))
    assert max(path) <= playback.peak + 1e-9
    assert playback.result.fall_height == pytest.approx(playback.peak - (end or 0))
    assert all(0 <= cue.time <= air_time for cue in playback.cues)


def test_the_body_follows_the_games_ticks():
    playback = GameJudge(GAMES["doom"]).play(Drop(height=36 / 32))
    assert [playback.height_at(tick / 35) * 32 for tick in range(10)] == pytest.approx(
        [36, 36, 34, 31, 27, 22, 16, 9, 1, 0]
    )
    assert playback.result.landing_speed == pytest.approx(9 * 35 / 32)
    assert playback.cues == ((pytest.approx(9 / 35), "oof"),)


@pytest.mark.parametrize(
    ("name", "apex"), [("hexen", 45), ("strife", 36), ("zdoom", 36), ("half-life", 45), ("super-mario-64", 242)]
)
def test_a_jump_adds_its_apex(name, apex):
    assert play(name, 100, jump=True).result.fall_height == pytest.approx(100 + apex, abs=0.02)


def test_a_jump_moves_the_threshold_by_its_apex():
    assert [play("hexen", height - 45, jump=True).result.damage for height in (275, 276)] == [0, 3]
    # ZDoom doubles the first step off a ledge only, and not at the top of a jump.
    assert [play("zdoom-ledge", height - 36, jump=True).result.damage for height in (190, 191)] == [0, 2]


@pytest.mark.parametrize(
    ("height", "health", "left", "words"),
    [
        (528, 25, 1, "mercy cuts the deadly 28 damage to 24"),
        (527, 25, 0, "exactly equal"),
        (300, 1, 0, "no mercy for a player with 1 health"),
        (741, 25, 0, "square of the speed"),
        (1953, 100, 0, "extreme fall"),
    ],
)
def test_the_reason_names_hexens_deciding_rule(height, health, left, words):
    result = play("hexen", height, health=health).result
    assert result.health == left
    assert words in result.reason


def test_the_reason_gives_the_designers_units_and_the_games():
    reason = GameJudge(GAMES["hexen"], 1 / 0.0254, FEET).play(Drop(height=7.62)).result.reason
    assert reason.startswith("The 25 ft fall is 300 map units. It lands after 25 ticks at 25 units a tick: ")


def test_mario_counts_wedges():
    playback = play("super-mario-64", 3001, health=4)
    assert (playback.full_health, playback.result.damage, playback.result.outcome) == (8, 4, Outcome.DEAD)


@pytest.mark.parametrize(
    ("name", "depth", "damage"),
    [
        ("quake", 2, 0),
        ("quake", 0.5, 5),
        ("half-life", 2, 0),
        ("counter-strike", 2, 0),
        ("half-life-2", 2, 0),
        ("super-mario-64", 1, 0),
        ("hexen", 500, 87),
        ("strife", 500, 125),
        # This fall lands at 1280 in Quake II, a severity of 163.84, and at 1314 in Quake III, one of 172.7.
        ("quake-2", 0, 66),
        ("quake-2", 10, 25),
        ("quake-2", 30, 5),
        ("quake-2", 60, 0),
        ("quake-3", 10, 10),
        ("quake-3", 30, 5),
        ("quake-3", 60, 0),
    ],
)
def test_water_follows_the_games_rule(name, depth, damage):
    result = play(name, 1151, surface=Surface.WATER, water_depth=depth).result
    assert result.damage == damage
    assert "water" in result.reason.lower() or "soften nothing" in result.reason


def test_each_height_may_have_its_own_water_depth():
    assert GameJudge(GAMES["quake-2"], 1).costs([1151] * 4, Surface.WATER, [0, 10, 30, 60]).damage.tolist() == [
        66,
        25,
        5,
        0,
    ]


def test_only_some_games_have_a_no_damage_floor():
    results = {name: play(name, 1151, surface=Surface.NO_FALL_DAMAGE).result for name in GAMES}
    for name, result in results.items():
        has_one = name.startswith(("zdoom", "super-mario", "quake-3"))
        assert result.damage == (0 if has_one else play(name, 1151).result.damage)
        assert ("has no floor that cancels" in result.reason) != has_one


def test_a_hexen_liquid_splashes_and_mutes_a_light_landing():
    assert [cue.name for cue in play("hexen", 40, surface=Surface.WATER).cues] == ["splash"]


def test_a_rescue_is_free_and_keeps_a_scream_that_has_begun():
    # The scream begins with tick 35, when the body has fallen 594 units.
    late, early = (play("hexen", 2000, rescue_at=2000 - fallen) for fallen in (595, 593))
    assert late.cues == ((pytest.approx(34 / 35), "scream"),)
    assert early.cues == ()
    assert (late.rescued, late.result.outcome, late.result.health) == (True, Outcome.SAFE, 100)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("doom", {"jump": True}, "no jump in Doom"),
        ("quake", {"air_jump_at": 1}, "no air jump"),
        ("super-mario-64", {"health": 8.5}, "at most 8"),
        ("quake-3", {"health": 126}, "at most 125"),
        ("hexen", {"rescue_at": 11}, "above the top of the fall"),
    ],
)
def test_what_a_game_cannot_do_is_refused(name, options, cause):
    with pytest.raises(InputError, match=cause):
        play(name, 10, **options)


@pytest.mark.parametrize("scale", [0, -1, float("nan"), 2e6])
def test_a_useless_scale_is_refused(scale):
    with pytest.raises(InputError, match="Units per Metre"):
        GameJudge(GAMES["doom"], scale)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_greatest_heights_are_answered_or_refused(game):
    highest = play(game.id, 1_000_000).result.damage
    judge = GameJudge(game, 1_000_000)
    assert judge.costs([-1, np.nan, 1_000_000, np.inf]).damage.tolist() == [0, 0, highest, highest]
    assert judge.costs([]).damage.size == 0
    with pytest.raises(InputError, match="1 m at this scale"):
        judge.play(Drop(height=1_000_000))


def test_the_catalog_and_the_commands_load_without_numpy():
    script = "import sys, falldamage.games.catalog, falldamage.cli.games; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
