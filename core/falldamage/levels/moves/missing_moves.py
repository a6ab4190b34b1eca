"""What a component that the player lacks would open up. Each is tried with its defaults, and by the sweep."""

from collections.abc import Callable

import numpy as np

from falldamage.levels.arrays import Ints, pick
from falldamage.levels.graph import NO_NODE, BareGraph, Footholds, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.exploring import Exploration, Trial
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.standing import footholds
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.simulation.player import Player, Use

_MOST_KEPT = 28
"""Trials. A damage edit seldom changes where the traps are, so the same ones are asked for again."""


class MoveTrials:
    def __init__(self, layout: Layout, player: Player, layout_for: Callable[[Player], Layout]) -> None:
        self._layout, self._player, self._layout_for = layout, player, layout_for
        self._kept: dict[tuple[Use, bytes, bytes], BareGraph] = {}
        self._crouched: Layout | None = None
        """It is as large as the survey's own, so it is only kept once real play has needed it."""

    def with_move(self, use: Use, origins: Ints, ends: Ints, progress: Progress) -> BareGraph:
        key = use, origins.tobytes(), ends.tobytes()
        if (graph := self._kept.get(key)) is None:
            graph = self._explored(use, origins, ends, progress)
            self._kept = dict(list(self._kept.items())[1 - _MOST_KEPT :]) | {key: graph}
        return graph

    def crouched_footholds(self, points: Floats) -> Footholds:
        if self._crouched is None:
            self._crouched = self._layout_for(self._with(Use.CROUCH))
        return footholds(self._crouched, points)

    def _with(self, use: Use) -> Player:
        return self._player.with_cure(use, self._layout.terrain.standing_height / TICKS_PER_METRE)

    def _explored(self, use: Use, origins: Ints, ends: Ints, progress: Progress) -> BareGraph:
        layout = self._layout
        is_local = bool(use) and not np.array_equal(origins, layout.starts)
        player = self._with(use)
        if use is Use.CROUCH:
            layout = self._crouched or self._layout_for(player)
            origins, ends = self._same_in(layout, origins), self._same_in(layout, ends)
        found = Exploration(layout, player, progress, Trial(origins, ends, is_local))
        in_play, moves = found.reached_from(origins), found.moves
        return BareGraph(
            nodes=layout.nodes,
            joins=layout.joins,
            moves=pick(moves, in_play[moves.source]),
            must_crouch=layout.must_crouch,
            starts=origins,
            goals=ends,
            in_play=in_play,
            passings=layout.gateways.passings,
            join_passing=layout.join_passing,
        )

    def _same_in(self, other: Layout, nodes: Ints) -> Ints:
        """A lower body has other patches of floor, but the same goals."""
        own = self._layout
        same, is_goal = other.footing(own.nodes.point[nodes]).node, own.nodes.kind[nodes] == NodeKind.GOAL
        same[is_goal] = other.goals[np.searchsorted(own.goals, nodes[is_goal])]
        for row in np.flatnonzero(same == NO_NODE).tolist():  # such as a ladder that hangs over a pit
            same[row] = np.linalg.norm(other.nodes.point - own.nodes.point[nodes[row]], axis=1).argmin()
        return same
