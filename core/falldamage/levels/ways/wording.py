"""Each kind of finding, put into a designer's words."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np

from falldamage.errors import quote
from falldamage.levels.arrays import Ints
from falldamage.levels.graph import MOVE_KINDS, LowJump, MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.memo import Inputs
from falldamage.levels.readers.marker_list import some_names
from falldamage.levels.results import Survey
from falldamage.levels.ways.cures import Cure
from falldamage.levels.ways.edges import DeadlyPlace, DeathBy
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.ledge_wording import LEAVING
from falldamage.levels.ways.roads import NO_MOVE
from falldamage.levels.ways.traps import Trap
from falldamage.levels.ways.way import Way, WayMove
from falldamage.model.fields import Quantity
from falldamage.model.levels import LeavesBy, Role
from falldamage.model.names import listed
from falldamage.model.units import Units, points

_WAYS_IN = {MoveKind.TELEPORT: "A teleporter", MoveKind.LINK: "A link", MoveKind.LAUNCH: "A pad or a spring"}
_SAME_LEDGE = 1.5
"""Metres between a move's start and the ledge that it leaves by."""
_MOST_KEPT = 256


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def coordinates(survey: Survey, point: Floats) -> str:
    return survey.frame.place_in_words(point)


class Wording:
    def __init__(self, survey: Survey, units: Units) -> None:
        self._survey, self._units, self._length = survey, units, units.length

    def _kept(self, topic: str, inputs: Inputs, word: Callable[[], Finding]) -> Finding:
        """Most findings outlast a damage edit, and need not be put into words again."""
        return self._survey.memo.get(f"finding: {topic}", (self._units, *inputs), word, _MOST_KEPT)

    def _distance(self, metres: float) -> str:
        """One along the ground, which is less exact than a height."""
        return self._units.show(metres, Quantity.LENGTH, 1)

    def _place(self, point: Floats, name: str) -> str:
        preposition = "in" if self._survey.room_at(point) else "on"
        return f"{f'{preposition} {quote(name)} ' if name else ''}at {coordinates(self._survey, point)}"

    def _cure(self, cure: Cure, outcome: str) -> str:
        cures = [f"a jump of {self._length(cure.jump_height)}"] if cure.jump_height else []
        cures += [f"Safe Height {self._length(cure.safe_height)}"] if cure.safe_height else []
        either = ", or ".join(cures) + ("," if len(cures) > 1 else "")
        numbers = f" {either[0].upper()}{either[1:]} would {outcome}." if cures else ""
        if not cure.moves:
            return numbers
        moves = f"adding {listed(cure.moves.labels, joint='or')} to the character"
        return f"{numbers} So would {moves}." if numbers else f" {moves[0].upper()}{moves[1:]} would {outcome}."

    @cached_property
    def _unknown_ways(self) -> str:
        """A sentence for each finding that says there is no way, since one of these may be the way."""
        level = self._survey.level
        with_path = {travel.part for travel in level.travels if not np.allclose(travel.offsets, 0)}
        movers = (part.key for part, role in zip(level.parts, self._survey.roles, strict=True) if role is Role.MOVING)
        names = [*level.senders, *(key for key in movers if key not in with_path)]
        return f" The file does not say where the player is taken by {some_names(names)}." if names else ""

    def _ledges_left_by(self, starts: Iterable[Floats]) -> list[int]:
        memo, nearest = self._survey.memo, self._survey.ledges.nearest
        found = (memo.get("left by", (start,), partial(nearest, start, _SAME_LEDGE), _MOST_KEPT) for start in starts)
        return list(dict.fromkeys(ledge for ledge in found if ledge is not None))

    def _node_name(self, node: int) -> str:
        nodes = self._survey.graph.nodes
        return self._survey.name_at(nodes.point[node], nodes.part[node])

    def _node_place(self, node: int) -> str:
        return self._place(self._survey.graph.nodes.point[node], self._node_name(node))

    def _fall(self, height: float, start: Floats, leaves: str, lands: str) -> str:
        """Such as: 12 m from "Tower" at (4, 12, 0) onto "Floor"."""
        is_room, place = bool(self._survey.room_at(start)), coordinates(self._survey, start)
        origin = f"{'in' if is_room else 'from'} {quote(leaves)} at {place}" if leaves else f"from {place}"
        onto = f" {'into' if is_room else 'onto'} {quote(lands)}" if lands not in ("", leaves) else ""
        return f"{self._length(height)} {origin}{onto}"

    def goal_out_of_reach(self, finding_id: str, goals: Ints, cure: Cure) -> Finding:
        """It names that one of the `goals` which the player gets nearest to."""
        inputs = (finding_id, goals, cure)
        return self._kept("out of reach", inputs, partial(self._goal_out_of_reach, *inputs))

    def _goal_out_of_reach(self, finding_id: str, goals: Ints, cure: Cure) -> Finding:
        graph, nodes = self._survey.graph, self._survey.graph.nodes
        reached = np.flatnonzero(graph.in_play & (nodes.kind <= NodeKind.PLATFORM))
        low, high = nodes.box[reached, 0], nodes.box[reached, 1]
        apart = np.array([np.linalg.norm(np.clip(goal, low, high) - goal, axis=1) for goal in nodes.point[goals]])
        row, column = np.unravel_index(apart.argmin(), apart.shape)
        goal, nearest = goals[row], reached[column]
        return Finding(
            id=finding_id,
            message=f"No way leads to the goal {self._node_place(goal)}. "
            f"The player gets no nearer than {self._distance(apart.min())}, {self._node_place(nearest)}."
            + self._unknown_ways
            + self._cure(cure, "open one")
            + " If the game has a way that the file does not show, add a link." * (not cure.jump_height),
            detail=f"{self._distance(apart.min())} short",
            at=nodes.point[goal],
            part=self._node_name(goal),
            jump_height=cure.jump_height,
            moves=cure.moves,
        )

    def every_way_kills(self, finding_id: str, goal: int, worst_move: int | None, cure: Cure) -> Finding:
        """`worst_move` is the longest fall on the gentlest way; None if every way leads through water that drowns."""
        graph, moves = self._survey.graph, self._survey.graph.moves
        cause, starts = "The player drowns on the way, so it needs a bridge or shallower water.", []
        if worst_move is not None:
            starts = [moves.start[worst_move]]
            names = self._node_name(moves.source[worst_move]), self._node_name(moves.target[worst_move])
            cause = f"Even the gentlest has a fall of {self._fall(moves.fall_height[worst_move], starts[0], *names)}."
            cause += self._cure(Cure(safe_height=cure.safe_height), "make it free")
            cause += "" if cure.safe_height or cure.moves else " It needs water or ledges on the way down."
        cause += self._cure(Cure(moves=cure.moves), "open a way")
        return Finding(
            id=finding_id,
            message=f"No way to the goal {self._node_place(goal)} is survived. {cause}{self._unknown_ways}",
            detail="Every way kills",
            at=graph.nodes.point[goal],
            part=self._node_name(goal),
            ledges=np.array(self._ledges_left_by(starts), dtype=np.intp),
            safe_height=cure.safe_height,
            moves=cure.moves,
        )

    def low_jump(self, low_jump: LowJump) -> Finding:
        survey, height = self._survey, self._length(low_jump.jump_height)
        now = int(np.append(survey.graph.unlocked, False)[survey.ledges.node].sum())
        gain = (
            "does not reach the goal"
            if low_jump.reaches_goal
            else f"reaches {now or 'none'} of the {len(survey.ledges)} ledges"
        )
        start, own = survey.graph.starts[0], self._length(survey.flight.jump_height)
        return Finding(
            id="low-jump",
            message=f"From the start {self._node_place(start)}, a jump of {own} "
            f"{gain}. One of {height} {'does' if low_jump.reaches_goal else f'reaches {low_jump.ledges}'}. "
            "Set your game's Jump Height in Air Move, or check the level's scale.",
            detail=f"Needs {height}",
            at=survey.starts[0],
            part=self._node_name(start),
            jump_height=low_jump.jump_height,
        )

    def trap(self, trap: Trap, has_goal: bool, cure: Cure) -> Finding:
        return self._kept("trap", (*trap, has_goal, cure), partial(self._trap, trap, has_goal, cure))

    def _trap(self, trap: Trap, has_goal: bool, cure: Cure) -> Finding:
        no_way = "no way from there to the goal is survived" if cure.safe_height and has_goal else "there is no way out"
        if has_goal and not cure.safe_height:
            no_way = "there is no way on to the goal"
        advice = self._cure(cure, "get out")
        if not (cure.jump_height or cure.safe_height):
            advice += f" {'Otherwise it' if advice else 'It'} needs steps, a ladder or a kill volume."
        return self._stuck(trap, cure, f"{no_way}.{self._unknown_ways}{advice}")

    def _stuck(self, trap: Trap, cure: Cure, why: str) -> Finding:
        """`why` goes on from the way in, after an "and"."""
        survey, nodes, moves, row = self._survey, self._survey.graph.nodes, self._survey.graph.moves, trap.way_in
        at, part = nodes.point[trap.main_node], nodes.part[trap.main_node]
        way_in, detail, starts = "A start point is in it", "Holds a start", []
        if row != NO_MOVE:
            at, part, starts = moves.end[row], moves.part[row], [moves.start[row]]
            kind, depth = MOVE_KINDS[moves.kind[row]], moves.start[row, -1] - at[-1]
            is_down = kind not in _WAYS_IN and depth > 0
            detail = f"{self._length(depth)} deep" if is_down else "No way back"
            how = _WAYS_IN.get(kind, f"A {kind.value}")
            if is_down:
                how += f" of {self._length(depth)}" if kind is MoveKind.DROP else f" {self._length(depth)} down"
            way_in = f"{how} from {coordinates(survey, moves.start[row])} leads in"
        name, ledges = survey.name_at(at, part), survey.ledges
        over_it = np.flatnonzero(
            ledges.reachable & np.isin(ledges.landing_node, trap.nodes) & ~np.isin(ledges.node, trap.nodes)
        )
        place = self._place(at, name)
        if name and not survey.room_at(at):
            place = f"at {coordinates(survey, at)}, where the floor is {quote(name)}"
        return Finding(
            id="trap",
            message=f"The player can get stuck {place}. {way_in}, and {why}",
            detail=detail,
            at=at,
            part=name,
            ledges=np.array(list(dict.fromkeys([*self._ledges_left_by(starts), *over_it.tolist()])), dtype=np.intp),
            floor=nodes.box[trap.nodes[nodes.area[trap.nodes] > 0]],
            nodes=trap.nodes,
            jump_height=cure.jump_height,
            safe_height=cure.safe_height,
            moves=cure.moves,
        )

    def _worst_fall(self, falls: list[WayMove]) -> tuple[WayMove, str]:
        """Also returns the falls in words."""
        worst = max(falls, key=lambda move: round(move.damage, 6))
        fall = self._fall(worst.fall_height, worst.start, worst.leaves, worst.part)
        return worst, f"a fall of {fall}" if len(falls) == 1 else f"{len(falls)} falls. The worst is {fall}"

    def forced_damage(self, way: Way, safe_height: float | None) -> Finding:
        falls = way.hurting
        worst, how = self._worst_fall(falls)
        return Finding(
            id="forced-damage",
            message=f"Even the cheapest way to the goal costs {points(way.damage)} health, in {how}."
            + self._cure(Cure(safe_height=safe_height), "make a way free"),
            detail=f"{points(way.damage)} damage in {counted(len(falls), 'fall')}",
            at=worst.start,
            part=worst.leaves,
            cost=way.damage,
            ledges=np.array(self._ledges_left_by(move.start for move in [worst, *falls]), dtype=np.intp),
            safe_height=safe_height,
        )

    def shortcut(self, shortest: Way, cheapest: Way) -> Finding:
        worst, how = self._worst_fall(shortest.hurting)
        saved, extra = self._distance(cheapest.length - shortest.length), points(shortest.damage - cheapest.damage)
        return Finding(
            id="shortcut",
            message=f"A shortcut saves {saved} of {self._distance(cheapest.length)} for {extra} "
            f"{'more ' if cheapest.damage else ''}health, in {how}. "
            "If it is not meant, fence that edge or make the fall deadly.",
            detail=f"Saves {saved} for {extra} damage",
            at=worst.start,
            part=worst.leaves,
            cost=shortest.damage,
            ledges=np.array(self._ledges_left_by(move.start for move in [worst, *shortest.hurting]), dtype=np.intp),
        )

    def deadly(self, place: DeadlyPlace) -> Finding:
        return self._kept("deadly", place, partial(self._deadly, place))

    def _deadly(self, place: DeadlyPlace) -> Finding:
        survey, ledges = self._survey, self._survey.ledges.take(place.ledges)
        at = ledges.middle(0)
        name, fall = survey.name_at(at, ledges.part[0]), self._length(place.fall_height)
        what, brief, cure = {
            DeathBy.HEIGHT: (
                f"is a fall of {fall} that kills",
                f"Falls {fall}",
                "a railing, water or a ledge on the way down",
            ),
            DeathBy.KILL_VOLUME: ("ends in a kill volume", "Kill volume", "a railing"),
            DeathBy.DROWNING: ("ends in water deep enough to drown in", "Drowns", "a railing or shallower water"),
            DeathBy.NO_BOTTOM: ("is a fall that never ends", "No bottom", "a railing, a floor or a kill volume"),
        }[place.cause]
        extent = (
            f"{self._distance(ledges.length.sum())} of edge" if survey.level.is_3d else counted(len(ledges), "ledge")
        )
        aside = f" ({extent})" if survey.level.is_3d or len(ledges) > 1 else ""
        leaving = "Leaving" if place.move is LeavesBy.STEP else LEAVING[place.move].capitalize()
        brief += {LeavesBy.RUN: " at a run", LeavesBy.JUMP: " with a jump"}.get(place.move, "")
        return Finding(
            id="bottomless" if place.cause is DeathBy.NO_BOTTOM else "deadly",
            message=f"{leaving} the edge {self._place(at, name)} {what}{aside}. If that is not meant, it needs {cure}.",
            detail=f"{brief}, {extent}" if aside else brief,
            at=at,
            part=name,
            ledges=place.ledges,
        )
