"""What a brush is, by the layer or group that it is in."""

from falldamage.levels.guessing import keys
from falldamage.levels.guessing.facts import Clue
from falldamage.levels.guessing.names import role_of_group
from falldamage.levels.level import Part
from falldamage.levels.readers.quake.entities import Entity
from falldamage.model.levels import Role


class Folders:
    """TrenchBroom's layers and groups, which are func_group entities that the others point to."""

    def __init__(self, entities: list[Entity]) -> None:
        self._by_id = {entity.properties["_tb_id"]: entity for entity in entities if "_tb_id" in entity.properties}

    def _around(self, entity: Entity) -> list[Entity]:
        chain = [entity]
        while len(chain) < 64:  # a damaged file may have a loop
            properties = chain[-1].properties
            parent = self._by_id.get(properties.get("_tb_group") or properties.get("_tb_layer") or "")
            if parent is None:
                break
            chain.append(parent)
        return chain

    def part(self, entity: Entity) -> Part | None:
        """A layer that is left out of the game, or else the nearest layer or group whose name is a role.

        One that has no key leaves its brushes under their own textures and classes.
        """
        found = None
        for folder in reversed(self._around(entity)):
            name = folder.properties.get("_tb_name", "Default Layer")
            kind = "group" if folder.properties.get("_tb_type") == "_tb_group" else "layer"
            if folder.properties.get("_tb_layer_omit_from_export") == "1":
                reason = f"its {kind} is omitted from export"
                return Part(f"{name} (omitted {kind})", Role.IGNORE, 0, kind, reason=reason)
            if (role := role_of_group(name)) and role not in (Role.SOLID, Role.IGNORE, Role.LADDER):
                key = f"{name} ({kind})" if keys.tells_alone(name) else ""
                found = Part(key, role, 0, kind, reason=str(Clue(kind, name)))
        return found
