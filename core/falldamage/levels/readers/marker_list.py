"""The starts, goals, movers, teleporters and pads that a reader has found so far."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldamage.errors import quote
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.marks import Candidate, Mark, MarkGuess, Rank, guess_mark, kept
from falldamage.levels.markers import Box, Gate, Goal, Key, Launch, OpenDoor, Position, Teleport, Travel
from falldamage.levels.mesh_level import FARTHEST

MOST_MARKERS = 1000
"""Of each kind. The rest are unread."""
_MOST_NAMED = 5
_PLURALS = {"other_spawns": "checkpoints", "travels": "movers", "teleports": "teleporters", "launches": "jump pads"}


def position(point: ArrayLike) -> Position:
    return tuple(np.asarray(point, dtype=np.float64).tolist())


def box_around(points: ArrayLike) -> Box:
    """`points` is one point, or any array whose last axis holds the coordinates."""
    rows = np.asarray(points, dtype=np.float64)
    rows = rows.reshape(-1, rows.shape[-1])
    return position(rows.min(axis=0)), position(rows.max(axis=0))


def some_names(names: Iterable[str]) -> str:
    """For a note: the first few names, and how many more there are."""
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - _MOST_NAMED} more" if len(unique) > _MOST_NAMED else ""
    return ", ".join(map(quote, unique[:_MOST_NAMED])) + more


class MarkerList:
    """Everything is in the file's own coordinates. A marker that is not a number, or absurdly far away, is dropped."""

    def __init__(self) -> None:
        self.candidates: list[Candidate] = []
        """For a start or a goal."""
        self.travels: list[Travel] = []
        self.teleports: list[Teleport] = []
        self.launches: list[Launch] = []
        self.gates: list[Gate] = []
        self.keys: list[Key] = []
        self.open_doors: list[OpenDoor] = []
        self.parts: set[str | None] = set()
        """The keys of the parts that a teleporter, a pad, a path, a gate or a key comes from."""

    @property
    def starts(self) -> list[Position]:
        return [each.feet for each in self.candidates if each.guess.kind is Mark.START and each.guess.rank > Rank.LONE]

    def offer(self, facts: Facts, points: ArrayLike, feet: ArrayLike | None = None, part: str | None = None) -> None:
        """Anything that may mark a start or a goal. The feet are in the middle of its `points` unless given."""
        if guess := guess_mark(facts):
            self.add(guess, points, feet, facts.full_name, part)

    def add(
        self,
        guess: MarkGuess,
        points: ArrayLike,
        feet: ArrayLike | None = None,
        name: str = "",
        part: str | None = None,
    ) -> None:
        box = box_around(points)
        self.candidates.append(
            Candidate(guess, box, position(np.mean(box, axis=0) if feet is None else feet), name, part)
        )

    def add_travel(self, part: str, points: ArrayLike, offsets: ArrayLike = ()) -> None:
        """Without `offsets` the path is unknown, and the platform is boarded only where the file has it."""
        box = box_around(points)
        path = np.asarray(offsets, dtype=np.float64)
        corners = tuple(map(position, path[:MOST_MARKERS])) if path.size else ((0.0,) * len(box[0]),)
        self.travels.append(Travel(part, box, corners))

    def chosen(self, axes: int, units_per_metre: float) -> dict[Mark, list[Candidate]]:
        """The starts and goals that count. The markers of a 2D scene may have a depth."""
        flat = [
            each._replace(box=(each.box[0][:axes], each.box[1][:axes]), feet=each.feet[:axes])
            for each in self.candidates
        ]
        return kept([each for each in flat if _is_usable((each.box, each.feet), axes)], units_per_metre)

    def fields(self, axes: int, unread: Iterable[str], units_per_metre: float) -> dict[str, Any]:
        """The arguments of `Level`, for a level with two or three axes.

        `unread` is what the reader could not read. Markers past the limit are added to it.
        """
        chosen = self.chosen(axes, units_per_metre)
        parts = self.parts | {each.part for some in chosen.values() for each in some}
        found: dict[str, Any] = {
            "starts": [each.feet for each in chosen[Mark.START]],
            "other_spawns": [each.feet for each in chosen[Mark.CHECKPOINT]],
            "goals": [Goal(each.box, each.name) for each in chosen[Mark.GOAL]],
            "travels": self.travels,
            "teleports": self.teleports,
            "launches": self.launches,
            "gates": self.gates,
            "keys": self.keys,
            "open_doors": self.open_doors,
        }
        usable = {
            key: tuple(marker for marker in dict.fromkeys(markers) if _is_usable(marker, axes))
            for key, markers in found.items()
        }
        too_many = [
            f"Only the first {MOST_MARKERS:,} {_PLURALS.get(key, key.replace('_', ' '))} are read."
            for key, markers in usable.items()
            if len(markers) > MOST_MARKERS
        ]
        first = {key: markers[:MOST_MARKERS] for key, markers in usable.items()}
        return first | {"marker_parts": frozenset(filter(None, parts)), "unread": (*unread, *too_many)}


def _is_usable(marker: object, axes: int) -> bool:
    """Whether each point in a marker has the level's number of axes, and lies within reason."""
    if not isinstance(marker, tuple):
        return True
    if marker and isinstance(marker[0], int | float):
        return len(marker) == axes and all(abs(number) <= FARTHEST for number in marker)
    return all(_is_usable(each, axes) for each in marker)
