"""Editing one level among a preset's saved entries, whether it has an entry of its own or only a pattern brings it.

A level's own entry holds only what differs from the entries under it, so a later change to those still reaches it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from falldamage.model.building import build, changed
from falldamage.model.fields import spec_of
from falldamage.model.level_entries import REPLACED_LISTS, LevelEntry, LevelKey, Room, by_part, entries_of_file
from falldamage.model.levels import BY_PART, LevelSettings, setting_name
from falldamage.model.patterns import covers, is_pattern
from falldamage.model.playing import same_path

Entries = tuple[LevelSettings, ...]
SettingKey = tuple[str, str | None]
"""A field of LevelSettings, and a part's name if the field has a value for each part."""

_BOOKKEEPING = ("path", "room", "variant", "for_all", "not_inherited")
_SETTINGS = [name for name in LevelSettings.model_fields if name not in _BOOKKEEPING]


@dataclass(frozen=True)
class SavedLevel:
    """One level among the `saved` entries. Each edit returns all the entries, and may raise an InputError."""

    saved: Entries
    key: LevelKey
    rooms: Sequence[Room] = ()
    """Those of its file."""
    looks_like_level: bool = True
    """If not, only an entry of its own keeps a match from being passed over, so even an empty one must stay."""

    @cached_property
    def _siblings(self) -> list[LevelEntry]:
        # The settings of a whole file can be looked at and edited even where its rooms are the levels.
        return entries_of_file(self.saved, self.key.path, self.rooms if self.key.room else ())

    @cached_property
    def entry(self) -> LevelEntry | None:
        return next((entry for entry in self._siblings if entry.key == self.key), None)

    @property
    def settings(self) -> LevelSettings:
        assert self.entry
        return self.entry.settings

    @cached_property
    def own_row(self) -> int | None:
        if self.entry is None:
            return None
        last = self.saved[row := self.entry.layers[-1]]
        is_own = (last.room, last.variant) == (self.key.room, self.key.variant) and not is_pattern(last.path)
        return row if is_own else None

    @property
    def patterns(self) -> list[str]:
        paths = (self.saved[row].path for row in (self.entry.layers if self.entry else ()))
        return [path for path in dict.fromkeys(paths) if is_pattern(path)]

    @property
    def is_inherited(self) -> bool:
        """Whether a pattern or its file would still bring it without an entry of its own."""
        return self.own_row is None or len(self._with_own(None)._siblings) == len(self._siblings)

    def _with_own(self, entry: LevelSettings | None) -> "SavedLevel":
        row = len(self.saved) if self.own_row is None else self.own_row
        return replace(self, saved=(*self.saved[:row], *filter(None, [entry]), *self.saved[row + 1 :]))

    @property
    def _empty(self) -> LevelSettings:
        return build(LevelSettings, {"path": self.key.path, "room": self.key.room, "variant": self.key.variant})

    def edited(self, **values: object) -> Entries:
        wanted = changed(self.settings, **values)
        return self.saved if wanted == self.settings else self._set_to(wanted)

    def _set_to(self, wanted: LevelSettings) -> Entries:
        own = self._empty if self.own_row is None else self.saved[self.own_row]
        return self._with_own(_difference(wanted, self._with_own(self._empty).settings, own)).tidied()

    def tidied(self) -> Entries:
        """Without the level's own entry, if that says nothing."""
        is_empty = self.own_row is not None and self.saved[self.own_row] == self._empty
        if not (is_empty and self.looks_like_level and self.is_inherited):
            return self.saved
        without = self._with_own(None)
        return without.saved if without.entry and without.settings == self.settings else self.saved

    def removed(self) -> Entries:
        """One that would come back by itself is passed over, and keeps its settings."""
        return self.edited(passed_over=True) if self.is_inherited else self._with_own(None).saved

    def checked(self) -> Entries:
        """It is no longer passed over, whether that was chosen or guessed."""
        level = replace(self, saved=self.edited(passed_over=False))
        return (
            level._with_own(self._empty).saved if level.own_row is None and not self.looks_like_level else level.saved
        )

    def copied_for(self, variant: str) -> Entries:
        """With a setup of its own for one class, which starts as this one is."""
        # Otherwise going back to the shared setup would take the class out of the level.
        saved = self.edited(not_played_by=tuple(each for each in self.settings.not_played_by if each != variant))
        return self._set_up_for(variant, saved)

    def given_to(self, variant: str | None) -> Entries:
        """Played by one class alone, or with None by all."""
        if self.own_row is not None and len(self._siblings) == 1 and not self.is_inherited:
            return self._with_own(changed(self.saved[self.own_row], variant=variant, not_played_by=())).saved
        return self._set_up_for(variant, self.removed())

    def _set_up_for(self, variant: str | None, saved: Entries) -> Entries:
        other = replace(self, saved=saved, key=self.key._replace(variant=variant, twin=0))
        return other._set_to(changed(self.settings, not_played_by=(), passed_over=False))


def without_file(saved: Entries, path: str) -> Entries:
    """All its rooms and setups go. Where a pattern would bring it back, it is passed over."""
    kept = tuple(entry for entry in saved if not same_path(entry.path, path))
    matched = (entry.settings for entry in entries_of_file(kept, path))
    return (
        *kept,
        *(LevelSettings(path=path, room=each.room, variant=each.variant, passed_over=True) for each in matched),
    )


def without_pattern(saved: Entries, pattern: str) -> Entries:
    """The entries of its matches go too, unless another pattern matches them: alone they would keep those levels."""
    others = [entry.path for entry in saved if entry.path != pattern and is_pattern(entry.path)]

    def stays(path: str) -> bool:
        return path != pattern and (not covers(pattern, path) or any(covers(other, path) for other in others))

    return tuple(entry for entry in saved if stays(entry.path))


def differing(one: LevelSettings, other: LevelSettings) -> list[SettingKey]:
    keys: list[SettingKey] = []
    for name in _SETTINGS:
        parts = getattr(one, name) | getattr(other, name) if name in BY_PART else [None]
        keys += [(name, part) for part in parts if value_of(one, (name, part)) != value_of(other, (name, part))]
    return keys


def value_of(settings: LevelSettings, key: SettingKey) -> Any:
    """None for a part that has no value."""
    value = getattr(settings, key[0])
    return value if key[1] is None else value.get(key[1])


def _difference(wanted: LevelSettings, under: LevelSettings, own: LevelSettings) -> LevelSettings:
    """The entry that gives `wanted` when it is laid over `under`. What `own` says stays, wherever that still holds."""
    values: dict[str, object] = {}
    not_inherited: list[str] = []
    for name in _SETTINGS:
        above, below, before = getattr(wanted, name), getattr(under, name), getattr(own, name)
        default = spec_of(LevelSettings, name).default
        if name in (*BY_PART, "gates"):
            if name == "gates":  # opening one gate must not cut a level off from its pattern's other gates
                above, below, before = map(by_part, (above, below, before))
            own_parts = {
                part: each for part, each in above.items() if each != below.get(part) or each == before.get(part)
            }
            values[name] = tuple(own_parts.values()) if name == "gates" else own_parts
            not_inherited += [setting_name(name, part) for part in below if part not in above]
        elif isinstance(above, tuple) and name not in REPLACED_LISTS:
            added = above[len(below) :]
            only_adds = above[: len(below)] == below and not any(each in below for each in added)
            values[name] = added if only_adds else above
            not_inherited += [setting_name(name)] * (not only_adds)
        else:
            values[name] = above if above != below or above == before else default
            not_inherited += [setting_name(name)] * (above == default != below)
    edited = changed(own, **values, not_inherited=tuple(not_inherited))
    no_longer_shared = {setting_name(*key) for key in differing(own, edited)}
    return changed(edited, for_all=tuple(name for name in own.for_all if name not in no_longer_shared))
