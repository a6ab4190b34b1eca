"""An FBX file as a level: every mesh, in metres and with Y up, whatever the file's own unit and axes."""

from pathlib import Path

from falldamage.levels.guessing.facts import Facts, Nature
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.progress import Progress
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.facings import model_up
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.model_nodes import is_a_point, model_things, named_pieces, walk


def read(path: Path, progress: Progress) -> MeshLevel:
    builder = LevelBuilder(path)
    with FbxParser(progress) as parser:
        scene = parser.parse(builder.budget.read(path))
    for node, in_file, parents in walk(scene.roots):
        progress(0)
        transform = scene.to_metres @ in_file
        if node.mesh:
            for facts, triangles in named_pieces(node, node.mesh):
                placed = scene_tree.place(triangles, transform)
                builder.add_drawn(facts._replace(parents=parents), placed, model_up(transform, placed))
        elif is_a_point(node):
            builder.markers.offer(Facts(node.name, parents, nature=Nature.POINT), transform[:3, 3])
    builder.things = model_things(scene.roots, scene.to_metres, builder.bodies)
    return builder.mesh_level(progress)
