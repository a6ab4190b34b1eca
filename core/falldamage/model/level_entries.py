"""From the entries that a preset saves to one entry for each level.

A level's settings are laid over each other: those of the patterns that match it, then its file's, then its room's.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from pathlib import PurePosixPath
from typing import NamedTuple

from falldamage.model.building import changed
from falldamage.model.fields import Point, spec_of
from falldamage.model.levels import BY_PART, LevelSettings, SavedGate, names_by_part, setting_name
from falldamage.model.patterns import covers, is_pattern
from falldamage.model.playing import same_path
from falldamage.model.preset import Preset

_WHOSE = ("path", "room", "variant")
REPLACED_LISTS = ("starts", "goals")
"""These lists take the place of those under them. The others add to them."""


class LevelKey(NamedTuple):
    """Tells a level's entry from all others. Unlike a row, it holds while other levels are added and removed."""

    path: str
    variant: str | None = None
    twin: int = 0
    """How many entries before it have the same file, room and class."""
    room: str | None = None


class Room(NamedTuple):
    """A named room of a file, and the markers that the file gives it. The box is in the file's coordinates."""

    name: str
    box: tuple[float, float, float, float]
    """The least and the greatest x, and then y."""
    has_start: bool
    has_goal: bool

    def holds(self, point: Sequence[float]) -> bool:
        """Feet on the line between two rooms stand in the upper one, and y points down."""
        left, right, top, bottom = self.box
        return len(point) == 2 and left <= point[0] <= right and top < point[1] <= bottom


class LevelEntry(NamedTuple):
    key: LevelKey
    settings: LevelSettings
    """With the path of its own file, and all that its layers say."""
    layers: tuple[int, ...]
    """The rows of the saved entries that it is made of. The last is the most particular, and wins."""


def entries_of_file(saved: Sequence[LevelSettings], path: str, rooms: Sequence[Room] = ()) -> list[LevelEntry]:
    """The levels in one file, once for each setup. Until the file is read, its `rooms` are not known."""
    rows = [row for row, entry in enumerate(saved) if covers(entry.path, path)]
    shared = [row for row in rows if is_pattern(saved[row].path) and saved[row].room is None]
    of_file = [row for row in rows if row not in shared and saved[row].room is None]
    of_rooms = [row for row in rows if saved[row].room is not None]

    def among(rows: Iterable[int], variant: str | None) -> list[int]:
        return [row for row in rows if saved[row].variant == variant]

    def setups(variant: str | None) -> list[list[int]]:
        """Two entries for one file stay two. A class's pattern adds to what the file has for every class."""
        patterns = [*among(shared, None), *(among(shared, variant) if variant else ())]
        if own := among(of_file, variant):
            return [[*patterns, row] for row in own]
        return [[*patterns, *among(of_file, None)[:1]]] if among(shared, variant) else []

    def laid(layers: Sequence[int], variant: str | None, room: str | None) -> LevelSettings:
        settings = reduce(laid_over, (_as_layer(saved[row]) for row in layers))
        is_as_saved = same_path(settings.path, path) and (settings.variant, settings.room) == (variant, room)
        return settings if is_as_saved else changed(settings, path=path, variant=variant, room=room)

    found: list[tuple[LevelSettings, list[int]]] = []
    for variant in dict.fromkeys(saved[row].variant for row in rows):
        unused = among(of_rooms, variant)
        for layers in setups(variant):
            whole = laid(layers, variant, None)
            if not (own_rooms := rooms_that_are_levels(whole, rooms)):
                found.append((whole, layers))
            for room in own_rooms:
                own = [row for row in among(of_rooms, variant) if saved[row].room == room.name]
                unused = [row for row in unused if row not in own]
                found.append((reduce(laid_over, (saved[row] for row in own), _within(whole, room)), [*layers, *own]))
        for row in unused:
            layers = [*(setups(variant) or setups(None) or [[]])[0], row]
            settings = laid(layers, variant, saved[row].room)
            its_room = next((room for room in rooms if room.name == settings.room), None)
            found.append((_within(settings, its_room) if its_room else settings, layers))
    keys = keys_of([settings for settings, _ in found])
    return [LevelEntry(key, settings, tuple(layers)) for key, (settings, layers) in zip(keys, found, strict=True)]


def with_entries(preset: Preset, entries: Iterable[LevelEntry]) -> Preset:
    """With these as its levels, to ask who plays them. It is not validated: rooms may pass the limit on entries."""
    return preset.model_copy(update={"levels": tuple(entry.settings for entry in entries)})


def _as_layer(entry: LevelSettings) -> LevelSettings:
    """What a pattern says of a part is for all of its levels, and some of them may lack that part."""
    names = names_by_part(entry) if is_pattern(entry.path) else []
    return changed(entry, for_all=tuple(dict.fromkeys((*entry.for_all, *names)))) if names else entry


def by_part(gates: Iterable[SavedGate]) -> dict[str, SavedGate]:
    """Of two for one part, the later holds."""
    return {gate.part: gate for gate in gates}


def laid_over(under: LevelSettings, over: LevelSettings) -> LevelSettings:
    """Whatever `over` leaves at its default comes from `under`, unless it is `not_inherited`."""

    def inherited(name: str, below: Mapping[str, object]) -> dict[str, object]:
        return {part: each for part, each in below.items() if setting_name(name, part) not in over.not_inherited}

    def value(name: str) -> object:
        below, above = getattr(under, name), getattr(over, name)
        if setting_name(name) in over.not_inherited:
            return above
        if isinstance(above, dict):
            return inherited(name, below) | above
        if name == "gates":
            return tuple((inherited(name, by_part(below)) | by_part(above)).values())
        if name == "for_all":
            own = names_by_part(over)
            below = [each for each in below if each not in own or each in above]
        if isinstance(above, tuple) and name not in REPLACED_LISTS:
            return (*below, *(each for each in above if each not in below))
        return below if above == spec_of(LevelSettings, name).default else above

    return changed(under, **{name: value(name) for name in LevelSettings.model_fields if name not in _WHOSE})


def rooms_that_are_levels(settings: LevelSettings, rooms: Sequence[Room]) -> list[Room]:
    """None, unless several rooms each have a start and a goal. Then one that has only a start or a goal counts too,
    so that a level which has lost one is not taken for fine.
    """

    def has(room: Room, saved: Sequence[Point], in_file: bool) -> bool:
        return any(map(room.holds, saved)) if saved else in_file

    starts = [room for room in rooms if has(room, settings.starts, room.has_start)]
    goals = [room for room in rooms if has(room, settings.goals, room.has_goal)]
    whole = [room for room in starts if room in goals]
    if max(len(whole), sum(room.has_start and room.has_goal for room in rooms)) < 2:
        return []
    if settings.starts or settings.goals:  # they choose among the rooms, unless they lead from one room to another
        return whole if len(whole) == len(starts if settings.starts else goals) else []
    return [room for room in rooms if room in starts or room in goals]


def _within(settings: LevelSettings, room: Room) -> LevelSettings:
    """The points that were saved for the whole file go to the rooms that they lie in."""
    left, right, top, bottom = room.box

    def overlaps(one: Point, other: Point) -> bool:
        (west, east), (north, south) = sorted((one[0], other[0])), sorted((one[1], other[1]))
        return west <= right and left <= east and north <= bottom and top <= south

    regions = tuple(region for region in settings.regions if overlaps(region.from_, region.to))
    elsewhere = {region.name for region in settings.regions} - {region.name for region in regions}
    return changed(
        settings,
        room=room.name,
        starts=tuple(filter(room.holds, settings.starts)),
        goals=tuple(filter(room.holds, settings.goals)),
        links=tuple(link for link in settings.links if room.holds(link.from_) or room.holds(link.to)),
        regions=regions,
        gates=tuple(
            changed(gate, keys=tuple(filter(room.holds, gate.keys)))
            for gate in settings.gates
            if gate.part not in elsewhere and (not gate.keys or any(map(room.holds, gate.keys)))
        ),
        must_visit=tuple(filter(room.holds, settings.must_visit)),
        **{
            name: {part: each for part, each in getattr(settings, name).items() if part not in elsewhere}
            for name in BY_PART
        },
    )


def keys_of(entries: Sequence[LevelSettings]) -> list[LevelKey]:
    seen, keys = Counter[LevelKey](), []
    for entry in entries:
        key = LevelKey(entry.path, entry.variant, room=entry.room)
        keys.append(key._replace(twin=seen[key]))
        seen[key] += 1
    return keys


def file_titles(paths: Iterable[str]) -> dict[str, str]:
    """By path: the file's name, with as many folders as it takes to tell it from its namesakes."""
    parts = {path: PurePosixPath(path).parts for path in paths}
    endings = Counter(each[-count:] for each in parts.values() for count in range(1, len(each) + 1))

    def told_apart(each: tuple[str, ...]) -> Iterator[str]:
        return ("/".join(each[-count:]) for count in range(1, len(each) + 1) if endings[each[-count:]] == 1)

    return {path: next(told_apart(each), path) for path, each in parts.items()}


def level_title(key: LevelKey, file_title: str) -> str:
    """Such as "pit.tmx", "Crypt in world.ldtk" and "pit.tmx (2)"."""
    return (f"{key.room} in " if key.room else "") + file_title + (f" ({key.twin + 1})" if key.twin else "")
