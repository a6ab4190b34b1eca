"""Scene files to trees of nodes, with instanced and inherited scenes filled in and their overrides applied."""

from dataclasses import replace
from pathlib import Path

from falldamage.errors import InputError
from falldamage.levels.limits import MAX_BYTES, check_nodes
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.godot.binary_format import bundled_connections, unbundle
from falldamage.levels.readers.godot.models import ModelImporter
from falldamage.levels.readers.godot.nodes import SceneNode, SceneTree
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Resource, ResourceLink, SavedNode
from falldamage.levels.readers.godot.uids import MODELS
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.unread import Gap

DEEPEST_INSTANCE = 64


class SceneLibrary:
    """Builds each scene once, however often it is instanced."""

    def __init__(self, project: GodotProject, fbx: FbxParser) -> None:
        self.project, self._importer = project, ModelImporter(project, fbx)
        self._trees: dict[Path | Resource, SceneTree] = {}
        self._unfinished: list[Path | Resource] = []
        self._art_bytes = 0

    def open(self, source: Path | Resource, owner: Path | None = None, progress: Progress = quietly) -> SceneTree:
        """A scene that was made unique is a Resource inside its `owner`. Raises InputError."""
        if len(self._unfinished) > DEEPEST_INSTANCE:
            raise InputError(f"It lies more than {DEEPEST_INSTANCE} scenes deep.")
        self._unfinished.append(source)
        try:
            with refusing_misfits("The scene"):
                if isinstance(source, Resource):
                    return self._build(source, owner or self.project.scene_path)
                if source.suffix.lower() in MODELS:
                    return self._model(source)
                return self._build(self.project.read(source, progress), source)
        finally:
            self._unfinished.pop()

    def instance(self, scene: object, owner: Path) -> SceneTree:
        """The tree that a link leads to. If there is none, one node stands in for it.

        What could not be read stays with the root, since only its place in the level tells whether that matters.
        """
        unread = self.project.builder.unread
        with unread.aside() as gaps:
            source = self.project.locate(scene) if isinstance(scene, ResourceLink) else scene
            path = source if isinstance(source, Path) else owner
            if source in self._unfinished:
                unread.add(unread.name_of(path), "{} includes itself. The inner copy is left out.")
            elif isinstance(source, Path | Resource) and source not in self._trees:
                with unread.optional(path):
                    self._trees[source] = self.open(source, owner)
        stand_in = SceneTree(SceneNode("Spatial", 4, is_stand_in=True), 1)
        if not isinstance(source, Path | Resource) or source in self._unfinished:
            return _with_gaps(stand_in, gaps)
        root, size = self._trees[source] = _with_gaps(self._trees.get(source, stand_in), gaps)
        file = unread.name_of(source) if isinstance(source, Path) else ""
        return SceneTree(replace(root, sources=(path.stem, *root.sources), source_file=file), size)

    def _model(self, path: Path) -> SceneTree:
        """The bytes of a model that is only art do not count against the level's limit. They have one of their own."""
        budget = self.project.builder.budget
        left = budget.left
        settings = self.project.import_settings(path)
        if imported := self._importer.imported_copy(path, settings):
            tree = self._build(self.project.read(imported), imported)
        else:
            tree = self._importer.import_model(path, settings)
        nodes = list(tree.root.family())
        if not any("shape" in node.values for node in nodes):
            self._art_bytes += left - budget.left
            budget.left = left
            if self._art_bytes > MAX_BYTES:
                self.project.builder.art.too_detailed.append(path.name)
                for node in nodes:
                    node.values.pop("mesh", None)
        return tree

    def _build(self, scene: Resource, path: Path) -> SceneTree:
        saved_nodes = unbundle(scene.values["_bundled"], path) if "_bundled" in scene.values else scene.nodes
        if not saved_nodes or saved_nodes[0].parent is not None:
            cause = "Is it only half saved?" if scene.type == "PackedScene" else "It is a resource, not a scene."
            raise InputError(f"The file has no root node. {cause}")
        editor = None
        size = 0
        for saved in saved_nodes:
            self.project.progress(0)
            new = None
            if saved.instance is not None:
                new, added = self.instance(saved.instance, path)
                new.children = dict(new.children)
                size += added
            elif saved.type or editor is None:
                new = SceneNode(saved.type or "Node", scene.version)
                size += 1
            check_nodes(size)
            if new:
                new.name, new.unique_id = saved.name, saved.unique_id
                _override(new, saved)
            if editor is None and new:
                editor = _TreeEditor(new)
            elif editor and not editor.apply(saved, new):
                note = "The parent of {} is gone from its scene or model. As in Godot, the root takes its place."
                self.project.builder.note_about(saved.name, note)
        assert editor is not None
        bundle = scene.values.get("_bundled")
        editor.root.connections += tuple(bundled_connections(bundle, saved_nodes) if bundle else scene.connections)
        return SceneTree(editor.root, size)


class _TreeEditor:
    """Adds one scene's nodes to its root. A node that belongs to an instanced scene is copied before it is changed."""

    def __init__(self, root: SceneNode) -> None:
        self.root = root
        self._own = {root}
        self._renamed: dict[tuple[SceneNode, str], SceneNode] = {}
        """Each node that was found by its id, by the parent and the name that this scene knows it under."""

    def apply(self, saved: SavedNode, new: SceneNode | None) -> bool:
        """False if a new node's parent is not there. An override of a node that is gone means nothing.

        As in Godot, a node is looked for by its path, and failing that by its id: it may have been renamed or moved.
        """
        found = self._find([self.root], (saved.parent or ".").split("/")) or self._find_by_ids(saved.parent_ids)
        lineage = found or [self.root]
        parent = lineage[-1]
        if new is None:
            target = found and self._find(found, [saved.name])
            if not target and (target := self._find_by_id(lineage, saved.unique_id)):
                self._renamed[parent, saved.name] = target[-1]
            if target:
                _override(target[-1], saved)
            return True
        parent.add(new)
        self._own.add(new)
        if parent.type.startswith("CSG") and 0 <= saved.position < len(parent.children) - 1:  # order matters only there
            entries = list(parent.children.items())
            entries.insert(saved.position, entries.pop())
            parent.children = dict(entries)
        return found is not None

    def _find_by_ids(self, ids: tuple[int, ...]) -> list[SceneNode] | None:
        found = [self.root] if ids else None
        for each in ids:
            found = found and self._find_by_id(found, each)
        return found

    def _find_by_id(self, lineage: list[SceneNode], unique_id: int) -> list[SceneNode] | None:
        """An id is unique in its own file. So the search is in the nearest instance, and in none inside that."""
        depth = max(at for at, node in enumerate(lineage) if node.sources or at == 0)
        waiting: list[tuple[SceneNode, list[str]]] = [(lineage[depth], [])]
        for node, path in waiting if unique_id else ():
            if node.unique_id == unique_id:
                return self._find(lineage[: depth + 1], path)
            if not (path and node.sources):
                waiting += [(child, [*path, name]) for name, child in node.children.items()]
        return None

    def _find(self, lineage: list[SceneNode], path: list[str]) -> list[SceneNode] | None:
        """`lineage` is the nodes from the root down to one. Returns it, carried on along a path from there."""
        lineage = list(lineage)
        for name in path:
            if name == ".":
                continue
            node = lineage[-1]
            child = node.children.get(name) or self._renamed.get((node, name))
            if child is None and not node.is_stand_in:
                return None
            if child is None or child not in self._own:
                child = child or SceneNode("Spatial", 4, name=name, is_stand_in=True)
                child = node.children[name] = replace(child, children=dict(child.children))
                self._own.add(child)
            lineage.append(child)
        return lineage


def _with_gaps(tree: SceneTree, gaps: list[Gap]) -> SceneTree:
    return tree._replace(root=replace(tree.root, gaps=(*tree.root.gaps, *gaps))) if gaps else tree


def _override(node: SceneNode, saved: SavedNode) -> None:
    inherited = node.values
    if "transform" in saved.values:  # it outranks a position that was typed into the scene that is inherited
        inherited = {key: value for key, value in inherited.items() if key not in ("position", "rotation", "scale")}
    node.values = inherited | saved.values
    node.groups = (*node.groups, *saved.groups)
