"""The demands of seeded random graphs, against a list of all their ways."""

import math
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from falldamage.levels.graph import NO_LEG, NO_PART, Joins, MoveKind, Moves, NodeKind, Nodes
from falldamage.levels.results import LandsOn
from falldamage.levels.ways.assessment import assess
from falldamage.model.building import changed
from levels.ways.building import side_view, terraces
from support import preset

NODES, STARTS, GOALS = 9, (0, 1), (7, 8)
DROWNS_AT = 2


class Hop(NamedTuple):
    source: int
    target: int
    length: float
    fall: float
    surface: LandsOn = LandsOn.GROUND
    depth: float = 0.0
    is_tight: bool = False


def random_hops(chance):
    """The further a hop gets, the taller its fall tends to be, as in a level that is played downward."""
    for _ in range(chance.randint(10, 30)):
        source = chance.randrange(GOALS[0])
        target = min(max(source + chance.choice([-2, -1, 1, 1, 1, 2, 2, 3, 5]), len(STARTS)), NODES - 1)
        fall = max(abs(target - source) * 3 + chance.randint(-8, 8) / 2, 0)
        (surface,) = chance.choices(list(LandsOn), weights=(14, 2, 1, 1))
        depth = chance.choice([1, 3]) * (surface is LandsOn.WATER)
        if source != target:
            yield Hop(source, target, chance.uniform(5, 20), fall, surface, depth, chance.random() < 0.2)


@pytest.fixture(scope="module")
def with_graph(tmp_path_factory):
    """All nodes lie at one point, so that a way is just as long as its hops."""
    played = side_view(tmp_path_factory.mktemp("flat"), terraces(0), (1, 0), (39, 0))
    kinds = np.full(NODES, NodeKind.FLOOR, dtype=np.uint8)
    kinds[list(STARTS)], kinds[list(GOALS)] = NodeKind.START, NodeKind.GOAL
    none, nowhere = np.empty(0, dtype=np.intp), np.zeros(NODES)
    nodes = Nodes(kinds, np.zeros((NODES, 2)), np.zeros((NODES, 2, 2)), nowhere, nowhere, np.full(NODES, NO_PART))

    def with_graph(hops):
        source, target, length, fall, surface, depth, is_tight = map(np.array, zip(*hops, strict=True))
        points, nothing = np.zeros((len(hops), 2)), np.zeros(len(hops), dtype=np.uint8)
        moves = Moves(
            **dict.fromkeys(("start", "turn", "end"), points),
            **dict.fromkeys(("uses", "eased_by", "peak"), nothing),
            kind=nothing + MoveKind.LINK.code,
            source=source,
            target=target,
            is_tight=is_tight,
            leg=np.full(len(hops), NO_LEG),
            fall_height=fall.astype(float),
            surface=surface.astype(np.uint8),
            water_depth=depth.astype(float),
            part=np.full(len(hops), NO_PART),
            length=length.astype(float),
            passing=np.zeros(len(hops), dtype=np.int32),
        )
        every = np.ones(NODES, dtype=np.bool_)
        graph = replace(played.survey.graph, nodes=nodes, joins=Joins(none, none), moves=moves, must_crouch=~every)
        graph = replace(
            graph, starts=np.array(STARTS), goals=np.array(GOALS), in_play=every, settled=(), join_passing=none
        )
        survey = replace(
            played.survey, graph=graph, ledges=replace(played.survey.ledges, node=0 * played.survey.ledges.node)
        )

        def judged(safe_height, deadly_height=20):
            rule = {"safe_height": safe_height, "deadly_height": deadly_height}
            character = changed(preset(health={"drown_depth": DROWNS_AT}), fall_damage=rule)
            return assess(survey, character, played.settings, with_cures=False)

        return judged

    return with_graph


def all_ways(hops, nodes, length=0.0, tallest=0.0):
    """The length and the tallest fall of every way that comes to no node twice."""
    if nodes[-1] in GOALS:
        yield length, tallest
    for hop in hops:
        if (
            hop.source == nodes[-1]
            and hop.target not in nodes
            and hop.surface != LandsOn.KILL
            and hop.depth <= DROWNS_AT
        ):
            fall = hop.fall if hop.surface == LandsOn.GROUND else 0
            yield from all_ways(hops, [*nodes, hop.target], length + hop.length, max(tallest, fall))


def by_brute_force(hops, safe_height):
    ways = [way for start in STARTS for way in all_ways(hops, [start])]
    forced = min((tallest for _, tallest in ways), default=None)
    mild = min((length for length, tallest in ways if tallest <= max(forced, safe_height)), default=-math.inf)
    return forced, min((tallest for length, tallest in ways if length <= 0.75 * mild), default=None)


def test_the_demands_are_those_that_a_list_of_all_ways_gives(with_graph):
    kinds = set()
    for seed in range(150):
        chance = random.Random(seed)
        judged = with_graph(hops := list(random_hops(chance)))
        for safe_height in chance.sample([0, 2, 4, 5.5, 8], 2):
            demands = judged(safe_height, safe_height + chance.choice([1, 4, 30])).demands
            assert tuple(fall and fall.height for fall in demands) == by_brute_force(hops, safe_height), seed
            kinds.add(tuple(fall is None for fall in demands))
    assert len(kinds) == 3


def test_a_shortcut_past_a_free_way_has_a_skipping_fall_and_is_cured_by_making_that_deadly(with_graph):
    cured = 0
    for seed in range(150):
        judged = with_graph(list(random_hops(random.Random(seed))))
        before = judged(6)
        if "shortcut" in [finding.id for finding in before.findings] and not before.cheapest.damage:
            after = judged(6, before.demands.skip.height)
            assert "shortcut" not in [finding.id for finding in after.findings] and not after.cheapest.damage, seed
            cured += 1
    assert cured > 10


def test_a_fall_that_saves_little_over_a_free_tight_jump_is_no_shortcut(with_graph):
    result = with_graph([Hop(0, 8, 100, 0), Hop(0, 8, 50, 0, is_tight=True), Hop(0, 8, 45, 9)])(4)
    assert (result.cheapest.length, result.shortest.length) == (100, 45)
    assert "shortcut" not in [finding.id for finding in result.findings] and result.demands.skip is None
