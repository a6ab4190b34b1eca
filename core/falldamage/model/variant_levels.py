"""The level entries of a preset that is made of one variant."""

from collections.abc import Iterator, Sequence
from functools import reduce

from falldamage.model.building import changed
from falldamage.model.level_entries import laid_over
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import covers, is_pattern
from falldamage.model.playing import as_played_by, same_level, same_path


def entries_played_by(saved: Sequence[LevelSettings], name: str) -> Iterator[LevelSettings]:
    """They name no class, and stand for the same levels with the same settings as they did for this variant."""
    own, shared = ([entry for entry in saved if entry.variant == variant] for variant in (name, None))
    left_out = [entry for entry in shared if name in entry.not_played_by]

    def is_replaced(entry: LevelSettings) -> bool:
        """A class's own entry for a file takes the place of the shared ones, and its pattern adds to them."""
        if entry.room is not None:
            return any(same_level(each, entry) or (each.room is None and covers(each.path, entry.path)) for each in own)
        return not is_pattern(entry.path) and any(same_level(each, entry) for each in own)

    def under(entry: LevelSettings, others: Sequence[LevelSettings]) -> list[LevelSettings]:
        return [other for other in others if _is_wider(other, entry)]

    # Among patterns the last wins, so a class's own go after the shared ones.
    for entry in sorted(saved, key=lambda each: each.variant == name and is_pattern(each.path)):
        if entry.variant == name:
            # What is left out can no longer be built on, so its settings move into the entry.
            layers = [each for each in under(entry, left_out) if is_pattern(each.path) or entry.room is not None]
            laid = changed(reduce(laid_over, [*layers, entry]), path=entry.path, room=entry.room)
            yield as_played_by(laid, None)
        elif entry.variant is None and not is_replaced(entry):
            is_played = entry not in left_out and not under(entry, left_out)
            adds_to_own_pattern = entry.room is None and not is_pattern(entry.path) and under(entry, own)
            if is_played or adds_to_own_pattern:
                yield as_played_by(entry, None)
            elif under(entry, [each for each in shared if each not in left_out]) and not under(entry, left_out):
                yield changed(as_played_by(entry, None), passed_over=True)  # or the wider entry would bring it back


def _is_wider(other: LevelSettings, entry: LevelSettings) -> bool:
    """Whether `other` is a pattern that takes in the entry's files, or is the file that has the entry's room."""
    if other is entry or other.room is not None:
        return False
    if same_path(other.path, entry.path):
        return entry.room is not None or (is_pattern(entry.path) and other.variant != entry.variant)
    return covers(other.path, entry.path)
