"""The scale, the up axis, steep faces and start points of a level."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QScrollArea

from falldamage.model.fields import FieldSpec, Quantity, spec_of
from falldamage.model.levels import LevelSettings, Up
from falldamage_editor.bindings import Binding
from falldamage_editor.level.session import Session
from falldamage_editor.widgets.basics import STRETCH, boxed, button, column, label, row
from falldamage_editor.widgets.form import Form


class LevelBinding(Binding):
    """A setting of whichever level is shown. A drag is applied when it ends, since each value costs a survey."""

    def __init__(self, session: Session, name: str, guess: Callable[[], Any] = lambda: None) -> None:
        self._dragged: list[Any] = []
        self.session = session
        spec = spec_of(LevelSettings, name)

        def read() -> Any:
            value = self._dragged[0] if self._dragged else getattr(session.settings, name, None)
            return guess() if value is None else value

        super().__init__(spec, read, lambda value: session.edit(f"Change {spec.label}", **{name: value}))

    def preview(self, value: Any) -> None:
        self._dragged = [value]
        self.session.changed.emit()

    def commit(self) -> None:
        if self._dragged:
            self.set(self._dragged.pop())

    def cancel(self) -> None:
        self._dragged = []
        self.session.changed.emit()


class _TilesTall(Binding):
    """The scale, put the way that a tile artist thinks of it."""

    def __init__(self, scale: LevelBinding) -> None:
        help = "How tall the character is, in tiles. This sets the scale: a corridor must be at least as high."
        self._scale = scale
        super().__init__(
            FieldSpec("Character in Tiles", help, None, Quantity.PLAIN, 0.01, 1000, "Guess"),
            lambda: round((scale.get() or 1) / self._per_tile(), 3),
            lambda tiles: scale.set(tiles and self._as_scale(tiles)),
        )

    def _per_tile(self) -> float:
        session = self._scale.session
        return ((session.level and session.level.tile_size) or 1) / session.workspace.preset.character_motor.height

    def _as_scale(self, tiles: float) -> float:
        return min(max(float(f"{tiles * self._per_tile():.7g}"), self._scale.spec.low), self._scale.spec.high)

    def preview(self, value: Any) -> None:
        self._scale.preview(self._as_scale(value))

    def commit(self) -> None:
        self._scale.commit()

    def cancel(self) -> None:
        self._scale.cancel()


class Setup(QScrollArea):
    def __init__(self, session: Session, place_start: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Level setup")
        self.session = session
        scale = LevelBinding(session, "units_per_metre", lambda: session.level and session.level.units_per_metre)
        self.form = Form()
        self.form.add("scale", scale)
        self.form.add("tiles", _TilesTall(scale))
        up = LevelBinding(session, "up", lambda: session.level and session.level.up)
        self.form.add("up", up, [(Up.Y, "Y is up"), (Up.Z, "Z is up")])
        self.form.add("steep", LevelBinding(session, "steep_lands"))
        self.form.setMaximumWidth(320)
        self._starts = label(tone="muted")
        self._add = button("Add Start", place_start, help="Then click where play begins. Shift+click does the same.")
        self._reset = button("Reset", lambda: session.edit("Reset Start Points", starts=()), help="Use the file's own.")
        self._reset.setAccessibleName("Reset start points")
        self._notes = label(tone="muted", wrap=True)
        starts = row(self._add, self._reset, self._starts, STRETCH)
        self.setWidget(boxed(column(self.form, starts, self._notes, STRETCH, margins=(12, 8, 12, 4))))
        self._shown: object = None

    def refresh(self) -> None:
        level, survey, settings = self.session.level, self.session.survey, self.session.settings
        if level is None or settings is None:
            return
        self.form.refresh(self.session.workspace.preset.units)
        if self._shown == (now := (level, survey, settings)):
            return
        self._shown = now
        self.form.rows["scale"].label.setText("Units in a Metre" if level.is_3d else "Pixels in a Metre")
        self.form.rows["tiles"].set_visible(not level.is_3d)
        self.form.rows["up"].set_visible(level.is_3d)
        count = len(level.start_points(settings))
        whose = "set here" if settings.starts else "from the file"
        counted = f"{count} start point{'s' * (count > 1)}, {whose}"
        self._starts.setText(counted if count else "No start point, so nothing is dimmed")
        self._add.setEnabled(survey is not None)
        self._reset.setEnabled(bool(settings.starts))
        self._notes.setText("\n".join(self.session.notes))
