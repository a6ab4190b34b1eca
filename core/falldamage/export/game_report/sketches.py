"""What the report needs of a level that only its survey knows. A worker makes it, so it is small and plain."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from falldamage.analysis.level_guesses import guesses
from falldamage.export.game_report.gate_sketch import KeyMark, gate_shapes, key_marks
from falldamage.export.game_report.terrain import (
    path_text,
    plan_terrain,
    rectangles_text,
    section_terrain,
    side_terrain,
)
from falldamage.export.markup import Markup, element, joined
from falldamage.levels.graph import MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome, Prices, price
from falldamage.levels.results import SpaceSurvey, Survey
from falldamage.levels.survey import played
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.ledge_wording import PricedLedges
from falldamage.levels.ways.showing import shown_ways
from falldamage.levels.ways.shown_fall import ShownFall, fall_of
from falldamage.model.levels import LevelSettings, Role
from falldamage.model.preset import Preset
from falldamage.simulation.judge import PresetJudge

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import Way

MOST_PICTURED = 12
"""Findings in one level. The others are listed, and are the mildest."""
_MOST_LEDGES = 600  # of each outcome, the longest
_MOST_PATCHES = 400
_MARGIN = 4.0  # metres
_EDGE_MARK = 0.6  # metres of floor that stand for a side view's ledge
_terrains: WeakKeyDictionary[Survey, Markup] = WeakKeyDictionary()
"""Classes that share a survey share this too."""


class FindingSketch(NamedTuple):
    """Shapes are SVG in metres with y up, and a box is its lowest and its highest corner."""

    shapes: Markup
    box: Floats
    at: Floats
    cut: Markup | None = None
    """For a fall in a 3D level, which a plan cannot show: the terrain from the side, in the place of the level's."""
    keys: tuple[KeyMark, ...] = ()
    """Those that the player lacks."""


class LevelSketch(NamedTuple):
    terrain: Markup
    box: Floats
    shapes: Markup
    """The ledges and the ways."""
    gates: Markup
    keys: tuple[KeyMark, ...]
    starts: Floats
    goals: Floats
    findings: tuple[FindingSketch | None, ...]
    """For the first of the assessment's."""
    roles: frozenset[Role]
    notes: tuple[str, ...]


def sketch_level(survey: Survey, assessment: Assessment, preset: Preset, settings: LevelSettings) -> LevelSketch:
    """A job's `extra`."""
    judge, box = PresetJudge(played(preset, settings)), _box_of(survey, settings.room)
    priced = PricedLedges(survey, price(survey, judge), preset.units, judge)
    if survey not in _terrains:
        _terrains[survey] = _terrain(survey, box)
    ways = [_way(way, name) for name, way in reversed(shown_ways(assessment).items())]
    return LevelSketch(
        terrain=_terrains[survey],
        box=box,
        shapes=joined(*ways, *_ledges(survey, priced.prices)),
        gates=gate_shapes(survey.locks, range(len(survey.locks.gates))),
        keys=key_marks(survey.locks, range(len(survey.locks.keys)), assessment.cheapest),
        starts=survey.starts[:, :2],
        goals=survey.goals[:, :2],
        findings=tuple(_finding(priced, assessment, each) for each in assessment.findings[:MOST_PICTURED]),
        roles=_roles_in(survey),
        notes=(*survey.level.notes, *survey.notes, *guesses(survey, settings)),
    )


def has_a_place(finding: Finding) -> bool:
    """What could not be read is nowhere in particular."""
    return finding.id != "level-incomplete"


def _around(points: Floats, margin: float) -> Floats:
    return np.array([points[:, :2].min(axis=0) - margin, points[:, :2].max(axis=0) + margin])


def _box_of(survey: Survey, room: str | None) -> Floats:
    """Where the level is played. A skybox or a far-off prop would leave that a speck."""
    from falldamage.levels.surveying.side_view import SideSurvey

    if isinstance(survey, SideSurvey) and room in survey.room_names:
        return _around(survey.rooms[survey.room_names.index(room)].reshape(2, 2).T, 1)
    whole, graph = _around(survey.bounds, 1), survey.graph
    reached = np.vstack([graph.nodes.point[graph.reached], survey.ledges.start[survey.ledges.reachable]])
    if not len(survey.starts) or (survey.reaches_few_ledges and not len(survey.goals)):
        return whole
    played = _around(
        np.vstack([reached, survey.starts, survey.goals, *(key.point for key in survey.locks.keys)]), _MARGIN
    )
    if np.prod(played[1] - played[0]) > np.prod(whole[1] - whole[0]) / 4:
        return np.array([np.minimum(whole[0], played[0] + _MARGIN - 1), np.maximum(whole[1], played[1] - _MARGIN + 2)])
    return played


def _terrain(survey: Survey, box: Floats) -> Markup:
    from falldamage.levels.surveying.side_view import SideSurvey

    if isinstance(survey, SideSurvey):
        return side_terrain(survey.pieces)
    assert isinstance(survey, SpaceSurvey)
    reach = np.ptp(box, axis=0).max() / 4  # a picture is wider or taller than its subject
    return plan_terrain(survey.plan(), _around(box, reach))


def _roles_in(survey: Survey) -> frozenset[Role]:
    """A room may lack some that its file has."""
    from falldamage.levels.surveying.side_view import SideSurvey

    if isinstance(survey, SideSurvey):
        return frozenset(role for role, pieces in survey.pieces.items() if len(pieces))
    return frozenset(survey.roles)


def _ledges(survey: Survey, prices: Prices) -> list[Markup]:
    ledges, drawn = survey.ledges, []
    for outcome in (LedgeOutcome.HURT, LedgeOutcome.DEAD, LedgeOutcome.BOTTOMLESS):
        rows = np.flatnonzero(ledges.reachable & (prices.outcome == outcome))
        rows = rows[np.argsort(-ledges.length[rows], kind="stable")[:_MOST_LEDGES]]
        drawn += [element("path", d=_edges(survey, rows.tolist()), class_=f"line {outcome.key}")] if len(rows) else []
    return drawn


def _edges(survey: Survey, rows: list[int]) -> str:
    ledges = survey.ledges
    ends = ledges.end if survey.level.is_3d else ledges.start - ledges.outward * _EDGE_MARK
    return "".join(path_text(np.array([ledges.start[row, :2], ends[row, :2]])) for row in rows)


def _way(way: Way, name: str) -> Markup:
    """A long flight needs fewer points than it is drawn with in the window."""
    lines = (move.points[:, :2] for move in way.moves if move.kind is not MoveKind.TELEPORT)
    return element("path", d="".join(path_text(_thinned(line)) for line in lines), class_=f"line way {name}")


def _thinned(line: Floats) -> Floats:
    """About one point for each half metre, and every sharp corner."""
    steps = np.diff(line, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    passes_a_mark = np.diff(np.append(0, lengths.cumsum()) // 0.5)[:-1] > 0
    turns = (steps[1:] * steps[:-1]).sum(axis=1) < 0.9 * lengths[1:] * lengths[:-1]
    return line[np.concatenate([[True], passes_a_mark | turns, [True]])] if len(line) > 2 else line


def _finding(priced: PricedLedges, assessment: Assessment, finding: Finding) -> FindingSketch | None:
    if not has_a_place(finding):
        return None
    survey, shown, kind = priced.survey, fall_of(finding, assessment, priced), f"line fall {finding.id}"
    fall = shown.arc if shown and np.ptp(shown.arc, axis=0).any() else None  # a trap may have no fall into it
    fall = fall if finding.line is None else finding.line
    # A cut has no room for a key that lies to the side of it.
    if shown and fall is not None and survey.level.is_3d and not finding.keys:
        return _from_the_side(survey, shown, kind)
    locks = survey.locks
    shapes, points = [gate_shapes(locks, finding.gates)], [finding.at[None]]
    points += [locks.gates[gate].boxes.reshape(-1, len(finding.at)) for gate in finding.gates]
    points += [locks.keys[key].point[None] for key in finding.keys]
    if finding.floor is not None and len(patches := finding.floor[:_MOST_PATCHES, :, :2]):
        shapes.append(element("path", d=rectangles_text(patches), class_=f"line floor {finding.id}"))
        points.append(finding.floor.reshape(-1, len(finding.at)))
    if fall is not None:
        shapes.append(element("path", d=path_text(_thinned(fall[:, :2])), class_=kind))
        points.append(fall)
    if finding.id == "no-way" and len(survey.goals):
        points.append(survey.goals[[np.linalg.norm(survey.goals - finding.at, axis=1).argmin()]])
    # A plan is too coarse to be seen from near, and a lone point may have nothing near it.
    margin = 3 * _MARGIN if survey.level.is_3d or len(points) == 1 else _MARGIN / 2
    box = _around(np.vstack(points), margin)
    return FindingSketch(joined(*shapes), box, finding.at[:2], keys=key_marks(locks, finding.keys))


def _from_the_side(survey: Survey, fall: ShownFall, kind: str) -> FindingSketch:
    from falldamage.levels.surveying.plans import section_along
    from falldamage.levels.surveying.space import MeshSurvey

    assert isinstance(survey, MeshSurvey)
    cut = section_along(survey.geometry, survey.bounds, fall.arc, fall.outward)
    line = element("path", d=path_text(_thinned(cut.arc)), class_=kind)
    return FindingSketch(line, _around(cut.arc, _MARGIN / 2), cut.arc[0], section_terrain(cut))
