"""The engine scripts. Each ends in a checksum of itself, which tells an earlier export from a designer's edit."""

import hashlib
import re

from falldamage.errors import InputError
from falldamage.files.library import data_path
from falldamage.files.text import decode

_COMMENTS = {".cs": "// {}", ".gd": "# {}", ".md": "<!-- {} -->"}
_MARK = "Fall Damage Editor asks before it replaces this file, once it differs from checksum"
_STAMP = re.compile(rf"^(?://|#|<!--) {_MARK} (\w+)\.(?: -->)?\Z", re.MULTILINE)


def scripts_for(engine: str) -> dict[str, bytes]:
    """The README, then the scripts. They hold nothing of the preset, so new numbers never cause a recompile."""
    paths = [path for path in data_path(f"resources/engines/{engine}").iterdir() if path.suffix in _COMMENTS]
    paths.sort(key=lambda path: (path.suffix != ".md", path.name))
    return {path.name: stamped(decode(path.read_bytes()), path.suffix) for path in paths}


def stamped(text: str, suffix: str) -> bytes:
    stamp = _COMMENTS[suffix].format(f"{_MARK} {_checksum(text)}.")
    return f"{text.rstrip()}\n\n{stamp}\n".encode()


def is_untouched(data: bytes) -> bool:
    """Whether this is a script as some export left it, apart from its line ends and encoding."""
    try:
        text = decode(data).rstrip()
    except InputError:
        return False
    stamp = _STAMP.search(text)
    return stamp is not None and stamp[1] == _checksum(text[: stamp.start()])


def _checksum(text: str) -> str:
    return hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]
