"""The graph of one level for one character."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.graph import Graph, Legs, LowJump, NodeKind
from falldamage.levels.moves.exploring import Exploration, Trial
from falldamage.levels.moves.gated import tops_that_matter
from falldamage.levels.moves.higher_jumps import JumpTrials, climbs_back
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.missing_moves import MoveTrials
from falldamage.levels.moves.patches import slanting_joins
from falldamage.levels.moves.retracing import flown_toward
from falldamage.levels.moves.settling import settle_points
from falldamage.levels.moves.standing import floor_heights, footholds
from falldamage.levels.moves.walking import Walker
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.simulation.player import Player


class GraphBuilder(NamedTuple):
    layout: Layout
    player: Player
    layout_for: Callable[[Player], Layout]
    """Builds the level again, for a player whose body is another."""

    @property
    def has_spawn(self) -> bool:
        return len(self.layout.starts) + len(self.layout.other_spawns) > 0

    def build(self, progress: Progress) -> Graph:
        """With no spawn there is nothing to explore from, and everything counts as reached."""
        layout, grid = self.layout, self.layout.terrain.grid
        nodes, joins, moves, legs = layout.nodes, layout.joins, layout.moves, Legs.none()
        reached, in_play = np.ones(len(layout.region), dtype=np.bool_), np.zeros(len(layout.region), dtype=np.bool_)
        unlocked = in_play
        if self.has_spawn:
            found = Exploration(layout, self.player, progress)
            moves, legs, reached, in_play = found.moves, found.legs, found.reached, found.reached_from(layout.starts)
            unlocked = found.connections.unlocked_from(layout.starts)
        moves, own = pick(moves, in_play[moves.source]), grid.own_axes
        if self.has_spawn and not grid.is_side_view:
            open_to_cross = (in_play & (nodes.kind == kind) for kind in (NodeKind.FLOOR, NodeKind.WATER))
            is_low = layout.must_crouch  # a slanting join would cut a corner that is too low to walk under
            upright = pick(joins, ~is_low[joins.one] & ~is_low[joins.other] & (layout.join_passing == 0))
            joins = stacked([joins, *(slanting_joins(grid, nodes.point, upright, wanted) for wanted in open_to_cross)])
        passings = layout.gateways.passings
        passings.let_vanish(tops_that_matter(passings.locks, nodes, moves, layout.terrain.step / TICKS_PER_METRE))
        trials = MoveTrials(layout, self.player, self.layout_for)
        return Graph(
            nodes=nodes._replace(point=own(nodes.point), box=own(nodes.box)),
            joins=joins,
            moves=moves._replace(start=own(moves.start), turn=own(moves.turn), end=own(moves.end)),
            legs=legs._replace(start=own(legs.start), turn=own(legs.turn)),
            must_crouch=layout.must_crouch,
            starts=layout.starts,
            goals=layout.goals,
            settled=settle_points(layout),
            unlocked=unlocked,
            reached=reached,
            in_play=in_play,
            passings=passings,
            join_passing=np.pad(layout.join_passing, (0, len(joins.one) - len(layout.join_passing))),
            floorless_keys=layout.floorless_keys,
            straighten=Walker(layout.terrain, layout.gateways.of_span).straighten,
            has_room=layout.gateways.has_room,
            footholds=partial(footholds, layout),
            crouched_footholds=trials.crouched_footholds,
            floor_heights=partial(floor_heights, layout),
            climbs_back=partial(climbs_back, layout, self.player),
            with_move=trials.with_move,
            flown_toward=partial(flown_toward, layout),
        )

    def low_jump(self, graph: Graph, ledge_nodes: Ints, progress: Progress) -> LowJump | None:
        """If no goal is reached, the least Jump Height that reaches one. Failing that, in a side view where a high jump
        reaches over twice the ledges, the least that reaches nine tenths of those.
        """
        reached, trials = int(graph.unlocked[ledge_nodes].sum()), self._trials(progress)
        if not len(graph.starts) or graph.unlocked[graph.goals].any():
            return None
        found = to_goal = trials.least(lambda tried: tried[graph.goals].any()) if len(graph.goals) else None
        counts_ledges = not found and self.layout.terrain.grid.is_side_view and 2 * reached < len(ledge_nodes)
        if counts_ledges and (most := trials.most(ledge_nodes)) > 2 * reached:
            found = trials.least(lambda tried: tried[ledge_nodes].sum() >= 0.9 * most)
        return found and LowJump(found[0], to_goal is not None, int(found[1][ledge_nodes].sum()))

    def goal_jumps(self, graph: Graph, progress: Progress) -> dict[int, float]:
        """Where some goals are reached, the least Jump Height for each other goal's node that one would reach."""
        reached, trials = graph.unlocked[graph.goals], self._trials(progress)
        others = graph.goals[~reached].tolist() if reached.any() else []
        return {goal: found[0] for goal in others if (found := trials.least(itemgetter(goal)))}

    def _trials(self, progress: Progress) -> JumpTrials:
        layout, flight = self.layout, self.player.flight

        def reach(jump_height: float, progress: Progress) -> Mask:
            player = self.player._replace(flight=flight._replace(jump_height=jump_height))
            found = Exploration(layout, player, progress, Trial(layout.starts, layout.goals[:0]))
            return found.connections.unlocked_from(layout.starts)

        return JumpTrials(flight.jump_height, layout.terrain.kill is not None, reach, progress)

    def notes(self, graph: Graph) -> Iterator[str]:
        layout, asked = self.layout, len(self.layout.markers.starts)
        yield from layout.gateways.notes
        if not self.has_spawn:
            cause = "No start point is over a floor that the body fits on" if asked else "There is no start point"
            yield f"{cause}, so every ledge counts as reachable, roofs and outer faces too."
        if self.has_spawn and not graph.in_play[layout.floorless_goals].all():
            yield "A goal is over no floor that the body fits on. If it is in a wall or off the level, move it."
