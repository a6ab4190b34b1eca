"""What the side-view readers share: named shapes become the parts, markers and rooms of a level."""

from collections import Counter
from pathlib import Path

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats, Part
from falldamage.levels.limits import Budget
from falldamage.levels.markers import Teleport
from falldamage.levels.readers import side_roles
from falldamage.levels.readers.marker_list import MOST_MARKERS, MarkerList, box_around
from falldamage.levels.readers.roles import is_only_a_goal, tidy
from falldamage.levels.readers.side_roles import Evidence, RoleGuess, RoleHint
from falldamage.levels.readers.unread import Unread
from falldamage.levels.side_level import SideLevel
from falldamage.model.levels import Role

_STOOD_ON = (Role.SOLID, Role.ONE_WAY, Role.NO_FALL_DAMAGE)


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
        self._guesses: dict[str, tuple[RoleGuess, str]] = {}
        self._counts: Counter[str] = Counter()
        self._total = 0

    def add_tiles(
        self, layer: RoleHint, own: RoleHint, kind: str, pieces: Floats, count: int, likely_solid: bool = False
    ) -> None:
        """Add trapezoids that make up `count` tiles.

        `layer` is the hint of their layer, and `own` that of the tile or value. `kind` says which of those it is.
        Shapes with no name of their own count under their layer.
        """
        if not len(pieces):
            return
        self._add(_key(layer, own), side_roles.guess(layer, own, likely_solid), kind if own.name else "layer", pieces)
        self._counts[_key(layer, own)] += count
        name = own.name if is_only_a_goal(own.name) else layer.name
        if is_only_a_goal(name) and side_roles.is_goal_marker(name, layer):
            with self.markers.of_part(_key(layer, own)):
                for piece in trapezoids.joined(pieces, stack=True)[
                    : MOST_MARKERS + 1
                ]:  # one more shows that there are too many
                    self.markers.add_goal(trapezoids.extent(piece[None]), tidy(name))

    def add_object(self, layer: RoleHint, own: RoleHint, kind: str, pieces: Floats, count: int = 1) -> Part:
        """Add the trapezoids of one object or entity, as `add_tiles` does. Returns its part, as guessed so far."""
        key, guess = _key(layer, own), side_roles.guess(layer, own, is_object=True)
        self._add(key, guess, kind if own.name else "layer", pieces)
        self._counts[key] += count
        return Part(key, guess.role, count)

    def add_part(self, part: Part, pieces: Floats) -> None:
        """Add trapezoids whose role is already known. They make up `part.count` tiles or objects."""
        self._add(part.key, RoleGuess(part.role, assumed=part.assumed), part.kind, pieces)
        self._counts[part.key] += part.count

    def add_spawn(self, name: str, layer: RoleHint, points: Floats) -> bool:
        """Add an object as a start or a checkpoint, if its name makes it one. True if it is nothing else."""
        is_start = side_roles.is_start_marker(name, layer)
        if (is_later := side_roles.is_checkpoint_marker(name, layer)) or is_start:
            self.markers.add_start(_feet(points), later=is_later)
        return is_start

    def add_exit(self, name: str, layer: RoleHint, points: Floats, target: Floats | None) -> None:
        """Add an object as a teleporter or a goal, if it is one. `target` is the object that it points at."""
        if target is not None and side_roles.is_teleporter(name):
            self.markers.teleports.append(Teleport(box_around(points), _feet(target), tidy(name)))
        elif side_roles.is_goal_marker(name, layer):
            self.markers.add_goal(points, tidy(name))

    def _add(self, key: str, guess: RoleGuess, kind: str, pieces: Floats) -> None:
        if not len(pieces):
            return
        self._guesses.setdefault(key, (guess, kind))
        pieces = trapezoids.joined(pieces) if len(pieces) > 1 else pieces
        self._pieces.setdefault(key, []).append(pieces)
        self._total += len(pieces)
        trapezoids.check_pieces(self._total)

    def level(self, tile_size: float) -> SideLevel:
        guesses = [guess for guess, _ in self._guesses.values()]
        has_collision = any(guess.evidence is Evidence.COLLISION for guess in guesses)
        has_ground = any(guess.role in _STOOD_ON for guess in guesses)
        parts = []
        for key, (guess, kind) in self._guesses.items():
            if has_collision and guess.evidence is Evidence.FALLBACK:
                guess = RoleGuess(Role.IGNORE, assumed=True)
            elif not has_ground and guess.evidence is Evidence.SCENERY:
                guess = RoleGuess(Role.SOLID, assumed=True)
            parts.append(Part(key, guess.role, self._counts[key], kind, guess.assumed))
        if self.unread.sentences and not any(part.role in (*_STOOD_ON, Role.MOVING) for part in parts):
            raise self.unread.refusal("Nothing solid could be read.")
        return SideLevel(
            path=self.path,
            parts=tuple(parts),
            units_per_metre=tile_size,
            tile_size=tile_size,
            **self.markers.fields(2, self.unread.sentences),
            files=tuple(self.budget.files),
            notes=tuple(dict.fromkeys([*self.notes, *self.unread.notes])),
            pieces=tuple(np.concatenate(pieces) for pieces in self._pieces.values()),
            rooms=np.array(self.rooms, dtype=np.float64).reshape(-1, 4),
            room_names=tuple(self.room_names),
        )


def _key(layer: RoleHint, own: RoleHint) -> str:
    name = f"{layer.name}: {own.name}" if own.name else layer.name
    return "".join(letter if letter.isprintable() else " " for letter in name[:200])


def _feet(points: Floats) -> tuple[float, float]:
    return float(points[:, 0].mean()), float(points[:, 1].max())
