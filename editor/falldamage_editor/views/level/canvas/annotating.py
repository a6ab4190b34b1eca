"""Turns the ways, the findings, the markers and the selection into things to draw."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.move_wording import feats_of
from falldamage.levels.ways.showing import shown_ways
from falldamage.levels.ways.shown_fall import ShownFall
from falldamage.model.units import points
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.targets import (
    FallTarget,
    FindingTarget,
    LedgeTarget,
    MarkerKind,
    MarkerTarget,
    PlayedPlaceTarget,
    Target,
    WayTarget,
)
from falldamage_editor.views.level.canvas.content import Annotations, Flag, FloorTint, Stroke, Tag
from falldamage_editor.views.level.canvas.fixtures import add_regions, add_springs
from falldamage_editor.views.level.canvas.gates.notes import name_chosen_gates, name_other_gates, shown_gates
from falldamage_editor.views.level.canvas.lanes import LANE_PIXELS
from falldamage_editor.views.level.palette import finding_color, link_color, outcome_color, shortened, way_color
from falldamage_editor.widgets.colors import colors

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way

_MOST_FINDING_TAGS = 12
_FEW_FEATS, _MOST_FEATS = 8, 100
_INSTANT_MOVES = ("teleport", "link")
_FINDINGS_WITH_A_PLACE = ("point-lost", "bad-spawn", "trap", "goal-unreached", "skipped", "deadly", "bottomless")


def annotations_key(state: LevelState, priced: PricedLevel) -> tuple[object, ...]:
    """What `annotate` depends on."""
    selection, placing = state.selection, state.placing
    fall, demanded = selection.ledge_fall, selection.demanded_fall
    return (
        (priced.survey, priced.units, state.open_level.settings, state.workspace.preset.drops, colors()),
        (state.assessing.answered, state.changes.changes, state.kind_filter, placing.first is None),
        (selection.target, fall and (fall.move, fall.row, fall.outcome), demanded and demanded.outcome),
        (state.play.surprises, state.play.newest, state.play.shows_places),
        (selection.played_fall is not None and state.play.shapes, selection.played_fall, selection.played_outcome),
    )


def annotate(
    state: LevelState,
    priced: PricedLevel,
    finding: Finding | None = None,
    fall: ShownFall | None = None,
    target: Target | None = None,
    with_play: bool = False,
) -> Annotations:
    """`finding`, `fall` and `target` are what stands out: the selection, or the subject of a picture in a report."""
    drawn = Annotations(fall=fall, gates=shown_gates(state, priced, finding, target))
    _add_markers(drawn, state, target)
    name_chosen_gates(drawn, state, target)
    if finding:
        _add_finding(drawn, state, finding, chosen=True)
    if with_play:
        from falldamage_editor.views.level.canvas.play_notes import add_play_notes  # loaded only with a recording

        add_play_notes(drawn, state, priced)
    chosen_way = target.name if isinstance(target, WayTarget) else None
    ways = shown_ways(state.assessing.assessment)
    for name, way in ways.items():
        _add_way(drawn, name, way, name == chosen_way)
        if chosen_way in (None, name):
            _add_fall_tags(drawn, priced, name, way, name == chosen_way)
    others = [each for each in state.findings if each is not finding and not each.accepted and not chosen_way]
    for other in [each for each in others if each.id in _FINDINGS_WITH_A_PLACE][:_MOST_FINDING_TAGS]:
        _add_finding(drawn, state, other, chosen=False)
    name_other_gates(drawn, state)
    if way_to_tag := ways.get(chosen_way or "cheapest"):
        _add_feat_tags(drawn, chosen_way or "cheapest", way_to_tag, chosen_way is not None)
    _add_pins(drawn, state, priced)
    add_regions(drawn, state.placing.regions, priced.survey, target)
    add_springs(drawn, priced)
    if fall and fall.outcome is not None:  # a way shows its own falls
        drawn.strokes.append(
            Stroke(
                fall.arc, outcome_color(fall.outcome), 4 if isinstance(target, FallTarget | PlayedPlaceTarget) else 2.5
            )
        )
        if isinstance(target, FallTarget):
            text = f"{priced.units.length(target.fall.height)} · {fall.outcome.label}"
            drawn.tags.insert(0, Tag(_half_way_down(fall.arc), text, outcome_color(fall.outcome), target, chosen=True))
    return drawn


def _add_markers(drawn: Annotations, state: LevelState, target: Target | None) -> None:
    shades = {MarkerKind.START: colors().accent, MarkerKind.GOAL: colors().text, MarkerKind.LINK: link_color()}
    markers = {each: point for each, point in state.placing.markers().items() if each.kind in shades}
    for marker, point in markers.items():
        drawn.flags.append(Flag(point, shades[marker.kind], marker, marker == target))
        if marker.end:
            leaves = markers[MarkerTarget(MarkerKind.LINK, marker.index)]
            drawn.strokes.append(Stroke(np.array([leaves, point]), link_color(), 1.5, dashed=True))
        elif marker.index < 3 or marker == target:
            drawn.tags.append(Tag(point, marker.kind.title(), shades[marker.kind], marker, marker == target))
    if state.placing.first is not None and state.placing.kind is MarkerKind.LINK:
        drawn.tags.insert(0, Tag(state.placing.first, "From here", link_color(), chosen=True))


def _add_way(drawn: Annotations, name: str, way: Way, chosen: bool) -> None:
    color, width, run = way_color(name), 3.5 if chosen else 2.5, []
    for move in way.moves:
        if move.kind in _INSTANT_MOVES:
            drawn.strokes.append(Stroke(move.points, color, 1.2, dashed=True))
        else:
            run.append(move.points)
        if run and (move.kind in _INSTANT_MOVES or move is way.moves[-1]):
            drawn.strokes.insert(
                0, Stroke(np.vstack(run), color, width, name == "shortest", LANE_PIXELS * bool(way.visits))
            )
            run = []


def _add_fall_tags(drawn: Annotations, priced: PricedLevel, name: str, way: Way, chosen: bool) -> None:
    """A free fall is named if it is the landing that makes it free, or if the way is selected."""
    color = way_color(name)
    long_falls = [move for move in way.moves if move.fall_height > 1.5 * priced.body_height and not move.damage]
    falls = way.hurting + [move for move in long_falls if chosen or move.modifiers or move.surface != "ground"]
    for move in sorted(falls, key=lambda move: -move.damage):
        cost = f"{points(move.damage, priced.full_health)} damage" if move.damage else "free"
        drawn.tags.append(Tag(_half_way_down(move.points), f"{priced.way_fall(move)} · {cost}", color, WayTarget(name)))


def _add_feat_tags(drawn: Annotations, name: str, way: Way, chosen: bool) -> None:
    """Until a way with many is selected, only the first of each kind is named."""
    feats = feats_of(way)
    if len(feats) > _FEW_FEATS and not chosen:
        feats = list({feat.use: feat for feat in reversed(feats)}.values())
    for feat in sorted(feats, key=lambda feat: not feat.is_tight)[:_MOST_FEATS]:
        color = colors().hurt if feat.is_tight else way_color(name)
        drawn.tags.append(Tag(feat.points, feat.text, color, WayTarget(name), dotted=True))


def _half_way_down(arc: Floats) -> Floats:
    descent = arc[arc[:, -1].argmax() :][::-1]
    return np.array([np.interp(descent[[0, -1], -1].mean(), descent[:, -1], axis) for axis in descent.T])


def _add_finding(drawn: Annotations, state: LevelState, finding: Finding, chosen: bool) -> None:
    if finding.about:  # it has no place of its own
        return
    color, survey, point = finding_color(finding.id), state.open_level.survey, np.asarray(finding.at)
    if finding.floor is not None:
        drawn.tints.append(FloorTint(finding.floor, color))
    if finding.line is not None:
        drawn.strokes.append(Stroke(finding.line, color, 4 if chosen else 2))
    has_rim = finding.id in _FINDINGS_WITH_A_PLACE and len(finding.ledges) and state.assessing.fits_survey
    if survey and survey.level.is_3d and has_rim:
        rim = np.stack([survey.ledges.start[finding.ledges], survey.ledges.end[finding.ledges]], axis=1)
        point = rim.mean(axis=1)
        if chosen or finding.id == "trap":
            drawn.strokes.extend(Stroke(ends, color, 5 if chosen else 4) for ends in rim)
    drawn.tags.insert(
        0 if chosen else len(drawn.tags), Tag(point, finding.title, color, FindingTarget.of(finding), chosen)
    )


def _add_pins(drawn: Annotations, state: LevelState, priced: PricedLevel) -> None:
    for row, ledge in state.pins.ledges().items():
        text = f"Pin: {shortened(state.workspace.preset.drops[row].name)}"
        drawn.tags.append(Tag(priced.ledges.middle(ledge), text, colors().muted, LedgeTarget(ledge)))
