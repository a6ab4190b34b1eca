"""What a field or a handle edits. The same widgets serve the document and values that are not saved."""

from collections.abc import Callable
from typing import Any

from falldamage.errors import Place
from falldamage.model.drops import Drop
from falldamage.model.edit import value_at
from falldamage.model.fields import FieldSpec, Model, spec_of
from falldamage_editor.workspace import Workspace


class Binding:
    """A value behind a getter and a setter. Setting may raise an InputError, which the widget shows."""

    def __init__(self, spec: FieldSpec, read: Callable[[], Any], write: Callable[[Any], None]) -> None:
        self.spec, self.get, self.set = spec, read, write
        self._before: list[Any] = []

    def exists(self) -> bool:
        return True

    def nudge(self, value: Any) -> None:
        self.set(value)

    def preview(self, value: Any) -> None:
        """One moment of a drag, which `commit` or `cancel` ends."""
        self._before = self._before or [self.get()]
        self.set(value)

    def commit(self) -> None:
        self._before = []

    def cancel(self) -> None:
        if self._before:
            self.set(self._before.pop())


class DocumentBinding(Binding):
    def __init__(self, workspace: Workspace, model: type[Model], place: Place, spec: FieldSpec | None = None) -> None:
        """`model` holds the field at the end of `place`; or, where `spec` is given, is what stands there."""
        self.document, self.model, self.place = workspace.document, model, place
        self._owner = place if spec else place[:-1]
        spec = spec or spec_of(model, str(place[-1]))
        self.label = f"Change {spec.label}"
        super().__init__(
            spec, lambda: value_at(workspace.preset, place), lambda value: self.document.set(place, value, self.label)
        )

    def exists(self) -> bool:
        """False once an undo, say, has taken away the list entry that this edits."""
        try:
            return isinstance(value_at(self.document.preset, self._owner), self.model)
        except (IndexError, AttributeError):
            return False

    def nudge(self, value: Any) -> None:
        self.document.nudge(self.place, value, self.label)

    def preview(self, value: Any) -> None:
        self.document.preview(self.place, value)

    def commit(self) -> None:
        self.document.apply(self.document.preset, self.label)

    def cancel(self) -> None:
        self.document.cancel()


class DropBinding(Binding):
    """A field of the trial drop. Views hold their scale still while it is dragged."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        super().__init__(
            spec_of(Drop, name),
            lambda: getattr(workspace.drop, name),
            lambda value: workspace.set_drop(**{name: value}),
        )

    def preview(self, value: Any) -> None:
        self.workspace.trying = True
        super().preview(value)

    def commit(self) -> None:
        super().commit()
        self.workspace.trying = False
        self.workspace.changed.emit()

    def cancel(self) -> None:
        self.workspace.trying = False
        super().cancel()
