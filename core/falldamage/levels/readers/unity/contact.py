"""Whether a collider stops the player: by the Layer Collision Matrix, Layer Overrides and a Platform Effector."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.movers import is_kinematic
from falldamage.levels.readers.unity.objects import UnityObject

_ALL_LAYERS = 2**32 - 1


class ContactFilter(NamedTuple):
    """One collider's side of a contact. Its Layer Overrides are joined with those of its Rigidbody."""

    layer: int
    included: int
    excluded: int
    priority: int

    @classmethod
    def of(cls, collider: UnityObject | None, owner: GameObject) -> "ContactFilter":
        holders = [each for each in (collider, owner.nearest("Rigidbody", "Rigidbody2D")) if each]
        included = excluded = 0
        for each in holders:
            included, excluded = included | _mask(each, "m_IncludeLayers"), excluded | _mask(each, "m_ExcludeLayers")
        return cls(owner.layer, included, excluded, int(collider.get("m_LayerOverridePriority", 0)) if collider else 0)

    def touches(self, other: "ContactFilter", by_matrix: bool) -> bool:
        """Where the two disagree, a side with overrides wins, and then the higher priority. A tie is no contact."""
        sides = [
            ((bool(one.included or one.excluded), one.priority), one._accepts(two.layer, by_matrix))
            for one, two in ((self, other), (other, self))
        ]
        return all(accepts for rank, accepts in sides if rank == max(sides)[0])

    def _accepts(self, layer: int, by_matrix: bool) -> bool:
        return (by_matrix or _has(self.included, layer)) and not _has(self.excluded, layer)


def player_filter(players: list[GameObject]) -> ContactFilter | None:
    """That of the player's own collider, if physics decides what stops it. A script's rays ignore all this."""
    for player in players:
        if controller := player.component("CharacterController"):
            return ContactFilter.of(controller, player)
        body = player.component("Rigidbody", "Rigidbody2D")
        if body and not is_kinematic(body):
            solid = next((each for each in player.family() if each.solid_colliders), player)
            return ContactFilter.of(next(iter(solid.solid_colliders), None), solid)
    return None


def effector_takes(effector: UnityObject, layer: int) -> bool | None:
    """Its Collider Mask takes the place of the matrix. None if it has no mask."""
    return _has(_mask(effector, "m_ColliderMask", _ALL_LAYERS), layer) if effector.is_on("m_UseColliderMask") else None


def faces_up(effector: UnityObject, owner: GameObject) -> bool:
    """Whether straight up lies within the Surface Arc of a Platform Effector, which turns with its object."""
    x, y = owner.rotation[:2, 1]
    turn = np.degrees(np.arctan2(-x, y)) + float(effector.get("m_RotationalOffset", 0))
    return bool(abs((turn + 180) % 360 - 180) < float(effector.get("m_SurfaceArc", 180)) / 2 - 0.01)


def is_one_way(effector: UnityObject | None) -> bool:
    return bool(effector and effector.is_on("m_UseOneWay", True) and float(effector.get("m_SurfaceArc", 180)) < 360)


def _mask(component: UnityObject, key: str, default: int = 0) -> int:
    return int(component.get(key, {}).get("m_Bits", default))


def _has(mask: int, layer: int) -> bool:
    return bool(mask >> layer % 32 & 1)
