"""Which landing modifier each part of a level has, and what that does to its role."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from falldamage.errors import quote
from falldamage.levels.arrays import Mask
from falldamage.levels.gates import gates_of
from falldamage.levels.guessing.names import holds_words
from falldamage.levels.level import REGION, STOOD_ON, Level, Part
from falldamage.model.levels import LevelSettings, Role


class Surfaces(NamedTuple):
    """One role and one modifier for each part. The modifier is empty where there is none."""

    roles: tuple[Role, ...]
    modifiers: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def has_modifier(self) -> Mask:
        return np.array([bool(name) for name in self.modifiers])


def find_surfaces(level: Level, settings: LevelSettings, surface_modifiers: Sequence[str]) -> Surfaces:
    """The designer's choices, or else the guesses. `surface_modifiers` are the names to look for in a part's name."""
    longest_first = sorted(surface_modifiers, key=len, reverse=True)  # so that Wet Hay wins over Hay
    roles, modifiers, notes = [], [], []
    gates = {gate.part for gate in gates_of(level, settings)}
    for part, role in zip(level.parts, level.roles(settings), strict=True):
        guess = next((name for name in longest_first if holds_words(part.key, name)), "")
        chosen = part.saved_in(settings.surfaces)
        modifier = guess if chosen is None else chosen
        is_region = part.kind == REGION
        if modifier and not part.saved_in(settings.roles):
            if is_region:  # one called Hay Floor is for the floors in it, and no block
                role = Role.IGNORE if role in STOOD_ON else role
            elif role is Role.NO_FALL_DAMAGE:
                role = Role.SOLID
            elif _is_unknown_layer(level, part):
                role = Role.SOLID
                notes.append(f"{quote(part.key)} is taken as solid, because it has the surface {quote(modifier)}.")
        if part.key in gates and role is not Role.MOVING:
            role, modifier = Role.IGNORE, ""  # the terrain has every gate open
        roles.append(role)
        has_floors = role in (*STOOD_ON, Role.MOVING) or (is_region and role is Role.IGNORE)
        modifiers.append(modifier if has_floors else "")
    return Surfaces(tuple(roles), tuple(modifiers), tuple(notes))


def _is_unknown_layer(level: Level, part: Part) -> bool:
    """A side view leaves out what it does not recognise, as it does scenery. Only the former may be a surface."""
    return not level.is_3d and part.role is Role.IGNORE and part.assumed
