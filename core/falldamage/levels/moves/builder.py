"""The graph of one level for one character."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.graph import Graph, LowJump, NodeKind
from falldamage.levels.moves.exploring import Exploration
from falldamage.levels.moves.jump_trials import HIGHEST_JUMP_TRIED, JumpTrials
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.patches import slanting_joins
from falldamage.levels.moves.settling import settle_points
from falldamage.levels.moves.walking import Walker
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.terrain import Takeoffs
from falldamage.model.components import AirMove
from falldamage.simulation.flight import Flight


class GraphBuilder(NamedTuple):
    layout: Layout
    edges: Takeoffs
    """The edges of the floor."""
    air: AirMove | None
    run_speed: float

    @property
    def flight(self) -> Flight:
        return Flight.of(self.air or AirMove(jump_height=0))

    @property
    def has_spawn(self) -> bool:
        return len(self.layout.starts) + len(self.layout.other_spawns) > 0

    def build(self, progress: Progress) -> Graph:
        """With no spawn there is nothing to explore from, and everything counts as reached."""
        layout, grid = self.layout, self.layout.terrain.grid
        nodes, joins, moves = layout.nodes, layout.joins, layout.moves
        reached, in_play = np.ones(len(layout.region), dtype=np.bool_), np.zeros(len(layout.region), dtype=np.bool_)
        if self.has_spawn:
            found = Exploration(layout, self.edges, self.flight, self.run_speed, progress)
            moves, reached, in_play = stacked(found.moves), found.reached, found.reached_from(layout.starts)
        moves = pick(moves, np.flatnonzero(in_play[moves.source]))
        if grid.is_side_view:
            nodes = nodes._replace(point=nodes.point[:, ::2], box=nodes.box[..., ::2])
            moves = moves._replace(start=moves.start[:, ::2], turn=moves.turn[:, ::2], end=moves.end[:, ::2])
        elif self.has_spawn:
            open_to_cross = (in_play & (nodes.kind == kind) for kind in (NodeKind.FLOOR, NodeKind.WATER))
            joins = stacked([joins, *(slanting_joins(grid, nodes.point, joins, wanted) for wanted in open_to_cross)])
        return Graph(
            nodes=nodes,
            joins=joins,
            moves=moves,
            starts=layout.starts,
            goals=layout.fixtures.goals,
            settled=settle_points(layout),
            reached=reached,
            in_play=in_play,
            straighten=Walker(layout.terrain, layout.neighbours).straighten,
        )

    def low_jump(self, graph: Graph, ledge_nodes: Ints, progress: Progress) -> LowJump | None:
        """If no goal is reached, the least Jump Height that reaches one. Failing that, in a side view where a high jump
        reaches over twice the ledges, the least that reaches nine tenths of those.
        """
        reached, trials = graph.in_play, self._trials(progress)
        counts_ledges = self.layout.terrain.grid.is_side_view and 2 * reached[ledge_nodes].sum() < len(ledge_nodes)
        if not (trials and len(graph.starts) and (len(graph.goals) or counts_ledges)) or reached[graph.goals].any():
            return None
        reaches_goal, most = bool(trials.highest[graph.goals].any()), trials.highest[ledge_nodes].sum()
        if not (reaches_goal or (counts_ledges and most > 2 * reached[ledge_nodes].sum())):
            return None
        height, best = trials.least(
            lambda tried: tried[graph.goals].any() if reaches_goal else tried[ledge_nodes].sum() >= 0.9 * most
        )
        return LowJump(height, reaches_goal, int(best[ledge_nodes].sum()))

    def goal_jumps(self, graph: Graph, progress: Progress) -> dict[int, float]:
        """Where some goals are reached, the least Jump Height for each other goal's node that one would reach."""
        reached, trials = graph.in_play[graph.goals], self._trials(progress)
        if not (trials and reached.any()):
            return {}
        return {
            goal: trials.least(itemgetter(goal))[0] for goal in graph.goals[~reached].tolist() if trials.highest[goal]
        }

    def _trials(self, progress: Progress) -> JumpTrials | None:
        def reach(jump_height: float, progress: Progress) -> Mask:
            flight = self.flight._replace(jump_height=jump_height)
            found = Exploration(self.layout, self.edges, flight, self.run_speed, progress)
            return found.reached_from(self.layout.starts)

        own = self.flight.jump_height
        return JumpTrials(own, reach, progress) if own < HIGHEST_JUMP_TRIED else None

    def notes(self, graph: Graph) -> Iterator[str]:
        layout, asked = self.layout, len(self.layout.markers.starts)
        if not self.has_spawn:
            cause = "No start point is over a floor that the body fits on" if asked else "There is no start point"
            yield f"{cause}, so every ledge counts as reachable, roofs and outer faces too."
        if self.has_spawn and not graph.in_play[layout.floorless_goals].all():
            yield "A goal is over no floor that the body fits on. If it is in a wall or off the level, move it."
