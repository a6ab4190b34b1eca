"""The numbers that a scene, a prefab or a resource has saved for a script, and the lines that they are on."""

import contextlib
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from falldamage.files.text import text_in

MOST_NODES = 300
"""Of the player's own. More are the bones of a model."""
_LARGEST_STATS = 2**16  # bytes
_DEEPEST = 3
_PROPERTY = re.compile(r"<(\w+)>k__BackingField")


def may_hold_stats(path: Path) -> bool:
    """A large resource is art, and would slow the reading of a level."""
    with contextlib.suppress(OSError):
        return path.stat().st_size <= _LARGEST_STATS
    return False


def saved_numbers(values: Mapping[str, object], depth: int = 0) -> dict[str, float]:
    """What lies inside a vector or a group of settings is named with a dot, as in `air.speed`."""
    found: dict[str, float] = {}
    for key, value in values.items():
        name = _PROPERTY.sub(r"\1", str(key))
        if isinstance(value, tuple) and len(value) in (2, 3):
            value = dict(zip("xyz", value, strict=False))
        if isinstance(value, dict) and "fileID" not in value and depth < _DEEPEST:
            found |= {f"{name}.{inner}": number for inner, number in saved_numbers(value, depth + 1).items()}
        elif isinstance(value, int | float | str):
            with contextlib.suppress(ValueError, OverflowError):
                if math.isfinite(number := float(value)):
                    found[name] = float(f"{number:.7g}")  # engines save 0.3 as 0.30000001
    return found


def saved_line(files: Iterable[Path], name: str, value: float) -> tuple[Path, int] | None:
    """The first place that gives this name this value, as a Godot property, a Unity field or a Unity override."""
    *groups, last = map(re.escape, name.split("."))
    key = groups[-1] if groups and last in "xyz" else last
    pattern = re.compile(rf"\b{key}(?:>k__BackingField)?(?:\.[xyz])?(?: = |: |\n +value: )(.{{1,80}})")
    for path in files:
        text = text_in(path) or ""
        for match in pattern.finditer(text):
            numbers = re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e-?\d+)?", match[1].replace("true", "1"))
            if any(math.isclose(float(each), value, rel_tol=1e-5) for each in numbers):
                return path, text.count("\n", 0, match.start(1)) + 1
    return None
