"""A scene with its prefab instances filled in: a copy of each source's objects, changed as the instance says.

A variant is a prefab that holds one instance, and a model is a prefab too.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from falldamage.levels.limits import PastLimitError, check_nodes
from falldamage.levels.progress import Progress
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.unity import models
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.objects import Scope, UnityObject, is_size
from falldamage.levels.readers.unity.records import AssetLink, Record, UnityFile, is_on
from falldamage.levels.readers.unread import Gap

TRANSFORMS = ("Transform", "RectTransform")
_USED = {*TRANSFORMS, "GameObject", "MonoBehaviour", "Rigidbody", "Rigidbody2D", "CharacterController", "Canvas"}
_USED |= {"Tilemap", "Grid", "Animator", "Animation", "NavMeshAgent", "MeshFilter", "MeshRenderer", "Camera", "Light"}
_USED_ENDINGS = ("Collider", "Collider2D", "Effector2D")
_ROOT_FIELDS = ("m_LocalPosition", "m_LocalRotation", "m_LocalEulerAnglesHint", "m_RootOrder")
_DEEPEST = 50


@dataclass(eq=False)
class _Instance:
    guid: str
    name: str
    parent: Any
    overrides: list[tuple[int, str, Any]]
    """The ID of an object in the source, the path of a field in it, and its new value."""
    removed: list[int]
    source: "_Prefab"
    is_only_art: bool
    gaps: tuple[Gap, ...] = ()
    is_only_shown: bool = False
    """See `Scope` for these three."""


@dataclass(eq=False)
class _Prefab:
    """A file, prepared once for any number of copies."""

    file: UnityFile
    ids: dict[Record, list[int]] = field(default_factory=dict)
    instances: dict[int, _Instance] = field(default_factory=dict)
    stripped: list[tuple[int, int, int]] = field(default_factory=list)
    """The ID of a stand-in, that of its instance, and that of the object in the source."""
    has_all_models: bool = False


def scene_objects(scene: UnityFile, assets: Assets, progress: Progress) -> list[UnityObject]:
    """Every GameObject, and each component that bears on collision. Raises InputError before it copies too many."""
    preparer = _Preparer(assets, progress)
    prefab = preparer.prepare(scene)
    preparer.read_art(prefab)
    size = _size(prefab, {})
    found: list[UnityObject] = []
    _copy(prefab, found, lambda _: progress(0.5 + 0.5 * len(found) / max(size, 1)), is_nested=False)
    return [each for each in found if not each.removed]


class _Preparer:
    """Most models are only art, and they are the bulk of a project. So a model is read only if it has colliders of its
    own, or if a component or a child is added to it. See also `read_art`.
    """

    def __init__(self, assets: Assets, progress: Progress) -> None:
        self._assets, self._progress = assets, progress
        self._prefabs: dict[UnityFile, _Prefab] = {}
        self._open: list[UnityFile] = []
        self._share = 0.0
        self._missing = self.prepare(models.stand_in("Missing Prefab"))
        self._unread_model = self.prepare(models.stand_in("Model"))

    def prepare(self, file: UnityFile) -> _Prefab:
        if file in self._prefabs:
            return self._prefabs[file]
        if len(self._open) > _DEEPEST:
            raise PastLimitError(f"Its prefabs are nested more than the limit of {_DEEPEST} deep.")
        prefab = _Prefab(file)
        self._open.append(file)
        try:
            for done, (file_id, record) in enumerate(file.records.items()):
                if len(self._open) == 1 and not file.is_model:
                    self._share = 0.5 * done / len(file.records)
                self._progress(self._share)
                self._sort_in(prefab, file_id, record)
            for _, instance_id, source_id in prefab.stripped:
                instance = prefab.instances.get(instance_id)
                if instance and (
                    instance.source is self._unread_model or source_id not in instance.source.file.records
                ):
                    self._read_models(instance)
        finally:
            self._open.pop()
        self._prefabs[file] = prefab
        return prefab

    def read_art(self, scene: _Prefab) -> None:
        """Read the models that no collider goes with, smallest first, for as long as that stays quick."""
        unread: list[tuple[Path, _Instance]] = []
        waiting = [scene]
        for prefab in waiting:
            for instance in prefab.instances.values():
                if instance.source is self._unread_model:
                    path = self._assets.path(instance.guid)
                    unread += [(path, instance)] if path and path.suffix.lower() in models.SUFFIXES else []
                elif instance.source not in waiting and not _is_one_body(instance.source):
                    waiting.append(instance.source)
        has_collision = any(map(_has_colliders, self._prefabs.values()))
        for path, instance in sorted(unread, key=lambda each: each[0].stat().st_size if each[0].is_file() else 0):
            self._progress(self._share)
            if self._assets.has_read(path) or self._assets.builder.art.affords(path, path.name, has_collision):
                with self._assets.builder.unread.aside():
                    source = self._source(instance.guid, instance.name)
                if source is not self._missing:
                    instance.source, instance.is_only_shown = source, True

    def _sort_in(self, prefab: _Prefab, file_id: int, record: Record) -> None:
        """The second name of each field is the one from before Unity 2018.3."""
        if record.stripped:
            instance = _link(record, "m_PrefabInstance", "m_PrefabInternal")
            original = _link(record, "m_CorrespondingSourceObject", "m_PrefabParentObject")
            prefab.stripped.append((file_id, instance.file_id, original.file_id))
        elif record.kind in ("PrefabInstance", "Prefab"):
            source = _link(record, "m_SourcePrefab", "m_ParentPrefab")
            # An old prefab has such a record for itself, and Unity 4 saved the objects of each instance in full.
            if source.guid and not is_on(record.fields.get("m_IsExploded")):
                prefab.instances[file_id] = self._instance(source.guid, record.fields["m_Modification"])
        elif record.kind in _USED or record.kind.endswith(_USED_ENDINGS):
            prefab.ids.setdefault(record, []).append(file_id)

    def _instance(self, guid: str, changes: Any) -> _Instance:
        overrides = [
            (AssetLink.of(each["target"]).file_id, str(each["propertyPath"]), _new_value(each))
            for each in changes.get("m_Modifications") or ()
        ]
        # The size of a list comes before its items, and that of an outer list before that of an inner one.
        overrides.sort(key=lambda each: each[1].count(".") if is_size(each[1]) else math.inf)
        name = next((str(value) for _, path, value in overrides if path == "m_Name"), "Unnamed prefab")
        links = [*(changes.get("m_RemovedComponents") or ()), *(changes.get("m_RemovedGameObjects") or ())]
        removed = [AssetLink.of(link).file_id for link in links]
        is_only_art = self._assets.is_model_without_colliders(guid)
        parent = changes["m_TransformParent"]
        instance = _Instance(guid, name, parent, overrides, removed, self._unread_model, is_only_art)
        if not is_only_art:
            self._read_source(instance)
        return instance

    def _read_source(self, instance: _Instance) -> None:
        """Only its place in the scene tells whether a missing source matters, so the reason stays with the instance."""
        unread = self._assets.builder.unread
        with unread.aside() as gaps:
            instance.source = self._source(instance.guid, instance.name)
        if instance.source is self._missing:
            instance.gaps = tuple(gaps)
        else:
            unread.count(gaps)

    def _source(self, guid: str, name: str) -> _Prefab:
        file = self._assets.file(guid, name)
        if file is None:
            return self._missing
        if file not in self._prefabs and any(file.path.samefile(outer.path) for outer in self._open):
            self._assets.builder.unread.add_file(file.path, "It contains itself, so the inner copy is empty.")
            return self._missing
        if self._prefabs.get(file) is self._missing:
            self._assets.builder.unread.add_file(file.path)
        with self._assets.builder.unread.optional(file.path), refusing_misfits("It"):
            return self.prepare(file)
        return self._prefabs.setdefault(file, self._missing)  # so that it is not tried again

    def _read_models(self, instance: _Instance) -> None:
        """Read the model that an instance is of, or all the models in its prefab."""
        if instance.source is self._unread_model:
            self._read_source(instance)
        elif not instance.source.has_all_models:
            instance.source.has_all_models = True
            for inner in instance.source.instances.values():
                self._read_models(inner)


def _has_colliders(prefab: _Prefab) -> bool:
    return any(record.kind.endswith(("Collider", "Collider2D")) for record in prefab.ids)


def _is_one_body(prefab: _Prefab) -> bool:
    return len(prefab.instances) <= 1 and _has_colliders(prefab)


def _size(prefab: _Prefab, known: dict[_Prefab, int]) -> int:
    """Objects and overrides, counting every nested copy."""
    if prefab not in known:
        inner = sum(_size(each.source, known) + len(each.overrides) for each in prefab.instances.values())
        known[prefab] = len(prefab.ids) + len(prefab.instances) + len(prefab.stripped) + inner
        check_nodes(known[prefab])
    return known[prefab]


def _link(record: Record, key: str, old_key: str = "") -> AssetLink:
    return AssetLink.of(record.fields.get(key) or record.fields.get(old_key))


def _new_value(override: Any) -> Any:
    link = override.get("objectReference")
    return link if AssetLink.of(link).file_id else override.get("value", "")


def _copy(prefab: _Prefab, found: list[UnityObject], progress: Progress, is_nested: bool = True) -> Scope:
    """Make one copy of a file's objects, and add them to `found`."""
    progress(0)
    scope = Scope(prefab.file)
    for record, ids in prefab.ids.items():
        made = UnityObject(record, scope)
        found.append(made)
        for file_id in ids:
            scope.name(file_id, made)
        if record.kind in TRANSFORMS and not AssetLink.of(made.get("m_Father")).file_id:
            scope.roots.append(made)
    copies = {}
    for instance_id, instance in prefab.instances.items():
        inner = copies[instance_id] = _copy(instance.source, found, progress)
        inner.gaps, inner.is_only_art, inner.is_only_shown = instance.gaps, instance.is_only_art, instance.is_only_shown
        for root in inner.roots if inner.file.path.suffix else ():  # a stand-in is no file
            root.top_of = inner.file.path
        _change(inner, instance, scope)
        if is_nested:  # an outer file knows a nested object by this mix of the two IDs
            for file_id, each in inner.objects.items():
                scope.name(instance_id ^ file_id, each)
    for file_id, instance_id, source_id in prefab.stripped:
        if instance_id in copies and (original := copies[instance_id].find(source_id)):
            scope.name(file_id, original)
    _find_owners_by_mesh(prefab, scope, copies)
    return scope


def _find_owners_by_mesh(prefab: _Prefab, scope: Scope, copies: dict[int, Scope]) -> None:
    """A Mesh Collider may be added to a node whose ID we do not know, as a glTF importer numbers them in its own way.
    It is then on the one node that shows its mesh.
    """
    unknown = {own: copies.get(instance) for own, instance, _ in prefab.stripped if not scope.find(own)}
    for record in prefab.ids if unknown else ():
        if record.kind == "MeshCollider" and (inner := unknown.get(owner := _link(record, "m_GameObject").file_id)):
            mesh = inner.file.records.get(_link(record, "m_Mesh").file_id)
            nodes = mesh.fields.get("shown by", []) if mesh and inner.file.is_model else []
            if len(nodes) == 1 and (found := inner.find(AssetLink.of(nodes[0]).file_id)):
                scope.name(owner, found)


def _change(inner: Scope, instance: _Instance, outer: Scope) -> None:
    """Apply an instance's changes to its copy. Unity keeps overrides of objects that are gone, and ignores them."""
    if inner.file.is_model:
        for file_id, each in _root_ids(inner, instance):
            inner.name(file_id, each)
    for file_id, path, value in instance.overrides:
        if target := inner.find(file_id):
            target.override(path, {**value, "scope": outer} if isinstance(value, dict) else value)
    for file_id in instance.removed:
        if target := inner.find(file_id):
            target.removed = True
    if AssetLink.of(instance.parent).file_id:
        for root in inner.roots:
            root.override("m_Father", {**instance.parent, "scope": outer})
    else:
        outer.roots += inner.roots


def _root_ids(inner: Scope, instance: _Instance) -> Iterator[tuple[int, UnityObject]]:
    """The IDs of a root that is missing, or that another importer numbered: every instance overrides its place and
    its name.
    """
    root = inner.roots[0]
    owner = root.follow(root["m_GameObject"])
    for target, fields in ((root, _ROOT_FIELDS), (owner, ("m_Name",))):
        votes = Counter(file_id for file_id, path, _ in instance.overrides if path.partition(".")[0] in fields)
        unknown = [file_id for file_id, _ in votes.most_common() if not inner.find(file_id)]
        if target and unknown and not any(inner.find(file_id) is target for file_id in votes):
            yield unknown[0], target
