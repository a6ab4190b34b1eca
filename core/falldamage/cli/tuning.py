"""`falldamage metrics`, `route` and `solve`."""

from typing import Annotated

import typer

from falldamage.analysis.metrics import Boundaries, Ledge, measure
from falldamage.analysis.routes import describe_end, describe_least_start, describe_state, describe_step, route_title
from falldamage.cli.common import (
    AsJson,
    Force,
    Output,
    PresetName,
    camel_keys,
    open_preset,
    print_json,
    read_option,
    write_output,
)
from falldamage.files.library import find_preset
from falldamage.model.drops import Drop
from falldamage.model.edit import changed
from falldamage.model.fields import spec_of
from falldamage.model.units import points, short
from falldamage.simulation.curve import full_health
from falldamage.simulation.routes import simulate_routes


def metrics(
    preset: PresetName,
    health: Annotated[str | None, typer.Option(metavar="HP", help="For the survivable ledge; half by default.")] = None,
    as_json: AsJson = False,
) -> None:
    """The ledge heights to build to: the highest free one, the lowest deadly one, and those between."""
    document = open_preset(preset)
    found, units = measure(document, read_option("--health", health, spec_of(Drop, "health"))), document.units
    if as_json:
        print_json(_boundaries(found.stepping) | {"health": found.health, "withJump": _boundaries(found.jumping)})
        return

    def text(ledge: Ledge | None) -> str:
        if ledge is None:
            return "none"
        return f"{units.length(ledge.height)} ({short(ledge.air_time)} s, {units.speed(ledge.landing_speed)})"

    print(f"{'':36}{'Stepping off':34}Jumping")
    for name, stepping, jumping in found.rows():
        print(f"{name:35} {text(stepping):33} {text(jumping)}")


def _boundaries(found: Boundaries) -> dict[str, object]:
    ledges = {
        "highestSafe": found.highest_safe,
        "lowestDeadly": found.lowest_deadly,
        **{f"costs{percent}": ledge for percent, ledge in found.costs.items()},
        "highestSurvivable": found.highest_survivable,
    }
    return {key: ledge and ledge.height for key, ledge in ledges.items()} | {
        "airTime": {key: ledge and ledge.air_time for key, ledge in ledges.items()},
        "landingSpeed": {key: ledge and ledge.landing_speed for key, ledge in ledges.items()},
    }


def route(preset: PresetName, as_json: AsJson = False) -> None:
    """Play the preset's routes, step by step."""
    document = open_preset(preset)
    results, full = simulate_routes(document), full_health(document)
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


def solve(preset: PresetName, output: Output = None, force: Force = False, as_json: AsJson = False) -> None:
    """Find the nearest settings that meet every named drop, and with -o save the preset with them."""
    from falldamage.analysis import solver  # the other commands start sooner without it

    document = open_preset(preset)
    solution = solver.solve(document)
    if solution.fall_damage is None:
        message = solver.explain_conflict(document, solution)
        print_json({"conflict": solution.conflict, "message": message}) if as_json else print(message)
        raise typer.Exit(1)
    if output:
        write_output("preset", changed(document, fall_damage=solution.fall_damage), find_preset(preset), output, force)
    if as_json:
        print_json({"fallDamage": solution.fall_damage.model_dump(mode="json")})
    else:
        print(solver.explain_changes(document, solution.fall_damage))
