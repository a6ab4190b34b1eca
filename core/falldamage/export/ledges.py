"""A level's ledges as a list: records for programs, and CSV for a spreadsheet. Always metres, along the file's axes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from falldamage.export.cells import csv_text
from falldamage.levels.ledges import Onto, Survey
from falldamage.levels.pricing import Prices, Verdict


def ledge_records(survey: Survey, prices: Prices, rows: NDArray[Any] | None = None) -> list[dict[str, Any]]:
    """`rows` picks and orders the ledges, as a mask or as indices."""
    chosen = np.arange(len(survey.ledges)) if rows is None else rows
    ledges = survey.ledges.take(chosen)

    def plain(values: NDArray[Any]) -> list[Any]:
        return list((np.round(values, 5) + 0.0).tolist())

    columns = {
        "from": plain(survey.frame.to_own_axes(ledges.start)),
        "to": plain(survey.frame.to_own_axes(ledges.end)),
        "length": plain(ledges.length),
        "fallHeight": [None if math.isnan(height) else height for height in plain(ledges.fall_height)],
        "surface": [Onto(code).label for code in ledges.surface.tolist()],
        "waterDepth": plain(ledges.water_depth),
        "outcome": [Verdict(code).label for code in prices.outcome[chosen].tolist()],
        "damage": np.round(prices.damage[chosen], 9).tolist(),
        "reachable": ledges.reachable.tolist(),
        "onThreshold": prices.on_threshold[chosen].tolist(),
        "outward": plain(survey.frame.to_own_axes(ledges.outward)),
        "landing": plain(survey.frame.to_own_axes(ledges.landing)),
    }
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def ledges_csv(survey: Survey, prices: Prices, rows: NDArray[Any] | None = None) -> str:
    axes = "xyz" if survey.level.is_3d else "xy"
    numbers = ["length", "fallHeight", "surface", "waterDepth", "outcome", "damage"]
    switches = ["reachable", "onThreshold"]
    header = [*(f"{end}{axis.upper()}" for end in ("from", "to") for axis in axes), *numbers, *switches]
    body = [
        [*ledge["from"], *ledge["to"], *(ledge[key] for key in numbers), *(str(ledge[key]).lower() for key in switches)]
        for ledge in ledge_records(survey, prices, rows)
    ]
    return csv_text([header, *body])
