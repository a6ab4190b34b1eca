"""A .vmf file as a level: 39.37 units a metre, Z up."""

from pathlib import Path

from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.hammer.instances import VmfLoader, flattened
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.quake.assembly import assemble
from falldamage.levels.readers.quake.games import SOURCE


def read(path: Path, progress: Progress) -> MeshLevel:
    builder = LevelBuilder(path)
    loader = VmfLoader(builder.unread)
    file = loader.load(path, stage(progress, 0, 0.5))
    if hidden := sum(each.contents.hidden for each in loader.loaded.values()):
        builder.notes.append(f"Objects that are hidden in Hammer are left out, as they are when it compiles: {hidden}.")
    return assemble(builder, *flattened(file, stage(progress, 0.5, 0.6)), SOURCE, stage(progress, 0.6, 1))
