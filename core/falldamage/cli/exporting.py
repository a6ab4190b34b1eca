"""`falldamage export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from falldamage.cli.common import Force, Output, PresetName, open_preset, write_output
from falldamage.errors import InputError
from falldamage.export.formats import FORMATS, find_format
from falldamage.files.library import find_preset


def export(
    preset: PresetName,
    format_name: Annotated[str, typer.Option("--format", metavar="F", help=f"One of {', '.join(FORMATS)}.")],
    output: Output = None,
    force: Force = False,
) -> None:
    """Write the preset for an engine, or as a sheet.

    The formats unity and godot are folders. The others are one file, which is printed when there is no -o.
    """
    format_, document = find_format(format_name), open_preset(preset)
    if output is not None and output != Path("-"):
        write_output(format_.id, document, find_preset(preset), output, force)
    elif format_.is_folder:
        raise InputError(f"The {format_.id} export is a folder: say where with -o, as in -o {format_.suggestion}.")
    else:
        print(format_.content(document).decode(), end="")
    for note in format_.notes(document):
        print(note, file=sys.stderr)
