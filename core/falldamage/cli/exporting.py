"""`falldamage export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from falldamage.cli.common import Output, PresetName, open_preset
from falldamage.errors import InputError
from falldamage.export.formats import FORMATS, Format, find_format
from falldamage.files.library import find_preset
from falldamage.files.presets import rebased
from falldamage.model.preset import Preset


def export(
    preset: PresetName,
    format_name: Annotated[str, typer.Option("--format", metavar="F", help=f"One of {', '.join(FORMATS)}.")],
    output: Output = None,
    force: Annotated[bool, typer.Option("--force", help="Also replace a changed script or a preset.")] = False,
) -> None:
    """Write the preset for an engine, or as a sheet.

    The formats unity and godot are folders. The others are one file, which is printed when there is no -o.
    """
    format_, document = find_format(format_name), open_preset(preset)
    if output is not None:
        _write(format_, document, find_preset(preset), output, force)
    elif format_.is_folder:
        raise InputError(f"The {format_.id} export is a folder: say where with -o, as in -o {format_.suggestion}.")
    else:
        print(format_.content(document).decode(), end="")
    for note in format_.notes(document):
        print(note, file=sys.stderr)


def _write(format_: Format, preset: Preset, source: Path, output: Path, force: bool) -> None:
    from falldamage.export.writing import Export

    files = Export(format_, rebased(preset, source.parent, None), output)
    if not force and (losses := files.losses(source)):
        lines = [*losses.values(), "Nothing was written. Choose another -o, or add --force to replace."]
        if files.data_file not in losses:
            lines.append(f"To update only the numbers, use --format config with -o {files.data_file}")
        raise InputError("\n".join(lines))
    files.write()
