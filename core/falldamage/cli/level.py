"""`falldamage level`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from falldamage.cli.common import AsJson, VariantName, WithModifiers, open_preset, print_json, read_option
from falldamage.errors import InputError, quote
from falldamage.files.letter_case import as_on_disk
from falldamage.files.library import find_preset
from falldamage.files.locating import located
from falldamage.files.text import real_path
from falldamage.model.building import build, changed
from falldamage.model.fields import spec_of
from falldamage.model.level_entries import Room, entries_of_file, rooms_that_are_levels
from falldamage.model.levels import LeavesBy, LevelSettings, Role, Up
from falldamage.model.names import check_known, listed
from falldamage.model.patterns import covers, fixed_part, is_pattern, normal_path
from falldamage.model.varying import as_played

if TYPE_CHECKING:
    from falldamage.levels.level import Level

_FARTHEST = 1e9
_ROOMS_LISTED = 20
_THE_LEVEL, _ANY_LEVEL = "level", "level*"


def _help(name: str) -> str:
    return spec_of(LevelSettings, name).help


def _points_option(flag: str, what: str) -> object:
    return typer.Option(flag, metavar="X,Y[,Z]", help=f"{what}, in the level's own coordinates. Repeat it for more.")


def level(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A level file or an engine's scene.")],
    preset: Annotated[
        str, typer.Option("--preset", metavar="PRESET", help="Who falls, and what it costs.")
    ] = "default",
    scale: Annotated[str | None, typer.Option(metavar="UNITS_PER_METRE", help=_help("units_per_metre"))] = None,
    up: Annotated[Up | None, typer.Option(case_sensitive=False, help=_help("up"))] = None,
    move: Annotated[LeavesBy | None, typer.Option(case_sensitive=False, help=_help("move"))] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every ledge as CSV, in metres.")] = False,
    as_json: AsJson = False,
    starts: Annotated[list[str] | None, _points_option("--start", "Where play begins")] = None,
    goals: Annotated[list[str] | None, _points_option("--goal", "Where play ends")] = None,
    must_visit: Annotated[
        list[str] | None, _points_option("--must-visit", "A place that a way is meant to pass")
    ] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option("--role", metavar="PART=ROLE", help=f"What a part is: {', '.join(Role)}. Repeat it for more."),
    ] = None,
    modifiers: WithModifiers = None,
    variant: VariantName = None,
    room: Annotated[str | None, typer.Option(metavar="NAME", help="One room of a file that has several.")] = None,
) -> None:
    """Say what is wrong with a level, and what each ledge costs. Settings that the preset has saved for it are used."""
    from falldamage.analysis.level_basis import basis
    from falldamage.cli.level_text import report
    from falldamage.export.gates import gate_records, open_door_records
    from falldamage.export.ledges import ledge_records, ledges_csv
    from falldamage.export.ways import assessment_record
    from falldamage.levels.graph import PointKind
    from falldamage.levels.part_notes import notes_on_parts, part_records
    from falldamage.levels.pricing import price
    from falldamage.levels.readers.formats import read_level
    from falldamage.levels.results import NothingSolidError
    from falldamage.levels.rooms import rooms_of
    from falldamage.levels.survey import SurveyInputs
    from falldamage.levels.ways.assessment import assess
    from falldamage.levels.ways.ledge_wording import PricedLedges
    from falldamage.simulation.character import modules_of
    from falldamage.simulation.judge import PresetJudge

    document = open_preset(preset, in_metres=as_json)
    units_per_metre = read_option("--scale", scale, spec_of(LevelSettings, "units_per_metre"))
    opened = read_level(file)
    rooms = rooms_of(opened)
    if room is not None:
        if not rooms:
            raise InputError(f"{file}: --room needs a file with several rooms, and this is one level. Leave it out.")
        check_known("room", [room], [each.name for each in rooms])
    saved = _saved_settings(located(document, find_preset(preset)).levels, file, rooms, variant, room)
    flags = {"units_per_metre": units_per_metre, "up": up, "move": move, "variant": variant}
    settings = changed(
        saved,
        modifiers=tuple(dict.fromkeys([*saved.modifiers, *(modifiers or ())])),
        **{key: value for key, value in flags.items() if value is not None},
    )
    character = as_played(document, settings.variant, settings.modifiers)
    check_known("modifier", [name for name in settings.surfaces.values() if name], character.modifier_names)
    modules_of(character)
    settings = changed(
        settings,
        starts=[_point("--start", text, opened) for text in starts] if starts else settings.starts,
        goals=[_point("--goal", text, opened) for text in goals] if goals else settings.goals,
        must_visit=[_point("--must-visit", text, opened) for text in must_visit] if must_visit else settings.must_visit,
        roles=settings.roles | dict(_role(text, opened, settings) for text in roles or ()),
    )
    try:
        found = SurveyInputs.of(document, settings).survey(opened)
    except NothingSolidError as error:
        parts = ", ".join(quote(part.key) for part in opened.parts[:20]) or "nothing"
        advice = f"Give --role PART=solid, or a --preset in which Roles is saved. The level has: {parts}."
        raise InputError(f"{error}\n{advice}") from None
    prices = price(found, judge := PresetJudge(character))
    notes = [*_about_rooms(saved, rooms), *opened.notes, *found.notes]
    if as_csv and not as_json:
        print(ledges_csv(found, prices), end="")
        sys.stderr.writelines(f"{note}\n" for note in (*found.level.unread, *found.doubts, *notes))
        return
    dropped = [kind for kind, given in ((PointKind.START, starts), (PointKind.GOAL, goals)) if given]
    assessment = assess(found, document, settings, dropped=dropped)
    if as_json:
        ledges = ledge_records(found, prices, reached_alive=assessment.reached_alive, modifiers=settings.modifiers)
        used = {"unitsPerMetre": found.frame.units_per_metre, "up": found.frame.up, "move": settings.move}
        used_roles = {part.key: role for part, role in zip(found.level.parts, found.roles, strict=True)}
        notes += notes_on_parts(found, settings, only_guesses=True)
        print_json(
            {
                "ledges": ledges,
                **used,
                "roles": used_roles,
                "parts": part_records(found, settings),
                "gates": gate_records(found, settings),
                "openDoors": open_door_records(found, settings),
                "notes": notes,
                **assessment_record(found, assessment),
            }
        )
        return
    notes += notes_on_parts(found, settings)
    rests_on = basis(found, assessment, document, settings)
    priced = PricedLedges(found, prices, document.units, judge)
    print("\n".join(report(priced, assessment, rests_on, notes, room)))


def _saved_settings(
    levels: Sequence[LevelSettings], file: Path, rooms: Sequence[Room], variant: str | None, room: str | None
) -> LevelSettings:
    """Where the preset lists a level several times, this variant's own entry wins, and then one for every class."""
    # The entries may reach the file by different links. So they all get one path, and a pattern stays a pattern.
    saved = [
        changed(entry, path=_ANY_LEVEL if is_pattern(entry.path) else _THE_LEVEL)
        for entry in levels
        if _stands_for(entry.path, file)
    ]

    def chosen(saved: Sequence[LevelSettings], room: str | None) -> LevelSettings | None:
        entries = entries_of_file(saved, _THE_LEVEL, rooms if room else ())
        found = (entry.settings for entry in entries if entry.key.room == room)
        return min(found, key=lambda each: (each.variant != variant, each.variant is not None), default=None)

    whole = chosen(saved, None) or build(LevelSettings, {"path": _THE_LEVEL})
    if room is None:
        return whole
    # Any room can be asked for, also one that the preset does not count as a level.
    bare = build(LevelSettings, {"path": _THE_LEVEL, "room": room, "variant": whole.variant})
    return chosen(saved, room) or chosen([*saved, bare], room) or bare


def _stands_for(entry_path: str, file: Path) -> bool:
    """Whatever links lead to the file, or to the folder in which a pattern starts."""
    if not is_pattern(entry_path):
        return _is_same(Path(entry_path), file)
    top = Path(fixed_part(entry_path))
    return any(
        _is_same(top, folder) and covers(entry_path, (top / path.relative_to(folder)).as_posix())
        for path in (Path(normal_path(str(file.absolute()))), real_path(file))
        for folder in path.parents
    )


def _is_same(one: Path, other: Path) -> bool:
    try:
        return as_on_disk(one).samefile(as_on_disk(other))
    except (OSError, ValueError):
        return False


def _about_rooms(settings: LevelSettings, rooms: Sequence[Room]) -> Iterator[str]:
    if settings.room is None and (own := rooms_that_are_levels(settings, rooms)):
        names = listed([quote(room.name) for room in own], _ROOMS_LISTED)
        yield f"This is the whole file, but its rooms are levels of their own: {names}. Give --room NAME for one."


def _point(flag: str, text: str, opened: "Level") -> tuple[float, ...]:
    """Brackets are allowed, so that a place can be copied from a finding."""
    try:
        point = tuple(map(float, text.strip("() ").split(",")))
    except ValueError:
        point = ()
    if len(point) != (3 if opened.is_3d else 2) or not all(abs(value) <= _FARTHEST for value in point):
        wanted = (
            "three numbers, such as 4,0,-2.5, in a 3D level"
            if opened.is_3d
            else "two numbers, such as 64,32, in a side view"
        )
        raise InputError(f"{flag} needs {wanted}, not {quote(text)}.")
    return point


def _role(text: str, opened: "Level", settings: LevelSettings) -> tuple[str, Role]:
    part, equals, role = text.rpartition("=")
    if not equals:
        raise InputError(f"--role needs PART=ROLE, such as Ground=solid, not {quote(text)}.")
    check_known("role", [role.strip().lower()], list(Role))
    regions = [region.name for region in settings.regions]
    check_known("part", [part], [*(key for each in opened.parts for key in each.keys), *regions])
    return part, Role(role.strip().lower())
