"""`falldamage presets` and `falldamage check`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from falldamage.analysis.problems import Problem, find_problems
from falldamage.cli.common import AsJson, print_json
from falldamage.errors import InputError
from falldamage.files.library import find_preset, shipped_presets
from falldamage.files.locating import folder_of, located, with_own_samples
from falldamage.files.presets import load_preset
from falldamage.model.building import changed
from falldamage.model.units import METRES

if TYPE_CHECKING:
    from falldamage.analysis.whole_game.jobs import PassedOver


def presets(as_json: AsJson = False) -> None:
    """List the shipped presets."""
    shipped = shipped_presets()
    if as_json:
        print_json([{"id": key, "name": item.name, "description": item.description} for key, item in shipped.items()])
        return
    for key, item in shipped.items():
        print(f"{key:22}{item.name}")


def check(
    names: Annotated[list[str], typer.Argument(metavar="PRESET...", help="Preset files, or shipped ids.")],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
    levels: Annotated[bool, typer.Option("--levels", help="Also look for traps and ways in every level.")] = False,
) -> None:
    """Find problems. Exits 1 for a missing module, a lost pin, or a drop or route that is not what it should be."""
    found, not_levels, unreadable = [], [], False
    for name in names:
        try:
            problems, passed_over = _problems(name, as_json, levels)
        except InputError as error:  # one bad file must not hide the state of the others
            print(error, file=sys.stderr)
            unreadable = True
            continue
        found += [(name, problem) for problem in problems]
        not_levels += [each._asdict() | {"preset": name} for each in passed_over]
        if not as_json:
            lines = [f"{'error' if item.is_error else 'warning'}: {item.message} [{item.id}]" for item in problems]
            notes = [f"passed over: {each.title}: {each.reason}" for each in passed_over]
            print("\n".join(f"{name}: {line}" for line in [*notes, *(lines or ["no problems"])]))
    if unreadable:
        raise typer.Exit(2)
    if as_json:
        records = [{"id": item.id, "message": item.message, "preset": name} for name, item in found]
        print_json({"problems": records} | ({"passedOver": not_levels} if not_levels else {}))
    if any(strict or problem.is_error for _, problem in found):
        raise typer.Exit(1)


def _problems(name: str, in_metres: bool, every_level: bool) -> tuple[list[Problem], list["PassedOver"]]:
    file = find_preset(name)
    saved = load_preset(file)
    preset = changed(saved, units=METRES) if in_metres else saved
    if every_level or any(drop.ledge for drop in preset.drops):
        from falldamage.analysis.whole_game.checks import check_with_levels  # loads NumPy and SciPy

        folder = folder_of(preset, file)
        problems, passed_over = check_with_levels(with_own_samples(preset, folder), folder, every_level)
    else:
        problems, passed_over = find_problems(preset), []
    if saved.exports:
        from falldamage.export.stale import stale_exports

        problems += stale_exports(located(saved, file), file)  # in the preset's own units, which an export may hold
    return problems, passed_over
