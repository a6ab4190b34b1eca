"""`falldamage export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from falldamage.cli.common import Force, Output, PresetName, VariantName, open_preset, write_output
from falldamage.errors import InputError
from falldamage.export.formats import FORMATS, find_format
from falldamage.export.measuring import as_exported
from falldamage.files.library import find_preset
from falldamage.files.locating import folder_of, located
from falldamage.files.presets import rebased

_FORMAT_HELP = f"One of {', '.join(FORMATS)}. Config and preset are JSON, and json is another name for config."


def export(
    preset: PresetName,
    format_name: Annotated[str, typer.Option("--format", metavar="F", help=_FORMAT_HELP)],
    output: Output = None,
    force: Force = False,
    variant: VariantName = None,
) -> None:
    """Write the preset for an engine, as JSON, or as a sheet.

    The formats unity and godot are folders. The others are one file, which is printed when there is no -o.
    With --variant, only that variant is written, as if it were the whole preset.
    """
    format_, source = find_format(format_name), find_preset(preset)
    whole = open_preset(preset)
    format_, document, lost = as_exported(format_, located(whole, source), variant)
    if output is not None and output != Path("-"):
        # One variant is not the whole preset, so it must not replace the source file unasked.
        write_output(format_, document, source if variant is None else None, output, force)
    elif format_.is_folder:
        raise InputError(f"The {format_.id} export is a folder: say where with -o, as in -o {format_.suggestion}.")
    else:
        printed = rebased(document, None, folder_of(whole, source)) if format_.id == "preset" else document
        print(format_.content(printed).decode(), end="")
    for note in [*(problem.message for problem in lost), *format_.notes(document)]:
        print(note, file=sys.stderr)
