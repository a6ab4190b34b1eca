"""Chooses the gates and keys that stand out, and names them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from falldamage.levels.drawing.outlines import box_outline
from falldamage.levels.level import Floats
from falldamage.levels.locks import Locks
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.shown_fall import WAY_OF_FINDING
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.targets import GateTarget, MarkerTarget, Target, WayTarget
from falldamage_editor.views.level.canvas.content import Annotations, Stroke, Tag
from falldamage_editor.views.level.canvas.gate_map import GateMap, GateOrKey, ShownGates
from falldamage_editor.views.level.palette import gate_color, shortened, way_color

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way

_MOST_NAMED, _LONGEST_NAME = 6, 32


def shown_gates(
    state: LevelState, priced: PricedLevel, finding: Finding | None, target: Target | None
) -> ShownGates | None:
    """None for a level with no gate and no place to visit."""
    listed, assessing = state.placing.gates, state.assessing
    if not (listed.by_part or listed.places):
        return None
    gate_map = priced.surveyed.cache.get("gates", state.open_level.settings, lambda: GateMap(priced.survey, listed))
    selected = target if isinstance(target, GateTarget | MarkerTarget) and target in gate_map.points else None
    chosen: list[GateOrKey] = [selected, *gate_map.joined_to([selected])] if selected else []
    name = target.name if isinstance(target, WayTarget) else WAY_OF_FINDING.get(finding.id if finding else "")
    name, on_the_way, numbers = name or "cheapest", list[GateOrKey](), dict[MarkerTarget, int]()
    if assessing.fits_survey:  # an earlier survey's gates and keys had other numbers
        if finding:
            chosen += [*gate_map.gates_at(finding.gates), *gate_map.keys_at(finding.keys)]
        way: Way | None = getattr(assessing.assessment, name, None)
        if way:
            numbers = {key: nth for nth, visit in enumerate(way.visits, 1) for key in gate_map.keys_at([visit.key])}
            on_the_way = [*gate_map.gates_at(way.gates), *numbers]
    return ShownGates(gate_map, frozenset(on_the_way), frozenset(chosen), selected, numbers, way_color(name))


def named_points(finding: Finding, locks: Locks) -> list[Floats]:
    """What a picture of a finding should hold besides its place: its gates, its keys, and the jump that skips them."""
    points = [gate.boxes.mean(axis=1) for row, gate in enumerate(locks.gates) if row in finding.gates]
    points += [key.point for row, key in enumerate(locks.keys) if row in finding.keys]
    return points if finding.line is None else [*points, finding.line]


def name_chosen_gates(drawn: Annotations, state: LevelState, target: Target | None) -> None:
    """A door that counts as open is drawn only while it is selected."""
    listed = state.placing.gates
    is_open_door = isinstance(target, GateTarget) and target.part in listed.open_doors
    if isinstance(target, GateTarget) and is_open_door and (box := listed.box(target.part)) is not None:
        drawn.strokes.append(Stroke(box_outline(box), gate_color(), 2))
        drawn.tags.insert(0, Tag(box.mean(axis=0), f"{shortened(target.part)} (open)", gate_color(), target, True))
    if shown := drawn.gates:
        chosen = [each for each in shown.gate_map.points if each in shown.chosen]
        chosen.sort(key=lambda each: each != shown.selected)
        drawn.tags[:0] = [_tag(shown, each, shown.selected in (each, None)) for each in chosen[:_MOST_NAMED]]


def name_other_gates(drawn: Annotations, state: LevelState) -> None:
    """Only where they are few. The pointer can always name them."""
    if (shown := drawn.gates) and len(shown.gate_map.points) <= _MOST_NAMED:
        others = sorted((each for each in shown.gate_map.points if each not in shown.chosen), key=shown.emphasis)
        named = {GateTarget(region.name) for region in state.placing.regions.saved}  # these have a tag already
        drawn.tags.extend(_tag(shown, each, False) for each in reversed(others) if each not in named)


def _tag(shown: ShownGates, target: GateOrKey, is_filled: bool) -> Tag:
    return Tag(
        shown.gate_map.points[target], shown.gate_map.title(target, _LONGEST_NAME), gate_color(), target, is_filled
    )
