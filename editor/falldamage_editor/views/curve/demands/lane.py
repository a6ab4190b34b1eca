"""The lane under the curve: forced falls above a rail, skips below it, and on the rail the room between them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from falldamage.analysis.whole_game.mark_wording import mark_labels, room_labels
from falldamage.analysis.whole_game.marks import JudgedMarks
from falldamage.model.units import METRES, Units
from falldamage_editor.state.cache import Cache
from falldamage_editor.views.curve.items import PixelLayer, ToPixels
from falldamage_editor.views.curve.labels import label_font
from falldamage_editor.widgets.colors import colors, mixed

# All in pixels.
_UNDER_HANDLES = 9
"""A handle on the line of no damage reaches this far down."""
_APART = 18
"""Marks that are closer gather."""
_HALF_MARK = 7
_EDGE = 32
"""What a count of the marks beyond an edge takes."""

Gap = tuple[float, float]


class Gathering(NamedTuple):
    """Marks of one kind that are drawn as one, at the place of the one that is nearest to the room."""

    x: float
    is_skip: bool
    rows: list[int]
    beyond: int = 0
    """-1 or 1 for those that lie beyond the left or the right edge."""

    @property
    def reach(self) -> float:
        return _EDGE / 2 if self.beyond else _HALF_MARK


def gathered(xs: Sequence[float], is_skip: Sequence[bool], left: float, right: float) -> list[Gathering]:
    """`xs` has each mark's place in pixels."""
    found = []
    for kind in (False, True):
        rows = sorted((row for row, each in enumerate(is_skip) if each == kind), key=xs.__getitem__, reverse=not kind)
        low = left + _EDGE + _APART / 2 if any(xs[row] < left for row in rows) else left
        high = right - _EDGE - _APART / 2 if any(xs[row] > right for row in rows) else right
        groups: list[Gathering] = []
        for row in rows:
            beyond = (xs[row] > high) - (xs[row] < low)
            x = (xs[row], right - _EDGE / 2, left + _EDGE / 2)[beyond]
            if groups and groups[-1].beyond == beyond and abs(groups[-1].x - x) < _APART:
                groups[-1].rows.append(row)
            else:
                groups.append(Gathering(x, kind, [row], beyond))
        found += groups
    return found


class MarkLane(PixelLayer):
    """It changes only when a handle passes a mark, so Qt keeps it as a picture. It takes clicks, but never a drag."""

    pointed = Signal()
    """The pointer is on another mark, or on none."""
    picked = Signal(list, QPoint)
    """The rows that were clicked, and where on the screen."""

    def __init__(self, font: QFont) -> None:
        super().__init__(19)  # above the curve's points, which take every click, and below the handles
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self._font, self._cache = label_font(font), Cache()
        self._metrics = QFontMetrics(self._font)
        self._row = max(self._metrics.height() + 2, 17)
        self.pixels = _UNDER_HANDLES + 3 * self._row + 1
        """How tall it is."""
        self.judged: JudgedMarks | None = None
        self.gatherings: list[Gathering] = []
        self.hovered: Gathering | None = None
        self.labels: list[tuple[QRectF, str, str]] = []
        """Each one's box, text and colour."""
        self._units, self._area = METRES, QRectF()
        self._xs: list[float] = []
        self._broken: list[bool] = []
        """For each gathering, whether any of its marks is."""

    def boundingRect(self) -> QRectF:
        below_curve: QRectF = super().boundingRect()
        below_curve.setBottom(0)  # the plot's y runs upwards
        return below_curve

    def show_marks(self, judged: JudgedMarks, units: Units) -> None:
        self.judged, self._units, box = judged, units, self.getViewBox()
        self._area, (low, high) = box.sceneBoundingRect(), box.viewRange()[0]
        self._area.setTop(box.mapViewToScene(QPointF()).y() + _UNDER_HANDLES)
        layout = (judged.marks, judged.places.tobytes(), units, self._area, low, high)
        if self._cache.is_new("layout", layout):
            shares = (judged.places * units.per_metre - low) / (high - low)
            self._xs = (self._area.left() + shares * self._area.width()).tolist()
            self.gatherings = gathered(self._xs, judged.is_skip.tolist(), self._area.left(), self._area.right())
            self._point_at(None)
        bounds = (judged.tallest_forced, judged.lowest_skip)
        broken = set(judged.broken)
        self._broken = [not broken.isdisjoint(each.rows) for each in self.gatherings]
        if self._cache.is_new("look", (layout, self._broken, bounds, broken.intersection(bounds), colors())):
            self.labels = [label for row in bounds if row is not None and (label := self._mark_label(judged, row))]
            self.labels += filter(None, [self._room_label(judged)])
            self.update()

    def centre_of(self, gathering: Gathering) -> QPointF:
        return QPointF(gathering.x, self._middle(2 if gathering.is_skip else 0))

    def _middle(self, line: int) -> float:
        return round(self._area.top()) + line * self._row + self._row // 2

    def _room(self, judged: JudgedMarks) -> Gap:
        """From the tallest forced fall to the lowest skip, within the edges. With no room, it runs backwards."""
        left, right = self._area.left(), self._area.right()
        start = left if judged.tallest_forced is None else self._xs[judged.tallest_forced]
        end = right if judged.lowest_skip is None else self._xs[judged.lowest_skip]
        return min(max(start, left), right), min(max(end, left), right)

    def _mark_label(self, judged: JudgedMarks, row: int) -> tuple[QRectF, str, str] | None:
        """Beside its mark, on the side of the room if it fits there. No other mark is covered."""
        mark, shades = judged.marks[row], colors()
        line = sorted((each for each in self.gatherings if each.is_skip == mark.is_skip), key=lambda each: each.x)
        own = next(index for index, each in enumerate(line) if row in each.rows)
        starts = [self._area.left(), *(each.x + each.reach + 3 for each in line)]
        ends = [*(each.x - each.reach - 3 for each in line), self._area.right()]
        gaps = list(zip(starts, ends, strict=True))
        sides = [gaps[own], gaps[own + 1]] if mark.is_skip else [gaps[own + 1], gaps[own]]
        texts = mark_labels(mark, self._units)
        # Further off, it must give its height to be matched with its mark.
        further = sorted(gaps, key=lambda gap: min(abs(end - line[own].x) for end in gap))
        choices = [(text, gap) for gap in sides for text in texts[:-1]]
        choices += [(text, gap) for gap in further for text in texts[:-1]] + [(texts[-1], gap) for gap in sides]
        color = shades.hurt if judged.shortfall[row] else shades.muted
        return self._first_that_fits(choices, line[own].x, 2 if mark.is_skip else 0, color)

    def _room_label(self, judged: JudgedMarks) -> tuple[QRectF, str, str] | None:
        """Inside the room, or else beside it."""
        (start, end), shades = sorted(self._room(judged)), colors()
        texts, outside = (
            room_labels(judged, self._units),
            [(end + 4, self._area.right()), (self._area.left(), start - 4)],
        )
        inside = (start + 3, end - 3)
        choices = [(text, gap) for text in texts for gap in (inside, *outside)]
        if judged.has_room:  # the labels above and below give its ends, so a short name inside is enough
            choices = [(text, inside) for text in texts] + choices
        return self._first_that_fits(choices, (start + end) / 2, 1, shades.accent if judged.has_room else shades.dead)

    def _first_that_fits(
        self, choices: Sequence[tuple[str, Gap]], near: float, line: int, color: str
    ) -> tuple[QRectF, str, str] | None:
        widths = {text: self._metrics.horizontalAdvance(text) + 6 for text in {text for text, _ in choices}}
        for text, (start, end) in choices:
            if (width := widths[text]) <= end - start:
                left = round(min(max(near - width / 2, start), end - width))
                return QRectF(left, self._middle(line) - self._row // 2, width, self._row), text, color
        return None

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        if not self.judged:
            return
        painter.setFont(self._font)
        self._draw_rail(painter, self.judged, max(pixel(0, 0).x(), self._area.left()))
        for box, text, color in self.labels:
            painter.setPen(QColor(color))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for gathering, broken in zip(self.gatherings, self._broken, strict=True):
            self._draw_gathering(painter, self.judged, gathering, broken)

    def _draw_rail(self, painter: QPainter, judged: JudgedMarks, origin: float) -> None:
        """Green as far as falls should be free, and red from where they should kill."""
        shades, middle, (start, end) = colors(), self._middle(1), self._room(judged)
        low, high = sorted((max(start, origin), end))
        for left, right, color in ((origin, low, shades.safe), (high, self._area.right(), shades.dead)):
            painter.fillRect(QRectF(left, middle - 1, right - left, 2), mixed(shades.canvas, color, 0.6))
        color, top = shades.accent if judged.has_room else shades.dead, middle - self._row // 2
        room = QRectF(round(low), top, round(high) - round(low), self._row)
        painter.fillRect(room, mixed(shades.canvas, color, 0.16))
        for box, _, _ in self.labels:
            if box.top() == top and not room.contains(box):
                painter.fillRect(box, QColor(shades.canvas))
        for row in (judged.tallest_forced, judged.lowest_skip):
            if row is not None:
                painter.fillRect(QRectF(round(self._xs[row]) - 1, top, 2, self._row), QColor(color))

    def _draw_gathering(self, painter: QPainter, judged: JudgedMarks, gathering: Gathering, broken: bool) -> None:
        """One that is met is a small arrowhead, and one that is broken a warning sign. Accepted ones are hollow."""
        shades, at, count = colors(), self.centre_of(gathering), len(gathering.rows)
        is_accepted = all(judged.marks[row].fall.is_accepted for row in gathering.rows)
        color = shades.faint if is_accepted else shades.dead if gathering.is_skip else shades.safe
        box = QRectF(at.x() - gathering.reach, at.y() - _HALF_MARK, 2 * gathering.reach, 2 * _HALF_MARK)
        painter.setPen(Qt.PenStyle.NoPen)
        if broken or gathering is self.hovered:
            painter.setPen(QPen(QColor(shades.text), 1) if gathering is self.hovered else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shades.hurt if broken else shades.raised))
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), _HALF_MARK, _HALF_MARK)
        if broken or gathering.beyond:
            font = QFont(self._font)
            font.setBold(True)
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(QColor(shades.canvas if broken else color))
            text = ("!", f"{count} ›", f"‹ {count}")[gathering.beyond]
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
            return
        painter.setPen(QPen(QColor(color), 1) if is_accepted else Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush if is_accepted else QColor(color))
        to_rail = -1 if gathering.is_skip else 1
        painter.drawPolygon([at + QPointF(x, y * to_rail) for x, y in ((0, 6), (-4.5, -1), (4.5, -1))])
        if count > 1:
            painter.fillRect(QRectF(at.x() - 4.5, at.y() - 4 * to_rail - 1, 9, 2), QColor(color))

    def _gathering_at(self, position: QPointF) -> Gathering | None:
        for gathering in self.gatherings:
            away = position - self.centre_of(gathering)
            if abs(away.x()) <= gathering.reach + 1 and abs(away.y()) <= self._row / 2:
                return gathering
        return None

    def _point_at(self, gathering: Gathering | None) -> None:
        if gathering is not self.hovered:
            self.hovered = gathering
            if gathering:
                self.setCursor(Qt.CursorShape.PointingHandCursor)
            else:
                self.unsetCursor()
            self.update()
            self.pointed.emit()

    def hoverEvent(self, event: Any) -> None:
        gathering = None if event.isExit() else self._gathering_at(event.scenePos())
        self._point_at(gathering if gathering and event.acceptClicks(Qt.MouseButton.LeftButton) else None)

    def mouseClickEvent(self, event: Any) -> None:
        if event.scenePos().y() < self._area.top():  # a point of the curve may reach this far down
            return
        event.accept()  # or a double-click here would add a point to the curve
        if (gathering := self._gathering_at(event.scenePos())) and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(gathering.rows, event.screenPos().toPoint())
