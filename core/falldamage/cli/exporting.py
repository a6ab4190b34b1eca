"""`falldamage export`."""

from enum import StrEnum
from typing import Annotated

import typer

from falldamage.cli.common import Output, PresetName, open_preset, save_copy
from falldamage.export.config import config_text
from falldamage.files.presets import dump_model
from falldamage.files.text import write_atomically


class Format(StrEnum):
    CONFIG = "config"
    PRESET = "preset"


def export(
    preset: PresetName,
    format_: Annotated[Format, typer.Option("--format", help="What to write.")],
    output: Output = None,
) -> None:
    """Write the preset for an engine. Prints when there is no -o."""
    document = open_preset(preset)
    if output is None:
        print(config_text(document) if format_ is Format.CONFIG else dump_model(document), end="")
    elif format_ is Format.CONFIG:
        write_atomically(output, config_text(document).encode())
    else:
        save_copy(document, preset, output)
