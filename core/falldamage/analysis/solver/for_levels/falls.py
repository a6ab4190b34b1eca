"""The falls of one level that the solver goes by. They take the survey, so a worker finds them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Mask
from falldamage.levels.graph import PointKind
from falldamage.levels.level import Floats
from falldamage.levels.results import LandsOn, Survey
from falldamage.levels.survey import played
from falldamage.levels.ways.assessment import Assessment
from falldamage.levels.ways.cures import Cures
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.demands import DemandSearch
from falldamage.levels.ways.finding import ACCEPTED_WITHIN
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.way import Way
from falldamage.model.drops import Surface
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.judge import PresetJudge

NOT_FREE = ("no-way", "forced-damage")
"""The findings of a level that no way leads through for free."""
_SAME_FLOOR = 0.25  # metres


class PaidFall(NamedTuple):
    fall: DemandedFall
    damage: float


class WayFalls(NamedTuple):
    forced: DemandedFall | None = None
    """The fall that must be free for a way to be. None if there is no way, and it may be if one is free already."""
    skips: tuple[DemandedFall, ...] = ()
    """The gentlest skip that is neither accepted nor free, for each kind of landing."""
    cheapest: tuple[PaidFall, ...] = ()
    shortest: tuple[PaidFall, ...] = ()
    """The falls of these two ways, where there is a finding about them."""
    survived_spawns: tuple[DemandedFall, ...] = ()


def way_falls(survey: Survey, assessment: Assessment, preset: Preset, settings: LevelSettings) -> WayFalls:
    if not (len(survey.starts) and len(survey.goals)):
        return WayFalls()
    ids, search = {finding.id for finding in assessment.findings}, _FallSearch(survey, assessment, preset, settings)
    return WayFalls(
        search.forced(is_free=not ids.intersection(NOT_FREE)),
        tuple(search.skips()),
        _falls_on(assessment.cheapest) if "forced-damage" in ids else (),
        _falls_on(assessment.shortest) if "shortcut" in ids else (),
        tuple(search.survived_spawns()),
    )


def is_same_fall(one: DemandedFall, other: DemandedFall) -> bool:
    return bool(_are_like(one, np.array([other.start]), np.array([other.end]))[0])


def _are_like(fall: DemandedFall, starts: Floats, ends: Floats) -> Mask:
    """A designer sees one fall in all that leave the same spot, or that lead from the same floor to the same floor."""
    same_floors = np.maximum(abs(starts[:, -1] - fall.start[-1]), abs(ends[:, -1] - fall.end[-1])) <= _SAME_FLOOR
    alike: Mask = same_floors | (np.linalg.norm(starts - fall.start, axis=1) <= ACCEPTED_WITHIN)
    return alike


def _falls_on(way: Way | None) -> tuple[PaidFall, ...]:
    moves = (move for move in (way.moves if way else ()) if move.fall_height > 0 and move.surface is Surface.GROUND)
    return tuple(
        PaidFall(
            DemandedFall(
                move.fall_height, _point(move.start), _point(move.end), move.leaves, move.part, move.modifiers
            ),
            move.damage,
        )
        for move in moves
    )


def _point(point: Floats) -> tuple[float, ...]:
    return tuple(point.tolist())


class _FallSearch:
    def __init__(self, survey: Survey, assessment: Assessment, preset: Preset, settings: LevelSettings) -> None:
        self._survey, self._assessment, self._settings = survey, assessment, settings
        self._judge, self._moves = PresetJudge(played(preset, settings)), survey.graph.moves
        self._has_soft_landings = any(survey.modifiers)

    @cached_property
    def _network(self) -> Network:
        return Network(self._survey, self._judge)

    def forced(self, is_free: bool) -> DemandedFall | None:
        """Where some landings are softer than others, what binds is the tallest fall as the rule counts it."""
        if not self._has_soft_landings:
            return self._assessment.demands.forced
        graph, moves = self._survey.graph, self._moves
        row = None if is_free else Cures(self._survey, self._network, self._judge, graph.goals).worst_fall(graph.starts)
        if row is None:
            return None
        leaves = self._survey.name_at(moves.start[row], graph.nodes.part[moves.source[row]])
        return self._fall(moves.fall_height[row], moves.start[row], moves.end[row], leaves, moves.part[row])

    def survived_spawns(self) -> Iterator[DemandedFall]:
        for each in self._survey.graph.settled:
            is_spawn = each.kind in (PointKind.START, PointKind.CHECKPOINT) and each.surface == LandsOn.GROUND
            if is_spawn and each.floor is not None and each.fall_height > 0:
                fall = self._fall(each.fall_height, each.point, each.floor, "", each.part)
                if not self._judge.with_modifiers(fall.modifiers).costs(fall.height).dead[0]:
                    yield fall

    def _fall(self, height: float, start: Floats, end: Floats, leaves: str, part: int) -> DemandedFall:
        modifier, lands = self._survey.modifier_of(part), self._survey.name_at(end, part)
        return DemandedFall(float(height), _point(start), _point(end), leaves, lands, (modifier,) * bool(modifier))

    def skips(self) -> list[DemandedFall]:
        """The gentlest skip may hide others: behind one that is accepted, or a taller one with a softer landing.

        So the falls that are settled are barred, and the search is made again.
        """
        forced, skip = self._assessment.demands.forced, self._assessment.demands.skip
        if not (forced and skip):
            return []
        moves, safe_height = self._moves, self._judge.preset.fall_damage.safe_height
        found: list[DemandedFall] = []
        not_mild = (moves.fall_height > max(forced.height, safe_height) + TOLERANCE / 2) & (
            moves.surface == LandsOn.GROUND
        )
        barred = self._accepted_moves() & not_mild
        if barred.any() and not skip.is_accepted:
            skip = self._skip_without(barred)
        while skip:
            count = barred.sum()
            if skip.is_accepted:
                barred |= _are_like(skip, moves.start, moves.end) & not_mild
            elif not self._judge.with_modifiers(skip.modifiers).costs(skip.height).damage[0]:
                # With a landing so soft it is a way like any other, even for a player who could miss that landing.
                return [each for each in found if not is_same_fall(each, skip)]
            else:
                found.append(skip)
                if not self._has_soft_landings:
                    break
                lands_alike = np.array([*self._survey.modifiers, ""])[moves.part] == "".join(skip.modifiers)
                barred |= lands_alike & (moves.fall_height >= skip.height - TOLERANCE) & not_mild
            skip = self._skip_without(barred) if barred.sum() > count else None
        return found

    def _accepted_moves(self) -> Mask:
        """Those like a fall at which a shortcut is accepted, or like any other fall on that shortcut."""
        frame, moves = self._survey.frame, self._moves
        entries = (each for each in self._settings.accepted if each.id == "shortcut")
        spots = [frame.to_metres(each.at) for each in entries if len(each.at) == moves.start.shape[1]]
        accepted = np.zeros(len(moves.start), dtype=np.bool_)
        way = [paid.fall for paid in _falls_on(self._assessment.shortest) if paid.damage]
        for spot in spots:
            accepted |= np.linalg.norm(moves.start - spot, axis=1) <= ACCEPTED_WITHIN
            if any(np.linalg.norm(spot - fall.start) <= ACCEPTED_WITHIN for fall in way):
                accepted |= np.any([_are_like(fall, moves.start, moves.end) for fall in way], axis=0)
        return accepted

    def _skip_without(self, barred: Mask) -> DemandedFall | None:
        search = DemandSearch(self._survey, self._network, barred)
        return search.demands(self._judge.preset.fall_damage.safe_height, self._settings.accepted, None).skip
