"""What the Project Settings say: the names of the layers, which layers collide, gravity and the time step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.records import packed, vector

_BUILT_IN_LAYERS = {4: "Water"}


class ProjectSettings:
    """Each question has an answer for a scene that comes without its project, too."""

    def __init__(self, assets: Assets) -> None:
        self.assets = assets
        self._files: dict[str, Mapping[str, Any]] = {}

    def layer_name(self, layer: int) -> str:
        tags = self._fields("TagManager")
        names = _BUILT_IN_LAYERS | dict(enumerate(tags.get("layers") or ()))
        return str(names.get(layer) or tags.get(f"User Layer {layer}", ""))  # the second is Unity 4's way

    def layers_collide(self, one: int, other: int, is_2d: bool) -> bool:
        masks = packed(self._physics(is_2d).get("m_LayerCollisionMatrix", ""), "<u4")
        return not (0 <= one < len(masks) and 0 <= other < 32) or bool(masks[one] >> other & 1)

    def gravity(self, is_2d: bool) -> float | None:
        gravity = self._physics(is_2d).get("m_Gravity")
        return float(np.linalg.norm(vector(gravity))) if gravity else None

    def steps_per_second(self) -> float:
        """Newer versions save the step as a count of very short ticks. It is then taken to be the default."""
        step = self._fields("TimeManager").get("Fixed Timestep")
        return round(1 / float(step), 2) if isinstance(step, str | float) and float(step) > 0 else 50

    def _physics(self, is_2d: bool) -> Mapping[str, Any]:
        return self._fields("Physics2DSettings" if is_2d else "DynamicsManager")

    def _fields(self, name: str) -> Mapping[str, Any]:
        if name not in self._files:
            path = self.assets.project and self.assets.project / "ProjectSettings" / f"{name}.asset"
            file = self.assets.optional_file(path) if path and path.exists() else None
            self._files[name] = next((each.fields for each in file.records.values()), {}) if file else {}
        return self._files[name]
