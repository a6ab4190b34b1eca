"""What a collider is to the player: ground, a trigger, a moving platform or a prop, and the names that say more."""

import re

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Clue, Facts, Nature, clues_from
from falldamage.levels.guessing.names import has
from falldamage.levels.readers.platforms import riding
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.colliders2d import composite_of
from falldamage.levels.readers.unity.contact import ContactFilter, effector_takes, faces_up, is_one_way
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.movers import Movers, is_kinematic
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.scripts import script_names, script_values, scripts_of
from falldamage.levels.readers.unity.settings import ProjectSettings
from falldamage.model.levels import Role

_COPY_NUMBER = re.compile(r" \(\d+\)$")
_STATIC_2D = 2
_ALL_POSITIONS_FROZEN = {"Rigidbody": 0b1110, "Rigidbody2D": 0b11}


def is_simulated(collider: UnityObject, owner: GameObject) -> bool:
    body = _rigidbody(collider, owner)
    return body is None or body.is_on("m_Simulated", True)


def _rigidbody(collider: UnityObject, owner: GameObject) -> UnityObject | None:
    return owner.nearest("Rigidbody2D" if collider.kind.endswith("2D") else "Rigidbody")


class BodyDescriber:
    def __init__(self, assets: Assets, settings: ProjectSettings, movers: Movers, player: ContactFilter | None) -> None:
        self._assets, self._settings, self._movers = assets, settings, movers
        self._player = player

    def named(self, owner: GameObject) -> Facts:
        """Only the names on and around an object, and what its scripts say of other levels or of what they spawn."""
        layer, scripts = self._settings.layer_name(owner.layer), script_names(owner, self._assets)
        body = Facts(
            owner.name,
            parents=[each.name for each in owner.lineage()][1:],
            tags=[Clue("tag", owner.tag)] * (owner.tag != "Untagged"),
            hints=[Clue("layer", layer), *clues_from("script", scripts), Clue("prefab", owner.prefab)],
            properties=[each for script in scripts_of(owner) for each in script_values(script, v.LEVELS | v.CREATURES)],
            at_origin=not owner.position.any(),
            noun="object",
            node=owner,
        )
        inner_names: list[str] = []
        for each in owner.lineage():
            if each.source_file:
                return body.in_copy(each.source_file, inner_names, each)
            inner_names.append(each.saved_name)
        return body

    def describe(self, collider: UnityObject, owner: GameObject) -> Facts:
        settings = composite_of(collider, owner) or collider
        holder = next(each for each in owner.lineage() if settings in each.components)
        is_2d, player = collider.kind.endswith("2D"), self._player
        in_matrix = player is None or self._settings.layers_collide(player.layer, owner.layer, is_2d)
        is_used = settings.is_on("m_UsedByEffector")
        effector = holder.component("PlatformEffector2D") if is_used else None
        in_mask = effector_takes(effector, player.layer) if effector and player else None
        by_layers = in_matrix if in_mask is None else in_mask
        touches = player is None or ContactFilter.of(settings, holder).touches(player, by_layers)

        def described(effector: UnityObject | None, collides: bool) -> Facts:
            return self._without_number(self._describe(settings, owner, is_one_way(effector), collides), owner)

        body = described(effector, in_matrix or touches)
        nearest = owner.nearest("PlatformEffector2D") if is_used else None
        if nearest is not effector or (touches and not in_matrix):
            body = body._replace(formerly=described(nearest, in_matrix))
        if not (in_matrix or touches or settings.is_on("m_IsTrigger")):
            note = "The Layer Collision Matrix lets the player pass through {}. If not, give it the role Solid."
            self._assets.builder.note_about(body.title, note)
        if not touches:
            cause = "the Collider Mask of its effector leaves" if in_mask is False else "Layer Overrides leave"
            return body.passable(f"{cause} out contact with the player")
        if effector and body.one_way and not faces_up(effector, holder):
            return body.passable("it is one-way, and does not face up")
        return body

    def _without_number(self, body: Facts, owner: GameObject) -> Facts:
        """Coin (1) to Coin (80) share a key. Solids keep their numbers, to be found by them."""
        is_one_of_a_kind = body.nature is Nature.AREA and not (owner.prefab or body.tags)
        if body.nature in (Nature.AREA, Nature.LOOSE) and not is_one_of_a_kind:
            return body._replace(name=_COPY_NUMBER.sub("", body.name))
        return body

    def _describe(self, collider: UnityObject, owner: GameObject, one_way: bool, collides: bool) -> Facts:
        body = self.named(owner)._replace(one_way=one_way)
        if collider.is_on("m_UsedByEffector") and owner.component("BuoyancyEffector2D"):
            hints, stated = [Clue("effector", "Water"), *body.hints], (Role.WATER, "it has a Buoyancy Effector")
            return body._replace(nature=Nature.AREA, hints=hints, stated=stated, one_way=False)
        is_for_the_camera = any(has(name, v.CAMERA_BOUNDS) for name in body.names)
        if collider.is_on("m_IsTrigger") or is_for_the_camera or not collides:
            return body._replace(nature=Nature.AREA, one_way=False)
        if _is_character(owner):
            return body._replace(nature=Nature.LOOSE)
        mover = self._movers.moving(owner)
        if mover and mover.offsets:
            return riding(body, mover.offsets, mover.falls)
        if _is_prop(collider, owner):
            return body._replace(nature=Nature.LOOSE)
        return body._replace(nature=Nature.MOVING) if mover else body


def _is_character(owner: GameObject) -> bool:
    """Another character, which goes where its script takes it."""
    for each in owner.lineage():
        if each.component("CharacterController", "NavMeshAgent"):
            return True
        if each.component("Rigidbody", "Rigidbody2D"):
            return has(f"{each.name} {each.tag}", v.CHARACTERS)
    return owner.tag.lower() in v.CHARACTERS


def _is_prop(collider: UnityObject, owner: GameObject) -> bool:
    """Whether physics moves it. A composite needs a Rigidbody, so that of a tilemap says nothing."""
    body = _rigidbody(collider, owner)
    if body is None or owner.component("Tilemap") or is_kinematic(body):
        return False
    frozen = _ALL_POSITIONS_FROZEN[body.kind]
    return int(body.get("m_BodyType", 0)) != _STATIC_2D and int(body.get("m_Constraints", 0)) & frozen != frozen
