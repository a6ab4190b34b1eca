"""A level's ledges as a list: records for programs, and CSV for a spreadsheet. In metres, along the file's axes."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from falldamage.analysis.level_changes import NO_LEDGE
from falldamage.export.cells import Cell, csv_text
from falldamage.levels.graph import NO_PART
from falldamage.levels.pricing import FallCosts, LedgeOutcome, Prices
from falldamage.levels.results import LEAVES_BY, LandsOn, Survey


def ledge_records(
    survey: Survey,
    prices: Prices,
    rows: NDArray[Any] | None = None,
    reached_alive: NDArray[np.bool_] | None = None,
    modifiers: Sequence[str] = (),
) -> list[dict[str, Any]]:
    """`rows` picks and orders the ledges, as a mask or as indices. `modifiers` are those chosen for every landing."""
    chosen = np.arange(len(survey.ledges)) if rows is None else rows
    ledges = survey.ledges.take(chosen)

    def plain(values: NDArray[Any]) -> list[Any]:
        return list((np.round(values, 5) + 0.0).tolist())

    def heights(values: NDArray[Any]) -> list[float | None]:
        return [None if math.isnan(height) else height for height in plain(values)]

    def outcomes(costs: FallCosts | Prices) -> list[str]:
        return [LedgeOutcome(code).key for code in costs.outcome[chosen].tolist()]

    worst = {
        "move": [LEAVES_BY[code].value for code in survey.falls.move[prices.worst[chosen]].tolist()],
        "fallHeight": heights(survey.falls.fall_height[prices.worst[chosen]]),
        "outcome": outcomes(prices),
        "damage": np.round(prices.damage[chosen], 9).tolist(),
    }
    columns = {
        "from": plain(survey.frame.to_own_axes(ledges.start)),
        "to": plain(survey.frame.to_own_axes(ledges.end)),
        "length": plain(ledges.length),
        "fallHeight": heights(ledges.fall_height),
        "surface": [LandsOn(code).key for code in ledges.surface.tolist()],
        "waterDepth": plain(ledges.water_depth),
        "outcome": outcomes(prices.listed),
        "damage": np.round(prices.listed.damage[chosen], 9).tolist(),
        "reachable": ledges.reachable.tolist(),
        "onThreshold": prices.listed.on_threshold[chosen].tolist(),
        "outward": plain(survey.frame.to_own_axes(ledges.outward)),
        "landing": plain(survey.frame.to_own_axes(ledges.landing)),
        "modifiers": [
            list(dict.fromkeys(filter(None, [*modifiers, survey.modifier_of(part)])))
            for part in ledges.landing_part.tolist()
        ],
        "part": [survey.name_at(*place) for place in zip(ledges.start, ledges.part.tolist(), strict=True)],
        "worst": _records(worst),
    }
    if reached_alive is not None:
        columns["reachedAlive"] = reached_alive[chosen].tolist()
    return _records(columns)


def _records(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def ledges_csv(
    survey: Survey, prices: Prices, rows: NDArray[Any] | None = None, before: NDArray[np.uint8] | None = None
) -> str:
    """The position is a ledge's middle, in the level's own units. With `before`, which has each ledge's earlier
    worst outcome or NO_LEDGE, two more columns say what has changed.
    """
    axes, ledges = "XYZ" if survey.level.is_3d else "XY", survey.ledges
    numbers = ["length", "fallHeight", "surface", "waterDepth", "outcome", "damage"]
    switches = ["reachable", "onThreshold"]
    header = [*(end + axis for end in ("from", "to") for axis in axes), *numbers, *switches]
    header += [*(f"position{axis}" for axis in axes), "part", "landsOn", "modifiers"]
    header += ["worstMove", "worstFallHeight", "worstOutcome", "worstDamage"]
    table: list[list[Cell]] = [[*header, *(() if before is None else ("outcomeBefore", "changed"))]]
    chosen = np.arange(len(ledges))[slice(None) if rows is None else rows].tolist()
    for index, ledge in zip(chosen, ledge_records(survey, prices, rows), strict=True):
        row = [
            *ledge["from"],
            *ledge["to"],
            *(ledge[key] for key in numbers),
            *(str(ledge[key]).lower() for key in switches),
        ]
        onto = int(ledges.landing_part[index])
        row += [*survey.frame.position(survey.ledges.middle(index)), ledge["part"]]
        row += ["" if onto == NO_PART else survey.level.parts[onto].key, "; ".join(ledge["modifiers"])]
        row += ledge["worst"].values()
        if before is not None:
            earlier = "none" if before[index] == NO_LEDGE else LedgeOutcome(before[index]).key
            row += [earlier, str(earlier != ledge["worst"]["outcome"]).lower()]
        table.append(row)
    return csv_text(table)
