"""Which of a file's levels is shown. A file may have rooms, and each a setup that classes share and others for one."""

from collections.abc import Sequence

from falldamage import Preset
from falldamage.model.level_entries import LevelEntry, LevelKey, file_titles, level_title, with_entries
from falldamage.model.playing import players_of


def players_among(preset: Preset, entries: Sequence[LevelEntry], entry: LevelEntry) -> list[str | None]:
    """The classes that play one of a file's `entries`."""
    return players_of(with_entries(preset, entries), entry.settings)


def entry_to_show(
    preset: Preset, entries: Sequence[LevelEntry], wanted: LevelKey, variant: str | None
) -> LevelEntry | None:
    """Of a file's `entries`: the wanted one, unless this class plays another in the same room instead."""
    if not entries:
        return None
    room = max(entries, key=lambda entry: (entry.key.room == wanted.room, not entry.settings.passed_over)).key.room
    in_room = [entry for entry in entries if entry.key.room == room]

    def rank(entry: LevelEntry) -> tuple[bool, ...]:
        is_wanted = (entry.key.variant, entry.key.twin) == (wanted.variant, wanted.twin)
        # No class plays the entry of an unknown variant, and it must still be possible to look at it and remove it.
        is_orphan = entry.key.variant not in (None, *preset.variant_names)
        is_played = variant in players_among(preset, in_room, entry) or (is_wanted and is_orphan)
        return not entry.settings.passed_over, is_played, is_wanted, entry.key.variant is None

    return max(in_room, key=rank)


def entry_titles(keys: Sequence[LevelKey]) -> dict[LevelKey, str]:
    """Such as "pit.tmx", "pit.tmx for Heavy" and "Crypt in world.ldtk"."""
    files = file_titles(key.path for key in keys)
    return {key: level_title(key, files[key.path] + (f" for {key.variant}" if key.variant else "")) for key in keys}
