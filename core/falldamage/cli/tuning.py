"""`falldamage metrics`, `route` and `solve`."""

import math
from typing import TYPE_CHECKING, Annotated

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
from falldamage.files.locating import located
from falldamage.model.drops import Drop
from falldamage.model.fields import spec_of
from falldamage.model.playing import class_name
from falldamage.model.units import points, short
from falldamage.model.varying import as_played
from falldamage.simulation.routes import simulate_routes

if TYPE_CHECKING:
    from falldamage.analysis.metrics import Boundaries
    from falldamage.analysis.reach import Reach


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
) -> None:
    """Find the nearest settings that meet every named drop, and with -o save the preset with them."""
    from falldamage.analysis import solver  # the other commands start sooner without it
    from falldamage.export.formats import FORMATS
    from falldamage.export.measuring import remeasure_pins, rows_of

    source, document = find_preset(preset), open_preset(preset)
    document, lost = remeasure_pins(located(document, source))
    if lost:
        names = [title_of(document.drops[row], row) for row in sorted(rows_of(lost))]
        message = "\n".join([*(problem.message for problem in lost), "Nothing was solved."])
        print_json({"conflict": names, "message": message}) if as_json else print(message)
        raise typer.Exit(1)
    solution = solver.solve(document, curve)
    if not solution.met:
        message = solver.explain_conflict(document, solution) + (" Add --curve to use it." if solution.offer else "")
        print_json({"conflict": solution.conflict, "message": message}) if as_json else print(message)
        raise typer.Exit(1)
    solved = solution.applied_to(document)
    if output:
        write_output(FORMATS["preset"], solved, source, output, force)
    if as_json:
        keys = {
            "fall_damage": True,
            "damage_curve": solved.damage_curve,
            "variants": solved.variants != document.variants,
        }
        print_json(solved.model_dump(mode="json", include={key for key, wanted in keys.items() if wanted}))
    else:
        print(solver.explain_changes(document, solution))
