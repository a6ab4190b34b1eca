"""A .map file as a level."""

import re
from dataclasses import replace
from pathlib import Path

from falldamage.files.text import decode
from falldamage.levels.limits import Budget
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.quake.assembly import assemble
from falldamage.levels.readers.quake.games import HALF_LIFE, game_of
from falldamage.levels.readers.quake.syntax import parse_map
from falldamage.levels.readers.unread import Unread

_NAMES_WHAT_FOLLOWS = re.compile(r"// entity \d+")
"""Editors write this comment before each entity. Nothing else shows that a map ends too early."""


def read(path: Path, progress: Progress) -> MeshLevel:
    unread = Unread(path, Budget())
    text = decode(unread.budget.read(path))
    entities, faces = parse_map(text, stage(progress, 0, 0.6))
    if _NAMES_WHAT_FOLLOWS.fullmatch(text[text.rfind("}") + 1 :].strip()):
        unread.add(path.name, "{} is cut off: it ends where an entity should begin. Save it again.")
    game = game_of(text, entities)
    level = assemble(path, entities, faces, game, unread, stage(progress, 0.6, 1))
    scale = [f"This is taken for a Half-Life map, with {game.units_per_metre} units a metre."] * (game is HALF_LIFE)
    return replace(level, notes=(*scale, *level.notes))
