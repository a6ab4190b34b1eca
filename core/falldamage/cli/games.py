"""`falldamage game` and `falldamage fit`. NumPy is imported only when one of them runs."""

import json
from typing import Annotated

import typer

from falldamage.cli.common import AsJson, Force, Output, camel_keys, print_json, read_option, write_output
from falldamage.errors import InputError
from falldamage.files.presets import dump_model
from falldamage.model.components import AirMove, FallDamage
from falldamage.model.fields import FieldSpec, spec_of
from falldamage.model.units import METRES, Units

_MOST_ROWS, _MOST_WORK = 100_000, 5 * 10**9  # work is rows times height; either limit takes a few seconds
GameName = Annotated[str, typer.Argument(metavar="NAME", help="A classic game, such as hexen or half-life.")]


def game(
    name: GameName,
    first: Annotated[int, typer.Option("--from", metavar="A", min=0, help="The lowest height, in map units.")],
    last: Annotated[int, typer.Option("--to", metavar="B", min=0, help="The greatest height, which is included.")],
    step: Annotated[int, typer.Option(metavar="S", min=1, help="Map units from one row to the next.")] = 1,
    health: Annotated[
        int | None, typer.Option(metavar="N", help="Start health, in the game's points or wedges.")
    ] = None,
    invulnerable: Annotated[bool, typer.Option("--invulnerable", help="Fall with invulnerability.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON for programs, in the game's units too.")] = False,
) -> None:
    """Print what falls cost in a classic game, as CSV in that game's own units."""
    from falldamage.games.catalog import find_game
    from falldamage.games.game_falls import fall
    from falldamage.games.trajectories import HIGHEST_FALL

    chosen = find_game(name)
    if last < first:
        raise InputError(f"--to ({last}) must not be below --from ({first}).")
    if last > HIGHEST_FALL:
        raise InputError(f"--to must be at most {HIGHEST_FALL} map units, not {last}.")
    heights = range(first, last + 1, step)
    most = min(_MOST_ROWS, _MOST_WORK // max(last, 1))
    if len(heights) > most:
        raise InputError(
            f"That is {len(heights)} rows, and up to this height the limit is {most}: use a larger --step."
        )
    whole = chosen.motion.per_tick  # those games have whole speeds, and only their cues were measured
    rows = []
    for height in heights:
        flight, hit, dead, cues = fall(chosen, height, health, invulnerable=invulnerable)
        speed = int(flight.landing_speed) if whole else round(float(flight.landing_speed), 4)
        row = {"height": height, "ticks": flight.ticks, "landing_speed": speed, "damage": hit.damage, "dead": dead}
        rows.append(row | {"cues": [cue for _, cue in cues]} if whole else row)
    if as_json:
        print_json({"game": chosen.id, "rows": [camel_keys(row) for row in rows]})
    else:
        print("\n".join([",".join(rows[0]), *(",".join(map(_cell, row.values())) for row in rows)]))


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "|".join(value)
    return f"{value:.4f}" if isinstance(value, float) else f"{value:d}"


def fit(
    name: GameName,
    output: Output = None,
    force: Force = False,
    steps: Annotated[
        bool | None, typer.Option("--steps/--no-steps", help="With or without Steps. Otherwise the closer of the two.")
    ] = None,
    scale: Annotated[
        str | None, typer.Option(metavar="UNITS_PER_METRE", help="Map units in one metre, in place of the custom.")
    ] = None,
    as_json: AsJson = False,
    curve: Annotated[bool, typer.Option("--curve", help="Add a Damage Curve if that comes closer.")] = False,
) -> None:
    """Find the Fall Damage and Air Move settings that come closest to a classic game."""
    from falldamage.analysis.fit import fit_game
    from falldamage.analysis.solver.explaining import describe_curve
    from falldamage.export.formats import FORMATS
    from falldamage.games.catalog import find_game

    found = fit_game(find_game(name), steps, read_option("--scale", scale, spec_of(Units, "per_metre")), curve=curve)
    if output:
        write_output(FORMATS["preset"], found.preset, None, output, force)
    if as_json:
        print_json({"preset": json.loads(dump_model(found.preset)), "maxError": found.max_error, "note": found.note})
        return
    print(found.note)
    for model, component in ((FallDamage, found.preset.fall_damage), (AirMove, found.preset.air_move)):
        for key, value in component or ():
            if key != "character" and (found.preset.fall_damage.steps or not key.endswith("_step")):
                spec = spec_of(model, key)
                print(f"  {spec.label}: {_setting(value, spec)}")
    if found.preset.damage_curve:
        print(f"  Damage Curve: {describe_curve(found.preset)}")
    print(f"Saved as {output}." if output else "Add -o FILE to save it as a preset.")


def _setting(value: float | None, spec: FieldSpec) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    return spec.empty or "" if value is None else METRES.show(value, spec.quantity, 6)
