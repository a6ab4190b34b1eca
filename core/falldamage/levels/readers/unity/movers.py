"""Moving platforms. Unity has no component for one, so it is told by its Rigidbody, its scripts and its animation."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import has, is_moving
from falldamage.levels.level import Floats
from falldamage.levels.readers import platforms
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject, Hierarchy
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import AssetLink, Record, is_link, is_on, vector, vectors
from falldamage.levels.readers.unity.scripts import game_scripts, script_names, script_values

_KINEMATIC_2D = 1
_WOBBLE = 0.5  # metres; what an animation moves less than this counts as standing still
_GUESSED = "The path of {} is guessed from the points in its script, which is not run."


class Mover(NamedTuple):
    offsets: list[Floats]
    """The corners of its path in the world, from where it stands. None are known if it is empty."""
    falls: bool = False
    """See `Facts`."""


def is_kinematic(body: UnityObject) -> bool:
    return body.is_on("m_IsKinematic") or int(body.get("m_BodyType", 0)) == _KINEMATIC_2D


class Movers:
    def __init__(self, hierarchy: Hierarchy, assets: Assets, carrying: set[GameObject]) -> None:
        """`carrying` are the objects with a solid collider on or below them."""
        self._hierarchy, self._assets = hierarchy, assets
        self._movers: dict[GameObject, Mover] = {}
        self.waypoints: set[GameObject] = set()
        """These may be called Start and End, and are neither."""
        for each in hierarchy.objects:
            if each in carrying and not each.component("CharacterController", "NavMeshAgent"):
                self._read_scripts(each)
                self._read_animation(each)

    def moving(self, owner: GameObject) -> Mover | None:
        """What moves this object, or the nearest above it."""
        return next((self._movers[each] for each in owner.lineage() if each in self._movers), None)

    def _read_scripts(self, owner: GameObject) -> None:
        scripts = game_scripts(owner)
        if not scripts:
            return
        body = owner.component("Rigidbody", "Rigidbody2D")
        is_driven = bool(body and is_kinematic(body)) and not owner.component("Tilemap", "CompositeCollider2D")
        names = [owner.name, owner.tag, owner.prefab, *script_names(owner, self._assets)]
        is_named = any(map(is_moving, names)) or any(has(name, v.MOVE) and has(name, v.PLATFORM) for name in names)
        if body and not (is_kinematic(body) or is_named):  # with waypoints, it is an enemy on patrol
            return
        children = [each for each in owner.children if has(f"{each.name} {each.tag}", v.WAYPOINTS)]
        if not (is_driven or is_named or children or any(has(name, v.PLATFORM, v.WAYPOINTS) for name in names)):
            return
        # A script on a group may move one child between the others.
        links = (self._hierarchy.linked(each, link) for each in scripts for _, link in script_values(each, v.PLATFORM))
        moved = next((each for each in links if each and owner in each.lineage()), owner)
        self.waypoints.update(children)
        places = [place for each in scripts for place in self._places(each, moved, is_driven or is_named)]
        offsets = [place - moved.position for place in places or [each.position for each in children]]
        if np.any(offsets):
            self._movers[moved] = Mover(offsets if len(offsets) > 1 else [np.zeros(3), *offsets])
            self._assets.builder.note_about(moved.name, _GUESSED)
        elif is_driven or (is_named and moved.colliders):
            self._movers.setdefault(moved, Mover([]))

    def _places(self, script: UnityObject, moved: GameObject, surely_moves: bool) -> Iterator[Floats]:
        """The points in the world that a script's fields name: objects, positions, or offsets from the platform.

        On a mere Platform, a position counts only if its name speaks of a path.
        """
        for key, value in script_values(script, v.STOPS | v.OFFSETS):
            if has(key, v.NOT_STOPS):
                continue
            for item in value if isinstance(value, list) else [value]:
                if target := self._hierarchy.linked(script, item):
                    # A link to a group of empty objects means each of them.
                    targets = [each for each in target.children if not each.colliders] if has(key, v.PATHS) else []
                    if target is not moved and target.tag != "Player":
                        self.waypoints.update(targets or [target])
                        yield from (each.position for each in targets or [target])
                elif isinstance(item, dict) and set(item) in ({"x", "y"}, {"x", "y", "z"}):
                    point = vector(item)
                    is_filled_in = point.any() or isinstance(value, list)
                    if not is_filled_in or not (surely_moves or has(key, v.ROUTES)):
                        continue
                    if has(key, v.OFFSETS):
                        yield moved.position + point
                    else:
                        yield point if "z" in item else np.array([*point[:2], moved.position[2]])

    def _read_animation(self, owner: GameObject) -> None:
        """A clip gives the local position of its object, or of one below it, at each key."""
        lifts = set()
        for clip in self._clips(owner):
            for curve in clip.fields.get("m_PositionCurves") or ():
                moved: GameObject | None = owner
                for name in filter(None, str(curve["path"]).split("/")):
                    moved = moved and next((each for each in moved.children if each.name == name), None)
                keys = vectors(key["value"] for key in curve["curve"]["m_Curve"])
                scale = moved.parent.scale if moved and moved.parent else 1
                if moved and len(keys) and np.ptp(keys * scale, axis=0).max() > _WOBBLE:
                    parent = moved.parent.transform if moved.parent else np.eye(4)
                    places = keys @ parent[:3, :3].T + parent[:3, 3]
                    times = np.array([float(key.get("time", 0)) for key in curve["curve"]["m_Curve"]])
                    repeats = is_on(clip.fields.get("m_AnimationClipSettings", {}).get("m_LoopTime"))
                    if repeats or platforms.climbs(times, places) or not platforms.drops(places):
                        lifts.add(moved)
                    self._movers[moved] = Mover(list(places - moved.position), falls=moved not in lifts)

    def _clips(self, owner: GameObject) -> Iterator[Record]:
        """Clips inside a model are not read. They animate characters, and would cost the reading of the model."""
        links: list[Any] = []
        if animation := owner.component("Animation"):
            links += animation.get("m_Animations") or ()
        if animator := owner.component("Animator"):
            states = self._own_records(animator.get("m_Controller"), ".controller")
            links += [state.fields.get("m_Motion") for state in states]
        for link in filter(is_link, links):
            yield from (each for each in self._own_records(link, ".anim") if each.kind == "AnimationClip")

    def _own_records(self, link: Any, suffix: str) -> list[Record]:
        guid = AssetLink.of(link).guid
        path = self._assets.own_path(guid) if guid else None
        file = self._assets.optional_file(path) if path and path.suffix == suffix else None
        return list(file.records.values()) if file else []
