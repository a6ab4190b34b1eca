"""The preset as an export gets it: one variant or all, and with its pins measured where the export shows them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from falldamage.analysis.problems import Problem
from falldamage.export.formats import Format, sheet_format
from falldamage.model.preset import Preset
from falldamage.model.varying import variant_document


class AsExported(NamedTuple):
    format: Format
    preset: Preset
    lost_pins: list[Problem]


def remeasure_pins(preset: Preset) -> tuple[Preset, list[Problem]]:
    """With a problem for each pin that could not be measured. The preset's paths must be absolute."""
    if not any(drop.ledge for drop in preset.drops):
        return preset, []
    from falldamage.analysis.whole_game.checks import measure_pins  # loads NumPy and SciPy

    return measure_pins(preset)


def rows_of(lost_pins: Iterable[Problem]) -> set[int]:
    return {int(problem.place[1]) for problem in lost_pins}


def as_exported(
    format_: Format,
    preset: Preset,
    variant: str | None,
    health: float | None = None,
    unmeasured: Collection[int] | None = None,
) -> AsExported:
    """`health` is for a sheet's highest survivable ledge.

    A caller that has measured the pins already gives `unmeasured`, the rows of those that were lost.
    """
    document, lost = preset if variant is None else variant_document(preset, variant), list[Problem]()
    if format_.has_drops and (unmeasured is None or variant is not None):  # a variant has its own body, and other rows
        document, lost = remeasure_pins(document)
        unmeasured = rows_of(lost)
    return AsExported(
        sheet_format(format_.id, unmeasured or (), health) if format_.is_sheet else format_, document, lost
    )
