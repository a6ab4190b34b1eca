"""Ways, demands and findings in seeded keeps with gates, against a plain search over place, keys and health."""

from itertools import pairwise

import numpy as np
import pytest

from falldamage.levels.graph import MoveKind
from falldamage.levels.ways.verdict import Verdict
from levels.ways.brute_force import NO_KEYS, BruteForce
from levels.ways.building import play
from levels.ways.keeps import keep
from support import preset

pytestmark = pytest.mark.usefixtures("without_cures")
CHARACTER = preset(deadly_height=12)
"""Two of a keep's taller drops kill this one, so that it matters how damage adds up."""
SEEDS = {"side view": (*range(20), 176, 192), "corridor": (2, 6, 7, 10), "plan": range(1, 6)}
"""The corridors have gates to jump over and to duck under. In the last two side views, an opened gate is no step."""
CASES = [(shape, seed) for shape, seeds in SEEDS.items() for seed in seeds]


def disagreements(made, folder):
    level = made.level(folder)
    played, reference = play(level, CHARACTER, **made.settings), BruteForce(made, level, CHARACTER)
    result, forced = played.result, played.result.demands.forced
    can_finish = reference.cheapest() is not None
    if result.verdict is not (Verdict.FINISHABLE if can_finish else Verdict.NO_WAY):
        yield f"the verdict is {result.verdict}"
        return
    # Two surveys need not have the same small hops, so falls of up to a jump count as alike.
    expected, hop = reference.forced_fall(), CHARACTER.air_move.jump_height
    if (forced is None) != (expected is None) or (forced and abs(max(forced.height, hop) - max(expected, hop)) > 0.02):
        yield f"the forced fall is {forced and forced.height}, not {expected}"
    if can_finish:
        yield from _about_ways(made, result, reference)
        yield from _about_skips(made, played, reference)
        yield from _about_traps(made, played, reference)


def _about_ways(made, result, reference):
    through = made.must_visit if reference.cheapest(made.must_visit) else NO_KEYS
    for name, way in (("cheapest", result.cheapest), ("shortest", result.shortest)):
        visited = [_place_at(made, visit.at) for visit in way.visits]
        yield from (f"the {name} way goes through {gate} while it is shut" for gate in _shut_gates_passed(made, way))
        if not (replayed := reference.in_order(visited)) or replayed.damage > way.damage + 0.01:
            yield f"the {name} way's visits {visited} cost {replayed}, not {way.damage}"
        if not through <= set(visited):
            yield f"the {name} way leaves out a place that it must visit"
        # Where no way passes all of the places, it may still pass some.
        expected = getattr(reference, name)(made.must_visit & set(visited))
        if expected and name == "cheapest" and abs(way.damage - expected.damage) > 0.01:
            yield f"the cheapest way costs {way.damage}, not {expected.damage}"
        # The reference goes to the middle of the patch of floor that a key lies on, and back.
        elif expected and abs(way.length - expected.length) > 0.08 * expected.length + 2 * len(visited) + 1:
            yield f"the {name} way is {way.length:.1f} m long, not {expected.length:.1f} m"


def _place_at(made, point):
    return int(np.linalg.norm(made.in_survey(made.places) - point, axis=1).argmin())


def _shut_gates_passed(made, way):
    """Those that the player's knees or head are inside of, before the way has been at all of their keys."""
    for index, move in enumerate(way.moves):
        has_own_visits = move.kind is not MoveKind.WALK  # a flight may take a key on its way
        held = {_place_at(made, visit.at) for visit in way.visits if visit.move < index + has_own_visits}
        feet = np.vstack([np.linspace(one, other, 200) for one, other in pairwise(move.points)])
        body = np.vstack([feet + height * np.eye(feet.shape[1])[-1] for height in (0.5, 1.5)])
        for gate, keys in made.locks.items():
            low, high = made.in_survey(np.reshape(made.boxes[gate], (3, 2)).T)
            if not keys <= held and ((low + 0.05 < body) & (body < high - 0.05)).all(axis=1).any():
                yield gate


def _about_skips(made, played, reference):
    """A way that only just misses a place may count either way."""
    findings = [finding for finding in played.result.findings if finding.id == "skipped"]
    skipped = {_place_at(made, played.survey.locks.keys[key].point) for each in findings for key in each.keys}
    for place in made.must_visit:
        if reference.can_skip(place, margin=0 if place in skipped else 3.5) != (place in skipped):
            yield f"the place at {made.places[place]} is {'wrongly' if place in skipped else 'not'} called skipped"


def _about_traps(made, played, reference):
    in_traps = {node for finding in played.result.findings if finding.id == "trap" for node in finding.nodes.tolist()}
    nodes = played.survey.graph.footholds(made.in_survey(made.spots)).node.tolist()
    found, (certain, possible) = {spot for spot, node in enumerate(nodes) if node in in_traps}, reference.traps()
    if missed := certain - found:
        yield f"no trap is found at {[made.spots[spot] for spot in sorted(missed)]}"
    if made_up := found - possible:
        yield f"there is no trap at {[made.spots[spot] for spot in sorted(made_up)]}"


@pytest.mark.parametrize(("shape", "seed"), CASES)
def test_a_keep_with_gates_is_judged_as_by_brute_force(tmp_path, shape, seed):
    assert not list(disagreements(keep(shape, seed), tmp_path))
