"""Springs and regions, as things to draw."""

import numpy as np

from falldamage.levels.drawing.outlines import box_outline, throw_arrow
from falldamage.levels.graph import NodeKind
from falldamage.levels.level import REGION
from falldamage.levels.results import Survey
from falldamage.model.levels import Role
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.regions import Regions
from falldamage_editor.state.level.targets import MarkerKind, MarkerTarget, PartTarget, Target
from falldamage_editor.views.level.canvas.content import Annotations, Flag, FloorTint, Stroke, Tag
from falldamage_editor.views.level.palette import region_color, shortened, spring_color, surface_color

_MOST_ARROWS, _MOST_HEIGHTS = 100, 4
_OVERHANG = 100  # metres beyond the level, to which an endless region is drawn


def add_springs(drawn: Annotations, priced: PricedLevel) -> None:
    """Each has an arrow to the top of its throw. The first of each part also says how high that is."""
    survey, color, named = priced.survey, spring_color(), set[int]()
    axes = slice(None) if survey.level.is_3d else slice(None, None, 2)
    if survey.springs and survey.level.is_3d:  # the plan draws only what is stood on or sunk in
        drawn.tints.append(FloorTint(np.array([each.box for each in survey.springs]), color))
    for spring in survey.springs[:_MOST_ARROWS]:
        part, tip = survey.level.parts[spring.part], spring.box.mean(axis=0)[axes]
        if survey.level.is_3d and part.kind != REGION:
            drawn.strokes.append(Stroke(box_outline(spring.box), color, 1.2))
        if spring.height:
            drawn.strokes.append(Stroke(arrow := throw_arrow(spring)[:, axes], color, 2))
            tip = arrow[-1]
        if spring.part not in named and len(named) < _MOST_HEIGHTS:
            named.add(spring.part)
            text = f"Bounce {priced.units.length(spring.height)}" if spring.height else "Gives moves back"
            target = None if part.kind == REGION else PartTarget(part.key, tuple(spring.box.mean(0)[axes].tolist()))
            drawn.tags.append(Tag(tip, text + " (guess)" * spring.is_guessed, color, target))


def add_regions(drawn: Annotations, regions: Regions, survey: Survey, selected: Target | None) -> None:
    colors = region_colors(survey)
    for index, region in enumerate(regions.saved):
        target, handle = MarkerTarget(MarkerKind.REGION, index), regions.handle(index)
        color, chosen, top = colors.get(region.name, region_color(Role.IGNORE)), target == selected, handle
        if (box := regions.box(index)) is not None:
            box = np.clip(box, survey.bounds[0] - _OVERHANG, survey.bounds[1] + _OVERHANG)
            drawn.regions.append((target, box))
            drawn.strokes.append(Stroke(box_outline(box), color, 2.5 if chosen else 1.2))
            top = np.append(box.mean(axis=0)[:-1], box[1, -1])
        if chosen:
            drawn.flags.append(Flag(handle, color, target, chosen))
        drawn.tags.insert(0 if chosen else len(drawn.tags), Tag(top, shortened(region.name), color, target, chosen))
    for _, (low, high) in survey.level.coverings:
        boxes = survey.graph.nodes.box
        is_in = ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1) & (survey.graph.nodes.kind == NodeKind.FLOOR)
        drawn.tints.append(FloorTint(np.clip(boxes[is_in], low, high), surface_color()))


def region_colors(survey: Survey) -> dict[str, str]:
    """By name. One that has only just been drawn or renamed is not in the survey yet."""
    parts = zip(survey.level.parts, survey.roles, survey.modifiers, strict=True) if survey.level.as_read else ()
    return {part.key: region_color(role, bool(modifier)) for part, role, modifier in parts if part.kind == REGION}
