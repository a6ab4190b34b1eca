"""Parts as the designer sees them listed: the copies of one prefab or scene are one row, and are named once."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from falldamage.levels.level import Choice, Part


class PartRow(NamedTuple):
    key: str
    """What a choice for the whole row is saved under."""
    parts: tuple[Part, ...]
    """The first is typical of the row."""
    is_odd_copy: bool = False
    """It is one of the copies in the row above, but has another role or surface than they have."""

    @property
    def name(self) -> str:
        """Its key, without the folders of a prefab or scene."""
        file, colon, inner = self.key.partition(": ")
        return file.rpartition("/")[2] + colon + inner if len(self.parts) > 1 else self.key

    @property
    def copies(self) -> int:
        return sum(max(part.copies, 1) for part in self.parts)

    @property
    def count(self) -> int:  # type: ignore[override]
        return sum(part.count for part in self.parts)


def shared_rows(parts: Iterable[Part]) -> list[PartRow]:
    """In the order of the parts. One that has no copies among them goes by its own key."""
    groups: dict[tuple[str, str], list[Part]] = {}
    for part in parts:
        groups.setdefault((part.copy_of, "" if part.copy_of else part.key), []).append(part)
    return [PartRow(some[0].copy_of if some[1:] else some[0].key, tuple(some)) for some in groups.values()]


def with_odd_copies(row: PartRow, shown: Mapping[str, Hashable]) -> list[PartRow]:
    """A row, and then a row for each copy that differs from most. `shown` has what they are compared by, by key."""
    ((usual, _),) = Counter(shown[part.key] for part in row.parts).most_common(1)
    odd = [part for part in row.parts if shown[part.key] != usual]
    alike = [part for part in row.parts if shown[part.key] == usual]
    return [row._replace(parts=(*alike, *odd)), *(PartRow(part.key, (part,), is_odd_copy=True) for part in odd)]


def with_choice(
    saved: Mapping[str, Choice], rows: Collection[PartRow], choice: Choice | None, shown: Sequence[tuple[Part, Choice]]
) -> dict[str, Choice]:
    """A level's saved roles or surfaces, with this one chosen for some rows. None goes back to the guess.

    `shown` is every part of the level with what it has now. A key may stand for parts outside the rows too, so
    whichever part would end up with something else than it should gets that under its own key.
    """
    chosen = {part.key for row in rows for part in row.parts}
    replaced = chosen | {row.key for row in rows}
    new = {key: each for key, each in saved.items() if key not in replaced}
    if choice is not None:
        new |= {row.key: choice for row in rows}
    for part, now in shown:
        if part.key not in chosen and part.saved_in(new) != part.saved_in(saved):
            new[part.key] = now
        elif part.key in chosen and choice is not None and part.saved_in(new) != choice:
            new[part.key] = choice
    return new
