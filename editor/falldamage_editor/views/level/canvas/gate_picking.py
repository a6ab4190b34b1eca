"""Pointing at a part to make it a gate, and at its keys. What can be pointed at is shown only meanwhile."""

import numpy as np
from PySide6.QtCore import QPointF

from falldamage.levels.drawing.outlines import box_outline
from falldamage.levels.level import Floats
from falldamage_editor.state.level.placing import Placing
from falldamage_editor.state.level.surveyed import corners
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.views.level.canvas.content import Annotations, Stroke, Tag
from falldamage_editor.views.level.canvas.viewport import Viewport
from falldamage_editor.views.level.palette import shortened
from falldamage_editor.widgets.colors import colors

_BESIDE_A_DOOR, _BESIDE_A_KEY = 4, 14  # pixels
_MOST_OUTLINES, _MOST_KEYS_NAMED = 300, 100
_AROUND = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_DIRECTIONS = np.array([np.cos(_AROUND), np.sin(_AROUND)])


def add_gate_choices(drawn: Annotations, placing: Placing) -> None:
    """The doors to choose from, since most are not drawn. Then the chosen one, its keys, and the file's other keys."""
    gates, draft, accent = placing.gates, placing.draft, colors().accent
    if placing.kind is MarkerKind.GATE:
        doors = gates.doors()[:_MOST_OUTLINES]
        drawn.strokes.extend(Stroke(box_outline(box), accent, 1.5) for _, box in doors)
    if placing.kind not in (MarkerKind.KEY, MarkerKind.PLACE) or (survey := placing.open_level.survey) is None:
        return
    chosen = [survey.frame.to_metres(point) for point in draft.keys] if draft else []
    tags = [Tag(point, f"Key {nth}", accent, chosen=True) for nth, point in enumerate(chosen, 1)]
    if draft and (box := gates.box(draft.part)) is not None:
        drawn.strokes.append(Stroke(box_outline(box), accent, 2.5))
        tags.append(Tag(box.mean(axis=0), f"Gate: {shortened(draft.part)}", accent, chosen=True))
    drawn.tags[:0] = tags
    for name, point in gates.spare_keys()[:_MOST_KEYS_NAMED]:
        if not any(np.allclose(point, each) for each in chosen):
            drawn.tags.append(Tag(point, shortened(name), colors().muted))


def gate_part_at(viewport: Viewport, placing: Placing, pixel: QPointF) -> str | None:
    """The key of a part. Of several that are there, the smallest is meant: the door, and not the floor behind it."""
    match viewport.target_at(pixel, parts=False):
        case GateTarget(part):
            return part
        case MarkerTarget(MarkerKind.REGION, index):
            return placing.regions.saved[index].name
    if (content := viewport.content) is None:
        return None
    picture, gates = viewport.picture, placing.gates

    def is_hidden(box: Floats) -> bool:
        """The plan outlines a door even under the wall above it."""
        return picture.has_depth and all(picture.covers(content, viewport.camera, at) for at in _spots_on(box))

    found = [
        (part, box)
        for part, box in gates.doors()
        if content.band.low <= box[1, -1] and box[0, -1] <= content.band.high
        if _is_over(viewport, box, pixel) and not is_hidden(box)
    ]
    if seen := picture.part_at(content, pixel):
        part = content.priced.survey.level.parts[seen[0]].key
        found += [(part, box) for box in [gates.box(part)] if box is not None]
    return min(found, key=lambda each: float(np.linalg.norm(np.ptp(each[1], axis=0))))[0] if found else None


def key_at(viewport: Viewport, placing: Placing, pixel: QPointF) -> Floats | None:
    """The middle of the key that the pointer is near to, or on the name of."""
    gates, markers, target = placing.gates, placing.gates.markers(), viewport.target_at(pixel, parts=False)
    if (content := viewport.content) is None:
        return None
    points = [point for _, point in gates.spare_keys()]
    points += [point for marker, point in markers.items() if marker != placing.moving]
    points += [content.priced.survey.frame.to_metres(key) for key in (placing.draft.keys if placing.draft else ())]
    points = [point for point in points if content.band.holds(point[-1])]
    if not points:
        return None
    distance = np.nan_to_num(np.hypot(*(viewport.camera.pixels(points) - (pixel.x(), pixel.y())).T), nan=np.inf)
    if distance.min() <= _BESIDE_A_KEY:
        return points[int(distance.argmin())]
    if isinstance(target, MarkerTarget) and target != placing.moving and target in markers:
        return markers[target]
    named = (placed.tag.point for placed in viewport.arranged.tags if placed.box.contains(pixel))
    return next((point for at in named for point in points if np.array_equal(point, at)), None)


def _spots_on(box: Floats) -> Floats:
    """Its middle, and a point toward each corner."""
    middle = box.mean(axis=0)
    return np.vstack([middle, middle + 0.7 * (corners(*box) - middle)])


def _is_over(viewport: Viewport, box: Floats, pixel: QPointF) -> bool:
    """A point is within an outline if, in every direction, some corner lies at least as far out."""
    from_pointer = viewport.camera.pixels(corners(*box)) - (pixel.x(), pixel.y())
    return bool(((from_pointer @ _DIRECTIONS).max(axis=0) >= -_BESIDE_A_DOOR).all())
