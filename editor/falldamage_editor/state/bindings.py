"""What a field or a handle edits. The same widgets serve the document and values that are not saved."""

from collections.abc import Callable, Mapping
from typing import Any

from falldamage import AirMove, FallDamage, Preset
from falldamage.editing.jump_figures import JUMP_HEIGHTS, about_jump_speed, height_of_jump
from falldamage.errors import Place
from falldamage.model.components import COMPONENTS
from falldamage.model.drops import Drop
from falldamage.model.edit import value_at
from falldamage.model.expression import health_units
from falldamage.model.fields import FieldSpec, Model, Quantity, spec_of
from falldamage.model.units import points
from falldamage.model.varying import place_in_base, with_change, with_override_in_base, with_value_for, without_override
from falldamage_editor.state.workspace import Workspace

Change = Callable[[Preset, Any], Preset]


class Binding:
    """A value behind a getter and a setter. Setting may raise an InputError, which the widget shows."""

    takes_jump_speed = False
    """It is the height of a jump, which may be typed as the speed of the take-off."""

    def __init__(self, spec: FieldSpec, read: Callable[[], Any], write: Callable[[Any], None]) -> None:
        self.spec, self.get, self.set = spec, read, write
        self._before: list[Any] = []

    def exists(self) -> bool:
        return True

    def other_units(self) -> Mapping[str, float]:
        """Units that can be typed here, and whose size depends on the document."""
        return {}

    def set_jump_speed(self, speed: float, typed: str) -> None:
        """Only for a binding that `takes_jump_speed`."""
        raise NotImplementedError

    def aside(self) -> str:
        """Words beside a number that has no unit, such as the points that a share comes to."""
        return ""

    @property
    def variant(self) -> str | None:
        """The variant that an edit goes to, as an override."""
        return None

    @property
    def overridden(self) -> bool:
        return False

    def revert(self) -> None:
        self.set(self.spec.default)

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


class EditBinding(Binding):
    """A value that is read from the components, as the chosen variant sees them, and written by `change`."""

    def __init__(self, workspace: Workspace, spec: FieldSpec, read: Callable[[Preset], Any], change: Change) -> None:
        self.workspace, self.document, self._change = workspace, workspace.document, change
        self.label = f"Change {spec.label}"
        super().__init__(spec, lambda: read(self._seen), self._set)

    @property
    def variant(self) -> str | None:
        return self.workspace.variant

    @property
    def _seen(self) -> Preset:
        return self.workspace.character if self.variant else self.workspace.preset

    def _edited(self, preset: Preset, value: Any) -> Preset:
        return with_change(preset, self.variant, lambda seen: self._change(seen, value))

    def _set(self, value: Any) -> None:
        self.document.apply(self._edited(self.document.preset, value), self.label)

    def other_units(self) -> Mapping[str, float]:
        return self.workspace.level_units(self.spec.quantity)

    def nudge(self, value: Any) -> None:
        self.document.nudge(self._edited(self.document.preset, value), self._subject, self.label)

    @property
    def _subject(self) -> object:
        """Quick nudges of one subject are one undo step."""
        return (self.variant, self.label)

    def preview(self, value: Any) -> None:
        self.document.show_preview(self._edited(self.document.before_gesture, value))

    def commit(self) -> None:
        self.document.apply(self.document.preset, self.label)

    def cancel(self) -> None:
        self.document.cancel()


class DocumentBinding(EditBinding):
    def __init__(
        self,
        workspace: Workspace,
        model: type[Model],
        place: Place,
        spec: FieldSpec | None = None,
        change: Change | None = None,
    ) -> None:
        """`place` leads to a field of a `model`. With a `spec`, it leads to a whole `model`, edited as one value.

        `change` is for an edit that alters other fields too. A form that shows one list entry may reassign `place`.
        """
        self.model, self.place, self._is_whole, self._is_plain = model, place, spec is not None, change is None
        spec = spec or spec_of(model, str(place[-1]))
        super().__init__(workspace, spec, lambda preset: value_at(preset, self.place), change or _no_change)
        self.takes_jump_speed = place in JUMP_HEIGHTS

    @property
    def variant(self) -> str | None:
        return self.workspace.variant if self.place[0] in COMPONENTS else None

    @property
    def _subject(self) -> object:
        return (self.variant, self.place)

    def _edited(self, preset: Preset, value: Any) -> Preset:
        if self._is_plain:
            return with_value_for(preset, self.variant, self.place, value)
        return super()._edited(preset, value)

    def exists(self) -> bool:
        """False once an undo, say, has taken away the component or the list entry that this edits."""
        try:
            return isinstance(value_at(self._seen, self.place if self._is_whole else self.place[:-1]), self.model)
        except (IndexError, AttributeError):
            return False

    @property
    def _is_share_of_health(self) -> bool:
        return self.model is FallDamage and self.spec.quantity is Quantity.SHARE

    def other_units(self) -> Mapping[str, float]:
        full = self._seen.full_health
        if self._is_share_of_health:
            return health_units(1 / full, full)
        if self.spec.quantity is Quantity.POINTS and self.place[-1] != "max_health":
            return health_units(1, full)
        return super().other_units()

    def set_jump_speed(self, speed: float, typed: str) -> None:
        gravity, units = (self._seen.air_move or AirMove()).gravity, self.workspace.preset.units
        units.check(self.spec, height := height_of_jump(speed, gravity))
        self.set(height)
        said = about_jump_speed(typed, height, gravity, units)
        self.workspace.message.emit(f"{said} If you change Gravity, type the speed again.")

    def aside(self) -> str:
        return f"= {points(self.get() * self._seen.full_health)} hp" if self._is_share_of_health else ""

    @property
    def overridden(self) -> bool:
        """Inside a list, this is whether the value differs from the base's."""
        if self.variant is None or self.place[1] not in self.workspace.overrides.get(str(self.place[0]), {}):
            return False
        in_base = self._place_in_base
        return in_base is not None and (len(in_base) == 2 or value_at(self.workspace.preset, in_base) != self.get())

    @property
    def _place_in_base(self) -> Place | None:
        return place_in_base(self.workspace.preset, self._seen, self.place) if self.exists() else None

    def revert(self) -> None:
        """To the base's value in a variant, and otherwise to the default."""
        if self.variant is None or (in_base := self._place_in_base) is None:
            super().revert()
            return
        # Set the base's value as an edit first, so that what depends on it, such as curve points, moves too.
        preset = self._edited(self.document.preset, value_at(self.workspace.preset, in_base))
        if len(self.place) == 2:
            preset = without_override(preset, self.variant, str(self.place[0]), str(self.place[1]))
        self.document.apply(preset, f"Revert {self.spec.label}")

    def apply_to_base(self) -> None:
        preset = with_override_in_base(self.document.preset, str(self.variant), str(self.place[0]), str(self.place[1]))
        self.document.apply(preset, f"Apply {self.spec.label} to {self.workspace.class_name(None)}")


def _no_change(preset: Preset, _value: object) -> Preset:
    return preset


class DropBinding(Binding):
    """A field of the trial drop. Views hold their scale still while it is dragged."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        super().__init__(
            spec_of(Drop, name),
            lambda: getattr(workspace.drop, name),
            lambda value: workspace.set_drop(**{name: value}),
        )

    def other_units(self) -> Mapping[str, float]:
        if self.spec.quantity is Quantity.POINTS:
            return health_units(1, self.workspace.drop_judge.full_health)
        return self.workspace.level_units(self.spec.quantity)

    def preview(self, value: Any) -> None:
        self.workspace.dragging_drop = True
        super().preview(value)

    def commit(self) -> None:
        super().commit()
        self.workspace.dragging_drop = False
        self.workspace.announce()

    def cancel(self) -> None:
        self.workspace.dragging_drop = False
        super().cancel()
