"""The findings that turn on gates, keys and places to visit, put into a designer's words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from falldamage.errors import quote
from falldamage.levels.graph import MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.locks import PlacedGate
from falldamage.levels.ways.cures import Cure
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.left_behind import Blockers
from falldamage.levels.ways.skipping import Skip
from falldamage.levels.ways.traps import Trap
from falldamage.levels.ways.way import WayMove
from falldamage.levels.ways.wording import Wording, coordinates
from falldamage.model.names import listed
from falldamage.model.units import points

_MOST_NAMED = 3
_AT_THE_EDGE = 1.0  # metres
_CARRIED_BY = {
    MoveKind.CLIMB: "A climb",
    MoveKind.RIDE: "A ride",
    MoveKind.LAUNCH: "A pad or a spring",
    MoveKind.TELEPORT: "A teleporter",
    MoveKind.LINK: "A link",
}


def gate_names(gates: Sequence[PlacedGate]) -> str:
    return listed([quote(gate.name) for gate in gates], _MOST_NAMED)


def about_guessed_gates(gates: Sequence[PlacedGate]) -> str:
    """A sentence, after a space, or nothing if none is a guess."""
    if not (guessed := [gate for gate in gates if gate.is_guessed]):
        return ""
    if len(guessed) == 1:
        return f" The lock on {gate_names(guessed)} is a guess: {guessed[0].reason}."
    return f" The locks on {gate_names(guessed)} are guessed from their names."


class GateWording(Wording):
    def _gates(self, shut: Blockers) -> list[PlacedGate]:
        return [self._survey.locks.gates[gate] for gate in shut.gates]

    def _keys(self, shut: Blockers) -> str:
        keys = (self._survey.locks.keys[key] for key in shut.keys)
        return listed(
            [f"{quote(key.name)} at {coordinates(self._survey, _foot(key.box))}" for key in keys], _MOST_NAMED
        )

    def shut_out(self, finding_id: str, goal: int, shut: Blockers, cure: Cure) -> Finding:
        cause, detail = "Every way takes a key that opens a gate which it must then stand on.", "The floor opens"
        if gates := self._gates(shut):
            cause = f"{gate_names(gates)} {_stay(gates)}, since the player cannot fetch {self._keys(shut)} and go on."
            detail = f"{quote(gates[0].name)} {_stay(gates[:1])}"
        return Finding(
            id=finding_id,
            message=f"No way leads to the goal {self._node_place(goal)}. {cause}"
            + about_guessed_gates(gates)
            + self._unknown_ways
            + self._cure(cure, "open a way"),
            detail=detail,
            at=self._survey.graph.nodes.point[goal],
            part=self._node_name(goal),
            jump_height=cure.jump_height,
            moves=cure.moves,
            gates=shut.gates,
            keys=shut.keys,
        )

    def for_the_keys(self, finding: Finding, shut: Blockers) -> Finding:
        """For a finding that would not be there if those gates were open."""
        if not (gates := self._gates(shut)):
            return finding
        more = f" It takes {self._keys(shut)} to open {gate_names(gates)}, which would be the way."
        message = finding.message + more + about_guessed_gates(gates)
        return replace(finding, message=message, gates=shut.gates, keys=shut.keys)

    def keyless_trap(self, trap: Trap, shut: Blockers, cure: Cure) -> Finding:
        gates, first = self._gates(shut), self._survey.locks.keys[shut.keys[0]]
        cause = (
            f"{self._keys(shut)} cannot be fetched from there. "
            f"Without {'it' if len(shut.keys) == 1 else 'them'}, {gate_names(gates)} {_stay(gates)}."
        )
        advice = self._cure(cure, "get back") or " It needs a way back, or the key on the way in."
        finding = self._stuck(trap, cure, cause + self._unknown_ways + advice + about_guessed_gates(gates))
        return replace(finding, detail=f"Without {quote(first.name)}", gates=shut.gates, keys=shut.keys)

    def skipped(self, skip: Skip, can_be_visited: bool) -> Finding:
        survey, move, place = self._survey, skip.move, self._survey.locks.keys[skip.place]
        cause, detail = self._allowed_by(move) if move else ("The player can simply walk past it", "Walks past")
        cost = f" That way costs {points(skip.way.damage)} health." if skip.way.damage else ""
        advice = " If that is not meant, close that way, or add a gate that this place opens."
        at = move.start if move else _foot(place.box)
        return Finding(
            id="skipped",
            message=f"The goal can be reached without {quote(place.name)} at {coordinates(survey, _foot(place.box))}. "
            f"{cause}.{cost}{advice if can_be_visited else ' No way that visits it gets to the goal alive.'}",
            detail=f"{detail} {quote(place.name)}",
            at=at,
            part=move.leaves if move else "",
            ledges=np.array(self._ledges_left_by([at] if move else []), dtype=np.intp),
            keys=(skip.place,),
            line=move.points if move else np.concatenate([each.points for each in skip.way.moves]),
        )

    def _allowed_by(self, move: WayMove) -> tuple[str, str]:
        """As a sentence, and as the first words of a row."""
        start, end = (coordinates(self._survey, point) for point in (move.start, move.end))
        if move.kind in _CARRIED_BY:
            return f"{_CARRIED_BY[move.kind]} from {start} to {end} allows it", f"{_CARRIED_BY[move.kind]} skips"
        rise, gap = move.end[-1] - move.start[-1], self._gap(move)
        if move.kind is MoveKind.DROP or -rise > gap:
            fall = self._fall(move.fall_height, move.start, move.leaves, move.part)
            return f"A fall of {fall} allows it", f"A fall of {self._length(move.fall_height)} skips"
        size = f"{self._length(rise)} up" if rise > gap else f"over a gap of {self._distance(gap)}"
        return f"A jump {size}, from {start} to {end}, allows it", "A jump skips"

    def _gap(self, move: WayMove) -> float:
        """From edge to edge where there are two, since a jump may land well beyond the far one."""
        ledges, across = self._survey.ledges, (move.end - move.start)[:-1]
        left_by, length = self._ledges_left_by([move.start]), float(np.linalg.norm(across))
        near = ledges.nearest_points(move.start)[left_by[0]] if left_by else move.start
        heading, far = across / max(length, 1e-9), ledges.nearest_points(near)
        offset = (far - near)[:, :-1]
        along = offset @ heading
        is_under = np.linalg.norm(offset - np.outer(along, heading), axis=1) < _AT_THE_EDGE
        is_under &= (along > 0) & (along < length + _AT_THE_EDGE) & (np.abs(far[:, -1] - move.end[-1]) < _AT_THE_EDGE)
        gaps = np.linalg.norm(offset[is_under & (ledges.outward[:, :-1] @ heading < 0)], axis=1)
        gap = float(gaps.max()) if len(gaps) else length
        # An edge with a ladder is no ledge, and without both edges the gap is known only roughly.
        return gap if left_by and len(gaps) else max(round(2 * gap), 1) / 2


def _stay(gates: Sequence[PlacedGate]) -> str:
    ending = "s" * (len(gates) == 1)
    return f"never move{ending}" if all(gate.is_mover for gate in gates) else f"stay{ending} shut"


def _foot(box: Floats) -> Floats:
    return np.append(box.mean(axis=0)[:-1], box[0, -1])
