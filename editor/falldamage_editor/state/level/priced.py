"""A survey with its prices: what the picture, the legend and the list all show."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.level import Floats, Level
from falldamage.levels.results import Survey
from falldamage.levels.ways.ledge_wording import PricedLedges
from falldamage.model.level_entries import Room
from falldamage.model.units import METRES, Units
from falldamage_editor.state.level.surveyed import Surveyed, corners

if TYPE_CHECKING:
    from falldamage.levels.drawing.scenery import Scenery


class HeightBand(NamedTuple):
    """The heights between which a 3D level is shown."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, heights: Floats) -> NDArray[np.bool_]:
        return (heights >= self.low) & (heights <= self.high)


WHOLE = HeightBand()
_MOST_ARCS = 250


def level_identity(survey: Survey | None) -> object:
    """Equal for two surveys of one level: they share their file, room, scale and up axis."""
    return survey and (survey.level.path, getattr(room_of(survey), "name", None), survey.frame)


def room_of(survey: Survey) -> Room | None:
    return getattr(survey.level, "room", None)


def is_survey_of(survey: Survey, level: Level) -> bool:
    """Whether it is of this very reading of the file. Cutting out a room keeps the parts."""
    return (survey.level.as_read or survey.level).parts is level.parts


def tile_metres(survey: Survey) -> float | None:
    return survey.level.tile_size and survey.level.tile_size / survey.frame.units_per_metre


def level_units(survey: Survey, chosen: Units) -> Units:
    """A level made of tiles is measured in its own tiles, unless the designer has chosen some other unit."""
    tile = tile_metres(survey)
    in_tiles = chosen == METRES or chosen.name.lower().startswith("tile")
    return Units(name="tiles", per_metre=1 / tile) if tile and in_tiles and 1e-4 < tile < 1e4 else chosen


@dataclass(frozen=True, eq=False, kw_only=True)
class PricedLevel(PricedLedges):
    surveyed: Surveyed
    listed: NDArray[np.bool_]
    """Which ledges are shown at all: every one, or only those that are reached."""
    body_height: float

    @property
    def scenery(self) -> Scenery:
        """Only for a 3D level."""
        assert self.surveyed.scenery
        return self.surveyed.scenery

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        outcome = self.prices.outcome
        return self.listed & np.not_equal(outcome, outcome if self.before is None else self.before)

    @cached_property
    def drawn_falls(self) -> bytes:
        """Differs where other arcs are drawn. A side view has each ledge's worst fall, which the rule can change."""
        return b"" if self.survey.level.is_3d else self.prices.worst.tobytes()

    def listed_in(self, band: HeightBand) -> NDArray[np.intp]:
        return np.flatnonzero(self.listed & band.holds(self.ledges.start[:, -1]))

    @cached_property
    def overview_points(self) -> Floats:
        """What Frame shows. In a side view that is the whole level with the whole of each arc."""
        survey, ledges, shown = self.survey, self.ledges, np.flatnonzero(self.listed).tolist()
        if not survey.level.is_3d:
            if room := room_of(survey):  # the rooms around it are only there to be fallen into
                return survey.frame.to_metres(np.reshape(room.box, (2, 2)).T)
            arcs = [self.worst(ledge).arc() for ledge in shown] if len(shown) <= _MOST_ARCS else [ledges.landing]
            return np.vstack([survey.bounds, survey.starts + np.array([0, self.body_height]), *arcs])
        unreached = self.listed & ~ledges.reachable & ~np.isnan(ledges.fall_height)
        points = np.vstack([self.surveyed.played_points, ledges.start[unreached]])
        margin = np.ptp(points, axis=0).max() / 80 + 1
        around = (points[:, None] + corners(np.full(3, -margin), np.full(3, margin))).reshape(-1, 3)
        return np.asarray(np.clip(around, survey.bounds[0], survey.bounds[1] + (0, 0, self.body_height)))
