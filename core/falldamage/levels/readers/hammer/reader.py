"""A .vmf file as a level: 39.37 units a metre, Z up."""

from dataclasses import replace
from pathlib import Path

from falldamage.levels.limits import Budget
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.hammer.instances import VmfLoader, flattened
from falldamage.levels.readers.quake.assembly import assemble
from falldamage.levels.readers.quake.games import SOURCE
from falldamage.levels.readers.unread import Unread


def read(path: Path, progress: Progress) -> MeshLevel:
    unread = Unread(path, Budget())
    loader = VmfLoader(unread)
    file = loader.load(path, stage(progress, 0, 0.5))
    level = assemble(path, *flattened(file, stage(progress, 0.5, 0.6)), SOURCE, unread, stage(progress, 0.6, 1))
    if hidden := sum(each.contents.hidden for each in loader.loaded.values()):
        note = f"Objects that are hidden in Hammer are left out, as they are when it compiles: {hidden}."
        return replace(level, notes=(note, *level.notes))
    return level
