"""Bindings to the settings of the open level."""

from collections.abc import Callable, Mapping
from typing import Any

from falldamage.editing.level_sharing import SharingScope
from falldamage.model.fields import FieldSpec, spec_of
from falldamage.model.levels import LevelSettings
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.level.level_state import LevelState

_OF_THE_FILE = ("units_per_metre", "up")
"""The rooms of one file cannot well differ in these."""


class OnRelease(Binding):
    """A drag is applied when it ends, since each value costs a survey."""

    def __init__(
        self, state: LevelState, spec: FieldSpec, read: Callable[[], Any], write: Callable[[Any], None]
    ) -> None:
        self._dragged: list[Any] = []
        self._redraw, self._workspace = state.changed.emit, state.workspace
        super().__init__(spec, lambda: self._dragged[0] if self._dragged else read(), write)

    def other_units(self) -> Mapping[str, float]:
        return self._workspace.level_units(self.spec.quantity)

    def preview(self, value: Any) -> None:
        self._dragged = [value]
        self._redraw()

    def commit(self) -> None:
        if self._dragged:
            self.set(self._dragged.pop())

    def cancel(self) -> None:
        self._dragged = []
        self._redraw()


def level_binding(state: LevelState, name: str, guess: Callable[[], Any] = lambda: None) -> Binding:
    """A setting of whichever level is shown."""
    open_level, spec = state.open_level, spec_of(LevelSettings, name)

    def read() -> Any:
        value = getattr(open_level.settings, name, spec.default)
        return guess() if value is None else value

    def write(value: Any) -> None:
        preset, label = state.workspace.preset, f"Change {spec.label}"
        if name == "bounce_height":
            state.sharing.edit(preset, label, [(name, None)], **{name: value})
        else:
            open_level.edit_within(
                preset, label, SharingScope.FILE if name in _OF_THE_FILE else SharingScope.LEVEL, **{name: value}
            )

    return OnRelease(state, spec, read, write)
