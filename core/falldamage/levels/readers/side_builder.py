"""What the side-view readers share: named shapes become the parts, markers and rooms of a level."""

from collections import Counter
from pathlib import Path

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.guessing import keys
from falldamage.levels.guessing.facts import Facts, Nature
from falldamage.levels.guessing.marks import guess_mark, is_teleporter
from falldamage.levels.guessing.roles import Guess, guess_role, settled
from falldamage.levels.level import STOOD_ON, Floats, Part
from falldamage.levels.limits import Budget
from falldamage.levels.markers import Teleport
from falldamage.levels.readers.marker_list import MOST_MARKERS, MarkerList, box_around
from falldamage.levels.readers.unread import Unread
from falldamage.levels.side_level import SideLevel
from falldamage.model.levels import Role


class SideLevelBuilder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.budget = Budget()
        self.unread = Unread(path, self.budget)
        self.markers = MarkerList()
        self.rooms: list[tuple[float, float, float, float]] = []
        self.room_names: list[str] = []
        self.notes: list[str] = []
        self._pieces: dict[str, list[Floats]] = {}
        self._guesses: dict[str, tuple[Part, Guess]] = {}
        self._counts: Counter[str] = Counter()
        self._total = 0

    def add(self, facts: Facts, pieces: Floats, count: int = 1) -> Part:
        """Add the trapezoids of `count` tiles, or of one object. Returns their part as guessed so far."""
        guess, is_object = guess_role(facts), facts.nature is Nature.OBJECT
        part = Part(
            keys.side_key(facts),
            guess.role,
            count,
            facts.noun if facts.label else "layer",
            guess.assumed,
            reason=guess.reason,
        )
        part = self.add_part(part, pieces, guess)
        if len(pieces) and not is_object and guess_mark(facts):
            # One more than the limit shows that there are too many.
            for piece in trapezoids.joined(pieces, stack=True)[: MOST_MARKERS + 1]:
                corners = trapezoids.extent(piece[None])
                self.markers.offer(facts, corners, _feet(corners), part.key)
        return part

    def add_part(self, part: Part, pieces: Floats, guess: Guess | None = None) -> Part:
        """Add trapezoids whose role is already known. They make up `part.count` tiles or objects."""
        if part.key in self._guesses and self._guesses[part.key][0].role is not part.role:
            part = keys.split_off(part, part.role.value, part.role, part.reason)
        self._counts[part.key] += part.count
        if len(pieces):
            self._guesses.setdefault(part.key, (part, guess or Guess(part.role, part.reason, assumed=part.assumed)))
            pieces = trapezoids.joined(pieces) if len(pieces) > 1 else pieces
            self._pieces.setdefault(part.key, []).append(pieces)
            self._total += len(pieces)
            trapezoids.check_pieces(self._total)
        return part

    def mark(self, facts: Facts, points: Floats, part: Part | None, target: Floats | None) -> None:
        """Add what an object marks, if anything. `target` is the object of this level that it points at."""
        key = part.key if part else None
        if part and part.role is not Role.IGNORE:
            return
        if target is not None and is_teleporter(facts):
            self.markers.teleports.append(Teleport(box_around(points), _feet(target), facts.full_name))
            self.markers.parts.add(key)
        else:
            self.markers.offer(facts, points, _feet(points), key)

    def level(self, tile_size: float) -> SideLevel:
        guesses = settled([guess for _, guess in self._guesses.values()])
        parts = [
            part._replace(role=guess.role, count=self._counts[part.key], assumed=guess.assumed, reason=guess.reason)
            for (part, _), guess in zip(self._guesses.values(), guesses, strict=True)
        ]
        if self.unread.sentences and not any(part.role in (*STOOD_ON, Role.MOVING) for part in parts):
            raise self.unread.refusal("Nothing solid could be read.")
        return SideLevel(
            path=self.path,
            parts=tuple(parts),
            units_per_metre=tile_size,
            tile_size=tile_size,
            **self.markers.fields(2, self.unread.sentences, tile_size),
            files=tuple(self.budget.files),
            notes=tuple(dict.fromkeys([*self.notes, *self.unread.notes])),
            pieces=tuple(np.concatenate(pieces) for pieces in self._pieces.values()),
            rooms=np.array(self.rooms, dtype=np.float64).reshape(-1, 4),
            room_names=tuple(self.room_names),
        )


def _feet(points: Floats) -> tuple[float, float]:
    return float(points[:, 0].mean()), float(points[:, 1].max())
