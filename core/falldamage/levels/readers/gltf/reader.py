"""glTF 2.0 and GLB: the meshes and colliders of the default scene, placed by their nodes. Images are never opened."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falldamage.levels.guessing.facts import Facts, Nature
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.guessing.marks import Mark, guess_mark
from falldamage.levels.level import Floats, Level, Part
from falldamage.levels.limits import check_triangles
from falldamage.levels.markers import Position
from falldamage.levels.mesh_level import check_mesh
from falldamage.levels.progress import Progress
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.facings import model_up
from falldamage.levels.readers.gltf.data import whole
from falldamage.levels.readers.gltf.model import GltfModel, GltfNode, read_model
from falldamage.levels.readers.gltf.physics import GltfShapes, NodeShape, body_kind
from falldamage.levels.readers.marker_list import MOST_MARKERS, position
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.model_nodes import NOT_IMPORTED, is_a_point, model_things, named_pieces, walk
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.levels.readers.shapes3d import NO_TRIANGLES
from falldamage.model.levels import Role

_SHORTEST_TRAVEL = 0.5  # metres; an animation that moves less is only a wobble
_Path = tuple[Position, ...]


@dataclass(eq=False)
class _GltfBody:
    description: Facts
    transform: Floats
    shapes: list[Floats] = field(default_factory=list)


class _Surroundings(NamedTuple):
    """What a node hands down to those below it."""

    transform: Floats
    body: _GltfBody | None = None
    path: _Path = ()
    is_imported: bool = True


def read(path: Path, progress: Progress) -> Level:
    builder = SceneBuilder(path)
    with refusing_misfits("The glTF file"):
        _GltfScene(read_model(path, builder.budget), builder).read(progress)
    if builder.is_empty:
        check_mesh(NO_TRIANGLES)
    return builder.level(progress)


class _GltfScene:
    def __init__(self, model: GltfModel, builder: SceneBuilder) -> None:
        self._model, self._builder, self._shapes = model, builder, GltfShapes(model.gltf)
        self._drawn: list[tuple[GltfNode, _Surroundings, tuple[str, ...]]] = []
        self._bodies: list[_GltfBody] = []
        self._count = 0
        self._animated = {
            channel["target"].get("node"): animation["samplers"][whole(channel["sampler"])]
            for animation in reversed(model.gltf.json.get("animations", ()))
            for channel in animation["channels"]
            if channel["target"]["path"] == "translation"
        }

    def read(self, progress: Progress) -> None:
        above = dict.fromkeys(self._model.roots, _Surroundings(np.eye(4)))
        for node, transform, parents in walk(self._model.roots):
            progress(0)
            above |= dict.fromkeys(node.children, self._visit(node, transform, above.pop(node), parents))
        for body in self._bodies:
            mark = guess_mark(Facts(body.description.name, nature=Nature.MESH))
            if body.description.nature is not Nature.AREA and mark and mark.kind is Mark.START:
                self._builder.add_player(body.transform[:3, 3])
            elif body.shapes:
                triangles = np.concatenate(body.shapes)
                self._builder.add(body.description, triangles, model_up(body.transform, triangles))
        for done, drawn in enumerate(self._drawn):
            progress(0.8 * done / len(self._drawn))
            self._add_drawn(*drawn)
        self._builder.things = model_things(self._model.roots, np.eye(4), self._builder.bodies)

    def _visit(
        self, node: GltfNode, transform: Floats, above: _Surroundings, parents: tuple[str, ...]
    ) -> _Surroundings:
        path = self._path(node, above.transform) or above.path
        is_imported = above.is_imported and not NOT_IMPORTED.search(node.name)
        shapes = self._shapes.of(node) if is_imported else []
        body = self._body_of(node, shapes, above, Facts(node.name, parents, path=path, node=node), transform)
        for triangles, _ in shapes:
            if triangles is None:
                self._builder.unread.add(node.name, "The file does not say what shape {} has, so it is left out.")
            elif body:
                self._spend(len(triangles))
                body.shapes.append(scene_tree.place(triangles, transform))
        here = _Surroundings(transform, body, path, is_imported)
        if node.mesh:
            self._spend(len(node.instances) * node.mesh.triangle_count)  # before anything is unpacked or copied
            self._drawn.append((node, here, parents))
        elif is_imported and not body and is_a_point(node):
            self._builder.markers.offer(Facts(node.name, parents, nature=Nature.POINT), transform[:3, 3])
        return here

    def _body_of(
        self, node: GltfNode, shapes: list[NodeShape], above: _Surroundings, facts: Facts, transform: Floats
    ) -> _GltfBody | None:
        """The node itself if it is a body, or else the one above it. A shape outside any body is one by itself."""
        kind, is_in_area = body_kind(node), above.body and above.body.description.nature is Nature.AREA
        if not kind and shapes and all(shape.is_trigger for shape in shapes) and not is_in_area:
            kind = Nature.AREA
        if not kind and (above.body or not shapes):
            return above.body
        self._bodies.append(_GltfBody(facts._replace(nature=kind or Nature.STATIC), transform))
        return self._bodies[-1]

    def _spend(self, triangles: int) -> None:
        self._count += triangles
        check_triangles(self._count)

    def _path(self, node: GltfNode, parent_transform: Floats) -> _Path:
        """Where the node's first animation takes it, as offsets in the world."""
        if node.index not in self._animated:
            return ()
        sampler = self._animated[node.index]
        places = self._model.gltf.accessor(sampler["output"], "VEC3")
        if sampler.get("interpolation") == "CUBICSPLINE":  # each place stands between its two tangents
            places = places[1::3]
        offsets = (places[:: len(places) // MOST_MARKERS + 1] - node.transform[:3, 3]) @ parent_transform[:3, :3].T
        return (
            tuple(map(position, offsets)) if len(offsets) and np.ptp(offsets, axis=0).max() > _SHORTEST_TRAVEL else ()
        )

    def _add_drawn(self, node: GltfNode, at: _Surroundings, parents: tuple[str, ...]) -> None:
        for facts, piece in named_pieces(node, node.mesh) if node.mesh else ():
            triangles = scene_tree.place(piece, at.transform @ node.instances)
            if facts.stated or (at.is_imported and not (at.body and at.body.shapes)):
                up = model_up(at.transform, triangles)
                self._builder.add_drawn(facts._replace(parents=parents, path=at.path), triangles, up)
                continue
            label, reason = (
                ("drawn", "the shapes of its body count in its place")
                if at.is_imported
                else ("not imported", "a parent's name tells Godot not to import it")
            )
            part = Part(facts.label, Role.IGNORE, len(triangles), facts.noun)
            self._builder.in_3d.add(split_off(part, label, Role.IGNORE, reason), triangles)
