"""Lets the Godot scripts load in a project that turns GDScript's warnings about types into errors.

The scripts cannot have types, since Godot 3 reads them too and they serve 2D and 3D alike. Godot spares `addons/`
unless it is told not to. Anywhere else they need an annotation, which only Godot 4.4 and later can read.
"""

import re
from pathlib import Path

from falldamage.export.projects import project_around
from falldamage.files.text import text_in

_WARNINGS = (
    "untyped_declaration",
    "inferred_declaration",
    "unsafe_property_access",
    "unsafe_method_access",
    "unsafe_cast",
    "unsafe_call_argument",
    "return_value_discarded",
)
_BEFORE_THE_ANNOTATION = re.compile(r'^config/features=.*"4\.[0-3]"', re.MULTILINE)


def opening_lines(folder: Path) -> str:
    """What each script in this folder must begin with. In most projects that is nothing."""
    root = project_around(folder.absolute(), "godot")
    settings = text_in(root / "project.godot") if root else None
    if not settings or _BEFORE_THE_ANNOTATION.search(settings):
        return ""
    errors = re.findall(r"^gdscript/warnings/(\w+) *= *2$", settings, re.MULTILINE)
    return "".join(f'@warning_ignore_start("{name}")\n' for name in _WARNINGS if name in errors)
