"""The flat config that an engine loads."""

from falldamage.files.json_text import dump_json
from falldamage.model.preset import Preset


def config_text(preset: Preset) -> str:
    """All six settings, in metres. None is left out, since Unity keeps the old value of a missing key."""
    return dump_json(preset.fall_damage.model_dump(mode="json", exclude={"character"}))
