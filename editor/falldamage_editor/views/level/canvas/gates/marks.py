"""The badges and the joins that a level's gates get, from wherever they are seen."""

from collections import defaultdict

import numpy as np

from falldamage.levels.level import Floats
from falldamage_editor.state.level.priced import HeightBand
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.views.level.canvas.gate_map import Emphasis, GateOrKey, ShownGates
from falldamage_editor.views.level.canvas.gates.badges import BadgeLook, Glyph

_ALONG = np.linspace(0, 1, 17)[:, None]
_BOW, _MOST_BOW = 0.16, 5  # of a join's length, and in metres

Join = tuple[MarkerTarget, GateTarget]
JoinLines = dict[tuple[Emphasis, bool], Floats]
"""Line, point, axis; by how much they stand out and whether they are guesses."""


class GateMarks:
    """Among many gates, a quiet one has only its bars, and no line to its keys."""

    def __init__(self, shown: ShownGates, band: HeightBand) -> None:
        self.shown, self._band, gate_map = shown, band, shown.gate_map
        is_busy, points = gate_map.is_busy, gate_map.points
        targets = [each for each in points if not is_busy or isinstance(each, MarkerTarget) or shown.emphasis(each)]
        targets.sort(key=lambda each: (each not in shown.numbers, -shown.emphasis(each)))
        self.looks = {each: self.look(each) for each in targets if band.holds(points[each][-1])}
        """The most important first."""
        self.points = np.array([points[each] for each in self.looks])
        joins = {(key, gate): min(shown.emphasis(key), shown.emphasis(gate)) for key, gate in gate_map.joins}
        self.joins = {join: emphasis for join, emphasis in joins.items() if emphasis or not is_busy}
        self.lines = self.lines_of(self.joins)

    def look(self, target: GateOrKey) -> BadgeLook:
        shown, emphasis = self.shown, self.shown.emphasis(target)
        if isinstance(target, GateTarget):
            gate = shown.gate_map.gates[target]
            return BadgeLook(Glyph.OPEN if gate.is_open else Glyph.SHUT, emphasis, "?" * gate.is_guessed)
        glyph, number = Glyph.KEY if target.kind is MarkerKind.KEY else Glyph.PLACE, shown.numbers.get(target)
        return BadgeLook(glyph, emphasis, str(number), shown.way_color) if number else BadgeLook(glyph, emphasis)

    def lines_of(self, joins: dict[Join, Emphasis]) -> JoinLines:
        """Each bows upward, so that it is not taken for a way along the floor."""
        gate_map, lines = self.shown.gate_map, defaultdict(list)
        for (key, gate), emphasis in joins.items():
            start, end = gate_map.points[key], gate_map.points[gate]
            if self._band.holds(start[-1]) or self._band.holds(end[-1]):
                line = start + (end - start) * _ALONG
                line[:, -1:] += min(float(np.linalg.norm(end - start)) * _BOW, _MOST_BOW) * 4 * _ALONG * (1 - _ALONG)
                lines[emphasis, gate_map.gates[gate].is_guessed].append(line)
        return {look: np.array(lines[look]) for look in sorted(lines)}
