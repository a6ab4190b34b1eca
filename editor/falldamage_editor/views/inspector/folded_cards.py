"""Health and Air Move, which keep their rarer rows in a fold."""

from falldamage import Preset
from falldamage.editing.jump_figures import JUMP_SPECS, jump_figures, with_jump_figure
from falldamage_editor.state.bindings import EditBinding
from falldamage_editor.views.inspector.card import WIDEST_LABEL, Card
from falldamage_editor.widgets.basics import Foldout, boxed, column, label
from falldamage_editor.widgets.form import Form

_JUMP_CONTROL = ("min_jump_height", "coyote_time", "air_jump_ends_fall")


class HealthCard(Card):
    def build(self) -> None:
        first, *rest = self.model.model_fields
        self.content.addWidget(self.form([first]))
        more = self.form(rest)
        self.content.addWidget(Foldout("Recovery, stun and drowning", more, "health_more"))
        self.content.addWidget(more)


class AirMoveCard(Card):
    def build(self) -> None:
        folded = ("fall_gravity_scale", *_JUMP_CONTROL)
        self.content.addWidget(self.form(name for name in self.model.model_fields if name not in folded))
        self.jump = Form(WIDEST_LABEL, revertible=True)
        for name in JUMP_SPECS:
            self.jump.add(name, self._figure(name))
        self.forms.append(self.jump)
        note = label("Type the jump that you want. Gravity and Run Speed follow.", "muted", wrap=True)
        control = self.form(_JUMP_CONTROL)
        more = boxed(column(note, self.jump, self.form(["fall_gravity_scale"]), control, spacing=4))
        self.content.addWidget(Foldout("The jump by time and distance", more, "jump_more"))
        self.content.addWidget(more)

    def _figure(self, name: str) -> EditBinding:
        def change(character: Preset, value: float) -> Preset:
            return with_jump_figure(character, name, value)

        return EditBinding(self.workspace, JUMP_SPECS[name], lambda seen: getattr(jump_figures(seen), name), change)

    def inputs(self) -> tuple[object, ...]:
        return (*super().inputs(), self.workspace.character.character_motor.run_speed)
