"""What opens a door, and from how far away."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from falldamage.levels.guessing.things import Thing
from falldamage.levels.markers import Lock


class Opening(NamedTuple):
    lock: Lock
    openers: tuple[Thing, ...]
    reason: str
    is_guessed: bool = False


class KeyReach(NamedTuple):
    """Which keys and switches can matter to a door, in a file of several rooms."""

    rooms_are_levels: bool
    """Each room is played by itself, so no key is brought from another."""

    def can_bring(self, opener: Thing, door: Thing) -> bool:
        return opener.room == door.room if self.rooms_are_levels else opener.room.world == door.room.world

    def near(self, door: Thing, openers: Iterable[Thing]) -> list[Thing]:
        """If some are in its own room, only those."""
        there = [each for each in dict.fromkeys(openers) if self.can_bring(each, door)]
        return [each for each in there if each.room == door.room] or there


def unused(keys: Iterable[Thing], openings: Mapping[Thing, Opening]) -> list[Thing]:
    used = {opener for opening in openings.values() for opener in opening.openers}
    return [each for each in keys if each not in used]
