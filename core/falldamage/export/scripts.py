"""The engine scripts, as they are exported."""

from pathlib import Path

from falldamage.errors import InputError
from falldamage.export.stamps import COMMENTS, stamped
from falldamage.files.config import CONFIG_VERSION
from falldamage.files.library import data_path
from falldamage.files.text import decode, read_bytes

_READS = f"This file understands config version {CONFIG_VERSION}."
"""It stays in a script that the designer edits, and so tells one that is edited from one that is old."""
_LARGEST_SCRIPT = 2**24


def scripts_for(engine: str) -> dict[str, bytes]:
    """The README, then the scripts. They hold nothing of the preset, so new numbers never cause a recompile."""
    files = {}
    for path in sorted(_originals(engine), key=lambda path: (path.suffix != ".md", path.name)):
        version = "" if path.suffix == ".md" else "\n" + COMMENTS[path.suffix].format(_READS)
        files[path.name] = stamped(decode(path.read_bytes()) + version, path.suffix)
    return files


def _originals(engine: str) -> list[Path]:
    return [path for path in data_path("resources/engines").glob(f"{engine}/*") if path.suffix in COMMENTS]


def old_scripts_in(folder: Path) -> list[Path]:
    """The scripts there, of any engine, that know only a config's six settings."""
    paths = sorted(folder / original.name for original in _originals("*") if original.suffix != ".md")
    return [path for path in paths if _is_old(path)]


def _is_old(path: Path) -> bool:
    try:
        return _READS not in decode(read_bytes(path, _LARGEST_SCRIPT))
    except InputError:  # it is not there, or is no script
        return False
