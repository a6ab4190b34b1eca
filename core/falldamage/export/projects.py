"""The game project that a file lies in: its engine, and where in it an export belongs."""

from pathlib import Path

from falldamage.export.formats import Format
from falldamage.export.scripts import scripts_for
from falldamage.files.text import exists

_IN_ITS_ROOT = {"godot": "project.godot", "unity": "ProjectSettings/ProjectVersion.txt", "unreal": "*.uproject"}
_SCENES = {".tscn": "godot", ".scn": "godot", ".escn": "godot", ".unity": "unity", ".prefab": "unity"}
_DEEPEST_EXPORT = 4
"""Folders below a project's root. Looking further would keep the dialog waiting in a large project."""


def engine_of(level: Path) -> str | None:
    """The id of the export for the engine that uses this level, by the kind of file or else by the nearest project."""
    around = (engine for folder in level.parents for engine in _IN_ITS_ROOT if _is_root(folder, engine))
    return _SCENES.get(level.suffix.lower()) or next(around, None)


def project_around(folder: Path, engine: str) -> Path | None:
    return next((each for each in (folder, *folder.parents) if _is_root(each, engine)), None)


def _is_root(folder: Path, engine: str) -> bool:
    return bool(_matches(folder, _IN_ITS_ROOT[engine]))


def scripts_folder(format_: Format, chosen: Path) -> Path:
    """The folder for an engine's scripts, when the designer points at their project or at a folder in it.

    An export that is already there stays where it is, since scenes refer to its scripts.
    """
    scripts = [name for name in scripts_for(format_.id) if name != "README.md"]
    for depth in range(_DEEPEST_EXPORT + 1 if _is_root(chosen, format_.id) else 2):
        for config in _matches(chosen, "[!.]*/" * depth + format_.config_name):
            if any(exists(config.with_name(script)) for script in scripts):  # a preset may have the config's name
                return config.parent
    usual = Path(format_.suggestion)
    if chosen.name == usual.name:
        return chosen
    if _is_root(chosen, format_.id):
        return chosen / "Assets" / usual if format_.id == "unity" else chosen / usual
    is_within_a_project = chosen.name == usual.parent.name or project_around(chosen, format_.id)
    return chosen / (usual.name if is_within_a_project else usual)


def parent_folder_exists(destination: Path) -> bool:
    """False once the project has moved, so that its old folder is not made again. A missing `addons` may be made."""
    folder = destination.parent
    return exists(folder.parent if folder.name == "addons" else folder)


def _matches(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(folder.glob(pattern))
    except (OSError, ValueError):
        return []
