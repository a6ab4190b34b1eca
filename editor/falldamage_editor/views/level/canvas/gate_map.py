"""Where a level's gates, keys and places to visit are, and which belong together. Points are in metres."""

from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from falldamage.editing.gates import needs_all, point_of
from falldamage.levels.drawing.gate_shapes import GateShape, gate_shape
from falldamage.levels.drawing.part_boxes import piece_boxes
from falldamage.levels.level import Floats
from falldamage.levels.markers import Gate
from falldamage.levels.results import Survey
from falldamage_editor.state.level.gates import LevelGates
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.views.level.palette import shortened

GateOrKey = GateTarget | MarkerTarget
"""Here a place to visit counts as a key that opens nothing."""
_FEW_GATES = 6
_NAMES_LISTED, _LONGEST_NAME = 4, 44


class MappedGate(NamedTuple):
    gate: Gate
    shape: GateShape
    keys: tuple[MarkerTarget, ...]
    row: int | None
    """In the survey's `locks.gates`. A gate that is open from the start has none."""

    @property
    def is_open(self) -> bool:
        """The designer's own follows an edit at once. Only the survey knows whether one of the file's is shut."""
        return not self.keys if self.gate.is_own else self.row is None

    @property
    def faces(self) -> Floats:
        return np.vstack([self.shape.faces, self.shape.tops])

    @property
    def is_guessed(self) -> bool:
        return self.gate.is_guessed


class MappedKey(NamedTuple):
    name: str
    box: Floats
    is_own: bool
    """The designer put it there."""


class GateMap:
    """For one survey, and one state of the level's settings."""

    def __init__(self, survey: Survey, listed: LevelGates) -> None:
        self.gates: dict[GateTarget, MappedGate] = {}
        self.keys: dict[MarkerTarget, MappedKey] = {}
        self._locks = locks = survey.locks
        parts = {part.key: index for index, part in enumerate(survey.level.parts)}
        rows = {gate.name: row for row, gate in enumerate(locks.gates)}
        markers = {point_of(key): MarkerTarget(MarkerKind.KEY, index) for index, key in enumerate(listed.keys)}
        for name, gate in listed.by_part.items():
            if listed.box(name) is None:  # it is in another room, or has yet to be surveyed
                continue
            boxes = locks.gates[rows[name]].boxes if name in rows else np.array(piece_boxes(survey, parts[name]))
            shape = gate_shape(survey, parts[name], boxes)
            keys = tuple(markers[point] for point in listed.points_of(name))
            self.gates[GateTarget(name)] = MappedGate(gate, shape, keys, rows.get(name))
        used = {key: mapped.gate.is_own for mapped in self.gates.values() for key in mapped.keys}
        used |= {MarkerTarget(MarkerKind.PLACE, index): True for index in range(len(listed.places))}
        for marker, is_own in used.items():
            key = (listed.keys if marker.kind is MarkerKind.KEY else listed.places)[marker.index]
            self.keys[marker] = MappedKey(key.name, np.sort(survey.frame.to_metres(key.box), axis=0), is_own)
        self.faces = [(target, face) for target, gate in self.gates.items() for face in gate.faces]
        self.points: dict[GateOrKey, Floats] = {target: gate.shape.point for target, gate in self.gates.items()}
        self.points |= {marker: key.box.mean(axis=0) for marker, key in self.keys.items()}
        self.joins = [(key, target) for target, gate in self.gates.items() for key in gate.keys]
        # One point can be both a key and a place to visit.
        kinds = {MarkerKind.KEY: locks.keys_of((1 << len(locks.gates)) - 1), MarkerKind.PLACE: locks.must_visit}
        self._markers_of_row = [
            [listed.marker_at(key.point, kind) for kind, bits in kinds.items() if bits >> row & 1]
            for row, key in enumerate(locks.keys)
        ]

    def gates_at(self, rows: Iterable[int]) -> list[GateTarget]:
        """From indices into the survey's `locks.gates`."""
        return [target for row in rows if (target := GateTarget(self._locks.gates[row].name)) in self.gates]

    def keys_at(self, rows: Iterable[int]) -> list[MarkerTarget]:
        """From indices into the survey's `locks.keys`."""
        return [marker for row in rows for marker in self._markers_of_row[row] if marker and marker in self.keys]

    def joined_to(self, targets: Collection[GateOrKey]) -> list[GateOrKey]:
        """The keys of these gates, and the gates of these keys."""
        keys: list[GateOrKey] = [key for key, gate in self.joins if gate in targets]
        return list(dict.fromkeys([*keys, *(gate for key, gate in self.joins if key in targets)]))

    @property
    def is_busy(self) -> bool:
        """Whether there are too many to draw all of them in full."""
        return max(len(self.gates), len(self.joins) // 2) > _FEW_GATES

    def title(self, target: GateOrKey, longest: int = _LONGEST_NAME) -> str:
        """Its name, and whether it is open or only a guess."""
        if isinstance(target, MarkerTarget):
            return shortened(self.keys[target].name, longest)
        gate = self.gates[target]
        return shortened(target.part, longest) + (" (open)" if gate.is_open else " (guess)" * gate.is_guessed)

    def describe(self, target: GateOrKey) -> list[str]:
        """The lines of its bubble."""
        joined = self.joined_to([target])
        if isinstance(target, MarkerTarget):
            about = "It opens:" if joined else "A place that must be visited"
        elif (gate := self.gates[target]).is_open:
            about, joined = "A gate that counts as open", []
        else:
            is_mover = gate.row is not None and self._locks.gates[gate.row].is_mover
            state = "It waits for" if is_mover else "A gate, opened by"
            about = f"{state}:" if needs_all(gate.gate.lock) else f"{state} some of:"
        names = [f"• {self.title(each)}" for each in joined[:_NAMES_LISTED]]
        more = len(joined) - len(names)
        return [self.title(target), about, *names, *[f"and {more} more"] * (more > 0)]


class Emphasis(IntEnum):
    QUIET = 0
    ON_THE_WAY = 1
    CHOSEN = 2
    """It is selected, belongs to what is selected, or is named by the selected finding."""


class ShownGates(NamedTuple):
    gate_map: GateMap
    on_the_way: frozenset[GateOrKey]
    chosen: frozenset[GateOrKey]
    selected: GateOrKey | None
    numbers: dict[MarkerTarget, int]
    """Of the shown way's visits, from 1."""
    way_color: str

    def emphasis(self, target: GateOrKey) -> Emphasis:
        return Emphasis.CHOSEN if target in self.chosen else Emphasis(target in self.on_the_way)


class GateBody(NamedTuple):
    """One gate, as a picture is to draw it now."""

    shape: GateShape
    emphasis: Emphasis
    is_guessed: bool
    opened: float

    @property
    def bars(self) -> Floats:
        return self.shape.bars_at(self.opened)

    @property
    def width(self) -> float:
        """Of the frame, in pixels."""
        return (1, 1.8, 2.6)[self.emphasis]

    @property
    def ink(self) -> float:
        """The opacity of the lines."""
        return (0.5 if self.emphasis is Emphasis.QUIET else 1) * (1 - 0.4 * self.opened)

    @property
    def fill(self) -> float:
        """The opacity of the faces."""
        return (0.16, 0.25, 0.36)[self.emphasis] * (1 - self.opened)


def gate_bodies(shown: ShownGates | None, opened: Iterable[tuple[int, float]]) -> list[GateBody]:
    """`opened` is as in WalkMoment. Those that stand out come last, to be drawn on top."""
    if shown is None:
        return []
    shares, bodies = dict[int | None, float](opened), []
    for target, gate in shown.gate_map.gates.items():
        share = 1 if gate.is_open else shares.get(gate.row, 0)
        bodies.append(GateBody(gate.shape, shown.emphasis(target), gate.is_guessed, share))
    return sorted(bodies, key=lambda body: body.emphasis)
