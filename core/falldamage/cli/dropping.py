"""`falldamage drop`."""

from dataclasses import asdict
from typing import Annotated

import typer

from falldamage.cli.common import (
    AsJson,
    PresetName,
    VariantName,
    WithModifiers,
    camel_keys,
    open_preset,
    print_json,
    read_option,
)
from falldamage.model.building import build
from falldamage.model.drops import Drop, Surface
from falldamage.model.fields import spec_of
from falldamage.model.units import short
from falldamage.model.varying import as_played
from falldamage.simulation.drop import play_drop


def _option(name: str, metavar: str) -> object:
    return typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=spec_of(Drop, name).help)


def drop(
    preset: PresetName,
    height: Annotated[str, _option("height", "H")],
    jump: Annotated[bool, typer.Option("--jump", help=spec_of(Drop, "jump").help)] = False,
    surface: Annotated[Surface, typer.Option(case_sensitive=False, help="What it lands on.")] = Surface.GROUND,
    water_depth: Annotated[str, _option("water_depth", "D")] = "1",
    health: Annotated[str | None, _option("health", "HP")] = None,
    air_jump_at: Annotated[str | None, _option("air_jump_at", "H")] = None,
    glide_at: Annotated[str | None, _option("glide_at", "H")] = None,
    let_go_at: Annotated[str | None, _option("let_go_at", "H")] = None,
    rescue_at: Annotated[str | None, _option("rescue_at", "H")] = None,
    as_json: AsJson = False,
    modifiers: WithModifiers = None,
    variant: VariantName = None,
) -> None:
    """Drop the character from a ledge. Lengths are metres unless they carry a unit, as in 12ft."""
    typed = {
        "height": height,
        "water_depth": water_depth,
        "health": health,
        "air_jump_at": air_jump_at,
        "glide_at": glide_at,
        "let_go_at": let_go_at,
        "rescue_at": rescue_at,
    }
    numbers = {key: read_option(f"--{key.replace('_', '-')}", text, spec_of(Drop, key)) for key, text in typed.items()}
    document = as_played(open_preset(preset, in_metres=as_json), variant, modifiers or ())
    playback = play_drop(document, build(Drop, {**numbers, "jump": jump, "surface": surface}))
    result, units = playback.result, document.units
    if as_json:
        print_json(camel_keys(asdict(result)))
        return
    print(playback.headline)
    print(result.reason)
    print(
        f"Fall height {units.length(result.fall_height)}, landing speed {units.speed(result.landing_speed)}, "
        f"air time {short(result.air_time)} s."
    )
