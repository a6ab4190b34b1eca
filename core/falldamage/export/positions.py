"""A place in a level, as its own editor shows it."""

import re
from typing import Any

import numpy as np

from falldamage.errors import quote
from falldamage.levels.level import Floats, Frame
from falldamage.levels.results import Survey
from falldamage.levels.ways.finding import Finding

_PLACE = re.compile(r",? (?:at|from) \(((?:-?\d+(?:\.\d+)?, ){1,2}-?\d+(?:\.\d+)?)\)")
_OWN_PLACE = 2  # metres to the side, within which a picture of the finding shows a place


def in_own_axes(frame: Frame, points: Floats) -> list[Any]:
    """For a record: still in metres, but along the file's axes."""
    return list((frame.to_own_axes(points).round(5) + 0.0).tolist())


def place_record(frame: Frame, point: Floats) -> dict[str, list[float]]:
    """`position` is in the file's own coordinates."""
    return {"at": in_own_axes(frame, point), "position": list(frame.position(point))}


def position_text(survey: Survey, point: Floats) -> str:
    return position_in(survey.frame, point)


def position_in(frame: Frame, point: Floats) -> str:
    """Such as "968, 1456, 88": as in a finding's message, but without the brackets that an editor's field refuses."""
    return frame.place_in_words(point).strip("()")


def on_one_line(position: str) -> str:
    """With spaces and minus signs at which no line breaks."""
    return position.replace(" ", "\u00a0").replace("-", "−")


def without_own_place(finding: Finding, frame: Frame) -> str:
    """The message without the finding's own position and part, which the page shows beside it.

    Other positions get no-break spaces, so that each stays on one line.
    """

    def shorten(named: re.Match[str]) -> str:
        place = [float(number) for number in named[1].split(",")]
        is_own = (
            len(place) == len(finding.at) and np.linalg.norm((frame.to_metres(place) - finding.at)[:-1]) < _OWN_PLACE
        )
        return "" if is_own else named[0].replace(named[1], on_one_line(named[1]))

    return _PLACE.sub(shorten, finding.message.replace(f", where the floor is {quote(finding.part)}", ""))
