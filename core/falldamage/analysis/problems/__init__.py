"""What is wrong with a preset, or likely not meant. Each check is a small pure function."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from falldamage.analysis.problems.curve import curve_problems
from falldamage.analysis.problems.expectations import failed_drops, failed_routes
from falldamage.analysis.problems.moves import senseless_moves
from falldamage.analysis.problems.names import unknown_names, unknown_types
from falldamage.analysis.problems.problem import Fix, Problem
from falldamage.analysis.problems.settings import jump_hurts, missing_components, speed_too_high, wrong_order
from falldamage.model.preset import Preset
from falldamage.model.varying import as_played, overridden, with_variant_as
from falldamage.simulation.character import can_fall

__all__ = ["Fix", "Problem", "find_problems"]

_OF_A_CHARACTER = (
    missing_components,
    wrong_order,
    speed_too_high,
    curve_problems,
    unknown_types,
    jump_hurts,
    senseless_moves,
)


def find_problems(preset: Preset) -> list[Problem]:
    own = _of_character(preset)
    found = [*own, *_of_variants(preset, own), *unknown_names(preset)]
    return [*found, *failed_drops(preset), *failed_routes(preset)] if can_fall(preset) else found


def _of_character(preset: Preset) -> list[Problem]:
    return [problem for check in _OF_A_CHARACTER for problem in check(preset)]


def _of_variants(preset: Preset, of_base: list[Problem]) -> Iterator[Problem]:
    """Only what is wrong with a variant alone. What it shares with its base is cured there."""
    shared = {(problem.id, problem.place) for problem in of_base}
    for index, name in enumerate(preset.variant_names):
        for problem in _of_character(as_played(preset, name)):
            if (problem.id, problem.place) not in shared:
                yield replace(
                    problem,
                    message=f'The variant "{name}": {problem.message}',
                    place=("variants", index, "overrides", *problem.place),
                    fix=problem.fix and Fix(problem.fix.label, partial(_fixed_in_variant, name, problem.fix)),
                )


def _fixed_in_variant(name: str, fix: Fix, preset: Preset) -> Preset:
    return with_variant_as(preset, name, fix.apply(overridden(preset, name)))
