"""A GridMap: cells that each hold an item of a MeshLibrary, turned one of 24 ways."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.readers import scene_tree, shapes3d
from falldamage.levels.readers.godot.nodes import IDENTITY, PlacedNode, matrix, turn
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import indexed, int32_bytes
from falldamage.levels.readers.godot.shapes import shape_triangles

_CELL = np.dtype([("place", "<i2", 3), ("padding", "<i2"), ("item", "<u2"), ("flags", "<u2")])
_QUARTER = np.pi / 2
_TIPPED = [*(turn(0, _QUARTER * step) for step in range(4)), turn(1, _QUARTER), turn(2, np.pi) @ turn(1, -_QUARTER)]
_ORIENTATIONS = np.array([turn(2, _QUARTER * step) @ tipped for tipped in _TIPPED for step in range(4)]).round()


class GridItem(NamedTuple):
    name: str
    triangles: Floats
    """Of its collision shapes, in one cell."""
    transforms: Floats
    """Of its cells, in the world."""
    mesh: object
    mesh_transform: Floats


def grid_items(placed: PlacedNode, project: GodotProject) -> Iterator[GridItem]:
    """Each item that is used."""
    node = placed.node
    cells = np.frombuffer(int32_bytes(node.get("data", {}).get("cells", ())), _CELL)
    library = project.resource(node.get("mesh_library", node.get("theme"))) if len(cells) else None
    if library is None:
        return
    items = indexed(library.values, "item/")
    centred = np.array([node.get(f"cell_center_{axis}", True) for axis in "xyz"]) / 2
    turns = _ORIENTATIONS[cells["flags"] % 32 % 24] * node.number("cell_scale", 1)
    transforms = scene_tree.transform_of(turns, (cells["place"] + centred) * node.vector("cell_size", (2, 2, 2)))
    for number in np.unique(cells["item"]).tolist():
        project.progress(0)
        item = items.get(number, {})
        listed = item.get("shapes") or []  # each shape is followed by its transform
        pieces = [
            scene_tree.place(shape_triangles(shape), matrix(transform))
            for saved, transform in zip(listed[::2], listed[1::2], strict=False)
            if (shape := project.resource(saved))
        ]
        triangles = np.concatenate([shapes3d.NO_TRIANGLES, *pieces])
        name = str(item.get("name") or f"Item {number}")
        in_world = placed.transform @ transforms[cells["item"] == number]
        in_cell = matrix(item["mesh_transform"]) if item.get("mesh_transform") else IDENTITY
        yield GridItem(name, triangles, in_world, item.get("mesh"), in_cell)
