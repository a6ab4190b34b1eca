"""Whether an export may replace a file. Only our own output may go unasked: anything else is someone's work."""

from pathlib import Path

from falldamage.errors import InputError
from falldamage.export.formats import Format
from falldamage.export.own_output import is_own_config, is_own_table
from falldamage.files.presets import dump_model, parse_preset, rebased
from falldamage.levels.readers.formats import is_level
from falldamage.model.fields import Model, spec_of
from falldamage.model.names import listed
from falldamage.model.preset import Preset


def work_in(old: bytes, path: Path, format_: Format, new: Preset, is_source: bool) -> str:
    """What the file at `path` holds that the export would not stand in for, to follow its name; empty if nothing.

    `is_source` says that `new` came from this file.
    """
    if is_own_table(old):
        return ""
    try:
        preset, is_config = parse_preset(old, "")
    except InputError:
        if is_level(path):
            return "is a level"
        if is_source:
            return "is the file that is open"  # it has been broken since it was opened
        if path.suffix.lower() == ".json":
            return "may be a preset or a config that does not open"
        return "has been changed since it was exported, or is not from an export"

    makes_preset, makes_config = format_.id == "preset", format_.id == "config" or format_.is_folder
    if is_config:
        if makes_preset or (is_source and not makes_config):
            return "is an engine's config"
        return "" if is_source or is_own_config(old) else "is a config that was written or changed by hand"
    if not makes_preset:
        return "is a whole preset"
    gone = [] if is_source else _lists_that_lose(rebased(preset, path.parent, None), new)
    return f"has {listed(gone)} of its own" if gone else ""


def _lists_that_lose(old: Preset, new: Preset) -> list[str]:
    # In an earlier copy of this same document, an entry that kept its name has only been edited since.
    is_earlier_copy = old.name == new.name != spec_of(Preset, "name").default
    gone = []
    for key in ("drops", "routes", "levels", "variants", "modifiers"):
        whole = {dump_model(entry) for entry in getattr(new, key)}
        names = {_name_of(entry) for entry in getattr(new, key) if is_earlier_copy} - {""}
        if any(dump_model(entry) not in whole and _name_of(entry) not in names for entry in getattr(old, key)):
            gone.append(key)
    return gone


def _name_of(entry: Model) -> str:
    return str(getattr(entry, "name", None) or getattr(entry, "path", ""))
