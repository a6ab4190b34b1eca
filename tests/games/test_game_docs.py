"""The figures that designers read, in the manual and in each game's summary, are the simulated ones."""

import re
from functools import cache

import pytest

from falldamage.analysis.fit import fit_game
from falldamage.games.catalog import GAMES
from falldamage.games.game_falls import fall
from falldamage.model.units import short
from support import ROOT

PAGE = (ROOT / "docs" / "classic-games.md").read_text(encoding="utf-8")
BEGINS = {
    "damage": lambda fell: fell.hit.damage > 0,
    "death": lambda fell: fell.dead,
    "extreme fall": lambda fell: fell.hit.damage >= 10_000,
    "oof": lambda fell: "oof" in dict(fell.cues).values(),
}


def table(heading):
    """The rows under a heading that begin with a game's name."""
    section = PAGE.split(f"# {heading}")[1].split("\n#")[0]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in re.findall(r"^\| `.*", section, re.M)]


@cache
def first(name, what):
    return next((str(height) for height in range(1, 2501) if BEGINS[what](fall(GAMES[name], height))), "never")


def test_the_table_of_games_is_true():
    assert [[name, *figures] for name, _, *figures in table("The games")] == [
        [name, first(name, "damage"), first(name, "death"), short(game.units_per_metre), short(fit.max_error, 1)]
        for name, game in GAMES.items()
        for fit in [fit_game(game)]
    ]


def test_the_corrections_are_true():
    rows = table("Where the source differs")
    assert rows
    assert [height for _, _, height, *_ in rows] == [first(name, what) for name, what, *_ in rows]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_height_in_a_summary_is_at_a_threshold(game):
    def outcome(height):
        fell = fall(game, height, min(25, game.full_health))
        return fell.hit.damage, [name for _, name in fell.cues]

    for height in map(int, re.findall(r"\b\d{3,}\b|\d+(?= units)", game.about)):
        assert outcome(height - 1) != outcome(height + 1), height
