"""Doors that move together. Whatever opens one leaf opens them all."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from falldamage.levels.readers.quake.entities import Entity, PlacedEntity
from falldamage.levels.readers.quake.games import DOOM_3, QUAKE, QUAKE_2, QUAKE_3, BrushGame

_DONT_LINK = 4


def teams_of(placed: Sequence[PlacedEntity], game: BrushGame) -> dict[Entity, list[Entity]]:
    """The team of each entity, which for most is only itself. The first of a team leads it."""
    teams = {each.entity: [each.entity] for each in placed}
    doors = [each for each in placed if each.box is not None and each.entity.classname.startswith("func_door")]
    linked: Iterator[list[Entity]] = iter(())
    if game is QUAKE:
        linked = _touching([door for door in doors if door.entity.classname == "func_door"])
    elif game in (QUAKE_2, QUAKE_3, DOOM_3):
        linked = _by_team_key(doors)
    for team in linked:
        teams |= dict.fromkeys(team, team)
    return teams


def _touching(doors: Sequence[PlacedEntity]) -> Iterator[list[Entity]]:
    """Quake makes a chain: each door takes the next one in the file whose box touches its own."""
    boxes = np.array([door.box for door in doors]).reshape(-1, 2, 3)
    is_free = np.ones(len(doors), dtype=bool)
    for first, door in enumerate(doors):
        if not is_free[first] or door.entity.flags & _DONT_LINK:
            continue
        chain = [first]
        while True:
            last, later = boxes[chain[-1]], slice(chain[-1] + 1, None)
            touches = ((boxes[later, 0] <= last[1]) & (boxes[later, 1] >= last[0])).all(axis=1) & is_free[later]
            if not touches.any():
                break
            chain.append(later.start + int(touches.argmax()))
        is_free[chain] = False
        yield [doors[at].entity for at in chain]


def _by_team_key(doors: Sequence[PlacedEntity]) -> Iterator[list[Entity]]:
    teams = defaultdict(list)
    for door in doors:
        if name := door.entity.text("team"):
            teams[name].append(door.entity)
    yield from teams.values()
