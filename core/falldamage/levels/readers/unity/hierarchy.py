"""The scene as the Hierarchy window shows it: the active GameObjects, each with its components and its place."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.prefabs import TRANSFORMS
from falldamage.levels.readers.unity.records import AssetLink, vectors

_MOST_ANCESTORS = 32


@dataclass(eq=False)
class GameObject:
    name: str
    tag: str
    layer: int
    components: list[UnityObject]
    """Those that are switched on."""
    transform: Floats
    """In the world."""
    rotation: Floats
    """The turn in that transform, as a 3 by 3 matrix."""
    signs: Floats
    """For each of its axes, -1 if it is mirrored in the world."""
    prefab: str
    """The name of the file that it is the top of, if any."""
    source_file: str
    """That file from the project's folder, or the variant of it that the scene uses."""
    saved_name: str
    """Its name in its own file, which an instance may override."""
    parent: "GameObject | None"
    children: list["GameObject"] = field(default_factory=list)

    @property
    def position(self) -> Floats:
        return self.transform[:3, 3]

    @property
    def scale(self) -> Floats:
        """Unity's `lossyScale` without its signs. It leaves out a turned child's skew under a stretched parent."""
        scale: Floats = np.abs(np.diag(self.rotation.T @ self.transform[:3, :3]))
        return scale

    @property
    def colliders(self) -> list[UnityObject]:
        return [each for each in self.components if is_collider(each)]

    @property
    def solid_colliders(self) -> list[UnityObject]:
        return [each for each in self.colliders if not each.is_on("m_IsTrigger")]

    def component(self, *kinds: str) -> UnityObject | None:
        return next((each for each in self.components if each.kind in kinds), None)

    def nearest(self, *kinds: str) -> UnityObject | None:
        """A component on it, or else on the nearest ancestor that has one."""
        return next((found for each in self.lineage() if (found := each.component(*kinds))), None)

    def lineage(self) -> Iterator["GameObject"]:
        """Itself, then its nearest ancestors."""
        each: GameObject | None = self
        for _ in range(_MOST_ANCESTORS):
            if each is None:
                return
            yield each
            each = each.parent

    def family(self) -> Iterator["GameObject"]:
        """Itself and all below it, nearest first."""
        return scene_tree.family([self], lambda each: each.children)


@dataclass
class Hierarchy:
    objects: list[GameObject]
    """Parents before their children."""
    owners: dict[UnityObject, GameObject]

    def linked(self, holder: UnityObject, link: Any) -> GameObject | None:
        """The object that a value in `holder` points at, or that has the component which it points at."""
        target = holder.follow(link)
        return self.owners.get(target) if target else None


def is_collider(component: UnityObject) -> bool:
    return component.kind.endswith(("Collider", "Collider2D")) and component.kind != "WheelCollider"


def build_hierarchy(objects: list[UnityObject], builder: SceneBuilder, progress: Progress) -> Hierarchy:
    components: dict[UnityObject | None, list[UnityObject]] = defaultdict(list)
    for each in objects:
        if each.kind != "GameObject":
            components[each.follow(each.get("m_GameObject"))].append(each)
    transforms = [each for each in objects if each.kind in TRANSFORMS]
    children: dict[UnityObject | None, list[UnityObject]] = defaultdict(list)
    for each in transforms:
        parent = each.follow(each["m_Father"])
        if parent or not AssetLink.of(each["m_Father"]).file_id:
            children[parent].append(each)
    matrices, rotations, signs = _local_transforms(transforms)
    local = {transforms[at]: matrices[at] for at in np.flatnonzero(np.isfinite(matrices).all(axis=(1, 2)))}
    turns = dict(zip(transforms, zip(rotations, signs, strict=True), strict=True))
    name_of = cache(builder.unread.name_of)

    hierarchy = Hierarchy([], {})
    waiting: list[tuple[UnityObject, GameObject | None]] = [(each, None) for each in reversed(children[None])]
    while waiting:
        progress(len(hierarchy.objects) / len(transforms))
        transform, above = waiting.pop()
        owner = transform.follow(transform["m_GameObject"])
        if owner is None or transform not in local or not _takes_part(owner, components[owner]):
            continue
        turn, own_signs = turns[transform]
        made = GameObject(
            name=str(owner.get("m_Name", "")),
            tag=str(owner.get("m_TagString", "Untagged")),
            layer=int(owner.get("m_Layer", 0)),
            components=[each for each in components[owner] if each.is_on("m_Enabled", True)],
            transform=above.transform @ local[transform] if above else local[transform],
            rotation=above.rotation @ (turn * np.outer(above.signs, above.signs)) if above else turn,
            signs=above.signs * own_signs if above else own_signs,
            prefab=_prefab_name(transform, builder),
            source_file=name_of(transform.top_of) if transform.top_of else "",
            saved_name=str(owner.record.fields.get("m_Name", "")),
            parent=above,
        )
        if above:
            above.children.append(made)
        hierarchy.objects.append(made)
        hierarchy.owners |= dict.fromkeys([owner, *components[owner]], made)
        waiting += [(each, made) for each in reversed(children[transform])]

    # The rest lie below a parent that is gone, in a circle of parents, or at a place that is not a number.
    top: UnityObject | None = None
    placed = set(scene_tree.family([top], lambda above: (each for each in children[above] if each in local)))
    for transform in (each for each in transforms if each not in placed):
        owner = transform.follow(transform["m_GameObject"])
        if owner and any(map(is_collider, components[owner])):
            builder.unread.add(str(owner.get("m_Name")), "{} is left out, because its parent or its place is lost.")
        if not transform.scope.is_only_art:
            builder.unread.count(transform.scope.gaps)
    for each in filter(is_collider, components[None]):
        wording = "A collider in {} is left out, because the object that it was added to is not found."
        builder.unread.add(builder.unread.name_of(each.scope.file.path), wording)
    return hierarchy


def _takes_part(owner: UnityObject, components: list[UnityObject]) -> bool:
    """Not if it is removed, switched off, left out of builds, or a menu. The same then holds for all below it."""
    return (
        not owner.removed
        and owner.is_on("m_IsActive", True)
        and owner.get("m_TagString") != "EditorOnly"
        and not any(each.kind == "Canvas" for each in components)
    )


def _prefab_name(transform: UnityObject, builder: SceneBuilder) -> str:
    path = transform.scope.file.path
    is_top = not AssetLink.of(transform.record.fields.get("m_Father")).file_id
    return path.stem if is_top and path != builder.path else ""


def _local_transforms(transforms: list[UnityObject]) -> tuple[Floats, Floats, Floats]:
    """The transforms, their turns, and the signs of their scales. One that is not a number stays so."""
    position = vectors(each["m_LocalPosition"] for each in transforms)
    rotation = vectors((each["m_LocalRotation"] for each in transforms), "xyzw")
    scale = vectors(each["m_LocalScale"] for each in transforms)
    length = np.linalg.norm(rotation, axis=1)
    position[~np.isfinite(length)] = np.nan
    rotation[~np.isfinite(length) | (length < 1e-9)] = 0
    matrices = scene_tree.compose(position, rotation, np.ones_like(scale))
    turns = matrices[:, :3, :3].copy()
    matrices[:, :3, :3] *= scale[:, None]
    return matrices, turns, np.where(scale < 0, -1.0, 1.0)
