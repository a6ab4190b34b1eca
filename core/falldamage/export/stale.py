"""Which of a preset's remembered exports differ from what it would write."""

from collections.abc import Collection, Iterator
from pathlib import Path

from falldamage.analysis.problems import Problem
from falldamage.errors import FallDamageError
from falldamage.export.formats import PICTURES, find_format
from falldamage.export.measuring import as_exported
from falldamage.export.writing import Export
from falldamage.files.presets import relative_path
from falldamage.files.text import exists, real_path
from falldamage.model.exports import RememberedExport
from falldamage.model.names import listed
from falldamage.model.preset import Preset


def stale_exports(preset: Preset, file: Path | None, unmeasured: Collection[int] | None = None) -> Iterator[Problem]:
    """The preset's paths must be absolute. `file` is where it is saved, and `unmeasured` is for `as_exported`."""
    for index, entry in enumerate(preset.exports):
        if cause := why_stale(preset, entry, file, unmeasured):
            where = relative_path(entry.path, real_path(file).parent) if file else entry.path
            yield Problem("export-stale", f"The export {where} {cause}", ("exports", index))


def why_stale(
    preset: Preset, entry: RememberedExport, file: Path | None, unmeasured: Collection[int] | None = None
) -> str:
    """The end of a sentence that starts with the export's name. Empty if it is up to date."""
    if not exists(entry.path):
        return "is not there. Export it again."
    if entry.format in PICTURES:  # it is drawn in each computer's own fonts and colours
        return ""
    try:
        format_, document, _ = as_exported(find_format(entry.format), preset, entry.variant, unmeasured=unmeasured)
        export = Export(format_, document, Path(entry.path), file if entry.variant is None else None)
        stale = export.stale_files()
    except FallDamageError as error:
        return f"cannot be compared with this preset. {error}"
    if export.data_file in stale:
        effect = ", so the game plays another rule" if format_.is_for_a_game else ""
        return f"differs from this preset{effect}. Export it again."
    return f"lacks this editor's {listed([path.name for path in stale])}. Export it again." if stale else ""
