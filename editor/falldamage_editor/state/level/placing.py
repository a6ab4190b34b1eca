"""Placing, moving and removing starts, goals, links, regions, gates, keys and places to visit. Points come in metres,
and are saved in the level's own coordinates.
"""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from falldamage.editing.gates import needs_all
from falldamage.errors import quote
from falldamage.levels.level import Floats
from falldamage.levels.markers import Position
from falldamage.model.building import build, changed
from falldamage.model.levels import Link
from falldamage_editor.state.level.gates import LevelGates
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.regions import Regions
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget

_KEYS = {kind: f"{kind}s" for kind in MarkerKind} | {MarkerKind.KEY: "gates", MarkerKind.PLACE: "must_visit"}
_SMALLEST_REGION = 0.05  # metres across
_PROMPTS = {
    MarkerKind.START: "Click the floor where play begins.",
    MarkerKind.GOAL: "Click the floor where play ends.",
    MarkerKind.GATE: "Click the door, wall or lift that waits for a key. If it is no part of its own, draw a region "
    "there first, and click that.",
    MarkerKind.PLACE: "Click the floor, or the key or trigger, that every way is meant to pass.",
}


class GateDraft(NamedTuple):
    """A gate whose keys are being clicked. Nothing is saved until it is finished, so that it is one undo step."""

    part: str
    keys: tuple[Position, ...]


class Placing(QObject):
    changed = Signal()

    def __init__(self, open_level: OpenLevel) -> None:
        super().__init__(open_level)
        self.open_level, self.regions, self.gates = open_level, Regions(open_level), LevelGates(open_level)
        self.kind: MarkerKind | None = None
        """What the next click in the level places."""
        self.first: Floats | None = None
        """The first end of a link, or corner of a region, that awaits its second."""
        self.moving: MarkerTarget | None = None
        self.draft: GateDraft | None = None
        self._place = open_level.place

    @property
    def prompt(self) -> str:
        if self.kind is None:
            return ""
        if self.moving:
            return f"Click the {'place' if self.kind is MarkerKind.REGION else 'floor'} to move the {self.kind} to."
        if self.kind is MarkerKind.REGION:
            return "Drag a box." if self.first is None else "Now its opposite corner."
        if self.kind is MarkerKind.LINK:
            return f"Click the floor where the player {'leaves' if self.first is None else 'arrives'}."
        return self._prompt_for_keys(self.draft) if self.draft else _PROMPTS[self.kind]

    def _prompt_for_keys(self, draft: GateDraft) -> str:
        name, count = quote(draft.part, 30), len(draft.keys)
        if extent := self.gates.extent_of(draft.part):
            extent += " For one door of it, draw a region and click that. "
        if not count:
            return f"{extent}Click each key or button that {name} needs, or the floor where it lies."
        needs = {1: "1 key", 2: "both keys"}.get(count, f"all {count} keys")
        return f"{extent}{name} needs {needs}. Click another, or press Enter or Done to finish."

    @property
    def draws_a_box(self) -> bool:
        return self.kind is MarkerKind.REGION and self.moving is None

    @property
    def is_making_a_gate(self) -> bool:
        return self.kind is MarkerKind.GATE or self.draft is not None

    def markers(self) -> dict[MarkerTarget, Floats]:
        """Where each is: the designer's own, or else those of the file."""
        found = {
            MarkerTarget(kind, index): point
            for kind in (MarkerKind.START, MarkerKind.GOAL)
            for index, point in enumerate(self._points(kind))
        }
        if (survey := self.open_level.survey) and (settings := self.open_level.settings):
            for index, link in enumerate(settings.links):
                if len(link.from_) == len(link.to) == survey.bounds.shape[1]:
                    for end, point in enumerate(survey.frame.to_metres([link.from_, link.to])):
                        found[MarkerTarget(MarkerKind.LINK, index, end)] = point
            for index in range(len(settings.regions)):
                found[MarkerTarget(MarkerKind.REGION, index)] = self.regions.handle(index)
        return found | self.gates.markers()

    def is_own(self, kind: MarkerKind) -> bool:
        """Whether the designer has placed these, rather than the level file."""
        return bool(getattr(self.open_level.settings, _KEYS[kind], ()))

    def can_remove(self, marker: MarkerTarget) -> bool:
        """Removing the file's only one would just bring it back."""
        if marker.kind is MarkerKind.KEY:
            return self.gates.can_change(marker.index)
        return self.is_own(marker.kind) or len(self._points(marker.kind)) > 1

    def begin(self, kind: MarkerKind | None, moving: MarkerTarget | None = None) -> None:
        self.kind = kind if self.open_level.survey else None
        self.first, self.draft, self.moving, self._place = None, None, moving, self.open_level.place
        self.changed.emit()

    def choose_gate(self, part: str) -> None:
        """Its keys are clicked next. One that needs only some of its keys starts with none, as it will need all."""
        if self.open_level.survey:
            gate = self.gates.by_part.get(part)
            keys = self.gates.points_of(part) if gate and needs_all(gate.lock) else ()
            self.kind, self.draft = MarkerKind.KEY, GateDraft(part, tuple(keys))
            self.first, self.moving, self._place = None, None, self.open_level.place
            self.changed.emit()

    def take_back(self) -> None:
        """The draft's last key, or else the choice of its part."""
        if self.draft and self.draft.keys:
            self._set_draft_keys(self.draft.keys[:-1])
        else:
            self.begin(MarkerKind.GATE)

    def finish_gate(self) -> GateTarget | None:
        """None while it has no key."""
        if not ((draft := self.draft) and draft.keys):
            return None
        self.begin(None)
        gate = self.gates.by_part.get(draft.part)
        if not (gate and needs_all(gate.lock) and set(draft.keys) == set(self.gates.points_of(draft.part))):
            self.gates.set_keys(draft.part, draft.keys, "Change Keys" if gate else "Add Gate")
        return GateTarget(draft.part)

    def _set_draft_keys(self, keys: tuple[Position, ...]) -> None:
        self.draft = self.draft and self.draft._replace(keys=keys)
        self.changed.emit()

    def place(self, point: Floats) -> MarkerTarget | None:
        """Returns a region that this completes, since it has yet to be told what it is."""
        kind, moving, first = self.kind, self.moving, self.first
        if self.draft:
            self._set_draft_keys(tuple(dict.fromkeys((*self.draft.keys, self._in_file(point)))))
            return None
        if kind in (MarkerKind.LINK, MarkerKind.REGION) and first is None and moving is None:
            self.first = point
            self.changed.emit()
            return None
        if self.draws_a_box and first is not None:
            if np.abs(point - first)[:2].max() < _SMALLEST_REGION:  # a double click
                return None
            self.begin(None)
            count = len(self.regions.saved)
            self.regions.add(self.regions.box_between(first, point))
            return MarkerTarget(MarkerKind.REGION, count) if len(self.regions.saved) > count else None
        self.begin(None)
        if moving:
            self.move(moving, point)
        elif first is not None:
            self.add_link(build(Link, {"from_": self._in_file(first), "to": self._in_file(point)}))
        elif kind:
            self._store(kind, [*self._points(kind), point], "Add")
        return None

    def add_link(self, link: Link) -> None:
        if (settings := self.open_level.settings) and link not in settings.links:
            self.open_level.try_edit("Add Link", links=(*settings.links, link))

    def move(self, marker: MarkerTarget, point: Floats) -> None:
        if marker.kind is MarkerKind.LINK:
            self.change_link(marker.index, "Move Link", **{("from_", "to")[marker.end]: self._in_file(point)})
        elif marker.kind is MarkerKind.REGION:
            self.regions.move(marker.index, point)
        elif marker.kind is MarkerKind.KEY:
            self.gates.replace_key(marker.index, self._in_file(point))
        else:
            points = self._points(marker.kind)
            self._store(marker.kind, [point if at == marker.index else each for at, each in enumerate(points)], "Move")

    def change_link(self, index: int, label: str, **values: object) -> None:
        if settings := self.open_level.settings:
            links = (changed(link, **values) if at == index else link for at, link in enumerate(settings.links))
            self.open_level.try_edit(label, links=tuple(links))

    def remove(self, marker: MarkerTarget) -> None:
        settings, index = self.open_level.settings, marker.index
        if marker.kind is MarkerKind.LINK and settings:
            self.open_level.try_edit("Remove Link", links=settings.links[:index] + settings.links[index + 1 :])
        elif marker.kind is MarkerKind.REGION:
            self.regions.remove(index)
        elif marker.kind is MarkerKind.KEY:
            self.gates.replace_key(index, None)
        elif self.can_remove(marker):
            self._store(marker.kind, list(np.delete(self._points(marker.kind), index, axis=0)), "Remove")

    def reset(self, kind: MarkerKind) -> None:
        if kind is MarkerKind.REGION:
            self.regions.remove_all()
        else:
            self.open_level.try_edit(f"Reset {kind.title()}s", **{_KEYS[kind]: ()})

    def _points(self, kind: MarkerKind) -> Floats:
        if (survey := self.open_level.survey) is None:
            return np.empty((0, 2))
        size = survey.bounds.shape[1]
        own = [point for point in getattr(self.open_level.settings, _KEYS[kind], ()) if len(point) == size]
        in_file = {MarkerKind.START: survey.starts, MarkerKind.GOAL: survey.goals}.get(kind, np.empty((0, size)))
        return survey.frame.to_metres(own) if own else in_file

    def _in_file(self, point: Floats) -> tuple[float, ...]:
        assert self.open_level.survey
        return self.open_level.survey.frame.position(point)

    def _store(self, kind: MarkerKind, points: list[Floats], verb: str) -> None:
        saved = tuple(map(self._in_file, points))
        if kind is MarkerKind.PLACE:  # a click snaps to one that is there already
            saved = tuple(dict.fromkeys(saved))
        self.open_level.try_edit(f"{verb} {kind.label}", **{_KEYS[kind]: saved})

    def follow(self) -> None:
        """Placing ends with the level that it began in, and with the part or the marker that it is about."""
        if self.kind is None:
            return
        is_gone = (self.draft and self.draft.part not in self.gates.parts) or (
            self.moving and self.moving not in self.markers()
        )
        if is_gone or self.open_level.survey is None or self.open_level.place != self._place:
            self.begin(None)
