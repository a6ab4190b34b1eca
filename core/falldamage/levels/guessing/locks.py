"""Which keys open which doors."""

from collections.abc import Sequence
from typing import NamedTuple

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.names import has, is_door, is_only
from falldamage.levels.markers import Box, Gate, Key, Lock


class Thing(NamedTuple):
    facts: Facts
    box: Box
    part: str | None


def find_gates(things: Sequence[Thing]) -> tuple[list[Gate], list[Key]]:
    keys = [Key(each.box, each.facts.full_name) for each in things if is_only(each.facts.full_name, v.KEYS)]
    doors = [each for each in things if is_door(each.facts.full_name) and has(each.facts.full_name, v.LOCKED)]
    if len(keys) == len(doors) == 1 and doors[0].part:
        return [Gate(doors[0].part, Lock.all_of(keys), "it is the only locked door, and there is one key", True)], keys
    return [], keys
