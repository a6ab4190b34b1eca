"""`falldamage level`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from falldamage.cli.common import AsJson, open_preset, print_json, read_option
from falldamage.errors import InputError, quote
from falldamage.files.library import find_preset
from falldamage.model.edit import build, changed
from falldamage.model.fields import spec_of
from falldamage.model.levels import LevelSettings, Move, Up
from falldamage.model.preset import Preset
from falldamage.model.units import points, short

if TYPE_CHECKING:
    from falldamage.levels.ledges import Survey
    from falldamage.levels.pricing import Prices

_LISTED = 10


def _help(name: str) -> str:
    return spec_of(LevelSettings, name).help


def level(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Tiled, LDtk, glTF, OBJ or Quake .map level.")],
    preset: Annotated[
        str, typer.Option("--preset", metavar="PRESET", help="Who falls, and what it costs.")
    ] = "default",
    scale: Annotated[str | None, typer.Option(metavar="UNITS_PER_METRE", help=_help("units_per_metre"))] = None,
    up: Annotated[Up | None, typer.Option(case_sensitive=False, help=_help("up"))] = None,
    move: Annotated[Move | None, typer.Option(case_sensitive=False, help=_help("move"))] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every ledge as CSV, in metres.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find a level's ledges and what each costs. Settings that the preset has saved for the level are used."""
    from falldamage.export.ledges import ledge_records, ledges_csv
    from falldamage.levels.formats import read_level
    from falldamage.levels.ledges import NothingSolidError
    from falldamage.levels.pricing import price
    from falldamage.levels.survey import survey
    from falldamage.simulation.drop import modules_of
    from falldamage.simulation.judge import PresetJudge

    document = open_preset(preset, in_metres=as_json)
    units_per_metre = read_option("--scale", scale, spec_of(LevelSettings, "units_per_metre"))
    flags = {"units_per_metre": units_per_metre, "up": up, "move": move}
    given = {key: value for key, value in flags.items() if value is not None}
    settings = changed(_saved_settings(document, find_preset(preset).parent, file), **given)
    opened = read_level(file)
    modules_of(document)
    try:
        found = survey(opened, settings, document.character_motor, document.air_move)
    except NothingSolidError as error:
        parts = ", ".join(quote(part.key) for part in opened.parts[:20]) or "nothing"
        advice = f"Roles is in the editor, and saved in the preset that --preset names. The level has: {parts}."
        raise InputError(f"{error}\n{advice}") from None
    prices = price(found, PresetJudge(document))
    notes = [*opened.notes, *found.notes]
    if as_json:
        used = {"unitsPerMetre": found.frame.units_per_metre, "up": found.frame.up, "move": settings.move}
        roles = {part.key: role for part, role in zip(opened.parts, opened.roles(settings), strict=True)}
        print_json({"ledges": ledge_records(found, prices), **used, "roles": roles, "notes": notes})
        return
    if as_csv:
        print(ledges_csv(found, prices), end="")
    else:
        _print_summary(document, found, prices)
    for note in notes:
        print(note, file=sys.stderr if as_csv else sys.stdout)


def _saved_settings(document: Preset, folder: Path, file: Path) -> LevelSettings:
    for saved in document.levels:
        try:
            if (folder / saved.path.replace("\\", "/")).samefile(file):
                return saved
        except (OSError, ValueError):
            continue
    return build(LevelSettings, {"path": "level"})


def _print_summary(document: Preset, found: "Survey", prices: "Prices") -> None:
    from falldamage.export.ledges import ledge_records
    from falldamage.levels.pricing import VERDICT_TITLES, Verdict, totals

    units, ledges = document.units, found.ledges
    print(f"{found.level.path.name}: {len(ledges)} ledges, of which {ledges.reachable.sum()} are reachable.")
    reached, every = totals(ledges, prices, ledges.reachable), totals(ledges, prices)
    print(f"\n{'':12}{'Reachable':>22}{'All':>22}")
    for verdict in Verdict:
        cells = (f"{total.ledges}, {units.length(total.length)}" for total in (reached[verdict], every[verdict]))
        print(f"{VERDICT_TITLES[verdict]:12}" + "".join(f"{cell:>22}" for cell in cells))
    listed, which = (ledges.reachable, "reachable") if ledges.reachable.any() else (~ledges.reachable, "unreached")
    harmful = ledge_records(found, prices, listed & (prices.outcome != Verdict.SAFE))
    if harmful:
        print(f"\nThe longest {which} ledges that are not safe, at their place in the level's own units:")
    for ledge in sorted(harmful, key=lambda ledge: -ledge["length"])[:_LISTED]:
        ends = zip(ledge["from"], ledge["to"], strict=True)
        place = ", ".join(short(round((a + b) / 2 * found.frame.units_per_metre, 1)) for a, b in ends)
        if ledge["fallHeight"] is None:
            cost = "bottomless"
        else:
            onto = {"water": " into water", "kill": " into a kill volume"}.get(ledge["surface"], "")
            harm = "kills" if ledge["outcome"] == "dead" else f"costs {points(ledge['damage'])}"
            cost = f"a fall of {units.length(ledge['fallHeight'])}{onto} {harm}"
        print(f"  {units.length(ledge['length'])} at ({place}): {cost}")
    if close := int((prices.on_threshold & ledges.reachable).sum()):
        print(f"\nReachable ledges on a threshold, which a centimetre would tip: {close}.")
