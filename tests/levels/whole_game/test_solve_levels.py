"""`solve --levels`, held to what `check --levels` says of its answer."""

import random
import re
from functools import partial

import pytest

from falldamage import load_preset, save_preset
from falldamage.analysis.named_drops import judge_drops
from falldamage.analysis.solver.for_levels.rounds import solve_levels
from falldamage.analysis.whole_game.game import files_of, judge_game
from falldamage.analysis.whole_game.workers import LevelWorkers
from falldamage.levels.progress import Cancelled
from falldamage.model.edit import with_value
from levels import maps
from levels.made_games import marked
from levels.towers import EDGE, HOLE, tower
from support import command, preset

BROKEN = {"no-way", "forced-damage", "shortcut"}
HAY = {"name": "Hay", "applies": "surface", "heightFactor": 0.5}


class Game:
    """A folder of towers, and a preset that takes them all in."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.file, self.solved = folder / "game.json", folder / "solved.json"

    def build(self, **levels):
        for name, level in levels.items():
            maps.save(self.folder / f"levels/{name}.tmj", level)
        return self

    def solve(self, *flags, entries=(), modifiers=(), health=None, rule=None, **extra):
        extra["levels"] = [{"path": "levels/*.tmj"}, *entries]
        extra |= {"landing_modifiers": {"modifiers": modifiers}} if modifiers else {}
        save_preset(preset(health, extra=extra, **rule or {}), self.file)
        self.solved.unlink(missing_ok=True)
        ran = command(self._capsys, "solve", self.file, "--levels", "--json", "-o", self.solved, *flags)
        assert ran.code == ("conflict" in ran.json) == (not self.solved.exists())
        return ran.json

    def heights(self, *flags, **setup):
        """Of an answer that the check agrees with."""
        self.answer = self.solve(*flags, **setup)
        assert "conflict" not in self.answer, self.answer["message"]
        assert not self.broken(self.solved)
        return self.answer["fallDamage"]["safeHeight"], self.answer["fallDamage"]["deadlyHeight"]

    def broken(self, file):
        problems = command(self._capsys, "check", file, "--levels", "--json").json["problems"]
        failed = [check for check in judge_drops(load_preset(file)) if check.passed is False]
        return [problem for problem in problems if problem["id"] in BROKEN] + failed


@pytest.fixture
def game(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("falldamage.analysis.whole_game.workers.usable_cores", lambda: 1)
    monkeypatch.setattr("falldamage.levels.ways.playthrough.curing_moves", lambda survey, *_: 0 * survey.graph.in_play)
    return Game(tmp_path, capsys)


def accepted(name, kind, x, height, **more):
    return {"path": f"levels/{name}.tmj", "accepted": [{"id": kind, "at": [x * 16, -height * 16]} | more]}


def test_each_height_goes_to_the_level_that_sets_it(game):
    game.build(crypt=tower(forced=7), hall=tower(forced=5, skip=15), tower=tower(skip=12))
    assert game.heights() == (7, 12)
    assert game.answer["leftOut"] == []
    assert game.answer["message"] == (
        "Changed Safe Height from 4 m to 7 m, Deadly Height from 20 m to 12 m. "
        "Safe Height is set by crypt.tmj, which forces a 7 m fall. "
        "Deadly Height is set by tower.tmj, which is skipped by a 12 m fall. The rule now fits every level."
    )


def test_a_rule_that_fits_is_left_as_it_is(game):
    game.build(crypt=tower(forced=5), tower=tower(skip=12))
    assert game.heights(rule={"safe_height": 5.123, "deadly_height": 11.456}) == (5.123, 11.456)
    assert game.answer["message"] == "The rule already fits every level."


@pytest.mark.parametrize("seed", range(6))
def test_the_answer_passes_the_check_and_a_smaller_change_would_not(game, seed):
    chance = random.Random(seed)
    for nth in range(3):
        skip = round(chance.uniform(12, 19), 2)
        hole = round(skip - chance.uniform(2.3, 3), 2) if chance.random() < 0.5 else None
        game.build(**{f"level{nth}": tower(round(chance.uniform(4.3, 6.5), 2), skip, hole)})
    modifiers = [
        {"name": "Armour", "heightFactor": round(chance.uniform(1, 1.15), 2)},
        {"name": "Boots", "heightForgiven": round(chance.uniform(0, 1), 2)},
    ]
    variants = [
        {"name": "Heavy", "modifiers": ["Armour"], "overrides": {"health": {"maxHealth": 150}}},
        {"name": "Scout", "modifiers": ["Boots"]},
    ]
    drops = [{"name": "Roof", "height": round(chance.uniform(5, 7.5), 2), "expect": "safe"}]
    safe, deadly = game.heights(modifiers=modifiers, variants=variants, drops=drops)
    for field, back in (("safe_height", safe - 0.11), ("deadly_height", deadly + 0.11)):
        save_preset(with_value(load_preset(game.solved), ("fall_damage", field), back), game.file)
        assert game.broken(game.file), field


@pytest.mark.parametrize(("forced", "skip"), [(9, 8), (9, 9), (10.3, 6.2)])
def test_a_skip_is_never_made_free_and_the_cure_that_is_named_works(game, forced, skip):
    answer = game.build(crypt=tower(forced), hall=tower(5, 18), tower=tower(skip=skip)).solve()
    assert answer["conflict"] == ["levels/crypt.tmj", "levels/tower.tmj"]
    assert answer["message"].startswith(
        f"crypt.tmj forces a {forced} m fall, and tower.tmj is skipped by one of {skip} m."
    )
    words = r'Raise "Balcony Floor" at \(.*\) in tower.tmj by (.*) m, or soften the landing in crypt.tmj.$'
    rise = float(re.search(words, answer["message"])[1])
    assert forced < skip + rise <= forced + 0.6
    assert game.build(tower=tower(skip=skip + rise)).heights()[0] == pytest.approx(forced, abs=0.1)
    game.build(tower=tower(skip=skip), crypt=tower(forced, landing="Cushion"))
    assert game.heights(entries=[{"path": "levels/crypt.tmj", "roles": {"Cushion Floor": "no-fall-damage"}}])[0] == 5


def test_a_conflict_lists_the_other_levels_that_would_come_next(game):
    answer = game.build(crypt=tower(9), keep=tower(skip=8.5), tower=tower(skip=8)).solve()
    assert answer["message"].endswith("keep.tmj also has a skip that is too low.")


def test_a_skip_that_kills_today_does_not_come_alive(game):
    game.build(crypt=tower(forced=11), tower=tower(skip=10))
    assert game.solve(rule={"deadly_height": 9})["conflict"] == ["levels/crypt.tmj", "levels/tower.tmj"]


def test_one_class_may_force_what_another_skips_by(game):
    setup = {
        "modifiers": [{"name": "Armour", "heightFactor": 2}],
        "variants": [{"name": "Heavy", "modifiers": ["Armour"]}],
    }
    answer = game.build(keep=tower(forced=6, skip=11)).solve(**setup)
    assert answer["conflict"] == ["levels/keep.tmj as Heavy", "levels/keep.tmj as Base"]
    assert "forces a 6 m fall that counts as 12 m" in answer["message"]
    assert " by 1.5 m" in answer["message"]
    assert game.build(keep=tower(forced=6, skip=12.5)).heights(**setup) == (12, 12.5)


def test_a_class_with_a_shape_of_its_own_is_solved_by_itself(game):
    variants = [{"name": "Cat", "overrides": {"fallDamage": {"safeHeight": 10, "deadlyHeight": 30}}}]
    assert game.build(keep=tower(forced=6, skip=14)).heights(variants=variants, rule={"deadly_height": 11}) == (6, 11)
    assert game.answer["variants"][0]["overrides"]["fallDamage"] == {"safeHeight": 10, "deadlyHeight": 14}
    assert 'Deadly Height for "Cat" is set by keep.tmj' in game.answer["message"]


def test_a_named_drop_holds_or_is_named_in_the_conflict(game):
    game.build(tower=tower(skip=12))
    roof = {"name": "Roof", "height": 8, "expect": "hurt", "maxDamage": 20}
    safe, deadly = game.heights(drops=[roof])
    assert (8 - safe) / (deadly - safe) == pytest.approx(0.2, abs=0.02)
    answer = game.solve(drops=[roof | {"height": 13}])
    assert answer["conflict"] == ["levels/tower.tmj", "Roof"]
    assert answer["message"].endswith('or change "Roof".')


def test_a_forced_fall_on_to_hay_counts_for_less_and_the_next_one_binds(game):
    game.build(barn=tower(forced=12, landing="Hay"))
    assert game.heights(modifiers=[HAY])[0] == 6
    steps = ["P......", *["#......"] * 7, *["###...."] * 11, "###...G", "###hhhh"]
    game.build(barn=marked("\n".join(["......."] * 2 + steps)))
    (floor,) = (key for key, role in maps.roles(game.folder / "levels/barn.tmj").items() if role != "solid")
    hay = {"path": "levels/barn.tmj", "roles": {floor: "solid"}, "surfaces": {floor: "Hay"}}
    assert game.heights(modifiers=[HAY], entries=[hay])[0] == 7


def test_a_taller_skip_on_to_hay_is_not_hidden_by_a_lower_one(game):
    """The edge falls 14 m on to hay, which counts as 7, and the hole 11 m on to stone."""
    game.build(barn=tower(skip=14, hole=11))
    hay = [{"path": "levels/barn.tmj", "surfaces": {"Yard Floor": "Hay"}}]
    assert game.heights(modifiers=[HAY], entries=hay) == (4, 7)
    assert "conflict" in game.build(crypt=tower(8)).solve(modifiers=[HAY], entries=hay)


def test_a_skip_on_to_a_landing_that_makes_it_free_is_no_shortcut(game):
    hay = [{"path": "levels/barn.tmj", "surfaces": {"Yard Floor": "Hay"}}]
    assert game.build(barn=tower(skip=7)).heights(modifiers=[HAY], entries=hay) == (4, 20)


def test_an_accepted_shortcut_demands_nothing_and_hides_no_other(game):
    entries = [accepted("tower", "shortcut", EDGE, 12, cost=50)]
    assert game.build(tower=tower(skip=12)).heights(entries=entries) == (4, 20)
    assert game.build(tower=tower(skip=12, hole=9)).heights(entries=entries) == (4, 9)
    assert "The accepted shortcut in tower.tmj now kills" in game.answer["message"]
    entries = [accepted("tower", "shortcut", HOLE, 12)]
    assert game.heights(entries=entries) == (4, 12)
    assert "conflict" in game.build(crypt=tower(13)).solve(entries=entries)


def test_an_acceptance_does_not_lapse(game):
    """The 8 m fall costs 25 at first. With Deadly Height at 12 m, that takes a Safe Height of 6.67 m."""
    game.build(keep=tower(skip=12), tower=tower(skip=8))
    safe, deadly = game.heights(entries=[accepted("tower", "shortcut", EDGE, 8, cost=25)])
    assert (safe, deadly) == (pytest.approx(6.67, abs=0.11), 12)
    assert "Safe Height is set by tower.tmj, which has an accepted shortcut" in game.answer["message"]
    assert game.heights(entries=[accepted("tower", "shortcut", EDGE, 8)]) == (4, 12)


def test_accepted_damage_may_hurt_but_no_more_than_was_accepted(game):
    entries = [accepted("crypt", "forced-damage", 70, 8, cost=25)]
    assert game.build(crypt=tower(forced=8)).heights(entries=entries) == (4, 20)
    assert game.build(keep=tower(skip=12)).heights(entries=entries) == (pytest.approx(6.67, abs=0.11), 12)
    answer = game.build(keep=tower(skip=7)).solve(entries=[accepted("crypt", "forced-damage", 70, 8)])
    assert answer["conflict"] == ["levels/crypt.tmj", "levels/keep.tmj"]


def test_accepted_damage_does_not_accept_a_hole_that_its_way_hops_over(game):
    entries = [accepted("keep", "forced-damage", 78, 6)]
    assert game.build(keep=tower(6, 12, hole=9)).heights(entries=entries) == (4, 9)


def test_a_free_way_that_a_named_drop_makes_hurt_must_then_kill(game):
    """The 6 m fall is free at first. It cannot stay so while one of 5 m hurts, and would then be a shortcut."""
    game.build(keep=tower(skip=6))
    drops = [{"name": "Porch", "height": 5, "expect": "hurt"}]
    assert game.heights(rule={"safe_height": 7}, drops=drops) == (pytest.approx(4.95, abs=0.06), 6)


def test_a_start_above_its_floor_does_not_come_to_kill(game):
    answer = game.build(crypt=tower(spawn=13), keep=tower(skip=12)).solve()
    assert answer["conflict"] == ["levels/crypt.tmj", "levels/keep.tmj"]
    assert "crypt.tmj has a start or a checkpoint above a 13 m fall" in answer["message"]
    assert answer["leftOut"] == []


def test_steps_kill_by_their_amount_or_else_a_curve_is_offered(game):
    game.build(keep=tower(forced=6, skip=12))
    assert game.heights(rule={"steps": True}) == (6, 12)
    assert game.answer["fallDamage"]["secondStep"] == 1
    setup = {"rule": {"steps": True}, "modifiers": [{"name": "Roll", "applies": "always", "damageFactor": 0.5}]}
    message = game.solve(**setup)["message"]
    assert "Steps cannot make that kill. A Damage Curve can fit every level" in message
    assert message.endswith("Add --curve to use it.")
    assert game.heights("--curve", **setup) == (6, 12)
    assert game.answer["damageCurve"]["deadlyKills"]


def test_steps_do_not_go_down_to_free_a_fall_that_is_taller_than_a_skip(game):
    answer = game.build(crypt=tower(9), tower=tower(skip=8)).solve(rule={"steps": True})
    assert answer["conflict"] == ["levels/crypt.tmj", "levels/tower.tmj"]


def test_a_skip_that_is_accepted_as_the_cheapest_way_is_left_alone(game):
    """With Steps, the 6 m fall and the 12 m one cost the same, so the shorter way is the cheapest."""
    entries = [accepted("keep", "forced-damage", EDGE, 12, cost=25)]
    assert game.build(keep=tower(6, 12)).heights(rule={"steps": True}, entries=entries) == (4, 20)


def test_a_damage_curve_is_kept_or_says_why_it_cannot_kill(game):
    curve = {"points": [{"at": 4, "damage": 0}, {"at": 20, "damage": 1, "power": 2}]}
    assert game.build(keep=tower(forced=6, skip=12)).heights(damage_curve=curve) == (6, 12)
    assert game.answer["damageCurve"]["points"][-1]["power"] == 2
    answer = game.solve(damage_curve=curve | {"deadlyKills": False, "leavesHealth": 1})
    assert "while Deadly Height Kills is off" in answer["message"]


def test_a_level_with_no_way_at_all_is_a_conflict_that_no_rule_cures(game):
    answer = game.build(keep=tower(6), walled=marked("..#.. ..#.. ..#.. ..#.. P.#.G #####")).solve()
    assert answer["conflict"] == ["levels/walled.tmj"]
    assert answer["message"].startswith("No rule can cure walled.tmj: there is no way to the goal")


def test_a_level_whose_lack_of_a_way_is_accepted_lets_the_others_be_solved(game):
    game.build(keep=tower(6), walled=marked("..#.. ..#.. ..#.. ..#.. P.#.G #####"))
    assert game.heights(entries=[accepted("walled", "no-way", 4.5, -5)]) == (6, 20)


def test_an_unchecked_level_is_left_out_and_an_unreadable_one_stops_it(game, capsys):
    game.build(draft=marked("..... P.... #####"))
    entries = [{"path": "levels/draft.tmj"}]
    assert "No level could be checked" in game.solve(entries=entries)["message"]
    assert game.build(keep=tower(6)).heights(entries=entries)[0] == 6
    assert [(each["path"], each["reason"][:16]) for each in game.answer["leftOut"]] == [
        ("levels/draft.tmj", "There is no goal")
    ]
    text = command(capsys, "solve", game.file, "--levels").out
    assert "every level that was checked" in text
    assert "left out: draft.tmj: There is no goal" in text
    answer = game.build(cut='{"type": "ma').solve()
    assert answer["conflict"] == ["levels/cut.tmj"]
    assert answer["message"].endswith("Nothing was solved.")


def test_no_levels_and_a_pattern_that_matches_none(game, capsys):
    ran = command(capsys, "solve", "default", "--levels", "--json")
    assert (ran.code, ran.json["conflict"]) == (1, [])
    assert ran.json["message"].startswith("There is no level")
    assert game.solve()["conflict"] == ["levels/*.tmj"]


def test_text_is_in_the_presets_units_and_json_in_metres(game, capsys):
    answer = game.build(crypt=tower(9), tower=tower(skip=8)).solve(units={"name": "cm"})
    assert "forces a 9 m fall" in answer["message"]
    text = command(capsys, "solve", game.file, "--levels").out
    assert "forces a 900 cm fall" in text
    assert "by 150 cm" in text


def test_progress_only_rises_and_can_cancel(game):
    game.build(keep=tower(6, 12))
    character = preset(extra={"levels": [{"path": (game.folder / "levels/*.tmj").as_posix()}]})
    judge, shares = partial(judge_game, files_of(character), LevelWorkers(processes=0)), []
    assert solve_levels(character, judge, progress=shares.append).met
    assert shares == sorted(shares)

    def cancel(share):
        if share >= shares[-1]:
            raise Cancelled

    with pytest.raises(Cancelled):
        solve_levels(character, judge, progress=cancel)
