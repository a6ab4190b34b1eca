"""A .map file as a level."""

import re
from pathlib import Path

from falldamage.files.text import decode
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.quake.assembly import assemble
from falldamage.levels.readers.quake.games import HALF_LIFE, game_of
from falldamage.levels.readers.quake.syntax import parse_map

_NAMES_WHAT_FOLLOWS = re.compile(r"// entity \d+")
"""Editors write this comment before each entity. Nothing else shows that a map ends too early."""


def read(path: Path, progress: Progress) -> MeshLevel:
    builder = LevelBuilder(path)
    text = decode(builder.budget.read(path))
    entities, faces = parse_map(text, stage(progress, 0, 0.6))
    if _NAMES_WHAT_FOLLOWS.fullmatch(text[text.rfind("}") + 1 :].strip()):
        builder.unread.add(path.name, "{} is cut off: it ends where an entity should begin. Save it again.")
    game = game_of(text, entities)
    if game is HALF_LIFE:
        builder.notes.append(f"This is taken for a Half-Life map, with {game.units_per_metre} units a metre.")
    return assemble(builder, entities, faces, game, stage(progress, 0.6, 1))
