"""The open level's gates and their keys, and changing them. Each change is one undo step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from falldamage import InputError
from falldamage.editing.gates import SavedGates, needs_all, point_of, with_gate, without_gates
from falldamage.errors import quote
from falldamage.levels.drawing.part_boxes import part_box, piece_boxes
from falldamage.levels.gates import gates_of, open_doors_of, places_to_visit
from falldamage.levels.guessing.names import is_door
from falldamage.levels.level import REGION, Floats, Level, Part
from falldamage.levels.markers import Gate, Key, OpenDoor, Position
from falldamage.levels.regions import parts_with_regions
from falldamage.model.building import changed
from falldamage.model.levels import Role
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.priced import level_units
from falldamage_editor.state.level.targets import MarkerKind, MarkerTarget

_SAME_POINT = 0.01  # metres
_VAST = 0.5
"""A part that spans more than this share of the level is hardly one door."""


class _Listed(NamedTuple):
    parts: dict[str, Part]
    gates: dict[str, Gate]
    in_file: dict[str, Gate]
    doors: dict[str, OpenDoor]
    keys: tuple[Key, ...]
    places: tuple[Key, ...]


class LevelGates:
    """They follow an edit at once, without waiting for the survey. Gates go by the key of their part."""

    def __init__(self, open_level: OpenLevel) -> None:
        self.open_level = open_level
        self._cache = Cache()

    @property
    def _level(self) -> Level | None:
        """That of the survey, since it is cut down to the open room."""
        return survey.level if (survey := self.open_level.survey) else self.open_level.level

    @property
    def _listed(self) -> _Listed:
        level, settings = self._level, self.open_level.settings

        def find() -> _Listed:
            if level is None or settings is None:
                return _Listed({}, {}, {}, {}, (), ())
            whole = replace(level, parts=parts_with_regions(level, settings))
            gates = {gate.part: gate for gate in gates_of(whole, settings)}
            in_file = {gate.part: gate for gate in gates_of(whole, changed(settings, gates=()))}
            doors = {door.part: door for door in open_doors_of(whole, settings) if door.part not in gates}
            keys: dict[Position, Key] = {}
            for key in chain.from_iterable(gate.lock.every_key() for gate in gates.values()):
                keys.setdefault(point_of(key), key)  # a shared one is named after its first gate, as in the answer
            parts = {part.key: part for part in whole.parts}
            return _Listed(parts, gates, in_file, doors, tuple(keys.values()), places_to_visit(whole, settings))

        return self._cache.get("listed", (level, settings), find)

    @property
    def parts(self) -> dict[str, Part]:
        return self._listed.parts

    @property
    def by_part(self) -> dict[str, Gate]:
        """With those that the designer has opened, whose locks have no keys."""
        return self._listed.gates

    @property
    def open_doors(self) -> dict[str, OpenDoor]:
        return self._listed.doors

    @property
    def keys(self) -> tuple[Key, ...]:
        """Each once, though it may open several gates. A key's `MarkerTarget` has an index into these."""
        return self._listed.keys

    @property
    def places(self) -> tuple[Key, ...]:
        """Those that must be visited. A place's `MarkerTarget` has an index into these."""
        return self._listed.places

    @property
    def saved(self) -> SavedGates:
        return getattr(self.open_level.settings, "gates", ())

    def has(self, part: str) -> bool:
        """Whether a part has a gate's card."""
        return part in self.by_part or part in self.open_doors

    def in_file(self, part: str) -> Gate | None:
        """The gate that a part would be if the designer had saved none."""
        return self._listed.in_file.get(part)

    def can_remove(self, part: str) -> bool:
        """Only a gate that the designer has made. Removing one of the file's would just bring it back."""
        return part in self.by_part and self.in_file(part) is None

    def points_of(self, part: str) -> list[Position]:
        """Of a gate's keys, in the file's coordinates."""
        gate = self.by_part.get(part)
        return list(dict.fromkeys(map(point_of, gate.lock.every_key()))) if gate else []

    def opened_with(self, key: int) -> list[Gate]:
        return [gate for part, gate in self.by_part.items() if point_of(self.keys[key]) in self.points_of(part)]

    def can_change(self, key: int) -> bool:
        """A saved gate needs all of its keys, so saving a gate that needs only some would change its meaning."""
        return all(needs_all(gate.lock) for gate in self.opened_with(key))

    # Where they are, in metres

    def markers(self) -> dict[MarkerTarget, Floats]:
        """The keys, and the places to visit."""
        if (survey := self.open_level.survey) is None:
            return {}
        listed = self._listed

        def find() -> dict[MarkerTarget, Floats]:
            kinds = {MarkerKind.KEY: listed.keys, MarkerKind.PLACE: listed.places}
            return {
                MarkerTarget(kind, index): survey.frame.to_metres(point_of(key))
                for kind, keys in kinds.items()
                for index, key in enumerate(keys)
            }

        return self._cache.get("markers", (survey, self.open_level.settings), find)

    def marker_at(self, point: Floats, kind: MarkerKind = MarkerKind.KEY) -> MarkerTarget | None:
        """The key or the place whose middle this is, such as one of a survey's `locks.keys`."""
        markers = ((marker, at) for marker, at in self.markers().items() if marker.kind is kind)
        return next((marker for marker, at in markers if np.abs(at - point).max() < _SAME_POINT), None)

    def box(self, part: str) -> Floats | None:
        """Around all of a part. None also for a region that has yet to be surveyed."""
        if (survey := self.open_level.survey) is None:
            return None
        boxes: dict[str, Floats | None] = self._cache.get("boxes", survey, dict)
        if part not in boxes:
            index = next((at for at, each in enumerate(survey.level.parts) if each.key == part), None)
            boxes[part] = None if index is None else part_box(survey, index)
        return boxes[part]

    def with_its_keys(self, part: str) -> Floats | None:
        """The points that a picture of a gate should hold."""
        if (box := self.box(part)) is None or (survey := self.open_level.survey) is None:
            return None
        return np.vstack([box, *map(survey.frame.to_metres, self.points_of(part))])

    def extent_of(self, part: str) -> str:
        """A sentence for a part that is likely more than the designer meant, such as a whole layer. Else empty."""
        box, survey = self.box(part), self.open_level.survey
        if box is None or survey is None or self.parts[part].kind == REGION:
            return ""
        span = float(np.ptp(box, axis=0).max())
        if span <= _VAST * np.ptp(survey.solid_bounds, axis=0).max():
            return ""
        units = level_units(survey, self.open_level.workspace.preset.units)
        return f"That is all of {quote(part)}, {units.length(round(span))} across."

    def doors(self) -> list[tuple[str, Floats]]:
        """The box of each piece of what may be made a gate, though a picture may leave it out."""
        if (survey := self.open_level.survey) is None:
            return []

        def is_one(part: Part, role: Role) -> bool:
            is_called_one = is_door(part.key) or "a door" in part.reason
            return (
                self.has(part.key)
                or part.kind == REGION
                or role is Role.MOVING
                or (role is Role.IGNORE and is_called_one)
            )

        def find() -> list[tuple[str, Floats]]:
            parts = enumerate(zip(survey.level.parts, survey.roles, strict=True))
            return [
                (part.key, box) for at, (part, role) in parts if is_one(part, role) for box in piece_boxes(survey, at)
            ]

        return self._cache.get("doors", (survey, self.open_level.settings), find)

    def spare_keys(self) -> list[tuple[str, Floats]]:
        """The name and the middle of each of the file's keys that is not among the `markers`."""
        if (survey := self.open_level.survey) is None:
            return []
        used = set(map(point_of, (*self.keys, *self.places)))
        return [
            (key.name, survey.frame.to_metres(point))
            for key in survey.level.keys
            if (point := point_of(key)) not in used
        ]

    # Changing them

    def set_keys(self, part: str, keys: Sequence[Position], label: str) -> None:
        self._save({part: keys}, label)

    def open(self, parts: Sequence[str]) -> None:
        self._save(dict.fromkeys(parts, ()), "Open Gates" if parts[1:] else "Open Gate")

    def forget(self, part: str) -> None:
        """The part is again what the level file says."""
        label = "Reset Gate" if self.in_file(part) else "Remove Gate"
        self.open_level.try_edit(label, gates=without_gates(self.saved, [self.parts[part]]))

    def replace_key(self, key: int, point: Position | None, only_in: str | None = None) -> None:
        """Move it, or with None remove it, in every gate that it opens or `only_in` one."""
        old, gates = point_of(self.keys[key]), [gate for gate in self.opened_with(key) if only_in in (None, gate.part)]
        if not all(needs_all(gate.lock) for gate in gates):
            self.open_level.workspace.message.emit(
                "Its gate needs only some of its keys. Use Replace Keys on the gate."
            )
        elif point != old:
            keys = {
                gate.part: list(filter(None, (point if each == old else each for each in self.points_of(gate.part))))
                for gate in gates
            }
            self._save(keys, "Move Key" if point else "Remove Key")

    def _save(self, keys: Mapping[str, Sequence[Position]], label: str) -> None:
        saved = self.saved
        try:
            for part, points in keys.items():
                saved = with_gate(saved, part, points)
            self.open_level.edit(label, gates=saved)
        except InputError as error:
            self.open_level.workspace.message.emit(str(error))
