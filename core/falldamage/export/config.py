"""The flat config that an engine loads, as a file's bytes."""

from pathlib import Path

from falldamage.export.pixel_scale import pixel_scales
from falldamage.files.config import config_keys, versions_needed
from falldamage.files.json_text import dump_json
from falldamage.files.text import text_in
from falldamage.model.preset import Preset


def has_pixel_scale(config: Path) -> bool:
    return '"pixelsPerMetre"' in (text_in(config) or "")


def plain_config(preset: Preset) -> bytes:
    """Exactly the six settings for a preset that needs no more, since games count on that."""
    return scripts_config(preset) if versions_needed(preset) else dump_json(config_keys(preset)).encode()


def scripts_config(preset: Preset) -> bytes:
    """The config in a folder of scripts. It has the pixel scale whenever one is known."""
    scales = pixel_scales(preset)
    return dump_json(config_keys(preset, scales[0].per_metre if scales else None)).encode()
