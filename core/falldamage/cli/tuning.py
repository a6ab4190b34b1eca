"""`falldamage metrics`, `route` and `solve`."""

import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from falldamage.analysis.named_drops import title_of
from falldamage.analysis.route_text import (
    describe_end,
    describe_least_start,
    describe_state,
    describe_step,
    route_title,
)
from falldamage.cli.common import (
    AsJson,
    Force,
    Output,
    PresetName,
    VariantName,
    WithModifiers,
    camel_keys,
    open_preset,
    print_json,
    read_option,
    write_output,
)
from falldamage.files.library import find_preset
from falldamage.files.locating import folder_of, located
from falldamage.files.presets import relative_path
from falldamage.model.drops import Drop
from falldamage.model.fields import spec_of
from falldamage.model.playing import class_name
from falldamage.model.preset import Preset
from falldamage.model.units import METRES, Units, points, short
from falldamage.model.varying import as_played
from falldamage.simulation.routes import simulate_routes

if TYPE_CHECKING:
    from falldamage.analysis.metrics import Boundaries
    from falldamage.analysis.reach import Reach

_USE_THE_CURVE = " Add --curve to use it."


def metrics(
    preset: PresetName,
    health: Annotated[str | None, typer.Option(metavar="HP", help="For the survivable ledge; half by default.")] = None,
    as_json: AsJson = False,
    modifiers: WithModifiers = None,
    variant: VariantName = None,
) -> None:
    """What to build to: the ledges that are free, hurt and kill, the highest wall, widest gap and lowest tunnel."""
    from falldamage.analysis.metrics import Boundary, measure  # the other commands start sooner without NumPy
    from falldamage.analysis.reach import figures_to_show, reach_by_class, reach_of

    document = as_played(open_preset(preset), variant, modifiers or ())
    found, units = measure(document, read_option("--health", health, spec_of(Drop, "health"))), document.units
    if as_json:
        jumps = {"withJump": _boundaries(found.jumping), "withAirJumps": _boundaries(found.air_jumping)}
        own = {"freeBelow": found.free_below, "health": found.health}
        print_json(_boundaries(found.stepping) | own | jumps | _reach(reach_of(document)))
        return

    def text(ledge: Boundary | str) -> str:
        if isinstance(ledge, str):
            return ledge
        return f"{units.length(ledge.height)} ({short(ledge.air_time)} s, {units.speed(ledge.landing_speed)})"

    columns = [[heading, *map(text, side.figures())] for heading, side in found.by_leaving().items()]
    for name, *cells in zip(["", *found.names()], *columns, strict=True):
        print(f"{name:35} {' '.join(f'{cell:33}' for cell in cells)}".rstrip())
    for played_as, reach in reach_by_class(document).items():
        print(f"\n{class_name(document, played_as)}" if document.variants else "")
        for name in figures_to_show(reach):
            print(f"{name:35} {reach.limits[name].text(units)}")
        if reach.rescue:
            print(reach.rescue)


def _reach(reach: "Reach") -> dict[str, object]:
    """JSON has no infinity, so any height is null."""
    limits = {name.lower().replace(" ", "_"): limit for name, limit in reach.limits.items()}
    sizes = camel_keys({key: size if math.isfinite(size) else None for key, (size, _) in limits.items()})
    return sizes | {"uses": camel_keys({key: uses.keys for key, (_, uses) in limits.items()}), "rescue": reach.rescue}


def _boundaries(found: "Boundaries") -> dict[str, object]:
    ledges = {
        "highestSafe": found.highest_safe,
        "lowestDeadly": found.lowest_deadly,
        **{f"costs{percent}": ledge for percent, ledge in found.costs.items()},
        "highestSurvivable": found.highest_survivable,
    }
    return {key: ledge and ledge.height for key, ledge in ledges.items()} | {
        "costsHearts": [ledge and ledge.height for ledge in found.hearts],
        "noneFree": found.none_free,
        "airTime": {key: ledge and ledge.air_time for key, ledge in ledges.items()},
        "landingSpeed": {key: ledge and ledge.landing_speed for key, ledge in ledges.items()},
    }


def route(preset: PresetName, as_json: AsJson = False) -> None:
    """Play the preset's routes, step by step."""
    document = open_preset(preset)
    results, full = simulate_routes(document), document.full_health
    if as_json:
        routes = [
            camel_keys(vars(result)) | {"steps": [camel_keys(step._asdict()) for step in result.steps]}
            for result in results
        ]
        print_json({"routes": routes})
        return
    for index, (each, result) in enumerate(zip(document.routes, results, strict=True)):
        print(f"{route_title(each, index)}: {describe_end(result, full)}. {describe_least_start(result)}.")
        for number, (step, state) in enumerate(zip(each.steps, result.steps, strict=False), 1):
            cost = f"{points(state.damage)} damage" if state.damage > 0 else ""
            line = f"{describe_step(document, step):30} {cost:14} health {describe_state(state, full)}"
            print(f"{number:4} {short(state.time):>8} s  {line}")
    if not results:
        print("This preset has no routes.")


def solve(
    preset: PresetName,
    output: Output = None,
    force: Force = False,
    as_json: AsJson = False,
    curve: Annotated[
        bool, typer.Option("--curve", help="Add a Damage Curve if the line or Steps cannot do it.")
    ] = False,
    levels: Annotated[
        bool, typer.Option("--levels", help="Also make every level's forced falls free, and its shortcuts kill.")
    ] = False,
) -> None:
    """Find the nearest settings that meet every named drop, and with -o save the preset with them."""
    from falldamage.export.formats import FORMATS

    source = find_preset(preset)
    saved = open_preset(preset)
    document = located(saved, source)
    if levels:
        answer = _for_levels(document, folder_of(saved, source), curve, METRES if as_json else document.units)
    else:
        answer = _for_drops(document, curve)
    solved = answer.solved
    if solved and output:
        write_output(FORMATS["preset"], solved, source, output, force)
    if not as_json:
        print(answer.text)
    elif solved:
        keys = {
            "fall_damage": True,
            "damage_curve": solved.damage_curve,
            "variants": solved.variants != document.variants,
        }
        print_json(
            solved.model_dump(mode="json", include={key for key, wanted in keys.items() if wanted}) | answer.keys
        )
    else:
        print_json(answer.keys)
    if not solved:
        raise typer.Exit(1)


class _Answer(NamedTuple):
    solved: Preset | None
    text: str
    keys: dict[str, object]
    """What the JSON holds besides the settings."""


def _for_drops(preset: Preset, add_curve: bool) -> _Answer:
    from falldamage.analysis import solver  # the other commands start sooner without it
    from falldamage.export.measuring import remeasure_pins, rows_of

    preset, lost = remeasure_pins(preset)
    if lost:
        names = [title_of(preset.drops[row], row) for row in sorted(rows_of(lost))]
        message = "\n".join([*(problem.message for problem in lost), "Nothing was solved."])
        return _Answer(None, message, {"conflict": names, "message": message})
    solution = solver.solve(preset, add_curve)
    if solution.met:
        return _Answer(solution.applied_to(preset), solver.explain_changes(preset, solution), {})
    message = solver.explain_conflict(preset, solution) + _USE_THE_CURVE * bool(solution.offer)
    return _Answer(None, message, {"conflict": solution.conflict, "message": message})


def _for_levels(preset: Preset, folder: Path, add_curve: bool, units: Units) -> _Answer:
    """Level paths are given from `folder`, and lengths in these `units`."""
    from falldamage.analysis.solver.for_levels.conflicts import Conflict  # these load NumPy and SciPy
    from falldamage.analysis.solver.for_levels.outcome import explain_outcome, left_out
    from falldamage.analysis.solver.for_levels.rounds import solve_levels
    from falldamage.analysis.whole_game.game import files_of, judge_game
    from falldamage.analysis.whole_game.workers import LevelWorkers

    name_of = partial(relative_path, folder=folder)
    files = files_of(preset, name_of)
    with LevelWorkers.for_files(len(files.paths)) as workers:
        solution = solve_levels(preset, partial(judge_game, files, workers), add_curve)
    unchecked = left_out(solution)
    records = [
        {"path": name_of(key.path), "room": key.room, "variant": variant, "reason": reason}
        for key, variant, reason in unchecked
    ]
    keys: dict[str, object] = {}
    if solution.met:
        message = explain_outcome(solution, units)
    else:
        conflict = Conflict(solution, units)
        message, keys["conflict"] = conflict.message(), conflict.names(name_of)
        message += _USE_THE_CURVE * bool(solution.offer)
    lines = (f"left out: {solution.after.title(each.key)}: {each.reason}" for each in unchecked)
    return _Answer(
        solution.applied_to(solution.start) if solution.met else None,
        "\n".join([message, *dict.fromkeys(lines)]),
        keys | {"message": message, "leftOut": records},
    )
