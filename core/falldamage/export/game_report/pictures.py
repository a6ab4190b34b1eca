"""Sketches as pictures. A level's terrain is in the page once, and every picture of it refers to that."""

from typing import NamedTuple, Self

import numpy as np

from falldamage.export.game_report.gate_sketch import KeyMark
from falldamage.export.game_report.sketches import FindingSketch, LevelSketch
from falldamage.export.markup import Markup, element
from falldamage.levels.level import Floats
from falldamage.model.units import Units, round_step

_OVERVIEW_WIDTH, _OVERVIEW_HEIGHTS = 960, (170, 540)
_CLOSE_UP = (300, 200)
_MOST_PIXELS_A_METRE = 16
_PADDING = 16  # pixels, for the marks at a picture's rim
_BADGE = 10  # its radius
_MOST_FLAGS = 20
_DOT_RADII = (4, 11)


class NumberedPlace(NamedTuple):
    number: int
    kind: str
    """The finding's id."""
    at: Floats


class PlayDot(NamedTuple):
    kind: str
    at: Floats
    share: float
    """Of the falls at the busiest place."""


class _Lens(NamedTuple):
    """From metres with y up to a picture's pixels."""

    size: tuple[float, float]
    middle: Floats
    scale: float

    @classmethod
    def on(cls, box: Floats, size: tuple[float, float]) -> Self:
        fitting = np.min(np.subtract(size, 2 * _PADDING) / np.maximum(box[1] - box[0], 1e-6))
        return cls(size, box.mean(axis=0), min(float(fitting), _MOST_PIXELS_A_METRE))

    @classmethod
    def on_whole(cls, box: Floats) -> Self:
        width, height = box[1] - box[0]
        scale = min((_OVERVIEW_WIDTH - 2 * _PADDING) / width, _MOST_PIXELS_A_METRE)
        return cls.on(box, (_OVERVIEW_WIDTH, round(np.clip(height * scale + 2 * _PADDING, *_OVERVIEW_HEIGHTS))))

    def pixel(self, point: Floats) -> tuple[float, float]:
        x, y = (point[:2] - self.middle) * (self.scale, -self.scale) + np.divide(self.size, 2)
        return float(x), float(y)

    def shows(self, point: Floats) -> bool:
        return all(0 <= each <= most for each, most in zip(self.pixel(point), self.size, strict=True))

    def world(self, *shapes: Markup) -> Markup:
        x, y = self.pixel(np.zeros(2))
        return element("g", *shapes, transform=f"matrix({self.scale:.8g} 0 0 {-self.scale:.8g} {x:.1f} {y:.1f})")


class LevelPictures:
    """The pictures of one level. Put `definitions` in the page after the last of them is made."""

    def __init__(self, anchor: str, units: Units) -> None:
        self._anchor, self._units = anchor, units
        self._ids: dict[Markup, str] = {}
        self._terrains: dict[object, Markup] = {}

    def definitions(self) -> Markup:
        shared = (element("g", shapes, id=name) for shapes, name in self._ids.items())
        return element("svg", element("defs", *shared), class_="definitions", aria_hidden="true")

    def overview(self, sketch: LevelSketch, places: list[NumberedPlace], description: str) -> Markup:
        lens = _Lens.on_whole(sketch.box)
        world = lens.world(self._terrain(sketch), sketch.gates, self._use(sketch.shapes))
        marks = (*_keys(lens, sketch.keys), *_flags(lens, sketch), *_badges(lens, sketch, places))
        return self._picture(lens, description, world, *marks)

    def of_play(
        self, sketch: LevelSketch, trails: Markup, dots: list[PlayDot], places: list[NumberedPlace], description: str
    ) -> Markup:
        """It has neither ledges nor ways, whose colours would be taken for those of the play."""
        lens, circles = _Lens.on_whole(sketch.box), []
        for dot in dots:
            (x, y), radius = lens.pixel(dot.at), np.interp(np.sqrt(dot.share), (0, 1), _DOT_RADII)
            circles.append(element("circle", cx=x, cy=y, r=float(radius), class_=dot.kind))
        world = lens.world(self._terrain(sketch), trails)
        return self._picture(lens, description, world, *circles, *_flags(lens, sketch), *_badges(lens, sketch, places))

    def close_up(self, sketch: LevelSketch, finding: FindingSketch, kind: str, description: str) -> Markup:
        lens = _Lens.on(finding.box, _CLOSE_UP)
        x, y = lens.pixel(finding.at)
        ring = element("circle", cx=x, cy=y, r=6, class_=f"ring {kind}")
        if finding.cut is None:
            world = lens.world(self._terrain(sketch), finding.shapes)
            return self._picture(lens, description, world, ring, *_keys(lens, finding.keys), *_flags(lens, sketch))
        caption = element("text", "From the side", x=_CLOSE_UP[0] - 8, y=_CLOSE_UP[1] - 9, class_="end")
        return self._picture(lens, description, lens.world(finding.cut, finding.shapes), ring, caption)

    def _terrain(self, sketch: LevelSketch) -> Markup:
        """Classes of other sizes have plans that hardly differ, so one serves all who have the same stretch of it."""
        return self._use(self._terrains.setdefault(tuple((sketch.box / 8).round().flat), sketch.terrain))

    def _use(self, shapes: Markup) -> Markup:
        return element("use", href="#" + self._ids.setdefault(shapes, f"{self._anchor}-{len(self._ids)}"))

    def _picture(self, lens: _Lens, description: str, *content: Markup) -> Markup:
        width, height = lens.size
        step = round_step(30 / lens.scale * self._units.per_metre) / self._units.per_metre
        ruler = element("path", d=f"M9 {height - 16}v5h{step * lens.scale:.1f}v-5", class_="ruler")
        label = element("text", self._units.length(step), x=14 + step * lens.scale, y=height - 9)
        attributes = {"viewBox": f"0 0 {width} {height}", "role": "img", "aria_label": description}
        return element("svg", *content, ruler, label, class_="picture", **attributes)


def _flags(lens: _Lens, sketch: LevelSketch) -> list[Markup]:
    """Only the first start and the first goal are named, since the rest look the same."""
    flags = []
    for name, points in (("Start", sketch.starts), ("Goal", sketch.goals)):
        for nth, point in enumerate(filter(lens.shows, points[:_MOST_FLAGS])):
            x, y = lens.pixel(point)
            flags.append(element("path", d=f"M{x:.1f} {y:.1f}v-17l11 4.5-11 4.5", class_=f"flag {name.lower()}"))
            if not nth:
                side, across = ("end", -5) if x > lens.size[0] - 60 else ("", 14)
                flags.append(element("text", name, x=x + across, y=max(y - 9, 12), class_=f"strong {side}"))
    return flags


def _keys(lens: _Lens, keys: tuple[KeyMark, ...]) -> list[Markup]:
    """They are diamonds, so that a visit's number is not taken for a finding's."""
    marks, numbered = [], list[complex]()
    for key in (each for each in keys if lens.shows(each.at)):
        (x, y), size = lens.pixel(key.at), _BADGE + 1 if key.number else _BADGE // 2 + 1
        if key.number:  # a plan has one place for buttons that are above each other, so these stand in a row
            while any(abs(complex(x, y) - other) < 1.5 * size for other in numbered):
                x += size / 2
            numbered.append(complex(x, y))
        diamond = element("path", d=f"M{x:.1f} {y - size:.1f}l{size} {size}-{size} {size}-{size}-{size}Z")
        number = element("text", str(key.number), x=x, y=y + 4) if key.number else ""
        marks.append(element("g", diamond, number, class_=f"badge {'opener' if key.opens_a_gate else 'skipped'}"))
    return marks


def _badges(lens: _Lens, sketch: LevelSketch, places: list[NumberedPlace]) -> list[Markup]:
    """Each stands beside its place, on the nearest spot that no flag, visit or other badge covers."""
    flags = (complex(*lens.pixel(point)) for point in (*sketch.starts[:1], *sketch.goals[:1]))
    badges, taken = [], [flag + complex(across, -12) for flag in flags for across in (5, 22, 39)]  # with their names
    taken += [complex(*lens.pixel(key.at)) for key in sketch.keys if key.number]
    for place in places:
        at = complex(*lens.pixel(place.at))
        turns = (-1 - 1j, 1 - 1j, -1j, -1, 1, -1 + 1j, 1 + 1j, 1j)
        spots = [at + turn / abs(turn) * _BADGE * far for far in (2.2, 4.4, 6.6) for turn in turns]
        inside = [
            spot
            for spot in spots
            if _BADGE < spot.real < lens.size[0] - _BADGE and _BADGE < spot.imag < lens.size[1] - _BADGE
        ]
        if (
            spot := next((each for each in inside if all(abs(each - other) > 2.1 * _BADGE for other in taken)), None)
        ) is None:
            continue
        taken.append(spot)
        badges.append(
            element(
                "g",
                element("path", d=f"M{at.real:.1f} {at.imag:.1f} {spot.real:.1f} {spot.imag:.1f}"),
                element("circle", cx=spot.real, cy=spot.imag, r=_BADGE),
                element("text", str(place.number), x=spot.real, y=spot.imag + 4),
                class_=f"badge {place.kind}",
            )
        )
    return badges
