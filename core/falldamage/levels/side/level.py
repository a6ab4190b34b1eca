"""A side-view level, and how a reader puts one together."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from falldamage.levels.level import Floats, Level, Part
from falldamage.levels.limits import Budget
from falldamage.levels.side import shapes
from falldamage.levels.side.guessing import Guess, Mark, Sureness, guess
from falldamage.model.levels import Role


@dataclass(frozen=True, eq=False, kw_only=True)
class SideLevel(Level):
    """In pixels, with y pointing down."""

    pieces: tuple[Floats, ...]
    """The trapezoids of each part."""
    climbed: tuple[bool, ...]
    """Which parts are ladders."""
    rooms: Floats
    """Rows of left, right, top, bottom. Their outer sides are walls. An infinite map may have none."""


class Builder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.budget = Budget()
        self.starts: list[tuple[float, float]] = []
        self.rooms: list[tuple[float, float, float, float]] = []
        self.notes: list[str] = []
        self._pieces: dict[str, list[Floats]] = {}
        self._guesses: dict[str, tuple[Guess, str]] = {}
        self._counts: Counter[str] = Counter()
        self._total = 0

    def add(self, layer: Mark, own: Mark, kind: str, pieces: Floats, count: int, likely_solid: bool = False) -> None:
        """`kind` is what `own` names; without a name of their own, the pieces count under their layer."""
        if not len(pieces):
            return
        name = f"{layer.name}: {own.name}" if own.name else layer.name
        key = "".join(letter if letter.isprintable() else " " for letter in name[:200])
        if key not in self._guesses:
            self._guesses[key] = (guess(layer, own, likely_solid), kind if own.name else "layer")
        pieces = shapes.joined(pieces) if len(pieces) > 1 else pieces
        self._pieces.setdefault(key, []).append(pieces)
        self._counts[key] += count
        self._total += len(pieces)
        shapes.check_pieces(self._total)

    def level(self, tile_size: float) -> SideLevel:
        has_collision = any(each.sureness is Sureness.COLLISION for each, _ in self._guesses.values())
        parts = []
        for key, (each, kind) in self._guesses.items():
            role = Role.IGNORE if has_collision and each.sureness is Sureness.FALLBACK else each.role
            parts.append(Part(key, role, self._counts[key], kind))
        return SideLevel(
            path=self.path,
            parts=tuple(parts),
            units_per_metre=tile_size,
            tile_size=tile_size,
            starts=tuple(self.starts),
            files=tuple(self.budget.files),
            notes=tuple(dict.fromkeys(self.notes)),
            pieces=tuple(np.concatenate(pieces) for pieces in self._pieces.values()),
            climbed=tuple(each.climbed for each, _ in self._guesses.values()),
            rooms=np.array(self.rooms, dtype=np.float64).reshape(-1, 4),
        )
