"""Setting a role, a surface, a bounce or the scale for more than one level."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from falldamage.editing.level_settings import Entries, SavedLevel, SettingKey, differing, value_of
from falldamage.model.building import build, changed
from falldamage.model.level_entries import LevelKey
from falldamage.model.levels import BY_PART, LevelSettings, setting_name
from falldamage.model.patterns import covers, is_pattern
from falldamage.model.playing import same_path

_SHARED_WHOLE = ("units_per_metre", "up", "bounce_height")
_Values = Mapping[SettingKey, Any]
"""None takes a setting back to the guess."""


class SharingScope(Enum):
    LEVEL = auto()
    FILE = auto()
    """Every room of the level's file. For a level that is a whole file, this is the same as LEVEL."""
    ALL = auto()


def edited_for(
    level: SavedLevel, scope: SharingScope, values: Mapping[str, object], also: Iterable[SettingKey] = ()
) -> Entries:
    """Whatever `values` change in this level is set for the whole scope. So is `also`, even where it stays as it is."""
    wanted = changed(level.settings, **values)
    keys = dict.fromkeys((*differing(level.settings, wanted), *also))
    # A region is drawn in one level, and another level's region of that name is something else.
    regions = {region.name for region in wanted.regions}
    shareable = (key for key in keys if key[0] in (*BY_PART, *_SHARED_WHOLE))  # points, such as keys, are of one level
    shared = {key: value_of(wanted, key) for key in shareable if key[1] not in regions}
    saved = level.saved
    if scope is SharingScope.ALL:
        saved = _set_for_all(saved, shared)
    elif scope is SharingScope.FILE and level.key.room:
        saved = _set_for_file(level, shared)
    saved = replace(level, saved=saved).edited(**values)  # whatever was not shared
    return replace(level, saved=saved).tidied() if keys else saved


def new_entry(saved: Entries, path: str) -> LevelSettings:
    """For a file or a pattern that joins the preset. It starts with whatever was set for all levels."""
    shared: dict[SettingKey, Any] = {}
    for entry in (entry for entry in saved if entry.for_all):
        keys: list[SettingKey] = [(name, part) for name in BY_PART for part in getattr(entry, name)]
        keys += [(name, None) for name in _SHARED_WHOLE]
        shared |= {key: value_of(entry, key) for key in keys if setting_name(*key) in entry.for_all}
    return _with_values(build(LevelSettings, {"path": path}), shared, for_all=True)


def _set_for_all(saved: Entries, shared: _Values) -> Entries:
    """The lowest entry of each level gets the values, and those over it lose theirs."""
    patterns = [entry for entry in saved if is_pattern(entry.path) and entry.room is None]
    of_files = [entry for entry in saved if entry.room is None]

    def is_lowest(entry: LevelSettings) -> bool:
        if entry in patterns:
            return True
        under = patterns if entry.room is None else of_files
        return not any(each.variant in (None, entry.variant) and covers(each.path, entry.path) for each in under)

    cleared = dict.fromkeys(shared)
    return tuple(_with_values(entry, shared if is_lowest(entry) else cleared, for_all=True) for entry in saved)


def _set_for_file(room: SavedLevel, shared: _Values) -> Entries:
    key = room.key._replace(room=None)
    setups = (replace(room, key=each) for each in (key, LevelKey(key.path)))
    if (file := next((each for each in setups if each.entry), None)) is None:
        return room.saved
    wanted = _with_values(file.settings, shared, for_all=False)
    saved = file.edited(**{name: getattr(wanted, name) for name, _ in shared})

    def is_over_it(entry: LevelSettings) -> bool:
        return entry.room is not None and same_path(entry.path, key.path) and entry.variant == key.variant

    return tuple(_with_values(entry, dict.fromkeys(shared), False) if is_over_it(entry) else entry for entry in saved)


def _with_values(entry: LevelSettings, values: _Values, for_all: bool) -> LevelSettings:
    fields: dict[str, Any] = {name: dict(getattr(entry, name)) for name in BY_PART}
    for (name, part), value in values.items():
        if part is None:
            fields[name] = value
        elif value is None:
            fields[name].pop(part, None)
        else:
            fields[name][part] = value
    is_set = {setting_name(*key): value is not None for key, value in values.items()}
    marked = [name for name in dict.fromkeys((*entry.for_all, *is_set)) if is_set.get(name, True)]
    return changed(
        entry,
        **fields,
        for_all=tuple(marked) if for_all else tuple(name for name in entry.for_all if name not in is_set),
        not_inherited=tuple(name for name in entry.not_inherited if name not in is_set),
    )
