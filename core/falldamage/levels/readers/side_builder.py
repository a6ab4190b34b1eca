"""What Tiled and LDtk share: tiles and objects whose roles are guessed in the light of each other, and rooms."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels import trapezoids
from falldamage.levels.guessing import keys
from falldamage.levels.guessing.devices import OPENERS
from falldamage.levels.guessing.facts import Facts, Nature, Properties
from falldamage.levels.guessing.marks import guess_mark, is_teleporter
from falldamage.levels.guessing.roles import Guess, guess_role, settled
from falldamage.levels.guessing.things import RoomId, Thing, ThingBody
from falldamage.levels.level import Floats, Part
from falldamage.levels.markers import Teleport
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.marker_list import MOST_MARKERS, box_around
from falldamage.levels.side_level import SideLevel
from falldamage.model.levels import Role


class SideLevelBuilder(LevelBuilder):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.rooms: list[tuple[float, float, float, float]] = []
        self.room_names: list[str] = []
        self.room = RoomId()
        """The one that is being read."""
        self._guesses: dict[str, Guess] = {}
        """By the key of a part. Each is settled once all are known."""

    def add(self, facts: Facts, pieces: Floats, count: int = 1, ups: ArrayLike = ()) -> Part:
        """Add the trapezoids of `count` tiles, or of one object. Returns their part as guessed so far."""
        guess, kind = guess_role(facts), facts.noun if facts.label else "layer"
        part = self.add_trapezoids(guess.part(keys.side_key(facts), count, kind), pieces)
        self.face(part, pieces, ups)
        self._guesses.setdefault(part.key, guess)
        if isinstance(facts.node, Thing) and len(pieces):
            facts.node.bodies.append(ThingBody(facts, part, self.in_2d.last_piece, trapezoids.extent(pieces)))
        else:
            self.tiles.offer(facts, part, self.in_2d.last_piece, pieces, self.room)
        if facts.nature is not Nature.OBJECT and guess_mark(facts):
            # One more than the limit shows that there are too many.
            for piece in trapezoids.joined(pieces, stack=True)[: MOST_MARKERS + 1]:
                corners = trapezoids.extent(piece[None])
                self.markers.offer(facts, corners, _feet(corners), part.key)
        return part

    def add_thing(self, facts: Facts, points: Floats, settings: Properties) -> Thing:
        """Any object may be a door or a key, or be pointed at by one. It is the `Facts.node` of its shapes."""
        self.things.append(Thing(facts, points, settings=settings, room=self.room))
        return self.things[-1]

    def mark(self, facts: Facts, thing: Thing, part: Part | None, targets: list[Thing]) -> None:
        """Add what an object marks, if anything. `targets` are the objects and points that it points at."""
        key, points = part.key if part else None, thing.place
        if part and part.role is not Role.IGNORE:
            return
        # A Door Switch leads nowhere, and nor does a door that points at its key.
        target = next((each for each in targets if each.device not in OPENERS), None)
        if target and is_teleporter(facts) and thing.device not in OPENERS:
            thing.is_teleporter = target.is_teleporter = True
            self.markers.teleports.append(Teleport(box_around(points), _feet(target.place), facts.full_name))
            self.markers.parts.add(key)
        else:
            self.markers.offer(facts, points, _feet(points), key)

    def level(self, tile_size: float) -> SideLevel:
        parts = self.in_2d.parts
        for key, guess in zip(self._guesses, settled(list(self._guesses.values())), strict=True):
            parts[key] = parts[key]._replace(role=guess.role, assumed=guess.assumed, reason=guess.reason)
        rooms = np.array(self.rooms, dtype=np.float64).reshape(-1, 4)
        return replace(self.side_level(tile_size, tile_size), rooms=rooms, room_names=tuple(self.room_names))


def _feet(points: Floats) -> tuple[float, float]:
    return float(points[:, 0].mean()), float(points[:, 1].max())
