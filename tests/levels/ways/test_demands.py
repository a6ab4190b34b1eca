"""The forced fall and the skipping fall of blockouts whose heights are known."""

import pytest

from falldamage.levels.ways.assessment import assess
from falldamage.levels.ways.finding import accept
from falldamage.model.building import changed
from levels.ways.building import corridor, side_view, terraces
from support import preset

pytestmark = pytest.mark.usefixtures("without_cures")

BALCONY = [("Upper Floor", 2, 36, 7, 8), ("Ground", 36, 40, -1, 4), ("Ground", 0, 36, -1, 0)]
"""From (4, 8) to (1, 0), it is one fall of 8 m, or a long way round with two of 4 m."""


def heights(played):
    return tuple(fall and pytest.approx(fall.height, abs=0.01) for fall in played.result.demands)


def rule(played, safe, deadly):
    return played.under(changed(played.preset, fall_damage={"safe_height": safe, "deadly_height": deadly}))


def accepting(played, name):
    entry = accept(played.finding(name), played.survey.frame)
    return played._replace(settings=changed(played.settings, accepted=(entry,)))


def test_level_ground_demands_no_fall(build):
    assert build(terraces(0), (1, 0), (39, 0)).result.demands == ((0, (), (), "", "", (), False), None)


def test_the_tallest_of_the_falls_is_forced_even_if_it_kills(build):
    played = build(terraces(33, 28, 3, 0), (1, 33), (39, 0))
    forced = played.result.demands.forced
    assert "no-way" in played.ids and heights(played) == (25, None)
    assert (forced.start[0], forced.start[-1], forced.end[-1]) == pytest.approx((20, 28, 3), abs=0.5)


def test_a_balcony_is_skipped_by_its_own_height_whatever_that_costs(build):
    played = build(BALCONY, (4, 8), (1, 0))
    skip = played.result.demands.skip
    assert heights(played) == (4, 8) and "shortcut" in played.ids
    assert skip.leaves.startswith("Upper") and skip.lands.startswith("Ground")
    assert skip.start == pytest.approx(played.finding("shortcut").at)
    cured = rule(played, 4, skip.height)
    assert "shortcut" not in cured.ids and cured.result.demands == played.result.demands
    assert heights(rule(played, 1, 3)) == (4, 8)


def test_a_fall_is_mild_exactly_where_the_rule_makes_it_free(build):
    played = build(BALCONY, (4, 8), (1, 0))
    height = played.result.demands.skip.height
    free, hurting = (rule(played, height - less, 20) for less in (0.00005, 0.0002))
    assert free.result.shortest.damage == 0 and heights(free) == (4, None)
    assert hurting.result.shortest.damage > 0 and heights(hurting) == (4, 8)


def test_mild_goes_by_the_safe_height_of_the_class_that_plays(tmp_path):
    character = preset(extra={"variants": [{"name": "Cat", "overrides": {"fallDamage": {"safeHeight": 9}}}]})
    assert heights(side_view(tmp_path, BALCONY, (4, 8), (1, 0), character, variant="Cat")) == (4, None)


@pytest.mark.parametrize(
    ("name", "roles"), [("Water", {}), ("Hay", {"Hay": "no-fall-damage", "Hay2": "no-fall-damage"})]
)
def test_a_soft_landing_counts_as_no_fall(build, name, roles):
    played = build(
        [("Cliff", 0, 10, -1, 30), ("Ground", 10, 40, -1, 0), (name, 10, 40, 0, 1.5)], (1, 30), (39, 1.5), roles=roles
    )
    assert heights(played) == (0, None)


def test_water_that_drowns_is_no_way(build):
    played = build([*terraces(30, 0), ("Water", 20, 40, 0, 4)], (1, 30), (39, 4))
    assert heights(played) == (0, None)
    assert heights(played.under(preset(health={"drown_depth": 2}))) == (None, None)


def test_nothing_is_demanded_without_a_way(build):
    lava = [("Ground", 0, 10, -1, 5), ("Lava", 10, 30, -1, 1), ("Ground", 30, 40, -1, 5)]
    for start, goal in (((1, 5), (39, 5)), ((1, 5), None), (None, (39, 5))):
        assert heights(build(lava, start, goal)) == (None, None)


def test_a_lost_point_leaves_what_can_be_worked_out(build):
    played = build(terraces(9, 0), (1, 9), (39, 6))
    assert played.result.verdict == "unchecked" and heights(played) == (9, None)


def test_the_height_is_the_measured_one_and_names_the_modifier(tmp_path):
    snow = {"modifiers": [{"name": "Snow", "applies": "surface", "heightForgiven": 6}]}
    blocks = [("Ground", 0, 10, -1, 9), ("Snow", 10, 40, -1, 0)]
    played = side_view(tmp_path, blocks, (1, 9), (39, 0), preset(extra={"landingModifiers": snow}))
    assert played.result.cheapest.damage == 0
    assert heights(played) == (9, None) and played.result.demands.forced.modifiers == ("Snow",)


def test_an_accepted_fall_stays_accepted_while_its_finding_is_absent(build):
    played = rule(build(BALCONY, (4, 8), (1, 0)), 3, 20)
    for name, expected in (("shortcut", [False, True]), ("forced-damage", [True, False])):
        for safe, deadly in ((3, 20), (3, 6), (5, 20)):
            demands = rule(accepting(played, name), safe, deadly).result.demands
            assert [fall.is_accepted for fall in demands] == expected


@pytest.mark.parametrize(("at", "is_accepted"), [((2, 8, 1.6), True), ((36, 8, 0), False), ((2, 8), False)])
def test_an_entry_accepts_the_fall_from_anywhere_along_its_own_ledge(tmp_path, at, is_accepted):
    played = corridor(tmp_path, BALCONY, (4, 8), (1, 0))
    settings = changed(played.settings, accepted=[{"id": "shortcut", "at": at}])
    assert assess(played.survey, played.preset, settings).demands.skip.is_accepted == is_accepted
